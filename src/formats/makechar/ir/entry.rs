//! Entries: the things that a character can buy, and the tallies that they affect.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::combat::Combat;
use super::{Attribute, Effect, Feed, Give, Kind, Need, Receipt, Reference, SkillDefault};
use crate::ir::{Decimal, Derived, Parsed, Text};
use crate::source::Span;

pub(crate) type Items<T> = Box<[Parsed<T>]>;

/// The items of a list that could be read.
pub(crate) fn values<T>(items: &[Parsed<T>]) -> impl Iterator<Item = &T> {
    items.iter().filter_map(Parsed::value)
}

/// A field's value, unless the field is empty or could not be read.
pub(crate) fn value<T>(field: &Option<Parsed<T>>) -> Option<&T> {
    field.as_ref()?.value()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Entry {
    pub name: Text,
    #[serde(flatten)]
    pub body: Body,
    /// Fields after the last one that the type has. MakeChar ignores them.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub surplus: Box<[Text]>,
    #[serde(skip)]
    pub name_span: Derived<Span>,
    /// A value in the wrong field has been reported, and the fields after it are likely to be shifted too.
    #[serde(skip)]
    pub is_shifted: Derived<bool>,
    #[serde(skip)]
    pub slips: Derived<Option<Box<Slips>>>,
}

/// What lowering has reported about an entry, so that its effects on names are not reported too.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slips {
    pub spans: Vec<Span>,
    /// The entry's own name, if a slip spoils it.
    pub meant_name: Option<Text>,
}

impl Slips {
    pub fn explains(&self, span: Span) -> bool {
        self.spans.iter().any(|slip| slip.start < span.end && span.start < slip.end)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Body {
    Bonus,
    Counter,
    Modifier {
        #[serde(default)]
        effects: Items<Effect>,
    },
    Advantage(Trait),
    Disadvantage(Trait),
    Quirk(Trait),
    Skill(Skill),
    Spell(Skill),
    Equipment(Equipment),
    Package(Package),
    List {
        #[serde(default)]
        members: Items<Reference>,
    },
}

impl Entry {
    pub fn effects(&self) -> &[Parsed<Effect>] {
        match &self.body {
            Body::Advantage(Trait { effects, .. })
            | Body::Disadvantage(Trait { effects, .. })
            | Body::Quirk(Trait { effects, .. })
            | Body::Equipment(Equipment { effects, .. })
            | Body::Package(Package { effects, .. })
            | Body::Modifier { effects } => effects,
            _ => &[],
        }
    }

    pub fn as_trait(&self) -> Option<&Trait> {
        match &self.body {
            Body::Advantage(own) | Body::Disadvantage(own) | Body::Quirk(own) => Some(own),
            _ => None,
        }
    }

    pub fn as_skill(&self) -> Option<&Skill> {
        match &self.body {
            Body::Skill(own) | Body::Spell(own) => Some(own),
            _ => None,
        }
    }

    pub fn kind(&self) -> Kind {
        match self.body {
            Body::Bonus => Kind::Bonus,
            Body::Counter => Kind::Counter,
            Body::Modifier { .. } => Kind::Modifier,
            Body::Advantage(_) => Kind::Advantage,
            Body::Disadvantage(_) => Kind::Disadvantage,
            Body::Quirk(_) => Kind::Quirk,
            Body::Skill(_) => Kind::Skill,
            Body::Spell(_) => Kind::Spell,
            Body::Equipment(_) => Kind::Equipment,
            Body::Package(_) => Kind::Package,
            Body::List { .. } => Kind::List,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Trait {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Parsed<TraitCost>>,
    /// The highest level. Absent means one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub levels: Option<Parsed<u32>>,
    /// Applied once for each level.
    pub effects: Items<Effect>,
    pub gives: Items<Give>,
    pub modifier_groups: Items<Reference>,
}

/// Level L costs `first + (L - 1) * per_level` points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct TraitCost {
    pub first: Decimal,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub per_level: Option<Decimal>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Skill {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<Parsed<Difficulty>>,
    /// The highest one counts.
    pub defaults: Items<SkillDefault>,
    /// Alternatives: everything in any one of the inner lists is needed.
    pub prerequisites: Box<[Items<Need>]>,
    pub receives: Items<Receipt>,
    /// Counters that it raises, and modifier groups that it offers.
    pub groups: Items<Reference>,
    pub feeds: Items<Feed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Difficulty {
    pub code: Code,
    /// What the level is measured from. Absent means DX for a physical skill and IQ for a mental one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attribute: Option<Attribute>,
    #[serde(default)]
    pub flags: Items<Flag>,
}

/// Declares an enum whose values have one spelling, used in JSON and in the files alike.
macro_rules! spelt_enum {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $spelling:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        pub(crate) enum $name {
            $(#[serde(rename = $spelling)] $variant),*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelling),*
                }
            }

            pub fn in_any_case(written: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.spelling().eq_ignore_ascii_case(written))
            }
        }
    };
}
pub(super) use spelt_enum;

spelt_enum! {
    /// Physical, mental, maneuver or specialisation; then easy, average, hard, very hard or super.
    Code {
        PhysicalEasy = "P/E",
        PhysicalAverage = "P/A",
        PhysicalHard = "P/H",
        PhysicalVeryHard = "P/VH",
        PhysicalSuper = "P/S",
        MentalEasy = "M/E",
        MentalAverage = "M/A",
        MentalHard = "M/H",
        MentalVeryHard = "M/VH",
        MentalSuper = "M/S",
        ManeuverAverage = "MA/A",
        ManeuverHard = "MA/H",
        ManeuverFixed = "MA/S",
        SpecialisationAverage = "MS/A",
        SpecialisationHard = "MS/H",
    }
}

impl Code {
    /// A maneuver is measured from its default instead.
    pub fn usual_attribute(self) -> Option<Attribute> {
        match self.spelling().split_once('/') {
            Some(("P", _)) => Some(Attribute::Dexterity),
            Some(("MA", _)) => None,
            _ => Some(Attribute::Intelligence),
        }
    }
}

spelt_enum! {
    /// One skill for each tech level; specialisation optional; specialisation required.
    Flag { PerTechLevel = "TL", OptionalSpecialty = "Opt", RequiredSpecialty = "Req" }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Equipment {
    pub description: Text,
    /// What could be recognised in the description. `rebuild` reads the description, not this.
    #[serde(skip_deserializing, skip_serializing_if = "Derived::is_none")]
    pub combat: Derived<Option<Box<Combat>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price: Option<Parsed<Price>>,
    /// Shown on the printed sheet.
    pub skills: Items<SkillDefault>,
    pub effects: Items<Effect>,
    pub modifier_groups: Items<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Price {
    /// Dollars.
    pub cost: Decimal,
    /// Pounds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weight: Option<Decimal>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Package {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Parsed<PackageCost>>,
    pub effects: Items<Effect>,
    pub gives: Items<Give>,
    pub equipment: Items<Give>,
}

/// Added to the price of everything given. Less than zero is a discount.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct PackageCost {
    pub points: Decimal,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dollars: Option<Decimal>,
}
