//! Random characters. Each purchase is tried on the evaluator and kept only if it is legal, so the two
//! cannot disagree.

use std::sync::Arc;

use super::catalog::{Catalog, Entity};
use super::file::{CharacterFile, Choice, NameOrChoice, Section, Written};
use super::sheet::Sheet;
use super::tables::attribute_cost;
use crate::diagnostic::{Findings, Reporter};
use crate::dice::Roller;
use crate::formats::makechar::ir::{Attribute, Flag, Kind, value, values};
use crate::source::Source;

/// The usual limits of the rules.
const MOST_DISADVANTAGE_POINTS: f64 = 40.0;
const MOST_QUIRKS: usize = 5;
const MOST_SCORE: i32 = 16;
const FIRST_POINTS: [f64; 5] = [0.5, 1.0, 1.0, 2.0, 4.0];
/// How many purchases may fail before a stage ends.
const PATIENCE: usize = 24;
const MOST_SKILLS: usize = 40;

pub(crate) struct Generator<'a> {
    catalog: &'a Catalog,
    /// The genre, the name and the budgets.
    blank: CharacterFile,
    nowhere: Arc<Source>,
}

struct Draft<'a> {
    generator: &'a Generator<'a>,
    roller: &'a mut Roller,
    file: CharacterFile,
    sheet: Sheet,
}

impl<'a> Generator<'a> {
    pub fn new(catalog: &'a Catalog, blank: CharacterFile) -> Self {
        Self { catalog, blank, nowhere: Arc::new(Source::detached("", String::new())) }
    }

    /// With whether it is legal.
    fn evaluate(&self, file: &CharacterFile) -> (Sheet, bool) {
        let mut findings = Findings::default();
        let sheet =
            Sheet::new(self.catalog, file, &mut Reporter { source: &self.nowhere, findings: &mut findings });
        (sheet, findings.iter().next().is_none())
    }

    pub fn generate(&self, roller: &mut Roller) -> (CharacterFile, Sheet) {
        let mut file = self.blank.clone();
        file.attributes = Attribute::ALL
            .iter()
            .map(|attribute| (attribute.spelling().to_owned(), Written::new(10)))
            .collect();
        let (sheet, budget) = (self.evaluate(&file).0, file.points.map_or(0.0, |points| *points));
        let mut draft = Draft { generator: self, roller, file, sheet };
        draft.take_flaws(budget);
        let purse = budget - draft.spent();
        draft.raise_attributes(budget - purse * 0.5);
        draft.take_advantages(budget - purse * 0.28);
        draft.learn(budget - purse * 0.08);
        draft.improve(budget);
        draft.raise_attributes(budget);
        draft.equip();
        (draft.file, draft.sheet)
    }
}

type Want<'w, 'a> = &'w dyn Fn(&Sheet, &'a Entity) -> bool;

fn choice(entity: &Entity) -> Choice {
    Choice { name: Written::new(entity.name().to_owned()), ..Choice::default() }
}

impl<'a> Draft<'a> {
    fn spent(&self) -> f64 {
        self.sheet.points.value()
    }

    /// Keeps a change if the character stays legal and `is_good` likes the new sheet.
    fn attempt(
        &mut self,
        change: impl FnOnce(&mut CharacterFile),
        is_good: impl FnOnce(&Sheet) -> bool,
    ) -> bool {
        let mut file = self.file.clone();
        change(&mut file);
        let (sheet, is_legal) = self.generator.evaluate(&file);
        let is_kept = is_legal && sheet.unconfirmed.is_empty() && is_good(&sheet);
        if is_kept {
            (self.file, self.sheet) = (file, sheet);
        }
        is_kept
    }

    fn add(&mut self, entity: &Entity, choice: Choice, is_good: impl FnOnce(&Sheet) -> bool) -> bool {
        let Some(section) = Section::of(entity.kind()) else { return false };
        if self.has(entity) {
            return false;
        }
        self.attempt(|file| file.list_mut(section).push(Written::new(NameOrChoice(choice))), is_good)
    }

