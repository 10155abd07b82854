//! From syntax to IR, reporting whatever one line can show.

pub(super) mod combat;
mod data;
mod entry;
mod genre;
mod index;
mod line;
mod lists;
mod repair;
pub(super) mod respell;
mod section;
mod slips;
mod values;

pub(crate) use data::lower_data;
pub(super) use genre::lower_genre;
pub(super) use line::MISPLACED_VALUE;
pub(super) use lists::{MISSING_COMMA, adjustment_of, entry_shape};
pub(super) use repair::WRONG_SEPARATOR;

use crate::diagnostic::Rule;

pub(super) fn rules() -> Vec<&'static Rule> {
    [
        data::RULES,
        entry::RULES,
        genre::RULES,
        line::RULES,
        lists::RULES,
        repair::RULES,
        section::RULES,
        slips::RULES,
        values::RULES,
    ]
    .concat()
}
