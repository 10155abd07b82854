//! Pokégame's files in JSON: writing it, and rebuilding from it.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ir::{Action, Event, Field, IndexEntry, Map, MapArray, Project};
use super::keywords::Kind;
use super::lower::{Contents, File};
use super::print::Printer;
use super::syntax::records::{LineSyntax, Record};
use crate::diagnostic::Edit;
use crate::format::legacy::{Compiled, Goal};
use crate::format::legacy::{Link, Row};
use crate::ir::layout::Pieces;
use crate::ir::{Fields, Fragment, RebuildError, Text, TextFile, TextSyntax, tidy};
use crate::source::Storage;

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PokegameEntity")]
pub(super) struct Entity<'a> {
    /// A game's title, or else the file's name. An event has its position in the file after a `:`.
    #[serde(skip_deserializing)]
    name: String,
    #[serde(flatten)]
    body: Body<'a>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "each is read, printed and dropped")]
enum Body<'a> {
    Game(Cow<'a, IndexEntry>),
    Project(Cow<'a, Project>),
    Map(Cow<'a, Map>),
    MapArray(Cow<'a, MapArray>),
    Event(Cow<'a, Event>),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PokegameSource")]
pub(super) struct Outline {
    kind: Kind,
    /// An event file's bitmaps, numbered from 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    images: Vec<Text>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PokegameFile")]
pub(super) struct LosslessFile<R = Record> {
    kind: Kind,
    #[serde(flatten)]
    text: TextFile<R>,
}

pub(super) fn add(file: &File, goal: Goal, out: &mut Compiled) -> serde_json::Result<()> {
    let (source, mut outline) = (&file.source, Outline { kind: file.kind, images: Vec::new() });
    let whole = |body| vec![(1, Entity { name: source.file_name().to_owned(), body })];
    let entities = match &file.contents {
        _ if goal != Goal::Normalized => Vec::new(),
        Contents::Project(project) => whole(Body::Project(Cow::Borrowed(project))),
        Contents::Map(map) => whole(Body::Map(Cow::Borrowed(map))),
        Contents::MapArray(array) => whole(Body::MapArray(Cow::Borrowed(array))),
        Contents::GameIndex(entries) => Vec::from_iter(entries.iter().map(|entry| {
            let entity =
                Entity { name: entry.title.text().to_owned(), body: Body::Game(Cow::Borrowed(entry)) };
            (source.line_number(entry.span.0.start), entity)
        })),
        Contents::Events(events) => {
            outline.images = events.images.iter().map(|image| image.text().into()).collect();
            Vec::from_iter(events.events.iter().zip(1..).map(|(event, position)| {
                let name = format!("{}:{position}", source.file_name());
                (
                    source.line_number(event.span.start),
                    Entity { name, body: Body::Event(Cow::Borrowed(event)) },
                )
            }))
        }
    };
    let lossless = || {
        let records = LineSyntax.read(source);
        Fields::itemized(&LosslessFile {
            kind: file.kind,
            text: TextFile::capture(&LineSyntax, source, &records),
        })
    };
    out.add_edits(source, goal, || canonical_edits(file));
    out.add_file(source, goal, lossless, &outline, entities)
}

/// An event of unknown type keeps its lines as they are written, so they are not touched.
fn canonical_edits(file: &File) -> Vec<Edit> {
    let mut edits = tidy(&LineSyntax, &file.source, &LineSyntax.read(&file.source));
    if let Contents::Events(list) = &file.contents {
        edits.retain(|edit| {
            let begun = list.events.partition_point(|event| event.span.start < edit.span.start);
            let around = begun.checked_sub(1).and_then(|last| list.events.get(last));
            !around.is_some_and(|event| matches!(event.action, Action::Unknown { .. }))
        });
    }
    edits
}

pub(super) fn rebuild_lossless(file: Fragment) -> Result<Vec<u8>, RebuildError> {
    file.parse::<LosslessFile>()?.text.write(&LineSyntax).map_err(|error| file.record_error(error))
}

pub(super) fn rebuild_normalized(
    outline: Option<Fragment>,
    entities: &[Fragment],
) -> Result<Vec<u8>, RebuildError> {
    let (mut games, mut events, mut out) = (Vec::new(), Vec::new(), Printer::file());
    let outline_kind = outline.map(Fragment::parse::<Outline>).transpose()?;
    let mut kind = outline_kind.as_ref().map(|outline| outline.kind);
    for (index, entity) in entities.iter().enumerate() {
        let body = entity.parse::<Entity>()?.body;
        let (own, is_whole_file) = match body {
            Body::Game(_) => (Kind::GameIndex, false),
            Body::Event(_) => (Kind::Events, false),
            Body::Project(_) => (Kind::Project, true),
            Body::Map(_) => (Kind::Map, true),
            Body::MapArray(_) => (Kind::MapArray, true),
        };
        if *kind.get_or_insert(own) != own || (is_whole_file && index > 0) {
            return Err(entity.error("its file already holds something else"));
        }
        match body {
            Body::Game(entry) => games.push(entry.into_owned()),
            Body::Event(event) => events.push(event.into_owned()),
            whole => whole.print(&mut out),
        }
    }
    match kind {
        Some(Kind::GameIndex) => out.game_index(&games),
        Some(Kind::Events) => {
            out.event_file(&outline_kind.map(|outline| outline.images).unwrap_or_default(), &events)
        }
        _ => {}
    }
    let places: Vec<Fragment> = outline.into_iter().chain(entities.iter().copied()).take(1).collect();
    TextFile::canonical(Storage::plain(super::TEXT.native), out.0)
        .write(&LineSyntax)
        .map_err(|error| error.among(&places))
}

impl Body<'_> {
    fn print(&self, out: &mut Printer) {
        match self {
            Self::Game(entry) => out.index_entry(entry),
            Self::Project(project) => out.project(project),
            Self::Map(map) => out.map(map),
            Self::MapArray(array) => out.array(array),
            Self::Event(event) => out.event(event),
        }
    }
}

pub(super) fn describe(entity: Fragment) -> Result<Vec<String>, RebuildError> {
    let mut out = Printer::default();
    entity.parse::<Entity>()?.body.print(&mut out);
    let line = |record| {
        let mut pieces = Pieces::default();
        LineSyntax.print(record, &mut pieces);
        pieces.canonical()
    };
    Ok(out.0.iter().map(line).collect())
}

pub(super) fn tabulate(entity: Fragment) -> Result<Row, RebuildError> {
    let link = |field, kind, path: &Field<Text>| {
        Some(Link::new(field, kind, path.get()?.rsplit(['/', '\\']).next()?))
    };
    let links = match entity.parse::<Entity>()?.body {
        Body::Game(game) => vec![link("project", "project", &game.project)],
        Body::Project(project) => vec![link("start", "map", &project.start.map)],
        Body::Map(map) => {
            vec![link("array", "map_array", &map.array), link("events", "event file", &map.events)]
        }
        Body::MapArray(array) => vec![link("image", "bitmap", &array.image)],
        Body::Event(event) => event.teleports().map(|to| link("teleport", "map", &to.map)).collect(),
    };
    Ok(Row { links: links.into_iter().flatten().collect(), ..Row::of(&entity.parse()?) })
}
