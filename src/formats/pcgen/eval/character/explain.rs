//! Traces a number to the lines of data that made it.

use std::collections::{BTreeSet, VecDeque};

use schemars::JsonSchema;
use serde::Serialize;

use super::bonuses::Entry;
use super::numbers::Quantity;
use super::{Character, Gap};
use crate::diagnostic::Place;
use crate::formats::pcgen::eval::Amount;
use crate::formats::pcgen::link::FieldRef;

/// A field of the data, with the key of the object that has it.
#[derive(Clone)]
pub(crate) struct DataLine {
    pub owner: String,
    pub text: String,
    pub place: Place,
}

impl DataLine {
    pub(super) fn new(owner: &str, at: FieldRef) -> Self {
        Self { owner: owner.to_owned(), text: at.written().to_owned(), place: at.place() }
    }
}

/// `FILE:LINE`.
pub(crate) fn location(place: &Place) -> String {
    format!("{}:{}", place.source.name, place.source.line_number(place.span.start))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub(crate) enum Effect {
    Counts,
    /// A higher bonus of the same type counts in its place.
    Outranked,
    /// Its prerequisites are not met.
    Off,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "PcgenStep")]
pub(crate) struct Step {
    /// `None` for a bonus that is off.
    pub amount: Option<Amount>,
    pub effect: Effect,
    pub reason: String,
    /// `FILE:LINE`.
    pub source: Option<String>,
}

/// One number, and the steps that add up to it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PcgenExplanation")]
pub(crate) struct Explanation {
    pub name: String,
    pub value: String,
    pub steps: Vec<Step>,
    pub gaps: BTreeSet<Gap>,
    /// Every field that it read, and those that granted their objects.
    #[serde(skip)]
    pub lines: Vec<DataLine>,
}

pub(super) struct Trace<'a> {
    records_steps: bool,
    steps: Vec<Step>,
    inputs: Vec<Quantity<'a>>,
    lines: Vec<DataLine>,
}

impl<'a> Character<'a> {
    /// The number first, and then each number that it depends on, once.
    pub fn explain(&self, quantity: &Quantity<'a>) -> Vec<Explanation> {
        let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
        let mut pending = VecDeque::from([quantity.clone()]);
        while let Some(quantity) = pending.pop_front() {
            let name = self.label(&quantity);
            if !seen.insert((name.clone(), matches!(quantity, Quantity::Variable(_)))) {
                continue;
            }
            let (value, gaps) = self.with_gaps(None, || self.shown(&quantity));
            self.trace.replace(Some(Trace {
                records_steps: true,
                steps: Vec::new(),
                inputs: Vec::new(),
                lines: Vec::new(),
            }));
            self.work_out(&quantity);
            if let Some(Trace { steps, inputs, lines, .. }) = self.trace.take() {
                pending.extend(inputs);
                all.push(Explanation { name, value, steps, gaps, lines });
            }
        }
        all
    }

    /// The way for one number to ask for another.
    pub fn read(&self, quantity: &Quantity<'a>) -> f64 {
        self.record(|trace| trace.inputs.push(quantity.clone()));
        self.untraced(|| self.work_out(quantity))
    }

    /// Reads a number that is one step of the number at hand.
    pub(super) fn add(&self, quantity: &Quantity<'a>) -> f64 {
        self.step(self.read(quantity), || self.label(quantity))
    }

    pub(super) fn is_tracing(&self) -> bool {
        self.trace.borrow().is_some()
    }

