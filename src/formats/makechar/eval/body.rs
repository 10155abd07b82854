//! Attributes, and the numbers that follow from them and from what is carried.

use serde::Serialize;

use super::bonuses::{Bonuses, Ledger, exact, number, rounded_down};
use super::holdings::Holding;
use super::skills::{Trainer, adjusted};
use super::tables::{DamageDice, LAST_LISTED_STRENGTH};
use crate::formats::makechar::ir::combat::{Combat, Damage, DamageKind, Hit, Muscle, Roll};
use crate::formats::makechar::ir::{Attribute, values};
use crate::ir::Decimal;

/// The name of each level's own bonus, and its limit in pounds for each point of ST.
const ENCUMBRANCE: [(&str, f64); 5] =
    [("None", 2.), ("Light", 4.), ("Medium", 6.), ("Heavy", 12.), ("Extra Heavy", 20.)];
const TORSO: f64 = 9.;
/// Each with a roll on the hit location table.
const LOCATIONS: [(&str, f64); 7] = [
    ("skull", 3.),
    ("face", 5.),
    ("arms", 6.),
    ("hands", 7.),
    ("torso", TORSO),
    ("legs", 12.),
    ("feet", 15.),
];

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Attributes {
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
    pub fn with(self, bonuses: &Bonuses, ledger: &mut Ledger) -> Self {
        Self::from_fn(|attribute| {
            let (name, bought) = (attribute.spelling(), self.score(attribute));
            let mut steps = vec![format!("{bought} bought")];
            let score = rounded_down(bonuses.applied(bought.into(), &[&format!("{name} Bonus")], &mut steps));
            ledger.record(name, score, steps)
        })
    }
}

#[derive(Debug, Serialize)]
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
    pub attacks: Vec<Attack>,
}

#[derive(Debug, Serialize)]
pub(super) struct Protection {
    pub location: &'static str,
    pub pd: Decimal,
    pub dr: Decimal,
}

#[derive(Debug, Serialize)]
pub(super) struct Attack {
    pub weapon: String,
    #[serde(rename = "type")]
    pub kind: DamageKind,
    pub damage: String,
    pub skill: Option<i32>,
}

/// A piece of equipment with a description that says something about combat.
pub(super) struct Gear<'a, 'b> {
    pub holding: &'b Holding<'a>,
    pub own: &'b Bonuses<'a>,
    pub combat: &'a Combat,
}

impl Body {
    pub fn encumbrance_name(&self) -> String {
        ENCUMBRANCE.get(self.encumbrance).map_or("", |(name, _)| name).to_lowercase()
    }

    pub fn new(trainer: &Trainer, gear: &[Gear], weight: f64, ledger: &mut Ledger) -> Self {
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
            LOCATIONS.iter().map(|&location| protection(location, gear, bonuses, ledger)).collect();
        let (pd, dr) = protection
            .iter()
            .find(|at| at.location == "torso")
            .map(|torso| (torso.pd, torso.dr))
            .unwrap_or_default();
        let mut attacks = Vec::new();
        for weapon in gear {
            for damage in &weapon.combat.damage {
                attacks.push(weapon.attack(damage, thrust, swing, trainer, ledger));
            }
        }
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
            attacks,
        }
    }
}

impl Gear<'_, '_> {
    fn attack(
        &self,
        damage: &Damage,
        thrust: DamageDice,
        swing: DamageDice,
        trainer: &Trainer,
        ledger: &mut Ledger,
    ) -> Attack {
        let hits = std::iter::once(&damage.hit).chain(&damage.also);
        let rolls: Vec<String> = hits.map(|hit| self.damage(hit, thrust, swing)).collect();
        let description = self.holding.entity.as_equipment().map(|own| own.description.to_string());
        let mut steps = vec![description.unwrap_or_default(), format!("thrust {thrust}, swing {swing}")];
        steps.extend(self.own.steps("Damage Dice Bonus"));
        steps.extend(self.own.steps("Damage Add Bonus"));
        let weapon = self.holding.title();
        let rolls = ledger.record(format!("{weapon} damage"), rolls.join(" and "), steps);
        Attack { weapon, kind: damage.hit.kind, damage: rolls, skill: self.skill(trainer) }
    }

    fn damage(&self, hit: &Hit, thrust: DamageDice, swing: DamageDice) -> String {
        let dice = |roll: Roll| match roll {
            Roll::Muscle { base, adds } => {
                if base == Muscle::Swing { swing } else { thrust }.plus(0.0, adds.value())
            }
            Roll::Dice { dice, adds, .. } => DamageDice::default().plus(dice.value(), adds.value()),
        };
        let mean = |roll: &DamageDice| 7 * i64::from(roll.dice) + 2 * i64::from(roll.adds);
        let capped = [dice(hit.roll)]
            .into_iter()
            .chain(self.combat.maximum_damage.map(dice))
            .min_by_key(mean)
            .unwrap_or_default();
        let mut roll =
            capped.plus(self.own.total("Damage Dice Bonus"), self.own.total("Damage Add Bonus")).to_string();
        if let Roll::Dice { sides, .. } = hit.roll
            && sides.value() != 6.0
        {
            roll = roll.replacen('d', &format!("d{sides}"), 1);
        }
        if let Some(times) = hit.times {
            roll += &format!(" x{times}");
        }
        if let Some(divisor) = hit.armor_divisor {
            roll += &format!(" ({divisor})");
        }
        roll
    }

    fn skill(&self, trainer: &Trainer) -> Option<i32> {
        let levels = values(&self.holding.entity.as_equipment()?.skills).filter_map(|skill| {
            let level = match trainer.catalog.target(&skill.target) {
                Some(entity) => trainer.usable_level(entity)?,
                None => trainer.attributes.score(skill.target.attribute()?),
            };
            Some(adjusted(level, skill).0)
        });
        Some(levels.max()?.saturating_add(rounded_down(self.own.total("Weapon Skill Bonus"))))
    }
}

/// Layers add their DR. The best layer's PD counts, with the best shield's.
fn protection(
    (location, roll): (&'static str, f64),
    gear: &[Gear],
    bonuses: &Bonuses,
    ledger: &mut Ledger,
) -> Protection {
    let (mut armor, mut shield, mut resistance) = (0.0_f64, 0.0_f64, 0.0);
    let (mut pd_steps, mut dr_steps) = (Vec::new(), Vec::new());
    for Gear { holding, own, combat } in gear {
        let is_shield = combat.damage_resistance.is_none() && combat.covers.is_empty();
        let covers =
            combat.covers.iter().any(|range| (range.from.value()..=range.to.value()).contains(&roll));
        if !(is_shield || covers || (combat.covers.is_empty() && roll == TORSO)) {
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
