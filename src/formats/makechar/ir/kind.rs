//! The types of things, and the fields that each type's entries have.

use schemars::JsonSchema;
use serde::Serialize;

/// The type of the thing that a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Bonus,
    Counter,
    Modifier,
    Advantage,
    Disadvantage,
    Quirk,
    Skill,
    Spell,
    Equipment,
    Package,
    List,
    Attribute,
    /// A category of modifiers.
    Category,
}

impl Kind {
    pub const COUNT: usize = Self::Category as usize + 1;

    /// What may follow `type`.
    pub const DECLARABLE: [Self; 11] = [
        Self::Bonus,
        Self::Counter,
        Self::Modifier,
        Self::Advantage,
        Self::Disadvantage,
        Self::Quirk,
        Self::Skill,
        Self::Spell,
        Self::Equipment,
        Self::Package,
        Self::List,
    ];

    pub fn declarable(word: &str) -> Option<Self> {
        Self::DECLARABLE.into_iter().find(|kind| kind.word() == word)
    }

    pub fn word(self) -> &'static str {
        match self.with_article().split_once(' ') {
            Some((_, word)) => word,
            None => self.with_article(),
        }
    }

    /// As JSON and the tables spell it.
    pub fn key(self) -> &'static str {
        if self == Self::Category { "category" } else { self.word() }
    }

    pub fn with_article(self) -> &'static str {
        match self {
            Self::Bonus => "a bonus",
            Self::Counter => "a counter",
            Self::Modifier => "a modifier",
            Self::Advantage => "an advantage",
            Self::Disadvantage => "a disadvantage",
            Self::Quirk => "a quirk",
            Self::Skill => "a skill",
            Self::Spell => "a spell",
            Self::Equipment => "equipment",
            Self::Package => "a package",
            Self::List => "a list",
            Self::Attribute => "an attribute",
            Self::Category => "a modifier category",
        }
    }

    /// An entry's fields, in order.
    pub fn fields(self) -> &'static [Field] {
        use Field::*;
        match self {
            Self::Bonus | Self::Counter | Self::Attribute | Self::Category => &[Name],
            Self::Modifier => &[Name, Effects],
            Self::Advantage | Self::Disadvantage | Self::Quirk => {
                &[Name, Cost, Levels, Effects, Gives, ModifierGroups]
            }
            Self::Skill | Self::Spell => {
                &[Name, Difficulty, Defaults, Prerequisites, Receives, Groups, Feeds]
            }
            Self::Equipment => &[Name, Description, Price, Skills, Effects, ModifierGroups],
            Self::Package => &[Name, Cost, Effects, Gives, Equipment],
            Self::List => &[Name, Members],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    Name,
    Cost,
    Levels,
    Difficulty,
    Description,
    Price,
    Effects,
    Gives,
    Equipment,
    ModifierGroups,
    Defaults,
    Prerequisites,
    Receives,
    /// A skill's counters or modifier groups.
    Groups,
    Feeds,
    Skills,
    Members,
}

impl Field {
    pub fn label(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Cost => "cost",
            Self::Levels => "levels",
            Self::Difficulty => "difficulty",
            Self::Description => "description",
            Self::Price => "cost and weight",
            Self::Effects => "effects",
            Self::Gives => "gives",
            Self::Equipment => "equipment",
            Self::ModifierGroups => "modifier groups",
            Self::Defaults => "defaults",
            Self::Prerequisites => "prerequisites",
            Self::Receives => "bonuses received",
            Self::Groups => "counters or modifier groups",
            Self::Feeds => "bonuses fed",
            Self::Skills => "skill",
            Self::Members => "members",
        }
    }

    /// As JSON and the tables spell it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Price => "price",
            Self::ModifierGroups => "modifier_groups",
            Self::Receives => "receives",
            Self::Groups => "groups",
            Self::Feeds => "feeds",
            Self::Skills => "skills",
            _ => self.label(),
        }
    }

    /// The types that a name in this field of an `owner` may stand for. The first that exists is meant.
    pub fn scope(self, owner: Kind) -> &'static [Kind] {
        use Kind::*;
        match self {
            Self::Name | Self::Cost | Self::Levels | Self::Difficulty | Self::Description | Self::Price => {
                &[]
            }
            Self::Defaults | Self::Skills => &[Attribute, Skill, Spell],
            Self::Prerequisites if owner == Spell => {
                &[Attribute, Spell, Skill, Advantage, Disadvantage, Bonus, Counter]
            }
            Self::Prerequisites => &[Attribute, Skill, Spell, Advantage, Disadvantage, Bonus, Counter],
            Self::Effects | Self::Receives | Self::Feeds => &[Bonus],
            Self::Gives => &[Advantage, Disadvantage, Quirk, Skill, Spell, Package],
            Self::Equipment => &[Equipment],
            Self::ModifierGroups => &[Category, List],
            Self::Groups => &[Counter, Category, List],
            // No real list is known, so its members may be anything.
            Self::Members => &[
                Category,
                Modifier,
                List,
                Advantage,
                Disadvantage,
                Quirk,
                Skill,
                Spell,
                Equipment,
                Package,
                Bonus,
                Counter,
            ],
        }
    }
}
