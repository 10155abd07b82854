//! What MakeChar's files say, as types. The doc comments here become the JSON Schema's descriptions.

pub(crate) mod combat;
mod entry;
mod genre;
mod implied;
mod item;
mod kind;
mod uses;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(super) use entry::*;
pub(super) use genre::*;
pub(super) use item::*;
pub(super) use kind::{Field, Kind};
pub(super) use uses::Use;

use crate::ir::{Derived, ReadRecord, Text};
use crate::source::{Source, Span};

/// A line of a data file, with any lines that continue it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "record", rename_all = "snake_case")]
pub(crate) enum DataRecord {
    Header,
    Blank,
    Comment {
        text: Text,
    },
    /// A line that begins with `#` and was meant as a comment.
    Remark {
        text: Text,
    },
    Title {
        text: Text,
    },
    Type {
        name: Text,
    },
    Category(Category),
    Entry(
        #[serde(serialize_with = "serialize_shared", deserialize_with = "deserialize_shared")]
        #[schemars(with = "Entry")]
        Arc<Entry>,
    ),
    /// A line that could not be read, and was reported.
    Unparsed {
        text: Text,
    },
}

fn serialize_shared<S: Serializer>(entry: &Arc<Entry>, serializer: S) -> Result<S::Ok, S::Error> {
    Entry::serialize(entry, serializer)
}

fn deserialize_shared<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Entry>, D::Error> {
    Entry::deserialize(deserializer).map(Arc::new)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Category {
    pub name: Text,
    /// The type that it is a category of.
    #[serde(skip)]
    pub of: Derived<Option<Kind>>,
    #[serde(skip)]
    pub span: Derived<Span>,
}

#[derive(Debug)]
pub(crate) struct DataFile {
    pub source: Arc<Source>,
    pub records: Vec<ReadRecord<DataRecord>>,
}

impl DataFile {
    /// Each entry, with the category that it stands in.
    pub fn entries(&self) -> impl Iterator<Item = (&Arc<Entry>, Option<&Category>)> {
        let mut category = None;
        self.records.iter().filter_map(move |read| {
            match &read.record {
                DataRecord::Entry(entry) => return Some((entry, category)),
                DataRecord::Category(opened) => {
                    category = if opened.name.is_empty() { None } else { Some(opened) }
                }
                DataRecord::Type { .. } => category = None,
                _ => {}
            }
            None
        })
    }

    pub fn categories(&self, of: Kind) -> impl Iterator<Item = &Category> {
        self.records.iter().filter_map(move |read| match &read.record {
            DataRecord::Category(category) if category.of.0 == Some(of) => Some(category),
            _ => None,
        })
    }

    pub fn title(&self) -> Option<&Text> {
        self.records.iter().find_map(|read| match &read.record {
            DataRecord::Title { text } => Some(text),
            _ => None,
        })
    }
}