    fn record(&self, change: impl FnOnce(&mut Trace<'a>)) {
        if let Some(trace) = &mut *self.trace.borrow_mut() {
            change(trace);
        }
    }

    pub(super) fn untraced<T>(&self, work_out: impl FnOnce() -> T) -> T {
        let trace = self.trace.take();
        let value = work_out();
        self.trace.replace(trace);
        value
    }

    /// What `work_out` reads is recorded, but not as steps of the number at hand.
    pub(super) fn without_steps<T>(&self, work_out: impl FnOnce() -> T) -> T {
        let mut outer = false;
        self.record(|trace| outer = std::mem::take(&mut trace.records_steps));
        let value = work_out();
        self.record(|trace| trace.records_steps = outer);
        value
    }

    /// Works out again a value that is remembered, only to record what it reads.
    pub(super) fn trace_inputs<T>(&self, work_out: impl FnOnce() -> T) {
        if self.trace.borrow().as_ref().is_some_and(|trace| trace.records_steps) {
            self.without_steps(work_out);
        }
    }

    fn push_step(&self, step: impl FnOnce() -> Step) {
        if self.trace.borrow().as_ref().is_some_and(|trace| trace.records_steps) {
            let step = step();
            self.record(|trace| trace.steps.push(step));
        }
    }

    /// Gives the amount back.
    pub(super) fn step(&self, amount: f64, reason: impl FnOnce() -> String) -> f64 {
        if amount != 0.0 {
            self.push_step(|| Step {
                amount: Some(amount.into()),
                effect: Effect::Counts,
                reason: reason(),
                source: None,
            });
        }
        amount
    }

    /// For an amount that a field gives.
    pub(super) fn step_at(&self, amount: f64, at: FieldRef<'a>) -> f64 {
        if !self.is_tracing() {
            return amount;
        }
        let has_field = |parts: &[FieldRef]| parts.iter().any(|own| own.address() == at.address());
        if let Some(holder) =
            self.held.holders.iter().position(|holder| has_field(&holder.parts.resolved.fields))
        {
            return self.step_by(amount, holder, at);
        }
        let skill = self.game.skills.iter().find(|skill| has_field(&skill.resolved.fields));
        self.push_line(
            DataLine::new(skill.map_or("", |skill| skill.resolved.key()), at),
            Some(amount),
            Effect::Counts,
        );
        amount
    }

    /// The same, where the position of the field's holder is known.
    pub(super) fn step_by(&self, amount: f64, holder: usize, at: FieldRef<'a>) -> f64 {
        self.trace_field(holder, at, Some(amount), Effect::Counts);
        amount
    }

    /// `amount` is `None` for a bonus that is off, and else says whether it counts.
    pub(super) fn trace_entry(&self, entry: &Entry<'a>, amount: Option<(f64, bool)>) {
        let Some(holder) =
            self.held.holders.get(entry.holder).filter(|holder| holder.is_held && self.is_tracing())
        else {
            return;
        };
        let effect = match amount {
            Some((_, true)) => Effect::Counts,
            Some((_, false)) => Effect::Outranked,
            None => Effect::Off,
        };
        self.trace_field(entry.holder, entry.at, amount.map(|(amount, _)| amount), effect);
        self.trace_inputs(|| {
            if entry.bonus.prerequisites().all(|test| self.passes(test, holder, holder.setting(entry.at))) {
                self.written_amount(entry, holder);
            }
        });
    }

    pub(super) fn trace_line(&self, owner: &str, at: FieldRef) {
        self.record(|trace| trace.lines.push(DataLine::new(owner, at)));
    }

    fn trace_field(&self, holder: usize, at: FieldRef<'a>, amount: Option<f64>, effect: Effect) {
        let Some(holder) = self.held.holders.get(holder).filter(|_| self.is_tracing()) else { return };
        let place = holder.place.map_or_else(|| at.place(), Place::clone);
        self.push_line(DataLine { place, ..DataLine::new(holder.key, at) }, amount, effect);
        let mut route = holder.granted_by;
        while let Some((granter, at)) =
            route.and_then(|(position, at)| Some((self.held.holders.get(position)?, at)))
        {
            self.trace_line(granter.key, at);
            route = granter.granted_by;
        }
    }

    fn push_line(&self, line: DataLine, amount: Option<f64>, effect: Effect) {
        self.push_step(|| Step {
            amount: amount.map(Amount::from),
            effect,
            reason: format!("{} {}", line.owner, line.text),
            source: Some(location(&line.place)),
        });
        self.record(|trace| trace.lines.push(line));
    }
}
