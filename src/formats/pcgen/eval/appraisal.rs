//! Formulas as they read inside one item.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use super::bonus::Held;
use super::character::CharacterTerms;
use super::formula::{Case, Term, Terms, evaluate_formula};
use super::parts::Abilities;
use super::variables::{Granted, Variables};
use super::{Character, Item};
use crate::diagnostic::{Place, Quoted};
use crate::formats::pcgen::ir::formula::{Formula, Operand};
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::link::{LinkedFile, Object};
use crate::formats::pcgen::lower::value::formula::lone_formula;

/// Where a formula or a prerequisite stands.
#[derive(Clone, Copy)]
pub(super) struct Setting<'s> {
    /// It resolves the names.
    pub file: &'s LinkedFile,
    /// What stands for `%CHOICE`.
    pub choice: Option<&'s str>,
    pub case: Case,
    pub origin: Origin<'s>,
}

/// What has a formula, as far as that gives a meaning to `CL` or `SCORE`.
#[derive(Clone, Copy)]
pub(super) enum Origin<'s> {
    /// By its key.
    Class(&'s str),
    Stat(&'s Object<'s>),
    Other,
}

impl<'s> Setting<'s> {
    pub fn plain(file: &'s LinkedFile) -> Self {
        Self { file, choice: None, case: Case::AsWritten, origin: Origin::Other }
    }
}

/// What an item knows of its owner.
#[derive(Default)]
pub(crate) struct Surroundings<'s, 'a> {
    /// By name in capitals.
    pub(crate) variables: BTreeMap<String, f32>,
    /// `None` if there is no character.
    pub(crate) abilities: Option<&'s Abilities<'a>>,
    /// Present if the character is a saved one, and not only a list of what it has.
    pub(crate) character: Option<&'s Character<'a>>,
    /// Each with whether it is equipped. `None` if there is no character.
    pub(crate) items: Option<&'s [(Appraisal<'s, 'a>, bool)]>,
    /// Targeted EQVAR bonuses from everything but the item itself.
    pub(crate) granted: Vec<Granted<'a>>,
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
    pub(crate) item: &'s Item<'a>,
    pub(crate) surroundings: &'s Surroundings<'s, 'a>,
    pub(crate) variables: Variables<'a>,
    types: [Vec<&'a str>; 2],
    pub(crate) is_on_first_head: Cell<bool>,
    /// While modifiers are priced, whether `WT` has been read. PCGen gives it only once.
    pub(crate) has_spent_weight: Cell<Option<bool>>,
    pub(crate) steps: RefCell<Vec<Step>>,
    pub(crate) needs_character: RefCell<BTreeSet<String>>,
    pub(crate) warnings: RefCell<BTreeSet<String>>,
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

    pub(super) fn formula(&self, formula: &Formula) -> f64 {
        self.formula_in_case(formula, Case::AsWritten)
    }

    pub(super) fn formula_in(&self, formula: &Formula, setting: Setting) -> f64 {
        match setting.choice {
            Some(choice) if formula.text.contains("%CHOICE") => {
                self.formula_in_case(&lone_formula(&formula.text.replace("%CHOICE", choice)), setting.case)
            }
            _ => self.formula_in_case(formula, setting.case),
        }
    }

    pub(super) fn operand(&self, operand: &Operand, setting: Setting) -> f64 {
        match operand {
            Operand::Formula(formula) => self.formula_in(formula, setting),
            Operand::Missing(text) => self.formula_in(&lone_formula(text), setting),
        }
    }

    fn formula_in_case(&self, formula: &Formula, case: Case) -> f64 {
        let evaluate = || evaluate_formula(formula, case, self);
        let outcome =
            self.surroundings.character.map_or_else(evaluate, |character| character.nested(evaluate));
        self.needs_character.borrow_mut().extend(outcome.needs_character);
        if let Some(reason) = outcome.fallback {
            self.warnings
                .borrow_mut()
                .insert(format!("{} was read from left to right, because {reason}", Quoted(&formula.text)));
        }
        // PCGen goes on with the float's shortest decimal form, so 0.1 stays 0.1.
        outcome.value.to_string().parse().unwrap_or(f64::NAN)
    }

    fn own_term(&self, name: &str) -> Option<f32> {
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
        let damage = || own.text(TagId::DAMAGE).and_then(|roll| roll.split_once('d'));
        let leading = |text: &str| {
            text.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse().ok())
        };
        Some(match name {
            "BASECOST" => item.sized_cost(),
            "WT" => self.weight_term(),
            "PLUSTOTAL" => item.plus(true),
            "ALTPLUSTOTAL" => item.plus(false),
            "HEADPLUSTOTAL" => item.plus(self.is_on_first_head.get()),
            "CRITMULT" => {
                let tag = if self.is_on_first_head.get() { TagId::CRITMULT } else { TagId::ALTCRITMULT };
                own.value(tag).and_then(|value| value.member("times")?.number()).unwrap_or(0.0)
            }
            "DMGDICE" => damage().map_or(0.0, |(dice, _)| leading(dice).unwrap_or(1.0)),
            "DMGDIE" => damage().and_then(|(_, sides)| leading(sides)).unwrap_or(0.0),
            "EQACCHECK" => number(TagId::ACCHECK, 0.0),
            "EQHANDS" => number(TagId::SLOTS, 1.0),
            "EQSPELLFAIL" => number(TagId::SPELLFAILURE, 0.0),
            "RANGE" => number(TagId::RANGE, 0.0),
            "REACH" => number(TagId::REACH, 0.0),
            "REACHMULT" => number(TagId::REACHMULT, 1.0),
            "SIZE" | "EQUIP.SIZE.INT" => self.size_index()?,
            _ => return None,
        })
    }

