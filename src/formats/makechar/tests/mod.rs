mod characters;
mod faults;
mod genres;
mod manual;
mod properties;
mod rebuilding;

use serde_json::Value;

use super::print::HEADER;
use crate::testing::{files, meaning};
use crate::{Diagnostic, MemoryFiles};

const FILE: &str = "A.DTA";

/// A data file whose second line is the first of `body`.
fn data(body: &str) -> String {
    format!("{HEADER}\n{body}\n")
}

fn genre(name: &str, listed: &str) -> String {
    format!("2 version flag\n{name}\nA test\n\n3 default TL\n2\n4\n20\n40\n{listed}\n")
}

fn alone(body: &str) -> MemoryFiles {
    files(&[(FILE, data(body))])
}

fn check_alone(body: &str) -> Vec<Diagnostic> {
    crate::testing::check(&alone(body), FILE)
}

fn last_entity(body: &str) -> Value {
    meaning(&alone(body), FILE).pop().unwrap()
}
