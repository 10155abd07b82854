//! A line apart from its source: what JSON holds, and what the printer takes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::kind::Context;
use super::prerequisite::Prerequisite;
use super::value::Value;
use super::{Address, Field, File, Head, Line};
use crate::ir::{ReadRecord, Text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{F}Record")]
pub(crate) struct Record<F = TypedField> {
    #[serde(flatten)]
    pub opening: Opening,
    #[serde(default = "Vec::<F>::new", skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<F>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "record", rename_all = "snake_case")]
pub(crate) enum Opening {
    Blank,
    Comment {
        text: Text,
    },
    Definition {
        name: Text,
    },
    Mod(Edited),
    Copy {
        #[serde(flatten)]
        of: Edited,
        name: Text,
    },
    Forget(Edited),
    Level {
        level: i32,
        /// What follows `:REPEATLEVEL:`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        repeat: Option<Text>,
    },
    /// A line on which every field is a tag.
    Fields,
    /// A row of a data table, with any quotes kept.
    Row {
        cells: Vec<Text>,
    },
    Unparsed {
        text: Text,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Edited {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<Text>,
    pub key: Text,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum TypedField {
    Tagged {
        tag: Text,
        value: Value,
    },
    /// A field of a game mode or an installer. Its `value` is the text, which alone is read back.
    Setting {
        tag: Text,
        value: Value,
        typed: Value,
    },
    Prerequisite(Box<Prerequisite>),
    /// A field that PCGen drops, and that was reported.
    Unparsed {
        unparsed: Text,
    },
    /// A field without a tag, in a file whose tags are not checked.
    Text {
        text: Text,
    },
}

impl TypedField {
    /// What stands before its colon.
    pub fn tag(&self) -> &str {
        match self {
            Self::Tagged { tag, .. } | Self::Setting { tag, .. } => tag,
            Self::Prerequisite(prerequisite) => &prerequisite.name,
            Self::Unparsed { unparsed } => unparsed.split(':').next().unwrap_or_default(),
            Self::Text { .. } => "",
        }
    }
}

impl Record {
    /// `None` if PCGen drops the tag that opens the line.
    pub fn without_dropped_fields(mut self) -> Option<Self> {
        let is_dropped = |field: &TypedField| matches!(field, TypedField::Unparsed { .. });
        if self.opening == Opening::Fields && self.fields.first().is_none_or(is_dropped) {
            return None;
        }
        self.fields.retain(|field| !is_dropped(field));
        Some(self)
    }
}

impl File {
    pub fn records(&self) -> Vec<ReadRecord<Record>> {
        self.lines.iter().map(|line| ReadRecord { record: self.record(line), span: line.span }).collect()
    }

    pub fn record(&self, line: &Line) -> Record {
        let text = |span| Text::from(self.text(span));
        let edited = |Address { category, key }| Edited { category: category.map(text), key: text(key) };
        let opening = match line.head {
            Head::Blank => Opening::Blank,
            Head::Comment(span) => Opening::Comment { text: text(span) },
            Head::Definition(name) => Opening::Definition { name: text(name) },
            Head::Mod(address) => Opening::Mod(edited(address)),
            Head::Copy(address, name) => Opening::Copy { of: edited(address), name: text(name) },
            Head::Forget(address) => Opening::Forget(edited(address)),
            Head::Level(level) => Opening::Level { level: level.number, repeat: level.repeat.map(text) },
            Head::Fields => Opening::Fields,
            Head::Unparsed(span) => Opening::Unparsed { text: text(span) },
            Head::Row => {
                let cells = self.fields(line).iter().map(|cell| text(cell.span)).collect();
                return Record { opening: Opening::Row { cells }, fields: Vec::new() };
            }
        };
        Record { opening, fields: self.fields(line).iter().map(|field| self.typed_field(field)).collect() }
    }

    pub fn typed_field(&self, field: &Field) -> TypedField {
        let tag = Text::from(self.text(field.name()));
        let keeps_text = self.kind.is_settings() && field.context != Context::Category;
        match self.build_value(field) {
            Some(typed) if keeps_text => {
                TypedField::Setting { tag, value: Value::plain(self.text(field.value())), typed }
            }
            Some(Value::Prerequisite(prerequisite)) => TypedField::Prerequisite(prerequisite),
            Some(value) => TypedField::Tagged { tag, value },
            None if field.context != Context::Unchecked && !keeps_text => {
                TypedField::Unparsed { unparsed: self.text(field.span).into() }
            }
            None if tag.is_empty() => TypedField::Text { text: self.text(field.span).into() },
            None => TypedField::Tagged { tag, value: Value::plain(self.text(field.value())) },
        }
    }
}
