//! Genre files, and version 1 indexes of several genres.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ir::{Derived, ReadRecord, Text};
use crate::source::{Source, Span};

/// A line of a genre file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "record", rename_all = "snake_case")]
pub(crate) enum GenreRecord {
    Version {
        number: i32,
    },
    Name {
        text: Text,
    },
    Description {
        text: Text,
    },
    Authors {
        text: Text,
    },
    Setting {
        setting: Setting,
        value: i32,
    },
    /// Opens a genre in an index.
    Heading {
        name: Text,
        description: Text,
    },
    Files {
        /// Only in an index.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        default_tl: Option<i32>,
        files: Vec<ListedFile>,
    },
    Blank,
    /// A line that could not be read, and was reported.
    Unparsed {
        text: Text,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Setting {
    DefaultTl,
    MinTl,
    MaxTl,
    AttributeCeiling,
    SkillCeiling,
}

impl Setting {
    /// In file order.
    pub const ALL: [Self; 5] =
        [Self::DefaultTl, Self::MinTl, Self::MaxTl, Self::AttributeCeiling, Self::SkillCeiling];

    pub fn label(self) -> &'static str {
        match self {
            Self::DefaultTl => "default TL",
            Self::MinTl => "lowest TL",
            Self::MaxTl => "highest TL",
            Self::AttributeCeiling => "highest attribute that a skill can default from",
            Self::SkillCeiling => "highest skill that a skill can default from",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct ListedFile {
    pub name: Text,
    #[serde(skip)]
    pub span: Derived<Span>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Genre {
    pub name: Text,
    pub description: Text,
    pub authors: Text,
    pub default_tl: Option<i32>,
    pub min_tl: Option<i32>,
    pub max_tl: Option<i32>,
    /// The most that an attribute counts for as a default.
    pub attribute_ceiling: Option<i32>,
    /// The most that a skill counts for as a default.
    pub skill_ceiling: Option<i32>,
    /// In load order.
    pub files: Vec<ListedFile>,
}

impl Genre {
    pub fn setting_mut(&mut self, setting: Setting) -> &mut Option<i32> {
        match setting {
            Setting::DefaultTl => &mut self.default_tl,
            Setting::MinTl => &mut self.min_tl,
            Setting::MaxTl => &mut self.max_tl,
            Setting::AttributeCeiling => &mut self.attribute_ceiling,
            Setting::SkillCeiling => &mut self.skill_ceiling,
        }
    }
}

#[derive(Debug)]
pub(crate) struct GenreFile {
    pub source: Arc<Source>,
    pub records: Vec<ReadRecord<GenreRecord>>,
    /// A version 1 index, which holds any number of genres.
    pub is_index: bool,
    pub genres: Vec<Genre>,
}
