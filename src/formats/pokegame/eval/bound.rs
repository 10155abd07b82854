//! An upper bound on play, which pretends that a flag keeps every value that it has ever had. It needs no search,
//! and what it cannot reach, no player can.

#![allow(clippy::indexing_slicing, reason = "only the board gives out ids")]

use foldhash::{HashMap, HashSet};

use crate::formats::pokegame::eval::board::{ActorId, Board, NodeId};
use crate::formats::pokegame::ir::{Check, Comparison, Operation, Set, Slot};

/// The values that one slot can come to hold. A set that moves a counter may do so any number of times.
#[derive(Default)]
struct Values {
    /// Beside 0.
    assigned: HashSet<i32>,
    least: i32,
    most: i32,
    rises: bool,
    falls: bool,
}

/// The values that every slot can come to hold.
#[derive(Default)]
pub(crate) struct Flags(HashMap<Slot, Values>);

impl Flags {
    /// If every event ran.
    pub fn after_all(board: &Board) -> Self {
        let mut flags = Self::default();
        for set in board.actors.iter().flat_map(|actor| actor.event.sets()) {
            flags.allow(set);
        }
        flags
    }

    /// Whether that adds a value.
    fn allow(&mut self, set: Set) -> bool {
        let values = self.0.entry(set.slot).or_default();
        if set.operation == Operation::Set {
            values.least = values.least.min(set.value);
            values.most = values.most.max(set.value);
            return values.assigned.insert(set.value);
        }
        let before = (values.rises, values.falls);
        values.rises |= set.movement() > 0;
        values.falls |= set.movement() < 0;
        before != (values.rises, values.falls)
    }

    pub fn can_meet(&self, check: Check) -> bool {
        let Some(Values { assigned, least, most, rises, falls }) = self.0.get(&check.slot) else {
            return check.holds(0);
        };
        let value = &check.value;
        match check.is {
            Comparison::Equal => {
                *value == 0
                    || (*rises && least < value)
                    || (*falls && most > value)
                    || assigned.contains(value)
            }
            Comparison::Greater => *rises || most > value,
            Comparison::Less => *falls || least < value,
            Comparison::Unequal => *rises || *falls || least != value || most != value,
        }
    }
}

#[derive(Clone, Copy)]
enum Task {
    /// The player is next to this node.
    Step(NodeId),
    Enter(NodeId),
    /// The player is where this event can be set off.
    Approach(ActorId),
}

pub(crate) struct Bound {
    pub flags: Flags,
    pub is_entered: Vec<bool>,
    pub is_approached: Vec<bool>,
    pub is_triggered: Vec<bool>,
    /// It was set off, and is not idle.
    pub has_run: Vec<bool>,
    /// The events that can be set off, each after those that it needs.
    pub order: Vec<ActorId>,
    pending: Vec<Task>,
    waiting: HashMap<Slot, Vec<(Check, Task)>>,
    ignores_flags: bool,
}

impl Bound {
    /// The events in `idle` are reached like any other, but do nothing.
    pub fn new(board: &Board, idle: &HashSet<ActorId>) -> Self {
        Self::spread(board, idle, false)
    }

    /// What only walls keep the player from.
    pub fn ignoring_flags(board: &Board) -> Self {
        Self::spread(board, &HashSet::default(), true)
    }

    fn spread(board: &Board, idle: &HashSet<ActorId>, ignores_flags: bool) -> Self {
        let mut bound = Self {
            flags: Flags::default(),
            is_entered: vec![false; board.nodes.len()],
            is_approached: vec![false; board.actors.len()],
            is_triggered: vec![false; board.actors.len()],
            has_run: vec![false; board.actors.len()],
            order: Vec::new(),
            pending: vec![Task::Enter(board.start.node)],
            waiting: HashMap::default(),
            ignores_flags,
        };
        while let Some(task) = bound.pending.pop() {
            match task {
                Task::Step(node) if !bound.is_entered[node] => bound.step(board, node),
                Task::Enter(node) if !bound.is_entered[node] => bound.enter(board, node),
                Task::Approach(actor) if !bound.is_triggered[actor] => {
                    bound.approach(board, actor, idle.contains(&actor));
                }
                _ => {}
            }
        }
        bound
    }

    /// If the check cannot be met yet, `task` is tried again once it can.
    fn must_wait(&mut self, check: Check, task: Task) -> bool {
        let must_wait = !self.ignores_flags && !self.flags.can_meet(check);
        if must_wait {
            self.waiting.entry(check.slot).or_default().push((check, task));
        }
        must_wait
    }

    fn approach_occupants(&mut self, board: &Board, node: NodeId) {
        for &actor in &board.nodes[node].occupants {
            if board.actors[actor].is_walked_onto && !self.is_approached[actor] {
                self.pending.push(Task::Approach(actor));
            }
        }
    }

    fn step(&mut self, board: &Board, node: NodeId) {
        self.approach_occupants(board, node);
        for &id in &board.nodes[node].occupants {
            let actor = &board.actors[id];
            if actor.is_barrier()
                && !self.ignores_flags
                && actor.check.is_none_or(|check| self.must_wait(check.negated(), Task::Step(node)))
            {
                return;
            }
        }
        self.pending.push(Task::Enter(node));
    }

    fn enter(&mut self, board: &Board, id: NodeId) {
        self.is_entered[id] = true;
        self.approach_occupants(board, id);
        let node = &board.nodes[id];
        self.pending.extend(node.neighbours.iter().map(|&next| Task::Step(next)));
        self.pending.extend(node.talks.iter().map(|&actor| Task::Approach(actor)));
    }

    fn approach(&mut self, board: &Board, id: ActorId, is_idle: bool) {
        let actor = &board.actors[id];
        self.is_approached[id] = true;
        if actor.check.is_some_and(|check| self.must_wait(check, Task::Approach(id))) {
            return;
        }
        self.is_triggered[id] = true;
        self.order.push(id);
        if is_idle {
            return;
        }
        self.has_run[id] = true;
        if let Some(landing) = actor.landing {
            self.pending.push(Task::Enter(landing.node));
        }
        for set in actor.event.sets() {
            if self.flags.allow(set)
                && let Some(waiting) = self.waiting.get_mut(&set.slot)
            {
                let freed = waiting.extract_if(.., |(check, _)| self.flags.can_meet(*check));
                self.pending.extend(freed.map(|(_, task)| task));
            }
        }
    }
}
