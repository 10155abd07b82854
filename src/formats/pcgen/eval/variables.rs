//! An item's equipment variables.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::super::link::Resolved;
use super::bonus::{self, Bonus};
use super::{Appraisal, Item, argument, eqvar};
use crate::diagnostic::{Place, Quoted};

/// Each link of a chain of variables takes stack. A longer chain is reported as a cycle.
const MAX_CHAIN: usize = 32;

/// A `BONUS:EQVAR` where it stands.
#[derive(Clone)]
pub(super) struct Held {
    pub bonus: Bonus,
    pub reason: String,
    pub place: Place,
}

/// A targeted bonus, with the amount that it comes to where it is held.
#[derive(Clone)]
pub(super) struct Granted {
    pub held: Held,
    pub amount: f64,
}

pub(super) fn bonuses_of(holder: &Resolved, choices: &[String]) -> Vec<Held> {
    let of_field = |(value, place): (&str, Place)| {
        let reason = format!("{} BONUS:{value}", holder.object.key);
        let bonuses = Bonus::all("EQVAR", value, choices).into_iter();
        bonuses.map(move |bonus| Held { bonus, reason: reason.clone(), place: place.clone() })
    };
    holder.placed_values("BONUS").flat_map(of_field).collect()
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
    /// Each with the name as written, the formula, and the key of its holder.
    definitions: Vec<(&'a str, &'a str, &'a str, Place)>,
    bonuses: Vec<Held>,
    state: Cell<State>,
}

pub(super) struct Variables<'a> {
    /// By name in capitals. One with no definitions is only the target of a bonus.
    by_name: BTreeMap<String, Variable<'a>>,
    pub targeted: Vec<Held>,
    depth: Cell<usize>,
    cycle: RefCell<Option<(&'a str, Place)>>,
}

impl<'a> Variables<'a> {
    pub fn of(item: &Item<'a>) -> Self {
        let (mut by_name, mut targeted) = (BTreeMap::<String, Variable>::new(), Vec::new());
        let eqmods = item.eqmods.iter().map(|attached| (&attached.eqmod, &attached.choices[..]));
        for (holder, choices) in [(&item.own, &[][..])].into_iter().chain(eqmods) {
            for (value, place) in holder.placed_values("DEFINE") {
                if let Some((name, formula)) = eqvar::definition(value) {
                    by_name.entry(name.to_uppercase()).or_default().definitions.push((
                        name,
                        formula,
                        holder.object.key,
                        place,
                    ));
                }
            }
            for held in bonuses_of(holder, choices) {
                held.bonus
                    .names
                    .iter()
                    .for_each(|name| by_name.entry(name.clone()).or_default().bonuses.push(held.clone()));
                targeted.extend((!held.bonus.items.is_empty()).then_some(held));
            }
        }
        Self { by_name, targeted, depth: Cell::new(0), cycle: RefCell::new(None) }
    }
}

impl<'a> Appraisal<'_, 'a> {
    /// `None` unless the item or one of its modifiers defines it.
    pub(super) fn variable(&self, name: &str) -> Option<f32> {
        let (variables, key) = (&self.variables, name.to_uppercase());
        let variable = variables.by_name.get(&key)?;
        let (name, _, _, place) = variable.definitions.first()?;
        match variable.state.get() {
            State::Read(value) => return Some(value),
            State::Unread if variables.depth.get() < MAX_CHAIN => variable.state.set(State::Reading),
            _ => {
                variables.cycle.borrow_mut().get_or_insert((name, place.clone()));
                return Some(0.0);
            }
        }
        variables.depth.set(variables.depth.get() + 1);
        let value = (self.highest_definition(name, variable) + self.bonus_total(name, &key, variable)) as f32;
        variables.depth.set(variables.depth.get() - 1);
        variable.state.set(State::Read(value));
        Some(value)
    }

    fn highest_definition(&self, name: &str, variable: &Variable) -> f64 {
        let starts = variable
            .definitions
            .iter()
            .map(|(_, formula, holder, place)| (self.formula(formula), formula, holder, place));
        starts.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(start, formula, holder, place)| {
            self.record(name, start, format!("{holder} DEFINE:EQVAR|{name}|{formula}"), Some(place.clone()))
        })
    }

    fn bonus_total(&self, name: &str, key: &String, variable: &Variable) -> f64 {
        let own = variable.bonuses.iter().filter(|held| self.is_target(&held.bonus));
        let own = own.filter_map(|held| Some((held, self.amount(&held.bonus)?)));
        let granted = self.surroundings.granted.iter().map(|granted| (&granted.held, granted.amount));
        let granted =
            granted.filter(|(held, _)| held.bonus.names.contains(key) && self.is_target(&held.bonus));
        let amounts = own.chain(granted).map(|(held, amount)| {
            let amount = self.record(name, amount.trunc(), held.reason.clone(), Some(held.place.clone()));
            (held.bonus.stacking_type.as_deref(), amount)
        });
        bonus::stack(amounts, |kind| self.stacks(kind))
    }

    fn is_target(&self, bonus: &Bonus) -> bool {
        let matches = |target: &String| match (argument(target, "TYPE"), argument(target, "EQMODTYPE")) {
            (Some(types), _) => self.has_types(types, true),
            (_, Some(types)) => self.item.eqmods.iter().any(|attached| attached.eqmod.has_type(types)),
            _ => target == "GLOBAL" || *target == self.item.own.object.key.to_uppercase(),
        };
        bonus.items.is_empty() || bonus.items.iter().any(matches)
    }

    /// Every defined variable, under the name that first defines it.
    pub fn all_variables(&self) -> Vec<(&'a str, f32)> {
        let names =
            self.variables.by_name.values().filter_map(|variable| Some(variable.definitions.first()?.0));
        names.filter_map(|name| Some((name, self.variable(name)?))).collect()
    }

    /// A variable that depends on itself, once the variables have been read.
    pub fn cycle(&self) -> Option<(&'a str, Place)> {
        self.variables.cycle.borrow().clone()
    }

    /// The item's own bonuses to variables that it does not have, each with what to say.
    pub fn lost_bonuses(&self) -> Vec<(String, Place)> {
        let undefined = self.variables.by_name.values().filter(|variable| variable.definitions.is_empty());
        let lost =
            undefined.flat_map(|variable| &variable.bonuses).filter(|held| held.bonus.items.is_empty());
        let item = Quoted(self.item.own.object.key);
        lost.map(|held| {
            (
                format!(
                    "{} has no effect on {item}, which does not define that variable",
                    Quoted(&held.reason)
                ),
                held.place.clone(),
            )
        })
        .collect()
    }
}
