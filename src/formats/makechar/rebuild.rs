//! MakeChar files from JSON.

use std::collections::BTreeSet;

use super::export::{Entity, LosslessFile, Outline, value_of};
use super::ir::{Body, Category, DataRecord, Entry, Genre, GenreRecord, Kind, Setting};
use super::print::{DOS_TEXT, DataSyntax, GenreSyntax};
use crate::ir::layout::Pieces;
use crate::ir::{Derived, Fragment, Parsed, RebuildError, Text, TextFile, TextSyntax};
use crate::source::{Encoding, Storage};

pub(super) fn from_lossless(file: Fragment) -> Result<Vec<u8>, RebuildError> {
    let written = match file.parse::<LosslessFile>()? {
        LosslessFile::Data(data) => data.write(&DataSyntax),
        LosslessFile::Genres(genres) => genres.write(&GenreSyntax),
    };
    written.map_err(|error| file.record_error(error))
}

pub(super) fn from_normalized(
    outline: Option<Fragment>,
    entities: &[Fragment],
) -> Result<Vec<u8>, RebuildError> {
    let Some(origin) = outline.or(entities.first().copied()) else { return Ok(Vec::new()) };
    match outline.map(Fragment::parse).transpose()? {
        None => data_file(DOS_TEXT.native, None, BTreeSet::new(), origin, entities),
        Some(Outline::Data { encoding, title, modifier_groups, colleges }) => {
            let groups = modifier_groups.into_iter().map(|name| (Kind::Modifier, name));
            data_file(
                encoding,
                title,
                groups.chain(colleges.into_iter().map(|name| (Kind::Spell, name))).collect(),
                origin,
                entities,
            )
        }
        Some(Outline::Genres { encoding, version, genres }) => {
            let records = match (version, genres.as_slice(), entities.first()) {
                (_, _, Some(entity)) => return Err(entity.error("a genre file cannot hold entries")),
                (1, _, None) => index_records(genres),
                (2, [genre], None) => genre_records(genre.clone()),
                _ => return Err(origin.error("expected version 2 with one genre, or version 1")),
            };
            TextFile::canonical(Storage::plain(encoding), records)
                .write(&GenreSyntax)
                .map_err(|error| origin.error(error.reason))
        }
    }
}

fn data_file(
    encoding: Encoding,
    title: Option<Text>,
    mut unopened: BTreeSet<(Kind, Text)>,
    origin: Fragment,
    entities: &[Fragment],
) -> Result<Vec<u8>, RebuildError> {
    // Each record with the JSON that it came from.
    let mut records = vec![(DataRecord::Header, origin)];
    records.extend(title.map(|text| (DataRecord::Title { text }, origin)));
    let (mut open_kind, mut open_category) = (None, None);
    for &fragment in entities {
        let Entity { mut entry, category, .. } = fragment.parse()?;
        // Only a `type` line closes a category.
        if open_kind != Some(entry.kind()) || category.is_none() && open_category.is_some() {
            records.extend(
                [DataRecord::Blank, DataRecord::Type { name: entry.kind().word().into() }]
                    .map(|record| (record, fragment)),
            );
            (open_kind, open_category) = (Some(entry.kind()), None);
        }
        if let Some(name) = category.clone().filter(|_| category != open_category) {
            unopened.remove(&(entry.kind(), name.clone()));
            records.push((category_line(name), fragment));
            open_category = category;
        }
        leave_out_what_is_implied(&mut entry);
        records.push((DataRecord::Entry(Box::new(entry)), fragment));
    }
    for (kind, name) in unopened {
        records.extend(
            [DataRecord::Type { name: kind.word().into() }, category_line(name)]
                .map(|record| (record, origin)),
        );
    }
    let (records, origins): (Vec<_>, Vec<_>) = records.into_iter().unzip();
    TextFile::canonical(Storage::plain(encoding), records)
        .write(&DataSyntax)
        .map_err(|error| error.among(&origins))
}

/// Each field that is not empty, under its name.
pub(super) fn describe(entity: Fragment) -> Result<Vec<String>, RebuildError> {
    let Entity { entry, .. } = entity.parse()?;
    let (fields, line) = (entry.kind().fields(), canonical_line(entry));
    let filled =
        fields.iter().zip(line.split(';').map(str::trim)).skip(1).filter(|(_, text)| !text.is_empty());
    Ok(filled.map(|(field, text)| format!("{}: {text}", field.label())).collect())
}

pub(super) fn canonical_line(entry: Entry) -> String {
    let (record, mut pieces) = (DataRecord::Entry(Box::new(entry)), Pieces::default());
    DataSyntax.print(&record, &mut pieces);
    pieces.canonical().trim().to_owned()
}

fn category_line(name: Text) -> DataRecord {
    DataRecord::Category(Category { name, of: Derived(None), span: Derived::default() })
}

fn leave_out_what_is_implied(entry: &mut Entry) {
    match &mut entry.body {
        Body::Advantage(own) | Body::Disadvantage(own) | Body::Quirk(own) => {
            let per_level = value_of(&mut own.cost).and_then(|cost| cost.per_level).unwrap_or_default();
            own.levels.take_if(|levels| *levels == Parsed::Value(1) && per_level.value() == 0.0);
        }
        Body::Skill(own) | Body::Spell(own) => {
            if let Some(difficulty) = value_of(&mut own.difficulty) {
                difficulty
                    .attribute
                    .take_if(|attribute| Some(*attribute) == difficulty.code.usual_attribute());
            }
        }
        _ => {}
    }
}

fn genre_records(mut genre: Genre) -> Vec<GenreRecord> {
    let settings = Setting::ALL.map(|setting| {
        genre.setting_mut(setting).map_or(GenreRecord::Blank, |value| GenreRecord::Setting { setting, value })
    });
    let opening = [
        GenreRecord::Version { number: 2 },
        GenreRecord::Name { text: genre.name },
        GenreRecord::Description { text: genre.description },
        GenreRecord::Authors { text: genre.authors },
    ];
    let files = if genre.files.is_empty() {
        GenreRecord::Blank
    } else {
        GenreRecord::Files { default_tl: None, files: genre.files }
    };
    opening.into_iter().chain(settings).chain([files]).collect()
}

fn index_records(genres: Vec<Genre>) -> Vec<GenreRecord> {
    let lines = |Genre { name, description, default_tl, files, .. }| {
        [GenreRecord::Heading { name, description }, GenreRecord::Files { default_tl, files }]
    };
    [GenreRecord::Version { number: 1 }].into_iter().chain(genres.into_iter().flat_map(lines)).collect()
}
