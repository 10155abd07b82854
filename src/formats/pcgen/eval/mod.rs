//! The evaluator: old-style formulas, prerequisites, items with their modifiers, and whole characters.

mod appraisal;
mod bonus;
pub(crate) mod character;
mod cost;
mod fallback;
mod formula;
mod inventory;
mod item;
mod parts;
mod prerequisite;
mod sheet;
mod statistic;
mod token;
mod variables;

pub(crate) use appraisal::{Appraisal, Surroundings};
pub(crate) use character::Character;
pub(crate) use formula::{Evaluation, evaluate};
pub(crate) use inventory::{CharacterFile, Inventory, Owned};
pub(crate) use item::{Attached, Item};
pub(crate) use sheet::{Amount, ItemSheet, Totals};

use crate::diagnostic::Quoted;

/// The warning for a term that only a whole character can give.
pub(crate) fn left_out(term: &str) -> String {
    format!("{} needs a whole character, so the result leaves it out", Quoted(term))
}

/// Why something could not be evaluated.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("unknown {what} {}{}", Quoted(key), near.as_ref().map(|near| format!("; did you mean {}?", Quoted(near))).unwrap_or_default())]
    Unknown { what: &'static str, key: String, near: Option<String> },
    #[error("{} cannot take {}: {reason}", Quoted(item), Quoted(eqmod))]
    Unqualified { item: String, eqmod: String, reason: String },
    #[error("the equipment variable {} {}", Quoted(.0), .1)]
    Endless(String, variables::Endless),
    #[error("a character may have at most {0} items and added modifiers")]
    TooLarge(usize),
    #[error("{} has more than the limit of {} modifiers", Quoted(.0), .1)]
    Overloaded(String, usize),
    #[error("{} cannot be worked out, because PCGen drops its field {}", Quoted(key), Quoted(field))]
    Faulty { key: String, field: String },
    #[error("{0}")]
    Unreadable(String),
    #[error("{} {reason}", Quoted(text))]
    Malformed { text: String, reason: &'static str },
}
