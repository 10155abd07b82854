//! Flag triplets. The same three numbers mean one thing as a check and another as a set.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::pokegame::ir::Numeric;

const COUNTERS: i32 = 255;
const LAST_BIT: i32 = 31;
const LAST_COUNTER: i32 = 512;

/// One piece of the game's state. Each starts at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PokegameSlot")]
pub(crate) enum Slot {
    Bit { group: u8, bit: u8 },
    Counter { counter: u16 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PokegameCheck")]
pub(crate) struct Check {
    #[serde(flatten)]
    pub slot: Slot,
    pub is: Comparison,
    pub value: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub(crate) enum Comparison {
    Equal,
    Greater,
    Less,
    Unequal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PokegameSet")]
pub(crate) struct Set {
    #[serde(flatten)]
    pub slot: Slot,
    pub operation: Operation,
    pub value: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub(crate) enum Operation {
    Set,
    Add,
    Subtract,
}

impl Check {
    pub const ALWAYS: Self = Self { slot: Slot::Bit { group: 0, bit: 0 }, is: Comparison::Equal, value: 0 };

    pub fn negated(self) -> Self {
        let (is, value) = match (self.slot, self.is) {
            (Slot::Bit { .. }, _) => (Comparison::Equal, 1 - self.value),
            (_, Comparison::Equal) => (Comparison::Unequal, self.value),
            (_, Comparison::Unequal) => (Comparison::Equal, self.value),
            (_, Comparison::Greater) => (Comparison::Less, self.value.saturating_add(1)),
            (_, Comparison::Less) => (Comparison::Greater, self.value.saturating_sub(1)),
        };
        Self { is, value, ..self }
    }

    /// Whether no value makes both true.
    pub fn excludes(self, other: Self) -> bool {
        // If any value does, one near the values that they compare with does.
        let near = |value: i32| value.saturating_sub(2)..=value.saturating_add(2);
        let mut values = near(self.value).chain(near(other.value));
        self.slot == other.slot && !values.any(|value| self.holds(value) && other.holds(value))
    }

    pub fn holds(self, value: i32) -> bool {
        match self.is {
            Comparison::Equal => value == self.value,
            Comparison::Greater => value > self.value,
            Comparison::Less => value < self.value,
            Comparison::Unequal => value != self.value,
        }
    }
}

impl Set {
    pub fn apply(self, old: i32) -> i32 {
        match self.operation {
            Operation::Set => self.value,
            Operation::Add => old.wrapping_add(self.value),
            Operation::Subtract => old.wrapping_sub(self.value),
        }
    }

    /// 1 if it raises a counter, -1 if it lowers one, and 0 if it gives a fixed value.
    pub fn movement(self) -> i32 {
        match self.operation {
            Operation::Set => 0,
            Operation::Add => self.value.signum(),
            Operation::Subtract => -self.value.signum(),
        }
    }

    /// The same triplet in its other role.
    pub fn as_check(self) -> Check {
        let is = match self.operation {
            Operation::Set => Comparison::Equal,
            Operation::Add => Comparison::Greater,
            Operation::Subtract => Comparison::Less,
        };
        Check { slot: self.slot, is, value: self.value }
    }
}

/// The slot, which of the `modes` applies to it, and the value.
fn read<Mode: Copy>(numbers: &[i32], modes: &[Mode]) -> Result<(Slot, Mode, i32), (usize, String)> {
    let [first, second, value] = numbers.try_into().unwrap_or_default();
    let last = COUNTERS + modes.len() as i32 - 1;
    let mode = if first < 0 { None } else { modes.get((first - COUNTERS).max(0) as usize) };
    let &mode =
        mode.ok_or_else(|| (0, format!("a group from 0 to 254, or {COUNTERS} to {last} for a counter")))?;
    let slot = match (first, second) {
        (COUNTERS.., 0..=LAST_COUNTER) => Slot::Counter { counter: second as u16 },
        (COUNTERS.., _) => return Err((1, format!("a counter from 0 to {LAST_COUNTER}"))),
        (_, 0..=LAST_BIT) if matches!(value, 0 | 1) => Slot::Bit { group: first as u8, bit: second as u8 },
        (_, 0..=LAST_BIT) => return Err((2, "0 or 1 for a bit".to_owned())),
        _ => return Err((1, format!("a bit from 0 to {LAST_BIT}"))),
    };
    Ok((slot, mode, value))
}

fn write(slot: Slot, mode: i32, value: i32) -> Vec<i32> {
    match slot {
        Slot::Bit { group, bit } => vec![group.into(), bit.into(), value],
        Slot::Counter { counter } => vec![COUNTERS + mode, counter.into(), value],
    }
}

impl Numeric for Check {
    const COUNT: usize = 3;

    fn from_numbers(numbers: &[i32]) -> Result<Self, (usize, String)> {
        use Comparison::*;
        read(numbers, &[Equal, Greater, Less, Unequal]).map(|(slot, is, value)| Self { slot, is, value })
    }

    fn numbers(&self) -> Vec<i32> {
        write(self.slot, self.is as i32, self.value)
    }
}

impl Numeric for Set {
    const COUNT: usize = 3;

    fn from_numbers(numbers: &[i32]) -> Result<Self, (usize, String)> {
        let modes = [Operation::Set, Operation::Add, Operation::Subtract];
        read(numbers, &modes).map(|(slot, operation, value)| Self { slot, operation, value })
    }

    fn numbers(&self) -> Vec<i32> {
        write(self.slot, self.operation as i32, self.value)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bit { group, bit } => write!(formatter, "bit {bit} of group {group}"),
            Self::Counter { counter } => write!(formatter, "counter {counter}"),
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { slot, is, value } = self;
        match (slot, is) {
            (Slot::Bit { .. }, _) => {
                write!(formatter, "{slot} is {}", if *value == 0 { "clear" } else { "set" })
            }
            (_, Comparison::Equal) => write!(formatter, "{slot} is {value}"),
            (_, Comparison::Greater) => write!(formatter, "{slot} is above {value}"),
            (_, Comparison::Less) => write!(formatter, "{slot} is below {value}"),
            (_, Comparison::Unequal) => write!(formatter, "{slot} is not {value}"),
        }
    }
}

impl fmt::Display for Set {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { slot, operation, value } = self;
        match (slot, operation) {
            (Slot::Bit { .. }, _) => {
                write!(formatter, "{} {slot}", if *value == 0 { "clear" } else { "set" })
            }
            (_, Operation::Set) => write!(formatter, "set {slot} to {value}"),
            (_, Operation::Add) => write!(formatter, "add {value} to {slot}"),
            (_, Operation::Subtract) => write!(formatter, "take {value} from {slot}"),
        }
    }
}
