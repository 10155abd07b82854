//! The modifiers that an EQMOD field attaches.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::name::Name;
use crate::ir::Text;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PcgenEqmod")]
pub(crate) enum EqmodReference {
    Eqmod {
        key: Name,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        choices: Vec<EqmodChoice>,
    },
    /// `_WEIGHTADD|1,5`, with a comma for the decimal point.
    ExtraWeight {
        extra_weight: Text,
        #[serde(skip)]
        amount: f64,
    },
    /// `_DAMAGE|1d8`.
    Damage { damage: Text },
    /// The deprecated `NONE`.
    None(Text),
}

/// In JSON it is only its text.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, description = "")]
pub(crate) struct EqmodChoice {
    /// In it `=` stands for `|`.
    pub text: Text,
    /// The number that ends a choice such as `STR=+2`.
    #[serde(skip)]
    pub number: Option<i32>,
    #[serde(skip)]
    pub spell: Option<Box<SpellChoice>>,
}

impl EqmodChoice {
    /// What PCGen puts in the place of `%CHOICE`.
    pub fn substitute(&self) -> String {
        self.text.replace('=', "|")
    }
}

/// `SPELLNAME[Light]CASTER[Wizard]SPELLLEVEL[0]CASTERLEVEL[1]CHARGES[50]`. A number that is left out is 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpellChoice {
    pub spell: Option<Name>,
    pub caster: Option<Name>,
    pub spell_level: i32,
    pub caster_level: i32,
    pub charges: i32,
}
