//! Events, and what each of the six types does.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::pokegame::ir::{
    Check, Destination, Direction, Field, GameItem, Moving, Position, Set, Sprite, Team, Trigger,
};
use crate::ir::Text;
use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct EventFile {
    /// Bitmaps, numbered from 1.
    pub images: Vec<Field<Text>>,
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "PokegameEvent")]
pub(crate) struct Event {
    #[serde(skip)]
    pub span: Span,
    pub number: Field<i32>,
    pub x: Field<i32>,
    pub y: Field<i32>,
    /// It is present while this is true, or always if there is none.
    pub present: Field<Check>,
    pub sprite: Field<Sprite>,
    pub facing: Field<Direction>,
    pub image: Field<i32>,
    /// Where `image` stands in its file's list, from 0.
    #[serde(skip)]
    pub image_index: Option<usize>,
    pub trigger: Field<Trigger>,
    pub moving: Field<Moving>,
    pub move_chance: Field<i32>,
    pub action: Action,
}

/// The lines of a text block.
pub(crate) type Speech = Vec<Text>;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schemars(rename = "PokegameAction")]
pub(crate) enum Action {
    Message {
        text: Speech,
    },
    Teleport(Destination),
    Trainer {
        /// Checked before the battle, and set after it.
        flag: Field<Set>,
        trainer: Field<Text>,
        before_battle: Speech,
        team: Field<Team>,
        after_battle: Speech,
        defeated: Speech,
    },
    Item {
        item: Field<GameItem>,
        flag: Field<Set>,
    },
    Gift {
        item: Field<GameItem>,
        /// Checked before the gift, and set after it.
        flag: Field<Set>,
        before_gift: Speech,
        after_gift: Speech,
    },
    Script {
        steps: Vec<Step>,
    },
    /// The lines from `EVENTTYPE` on, where that is missing or unknown.
    Unknown {
        lines: Vec<Text>,
    },
}

impl Default for Action {
    fn default() -> Self {
        Self::Unknown { lines: Vec::new() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "step", rename_all = "snake_case")]
#[schemars(rename = "PokegameStep")]
pub(crate) enum Step {
    Text { text: Speech },
    Rest,
    Teleport(Destination),
    SetFlag { flag: Field<Set> },
    GiveItem { item: Field<GameItem> },
}

impl Event {
    pub fn position(&self) -> Option<Position> {
        self.x.copied().zip(self.y.copied())
    }

    /// Its check, unless that is `0,0,0`, which by custom means "always".
    pub fn condition(&self) -> Option<Check> {
        self.present.copied().filter(|&check| check != Check::ALWAYS)
    }

    pub fn steps(&self) -> &[Step] {
        if let Action::Script { steps } = &self.action { steps } else { &[] }
    }

    pub fn teleports(&self) -> impl Iterator<Item = &Destination> {
        let own = if let Action::Teleport(to) = &self.action { Some(to) } else { None };
        let scripted = self
            .steps()
            .iter()
            .filter_map(|step| if let Step::Teleport(to) = step { Some(to) } else { None });
        own.into_iter().chain(scripted)
    }

    /// The items that it gives.
    pub fn items(&self) -> Vec<&Field<GameItem>> {
        let mut items = Vec::new();
        if let Action::Item { item, .. } | Action::Gift { item, .. } = &self.action {
            items.push(item);
        }
        for step in self.steps() {
            if let Step::GiveItem { item } = step {
                items.push(item);
            }
        }
        items
    }

    /// In the order that they are made.
    pub fn sets(&self) -> impl Iterator<Item = Set> {
        self.set_fields().filter_map(Field::copied)
    }

    /// The same with their places, and with those that could not be read.
    pub fn set_fields(&self) -> impl Iterator<Item = &Field<Set>> {
        let own = match &self.action {
            Action::Trainer { flag, .. } | Action::Item { flag, .. } | Action::Gift { flag, .. } => {
                Some(flag)
            }
            _ => None,
        };
        let scripted = self
            .steps()
            .iter()
            .filter_map(|step| if let Step::SetFlag { flag } = step { Some(flag) } else { None });
        own.into_iter().chain(scripted)
    }
}
