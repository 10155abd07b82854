//! Checks an expression, and gives every part its range.

mod pool;

pub(super) use pool::{Keep, List, Pool};

use super::die::{Die, Faces};
use super::expression::*;
use super::rules::*;
use super::{Dialect, DiceError, odds};
use crate::ir::Text;
use crate::source::Span;

/// Every value fits a JSON number exactly.
const MAX_MAGNITUDE: i128 = 1_000_000_000_000_000;
/// For all the parts of one specifier whose values must be listed, in the units of [`odds::estimate`].
const MAX_WORK: f64 = 2e7;

/// The lowest and the highest value.
type Range = (i128, i128);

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
    List(Box<List>),
    Absolute(Box<Plan>),
    /// The sum of the left side and the negated right side, which is compared with zero.
    Comparison(Box<Plan>, Comparison),
    Labelled(Box<Plan>, Text),
}

pub(super) fn plan(
    expression: &Expression,
    dialect: Dialect,
    explode_depth: u32,
    warnings: &mut Vec<DiceError>,
) -> Result<Plan, DiceError> {
    Planner { dialect, explode_depth, warnings, work_left: MAX_WORK, explodes: false }.plan(expression)
}

struct Planner<'a> {
    dialect: Dialect,
    explode_depth: u32,
    warnings: &'a mut Vec<DiceError>,
    work_left: f64,
    explodes: bool,
}

impl Planner<'_> {
    fn plan(&mut self, expression: &Expression) -> Result<Plan, DiceError> {
        let span = expression.span.0;
        let planned = match &expression.form {
            Form::Number { value } => (Step::Constant(*value), (i128::from(*value), i128::from(*value))),
            Form::Dice { count, sides, modifiers } => self.pool(count.as_deref(), sides, modifiers, span)?,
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
            Form::Labelled { of, label } => {
                let inner = self.plan(of)?;
                let range = (inner.lowest.into(), inner.highest.into());
                (Step::Labelled(Box::new(inner), label.clone()), range)
            }
            Form::List { members, modifiers } => self.list(members, modifiers)?,
            Form::Call { function, arguments } => self.call(*function, arguments, span)?,
            Form::Comparison { left, comparison, right } => {
                self.comparison([left, right], *comparison, span)?
            }
        };
        self.finish(planned, span)
    }

    fn finish(&self, (step, range): (Step, Range), span: Span) -> Result<Plan, DiceError> {
        let (lowest, highest) = within_limit(range, span)?;
        Ok(Plan { step, span, lowest, highest, explodes: self.explodes })
    }

    fn sum<'e>(
        &mut self,
        terms: impl Iterator<Item = (Sign, &'e Expression)>,
        span: Span,
    ) -> Result<(Step, Range), DiceError> {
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
    ) -> Result<(Step, Range), DiceError> {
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
        self.work_left -= odds::estimate(divisor).work;
        if self.work_left < 0.0 {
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

    /// What a plan can give, in rising order. Fails if that would take long to work out.
    fn runs_of(&mut self, plan: &Plan) -> Result<Vec<Faces>, DiceError> {
        if plan.has_no_gaps() {
            return Ok(vec![Faces { lowest: plan.lowest, highest: plan.highest }]);
        }
        self.work_left -= odds::estimate(plan).work;
        if self.work_left < 0.0 {
            let message =
                "this is too large to work out which values it can have, and the result depends on that";
            return Err(DiceError::new(&DICE_TOO_LARGE, plan.span, message));
        }
        Ok(odds::possible_values(plan)
            .into_iter()
            .map(|value| Faces { lowest: value, highest: value })
            .collect())
    }

    /// The fewest and the most successes of one total.
    fn successes(&mut self, plan: &Plan, target: Condition) -> Result<Range, DiceError> {
        let mut range = extremes([plan.lowest, plan.highest].map(|end| target.successes(end).into()));
        if target.comparison == Comparison::Equal && plan.lowest < target.face && target.face < plan.highest {
            range.1 = self.runs_of(plan)?.iter().any(|run| run.contains(target.face)).into();
        }
        Ok(range)
    }

    fn comparison(
        &mut self,
        [left, right]: [&Expression; 2],
        comparison: Comparison,
        span: Span,
    ) -> Result<(Step, Range), DiceError> {
        let terms = self.sum([(Sign::Plus, left), (Sign::Minus, right)].into_iter(), span)?;
        let difference = self.finish(terms, span)?;
        let range = self.successes(&difference, Condition { comparison, face: 0 })?;
        Ok((Step::Comparison(Box::new(difference), comparison), range))
    }

    fn call(
        &mut self,
        function: Function,
        arguments: &[Expression],
        span: Span,
    ) -> Result<(Step, Range), DiceError> {
        let refusal = |message| DiceError::new(&DICE_SYNTAX, span, message);
        let which = match (function, arguments) {
            (Function::Abs, [only]) => return self.absolute(only),
            (Function::Abs, _) => return Err(refusal("`abs` takes one value")),
            (_, [_]) => {
                return Err(refusal("`min` and `max` need at least two values")
                    .with_help("for the highest or lowest die of a roll, write `3d6kh1` or `3d6kl1`"));
            }
            (Function::Min, _) => Selection::KeepLowest,
            (Function::Max, _) => Selection::KeepHighest,
        };
        let members = arguments.iter().map(|argument| self.plan(argument)).collect::<Result<_, _>>()?;
        self.finish_list(List {
            members,
            keep: Keep(Some((which, 1))),
            target: None,
            function: Some(function),
        })
    }

    fn absolute(&mut self, of: &Expression) -> Result<(Step, Range), DiceError> {
        let inner = self.plan(of)?;
        let mut range = extremes([inner.lowest, inner.highest].map(|end| end.abs().into()));
        if inner.lowest < 0 && inner.highest > 0 {
            for run in self.runs_of(&inner)? {
                range.0 = range.0.min(0.clamp(run.lowest, run.highest).abs().into());
            }
        }
        Ok((Step::Absolute(Box::new(inner)), range))
    }
}

impl Plan {
    /// True only if it can give every value in its range.
    fn has_no_gaps(&self) -> bool {
        match &self.step {
            Step::Constant(_) | Step::Comparison(..) => true,
            Step::Group(inner) | Step::Labelled(inner, _) => inner.has_no_gaps(),
            Step::Sum(terms) => terms.iter().all(|(_, term)| term.has_no_gaps()),
            Step::Pool(pool) => {
                pool.count.lowest == pool.count.highest && pool.dice.iter().all(Die::is_plain)
            }
            Step::Product(..) | Step::List(_) | Step::Absolute(_) => false,
        }
    }
}

fn extremes(values: impl IntoIterator<Item = i128>) -> Range {
    values
        .into_iter()
        .fold((i128::MAX, i128::MIN), |(lowest, highest), value| (lowest.min(value), highest.max(value)))
}

fn within_limit((lowest, highest): Range, span: Span) -> Result<(i64, i64), DiceError> {
    if lowest < -MAX_MAGNITUDE || highest > MAX_MAGNITUDE {
        return Err(DiceError::new(&DICE_TOO_LARGE, span, "this can be larger than the limit of 10^15"));
    }
    Ok((lowest as i64, highest as i64))
}
