//! What a dice file holds.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dice::Dialect;
use crate::dice::expression::Expression;
use crate::ir::{Derived, ReadRecord, Text};
use crate::source::{Encoding, EndMark, Source, TextPolicy};

/// The name of the format, of its one kind of file and of its one kind of entity.
pub(super) const KIND: &str = "dice";

pub(super) const TEXT: TextPolicy =
    TextPolicy { native: Encoding::Utf8, code_page: Encoding::Cp437, end_mark: EndMark::Stops };

pub(super) struct File {
    pub source: Arc<Source>,
    pub records: Vec<ReadRecord<DiceRecord>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "record", rename_all = "snake_case")]
pub(super) enum DiceRecord {
    Blank,
    Comment {
        text: Text,
    },
    Specifier(Specifier),
    /// A line that could not be read, and was reported.
    Unparsed {
        text: Text,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Specifier {
    pub dialect: Dialect,
    pub expression: Expression,
    /// What follows it on the line, after a `#`.
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    pub comment: Text,
    #[serde(skip)]
    pub range: Derived<(i64, i64)>,
}

impl Specifier {
    pub fn canonical(&self) -> String {
        self.expression.canonical(self.dialect)
    }
}
