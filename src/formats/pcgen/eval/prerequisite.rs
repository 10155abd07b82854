//! The prerequisites that an item and a character file can answer.

use super::appraisal::Setting;
use super::character::HeldAbility;
use super::{Appraisal, Attached};
use crate::diagnostic::Quoted;
use crate::formats::pcgen::ir::formula::Formula;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::prerequisite::{
    Combination, Comparison, Count, EqvarTest, ItemList, ItemTrait, Prerequisite, Subject, Test,
};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::tags::checks::argument;

impl Appraisal<'_, '_> {
    /// One that only a whole character can answer is noted, and fails as it does for an empty character.
    pub(super) fn passes(&self, prerequisite: &Prerequisite, setting: Setting) -> bool {
        self.test(prerequisite, setting).unwrap_or(prerequisite.is_negated)
    }

    /// Why the item, as it stands, may not take a modifier.
    pub fn unmet_prerequisite(&self, attached: &Attached) -> Option<String> {
        self.is_on_first_head.set(attached.is_on_first_head);
        let mut prerequisites = attached.eqmod.prerequisites();
        let (unmet, _) =
            prerequisites.find(|(at, test)| self.test(test, Setting::plain(at.file)) == Some(false))?;
        Some(format!("it fails {}", Quoted(unmet.written())))
    }

    /// `None` if it cannot be told.
    pub(super) fn test(&self, prerequisite: &Prerequisite, setting: Setting) -> Option<bool> {
        let Some(holds) = self.holds(prerequisite, setting) else {
            self.needs_character.borrow_mut().insert(setting.file.text(prerequisite.span).to_owned());
            return None;
        };
        Some(holds != prerequisite.is_negated)
    }

    /// Without its `!`.
    fn holds(&self, prerequisite: &Prerequisite, setting: Setting) -> Option<bool> {
        let is_about_an_item = matches!(prerequisite.tag, TagId::PREEQVAR | TagId::PRETYPE | TagId::PREWIELD);
        if is_about_an_item && self.item.own.object.is_none() {
            return None;
        }
        match &prerequisite.test {
            Test::Combination(combination) => self.combination(combination, setting),
            Test::Comparisons(all) => {
                let comparison = prerequisite.comparison.unwrap_or(Comparison::AtLeast);
                let value = |operand| self.operand(operand, setting) as f32;
                Some(
                    all.comparisons
                        .iter()
                        .all(|pair| comparison.holds(value(&pair.left), value(&pair.right))),
                )
            }
            Test::Eqvar(test) => {
                Some(self.compares(&test.variable, prerequisite.comparison?, &test.formula, setting))
            }
            Test::Eqvars(list) => {
                let met = list.comparisons.iter().filter(|test| self.meets(test, setting)).count();
                Some(reaches(met, list.count))
            }
            Test::Items(list) if matches!(prerequisite.tag, TagId::PREABILITY | TagId::PREFEAT) => {
                self.has_abilities(list, setting)
            }
            Test::Items(list) => Some(reaches(self.matches(prerequisite.tag, list, setting)?, list.count)),
            _ => None,
        }
    }

    fn combination(&self, Combination { count, of }: &Combination, setting: Setting) -> Option<bool> {
        let Count::Number(count) = *count else { return None };
        let verdicts: Vec<_> = of.iter().map(|member| self.test(member, setting)).collect();
        let is_met = reaches(verdicts.iter().filter(|verdict| **verdict == Some(true)).count(), count);
        if !is_met && verdicts.contains(&None) { None } else { Some(is_met) }
    }

    fn matches(&self, tag: TagId, list: &ItemList, setting: Setting) -> Option<usize> {
        let subjects = list.items.iter().map(|item| item.subject());
        match tag {
            TagId::PRETYPE => Some(subjects.filter(|subject| self.is(subject, setting)).count()),
            // As it is for a wielder of the item's own size.
            TagId::PREWIELD => {
                let wield = self.item.own.text(TagId::WIELD).unwrap_or_default();
                Some(subjects.filter(|subject| matches!(subject, Subject::Word(word) if word.eq_ignore_ascii_case(wield))).count())
            }
            TagId::PREITEM | TagId::PREEQUIP => {
                let owned = self
                    .surroundings
                    .items?
                    .iter()
                    .filter(|(_, is_equipped)| tag == TagId::PREITEM || *is_equipped);
                Some(
                    owned
                        .filter(|(owned, _)| subjects.clone().any(|subject| owned.is(subject, setting)))
                        .count(),
                )
            }
            _ => None,
        }
    }

