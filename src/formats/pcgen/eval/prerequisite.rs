//! Tests a prerequisite inside an item, for a character, or both. What only a whole character knows is asked of it.

use super::appraisal::Setting;
use super::parts::{Abilities, HeldAbility};
use super::{Appraisal, Attached, Surroundings};
use crate::diagnostic::Quoted;
use crate::formats::pcgen::ir::choice::Options;
use crate::formats::pcgen::ir::formula::{Formula, Operand};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::prerequisite::{
    Combination, Comparison, Count, EqvarTest, ItemList, ItemTrait, Prerequisite, Spelled, Subject, Test,
};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::tags::checks::argument;
use crate::formats::pcgen::ir::tags::shape::starts_in_any_case;
use crate::formats::pcgen::link::{Object, World};
use crate::formats::pcgen::lower::value::formula::lone_formula;

/// The prerequisites that look through a character's items.
pub(super) const ITEM_SEARCHES: [TagId; 6] = {
    use TagId::*;
    [PREITEM, PREEQUIP, PREEQUIPBOTH, PREEQUIPPRIMARY, PREEQUIPSECONDARY, PREEQUIPTWOWEAPON]
};

pub(super) struct Tester<'t, 'a> {
    pub world: &'a World<'a>,
    /// The item whose field it is, or that a user named.
    pub item: Option<&'t Appraisal<'t, 'a>>,
    pub surroundings: &'t Surroundings<'t, 'a>,
    pub setting: Setting<'t>,
}

