//! Finds a record's values in its original text, and keeps what is left.

use super::{Piece, Pieces, Value, picture};
use crate::source::Span;
use crate::syntax::Joined;

/// How much unexpected text may stand before a value. The bound keeps a search for a value that is
/// spelt unrecognisably from scanning a whole long line.
const MAX_SKIPPED_BYTES: usize = 256;

/// The layout of `span` of `file`, where `joined` is the same text without continuation marks.
///
/// Filling it with `pieces` always gives that text back: a value that cannot be found gets a hole that
/// prints nothing, and its spelling stays in the layout.
pub(crate) fn capture(pieces: &Pieces, file: &str, span: Span, joined: &Joined) -> String {
    let mut layout = Layout { file, text: String::new(), copied_to: span.start };
    let mut cursor = 0;
    for piece in &pieces.0 {
        let rest = &joined.text[cursor..];
        match piece {
            Piece::Mark(mark) => cursor += length_through_mark(rest, mark.trim_matches(' ')),
            Piece::Value(value) => match find(value, rest) {
                Some((found, style)) => {
                    let found = found.shifted(cursor as u32);
                    cursor = found.end as usize;
                    layout.add_value(joined, found, &style);
                }
                None => layout.text.push_str("{_}"),
            },
        }
    }
    layout.copy_up_to(span.end);
    layout.text
}

struct Layout<'a> {
    file: &'a str,
    text: String,
    copied_to: u32,
}

impl Layout<'_> {
    fn add_value(&mut self, joined: &Joined, found: Span, style: &str) {
        let mut start = found.start;
        for cut in joined.cuts_inside(found) {
            if !style.is_empty() {
                self.text.push_str("{_}");
                return;
            }
            if cut > start {
                let part = Span::new(start, cut);
                self.add_hole(joined.locate(part), &format!(":{}", part.of(&joined.text).chars().count()));
            }
            start = cut;
        }
        self.add_hole(joined.locate(Span::new(start, found.end)), style);
    }

    fn add_hole(&mut self, physical: Span, style: &str) {
        self.copy_up_to(physical.start);
        self.text.extend(["{", style, "}"]);
        self.copied_to = physical.end;
    }

    fn copy_up_to(&mut self, offset: u32) {
        for character in Span::new(self.copied_to, offset).of(self.file).chars() {
            if matches!(character, '{' | '}') {
                self.text.push(character);
            }
            self.text.push(character);
        }
    }
}

/// Passing over marks keeps a short value from being found inside a fixed word.
fn length_through_mark(text: &str, mark: &str) -> usize {
    let blanks = leading_blanks(text);
    let is_next = text.get(blanks..blanks + mark.len()).is_some_and(|next| next.eq_ignore_ascii_case(mark));
    if is_next && !mark.is_empty() { blanks + mark.len() } else { 0 }
}

fn leading_blanks(text: &str) -> usize {
    text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// Where `value` first stands in `text`, and the style of hole that spells it that way.
fn find(value: &Value, text: &str) -> Option<(Span, String)> {
    let canonical = value.canonical();
    let limit = leading_blanks(text) + MAX_SKIPPED_BYTES;
    text.char_indices().take_while(|&(start, _)| start <= limit).find_map(|(start, _)| {
        let (length, style) = match_start(value, &canonical, &text[start..])?;
        Some((Span::from(start..start + length), style))
    })
}

/// `Y` for `YES`.
fn is_initial(text: &str, keyword: &str) -> bool {
    let stands_alone = text.as_bytes().get(1).is_none_or(u8::is_ascii_whitespace);
    keyword.len() > 1 && stands_alone && text.as_bytes().first() == keyword.as_bytes().first()
}

fn match_start(value: &Value, canonical: &str, text: &str) -> Option<(usize, String)> {
    match value {
        Value::Text(_) => text.starts_with(canonical).then(|| (canonical.len(), String::new())),
        Value::Keyword(_) if is_initial(text, canonical) => Some((1, "initial".to_owned())),
        Value::Keyword(_) => {
            let written =
                text.get(..canonical.len()).filter(|written| written.eq_ignore_ascii_case(canonical))?;
            let style = match written {
                _ if written == canonical => "",
                _ if written == canonical.to_ascii_lowercase() => "lower",
                _ if written == canonical.to_ascii_uppercase() => "upper",
                _ => return None,
            };
            Some((written.len(), style.to_owned()))
        }
        Value::Number { value, .. } => {
            let written = &text[..picture::number_length(text)?];
            if written == canonical {
                return Some((written.len(), String::new()));
            }
            let picture = picture::picture_of(written);
            (picture::spell(*value, &picture)? == written).then_some((written.len(), picture))
        }
    }
}
