//! Whether the game can be played through: which events the player can set off, in some order, from the start.

#![allow(clippy::indexing_slicing, reason = "only the board gives out ids")]

use foldhash::HashSet;

use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity, counted};
use crate::formats::pokegame::eval::board::{ActorId, Board, Sprites};
use crate::formats::pokegame::eval::bound::{Bound, Flags};
use crate::formats::pokegame::eval::search::{Goal, MAX_STEPS, Order, search};
use crate::formats::pokegame::ir::{Comparison, Slot};
use crate::formats::pokegame::link::Game;
use crate::formats::pokegame::lower::events::INEFFECTIVE_FLAG;
use crate::formats::pokegame::rules::causes::{self, Cause, Reason};
use crate::formats::pokegame::rules::overlap;
use crate::formats::pokegame::rules::wording::{event_place, report};

pub(crate) static IMPOSSIBLE_CHECK: Rule = Rule {
    name: "impossible-check",
    severity: Severity::Warning,
    summary: "An event waits for a flag that play cannot make true.",
    why: "Every flag starts at 0, so the event never appears, or never gets out of the way. Nothing sets the \
          flag, or what sets it lies behind the event, or no order of play works. This is judged only when \
          every file of the project could be read.",
    bad: &[("corpus/pokegame/reed/hut.evt, from line 23", "FLAG=1,1,1")],
    good: &[("corpus/pokegame/reed/hut.evt, from line 23", "FLAG=2,0,1")],
};

pub(crate) static UNREACHABLE_EVENT: Rule = Rule {
    name: "unreachable-event",
    severity: Severity::Note,
    summary: "The player cannot get to an event.",
    why: "lorec walks the project from its start, with every move learnt. It takes a tile's four numbers for \
          walls on its edges, and an event with a sprite for something that cannot be walked through. Neither \
          reading is certain.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 62", "EVENTX=11\nEVENTY=0")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 62", "EVENTX=11\nEVENTY=1")],
};

pub(crate) static UNREACHABLE_MAP: Rule = Rule {
    name: "unreachable-map",
    severity: Severity::Note,
    summary: "No teleport leads from the start to a map.",
    why: "A project has no list of its maps, so the game never loads this one.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 33", "TELEPMAP=marsh.map\nTELEPX=1")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 33", "TELEPMAP=hut.map")],
};

pub(crate) static UNFINISHED_SEARCH: Rule = Rule {
    name: "unfinished-search",
    severity: Severity::Note,
    summary: "The search through the game passed its limit.",
    why: "lorec has found no way to an event, and has not proved that there is none. The usual cause is a \
          counter that must get very high, or that can rise and fall without end.",
    bad: &[(
        "corpus/pokegame/reed/hut.evt, from line 23",
        "FLAG=256,1,9999999\nSPRITETYPE=2\nFACING=3\nIMAGEID=1\nTRIGGER=1\nMOVING=0\nMOVECHANCE=0\nEVENTTYPE=5\n\
         GIVEITEM=2,1\nFLAG=3,0,1\nSTART TEXT BEFOREGIFT\nSo many berries!\nEND TEXT\nSTART TEXT AFTERGIFT\nEnough.\n\
         END TEXT\nEND EVENT\nEVENT=3\nEVENTX=3\nEVENTY=1\nFLAG=257,1,99999999",
    )],
    good: &[("corpus/pokegame/reed/hut.evt, from line 23", "FLAG=256,1,1")],
};

/// For all the searches of one board.
const MAX_STEPS_IN_ALL: usize = 3 * MAX_STEPS;

/// What is known of the events that the bound allows, and that no search has reached.
#[derive(Default)]
struct Verdict {
    impossible: HashSet<ActorId>,
    undecided: Vec<ActorId>,
}

/// For a game whose maps cannot be trusted.
pub(super) fn check_flags_alone(game: &Game, findings: &mut Findings) {
    let board = Board::without_maps(game);
    for cause in causes::find(&board, &HashSet::default()) {
        report(&board, &cause, findings);
    }
}

