//! Checks an expression, and gives every part its range.

use super::die::{Die, Faces};
use super::expression::*;
use super::rules::*;
use super::{Dialect, DiceError, odds};
use crate::diagnostic::counted;
use crate::source::Span;

/// Every value fits a JSON number exactly.
const MAX_MAGNITUDE: i128 = 1_000_000_000_000_000;
const MAX_SIDES: i64 = 1_000_000_000;
/// For all the divisors of one specifier whose ranges hold zero, in the units of [`odds::estimate`].
const DIVISOR_WORK: f64 = 2e7;

#[derive(Debug)]
pub(super) struct Plan {
    pub step: Step,
    pub span: Span,
    pub lowest: i64,
    pub highest: i64,
    pub explodes: bool,
}

#[derive(Debug)]
pub(super) enum Step {
    Constant(i64),
    Pool(Box<Pool>),
    /// Each sign applies to its own term.
    Sum(Vec<(Sign, Plan)>),
    Product(Box<Plan>, Vec<(Operator, Plan)>),
    Group(Box<Plan>),
}

#[derive(Debug)]
pub(super) struct Pool {
    pub count: Plan,
    pub die: Die,
    pub selection: Option<(Selection, i64)>,
}

impl Pool {
    /// How many of `rolled` dice count.
    pub fn kept(&self, rolled: i64) -> i64 {
        match self.selection {
            None => rolled,
            Some((Selection::KeepHighest | Selection::KeepLowest, count)) => count,
            Some((Selection::DropHighest | Selection::DropLowest, count)) => rolled - count,
        }
    }

    pub fn keeps_lowest(&self) -> bool {
        matches!(self.selection, Some((Selection::KeepLowest | Selection::DropHighest, _)))
    }
}

pub(super) fn plan(
    expression: &Expression,
    dialect: Dialect,
    explode_depth: u32,
    warnings: &mut Vec<DiceError>,
) -> Result<Plan, DiceError> {
    Planner { dialect, explode_depth, warnings, divisor_work: DIVISOR_WORK, explodes: false }.plan(expression)
}

struct Planner<'a> {
    dialect: Dialect,
    explode_depth: u32,
    warnings: &'a mut Vec<DiceError>,
    divisor_work: f64,
    explodes: bool,
}

