//! A stored character. Numbers are kept as they were found, since a record can hold any bytes.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::cgu::ir::ids::{ClassId, Level, SingleClass};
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
    /// Padded with 0. A dual class has its current one first. A multi-class is its own number in CGU's layout, and
    /// its components in the manual's.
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
    /// Numbers of modes, padded with 0.
    pub attack_modes: [i32; 5],
    pub defence_modes: [i32; 5],
    pub psionic_strength: i32,
    pub major_disciplines: [i32; 2],
    pub minor_disciplines: [i32; 5],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguCareer")]
pub(crate) struct Career {
    /// For each class, what each level gave. In CGU's layout, a multi-class's are not yet divided among its classes.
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
    /// Belongs to the companion program FRP, which writes 89 (`Y`) for a member of its party.
    pub frp: i32,
    pub god: Text,
    pub home: Text,
    /// Present exactly if the record has CGU's layout, and so follows CGU's rules for classes and hit points.
    #[serde(flatten)]
    pub play: Option<PlayState>,
}

/// The fields that CGU stores and its manual does not list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguPlayState")]
pub(crate) struct PlayState {
    /// Each class's part of new experience. 110 is all of it, with a bonus of 10%.
    pub experience_percentages: [i32; 3],
    pub current_hit_points: i32,
    pub armor_class: i32,
    pub movement: i32,
    /// The last 15 bytes, which have no known use.
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    pub spare: Text,
}

pub(crate) const SINGLE_CLASS: &str = "S";
pub(crate) const MULTI_CLASS: &str = "M";
pub(crate) const DUAL_CLASS: &str = "D";

impl Person {
    pub fn level(&self, position: usize) -> Level {
        Level::nearest(self.levels[position])
    }

    /// Whether its first class is the number of a multi-class.
    pub fn has_combined_class(&self) -> bool {
        ClassId::from_number(self.classes[0]).is_some_and(|class| class.single().is_none())
    }

    pub fn is_bard(&self) -> bool {
        self.classes[0] == SingleClass::BARD.number()
    }
}

impl Character {
    pub fn has_cgu_layout(&self) -> bool {
        self.career.play.is_some()
    }

    /// `None` in the manual's layouts, which FRP cannot read.
    pub fn is_loaded_in_frp(&self) -> Option<bool> {
        self.has_cgu_layout().then_some(self.career.frp == i32::from(b'Y'))
    }

    pub fn is_multi_class(&self) -> bool {
        &*self.career.class_type == MULTI_CLASS
    }

    /// CGU marks a bard as single-classed, though the fighter and the thief are still there.
    pub fn is_cgu_bard(&self) -> bool {
        self.has_cgu_layout() && &*self.career.class_type == SINGLE_CLASS && self.person.is_bard()
    }

    /// Whether the classes after the first are ones that it has left.
    pub fn is_dual_class(&self) -> bool {
        &*self.career.class_type == DUAL_CLASS || (self.is_cgu_bard() && self.person.classes[1] != 0)
    }

    /// For each class, the entries of its hit points that count towards the maximum, as FRP counts them. `None` if
    /// the type letter, which decides that, is not one of the three.
    pub fn counted_levels(&self) -> Option<[Range<usize>; 3]> {
        let [first, second, third] = self.person.levels.map(|level| level.clamp(0, 25) as usize);
        Some(match &*self.career.class_type {
            _ if !self.has_cgu_layout() => [0..25, 0..25, 0..25],
            MULTI_CLASS => [0..25, 0..25, 0..25],
            SINGLE_CLASS if self.person.is_bard() => [0..first, third..second, 0..third],
            SINGLE_CLASS => [0..first, 0..0, 0..0],
            DUAL_CLASS => [second..first, 0..second, 0..0],
            _ => return None,
        })
    }

    /// What the sum of the hit points is divided by. The manual's layouts hold them already divided.
    pub fn hit_point_divisor(&self, class_count: usize) -> i32 {
        if self.has_cgu_layout() && self.is_multi_class() { class_count.max(1) as i32 } else { 1 }
    }

    pub fn maximum_hit_points(&self, class_count: usize) -> Option<i32> {
        let mut sum: i32 = 0;
        for (list, counted) in self.career.hit_points.iter().zip(self.counted_levels()?) {
            for &points in list.iter().take(counted.end).skip(counted.start) {
                sum = sum.saturating_add(points);
            }
        }
        Some(divide_as_basic(sum, self.hit_point_divisor(class_count)))
    }
}

/// BASIC rounds to the nearest whole number, and a half to the even one.
pub(crate) fn divide_as_basic(sum: i32, divisor: i32) -> i32 {
    (f64::from(sum) / f64::from(divisor)).round_ties_even() as i32
}
