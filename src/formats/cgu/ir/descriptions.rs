//! `RACE.PRN` and `CLASS.PRN`: the texts that are printed with a character sheet.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::cgu::ir::ids::ListEntry;
use crate::formats::cgu::syntax::descriptions::DescriptionRecord;
use crate::ir::Text;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) enum Subject {
    #[serde(rename = "race_description")]
    Races,
    #[serde(rename = "class_description")]
    Classes,
}

impl Subject {
    pub fn file_name(self) -> &'static str {
        if self == Self::Races { "RACE.PRN" } else { "CLASS.PRN" }
    }

    pub fn noun_and_count(self) -> (&'static str, u32) {
        if self == Self::Races { ("race", 7) } else { ("class", 13) }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguDescription")]
pub(crate) struct Description {
    pub kind: Subject,
    /// From the `DATA.CGU` beside the file, if there is one.
    #[serde(skip_deserializing)]
    pub name: Text,
    pub number: u32,
    /// What follows the number on the marker's line.
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    pub heading: Text,
    pub lines: Vec<Text>,
    /// What its number stands for. Linking fills this in, and the name.
    #[serde(skip)]
    pub subject: Option<ListEntry>,
    #[serde(skip)]
    pub marker: Span,
    /// With its lines.
    #[serde(skip)]
    pub extent: Span,
}

impl Description {
    pub fn into_records(self) -> impl Iterator<Item = DescriptionRecord> {
        let marker = DescriptionRecord::Marker { number: self.number, heading: self.heading };
        [marker].into_iter().chain(self.lines.into_iter().map(|text| DescriptionRecord::Text { text }))
    }
}

pub(crate) enum Texts {
    Ascii(Vec<Description>),
    Squeezed(Vec<u8>),
}

impl Texts {
    pub fn descriptions(&self) -> &[Description] {
        if let Self::Ascii(descriptions) = self { descriptions } else { &[] }
    }
}
