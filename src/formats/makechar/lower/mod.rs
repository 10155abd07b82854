//! From syntax to IR, reporting whatever one line can show.

pub(super) mod combat;
mod data;
mod entry;
mod genre;
mod index;
mod line;
mod lists;
mod repair;
mod values;

pub(super) use data::lower_data;
pub(super) use genre::lower_genre;
pub(super) use lists::{adjustment_of, entry_shape};
