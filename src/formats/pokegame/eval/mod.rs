//! Running a project: its events, and its wild encounters.

pub(crate) mod encounters;
pub(crate) mod play;
