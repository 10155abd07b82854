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

pub(crate) const MAX_POINTS: u32 = 10_000;

/// The usual limits of the rules.
pub(super) const MOST_DISADVANTAGE_POINTS: f64 = 40.0;
pub(super) const MOST_QUIRKS: usize = 5;
const MOST_SCORE: i32 = 16;
const FIRST_POINTS: [f64; 5] = [0.5, 1.0, 1.0, 2.0, 4.0];
/// How many purchases may fail before a stage ends.
pub(super) const PATIENCE: usize = 24;
const MOST_SKILLS: usize = 40;

pub(crate) struct Generator<'a> {
    pub(super) catalog: &'a Catalog,
    /// The genre, the name, the budgets, and whatever the player has chosen already.
    pub(super) blank: CharacterFile,
    nowhere: Arc<Source>,
}

/// A seed must keep its character, so whatever is done for a steered one must draw nothing for the others.
pub(super) struct Draft<'a> {
    pub generator: &'a Generator<'a>,
    pub roller: &'a mut Roller,
    pub file: CharacterFile,
    pub sheet: Sheet,
    pub is_steered: bool,
    /// The warnings and doubts that come with the player's own choices.
    pub tolerated: Vec<String>,
}

impl<'a> Generator<'a> {
    pub fn new(catalog: &'a Catalog, mut blank: CharacterFile) -> Self {
        blank.attributes =
            blank.attributes.into_iter().map(|(name, score)| (name.to_ascii_uppercase(), score)).collect();
        Self { catalog, blank, nowhere: Arc::new(Source::detached("", String::new())) }
    }

    pub(super) fn evaluate(&self, file: &CharacterFile) -> (Sheet, Findings) {
        let mut findings = Findings::default();
        let sheet =
            Sheet::new(self.catalog, file, &mut Reporter { source: &self.nowhere, findings: &mut findings });
        (sheet, findings)
    }

    pub(super) fn budget(&self) -> f64 {
        self.blank.points.map_or(0.0, |points| *points)
    }

    pub(super) fn start(&self) -> CharacterFile {
        let mut file = self.blank.clone();
        for attribute in Attribute::ALL {
            file.attributes.entry(attribute.spelling().to_owned()).or_insert(Written::new(10));
        }
        file
    }

    pub fn generate(&self, roller: &mut Roller) -> (CharacterFile, Sheet) {
        let (file, budget) = (self.start(), self.budget());
        let sheet = self.evaluate(&file).0;
        let mut draft =
            Draft { generator: self, roller, file, sheet, is_steered: false, tolerated: Vec::new() };
        draft.take_flaws(budget);
        let purse = budget - draft.spent();
        draft.raise_attributes(budget - purse * 0.5, &[]);
        draft.take_advantages(budget - purse * 0.28);
        draft.learn(budget - purse * 0.08, &[]);
        draft.improve(budget);
        draft.raise_attributes(budget, &[]);
        draft.equip();
        (draft.file, draft.sheet)
    }
}

/// Names that begin with `_` are notes, and a specialty cannot be made up.
pub(super) fn is_usable(entity: &Entity) -> bool {
    !entity.is_broken && !entity.name().starts_with('_') && !entity.has_flag(Flag::RequiredSpecialty)
}

type Want<'w, 'a> = &'w dyn Fn(&Sheet, &'a Entity) -> bool;

fn level_in(sheet: &Sheet, section: Section, name: &str) -> Option<i32> {
    sheet.entries.iter().find(|line| section.kinds().contains(&line.kind) && line.name == name)?.level
}

pub(super) fn choice(entity: &Entity) -> Choice {
    Choice { name: Written::new(entity.name().to_owned()), ..Choice::default() }
}

impl<'a> Draft<'a> {
    pub fn spent(&self) -> f64 {
        self.sheet.points.value()
    }

