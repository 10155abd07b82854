//! Between offsets in decoded text, and the protocol's lines and UTF-16 columns.

use gen_lsp_types::{Position, Range, TextEdit};

use crate::diagnostic::Edit;
use crate::source::{Source, Span};

pub(super) fn position(source: &Source, offset: u32) -> Position {
    let [line, character] = source.utf16_position(offset);
    Position { line, character }
}

pub(super) fn range(source: &Source, span: Span) -> Range {
    Range { start: position(source, span.start), end: position(source, span.end) }
}

pub(super) fn offset(source: &Source, Position { line, character }: Position) -> u32 {
    source.offset_of_utf16([line, character])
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
