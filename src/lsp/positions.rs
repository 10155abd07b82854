//! Between offsets in decoded text, and the protocol's lines and UTF-16 columns.

use gen_lsp_types::{Position, Range, TextEdit};

use crate::diagnostic::Edit;
use crate::source::{Source, Span};

pub(super) fn utf16_length(text: &str) -> u32 {
    (if text.is_ascii() { text.len() } else { text.encode_utf16().count() }) as u32
}

pub(super) fn position(source: &Source, offset: u32) -> Position {
    let line = source.line_around(offset);
    Position {
        line: source.line_number(offset) - 1,
        character: utf16_length(Span::new(line.start, offset.min(line.end)).of(&source.text)),
    }
}

pub(super) fn range(source: &Source, span: Span) -> Range {
    Range { start: position(source, span.start), end: position(source, span.end) }
}

/// A place past the end of its line or of the text is that end.
pub(super) fn offset(source: &Source, Position { line, character }: Position) -> u32 {
    let Some(line) = source.line(line.saturating_add(1)) else { return source.text.len() as u32 };
    let mut units = 0;
    let mut characters = line.of(&source.text).char_indices();
    let found = characters.find(|(_, own)| {
        units += own.len_utf16() as u32;
        units > character
    });
    found.map_or(line.end, |(at, _)| line.start + at as u32)
}

pub(super) fn span(source: &Source, range: Range) -> Span {
    let (start, end) = (offset(source, range.start), offset(source, range.end));
    Span::new(start, end.max(start))
}

pub(super) fn text_edits<'e>(source: &Source, edits: impl IntoIterator<Item = &'e Edit>) -> Vec<TextEdit> {
    edits
        .into_iter()
        .map(|edit| TextEdit { range: range(source, edit.span), new_text: edit.text.clone() })
        .collect()
}
