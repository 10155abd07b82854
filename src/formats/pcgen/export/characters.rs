//! Races, templates, classes and domains, by what they give a character who has nothing else.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::book::{is_shown, name_of};
use super::entry::{Writer, distinct};
use super::terms::Term;
use super::text::decoded;
use crate::format::compendium::{Class, ClassLevel, Creature, Id};
use crate::formats::pcgen::eval::character::Character;
use crate::formats::pcgen::eval::character::sheet::Quantity;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::build::{Build, Chosen, ClassLevels, TakenLevel};
use crate::formats::pcgen::link::{Object, ObjectId, Resolved, World};

/// The length of the table of a class that has no last level.
const USUAL_LEVELS: i32 = 20;
/// No table is longer, and no race is tried with more hit dice.
const MOST_LEVELS: i32 = 100;
/// Data gives this many for spells that can be cast at will.
const STAND_IN_FOR_NO_LIMIT: i32 = 99;

/// What every character has, and so no race or class gives.
#[derive(Default)]
pub(super) struct Baseline {
    abilities: HashSet<ObjectId>,
    languages: HashSet<ObjectId>,
}

impl Baseline {
    pub fn of_nobody<'a>(world: &'a World<'a>) -> Self {
        Self::of(&Character::settle(world, &Build::default()))
    }

    fn of(character: &Character) -> Self {
        let abilities = [character.held_abilities(), character.doubtful_abilities()].concat();
        let ids = |objects: Vec<&Object>| objects.iter().map(|object| object.id).collect();
        Self { abilities: ids(abilities), languages: ids(character.languages()) }
    }
}

/// The first class that has domains, at its last level. A domain's powers depend on levels in it.
pub(super) struct Priest<'a> {
    class: Option<&'a Object<'a>>,
    baseline: Baseline,
}

impl<'a> Priest<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        let has_domains =
            |class: &&'a Object<'a>| Resolved::new(class).bonuses(BonusKind::DOMAIN).next().is_some();
        let classes = world.objects_of(FileKind::Class).filter(|class| is_shown(class)).filter(has_domains);
        let class = classes.min_by_key(|class| !class.key.eq_ignore_ascii_case("Cleric"));
        Self { class, baseline: Baseline::of(&Character::settle(world, &priest(class))) }
    }
}

fn priest<'a>(class: Option<&'a Object<'a>>) -> Build<'a> {
    class.map_or_else(Build::default, |class| with_levels(class, last_level(class)))
}

fn last_level(class: &Object) -> i32 {
    let limit = class.last_field(TagId::MAXLEVEL).and_then(|at| at.value()?.integer());
    limit.unwrap_or(USUAL_LEVELS).min(MOST_LEVELS)
}

fn with_levels<'a>(class: &'a Object<'a>, levels: i32) -> Build<'a> {
    let levels = usize::try_from(levels).unwrap_or(0);
    Build {
        classes: vec![ClassLevels {
            object: class,
            subclass: None,
            levels: vec![TakenLevel::default(); levels],
        }],
        level_order: vec![class; levels],
        ..Build::default()
    }
}

