//! Formulas as they read inside one item.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use super::super::kind::FileKind;
use super::super::link::Resolved;
use super::bonus::Bonus;
use super::variables::{Granted, Variables};
use super::{Item, argument, evaluate};
use crate::diagnostic::Place;

/// What an item knows of its owner.
#[derive(Default)]
pub(crate) struct Surroundings<'s, 'a> {
    /// By name in capitals.
    pub(super) variables: BTreeMap<String, f32>,
    pub(super) abilities: &'s [Resolved<'a>],
    /// Each with whether it is equipped. `None` if there is no character.
    pub(super) items: Option<&'s [(Appraisal<'s, 'a>, bool)]>,
    /// Targeted EQVAR bonuses from everything but the item itself.
    pub(super) granted: Vec<Granted>,
}

/// One amount that went into a result.
#[derive(Clone)]
pub(crate) struct Step {
    /// `cost`, `weight`, or the name of a variable.
    pub of: String,
    pub amount: f64,
    pub reason: String,
    pub place: Option<Place>,
}

pub(crate) struct Appraisal<'s, 'a> {
    pub(super) item: &'s Item<'a>,
    pub(super) surroundings: &'s Surroundings<'s, 'a>,
    pub(super) variables: Variables<'a>,
    types: [Vec<&'a str>; 2],
    pub(super) is_on_first_head: Cell<bool>,
    /// While modifiers are priced, whether `WT` has been read. PCGen gives it only once.
    pub(super) has_spent_weight: Cell<Option<bool>>,
    pub(super) steps: RefCell<Vec<Step>>,
    pub(super) needs_character: RefCell<BTreeSet<String>>,
    pub(super) warnings: RefCell<BTreeSet<String>>,
}

impl<'s, 'a> Appraisal<'s, 'a> {
    pub fn new(item: &'s Item<'a>, surroundings: &'s Surroundings<'s, 'a>) -> Self {
        Self {
            item,
            surroundings,
            variables: Variables::of(item),
            types: [item.types(true), item.types(false)],
            is_on_first_head: Cell::new(true),
            has_spent_weight: Cell::new(None),
            steps: RefCell::default(),
            needs_character: RefCell::default(),
            warnings: RefCell::default(),
        }
    }

    pub(super) fn formula(&self, text: &str) -> f64 {
        let outcome = evaluate(text, &|name| self.term(name));
        self.needs_character.borrow_mut().extend(outcome.needs_character);
        if let Some(reason) = outcome.fallback {
            self.warnings.borrow_mut().insert(format!(
                "{} was read from left to right, because {reason}",
                crate::diagnostic::Quoted(text)
            ));
        }
        // PCGen goes on with the float's shortest decimal form, so 0.1 stays 0.1.
        outcome.value.to_string().parse().unwrap_or(f64::NAN)
    }

    fn term(&self, name: &str) -> Option<f32> {
        let of_character = self.surroundings.variables.get(&name.to_uppercase()).copied();
        let Some(own) = self.variable(name) else {
            return self.property(name).map(|value| value as f32).or(of_character);
        };
        if of_character.is_some() {
            self.warnings
                .borrow_mut()
                .insert(format!("the equipment variable `{name}` hides the character's variable"));
        }
        Some(own)
    }

    fn property(&self, name: &str) -> Option<f64> {
        let (item, own) = (self.item, &self.item.own);
        let number = |tag, default| own.number(tag).unwrap_or(default);
        let damage = || own.value("DAMAGE").and_then(|roll| roll.split_once('d'));
        let leading = |text: &str| {
            text.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse().ok())
        };
        Some(match name {
            "BASECOST" => number("COST", 0.0),
            "WT" => self.weight_term(),
            "PLUSTOTAL" => item.plus(true),
            "ALTPLUSTOTAL" => item.plus(false),
            "HEADPLUSTOTAL" => item.plus(self.is_on_first_head.get()),
            "CRITMULT" => {
                let tag = if self.is_on_first_head.get() { "CRITMULT" } else { "ALTCRITMULT" };
                own.value(tag).and_then(|value| leading(value.strip_prefix('x')?)).unwrap_or(0.0)
            }
            "DMGDICE" => damage().map_or(0.0, |(dice, _)| leading(dice).unwrap_or(1.0)),
            "DMGDIE" => damage().and_then(|(_, sides)| leading(sides)).unwrap_or(0.0),
            "EQACCHECK" => number("ACCHECK", 0.0),
            "EQHANDS" => number("SLOTS", 1.0),
            "EQSPELLFAIL" => number("SPELLFAILURE", 0.0),
            "RANGE" => number("RANGE", 0.0),
            "REACH" => number("REACH", 0.0),
            "REACHMULT" => number("REACHMULT", 1.0),
            "SIZE" | "EQUIP.SIZE.INT" => self.size_index()?,
            _ => return None,
        })
    }

    fn weight_term(&self) -> f64 {
        let weight = self.item.own.number("WT").unwrap_or(0.0);
        let was_spent = self.has_spent_weight.replace(self.has_spent_weight.get().map(|_| true));
        match was_spent {
            Some(true) => 0.0,
            Some(false) if self.has_types("Ammunition", true) => weight / self.quantity(),
            _ => weight,
        }
    }

    /// The place of its size among all the sizes, from 0.
    fn size_index(&self) -> Option<f64> {
        let sizes = self.item.world.objects.iter().take_while(|object| object.kind <= FileKind::Size);
        let mut sizes: Vec<_> = sizes
            .filter(|object| object.kind == FileKind::Size && object.is_alive)
            .map(Resolved::new)
            .collect();
        sizes.sort_by_key(|size| size.number("SIZENUM").map(|number| number as i64));
        let is_own = |size: &Resolved| match self.item.own.value("SIZE") {
            Some(key) => key.eq_ignore_ascii_case(size.object.key),
            None => size.flag("ISDEFAULTSIZE") == Some(true),
        };
        sizes.iter().position(is_own).map(|index| index as f64)
    }

    /// The terms and prerequisites met so far that only a whole character can answer.
    pub fn into_needs(self) -> Vec<String> {
        self.needs_character.into_inner().into_iter().collect()
    }

    pub(super) fn quantity(&self) -> f64 {
        self.item.own.number("BASEQTY").unwrap_or(1.0)
    }

    /// Whether a head has every type in a list such as `Weapon.Melee`.
    pub(super) fn has_types(&self, list: &str, is_first_head: bool) -> bool {
        let [first, second] = &self.types;
        let types = if is_first_head { first } else { second };
        (is_first_head || self.has_types("Double", true))
            && argument(list, "TYPE")
                .unwrap_or(list)
                .split('.')
                .all(|name| types.iter().any(|own| own.eq_ignore_ascii_case(name)))
    }

    /// `None` if its prerequisites are not met.
    pub(super) fn amount(&self, bonus: &Bonus) -> Option<f64> {
        bonus.prerequisites.iter().all(|text| self.passes(text)).then(|| self.formula(&bonus.formula))
    }

    pub(super) fn record(&self, of: &str, amount: f64, reason: String, place: Option<Place>) -> f64 {
        self.steps.borrow_mut().push(Step { of: of.to_owned(), amount, reason, place });
        amount
    }
}
