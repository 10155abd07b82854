//! Attacks, with weapons and without, and the defenses that rest on skills.

use schemars::JsonSchema;
use serde::Serialize;

use super::body::Gear;
use super::bonuses::{Ledger, rounded_down};
use super::catalog::Entity;
use super::skills::{Trainer, adjusted, share};
use super::tables::DamageDice;
use super::weapons::{Parry, Usage};
use crate::formats::makechar::ir::combat::{Damage, DamageKind, Hit, Muscle, Roll};
use crate::formats::makechar::ir::{Kind, SkillDefault, values};
use crate::ir::{Decimal, Text};

/// Fencing, Judo and Karate need light encumbrance or less.
const LIGHT: usize = 1;
const SMALL_SHIELD_PD: f64 = 2.0;

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "MakeCharAttack")]
pub(super) struct Attack {
    pub weapon: String,
    #[serde(rename = "type")]
    pub kind: DamageKind,
    pub damage: String,
    pub skill: Option<i32>,
    /// Only for an attack that is shot or thrown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranged: Option<Ranged>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum_strength: Option<Decimal>,
    /// The rest of the weapon's description.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
}

/// A statistic is null if the description does not give it.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "MakeCharRanged")]
pub(super) struct Ranged {
    /// It is a hand weapon, and these numbers are for throwing it.
    pub thrown: bool,
    pub skill: Option<i32>,
    pub snap_shot: Option<Decimal>,
    pub accuracy: Option<Decimal>,
    pub half_damage_range: Option<Decimal>,
    pub minimum_range: Option<Decimal>,
    pub maximum_range: Option<Decimal>,
    pub rate_of_fire: Option<Text>,
    pub shots: Option<Text>,
    pub recoil: Option<Decimal>,
}

/// A punch or a kick, which does crushing damage.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "MakeCharBlow")]
pub(super) struct Blow {
    pub name: &'static str,
    /// A skill, or DX.
    pub using: String,
    pub skill: i32,
    pub damage: DamageDice,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "MakeCharDefense")]
pub(super) struct Defense {
    /// A weapon, a shield, or `Bare hands`.
    pub with: String,
    /// Before PD. Null if the character has no level in the skill.
    pub level: Option<i32>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Fighting {
    /// The best of `parries`.
    pub parry: Option<i32>,
    /// The best of `blocks`. Null without a shield.
    pub block: Option<i32>,
    pub parries: Vec<Defense>,
    pub blocks: Vec<Defense>,
    pub attacks: Vec<Attack>,
    pub unarmed: Vec<Blow>,
}

struct BlowRule {
    name: &'static str,
    bonus: &'static str,
    /// Beside these, any skill that feeds the bonus can strike the blow.
    skills: &'static [&'static str],
    /// A maneuver that raises the level.
    maneuver: Option<&'static str>,
    to_hit: i32,
    to_thrust: i32,
}

const BLOWS: [BlowRule; 2] = [
    BlowRule {
        name: "Punch",
        bonus: "Punching Damage Bonus",
        skills: &["Boxing", "Brawling", "Karate"],
        maneuver: None,
        to_hit: 0,
        to_thrust: -2,
    },
    BlowRule {
        name: "Kick",
        bonus: "Kicking Damage Bonus",
        skills: &["Brawling", "Karate"],
        maneuver: Some("Kicking"),
        to_hit: -2,
        to_thrust: 0,
    },
];

pub(super) struct Fighter<'a, 'b> {
    pub trainer: &'b Trainer<'a, 'b>,
    pub gear: &'b [Gear<'a, 'b>],
    /// Each known skill, with its level.
    pub known: &'b [(&'a Entity, i32)],
    pub thrust: DamageDice,
    pub swing: DamageDice,
    pub encumbrance: usize,
}

/// A defense before its bonuses, with how it came about.
type Basis = (i32, String);

fn half(skill: &str, level: i32) -> Basis {
    (level.div_euclid(2), format!("half of {skill} {level}, rounded down"))
}

fn two_thirds(skill: &str, level: i32) -> Basis {
    (level.saturating_mul(2).div_euclid(3), format!("two thirds of {skill} {level}, rounded down"))
}

