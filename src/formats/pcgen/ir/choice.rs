//! What a CHOOSE offers.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formula::Formula;
use super::kind::FileKind;
use super::name::Name;
use super::value::Value;
use crate::ir::Text;

/// `[NUMCHOICES=formula|]KIND[|options]`.
#[derive(Clone, Debug)]
pub(crate) struct Chooser {
    pub limit: Option<Formula>,
    /// As it is written. For [`Options::TitledRange`] it is the title.
    pub kind: Text,
    pub options: Options,
}

#[derive(Clone, Debug)]
pub(crate) enum Options {
    None,
    /// Objects of a kind. Only abilities have a category, and the old FEAT kinds leave it out.
    Objects {
        of: Option<FileKind>,
        category: Option<Name>,
        selection: Selection,
    },
    /// `title|MIN=1|MAX=10`, as the EQVAR proposal writes a choice of number.
    TitledRange(RangeInclusive<i32>),
    /// A plain list that the tag table describes, with its `MIN=` and `MAX=` if it has them.
    Listed {
        value: Value,
        range: Option<RangeInclusive<i32>>,
    },
}

impl Chooser {
    /// What it allows, if that is a range of numbers.
    pub fn range(&self) -> Option<&RangeInclusive<i32>> {
        match &self.options {
            Options::TitledRange(range) => Some(range),
            Options::Listed { range, .. } => range.as_ref(),
            Options::None | Options::Objects { .. } => None,
        }
    }

    /// The kind of object, if it offers every one.
    pub fn offers_all(&self) -> Option<FileKind> {
        let Options::Objects { of, selection, .. } = &self.options else { return None };
        let is_all = |criterion: &Criterion| matches!(criterion, Criterion::Key(key) if &**key == "ALL");
        let offers_all = selection.any_of.iter().any(|alternative| match alternative {
            Alternative::AllOf(criteria) => criteria.iter().any(is_all),
            Alternative::One(criterion) => is_all(criterion),
        });
        of.filter(|_| offers_all)
    }

    /// Whether the item builder asks for a spell or a type, of which a modifier keeps only the last.
    pub fn is_item_builder(&self) -> bool {
        ["EQBUILDER.SPELL", "EQBUILDER.EQTYPE"].iter().any(|kind| kind.eq_ignore_ascii_case(&self.kind))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Selection {
    pub any_of: Vec<Alternative>,
    pub title: Option<Text>,
}

/// What stands between two `|`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PcgenAlternative")]
pub(crate) enum Alternative {
    /// Joined by commas.
    AllOf(Vec<Criterion>),
    /// In a kind of CHOOSE where a comma is only part of a key.
    One(Criterion),
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "PcgenCriterion")]
pub(crate) enum Criterion {
    Type(Vec<Name>),
    NotType(Vec<Name>),
    /// Keys that begin with this, written with a `%` after it.
    Prefix(Text),
    /// `EQUIPMENT[…]`: the proficiencies that these items need.
    ForEquipment(Among),
    /// A key, or a word such as `ALL`.
    #[serde(untagged)]
    Key(Name),
    /// `QUALIFIED[…]`.
    #[serde(untagged)]
    Qualified {
        qualifier: Text,
        among: Among,
    },
    /// `WIELD=Light`.
    #[serde(untagged)]
    Test {
        test: Text,
        value: Text,
    },
    /// `CLASSLIST=Wizard[LEVELMAX=3]`.
    #[serde(untagged)]
    Limited {
        test: Text,
        within: Limits,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Among {
    pub items: Vec<Alternative>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Limits {
    pub text: Text,
}
