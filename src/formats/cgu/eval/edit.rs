//! CGU's editor: any value within its range, and what follows from it.

use std::ops::RangeInclusive;

use crate::diagnostic::{Quoted, counted, suggest};
use crate::format::Refusal;
use crate::formats::cgu::eval::Referee;
use crate::formats::cgu::ir::character::{Career, Character, DUAL_CLASS, MULTI_CLASS, Person, SINGLE_CLASS};
use crate::formats::cgu::ir::ids::{
    Ability, AlignmentId, ClassId, RaceId, Sex, SingleClass, SkillId, StatusId,
};
use crate::formats::cgu::ir::rows::SCORE;
use crate::formats::cgu::link::names::{List, STOCK_COINS};
use crate::formats::cgu::syntax::fields::{Content, LEVELS, MAX_COINS, MAX_HIT_POINTS, fields};
use crate::formats::cgu::syntax::layout::Layout;

/// What can be rolled again on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Reroll {
    /// Every level's hit points
    HitPoints,
    /// Age, lifespan, height and weight
    Body,
}

impl Referee<'_> {
    /// A male human fighter with the least scores that allow it.
    pub fn recruit(&mut self) -> Character {
        let fighter = &self.tables.classes[ClassId::from(SingleClass::FIGHTER)];
        let mut person = Person {
            classes: [SingleClass::FIGHTER.number(), 0, 0],
            levels: [1, 0, 0],
            race: RaceId::HUMAN.number(),
            sex: Sex::MALE.number(),
            alignment: AlignmentId::all()
                .find(|&own| fighter.allowed_alignments[own])
                .map_or(1, AlignmentId::number),
            skill: SkillId::all().count() as i32,
            ..Person::default()
        };
        person.abilities = self.limits(&person).lowest.map(|least| least.clamp(3, 18));
        (person.base_charisma, person.base_comeliness) =
            (person.abilities[Ability::CHA], person.abilities[Ability::COM]);
        let career = Career {
            status: StatusId::ALIVE.number(),
            spellbook: "N".into(),
            class_type: SINGLE_CLASS.into(),
            experience: [1, 0, 0],
            ..Career::default()
        };
        let mut character = Character { person, career };
        self.reroll(&mut character, Reroll::Body);
        self.reroll(&mut character, Reroll::HitPoints);
        character
    }

    pub fn reroll(&mut self, character: &mut Character, what: Reroll) {
        let person = &mut character.person;
        if what == Reroll::HitPoints {
            character.career.hit_points = Default::default();
            return self.fill_hit_points(character);
        }
        let singles = self.link(person).singles();
        let class = self.whole_class(&singles).or(singles.first().map(|(_, class)| (*class).into()));
        if let (Some(race), Some(sex), Some(class)) =
            (self.link(person).race(), self.link(person).sex(), class)
        {
            self.roll_body(person, race, sex, class);
        }
    }

    /// Like `edit`, for a recruit. Its hit points were rolled for a fighter, so another class rolls its own.
    pub fn edit_recruit(
        &mut self,
        character: &mut Character,
        changes: &[(String, String)],
        remarks: &mut Vec<String>,
    ) -> Result<(), Refusal> {
        let mut has_given_hit_points = false;
        for (field, value) in changes {
            let (mut before, field) = (character.clone(), field_name(field));
            has_given_hit_points |= field == "hit_points";
            self.assign(character, &field, value, remarks)?;
            if field == "classes" && !has_given_hit_points {
                let kept = self.link(&character.person).singles();
                for (position, class) in self.link(&before.person).singles() {
                    if kept.iter().all(|(_, own)| *own != class) {
                        before.career.hit_points[position].clear();
                    }
                }
            }
            self.follow_up(character, &field, &before);
        }
        Ok(())
    }

    /// Sets one field. `remarks` gets a line for each number that had to be brought into range.
    pub fn edit(
        &mut self,
        character: &mut Character,
        field: &str,
        value: &str,
        remarks: &mut Vec<String>,
    ) -> Result<(), Refusal> {
        let (before, field) = (character.clone(), field_name(field));
        self.assign(character, &field, value, remarks)?;
        self.follow_up(character, &field, &before);
        Ok(())
    }

    fn assign(
        &self,
        character: &mut Character,
        name: &str,
        value: &str,
        remarks: &mut Vec<String>,
    ) -> Result<(), Refusal> {
        let mut number = |written: &str, range: &RangeInclusive<i32>| {
            let wanted: i64 = written
                .trim()
                .parse()
                .map_err(|_| Refusal(format!("`{name}` takes whole numbers, not {}", Quoted(written))))?;
            let kept = wanted.clamp((*range.start()).into(), (*range.end()).into());
            if kept != wanted {
                remarks.push(format!(
                    "`{name}` runs from {} to {}, so {wanted} became {kept}",
                    range.start(),
                    range.end()
                ));
            }
            Ok(kept as i32)
        };
        if let Some(ability) = Ability::all().find(|ability| ability.short().eq_ignore_ascii_case(name)) {
            character.person.abilities[ability] = number(value, &SCORE)?;
            return Ok(());
        }
        if let Some(coin) = STOCK_COINS.iter().position(|coin| *coin == name) {
            character.career.coins[coin] = number(value, &(0..=MAX_COINS))?;
            return Ok(());
        }
        let all = fields(character, Layout::USUAL);
        let names: Vec<&str> = all
            .iter()
            .map(|field| field.name)
            .chain(STOCK_COINS)
            .chain(Ability::all().map(Ability::short))
            .collect();
        let field = all.into_iter().find(|field| field.name == name).ok_or_else(|| {
            let advice = suggest::closest(name, names)
                .map_or("`lorec help roster edit` lists them".to_owned(), |near| {
                    format!("did you mean `{near}`?")
                });
            Refusal(format!("there is no field {}; {advice}", Quoted(name)))
        })?;
        let fitted = |values: Vec<i32>, room: usize| match values.len() {
            count if count > room => {
                Err(Refusal(format!("`{name}` takes {}, not {count}", counted(room, "value"))))
            }
            _ => Ok(values),
        };
        match field.content {
            Content::Text(text, _) => *text = value.trim().into(),
            Content::Numbers(places, _, range) => {
                let values = fitted(
                    value.split(',').map(|part| number(part, &range)).collect::<Result<_, _>>()?,
                    places.len(),
                )?;
                for (place, value) in places.iter_mut().zip(values) {
                    *place = value;
                }
            }
            Content::Choices(places, range) => {
                let is_emptied = matches!(value, "" | "0") && places.len() > 1 && name != "classes";
                let mut values = Vec::new();
                if !is_emptied {
                    for part in value.split(',') {
                        values.push(list_of(name).number(part.trim(), self.tables)?);
                    }
                }
                let mut values = fitted(values, places.len())?;
                values.resize(places.len(), *range.start());
                places.copy_from_slice(&values);
            }
            Content::HitPoints(classes, _) => {
                for (list, written) in classes.iter_mut().zip(value.splitn(3, '/')) {
                    *list = fitted(
                        written
                            .split(',')
                            .map(|part| number(part, &(0..=MAX_HIT_POINTS)))
                            .collect::<Result<_, _>>()?,
                        LEVELS,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn follow_up(&mut self, character: &mut Character, field: &str, before: &Character) {
        let singles = self.link(&character.person).singles();
        match field {
            "classes" => self.change_classes(character, before),
            "hit_points" => self.fill_hit_points(character),
            "age" => {
                let age = std::mem::replace(&mut character.person.age, before.person.age);
                self.reach_age(character, age);
            }
            "levels" => {
                let wanted = Person {
                    levels: std::mem::replace(&mut character.person.levels, before.person.levels),
                    ..Person::default()
                };
                for single @ (position, class) in
                    singles.into_iter().filter(|&(at, _)| wanted.levels[at] != before.person.levels[at])
                {
                    self.earn(
                        character,
                        single,
                        self.tables.progressions[class].experience[wanted.level(position)].into(),
                    );
                    self.reach_level(character, single, wanted.level(position));
                }
            }
            "experience" => {
                for single @ (position, _) in singles {
                    let experience = character.career.experience[position];
                    if experience != before.career.experience[position] {
                        let level = self.earn(character, single, experience.into());
                        self.reach_level(character, single, level);
                    }
                }
            }
            _ => {
                self.change_race(&mut character.person, &before.person);
                self.rebase_hit_points(character, before.person.abilities[Ability::CON]);
                if character.person.abilities[Ability::STR] != before.person.abilities[Ability::STR] {
                    self.roll_percentages(&mut character.person, singles.into_iter().map(|(_, class)| class));
                }
            }
        }
    }

    fn change_race(&self, person: &mut Person, before: &Person) {
        let modifiers = |person: &Person| {
            self.link(person).race().map_or([0; 7], |race| self.tables.races[race].modifiers)
        };
        let (old, new) = (modifiers(before), modifiers(person));
        for ability in Ability::all().filter(|&ability| old[ability] != new[ability]) {
            let score = person.abilities[ability].saturating_sub(old[ability]).saturating_add(new[ability]);
            person.abilities[ability] = score.clamp(*SCORE.start(), *SCORE.end());
        }
    }

    /// A class that stays keeps its level, experience and hit points. A new class takes over the level and the hit
    /// points of one that goes, or else starts at the first class's level. As in CGU, only what is missing is rolled.
    fn change_classes(&mut self, character: &mut Character, before: &Character) {
        let (singles, old) = (self.link(&character.person).singles(), self.link(&before.person).singles());
        let mut dropped = old.iter().filter(|(_, class)| singles.iter().all(|(_, own)| own != class));
        let Character { person, career } = &mut *character;
        (person.classes, person.levels, career.experience, career.hit_points) = Default::default();
        for &(position, class) in &singles {
            person.classes[position] = class.number();
            if let Some(&(was_at, _)) = old.iter().find(|(_, own)| *own == class) {
                person.levels[position] = before.person.levels[was_at];
                career.experience[position] = before.career.experience[was_at];
                career.hit_points[position].clone_from(&before.career.hit_points[was_at]);
                continue;
            }
            let mut level = before.person.level(0);
            if let Some(&(was_at, _)) = dropped.next() {
                level = before.person.level(was_at);
                career.hit_points[position].clone_from(&before.career.hit_points[was_at]);
            }
            let progression = &self.tables.progressions[class];
            person.levels[position] = level.min(progression.last_level()).number();
            career.experience[position] = progression.experience[person.level(position)].max(1);
        }
        if singles.len() == 1 || &*career.class_type != DUAL_CLASS {
            career.class_type = if singles.len() == 1 { SINGLE_CLASS } else { MULTI_CLASS }.into();
        }
        self.roll_percentages(person, singles.iter().map(|(_, class)| *class));
        self.fill_hit_points(character);
    }
}

/// As JSON names it.
fn field_name(written: &str) -> String {
    let name = written.to_lowercase().replace('-', "_");
    let usual = match name.as_str() {
        "class" => "classes",
        "level" => "levels",
        "xp" => "experience",
        other => other,
    };
    usual.to_owned()
}

fn list_of(field: &str) -> List {
    match field {
        "classes" => List::Classes,
        "race" => List::Races,
        "alignment" => List::Alignments,
        "sex" => List::Sexes,
        "skill" => List::Skills,
        "attack_modes" => List::Attacks,
        "defence_modes" => List::Defences,
        "major_disciplines" => List::Majors,
        "minor_disciplines" => List::Minors,
        _ => List::Statuses,
    }
}
