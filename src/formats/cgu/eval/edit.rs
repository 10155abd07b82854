//! CGU's editor: any value within its range, and what follows from it.

use std::ops::RangeInclusive;

use crate::diagnostic::{Quoted, counted, suggest};
use crate::format::Refusal;
use crate::formats::cgu::eval::Referee;
use crate::formats::cgu::eval::class_change::Inheritance;
use crate::formats::cgu::ir::character::{Career, Character, Person, SINGLE_CLASS};
use crate::formats::cgu::ir::ids::{
    Ability, AlignmentId, ClassId, RaceId, Sex, SingleClass, SkillId, StatusId,
};
use crate::formats::cgu::ir::rows::SCORE;
use crate::formats::cgu::link::names::{List, STOCK_COINS};
use crate::formats::cgu::syntax::fields::{Content, LEVELS, MAX_COINS, MAX_HIT_POINTS, fields};
use crate::formats::cgu::syntax::layout::Layout;

/// The fields that only CGU's layout has.
const PLAY_FIELDS: [&str; 4] = ["armor_class", "movement", "current_hit_points", "experience_percentages"];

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
        if what == Reroll::HitPoints {
            return self.keeping_wounds(character, |referee, character| {
                character.career.hit_points = Default::default();
                referee.fill_hit_points(character);
            });
        }
        let person = &mut character.person;
        let singles = self.link(person).singles();
        let class = self.whole_class(&singles).or(singles.first().map(|(_, class)| (*class).into()));
        if let (Some(race), Some(sex), Some(class)) =
            (self.link(person).race(), self.link(person).sex(), class)
        {
            self.roll_body(person, race, sex, class);
        }
    }

    /// Like `edit`, for a recruit. Its hit points were rolled for a fighter, so another class rolls its own.
    ///
    /// It is rolled as `generate` rolls, so that a seed gives the same character in every layout. It moves to
    /// CGU's layout only for a field that means something else there.
    pub fn edit_recruit(
        &mut self,
        character: &mut Character,
        changes: &[(String, String)],
        is_for_cgu_layout: bool,
        remarks: &mut Vec<String>,
    ) -> Result<(), Refusal> {
        let mut has_given_hit_points = false;
        for (field, value) in changes {
            let field = field_name(field);
            has_given_hit_points |= field == "hit_points";
            if field == "hit_points" || PLAY_FIELDS.contains(&field.as_str()) {
                character.convert(is_for_cgu_layout, Some(self.tables), remarks)?;
            }
            let inherits = if has_given_hit_points { Inheritance::HitPoints } else { Inheritance::LevelOnly };
            self.change(character, &field, value, inherits, remarks)?;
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
        let field = field_name(field);
        if field == "name" && value.trim().is_empty() {
            return Err(Refusal("a character needs a name".to_owned()));
        }
        self.change(character, &field, value, Inheritance::HitPoints, remarks)
    }

    fn change(
        &mut self,
        character: &mut Character,
        field: &str,
        value: &str,
        inherits: Inheritance,
        remarks: &mut Vec<String>,
    ) -> Result<(), Refusal> {
        if PLAY_FIELDS.contains(&field) && !character.has_cgu_layout() {
            return Err(Refusal(format!(
                "this file's layout has no place for `{field}`; `lorec roster import` copies its characters into \
                 a new file, which has"
            )));
        }
        let before = character.clone();
        self.keeping_wounds(character, |referee, character| {
            referee.assign(character, field, value, remarks)?;
            if field == "classes" {
                return referee.change_classes(character, &before, inherits, remarks);
            }
            referee.follow_up(character, field, &before);
            Ok(())
        })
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
        let layout = if character.has_cgu_layout() { Layout::CGU } else { Layout::MANUAL };
        let all = fields(character, layout);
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
            Content::Text(text, _) | Content::Letter(text) => *text = value.trim().into(),
            Content::Numbers(places, _, range) => {
                let values = fitted(
                    value.split(',').map(|part| number(part, &range)).collect::<Result<_, _>>()?,
                    places.len(),
                )?;
                for (place, value) in places.iter_mut().zip(values) {
                    *place = value;
                }
            }
            Content::Choices(places, _) => {
                let mut values = fitted(self.choices(name, value, places.len())?, places.len())?;
                values.resize(places.len(), 0);
                places.copy_from_slice(&values);
            }
            Content::Flags(places) => {
                let mut values = self.choices(name, value, places.len())?;
                values.sort_unstable();
                values.dedup();
                values.resize(places.len(), 0);
                places.copy_from_slice(&values);
            }
            Content::Sex(sex) => *sex = List::Sexes.number(value.trim(), self.tables)?,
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

    /// The numbers that a list of names stands for. A field with room for several can be emptied.
    fn choices(&self, field: &str, written: &str, room: usize) -> Result<Vec<i32>, Refusal> {
        if matches!(written, "" | "0") && room > 1 && field != "classes" {
            return Ok(Vec::new());
        }
        written.split(',').map(|part| list_of(field).number(part.trim(), self.tables)).collect()
    }

    fn follow_up(&mut self, character: &mut Character, field: &str, before: &Character) {
        let singles = self.link(&character.person).singles();
        match field {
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
}

/// As JSON names it.
fn field_name(written: &str) -> String {
    let name = written.to_lowercase().replace('-', "_");
    let usual = match name.as_str() {
        "class" => "classes",
        "level" => "levels",
        "xp" => "experience",
        "ac" | "armour_class" => "armor_class",
        "move" => "movement",
        "hp" => "current_hit_points",
        "shares" => "experience_percentages",
        "defense_modes" => "defence_modes",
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
