//! Exact distributions.

#![allow(clippy::indexing_slicing, reason = "each vector is sized for the range of values that indexes it")]

mod estimate;
mod fraction;
mod list;
mod pool;
mod weights;

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use dashu_int::{IBig, UBig};
use rayon::prelude::*;

pub(super) use estimate::estimate;
pub use fraction::Fraction;

use super::DiceError;
use super::expression::Sign;
use super::plan::{Plan, Step};
use super::rules::DICE_TOO_LARGE;
use fraction::Denominator;
use weights::Weights;

/// Every possible result of a roll, with its exact probability.
#[derive(Debug)]
pub struct Odds(Weights);

impl Odds {
    /// In how many ways each result comes up, and how many ways there are in all.
    pub(crate) fn into_ways(self) -> (Vec<(i64, UBig)>, UBig) {
        (self.0.outcomes, self.0.total)
    }

    /// Each possible result and its probability, from the lowest up.
    pub fn outcomes(&self) -> Vec<(i64, Fraction)> {
        let total = Denominator::new(&self.0.total);
        self.0.outcomes.par_iter().map(|(value, ways)| (*value, total.under(ways))).collect()
    }

    /// The probability of a result within `range`, such as `15..`.
    pub fn chance(&self, range: impl RangeBounds<i64>) -> Fraction {
        let ways: UBig =
            self.0.outcomes.iter().filter(|(value, _)| range.contains(value)).map(|(_, ways)| ways).sum();
        Fraction::reduced(ways.into(), self.0.total.clone())
    }

    /// The probability that this roll is higher than an independent one, equal to it, and lower.
    pub(crate) fn against(&self, other: &Self) -> [Fraction; 3] {
        let (mut higher, mut equal, mut below) = (UBig::ZERO, UBig::ZERO, UBig::ZERO);
        let mut theirs = other.0.outcomes.iter().peekable();
        for (value, ways) in &self.0.outcomes {
            while let Some((_, their_ways)) = theirs.next_if(|(their_value, _)| their_value < value) {
                below += their_ways;
            }
            higher += ways * &below;
            if let Some((_, their_ways)) = theirs.peek().filter(|(their_value, _)| their_value == value) {
                equal += ways * their_ways;
            }
        }
        let total = &self.0.total * &other.0.total;
        let lower = &total - &higher - &equal;
        [higher, equal, lower].map(|ways| Fraction::reduced(ways.into(), total.clone()))
    }

    /// The average result.
    pub fn mean(&self) -> Fraction {
        Fraction::reduced(self.moment(1), self.0.total.clone())
    }

    /// The square of the standard deviation.
    pub fn variance(&self) -> Fraction {
        Fraction::reduced(self.moment(2) * &self.0.total - self.moment(1).pow(2), self.0.total.sqr())
    }

    /// Probabilities as floating-point numbers, which is far quicker than reducing them.
    pub(crate) fn approximate(&self) -> Vec<(i64, f64)> {
        self.0.outcomes.iter().map(|(value, ways)| (*value, fraction::ratio(ways, &self.0.total))).collect()
    }

    fn moment(&self, power: u32) -> IBig {
        self.0.outcomes.iter().map(|(value, ways)| IBig::from(i128::from(*value).pow(power)) * ways).sum()
    }
}

pub(super) fn odds(plan: &Plan) -> Result<Odds, DiceError> {
    match estimate(plan).refusal() {
        None => Ok(Odds(weigh(plan))),
        Some(reason) => {
            let error = DiceError::new(
                &DICE_TOO_LARGE,
                plan.span,
                format!("the exact odds are too large to work out: {reason}"),
            );
            Err(if plan.explodes {
                error.with_help("use fewer or smaller dice, or a lower explosion depth")
            } else {
                error
            })
        }
    }
}

pub(super) fn possible_values(plan: &Plan) -> Vec<i64> {
    weigh(plan).outcomes.into_iter().map(|(value, _)| value).collect()
}

fn weigh(plan: &Plan) -> Weights {
    match &plan.step {
        Step::Constant(value) => Weights::certain(*value),
        Step::Group(inner) | Step::Labelled(inner, _) => weigh(inner),
        Step::Absolute(inner) => weigh(inner).mapped(i64::abs),
        Step::Comparison(difference, comparison) => {
            weigh(difference).mapped(|value| comparison.holds(value, 0).into())
        }
        Step::List(list) => list::weigh(list, list.members.iter().map(weigh).collect()),
        Step::Pool(pool) => pool::weigh(pool, &weigh(&pool.count), pool.sides.as_ref().map(weigh)),
        Step::Product(first, rest) => rest.iter().fold(weigh(first), |left, (operator, right)| {
            left.combined(&weigh(right), |left, right| operator.apply(left, right) as i64)
        }),
        Step::Sum(terms) => {
            let Gathered { shift, plain_dice, others } = gather(terms);
            let plain = plain_dice.into_iter().map(|(sides, count)| pool::sum_of_plain_dice(count, sides));
            let others = others
                .into_iter()
                .map(|(sign, term)| if sign == Sign::Plus { weigh(term) } else { weigh(term).negated() });
            in_pairs(plain.chain(others).collect(), |a, b| a.plus(&b))
                .unwrap_or(Weights::certain(0))
                .shifted(shift)
        }
    }
}

/// A sum with its like terms brought together, so that `1d6+1d6+…` costs no more than one pool.
struct Gathered<'a> {
    shift: i128,
    /// By their sides, how many dice numbered from zero there are.
    plain_dice: BTreeMap<i64, i64>,
    others: Vec<(Sign, &'a Plan)>,
}

fn gather(terms: &[(Sign, Plan)]) -> Gathered<'_> {
    let mut gathered = Gathered { shift: 0, plain_dice: BTreeMap::new(), others: Vec::new() };
    for (sign, term) in terms {
        match &term.step {
            Step::Constant(_) => {}
            // A plain die is symmetric, so subtracting it is adding it and shifting.
            Step::Pool(pool)
                if pool.dice[0].is_plain()
                    && pool.sides.is_none()
                    && pool.keep.0.is_none()
                    && matches!(pool.count.step, Step::Constant(_)) =>
            {
                let count = gathered.plain_dice.entry(pool.dice[0].faces.count()).or_default();
                *count = count.saturating_add(pool.count.lowest);
            }
            _ => {
                gathered.others.push((*sign, term));
                continue;
            }
        }
        gathered.shift += i128::from(if *sign == Sign::Plus { term.lowest } else { -term.highest });
    }
    gathered
}

/// Joins neighbours until one is left, which keeps the operands of a long sum the same size.
fn in_pairs<T>(mut parts: Vec<T>, join: impl Fn(T, T) -> T) -> Option<T> {
    while parts.len() > 1 {
        let mut remaining = parts.into_iter();
        let next_pair = || {
            let first = remaining.next()?;
            Some(match remaining.next() {
                Some(second) => join(first, second),
                None => first,
            })
        };
        parts = std::iter::from_fn(next_pair).collect();
    }
    parts.pop()
}
