//! MakeChar's part of the JSON documents.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ir::*;
use super::link::{Definition, Table};
use super::load::Library;
use super::lower::combat::combat_in;
use super::print::{DataSyntax, GenreSyntax};
use crate::diagnostic::Place;
use crate::format::HistoryStep;
use crate::format::legacy::{ExportedEntity, ExportedFile};
use crate::format::legacy::{Link, Row};
use crate::ir::{Decimal, Derived, Fields, Parsed, Text, TextFile};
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

pub(super) fn lossless_files(library: &Library) -> serde_json::Result<Vec<ExportedFile>> {
    type Borrowed<'a> = LosslessFile<&'a DataRecord, &'a GenreRecord>;
    each_file(
        library,
        |file| {
            Fields::itemized(&Borrowed::Genres(TextFile::capture(&GenreSyntax, &file.source, &file.records)))
        },
        |file| Fields::itemized(&Borrowed::Data(TextFile::capture(&DataSyntax, &file.source, &file.records))),
    )
}

pub(super) fn outlines(library: &Library) -> serde_json::Result<Vec<ExportedFile>> {
    // MakeChar cannot read UTF-16, so a canonical file is never that.
    let encoding = |source: &Source| {
        if source.storage.encoding.is_utf16() { Encoding::Utf8 } else { source.storage.encoding }
    };
    each_file(
        library,
        |file| {
            let version = if file.is_index { 1 } else { 2 };
            Fields::compact(&Outline::Genres {
                encoding: encoding(&file.source),
                version,
                genres: file.genres.clone(),
            })
        },
        |file| {
            let names = |kind| {
                file.categories(kind)
                    .map(|category| category.name.clone())
                    .filter(|name| !name.is_empty())
                    .collect()
            };
            let (encoding, title) = (encoding(&file.source), file.title().cloned());
            Fields::compact(&Outline::Data {
                encoding,
                title,
                modifier_groups: names(Kind::Modifier),
                colleges: names(Kind::Spell),
            })
        },
    )
}

fn each_file(
    library: &Library,
    genre: impl Fn(&GenreFile) -> serde_json::Result<Fields>,
    data: impl Fn(&DataFile) -> serde_json::Result<Fields> + Sync,
) -> serde_json::Result<Vec<ExportedFile>> {
    let exported = |source: &Arc<Source>, fields| ExportedFile { source: Arc::clone(source), fields };
    let genres = library.input_genres().map(|file| Ok(exported(&file.source, genre(file)?)));
    let data: Vec<_> =
        library.input_data().into_par_iter().map(|file| Ok(exported(&file.source, data(file)?))).collect();
    genres.chain(data).collect()
}

/// Each definition that counts in some genre, once, with its links as the first such genre resolves them.
pub(super) fn entities(library: &Library) -> serde_json::Result<Vec<ExportedEntity>> {
    let mut survivors: HashMap<*const Entry, (Entity, Vec<HistoryStep>)> = HashMap::new();
    for unit in &library.units_to_convert() {
        let table = Table::new(unit);
        for (_, definition) in table.definitions().filter(|(_, definition)| !definition.is_replaced) {
            let (entity, _) = survivors.entry(definition.entry).or_insert_with(|| {
                let category = definition.category.map(|category| category.name.clone());
                (
                    Entity { entry: resolved(definition.entry, &table), category, genres: Vec::new() },
                    history(definition, &table),
                )
            });
            entity.genres.extend(unit.genre.map(|(_, genre)| genre.name.clone()));
        }
    }
    let in_file_order =
        library.input_data().into_iter().flat_map(|file| file.entries().map(move |(entry, _)| (file, entry)));
    let entities: Vec<_> = in_file_order
        .filter_map(|(file, entry)| Some((file, survivors.remove(&std::ptr::from_ref(entry))?)))
        .collect();
    let export = |(file, (mut entity, history)): (&DataFile, (Entity, _))| {
        fill_in_what_is_implied(&mut entity.entry);
        let line = file.source.line_number(entity.entry.name_span.0.start);
        Ok(ExportedEntity {
            source: Arc::clone(&file.source),
            line,
            history,
            fields: Fields::compact(&entity)?,
        })
    };
    entities.into_par_iter().map(export).collect()
}

