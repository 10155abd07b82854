//! Makes a character legal: adds what its skills need, and the skills that its weapons need. Each step mends one
//! lack that the evaluator has found. Where there are several ways, one is picked at random, so a plan that fails
//! may succeed when it is tried again.

use foldhash::HashMap;

use super::catalog::Entity;
use super::file::{CharacterFile, Choice, NameOrChoice, Section, Written};
use super::generate::{Generator, choice, is_usable};
use super::needs::Unmet;
use super::sheet::Sheet;
use super::skills::is_maneuver;
use super::weapons::Arms;
use crate::diagnostic::Quoted;
use crate::dice::Roller;
use crate::format::Refusal;
use crate::formats::makechar::ir::{Attribute, DefinitionId, Kind, Need, Operation, values};
use crate::formats::makechar::link::COLLEGES_COUNTER;

/// A step is one purchase, or one raise. Deep spells in real data need about forty others.
const MAX_STEPS: usize = 400;
/// Of so many entries that raise a counter, the one with the fewest prerequisites is learnt.
const RAISERS_COMPARED: usize = 8;

pub(super) struct Plan<'a, 'r> {
    generator: &'a Generator<'a>,
    roller: &'r mut Roller,
    pub file: CharacterFile,
    /// Which of its alternative prerequisites each entry is working towards.
    alternatives: HashMap<DefinitionId, usize>,
}

pub(super) fn prerequisite_count(entity: &Entity) -> usize {
    let alternatives = entity.as_skill().into_iter().flat_map(|skill| &skill.prerequisites);
    alternatives.map(|needs| needs.len()).min().unwrap_or(0)
}

impl<'a, 'r> Plan<'a, 'r> {
    pub fn new(generator: &'a Generator<'a>, roller: &'r mut Roller, file: CharacterFile) -> Self {
        Self { generator, roller, file, alternatives: HashMap::default() }
    }

    /// Lists it, unless it is listed already.
    pub fn add(&mut self, entity: &Entity) {
        let Some(section) = Section::of(entity.kind()) else { return };
        let list = self.file.list_mut(section);
        if !list.iter().any(|listed| *listed.choice().name == entity.name()) {
            list.push(Written::new(NameOrChoice(choice(entity))));
        }
        if entity.as_skill().is_some()
            && let Some(listed) = list.iter_mut().find(|listed| *listed.choice().name == entity.name())
            && listed.choice().points.is_none()
            && listed.choice().level.is_none()
        {
            listed.value.0.points = Some(Written::new(1.0));
        }
    }

    /// False if the author has set it.
    pub fn raise_attribute(&mut self, attribute: Attribute, by: i32) -> bool {
        if self.generator.blank.attributes.contains_key(attribute.spelling()) {
            return false;
        }
        let score = self.file.attributes.entry(attribute.spelling().to_owned()).or_insert(Written::new(10));
        score.value = score.value.saturating_add(by);
        true
    }

    /// Gives up as soon as the character costs more than `limit` and still lacks something.
    pub fn settle(&mut self, limit: f64) -> Result<Sheet, Refusal> {
        for _ in 0..MAX_STEPS {
            let sheet = self.generator.evaluate(&self.file).0;
            if let Some(unmet) = sheet.unmet.last() {
                if sheet.points.value() > limit {
                    return Err(Refusal(format!("the prerequisites cost more than {limit} points")));
                }
                self.meet(unmet, &sheet)?;
            } else if !self.add_missing_skill(&sheet) {
                return Ok(sheet);
            }
        }
        Err(Refusal(format!("the prerequisites were not met after {MAX_STEPS} purchases")))
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        if options.is_empty() { None } else { options.get(self.roller.index(options.len())).copied() }
    }

    /// For a maneuver with no default, or a weapon that the character cannot use. False if there is none to add.
    fn add_missing_skill(&mut self, sheet: &Sheet) -> bool {
        let catalog = self.generator.catalog;
        for line in &sheet.entries {
            let Some(entity) = catalog.get(line.entity) else { continue };
            let skills = match (entity.as_skill(), Arms::of(entity)) {
                (Some(skill), _) if is_maneuver(entity) && line.level.is_none() => {
                    values(&skill.defaults).collect()
                }
                (_, Some(arms)) if arms.needs_skill() => {
                    if !sheet.is_strong_enough_for(arms) && self.raise_attribute(Attribute::Strength, 1) {
                        return true;
                    }
                    if sheet.is_trained_with(arms) { Vec::new() } else { arms.skills() }
                }
                _ => continue,
            };
            let mut options: Vec<&Entity> =
                skills.iter().filter_map(|skill| catalog.target(&skill.target)).collect();
            options.retain(|skill| is_usable(skill) && !sheet.has(skill));
            if let Some(skill) = self.pick(&options) {
                self.add(skill);
                return true;
            }
        }
        false
    }

