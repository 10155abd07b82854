//! The parts of the JSON that are the same for every format.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) const SCHEMA_VERSION: u32 = 1;

/// What every entity begins with.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct EntityHead<'a> {
    pub format: Cow<'a, str>,
    pub source: Origin<'a>,
}

/// Where an entity is defined.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Origin<'a> {
    /// Relative to the folder that holds all the inputs, with `/` between the parts.
    pub file: Cow<'a, str>,
    /// Counted from 1.
    #[serde(default)]
    pub line: u32,
    /// The lines that made it what it is, in the order that they were applied.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<Step>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Step {
    /// `define`, `replace`, `copy` or `mod`.
    pub action: &'static str,
    pub file: String,
    pub line: u32,
}

/// What every description of a file begins with.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct FileHead<'a> {
    /// Relative to the folder that holds all the inputs, with `/` between the parts.
    pub path: Cow<'a, str>,
    pub format: Cow<'a, str>,
}
