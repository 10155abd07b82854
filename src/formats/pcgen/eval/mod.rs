//! The evaluator: old-style formulas, items with their modifiers, and equipment variables.

mod appraisal;
mod bonus;
mod character;
mod cost;
pub(super) mod eqvar;
mod fallback;
mod formula;
mod item;
mod prerequisite;
mod sheet;
mod token;
mod variables;

pub(super) use appraisal::{Appraisal, Surroundings};
pub(crate) use character::{Character, CharacterFile, Owned};
pub(crate) use formula::{Evaluation, evaluate};
pub(super) use item::{Attached, Item};
pub(crate) use sheet::{Amount, ItemSheet};

use crate::diagnostic::Quoted;

/// Why something could not be evaluated.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("unknown {what} {}{}", Quoted(key), near.as_ref().map(|near| format!("; did you mean {}?", Quoted(near))).unwrap_or_default())]
    Unknown { what: &'static str, key: String, near: Option<String> },
    #[error("{} cannot take {}: {reason}", Quoted(item), Quoted(eqmod))]
    Unqualified { item: String, eqmod: String, reason: String },
    #[error("the equipment variable {} depends on itself", Quoted(.0))]
    Cycle(String),
    #[error("a character may have at most {0} items and added modifiers")]
    TooLarge(usize),
    #[error("{} has more than the limit of {} modifiers", Quoted(.0), .1)]
    Overloaded(String, usize),
    #[error("{} {reason}", Quoted(text))]
    Malformed { text: String, reason: &'static str },
}

/// The parts between separators that stand outside brackets.
fn parts(text: &str, separator: u8) -> Vec<&str> {
    match super::value::cut(text, super::tags::shape::Cut::Balanced(separator)) {
        Ok(spans) => spans.iter().map(|span| span.of(text)).collect(),
        Err(_) => text.split(char::from(separator)).collect(),
    }
}

/// What follows `WORD=` or `WORD.`, which PCGen takes alike.
fn argument<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (head, rest) = text.split_at_checked(word.len())?;
    rest.strip_prefix(['=', '.']).filter(|_| head.eq_ignore_ascii_case(word))
}
