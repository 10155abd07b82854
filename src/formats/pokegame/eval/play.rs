//! Triggers events as the game would. The player wins every battle.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::Quoted;
use crate::format::Refusal;
use crate::formats::pokegame::ir::*;
use crate::formats::pokegame::link::{Area, Game, Member};

const LINE_CHARACTERS: usize = 40;
const PAGE_LINES: usize = 4;

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "effect", rename_all = "snake_case")]
pub(crate) enum Effect {
    Text { pages: Vec<Vec<String>> },
    Battle { trainer: String, team: Vec<Monster> },
    Item(GameItem),
    Teleport(Location),
    Flag(FlagChange),
    Rest,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Location {
    pub map: String,
    pub x: i32,
    pub y: i32,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct FlagChange {
    #[serde(flatten)]
    pub slot: Slot,
    pub from: i32,
    pub to: i32,
}

/// An event of the current map.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Sighting {
    /// Its position in its file, from 1.
    pub event: usize,
    #[serde(rename = "type")]
    pub kind: &'static str,
    #[serde(flatten)]
    pub at: Location,
    pub visible: bool,
    #[serde(skip)]
    pub check: Option<Check>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Turn {
    #[serde(flatten)]
    pub event: Sighting,
    pub effects: Vec<Effect>,
}

pub(crate) struct Play<'a> {
    game: &'a Game,
    area: &'a Area,
    /// The file of the event that is running. A script goes on after a teleport has changed `area`.
    events: Option<&'a Member>,
    /// A placeholder in texts, and the player's name that replaces it.
    pub naming: Option<(String, String)>,
    /// Only those that are not 0.
    pub flags: BTreeMap<Slot, i32>,
    pub items: BTreeMap<GameItem, u32>,
}

impl<'a> Play<'a> {
    pub fn new(game: &'a Game, area: &'a Area) -> Self {
        Self { game, area, events: None, naming: None, flags: BTreeMap::new(), items: BTreeMap::new() }
    }

    pub fn map_name(&self) -> String {
        self.game.name_of(&self.area.file)
    }

    pub fn go_to(&mut self, written: &str) -> Result<(), Refusal> {
        self.area = self.game.area_named(written)?;
        Ok(())
    }

    pub fn set(&mut self, set: Set) -> FlagChange {
        let from = self.flags.remove(&set.slot).unwrap_or(0);
        let to = set.apply(from);
        if to != 0 {
            self.flags.insert(set.slot, to);
        }
        FlagChange { slot: set.slot, from, to }
    }

    pub fn holds(&self, check: Check) -> bool {
        check.holds(self.flags.get(&check.slot).copied().unwrap_or(0))
    }

    fn sight(&self, event: &Event, position: usize) -> Sighting {
        let (check, (x, y)) = (event.present.copied(), event.position().unwrap_or_default());
        let visible = check.is_none_or(|check| self.holds(check));
        Sighting {
            event: position,
            kind: (&event.action).into(),
            at: Location { map: self.map_name(), x, y },
            visible,
            check,
        }
    }

    pub fn sightings(&self) -> Vec<Sighting> {
        self.area.events().iter().zip(1..).map(|(event, position)| self.sight(event, position)).collect()
    }

    /// An event that is not visible does nothing.
    pub fn trigger(&mut self, position: usize) -> Result<Turn, Refusal> {
        let (area, name) = (self.area, self.map_name());
        if !area.event_file.as_ref().is_some_and(|file| file.is_sound) {
            return Err(Refusal(format!(
                "the events of {} cannot run until their errors are mended",
                Quoted(&name)
            )));
        }
        let event = self.game.event(area, position)?;
        self.events = area.event_file.as_ref();
        let sighting = self.sight(event, position);
        let effects = if sighting.visible { self.act(&event.action)? } else { Vec::new() };
        Ok(Turn { event: sighting, effects })
    }

    fn act(&mut self, action: &Action) -> Result<Vec<Effect>, Refusal> {
        let is_done = |flag: &Field<Set>| flag.copied().is_some_and(|set| self.holds(set.as_check()));
        let effects = match action {
            Action::Message { text } => vec![self.say(text)],
            Action::Teleport(to) => vec![Some(self.teleport(to)?)],
            Action::Trainer { flag, defeated, .. } if is_done(flag) => vec![self.say(defeated)],
            Action::Trainer { flag, trainer, before_battle, team, after_battle, .. } => {
                let battle = team
                    .get()
                    .map(|team| Effect::Battle { trainer: trainer.text().to_owned(), team: team.0.clone() });
                vec![self.say(before_battle), battle, self.say(after_battle), self.change(flag)]
            }
            Action::Item { item, flag } => vec![self.give(item), self.change(flag)],
            Action::Gift { flag, after_gift, .. } if is_done(flag) => vec![self.say(after_gift)],
            Action::Gift { item, flag, before_gift, after_gift } => {
                vec![self.say(before_gift), self.give(item), self.change(flag), self.say(after_gift)]
            }
            Action::Script { steps } => steps.iter().map(|step| self.step(step)).collect::<Result<_, _>>()?,
            Action::Unknown { .. } => Vec::new(),
        };
        Ok(effects.into_iter().flatten().collect())
    }

    fn step(&mut self, step: &Step) -> Result<Option<Effect>, Refusal> {
        Ok(match step {
            Step::Text { text } => self.say(text),
            Step::Rest => Some(Effect::Rest),
            Step::Teleport(to) => Some(self.teleport(to)?),
            Step::SetFlag { flag } => self.change(flag),
            Step::GiveItem { item } => self.give(item),
        })
    }

    fn change(&mut self, flag: &Field<Set>) -> Option<Effect> {
        Some(Effect::Flag(self.set(flag.copied()?)))
    }

    fn give(&mut self, item: &Field<GameItem>) -> Option<Effect> {
        *self.items.entry(item.copied()?).or_default() += 1;
        item.copied().map(Effect::Item)
    }

    fn teleport(&mut self, to: &Destination) -> Result<Effect, Refusal> {
        let area = self.events.and_then(|file| self.game.destination(file, to));
        self.area = area.ok_or_else(|| Refusal(format!("cannot teleport to {}", Quoted(to.map.text()))))?;
        let (x, y) = to.position().unwrap_or_default();
        Ok(Effect::Teleport(Location { map: self.map_name(), x, y }))
    }

    fn say(&self, speech: &Speech) -> Option<Effect> {
        if speech.is_empty() {
            return None;
        }
        let mut lines = Vec::new();
        for line in speech {
            let characters: Vec<char> = match &self.naming {
                Some((placeholder, name)) => line.replace(placeholder, name).chars().collect(),
                None => line.chars().collect(),
            };
            if characters.is_empty() {
                lines.push(String::new());
            }
            lines.extend(characters.chunks(LINE_CHARACTERS).map(String::from_iter));
        }
        Some(Effect::Text { pages: lines.chunks(PAGE_LINES).map(<[String]>::to_vec).collect() })
    }
}
