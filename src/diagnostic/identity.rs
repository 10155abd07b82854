//! What tells a finding from others when its line has moved.

use sha2::{Digest, Sha256};

use super::Diagnostic;
use crate::source::Span;

const MAX_CHARACTERS: usize = 80;

/// Stored in baselines and in GitLab, so it must never change.
pub(crate) struct Identity {
    /// The first field of the line.
    pub record: String,
    /// The marked text.
    pub text: String,
    pub line_hash: String,
}

pub(crate) fn short_hash(text: &str, bytes: usize) -> String {
    hex::encode(Sha256::digest(text).get(..bytes).unwrap_or_default())
}

impl Identity {
    /// `diagnostics` are in order, so that a long line is hashed once.
    pub fn of_all(diagnostics: &[&Diagnostic]) -> Vec<Self> {
        let clipped = |text: &str| text.trim().chars().take(MAX_CHARACTERS).collect::<String>();
        let line_of = |found: &Diagnostic| found.place.source.line_around(found.place.span.start);
        let is_same_line = |a: &&Diagnostic, b: &&Diagnostic| {
            a.place.source.path == b.place.source.path && line_of(a) == line_of(b)
        };
        let mut all = Vec::with_capacity(diagnostics.len());
        for group in diagnostics.chunk_by(is_same_line) {
            let Some(first) = group.first() else { continue };
            let (text, line) = (&first.place.source.text, line_of(first));
            let record = clipped(line.of(text).trim_start().split(['\t', ';']).next().unwrap_or_default());
            // A key stays the same when its value changes.
            let record = record
                .split_once('=')
                .filter(|(key, _)| *key != "CATEGORY")
                .map_or(record.clone(), |(key, _)| key.to_owned());
            let line_hash = short_hash(line.of(text).trim(), 4);
            all.extend(group.iter().map(|found| Self {
                record: record.clone(),
                text: clipped(Span::new(found.place.span.start, found.place.span.end.min(line.end)).of(text)),
                line_hash: line_hash.clone(),
            }));
        }
        all
    }
}
