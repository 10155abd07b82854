//! The numbers of GURPS Third Edition.

use std::fmt;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::formats::makechar::ir::Code;

pub(super) fn attribute_cost(score: i32) -> f64 {
    const FROM_8: [f64; 11] = [-15., -10., 0., 10., 20., 30., 45., 60., 80., 100., 125.];
    let listed = usize::try_from(score.saturating_sub(8)).ok().and_then(|index| FROM_8.get(index));
    match listed {
        Some(&cost) => cost,
        None if score < 8 => 10.0 * (f64::from(score) - 9.0),
        None => 125.0 + 25.0 * (f64::from(score) - 18.0),
    }
}

/// What the levels of a skill cost, relative to its attribute or, for a maneuver, to its default.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ladder {
    lowest: i32,
    first: &'static [f64],
    each_further: f64,
}

impl Ladder {
    pub fn of(code: Code) -> Option<Self> {
        let physical = |lowest| Self { lowest, first: &[0.5, 1., 2., 4., 8.], each_further: 8. };
        let mental = |lowest| Self { lowest, first: &[0.5, 1., 2.], each_further: 2. };
        Some(match code {
            Code::PhysicalEasy => physical(-1),
            Code::PhysicalAverage => physical(-2),
            Code::PhysicalHard => physical(-3),
            Code::PhysicalVeryHard => physical(-4),
            Code::MentalEasy => mental(-1),
            Code::MentalAverage => mental(-2),
            Code::MentalHard => mental(-3),
            Code::MentalVeryHard | Code::MentalSuper | Code::PhysicalSuper => {
                Self { lowest: -4, first: &[0.5, 1., 2., 4.], each_further: 4. }
            }
            Code::ManeuverAverage => mental(1),
            Code::ManeuverHard => Self { lowest: 1, first: &[1., 2.], each_further: 2. },
            Code::ManeuverFixed | Code::SpecialisationAverage | Code::SpecialisationHard => return None,
        })
    }

    /// Nothing below the lowest level that can be bought.
    pub fn cost(self, relative: i32) -> f64 {
        let Ok(step) = usize::try_from(relative.saturating_sub(self.lowest)) else { return 0.0 };
        let beyond = || self.last() + (step + 1 - self.first.len()) as f64 * self.each_further;
        self.first.get(step).copied().unwrap_or_else(beyond)
    }

    /// The highest level that `points` pay for.
    pub fn level(self, points: f64) -> Option<i32> {
        let listed = self.first.iter().rposition(|&cost| cost <= points)? as i32;
        let further = ((points - self.last()) / self.each_further).max(0.0) as i32;
        Some((self.lowest + listed).saturating_add(further))
    }

    fn last(self) -> f64 {
        self.first.last().copied().unwrap_or_default()
    }
}

/// Why the price of this level is our guess, if it is.
pub(super) fn doubt(code: Code, relative: i32) -> Option<&'static str> {
    match code {
        Code::PhysicalVeryHard => Some("P/VH is priced as P/H, one level down"),
        Code::MentalSuper | Code::PhysicalSuper => Some("a super skill is priced as M/VH"),
        Code::ManeuverHard if relative > 1 => Some("MA/H is priced 1, 2, 4, 6, and might be 1, 3, 5"),
        _ => None,
    }
}

/// The highest ST whose damage is in a table that we have seen.
pub(super) const LAST_LISTED_STRENGTH: i32 = 20;

/// Such as `2d-1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String")]
pub(super) struct DamageDice {
    pub dice: i32,
    pub adds: i32,
}

impl DamageDice {
    /// 1d-1, 1d, 1d+1, 1d+2, 2d-1 and so on.
    fn at_step(step: i32) -> Self {
        Self { dice: 1 + step / 4, adds: step % 4 - 1 }
    }

    pub fn thrust(strength: i32) -> Self {
        match strength {
            ..=4 => Self::default(),
            5..=7 => Self { dice: 1, adds: strength - 10 },
            8 => Self { dice: 1, adds: -3 },
            9 | 10 => Self { dice: 1, adds: -2 },
            _ => Self::at_step((strength - 11) / 2),
        }
    }

    pub fn swing(strength: i32) -> Self {
        match strength {
            ..=4 => Self::default(),
            5..=8 => Self { dice: 1, adds: strength - 10 },
            _ => Self::at_step(strength - 9),
        }
    }

    pub fn plus(self, dice: f64, adds: f64) -> Self {
        Self { dice: self.dice.saturating_add(dice as i32), adds: self.adds.saturating_add(adds as i32) }
    }
}

impl fmt::Display for DamageDice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { dice: ..=0, .. } => out.write_str("0"),
            Self { dice, adds: 0 } => write!(out, "{dice}d"),
            Self { dice, adds } => write!(out, "{dice}d{adds:+}"),
        }
    }
}

impl Serialize for DamageDice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
