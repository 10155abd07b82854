//! Skills and spells whose prerequisites ask for more than the genre has.

#![allow(clippy::indexing_slicing, reason = "every index was given out by the vector that it is used on")]

use foldhash::{HashMap, HashSet};

use super::examples::{data, genre};
use crate::diagnostic::{Findings, Quoted, Rule, Severity, counted};
use crate::formats::makechar::ir::{Body, DefinitionId, Field, Kind, Operation, values};
use crate::formats::makechar::link::{COLLEGES_COUNTER, Link, Table};

pub(super) const RULES: &[&Rule] = &[&UNLEARNABLE_ENTRY];

static UNLEARNABLE_ENTRY: Rule = Rule {
    name: "unlearnable-entry",
    severity: Severity::Warning,
    summary: "Nobody can ever meet the prerequisites of a skill or spell.",
    why: "Each alternative needs a trait above its highest level, more of a bonus than the genre can give, or a \
          counter that too few other entries raise. Entries that merely need such an entry are not reported. It is \
          judged only in a whole genre.",
    bad: &[
        ("GUILD.GEN", genre!("guild.dta")),
        ("GUILD.DTA", data!(@text "type spell\n category Tide\n Ebb; M/H\n Flood; M/H; ; Spell Count@2\n")),
    ],
    good: &[
        ("GUILD.GEN", genre!("guild.dta")),
        ("GUILD.DTA", data!(@text "type spell\n category Tide\n Ebb; M/H\n Flood; M/H; ; Spell Count@1\n")),
    ],
};

/// What stands between an entry and being learnt.
#[derive(Clone, Copy)]
enum Obstacle<'a> {
    Entry(DefinitionId),
    Counter(&'a str, usize),
    /// The most that there can be.
    Ceiling(f64),
}

struct Alternative<'a> {
    owner: DefinitionId,
    obstacles: Vec<(Obstacle<'a>, &'a Link)>,
    remaining: usize,
}

#[derive(Default)]
struct Learning<'a> {
    alternatives: Vec<Alternative<'a>>,
    waiting_for_entry: HashMap<DefinitionId, Vec<usize>>,
    waiting_for_count: HashMap<(String, usize), Vec<usize>>,
    learnt: HashSet<DefinitionId>,
    counts: HashMap<String, usize>,
    colleges: HashSet<&'a str>,
}

/// The entries `in_cycles` have been reported, and are taken as learnt.
pub(super) fn check(table: &Table, in_cycles: Vec<DefinitionId>, findings: &mut Findings) {
    let ceilings = bonus_ceilings(table);
    let mut learning = Learning::default();
    let mut ready = in_cycles;
    for (id, definition) in table.in_force() {
        let Some(skill) = definition.entry.as_skill() else { continue };
        let mut alternatives = vec![Vec::new(); skill.prerequisites.len()];
        for need in table.links_of(id).iter().filter(|link| link.field == Field::Prerequisites) {
            if let Some(obstacle) = obstacle(need, table, &ceilings) {
                alternatives[need.alternative as usize].push((obstacle, need));
            }
        }
        if alternatives.is_empty() || alternatives.iter().any(Vec::is_empty) {
            ready.push(id);
            continue;
        }
        for obstacles in alternatives {
            learning.wait(id, obstacles);
        }
    }
    learning.learn(ready, table);

    // Taking each cause as learnt keeps its effects from being reported.
    for (obstacle, need) in learning.suspects() {
        if learning.learnt.contains(&need.from) {
            continue;
        }
        let reason = match obstacle {
            Obstacle::Ceiling(most) => format!("the genre allows at most {most}"),
            Obstacle::Counter(name, needed) => {
                let count = learning.counts.get(name).copied().unwrap_or(0);
                if count >= needed {
                    continue;
                }
                format!("what can be learnt first raises it {}", counted(count, "time"))
            }
            Obstacle::Entry(_) => continue,
        };
        let message = format!(
            "nobody can learn {}: it needs {} at {}, and {reason}",
            Quoted(&table[need.from].entry.name),
            Quoted(&need.name),
            need.level.unwrap_or(1)
        );
        findings.add(&UNLEARNABLE_ENTRY, table.place_of(need), message);
        learning.learn(vec![need.from], table);
    }
}

