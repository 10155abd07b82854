//! The words of the five kinds of file, and where each belongs. Their doc comments are shown in editors.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "PokegameKind")]
pub(crate) enum Kind {
    GameIndex,
    Project,
    Map,
    MapArray,
    Events,
}

impl Kind {
    /// As `--as` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::GameIndex => "pokegame:index",
            Self::Project => "pokegame:project",
            Self::Map => "pokegame:map",
            Self::MapArray => "pokegame:array",
            Self::Events => "pokegame:events",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|kind| kind.name() == name)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::GameIndex => "a game index",
            Self::Project => "a project index",
            Self::Map => "a map file",
            Self::MapArray => "a map array",
            Self::Events => "an event file",
        }
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    EnumString,
    IntoStaticStr,
    VariantArray,
    EnumMessage,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
#[serde(rename_all = "UPPERCASE")]
#[schemars(rename = "PokegameKey")]
pub(crate) enum Key {
    /// The number of projects.
    IndexCount,
    /// Opens a project's entry. Entries are numbered in order.
    Index,
    /// The project's displayed name.
    Name,
    /// One line for the project dialog.
    Description,
    /// The project's author.
    Creator,
    /// The folder of the project's files. Every other path starts from it.
    ProjectDir,
    /// The project index file.
    ProjectData,
    /// Any address.
    Url,
    /// The first map file.
    StartMap,
    /// The first column, from 0.
    StartX,
    /// The first row, from 0.
    StartY,
    /// The first direction: 1 up, 2 right, 3 down, 4 left.
    Facing,
    /// The battle rules: 1 Red, 2 Stadium, 3 Gold, 4 Crystal, 5 Stadium 2.
    Engine,
    /// The player's first species.
    StartPkmn,
    /// The map's displayed name.
    MapName,
    /// The file of tiles and rows.
    MapArray,
    /// The file of events.
    EventFile,
    /// One step in this many brings a wild encounter; 0 turns them off.
    WildDensity,
    /// The bitmap that holds the tiles in one row.
    Tiles,
    /// A tile's height in pixels.
    BlockHeight,
    /// A tile's width in pixels.
    BlockWidth,
    /// The number of tile lines.
    BlckStrctCnt,
    /// The number of rows.
    MapArrayY,
    /// The number of columns.
    MapArrayX,
    /// The number of event images, up to 50.
    Images,
    /// A bitmap of 31-pixel frames. The key ends in its number, from 1.
    EventImage,
    /// The number of events.
    EventCount,
    /// Opens an event.
    Event,
    /// The event's column, from 0.
    EventX,
    /// The event's row, from 0.
    EventY,
    /// The event is present while this check is true. A gift has a second one, which it checks and sets.
    Flag,
    /// 0 invisible, 1 one picture, 2 four directions.
    SpriteType,
    /// The number of an EVENTIMAGE.
    ImageId,
    /// 1 talk to it, 3 walk onto it.
    Trigger,
    /// 0 still, 1 turns on the spot.
    Moving,
    /// It moves with a chance of 1 in this number plus 1.
    MoveChance,
    /// 1 message, 2 teleport, 3 trainer, 4 item, 5 gift, 6 script.
    EventType,
    /// The map file to go to.
    TelepMap,
    /// The column to go to.
    TelepX,
    /// The row to go to.
    TelepY,
    /// Checked before the battle, and set after it.
    TrnrFlag,
    /// The trainer's displayed name.
    TrainerName,
    /// Six pairs of species and level, filled out with zeros.
    TrainerMon,
    /// A category, and an item within it.
    GiveItem,
    /// Sets a bit, or sets, raises or lowers a counter.
    SetFlag,
}

