//! Helpers for unit tests, and the promises that every format keeps.

use std::path::Path;

use clap::ValueEnum;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use crate::report::{self, OutputFormat};
use crate::{Diagnostic, MemoryFiles, Project};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1993), failure_persistence: None, ..Config::default() }
}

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
        example(folder).into_iter().for_each(|(name, bytes)| _ = all.entry(name).or_insert(bytes));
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

/// The entities with only the file of their source, since layout may change the rest.
pub fn meaning(files: &MemoryFiles, path: &str) -> Vec<Value> {
    let mut entities = normalized(files, path)["entities"].as_array().unwrap().clone();
    entities.iter_mut().for_each(|entity| entity["source"] = entity["source"]["file"].take());
    entities
}

pub fn rendered(diagnostics: &[Diagnostic], format: OutputFormat) -> String {
    let mut out = Vec::new();
    report::write(&diagnostics.iter().collect::<Vec<_>>(), format, false, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// What holds for any bytes at all: valid spans, safe output from every renderer, and exact rebuilding.
pub fn assert_promises(name: &str, bytes: &[u8]) {
    let files = files(&[(name, bytes)]);
    let diagnostics = check(&files, name);
    for place in diagnostics
        .iter()
        .flat_map(|found| found.related.iter().map(|(place, _)| place).chain([&found.place]))
    {
        assert!(
            place.source.text.get(place.span.range()).is_some(),
            "{:?} is not a span of the text",
            place.span
        );
    }
    for &format in OutputFormat::value_variants() {
        let text = rendered(&diagnostics, format);
        assert!(
            !text.contains(|c: char| c.is_ascii_control() && !matches!(c, '\n' | '\x7F')),
            "control character in {text:?}"
        );
    }
    normalized(&files, name);
    assert_eq!(rebuilt(&lossless(&files, name)).unwrap(), [(name.to_owned(), bytes.to_vec())]);
}

/// Rebuilding from normalized JSON keeps the meaning, and doing it again changes nothing.
pub fn assert_meaning_survives(files: &MemoryFiles, path: &str) {
    let once = rebuilt(&normalized(files, path)).unwrap();
    let reloaded: MemoryFiles = once.iter().cloned().collect();
    assert_eq!(meaning(&reloaded, path), meaning(files, path));
    assert_eq!(rebuilt(&normalized(&reloaded, path)).unwrap(), once);
}

/// `original` with a few stretches cut out or replaced by one of `fragments`.
pub fn damaged(original: Vec<u8>, fragments: &'static [&'static str]) -> impl Strategy<Value = Vec<u8>> {
    let insertion = prop_oneof![
        8 => proptest::sample::select(fragments).prop_map(|fragment| fragment.as_bytes().to_vec()),
        1 => proptest::collection::vec(any::<u8>(), 0..3),
    ];
    proptest::collection::vec((any::<Index>(), 0..6usize, insertion), 1..12).prop_map(move |edits| {
        let mut bytes = original.clone();
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..(at + removed).min(bytes.len()), inserted);
        }
        bytes
    })
}

/// Text made only of `fragments`, which reaches far more of a grammar than random bytes do.
pub fn jumble(fragments: &'static [&'static str]) -> impl Strategy<Value = String> {
    proptest::collection::vec(proptest::sample::select(fragments), 0..40).prop_map(|parts| parts.concat())
}

/// `text` as people really save it, each with a description.
pub fn ways_of_saving(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let unix = text.replace("\r\n", "\n").replace('\x1A', "");
    let dos = unix.replace('\n', "\r\n");
    vec![
        ("LF", unix.clone().into()),
        ("CRLF", dos.clone().into()),
        ("CR", unix.replace('\n', "\r").into()),
        ("no final line end", dos.trim_end_matches(['\r', '\n']).into()),
        ("Ctrl-Z", format!("{dos}\x1A").into()),
        ("BOM", format!("\u{FEFF}{dos}").into()),
        ("UTF-16", format!("\u{FEFF}{dos}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("trailing blanks", unix.replace('\n', "  \n").into()),
    ]
}
