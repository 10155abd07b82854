//! Characters as entities of normalized JSON, and back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::cgu::ir::character::{Career, Character, Person};
use crate::formats::cgu::ir::named::{NamedAbilities, NamedCoins};
use crate::formats::cgu::ir::roster::{Roster, Shape};
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::link::References;
use crate::formats::cgu::link::names::List;
use crate::formats::cgu::load::RosterFile;
use crate::formats::cgu::syntax::layout::Layout;
use crate::formats::cgu::syntax::slot::{Padding, Slot};
use crate::ir::{Bytes, Fragment, RebuildError};

/// As many records of 268 bytes as fit in the largest file that lorec reads.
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
    /// In an unknown layout, the bytes from the hit points on. The fields before them are then a guess.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rest: Option<Bytes>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    derived: Option<Derived>,
    #[serde(flatten, skip_deserializing)]
    named: Option<Named>,
}

/// Names beside the record's numbers. `rebuild` does not read them.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "CguNamed")]
struct Named {
    /// The record's layout is unknown, so its fields are a guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    unknown_layout: Option<bool>,
    named_abilities: NamedAbilities,
    #[serde(skip_serializing_if = "Option::is_none")]
    named_coins: Option<NamedCoins>,
    /// This and the next need the `DATA.CGU` beside the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    race_name: Option<String>,
    /// The parts of a multi-class or a dual class are joined by `/`.
    #[serde(skip_serializing_if = "Option::is_none")]
    class_name: Option<String>,
    /// Whether it is in FRP's party. Only in CGU's layout.
    #[serde(skip_serializing_if = "Option::is_none")]
    loaded_in_frp: Option<bool>,
}

/// What follows from the record. `rebuild` does not read it.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "CguDerived")]
struct Derived {
    #[serde(flatten)]
    names: Option<Names>,
    /// The maximum. Absent if it cannot be worked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    total_hit_points: Option<i32>,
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
}

impl Names {
    fn of(references: &References, tables: &Tables) -> Self {
        let name = |list| references.name(list, Some(tables));
        Self {
            race: name(List::Races).unwrap_or_default(),
            classes: references
                .singles()
                .iter()
                .map(|&(_, class)| tables.class_name(class).to_owned())
                .collect(),
            alignment: name(List::Alignments).unwrap_or_default(),
            skill: name(List::Skills).unwrap_or_default(),
            status: name(List::Statuses),
        }
    }
}

impl CharacterEntity {
    /// `position` counts the file's characters, and not its slots.
    pub fn of(file: &RosterFile, position: usize) -> Option<Self> {
        let (slot, ref references) = file.characters[position];
        let (person, character) = (file.roster.person(slot)?.clone(), file.roster.character(slot));
        let career = character.map(|character| character.career.clone());
        let derived = Derived {
            names: file.tables().map(|tables| Names::of(references, tables)),
            total_hit_points: character
                .and_then(|whole| whole.maximum_hit_points(references.singles().len())),
        };
        let named = Named {
            unknown_layout: character.is_none().then_some(true),
            named_abilities: person.abilities.into(),
            named_coins: career.as_ref().map(|career| career.coins.into()),
            race_name: derived.names.as_ref().map(|names| names.race.clone()),
            class_name: file.tables().map(|tables| references.class_name(Some(tables))),
            loaded_in_frp: character.and_then(Character::is_loaded_in_frp),
        };
        let rest = file.roster.unread_bytes(slot).cloned();
        Some(Self {
            kind: Kind::Character,
            slot,
            person,
            career,
            rest,
            derived: Some(derived),
            named: Some(named),
        })
    }
}

/// The file for a character that comes without one.
pub(crate) fn shape_for(entity: Fragment) -> Shape {
    let has_cgu_layout = entity.parse::<Career>().is_ok_and(|career| career.play.is_some());
    Shape::of(if has_cgu_layout { Layout::CGU } else { Layout::MANUAL })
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
