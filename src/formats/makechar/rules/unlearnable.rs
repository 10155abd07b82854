//! Skills and spells whose prerequisites ask for more than the genre has.

#![allow(clippy::indexing_slicing, reason = "every index was given out by the vector that it is used on")]

use foldhash::{HashMap, HashSet};

use super::super::ir::{Body, Entry, Field, Kind, Need, Operation, Reference};
use super::super::link::{Definition, DefinitionId, Table};
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity, counted};
use crate::ir::Parsed;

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

const COLLEGES: &str = "Spell Colleges Count";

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
    obstacles: Vec<(Obstacle<'a>, &'a Need)>,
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

fn prerequisites(entry: &Entry) -> Option<&[Box<[Parsed<Need>]>]> {
    if let Body::Skill(own) | Body::Spell(own) = &entry.body { Some(&own.prerequisites) } else { None }
}

pub(super) fn check<'a>(table: &'a Table<'a>, findings: &mut Findings) {
    let (ceilings, mut learning, mut ready) = (bonus_ceilings(table), Learning::default(), Vec::new());
    for (id, definition) in table.definitions().filter(|(_, definition)| !definition.is_replaced) {
        let Some(all) = prerequisites(definition.entry) else { continue };
        let obstacles = |needs: &'a [Parsed<Need>]| -> Vec<_> {
            let needs = needs.iter().filter_map(Parsed::value);
            needs.filter_map(|need| Some((obstacle(need, definition, table, &ceilings)?, need))).collect()
        };
        let alternatives: Vec<_> = all.iter().map(|needs| obstacles(needs)).collect();
        if alternatives.is_empty() || alternatives.iter().any(Vec::is_empty) {
            ready.push(id);
        } else {
            alternatives.into_iter().for_each(|obstacles| learning.wait(id, obstacles));
        }
    }
    learning.learn(ready, table);
    // The surest causes come first. Taking each as learnt keeps its effects from being reported.
    let mut suspects: Vec<(f64, usize, usize)> = Vec::new();
    for (index, alternative) in
        learning.alternatives.iter().enumerate().filter(|(_, own)| !learning.learnt.contains(&own.owner))
    {
        suspects.extend(alternative.obstacles.iter().enumerate().filter_map(|(at, (obstacle, _))| {
            match obstacle {
                Obstacle::Ceiling(_) => Some((0.0, index, at)),
                Obstacle::Counter(_, needed) => Some((*needed as f64, index, at)),
                Obstacle::Entry(_) => None,
            }
        }));
    }
    suspects.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, index, at) in suspects {
        let (owner, (obstacle, need)) =
            (learning.alternatives[index].owner, learning.alternatives[index].obstacles[at]);
        let reason = match obstacle {
            _ if learning.learnt.contains(&owner) => continue,
            Obstacle::Ceiling(most) => format!("the genre allows at most {most}"),
            Obstacle::Counter(name, needed) => match learning.counts.get(name).copied().unwrap_or(0) {
                count if count < needed => {
                    format!("what can be learnt first raises it {}", counted(count, "time"))
                }
                _ => continue,
            },
            Obstacle::Entry(_) => continue,
        };
        let (name, needed) = (Quoted(&table[owner].entry.name), Quoted(&need.target.name));
        let message = format!(
            "nobody can learn {name}: it needs {needed} at {}, and {reason}",
            need.minimum.unwrap_or(1)
        );
        findings.add(&UNLEARNABLE_ENTRY, Place::new(&table[owner].file.source, need.target.span.0), message);
        learning.learn(vec![owner], table);
    }
}

/// `None` if it can be met, or has been reported as unknown.
fn obstacle<'a>(
    need: &'a Need,
    owner: &Definition,
    table: &Table,
    ceilings: &HashMap<&str, f64>,
) -> Option<Obstacle<'a>> {
    let (name, minimum) = (&*need.target.name, need.minimum.unwrap_or(1));
    let meaning = *table.candidates(name, Field::Prerequisites.into(), owner.entry).first()?;
    let most = match (meaning.kind, meaning.definition.map(|id| &table[id].entry.body)) {
        (Kind::Skill | Kind::Spell, _) => return meaning.definition.map(Obstacle::Entry),
        (Kind::Counter, _) => {
            return usize::try_from(minimum)
                .ok()
                .filter(|&count| count > 0)
                .map(|count| Obstacle::Counter(name, count));
        }
        (Kind::Bonus, _) => ceilings.get(name).copied().unwrap_or(0.0),
        (_, Some(body)) => most_levels(body),
        _ => return None,
    };
    (most < f64::from(minimum)).then_some(Obstacle::Ceiling(most))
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
fn bonus_ceilings<'a>(table: &'a Table) -> HashMap<&'a str, f64> {
    let mut ceilings: HashMap<&str, f64> = HashMap::default();
    for (_, Definition { entry, .. }) in table.definitions().filter(|(_, definition)| !definition.is_replaced)
    {
        let added = entry
            .effects()
            .iter()
            .filter_map(Parsed::value)
            .filter(|effect| effect.operation == Operation::Add && effect.amount.value() > 0.0);
        added.for_each(|effect| {
            *ceilings.entry(&effect.target.name).or_default() +=
                effect.amount.value() * most_levels(&entry.body)
        });
        if let Body::Skill(own) | Body::Spell(own) = &entry.body {
            ceilings.extend(
                own.feeds.iter().filter_map(Parsed::value).map(|feed| (&*feed.target.name, f64::INFINITY)),
            );
        }
    }
    ceilings
}

impl<'a> Learning<'a> {
    fn wait(&mut self, owner: DefinitionId, obstacles: Vec<(Obstacle<'a>, &'a Need)>) {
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
            let (entry, college) = (table[id].entry, table[id].category_name());
            let is_counter = |group: &Reference| {
                table.meanings(&group.name).iter().any(|meaning| meaning.kind == Kind::Counter)
            };
            let is_new_college = entry.kind() == Kind::Spell && self.colleges.insert(college);
            let mut released = self.waiting_for_entry.remove(&id).unwrap_or_default();
            for counter in entry
                .counters_raised(college, is_counter)
                .into_iter()
                .chain(is_new_college.then(|| COLLEGES.to_owned()))
            {
                let count = *self.counts.entry(counter.clone()).and_modify(|count| *count += 1).or_insert(1);
                released.extend(self.waiting_for_count.remove(&(counter, count)).unwrap_or_default());
            }
            for index in released {
                let alternative = &mut self.alternatives[index];
                alternative.remaining -= 1;
                ready.extend((alternative.remaining == 0).then_some(alternative.owner));
            }
        }
    }
}
