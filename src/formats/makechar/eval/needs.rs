//! Counters, and whether prerequisites are met.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::Entity;
use super::holdings::Holding;
use super::skills::{Trainer, Training};
use crate::diagnostic::{Quoted, Reporter, Rule, Severity};
use crate::formats::makechar::ir::{DefinitionId, Kind, Need, values};
use crate::formats::makechar::link::{COLLEGES_COUNTER, Table};
use crate::formats::makechar::rules::examples::{character, data};

pub(super) const RULES: &[&Rule] = &[&UNMET_PREREQUISITE];

pub(super) static UNMET_PREREQUISITE: Rule = Rule {
    name: "unmet-prerequisite",
    severity: Severity::Error,
    summary: "A character has learnt a skill or spell without its prerequisites.",
    why: "A default does not meet a prerequisite, and a spell does not count towards its own.",
    bad: character!("skills = [{ name = \"Rowing\", level = 11 }, { name = \"Racing\", points = 1 }]\n"),
    good: character!("skills = [{ name = \"Rowing\", level = 12 }, { name = \"Racing\", points = 1 }]\n"),
};

/// A skill or spell whose prerequisites are not met.
#[derive(Debug)]
pub(super) struct Unmet {
    pub entity: DefinitionId,
    /// What each alternative lacks.
    pub alternatives: Vec<Vec<Need>>,
}

/// What a set of skills and spells adds up to.
#[derive(Default)]
pub(super) struct Learnt<'a> {
    entities: foldhash::HashSet<DefinitionId>,
    colleges: BTreeSet<&'a str>,
    /// Each with the names that raised it.
    pub counters: BTreeMap<String, Vec<&'a str>>,
    pub unmet: Vec<Unmet>,
}

impl<'a> Learnt<'a> {
    fn add(&mut self, entity: &'a Entity, table: &Table) {
        if !self.entities.insert(entity.id) {
            return;
        }
        for name in table.counters_raised(entity.id) {
            self.counters.entry(name).or_default().push(entity.name());
        }
        if entity.kind() == Kind::Spell && self.colleges.insert(&entity.category) {
            self.counters.entry(COLLEGES_COUNTER.to_owned()).or_default().push(&entity.category);
        }
    }
}

pub(super) struct Judge<'a, 'b> {
    pub trainer: &'b Trainer<'a, 'b>,
    pub holdings: &'b [Holding<'a>],
}

impl<'a> Judge<'a, '_> {
    /// What the character has, if that is too little.
    fn shortfall(&self, need: &Need, learnt: &Learnt) -> Option<String> {
        let (name, target) = (&*need.target.name, self.trainer.catalog.target(&need.target));
        let has = match need.target.kind.0 {
            Some(Kind::Attribute) => {
                need.target.attribute().map(|attribute| self.trainer.attributes.score(attribute).into())
            }
            Some(Kind::Bonus) => Some(self.trainer.bonuses.total(name)),
            Some(Kind::Counter) => Some(learnt.counters.get(name).map_or(0, Vec::len) as f64),
            Some(Kind::Skill | Kind::Spell) => target
                .filter(|&entity| learnt.entities.contains(&entity.id))
                .and_then(|entity| self.trainer.known_level(entity))
                .map(f64::from),
            _ => {
                let owned = self
                    .holdings
                    .iter()
                    .filter(|holding| target.is_some_and(|entity| entity.id == holding.entity.id));
                owned.map(Holding::amount).max().map(f64::from)
            }
        };
        match (has, need.minimum) {
            (Some(has), minimum) if has >= minimum.unwrap_or(1).into() => None,
            (Some(has), minimum) => Some(format!("{} at {}, not {has}", Quoted(name), minimum.unwrap_or(1))),
            (None, Some(minimum)) => Some(format!("{} at {minimum}", Quoted(name))),
            (None, None) => Some(Quoted(name).to_string()),
        }
    }

    /// What each alternative lacks, unless one lacks nothing.
    fn unmet(&self, entity: &Entity, learnt: &Learnt) -> Option<String> {
        let mut alternatives = Vec::new();
        for needs in &entity.as_skill()?.prerequisites {
            let lacking: Vec<String> =
                values(needs).filter_map(|need| self.shortfall(need, learnt)).collect();
            if lacking.is_empty() {
                return None;
            }
            alternatives.push(lacking.join(" and "));
        }
        if alternatives.is_empty() { None } else { Some(alternatives.join("; or else ")) }
    }

    /// Whether it needs a skill that the character has, but has not been able to learn yet.
    fn waits_for_another(&self, entity: &Entity, learnt: &Learnt) -> bool {
        let Some(skill) = entity.as_skill() else { return false };
        let needs = skill.prerequisites.iter().flat_map(|needs| values(needs));
        needs
            .filter_map(|need| self.trainer.catalog.target(&need.target))
            .any(|other| self.trainer.known_level(other).is_some() && !learnt.entities.contains(&other.id))
    }

    /// Learns the skills in an order that works, so that none counts towards its own prerequisite.
    pub fn check(&self, training: &[Training], reporter: &mut Reporter) -> Learnt<'a> {
        let table = &self.trainer.catalog.table;
        let known = self.holdings.iter().zip(training).filter(|(_, own)| own.is_known);
        let mut waiting: Vec<&Holding> = known.map(|(holding, _)| holding).collect();
        let mut learnt = Learnt::default();
        while !waiting.is_empty() {
            let before = waiting.len();
            for holding in std::mem::take(&mut waiting) {
                if holding.free.is_some() || self.unmet(holding.entity, &learnt).is_none() {
                    learnt.add(holding.entity, table);
                } else {
                    waiting.push(holding);
                }
            }
            if waiting.len() < before {
                continue;
            }
            // One that waits for no other of these is a cause, and the rest may be its effects.
            let index = waiting.iter().position(|holding| !self.waits_for_another(holding.entity, &learnt));
            let cause = waiting.remove(index.unwrap_or(0));
            let lacking = self.unmet(cause.entity, &learnt).unwrap_or_default();
            let message = format!("{} needs {lacking}", Quoted(cause.entity.name()));
            reporter
                .add(&UNMET_PREREQUISITE, cause.span, message)
                .with_related(cause.entity.place.clone(), "its prerequisites are here");
            let mut alternatives = Vec::new();
            for needs in cause.entity.as_skill().into_iter().flat_map(|skill| &skill.prerequisites) {
                alternatives.push(
                    values(needs).filter(|need| self.shortfall(need, &learnt).is_some()).cloned().collect(),
                );
            }
            learnt.unmet.push(Unmet { entity: cause.entity.id, alternatives });
            learnt.add(cause.entity, table);
        }
        learnt
    }
}
