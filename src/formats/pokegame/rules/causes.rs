//! Why events cannot be reached. Most only wait for another, so this finds the few that are to blame.

#![allow(clippy::indexing_slicing, reason = "only the board gives out ids")]

use std::collections::{BTreeSet, VecDeque};

use foldhash::{HashMap, HashSet};
use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use crate::formats::pokegame::eval::board::{ActorId, Board, NodeId};
use crate::formats::pokegame::eval::bound::{Bound, Flags};
use crate::formats::pokegame::ir::{Check, Operation};
use crate::formats::pokegame::link::AreaId;

/// Something that never happens. It waits for any one of its successors in the graph.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Wait {
    /// This event is set off.
    Event(ActorId),
    /// This event gets out of the way.
    Barrier(ActorId),
    /// This check comes true.
    Flag(Check),
    /// The player enters the connected nodes of which this is the first.
    Zone(NodeId),
}

pub(super) enum Reason {
    Walls,
    /// No event makes its check true.
    NeverSet(Check),
    /// Events set its flag, but no order of play makes its check true.
    NeverTrue,
    /// Only the order of play keeps the player from it.
    Order,
    /// It is in the way, and nothing hides it.
    Stays,
    /// Each waits for the next, and the last for the first.
    Cycle(Vec<Wait>),
}

pub(super) struct Cause {
    pub actor: ActorId,
    pub reason: Reason,
    /// The other events that it keeps the player from, and the maps.
    pub events: Vec<ActorId>,
    pub areas: BTreeSet<AreaId>,
}

struct Analysis<'a> {
    board: &'a Board<'a>,
    bound: Bound,
    /// What the player could reach if flags did not matter.
    unwalled: Bound,
    ever: Flags,
    entered_areas: HashSet<AreaId>,
    graph: DiGraphMap<Wait, (), foldhash::fast::FixedState>,
    zones: HashMap<NodeId, NodeId>,
    /// The teleports that lead to each node.
    arrivals: HashMap<NodeId, Vec<ActorId>>,
    /// For each zone, the events at its edge that nothing can hide.
    fixtures: HashMap<NodeId, Vec<ActorId>>,
}

/// `impossible` has the events that a search has shown to be out of reach, although the bound allows them.
pub(super) fn find(board: &Board, impossible: &HashSet<ActorId>) -> Vec<Cause> {
    let mut analysis = Analysis::new(board, impossible);
    let open_areas = entered_areas(board, &analysis.unwalled);
    let mut roots = Vec::new();
    for (id, actor) in board.actors.iter().enumerate() {
        let is_triggered = analysis.bound.is_triggered[id];
        if is_triggered && !impossible.contains(&id) {
            continue;
        }
        analysis.graph.add_node(Wait::Event(id));
        let unmet = actor.check.filter(|&check| !analysis.bound.flags.can_meet(check));
        let never_set = unmet.filter(|&check| !analysis.ever.can_meet(check));
        if let Some(check) = never_set {
            roots.push((Wait::Event(id), id, Reason::NeverSet(check)));
        }
        if is_triggered {
            analysis.wait_for_setters(id);
        } else if !analysis.unwalled.is_triggered[id] {
            // A map that is never entered has a teleport to blame, or the lack of one.
            let is_on = |area: &AreaId| board.actors_on(&board.game[*area]).contains(&id);
            if open_areas.iter().any(is_on) {
                roots.push((Wait::Event(id), id, Reason::Walls));
            }
        } else if unmet.is_none() {
            analysis.wait_for_place(id);
        } else if let (Some(check), None) = (unmet, never_set) {
            analysis.wait_for_flag(Wait::Event(id), check);
        }
    }
    for group in kosaraju_scc(&analysis.graph) {
        if let Some(root) = analysis.blame(group) {
            roots.push(root);
        }
    }
    let mut counted = roots.iter().map(|&(wait, ..)| wait).collect();
    roots.into_iter().map(|root| analysis.with_effects(root, &mut counted)).collect()
}

fn entered_areas(board: &Board, bound: &Bound) -> HashSet<AreaId> {
    let entered = board.nodes.iter().zip(&bound.is_entered).filter(|&(_, &is_entered)| is_entered);
    entered.filter_map(|(node, _)| node.area).collect()
}

type Root = (Wait, ActorId, Reason);

impl<'a> Analysis<'a> {
    fn new(board: &'a Board<'a>, impossible: &HashSet<ActorId>) -> Self {
        let bound = Bound::new(board, impossible);
        let unwalled = Bound::ignoring_flags(board);
        let mut arrivals: HashMap<NodeId, Vec<ActorId>> = HashMap::default();
        for (id, actor) in board.actors.iter().enumerate() {
            if let Some(landing) = actor.landing.filter(|_| unwalled.is_triggered[id]) {
                arrivals.entry(landing.node).or_default().push(id);
            }
        }
        Self {
            board,
            ever: Flags::after_all(board),
            entered_areas: entered_areas(board, &bound),
            bound,
            unwalled,
            graph: DiGraphMap::new(),
            zones: HashMap::default(),
            arrivals,
            fixtures: HashMap::default(),
        }
    }

    fn wait_for_flag(&mut self, waiter: Wait, check: Check) {
        let is_known = self.graph.contains_node(Wait::Flag(check));
        self.graph.add_edge(waiter, Wait::Flag(check), ());
        if is_known {
            return;
        }
        let mut setters = self.helpful_setters(check);
        if setters.is_empty() {
            // One gives the counter a value from which another moves it.
            setters.extend(self.board.setters_of(check.slot).iter().filter(|&&id| !self.bound.has_run[id]));
        }
        for setter in setters {
            self.graph.add_edge(Wait::Flag(check), Wait::Event(setter), ());
        }
    }