    fn has(&self, entity: &Entity) -> bool {
        let is_trait = |kind| Section::of(kind) == Some(Section::Traits);
        let is_same = |kind| kind == entity.kind() || (is_trait(kind) && is_trait(entity.kind()));
        self.sheet.entries.iter().any(|line| is_same(line.kind) && line.name == entity.name())
    }

    /// In random order. Names that begin with `_` are notes, and a specialty cannot be made up.
    fn shuffled(&mut self, kinds: &'a [Kind]) -> Vec<&'a Entity> {
        let is_usable = |entity: &&Entity| {
            !entity.is_broken && !entity.name().starts_with('_') && !entity.has_flag(Flag::RequiredSpecialty)
        };
        let mut entities: Vec<&Entity> = self.generator.catalog.of_kinds(kinds).filter(is_usable).collect();
        self.roller.shuffle(&mut entities);
        entities
    }

    /// Up to `count` traits that move the total towards `limit`, one from a category, so that nobody has two races.
    fn take_traits(&mut self, kinds: &'a [Kind], count: usize, limit: f64) {
        let mut categories = Vec::new();
        for entity in self.shuffled(kinds).into_iter().take(PATIENCE) {
            if categories.len() == count || (kinds != [Kind::Quirk] && categories.contains(&&entity.category))
            {
                continue;
            }
            let level = 1 + self.roller.below(entity.most_levels().min(3) as u32) as i32;
            let mut picked = choice(entity);
            if level > 1 {
                picked.level = Some(Written::new(level));
            }
            let offered = self.generator.catalog.offered(entity);
            if !offered.is_empty()
                && self.roller.below(2) == 0
                && let Some(modifier) = offered.get(self.roller.index(offered.len()))
            {
                picked.modifiers.push(Written::new(modifier.name().to_owned()));
            }
            let before = self.spent();
            let is_good = |sheet: &Sheet| {
                let is_able = Attribute::ALL.iter().all(|&attribute| sheet.attributes.score(attribute) >= 7);
                let after = sheet.points.value();
                is_able && after != before && (before.min(limit)..=before.max(limit)).contains(&after)
            };
            if self.add(entity, picked, is_good) {
                categories.push(&entity.category);
            }
        }
    }

    fn take_flaws(&mut self, budget: f64) {
        let count = 1 + self.roller.index(3);
        self.take_traits(&[Kind::Disadvantage], count, -MOST_DISADVANTAGE_POINTS.min(10.0 + budget * 0.4));
        let count = 1 + self.roller.index(MOST_QUIRKS);
        self.take_traits(&[Kind::Quirk], count, self.spent() - count as f64);
    }

    fn take_advantages(&mut self, limit: f64) {
        if self.roller.below(3) == 0 && self.spent() < limit {
            self.take_traits(&[Kind::Package], 1, limit);
        }
        if self.spent() < limit {
            self.take_traits(&[Kind::Advantage], 4, limit);
        }
    }

    fn raise_attributes(&mut self, limit: f64) {
        let mut leanings: Vec<(&str, u32)> =
            Attribute::ALL.iter().map(|attribute| (attribute.spelling(), 1 + self.roller.below(4))).collect();
        while let Some(&(name, _)) = self.roller.weighted(&leanings, |&(_, weight)| weight) {
            let score = self.file.attributes.get(name).map_or(10, |score| **score);
            let is_affordable = score < MOST_SCORE
                && self.spent() + attribute_cost(score + 1) - attribute_cost(score) <= limit;
            let raise = |file: &mut CharacterFile| {
                file.attributes.insert(name.to_owned(), Written::new(score + 1));
            };
            if !is_affordable || !self.attempt(raise, |_| true) {
                leanings.retain(|&(other, _)| other != name);
            }
        }
    }

    /// Mostly from a few categories, as a trade would have it.
    fn learn(&mut self, limit: f64) {
        let is_gifted =
            self.sheet.bonuses.keys().any(|name| name.contains("Spell") || name.contains("Magery"));
        let mut entities =
            self.shuffled(if is_gifted { &[Kind::Skill, Kind::Spell] } else { &[Kind::Skill] });
        let trade: Vec<_> = entities.iter().take(3).map(|entity| &entity.category).collect();
        let mut is_favoured: Vec<(bool, &Entity)> = entities
            .iter()
            .map(|&entity| (trade.contains(&&entity.category) && self.roller.below(3) > 0, entity))
            .collect();
        is_favoured.sort_by_key(|&(is_favoured, _)| !is_favoured);
        entities = is_favoured.into_iter().map(|(_, entity)| entity).take(4 * MOST_SKILLS).collect();
        let most = MOST_SKILLS.min(4 + ((limit - self.spent()) / 2.5) as usize);
        // The second pass takes those whose prerequisites the first has met.
        for entity in entities.iter().chain(&entities) {
            if self.file.skills.len() + self.file.spells.len() < most && self.spent() + 0.5 <= limit {
                let points =
                    FIRST_POINTS.get(self.roller.index(FIRST_POINTS.len())).copied().map(Written::new);
                self.add(entity, Choice { points, ..choice(entity) }, |sheet| sheet.points.value() <= limit);
            }
        }
    }

    /// Raises skills a level at a time, the lower ones first.
    fn improve(&mut self, limit: f64) {
        let listed = |section| (0..self.file.list(section).len()).map(move |index| (section, index));
        let mut open: Vec<(Section, usize)> =
            listed(Section::Skills).chain(listed(Section::Spells)).collect();
        while self.spent() < limit && !open.is_empty() {
            let (section, index) = open.swap_remove(self.roller.index(open.len()));
            let Some(Choice { name, points: Some(points), .. }) =
                self.file.list(section).get(index).map(|listed| listed.choice().clone())
            else {
                continue;
            };
            let level_in = |sheet: &Sheet| {
                sheet
                    .entries
                    .iter()
                    .find(|line| section.kinds().contains(&line.kind) && line.name == *name)
                    .and_then(|line| line.level)
            };
            let before = level_in(&self.sheet);
            let is_raised = [0.5, 1.0, 2.0, 4.0, 8.0].into_iter().any(|more| {
                let raise = |file: &mut CharacterFile| {
                    if let Some(listed) = file.list_mut(section).get_mut(index) {
                        listed.value.0.points = Some(Written::new(*points + more));
                    }
                };
                self.spent() + more <= limit && self.attempt(raise, |sheet| level_in(sheet) > before)
            });
            if is_raised && before < Some(20) {
                open.push((section, index));
            }
        }
    }

    /// Weapons that the character can use, something to wear, and a few goods, at light encumbrance.
    fn equip(&mut self) {
        let entities = self.shuffled(&[Kind::Equipment]);
        let knows = |sheet: &Sheet, entity: &Entity| {
            let mut skills = entity.as_equipment().into_iter().flat_map(|item| values(&item.skills));
            skills.any(|skill| {
                sheet.entries.iter().any(|line| line.kind == Kind::Skill && line.name == *skill.target.name)
            })
        };
        let combat = |entity: &'a Entity| entity.as_equipment().and_then(|item| item.combat.0.as_deref());
        let wants: [(usize, Want<'_, 'a>); 3] = [
            (2, &|sheet, entity| knows(sheet, entity)),
            (1, &|_, entity| combat(entity).is_some_and(|combat| combat.damage_resistance.is_some())),
            (4, &|_, entity| combat(entity).is_none()),
        ];
        let purse = self.file.dollars.map_or(0.0, |dollars| *dollars);
        let is_affordable = |entity: &Entity| {
            entity
                .as_equipment()
                .and_then(|item| value(&item.price))
                .is_some_and(|price| price.cost.value() <= purse)
        };
        for (mut count, is_wanted) in wants {
            let wanted: Vec<_> = entities
                .iter()
                .filter(|entity| is_affordable(entity) && is_wanted(&self.sheet, entity))
                .take(PATIENCE)
                .collect();
            for entity in wanted {
                if count > 0 && self.add(entity, choice(entity), |sheet| sheet.body.encumbrance <= 1) {
                    count -= 1;
                }
            }
        }
    }
}
