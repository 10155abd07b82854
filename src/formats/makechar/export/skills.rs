//! Skills, spells, and maneuvers as techniques.

use serde_json::{Value, json};

use super::features::tag;
use super::{Converter, Row, filled, is, plain};
use crate::formats::makechar::eval::catalog::Entity;
use crate::formats::makechar::ir::{Attribute, Code, Flag, Kind, Need, Sign, Skill, SkillDefault, values};
use crate::formats::makechar::link::{COLLEGES_COUNTER, SPELL_COUNTER, Table};

/// Authors write `IQ-100` for a skill without a default.
const NO_DEFAULT: i32 = -50;

/// GCS's letters for a difficulty, and the level that one point buys there.
fn difficulty(code: Code) -> (&'static str, i32) {
    match code.spelling().rsplit('/').next() {
        Some("E") => ("e", 0),
        Some("A") => ("a", -1),
        Some("H") => ("h", -2),
        _ => ("vh", -3),
    }
}

fn at_least(minimum: i32) -> Value {
    json!({"compare": "at_least", "qualifier": minimum})
}

fn named_prerequisite(kind: &str, name: &str, least_level: Option<i32>) -> Value {
    filled([
        ("type", json!(kind)),
        ("has", json!(true)),
        ("name", is(name)),
        ("level", json!(least_level.map(at_least))),
    ])
}

/// `None` where GCS has no such default, which is then noted.
pub(super) fn default(default: &SkillDefault, row: &mut Row) -> Option<Value> {
    let (name, modifier) = (&*default.target.name, default.adjustment.modifier.unwrap_or(0));
    if let Some(times) = default.adjustment.multiplier {
        row.lose("defaults that multiply", format!("default {name}*{times}"));
        return None;
    }
    match default.target.kind.0 {
        _ if modifier <= NO_DEFAULT => None,
        Some(Kind::Attribute) => Some(json!({"type": name.to_ascii_lowercase(), "modifier": modifier})),
        Some(Kind::Spell) => {
            row.lose("defaults from spells", format!("default {name}{modifier:+}"));
            None
        }
        _ => Some(json!({"type": "skill", "name": is(name), "modifier": modifier})),
    }
}

