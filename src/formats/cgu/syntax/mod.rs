//! From bytes and text to lines, rows and records, and back.

pub(crate) mod align;
pub(crate) mod descriptions;
pub(crate) mod division;
pub(crate) mod fields;
pub(crate) mod items;
pub(crate) mod layout;
pub(crate) mod records;
pub(crate) mod slot;
