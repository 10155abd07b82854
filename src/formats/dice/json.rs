//! Dice files in lorec's two documents, and back.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use super::ir::{DiceRecord, File, Specifier};
use super::print::DiceSyntax;
use crate::dice::Dialect;
use crate::format::JsonPart;
use crate::ir::{Fields, Fragment, RebuildError, TextFile};
use crate::source::{Encoding, Storage};

/// The one kind of file, and of entity.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Kind {
    #[default]
    Dice,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiceEntity")]
pub(super) struct Entity {
    kind: Kind,
    /// The specifier in canonical spelling.
    #[serde(skip_deserializing)]
    name: String,
    #[serde(skip_deserializing)]
    min: i64,
    #[serde(skip_deserializing)]
    max: i64,
    #[serde(flatten)]
    specifier: Specifier,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiceSource")]
pub(super) struct Outline {
    kind: Kind,
    /// The dialect that the whole file was read in, if one was chosen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    dialect: Option<Dialect>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiceFile")]
struct LosslessFile<R = DiceRecord> {
    #[serde(flatten)]
    outline: Outline,
    #[serde(flatten)]
    text: TextFile<R>,
}

impl Entity {
    pub fn new(specifier: &Specifier) -> Self {
        let (min, max) = specifier.range.0;
        Self { kind: Kind::Dice, name: specifier.canonical(), min, max, specifier: specifier.clone() }
    }
}

impl Outline {
    pub fn new(dialect: Option<Dialect>) -> Self {
        Self { kind: Kind::Dice, dialect }
    }
}

pub(super) fn lossless(file: &File, dialect: Option<Dialect>) -> serde_json::Result<Fields> {
    let text = TextFile::capture(&DiceSyntax::new(dialect), &file.source, &file.records);
    Fields::itemized(&LosslessFile { outline: Outline::new(dialect), text })
}

pub(super) fn rebuild_lossless(file: Fragment) -> Result<Vec<u8>, RebuildError> {
    let LosslessFile { outline, text } = file.parse()?;
    text.write(&DiceSyntax::new(outline.dialect)).map_err(|error| file.record_error(error))
}

pub(super) fn rebuild_normalized(
    outline: Option<Fragment>,
    entities: &[Fragment],
) -> Result<Vec<u8>, RebuildError> {
    let outline: Outline = outline.map(Fragment::parse).transpose()?.unwrap_or_default();
    let mut records = Vec::new();
    for entity in entities {
        records.push(DiceRecord::Specifier(entity.parse::<Entity>()?.specifier));
    }
    TextFile::canonical(Storage::plain(Encoding::Utf8), records)
        .write(&DiceSyntax::new(outline.dialect))
        .map_err(|error| error.among(entities))
}

pub(super) fn schema(part: JsonPart, generator: &mut SchemaGenerator) -> Schema {
    match part {
        JsonPart::Entity => generator.subschema_for::<Entity>(),
        JsonPart::Outline => generator.subschema_for::<Outline>(),
        JsonPart::LosslessFile => generator.subschema_for::<LosslessFile>(),
    }
}
