//! Traits, their modifiers, and packages as templates.

use serde_json::{Value, json};

use super::features::written;
use super::{Converter, Row, VERSION, id, plain};
use crate::formats::makechar::eval::catalog::Entity;
use crate::formats::makechar::eval::{Bonuses, exact};
use crate::formats::makechar::ir::{Body, Kind, value};
use crate::ir::Decimal;

pub(super) const KINDS: &[Kind] = &[Kind::Advantage, Kind::Disadvantage, Kind::Quirk];

/// What a modifier does to one price, as GCS writes it. GCS can scale or add, and not both.
pub(super) fn adjustment(modifier: &Entity, target: &str, row: &mut Row) -> Option<String> {
    let mut bonuses = Bonuses::default();
    let effects = || modifier.effects().filter(|effect| &*effect.target.name == target);
    for effect in effects() {
        bonuses.apply(effect, 1, "");
    }
    match (exact(bonuses.factor(target)), bonuses.total(target)) {
        (1.0, 0.0) => None,
        (1.0, add) => Some(format!("{add:+}")),
        (factor, add) => {
            if add != 0.0 {
                row.lose(
                    "a modifier that both scales and adds",
                    effects().map(written).collect::<Vec<_>>().join(", "),
                );
            }
            Some(format!("x{factor}"))
        }
    }
}

impl Converter<'_> {
    pub(super) fn trait_row(&mut self, entity: &Entity, level: i32, owner: &str) -> Value {
        let mut row = Row::new('t', entity, owner);
        let cost = entity.as_trait().and_then(|own| value(&own.cost));
        let (first, further) =
            cost.map(|cost| (cost.first, cost.per_level.unwrap_or_default())).unwrap_or_default();
        let has_levels = entity.most_levels() > 1;
        row.tags.push(format!("{:?}", entity.kind()));
        row.set(
            "base_points",
            json!(if has_levels { Decimal::nearest_float(first.value() - further.value()) } else { first }),
        );
        if has_levels {
            row.set("points_per_level", json!(further));
            row.set("can_level", true);
            row.set("levels", level);
            row.set("max_levels", entity.most_levels().to_string());
        }
        let features = self.features(entity.effects(), has_levels, &mut row);
        row.set("features", features);
        let owner = row.id();
        let modifiers = self.rows(self.distinct_modifiers(entity).into_iter(), |this, modifier| {
            this.trait_modifier(modifier, &owner)
        });
        row.set("modifiers", modifiers);
        let given: Vec<String> = entity
            .gives()
            .map(|give| {
                give.level
                    .map_or(give.target.name.to_string(), |level| format!("{} at {level}", give.target.name))
            })
            .collect();
        if !given.is_empty() {
            row.lose("what a trait gives for free", format!("gives {}", given.join(", ")));
        }
        self.finish(row)
    }

    pub(super) fn trait_modifier(&mut self, modifier: &Entity, owner: &str) -> Value {
        let mut row = Row::new('m', modifier, owner);
        let cost =
            adjustment(modifier, "Point Cost", &mut row).map(|cost| cost.trim_start_matches('+').to_owned());
        row.set("cost_adj", cost.unwrap_or_else(|| "0".to_owned()));
        let features = self.features(
            modifier.effects().filter(|effect| &*effect.target.name != "Point Cost"),
            false,
            &mut row,
        );
        row.set("features", features);
        if !owner.is_empty() {
            row.set("disabled", true);
        }
        self.finish(row)
    }

    /// A package's own price and effects become a trait.
    pub(super) fn package_row(&mut self, package: &Entity, owner: &str) -> Value {
        let Body::Package(own) = &package.entry.body else { return Value::Null };
        let (mut row, cost) = (Row::new('t', package, owner), value(&own.cost));
        row.set("base_points", json!(cost.map(|cost| cost.points)));
        if let Some(dollars) = cost.and_then(|cost| cost.dollars).filter(|dollars| dollars.value() != 0.0) {
            row.lose("a package's own dollars", format!("${dollars} on top of its equipment"));
        }
        let features = self.features(package.effects(), false, &mut row);
        row.set("features", features);
        self.finish(row)
    }

    /// The package, beside all that it gives.
    pub(super) fn template(&mut self, package: &Entity) -> Value {
        let owner = id('B', &[package.name()]);
        let [mut traits, mut skills, mut spells, mut equipment] = [const { Vec::new() }; 4];
        let (mut pending, mut seen) =
            (std::collections::VecDeque::from([(package, None)]), foldhash::HashSet::default());
        while let Some((entity, level)) = pending.pop_front() {
            match &entity.entry.body {
                _ if !seen.insert(entity.id) => {}
                Body::Skill(_) => skills.push(self.skill_row(entity, level.or(Some(0)), &owner)),
                Body::Spell(_) => spells.push(self.skill_row(entity, level.or(Some(0)), &owner)),
                Body::Equipment(_) => equipment.push(self.equipment_row(entity, level.unwrap_or(1), &owner)),
                Body::Package(_) => {
                    traits.push(self.package_row(entity, &owner));
                    pending.extend(
                        entity
                            .gives()
                            .filter_map(|give| Some((self.catalog.target(&give.target)?, give.level))),
                    );
                }
                _ => traits.push(self.trait_row(entity, level.unwrap_or(1), &owner)),
            }
        }
        let traits =
            vec![json!({"id": id('T', &[&owner]), "name": plain(package.name()), "children": traits})];
        let lists = [("traits", traits), ("skills", skills), ("spells", spells), ("equipment", equipment)];
        let lists = lists
            .into_iter()
            .filter(|(_, rows)| !rows.is_empty())
            .map(|(key, rows)| (key, Value::from(rows)));
        Value::from_iter([("version", json!(VERSION)), ("id", owner.into())].into_iter().chain(lists))
    }
}

impl<'a> Converter<'a> {
    /// A group may be offered twice, and GCS needs each id once.
    pub(super) fn distinct_modifiers(&self, entity: &Entity) -> Vec<&'a Entity> {
        let (mut offered, mut seen) = (self.catalog.offered(entity), foldhash::HashSet::default());
        offered.retain(|&modifier| seen.insert(modifier.id));
        offered
    }
}