    /// For an event that the bound allows. A setter that never runs may be why a counter stays too low.
    fn wait_for_setters(&mut self, id: ActorId) {
        let Some(check) = self.board.actors[id].check else { return };
        for setter in self.helpful_setters(check) {
            self.graph.add_edge(Wait::Event(id), Wait::Event(setter), ());
        }
    }

    /// Those that never run.
    fn helpful_setters(&self, check: Check) -> Vec<ActorId> {
        let helps = |&id: &ActorId| {
            let mut sets = self.board.actors[id].event.sets().filter(|set| set.slot == check.slot);
            !self.bound.has_run[id]
                && sets.any(|set| set.operation != Operation::Set || check.holds(set.value))
        };
        self.board.setters_of(check.slot).iter().copied().filter(helps).collect()
    }

    fn wait_for_place(&mut self, id: ActorId) {
        for &node in &self.board.actors[id].nodes {
            if !self.unwalled.is_entered[node] {
                continue;
            }
            if !self.zones.contains_key(&node) {
                self.add_zone(node);
            }
            self.graph.add_edge(Wait::Event(id), Wait::Zone(self.zones[&node]), ());
        }
    }

    fn add_zone(&mut self, first: NodeId) {
        let board = self.board;
        self.zones.insert(first, first);
        let mut pending = vec![first];
        while let Some(id) = pending.pop() {
            for &teleport in self.arrivals.get(&id).into_iter().flatten() {
                self.graph.add_edge(Wait::Zone(first), Wait::Event(teleport), ());
            }
            for &next in &board.nodes[id].neighbours {
                if self.bound.is_entered[next] {
                    self.wait_for_barriers(first, id);
                } else if self.zones.insert(next, first).is_none() {
                    pending.push(next);
                }
            }
        }
    }

    fn wait_for_barriers(&mut self, zone: NodeId, node: NodeId) {
        let board = self.board;
        for &id in board.nodes[node].occupants.iter().filter(|&&id| board.actors[id].is_barrier()) {
            match board.actors[id].check.map(Check::negated) {
                Some(gone) if self.bound.flags.can_meet(gone) => {}
                Some(gone) if self.ever.can_meet(gone) => {
                    self.graph.add_edge(Wait::Zone(zone), Wait::Barrier(id), ());
                    self.wait_for_flag(Wait::Barrier(id), gone);
                }
                _ => self.fixtures.entry(zone).or_default().push(id),
            }
        }
    }

    /// For things that all wait for each other. If they also wait for something else, that is to blame.
    fn blame(&self, mut group: Vec<Wait>) -> Option<Root> {
        group.sort_unstable();
        let is_inside = |wait: Wait| group.binary_search(&wait).is_ok();
        if !group.iter().all(|&wait| self.graph.neighbors(wait).all(is_inside)) {
            return None;
        }
        let (mut met, mut fixture, mut distant) = (None, None, None);
        for &wait in &group {
            let waits_for_flag = self.graph.neighbors(wait).any(|next| matches!(next, Wait::Flag(_)));
            match wait {
                Wait::Event(id) if self.bound.is_triggered[id] => return Some((wait, id, Reason::Order)),
                Wait::Barrier(id) => met = met.or(Some((wait, id))),
                Wait::Event(id) if waits_for_flag && self.bound.is_approached[id] => {
                    met = met.or(Some((wait, id)));
                }
                Wait::Event(id) if waits_for_flag => distant = distant.or(Some((wait, id))),
                Wait::Zone(zone) if fixture.is_none() => {
                    let all = self.fixtures.get(&zone).into_iter().flatten();
                    // One with a flag of its own was more likely meant to go.
                    let likeliest = all.min_by_key(|&&id| self.board.actors[id].event.condition().is_none());
                    fixture = likeliest.map(|&id| (wait, id, Reason::Stays));
                }
                _ => {}
            }
        }
        if met.is_none() && fixture.is_some() {
            return fixture;
        }
        let (wait, id) = met.or(distant)?;
        Some((wait, id, Reason::Cycle(self.shortest_cycle(wait))))
    }

    fn shortest_cycle(&self, first: Wait) -> Vec<Wait> {
        let mut came_from = HashMap::default();
        let mut pending = VecDeque::from([first]);
        while let Some(wait) = pending.pop_front() {
            for next in self.graph.neighbors(wait) {
                came_from.entry(next).or_insert_with(|| {
                    pending.push_back(next);
                    wait
                });
            }
        }
        let (mut cycle, mut wait) = (Vec::new(), first);
        while let Some(&before) = came_from.get(&wait) {
            cycle.push(before);
            if before == first {
                break;
            }
            wait = before;
        }
        cycle.reverse();
        cycle
    }

    /// What waits for several causes is counted for the first.
    fn with_effects(&self, (root, actor, reason): Root, counted: &mut HashSet<Wait>) -> Cause {
        let mut cause = Cause { actor, reason, events: Vec::new(), areas: BTreeSet::new() };
        let mut pending = vec![root];
        while let Some(wait) = pending.pop() {
            match wait {
                Wait::Event(id) if id != actor => cause.events.push(id),
                Wait::Zone(node) => {
                    let area = self.board.nodes[node].area;
                    cause.areas.extend(area.filter(|area| !self.entered_areas.contains(area)));
                }
                _ => {}
            }
            pending
                .extend(self.graph.neighbors_directed(wait, Incoming).filter(|&next| counted.insert(next)));
        }
        cause.events.sort_unstable();
        cause
    }
}
