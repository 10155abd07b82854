//! Constraints that a shape alone cannot state. Each looks at the text of one value, or one part of it.

mod bonus;
mod choice;
mod mode;
mod names;
mod prerequisite;
mod text;
mod value;

pub(crate) use bonus::*;
pub(crate) use choice::*;
pub(crate) use mode::*;
pub(crate) use names::*;
pub(crate) use prerequisite::*;
pub(crate) use text::*;
pub(crate) use value::*;

use super::shape::Complaint;
use crate::diagnostic::Words;
use crate::formats::pcgen::rules::values::{BAD_VALUE, SUSPECT_VALUE};
use crate::source::Span;

type Verdict = Option<Complaint>;

/// PCGen drops the field.
fn refuse(text: &str, message: impl Into<Words>) -> Verdict {
    Some(Complaint::new(&BAD_VALUE, Span::whole(text), message))
}

/// PCGen takes it, but it cannot be what was meant.
fn doubt(text: &str, message: impl Into<Words>) -> Verdict {
    Some(Complaint::new(&SUSPECT_VALUE, Span::whole(text), message))
}

/// Where `part`, which is a slice of `text`, stands in it.
pub(crate) fn place_of(part: &str, text: &str) -> Span {
    Span::whole(part).shifted((part.as_ptr().addr() - text.as_ptr().addr()) as u32)
}

fn refuse_part(part: &str, text: &str, message: impl Into<Words>) -> Verdict {
    Some(Complaint::new(&BAD_VALUE, place_of(part, text), message))
}

fn refuse_any_of(characters: &[char], text: &str, message: &'static str) -> Verdict {
    refuse_part(text.matches(characters).next()?, text, message)
}

fn integer(text: &str) -> Option<i32> {
    text.parse().ok()
}