impl Converter<'_> {
    /// `level` is relative to the attribute, for a skill that a package gives.
    pub(super) fn skill_row(&mut self, entity: &Entity, level: Option<i32>, owner: &str) -> Value {
        let Some(skill) = entity.as_skill() else { return Value::Null };
        let code = entity.difficulty().map_or(Code::MentalHard, |difficulty| difficulty.code);
        let is_plain = |default: &SkillDefault| {
            default.adjustment.multiplier.is_none() && default.target.kind.0 != Some(Kind::Spell)
        };
        let is_technique = code.usual_attribute().is_none()
            && entity.kind() == Kind::Skill
            && values(&skill.defaults).any(is_plain);
        let letter = if entity.kind() == Kind::Spell {
            'p'
        } else if is_technique {
            'q'
        } else {
            's'
        };
        let mut row = Row::new(letter, entity, owner);
        let mut defaults =
            values(&skill.defaults).filter_map(|own| default(own, &mut row)).collect::<Vec<_>>().into_iter();
        let (letters, first) = difficulty(code);
        if is_technique {
            let is_hard = code != Code::ManeuverAverage;
            row.set("difficulty", if is_hard { "h" } else { "a" });
            row.set("default", defaults.next().unwrap_or_else(|| json!({"type": "dx", "modifier": 0})));
            row.set("points", level.unwrap_or(1).max(1).saturating_add(is_hard.into()));
            if defaults.len() > 0 {
                row.lose("a maneuver's second default", "its other defaults");
            }
        } else {
            let attribute = entity
                .difficulty()
                .and_then(|difficulty| difficulty.attribute)
                .unwrap_or(Attribute::Dexterity);
            row.set("difficulty", format!("{}/{letters}", attribute.spelling().to_ascii_lowercase()));
            let above = level.map_or(0, |level| level.saturating_sub(first));
            row.set("points", if above < 2 { 1 + above.max(0) } else { (above - 1).saturating_mul(4) });
            match entity.kind() {
                Kind::Spell if defaults.len() > 0 => row.lose("a spell's defaults", "its defaults"),
                _ => row.set("defaults", Vec::from_iter(defaults)),
            }
        }
        if code.spelling().ends_with("/S")
            || code.spelling().starts_with("MS")
            || (code.usual_attribute().is_none() && !is_technique)
        {
            row.lose("some difficulties", format!("difficulty {}", code.spelling()));
        }
        if entity.kind() == Kind::Spell {
            row.set("college", vec![plain(&entity.category)]);
        } else if entity.has_flag(Flag::RequiredSpecialty) && !is_technique {
            row.set("specialization", "@Specialty@");
        }
        if entity.has_flag(Flag::PerTechLevel) && !is_technique {
            row.set("tech_level", "");
        }
        add_links(entity, skill, &self.catalog.table, &mut row);
        let prereqs = self.prerequisites(skill, &mut row);
        row.set("prereqs", prereqs);
        self.finish(row)
    }

    fn prerequisites(&self, skill: &Skill, row: &mut Row) -> Option<Value> {
        let list =
            |all: bool, prereqs: Vec<Value>| json!({"type": "prereq_list", "all": all, "prereqs": prereqs});
        let mut alternatives: Vec<Vec<Value>> = skill
            .prerequisites
            .iter()
            .map(|needs| values(needs).filter_map(|need| self.prerequisite(need, row)).collect())
            .collect();
        match alternatives.len() {
            _ if alternatives.iter().any(Vec::is_empty) => None,
            0 | 1 => alternatives.pop().map(|only| list(true, only)),
            _ => Some(list(false, alternatives.into_iter().map(|needs| list(true, needs)).collect())),
        }
    }

    fn prerequisite(&self, need: &Need, row: &mut Row) -> Option<Value> {
        let (name, count) = (&*need.target.name, at_least(need.minimum.unwrap_or(1)));
        let written = || format!("needs {name} at {}", need.minimum.unwrap_or(1));
        let named = |kind: &str| named_prerequisite(kind, name, need.minimum);
        let spells = |sub_type: &str, qualifier: Option<&str>, quantity: Value| {
            filled([
                ("type", json!("spell_prereq")),
                ("has", json!(true)),
                ("sub_type", json!(sub_type)),
                ("quantity", quantity),
                ("qualifier", json!(qualifier.map(is))),
            ])
        };
        Some(match (need.target.kind.0?, name) {
            (Kind::Attribute, _) => {
                json!({
                    "type": "attribute_prereq",
                    "has": true,
                    "which": name.to_ascii_lowercase(),
                    "qualifier": count,
                })
            }
            (Kind::Skill, _) => named("skill_prereq"),
            (Kind::Spell, _) => {
                if need.minimum.is_some() {
                    row.lose("a least level for a spell that is needed", written());
                }
                spells("name", Some(name), at_least(1))
            }
            (Kind::Counter, SPELL_COUNTER) => spells("any", None, count),
            (Kind::Counter, COLLEGES_COUNTER) => spells("college_count", None, count),
            (Kind::Counter, _)
                if row.entity.kind() == Kind::Spell
                    || self.catalog.is_college(name.trim_end_matches(" Count")) =>
            {
                spells("tag", Some(name), count)
            }
            // Such as `Magery@2`, which any of several advantages supplies.
            (Kind::Bonus, _) if self.givers.contains_key(name) => {
                let mut givers = Vec::new();
                for &(giver, amount) in self.givers.get(name)? {
                    let level = (f64::from(need.minimum.unwrap_or(1)) / amount).ceil() as i32;
                    if level <= giver.most_levels() {
                        let least = if level > 1 { Some(level) } else { None };
                        givers.push(named_prerequisite("trait_prereq", giver.name(), least));
                    }
                }
                if givers.is_empty() {
                    row.lose("a bonus that no one trait supplies", written());
                    return None;
                }
                json!({"type": "prereq_list", "all": false, "prereqs": givers})
            }
            (Kind::Bonus | Kind::Counter, _) => {
                row.lose("prerequisites on bonuses, or on counters of skills", written());
                return None;
            }
            _ => named("trait_prereq"),
        })
    }
}

/// Bonuses received and counters raised become tags, which features and prerequisites look for.
fn add_links(entity: &Entity, skill: &Skill, table: &Table, row: &mut Row) {
    for receipt in values(&skill.receives) {
        match entity.kind() {
            Kind::Spell => {
                row.lose("bonuses that one spell receives", format!("receives {}", receipt.target.name))
            }
            _ => row.tags.push(tag(&receipt.target.name, receipt.sign == Sign::Plus)),
        }
    }
    let counters = table.counters_raised(entity.id);
    row.tags.extend(counters.iter().filter(|name| *name != SPELL_COUNTER).map(|name| plain(name)));
    for group in values(&skill.groups).filter(|group| group.kind.0 != Some(Kind::Counter)) {
        row.lose("modifiers on skills", format!("modifiers {}", group.name));
    }
    for feed in values(&skill.feeds) {
        row.lose("bonuses that a skill feeds", format!("level/{} to {}", feed.divisor, feed.target.name));
    }
}