    /// Keeps a change if the character stays legal and `is_good` likes the new sheet.
    pub fn attempt(
        &mut self,
        change: impl FnOnce(&mut CharacterFile),
        is_good: impl FnOnce(&Sheet) -> bool,
    ) -> bool {
        let mut file = self.file.clone();
        change(&mut file);
        let (sheet, findings) = self.generator.evaluate(&file);
        let is_tolerated = |fault: &str| self.tolerated.iter().any(|known| known == fault);
        let is_kept = findings.iter().all(|found| is_tolerated(found.message()))
            && sheet.unconfirmed.iter().all(|doubt| is_tolerated(doubt))
            && is_good(&sheet);
        if is_kept {
            (self.file, self.sheet) = (file, sheet);
        }
        is_kept
    }

    pub fn add(&mut self, entity: &Entity, choice: Choice, is_good: impl FnOnce(&Sheet) -> bool) -> bool {
        let Some(section) = Section::of(entity.kind()) else { return false };
        if self.has(entity) {
            return false;
        }
        self.attempt(|file| file.list_mut(section).push(Written::new(NameOrChoice(choice))), is_good)
    }

    fn has(&self, entity: &Entity) -> bool {
        let is_trait = |kind| Section::of(kind) == Some(Section::Traits);
        let is_same = |kind| kind == entity.kind() || (is_trait(kind) && is_trait(entity.kind()));
        self.sheet.has(entity)
            || self.sheet.entries.iter().any(|line| is_same(line.kind) && line.name == entity.name())
    }