impl<'a> Tester<'_, 'a> {
    /// One that cannot be worked out is noted, and fails as it does for an empty character.
    pub fn passes(&self, prerequisite: &Prerequisite) -> bool {
        self.test(prerequisite).unwrap_or(prerequisite.is_negated)
    }

    /// `None` if it cannot be told.
    pub fn test(&self, prerequisite: &Prerequisite) -> Option<bool> {
        if let Some(holds) = self.holds(prerequisite) {
            return Some(holds != prerequisite.is_negated);
        }
        let written = self.setting.file.text(prerequisite.span);
        match (self.surroundings.character, self.item) {
            // Its members have been named.
            (Some(_), _) if prerequisite.tag == TagId::PREMULT => {}
            (Some(character), _) => {
                let taken = if prerequisite.is_negated { "met" } else { "not met" };
                character.note_gap(format!("lorec cannot test `{written}`, and took it as {taken}"));
            }
            (None, Some(item)) => _ = item.needs_character.borrow_mut().insert(written.to_owned()),
            (None, None) => {}
        }
        None
    }

    /// Without its `!`.
    fn holds(&self, prerequisite: &Prerequisite) -> Option<bool> {
        // An item that only stands for the scope of a formula has no types to test.
        let item = self.item.filter(|item| item.item.own.object.is_some());
        let setting = self.setting;
        match (prerequisite.tag, &prerequisite.test, item) {
            (_, Test::Combination(combination), _) => self.combination(combination),
            (_, Test::Comparisons(all), _) => {
                let comparison = prerequisite.comparison.unwrap_or(Comparison::AtLeast);
                for pair in &all.comparisons {
                    if !comparison.holds(self.operand(&pair.left)?, self.operand(&pair.right)?) {
                        return Some(false);
                    }
                }
                Some(true)
            }
            (_, Test::Eqvar(test), _) => {
                Some(item?.compares(&test.variable, prerequisite.comparison?, &test.formula, setting))
            }
            (_, Test::Eqvars(list), _) => {
                let item = item?;
                Some(reaches(
                    list.comparisons.iter().filter(|test| item.meets(test, setting)).count(),
                    list.count,
                ))
            }
            (TagId::PREABILITY | TagId::PREFEAT, Test::Items(list), _) => {
                self.has_abilities(list, self.surroundings.abilities?)
            }
            (TagId::PRETYPE, Test::Items(list), Some(item)) => Some(reaches(
                list.items.iter().filter(|own| item.is(own.subject(), setting)).count(),
                list.count,
            )),
            (TagId::PREWIELD, Test::Items(list), Some(item)) => {
                let is_own =
                    |subject: &Subject| matches!(subject, Subject::Word(word) if item.is_wielded(word));
                Some(reaches(list.items.iter().filter(|own| is_own(own.subject())).count(), list.count))
            }
            (tag, Test::Items(list), _) if ITEM_SEARCHES.contains(&tag) => {
                Some(reaches(self.items_matched(tag, list)?, list.count))
            }
            _ => self.surroundings.character?.holds(prerequisite),
        }
    }

    fn operand(&self, operand: &Operand) -> Option<f32> {
        let value = |formula: &Formula| match self.item {
            Some(item) => Some(item.formula_in(formula, self.setting)),
            None => Some(self.surroundings.character?.formula(formula, self.setting)),
        };
        let value = match operand {
            Operand::Formula(formula) => value(formula),
            Operand::Missing(text) => value(&lone_formula(text)),
        };
        value.map(|value| value as f32)
    }

    fn combination(&self, Combination { count, of }: &Combination) -> Option<bool> {
        let Count::Number(count) = *count else { return Some(false) };
        let verdicts: Vec<_> = of.iter().map(|member| self.test(member)).collect();
        let is_met = reaches(verdicts.iter().filter(|verdict| **verdict == Some(true)).count(), count);
        if !is_met && verdicts.contains(&None) { None } else { Some(is_met) }
    }

    fn items_matched(&self, tag: TagId, list: &ItemList) -> Option<usize> {
        let is_meant =
            |owned: &Appraisal| list.items.iter().any(|item| owned.is(item.subject(), self.setting));
        match self.surroundings.items {
            Some(items) if matches!(tag, TagId::PREITEM | TagId::PREEQUIP) => Some(
                items
                    .iter()
                    .filter(|(owned, is_equipped)| (tag == TagId::PREITEM || *is_equipped) && is_meant(owned))
                    .count(),
            ),
            _ => Some(self.surroundings.character?.items_matched(tag, &is_meant)),
        }
    }

    /// Each item in square brackets must be absent, and so raises the count by one.
    fn has_abilities(&self, list: &ItemList, abilities: &Abilities<'a>) -> Option<bool> {
        let mut subjects: Vec<&Subject> = list.items.iter().map(|item| item.subject()).collect();
        let category = match subjects.first() {
            Some(Subject::Category(category)) => &**category,
            _ => "",
        };
        let scope = self.world.scope(FileKind::Ability, category);
        let is_in_scope = |object: &Object| self.world.symbols[object.symbol].scope == scope;
        subjects.retain(|subject| !matches!(subject, Subject::Category(_) | Subject::CheckMultiples));
        if subjects.is_empty() {
            return Some(reaches(
                abilities.all.iter().filter(|held| is_in_scope(held.object)).count(),
                list.count,
            ));
        }
        let (mut met, mut needed) = (0, list.count);
        for subject in subjects {
            if let Subject::Without { item } = subject {
                met += usize::from(self.times_held(abilities, item, &is_in_scope)? == 0);
                needed = needed.saturating_add(1);
            } else {
                met += self.times_held(abilities, subject, &is_in_scope)?;
            }
        }
        Some(reaches(met, needed))
    }

    fn times_held(
        &self,
        abilities: &Abilities<'a>,
        subject: &Subject,
        is_in_scope: &dyn Fn(&Object) -> bool,
    ) -> Option<usize> {
        let count = |types: &[Name]| {
            let held = abilities
                .all
                .iter()
                .filter(|held| held.parts.resolved.has_types(types) && is_in_scope(held.object));
            let served = abilities
                .served()
                .iter()
                .filter(|served| has_types(served, types.iter().map(|name| &**name)));
            Some(held.map(HeldAbility::times).sum::<usize>() + served.count())
        };
        match subject {
            Subject::Type(types) => count(types),
            Subject::Word(word) if word.eq_ignore_ascii_case("ANY") => count(&[]),
            Subject::Key(key) => Some(match self.world.symbol_named(self.setting.file, key) {
                None => 0,
                Some((symbol, None)) => {
                    abilities.get(symbol).map_or(usize::from(abilities.has(symbol)), HeldAbility::times)
                }
                Some((symbol, Some(choice))) => {
                    abilities.get(symbol).map_or(0, |held| self.times_chosen(held, choice))
                }
            }),
            Subject::Word(text) | Subject::Pattern(Spelled { text, .. }) => {
                let Some((key, choice)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) else {
                    return Some(0);
                };
                let mut held = abilities.all.iter().filter(|held| is_in_scope(held.object));
                let held = held.find(|held| held.object.key.eq_ignore_ascii_case(key.trim_end()));
                Some(held.map_or(0, |held| self.times_chosen(held, choice)))
            }
            _ => None,
        }
    }

    fn times_chosen(&self, held: &HeldAbility, wanted: &str) -> usize {
        if let Some((start, _)) = wanted.split_once('%') {
            return held.choices.iter().filter(|own| starts_in_any_case(own, start)).count();
        }
        let Some(types) = argument(wanted, "TYPE") else {
            return held
                .choices
                .iter()
                .filter(|own| own.rsplit('|').next().is_some_and(|own| own.eq_ignore_ascii_case(wanted)))
                .count();
        };
        // PCGen looks at the types of only these kinds of choice.
        let chooser = held.parts.resolved.value(TagId::CHOOSE).and_then(|value| value.chooser());
        let Some(Options::Objects {
            of: Some(kind @ (FileKind::Skill | FileKind::WeaponProf | FileKind::Domain | FileKind::Spell)),
            ..
        }) = chooser.map(|chooser| &chooser.options)
        else {
            return 0;
        };
        let chosen =
            held.choices.iter().filter_map(|key| self.world.symbols.object(self.world.scope(*kind, ""), key));
        chosen.filter(|&id| has_types(&self.world[id], types.split('.'))).count()
    }
}

