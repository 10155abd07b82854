//! The bonuses and variables of one round, as in PCGen's `BonusManager`.

use std::cell::RefCell;

use foldhash::HashMap;

use super::holdings::{Holder, Holdings, Judge, Role};
use super::numbers::Quantity;
use super::{Character, CharacterTerms, Gaps, Memo};
use crate::formats::pcgen::eval::Appraisal;
use crate::formats::pcgen::eval::appraisal::Setting;
use crate::formats::pcgen::eval::bonus;
use crate::formats::pcgen::eval::formula::{Case, Term, Terms};
use crate::formats::pcgen::ir::bonus::{Bonus, BonusTarget};
use crate::formats::pcgen::ir::formula::{Formula, Operand};
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::link::FieldRef;
use crate::formats::pcgen::lower::value::formula::lone_formula;

/// One bonus of one holder, for one of the holder's choices.
pub(super) struct Entry<'a> {
    pub holder: usize,
    pub at: FieldRef<'a>,
    pub bonus: &'a Bonus,
    /// What stands for `%LIST`, or on a modifier for `%CHOICE`.
    choice: String,
    pub is_active: bool,
    gaps: Gaps,
    amount: Memo,
}

pub(super) struct Variable<'a> {
    /// As its first `DEFINE` writes it.
    pub name: &'a str,
    definitions: Vec<Definition<'a>>,
}

struct Definition<'a> {
    holder: usize,
    at: FieldRef<'a>,
    formula: &'a Formula,
    value: Memo,
}

#[derive(Default)]
pub(super) struct Bonuses<'a> {
    entries: Vec<Entry<'a>>,
    /// Targets are in capitals.
    by_target: HashMap<BonusKind, HashMap<String, Vec<usize>>>,
    pub variables: Vec<Variable<'a>>,
    /// By name in capitals.
    variable_positions: HashMap<String, usize>,
    /// The entries whose amounts are being worked out.
    reading: RefCell<Vec<usize>>,
}

impl<'a> Bonuses<'a> {
    pub fn gather(held: &Holdings<'a>, judge: &mut Judge<'_, 'a>) -> Self {
        let mut bonuses = Self::default();
        for (position, holder) in held.holders.iter().enumerate() {
            for field in &holder.parts.fields {
                if let Some(bonus) = field.value.bonus().filter(|_| holder.role != Role::ClassWithoutLevels) {
                    bonuses.add_bonus((position, holder), field.at, bonus, judge);
                } else if field.tag == TagId::DEFINE
                    && holder.is_held
                    && let Some(defined) = field.value.definition().filter(|defined| !defined.is_eqvar)
                {
                    let definition = Definition {
                        holder: position,
                        at: field.at,
                        formula: defined.formula,
                        value: Memo::default(),
                    };
                    bonuses.define(defined.variable, definition);
                }
            }
        }
        bonuses
    }

    fn define(&mut self, name: &'a str, definition: Definition<'a>) {
        let position = *self.variable_positions.entry(name.to_uppercase()).or_insert(self.variables.len());
        match self.variables.get_mut(position) {
            Some(variable) => variable.definitions.push(definition),
            None => self.variables.push(Variable { name, definitions: vec![definition] }),
        }
    }

