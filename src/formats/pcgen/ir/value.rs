//! The value of a field.

use super::bonus::{Bonus, BonusAmount, Trailer};
use super::choice::Chooser;
use super::eqmod::EqmodReference;
use super::formula::Formula;
use super::name::Name;
use super::prerequisite::Prerequisite;
use crate::ir::Decimal;

/// Each language has a type of its own. The plain lists around them are as the tag table describes them.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// A name, a word or free text.
    Text(Name),
    Number(Decimal),
    Boolean(bool),
    List(Vec<Self>),
    /// Under the keys that the tag table gives.
    Record(Vec<(&'static str, Self)>),
    Formula(Box<Formula>),
    Prerequisite(Box<Prerequisite>),
    Bonus(Box<Bonus>),
    BonusAmount(Box<BonusAmount>),
    Chooser(Box<Chooser>),
    Eqmods(Vec<EqmodReference>),
}

/// The value of a DEFINE.
pub(crate) struct Definition<'v> {
    pub variable: &'v Name,
    pub formula: &'v Formula,
    pub is_eqvar: bool,
}

impl Value {
    /// Text that stands nowhere in a file.
    pub fn plain(text: &str) -> Self {
        Self::Text(Name { text: text.into(), ..Name::default() })
    }

    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Text(name) => Some(name),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        self.name().map(|name| &**name)
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number.value()),
            _ => None,
        }
    }

    pub fn integer(&self) -> Option<i32> {
        match self {
            Self::Number(number) => number.whole(),
            _ => None,
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        match self {
            Self::Boolean(boolean) => Some(*boolean),
            _ => None,
        }
    }

    pub fn formula(&self) -> Option<&Formula> {
        match self {
            Self::Formula(formula) => Some(formula),
            _ => None,
        }
    }

    pub fn prerequisite(&self) -> Option<&Prerequisite> {
        match self {
            Self::Prerequisite(prerequisite) => Some(prerequisite),
            _ => None,
        }
    }

    pub fn bonus(&self) -> Option<&Bonus> {
        match self {
            Self::Bonus(bonus) => Some(bonus),
            _ => None,
        }
    }

    pub fn chooser(&self) -> Option<&Chooser> {
        match self {
            Self::Chooser(chooser) => Some(chooser),
            _ => None,
        }
    }

    pub fn eqmods(&self) -> &[EqmodReference] {
        match self {
            Self::Eqmods(eqmods) => eqmods,
            _ => &[],
        }
    }

    pub fn definition(&self) -> Option<Definition<'_>> {
        let eqvar = self.member("eqvar");
        let parts = eqvar.unwrap_or(self);
        Some(Definition {
            variable: parts.member("variable")?.name()?,
            formula: parts.member("formula")?.formula()?,
            is_eqvar: eqvar.is_some(),
        })
    }

    /// Empty unless it is a list.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    pub fn member(&self, key: &str) -> Option<&Self> {
        let Self::Record(members) = self else { return None };
        members.iter().find(|(own, _)| *own == key).map(|(_, value)| value)
    }

    /// The items of a member that is a list. A record leaves out a list that is empty.
    pub fn items_of(&self, key: &str) -> &[Self] {
        self.member(key).map_or(&[], Self::items)
    }

    /// Whether this word stands anywhere in its plain lists.
    pub fn has_word(&self, word: &str) -> bool {
        match self {
            Self::Text(text) => &**text == word,
            Self::List(items) => items.iter().any(|item| item.has_word(word)),
            Self::Record(members) => {
                members.iter().any(|(key, member)| *key != "clear" && member.has_word(word))
            }
            _ => false,
        }
    }

    /// Calls `visit` on each prerequisite in it, however deep.
    pub fn visit_prerequisites<'v>(&'v self, visit: &mut impl FnMut(&'v Prerequisite)) {
        let trailers = match self {
            Self::Prerequisite(prerequisite) => return prerequisite.visit(visit),
            Self::List(items) => {
                for item in items {
                    item.visit_prerequisites(visit);
                }
                return;
            }
            Self::Record(members) => {
                for (_, member) in members {
                    member.visit_prerequisites(visit);
                }
                return;
            }
            Self::Bonus(bonus) => &bonus.trailers,
            Self::BonusAmount(amount) => &amount.trailers,
            _ => return,
        };
        for prerequisite in trailers.iter().filter_map(Trailer::prerequisite) {
            prerequisite.visit(visit);
        }
    }
}
