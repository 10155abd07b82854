//! Entries that need, or give, themselves.

#![allow(
    clippy::indexing_slicing,
    reason = "every index is a definition's id, and the vectors have one slot for each"
)]

use std::collections::VecDeque;

use foldhash::{HashMap, HashMapExt, HashSet};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::examples::data;
use crate::formats::makechar::ir::{DefinitionId, Field, Kind};
use crate::formats::makechar::link::Table;

use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::source::Span;

pub(super) const RULES: &[&Rule] = &[&PREREQUISITE_CYCLE, &PACKAGE_CYCLE];

static PREREQUISITE_CYCLE: Rule = Rule {
    name: "prerequisite-cycle",
    severity: Severity::Warning,
    summary: "Skills or spells need each other, so none of them can be learnt first.",
    why: "The files load, but nobody can ever buy these entries. A cycle that one of its members can leave \
          through another alternative is not reported.",
    bad: data!("type spell\n Ebb; M/H; ; Flow@12\n Flow; M/H; ; Ebb@12\n"),
    good: data!("type spell\n Ebb; M/H; ; Flow@12\n Flow; M/H; ; Ebb@12,| IQ@13\n"),
};

static PACKAGE_CYCLE: Rule = Rule {
    name: "package-cycle",
    severity: Severity::Error,
    summary: "Packages or traits give each other in a circle.",
    why: "Buying one of them would never end, and its price has no value.",
    bad: data!("type package\n Guard; 0/0; ; Soldier\n Soldier; 0/0; ; Guard\n"),
    good: data!("type advantage\n Elf; 40/0\ntype package\n Elf; 0/0; ; Elf\n"),
};

/// A longer cycle is shown by its beginning.
const MAX_STEPS_SHOWN: usize = 6;

#[derive(Clone, Copy)]
struct Edge {
    from: DefinitionId,
    to: DefinitionId,
    alternative: u32,
    span: Span,
}

/// Gives the entries of the prerequisite cycles.
pub(super) fn check(table: &Table, findings: &mut Findings) -> Vec<DefinitionId> {
    let mut members = Vec::new();
    let needs = edges(table, Field::Prerequisites, &[Kind::Skill, Kind::Spell]);
    for cycle in cycles(&unmet(needs, table)) {
        report(&PREREQUISITE_CYCLE, "prerequisite", "needs", &cycle, table, findings);
        members.extend(cycle.iter().map(|edge| edge.from));
    }
    let gives =
        edges(table, Field::Gives, &[Kind::Advantage, Kind::Disadvantage, Kind::Quirk, Kind::Package]);
    for cycle in cycles(&unmet(gives, table)) {
        report(&PACKAGE_CYCLE, "package", "gives", &cycle, table, findings);
    }
    members
}

/// The links in one field of the entries that count, to entries of these kinds.
fn edges(table: &Table, field: Field, kinds: &[Kind]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for link in table.links() {
        if link.field == field
            && let Some(meaning) = link.to
            && let Some(to) = meaning.definition()
            && kinds.contains(&meaning.kind)
            && !table[link.from].is_replaced
        {
            edges.push(Edge { from: link.from, to, alternative: link.alternative, span: link.span });
        }
    }
    edges
}

/// The edges between entries that can never be settled. An entry is settled once everything in any one
/// of its alternatives is.
fn unmet(mut edges: Vec<Edge>, table: &Table) -> Vec<Edge> {
    let mut is_blocked = vec![false; table.definitions().len()];
    // For each alternative, its owner and how many of its edges are not yet settled.
    let mut alternatives: Vec<(DefinitionId, usize)> = Vec::new();
    let mut waiting: Vec<(DefinitionId, usize)> = Vec::with_capacity(edges.len());
    for own in edges.chunk_by(|a, b| a.from == b.from) {
        let (owner, first) = (own[0].from, alternatives.len());
        for alternative in own.chunk_by(|a, b| a.alternative == b.alternative) {
            waiting.extend(alternative.iter().map(|edge| (edge.to, alternatives.len())));
            alternatives.push((owner, alternative.len()));
        }
        let written = table[owner].entry.as_skill().map_or(1, |skill| skill.prerequisites.len());
        is_blocked[owner.index()] = alternatives.len() - first == written;
    }
    waiting.sort_unstable();
    let mut settled: Vec<DefinitionId> =
        waiting.iter().map(|&(to, _)| to).filter(|to| !is_blocked[to.index()]).collect();
    settled.dedup();
    while let Some(done) = settled.pop() {
        let first = waiting.partition_point(|&(to, _)| to < done);
        for &(_, index) in waiting[first..].iter().take_while(|&&(to, _)| to == done) {
            let (owner, remaining) = &mut alternatives[index];
            *remaining -= 1;
            if *remaining == 0 && is_blocked[owner.index()] {
                is_blocked[owner.index()] = false;
                settled.push(*owner);
            }
        }
    }
    edges.retain(|edge| is_blocked[edge.from.index()] && is_blocked[edge.to.index()]);
    edges
}

/// For each knot of entries, the shortest cycle through the one that is defined first.
fn cycles(edges: &[Edge]) -> Vec<Vec<Edge>> {
    let graph: DiGraphMap<_, Edge, foldhash::fast::FixedState> =
        edges.iter().map(|&edge| (edge.from, edge.to, edge)).collect();
    let shortest = |knot: Vec<DefinitionId>| {
        let start = *knot.iter().min()?;
        let members: HashSet<DefinitionId> = knot.into_iter().collect();
        let mut reached_by: HashMap<DefinitionId, Edge> = HashMap::new();
        let mut queue = VecDeque::from([start]);
        while !reached_by.contains_key(&start) {
            for (_, to, &edge) in graph.edges(queue.pop_front()?) {
                if members.contains(&to) && !reached_by.contains_key(&to) {
                    reached_by.insert(to, edge);
                    queue.push_back(to);
                }
            }
        }
        let mut edge = *reached_by.get(&start)?;
        let mut cycle = vec![edge];
        while edge.from != start {
            edge = *reached_by.get(&edge.from)?;
            cycle.push(edge);
        }
        cycle.reverse();
        Some(cycle)
    };
    kosaraju_scc(&graph).into_iter().filter_map(shortest).collect()
}

fn report(
    rule: &'static Rule,
    noun: &str,
    verb: &str,
    cycle: &[Edge],
    table: &Table,
    findings: &mut Findings,
) {
    let name = |id: DefinitionId| Quoted(&table[id].entry.name).to_string();
    let place = |edge: &Edge| Place::new(&table[edge.from].source, edge.span);
    let Some((first, others)) = cycle.split_first() else { return };
    let steps: Vec<String> = cycle.iter().take(MAX_STEPS_SHOWN).map(|edge| name(edge.to)).collect();
    let chain = if others.is_empty() { "itself".to_owned() } else { steps.join(&format!(", which {verb} ")) };
    let rest = if cycle.len() > MAX_STEPS_SHOWN {
        format!(", and so on through {} entries", cycle.len())
    } else {
        String::new()
    };
    let diagnostic =
        findings.add(rule, place(first), format!("{noun} cycle: {} {verb} {chain}{rest}", name(first.from)));
    for edge in others.iter().take(MAX_STEPS_SHOWN - 1) {
        diagnostic.with_related(place(edge), format!("{} {verb} this", name(edge.from)));
    }
}