    /// A bonus counts once for each of its holder's choices, whether or not it mentions them.
    fn add_bonus(
        &mut self,
        (position, holder): (usize, &Holder<'a>),
        at: FieldRef<'a>,
        bonus: &'a Bonus,
        judge: &mut Judge<'_, 'a>,
    ) {
        let choices: Vec<String> = match &holder.item {
            Some((_, chosen)) if bonus.uses_choice => {
                chosen.iter().map(|choice| choice.substitute()).collect()
            }
            _ if holder.choices.is_empty() => vec![String::new()],
            _ => holder.choices.clone(),
        };
        let tests = Vec::from_iter(bonus.prerequisites());
        for choice in choices {
            let setting = Setting { choice: Some(&choice), case: Case::Capitals, ..holder.setting(at) };
            let (passes, mut gaps) = judge.test(holder, setting, at, &tests);
            if passes || !gaps.is_empty() {
                gaps.extend(holder.gaps.iter().cloned());
            }
            let of_kind = self.by_target.entry(bonus.kind).or_default();
            for target in &bonus.targets {
                let target = target_name(target, &choice);
                match target
                    .strip_suffix("ALL")
                    .filter(|start| bonus.kind == BonusKind::SAVE && matches!(*start, "" | "BASE."))
                {
                    Some(start) => {
                        for save in &judge.previous.game.saves {
                            of_kind
                                .entry(format!("{start}{}", save.key.to_uppercase()))
                                .or_default()
                                .push(self.entries.len());
                        }
                    }
                    None => of_kind.entry(target).or_default().push(self.entries.len()),
                }
            }
            let is_active = passes && holder.is_held;
            self.entries.push(Entry {
                holder: position,
                at,
                bonus,
                choice,
                is_active,
                gaps,
                amount: Memo::default(),
            });
        }
    }

    pub fn variable_named(&self, name: &str) -> Option<usize> {
        self.variable_positions.get(&name.to_uppercase()).copied()
    }

    /// The targets that have an active bonus of this kind, in order.
    pub fn targets(&self, kind: BonusKind) -> Vec<&str> {
        let is_active = |&position: &usize| self.entries.get(position).is_some_and(|entry| entry.is_active);
        let of_kind = self.by_target.get(&kind).into_iter().flatten();
        let mut targets =
            Vec::from_iter(of_kind.filter(|(_, all)| all.iter().any(is_active)).map(|(target, _)| &**target));
        targets.sort_unstable();
        targets
    }
}

/// In capitals, with `TYPE.` for `TYPE=`.
fn target_name(target: &BonusTarget, choice: &str) -> String {
    let dotted = |names: &[_]| Vec::from_iter(names.iter().map(std::ops::Deref::deref)).join(".");
    let written = match target {
        BonusTarget::Name(name) if name.eq_ignore_ascii_case("LIST") => choice.to_owned(),
        // A choice such as `STR=+2` gives the amount too.
        BonusTarget::Name(name) if &**name == "%CHOICE" => {
            choice.split('|').next().unwrap_or_default().to_owned()
        }
        BonusTarget::Name(name) => name.to_string(),
        BonusTarget::Type(names) => format!("TYPE.{}", dotted(names)),
        BonusTarget::EqmodType(names) => format!("EQMODTYPE.{}", dotted(names)),
        BonusTarget::ItemTypes(types) => format!("TYPE.{}", dotted(&types.meaning)),
        BonusTarget::Stat(name) => format!("STAT.{}", &**name),
        BonusTarget::Base(name) => format!("BASE.{}", &**name),
        BonusTarget::Class(name) => format!("CLASS.{}", &**name),
        BonusTarget::Level(name) => format!("LEVEL.{}", &**name),
    };
    let name = with_choice(&written, choice).unwrap_or(written).to_uppercase();
    if name.starts_with("TYPE=") { name.replacen('=', ".", 1) } else { name }
}

/// `None` if the text has no stand-in for a choice.
fn with_choice(text: &str, choice: &str) -> Option<String> {
    text.contains('%').then(|| text.to_uppercase().replace("%LIST", choice).replace("%CHOICE", choice))
}

/// Inside an item, its equipment variables hide the character's variables.
struct ItemTerms<'t, 'a> {
    item: Appraisal<'t, 'a>,
    character: CharacterTerms<'t, 'a>,
}

impl Terms for ItemTerms<'_, '_> {
    fn term(&self, name: &str) -> Term {
        self.item.variable(name).map_or_else(|| self.character.term(name), Term::Value)
    }

    fn call(&self, function: &str, arguments: &[String]) -> Term {
        self.character.call(function, arguments)
    }
}

impl<'a> Character<'a> {
    pub(super) fn total(&self, kind: BonusKind, target: &str) -> f64 {
        self.total_of(kind, target, |_, _| true)
    }

    /// Of one type of bonus, such as `Dodge`.
    pub(super) fn total_of_type(&self, kind: BonusKind, target: &str, wanted: &str) -> f64 {
        self.total_of(kind, target, |_, bonus| {
            let own = bonus.stacking_type().and_then(|written| written.split('.').next());
            own.is_some_and(|own| own.eq_ignore_ascii_case(wanted))
        })
    }

