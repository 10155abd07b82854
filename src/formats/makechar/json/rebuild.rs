//! MakeChar files from JSON.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Entity, LosslessFile, Outline};
use crate::formats::makechar::ir::{Category, DataRecord, Genre, GenreRecord, Kind, Setting};
use crate::formats::makechar::print::{DOS_TEXT, DataSyntax, GenreSyntax};
use crate::ir::{Derived, Fragment, RebuildError, Text, TextFile};
use crate::source::{Encoding, Storage};

pub(crate) fn from_lossless(file: Fragment) -> Result<Vec<u8>, RebuildError> {
    let written = match file.parse::<LosslessFile>()? {
        LosslessFile::Data(data) => data.write(&DataSyntax),
        LosslessFile::Genres(genres) => genres.write(&GenreSyntax),
    };
    written.map_err(|error| file.record_error(error))
}

pub(crate) fn from_normalized(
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
        Some(Outline::Character { toml }) => Ok(toml.into_bytes()),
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
    if let Some(text) = title {
        records.push((DataRecord::Title { text }, origin));
    }
    let mut open_kind = None;
    let mut open_category = None;
    for &fragment in entities {
        let Entity { mut entry, category, .. } = fragment.parse()?;
        // Only a `type` line closes a category.
        if open_kind != Some(entry.kind()) || category.is_none() && open_category.is_some() {
            records.push((DataRecord::Blank, fragment));
            records.push((type_line(entry.kind()), fragment));
            open_kind = Some(entry.kind());
            open_category = None;
        }
        if let Some(name) = &category
            && category != open_category
        {
            unopened.remove(&(entry.kind(), name.clone()));
            records.push((category_line(name.clone()), fragment));
            open_category = category;
        }
        entry.leave_out_implied_values();
        records.push((DataRecord::Entry(Arc::new(entry)), fragment));
    }
    for (kind, name) in unopened {
        records.push((type_line(kind), origin));
        records.push((category_line(name), origin));
    }
    let (records, origins): (Vec<_>, Vec<_>) = records.into_iter().unzip();
    TextFile::canonical(Storage::plain(encoding), records)
        .write(&DataSyntax)
        .map_err(|error| error.among(&origins))
}

fn type_line(kind: Kind) -> DataRecord {
    DataRecord::Type { name: kind.word().into() }
}

fn category_line(name: Text) -> DataRecord {
    DataRecord::Category(Category { name, of: Derived(None), span: Derived::default() })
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
    let mut records = vec![GenreRecord::Version { number: 1 }];
    for Genre { name, description, default_tl, files, .. } in genres {
        records.push(GenreRecord::Heading { name, description });
        records.push(GenreRecord::Files { default_tl, files });
    }
    records
}
