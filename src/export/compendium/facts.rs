//! Each kind's plain values, which are the columns of its table and the top of its page.

use std::collections::BTreeMap;

use crate::export::ColumnType;
use crate::format::compendium::{
    Ability, Class, Compendium, Creature, Deity, Domain, Entry, Equipment, Head, Id, Skill, Spell,
};
use crate::format::table::Cell;
use crate::ir::Decimal;

#[derive(Clone)]
pub(super) struct Fact {
    pub column: &'static str,
    pub holds: ColumnType,
    pub cell: Option<Cell>,
}

pub(super) trait Details {
    /// The same columns for every entry of a kind.
    fn facts(&self) -> Vec<Fact>;

    /// The entries that it lists, each list with the name of its relation.
    fn lists(&self) -> Vec<(&'static str, &[Id])> {
        Vec::new()
    }

    /// The same for lists that belong to a class level or a spell level.
    fn lists_by_level(&self) -> Vec<(&'static str, i32, &[Id])> {
        Vec::new()
    }

    /// What tells it from its neighbours in an index.
    fn index_columns(&self) -> &'static [&'static str];
}

/// One of the compendium's lists, whatever its kind.
pub(super) struct Chapter<'a> {
    /// Of its table and its folder.
    pub name: &'static str,
    /// The facts of an entry that has no values.
    pub columns: Vec<Fact>,
    pub entries: Vec<(&'a Head, &'a dyn Details)>,
}

pub(super) fn chapters(all: &Compendium) -> [Chapter<'_>; 10] {
    fn chapter<'a, T: Details + Default>(name: &'static str, entries: &'a [Entry<T>]) -> Chapter<'a> {
        let entries = entries.iter().map(|entry| (&entry.head, &entry.details as &dyn Details)).collect();
        Chapter { name, columns: T::default().facts(), entries }
    }
    [
        chapter("races", &all.races),
        chapter("classes", &all.classes),
        chapter("skills", &all.skills),
        chapter("feats", &all.feats),
        chapter("abilities", &all.abilities),
        chapter("equipment", &all.equipment),
        chapter("spells", &all.spells),
        chapter("domains", &all.domains),
        chapter("deities", &all.deities),
        chapter("templates", &all.templates),
    ]
}

pub(super) fn text(column: &'static str, text: Option<&str>) -> Fact {
    Fact { column, holds: ColumnType::Text, cell: text.filter(|text| !text.is_empty()).map(Cell::from) }
}

pub(super) fn list(column: &'static str, items: &[String]) -> Fact {
    text(column, Some(&items.join(", ")))
}

pub(super) fn integer(column: &'static str, number: Option<impl Into<i64>>) -> Fact {
    Fact { column, holds: ColumnType::Integer, cell: number.map(|number| Cell::from(number.into())) }
}

pub(super) fn flag(column: &'static str, truth: Option<bool>) -> Fact {
    Fact { column, holds: ColumnType::Integer, cell: truth.map(Cell::from) }
}

fn number(column: &'static str, number: Option<Decimal>) -> Fact {
    let cell = number.map(|number| Cell::number_or_text(&number.to_string()));
    Fact { column, holds: ColumnType::Number, cell }
}

fn pairs(column: &'static str, values: &BTreeMap<String, i32>, write: fn(&str, i32) -> String) -> Fact {
    list(column, &Vec::from_iter(values.iter().map(|(name, &value)| write(name, value))))
}

fn plain_pair(name: &str, value: i32) -> String {
    format!("{name} {value}")
}

impl Details for Spell {
    fn facts(&self) -> Vec<Fact> {
        let mut conditional = Vec::new();
        for own in &self.conditional_levels {
            conditional.push(format!("{} {} [if {}]", own.list, own.level, own.condition));
        }
        vec![
            text("school", self.school.as_deref()),
            text("subschool", self.subschool.as_deref()),
            list("descriptors", &self.descriptors),
            pairs("levels", &self.levels, plain_pair),
            pairs("domains", &self.domains, plain_pair),
            list("conditional_levels", &conditional),
            text("difficulty", self.difficulty.as_deref()),
            text("casting_time", self.casting_time.as_deref()),
            list("components", &self.components),
            text("materials", self.materials.as_deref()),
            text("range", self.range.as_deref()),
            text("target", self.target.as_deref()),
            text("duration", self.duration.as_deref()),
            text("saving_throw", self.saving_throw.as_deref()),
            text("spell_resistance", self.spell_resistance.as_deref()),
        ]
    }

    fn index_columns(&self) -> &'static [&'static str] {
        &["school", "levels", "difficulty"]
    }
}

