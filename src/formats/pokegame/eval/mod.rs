//! Running a project: its events, its wild encounters, and the ways in which it can be played through.

pub(crate) mod board;
pub(crate) mod bound;
pub(crate) mod encounters;
pub(crate) mod play;
pub(crate) mod search;
mod slice;
pub(crate) mod walkthrough;
