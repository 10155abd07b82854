//! A specifier as it was written, in either dialect.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::syntax::literal;
use crate::ir::{Derived, Text};
use crate::source::Span;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiceExpression")]
pub(crate) struct Expression {
    #[serde(flatten)]
    pub form: Form,
    #[serde(skip)]
    pub span: Derived<Span>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Form {
    Number {
        value: i64,
    },
    Dice {
        /// A number, a group or a call. Absent means one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        count: Option<Box<Expression>>,
        sides: Sides,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        modifiers: Vec<Modifier>,
    },
    /// The signs are as written. In the classic dialect each minus also reverses every sign after it.
    Sum {
        first: Box<Expression>,
        rest: Vec<Term>,
    },
    Product {
        first: Box<Expression>,
        rest: Vec<Factor>,
    },
    Negated {
        of: Box<Expression>,
    },
    /// Parentheses.
    Group {
        of: Box<Expression>,
    },
    /// Rolls in braces, which are added up, kept or counted as if each were one die.
    List {
        members: Vec<Expression>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        modifiers: Vec<Modifier>,
    },
    Call {
        function: Function,
        arguments: Vec<Expression>,
    },
    /// 1 if it holds, and 0 if not.
    Comparison {
        left: Box<Expression>,
        comparison: Comparison,
        right: Box<Expression>,
    },
    /// The label changes no result.
    Labelled {
        of: Box<Expression>,
        label: Text,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schemars(inline)]
pub(crate) enum Function {
    Min,
    Max,
    Abs,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiceTerm")]
pub(crate) struct Term {
    pub sign: Sign,
    pub value: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) enum Sign {
    #[serde(rename = "+")]
    Plus,
    #[serde(rename = "-")]
    Minus,
}

impl Sign {
    pub fn times(self, other: Self) -> Self {
        if self == other { Self::Plus } else { Self::Minus }
    }

    pub fn apply<T: std::ops::Neg<Output = T>>(self, value: T) -> T {
        if self == Self::Minus { -value } else { value }
    }

    pub fn symbol(self) -> &'static str {
        if self == Self::Minus { "-" } else { "+" }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiceFactor")]
pub(crate) struct Factor {
    pub operator: Operator,
    pub value: Expression,
}

/// Division rounds down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) enum Operator {
    #[serde(rename = "*")]
    Times,
    #[serde(rename = "/")]
    Over,
}

impl Operator {
    /// The caller has ruled out a zero divisor.
    pub fn apply(self, left: i64, right: i64) -> i128 {
        let (left, right) = (i128::from(left), i128::from(right));
        match self {
            Self::Times => left * right,
            Self::Over => (left * right.signum()).checked_div_euclid(right.abs()).unwrap_or(0),
        }
    }

    pub fn symbol(self) -> &'static str {
        if self == Self::Over { "/" } else { "*" }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Sides {
    Numbered(i64),
    Named(NamedSides),
    /// Each is as likely as any other, and they may repeat.
    Faces(Vec<i64>),
    /// A group, which is rolled once for all the dice.
    Computed(Box<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum NamedSides {
    #[serde(rename = "%")]
    Percentile,
    /// The faces -1, 0 and 1.
    #[serde(rename = "F")]
    Fate,
    /// Six, left unwritten as in GURPS.
    #[serde(rename = "implied")]
    Implied,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiceModifier")]
pub(crate) struct Modifier {
    #[serde(flatten)]
    pub action: Action,
    #[serde(skip)]
    pub span: Derived<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(crate) enum Action {
    Reroll {
        repeat: Repeat,
        faces: Condition,
    },
    Explode {
        /// Absent means the highest face.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        faces: Option<Condition>,
    },
    Select {
        which: Selection,
        /// Absent means one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        count: Option<i64>,
    },
    /// The result is the number of throws that match, in place of their sum.
    Count {
        faces: Condition,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Repeat {
    Once,
    UntilClear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Selection {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiceCondition")]
pub(crate) struct Condition {
    pub comparison: Comparison,
    pub face: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) enum Comparison {
    #[serde(rename = "<")]
    Below,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = "=")]
    Equal,
    #[serde(rename = ">=")]
    AtLeast,
    #[serde(rename = ">")]
    Above,
}

impl Comparison {
    pub fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::Below => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::AtLeast => left >= right,
            Self::Above => left > right,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Below => "<",
            Self::AtMost => "<=",
            Self::Equal => "=",
            Self::AtLeast => ">=",
            Self::Above => ">",
        }
    }
}

impl Condition {
    /// 1 if the value matches, and 0 if not.
    pub fn successes(self, value: i64) -> i64 {
        self.comparison.holds(value, self.face).into()
    }
}

impl Expression {
    pub fn new(start: u32, form: Form, end: u32) -> Self {
        Self { form, span: Derived(Span::new(start, end)) }
    }

    pub fn number(text: &str, span: Span) -> Self {
        Self::new(span.start, Form::Number { value: literal(text, span) }, span.end)
    }

    pub fn plain_dice(text: &str, count: Span, sides: Span) -> Self {
        let form = Form::Dice {
            count: Some(Box::new(Self::number(text, count))),
            sides: Sides::Numbered(literal(text, sides)),
            modifiers: Vec::new(),
        };
        Self::new(count.start, form, sides.end)
    }

    /// `label` includes its brackets.
    pub fn labelled(of: Self, text: &str, label: Span) -> Self {
        let (start, words) = (of.span.0.start, label.of(text).trim_matches(['[', ']']).trim());
        Self::new(start, Form::Labelled { of: Box::new(of), label: words.into() }, label.end)
    }

    pub fn sum(first: Self, rest: Vec<Term>) -> Self {
        match rest.last().map(|last| first.span.0.to(last.value.span.0)) {
            Some(span) => Self::new(span.start, Form::Sum { first: Box::new(first), rest }, span.end),
            None => first,
        }
    }

    pub fn product(first: Self, rest: Vec<Factor>) -> Self {
        match rest.last().map(|last| first.span.0.to(last.value.span.0)) {
            Some(span) => Self::new(span.start, Form::Product { first: Box::new(first), rest }, span.end),
            None => first,
        }
    }

    /// The terms of a sum with their written signs. Anything else is one term.
    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (Sign, &Self)> + Clone {
        let (first, rest) = match &self.form {
            Form::Sum { first, rest } => (&**first, rest.as_slice()),
            _ => (self, [].as_slice()),
        };
        std::iter::once((Sign::Plus, first)).chain(rest.iter().map(|term| (term.sign, &term.value)))
    }

    /// The terms with the signs that the classic dialect gives them.
    pub fn classic_terms(&self) -> impl Iterator<Item = (Sign, &Self)> + Clone {
        self.terms().scan(Sign::Plus, |running, (sign, value)| {
            *running = running.times(sign);
            Some((*running, value))
        })
    }

    /// The lowest and highest value of a term of a classic specifier.
    pub fn classic_range(&self) -> (i128, i128) {
        match &self.form {
            Form::Number { value } => (i128::from(*value), i128::from(*value)),
            Form::Dice { count: Some(count), sides: Sides::Numbered(sides), .. } => {
                let (count, _) = count.classic_range();
                (count, count * i128::from(*sides))
            }
            _ => (0, 0),
        }
    }
}