impl Details for Ability {
    fn facts(&self) -> Vec<Fact> {
        vec![
            text("category", Some(&self.category)),
            flag("repeatable", Some(self.repeatable)),
            number("points", self.points),
            number("points_per_level", self.points_per_level),
            integer("max_level", self.max_level),
        ]
    }

    fn lists(&self) -> Vec<(&'static str, &[Id])> {
        vec![("grants", &self.grants)]
    }

    fn index_columns(&self) -> &'static [&'static str] {
        if self.category == "Feat" { &[] } else { &["category", "points"] }
    }
}

impl Details for Equipment {
    fn facts(&self) -> Vec<Fact> {
        vec![
            number("cost", self.cost),
            number("weight", self.weight),
            text("damage", self.damage.as_deref()),
            text("critical", self.critical.as_deref()),
            text("second_damage", self.second_damage.as_deref()),
            text("second_critical", self.second_critical.as_deref()),
            number("range", self.range),
            text("size", self.size.as_deref()),
            integer("armor_bonus", self.armor_bonus),
            integer("max_dex_bonus", self.max_dex_bonus),
            integer("armor_check_penalty", self.armor_check_penalty),
            integer("spell_failure", self.spell_failure),
            list("modifiers", &self.modifiers),
            text("properties", Some(&self.properties.join("; "))),
        ]
    }

    fn index_columns(&self) -> &'static [&'static str] {
        &["cost", "weight", "damage", "critical"]
    }
}

impl Details for Creature {
    fn facts(&self) -> Vec<Fact> {
        vec![
            text("size", self.size.as_deref()),
            text("creature_type", self.creature_type.as_deref()),
            list("subtypes", &self.subtypes),
            integer("speed", self.speed),
            pairs("speeds", &self.speeds, plain_pair),
            pairs("ability_modifiers", &self.ability_modifiers, |name, value| format!("{name} {value:+}")),
            list("senses", &self.senses),
            list("languages", &self.languages),
            integer("hit_dice", self.hit_dice),
            text("challenge_rating", self.challenge_rating.as_deref()),
            text("level_adjustment", self.level_adjustment.as_deref()),
            number("points", self.points),
        ]
    }

    fn lists(&self) -> Vec<(&'static str, &[Id])> {
        vec![("traits", &self.traits)]
    }

    fn index_columns(&self) -> &'static [&'static str] {
        &["size", "creature_type", "ability_modifiers", "points"]
    }
}

impl Details for Class {
    fn facts(&self) -> Vec<Fact> {
        vec![
            integer("hit_die", self.hit_die),
            integer("skill_points", self.skill_points),
            text("spellcasting_ability", self.spellcasting_ability.as_deref()),
        ]
    }

    fn lists(&self) -> Vec<(&'static str, &[Id])> {
        vec![("class_skills", &self.class_skills)]
    }

    fn lists_by_level(&self) -> Vec<(&'static str, i32, &[Id])> {
        self.levels.iter().map(|row| ("features", row.level, &row.features[..])).collect()
    }

    fn index_columns(&self) -> &'static [&'static str] {
        &["hit_die", "skill_points"]
    }
}

impl Details for Skill {
    fn facts(&self) -> Vec<Fact> {
        vec![
            text("ability", self.ability.as_deref()),
            flag("untrained", Some(self.untrained)),
            flag("armor_check_penalty", self.armor_check_penalty),
            text("difficulty", self.difficulty.as_deref()),
            list("defaults", &self.defaults),
        ]
    }

    fn index_columns(&self) -> &'static [&'static str] {
        &["ability", "difficulty", "untrained"]
    }
}

impl Details for Domain {
    fn facts(&self) -> Vec<Fact> {
        Vec::new()
    }

    fn lists(&self) -> Vec<(&'static str, &[Id])> {
        vec![("powers", &self.powers)]
    }

    fn lists_by_level(&self) -> Vec<(&'static str, i32, &[Id])> {
        self.spells.iter().map(|(&level, ids)| ("spells", level, &ids[..])).collect()
    }

    fn index_columns(&self) -> &'static [&'static str] {
        &[]
    }
}

impl Details for Deity {
    fn facts(&self) -> Vec<Fact> {
        vec![
            text("title", self.title.as_deref()),
            text("alignment", self.alignment.as_deref()),
            list("pantheons", &self.pantheons),
            list("favored_weapons", &self.favored_weapons),
            text("symbol", self.symbol.as_deref()),
        ]
    }

    fn lists(&self) -> Vec<(&'static str, &[Id])> {
        vec![("domains", &self.domains)]
    }

    fn index_columns(&self) -> &'static [&'static str] {
        &["title", "alignment"]
    }
}
