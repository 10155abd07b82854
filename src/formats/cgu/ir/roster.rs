//! `CHRCTRS.CGU`: characters in slots of a fixed length. Other programs name a character by its slot, so
//! records are never moved.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::format::Refusal;
use crate::formats::cgu::ir::character::{Character, Person};
use crate::formats::cgu::syntax::layout::Layout;
use crate::formats::cgu::syntax::slot::Slot;
use crate::ir::{Bytes, WriteError};

/// What CGU can open.
pub(crate) const MAX_SLOTS: usize = 128;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguRoster")]
pub(crate) struct Roster {
    #[serde(flatten)]
    pub shape: Shape,
    pub records: Vec<Slot>,
}

/// What there is to a character file apart from its records.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguRosterShape")]
pub(crate) struct Shape {
    /// It names the layout.
    record_length: usize,
    /// The records are not in the layout that their length names, or it names none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unknown_layout: bool,
    /// In an unknown layout, the name has 21 bytes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    long_name: bool,
    /// What follows the last whole record. In a file that could not be read, that is everything.
    #[serde(default, skip_serializing_if = "Bytes::is_empty")]
    pub tail: Bytes,
}

impl Shape {
    pub fn of(layout: Layout) -> Self {
        Self {
            record_length: layout.length(),
            unknown_layout: !layout.is_known(),
            long_name: !layout.is_known() && layout.name_width > 20,
            tail: Bytes::default(),
        }
    }

    pub fn layout(&self) -> Option<Layout> {
        if self.unknown_layout || self.long_name {
            return Layout::unknown(self.record_length, self.long_name);
        }
        Layout::of_length(self.record_length)
    }

    /// Whether anything but an end mark follows the records.
    pub fn has_stray_bytes(&self) -> bool {
        self.tail.0.iter().any(|&byte| byte != 0x1A)
    }
}

impl Roster {
    pub fn empty(record_length: Option<usize>) -> Self {
        Self::read(&[], record_length)
    }

    pub fn read(bytes: &[u8], forced_length: Option<usize>) -> Self {
        let Some(layout) = Layout::detect(bytes, forced_length) else {
            return Self {
                shape: Shape {
                    record_length: 0,
                    unknown_layout: false,
                    long_name: false,
                    tail: Bytes(bytes.to_vec()),
                },
                records: Vec::new(),
            };
        };
        let records = bytes.chunks_exact(layout.length());
        let shape = Shape { tail: Bytes(records.remainder().to_vec()), ..Shape::of(layout) };
        Self { shape, records: records.map(|record| Slot::read(record, layout)).collect() }
    }

    pub fn write(&self) -> Result<Vec<u8>, WriteError> {
        let mut bytes = Vec::new();
        for (index, slot) in self.records.iter().enumerate() {
            let record = match self.shape.layout() {
                Some(layout) => slot.write(layout),
                None => Err(format!("no record is {} bytes long", self.shape.record_length)),
            };
            bytes.extend(record.map_err(|reason| WriteError { record: Some(index), reason })?);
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

    pub fn has_cgu_layout(&self) -> bool {
        self.shape.layout() == Some(Layout::CGU)
    }

    /// Each with its slot, counted from 1.
    pub fn people(&self) -> impl Iterator<Item = (usize, &Person)> {
        (1..).zip(&self.records).filter_map(|(slot, record)| Some((slot, record.person()?)))
    }

    pub fn person(&self, slot: usize) -> Option<&Person> {
        self.records.get(slot.checked_sub(1)?)?.person()
    }

    pub fn character(&self, slot: usize) -> Option<&Character> {
        match self.records.get(slot.checked_sub(1)?)? {
            Slot::Character { character, .. } => Some(character),
            Slot::Empty { .. } | Slot::Partial { .. } => None,
        }
    }

    /// In an unknown layout, a character's bytes from the hit points on.
    pub fn unread_bytes(&self, slot: usize) -> Option<&Bytes> {
        match self.records.get(slot.checked_sub(1)?)? {
            Slot::Partial { rest, .. } => Some(rest),
            Slot::Empty { .. } | Slot::Character { .. } => None,
        }
    }

    pub fn characters_mut(&mut self) -> impl Iterator<Item = (usize, &mut Character)> {
        (1..).zip(&mut self.records).filter_map(|(slot, record)| match record {
            Slot::Character { character, .. } => Some((slot, &mut **character)),
            Slot::Empty { .. } | Slot::Partial { .. } => None,
        })
    }
}
