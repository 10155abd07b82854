//! A game as a small graph. Tiles between which the player can always walk are one node, and each tile on which
//! an event can stop the player is a node of its own.

#![allow(clippy::indexing_slicing, reason = "only the board gives out ids")]

use foldhash::HashMap;
use strum::VariantArray;

use crate::formats::pokegame::ir::{
    Action, Check, Destination, Direction, Event, MapArray, Position, Slot, Sprite, Trigger,
};
use crate::formats::pokegame::link::{Area, AreaId, FileId, Game, Member};

pub(crate) type NodeId = usize;
/// The same on every board of one game.
pub(crate) type ActorId = usize;

/// Whether the player can walk through an event that has a sprite. The documentation does not say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sprites {
    Solid,
    Passable,
}

#[derive(Clone, Copy)]
pub(crate) struct Landing {
    pub node: NodeId,
    pub at: Position,
}

/// An event, which stands on every map that uses its file.
pub(crate) struct Actor<'a> {
    pub file: &'a Member,
    pub event: &'a Event,
    /// In its file, from 1.
    pub position: usize,
    pub check: Option<Check>,
    /// A trainer or a gift changes nothing once this holds.
    pub done: Option<Check>,
    /// Where its last teleport leads.
    pub landing: Option<Landing>,
    pub is_walked_onto: bool,
    pub is_solid: bool,
    /// The nodes that it is talked to from, or that it is walked onto at.
    pub nodes: Vec<NodeId>,
}

impl Actor<'_> {
    /// Whether the player cannot get past its tile while it shows.
    pub fn is_barrier(&self) -> bool {
        self.is_solid || (self.is_walked_onto && self.landing.is_some())
    }

    /// Whether it stands on a map, and teleports to a place that the board lacks.
    pub fn is_lost(&self) -> bool {
        !self.nodes.is_empty() && self.landing.is_none() && self.event.teleports().next().is_some()
    }

    /// As `lorec show` names it.
    pub fn name(&self) -> String {
        format!("{}:{}", self.file.source.file_name(), self.position)
    }
}

#[derive(Default)]
pub(crate) struct Node {
    /// `None` on a board without maps.
    pub area: Option<AreaId>,
    pub neighbours: Vec<NodeId>,
    /// The events on this tile that are solid or walked onto.
    pub occupants: Vec<ActorId>,
    /// The events that can be talked to from here.
    pub talks: Vec<ActorId>,
    /// The player can walk round it, and has no business there but its one occupant.
    pub is_aside: bool,
}

pub(crate) struct Board<'a> {
    pub game: &'a Game,
    /// In order of file and position.
    pub actors: Vec<Actor<'a>>,
    pub nodes: Vec<Node>,
    pub start: Landing,
    /// The events that set each flag.
    pub setters: HashMap<Slot, Vec<ActorId>>,
    first_actors: HashMap<FileId, ActorId>,
    /// The node of each tile, by row and column.
    grids: HashMap<AreaId, Vec<Vec<Option<NodeId>>>>,
}

impl<'a> Board<'a> {
    /// One node from which every event can be set off, for a game whose maps cannot be trusted.
    pub fn without_maps(game: &'a Game) -> Self {
        let mut board = Self::with_actors(game, Sprites::Passable);
        board.nodes.push(Node { talks: (0..board.actors.len()).collect(), ..Node::default() });
        for actor in &mut board.actors {
            actor.is_walked_onto = false;
            actor.nodes.push(0);
        }
        board
    }

    /// `None` unless the start lies on a map.
    pub fn new(game: &'a Game, sprites: Sprites) -> Option<Self> {
        let mut board = Self::with_actors(game, sprites);
        for area in game.areas.iter().filter(|area| area.is_linked) {
            if let Some(array) = area.array() {
                board.add_area(area, array);
            }
        }
        board.start = board.landing(game.project_file.as_ref()?, &game.project()?.start)?;
        let mut is_landed_on = vec![false; board.nodes.len()];
        is_landed_on[board.start.node] = true;
        for id in 0..board.actors.len() {
            let Actor { file, event, .. } = board.actors[id];
            if let Some(landing) = event.teleports().last().and_then(|to| board.landing(file, to)) {
                board.actors[id].landing = Some(landing);
                is_landed_on[landing.node] = true;
            }
        }
        for (id, is_landed_on) in is_landed_on.into_iter().enumerate() {
            let Node { neighbours, occupants, talks, .. } = &board.nodes[id];
            let is_dead_end = matches!(neighbours[..], [only] if board.nodes[only].occupants.is_empty());
            let has_one_use = occupants.len() == 1 && talks.iter().all(|actor| occupants.contains(actor));
            board.nodes[id].is_aside = is_dead_end && has_one_use && !is_landed_on;
        }
        Some(board)
    }

