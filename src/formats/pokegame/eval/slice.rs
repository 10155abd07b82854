//! The flags and events that can matter to some goals. A search leaves out the rest, since each would double
//! its states.

#![allow(clippy::indexing_slicing, reason = "only the board and the slice give out ids")]

use foldhash::HashMap;

use crate::formats::pokegame::eval::board::{ActorId, Board};
use crate::formats::pokegame::ir::{Check, Comparison, Operation, Slot};

/// What the events of a slice do with one slot.
#[derive(Default)]
struct Usage {
    /// The extremes that it is compared with, and 0.
    least: i32,
    most: i32,
    rises: bool,
    falls: bool,
    /// Some event can lower it, or can give a counter a fixed value.
    is_reset: bool,
    /// The events for which a higher value may be worse. Two are enough to know.
    hindered: Vec<ActorId>,
    /// A higher value may put something in the player's way.
    raises_obstacle: bool,
}

pub(super) struct Slice {
    pub is_relevant: Vec<bool>,
    /// Each slot's position in a state's values.
    pub positions: HashMap<Slot, usize>,
    usage: Vec<Usage>,
}

impl Slice {
    pub fn new(board: &Board, goals: impl Iterator<Item = ActorId>) -> Self {
        let mut slice = Self {
            is_relevant: vec![false; board.actors.len()],
            positions: HashMap::default(),
            usage: Vec::new(),
        };
        let mut is_in_the_way = vec![false; board.actors.len()];
        for node in board.nodes.iter().filter(|node| !node.is_aside) {
            for &actor in &node.occupants {
                is_in_the_way[actor] = true;
            }
        }
        let moves_player = |&id: &ActorId| is_in_the_way[id] || board.actors[id].landing.is_some();
        let mut pending: Vec<ActorId> = goals.chain((0..board.actors.len()).filter(moves_player)).collect();
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut slice.is_relevant[id], true) {
                continue;
            }
            if let Some(Check { slot, .. }) = board.actors[id].check
                && !slice.positions.contains_key(&slot)
            {
                slice.positions.insert(slot, slice.usage.len());
                slice.usage.push(Usage::default());
                pending.extend(board.setters_of(slot));
            }
        }
        for (id, is_in_the_way) in is_in_the_way.into_iter().enumerate() {
            if slice.is_relevant[id] {
                slice.record_usage(board, id, is_in_the_way);
            }
        }
        slice
    }

    fn record_usage(&mut self, board: &Board, id: ActorId, is_in_the_way: bool) {
        let actor = &board.actors[id];
        for check in [actor.check, actor.done.map(Check::negated)].into_iter().flatten() {
            let Some(usage) = self.usage_mut(check.slot) else { continue };
            usage.least = usage.least.min(check.value);
            usage.most = usage.most.max(check.value);
            let (stays_true, stays_false) = match (check.slot, check.is) {
                (Slot::Bit { .. }, _) => (check.holds(1), !check.holds(1)),
                (_, is) => (is == Comparison::Greater, is == Comparison::Less),
            };
            if !stays_true && usage.hindered.len() < 2 && !usage.hindered.contains(&id) {
                usage.hindered.push(id);
            }
            usage.raises_obstacle |= is_in_the_way && !stays_false;
        }
        for set in actor.event.sets() {
            let Some(usage) = self.usage_mut(set.slot) else { continue };
            usage.rises |= set.movement() > 0;
            usage.falls |= set.movement() < 0;
            let sets_bit = matches!(set.slot, Slot::Bit { .. }) && set.value == 1;
            usage.is_reset |= set.movement() < 0 || (set.operation == Operation::Set && !sets_bit);
        }
    }

    fn usage_mut(&mut self, slot: Slot) -> Option<&mut Usage> {
        self.usage.get_mut(*self.positions.get(&slot)?)
    }

    /// A slot that is left out counts as 0.
    pub fn holds(&self, check: Check, values: &[i32]) -> bool {
        check.holds(self.positions.get(&check.slot).map_or(0, |&position| values[position]))
    }

    /// The values that an event changes, each with its position, in order.
    pub fn changes(&self, board: &Board, id: ActorId, values: &[i32]) -> Vec<(usize, i32)> {
        let (actor, mut changes) = (&board.actors[id], Vec::new());
        if actor.done.is_some_and(|done| self.holds(done, values)) {
            return changes;
        }
        let mut latest = HashMap::default();
        for set in actor.event.sets() {
            let Some(&position) = self.positions.get(&set.slot) else { continue };
            let value = latest.entry(position).or_insert(values[position]);
            let new = self.usage[position].clamp(set.apply(*value));
            if std::mem::replace(value, new) != new {
                changes.push((position, new));
            }
        }
        changes
    }

    /// Whether setting it off can only open more of the game, so that nothing is lost by doing so at once.
    pub fn is_harmless(&self, board: &Board, id: ActorId) -> bool {
        let actor = &board.actors[id];
        let only_helps = |usage: &Usage| {
            !usage.is_reset && !usage.raises_obstacle && usage.hindered.iter().all(|&other| other == id)
        };
        let mut positions = actor.event.sets().filter_map(|set| self.positions.get(&set.slot));
        !actor.is_walked_onto && actor.landing.is_none() && positions.all(|&at| only_helps(&self.usage[at]))
    }
}

impl Usage {
    /// No check can tell apart the values of a counter that has passed them all and cannot come back.
    fn clamp(&self, mut value: i32) -> i32 {
        if !self.falls {
            value = value.min(self.most.saturating_add(1));
        }
        if !self.rises {
            value = value.max(self.least.saturating_sub(1));
        }
        value
    }
}
