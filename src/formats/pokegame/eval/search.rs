//! Plays a game from its start in every order. A state is the flags and the node where the player stands, and
//! a move sets off one event.

#![allow(clippy::indexing_slicing, reason = "only the board and the search give out ids")]

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::formats::pokegame::eval::board::{ActorId, Board, NodeId};
use crate::formats::pokegame::eval::slice::Slice;
use crate::formats::pokegame::link::AreaId;

/// For one search. A step looks at one node, event or flag.
pub(crate) const MAX_STEPS: usize = 10_000_000;
/// What keeping a state or a move counts as, so that the limit bounds memory too.
const STEPS_TO_KEEP: usize = 8;

#[derive(Clone, Copy)]
pub(crate) enum Goal {
    /// Set off this event, on this map or on any.
    Trigger(ActorId, Option<AreaId>),
    /// Have both events show, while on this map or anywhere.
    ShowBoth([ActorId; 2], Option<AreaId>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    /// Goes on from each event that is new, as a player would.
    Eager,
    FewestEvents,
}

#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub actor: ActorId,
    /// Where the player stands before it, and after it.
    pub from: NodeId,
    pub to: NodeId,
}

pub(crate) struct Outcome {
    /// For each goal.
    pub is_met: Vec<bool>,
    /// Every goal was met or every state was seen, within the limit.
    pub is_certain: bool,
    pub steps: usize,
    /// The moves that meet the last goal that was met.
    pub path: Vec<Move>,
}

/// A state that was visited, and the move that first led to it.
type Origin = Option<(usize, Move)>;

struct Search<'a> {
    board: &'a Board<'a>,
    slice: Slice,
    order: Order,
    is_met: Vec<bool>,
    unmet: usize,
    trigger_goals: HashMap<ActorId, Vec<(usize, Option<AreaId>)>>,
    show_goals: HashMap<Option<AreaId>, Vec<(usize, [ActorId; 2])>>,
    /// Each set of values once, since most moves change none.
    values: Vec<Rc<[i32]>>,
    value_ids: HashMap<Rc<[i32]>, usize>,
    /// The id of each state's values, and its origin.
    states: Vec<(usize, Origin)>,
    seen: HashSet<(usize, NodeId)>,
    /// The last queue is served first.
    queues: Vec<VecDeque<(usize, Move)>>,
    has_run: Vec<bool>,
    last_met: Origin,
    steps: usize,
}

pub(crate) fn search(board: &Board, goals: &[Goal], order: Order, max_steps: usize) -> Outcome {
    let mut search = Search::new(board, goals, order);
    let zeros = search.intern(vec![0; search.slice.positions.len()]);
    search.visit(zeros, board.start.node, None);
    while search.unmet > 0 && search.steps < max_steps {
        let Some(queue) = search.queues.last_mut() else { break };
        match queue.pop_front() {
            Some((state, next)) => search.make(state, next),
            None => _ = search.queues.pop(),
        }
    }
    let (mut path, mut origin) = (Vec::new(), search.last_met);
    while let Some((state, made)) = origin {
        path.push(made);
        origin = search.states[state].1;
    }
    path.reverse();
    let is_certain = search.unmet == 0 || search.queues.is_empty();
    Outcome { is_met: search.is_met, is_certain, steps: search.steps, path }
}

impl<'a> Search<'a> {
    fn new(board: &'a Board<'a>, goals: &[Goal], order: Order) -> Self {
        let mut trigger_goals: HashMap<_, Vec<_>> = HashMap::default();
        let mut show_goals: HashMap<_, Vec<_>> = HashMap::default();
        let mut wanted = Vec::new();
        for (index, &goal) in goals.iter().enumerate() {
            match goal {
                Goal::Trigger(actor, area) => {
                    trigger_goals.entry(actor).or_default().push((index, area));
                    wanted.push(actor);
                }
                Goal::ShowBoth(actors, area) => {
                    show_goals.entry(area).or_default().push((index, actors));
                    wanted.extend(actors);
                }
            }
        }
        Self {
            board,
            slice: Slice::new(board, wanted.into_iter()),
            order,
            is_met: vec![false; goals.len()],
            unmet: goals.len(),
            trigger_goals,
            show_goals,
            values: Vec::new(),
            value_ids: HashMap::default(),
            states: Vec::new(),
            seen: HashSet::default(),
            queues: vec![VecDeque::new()],
            has_run: vec![false; board.actors.len()],
            last_met: None,
            steps: board.actors.len() + board.nodes.len(),
        }
    }

