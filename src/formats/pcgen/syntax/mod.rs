//! Lexers and parsers. They build spans and check nothing.

pub(crate) mod brackets;
pub(crate) mod formula;
pub(crate) mod lines;
pub(crate) mod prerequisite;