impl<'a> Writer<'_, 'a> {
    /// Notes a number that cannot be worked out.
    fn known(&mut self, what: &str, number: Option<i32>) -> Option<i32> {
        if number.is_none() {
            self.note_need(what);
        }
        number
    }

    /// The abilities that the character has and the baseline lacks.
    fn gained(&mut self, character: &Character, baseline: &HashSet<ObjectId>) -> Vec<ObjectId> {
        for ability in character.doubtful_abilities() {
            if is_shown(ability) && !baseline.contains(&ability.id) {
                self.note_need(format!("whether it has {}", name_of(ability)));
            }
        }
        character
            .held_abilities()
            .iter()
            .map(|ability| ability.id)
            .filter(|id| !baseline.contains(id))
            .collect()
    }

    pub fn creature(&mut self) -> Creature {
        let (world, baseline) = (self.book.world, self.book.baseline());
        let monster = self.own.last(TagId::MONSTERCLASS).and_then(|at| {
            let value = at.value()?;
            Some((
                world.object_named(at.file, value.member("class")?.name()?)?,
                value.member("levels")?.integer()?,
            ))
        });
        let mut build =
            monster.map_or_else(Build::default, |(class, dice)| with_levels(class, dice.min(MOST_LEVELS)));
        if self.object.kind == FileKind::Race {
            build.race = Some(Chosen::new(self.object));
        } else {
            build.templates.push(Chosen::new(self.object));
        }
        let character = Character::settle(world, &build);
        let (creature_type, subtypes) = character.creature_types();
        let traits = self.gained(&character, &baseline.abilities);
        let languages =
            character.languages().into_iter().filter(|language| !baseline.languages.contains(&language.id));
        let mut creature = Creature {
            traits: self.ids(traits),
            creature_type: creature_type.map(decoded),
            subtypes: distinct(subtypes.into_iter().map(decoded)),
            languages: distinct(languages.map(name_of)),
            hit_dice: monster.map(|(_, dice)| dice),
            challenge_rating: self.challenge_rating(),
            level_adjustment: self.level_adjustment(),
            ..Creature::default()
        };
        for (stat, change) in character.score_changes() {
            if let Some(change) =
                self.known(&format!("the modifier to {}", stat.key), change).filter(|&change| change != 0)
            {
                creature.ability_modifiers.insert(stat.key.to_owned(), change);
            }
        }
        for (name, range) in character.senses() {
            creature.senses.push(match self.known(&format!("the range of {name}"), range) {
                Some(feet @ 1..) => format!("{name} {feet} ft."),
                _ => name.to_owned(),
            });
        }
        if self.object.kind == FileKind::Race {
            self.add_body(&character, &mut creature);
        } else {
            creature.size =
                self.own.text(TagId::SIZE).and_then(|key| self.book.object(FileKind::Size, key)).map(name_of);
        }
        creature
    }

    fn add_body(&mut self, character: &Character, race: &mut Creature) {
        race.size = character.sure_size().map(name_of);
        if race.size.is_none() {
            self.note_need("the size");
        }
        for (movement, speed) in character.speeds() {
            if let Some(speed) =
                self.known(&format!("the {movement} speed"), speed).filter(|&speed| speed > 0)
            {
                if movement.eq_ignore_ascii_case("Walk") {
                    race.speed = Some(speed);
                }
                race.speeds.insert(movement, speed);
            }
        }
    }

    fn challenge_rating(&self) -> Option<String> {
        let value = self.own.value(TagId::CR)?;
        match value.member("one_over") {
            Some(divisor) => Some(format!("1/{}", divisor.integer()?)),
            None => Some(value.number()?.to_string()),
        }
    }

    fn level_adjustment(&mut self) -> Option<String> {
        Some(match self.book.term(self.own.formula(TagId::LEVELADJUSTMENT)?, self.object).whole() {
            Term::Number(levels) => format!("{levels:+}"),
            words => self.marked(words.text()),
        })
    }

    pub fn class(&mut self) -> Class {
        let mut class = Class {
            hit_die: self.own.value(TagId::HD).and_then(Value::integer),
            spellcasting_ability: self
                .own
                .text(TagId::SPELLSTAT)
                .and_then(|key| self.book.object(FileKind::Stat, key))
                .map(|stat| stat.key.to_owned()),
            ..Class::default()
        };
        let mut had = self.book.baseline().abilities.clone();
        for level in 1..=last_level(self.object) {
            let build = with_levels(self.object, level);
            let character = Character::settle(self.book.world, &build);
            if level == 1 {
                class.skill_points = character.skill_points();
                class.class_skills = self.ids(character.class_skills().iter().map(|skill| skill.id));
            }
            let features = self.gained(&character, &had);
            had.extend(&features);
            let per_day = character.spell_slots().unwrap_or_else(|| character.spell_counts(TagId::CAST));
            let mut row = ClassLevel {
                level,
                spells_per_day: self.spell_counts(per_day),
                spells_known: self.spell_counts(character.spell_counts(TagId::KNOWN)),
                features: self.ids(features),
                ..ClassLevel::default()
            };
            if character.has_base_attack() {
                row.bab = self.known("the base attack bonus", character.sure_number(&Quantity::BaseAttack));
            }
            for (save, bonus) in character.base_saves() {
                if let Some(bonus) = self.known(&format!("the {} save", name_of(save)), bonus) {
                    row.saves.insert(name_of(save), bonus);
                }
            }
            class.levels.push(row);
        }
        drop_unused_spell_levels(class.levels.iter_mut().map(|row| &mut row.spells_per_day).collect());
        drop_unused_spell_levels(class.levels.iter_mut().map(|row| &mut row.spells_known).collect());
        // Such a class can cast nothing until an archetype teaches it spells, so its `CAST` is only a stand-in.
        let casts_only_known_spells = self.own.flag(TagId::MEMORIZE) == Some(false);
        let knows_spells = self.own.last(TagId::KNOWNSPELLS).is_some()
            || class.levels.iter().any(|row| !row.spells_known.is_empty());
        if casts_only_known_spells
            && !knows_spells
            && class.levels.iter().any(|row| !row.spells_per_day.is_empty())
        {
            self.note_need("its spells a day");
            for row in &mut class.levels {
                row.spells_per_day.clear();
            }
        }
        class
    }

    fn spell_counts(&mut self, by_level: Vec<Option<i32>>) -> BTreeMap<u32, i32> {
        let mut counts = BTreeMap::new();
        for (level, count) in (0..).zip(by_level) {
            let count = self.known(&format!("the number of spells of level {level}"), count);
            if let Some(count @ 0..STAND_IN_FOR_NO_LIMIT) = count {
                counts.insert(level, count);
            }
        }
        counts
    }

    pub fn powers(&mut self) -> Vec<Id> {
        let Priest { class, baseline } = self.book.priest();
        let build = Build { domains: vec![Chosen::new(self.object)], ..priest(*class) };
        let powers = self.gained(&Character::settle(self.book.world, &build), &baseline.abilities);
        self.ids(powers)
    }
}

/// A list of counts begins at spell level 0, so a class that has no such spells gives 0 for them at every level.
fn drop_unused_spell_levels(mut rows: Vec<&mut BTreeMap<u32, i32>>) {
    let lowest_used = rows
        .iter()
        .flat_map(|row| row.iter())
        .filter(|(_, count)| **count > 0)
        .map(|(level, _)| *level)
        .min();
    for row in &mut rows {
        row.retain(|&level, _| lowest_used.is_some_and(|lowest| level >= lowest));
    }
}
