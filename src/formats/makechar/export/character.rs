//! A character as a GCS sheet.

use serde_json::{Value, json};

use super::{Converter, Row, VERSION, id, plain};
use crate::formats::makechar::eval::catalog::Entity;
use crate::formats::makechar::eval::sheet::{Line, Sheet};
use crate::formats::makechar::ir::{Attribute, Kind};

/// GCS has only the attributes that a sheet lists. These follow from the four that are bought.
const DERIVED: [&str; 11] = [
    "will",
    "fright_check",
    "per",
    "vision",
    "hearing",
    "taste_smell",
    "touch",
    "basic_speed",
    "basic_move",
    "fp",
    "hp",
];

impl Converter<'_> {
    pub(super) fn character(&mut self, sheet: &Sheet) -> Value {
        let own_id = id('A', &[&sheet.name]);
        let [mut traits, mut skills, mut spells, mut equipment] = [const { Vec::new() }; 4];
        for (index, line) in sheet.entries.iter().enumerate() {
            let Some(entity) = self.catalog.get(line.entity) else { continue };
            let owner = format!("{own_id}{index}");
            match line.kind {
                Kind::Skill => skills.push(self.learnt_row(entity, line, &owner)),
                Kind::Spell => spells.push(self.learnt_row(entity, line, &owner)),
                Kind::Package => traits.push(self.package_row(entity, &owner)),
                Kind::Equipment => {
                    let row = self.equipment_row(entity, line.quantity.unwrap_or(1), &owner);
                    equipment.push(self.with_picks(row, 'f', line));
                }
                _ => {
                    let mut row = self.trait_row(entity, line.level.unwrap_or(1), &owner);
                    if line.given_by.is_some() && line.points.value() == 0.0 {
                        set(&mut row, "base_points", json!(0));
                        set(&mut row, "points_per_level", json!(0));
                    }
                    traits.push(self.with_picks(row, 'm', line));
                }
            }
        }
        let mut attributes = Vec::new();
        for &attribute in Attribute::ALL {
            let above_average = sheet.bought_attributes.score(attribute).saturating_sub(10);
            attributes
                .push(json!({"attr_id": attribute.spelling().to_ascii_lowercase(), "adj": above_average}));
        }
        attributes.extend(DERIVED.map(|name| json!({"attr_id": name, "adj": 0})));
        json!({
            "version": VERSION,
            "id": own_id,
            "total_points": sheet.points,
            "profile": {"name": sheet.name},
            "attributes": attributes,
            "traits": traits,
            "skills": skills,
            "spells": spells,
            "equipment": equipment,
        })
    }

    /// It keeps its level relative to its attribute, at the fourth edition's price.
    fn learnt_row(&mut self, entity: &Entity, line: &Line, owner: &str) -> Value {
        let mut row = self.skill_row(entity, line.relative_level, owner);
        if line.relative_level.is_none() {
            set(&mut row, "points", json!(0));
        }
        if let Some(specialty) = &line.specialty {
            set(&mut row, "specialization", json!(plain(specialty)));
        }
        if let Some(tl) = line.tl.or(self.catalog.genre.default_tl)
            && row.get("tech_level").is_some()
        {
            set(&mut row, "tech_level", json!(tl.to_string()));
        }
        row
    }

    /// Turns on the modifiers that the character has picked.
    fn with_picks(&mut self, mut row: Value, letter: char, line: &Line) -> Value {
        let owner = row.get("id").and_then(Value::as_str).unwrap_or_default().to_owned();
        let Some(Value::Array(offered)) = row.get_mut("modifiers") else { return row };
        for (index, modifier) in line.modifier_ids.iter().filter_map(|&id| self.catalog.get(id)).enumerate() {
            let wanted = json!(Row::new(letter, modifier, &owner).id());
            let Some(found) = offered.iter_mut().find(|offer| offer.get("id") == Some(&wanted)) else {
                continue;
            };
            // One that is picked again needs a row of its own.
            if found.get("disabled") == Some(&json!(false)) {
                let mut again = found.clone();
                set(&mut again, "id", json!(id(letter, &[&owner, &index.to_string()])));
                offered.push(again);
            } else {
                set(found, "disabled", json!(false));
            }
        }
        row
    }
}

fn set(row: &mut Value, key: &str, value: Value) {
    if let Value::Object(members) = row {
        members.insert(key.to_owned(), value);
    }
}
