//! What a reader of the books sees. Each format fills in what its game has, and leaves the rest out.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::ir::Decimal;

/// The `id` of an entry of the same compendium.
pub(crate) type Id = String;

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Compendium {
    pub spells: Vec<Entry<Spell>>,
    pub feats: Vec<Entry<Ability>>,
    /// Racial traits, class features, advantages and the like.
    pub abilities: Vec<Entry<Ability>>,
    pub equipment: Vec<Entry<Equipment>>,
    pub races: Vec<Entry<Creature>>,
    pub classes: Vec<Entry<Class>>,
    pub skills: Vec<Entry<Skill>>,
    pub domains: Vec<Entry<Domain>>,
    pub deities: Vec<Entry<Deity>>,
    pub templates: Vec<Entry<Creature>>,
    pub licences: Vec<Licence>,
}

/// An entry of any kind.
#[derive(Debug)]
pub(crate) enum Details {
    Spell(Spell),
    Feat(Ability),
    Ability(Ability),
    Equipment(Equipment),
    Race(Creature),
    Class(Class),
    Skill(Skill),
    Domain(Domain),
    Deity(Deity),
    Template(Creature),
}

impl Compendium {
    pub fn add(&mut self, head: Head, details: Details) {
        match details {
            Details::Spell(details) => self.spells.push(Entry { head, details }),
            Details::Feat(details) => self.feats.push(Entry { head, details }),
            Details::Ability(details) => self.abilities.push(Entry { head, details }),
            Details::Equipment(details) => self.equipment.push(Entry { head, details }),
            Details::Race(details) => self.races.push(Entry { head, details }),
            Details::Class(details) => self.classes.push(Entry { head, details }),
            Details::Skill(details) => self.skills.push(Entry { head, details }),
            Details::Domain(details) => self.domains.push(Entry { head, details }),
            Details::Deity(details) => self.deities.push(Entry { head, details }),
            Details::Template(details) => self.templates.push(Entry { head, details }),
        }
    }

    /// Puts each list in order of name.
    pub fn sort(&mut self) {
        fn by_name<T>(entries: &mut [Entry<T>]) {
            entries.sort_by_cached_key(|entry| (entry.head.name.to_lowercase(), entry.head.id.clone()));
        }
        by_name(&mut self.spells);
        by_name(&mut self.feats);
        by_name(&mut self.abilities);
        by_name(&mut self.equipment);
        by_name(&mut self.races);
        by_name(&mut self.classes);
        by_name(&mut self.skills);
        by_name(&mut self.domains);
        by_name(&mut self.deities);
        by_name(&mut self.templates);
        self.licences.sort();
        self.licences.dedup();
    }
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "{T}Entry")]
pub(crate) struct Entry<T> {
    #[serde(flatten)]
    pub head: Head,
    #[serde(flatten)]
    pub details: T,
}

/// What every entry has.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Head {
    /// It stays the same as long as the entry keeps its key.
    pub id: Id,
    pub name: String,
    /// The name on character sheets, where that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed_name: Option<String>,
    /// The full text. What depends on a character stands in square brackets.
    pub description: String,
    /// The short text, where the data has both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    pub types: Vec<String>,
    /// In words. Empty if there are none.
    pub prerequisites: String,
    /// The entries that the prerequisites always need.
    pub requires: Vec<Id>,
    /// The entries that are one of several ways to meet a prerequisite.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Id>,
    /// What only a character can settle: each text in square brackets, and each value that was left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs_character: Vec<String>,
    pub inclusion: Inclusion,
    pub source: Citation,
}

