//! CGU's files in JSON: writing it, and rebuilding from it.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Kind;
use super::data::entities::{self as table_entities, Table, TableEntity, rows_of};
use super::data::records::{DataRecord, DataSyntax, canonical_records};
use super::data::rows::{AgeRows, Cell};
use super::descriptions::syntax::{DescriptionRecord, DescriptionSyntax};
use super::descriptions::{Description, Subject};
use super::eval::sheet::Sheet;
use super::files::{self, Texts};
use super::roster::character::Character;
use super::roster::entities::{self as character_entities, CharacterEntity};
use super::roster::{Roster, Shape};
use super::tables::Tables;
use crate::format::legacy::{Compiled, Goal};
use crate::format::reading::read_bytes;
use crate::format::{Input, Job};
use crate::ir::{Bytes, Fields, Fragment, RebuildError, TextFile, TextSyntax, tidy};
use crate::source::{Encoding, Source, Storage};

#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "CguEntity")]
#[allow(dead_code, reason = "it only gives the schema; each kind of file writes its own entities")]
pub(super) enum Entity {
    Table(Box<TableEntity>),
    Character(Box<CharacterEntity>),
    Description(Description),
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

pub(super) fn compile(input: &Input, kind: Kind, job: &Job, goal: Goal) -> serde_json::Result<Compiled> {
    let (mut out, path) = (Compiled::default(), input.path.as_path());
    let tables = || files::tables_beside(job, path);
    match kind {
        Kind::Data => {
            let Some((source, division, data)) = files::open_data(job, path, &mut out.findings) else {
                return Ok(out);
            };
            let lossless = || {
                let records = division.records(&source.text, Some(&data.tables));
                Fields::itemized(&Borrowed::Data(TextFile::capture(&DataSyntax, &source, &records)))
            };
            let entities = data.entities().map(|(offset, entity)| (source.line_number(offset), entity));
            out.add_edits(&source, goal, || {
                // After a miscount, which line is which row is only a guess.
                if data.is_whole {
                    tidy(&DataSyntax, &source, &division.records(&source.text, None))
                } else {
                    Vec::new()
                }
            });
            out.add_file(&source, goal, lossless, &Outline::Data, entities)?;
        }
        Kind::Characters => {
            let Some(bytes) = read_bytes(job.workspace, path, &mut out.findings) else { return Ok(out) };
            let tables = tables();
            let (source, roster) = files::read_roster(job, path, &bytes, tables.as_ref(), &mut out.findings);
            let entities: Vec<_> =
                roster.entities(tables.as_ref()).take_while(|_| goal == Goal::Normalized).collect();
            let (outline, entities) = (
                Outline::Characters(roster.shape.clone()),
                entities.iter().map(|entity| (entity.slot as u32, entity)),
            );
            out.add_file(
                &source,
                goal,
                || Fields::itemized(&Borrowed::Characters(roster)),
                &outline,
                entities,
            )?;
        }
        Kind::Descriptions(subject) => {
            let Some((source, texts)) =
                files::open_texts(job, path, subject, tables().as_ref(), &mut out.findings)
            else {
                return Ok(out);
            };
            add_texts(&mut out, &source, goal, texts)?;
        }
    }
    Ok(out)
}

fn add_texts(out: &mut Compiled, source: &Arc<Source>, goal: Goal, texts: Texts) -> serde_json::Result<()> {
    match texts {
        Texts::Squeezed(bytes) => {
            let outline = Outline::Squeezed { bytes: Bytes(bytes) };
            out.add_file(source, goal, || Fields::compact(&outline), &outline, [(0, ()); 0])
        }
        Texts::Ascii(entries) => {
            let lossless = || {
                let records = DescriptionSyntax.read(source);
                Fields::itemized(&Borrowed::Descriptions(TextFile::capture(
                    &DescriptionSyntax,
                    source,
                    &records,
                )))
            };
            let entities = entries.iter().map(|(offset, entry)| (source.line_number(*offset), entry));
            out.add_file(source, goal, lossless, &Outline::Descriptions, entities)
        }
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
        kind if kind == "character" => Outline::Characters(Shape::default()),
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
        Outline::Data => {
            TextFile::canonical(storage, canonical_records(table_entities::gather(entities, place)?))
                .write(&DataSyntax)
        }
        Outline::Characters(shape) => return character_entities::write(shape, entities),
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

pub(super) fn describe(entity: Fragment) -> Result<Vec<String>, RebuildError> {
    Ok(match outline_for(entity)? {
        Outline::Characters(_) => {
            let character = Character { person: entity.parse()?, career: entity.parse().unwrap_or_default() };
            Sheet::of(&character, None).lines()
        }
        Outline::Data => describe_table(entity.parse()?),
        _ => entity.parse::<Description>()?.lines.iter().map(|line| line.to_string()).collect(),
    })
}

fn describe_table(entity: TableEntity) -> Vec<String> {
    if let Table::PrintForm { lines, .. } = &entity.table {
        return lines.iter().map(|line| line.to_string()).collect();
    }
    let mut tables = Tables::default();
    let rows =
        entity.store(&mut tables).map(|first| rows_of(first, AgeRows::SingleClasses)).unwrap_or_default();
    let value = |cell: Cell| match cell {
        Cell::Whole(whole, _) => whole.to_string(),
        Cell::Fraction(fraction, _) => fraction.to_string(),
        Cell::Flag(flag) => u8::from(*flag).to_string(),
        Cell::Name(name) => format!("\"{name}\""),
    };
    let line = |row: super::data::rows::Row| {
        let values: Vec<String> = row.cells(&mut tables).into_iter().map(value).collect();
        format!("{}: {}", row.label(&tables), values.join(","))
    };
    rows.into_iter().map(line).collect()
}
