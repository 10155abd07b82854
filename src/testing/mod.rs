//! Helpers for unit tests and fuzzing.

#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing, reason = "a panic fails the test")]
#![cfg_attr(fuzzing, allow(dead_code, unused_imports))]

pub mod fuzzing;
mod promises;
#[cfg(test)]
mod strategies;

use std::path::Path;

use serde_json::Value;

pub use promises::{assert_meaning_survives, assert_promises};
#[cfg(test)]
pub use strategies::{damaged, jumble, seeded, ways_of_saving};

use crate::report::{self, OutputFormat};
use crate::{Diagnostic, MemoryFiles, Project};

pub fn files<C: AsRef<[u8]>>(named: &[(&str, C)]) -> MemoryFiles {
    named.iter().map(|(name, content)| (name, content.as_ref())).collect()
}

/// The files below a folder of the repository's `corpus/`, by their paths within that folder.
pub fn example(folder: &str) -> Vec<(String, Vec<u8>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(folder);
    let (mut found, mut pending) = (Vec::new(), vec![root.clone()]);
    while let Some(path) = pending.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                found.push((crate::source::paths::relative(&root, &path), std::fs::read(&path).unwrap()))
            }
        }
    }
    found.sort();
    found
}

/// The files of a rule's example.
pub fn example_files(named: &[(&str, &str)]) -> MemoryFiles {
    let mut all = std::collections::BTreeMap::new();
    for (name, text) in named {
        let Some((path, place)) = name.strip_prefix("corpus/").and_then(|name| name.split_once(", from "))
        else {
            all.insert(name.to_string(), text.as_bytes().to_vec());
            continue;
        };
        let (folder, file) = path.split_once('/').unwrap();
        for (name, bytes) in example(folder) {
            _ = all.entry(name).or_insert(bytes);
        }
        let bytes = all.get_mut(file).unwrap();
        match place.split_once(' ').map(|(unit, at)| (unit, at.parse::<usize>().unwrap())).unwrap() {
            ("line", line) => *bytes = with_lines(bytes, line, text),
            (_, at) => _ = bytes.splice(at..bytes.len().min(at + text.len()), text.bytes()),
        }
    }
    all.into_iter().collect()
}

/// A CRLF file in which `text` overwrites the lines from `first` on.
pub fn with_lines(file: &[u8], first: usize, text: &str) -> Vec<u8> {
    let mut lines: Vec<Vec<u8>> = file.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
    let new: Vec<Vec<u8>> = text.split('\n').map(|line| format!("{line}\r\n").into()).collect();
    lines.splice(first - 1..lines.len().min(first - 1 + new.len()), new);
    lines.concat()
}

pub fn check(files: &MemoryFiles, path: &str) -> Vec<Diagnostic> {
    let project = Project::new(files, [path]).configured(None);
    project.map_or_else(|faults| faults, |project| project.check().unwrap().diagnostics().to_vec())
}

/// `FILE:LINE severity rule` for each diagnostic.
pub fn outline(diagnostics: &[Diagnostic]) -> Vec<String> {
    let line = |found: &Diagnostic| {
        format!("{}:{} {} {}", found.file(), found.start().line, found.severity.word(), found.rule())
    };
    diagnostics.iter().map(line).collect()
}

pub fn marked(diagnostic: &Diagnostic) -> &str {
    diagnostic.place.span.of(&diagnostic.place.source.text)
}

pub fn normalized(files: &MemoryFiles, path: &str) -> Value {
    to_value(&Project::new(files, [path]).convert().unwrap())
}

pub fn compendium(files: &MemoryFiles, path: &str) -> Value {
    serde_json::to_value(Project::new(files, [path]).convert().unwrap().compendium().unwrap()).unwrap()
}

pub fn lossless(files: &MemoryFiles, path: &str) -> Value {
    to_value(&Project::new(files, [path]).convert_lossless().unwrap())
}

fn to_value(conversion: &crate::Conversion) -> Value {
    let mut json = Vec::new();
    conversion.write_json(&mut json).unwrap();
    serde_json::from_slice(&json).unwrap()
}

pub fn rebuilt(json: &Value) -> Result<Vec<(String, Vec<u8>)>, String> {
    let files = crate::rebuild(&format!("{json:#}")).map_err(|error| error.to_string())?;
    Ok(files.iter().map(|file| (file.path().to_str().unwrap().to_owned(), file.bytes().to_vec())).collect())
}

/// The entities with only the file of their source and without their references, since layout and context may
/// change those.
pub fn meaning(files: &MemoryFiles, path: &str) -> Vec<Value> {
    let mut entities = normalized(files, path)["entities"].as_array().unwrap().clone();
    for entity in &mut entities {
        entity["source"] = entity["source"]["file"].take();
        entity.as_object_mut().unwrap().shift_remove("references");
    }
    entities
}

pub fn rendered(diagnostics: &[Diagnostic], format: OutputFormat) -> String {
    let mut out = Vec::new();
    report::write(&diagnostics.iter().collect::<Vec<_>>(), &[], format, false, None, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// Compares text with a file in `tests/snapshots/`, or writes the file if `LOREC_UPDATE_SNAPSHOTS` is set.
#[cfg(test)]
pub fn assert_snapshot(name: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots").join(name);
    if std::env::var_os("LOREC_UPDATE_SNAPSHOTS").is_some() {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
    }
    let stored = std::fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(
        stored == text,
        "{name} differs; if that is meant, run `LOREC_UPDATE_SNAPSHOTS=1 cargo test --lib snapshots`\n{}",
        similar::TextDiff::from_lines(stored.as_str(), text).unified_diff()
    );
}
