//! Pokégame's files in JSON: writing it, and rebuilding from it.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::pokegame::TEXT;
use crate::formats::pokegame::ir::{Contents, Definition, Event, File, IndexEntry, Map, MapArray, Project};
use crate::formats::pokegame::print::Printer;
use crate::formats::pokegame::syntax::keywords::Kind;
use crate::formats::pokegame::syntax::records::{LineSyntax, Record};
use crate::ir::{Fields, Fragment, RebuildError, Text, TextFile, TextSyntax};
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

impl<'a> Entity<'a> {
    pub fn new(name: &str, definition: Definition<'a>) -> Self {
        let body = match definition {
            Definition::Game(entry) => Body::Game(Cow::Borrowed(entry)),
            Definition::Project(project) => Body::Project(Cow::Borrowed(project)),
            Definition::Map(map) => Body::Map(Cow::Borrowed(map)),
            Definition::MapArray(array) => Body::MapArray(Cow::Borrowed(array)),
            Definition::Event(event) => Body::Event(Cow::Borrowed(event)),
        };
        Self { name: name.to_owned(), body }
    }
}

impl Outline {
    pub fn of(file: &File) -> Self {
        let images = match &file.contents {
            Contents::Events(list) => list.images.iter().map(|image| image.text().into()).collect(),
            _ => Vec::new(),
        };
        Self { kind: file.kind, images }
    }
}

pub(super) fn lossless(file: &File) -> serde_json::Result<Fields> {
    let records = LineSyntax.read(&file.source);
    Fields::itemized(&LosslessFile {
        kind: file.kind,
        text: TextFile::capture(&LineSyntax, &file.source, &records),
    })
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
            whole => out.definition(whole.definition()),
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
    TextFile::canonical(Storage::plain(TEXT.native), out.0)
        .write(&LineSyntax)
        .map_err(|error| error.among(&places))
}

impl Body<'_> {
    fn definition(&self) -> Definition<'_> {
        match self {
            Self::Game(entry) => Definition::Game(entry),
            Self::Project(project) => Definition::Project(project),
            Self::Map(map) => Definition::Map(map),
            Self::MapArray(array) => Definition::MapArray(array),
            Self::Event(event) => Definition::Event(event),
        }
    }
}
