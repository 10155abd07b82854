//! What is done with a project in which one file is the fuzzer's.

use std::path::Path;

use clap::ValueEnum;

use super::evaluation::evaluate;
use crate::diagnostic::Safety;
use crate::driver::{Baseline, Change, difference};
use crate::export::csv;
use crate::report::OutputFormat;
use crate::source::Span;
use crate::testing::promises::assert_presentable;
use crate::testing::{self, lossless, normalized, rebuilt};
use crate::{Files, MemoryFiles, Project};

pub const ALL: &[fn(&MemoryFiles, &str)] =
    &[read_alone, check, keep_bytes, convert, fix, format, edit, export, evaluate];

pub fn content(files: &MemoryFiles, name: &str) -> Vec<u8> {
    files.read(&Path::new("/").join(name), usize::MAX).unwrap_or_default()
}

/// Without its project, which is many times faster.
fn read_alone(files: &MemoryFiles, name: &str) {
    let alone = testing::files(&[(name, content(files, name))]);
    assert_presentable(&testing::check(&alone, "."), &[]);
    keep_bytes(&alone, name);
}

fn check(files: &MemoryFiles, name: &str) {
    let (formats, found) = (OutputFormat::value_variants(), testing::check(files, "."));
    assert_presentable(&found, &[formats[content(files, name).len() % formats.len()]]);
    let (found, mut baseline, mut json) = (Vec::from_iter(&found), Baseline::default(), Vec::new());
    baseline.add(Path::new("/"), &found);
    baseline.write(&mut json).unwrap();
    let stored = Baseline::parse(str::from_utf8(&json).unwrap()).unwrap();
    assert!(stored.compare(Path::new("/"), &found).new.is_empty(), "the baseline misses a finding");
}

fn keep_bytes(files: &MemoryFiles, _: &str) {
    for (name, bytes) in rebuilt(&lossless(files, ".")).unwrap() {
        assert!(bytes == content(files, &name), "{name} is not rebuilt as it was");
    }
}

/// Only data without errors, and within its code page, is sure to be written back.
fn convert(files: &MemoryFiles, _: &str) {
    let conversion = Project::new(files, ["."]).convert().unwrap();
    assert!(difference::compare(&conversion, &conversion).is_empty());
    if let Err(refusal) = rebuilt(&normalized(files, ".")) {
        assert!(conversion.report().has_errors() || refusal.contains("has no character"), "{refusal}");
    }
}

fn with_changes(files: &MemoryFiles, changes: impl IntoIterator<Item = Change>) -> MemoryFiles {
    let mut changed = files.clone();
    for change in changes {
        changed.insert(&change.old.path, change.bytes);
    }
    changed
}

fn fix(files: &MemoryFiles, _: &str) {
    Project::new(files, ["."]).fix(Safety::Unsafe, |report| Vec::from_iter(report.diagnostics())).unwrap();
}

pub fn format(files: &MemoryFiles, _: &str) {
    let changes = |files: &MemoryFiles| {
        let (tidied, _) = Project::new(files, ["."]).tidy().unwrap();
        Vec::from_iter(
            tidied.iter().filter_map(|(source, edits)| Change::new(source, edits, &source.storage)),
        )
    };
    let formatted = with_changes(files, changes(files));
    assert_eq!(
        testing::meaning(&formatted, "."),
        testing::meaning(files, "."),
        "formatting changes the meaning"
    );
    assert!(changes(&formatted).is_empty(), "formatting does not settle");
}

fn edit(files: &MemoryFiles, name: &str) {
    let project = Project::new(files, [name]);
    let Ok(run) = project.run() else { return };
    let Some(part) = run.parts.first() else { return };
    let links = part.model.links();
    for place in links
        .symbols()
        .map(|(_, symbol)| &symbol.place)
        .chain(links.references.iter().map(|used| &used.place))
    {
        assert!(place.source.text.get(place.span.range()).is_some(), "{:?} is no span", place.span);
    }
    let Some(source) = run.report.checked().iter().find(|source| source.path.ends_with(name)) else { return };
    part.annotate(&source.path, Span::new(0, source.text.len() as u32));
    let middle = source.text.char_indices().map(|(at, _)| at).find(|&at| at >= source.text.len() / 2);
    for offset in middle.into_iter().chain([source.text.len()]) {
        project.complete(part, &source.path, offset as u32);
    }
}

fn export(files: &MemoryFiles, _: &str) {
    let project = Project::new(files, ["."]);
    for format in project.formats().unwrap() {
        for exporter in format.exporters() {
            let export = (exporter.export)(&project.load(format).unwrap()).unwrap_or_default();
            for path in export.files.keys() {
                let is_inside = path.components().all(|part| matches!(part, std::path::Component::Normal(_)));
                assert!(is_inside, "{} leaves the output folder", path.display());
            }
        }
    }
    let conversion = project.convert().unwrap();
    let tables = conversion.tables();
    for table in tables.iter() {
        csv::write(table, &mut Vec::new()).unwrap();
    }
    #[cfg(feature = "sqlite")]
    crate::export::sqlite::bytes(tables.iter()).unwrap();
}