pub(super) fn check(game: &Game, findings: &mut Findings) {
    let Some(solid) = Board::new(game, Sprites::Solid) else { return check_flags_alone(game, findings) };
    check_done_flags(&solid, findings);
    overlap::check(&solid, findings);
    let verdict = judge(&solid);
    if let Some(&first) = verdict.undecided.first() {
        let others = match verdict.undecided.len() - 1 {
            0 => String::new(),
            more => format!(" and {}", counted(more, "other")),
        };
        let message = format!(
            "the search passed its limit before it could tell whether the player can get to this event{others}"
        );
        findings.add(&UNFINISHED_SEARCH, event_place(&solid, first), message);
    }
    let doubtful = find_causes(&solid, &verdict);
    if doubtful.is_empty() {
        return;
    }
    // Only what holds whether or not sprites are solid is sure enough for a warning.
    let Some(passable) = Board::new(game, Sprites::Passable) else { return };
    let mut explained = HashSet::default();
    for cause in find_causes(&passable, &judge(&passable)) {
        report(&passable, &cause, findings);
        explained.extend(cause.events.iter().copied().chain([cause.actor]));
    }
    for cause in doubtful.iter().filter(|cause| !explained.contains(&cause.actor)) {
        let found = report(&solid, cause, findings);
        found.rule = &UNREACHABLE_EVENT;
        found
            .with_severity(UNREACHABLE_EVENT.severity)
            .with_label("if events with sprites cannot be walked through");
    }
}

pub(super) fn check_maps(game: &Game, findings: &mut Findings) {
    for area in game.areas.iter().filter(|area| !area.is_linked) {
        if let Some(map) = area.map() {
            let message =
                format!("no teleport leads from the start to {}", Quoted(&game.name_of(&area.file)));
            findings.add(&UNREACHABLE_MAP, Place::new(&area.file.source, map.title.span), message);
        }
    }
}

/// One play usually reaches everything. Each event that it misses gets a search with only the flags that it needs.
fn judge(board: &Board) -> Verdict {
    let mut verdict = Verdict::default();
    let mut bound = Bound::new(board, &verdict.impossible);
    let wanted = bound.order.clone();
    let goals: Vec<Goal> = wanted.iter().map(|&actor| Goal::Trigger(actor, None)).collect();
    let whole = search(board, &goals, Order::Eager, MAX_STEPS);
    let mut steps_left = MAX_STEPS_IN_ALL.saturating_sub(whole.steps);
    for (actor, is_met) in wanted.into_iter().zip(whole.is_met) {
        if is_met || !bound.is_triggered[actor] {
            continue;
        }
        if whole.is_certain {
            verdict.impossible.insert(actor);
            continue;
        }
        if steps_left == 0 {
            verdict.undecided.push(actor);
            continue;
        }
        let own = search(board, &[Goal::Trigger(actor, None)], Order::Eager, steps_left.min(MAX_STEPS));
        steps_left = steps_left.saturating_sub(own.steps);
        if !own.is_certain {
            verdict.undecided.push(actor);
        } else if own.is_met == [false] {
            verdict.impossible.insert(actor);
            bound = Bound::new(board, &verdict.impossible);
        }
    }
    verdict
}

/// Those of the causes' events that never show at all, wherever the player is.
fn never_shown(board: &Board, causes: &[Cause]) -> HashSet<ActorId> {
    let in_doubt = causes.iter().filter(|cause| matches!(cause.reason, Reason::Order));
    let actors: Vec<ActorId> = in_doubt.map(|cause| cause.actor).collect();
    let goals: Vec<Goal> = actors.iter().map(|&actor| Goal::ShowBoth([actor; 2], None)).collect();
    let outcome = search(board, &goals, Order::Eager, MAX_STEPS);
    let unmet = actors.into_iter().zip(outcome.is_met).filter(|&(_, is_met)| outcome.is_certain && !is_met);
    unmet.map(|(actor, _)| actor).collect()
}

fn find_causes(board: &Board, verdict: &Verdict) -> Vec<Cause> {
    let mut causes = causes::find(board, &verdict.impossible);
    if !verdict.impossible.is_empty() {
        let hidden = never_shown(board, &causes);
        for cause in causes.iter_mut().filter(|cause| hidden.contains(&cause.actor)) {
            cause.reason = Reason::NeverTrue;
        }
    }
    causes
}

/// If another event checks the flag, the mistake shows there.
fn check_done_flags(board: &Board, findings: &mut Findings) {
    let checked: HashSet<Slot> =
        board.actors.iter().filter_map(|actor| Some(actor.event.condition()?.slot)).collect();
    let ever = Flags::after_all(board);
    for actor in &board.actors {
        if let (Some(done), Some(field)) = (actor.done, actor.event.set_fields().next())
            && !ever.can_meet(done.negated())
            && !checked.contains(&done.slot)
            && done.is == Comparison::Equal
        {
            let message = format!("the event counts as over when {done}, which is always so");
            findings
                .add(&INEFFECTIVE_FLAG, Place::new(&actor.file.source, field.span), message)
                .with_help("use a bit that it sets, such as `1,0,1`");
        }
    }
}