    fn intern(&mut self, values: Vec<i32>) -> usize {
        self.steps += values.len() + STEPS_TO_KEEP;
        if let Some(&known) = self.value_ids.get(&values[..]) {
            return known;
        }
        let values: Rc<[i32]> = values.into();
        self.value_ids.insert(Rc::clone(&values), self.values.len());
        self.values.push(values);
        self.values.len() - 1
    }

    fn make(&mut self, state: usize, next: Move) {
        let mut values_id = self.states[state].0;
        let changes = self.slice.changes(self.board, next.actor, &self.values[values_id]);
        if !changes.is_empty() {
            let mut values = self.values[values_id].to_vec();
            for (position, value) in changes {
                values[position] = value;
            }
            values_id = self.intern(values);
        }
        let is_new = !std::mem::replace(&mut self.has_run[next.actor], true);
        if is_new && self.order == Order::Eager && !self.seen.contains(&(values_id, next.to)) {
            self.queues.push(VecDeque::new());
        }
        self.visit(values_id, next.to, Some((state, next)));
    }

    fn visit(&mut self, values_id: usize, node: NodeId, origin: Origin) {
        if !self.seen.insert((values_id, node)) {
            return;
        }
        let (board, values, state) = (self.board, Rc::clone(&self.values[values_id]), self.states.len());
        self.states.push((values_id, origin));
        let mut moves = self.moves_from(node, &values);
        self.meet_goals(state, board.nodes[node].area, &moves, &values);

        let changes_flags = |next: &Move| !self.slice.changes(board, next.actor, &values).is_empty();
        moves.retain(|next| next.to != next.from || changes_flags(next));
        // From a tile that an event has taken, there may be no way back.
        let is_free = !board.nodes[node].occupants.iter().any(|&actor| self.shows(actor, &values));
        if self.order == Order::Eager
            && is_free
            && let Some(&harmless) = moves.iter().find(|next| self.slice.is_harmless(board, next.actor))
        {
            moves = vec![harmless];
        }
        self.steps += STEPS_TO_KEEP * (moves.len() + 1);
        let Some(queue) = self.queues.last_mut() else { return };
        for next in moves {
            if self.order == Order::Eager && !self.has_run[next.actor] {
                queue.push_front((state, next));
            } else {
                queue.push_back((state, next));
            }
        }
    }

    fn shows(&self, actor: ActorId, values: &[i32]) -> bool {
        self.slice.is_relevant[actor]
            && self.board.actors[actor].check.is_none_or(|check| self.slice.holds(check, values))
    }

    /// Every event that the player can set off next. Arriving on an event by teleport does not set it off.
    fn moves_from(&mut self, first: NodeId, values: &[i32]) -> Vec<Move> {
        let board = self.board;
        let (mut moves, mut pending) = (Vec::new(), VecDeque::from([first]));
        let mut reached = HashSet::from_iter([first]);
        while let Some(from) = pending.pop_front() {
            let node = &board.nodes[from];
            self.steps += 1 + node.talks.len();
            for &actor in node.talks.iter().filter(|&&actor| self.shows(actor, values)) {
                let to = board.actors[actor].landing.map_or(from, |landing| landing.node);
                moves.push(Move { actor, from, to });
            }
            for &next in &node.neighbours {
                let occupants = &board.nodes[next].occupants;
                self.steps += 1 + occupants.len();
                let shown = occupants.iter().copied().filter(|&actor| self.shows(actor, values));
                let is_barred = shown.clone().any(|actor| board.actors[actor].is_barrier());
                for actor in shown.clone().filter(|&actor| board.actors[actor].is_walked_onto) {
                    let stop = if is_barred { from } else { next };
                    let to = board.actors[actor].landing.map_or(stop, |landing| landing.node);
                    moves.push(Move { actor, from, to });
                }
                if shown.count() == 0 && !board.nodes[next].is_aside && reached.insert(next) {
                    pending.push_back(next);
                }
            }
        }
        moves
    }

    fn meet_goals(&mut self, state: usize, area: Option<AreaId>, moves: &[Move], values: &[i32]) {
        let mut met = Vec::new();
        for &next in moves {
            for &(goal, wanted) in self.trigger_goals.get(&next.actor).into_iter().flatten() {
                if wanted.is_none() || wanted == area {
                    met.push((goal, Some((state, next))));
                }
            }
        }
        for &(goal, actors) in [area, None].iter().filter_map(|area| self.show_goals.get(area)).flatten() {
            self.steps += 1;
            if actors.iter().all(|&actor| self.shows(actor, values)) {
                met.push((goal, self.states[state].1));
            }
        }
        for (goal, origin) in met {
            if !std::mem::replace(&mut self.is_met[goal], true) {
                self.unmet -= 1;
                self.last_met = origin;
            }
        }
    }
}
