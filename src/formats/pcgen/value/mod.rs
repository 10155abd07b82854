//! Reads and prints a value by its [`Shape`](super::tags::shape::Shape).

mod formula;
mod members;
mod print;
mod read;
mod tree;

pub(super) use members::cut;
pub(super) use print::print_field;
pub(super) use read::{Reader, Use};
pub(super) use tree::Tree;
