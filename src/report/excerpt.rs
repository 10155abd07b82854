//! The piece of a line that a snippet shows.
//!
//! Neither renderer shortens long lines, they disagree about what ends a line, and both pass control
//! characters on. So they only ever see one cleaned, clipped line at a time.

use std::borrow::Cow;
use std::ops::Range;

use crate::diagnostic::{Diagnostic, Place, printable};
use crate::source::{Position, Span};

/// In characters. With a renderer's margin this fits a terminal 110 columns wide.
const WIDTH: usize = 100;
const MAX_MARKED: usize = 64;
const ELLIPSIS: &str = "…";

pub(super) struct Excerpt<'a> {
    pub file: Cow<'a, str>,
    pub position: Position,
    pub text: String,
    /// Bytes of `text`.
    pub marked: Range<usize>,
    pub label: Cow<'a, str>,
}

impl<'a> Excerpt<'a> {
    /// The diagnostic's own place, then the related ones.
    pub fn all(diagnostic: &'a Diagnostic) -> Vec<Self> {
        let own = Self::new(&diagnostic.place, diagnostic.label.as_deref().unwrap_or_default());
        [own]
            .into_iter()
            .chain(diagnostic.related.iter().map(|(place, label)| Self::new(place, label)))
            .collect()
    }

    /// Only the file and position, for output that shows no source.
    pub fn without_text(place: &'a Place) -> Self {
        let (file, position) = (printable(&place.source.name), place.source.position(place.span.start));
        Self { file, position, text: String::new(), marked: 0..0, label: Cow::Borrowed("") }
    }

    fn new(place: &'a Place, label: &'a str) -> Self {
        let (file, line) = (&place.source.text, place.source.line_around(place.span.start));
        let start = place.span.start.min(line.end);
        let marked =
            first_characters(Span::new(start, place.span.end.clamp(start, line.end)).of(file), MAX_MARKED);
        let before = Span::new(line.start, start).of(file);
        let after = Span::new(start + marked.len() as u32, line.end).of(file);

        // Each side gets half of the room, and whatever the other side does not need.
        let room = WIDTH - marked.chars().count();
        let shown_before = last_characters(before, room - first_characters(after, room / 2).chars().count());
        let shown_after = first_characters(after, room - shown_before.chars().count());

        let mut text = String::with_capacity(WIDTH + 2 * ELLIPSIS.len());
        text.push_str(if shown_before.len() < before.len() { ELLIPSIS } else { "" });
        text.push_str(&printable(shown_before));
        let marked_start = text.len();
        text.push_str(&printable(marked));
        let marked = marked_start..text.len();
        text.push_str(&printable(shown_after));
        text.push_str(if shown_after.len() < after.len() { ELLIPSIS } else { "" });
        Self { text, marked, label: printable(label), ..Self::without_text(place) }
    }
}

fn first_characters(text: &str, count: usize) -> &str {
    if text.len() <= count {
        text
    } else {
        text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
    }
}

fn last_characters(text: &str, count: usize) -> &str {
    if text.len() <= count {
        text
    } else {
        text.char_indices().rev().take(count).last().map_or("", |(start, _)| &text[start..])
    }
}