impl Planner<'_> {
    fn plan(&mut self, expression: &Expression) -> Result<Plan, DiceError> {
        let span = expression.span.0;
        let (step, range) = match &expression.form {
            Form::Number { value } => (Step::Constant(*value), (i128::from(*value), i128::from(*value))),
            Form::Dice { count, sides, modifiers } => self.pool(count.as_deref(), *sides, modifiers, span)?,
            Form::Sum { .. } if self.dialect == Dialect::Classic => {
                self.sum(expression.classic_terms(), span)?
            }
            Form::Sum { .. } => self.sum(expression.terms(), span)?,
            Form::Negated { of } => self.sum([(Sign::Minus, &**of)].into_iter(), span)?,
            Form::Product { first, rest } => self.product(first, rest, span)?,
            Form::Group { of } => {
                let inner = self.plan(of)?;
                let range = (inner.lowest.into(), inner.highest.into());
                (Step::Group(Box::new(inner)), range)
            }
        };
        let (lowest, highest) = within_limit(range, span)?;
        Ok(Plan { step, span, lowest, highest, explodes: self.explodes })
    }

    fn sum<'e>(
        &mut self,
        terms: impl Iterator<Item = (Sign, &'e Expression)>,
        span: Span,
    ) -> Result<(Step, (i128, i128)), DiceError> {
        let (mut planned, mut range) = (Vec::new(), (0, 0));
        for (sign, term) in terms {
            let term = self.plan(term)?;
            let ends = extremes([term.lowest, term.highest].map(|end| sign.apply(end).into()));
            range = (range.0 + ends.0, range.1 + ends.1);
            within_limit(range, span.to(term.span))?;
            planned.push((sign, term));
        }
        Ok((Step::Sum(planned), range))
    }

    fn product(
        &mut self,
        first: &Expression,
        rest: &[Factor],
        span: Span,
    ) -> Result<(Step, (i128, i128)), DiceError> {
        let first = self.plan(first)?;
        let (mut planned, mut range) = (Vec::new(), (first.lowest, first.highest));
        for Factor { operator, value } in rest {
            let factor = self.plan(value)?;
            let mut ends = vec![factor.lowest, factor.highest];
            if *operator == Operator::Over && (factor.lowest..=factor.highest).contains(&0) {
                ends.extend(self.nearest_to_zero(&factor)?);
            }
            let corners =
                ends.iter().flat_map(|&right| [range.0, range.1].map(|left| operator.apply(left, right)));
            range = within_limit(extremes(corners), span.to(factor.span))?;
            planned.push((*operator, factor));
        }
        Ok((Step::Product(Box::new(first), planned), (range.0.into(), range.1.into())))
    }

    /// The values on either side of zero, for a divisor such as `2*1d2-3` that skips it.
    fn nearest_to_zero(&mut self, divisor: &Plan) -> Result<[i64; 2], DiceError> {
        let refusal = |message| DiceError::new(&ZERO_DIVISOR, divisor.span, message);
        if divisor.lowest == 0 || divisor.highest == 0 {
            return Err(refusal("this divisor can be zero"));
        }
        self.divisor_work -= odds::estimate(divisor).work;
        if self.divisor_work < 0.0 {
            return Err(refusal(
                "this divisor's range holds zero, and it is too large to prove that it never is",
            ));
        }
        let values = odds::possible_values(divisor);
        match values.binary_search(&0).map_err(|above| values.get(above.wrapping_sub(1)..=above)) {
            Err(Some(&[below, above])) => Ok([below, above]),
            _ => Err(refusal("this divisor can be zero")),
        }
    }

    fn pool(
        &mut self,
        count: Option<&Expression>,
        sides: Sides,
        modifiers: &[Modifier],
        span: Span,
    ) -> Result<(Step, (i128, i128)), DiceError> {
        let one = Expression::new(span.start, Form::Number { value: 1 }, span.start);
        let count = self.plan(count.unwrap_or(&one))?;
        if matches!(count.step, Step::Constant(0)) {
            return Err(DiceError::new(&IMPOSSIBLE_DICE, count.span, "the number of dice cannot be zero"));
        }
        if count.lowest < 0 {
            return Err(DiceError::new(
                &IMPOSSIBLE_DICE,
                count.span,
                format!("the number of dice can be as low as {}", count.lowest),
            ));
        }
        let sides_span =
            Span::new(count.span.end + 1, modifiers.first().map_or(span.end, |first| first.span.0.start));
        let mut pool = Pool { count, die: Die::plain(faces(sides, sides_span)?), selection: None };
        self.modify(&mut pool, modifiers)?;

        let (die, counts) = (pool.die.range(), [pool.count.lowest, pool.count.highest]);
        within_limit(die, span)?;
        let range = extremes(
            counts
                .into_iter()
                .flat_map(|rolled| [die.0, die.1].map(|end| end * i128::from(pool.kept(rolled)))),
        );
        Ok((Step::Pool(Box::new(pool)), range))
    }

    /// Rerolling comes first, then exploding, then keeping, in whatever order they are written.
    fn modify(&mut self, pool: &mut Pool, modifiers: &[Modifier]) -> Result<(), DiceError> {
        let stage = |modifier: &Modifier| match modifier.action {
            Action::Reroll { .. } => (0, "reroll"),
            Action::Explode { .. } => (1, "explosion"),
            Action::Select { .. } => (2, "keep or drop"),
        };
        let mut in_order = modifiers.to_vec();
        in_order.sort_by_key(stage);
        let mut previous = None;
        for modifier in &in_order {
            let (span, (_, what)) = (modifier.span.0, stage(modifier));
            if previous.replace(what) == Some(what) {
                return Err(DiceError::new(
                    &IMPOSSIBLE_DICE,
                    span,
                    format!("these dice already have one {what}"),
                ));
            }
            let die = &mut pool.die;
            let (matches_none, matches_all) = match modifier.action {
                Action::Reroll { repeat, faces } => {
                    (die.repeat, die.rerolls) = (repeat, die.faces.matching(faces));
                    (die.rerolls.count() == 0, die.rerolls == die.faces)
                }
                Action::Explode { faces } => {
                    let highest = die.standing().last().map_or(0, |run| run.highest);
                    die.explodes = die.faces.matching(
                        faces.unwrap_or(Condition { comparison: Comparison::Equal, face: highest }),
                    );
                    let is_idle = die.standing_and_exploding().next().is_none();
                    die.depth = if is_idle { 0 } else { self.explode_depth };
                    self.explodes |= !is_idle;
                    (is_idle, die.standing_and_final().next().is_none())
                }
                Action::Select { which, count } => {
                    pool.selection = Some((which, selected(which, count.unwrap_or(1), &pool.count, span)?));
                    (false, false)
                }
            };
            if matches_all {
                return Err(DiceError::new(
                    &ENDLESS_DICE,
                    span,
                    format!("this {what} matches every face, so it would never end"),
                ));
            }
            if matches_none {
                let warning = DiceError::new(
                    &IDLE_MODIFIER,
                    span,
                    format!("this {what} matches no face, so it does nothing"),
                );
                self.warnings.push(if what == "explosion" {
                    warning.with_help("to multiply, write `*`")
                } else {
                    warning
                });
            }
        }
        Ok(())
    }
}

fn faces(sides: Sides, span: Span) -> Result<Faces, DiceError> {
    match sides {
        Sides::Named(NamedSides::Fate) => Ok(Faces { lowest: -1, highest: 1 }),
        Sides::Named(NamedSides::Percentile) => Ok(Faces { lowest: 1, highest: 100 }),
        Sides::Numbered(..1) => Err(DiceError::new(&IMPOSSIBLE_DICE, span, "a die cannot have zero sides")),
        Sides::Numbered(highest @ 1..=MAX_SIDES) => Ok(Faces { lowest: 1, highest }),
        Sides::Numbered(_) => {
            Err(DiceError::new(&DICE_TOO_LARGE, span, "a die has more than the limit of a billion sides"))
        }
    }
}

fn selected(which: Selection, count: i64, rolled: &Plan, span: Span) -> Result<i64, DiceError> {
    let verb = if matches!(which, Selection::KeepHighest | Selection::KeepLowest) { "keep" } else { "drop" };
    if count > rolled.lowest {
        let fewest = if rolled.lowest == rolled.highest { "only" } else { "as few as" };
        let message =
            format!("cannot {verb} {count} of {fewest} {}", counted(rolled.lowest as usize, "roll"));
        return Err(DiceError::new(&IMPOSSIBLE_DICE, span, message));
    }
    Ok(count)
}

fn extremes(values: impl IntoIterator<Item = i128>) -> (i128, i128) {
    values
        .into_iter()
        .fold((i128::MAX, i128::MIN), |(lowest, highest), value| (lowest.min(value), highest.max(value)))
}

fn within_limit((lowest, highest): (i128, i128), span: Span) -> Result<(i64, i64), DiceError> {
    if lowest < -MAX_MAGNITUDE || highest > MAX_MAGNITUDE {
        return Err(DiceError::new(&DICE_TOO_LARGE, span, "this can be larger than the limit of 10^15"));
    }
    Ok((lowest as i64, highest as i64))
}
