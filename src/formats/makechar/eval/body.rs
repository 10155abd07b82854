//! Attributes, and the numbers that follow from them and from what is carried.

use schemars::JsonSchema;
use serde::Serialize;

use super::bonuses::{Bonuses, Ledger, exact, number, rounded_down};
use super::catalog::Entity;
use super::fighting::{Fighter, Fighting};
use super::holdings::Holding;
use super::skills::Trainer;
use super::tables::{DamageDice, LAST_LISTED_STRENGTH};
use super::weapons::Arms;
use crate::formats::makechar::ir::Attribute;
use crate::ir::Decimal;

/// The name of each level's own bonus, and its limit in pounds for each point of ST.
const ENCUMBRANCE: [(&str, f64); 5] =
    [("None", 2.), ("Light", 4.), ("Medium", 6.), ("Heavy", 12.), ("Extra Heavy", 20.)];
const TORSO: u8 = 9;
/// Each with a roll on the hit location table.
const LOCATIONS: [(&str, u8); 7] =
    [("skull", 3), ("face", 5), ("arms", 6), ("hands", 7), ("torso", TORSO), ("legs", 12), ("feet", 15)];
/// Each with its roll, and the roll that stands for both limbs in `LOCATIONS`.
const SECOND_LIMBS: [(&str, u8, u8); 2] = [("one arm", 8, 6), ("one leg", 13, 12)];

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
#[schemars(rename = "MakeCharAttributes")]
pub(crate) struct Attributes {
    pub st: i32,
    pub dx: i32,
    pub iq: i32,
    pub ht: i32,
}

impl Attributes {
    pub fn from_fn(mut score: impl FnMut(Attribute) -> i32) -> Self {
        use Attribute::*;
        Self { st: score(Strength), dx: score(Dexterity), iq: score(Intelligence), ht: score(Health) }
    }

    pub fn score(self, attribute: Attribute) -> i32 {
        match attribute {
            Attribute::Strength => self.st,
            Attribute::Dexterity => self.dx,
            Attribute::Intelligence => self.iq,
            Attribute::Health => self.ht,
        }
    }

    /// Bonuses are added after the scores have been priced.
    pub(super) fn with(self, bonuses: &Bonuses, ledger: &mut Ledger) -> Self {
        Self::from_fn(|attribute| {
            let (name, bought) = (attribute.spelling(), self.score(attribute));
            let mut steps = vec![format!("{bought} bought")];
            let score = rounded_down(bonuses.applied(bought.into(), &[&format!("{name} Bonus")], &mut steps));
            ledger.record(name, score, steps)
        })
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Body {
    pub hit_points: i32,
    pub fatigue: i32,
    pub thrust: DamageDice,
    pub swing: DamageDice,
    pub speed: Decimal,
    /// From 0 for none to 4 for extra heavy.
    pub encumbrance: usize,
    pub load_limits: [Decimal; 5],
    #[serde(rename = "move")]
    pub movement: i32,
    pub dodge: i32,
    /// On the torso.
    pub pd: Decimal,
    pub dr: Decimal,
    pub protection: Vec<Protection>,
    #[serde(flatten)]
    pub fighting: Fighting,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "MakeCharProtection")]
pub(super) struct Protection {
    pub location: &'static str,
    pub pd: Decimal,
    pub dr: Decimal,
}

/// A piece of equipment with a description that says something about combat.
pub(super) struct Gear<'a, 'b> {
    pub holding: &'b Holding<'a>,
    pub own: &'b Bonuses<'a>,
    pub arms: Arms<'a>,
}

impl Body {
    pub fn encumbrance_name(&self) -> String {
        ENCUMBRANCE.get(self.encumbrance).map_or("", |(name, _)| name).to_lowercase()
    }

