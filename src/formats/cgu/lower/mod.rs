//! From lines to the IR, reporting what is wrong with the way a file is written.

pub(crate) mod counts;
pub(crate) mod data;
pub(crate) mod descriptions;
pub(crate) mod form;
pub(crate) mod spelling;
