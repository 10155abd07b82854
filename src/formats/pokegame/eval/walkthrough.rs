//! A shortest way to an event, with the steps between the events on the way.

#![allow(clippy::indexing_slicing, reason = "only the board gives out ids")]

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::Serialize;
use strum::VariantArray;

use crate::diagnostic::Quoted;
use crate::format::Refusal;
use crate::formats::pokegame::eval::board::{Board, Sprites};
use crate::formats::pokegame::eval::bound::Bound;
use crate::formats::pokegame::eval::play::{Play, Turn};
use crate::formats::pokegame::eval::search::{Goal, MAX_STEPS, Move, Order, search};
use crate::formats::pokegame::ir::{Direction, Obstacle, Position, Terrain, Tile, Trigger};
use crate::formats::pokegame::link::{Area, Game};

#[derive(Serialize, JsonSchema)]
pub(crate) struct Walkthrough {
    /// No way sets off fewer events. False if the search for one passed its limit.
    pub is_shortest: bool,
    /// There is no way round the events that have sprites, so this one walks through them.
    pub passes_through_sprites: bool,
    pub legs: Vec<Leg>,
}

/// A walk to an event, and what the event does.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Leg {
    pub walk: Vec<Stretch>,
    /// The moves that the walk needs, each where it is first used.
    pub needs: Vec<FieldMove>,
    pub trigger: Trigger,
    #[serde(flatten)]
    pub turn: Turn,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Stretch {
    pub direction: Direction,
    pub steps: usize,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct FieldMove {
    pub name: &'static str,
    pub x: i32,
    pub y: i32,
}

/// What the player must know to step onto a tile.
fn moves_for(tile: &Tile) -> impl Iterator<Item = &'static str> {
    let for_terrain: &[&str] = match tile.terrain {
        Terrain::Water => &["Surf"],
        Terrain::Waterfall => &["Surf", "Waterfall"],
        Terrain::Normal | Terrain::Grass | Terrain::Ledge => &[],
    };
    let for_obstacle = match tile.obstacle {
        Obstacle::Cut => Some("Cut"),
        Obstacle::RockSmash => Some("Rock Smash"),
        Obstacle::Strength => Some("Strength"),
        Obstacle::Whirlpool => Some("Whirlpool"),
        Obstacle::None | Obstacle::Headbutt => None,
    };
    for_terrain.iter().copied().chain(for_obstacle)
}

/// To the event at `position` in the area's file, from 1.
pub(crate) fn walkthrough(game: &Game, area: &Area, position: usize) -> Result<Walkthrough, Refusal> {
    let name = format!("{}:{position}", game.name_of(&area.file));
    let unsound = || {
        Refusal(
            "the project cannot be played until the problems with its files and positions are mended"
                .to_owned(),
        )
    };
    if !game.is_complete || !game.files.iter().all(|file| file.is_sound) {
        return Err(unsound());
    }
    game.event(area, position)?;
    for sprites in [Sprites::Solid, Sprites::Passable] {
        let board = Board::new(game, sprites).ok_or_else(unsound)?;
        if board.actors.iter().any(|actor| actor.is_lost()) {
            return Err(unsound());
        }
        let actor = board.actors_on(area).start + position - 1;
        if !Bound::new(&board, &HashSet::default()).is_triggered[actor] {
            continue;
        }
        let goal = [Goal::Trigger(actor, Some(area.id))];
        let mut outcome = search(&board, &goal, Order::FewestEvents, MAX_STEPS);
        let is_shortest = outcome.is_certain;
        if !is_shortest {
            outcome = search(&board, &goal, Order::Eager, MAX_STEPS);
        }
        if !outcome.is_certain {
            return Err(Refusal(format!(
                "no way to {} was found within the limit of {MAX_STEPS} steps, but there may be one",
                Quoted(&name)
            )));
        }
        if outcome.is_met == [true] {
            let legs = legs(&board, &outcome.path)?;
            return Ok(Walkthrough {
                is_shortest,
                passes_through_sprites: sprites == Sprites::Passable,
                legs,
            });
        }
    }
    Err(Refusal(format!("no order of play gets to {}; `lorec check` says why", Quoted(&name))))
}

/// Plays the moves with every flag, which the search did not keep.
fn legs(board: &Board, path: &[Move]) -> Result<Vec<Leg>, Refusal> {
    let lost = || Refusal("the way that was found cannot be walked, which is a fault in lorec".to_owned());
    let area_of = |node: usize| board.nodes[node].area.map(|area| &board.game[area]).ok_or_else(lost);
    let mut play = Play::new(board.game, area_of(board.start.node)?);
    let (mut at, mut legs) = (board.start.at, Vec::new());
    for &next in path {
        let actor = &board.actors[next.actor];
        let directions = route(board, area_of(next.from)?, &play, at, next).ok_or_else(lost)?;
        let is_turned_back = actor.is_walked_onto && actor.landing.is_none() && next.to == next.from;
        let (array, mut needs) = (area_of(next.from)?.array().ok_or_else(lost)?, Vec::<FieldMove>::new());
        for direction in &directions[..directions.len() - usize::from(is_turned_back)] {
            at = direction.step(at);
            for name in array.tile_at(at.0, at.1).into_iter().flat_map(moves_for) {
                if needs.iter().all(|earlier| earlier.name != name) {
                    needs.push(FieldMove { name, x: at.0, y: at.1 });
                }
            }
        }
        at = actor.landing.map_or(at, |landing| landing.at);
        let stretch = |run: &[Direction]| Stretch { direction: run[0], steps: run.len() };
        legs.push(Leg {
            walk: directions.chunk_by(PartialEq::eq).map(stretch).collect(),
            needs,
            trigger: if actor.is_walked_onto { Trigger::Walk } else { Trigger::Talk },
            turn: play.trigger(actor.position)?,
        });
    }
    Ok(legs)
}

/// The fewest steps that make a move and meet no other event.
fn route(board: &Board, area: &Area, play: &Play, start: Position, next: Move) -> Option<Vec<Direction>> {
    let (array, actor) = (area.array()?, &board.actors[next.actor]);
    let target = actor.event.position()?;
    let is_free = |at: Position| {
        let Some(node) = board.node_at(area.id, at) else { return false };
        let is_hidden = |&id: &usize| board.actors[id].check.is_some_and(|check| !play.holds(check));
        board.nodes[node].occupants.iter().all(is_hidden)
    };
    let mut came_by: HashMap<Position, Option<Direction>> = HashMap::from_iter([(start, None)]);
    let mut pending = VecDeque::from([start]);
    while let Some(mut at) = pending.pop_front() {
        let facing = Direction::VARIANTS.iter().copied().find(|direction| direction.step(at) == target);
        let is_there = match facing {
            Some(direction) => !actor.is_walked_onto || array.can_step(at, direction),
            None => !actor.is_walked_onto && at == target,
        };
        if is_there && board.node_at(area.id, at) == Some(next.from) {
            let mut directions = Vec::from_iter(facing.filter(|_| actor.is_walked_onto));
            while let Some(&Some(direction)) = came_by.get(&at) {
                directions.push(direction);
                at = direction.opposite().step(at);
            }
            directions.reverse();
            return Some(directions);
        }
        for &direction in Direction::VARIANTS {
            let to = direction.step(at);
            if array.can_step(at, direction) && !came_by.contains_key(&to) && is_free(to) {
                came_by.insert(to, Some(direction));
                pending.push_back(to);
            }
        }
    }
    None
}
