//! Counters, and whether prerequisites are met.

use std::collections::{BTreeMap, BTreeSet};

use super::holdings::Holding;
use super::skills::{Trainer, Training};
use crate::diagnostic::{Quoted, Reporter};
use crate::formats::makechar::catalog::{Thing, values};
use crate::formats::makechar::ir::{Attribute, Kind, Need};
use crate::formats::makechar::rules::characters::UNMET_PREREQUISITE;

const COLLEGES: &str = "Spell Colleges Count";

/// What a set of skills and spells adds up to.
#[derive(Default)]
pub(super) struct Learnt<'a> {
    things: foldhash::HashSet<*const Thing>,
    colleges: BTreeSet<&'a str>,
    /// Each with the names that raised it.
    pub counters: BTreeMap<String, Vec<&'a str>>,
}

impl<'a> Learnt<'a> {
    fn add(&mut self, thing: &'a Thing) {
        if !self.things.insert(thing) {
            return;
        }
        for name in thing.entry.counters_raised(&thing.category, |group| group.kind.0 == Some(Kind::Counter))
        {
            self.counters.entry(name).or_default().push(thing.name());
        }
        if thing.kind() == Kind::Spell && self.colleges.insert(&thing.category) {
            self.counters.entry(COLLEGES.to_owned()).or_default().push(&thing.category);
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
                Attribute::in_any_case(name).map(|attribute| self.trainer.attributes.score(attribute).into())
            }
            Some(Kind::Bonus) => Some(self.trainer.bonuses.total(name)),
            Some(Kind::Counter) => Some(learnt.counters.get(name).map_or(0, Vec::len) as f64),
            Some(Kind::Skill | Kind::Spell) => target
                .filter(|&thing| learnt.things.contains(&std::ptr::from_ref(thing)))
                .and_then(|thing| self.trainer.known_level(thing))
                .map(f64::from),
            _ => {
                let owned = self
                    .holdings
                    .iter()
                    .filter(|holding| target.is_some_and(|thing| std::ptr::eq(thing, holding.thing)));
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
    fn unmet(&self, thing: &Thing, learnt: &Learnt) -> Option<String> {
        let lacks = |needs: &[_]| {
            let lacking: Vec<String> =
                values(needs).filter_map(|need| self.shortfall(need, learnt)).collect();
            (!lacking.is_empty()).then(|| lacking.join(" and "))
        };
        let alternatives =
            thing.as_skill()?.prerequisites.iter().map(|needs| lacks(needs)).collect::<Option<Vec<_>>>()?;
        (!alternatives.is_empty()).then(|| alternatives.join("; or else "))
    }

    /// Learns the skills in an order that works, so that none counts towards its own prerequisite.
    pub fn check(&self, training: &[Training], reporter: &mut Reporter) -> Learnt<'a> {
        let known =
            self.holdings.iter().zip(training).filter(|(_, own)| own.is_known).map(|(holding, _)| holding);
        let (mut waiting, mut learnt): (Vec<&Holding>, _) = (known.collect(), Learnt::default());
        while !waiting.is_empty() {
            let before = waiting.len();
            waiting.retain(|holding| {
                let is_ready = holding.free.is_some() || self.unmet(holding.thing, &learnt).is_none();
                is_ready.then(|| learnt.add(holding.thing)).is_none()
            });
            if waiting.len() == before {
                // One that waits for no other of these is a cause, and the rest may be its effects.
                let waits_for_another = |holding: &&Holding| {
                    let needs = holding
                        .thing
                        .as_skill()
                        .into_iter()
                        .flat_map(|skill| &skill.prerequisites)
                        .flat_map(|needs| values(needs));
                    let mut others = needs.filter_map(|need| self.trainer.catalog.target(&need.target));
                    others.any(|other| {
                        self.trainer.known_level(other).is_some()
                            && !learnt.things.contains(&std::ptr::from_ref(other))
                    })
                };
                let cause = waiting
                    .remove(waiting.iter().position(|holding| !waits_for_another(holding)).unwrap_or(0));
                let lacking = self.unmet(cause.thing, &learnt).unwrap_or_default();
                reporter
                    .add(
                        &UNMET_PREREQUISITE,
                        cause.span,
                        format!("{} needs {lacking}", Quoted(cause.thing.name())),
                    )
                    .with_related(cause.thing.place.clone(), "its prerequisites are here");
                learnt.add(cause.thing);
            }
        }
        learnt
    }
}