fn has_types<'n>(object: &Object, mut wanted: impl Iterator<Item = &'n str>) -> bool {
    let own = object.types();
    wanted.all(|name| own.iter().any(|own| own.eq_ignore_ascii_case(name)))
}

impl<'a> Appraisal<'_, 'a> {
    pub(super) fn tester<'t>(&'t self, setting: Setting<'t>) -> Tester<'t, 'a> {
        Tester { world: self.item.world, item: Some(self), surroundings: self.surroundings, setting }
    }

    /// Why the item, as it stands, may not take a modifier.
    pub fn unmet_prerequisite(&self, attached: &Attached) -> Option<String> {
        self.is_on_first_head.set(attached.is_on_first_head);
        let mut prerequisites = attached.eqmod.prerequisites();
        let (unmet, _) = prerequisites
            .find(|(at, test)| self.tester(Setting::plain(at.file)).test(test) == Some(false))?;
        Some(format!("it fails {}", Quoted(unmet.written())))
    }

    /// As it is for a wielder of the item's own size.
    fn is_wielded(&self, category: &str) -> bool {
        self.item.own.text(TagId::WIELD).is_some_and(|own| own.eq_ignore_ascii_case(category))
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
        let name = self.item.name;
        match subject {
            Subject::Trait(test) => self.has_trait(&test.meaning, setting),
            Subject::Eqmod(key) => self.has_eqmod(key, setting),
            Subject::Eqvar(test) => self.meets(test, setting),
            Subject::Type(types) => self.has_types(types, true),
            Subject::Pattern(pattern) => name.to_uppercase().starts_with(&pattern.meaning.to_uppercase()),
            Subject::Key(wanted) => name.to_uppercase() == wanted.to_uppercase(),
            Subject::Word(wanted) => {
                match (argument(wanted, "WIELDCATEGORY"), argument(wanted, "BASEITEM")) {
                    (Some(category), _) => self.is_wielded(category),
                    (_, Some(base)) => self
                        .item
                        .own
                        .text(TagId::BASEITEM)
                        .unwrap_or(self.item.own.key())
                        .eq_ignore_ascii_case(base),
                    _ => name.to_uppercase() == wanted.to_uppercase(),
                }
            }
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
