//! A saved character (`.pcg`): its lines, and the player's picks that they record.
//!
//! The numbers that PCGen writes beside the picks are left out, because it works them out again on opening the file.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::File;
use super::name::Name;
use crate::source::{Source, Span};

/// The file kind, which is also the extension.
pub(crate) const KIND: &str = "pcg";

#[derive(Debug)]
pub(crate) struct SavedCharacter {
    pub source: Arc<Source>,
    pub lines: Vec<SavedLine>,
    /// `None` if PCGen does not take the file for a character.
    pub picks: Option<Picks>,
}

#[derive(Debug)]
pub(crate) struct SavedLine {
    /// With the line end.
    pub span: Span,
    pub content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Blank,
    /// The text after the `#`.
    Comment(Span),
    /// A line of free text, such as a biography, is one element.
    Elements(Vec<Element>),
    Unparsed(Span),
}

/// `TAG:value`, or `TAG:[children]`.
#[derive(Debug)]
pub(crate) struct Element {
    pub tag: Span,
    pub value: Span,
    pub children: Vec<Element>,
}

/// The version of PCGen that saved a file, such as 6.08.00.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Version(pub [u32; 3]);

impl Version {
    /// What follows the numbers, such as `RC1` or `-dev`, does not count.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = [0; 3];
        for (index, (number, part)) in numbers.iter_mut().zip(text.split([' ', '.', '-'])).enumerate() {
            if index < 2 || !part.starts_with("RC") {
                *number = part.parse().ok()?;
            }
        }
        Some(Self(numbers))
    }

    pub fn has_series_of(self, other: Self) -> bool {
        self.0[..2] == other.0[..2]
    }
}

/// Names have their entities, such as `&colon;`, decoded.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "PcgenPicks")]
pub(crate) struct Picks {
    pub version: Version,
    pub game_mode: Option<Name>,
    pub campaigns: Vec<Name>,
    pub name: Option<Name>,
    pub character_type: Option<Name>,
    pub gender: Option<Name>,
    pub handedness: Option<Name>,
    pub region: Option<Name>,
    pub age: i32,
    pub scores: Vec<Score>,
    pub alignment: Option<Name>,
    pub race: Option<Pick>,
    pub classes: Vec<SavedClass>,
    /// In the order that they were taken.
    pub levels: Vec<SavedLevel>,
    pub templates: Vec<Pick>,
    pub skills: Vec<SavedSkill>,
    /// Those that an `ADD:CLASSSKILLS` let the player pick.
    pub class_skills: Vec<Name>,
    pub languages: Vec<Name>,
    pub abilities: Vec<SavedAbility>,
    pub deity: Option<Name>,
    pub domains: Vec<Pick>,
    pub kits: Vec<Name>,
    /// Those that it knows or has prepared. They are not checked.
    pub spells: Vec<Name>,
    pub items: Vec<SavedItem>,
    /// The places of all equipment sets.
    pub slots: Vec<Slot>,
    /// The id of the equipment set that counts.
    pub equipment_set: Option<Name>,
    pub bonuses: Vec<SavedBonus>,
    /// The name of the character whose companion this is.
    pub master: Option<Name>,
    pub followers: Vec<Follower>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PcgenFollower")]
pub(crate) struct Follower {
    pub name: Name,
    /// The kind of companion, such as `Familiar`.
    pub list: Option<Name>,
    pub race: Option<Name>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PcgenPick")]
pub(crate) struct Pick {
    pub key: Name,
    /// One for each time that it was taken. An empty one is a taking with nothing to choose.
    pub choices: Vec<Name>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PcgenScore")]
pub(crate) struct Score {
    pub stat: Name,
    pub score: i32,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PcgenSavedClass")]
pub(crate) struct SavedClass {
    pub key: Name,
    pub subclass: Option<Name>,
    pub levels: i32,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PcgenSavedLevel")]
pub(crate) struct SavedLevel {
    pub class: Name,
    pub level: i32,
    /// The roll of its hit die.
    pub hit_points: i32,
    /// The substitution class that gives this level.
    pub substitution: Option<Name>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PcgenSavedSkill")]
pub(crate) struct SavedSkill {
    pub key: Name,
    pub bought: Vec<Ranks>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PcgenRanks")]
pub(crate) struct Ranks {
    /// `None` for ranks that no class paid for.
    pub class: Option<Name>,
    pub ranks: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(crate) enum Nature {
    Normal,
    Automatic,
    Virtual,
}

impl Nature {
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "NORMAL" => Some(Self::Normal),
            "AUTOMATIC" => Some(Self::Automatic),
            "VIRTUAL" => Some(Self::Virtual),
            _ => None,
        }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PcgenSavedAbility")]
pub(crate) struct SavedAbility {
    /// The category whose pool paid for it. `None` on the `FEAT` lines of old files, as is `category`.
    pub pool: Option<Name>,
    pub category: Option<Name>,
    pub nature: Nature,
    #[serde(flatten)]
    pub pick: Pick,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PcgenSavedItem")]
pub(crate) struct SavedItem {
    /// Its key, unless it is customized.
    pub name: Name,
    pub quantity: f32,
    pub customization: Option<Customization>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "PcgenCustomization")]
pub(crate) struct Customization {
    pub base: Name,
    pub name: Option<Name>,
    pub key: Option<Name>,
    pub size: Option<Name>,
    /// Each as `KEY` or `KEY|choice`. They take the place of the base item's own.
    pub eqmods: Vec<Name>,
    /// Those of the second head.
    pub alt_eqmods: Vec<Name>,
    pub extra_cost: f64,
    pub extra_weight: f64,
}

/// A place in an equipment set.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PcgenSlot")]
pub(crate) struct Slot {
    /// Such as `Carried`, `Primary Hand` or the name of a container.
    pub place: Name,
    /// A path such as `0.1.2`, which is the second place in the set `0.1`.
    pub id: Name,
    /// `None` for the set itself.
    pub item: Option<Name>,
    pub quantity: f32,
}

/// A bonus that the file itself spells out.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PcgenSavedBonus")]
pub(crate) struct SavedBonus {
    /// Such as `CLASS`, `FEAT`, `TEMPLATE` or `SPELL`.
    pub owner_kind: Name,
    pub owner: Name,
    pub bonus: Name,
    /// The bonus as the one field of a file.
    #[serde(skip)]
    pub file: Arc<File>,
}
