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

// What every entity ends with. It is worked out, so `rebuild` does not read it and a document may lack it.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct EntityLinks<'a> {
    /// Unique in the document, and the same after any edit that leaves the entity's key and namesakes alone.
    #[schemars(skip_serializing_if = "str::is_empty")]
    pub id: &'a str,
    /// The names that the entity uses.
    #[schemars(skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<ResolvedReference<'a>>,
}

/// A name that an entity uses. It has exactly one of `id`, `builtin` and `missing`.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct ResolvedReference<'a> {
    /// The tag or field that holds it.
    pub field: &'a str,
    /// As it is written.
    pub name: &'a str,
    /// Absent if nothing tells which kind is meant.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub kind: &'a str,
    /// Of an element of `entities` or `symbols`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub id: Option<&'a str>,
    /// The original program supplies it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub builtin: bool,
    /// Nothing that was loaded defines it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub missing: bool,
}

/// Something that an entity refers to, and that is not an entity of the document.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct ReferencedSymbol<'a> {
    pub format: &'a str,
    pub id: &'a str,
    pub kind: &'a str,
    /// Only for a kind that has several sets of names.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub category: &'a str,
    /// What references spell.
    pub key: &'a str,
    pub name: &'a str,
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
    /// In lossless JSON, the bytes of a path that is not Unicode, in hexadecimal. Ignored once `path` is edited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path_bytes: Option<String>,
    pub format: Cow<'a, str>,
}
