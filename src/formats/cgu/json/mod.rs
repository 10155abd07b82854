//! CGU's files in JSON: writing it, and rebuilding from it.

mod characters;
mod tables;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::cgu::ir::descriptions::{Description, Subject, Texts};
use crate::formats::cgu::ir::roster::{Roster, Shape};
use crate::formats::cgu::json::characters::CharacterEntity;
use crate::formats::cgu::json::tables::TableEntity;
use crate::formats::cgu::link::symbols::Definition;
use crate::formats::cgu::load::File;
use crate::formats::cgu::print::tables::canonical_records;
use crate::formats::cgu::syntax::descriptions::{DescriptionRecord, DescriptionSyntax};
use crate::formats::cgu::syntax::records::{DataRecord, DataSyntax};
use crate::ir::{Bytes, Fields, Fragment, RebuildError, TextFile, TextSyntax};
use crate::source::{Encoding, Storage};

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "CguEntity")]
pub(super) enum Entity<'a> {
    Table(Box<TableEntity>),
    Character(Box<CharacterEntity>),
    Description(&'a Description),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schemars(rename = "CguSource")]
pub(super) enum Outline {
    Data,
    Characters(Shape),
    Descriptions,
    /// A description file that cannot be read, and so has no entities.
    Squeezed {
        bytes: Bytes,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schemars(rename = "CguFile")]
pub(super) enum LosslessFile<D = DataRecord, T = DescriptionRecord> {
    Data(TextFile<D>),
    Characters(Roster),
    Descriptions(TextFile<T>),
    Squeezed { bytes: Bytes },
}

type Borrowed<'a> = LosslessFile<&'a DataRecord, &'a DescriptionRecord>;

impl<'a> Entity<'a> {
    pub fn of(definition: &'a Definition) -> Option<Self> {
        Some(match definition {
            Definition::Table(file, row) => Self::Table(tables::entity_at(*row, &file.data.tables)?.into()),
            Definition::Character(file, position) => {
                Self::Character(CharacterEntity::of(file, *position)?.into())
            }
            Definition::Description(file, position) => {
                Self::Description(&file.texts.descriptions()[*position])
            }
        })
    }
}

impl Outline {
    pub fn of(file: &File) -> Self {
        match file {
            File::Data(_) => Self::Data,
            File::Roster(file) => Self::Characters(file.roster.shape.clone()),
            File::Descriptions(file) => match &file.texts {
                Texts::Ascii(_) => Self::Descriptions,
                Texts::Squeezed(bytes) => Self::Squeezed { bytes: Bytes(bytes.clone()) },
            },
        }
    }
}

pub(super) fn lossless(file: &File) -> serde_json::Result<Fields> {
    let source = file.source();
    match file {
        File::Data(file) => {
            let records = file.division.records(&source.text, Some(&file.data.tables));
            Fields::itemized(&Borrowed::Data(TextFile::capture(&DataSyntax, source, &records)))
        }
        File::Roster(file) => Fields::itemized(&Borrowed::Characters(file.roster.clone())),
        File::Descriptions(file) => match &file.texts {
            Texts::Ascii(_) => {
                let records = DescriptionSyntax.read(source);
                Fields::itemized(&Borrowed::Descriptions(TextFile::capture(
                    &DescriptionSyntax,
                    source,
                    &records,
                )))
            }
            Texts::Squeezed(bytes) => Fields::compact(&Borrowed::Squeezed { bytes: Bytes(bytes.clone()) }),
        },
    }
}

pub(super) fn rebuild_lossless(file: Fragment) -> Result<Vec<u8>, RebuildError> {
    let written = match file.parse::<LosslessFile>()? {
        LosslessFile::Data(text) => text.write(&DataSyntax),
        LosslessFile::Characters(roster) => roster.write(),
        LosslessFile::Descriptions(text) => text.write(&DescriptionSyntax),
        LosslessFile::Squeezed { bytes } => Ok(bytes.0),
    };
    written.map_err(|error| file.record_error(error))
}

/// The kind of file that an entity belongs in.
fn outline_for(entity: Fragment) -> Result<Outline, RebuildError> {
    #[derive(Deserialize)]
    struct Head {
        kind: serde_json::Value,
    }
    Ok(match entity.parse::<Head>()?.kind {
        kind if kind == "character" => Outline::Characters(characters::shape_for(entity)),
        kind if Subject::deserialize(&kind).is_ok() => Outline::Descriptions,
        _ => Outline::Data,
    })
}

pub(super) fn rebuild_normalized(
    outline: Option<Fragment>,
    entities: &[Fragment],
) -> Result<Vec<u8>, RebuildError> {
    let Some(&place) = outline.as_ref().or(entities.first()) else { return Ok(Vec::new()) };
    let storage = Storage::plain(Encoding::Cp437);
    let written = match if outline.is_some() { place.parse()? } else { outline_for(place)? } {
        Outline::Data => TextFile::canonical(storage, canonical_records(tables::gather(entities, place)?))
            .write(&DataSyntax),
        Outline::Characters(shape) => return characters::write(shape, entities),
        Outline::Squeezed { bytes } => Ok(bytes.0),
        Outline::Descriptions => {
            let entries: Vec<Description> =
                entities.iter().map(|entity| entity.parse()).collect::<Result<_, _>>()?;
            TextFile::canonical(storage, entries.into_iter().flat_map(Description::into_records))
                .write(&DescriptionSyntax)
        }
    };
    written.map_err(|error| place.error(error.reason))
}
