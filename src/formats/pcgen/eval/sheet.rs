//! An evaluated item, for a person or a script.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Serialize, Serializer};

use super::super::kind::FileKind;
use super::{Appraisal, Refusal, parts};

/// A result. In JSON a whole number has no fraction, and what is not finite is a string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Amount(f64);

impl From<f64> for Amount {
    /// Sums of decimal prices leave binary dust, which PCGen's decimal arithmetic does not.
    fn from(value: f64) -> Self {
        Self(format!("{value:.12e}").parse().unwrap_or(value) + 0.0)
    }
}

impl From<f32> for Amount {
    fn from(value: f32) -> Self {
        Self(value.to_string().parse().unwrap_or(f64::NAN) + 0.0)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.0.to_string().replace("inf", "Infinity"))
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            value if !value.is_finite() => serializer.collect_str(self),
            value if value.fract() == 0.0 && value.abs() < 1e15 => serializer.serialize_i64(value as i64),
            value => serializer.serialize_f64(value),
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct ItemSheet {
    pub key: String,
    pub name: String,
    pub cost: Amount,
    pub weight: Amount,
    pub plus: Amount,
    pub types: Vec<String>,
    /// Each as `KEY|choice`.
    pub eqmods: Vec<String>,
    pub variables: BTreeMap<String, Amount>,
    /// The SPROP texts whose prerequisites pass.
    pub properties: Vec<String>,
    pub breakdown: Vec<Part>,
    /// Terms and prerequisites that only a whole character can answer. They counted as 0, or as not met.
    pub needs_character: BTreeSet<String>,
    pub warnings: BTreeSet<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Part {
    /// `cost`, `weight`, or the name of a variable.
    pub of: String,
    pub amount: Amount,
    pub reason: String,
    /// `FILE:LINE`.
    pub source: Option<String>,
}

impl ItemSheet {
    pub(super) fn new(appraisal: &Appraisal) -> Result<Self, Refusal> {
        let item = appraisal.item;
        if let Some(key) = item.unknown_eqmod {
            return Err(super::item::unknown(item.world, FileKind::EquipMod, key));
        }
        let variables = appraisal
            .all_variables()
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value.into()))
            .collect();
        if let Some((name, _)) = appraisal.cycle() {
            return Err(Refusal::Cycle(name.to_owned()));
        }
        let (cost, weight, properties) =
            (appraisal.cost().into(), appraisal.weight().into(), appraisal.properties());
        let part = |step: super::appraisal::Step| {
            let source = step
                .place
                .map(|place| format!("{}:{}", place.source.name, place.source.line_number(place.span.start)));
            Part { of: step.of, amount: step.amount.into(), reason: step.reason, source }
        };
        let eqmod = |attached: &super::Attached| {
            attached
                .choices
                .iter()
                .fold(attached.eqmod.object.key.to_owned(), |text, choice| format!("{text}|{choice}"))
        };
        Ok(Self {
            key: item.own.object.key.to_owned(),
            name: item.own.object.name.to_owned(),
            cost,
            weight,
            plus: item.plus(true).into(),
            types: item.types(true).into_iter().map(str::to_owned).collect(),
            eqmods: item.eqmods.iter().map(eqmod).collect(),
            variables,
            properties,
            breakdown: appraisal.steps.take().into_iter().map(part).collect(),
            needs_character: appraisal.needs_character.take(),
            warnings: appraisal
                .warnings
                .take()
                .into_iter()
                .chain(appraisal.lost_bonuses().into_iter().map(|(message, _)| message))
                .collect(),
        })
    }
}

impl Appraisal<'_, '_> {
    /// In a SPROP, each `%` prints the next argument.
    fn properties(&self) -> Vec<String> {
        let eqmods = self.item.eqmods.iter().map(|attached| (&attached.eqmod, attached.choices.join(", ")));
        let mut properties = Vec::new();
        for (holder, chosen) in [(&self.item.own, String::new())].into_iter().chain(eqmods) {
            for value in holder.values("SPROP") {
                let value = value.replace("%CHOICE", &chosen.replace('|', " "));
                let all = parts(&value, b'|');
                let Some((text, rest)) = all.split_first() else { continue };
                let (tests, arguments): (Vec<&str>, Vec<&str>) =
                    rest.iter().partition(|part| super::eqvar::is_trailer(part));
                if tests.iter().all(|test| self.passes(test)) {
                    let mut values = arguments
                        .iter()
                        .map(|formula| Amount::from(self.formula(formula).trunc()).to_string());
                    let fill = |piece: &str| match piece
                        .strip_suffix('%')
                        .and_then(|before| Some((before, values.next()?)))
                    {
                        Some((before, value)) => format!("{before}{value}"),
                        None => piece.to_owned(),
                    };
                    properties.push(text.split_inclusive('%').map(fill).collect());
                }
            }
        }
        properties
    }
}