    /// `known` is each known skill, with its level.
    pub fn new<'a>(
        trainer: &Trainer<'a, '_>,
        gear: &[Gear<'a, '_>],
        known: &[(&'a Entity, i32)],
        weight: f64,
        ledger: &mut Ledger,
    ) -> Self {
        let (Attributes { st, dx, ht, .. }, bonuses) = (*trainer.attributes, trainer.bonuses);
        let speed = ledger.record(
            "Speed",
            (f64::from(dx) + f64::from(ht)) / 4.0,
            vec![format!("(DX {dx} + HT {ht}) / 4")],
        );
        let mut steps = vec![format!("{} lb carried", exact(weight))];
        let load_limits = ENCUMBRANCE.map(|(name, times)| {
            let names = ["Encumbrance Bonus", &format!("{name} Encumbrance Bonus")];
            let limit = bonuses.applied(f64::from(st) * times, &names, &mut Vec::new());
            steps.push(format!("{} up to {limit} lb, from {times} times ST {st}", name.to_lowercase()));
            number(limit)
        });
        steps.extend(bonuses.steps("Encumbrance Bonus"));
        let level = load_limits
            .iter()
            .position(|limit| exact(weight) <= limit.value())
            .unwrap_or(ENCUMBRANCE.len() - 1);
        let encumbrance = ledger.record("Encumbrance", level, steps);
        let mut derived = |name: &str, base: f64, from: String, names: &[&str]| {
            let mut steps = vec![from];
            let value = rounded_down(bonuses.applied(base, names, &mut steps)).max(1);
            ledger.record(name, value, steps)
        };
        let (laden, from) = (
            speed - level as f64,
            format!("Speed {speed} less encumbrance {level}, rounded down after bonuses"),
        );
        let movement = derived("Move", laden, from.clone(), &["Move Bonus", "MoveOnly Bonus"]);
        let dodge = derived("Dodge", laden, from, &["Move Bonus", "Dodge Bonus", "Active Defense Bonus"]);
        let hit_points = derived("Hit points", ht.into(), format!("HT {ht}"), &["Hit Points Bonus"]);
        let fatigue = derived("Fatigue", st.into(), format!("ST {st}"), &["Fatigue Points Bonus"]);
        let [thrust, swing] = [("Thrust", DamageDice::thrust(st)), ("Swing", DamageDice::swing(st))]
            .map(|(name, dice)| ledger.record(name, dice, vec![format!("from the table, at ST {st}")]));
        if st > LAST_LISTED_STRENGTH {
            ledger
                .unconfirmed
                .push(format!("damage above ST {LAST_LISTED_STRENGTH} continues the pattern of the table"));
        }
        let protection: Vec<Protection> =
            locations(gear).into_iter().map(|location| protection(location, gear, bonuses, ledger)).collect();
        let (pd, dr) = protection
            .iter()
            .find(|at| at.location == "torso")
            .map(|torso| (torso.pd, torso.dr))
            .unwrap_or_default();
        let fighting = Fighter { trainer, gear, known, thrust, swing, encumbrance }.fighting(ledger);
        Self {
            hit_points,
            fatigue,
            thrust,
            swing,
            speed: number(speed),
            encumbrance,
            load_limits,
            movement,
            dodge,
            pd,
            dr,
            protection,
            fighting,
        }
    }
}

/// An arm or a leg is listed apart only if some armor covers it and not its fellow.
fn locations(gear: &[Gear]) -> Vec<(&'static str, u8)> {
    let mut locations = LOCATIONS.to_vec();
    for (name, roll, fellow) in SECOND_LIMBS {
        if gear
            .iter()
            .any(|gear| gear.arms.combat.covers_any(&[roll]) && !gear.arms.combat.covers_any(&[fellow]))
        {
            locations.push((name, roll));
        }
    }
    locations
}

/// Layers add their DR. The best layer's PD counts, with the best shield's.
fn protection(
    (location, roll): (&'static str, u8),
    gear: &[Gear],
    bonuses: &Bonuses,
    ledger: &mut Ledger,
) -> Protection {
    let (mut armor, mut shield, mut resistance) = (0.0_f64, 0.0_f64, 0.0);
    let (mut pd_steps, mut dr_steps) = (Vec::new(), Vec::new());
    for Gear { holding, own, arms } in gear {
        let combat = arms.combat;
        let is_shield = combat.damage_resistance.is_none() && combat.covers.is_empty();
        if !(is_shield || combat.covers_any(&[roll]) || (combat.covers.is_empty() && roll == TORSO)) {
            continue;
        }
        let value = |stated: Option<Decimal>, name: &str, steps: &mut Vec<String>| {
            let Some(stated) = stated else { return 0.0 };
            steps.push(format!("{stated} from {}", holding.entity.name()));
            own.applied(stated.value(), &[name], steps)
        };
        let best = if is_shield { &mut shield } else { &mut armor };
        *best = best.max(value(combat.passive_defense, "PD Bonus", &mut pd_steps));
        resistance += value(combat.damage_resistance, "DR Bonus", &mut dr_steps);
    }
    let mut total = |what: &str, base: f64, mut steps: Vec<String>| {
        let value = number(bonuses.applied(base, &[&format!("{what} Bonus")], &mut steps));
        ledger.record(
            if roll == TORSO { what.to_owned() } else { format!("{what} {location}") },
            value,
            steps,
        )
    };
    Protection { location, pd: total("PD", armor + shield, pd_steps), dr: total("DR", resistance, dr_steps) }
}
