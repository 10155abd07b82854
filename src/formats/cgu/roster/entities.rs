//! Characters as entities of normalized JSON, and back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::character::{Career, Character, Person};
use super::record::{Padding, Slot};
use super::{Roster, Shape};
use crate::formats::cgu::eval::names::List;
use crate::formats::cgu::tables::Tables;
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

impl Roster {
    pub(crate) fn entities(&self, tables: Option<&Tables>) -> impl Iterator<Item = CharacterEntity> {
        self.people().map(move |(slot, person)| {
            let career = self.character(slot).map(|character| character.career.clone());
            let rest = if let Slot::Partial { rest, .. } = &self.records[slot - 1] {
                Some(rest.clone())
            } else {
                None
            };
            let derived = tables.map(|_| Names {
                race: List::Races.name(person.race, tables),
                classes: person
                    .singles(tables)
                    .iter()
                    .map(|(_, class)| List::Classes.name(class.number(), tables))
                    .collect(),
                alignment: List::Alignments.name(person.alignment, tables),
                skill: List::Skills.name(person.skill, tables),
                status: career.as_ref().map(|career| List::Statuses.name(career.status, tables)),
                total_hit_points: career.as_ref().map(Career::total_hit_points),
            });
            CharacterEntity { kind: Kind::Character, slot, person: person.clone(), career, rest, derived }
        })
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
