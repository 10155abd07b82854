//! Lexers and parsers. They build nodes and check nothing.

pub(crate) mod bonus;
pub(crate) mod brackets;
pub(crate) mod choice;
pub(crate) mod formula;
pub(crate) mod lines;
pub(crate) mod prerequisite;
pub(crate) mod saved;
