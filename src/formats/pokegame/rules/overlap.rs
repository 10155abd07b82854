//! Events that can show on one tile at the same time.

#![allow(clippy::indexing_slicing, reason = "only the board gives out ids")]

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Findings, Quoted, Rule, Severity};
use crate::formats::pokegame::eval::board::{ActorId, Board};
use crate::formats::pokegame::eval::search::{Goal, MAX_STEPS, Order, search};
use crate::formats::pokegame::ir::Position;
use crate::formats::pokegame::rules::reach::UNFINISHED_SEARCH;
use crate::formats::pokegame::rules::wording::event_place;

pub(crate) static OVERLAPPING_EVENTS: Rule = Rule {
    name: "overlapping-events",
    severity: Severity::Warning,
    summary: "Two events can show on one tile at the same time.",
    why: "The documentation does not say which of them the player then sets off. Events may share a tile if \
          their flags keep them apart in every order of play.",
    bad: &[("corpus/pokegame/reed/hut.evt, from line 21", "EVENTX=3\nEVENTY=1")],
    good: &[("corpus/pokegame/reed/hut.evt, from line 21", "EVENTX=3\nEVENTY=1\nFLAG=255,1,2")],
};

/// Each event is compared with this many of the last ones on its tile.
const MAX_COMPARED: usize = 64;

pub(super) fn check(board: &Board, findings: &mut Findings) {
    let mut pairs = Vec::new();
    for area in board.game.areas.iter().filter(|area| area.is_linked) {
        let mut tiles: HashMap<Position, Vec<ActorId>> = HashMap::default();
        for second in board.actors_on(area) {
            let Some(at) = board.actors[second].event.position() else { continue };
            let earlier = tiles.entry(at).or_default();
            for &first in earlier.iter().rev().take(MAX_COMPARED) {
                let checks = board.actors[first].check.zip(board.actors[second].check);
                if !checks.is_some_and(|(one, other)| one.excludes(other)) {
                    pairs.push(([first, second], area.id, at));
                }
            }
            earlier.push(second);
        }
    }
    if pairs.is_empty() {
        return;
    }
    let goals: Vec<Goal> =
        pairs.iter().map(|&(actors, area, _)| Goal::ShowBoth(actors, Some(area))).collect();
    let outcome = search(board, &goals, Order::Eager, MAX_STEPS);
    let (mut reported, mut undecided) = (HashSet::default(), None);
    for (([first, second], _, (x, y)), is_met) in pairs.into_iter().zip(outcome.is_met) {
        let other = board.actors[first].name();
        if !is_met {
            undecided = undecided.or(Some((second, other)));
        } else if reported.insert(second) {
            let message = format!("this event and {} can both show at {x},{y}", Quoted(&other));
            findings
                .add(&OVERLAPPING_EVENTS, event_place(board, second), message)
                .with_related(event_place(board, first), "the other event")
                .with_help("move one, or give them flags that are never true together");
        }
    }
    if let Some((second, other)) = undecided
        && !outcome.is_certain
    {
        let message = format!(
            "the search passed its limit before it could tell whether this event and {} can show together",
            Quoted(&other)
        );
        findings.add(&UNFINISHED_SEARCH, event_place(board, second), message);
    }
}
