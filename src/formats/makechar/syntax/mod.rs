//! Lexers and parsers. They build spans and check nothing.

pub(crate) mod combat;
pub(crate) mod data;
pub(crate) mod genre;
pub(crate) mod lists;
pub(crate) mod values;
