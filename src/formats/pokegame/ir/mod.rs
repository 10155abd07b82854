//! What the five kinds of file mean.

mod events;
mod flags;
mod values;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::formats::pokegame::syntax::keywords::{Kind, Table};
use crate::ir::{Derived, Parsed, Text};
use crate::source::{Source, Span};

pub(crate) use events::*;
pub(crate) use flags::*;
pub(crate) use values::*;

#[derive(Debug)]
pub(crate) struct File {
    pub source: Arc<Source>,
    pub kind: Kind,
    pub contents: Contents,
    /// It has no error, so conclusions about the whole project may rest on it.
    pub is_sound: bool,
}

#[derive(Debug)]
pub(crate) enum Contents {
    GameIndex(Vec<IndexEntry>),
    Project(Project),
    Map(Map),
    MapArray(MapArray),
    Events(EventFile),
}

impl File {
    /// Empty unless it is an event file.
    pub fn events(&self) -> &[Event] {
        if let Contents::Events(list) = &self.contents { &list.events } else { &[] }
    }

    /// The entity at this position: one of a file's games or events, or else the whole file.
    pub fn definition(&self, position: usize) -> Option<Definition<'_>> {
        match &self.contents {
            Contents::GameIndex(entries) => entries.get(position).map(Definition::Game),
            Contents::Events(list) => list.events.get(position).map(Definition::Event),
            _ if position > 0 => None,
            Contents::Project(project) => Some(Definition::Project(project)),
            Contents::Map(map) => Some(Definition::Map(map)),
            Contents::MapArray(array) => Some(Definition::MapArray(array)),
        }
    }
}

/// What one entity holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Definition<'a> {
    Game(&'a IndexEntry),
    Project(&'a Project),
    Map(&'a Map),
    MapArray(&'a MapArray),
    Event(&'a Event),
}

/// A value with its place. It is `null` if its line is missing.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, description = "")]
pub(crate) struct Field<T> {
    pub value: Option<Parsed<T>>,
    #[serde(skip)]
    pub span: Span,
}

impl<T> Default for Field<T> {
    fn default() -> Self {
        Self { value: None, span: Span::default() }
    }
}

impl<T> Field<T> {
    pub fn get(&self) -> Option<&T> {
        self.value.as_ref()?.value()
    }

    pub fn copied(&self) -> Option<T>
    where
        T: Copy,
    {
        self.get().copied()
    }
}

impl Field<Text> {
    pub fn text(&self) -> &str {
        self.get().map_or("", |text| text)
    }
}

/// One project's entry in the game index.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "PokegameGame")]
pub(crate) struct IndexEntry {
    #[serde(skip)]
    pub span: Derived<Span>,
    pub number: Field<i32>,
    pub title: Field<Text>,
    pub description: Field<Text>,
    pub creator: Field<Text>,
    pub folder: Field<Text>,
    pub project: Field<Text>,
    pub url: Field<Text>,
}

/// A column and a row.
pub(crate) type Position = (i32, i32);

/// A tile of some map.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "PokegameDestination")]
pub(crate) struct Destination {
    pub map: Field<Text>,
    pub x: Field<i32>,
    pub y: Field<i32>,
}

impl Destination {
    pub fn position(&self) -> Option<Position> {
        self.x.copied().zip(self.y.copied())
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "PokegameProject")]
pub(crate) struct Project {
    pub start: Destination,
    pub facing: Field<Direction>,
    pub engine: Field<Engine>,
    pub first_species: Field<i32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "PokegameMap")]
pub(crate) struct Map {
    pub title: Field<Text>,
    pub array: Field<Text>,
    pub events: Field<Text>,
    /// One step in this many brings an encounter; 0 turns them off.
    pub density: Field<i32>,
    pub encounters: Vec<WildTable>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PokegameWildTable")]
pub(crate) struct WildTable {
    pub table: Table,
    pub slots: Vec<Monster>,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "PokegameMapArray")]
pub(crate) struct MapArray {
    pub image: Field<Text>,
    pub tile_width: Field<i32>,
    pub tile_height: Field<i32>,
    /// In the order of the bitmap.
    pub tiles: Vec<Parsed<Tile>>,
    pub width: Field<i32>,
    pub height: Field<i32>,
    /// Tile numbers, from the top left.
    pub rows: Vec<Vec<i32>>,
    /// How many tiles there are, if the count and the lines agree.
    #[serde(skip)]
    pub tile_count: Option<usize>,
}

impl MapArray {
    /// In tiles, if the rows bear it out.
    pub fn size(&self) -> Option<(usize, usize)> {
        let [width, height] = [&self.width, &self.height].map(|side| usize::try_from(side.copied()?).ok());
        let is_true = |&(width, height): &(usize, usize)| {
            self.rows.len() == height && self.rows.iter().all(|row| row.len() == width)
        };
        width.zip(height).filter(is_true)
    }

    pub fn tile_at(&self, x: i32, y: i32) -> Option<&Tile> {
        let index = |number: i32| usize::try_from(number).ok();
        self.tiles.get(index(*self.rows.get(index(y)?)?.get(index(x)?)?)?)?.value()
    }

    /// With every move learnt, so that only trees for Headbutt stay in the way.
    pub fn can_step(&self, from: Position, direction: Direction) -> bool {
        let is_open = |(x, y): Position, edge: Direction| {
            let can_clear = |tile: &Tile| !matches!(tile.obstacle, Obstacle::None | Obstacle::Headbutt);
            self.tile_at(x, y).is_some_and(|tile| can_clear(tile) || !tile.walls.blocks(edge))
        };
        is_open(from, direction) && is_open(direction.step(from), direction.opposite())
    }

    pub fn can_leave(&self, at: Position) -> bool {
        Direction::VARIANTS.iter().any(|&direction| self.can_step(at, direction))
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PokegameTile")]
pub(crate) struct Tile {
    pub terrain: Terrain,
    pub obstacle: Obstacle,
    pub walls: Walls,
}

/// The edges that cannot be crossed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PokegameWalls")]
pub(crate) struct Walls {
    pub up: bool,
    pub right: bool,
    pub down: bool,
    pub left: bool,
}

impl Walls {
    pub fn are_all_round(self) -> bool {
        self.up && self.right && self.down && self.left
    }

    pub fn blocks(self, direction: Direction) -> bool {
        match direction {
            Direction::Up => self.up,
            Direction::Right => self.right,
            Direction::Down => self.down,
            Direction::Left => self.left,
        }
    }
}
