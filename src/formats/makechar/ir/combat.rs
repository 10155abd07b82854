//! What an equipment description says about combat.

use schemars::JsonSchema;
use serde::Serialize;

use crate::ir::{Decimal, Text};

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Combat {
    /// The ways to attack with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub damage: Vec<Damage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum_damage: Option<Roll>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passive_defense: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage_resistance: Option<Decimal>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covers: Vec<HitLocations>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snap_shot: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub half_damage_range: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum_range: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum_range: Option<Decimal>,
    /// As the rule books print it, such as `3~` or `1/45`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate_of_fire: Option<Text>,
    /// As the rule books print it, such as `9+1`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shots: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recoil: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum_strength: Option<Decimal>,
}

impl Combat {
    pub fn has_ranged_data(&self) -> bool {
        let numbers =
            [self.accuracy, self.snap_shot, self.half_damage_range, self.maximum_range, self.minimum_range];
        numbers.iter().any(Option::is_some) || self.rate_of_fire.is_some() || self.shots.is_some()
    }

    /// Whether it covers any of these rolls on the hit location table.
    pub fn covers_any(&self, rolls: &[u8]) -> bool {
        let is_covered = |roll: f64| {
            self.covers.iter().any(|range| (range.from.value()..=range.to.value()).contains(&roll))
        };
        rolls.iter().any(|&roll| is_covered(roll.into()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Damage {
    #[serde(flatten)]
    pub hit: Hit,
    /// Rolled as well, in the same attack.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Hit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Hit {
    #[serde(rename = "type")]
    pub kind: DamageKind,
    #[serde(flatten)]
    pub roll: Roll,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub armor_divisor: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wound_multiplier: Option<Decimal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DamageKind {
    Cutting,
    Impaling,
    Crushing,
    Fire,
    Explosive,
    Special,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "DamageRoll")]
pub(crate) enum Roll {
    Muscle { base: Muscle, adds: Decimal },
    Dice { dice: Decimal, sides: Decimal, adds: Decimal },
}

impl Roll {
    pub fn dice(dice: Decimal, sides: Option<Decimal>, adds: Option<Decimal>) -> Self {
        Self::Dice { dice, sides: sides.unwrap_or(6.into()), adds: adds.unwrap_or_default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Muscle {
    Swing,
    Thrust,
}

/// A range of rolls on the hit location table, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct HitLocations {
    pub from: Decimal,
    pub to: Decimal,
}