impl Fighter<'_, '_> {
    pub fn fighting(&self, ledger: &mut Ledger) -> Fighting {
        let (mut attacks, mut parries, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        for gear in self.gear {
            for damage in &gear.arms.combat.damage {
                attacks.push(self.attack(gear, damage, ledger));
            }
            parries.extend(self.weapon_parry(gear, ledger));
            if gear.arms.is_shield() {
                blocks.push(self.block(gear, ledger));
            }
        }
        parries.push(self.bare_parry(ledger));
        let best = |defenses: &[Defense]| defenses.iter().filter_map(|defense| defense.level).max();
        let unarmed = BLOWS.iter().flat_map(|rule| self.blows(rule, ledger)).collect();
        Fighting { parry: best(&parries), block: best(&blocks), parries, blocks, attacks, unarmed }
    }

    fn attack(&self, gear: &Gear, damage: &Damage, ledger: &mut Ledger) -> Attack {
        let hits = std::iter::once(&damage.hit).chain(&damage.also);
        let rolls: Vec<String> = hits.map(|hit| self.damage(gear, hit)).collect();
        let description = gear.holding.entity.as_equipment().map(|own| own.description.to_string());
        let mut steps =
            vec![description.unwrap_or_default(), format!("thrust {}, swing {}", self.thrust, self.swing)];
        steps.extend(gear.own.steps("Damage Dice Bonus"));
        steps.extend(gear.own.steps("Damage Add Bonus"));
        let weapon = gear.holding.title();
        let rolls = ledger.record(format!("{weapon} damage"), rolls.join(" and "), steps);

        let (combat, usage) = (gear.arms.combat, gear.arms.usage(damage));
        let skill = self.best_level(gear, gear.arms.skills_for(usage == Usage::Ranged));
        let ranged = |thrown, skill| Ranged {
            thrown,
            skill,
            snap_shot: combat.snap_shot,
            accuracy: combat.accuracy,
            half_damage_range: combat.half_damage_range,
            minimum_range: combat.minimum_range,
            maximum_range: combat.maximum_range,
            rate_of_fire: combat.rate_of_fire.clone(),
            shots: combat.shots.clone(),
            recoil: combat.recoil,
        };
        let ranged = match usage {
            Usage::Melee => None,
            Usage::Ranged => Some(ranged(false, skill)),
            Usage::MeleeOrThrown => {
                Some(ranged(true, self.best_level(gear, &gear.arms.throwing_skills(self.trainer.catalog))))
            }
        };
        Attack {
            weapon,
            kind: damage.hit.kind,
            damage: rolls,
            skill,
            ranged,
            minimum_strength: combat.minimum_strength,
            remarks: gear.arms.remarks().into_iter().map(str::to_owned).collect(),
        }
    }

    fn damage(&self, gear: &Gear, hit: &Hit) -> String {
        let dice = |roll: Roll| match roll {
            Roll::Muscle { base, adds } => {
                if base == Muscle::Swing { self.swing } else { self.thrust }.plus(0.0, adds.value())
            }
            Roll::Dice { dice, adds, .. } => DamageDice::default().plus(dice.value(), adds.value()),
        };
        let mean = |roll: &DamageDice| 7 * i64::from(roll.dice) + 2 * i64::from(roll.adds);
        let capped = [dice(hit.roll)]
            .into_iter()
            .chain(gear.arms.combat.maximum_damage.map(dice))
            .min_by_key(mean)
            .unwrap_or_default();
        let mut roll =
            capped.plus(gear.own.total("Damage Dice Bonus"), gear.own.total("Damage Add Bonus")).to_string();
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

    fn level(&self, gear: &Gear, skill: &SkillDefault) -> Option<i32> {
        let level = match self.trainer.catalog.target(&skill.target) {
            Some(entity) => self.trainer.usable_level(entity)?,
            None => self.trainer.attributes.score(skill.target.attribute()?),
        };
        Some(adjusted(level, skill).0.saturating_add(rounded_down(gear.own.total("Weapon Skill Bonus"))))
    }

    fn best_level<'s>(&self, gear: &Gear, skills: impl IntoIterator<Item = &'s SkillDefault>) -> Option<i32> {
        skills.into_iter().filter_map(|skill| self.level(gear, skill)).max()
    }

    /// `None` for what cannot parry.
    fn weapon_parry(&self, gear: &Gear, ledger: &mut Ledger) -> Option<Defense> {
        let arms = gear.arms;
        let skills = arms.skills_for(false);
        let is_held = arms.combat.damage.iter().any(|damage| arms.usage(damage) != Usage::Ranged);
        if !is_held || !skills.iter().any(|skill| arms.parry(&skill.target.name).is_some()) {
            return None;
        }
        let mut best = None;
        for skill in skills {
            let name = &*skill.target.name;
            let (Some(style), Some(level)) = (arms.parry(name), self.level(gear, skill)) else { continue };
            let basis = match style {
                Parry::TwoThirds => two_thirds(name, level),
                Parry::Fencing if self.can_fence() => two_thirds(name, level),
                Parry::Half | Parry::Fencing => half(name, level),
                Parry::Knife => {
                    let (parry, step) = half(name, level);
                    (parry - 1, format!("{step}, less 1 for a knife"))
                }
            };
            best = best.max(Some(basis));
        }
        Some(self.defense("Parry", gear.holding.title(), best, &["Parry Bonus"], ledger))
    }

    fn can_fence(&self) -> bool {
        let is_too_large = |gear: &Gear| {
            gear.arms.is_shield()
                && gear.arms.combat.passive_defense.is_some_and(|defense| defense.value() > SMALL_SHIELD_PD)
        };
        self.encumbrance <= LIGHT && !self.gear.iter().any(is_too_large)
    }

    fn is_hampered(&self, skill: &Entity) -> bool {
        self.encumbrance > LIGHT && (skill.name().starts_with("Karate") || skill.name().starts_with("Judo"))
    }

    fn bare_parry(&self, ledger: &mut Ledger) -> Defense {
        let mut best = half("DX", self.trainer.attributes.dx);
        for &(skill, level) in self.known {
            if matches!(skill.name(), "Boxing" | "Brawling" | "Judo" | "Karate") && !self.is_hampered(skill) {
                best = best.max(two_thirds(skill.name(), level));
            }
        }
        let bonuses = ["Parry Bonus", "Bare Hand Parry Bonus"];
        self.defense("Parry", "Bare hands".to_owned(), Some(best), &bonuses, ledger)
    }

    fn block(&self, gear: &Gear, ledger: &mut Ledger) -> Defense {
        let skills = gear.arms.blocking_skills(self.trainer.catalog);
        let best =
            skills.iter().filter_map(|skill| Some(half(&skill.target.name, self.level(gear, skill)?))).max();
        self.defense("Block", gear.holding.title(), best, &["Block Bonus"], ledger)
    }

    fn defense(
        &self,
        kind: &str,
        with: String,
        basis: Option<Basis>,
        bonuses: &[&str],
        ledger: &mut Ledger,
    ) -> Defense {
        let name = format!("{kind} ({with})");
        let Some((base, step)) = basis else {
            ledger.record_combat(
                name,
                "no level",
                vec!["its skill is not known, and has no default".to_owned()],
            );
            return Defense { with, level: None };
        };
        let mut steps = vec![step];
        let names = [&["Active Defense Bonus"], bonuses].concat();
        let level = rounded_down(self.trainer.bonuses.applied(base.into(), &names, &mut steps));
        Defense { with, level: Some(ledger.record_combat(name, level, steps)) }
    }

    /// One for each skill that can strike it, since only the skill in use adds its share to the damage.
    fn blows(&self, rule: &BlowRule, ledger: &mut Ledger) -> Vec<Blow> {
        let mut from_traits = self.trainer.bonuses.total(rule.bonus);
        let mut ways = Vec::new();
        for &(entity, level) in self.known {
            let Some(skill) = entity.as_skill() else { continue };
            let feeds = values(&skill.feeds).filter(|feed| &*feed.target.name == rule.bonus);
            let shares: Vec<f64> = feeds.map(|feed| share(level, feed)).collect();
            let own = shares.iter().fold(0.0, |sum, share| sum + share);
            from_traits -= own;
            if (!shares.is_empty() || rule.skills.contains(&entity.name())) && !self.is_hampered(entity) {
                ways.push((entity.name(), level, own));
            }
        }
        let dexterity = self.trainer.attributes.dx;
        if ways.iter().all(|&(_, level, _)| level < dexterity) {
            ways.push(("DX", dexterity, 0.0));
        }
        let mut blows = Vec::new();
        for (using, level, own) in ways {
            let mut steps = vec![format!("thrust {}", self.thrust)];
            if rule.to_thrust != 0 {
                steps.push(format!("{} for a {}", rule.to_thrust, rule.name.to_lowercase()));
            }
            for (amount, source) in
                [(own, format!("{using} {level}")), (from_traits, "traits and gear".to_owned())]
            {
                if amount != 0.0 {
                    steps.push(format!("{amount:+} {} from {source}", rule.bonus));
                }
            }
            let damage = self.thrust.plus(0.0, f64::from(rule.to_thrust) + own + from_traits);
            ledger.record_combat(format!("{} ({using})", rule.name), damage, steps);
            let usual = level.saturating_add(rule.to_hit);
            let skill = self.maneuver_level(rule, using).map_or(usual, |trained| trained.max(usual));
            blows.push(Blow { name: rule.name, using: using.to_owned(), skill, damage });
        }
        blows
    }

    fn maneuver_level(&self, rule: &BlowRule, using: &str) -> Option<i32> {
        let maneuver = self.trainer.catalog.named(rule.maneuver?, Kind::Skill)?;
        if !values(&maneuver.as_skill()?.defaults).any(|default| &*default.target.name == using) {
            return None;
        }
        self.trainer.known_level(maneuver)
    }
}
