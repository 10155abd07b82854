//! The items of list fields.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Kind;
use super::entry::spelt_enum;
use crate::ir::{Decimal, Derived, Text};
use crate::source::Span;

spelt_enum! {
    Attribute { Strength = "ST", Dexterity = "DX", Intelligence = "IQ", Health = "HT" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "MakeCharReference")]
pub(crate) struct Reference {
    pub name: Text,
    /// What the name resolved to. Absent if it is unknown, and in lossless JSON.
    #[serde(skip_deserializing, skip_serializing_if = "Derived::is_none")]
    pub kind: Derived<Option<Kind>>,
    /// Like `kind`, it is set only in the copy of an entry that a genre has resolved.
    #[serde(skip)]
    pub definition: Derived<Option<DefinitionId>>,
    #[serde(skip)]
    pub span: Derived<Span>,
}

impl Reference {
    pub fn new(name: &str, span: Span) -> Self {
        Self { name: name.into(), kind: Derived(None), definition: Derived(None), span: Derived(span) }
    }

    /// The attribute that it resolved to, if it resolved to one.
    pub fn attribute(&self) -> Option<Attribute> {
        if self.kind.0 == Some(Kind::Attribute) { Attribute::in_any_case(&self.name) } else { None }
    }
}

/// An entry's place in the load order of one genre. It counts from 1, so that an `Option` of it is small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DefinitionId(NonZeroU32);

impl DefinitionId {
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A change to a bonus, such as `+1 DR Bonus`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Effect {
    pub operation: Operation,
    pub amount: Decimal,
    #[serde(flatten)]
    pub target: Reference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Operation {
    Add,
    Multiply,
    Divide,
}

/// Something that comes with the entry, such as `Karate@-2`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Give {
    #[serde(flatten)]
    pub target: Reference,
    /// A trait's level, a skill's level relative to its attribute, or a quantity of equipment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<i32>,
}

/// A prerequisite, such as `Magery@2`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Need {
    #[serde(flatten)]
    pub target: Reference,
    /// Absent if owning the thing is enough.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub minimum: Option<i32>,
}

/// A level to use without training, such as `IQ-5` or `Judo*0.667`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SkillDefault {
    #[serde(flatten)]
    pub target: Reference,
    #[serde(flatten)]
    pub adjustment: Adjustment,
    /// Of the name together with the adjustment.
    #[serde(skip)]
    pub span: Derived<Span>,
}

/// At most one of the two can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Adjustment {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub modifier: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub multiplier: Option<Decimal>,
}

/// A bonus whose total is added to a skill's level, or taken from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Receipt {
    pub sign: Sign,
    #[serde(flatten)]
    pub target: Reference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum Sign {
    #[serde(rename = "+")]
    Plus,
    #[serde(rename = "-")]
    Minus,
}

/// A bonus that gains the skill's level over `divisor`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Feed {
    pub divisor: Decimal,
    #[serde(flatten)]
    pub target: Reference,
}
