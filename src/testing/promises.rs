//! What every format promises.

use clap::ValueEnum;

use super::{check, files, lossless, meaning, normalized, rebuilt, rendered};
use crate::report::OutputFormat;
use crate::{Diagnostic, MemoryFiles};

/// What holds for any bytes at all: valid spans, safe output from every renderer, and exact rebuilding.
pub fn assert_promises(name: &str, bytes: &[u8]) {
    let files = files(&[(name, bytes)]);
    assert_presentable(&check(&files, name), OutputFormat::value_variants());
    normalized(&files, name);
    assert_eq!(rebuilt(&lossless(&files, name)).unwrap(), [(name.to_owned(), bytes.to_vec())]);
}

pub fn assert_presentable(diagnostics: &[Diagnostic], formats: &[OutputFormat]) {
    for found in diagnostics {
        for place in found.related.iter().map(|(place, _)| place).chain([&found.place]) {
            assert!(place.source.text.get(place.span.range()).is_some(), "{:?} is no span", place.span);
        }
    }
    for &format in formats {
        let text = rendered(diagnostics, format);
        let is_control = |c: char| c.is_ascii_control() && !matches!(c, '\n' | '\x7F');
        assert!(!text.contains(is_control), "control character in {text:?}");
    }
}

/// Rebuilding from normalized JSON keeps the meaning, and doing it again changes nothing.
pub fn assert_meaning_survives(files: &MemoryFiles, path: &str) {
    let once = rebuilt(&normalized(files, path)).unwrap();
    let reloaded: MemoryFiles = once.iter().cloned().collect();
    assert_eq!(meaning(&reloaded, path), meaning(files, path));
    assert_eq!(rebuilt(&normalized(&reloaded, path)).unwrap(), once);
}
