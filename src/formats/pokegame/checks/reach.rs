//! Where the player can get to, with every move learnt and whatever the flags say.

use foldhash::{HashMap, HashSet};
use strum::VariantArray;

use crate::diagnostic::{Findings, Place, Quoted};
use crate::formats::pokegame::ir::{Destination, Direction, Event, MapArray, Obstacle, Tile, Trigger};
use crate::formats::pokegame::load::Game;
use crate::formats::pokegame::rules::{UNREACHABLE_EVENT, UNREACHABLE_MAP};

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

fn reached_tiles(game: &Game) -> HashSet<(usize, Position)> {
    let landing = |to: &Destination| game.area_of(to).zip(to.x.copied().zip(to.y.copied()));
    let mut exits: HashMap<(usize, Position), Vec<(usize, Position)>> = HashMap::default();
    for (index, area) in game.areas.iter().enumerate() {
        for (event, at) in area.events().iter().flat_map(|event| approaches(event).map(move |at| (event, at)))
        {
            exits.entry((index, at)).or_default().extend(event.teleports().filter_map(landing));
        }
    }
    let (mut reached, mut pending) =
        (HashSet::default(), Vec::from_iter(game.project().and_then(|project| landing(&project.start))));
    while let Some(place @ (index, at)) = pending.pop() {
        if let Some(array) =
            game.areas.get(index).and_then(|area| area.array()).filter(|_| reached.insert(place))
        {
            let open = Direction::VARIANTS.iter().filter(|&&direction| can_step(array, at, direction));
            pending.extend(
                open.map(|direction| (index, direction.step(at))).filter(|next| !reached.contains(next)),
            );
            pending.extend(exits.remove(&place).unwrap_or_default());
        }
    }
    reached
}

pub(super) fn check(game: &Game, findings: &mut Findings) {
    let reached = reached_tiles(game);
    let entered: HashSet<usize> = reached.iter().map(|&(index, _)| index).collect();
    // An event file may serve several maps, and an event counts as reached on any of them.
    let mut verdicts = HashMap::default();
    for (index, area) in game.areas.iter().enumerate() {
        if let Some(map) = area.map().filter(|_| !area.is_linked) {
            let message =
                format!("no teleport leads from the start to {}", Quoted(&game.name_of(&area.file)));
            findings.add(&UNREACHABLE_MAP, Place::new(&area.file.source, map.title.span), message);
        }
        // A map that is never entered has an unreachable teleport to blame.
        let Some(file) = area.event_file.as_ref().filter(|_| entered.contains(&index)) else { continue };
        for event in area.events() {
            let verdict = verdicts.entry(std::ptr::from_ref(event)).or_insert((false, file, event));
            verdict.0 |= approaches(event).any(|at| reached.contains(&(index, at)));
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
