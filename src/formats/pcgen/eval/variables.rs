//! An item's equipment variables.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::bonus::{self, Held};
use super::{Appraisal, Item};
use crate::diagnostic::{Place, Quoted};
use crate::formats::pcgen::ir::bonus::BonusTarget;
use crate::formats::pcgen::ir::formula::Formula;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::link::FieldRef;

/// Each link of a chain of variables takes stack.
const MAX_CHAIN: usize = 32;

/// Why a variable has no value. It reads as the end of a sentence about the variable.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Endless {
    #[error("depends on itself")]
    Cycle,
    #[error("is past the limit of {MAX_CHAIN} variables that use each other")]
    LongChain,
}

/// A targeted bonus, with the amount that it comes to where it is held.
#[derive(Clone)]
pub(crate) struct Granted<'a> {
    pub(super) held: Held<'a>,
    pub amount: f64,
}

/// A `DEFINE:EQVAR` where it stands.
struct Start<'a> {
    name: &'a str,
    formula: &'a Formula,
    holder: &'a str,
    field: FieldRef<'a>,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Unread,
    Reading,
    Read(f32),
}

#[derive(Default)]
struct Variable<'a> {
    starts: Vec<Start<'a>>,
    bonuses: Vec<Held<'a>>,
    state: Cell<State>,
}

pub(crate) struct Variables<'a> {
    /// By name in capitals. One with no starts is only the target of a bonus.
    by_name: BTreeMap<String, Variable<'a>>,
    pub(super) targeted: Vec<Held<'a>>,
    depth: Cell<usize>,
    cycle: RefCell<Option<(&'a str, Endless, Place)>>,
}

impl<'a> Variables<'a> {
    pub fn of(item: &Item<'a>) -> Self {
        let (mut by_name, mut targeted) = (BTreeMap::<String, Variable>::new(), Vec::new());
        for (holder, choices) in item.holders() {
            for field in holder.tagged(TagId::DEFINE) {
                if let Some(definition) = field.value().and_then(|value| value.definition())
                    && definition.is_eqvar
                {
                    let start = Start {
                        name: definition.variable,
                        formula: definition.formula,
                        holder: holder.key(),
                        field,
                    };
                    by_name.entry(start.name.to_uppercase()).or_default().starts.push(start);
                }
            }
            for held in Held::all(holder, BonusKind::EQVAR, choices) {
                for name in held.names() {
                    by_name.entry(name).or_default().bonuses.push(held.clone());
                }
                if !held.bonus.items.is_empty() {
                    targeted.push(held);
                }
            }
        }
        Self { by_name, targeted, depth: Cell::new(0), cycle: RefCell::new(None) }
    }
}

impl<'a> Appraisal<'_, 'a> {
    /// `None` unless the item or one of its modifiers defines it.
    pub(crate) fn variable(&self, name: &str) -> Option<f32> {
        let (variables, key) = (&self.variables, name.to_uppercase());
        let variable = variables.by_name.get(&key)?;
        let Start { name, field, .. } = variable.starts.first()?;
        match variable.state.get() {
            State::Read(value) => return Some(value),
            State::Unread if variables.depth.get() < MAX_CHAIN => variable.state.set(State::Reading),
            state => {
                let reason = if matches!(state, State::Unread) { Endless::LongChain } else { Endless::Cycle };
                variables.cycle.borrow_mut().get_or_insert((name, reason, field.place()));
                return Some(0.0);
            }
        }
        variables.depth.set(variables.depth.get() + 1);
        let value = (self.highest_start(name, variable) + self.bonus_total(name, &key, variable)) as f32;
        variables.depth.set(variables.depth.get() - 1);
        variable.state.set(State::Read(value));
        Some(value)
    }

    fn highest_start(&self, name: &str, variable: &Variable) -> f64 {
        let starts = variable.starts.iter().map(|start| (self.formula(start.formula), start));
        let Some((value, start)) = starts.max_by(|a, b| a.0.total_cmp(&b.0)) else { return 0.0 };
        self.record(
            name,
            value,
            format!("{} {}", start.holder, start.field.written()),
            Some(start.field.place()),
        )
    }

    fn bonus_total(&self, name: &str, key: &String, variable: &Variable<'a>) -> f64 {
        let mut amounts = Vec::new();
        let mut add = |held: &Held<'a>, amount: f64| {
            amounts.push((
                held.bonus,
                self.record(name, amount.trunc(), held.reason(), Some(held.field.place())),
            ));
        };
        for held in variable.bonuses.iter().filter(|held| self.is_target(held)) {
            if let Some(amount) = self.amount(held) {
                add(held, amount);
            }
        }
        for Granted { held, amount } in &self.surroundings.granted {
            if held.names().contains(key) && self.is_target(held) {
                add(held, *amount);
            }
        }
        bonus::stack(&amounts, |kind| bonus::stacks(self.item.world, kind))
    }

    fn is_target(&self, held: &Held) -> bool {
        let matches = |target: &BonusTarget| match target {
            BonusTarget::Type(types) => self.has_types(types, true),
            BonusTarget::EqmodType(types) => {
                self.item.eqmods.iter().any(|attached| attached.eqmod.has_types(types))
            }
            BonusTarget::Name(name) if name.eq_ignore_ascii_case("GLOBAL") => true,
            BonusTarget::Name(key) => {
                let named = self.item.world.symbol_named(held.field.file, key);
                named.zip(self.item.own.object).is_some_and(|((symbol, _), own)| symbol == own.symbol)
            }
            _ => false,
        };
        held.bonus.items.is_empty() || held.bonus.items.iter().any(matches)
    }

    /// Every defined variable, under the name that first defines it.
    pub fn all_variables(&self) -> Vec<(&'a str, f32)> {
        let names =
            self.variables.by_name.values().filter_map(|variable| Some(variable.starts.first()?.name));
        names.filter_map(|name| Some((name, self.variable(name)?))).collect()
    }

    /// A variable that has no value, once the variables have been read.
    pub fn cycle(&self) -> Option<(&'a str, Endless, Place)> {
        self.variables.cycle.borrow().clone()
    }

    /// The item's own bonuses to variables that it does not have, each with what to say.
    pub fn lost_bonuses(&self) -> Vec<(String, Place)> {
        let undefined = self.variables.by_name.values().filter(|variable| variable.starts.is_empty());
        let lost =
            undefined.flat_map(|variable| &variable.bonuses).filter(|held| held.bonus.items.is_empty());
        let item = Quoted(self.item.own.key());
        lost.map(|held| {
            (
                format!(
                    "{} has no effect on {item}, which does not define that variable",
                    Quoted(&held.reason())
                ),
                held.field.place(),
            )
        })
        .collect()
    }
}
