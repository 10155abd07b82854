//! Formulas, in both of PCGen's languages.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::name::Name;
use crate::ir::{Decimal, Text};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub(crate) struct Formula {
    pub expression: Expression,
    /// PCGen replaces stand-ins such as `%CHOICE` in the text, and its fallback reader works on the text too.
    #[serde(skip)]
    pub text: Text,
}

impl Formula {
    /// Its value, if it is only a number.
    pub fn constant(&self) -> Option<f64> {
        match self.expression {
            Expression::Number(number) => Some(number.value()),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PcgenFormula")]
pub(crate) enum Expression {
    Number(Decimal),
    Variable {
        variable: Name,
    },
    /// Operators of one precedence, each between two operands.
    Chain {
        operators: Vec<Operator>,
        operands: Vec<Self>,
    },
    Call {
        call: Name,
        arguments: Vec<Self>,
    },
    /// Without its quotes.
    String {
        string: Name,
    },
    /// In parentheses.
    Group {
        group: Box<Self>,
    },
    /// After one or more of `+`, `-` and `!`.
    Signed {
        unary: Text,
        operand: Box<Self>,
    },
    Index {
        array: Text,
        index: Box<Self>,
    },
    /// Text that is no formula, or a number too large to hold exactly.
    Unparsed {
        unparsed: Text,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenOperator")]
pub(crate) enum Operator {
    #[serde(rename = "+")]
    Add,
    #[serde(rename = "-")]
    Subtract,
    #[serde(rename = "*")]
    Multiply,
    #[serde(rename = "/")]
    Divide,
    #[serde(rename = "%")]
    Remainder,
    #[serde(rename = "^")]
    Power,
    #[serde(rename = "&&")]
    And,
    #[serde(rename = "||")]
    Or,
    #[serde(rename = "==")]
    Equal,
    #[serde(rename = "!=")]
    Unequal,
    #[serde(rename = "<")]
    Less,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">")]
    Greater,
    #[serde(rename = ">=")]
    AtLeast,
}

impl Operator {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "^",
            Self::And => "&&",
            Self::Or => "||",
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}

/// A formula, or the text that stands where one was left out.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PcgenOperand")]
pub(crate) enum Operand {
    Formula(Formula),
    Missing(Text),
}
