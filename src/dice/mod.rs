//! Dice: the classic `rollDice` specifiers, a modern notation, seeded rolls and exact odds.
//!
//! ```
//! use lorec::dice::{Dice, Roller};
//!
//! let dice = Dice::parse("4d6kh3")?;
//! assert_eq!(dice.odds()?.mean().to_string(), "15869/1296");
//! assert!((3..=18).contains(&dice.roll(&mut Roller::new(7))?));
//! # Ok::<(), lorec::dice::DiceError>(())
//! ```

mod ambiguity;
mod die;
pub(crate) mod expression;
mod foreign;
mod lexer;
mod minus;
mod odds;
mod plan;
mod print;
mod roll;
mod roller;
pub(crate) mod rules;
mod syntax;
#[cfg(test)]
mod tests;

use std::ops::{Range, RangeInclusive};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use odds::{Fraction, Odds};
pub(crate) use roll::Transcript;
pub use roller::Roller;
pub(crate) use syntax::is_classic;

use crate::diagnostic::{Reporter, Rule};
use crate::source::Span;
use expression::Expression;
use plan::Plan;

/// What `rollDice` returns for an invalid specifier.
pub const BAD_ROLL_VALUE: i16 = i16::MIN;

/// How many extra rolls an exploding die gets at most, unless [`Notation`] says otherwise.
pub(crate) const DEFAULT_EXPLODE_DEPTH: u32 = 9;

/// Rolls a classic specifier as the original `rollDice` function does.
///
/// It gives [`BAD_ROLL_VALUE`] for an invalid specifier. The original's overflow is undocumented, so a
/// result that does not fit gives that too, as does a specifier with more than a million dice.
///
/// ```
/// use lorec::dice::{BAD_ROLL_VALUE, Roller, roll_dice};
///
/// let mut roller = Roller::new(1);
/// assert_eq!(roll_dice("3d1-2d1+4", &mut roller), -3);
/// assert_eq!(roll_dice("0d6", &mut roller), BAD_ROLL_VALUE);
/// ```
pub fn roll_dice(specifier: &str, roller: &mut Roller) -> i16 {
    let total =
        Notation::default().dialect(Dialect::Classic).parse(specifier).and_then(|dice| dice.roll(roller));
    total.ok().and_then(|total| total.try_into().ok()).unwrap_or(BAD_ROLL_VALUE)
}

/// A way to write dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Dialect {
    /// `rollDice`'s, in which a minus applies to everything after it.
    Classic,
    /// Ordinary arithmetic, with keep, drop, reroll, explode, successes and functions.
    Modern,
}

/// A dialect on the command line. It is a type apart, so that the public one owes nothing to clap.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum DialectName {
    /// rollDice's: a minus applies to everything after it
    Classic,
    /// Ordinary arithmetic, with keep, drop, reroll, explode, successes and functions
    Modern,
}

impl From<DialectName> for Dialect {
    fn from(name: DialectName) -> Self {
        match name {
            DialectName::Classic => Self::Classic,
            DialectName::Modern => Self::Modern,
        }
    }
}

/// How to read a specifier. By default a valid classic one is classic, and anything else is modern.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    pub(crate) dialect: Option<Dialect>,
    explode_depth: u32,
}

impl Default for Notation {
    fn default() -> Self {
        Self { dialect: None, explode_depth: DEFAULT_EXPLODE_DEPTH }
    }
}

impl Notation {
    /// Reads everything in this dialect.
    #[must_use]
    pub fn dialect(self, dialect: Dialect) -> Self {
        Self { dialect: Some(dialect), ..self }
    }

    /// Gives an exploding die at most this many extra rolls. The default is 9.
    #[must_use]
    pub fn explode_depth(self, explode_depth: u32) -> Self {
        Self { explode_depth, ..self }
    }

    /// Reads and checks a specifier.
    pub fn parse(self, specifier: &str) -> Result<Dice, DiceError> {
        let (dialect, expression) = syntax::parse(specifier, self.dialect)?;
        let mut warnings = Vec::new();
        let plan = plan::plan(&expression, dialect, self.explode_depth, &mut warnings)?;
        warnings.extend(minus::check(specifier, &expression, dialect, self.dialect.is_some()));
        if dialect == Dialect::Classic {
            warnings.extend(rules::check_sixteen_bits(&expression));
        } else {
            ambiguity::check(specifier, &expression, &mut warnings);
        }
        Ok(Dice { dialect, expression, plan, warnings })
    }
}

/// A checked specifier.
#[derive(Debug)]
pub struct Dice {
    dialect: Dialect,
    pub(crate) expression: Expression,
    plan: Plan,
    pub(crate) warnings: Vec<DiceError>,
}

impl Dice {
    /// Reads a specifier with the default [`Notation`].
    pub fn parse(specifier: &str) -> Result<Self, DiceError> {
        Notation::default().parse(specifier)
    }

    /// The dialect that it was read in.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The lowest and the highest result.
    pub fn range(&self) -> RangeInclusive<i64> {
        self.plan.lowest..=self.plan.highest
    }

    /// Fails only if there are too many dice to roll.
    pub fn roll(&self, roller: &mut Roller) -> Result<i64, DiceError> {
        roll::check_work(&self.plan, 1)?;
        Ok(roll::roll(&self.plan, roller, &mut None))
    }

    /// The exact distribution. Fails, before starting, if that would take too long.
    pub fn odds(&self) -> Result<Odds, DiceError> {
        odds::odds(&self.plan)
    }

    /// `count` rolls, each with every die shown.
    pub(crate) fn transcripts<'a>(
        &'a self,
        count: u32,
        roller: &'a mut Roller,
    ) -> Result<impl Iterator<Item = Transcript>, DiceError> {
        roll::check_work(&self.plan, count)?;
        Ok((0..count).map(|_| roll::transcribe(&self.plan, roller)))
    }

    pub(crate) fn explodes(&self) -> bool {
        self.plan.explodes
    }
}

/// Why a specifier cannot be read, rolled or worked out.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct DiceError {
    rule: &'static Rule,
    span: Span,
    message: String,
    help: Option<String>,
}

impl DiceError {
    /// The bytes of the specifier that are at fault.
    pub fn span(&self) -> Range<usize> {
        self.span.range()
    }

    fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        Self { rule, span, message: message.into(), help: None }
    }

    fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// For a specifier that begins at `offset` in the reporter's file.
    pub(crate) fn report(&self, offset: u32, reporter: &mut Reporter) {
        reporter.add(self.rule, self.span.shifted(offset), self.message.clone()).help =
            self.help.clone().map(Into::into);
    }
}