    fn meet(&mut self, unmet: &Unmet, sheet: &Sheet) -> Result<(), Refusal> {
        let index = *self.alternatives.entry(unmet.entity).or_insert_with(|| {
            let nearest = unmet.alternatives.iter().enumerate().min_by_key(|(_, needs)| needs.len());
            match nearest {
                Some((index, _)) if self.roller.below(2) == 0 => index,
                _ => self.roller.index(unmet.alternatives.len().max(1)),
            }
        });
        let need = unmet.alternatives.get(index).and_then(|needs| needs.first());
        if need.is_some_and(|need| self.supply(need, sheet).is_some()) {
            return Ok(());
        }
        let name = self.generator.catalog.get(unmet.entity).map_or("", Entity::name);
        let needed = need.map_or(String::new(), |need| match need.minimum {
            Some(minimum) => format!("{} at {minimum}", Quoted(&need.target.name)),
            None => Quoted(&need.target.name).to_string(),
        });
        Err(Refusal(format!("{} needs {needed}, which cannot be added", Quoted(name))))
    }

    /// One step towards it. `None` if there is none.
    fn supply(&mut self, need: &Need, sheet: &Sheet) -> Option<()> {
        let catalog = self.generator.catalog;
        match need.target.kind.0? {
            Kind::Attribute => self.raise_attribute(need.target.attribute()?, 1).then_some(()),
            Kind::Bonus => self.raise_bonus(&need.target.name, sheet),
            Kind::Counter => self.raise_counter(&need.target.name, sheet),
            Kind::Skill | Kind::Spell => {
                let entity = catalog.target(&need.target)?;
                match sheet.trained_level(entity) {
                    // It is high enough, so it must be waiting for the entry that needs it.
                    Some(level) if level >= need.minimum.unwrap_or(1) => None,
                    _ => self.raise_skill(entity),
                }
            }
            _ => self.raise_trait(catalog.target(&need.target)?, sheet),
        }
    }

    /// The character's line for it, unless the author has said how much of it there is.
    fn open_choice(&mut self, entity: &Entity) -> Option<&mut Choice> {
        let section = Section::of(entity.kind())?;
        let position =
            self.file.list(section).iter().position(|listed| *listed.choice().name == entity.name());
        let list = self.file.list_mut(section);
        let index = position.unwrap_or(list.len());
        if position.is_none() {
            if !is_usable(entity) {
                return None;
            }
            list.push(Written::new(NameOrChoice(choice(entity))));
        }
        let written = self.generator.blank.list(section).get(index).map(|listed| listed.choice());
        if written.is_some_and(|written| written.level.is_some() || written.points.is_some()) {
            return None;
        }
        Some(&mut list.get_mut(index)?.value.0)
    }

    fn raise_skill(&mut self, entity: &Entity) -> Option<()> {
        let choice = self.open_choice(entity)?;
        let points = choice.points.map_or(0.0, |points| *points);
        choice.points = Some(Written::new(points + if points < 2.0 { 1.0 } else { 2.0 }));
        Some(())
    }

    fn raise_trait(&mut self, entity: &Entity, sheet: &Sheet) -> Option<()> {
        let level = sheet.trained_level(entity).unwrap_or(0) + 1;
        if level > entity.most_levels() {
            return None;
        }
        let choice = self.open_choice(entity)?;
        if level > 1 {
            choice.level = Some(Written::new(level));
        }
        Some(())
    }

    fn raise_bonus(&mut self, bonus: &str, sheet: &Sheet) -> Option<()> {
        let raises = |entity: &Entity, bonus: &str| {
            entity.effects().any(|effect| {
                &*effect.target.name == bonus
                    && effect.operation == Operation::Add
                    && effect.amount.value() > 0.0
            })
        };
        let advantages = self.generator.catalog.of_kinds(&[Kind::Advantage]);
        let mut givers: Vec<&Entity> =
            advantages.filter(|entity| is_usable(entity) && raises(entity, bonus)).collect();
        if let Some(held) = givers.iter().find(|giver| sheet.has(giver)) {
            return self.raise_trait(held, sheet);
        }
        // Real data has Magery for each college, which would be of no use for the spells of another.
        if givers.iter().any(|giver| raises(giver, "Spell Bonus")) {
            givers.retain(|giver| raises(giver, "Spell Bonus"));
        }
        let giver = self.pick(&givers)?;
        self.raise_trait(giver, sheet)
    }

    fn raise_counter(&mut self, counter: &str, sheet: &Sheet) -> Option<()> {
        let catalog = self.generator.catalog;
        let known = sheet.entries.iter().filter(|line| line.kind == Kind::Spell && !line.at_default);
        let colleges: Vec<&str> =
            known.filter_map(|line| Some(&*catalog.get(line.entity)?.category)).collect();
        let mut raisers = Vec::new();
        for entity in catalog.of_kinds(&[Kind::Skill, Kind::Spell]) {
            let is_raiser = match counter {
                COLLEGES_COUNTER => entity.kind() == Kind::Spell && !colleges.contains(&&*entity.category),
                _ => catalog.table.counters_raised(entity.id).contains(counter),
            };
            if is_raiser && is_usable(entity) && sheet.trained_level(entity).is_none() {
                raisers.push(entity);
            }
        }
        self.roller.shuffle(&mut raisers);
        let easiest =
            raisers.into_iter().take(RAISERS_COMPARED).min_by_key(|entity| prerequisite_count(entity))?;
        self.raise_skill(easiest)
    }
}
