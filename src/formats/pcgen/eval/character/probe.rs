//! What a book prints of a race or a class, read from a character that has nothing else.

use super::Character;
use super::holdings::{Holder, Role};
use super::numbers::{AVERAGE_SCORE, Quantity};
use crate::formats::pcgen::eval::parts::Tagged;
use crate::formats::pcgen::ir::prerequisite::Prerequisite;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::Object;

impl<'a> Character<'a> {
    /// `None` if something that it depends on cannot be worked out.
    fn sure(&self, work_out: impl FnOnce() -> f64) -> Option<i32> {
        let (value, gaps) = self.with_gaps(None, work_out);
        (gaps.is_empty() && value.is_finite()).then_some(value as i32)
    }

    pub fn sure_number(&self, quantity: &Quantity<'a>) -> Option<i32> {
        self.sure(|| self.read(quantity))
    }

    /// In the order in which they were granted, without those that are in doubt.
    pub fn held_abilities(&self) -> Vec<&'a Object<'a>> {
        let sure = self.held.held().filter(|holder| holder.gaps.is_empty());
        sure.filter(|holder| holder.is_ability()).filter_map(|holder| holder.parts.resolved.object).collect()
    }

    /// Those that it may or may not have.
    pub fn doubtful_abilities(&self) -> Vec<&'a Object<'a>> {
        let doubtful =
            self.held.holders.iter().filter(|holder| holder.is_ability() && !holder.gaps.is_empty());
        doubtful.filter_map(|holder| holder.parts.resolved.object).collect()
    }

    /// For each stat that the creature has, what its score is above the one that a character starts with.
    pub fn score_changes(&self) -> Vec<(&'a Object<'a>, Option<i32>)> {
        let stats = self.game.stats.iter().copied().filter(|stat| !self.lacks_stat(stat));
        let change = |stat| self.sure(|| self.read(&Quantity::Score(stat)) - AVERAGE_SCORE);
        stats.map(|stat| (stat, change(stat))).collect()
    }

    pub fn sure_size(&self) -> Option<&'a Object<'a>> {
        self.game.sizes.get(usize::try_from(self.sure_number(&Quantity::Size)?).ok()?).copied()
    }

    pub fn speeds(&self) -> Vec<(String, Option<i32>)> {
        let kinds = self.base_speeds().into_iter().map(|(movement, ..)| movement);
        kinds.map(|movement| (movement.clone(), self.sure_number(&Quantity::Speed(movement)))).collect()
    }

    pub fn base_saves(&self) -> Vec<(&'a Object<'a>, Option<i32>)> {
        self.game.saves.iter().map(|&save| (save, self.sure_number(&Quantity::BaseSave(save)))).collect()
    }

    /// False in a game that has no such number.
    pub fn has_base_attack(&self) -> bool {
        self.bonuses.targets(BonusKind::COMBAT).contains(&"BASEAB")
    }

    pub fn class_skills(&self) -> Vec<&'a Object<'a>> {
        let skills = self.game.skills.iter().filter_map(|skill| skill.resolved.object);
        skills.filter(|skill| self.is_class_skill(skill)).collect()
    }

    /// The `STARTSKILLPTS` of its first class.
    pub fn skill_points(&self) -> Option<i32> {
        let class = self.roots.classes.first()?;
        let at = class.parts.resolved.last(TagId::STARTSKILLPTS)?;
        let (formula, holder) = (at.value()?.formula()?, self.class_holder()?);
        self.sure(|| self.formula(formula, holder.setting(at)))
    }