impl Key {
    pub fn word(self) -> &'static str {
        self.into()
    }

    pub fn takes_text(self) -> bool {
        use Key::*;
        self.names_a_file()
            || matches!(self, Name | Description | Creator | ProjectDir | Url | MapName | TrainerName)
    }

    pub fn names_a_file(self) -> bool {
        use Key::*;
        matches!(self, ProjectData | StartMap | MapArray | EventFile | Tiles | EventImage | TelepMap)
    }

    /// The block that it stands in, if this kind of file has the key. `Some(None)` is the file itself.
    pub fn home(self, kind: Kind) -> Option<Option<Block>> {
        use Key::*;
        let (own_kind, block) = match self {
            IndexCount | Index => (Kind::GameIndex, None),
            Name | Description | Creator | ProjectDir | ProjectData | Url => {
                (Kind::GameIndex, Some(Block::Index))
            }
            Facing if kind == Kind::Events => (Kind::Events, Some(Block::Event)),
            StartMap | StartX | StartY | Facing | Engine | StartPkmn => (Kind::Project, Some(Block::Project)),
            MapName | MapArray | EventFile | WildDensity => (Kind::Map, Some(Block::Map)),
            Tiles | BlockHeight | BlockWidth => (Kind::MapArray, Some(Block::Map)),
            BlckStrctCnt => (Kind::MapArray, Some(Block::BlockStruct)),
            MapArrayY | MapArrayX => (Kind::MapArray, Some(Block::MapArray)),
            Images | EventImage | EventCount | Event => (Kind::Events, Some(Block::Events)),
            _ => (Kind::Events, Some(Block::Event)),
        };
        (own_kind == kind).then_some(block)
    }
}

/// The tables of wild encounters, in the order that a map lists them.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    EnumString,
    IntoStaticStr,
    VariantArray,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "PokegameTable")]
pub(crate) enum Table {
    Day,
    Night,
    Morn,
    OldRod,
    GoodRod,
    SuperRod,
    Surf,
    RockSmash,
    Headbutt1,
    Headbutt2,
}

impl Table {
    pub fn word(self) -> &'static str {
        self.into()
    }

    /// The chance of each slot.
    pub fn percents(self) -> &'static [u32] {
        match self {
            Self::Day | Self::Night | Self::Morn => &[30, 30, 20, 10, 5, 4, 1],
            Self::OldRod => &[70, 15, 15],
            Self::GoodRod => &[35, 35, 20, 10],
            Self::SuperRod => &[40, 30, 20, 10],
            Self::Surf => &[60, 30, 10],
            Self::RockSmash => &[90, 10],
            Self::Headbutt1 => &[65, 15, 15, 5],
            Self::Headbutt2 => &[50, 30, 15, 5],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(clippy::enum_variant_names, reason = "the files name it `BLOCKSTRUCT`")]
pub(crate) enum Block {
    Index,
    Project,
    Map,
    WildMons,
    Table(Table),
    BlockStruct,
    MapArray,
    Events,
    Event,
    Text,
}

impl Block {
    pub fn all() -> impl Iterator<Item = Self> {
        use Block::*;
        let plain = [Index, Project, Map, WildMons, BlockStruct, MapArray, Events, Event, Text];
        plain.into_iter().chain(self::Table::VARIANTS.iter().copied().map(Table))
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::all().find(|block| block.word().eq_ignore_ascii_case(word))
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Index => "INDEX",
            Self::Project => "PROJECT",
            Self::Map => "MAP",
            Self::WildMons => "WILDMONS",
            Self::Table(table) => table.word(),
            Self::BlockStruct => "BLOCKSTRUCT",
            Self::MapArray => "MAPARRAY",
            Self::Events => "EVENTS",
            Self::Event => "EVENT",
            Self::Text => "TEXT",
        }
    }

    pub fn opener(self) -> String {
        match self {
            Self::Index | Self::Event => format!("{self}="),
            Self::Text => "START TEXT".to_owned(),
            _ => format!("BEGIN {self}"),
        }
    }

    /// As [`Key::home`].
    pub fn home(self, kind: Kind) -> Option<Option<Self>> {
        match (kind, self) {
            (Kind::GameIndex, Self::Index)
            | (Kind::Project, Self::Project)
            | (Kind::Map | Kind::MapArray, Self::Map)
            | (Kind::Events, Self::Events) => Some(None),
            (Kind::Map, Self::WildMons) | (Kind::MapArray, Self::BlockStruct | Self::MapArray) => {
                Some(Some(Self::Map))
            }
            (Kind::Map, Self::Table(_)) => Some(Some(Self::WildMons)),
            (Kind::Events, Self::Event) => Some(Some(Self::Events)),
            (Kind::Events, Self::Text) => Some(Some(Self::Event)),
            _ => None,
        }
    }

    pub fn holds_numbers(self) -> bool {
        matches!(self, Self::Table(_) | Self::BlockStruct | Self::MapArray)
    }
}

impl fmt::Display for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.word())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
pub(crate) enum TextName {
    Event,
    BeforeBattle,
    AfterBattle,
    Defeated,
    BeforeGift,
    AfterGift,
    Standard,
}

impl TextName {
    pub fn word(self) -> &'static str {
        self.into()
    }
}