    fn weight_term(&self) -> f64 {
        let weight = self.item.sized_weight();
        let was_spent = self.has_spent_weight.replace(self.has_spent_weight.get().map(|_| true));
        match was_spent {
            Some(true) => 0.0,
            Some(false) if self.has_type("Ammunition") => weight / self.quantity(),
            _ => weight,
        }
    }

    /// The place of its size among all the sizes, from 0.
    fn size_index(&self) -> Option<f64> {
        let own = self.item.size.or_else(|| self.item.written_size())?;
        self.item.world.sizes().iter().position(|size| size.id == own.id).map(|index| index as f64)
    }

    /// The terms and prerequisites met so far that only a whole character can answer.
    pub fn into_needs(self) -> Vec<String> {
        self.needs_character.into_inner().into_iter().collect()
    }

    pub(crate) fn quantity(&self) -> f64 {
        self.item.own.number(TagId::BASEQTY).unwrap_or(1.0)
    }

    /// Whether the first head has it.
    pub(super) fn has_type(&self, name: &str) -> bool {
        self.types[0].iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    pub(super) fn has_types(&self, names: &[Name], is_first_head: bool) -> bool {
        let [first, second] = &self.types;
        let types = if is_first_head { first } else { second };
        (is_first_head || self.has_type("Double"))
            && names.iter().all(|name| types.iter().any(|own| own.eq_ignore_ascii_case(name)))
    }

    /// `None` if its prerequisites are not met.
    pub(super) fn amount(&self, held: &Held) -> Option<f64> {
        let setting = Setting {
            choice: held.choice.as_deref(),
            case: Case::Capitals,
            ..Setting::plain(held.field.file)
        };
        if !held.bonus.prerequisites().all(|prerequisite| self.tester(setting).passes(prerequisite)) {
            return None;
        }
        Some(self.operand(held.bonus.amount.as_ref()?, setting))
    }

    pub(crate) fn record(&self, of: &str, amount: f64, reason: String, place: Option<Place>) -> f64 {
        self.steps.borrow_mut().push(Step { of: of.to_owned(), amount, reason, place });
        amount
    }
}

/// The item's own names come first, and then those of its owner.
impl Terms for Appraisal<'_, '_> {
    fn term(&self, name: &str) -> Term {
        match (self.own_term(name), self.surroundings.character) {
            (Some(value), _) => Term::Value(value),
            (None, Some(character)) => CharacterTerms { character, origin: Origin::Other }.term(name),
            (None, None) => Term::without_character(name),
        }
    }

    fn call(&self, function: &str, arguments: &[String]) -> Term {
        match self.surroundings.character {
            Some(character) => CharacterTerms { character, origin: Origin::Other }.call(function, arguments),
            None => Term::NeedsCharacter,
        }
    }
}
