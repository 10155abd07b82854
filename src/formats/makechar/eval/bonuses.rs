//! Named totals that effects add to and scale, and the record of how each number came about.

use std::collections::BTreeMap;
use std::fmt::Display;

use schemars::JsonSchema;
use serde::Serialize;

use crate::formats::makechar::ir::{Effect, Operation};
use crate::ir::Decimal;

/// Removes the error of binary fractions, so that a tie is a tie, and keeps the number finite.
pub(in crate::formats::makechar) fn exact(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { (value.clamp(-1e9, 1e9) * 1e6).round() / 1e6 + 0.0 }
}

pub(super) fn number(value: f64) -> Decimal {
    Decimal::nearest_float(exact(value))
}

pub(super) fn rounded_down(value: f64) -> i32 {
    exact(value).floor() as i32
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "MakeCharExplanation")]
pub(crate) struct Explanation {
    pub name: String,
    pub value: String,
    pub steps: Vec<String>,
}

#[derive(Debug, Default)]
pub(super) struct Ledger {
    pub explanations: Vec<Explanation>,
    pub combat_explanations: Vec<Explanation>,
    /// Numbers that rest on a table that could not be confirmed.
    pub unconfirmed: Vec<String>,
}

impl Ledger {
    pub fn record<T: Display>(&mut self, name: impl Into<String>, value: T, steps: Vec<String>) -> T {
        self.explanations.push(Explanation { name: name.into(), value: value.to_string(), steps });
        value
    }

    pub fn record_combat<T: Display>(&mut self, name: String, value: T, steps: Vec<String>) -> T {
        self.combat_explanations.push(Explanation { name, value: value.to_string(), steps });
        value
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::formats::makechar) struct Bonus {
    pub add: f64,
    pub factor: f64,
    steps: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::formats::makechar) struct Bonuses<'a>(pub BTreeMap<&'a str, Bonus>);

impl<'a> Bonuses<'a> {
    fn named(&mut self, name: &'a str) -> &mut Bonus {
        self.0.entry(name).or_insert(Bonus { add: 0.0, factor: 1.0, steps: Vec::new() })
    }

    pub fn apply(&mut self, effect: &'a Effect, times: i32, source: &str) {
        // Authors write `*.51` for one half, because MakeChar rounded exact halves badly.
        let amount = if effect.amount.value() == 0.51 && effect.operation == Operation::Multiply {
            0.5
        } else {
            effect.amount.value()
        };
        let (sign, factor) = match effect.operation {
            Operation::Add => return self.add(&effect.target.name, amount * f64::from(times), source),
            Operation::Multiply => ('*', amount),
            Operation::Divide if amount == 0.0 => return,
            Operation::Divide => ('/', amount.recip()),
        };
        let bonus = self.named(&effect.target.name);
        bonus.factor *= factor.powi(times);
        bonus.steps.push(format!("{sign}{} {} from {source}", exact(amount.powi(times)), effect.target.name));
    }

    pub fn add(&mut self, name: &'a str, amount: f64, source: &str) {
        let bonus = self.named(name);
        bonus.add += amount;
        bonus.steps.push(format!("{:+} {name} from {source}", exact(amount)));
    }

    pub fn total(&self, name: &str) -> f64 {
        self.0.get(name).map_or(0.0, |bonus| exact(bonus.add))
    }

    pub fn factor(&self, name: &str) -> f64 {
        self.0.get(name).map_or(1.0, |bonus| bonus.factor)
    }

    pub fn steps(&self, name: &str) -> Vec<String> {
        self.0.get(name).map(|bonus| bonus.steps.clone()).unwrap_or_default()
    }

    /// `base` scaled by the named bonuses, and then raised by them.
    pub fn applied(&self, base: f64, names: &[&str], steps: &mut Vec<String>) -> f64 {
        steps.extend(names.iter().flat_map(|name| self.steps(name)));
        let factor: f64 = names.iter().map(|name| self.factor(name)).product();
        exact(base * factor + names.iter().map(|name| self.total(name)).sum::<f64>())
    }
}