    fn with_actors(game: &'a Game, sprites: Sprites) -> Self {
        let mut board = Self {
            game,
            actors: Vec::new(),
            nodes: Vec::new(),
            start: Landing { node: 0, at: (0, 0) },
            setters: HashMap::default(),
            first_actors: HashMap::default(),
            grids: HashMap::default(),
        };
        for file in &game.files {
            board.first_actors.insert(file.id, board.actors.len());
            for (event, position) in file.events().iter().zip(1..) {
                for set in event.sets() {
                    push_once(board.setters.entry(set.slot).or_default(), board.actors.len());
                }
                let done = match &event.action {
                    Action::Trainer { flag, .. } | Action::Gift { flag, .. } => flag.copied(),
                    _ => None,
                };
                let is_walked_onto = event.trigger.copied() == Some(Trigger::Walk);
                let has_sprite = event.sprite.copied().is_some_and(|sprite| sprite != Sprite::Invisible);
                board.actors.push(Actor {
                    file,
                    event,
                    position,
                    check: event.present.copied(),
                    done: done.map(|set| set.as_check()),
                    landing: None,
                    is_walked_onto,
                    is_solid: sprites == Sprites::Solid && has_sprite && !is_walked_onto,
                    nodes: Vec::new(),
                });
            }
        }
        board
    }

    /// The events of a map, in order.
    pub fn actors_on(&self, area: &Area) -> std::ops::Range<ActorId> {
        let first = area.event_file.as_ref().map_or(0, |file| self.first_actors[&file.id]);
        first..first + area.events().len()
    }

    pub fn setters_of(&self, slot: Slot) -> &[ActorId] {
        self.setters.get(&slot).map_or(&[], Vec::as_slice)
    }

    pub fn node_at(&self, area: AreaId, (x, y): Position) -> Option<NodeId> {
        *self.grids.get(&area)?.get(usize::try_from(y).ok()?)?.get(usize::try_from(x).ok()?)?
    }

    fn landing(&self, file: &Member, to: &Destination) -> Option<Landing> {
        let at = to.position()?;
        Some(Landing { node: self.node_at(self.game.destination(file, to)?.id, at)?, at })
    }

    fn add_node(&mut self, area: AreaId) -> NodeId {
        self.nodes.push(Node { area: Some(area), ..Node::default() });
        self.nodes.len() - 1
    }

    fn add_area(&mut self, area: &Area, array: &MapArray) {
        let mut grid: Vec<Vec<Option<NodeId>>> = array.rows.iter().map(|row| vec![None; row.len()]).collect();
        let mut occupied = Vec::new();
        for id in self.actors_on(area) {
            let Actor { event, is_walked_onto, is_solid, .. } = self.actors[id];
            let Some((x, y)) = event.position() else { continue };
            if (is_walked_onto || is_solid) && array.tile_at(x, y).is_some() {
                let node = *grid[y as usize][x as usize].get_or_insert_with(|| {
                    occupied.push((x, y));
                    self.add_node(area.id)
                });
                self.nodes[node].occupants.push(id);
                if is_walked_onto {
                    self.actors[id].nodes.push(node);
                }
            }
        }
        for y in 0..grid.len() {
            for x in 0..grid[y].len() {
                let at = (x as i32, y as i32);
                // Most walls are never stood on, and need no node.
                if grid[y][x].is_none() && array.can_leave(at) {
                    flood(array, &mut grid, at, self.add_node(area.id));
                }
            }
        }
        self.grids.insert(area.id, grid);
        for at in occupied {
            self.join_to_neighbours(area.id, array, at);
        }
        for id in self.actors_on(area) {
            self.add_talks(area.id, id);
        }
    }

    fn join_to_neighbours(&mut self, area: AreaId, array: &MapArray, at: Position) {
        let Some(node) = self.node_at(area, at) else { return };
        for &direction in Direction::VARIANTS {
            if array.can_step(at, direction)
                && let Some(other) = self.node_at(area, direction.step(at))
                && !self.nodes[node].neighbours.contains(&other)
            {
                self.nodes[node].neighbours.push(other);
                self.nodes[other].neighbours.push(node);
            }
        }
    }

    /// Walls do not stop talk, since a sign may hang on one.
    fn add_talks(&mut self, area: AreaId, id: ActorId) {
        let actor = &self.actors[id];
        let Some(at) = actor.event.position().filter(|_| !actor.is_walked_onto) else { return };
        for from in Direction::VARIANTS.iter().map(|direction| direction.step(at)).chain([at]) {
            if let Some(node) = self.node_at(area, from)
                && push_once(&mut self.nodes[node].talks, id)
            {
                self.actors[id].nodes.push(node);
            }
        }
    }
}

/// For a list to which equal ids come one after the other. Whether it was added.
fn push_once(list: &mut Vec<ActorId>, id: ActorId) -> bool {
    let is_new = list.last() != Some(&id);
    if is_new {
        list.push(id);
    }
    is_new
}

/// Gives `node` to every tile without one that the player can walk to from `first`.
fn flood(array: &MapArray, grid: &mut [Vec<Option<NodeId>>], first: Position, node: NodeId) {
    let mut pending = vec![first];
    while let Some(at) = pending.pop() {
        let cell = &mut grid[at.1 as usize][at.0 as usize];
        if cell.is_some() {
            continue;
        }
        *cell = Some(node);
        for &direction in Direction::VARIANTS {
            if array.can_step(at, direction) {
                pending.push(direction.step(at));
            }
        }
    }
}
