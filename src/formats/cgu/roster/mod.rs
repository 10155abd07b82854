//! `CHRCTRS.CGU`: characters in slots of a fixed length. Other programs name a character by its slot, so
//! records are never moved.

pub(crate) mod character;
pub(super) mod check;
pub(super) mod entities;
pub(super) mod fields;
pub(super) mod layout;
pub(crate) mod record;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Quoted, suggest};
use crate::format::Refusal;
use crate::ir::{Bytes, Text, WriteError};
use character::{Character, Person};
use layout::Layout;
use record::Slot;

/// What CGU can open.
pub(crate) const MAX_SLOTS: usize = 128;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguRoster")]
pub(crate) struct Roster {
    #[serde(flatten)]
    pub(super) shape: Shape,
    pub(super) records: Vec<Slot>,
}

/// What there is to a character file apart from its records.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguRosterShape")]
pub(crate) struct Shape {
    /// It names the layout.
    record_length: usize,
    /// In an unknown layout, the name has 21 bytes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    long_name: bool,
    /// What follows the last whole record. In a file that could not be read, that is everything.
    #[serde(default, skip_serializing_if = "Bytes::is_empty")]
    tail: Bytes,
}

impl Default for Shape {
    fn default() -> Self {
        Self { record_length: Layout::USUAL.length(), long_name: false, tail: Bytes::default() }
    }
}

impl Shape {
    pub(super) fn layout(&self) -> Option<Layout> {
        Layout::of_length(self.record_length, self.long_name)
    }

    /// Whether anything but an end mark follows the records.
    pub(super) fn has_stray_bytes(&self) -> bool {
        self.tail.0.iter().any(|&byte| byte != 0x1A)
    }
}

impl Roster {
    pub fn empty(record_length: Option<usize>) -> Self {
        Self::read(&[], record_length)
    }

    pub(super) fn read(bytes: &[u8], forced_length: Option<usize>) -> Self {
        let Some(layout) = Layout::detect(bytes, forced_length) else {
            return Self {
                shape: Shape { record_length: 0, long_name: false, tail: Bytes(bytes.to_vec()) },
                records: Vec::new(),
            };
        };
        let records = bytes.chunks_exact(layout.length());
        let shape = Shape {
            record_length: layout.length(),
            long_name: !layout.is_known() && layout.name_width > 20,
            tail: Bytes(records.remainder().to_vec()),
        };
        Self { shape, records: records.map(|record| Slot::read(record, layout)).collect() }
    }

    pub(super) fn write(&self) -> Result<Vec<u8>, WriteError> {
        let mut bytes = Vec::new();
        for (index, slot) in self.records.iter().enumerate() {
            let layout = self
                .shape
                .layout()
                .ok_or_else(|| format!("no record is {} bytes long", self.shape.record_length));
            bytes.extend(
                layout
                    .and_then(|layout| slot.write(layout))
                    .map_err(|reason| WriteError { record: Some(index), reason })?,
            );
        }
        bytes.extend(&self.shape.tail.0);
        Ok(bytes)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, Refusal> {
        self.write().map_err(|error| Refusal(error.reason))
    }

    /// Whether every byte is understood, so that the file can be changed without harm.
    pub fn is_whole(&self) -> bool {
        self.shape.layout().is_some_and(Layout::is_known) && !self.shape.has_stray_bytes()
    }

    /// Each with its slot, counted from 1.
    pub fn people(&self) -> impl Iterator<Item = (usize, &Person)> {
        (1..).zip(&self.records).filter_map(|(slot, record)| Some((slot, record.person()?)))
    }

    pub fn character(&self, slot: usize) -> Option<&Character> {
        match self.records.get(slot.checked_sub(1)?)? {
            Slot::Character { character, .. } => Some(character),
            Slot::Empty { .. } | Slot::Partial { .. } => None,
        }
    }

    /// In an unknown layout, the career is left empty.
    pub fn as_far_as_known(&self, slot: usize) -> Option<Character> {
        let person = self.records.get(slot.checked_sub(1)?)?.person()?.clone();
        Some(Character {
            person,
            career: self.character(slot).map(|whole| whole.career.clone()).unwrap_or_default(),
        })
    }

    pub fn characters_mut(&mut self) -> impl Iterator<Item = (usize, &mut Character)> {
        (1..).zip(&mut self.records).filter_map(|(slot, record)| match record {
            Slot::Character { character, .. } => Some((slot, &mut **character)),
            Slot::Empty { .. } | Slot::Partial { .. } => None,
        })
    }

    /// The slot of a character, given as a slot number, a name or the beginning of one.
    pub fn find(&self, who: &str) -> Result<usize, Refusal> {
        let wanted = who.to_lowercase();
        let slots = |is_meant: &dyn Fn(usize, &str) -> bool| -> Vec<usize> {
            self.people()
                .filter(|(slot, person)| is_meant(*slot, &person.name.to_lowercase()))
                .map(|(slot, _)| slot)
                .collect()
        };
        let attempts = [
            slots(&|slot, _| who.parse() == Ok(slot)),
            slots(&|_, name| name == wanted),
            slots(&|_, name| {
                !wanted.is_empty() && who.parse::<usize>().is_err() && name.starts_with(&wanted)
            }),
        ];
        match attempts.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
            Some(&[slot]) => Ok(slot),
            Some(several) => {
                let slots: Vec<String> = several.iter().map(usize::to_string).collect();
                Err(Refusal(format!(
                    "{} could be slot {}; give the slot's number",
                    Quoted(who),
                    slots.join(" or ")
                )))
            }
            None if who.parse::<usize>().is_ok() => Err(Refusal(format!("slot {who} holds no character"))),
            None => {
                let near = suggest::closest(who, self.people().map(|(_, person)| &*person.name));
                let advice = near.map(|near| format!("; did you mean {}?", Quoted(near))).unwrap_or_default();
                Err(Refusal(format!("no character is called {}{advice}", Quoted(who))))
            }
        }
    }

    /// Puts a character after the last record, or in an empty slot once there is no room there. A slot
    /// that was used before may still have a spellbook in the companion programs.
    pub fn add(&mut self, character: &mut Character) -> Result<usize, Refusal> {
        let index = Some(self.records.len())
            .filter(|&end| end < MAX_SLOTS)
            .or_else(|| self.records.iter().position(|record| record.person().is_none()))
            .ok_or_else(|| Refusal(format!("the file is full: CGU holds {MAX_SLOTS} characters")))?;
        if character.person.name.trim().is_empty() {
            character.person.name = format!("Character {}", index + 1).as_str().into();
        }
        self.records.splice(index..self.records.len().min(index + 1), [Slot::of(character.clone())]);
        Ok(index + 1)
    }

    /// Gives the name of the character that was there.
    pub fn delete(&mut self, slot: usize) -> Option<Text> {
        let blank = Slot::blank(self.shape.layout()?);
        Some(std::mem::replace(self.records.get_mut(slot.checked_sub(1)?)?, blank).person()?.name.clone())
    }
}