/// Why an entry is in the compendium.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Inclusion {
    /// The converted files define it.
    #[default]
    Defined,
    /// It is from another book, and the converted files change it.
    Modified,
    /// It is from another book, and an entry refers to it.
    Referenced,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Citation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub book: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    pub file: String,
    pub line: u32,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Spell {
    /// Or its college. Several are joined by commas.
    pub school: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subschool: Option<String>,
    pub descriptors: Vec<String>,
    /// Its level on each class's list, by the class's name.
    pub levels: BTreeMap<String, i32>,
    /// The same for domains.
    pub domains: BTreeMap<String, i32>,
    /// The lists that have it only for some characters.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditional_levels: Vec<ConditionalLevel>,
    pub components: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub materials: Option<String>,
    pub casting_time: Option<String>,
    pub range: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    pub duration: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saving_throw: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spell_resistance: Option<String>,
    /// Where spells are learnt as skills are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct ConditionalLevel {
    pub list: String,
    pub level: i32,
    pub condition: String,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Ability {
    pub category: String,
    /// Whether it can be taken more than once.
    pub repeatable: bool,
    /// In character points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Decimal>,
    /// For each level after the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points_per_level: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_level: Option<u32>,
    /// What comes with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub grants: Vec<Id>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Equipment {
    /// With its modifiers. `null` if the data gives no price, or it cannot be worked out.
    pub cost: Option<Decimal>,
    pub weight: Option<Decimal>,
    pub damage: Option<String>,
    /// Such as `19-20/x2` or `20/x3`.
    pub critical: Option<String>,
    /// Of a double weapon's other end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_damage: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_critical: Option<String>,
    /// The range increment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<String>,
    /// Without any enhancement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub armor_bonus: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_dex_bonus: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub armor_check_penalty: Option<i32>,
    /// In percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spell_failure: Option<i32>,
    /// Its material, enhancements and the like.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modifiers: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<String>,
}

/// A race, or a template that changes one.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Creature {
    pub size: Option<String>,
    /// On foot.
    pub speed: Option<i32>,
    /// For each kind of movement.
    pub speeds: BTreeMap<String, i32>,
    /// By the ability score's abbreviation. Those that the player chooses are not among them.
    pub ability_modifiers: BTreeMap<String, i32>,
    pub traits: Vec<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub creature_type: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subtypes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub senses: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub languages: Vec<String>,
    /// Racial hit dice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hit_dice: Option<i32>,
    /// For a template, what it adds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub challenge_rating: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level_adjustment: Option<String>,
    /// In character points, beside the cost of its traits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Decimal>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Class {
    /// The number of sides.
    pub hit_die: Option<i32>,
    /// At each level, before any ability modifier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill_points: Option<i32>,
    pub class_skills: Vec<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spellcasting_ability: Option<String>,
    pub levels: Vec<ClassLevel>,
}

/// A row of a class's table, for a character with no other class and no ability modifiers.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct ClassLevel {
    pub level: i32,
    /// The base attack bonus.
    pub bab: Option<i32>,
    /// Base saves, by name.
    pub saves: BTreeMap<String, i32>,
    /// By spell level. 0 means that only bonus spells can be cast.
    pub spells_per_day: BTreeMap<u32, i32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub spells_known: BTreeMap<u32, i32>,
    /// Those that are new at this level.
    pub features: Vec<Id>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Skill {
    /// The abbreviation of the score that it is based on.
    pub ability: Option<String>,
    /// Whether it can be used without training.
    pub untrained: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub armor_check_penalty: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<String>,
    /// The levels to use without training, such as `IQ-5`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub defaults: Vec<String>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Domain {
    /// By spell level.
    pub spells: BTreeMap<i32, Vec<Id>>,
    pub powers: Vec<Id>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Deity {
    pub alignment: Option<String>,
    pub domains: Vec<Id>,
    pub favored_weapons: Vec<String>,
    pub pantheons: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
}

/// What a book's data says of its owners and its terms.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub(crate) struct Licence {
    pub book: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub publisher: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Whether the data says that it is under the Open Game License.
    pub open_game_license: bool,
    pub copyright: Vec<String>,
    /// The terms, or where to find them.
    pub text: Vec<String>,
}
