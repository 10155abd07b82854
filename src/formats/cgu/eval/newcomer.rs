//! The values that CGU rolls for a new character.

use crate::formats::cgu::eval::Referee;
use crate::formats::cgu::eval::book::Milestone;
use crate::formats::cgu::eval::choices::{Choice, level_held, starting_age};
use crate::formats::cgu::ir::character::{Career, Character, MULTI_CLASS, Person, SINGLE_CLASS};
use crate::formats::cgu::ir::ids::{
    Ability, AlignmentId, ClassId, Level, RaceId, Sex, SingleClass, SkillId, StatusId,
};
use crate::formats::cgu::ir::tables::Scores;
use crate::formats::cgu::syntax::fields::MAX_COINS;

const GOLD_PER_PLATINUM: f64 = 5.0;
pub(super) const MAX_AGE: i32 = 32_767;

impl Referee<'_> {
    pub(super) fn newcomer(
        &mut self,
        choice: &Choice,
        alignment: AlignmentId,
        rolls: &Scores,
        level: Level,
    ) -> Character {
        let (tables, class) = (self.tables, &self.tables.classes[choice.class]);
        let person = Person {
            abilities: choice.modified(rolls, tables),
            base_charisma: rolls[Ability::CHA],
            base_comeliness: rolls[Ability::COM],
            classes: class.components,
            race: choice.race.number(),
            alignment: alignment.number(),
            sex: choice.sex.number(),
            skill: self.roll(1, SkillId::all().count() as i32),
            ..Person::default()
        };
        let career = Career {
            status: StatusId::ALIVE.number(),
            spellbook: "N".into(),
            class_type: if choice.class.single().is_some() { SINGLE_CLASS } else { MULTI_CLASS }.into(),
            ..Career::default()
        };
        let mut character = Character { person, career };
        self.roll_body(&mut character.person, choice.race, choice.sex, choice.class);
        for bracket in tables.races[choice.race].brackets_reached(character.person.age) {
            choice.limits.change(&mut character.person.abilities, &tables.age_changes[bracket]);
        }
        self.roll_percentages(&mut character.person, class.singles());
        for (position, single) in class.singles().enumerate() {
            let held = level_held(tables, choice.race, single, level).unwrap_or(Level::FIRST);
            character.person.levels[position] = held.number();
            character.career.experience[position] = tables.progressions[single].experience[held].max(1);
            if single.trains_abilities() {
                for _ in 1..held.number() {
                    self.train(&mut character.person, &choice.limits);
                }
            }
        }
        self.fill_hit_points(&mut character);
        let level = character.person.levels.into_iter().max().unwrap_or(1);
        character.career.coins = self.coins(class.singles(), level);
        self.roll_psionics(&mut character.person, choice.race, rolls, level);
        character
    }

    /// Age, lifespan, height and weight.
    pub(super) fn roll_body(&mut self, person: &mut Person, race: RaceId, sex: Sex, class: ClassId) {
        let (age, physique) =
            (starting_age(self.tables, race, class), self.tables.races[race].physiques()[sex]);
        person.age = age.base.saturating_add(self.roll(age.dice, age.sides)).clamp(0, MAX_AGE);
        person.true_age = person.age;
        person.lifespan = self.lifespan(race).clamp(person.age, MAX_AGE);
        let height = physique.base_height.saturating_add(self.roll(1, physique.height_range)).clamp(12, 119);
        (person.height_feet, person.height_inches) = (height / 12, height % 12);
        person.weight =
            physique.base_weight.saturating_add(self.roll(1, physique.weight_range)).clamp(1, 999);
    }

    fn lifespan(&mut self, race: RaceId) -> i32 {
        let [.., old, venerable, end] = self.tables.races[race].age_brackets.map(|age| age.clamp(0, MAX_AGE));
        let Some(row) = self.roller.weighted(&self.book.lifespan, |row| row.weight.into()) else {
            return end;
        };
        let milestone = match row.from {
            Milestone::FirstOld => old,
            Milestone::LastOld => venerable - 1,
            Milestone::FirstVenerable => venerable,
            Milestone::LastVenerable => end - 1,
        };
        milestone + row.add.roll(self.roller)
    }

    /// Gives what the classes call for and the person lacks, and takes away the rest.
    pub(super) fn roll_percentages(
        &mut self,
        person: &mut Person,
        mut classes: impl Iterator<Item = SingleClass> + Clone,
    ) {
        let trains = classes.clone().any(SingleClass::trains_abilities);
        let is_exceptional = person.abilities[Ability::STR] == 18
            && classes.any(|class| self.book.has_exceptional_strength(class));
        for (percent, is_due) in [
            (&mut person.strength_percent, trains || is_exceptional),
            (&mut person.dexterity_percent, trains),
            (&mut person.constitution_percent, trains),
        ] {
            if !is_due {
                *percent = 0;
            } else if *percent == 0 {
                *percent = self.roll(1, 100);
            }
        }
    }

    fn coins(&mut self, classes: impl Iterator<Item = SingleClass>, level: i32) -> [i32; 5] {
        let richest = classes.map(|class| self.book.gold(class)).max_by_key(|roll| roll.most());
        let [base, step, power] = self.tables.settings.gold.map(|constant| constant.value().clamp(0.0, 10.0));
        let gained = f64::from(level - 1);
        let roll = richest.map_or(0, |roll| roll.roll(self.roller)).max(0);
        let worth = (f64::from(roll) * (base + step * gained + gained.powf(power.min(3.0)))).floor();
        // A record holds six digits of each coin.
        let platinum = ((worth - f64::from(MAX_COINS)) / GOLD_PER_PLATINUM).ceil().max(0.0);
        [platinum, worth - platinum * GOLD_PER_PLATINUM, 0.0, 0.0, 0.0]
            .map(|count| (count as i32).min(MAX_COINS))
    }
}