    /// Each item in square brackets must be absent, and so raises the count by one.
    fn has_abilities(&self, list: &ItemList, setting: Setting) -> Option<bool> {
        self.surroundings.items?;
        let world = self.item.world;
        let mut subjects: Vec<&Subject> = list.items.iter().map(|item| item.subject()).collect();
        let category = match subjects.first() {
            Some(Subject::Category(category)) => &**category,
            _ => "",
        };
        let scope = world.scope(FileKind::Ability, category);
        let held: Vec<&HeldAbility> =
            self.surroundings.abilities.iter().filter(|held| held.is_in(world, scope)).collect();
        subjects.retain(|subject| !matches!(subject, Subject::Category(_) | Subject::CheckMultiples));
        if subjects.is_empty() {
            return Some(reaches(held.len(), list.count));
        }
        let (mut met, mut needed) = (0, list.count);
        for subject in subjects {
            if let Subject::Without { item } = subject {
                met += usize::from(self.times_held(&held, item, setting)? == 0);
                needed = needed.saturating_add(1);
            } else {
                met += self.times_held(&held, subject, setting)?;
            }
        }
        Some(reaches(met, needed))
    }

    fn times_held(&self, held: &[&HeldAbility], subject: &Subject, setting: Setting) -> Option<usize> {
        let world = self.item.world;
        let count = |is_wanted: &dyn Fn(&HeldAbility) -> bool| {
            Some(held.iter().filter(|held| is_wanted(held)).count())
        };
        match subject {
            Subject::Type(types) => count(&|held| held.ability.has_types(types)),
            Subject::Word(word) if word.eq_ignore_ascii_case("ANY") => Some(held.len()),
            Subject::Key(key) => match world.symbol_named(setting.file, key) {
                None => Some(0),
                Some((_, Some(choice))) if argument(choice, "TYPE").is_some() => None,
                Some((symbol, choice)) => count(&|held| held.is(symbol, choice)),
            },
            _ => None,
        }
    }

    /// Every test of an undefined variable fails.
    fn compares(&self, variable: &Name, comparison: Comparison, formula: &Formula, setting: Setting) -> bool {
        self.variable(variable)
            .is_some_and(|value| comparison.holds(value, self.formula_in(formula, setting) as f32))
    }

    fn meets(&self, test: &EqvarTest, setting: Setting) -> bool {
        let Some((comparison, formula)) = test.bound.as_deref() else { return false };
        self.compares(&test.variable, *comparison, formula, setting)
    }

    /// Whether an item of PRETYPE, PREITEM or PREEQUIP describes this item.
    fn is(&self, subject: &Subject, setting: Setting) -> bool {
        let name = self.item.own.object.map_or("", |object| object.name);
        match subject {
            Subject::Trait(test) => self.has_trait(&test.meaning, setting),
            Subject::Eqmod(key) => self.has_eqmod(key, setting),
            Subject::Eqvar(test) => self.meets(test, setting),
            Subject::Type(types) => self.has_types(types, true),
            Subject::Pattern(pattern) => name.to_uppercase().starts_with(&pattern.meaning.to_uppercase()),
            Subject::Key(wanted) => name.to_uppercase() == wanted.to_uppercase(),
            Subject::Word(wanted) => name.to_uppercase() == wanted.to_uppercase(),
            Subject::Category(_)
            | Subject::Without { .. }
            | Subject::CheckMultiples
            | Subject::Campaign(_) => false,
        }
    }

    fn has_trait(&self, test: &ItemTrait, setting: Setting) -> bool {
        let head = self.is_on_first_head.get();
        match test {
            ItemTrait::Types(types) => self.has_types(types, head),
            ItemTrait::EqmodTypes(types) => {
                self.item.head(head).any(|attached| attached.eqmod.has_types(types))
            }
            ItemTrait::Eqmod(key) => self.has_eqmod(key, setting),
            ItemTrait::Without(absent) => !self.has_trait(absent, setting),
        }
    }

    fn has_eqmod(&self, key: &Name, setting: Setting) -> bool {
        let Some((symbol, choice)) = self.item.world.symbol_named(setting.file, key) else { return false };
        self.item.head(self.is_on_first_head.get()).any(|attached| {
            let first_choice = attached.choices.first().map(|choice| choice.substitute()).unwrap_or_default();
            attached.eqmod.object.is_some_and(|eqmod| eqmod.symbol == symbol)
                && choice.is_none_or(|choice| choice.is_empty() || choice.eq_ignore_ascii_case(&first_choice))
        })
    }
}

fn reaches(met: usize, needed: i32) -> bool {
    met as i64 >= i64::from(needed)
}
