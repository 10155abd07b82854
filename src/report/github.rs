//! What GitHub needs: annotations for Actions, and the fingerprints of code scanning.

use std::io::{self, Write};
use std::path::Path;

use super::ci::{full_text, path_in};
use crate::diagnostic::{Diagnostic, Severity, printable, tally};
use crate::source::{EndMark, Source};

/// GitHub drops a step's further annotations of a level, without a word.
const MAX_ANNOTATIONS_OF_A_LEVEL: usize = 10;

/// Annotates the first findings of each level, and lists the others as plain lines of the log.
pub(super) fn write_annotations(
    diagnostics: &[&Diagnostic],
    root: Option<&Path>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let levels = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|level| Vec::from_iter(diagnostics.iter().copied().filter(|found| found.severity == level)));
    let is_too_many = levels.iter().any(|level| level.len() > MAX_ANNOTATIONS_OF_A_LEVEL);
    let mut others = Vec::new();
    for level in &levels {
        for (index, &found) in level.iter().enumerate() {
            // One notice is needed to tell of the others.
            let kept_back = usize::from(is_too_many && found.severity == Severity::Note);
            if index + kept_back < MAX_ANNOTATIONS_OF_A_LEVEL {
                write_annotation(found, root, out)?;
            } else {
                others.push(found);
            }
        }
    }
    if is_too_many {
        writeln!(
            out,
            "::notice title=lorec::GitHub shows {MAX_ANNOTATIONS_OF_A_LEVEL} annotations of each level. Only in \
             the log: {}.",
            tally(&others)
        )?;
    }
    for found in others {
        let (file, start) = (path_in(root, &found.place.source), found.start());
        // The level comes first, so that no file's name can begin a command.
        let (level, rule) = (found.severity.word(), found.rule.name);
        let line = format!("{level}[{rule}] {file}:{}:{}: {}", start.line, start.column, found.headline());
        writeln!(out, "{}", without_commands(&printable(&line)))?;
    }
    Ok(())
}

/// The runner takes `##[` anywhere in a line for a command.
fn without_commands(text: &str) -> String {
    text.replace("##[", "# #[")
}

fn write_annotation(diagnostic: &Diagnostic, root: Option<&Path>, out: &mut dyn Write) -> io::Result<()> {
    let data =
        |text: &str| without_commands(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let level = if diagnostic.severity == Severity::Note { "notice" } else { diagnostic.severity.word() };
    let path = path_in(root, &diagnostic.place.source);
    let (file, start, end) = (printable(&path), diagnostic.start(), diagnostic.end());
    // GitHub refuses columns on a span of several lines.
    let columns = if start.line == end.line {
        format!(",col={},endColumn={}", start.column, end.column)
    } else {
        String::new()
    };
    let place = format!("file={},line={},endLine={}{columns}", property(&file), start.line, end.line);
    let message = data(&format!("{file}:{}:{}: {}", start.line, start.column, full_text(diagnostic)));
    writeln!(out, "::{level} title=lorec ({}),{place}::{message}", diagnostic.rule.name)
}

/// The `primaryLocationLineHash` of each line of a file. GitHub's upload action works out the same value, and
/// warns of any other: a hash of the hundred UTF-16 units from the line's start, without blanks, and a count of
/// the lines so far that have that hash.
pub(super) struct LineHashes(Vec<(u64, u32)>);

impl LineHashes {
    const WINDOW: usize = 100;
    const BASE: u64 = 37;

    pub fn of(source: &Source) -> Self {
        // The action reads every file as UTF-8.
        let bytes = source.storage.encode(&source.text, EndMark::Trails).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n");
        let mut units = Vec::from_iter(text.replace([' ', '\t'], "").encode_utf16());
        units.push(u16::MAX);
        let (mut hashes, mut counts, mut start) = (Vec::new(), foldhash::HashMap::default(), 0);
        for line in units.split_inclusive(|&unit| unit == u16::from(b'\n')) {
            let mut hash = 0_u64;
            for at in start..start + Self::WINDOW {
                hash =
                    hash.wrapping_mul(Self::BASE).wrapping_add(units.get(at).map_or(0, |&unit| unit.into()));
            }
            let count: &mut u32 = counts.entry(hash).or_default();
            *count += 1;
            hashes.push((hash, *count));
            start += line.len();
        }
        Self(hashes)
    }

    /// Lines count from 1.
    pub fn line(&self, number: u32) -> String {
        let own = self.0.get((number as usize).saturating_sub(1)).or(self.0.last());
        let (hash, count) = own.copied().unwrap_or_default();
        format!("{hash:x}:{count}")
    }
}
