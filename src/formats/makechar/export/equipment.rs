//! Equipment, with its weapons and armour, and its modifiers.

use serde_json::{Value, json};

use super::traits::adjustment;
use super::{Converter, Row};
use crate::formats::makechar::eval::catalog::Entity;
use crate::formats::makechar::eval::weapons::Arms;
use crate::formats::makechar::ir::combat::Combat;
use crate::formats::makechar::ir::value;

/// Rolls on the third edition's hit location table.
const LOCATIONS: [(&[u8], &str); 9] = [
    (&[3, 4], "skull"),
    (&[5], "face"),
    (&[6, 8], "arm"),
    (&[7], "hand"),
    (&[9, 10], "torso"),
    (&[11], "groin"),
    (&[12, 13, 14], "leg"),
    (&[15, 16], "foot"),
    (&[17, 18], "vitals"),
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
        if let Some(arms) = Arms::of(entity) {
            features.extend(armor(arms.combat, &mut row));
            let weapons = self.weapons(arms, &mut row);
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
            // GCS applies its stages in order, so this multiplies first and then adds, as lorec does. At the
            // base stage it would add the multipliers of a cost together.
            let (stage, unit) = if change.starts_with('x') { ("final_base", "") } else { ("final", unit) };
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
    let amount = combat.damage_resistance?;
    let mut locations = Vec::new();
    for (rolls, name) in LOCATIONS {
        if combat.covers_any(rolls) || (combat.covers.is_empty() && name == "torso") {
            locations.push(name);
        }
    }
    // GCS has one location for both arms, and one for both legs.
    for (one, other, limb) in [(6, 8, "arm"), (12, 13, "leg")] {
        if combat.covers_any(&[one]) != combat.covers_any(&[other]) {
            row.lose("armor for one limb of a pair", format!("that it covers only one {limb}"));
        }
    }
    if locations.is_empty() {
        row.lose("armor that covers no hit location", format!("DR {amount}"));
        return None;
    }
    Some(json!({"type": "dr_bonus", "locations": locations, "amount": amount}))
}
