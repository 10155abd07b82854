//! The compendium as tables, and as Markdown pages.

mod facts;
mod markdown;
pub(crate) mod pages;
pub(crate) mod tables;
