//! Building characters from a genre.

mod body;
mod bonuses;
pub(crate) mod catalog;
mod fighting;
pub(crate) mod file;
pub(crate) mod generate;
mod holdings;
mod needs;
mod plan;
pub(crate) mod sheet;
mod skills;
pub(crate) mod steering;
mod tables;
mod text;
pub(super) mod weapons;

pub(super) use bonuses::{Bonuses, exact};

pub(super) use holdings::picks;

use crate::diagnostic::Rule;

pub(super) fn rules() -> Vec<&'static Rule> {
    [file::RULES, holdings::RULES, needs::RULES, sheet::RULES].concat()
}
