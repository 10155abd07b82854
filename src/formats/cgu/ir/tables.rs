//! The rule tables of `DATA.CGU`, by name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::cgu::ir::ids::{AgeBracket, ClassId, Level, RaceId, SingleClass};
use crate::ir::{Decimal, Text};

pub(crate) const MAX_EXPERIENCE: i32 = 9_999_999;

/// In the order STR, INT, WIS, DEX, CON, CHA, COM.
pub(crate) type Scores = [i32; 7];

#[derive(Clone, Debug, Default)]
pub(crate) struct Tables {
    pub settings: Settings,
    pub abilities: [Text; 7],
    pub races: [Race; 7],
    pub classes: [Class; 26],
    pub progressions: [Progression; 13],
    pub alignments: [MenuItem; 9],
    pub skills: [Text; 22],
    pub age_changes: [Scores; 5],
    pub minor_disciplines: [Text; 22],
    pub major_disciplines: [Text; 18],
    pub attack_modes: [MenuItem; 5],
    pub defence_modes: [MenuItem; 5],
    pub form: Vec<Text>,
    pub coins: [Text; 5],
    pub statuses: [Text; 6],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguSettings")]
pub(crate) struct Settings {
    /// Main foreground and background, then highlight foreground and background.
    pub colours: [i32; 4],
    /// For each method, the six scores below which a set is rolled again.
    pub minimums: [[i32; 6]; 5],
    /// The lowest and the highest.
    pub starting_levels: [i32; 2],
    /// A, B and C in `roll * (A + B * (level - 1) + (level - 1) ^ C)`.
    pub gold: [Decimal; 3],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguMenuItem")]
pub(crate) struct MenuItem {
    pub name: Text,
    pub hot_key: Text,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguRace")]
pub(crate) struct Race {
    #[serde(flatten)]
    pub title: MenuItem,
    /// By class number.
    pub allowed_classes: [bool; 26],
    pub modifiers: Scores,
    pub male: Physique,
    pub female: Physique,
    /// The first age of each of the five brackets, then one past the end of the last.
    pub age_brackets: [i32; 6],
    /// By class number.
    pub starting_ages: [AgeRoll; 13],
    /// Only in a file that lists starting ages for classes 14 to 26 too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub multi_class_ages: Option<[AgeRoll; 13]>,
    /// By class number. 0 bars a class, and 99 sets no limit.
    pub level_limits: [i32; 13],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguPhysique")]
pub(crate) struct Physique {
    pub minimums: Scores,
    pub maximums: Scores,
    /// In inches.
    pub base_height: i32,
    /// In pounds.
    pub base_weight: i32,
    pub height_range: i32,
    pub weight_range: i32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguAgeRoll")]
pub(crate) struct AgeRoll {
    pub base: i32,
    pub dice: i32,
    pub sides: i32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguClass")]
pub(crate) struct Class {
    #[serde(flatten)]
    pub title: MenuItem,
    pub minimums: Scores,
    pub maximums: Scores,
    /// By alignment number.
    pub allowed_alignments: [bool; 9],
    /// Numbers of single classes, padded with 0.
    pub components: [i32; 3],
    pub least_hit_points: i32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguProgression")]
pub(crate) struct Progression {
    /// How many dice method 5 rolls for each ability.
    pub ability_dice: Scores,
    /// What each level needs.
    pub experience: [i32; 25],
    pub hit_die: i32,
    pub dice_at_first_level: i32,
    pub last_level_with_die: i32,
    pub points_per_later_level: i32,
    /// Hit points a level, for CON 15 to 25.
    pub constitution_bonuses: [i32; 11],
}

impl Race {
    pub fn physiques(&self) -> [&Physique; 2] {
        [&self.male, &self.female]
    }

    /// `None` for a multi-class that has no row of its own.
    pub fn starting_age(&self, class: ClassId) -> Option<AgeRoll> {
        self.starting_ages.iter().chain(self.multi_class_ages.iter().flatten()).nth(class.index()).copied()
    }

    pub fn brackets_reached(&self, age: i32) -> impl Iterator<Item = AgeBracket> {
        AgeBracket::all().filter(move |bracket| age >= self.age_brackets[bracket.index()])
    }
}

impl AgeRoll {
    pub fn least(self) -> i32 {
        self.base.saturating_add(self.dice)
    }

    pub fn most(self) -> i32 {
        self.base.saturating_add(self.dice.saturating_mul(self.sides))
    }
}

impl Class {
    pub fn singles(&self) -> impl Iterator<Item = SingleClass> + Clone + use<> {
        self.components.into_iter().filter_map(SingleClass::from_number)
    }
}

impl Progression {
    /// The first of the equal values that end a table.
    pub fn last_level(&self) -> Level {
        let repeats = self.experience.iter().rev().take_while(|&&needed| needed == self.experience[24]);
        Level::nearest(26 - repeats.count() as i32)
    }

    pub fn level_for(&self, experience: i32) -> Level {
        let reached = Level::all().rfind(|&level| self.experience[level] <= experience);
        reached.unwrap_or(Level::FIRST).min(self.last_level())
    }

    /// Whether some amount of experience that a record can hold gives exactly this level.
    pub fn can_hold(&self, level: Level) -> bool {
        let needed = self.experience[level];
        (0..=MAX_EXPERIENCE).contains(&needed) && self.level_for(needed) == level
    }

    pub fn constitution_bonus(&self, constitution: i32) -> i32 {
        let column = usize::try_from(constitution.min(25) - 15).ok();
        column.map_or(0, |column| self.constitution_bonuses[column])
    }
}

impl Tables {
    pub fn race_name(&self, race: RaceId) -> &str {
        &self.races[race].title.name
    }

    pub fn class_name(&self, class: impl Into<ClassId>) -> &str {
        &self.classes[class.into()].title.name
    }

    pub fn classes_of(&self, race: RaceId) -> impl Iterator<Item = ClassId> {
        ClassId::all().filter(move |&class| self.races[race].allowed_classes[class])
    }

    /// Whether the race can take this class, alone or within a multi-class.
    pub fn offers(&self, race: RaceId, class: ClassId) -> bool {
        let is_within = |whole: ClassId| self.classes[whole].singles().any(|part| class == part.into());
        self.classes_of(race).any(|whole| whole == class || is_within(whole))
    }
}
