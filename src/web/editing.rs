//! What the page's editor asks and tells.

use std::sync::Arc;

use serde::Serialize;
use similar::{Algorithm, capture_diff_slices};
use wasm_bindgen::prelude::*;

use super::{Session, json};
use crate::diagnostic::Edit;
use crate::driver::{Change, Part};
use crate::format::reading::is_binary;
use crate::source::{Source, Span};
use crate::syntax::physical_lines;

/// The line and the column of its start and its end, from 0 and in UTF-16 units.
#[derive(Serialize)]
pub(super) struct Range([[u32; 2]; 2]);

impl Range {
    pub fn of(source: &Source, span: Span) -> Self {
        Self([span.start, span.end].map(|offset| source.utf16_position(offset)))
    }
}

#[derive(Serialize)]
struct Document<'a> {
    text: &'a str,
    encoding: String,
    editable: bool,
}

#[derive(Serialize)]
struct Completion<'a> {
    range: Range,
    /// Each text with its detail.
    candidates: Vec<(&'a str, &'a str)>,
}

#[wasm_bindgen]
impl Session {
    /// A file's text.
    pub fn open(&self, name: &str) -> Result<String, JsError> {
        let source = self.source(name)?;
        let editable = self.files.is_own(&source.path) && !is_binary(&source.text);
        json(&Document { text: &source.text, encoding: source.storage.encoding.to_string(), editable })
    }

    /// Takes a file's new text, whose lines end in LF. The file keeps its encoding and its line ends.
    pub fn edit(&mut self, name: &str, text: &str) -> Result<(), JsError> {
        let source = Arc::clone(self.source(name)?);
        let edit = Edit { span: Span::whole(&source.text), text: with_line_ends_of(&source.text, text) };
        let Some(change) = Change::new(&source, [&edit], &source.storage) else {
            let encoding = source.storage.encoding;
            let reason = format!("this text cannot be saved as {encoding}, so the last edit is not kept");
            return Err(JsError::new(&reason));
        };
        self.replace(&source.path, change.bytes);
        Ok(())
    }

    /// A range and plain text about it, or null.
    pub fn hover(&self, name: &str, line: u32, column: u32) -> Result<String, JsError> {
        let source = self.source(name)?;
        let offset = source.offset_of_utf16([line, column]);
        let found = self.part_of(source).and_then(|part| part.hover(&source.path, offset));
        json(&found.map(|(span, text)| (Range::of(source, span), text)))
    }

    /// What can be written here, or null.
    pub fn complete(&self, name: &str, line: u32, column: u32) -> Result<String, JsError> {
        let source = self.source(name)?;
        let offset = source.offset_of_utf16([line, column]);
        let found =
            self.part_of(source).and_then(|part| self.project().0.complete(part, &source.path, offset));
        json(&found.as_ref().map(|found| Completion {
            range: Range::of(source, found.span),
            candidates: found.candidates.iter().map(|own| (&*own.text, &*own.detail)).collect(),
        }))
    }

    /// The ranges to colour in these lines, each with its class.
    pub fn tokens(&self, name: &str, first_line: u32, last_line: u32) -> Result<String, JsError> {
        let source = self.source(name)?;
        let within =
            Span::new(source.offset_of_utf16([first_line, 0]), source.offset_of_utf16([last_line, u32::MAX]));
        let notes = self.part_of(source).map(|part| part.annotate(&source.path, within)).unwrap_or_default();
        let wanted = notes.tokens.iter().filter(|(span, _)| notes.wants(*span));
        json(&Vec::from_iter(wanted.map(|&(span, class)| (Range::of(source, span), <&str>::from(class)))))
    }
}

impl Session {
    fn part_of(&self, source: &Source) -> Option<&Part> {
        let parts = &self.data.as_ref()?.run.parts;
        parts.iter().find(|part| part.model.checked().iter().any(|own| own.path == source.path))
    }
}

/// Each line of `new` ends as the line of `old` that it stands for, and an added line as the first one does.
fn with_line_ends_of(old: &str, new: &str) -> String {
    let (old_lines, old_ends): (Vec<&str>, Vec<&str>) = physical_lines(old)
        .map(|line| (line.content.of(old), Span::new(line.content.end, line.whole.end).of(old)))
        .unzip();
    let end_of = |line: usize| old_ends.get(line).copied().filter(|end| !end.is_empty());
    let new_lines: Vec<&str> = new.split('\n').collect();
    let mut ends = vec![end_of(0).unwrap_or("\r\n"); new_lines.len() - 1];
    for step in capture_diff_slices(Algorithm::Patience, &old_lines, &new_lines) {
        for (old_line, new_line) in step.old_range().zip(step.new_range()) {
            if let (Some(end), Some(slot)) = (end_of(old_line), ends.get_mut(new_line)) {
                *slot = end;
            }
        }
    }
    ends.push("");
    new_lines.into_iter().zip(ends).flat_map(|(line, end)| [line, end]).collect()
}