/// Empty unless it replaces an earlier definition.
fn history(definition: &Definition, table: &Table) -> Vec<HistoryStep> {
    let chain = std::iter::successors(definition.replaces.and(Some(definition)), |later| {
        later.replaces.map(|id| &table[id])
    });
    let step = |definition: &Definition| {
        let Place { source, span } = definition.place();
        HistoryStep {
            action: if definition.replaces.is_some() { "replace" } else { "define" },
            line: source.line_number(span.start),
            source,
        }
    };
    let mut steps: Vec<HistoryStep> = chain.map(step).collect();
    steps.reverse();
    steps
}

pub(super) fn resolved(written: &Entry, table: &Table) -> Entry {
    let mut entry = written.clone();
    if let Body::Skill(Skill { defaults, .. })
    | Body::Spell(Skill { defaults, .. })
    | Body::Equipment(Equipment { skills: defaults, .. }) = &mut entry.body
    {
        for default in defaults.iter_mut().filter_map(Parsed::value_mut) {
            if let Some(whole) = table.whole_name(
                &default.target.name,
                Use { adjustment: default.adjustment, ..Field::Defaults.into() },
            ) {
                (default.target.name, default.adjustment) = (whole.into(), Adjustment::default());
            }
        }
    }
    entry.for_each_reference_mut(|used, reference| {
        reference.kind =
            Derived(table.candidates(&reference.name, used, written).first().map(|meaning| meaning.kind));
    });
    entry
}

/// Spells out the values that a file may leave unsaid, so that readers of the JSON need not know them.
pub(super) fn fill_in_what_is_implied(entry: &mut Entry) {
    let zero = Decimal::default();
    if let Body::Quirk(quirk) = &mut entry.body {
        quirk.cost.get_or_insert(Parsed::Value(TraitCost { first: (-1).into(), per_level: None }));
    }
    match &mut entry.body {
        Body::Advantage(own) | Body::Disadvantage(own) | Body::Quirk(own) => {
            own.levels.get_or_insert(Parsed::Value(1));
            value_of(&mut own.cost).map(|cost| cost.per_level.get_or_insert(zero));
        }
        Body::Skill(own) | Body::Spell(own) => {
            if let Some(difficulty) = value_of(&mut own.difficulty) {
                difficulty.attribute = difficulty.attribute.or(difficulty.code.usual_attribute());
            }
        }
        Body::Equipment(own) => {
            own.combat = Derived(combat_in(&own.description).map(Box::new));
            value_of(&mut own.price).map(|price| price.weight.get_or_insert(zero));
        }
        Body::Package(own) => _ = value_of(&mut own.cost).map(|cost| cost.dollars.get_or_insert(zero)),
        Body::Bonus | Body::Counter | Body::Modifier { .. } | Body::List { .. } => {}
    }
}

pub(super) fn value_of<T>(field: &mut Option<Parsed<T>>) -> Option<&mut T> {
    field.as_mut()?.value_mut()
}

/// A reference is any object with a `name` inside a list.
pub(super) fn row(entity: &Value) -> Row {
    fn add_links(field: &str, value: &Value, links: &mut Vec<Link>) {
        let text = |key| value.get(key).and_then(Value::as_str);
        links.extend(text("name").map(|name| Link::new(field, text("kind").unwrap_or_default(), name)));
        value.as_array().into_iter().flatten().for_each(|item| add_links(field, item, links));
    }
    let mut row = Row::of(entity);
    entity
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(field, value)| add_links(field, value, &mut row.links));
    row
}
