//! Equipment, with its weapons and armour, and its modifiers.

use serde_json::{Value, json};

use super::skills::default;
use super::traits::adjustment;
use super::{Converter, Row, filled, id};
use crate::formats::makechar::eval::catalog::Entity;
use crate::formats::makechar::ir::combat::{Combat, Damage, DamageKind, Muscle, Roll};
use crate::formats::makechar::ir::{value, values};
use crate::ir::Decimal;

/// Rolls on the third edition's hit location table.
const LOCATIONS: [(f64, &[&str]); 9] = [
    (3., &["skull"]),
    (5., &["face"]),
    (6., &["arm"]),
    (7., &["hand"]),
    (9., &["torso"]),
    (11., &["groin"]),
    (12., &["leg"]),
    (15., &["foot"]),
    (17., &["vitals"]),
];

impl Converter<'_> {
    pub(super) fn equipment_row(&mut self, entity: &Entity, quantity: i32, owner: &str) -> Value {
        let Some(item) = entity.as_equipment() else { return Value::Null };
        let mut row = Row::new('e', entity, owner);
        if !item.description.is_empty() {
            row.notes.push(item.description.to_string());
        }
        row.set("quantity", quantity);
        row.set("equipped", true);
        row.set("base_value", value(&item.price).map(|price| price.cost.to_string()));
        row.set(
            "base_weight",
            value(&item.price).and_then(|price| price.weight).map(|weight| format!("{weight} lb")),
        );
        let (mut features, owner) = (self.features(entity.effects(), false, &mut row), row.id());
        if let Some(combat) = item.combat.0.as_deref() {
            features.extend(armor(combat, &mut row));
            let defaults: Vec<Value> =
                values(&item.skills).filter_map(|skill| default(skill, &mut row)).collect();
            let mut weapons = Vec::new();
            for (index, damage) in combat.damage.iter().enumerate() {
                weapons.push(weapon(combat, damage, &defaults, &format!("{owner}{index}"), &mut row));
            }
            row.set("weapons", weapons);
        }
        row.set("features", features);
        let modifiers = self.rows(self.distinct_modifiers(entity).into_iter(), |this, modifier| {
            this.equipment_modifier(modifier, &owner)
        });
        row.set("modifiers", modifiers);
        self.finish(row)
    }

    pub(super) fn equipment_modifier(&mut self, modifier: &Entity, owner: &str) -> Value {
        let mut row = Row::new('f', modifier, owner);
        for (target, key, unit) in [("$ Cost", "cost", ""), ("Weight Bonus", "weight", " lb")] {
            let Some(change) = adjustment(modifier, target, &mut row) else { continue };
            // GCS applies its stages in order, so this multiplies first and then adds, as lorec does.
            let (stage, unit) = if change.starts_with('x') { ("base", "") } else { ("final", unit) };
            row.set(key, change + unit);
            row.set(&format!("{key}_type"), format!("to_{stage}_{key}"));
        }
        for effect in
            modifier.effects().filter(|effect| !matches!(&*effect.target.name, "$ Cost" | "Weight Bonus"))
        {
            row.lose("a modifier's other effects on its item", super::features::written(effect));
        }
        if !owner.is_empty() {
            row.set("disabled", true);
        }
        self.finish(row)
    }
}

fn armor(combat: &Combat, row: &mut Row) -> Option<Value> {
    if let Some(defense) = combat.passive_defense.filter(|defense| defense.value() != 0.0) {
        row.lose("Passive Defense", format!("PD {defense}"));
    }
    let is_covered =
        |roll: f64| combat.covers.iter().any(|range| (range.from.value()..=range.to.value()).contains(&roll));
    let covered = LOCATIONS
        .iter()
        .filter(|(roll, names)| is_covered(*roll) || (combat.covers.is_empty() && *names == ["torso"]));
    let locations: Vec<&str> = covered.flat_map(|(_, names)| names.iter().copied()).collect();
    Some(json!({"type": "dr_bonus", "locations": locations, "amount": combat.damage_resistance?}))
}

fn weapon(
    combat: &Combat,
    Damage { hit, also }: &Damage,
    defaults: &[Value],
    owner: &str,
    row: &mut Row,
) -> Value {
    let kind = match hit.kind {
        DamageKind::Cutting => "cut",
        DamageKind::Impaling => "imp",
        DamageKind::Crushing => "cr",
        DamageKind::Fire => "burn",
        DamageKind::Explosive => "cr ex",
        DamageKind::Special | DamageKind::Other => "spec",
    };
    let times = hit.times.map(|times| format!("x{times}")).unwrap_or_default();
    let (muscle, base) = match hit.roll {
        Roll::Muscle { base, adds } => (
            Some(if base == Muscle::Swing { "sw" } else { "thr" }),
            (adds.value() != 0.0).then(|| adds.to_string()),
        ),
        Roll::Dice { dice, sides, adds } => {
            let sides = if sides.value() == 6.0 { String::new() } else { sides.to_string() };
            let adds = if adds.value() == 0.0 { String::new() } else { format!("{:+}", adds.value()) };
            (None, Some(format!("{dice}d{sides}{adds}{times}")))
        }
    };
    let extras = [
        !also.is_empty(),
        hit.wound_multiplier.is_some(),
        combat.maximum_damage.is_some(),
        combat.snap_shot.is_some(),
        combat.minimum_range.is_some(),
    ];
    if extras.contains(&true) && !row.lost.iter().any(|(kind, _)| kind.starts_with("snap")) {
        row.lose(
            "snap shots, damage caps, least ranges, wound multipliers and second rolls",
            "some of its weapon data",
        );
    }
    let text = |number: Option<Decimal>| json!(number.map(|number| number.to_string()));
    let range = combat
        .maximum_range
        .map(|most| combat.half_damage_range.map_or(most.to_string(), |half| format!("{half}/{most}")));
    let is_ranged = range.is_some() || combat.accuracy.is_some();
    let damage = filled([
        ("type", json!(kind)),
        ("st", json!(muscle)),
        ("base", json!(base)),
        ("armor_divisor", json!(hit.armor_divisor)),
    ]);
    let mut members = vec![
        ("id", id(if is_ranged { 'W' } else { 'w' }, &[owner]).into()),
        ("sv", 1.into()),
        ("damage", damage),
        ("strength", text(combat.minimum_strength)),
    ];
    if !defaults.is_empty() {
        members.push(("defaults", json!(defaults)));
    }
    if is_ranged {
        members.extend([
            ("accuracy", text(combat.accuracy)),
            ("range", json!(range)),
            ("rate_of_fire", json!(combat.rate_of_fire)),
            ("shots", json!(combat.shots)),
            ("recoil", text(combat.recoil.map(|recoil| Decimal::nearest_float(recoil.value().abs())))),
        ]);
    }
    filled(members)
}
