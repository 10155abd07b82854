//! A stored character. Numbers are kept as they were found, since a record can hold any bytes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::cgu::ir::ids::Level;
use crate::formats::cgu::ir::tables::Scores;
use crate::ir::Text;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguCharacter")]
pub(crate) struct Character {
    #[serde(flatten)]
    pub person: Person,
    #[serde(flatten)]
    pub career: Career,
}

/// The fields before the hit points, which every layout shares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguPerson")]
pub(crate) struct Person {
    pub name: Text,
    pub player: Text,
    /// Of creation, as `HH:MM:SS`.
    pub time: Text,
    /// Of creation, as `MM-DD-YYYY`.
    pub date: Text,
    pub abilities: Scores,
    /// Before racial modifiers.
    pub base_charisma: i32,
    pub base_comeliness: i32,
    /// Exceptional strength, or a cavalier's training. 100 is "00".
    pub strength_percent: i32,
    pub dexterity_percent: i32,
    pub constitution_percent: i32,
    /// Numbers of single classes, padded with 0. A dual class has its current one first.
    pub classes: [i32; 3],
    pub race: i32,
    pub levels: [i32; 3],
    pub alignment: i32,
    /// 1 is male and 2 is female.
    pub sex: i32,
    pub age: i32,
    pub true_age: i32,
    pub lifespan: i32,
    pub height_feet: i32,
    pub height_inches: i32,
    pub weight: i32,
    pub skill: i32,
    pub attack_modes: [i32; 5],
    pub defence_modes: [i32; 5],
    pub psionic_strength: i32,
    pub major_disciplines: [i32; 2],
    pub minor_disciplines: [i32; 5],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguCareer")]
pub(crate) struct Career {
    /// For each class, what each level gave.
    pub hit_points: [Vec<i32>; 3],
    /// Platinum, gold, electrum, silver and copper.
    pub coins: [i32; 5],
    pub status: i32,
    pub spellbook: Text,
    /// `S`, `M` or `D`: single, multi or dual class.
    #[serde(rename = "type")]
    pub class_type: Text,
    pub experience: [i32; 3],
    pub unused: i32,
    /// Not yet shared out among the classes.
    pub new_experience: i32,
    pub encumbrance: i32,
    /// Belongs to the companion program FRP.
    pub frp: i32,
    pub god: Text,
    pub home: Text,
}

pub(crate) const SINGLE_CLASS: &str = "S";
pub(crate) const MULTI_CLASS: &str = "M";
pub(crate) const DUAL_CLASS: &str = "D";

impl Person {
    pub fn level(&self, position: usize) -> Level {
        Level::nearest(self.levels[position])
    }
}

impl Career {
    pub fn total_hit_points(&self) -> i32 {
        self.hit_points.iter().flatten().fold(0, |total, &points| total.saturating_add(points))
    }
}