    /// A bonus that is being worked out is left out, so one that reads its own target sees the rest of the sum.
    pub(super) fn total_of(
        &self,
        kind: BonusKind,
        target: &str,
        counts: impl Fn(&Holder, &Bonus) -> bool,
    ) -> f64 {
        let Some(positions) =
            self.bonuses.by_target.get(&kind).and_then(|all| all.get(&target.to_uppercase()))
        else {
            return 0.0;
        };
        let (mut entries, mut amounts) = (Vec::new(), Vec::new());
        for &position in positions {
            let Some(entry) = self.bonuses.entries.get(position) else { continue };
            let Some(holder) =
                self.held.holders.get(entry.holder).filter(|holder| counts(holder, entry.bonus))
            else {
                continue;
            };
            self.add_gaps(&entry.gaps);
            if !entry.is_active {
                self.trace_entry(entry, None);
            } else if let Some(amount) = self.amount(position, entry, holder) {
                entries.push(entry);
                amounts.push((entry.bonus, amount));
            }
        }
        let stack = |amounts: &[(&Bonus, f64)]| bonus::stack(amounts, |kind| bonus::stacks(self.world, kind));
        let total = stack(&amounts);
        if self.is_tracing() {
            // One that the total does not need has lost to another of its type.
            let mut index = 0;
            for entry in entries {
                let own = amounts.remove(index);
                let counts = own.1 == 0.0 || stack(&amounts) != total;
                if counts {
                    amounts.insert(index, own);
                    index += 1;
                }
                self.trace_entry(entry, Some((own.1, counts)));
            }
        }
        total
    }

    fn amount(&self, position: usize, entry: &Entry<'a>, holder: &Holder<'a>) -> Option<f64> {
        let reading = &self.bonuses.reading;
        let amount = self.memoized(&entry.amount, Some(entry.at), || {
            reading.borrow_mut().push(position);
            let amount = self.written_amount(entry, holder);
            reading.borrow_mut().pop();
            // PCGen turns it into a 32-bit integer, which makes 0 of what is no number.
            if entry.bonus.kind == BonusKind::LOADMULT { amount } else { f64::from(amount as i32) }
        });
        if amount.is_none() && reading.borrow().last() != Some(&position) {
            let field = entry.at.written();
            self.note_gap(format!(
                "`{field}` depends on itself through other bonuses, so PCGen's result depends on their order"
            ));
        }
        amount
    }

    pub(super) fn written_amount(&self, entry: &Entry<'a>, holder: &Holder<'a>) -> f64 {
        let replaced;
        let formula = match &entry.bonus.amount {
            None => {
                return entry.choice.rsplit('|').next().and_then(|amount| amount.parse().ok()).unwrap_or(0.0);
            }
            Some(Operand::Missing(_)) => return 0.0,
            Some(Operand::Formula(formula)) => {
                replaced = with_choice(&formula.text, &entry.choice).map(|text| lone_formula(&text));
                replaced.as_ref().unwrap_or(formula)
            }
        };
        let setting = Setting { case: Case::Capitals, ..holder.setting(entry.at) };
        let Some((gear, _)) = holder.item.as_ref().filter(|_| formula.constant().is_none()) else {
            return self.formula(formula, setting);
        };
        let surroundings = self.surroundings();
        let character = CharacterTerms { character: self, origin: setting.origin };
        self.formula_with(
            formula,
            setting,
            &ItemTerms { item: Appraisal::new(&gear.item, &surroundings), character },
        )
    }

    /// The highest of its definitions, and its bonuses.
    pub(super) fn variable(&self, position: usize) -> f64 {
        let Some(variable) = self.bonuses.variables.get(position) else { return 0.0 };
        let mut highest: Option<(f64, &Definition)> = None;
        for definition in &variable.definitions {
            let Some(holder) = self.held.holders.get(definition.holder) else { continue };
            self.add_gaps(&holder.gaps);
            let work_out = || self.formula(definition.formula, holder.setting(definition.at));
            self.trace_inputs(work_out);
            let value = self.memoized(&definition.value, Some(definition.at), work_out).unwrap_or(0.0);
            if highest.is_none_or(|(other, _)| value > other) {
                highest = Some((value, definition));
            }
        }
        let start =
            highest.map_or(0.0, |(value, definition)| self.step_by(value, definition.holder, definition.at));
        f64::from((start + self.total(BonusKind::VAR, variable.name)) as f32)
    }

    /// `None` unless something that is held defines it.
    pub(super) fn variable_named(&self, name: &str) -> Option<f64> {
        Some(self.read(&Quantity::Variable(self.bonuses.variable_named(name)?)))
    }
}
