//! The IR as text, in canonical spelling.

mod describe;
mod record;
pub(crate) mod run_together;
pub(crate) mod saved;
pub(crate) mod sheet;
pub(crate) mod tidy;
mod trees;
mod value;

pub(crate) use describe::{comparable, describe, printed_field, printed_line};
pub(crate) use record::{FileSyntax, TEXT};
pub(crate) use value::{Outline, alternative};