/// `None` if it can be met, or has been reported as unknown.
fn obstacle<'a>(need: &'a Link, table: &Table, ceilings: &HashMap<&str, f64>) -> Option<Obstacle<'a>> {
    let minimum = need.level.unwrap_or(1);
    let most = match need.kind()? {
        Kind::Skill | Kind::Spell => return need.definition().map(Obstacle::Entry),
        Kind::Counter if minimum > 0 => return Some(Obstacle::Counter(&need.name, minimum as usize)),
        Kind::Counter => return None,
        Kind::Bonus => ceilings.get(&*need.name).copied().unwrap_or(0.0),
        _ => most_levels(&table[need.definition()?].entry.body),
    };
    if most < f64::from(minimum) { Some(Obstacle::Ceiling(most)) } else { None }
}

fn most_levels(body: &Body) -> f64 {
    match body {
        Body::Advantage(own) | Body::Disadvantage(own) | Body::Quirk(own) => match &own.levels {
            None => 1.0,
            Some(levels) => levels.value().map_or(f64::INFINITY, |&levels| levels.into()),
        },
        // These can be picked again and again.
        Body::Modifier { .. } => f64::INFINITY,
        _ => 1.0,
    }
}

/// The most that each bonus can come to, with everything that raises it.
fn bonus_ceilings(table: &Table) -> HashMap<&str, f64> {
    let mut ceilings: HashMap<&str, f64> = HashMap::default();
    for (_, definition) in table.in_force() {
        let entry = &definition.entry;
        for effect in values(entry.effects()) {
            if effect.operation == Operation::Add && effect.amount.value() > 0.0 {
                *ceilings.entry(&effect.target.name).or_default() +=
                    effect.amount.value() * most_levels(&entry.body);
            }
        }
        if let Some(skill) = entry.as_skill() {
            for feed in values(&skill.feeds) {
                ceilings.insert(&feed.target.name, f64::INFINITY);
            }
        }
    }
    ceilings
}

impl<'a> Learning<'a> {
    fn wait(&mut self, owner: DefinitionId, obstacles: Vec<(Obstacle<'a>, &'a Link)>) {
        let index = self.alternatives.len();
        for (obstacle, _) in &obstacles {
            match *obstacle {
                Obstacle::Entry(id) => self.waiting_for_entry.entry(id).or_default().push(index),
                Obstacle::Counter(name, count) => {
                    self.waiting_for_count.entry((name.to_owned(), count)).or_default().push(index)
                }
                Obstacle::Ceiling(_) => {}
            }
        }
        self.alternatives.push(Alternative { owner, remaining: obstacles.len(), obstacles });
    }

    fn learn(&mut self, mut ready: Vec<DefinitionId>, table: &'a Table) {
        while let Some(id) = ready.pop() {
            if !self.learnt.insert(id) {
                continue;
            }
            let mut counters = Vec::from_iter(table.counters_raised(id));
            if table[id].entry.kind() == Kind::Spell && self.colleges.insert(table[id].category_name()) {
                counters.push(COLLEGES_COUNTER.to_owned());
            }
            let mut released = self.waiting_for_entry.remove(&id).unwrap_or_default();
            for counter in counters {
                let count = self.counts.entry(counter.clone()).or_default();
                *count += 1;
                released.extend(self.waiting_for_count.remove(&(counter, *count)).unwrap_or_default());
            }
            for index in released {
                let alternative = &mut self.alternatives[index];
                alternative.remaining -= 1;
                if alternative.remaining == 0 {
                    ready.push(alternative.owner);
                }
            }
        }
    }

    /// The ceilings and counters that stand in the way of what is not yet learnt, the surest causes first.
    fn suspects(&self) -> Vec<(Obstacle<'a>, &'a Link)> {
        let mut suspects = Vec::new();
        for alternative in self.alternatives.iter().filter(|own| !self.learnt.contains(&own.owner)) {
            suspects.extend(
                alternative.obstacles.iter().filter(|(obstacle, _)| !matches!(obstacle, Obstacle::Entry(_))),
            );
        }
        suspects.sort_by_key(|&(obstacle, _)| match obstacle {
            Obstacle::Counter(_, needed) => needed,
            Obstacle::Ceiling(_) | Obstacle::Entry(_) => 0,
        });
        suspects
    }
}
