//! The message for each reason why the player cannot get to an event.

#![allow(clippy::indexing_slicing, reason = "only the board gives out ids")]

use crate::diagnostic::{Diagnostic, Findings, Place, Quoted, counted};
use crate::formats::pokegame::eval::board::{ActorId, Board};
use crate::formats::pokegame::ir::{Check, Slot};
use crate::formats::pokegame::rules::causes::{Cause, Reason, Wait};
use crate::formats::pokegame::rules::reach::{IMPOSSIBLE_CHECK, UNREACHABLE_EVENT};

const MAX_LISTED: usize = 8;

pub(super) fn event_place(board: &Board, id: ActorId) -> Place {
    Place::new(&board.actors[id].file.source, board.actors[id].event.span)
}

fn flag_place(board: &Board, id: ActorId) -> Place {
    Place::new(&board.actors[id].file.source, board.actors[id].event.present.span)
}

pub(super) fn report<'f>(board: &Board, cause: &Cause, findings: &'f mut Findings) -> &'f mut Diagnostic {
    let condition = board.actors[cause.actor].event.condition();
    let in_the_way = |check: Check, why: &str| {
        format!("the event is in the player's way until {}, and {why}", check.negated())
    };
    let (is_about_flag, message) = match (&cause.reason, condition) {
        (Reason::Walls, _) => (false, "walls keep the player from this event".to_owned()),
        (Reason::NeverSet(check), _) => {
            (true, format!("the event appears when {check}, and nothing makes that so"))
        }
        (Reason::Stays, Some(check)) => (true, in_the_way(check, "nothing makes that so")),
        (Reason::Stays, None) => (false, "the event is in the player's way, and never goes".to_owned()),
        (Reason::Cycle(cycle), _) => match cycle[..] {
            [Wait::Barrier(_), Wait::Flag(gone), ..] => {
                (true, in_the_way(gone.negated(), "only events behind it make that so"))
            }
            [_, Wait::Flag(check), ..] => (
                true,
                format!("the event appears when {check}, and only events that wait for it make that so"),
            ),
            _ => (false, "the event waits for others that wait for it".to_owned()),
        },
        (Reason::NeverTrue, Some(check)) => {
            (true, format!("the event appears when {check}, and no order of play makes that so"))
        }
        (Reason::Order, Some(check)) if !board.setters_of(check.slot).is_empty() => {
            let why = if check.holds(0) {
                "that is no longer so when the player can get to it"
            } else {
                "once that is so, the player has no way to it"
            };
            (true, format!("the event appears when {check}, and {why}"))
        }
        (Reason::Order | Reason::NeverTrue, _) => {
            (false, "no order of play gets the player to this event".to_owned())
        }
    };
    let found = if is_about_flag {
        findings.add(&IMPOSSIBLE_CHECK, flag_place(board, cause.actor), message)
    } else {
        findings.add(&UNREACHABLE_EVENT, event_place(board, cause.actor), message)
    };
    let mut notes = Vec::new();
    match (&cause.reason, condition) {
        (Reason::Cycle(cycle), _) => notes.push(describe_cycle(board, cycle)),
        (_, Some(check)) if is_about_flag => show_setters(board, check.slot, found),
        _ => {}
    }
    if !cause.events.is_empty() {
        notes.push(describe_effects(board, cause));
    }
    if notes.is_empty() { found } else { found.with_note(notes.join("; ")) }
}

fn show_setters(board: &Board, slot: Slot, found: &mut Diagnostic) {
    for &id in board.setters_of(slot).iter().take(MAX_LISTED) {
        let actor = &board.actors[id];
        for field in actor.event.set_fields() {
            if let Some(set) = field.copied().filter(|set| set.slot == slot) {
                found.with_related(Place::new(&actor.file.source, field.span), set.to_string());
            }
        }
    }
}

fn describe_cycle(board: &Board, cycle: &[Wait]) -> String {
    let name = |id: ActorId| {
        let actor = &board.actors[id];
        format!("the {} {}", <&str>::from(&actor.event.action), Quoted(&actor.name()))
    };
    let mut parts = Vec::new();
    for (index, &wait) in cycle.iter().enumerate() {
        let next = cycle[(index + 1) % cycle.len()];
        parts.push(match (wait, next) {
            (Wait::Event(id) | Wait::Barrier(id), _) if index == 0 => name(id),
            (Wait::Flag(check), Wait::Event(id)) => format!(" waits for {} from {}", check.slot, name(id)),
            (Wait::Zone(node), Wait::Event(id)) => {
                let map = board.nodes[node].area.map(|area| board.game.name_of(&board.game[area].file));
                format!(" is reached on {} by {}", Quoted(&map.unwrap_or_default()), name(id))
            }
            (Wait::Zone(_), Wait::Barrier(id)) => format!(" lies behind {}", name(id)),
            _ => ", which".to_owned(),
        });
    }
    // Each link is two parts.
    let left_out = parts.len().saturating_sub(2 * MAX_LISTED) / 2;
    parts.truncate(2 * MAX_LISTED);
    if left_out > 0 {
        parts.push(format!(", and so on through {}", counted(left_out, "more event")));
    }
    parts.concat()
}

fn describe_effects(board: &Board, cause: &Cause) -> String {
    let maps = cause.areas.iter().map(|&area| board.game.name_of(&board.game[area].file));
    let names: Vec<String> = maps.chain(cause.events.iter().map(|&id| board.actors[id].name())).collect();
    let mut listed: Vec<String> =
        names.iter().take(MAX_LISTED).map(|name| Quoted(name).to_string()).collect();
    if names.len() > MAX_LISTED {
        listed.push(format!("and {} more", names.len() - MAX_LISTED));
    }
    format!("this keeps the player from {}", listed.join(", "))
}
