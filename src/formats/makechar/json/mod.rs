//! MakeChar's part of the JSON documents.

pub(super) mod rebuild;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::eval::sheet::Sheet;
use super::ir::{DataFile, DataRecord, Entry, Genre, GenreRecord, Kind};
use super::link::Origin;
use super::load::{Character, File};
use super::print::{DataSyntax, GenreSyntax};
use crate::ir::{Fields, Text, TextFile};
use crate::source::{Encoding, Source};

/// An entry as the game sees it.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "MakeCharEntity")]
pub(super) struct Entity {
    #[serde(flatten)]
    pub entry: Entry,
    /// For a spell, its college.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<Text>,
    /// The genres in which this is the definition that counts.
    #[serde(skip_deserializing)]
    pub genres: Vec<Text>,
}

/// A character whose file was named among the inputs.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "MakeCharCharacter")]
pub(super) struct CharacterEntity<'a> {
    #[schemars(extend("const" = "character"))]
    kind: &'static str,
    name: String,
    sheet: &'a Sheet,
}

impl<'a> CharacterEntity<'a> {
    pub fn new(character: &'a Character) -> Option<Self> {
        Some(Self { kind: "character", name: character.name(), sheet: character.sheet()? })
    }
}

/// What a file holds beside its entries.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind")]
#[schemars(rename = "MakeCharSource")]
pub(super) enum Outline {
    #[serde(rename = "dta")]
    Data {
        encoding: Encoding,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        title: Option<Text>,
        /// Its categories of modifiers. Entries can name one even if it holds nothing.
        #[serde(default)]
        modifier_groups: BTreeSet<Text>,
        /// Its categories of spells, each of which has a counter.
        #[serde(default)]
        colleges: BTreeSet<Text>,
    },
    #[serde(rename = "gen")]
    Genres { encoding: Encoding, version: u32, genres: Vec<Genre> },
    #[serde(rename = "character")]
    Character {
        /// The choices in canonical layout. `rebuild` reads this, and not the sheet.
        toml: String,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind")]
#[schemars(rename = "MakeCharFile")]
pub(super) enum LosslessFile<D = DataRecord, G = GenreRecord> {
    #[serde(rename = "dta")]
    Data(TextFile<D>),
    #[serde(rename = "gen")]
    Genres(TextFile<G>),
}

impl Entity {
    pub fn new(origin: &Origin) -> Self {
        Self {
            entry: origin.table.resolved(origin.id),
            category: origin.definition().category.clone(),
            genres: origin.genres.clone(),
        }
    }
}

impl Outline {
    pub fn new(file: File) -> Self {
        match file {
            File::Genres(file) => Self::Genres {
                encoding: canonical_encoding(&file.source),
                version: if file.is_index { 1 } else { 2 },
                genres: file.genres.clone(),
            },
            File::Data(file) => Self::Data {
                encoding: canonical_encoding(&file.source),
                title: file.title().cloned(),
                modifier_groups: category_names(file, Kind::Modifier),
                colleges: category_names(file, Kind::Spell),
            },
        }
    }
}

/// MakeChar cannot read UTF-16, so a canonical file is never that.
fn canonical_encoding(source: &Source) -> Encoding {
    if source.storage.encoding.is_utf16() { Encoding::Utf8 } else { source.storage.encoding }
}

fn category_names(file: &DataFile, kind: Kind) -> BTreeSet<Text> {
    file.categories(kind).map(|category| category.name.clone()).filter(|name| !name.is_empty()).collect()
}

pub(super) fn lossless(file: File) -> serde_json::Result<Fields> {
    let file: LosslessFile<&DataRecord, &GenreRecord> = match file {
        File::Genres(file) => {
            LosslessFile::Genres(TextFile::capture(&GenreSyntax, &file.source, &file.records))
        }
        File::Data(file) => LosslessFile::Data(TextFile::capture(&DataSyntax, &file.source, &file.records)),
    };
    Fields::itemized(&file)
}
