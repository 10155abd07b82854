//! Bonuses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formula::Operand;
use super::name::Name;
use super::prerequisite::{Prerequisite, Spelled};
use super::tags::BonusKind;
use crate::ir::Text;

/// `KIND|targets|formula`, and then a TYPE and prerequisites in any order.
#[derive(Clone, Debug)]
pub(crate) struct Bonus {
    /// Old data begins a bonus with a class level, which PCGen skips.
    pub ignored_level: Option<i32>,
    pub kind: BonusKind,
    /// In any letter case, and with the argument of `WEAPONPROF=`.
    pub written_kind: Text,
    pub targets: Vec<BonusTarget>,
    /// The items that an EQVAR bonus is for. Without any, it is for its own.
    pub items: Vec<BonusTarget>,
    /// `None` where a choice such as `STR=+2` supplies both the target and the amount.
    pub amount: Option<Operand>,
    pub trailers: Vec<Trailer>,
    /// Whether `%CHOICE` stands anywhere in it.
    pub uses_choice: bool,
}

impl Bonus {
    pub fn prerequisites(&self) -> impl Iterator<Item = &Prerequisite> {
        self.trailers.iter().filter_map(Trailer::prerequisite)
    }

    /// What follows `TYPE=`, with any `.STACK` or `.REPLACE`.
    pub fn stacking_type(&self) -> Option<&str> {
        self.trailers.iter().find_map(|trailer| match trailer {
            Trailer::Type { name } => Some(&**name),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "PcgenBonusTarget")]
pub(crate) enum BonusTarget {
    /// Whatever has all these types.
    Type(Vec<Name>),
    /// Items with a modifier that has all these types.
    EqmodType(Vec<Name>),
    /// The skills that are based on a stat.
    Stat(Name),
    /// The base value of a save.
    Base(Name),
    Class(Name),
    Level(Name),
    /// A variable, a key, or a word such as `AC`.
    #[serde(untagged)]
    Name(Name),
    /// The items that an ITEMCOST is for.
    #[serde(untagged, skip_deserializing)]
    #[schemars(skip)]
    ItemTypes(Spelled<Vec<Name>>),
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PcgenTrailer")]
pub(crate) enum Trailer {
    Type {
        #[serde(rename = "type")]
        name: Text,
    },
    Prerequisite(Prerequisite),
    /// PCGen drops it without a message.
    Dropped(Text),
}

impl Trailer {
    pub fn prerequisite(&self) -> Option<&Prerequisite> {
        match self {
            Self::Prerequisite(prerequisite) => Some(prerequisite),
            _ => None,
        }
    }
}

/// The value of a tag such as MONSKILL, which is a bonus whose kind and target go without saying.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenBonusAmount")]
pub(crate) struct BonusAmount {
    pub formula: Operand,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trailers: Vec<Trailer>,
}
