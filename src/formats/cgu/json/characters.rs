//! Characters as entities of normalized JSON, and back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::cgu::ir::character::{Career, Character, Person};
use crate::formats::cgu::ir::roster::{Roster, Shape};
use crate::formats::cgu::link::names::List;
use crate::formats::cgu::load::RosterFile;
use crate::formats::cgu::syntax::slot::{Padding, Slot};
use crate::ir::{Bytes, Fragment, RebuildError};

/// As many usual records as fit in the largest file that lorec reads.
const MAX_SLOT: usize = 500_000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum Kind {
    Character,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguCharacterEntity")]
pub(crate) struct CharacterEntity {
    kind: Kind,
    /// Counted from 1.
    pub slot: usize,
    #[serde(flatten)]
    pub person: Person,
    /// Absent in an unknown layout.
    #[serde(flatten, skip_deserializing)]
    career: Option<Career>,
    /// In an unknown layout, the bytes from the hit points on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rest: Option<Bytes>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    derived: Option<Names>,
}

/// What the numbers stand for in the `DATA.CGU` beside the file.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "CguNames")]
struct Names {
    race: String,
    classes: Vec<String>,
    alignment: String,
    skill: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total_hit_points: Option<i32>,
}

impl CharacterEntity {
    /// `position` counts the file's characters, and not its slots.
    pub fn of(file: &RosterFile, position: usize) -> Option<Self> {
        let (slot, ref references) = file.characters[position];
        let person = file.roster.records[slot - 1].person()?.clone();
        let career = file.roster.character(slot).map(|character| character.career.clone());
        let derived = file.tables().map(|tables| {
            let name = |list| references.name(list, Some(tables));
            Names {
                race: name(List::Races).unwrap_or_default(),
                classes: references
                    .singles()
                    .iter()
                    .map(|&(_, class)| tables.class_name(class).to_owned())
                    .collect(),
                alignment: name(List::Alignments).unwrap_or_default(),
                skill: name(List::Skills).unwrap_or_default(),
                status: name(List::Statuses),
                total_hit_points: career.as_ref().map(Career::total_hit_points),
            }
        });
        let rest = file.roster.unread_bytes(slot).cloned();
        Some(Self { kind: Kind::Character, slot, person, career, rest, derived })
    }
}

pub(crate) fn write(shape: Shape, entities: &[Fragment]) -> Result<Vec<u8>, RebuildError> {
    let (mut roster, mut origins) = (Roster { shape, records: Vec::new() }, Vec::new());
    for &fragment in entities {
        let CharacterEntity { slot, person, rest, .. } = fragment.parse()?;
        let layout = roster
            .shape
            .layout()
            .ok_or_else(|| fragment.error("the file's `record_length` is not that of a record"))?;
        if !(1..=MAX_SLOT).contains(&slot) || slot * layout.length() > MAX_SLOT * 268 {
            return Err(fragment.error(format!("a file cannot have a slot {slot}")));
        }
        roster.records.resize(roster.records.len().max(slot), Slot::blank(layout));
        origins.resize(roster.records.len(), fragment);
        let record = match rest {
            Some(rest) => Slot::Partial { person: person.into(), padding: Padding::new(), rest },
            None => Slot::of(Character { person, career: fragment.parse()? }),
        };
        origins[slot - 1] = fragment;
        if std::mem::replace(&mut roster.records[slot - 1], record).person().is_some() {
            return Err(fragment.error(format!("slot {slot} is given twice")));
        }
    }
    roster.write().map_err(|error| error.among(&origins))
}