    pub fn shuffled(&mut self, kinds: &'a [Kind]) -> Vec<&'a Entity> {
        let mut entities: Vec<&Entity> =
            self.generator.catalog.of_kinds(kinds).filter(|entity| is_usable(entity)).collect();
        self.roller.shuffle(&mut entities);
        entities
    }

    /// Up to `count` traits that move the total towards `limit`, one from a category, so that nobody has two races.
    fn take_traits(&mut self, kinds: &'a [Kind], count: usize, limit: f64) {
        let mut categories = Vec::new();
        for listed in self.file.packages.iter().chain(&self.file.traits) {
            let held =
                kinds.iter().find_map(|&kind| self.generator.catalog.named(&listed.choice().name, kind));
            if let Some(held) = held.filter(|held| self.is_steered && self.sheet.has(held)) {
                categories.push(&held.category);
            }
        }
        for entity in self.shuffled(kinds).into_iter().take(PATIENCE) {
            if categories.len() >= count || (kinds != [Kind::Quirk] && categories.contains(&&entity.category))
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

    pub fn take_flaws(&mut self, budget: f64) {
        // What the player has chosen may cost more than the budget, until these pay for it.
        let points = self.file.points.take();
        let is_short = self.spent() > budget;
        let count = if is_short { PATIENCE } else { 1 + self.roller.index(3) };
        let most = if is_short {
            MOST_DISADVANTAGE_POINTS
        } else {
            MOST_DISADVANTAGE_POINTS.min(10.0 + budget * 0.4)
        };
        let taken = self.sheet.spent.get("disadvantages").map_or(0.0, |points| -points.value());
        self.take_traits(&[Kind::Disadvantage], count, self.spent() - (most - taken).max(0.0));
        let count = 1 + self.roller.index(MOST_QUIRKS);
        self.take_traits(&[Kind::Quirk], count, self.spent() - count as f64);
        self.file.points = points;
    }

    pub fn take_advantages(&mut self, limit: f64) {
        if self.roller.below(3) == 0 && self.spent() < limit {
            self.take_traits(&[Kind::Package], 1, limit);
        }
        if self.spent() < limit {
            self.take_traits(&[Kind::Advantage], 4, limit);
        }
    }

    /// The `favoured` ones above all, and none that the player has set.
    pub fn raise_attributes(&mut self, limit: f64, favoured: &[Attribute]) {
        let mut leanings: Vec<(&str, u32)> = Vec::new();
        for attribute in Attribute::ALL {
            let weight = 1 + self.roller.below(4) + if favoured.contains(attribute) { 8 } else { 0 };
            if !self.generator.blank.attributes.contains_key(attribute.spelling()) {
                leanings.push((attribute.spelling(), weight));
            }
        }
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

    /// Mostly from a few categories, as a trade would have it. Those of the `chosen` skills come first.
    pub fn learn(&mut self, limit: f64, chosen: &[&'a Entity]) {
        let is_gifted =
            self.sheet.bonuses.keys().any(|name| name.contains("Spell") || name.contains("Magery"));
        let mut entities =
            self.shuffled(if is_gifted { &[Kind::Skill, Kind::Spell] } else { &[Kind::Skill] });
        let trade: Vec<_> =
            chosen.iter().chain(&entities).take(chosen.len().max(3)).map(|entity| &entity.category).collect();
        let mut is_favoured: Vec<(bool, &Entity)> = entities
            .iter()
            .map(|&entity| (trade.contains(&&entity.category) && self.roller.below(3) > 0, entity))
            .collect();
        is_favoured.sort_by_key(|&(is_favoured, _)| !is_favoured);
        entities = is_favoured.into_iter().map(|(_, entity)| entity).take(4 * MOST_SKILLS).collect();
        let most = self.file.skills.len()
            + self.file.spells.len()
            + MOST_SKILLS.min(4 + ((limit - self.spent()) / 2.5) as usize);
        // The second pass takes those whose prerequisites the first has met.
        for entity in entities.iter().chain(&entities) {
            if self.file.skills.len() + self.file.spells.len() < most && self.spent() + 0.5 <= limit {
                let points =
                    FIRST_POINTS.get(self.roller.index(FIRST_POINTS.len())).copied().map(Written::new);
                self.add(entity, Choice { points, ..choice(entity) }, |sheet| sheet.points.value() <= limit);
            }
        }
    }

    /// Raises skills a level at a time, but not those that the player has chosen.
    pub fn improve(&mut self, limit: f64) {
        let listed = |section| {
            (self.generator.blank.list(section).len()..self.file.list(section).len())
                .map(move |index| (section, index))
        };
        let mut open: Vec<(Section, usize)> =
            listed(Section::Skills).chain(listed(Section::Spells)).collect();
        while self.spent() < limit && !open.is_empty() {
            let (section, index) = open.swap_remove(self.roller.index(open.len()));
            let name = self.file.list(section).get(index).map_or("", |listed| listed.choice().name.as_str());
            let before = level_in(&self.sheet, section, name);
            if self.raise_skill(section, index, limit) && before < Some(20) {
                open.push((section, index));
            }
        }
    }

    /// By one level, if that fits.
    pub fn raise_skill(&mut self, section: Section, index: usize, limit: f64) -> bool {
        let Some(Choice { name, points: Some(points), .. }) =
            self.file.list(section).get(index).map(|listed| listed.choice().clone())
        else {
            return false;
        };
        let before = level_in(&self.sheet, section, &name);
        [0.5, 1.0, 2.0, 4.0, 8.0].into_iter().any(|more| {
            let raise = |file: &mut CharacterFile| {
                if let Some(listed) = file.list_mut(section).get_mut(index) {
                    listed.value.0.points = Some(Written::new(*points + more));
                }
            };
            self.spent() + more <= limit
                && self.attempt(raise, |sheet| level_in(sheet, section, &name) > before)
        })
    }

    /// Weapons that the character can use, something to wear, and a few goods, at light encumbrance.
    pub fn equip(&mut self) {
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
            if self.is_steered {
                let held =
                    entities.iter().filter(|entity| self.sheet.has(entity) && is_wanted(&self.sheet, entity));
                count = count.saturating_sub(held.count());
            }
            let wanted: Vec<_> = entities
                .iter()
                .filter(|entity| is_affordable(entity) && is_wanted(&self.sheet, entity))
                .filter(|entity| !self.is_steered || self.sheet.can_use(entity))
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
