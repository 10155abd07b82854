//! Saved characters in the JSON documents.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use crate::formats::pcgen::ir::saved::{self, Picks, SavedCharacter};
use crate::formats::pcgen::print::saved::{SavedRecord, SavedSyntax};
use crate::ir::{Fields, Fragment, RebuildError, Text, TextFile};
use crate::source::{Encoding, Storage};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Kind {
    Pcg,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenSavedFile")]
struct LosslessFile<R = SavedRecord> {
    kind: Kind,
    #[serde(flatten)]
    text: TextFile<R>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenSavedSource")]
struct Outline<'a> {
    kind: Kind,
    /// What the records come to. `rebuild` does not read it.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    character: Option<&'a Picks>,
    records: Vec<SavedRecord>,
}

pub(crate) fn lossless_file(file: &SavedCharacter) -> serde_json::Result<Fields> {
    let records = file.records();
    Fields::itemized(&LosslessFile {
        kind: Kind::Pcg,
        text: TextFile::capture(&SavedSyntax, &file.source, &records),
    })
}

pub(crate) fn outline(file: &SavedCharacter) -> serde_json::Result<Fields> {
    Fields::itemized(&Outline {
        kind: Kind::Pcg,
        character: file.picks.as_ref(),
        records: file.meaningful_records(),
    })
}

pub(crate) fn is_character(file: Fragment) -> bool {
    #[derive(Deserialize)]
    struct OnlyKind {
        kind: Text,
    }
    file.parse::<OnlyKind>().is_ok_and(|own| &*own.kind == saved::KIND)
}

pub(crate) fn from_lossless(file: Fragment) -> Result<Vec<u8>, RebuildError> {
    let LosslessFile::<SavedRecord> { text, .. } = file.parse()?;
    text.write(&SavedSyntax).map_err(|error| file.record_error(error))
}

pub(crate) fn from_normalized(outline: Fragment) -> Result<Vec<u8>, RebuildError> {
    let Outline { records, .. } = outline.parse()?;
    let text = TextFile::canonical(Storage::plain(Encoding::Utf8), records);
    text.write(&SavedSyntax).map_err(|error| outline.record_error(error))
}

pub(super) fn lossless_schema(generator: &mut SchemaGenerator) -> Schema {
    generator.subschema_for::<LosslessFile>()
}

pub(super) fn outline_schema(generator: &mut SchemaGenerator) -> Schema {
    generator.subschema_for::<Outline>()
}
