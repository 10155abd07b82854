//! Whether the original program would load a campaign.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::source::Source;

/// Configuration and suppressions hide findings, but do not change what the program does, so they do not change this.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub name: String,
    pub source: Arc<Source>,
    pub result: LoadResult,
    /// False if something that it builds on was not at hand, which may hide further errors.
    pub is_complete: bool,
}

/// What the original program does with a campaign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LoadResult {
    /// The program logs no error.
    #[default]
    Loads,
    /// The program logs errors, and goes on without what it could not read.
    LoadsWithErrors,
    /// The program gives up, and loads nothing.
    Fails,
}
