//! Where the player can get to, with every move learnt and whatever the flags say.

use foldhash::{HashMap, HashSet};
use strum::VariantArray;

use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::formats::pokegame::ir::{Destination, Direction, Event, MapArray, Obstacle, Tile, Trigger};
use crate::formats::pokegame::link::{AreaId, Game, Member};

pub(crate) static UNREACHABLE_EVENT: Rule = Rule {
    name: "unreachable-event",
    severity: Severity::Note,
    summary: "The player cannot get to an event.",
    why: "lorec walks the project from its start, with every move learnt, and takes a tile's four numbers \
          for walls on its edges. That reading is not certain.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 62", "EVENTX=11\nEVENTY=0")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 62", "EVENTX=11\nEVENTY=1")],
};

pub(crate) static UNREACHABLE_MAP: Rule = Rule {
    name: "unreachable-map",
    severity: Severity::Note,
    summary: "No teleport leads from the start to a map.",
    why: "A project has no list of its maps, so the game never loads this one.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 33", "TELEPMAP=marsh.map")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 33", "TELEPMAP=hut.map")],
};

type Position = (i32, i32);

fn can_step(array: &MapArray, from: Position, direction: Direction) -> bool {
    let is_open = |(x, y): Position, edge: Direction| {
        let can_clear = |tile: &Tile| !matches!(tile.obstacle, Obstacle::None | Obstacle::Headbutt);
        array.tile_at(x, y).is_some_and(|tile| can_clear(tile) || !tile.walls.blocks(edge))
    };
    is_open(from, direction) && is_open(direction.step(from), direction.opposite())
}

/// The tiles from which the player can set an event off.
fn approaches(event: &Event) -> impl Iterator<Item = Position> {
    let directions = if event.trigger.copied() == Some(Trigger::Walk) { &[] } else { Direction::VARIANTS };
    event
        .position()
        .into_iter()
        .flat_map(move |at| directions.iter().map(move |direction| direction.step(at)).chain([at]))
}

/// Where a start or a teleport in `file` puts the player.
fn landing(game: &Game, file: &Member, to: &Destination) -> Option<(AreaId, Position)> {
    Some((game.destination(file, to)?.id, (to.x.copied()?, to.y.copied()?)))
}

fn reached_tiles(game: &Game) -> HashSet<(AreaId, Position)> {
    let mut exits: HashMap<(AreaId, Position), Vec<(AreaId, Position)>> = HashMap::default();
    for area in &game.areas {
        let Some(file) = &area.event_file else { continue };
        for event in file.events() {
            for at in approaches(event) {
                let landings = event.teleports().filter_map(|to| landing(game, file, to));
                exits.entry((area.id, at)).or_default().extend(landings);
            }
        }
    }
    let (mut reached, mut pending) = (HashSet::default(), Vec::new());
    if let (Some(file), Some(project)) = (&game.project_file, game.project()) {
        pending.extend(landing(game, file, &project.start));
    }
    while let Some((area, at)) = pending.pop() {
        let Some(array) = game[area].array() else { continue };
        if !reached.insert((area, at)) {
            continue;
        }
        for &direction in Direction::VARIANTS {
            let next = (area, direction.step(at));
            if can_step(array, at, direction) && !reached.contains(&next) {
                pending.push(next);
            }
        }
        pending.extend(exits.remove(&(area, at)).unwrap_or_default());
    }
    reached
}

pub(super) fn check(game: &Game, findings: &mut Findings) {
    let reached = reached_tiles(game);
    let entered: HashSet<AreaId> = reached.iter().map(|&(area, _)| area).collect();
    // An event file may serve several maps, and an event counts as reached on any of them.
    let mut verdicts = HashMap::default();
    for area in &game.areas {
        if !area.is_linked
            && let Some(map) = area.map()
        {
            let message =
                format!("no teleport leads from the start to {}", Quoted(&game.name_of(&area.file)));
            findings.add(&UNREACHABLE_MAP, Place::new(&area.file.source, map.title.span), message);
        }
        // A map that is never entered has an unreachable teleport to blame.
        if !entered.contains(&area.id) {
            continue;
        }
        let Some(file) = &area.event_file else { continue };
        for event in area.events() {
            let verdict = verdicts.entry(std::ptr::from_ref(event)).or_insert((false, file, event));
            verdict.0 |= approaches(event).any(|at| reached.contains(&(area.id, at)));
        }
    }
    for (_, file, event) in verdicts.into_values().filter(|(is_reached, ..)| !is_reached) {
        findings.add(
            &UNREACHABLE_EVENT,
            Place::new(&file.source, event.span),
            "walls keep the player from this event",
        );
    }
}
