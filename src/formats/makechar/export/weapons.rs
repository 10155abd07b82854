//! The ways to attack and defend with a piece of equipment. The letter of a weapon's id tells GCS whether it is
//! ranged, and GCS drops the keys of the other sort.

use serde_json::{Value, json};

use super::skills::default;
use super::{Converter, Row, filled, id};
use crate::formats::makechar::eval::weapons::{Arms, Parry, Usage, has_word};
use crate::formats::makechar::ir::SkillDefault;
use crate::formats::makechar::ir::combat::{Combat, Damage, DamageKind, Hit, Muscle, Roll};
use crate::ir::Decimal;

type Members = Vec<(&'static str, Value)>;

/// The data has no reach, so a weapon gets the usual one of its skill, and otherwise 1.
const REACHES: [(&[&str], &str); 4] = [
    (&["blackjack", "boxing", "brawling", "garrote", "garrotte", "karate"], "C"),
    (&["knife", "gauche"], "C,1"),
    (&["polearm"], "2,3"),
    (&["lance"], "4"),
];

impl Converter<'_> {
    pub(super) fn weapons(&self, arms: Arms, row: &mut Row) -> Vec<Value> {
        let (combat, mut weapons) = (arms.combat, Vec::new());
        for (index, damage) in combat.damage.iter().enumerate() {
            note_losses(combat, damage, row);
            let (usage, key, hit) = (arms.usage(damage), index.to_string(), &damage.hit);
            let mut own = weapon(&key, usage == Usage::Ranged, arms.skills_for(usage == Usage::Ranged), row);
            own.extend(attack(combat, hit));
            if usage == Usage::Ranged {
                own.extend(ranged(combat, row));
            } else {
                own.extend(melee(arms, hit));
                if arms.is_shield() {
                    own.push(("block", json!("0")));
                }
            }
            weapons.push(filled(own));
            if usage == Usage::MeleeOrThrown {
                let mut thrown = weapon(&key, true, &arms.throwing_skills(self.catalog), row);
                thrown.extend(attack(combat, hit));
                thrown.extend(ranged(combat, row));
                thrown.push(("usage", json!("Thrown")));
                weapons.push(filled(thrown));
            }
        }
        // GCS works out Block only for a weapon, so a shield needs one.
        if arms.is_shield() && weapons.is_empty() {
            let mut bash = weapon("shield", false, &arms.blocking_skills(self.catalog), row);
            bash.extend([
                ("damage", json!({"type": "cr", "st": "thr"})),
                ("usage", json!("Shield Bash")),
                ("reach", json!("1")),
                ("block", json!("0")),
            ]);
            weapons.push(filled(bash));
        }
        weapons
    }
}

fn weapon<'s>(
    key: &str,
    is_ranged: bool,
    skills: impl IntoIterator<Item = &'s SkillDefault>,
    row: &mut Row,
) -> Members {
    let id = id(if is_ranged { 'W' } else { 'w' }, &[&format!("{}{key}", row.id())]);
    let mut members = vec![("id", json!(id)), ("sv", json!(1))];
    let defaults: Vec<Value> = skills.into_iter().filter_map(|skill| default(skill, row)).collect();
    if !defaults.is_empty() {
        members.push(("defaults", json!(defaults)));
    }
    members
}

fn text(number: Option<Decimal>) -> Value {
    json!(number.map(|number| number.to_string()))
}

fn attack(combat: &Combat, hit: &Hit) -> Members {
    let kind = match hit.kind {
        DamageKind::Cutting => "cut",
        DamageKind::Impaling => "imp",
        DamageKind::Crushing => "cr",
        DamageKind::Fire => "burn",
        DamageKind::Explosive => "cr ex",
        DamageKind::Special | DamageKind::Other => "spec",
    };
    let (muscle, base) = match hit.roll {
        Roll::Muscle { base, adds } => (
            Some(if base == Muscle::Swing { "sw" } else { "thr" }),
            (adds.value() != 0.0).then(|| adds.to_string()),
        ),
        Roll::Dice { dice, sides, adds } => {
            let sides = if sides.value() == 6.0 { String::new() } else { sides.to_string() };
            let adds = if adds.value() == 0.0 { String::new() } else { format!("{:+}", adds.value()) };
            let times = hit.times.map(|times| format!("x{times}")).unwrap_or_default();
            (None, Some(format!("{dice}d{sides}{adds}{times}")))
        }
    };
    let damage = filled([
        ("type", json!(kind)),
        ("st", json!(muscle)),
        ("base", json!(base)),
        ("armor_divisor", json!(hit.armor_divisor)),
    ]);
    vec![("damage", damage), ("strength", text(combat.minimum_strength))]
}

