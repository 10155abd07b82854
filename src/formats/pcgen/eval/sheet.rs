//! An evaluated item, for a person or a script.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::appraisal::{Setting, Step};
use super::character::explain::location;
use super::{Appraisal, Item, Refusal, Surroundings};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{Resolved, World};
use crate::formats::pcgen::lower::value::formula::lone_formula;

/// A result. In JSON a whole number has no fraction, and what is not finite is a string.
#[derive(Clone, Copy, Debug, PartialEq, JsonSchema)]
#[schemars(rename = "PcgenAmount", transparent)]
pub(crate) struct Amount(#[schemars(with = "AmountJson")] f64);

#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
#[expect(dead_code, reason = "it only describes what `Amount` writes")]
enum AmountJson {
    Finite(f64),
    NotFinite(String),
}

impl Amount {
    pub fn value(self) -> f64 {
        self.0
    }
}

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

/// What `convert` says of an item. There are none for other objects, or for an item that cannot be worked out.
#[derive(Default)]
pub(crate) struct Totals {
    pub cost: Option<Amount>,
    pub weight: Option<Amount>,
    pub needs_character: Vec<String>,
}

impl Totals {
    pub fn of<'a>(world: &'a World<'a>, object: &Resolved<'a>) -> Self {
        if object.object.is_none_or(|object| object.kind != FileKind::Equipment) {
            return Self::default();
        }
        let Ok(item) = Item::new(world, object.clone()) else { return Self::default() };
        if item.check_inputs().is_err() {
            return Self::default();
        }
        let alone = Surroundings::default();
        let appraisal = Appraisal::new(&item, &alone);
        let (cost, weight) = (appraisal.cost().into(), appraisal.weight().into());
        Self { cost: Some(cost), weight: Some(weight), needs_character: appraisal.into_needs() }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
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

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Part {
    /// `cost`, `weight`, or the name of a variable.
    pub of: String,
    pub amount: Amount,
    pub reason: String,
    /// `FILE:LINE`.
    pub source: Option<String>,
}

impl ItemSheet {
    pub(crate) fn new(appraisal: &Appraisal) -> Result<Self, Refusal> {
        let item = appraisal.item;
        if let Some(key) = item.unknown_eqmod {
            return Err(super::item::unknown(item.world, FileKind::EquipMod, key));
        }
        let variables = appraisal
            .all_variables()
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value.into()))
            .collect();
        if let Some((name, reason, _)) = appraisal.cycle() {
            return Err(Refusal::Endless(name.to_owned(), reason));
        }
        let (cost, weight, properties) =
            (appraisal.cost().into(), appraisal.weight().into(), appraisal.properties());
        let part = |step: Step| {
            let source = step.place.as_ref().map(location);
            Part { of: step.of, amount: step.amount.into(), reason: step.reason, source }
        };
        let eqmod = |attached: &super::Attached| {
            let mut text = attached.eqmod.key().to_owned();
            for choice in &attached.choices {
                text += &format!("|{}", choice.substitute());
            }
            text
        };
        Ok(Self {
            key: item.own.key().to_owned(),
            name: item.name.to_owned(),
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
    /// The SPROP texts whose prerequisites pass.
    fn properties(&self) -> Vec<String> {
        let mut properties = Vec::new();
        for (holder, choices) in self.item.holders() {
            let chosen: Vec<_> = choices.iter().map(|choice| choice.text.replace('=', " ")).collect();
            let chosen = chosen.join(", ");
            for field in holder.tagged(TagId::SPROP) {
                let setting = Setting { choice: Some(&chosen), ..Setting::plain(field.file) };
                properties.extend(field.value().and_then(|value| self.property_text(value, setting)));
            }
        }
        properties
    }

    /// Each `%` prints the next argument.
    fn property_text(&self, value: &Value, setting: Setting) -> Option<String> {
        let arguments = value.items_of("arguments");
        if !arguments
            .iter()
            .filter_map(Value::prerequisite)
            .all(|prerequisite| self.tester(setting).passes(prerequisite))
        {
            return None;
        }
        let mut numbers = arguments.iter().filter_map(|argument| match argument {
            Value::Formula(formula) => Some(self.formula_in(formula, setting)),
            Value::Text(stand_in) => Some(self.formula_in(&lone_formula(stand_in), setting)),
            _ => None,
        });
        let text = value.member("text")?.text()?.replace("%CHOICE", setting.choice.unwrap_or_default());
        let mut filled = String::new();
        for piece in text.split_inclusive('%') {
            if let Some(before) = piece.strip_suffix('%')
                && let Some(number) = numbers.next()
            {
                filled += &format!("{before}{}", Amount::from(number.trunc()));
            } else {
                filled += piece;
            }
        }
        Some(filled)
    }
}

impl ItemSheet {
    /// The cost, the weight and each equipment variable.
    pub fn totals(&self) -> impl Iterator<Item = (&str, Amount)> {
        let variables = self.variables.iter().map(|(name, value)| (name.as_str(), *value));
        [("cost", self.cost), ("weight", self.weight)].into_iter().chain(variables)
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.name.clone()];
        for (label, list) in [("types", &self.types), ("eqmods", &self.eqmods)] {
            if !list.is_empty() {
                lines.push(format!("  {label}: {}", list.join(", ")));
            }
        }
        lines.extend(self.properties.iter().map(|text| format!("  property: {text}")));
        if self.plus.value() != 0.0 {
            lines.push(format!("  plus: {}", self.plus));
        }
        for (name, total) in self.totals() {
            lines.push(format!("{name} = {total}"));
            for part in self.breakdown.iter().filter(|part| part.of == name) {
                let source = part.source.as_ref().map(|source| format!("  ({source})")).unwrap_or_default();
                lines.push(format!("  {:>8}  {}{source}", part.amount, part.reason));
            }
        }
        lines
    }
}
