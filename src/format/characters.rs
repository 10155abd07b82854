//! What a change to the data does to saved characters, for `lorec diff --characters`.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct CharacterChange {
    pub file: String,
    /// The picks that it has with the old data, and loses with the new.
    pub lost: Vec<PickChange>,
    /// The other way round.
    pub regained: Vec<PickChange>,
    pub numbers: Vec<NumberChange>,
}

impl CharacterChange {
    pub fn is_empty(&self) -> bool {
        self.lost.is_empty() && self.regained.is_empty() && self.numbers.is_empty()
    }
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct PickChange {
    pub kind: &'static str,
    pub name: String,
    /// In the character's file.
    pub line: u32,
    /// The definition that only one version has.
    pub cause: Option<Cause>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct NumberChange {
    pub name: String,
    /// As a sheet shows it. Null where the character does not have the number.
    pub old: Option<String>,
    pub new: Option<String>,
    pub causes: Vec<Cause>,
}

/// A piece of data that only one version has.
#[derive(Clone, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Cause {
    pub side: Side,
    pub text: String,
    /// `FILE:LINE`.
    pub source: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Old,
    New,
}