fn melee(arms: Arms, hit: &Hit) -> Members {
    let skills = arms.skills_for(false);
    let skill = skills.first().map_or("", |skill| &*skill.target.name);
    let is_swung = matches!(hit.roll, Roll::Muscle { base: Muscle::Swing, .. });
    let parry = match arms.parry(skill) {
        None => "No",
        Some(Parry::Knife) => "-1",
        Some(Parry::Fencing) => "0F",
        // The fourth edition has +2 where the third has two thirds of the skill.
        Some(Parry::TwoThirds) if skill.eq_ignore_ascii_case("Staff") => "2",
        Some(_) if is_swung && has_word(skill, &["axe", "mace", "flail", "polearm"]) => "0U",
        Some(Parry::Half | Parry::TwoThirds) => "0",
    };
    let reach = match REACHES.iter().find(|(words, _)| has_word(skill, words)) {
        Some(&(_, reach)) => reach,
        None if skill.eq_ignore_ascii_case("Staff") || has_word(skill, &["handed"]) => "1,2",
        None => "1",
    };
    let usage = match hit.roll {
        Roll::Muscle { .. } if is_swung => Some("Swung"),
        Roll::Muscle { .. } => Some("Thrust"),
        Roll::Dice { .. } => None,
    };
    vec![("usage", json!(usage)), ("reach", json!(reach)), ("parry", json!(parry))]
}

fn ranged(combat: &Combat, row: &mut Row) -> Members {
    let half = combat.half_damage_range.map(|half| format!("{half}/")).unwrap_or_default();
    let least = combat.minimum_range.map(|least| format!("{least}-")).unwrap_or_default();
    let range = combat.maximum_range.map(|most| format!("{half}{least}{most}"));
    if range.is_none() && !(half.is_empty() && least.is_empty()) {
        row.lose("a range without a maximum", "its range");
    }
    let mut shots = combat.shots.as_ref().map(|shots| shots.to_string());
    let rate = match combat.rate_of_fire.as_deref().map(|rate| (rate, rate.split_once('/'))) {
        None => None,
        Some((rate, None)) => Some(rate.trim_end_matches(['~', '*', ' '])),
        // To GCS a slash parts two firing modes. It keeps the seconds between shots as the time to reload.
        Some((_, Some((count, seconds))))
            if count.trim() == "1" && shots.as_deref().is_none_or(|shots| shots == "1") =>
        {
            shots = Some(format!("1({})", seconds.trim()));
            Some("1")
        }
        Some((rate, Some(_))) => {
            row.lose("some rates of fire", format!("RoF {rate}"));
            Some("1")
        }
    };
    vec![
        ("accuracy", text(combat.accuracy)),
        ("range", json!(range)),
        ("rate_of_fire", json!(rate)),
        ("shots", json!(shots)),
        ("recoil", text(combat.recoil.map(|recoil| Decimal::nearest_float(recoil.value().abs())))),
    ]
}

fn note_losses(combat: &Combat, Damage { hit, also }: &Damage, row: &mut Row) {
    let is_muscle_multiplied = matches!(hit.roll, Roll::Muscle { .. }) && hit.times.is_some();
    if !also.is_empty()
        || is_muscle_multiplied
        || hit.wound_multiplier.is_some()
        || combat.maximum_damage.is_some()
        || combat.snap_shot.is_some()
    {
        row.lose("snap shots, damage caps, multipliers and second rolls", "some of its weapon data");
    }
}
