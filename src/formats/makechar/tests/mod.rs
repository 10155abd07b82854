mod characters;
mod faults;
mod fighting;
mod genres;
mod links;
mod manual;
mod properties;
mod rebuilding;
mod slips;
mod steering;

use serde_json::{Value, json};

use super::load::MakeCharModel;
use super::print::HEADER;
use super::{CHARACTER, MakeChar};
use crate::testing::{files, marked, meaning};
use crate::{Diagnostic, MemoryFiles, Project};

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

/// A character's sheet as JSON, and each finding with the text that it marks.
fn evaluate(mut files: MemoryFiles, text: &str) -> (Value, Vec<String>) {
    files.insert("c.toml", text);
    let checked = Project::new(&files, ["c.toml"]).read_as(CHARACTER).load(&MakeChar).unwrap();
    let sheet = json!(checked.model::<MakeCharModel>().unwrap().characters[0].sheet());
    let finding = |found: &Diagnostic| format!("{}: {}", marked(found), found.message());
    (sheet, checked.diagnostics.iter().map(finding).collect())
}