    fn class_holder(&self) -> Option<&Holder<'a>> {
        let class = self.roots.classes.first()?;
        self.held.held().find(|holder| std::rc::Rc::ptr_eq(&holder.parts, &class.parts))
    }

    /// From spell level 0 up. PCGen's 5e sheets print these variables, and a class's `CAST` is then only a stand-in.
    pub fn spell_slots(&self) -> Option<Vec<Option<i32>>> {
        let mut slots = vec![Some(0)];
        while let Some(position) = self.bonuses.variable_named(&format!("SpellSlotsLVL{}", slots.len())) {
            slots.push(self.sure_number(&Quantity::Variable(position)));
        }
        while slots.pop_if(|count| *count == Some(0)).is_some() {}
        (!slots.is_empty()).then_some(slots)
    }

    /// The `CAST` or the `KNOWN` of its first class, from spell level 0 up. A level without one keeps the last.
    pub fn spell_counts(&self, tag: TagId) -> Vec<Option<i32>> {
        let Some((class, holder)) = self.roots.classes.first().zip(self.class_holder()) else {
            return Vec::new();
        };
        let Some(at) = class.levels.iter().rev().find_map(|level| level.resolved.last(tag)) else {
            return Vec::new();
        };
        let kind = if tag == TagId::CAST { BonusKind::SPELLCAST } else { BonusKind::SPELLKNOWN };
        let mut counts = Vec::new();
        for (level, count) in at.value().map_or(&[][..], Value::items).iter().enumerate() {
            let bonus = || {
                let key = class.taken.object.key;
                ['=', '.']
                    .map(|sign| self.total(kind, &format!("CLASS{sign}{key};LEVEL{sign}{level}")))
                    .iter()
                    .sum::<f64>()
            };
            let own = || {
                count.formula().map_or(count.number().unwrap_or(0.0), |formula| {
                    self.formula(formula, holder.setting(at))
                })
            };
            counts.push(self.sure(|| own().trunc() + bonus()));
        }
        counts
    }

    /// The fields with this tag that it holds, and whose prerequisites it meets.
    fn active(&self, tag: TagId) -> impl Iterator<Item = (&Holder<'a>, Tagged<'a>)> {
        self.held.tagged(tag).filter(|(holder, field)| {
            let value = field.value.member("value").unwrap_or(field.value);
            let tests = value.items_of("prerequisites").iter().chain(value.member("prerequisite"));
            tests
                .filter_map(Value::prerequisite)
                .all(|test: &Prerequisite| self.passes(test, holder, holder.setting(field.at)))
        })
    }

    /// Each with its range, which is 0 for a sense that has none.
    pub fn senses(&self) -> Vec<(&'a str, Option<i32>)> {
        let mut senses: Vec<(&str, Option<i32>)> = Vec::new();
        for (holder, field) in self.active(TagId::VISION) {
            for sense in field.value.items_of("senses") {
                let Some(name) = sense
                    .member("name")
                    .unwrap_or(sense)
                    .text()
                    .map(str::trim)
                    .filter(|name| *name != ".CLEAR")
                else {
                    continue;
                };
                let own = || match sense
                    .member("range")
                    .map(|range| (range.member("feet"), range.member("formula")))
                {
                    Some((Some(feet), _)) => feet.number().unwrap_or(0.0),
                    Some((_, Some(Value::Formula(formula)))) => {
                        self.formula(formula, holder.setting(field.at))
                    }
                    _ => 0.0,
                };
                let range = self.sure(|| own() + self.total(BonusKind::VISION, name));
                match senses.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
                    Some((_, longest)) => *longest = range.max(*longest),
                    None => senses.push((name, range)),
                }
            }
        }
        senses
    }

    /// Those that it speaks without choosing them.
    pub fn languages(&self) -> Vec<&'a Object<'a>> {
        let mut languages = Vec::new();
        for (_, field) in
            self.active(TagId::AUTO).filter(|(_, field)| field.at.subtag(TagId::AUTO) == Some("LANG"))
        {
            let granted = field.value.member("value").map_or(&[][..], |value| value.items_of("granted"));
            languages.extend(
                granted.iter().filter_map(|item| self.world.object_named(field.at.file, item.name()?)),
            );
        }
        languages
    }

    /// The last `RACETYPE`, and every `RACESUBTYPE`, of its race and templates.
    pub fn creature_types(&self) -> (Option<&'a str>, Vec<&'a str>) {
        let own =
            self.held.of_creature(TagId::RACETYPE).next_back().and_then(|(_, field)| field.value.text());
        let mut subtypes: Vec<&str> = Vec::new();
        for item in self.held.of_creature(TagId::RACESUBTYPE).flat_map(|(_, field)| field.value.items()) {
            match item.member("remove").or(item.member("clear")).and_then(Value::text) {
                Some(removed) => subtypes.retain(|name| !name.eq_ignore_ascii_case(removed)),
                None => subtypes.extend(item.text().filter(|name| *name != ".CLEAR")),
            }
        }
        (own, subtypes)
    }
}

impl Holder<'_> {
    fn is_ability(&self) -> bool {
        matches!(self.role, Role::Ability(_))
    }
}
