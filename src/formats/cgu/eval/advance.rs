//! The roster's commands that follow rules: experience, second careers and birthdays.

use crate::diagnostic::{Quoted, counted};
use crate::format::Refusal;
use crate::formats::cgu::eval::Referee;
use crate::formats::cgu::eval::book::Stock;
use crate::formats::cgu::eval::newcomer::MAX_AGE;
use crate::formats::cgu::ir::character::{Character, DUAL_CLASS, Person, SINGLE_CLASS};
use crate::formats::cgu::ir::ids::{Ability, ClassId, RaceId, SingleClass};
use crate::formats::cgu::link::names::List;

const LEVELS_BEFORE_A_BARD: std::ops::RangeInclusive<i32> = 5..=8;

fn refuse<T>(person: &Person, reason: String) -> Result<T, Refusal> {
    Err(Refusal(format!("{} {reason}", Quoted(&person.name))))
}

impl Referee<'_> {
    /// Shares out `points` and any new experience that was waiting. `shares` are percentages by class, in place of
    /// the record's. Where there are neither, a multi-class splits evenly, and a dual class gives all to its current
    /// class.
    pub fn award(&mut self, character: &mut Character, points: i32, shares: &[i32]) -> Result<(), Refusal> {
        let mut singles = self.link(&character.person).singles();
        let mut shares = shares.to_vec();
        if shares.is_empty()
            && let Some(play) = &character.career.play
        {
            singles.retain(|&(position, _)| play.experience_percentages[position] > 0);
            shares = singles.iter().map(|&(position, _)| play.experience_percentages[position]).collect();
            if singles.is_empty() {
                let reason = "has no class with a part of new experience; set `experience_percentages`";
                return refuse(&character.person, reason.to_owned());
            }
        } else if character.is_dual_class() && shares.len() <= 1 {
            singles.truncate(1);
        }
        if singles.is_empty() || (!shares.is_empty() && shares.len() != singles.len()) {
            return refuse(
                &character.person,
                format!("needs {}, one for each class", counted(singles.len(), "share")),
            );
        }
        let total = i64::from(points) + i64::from(std::mem::take(&mut character.career.new_experience));
        for (index, &single) in singles.iter().enumerate() {
            let gain = shares
                .get(index)
                .map_or(total / singles.len() as i64, |&percent| total * i64::from(percent) / 100);
            let earned =
                self.earn(character, single, i64::from(character.career.experience[single.0]) + gain);
            // An award never takes a level that the editor gave.
            let level = earned.max(character.person.level(single.0));
            self.keeping_wounds(character, |referee, character| {
                referee.reach_level(character, single, level)
            });
        }
        Ok(())
    }

    pub fn dual_class(&mut self, character: &mut Character, new: SingleClass) -> Result<(), Refusal> {
        let (person, rules) = (&character.person, &self.book.dual_class);
        let old = match self.link(person).singles()[..] {
            [(_, old)] if &*character.career.class_type == SINGLE_CLASS && old != new => old,
            [(_, old)] if old == new => return refuse(person, "has that class already".to_owned()),
            _ => return refuse(person, "has more than one class already".to_owned()),
        };
        if new == SingleClass::BARD {
            return refuse(
                person,
                "can become a bard only by way of fighter and thief; see `lorec roster bard`".to_owned(),
            );
        }
        if !self.link(person).race().is_some_and(|race| rules.races.contains(&Stock(race))) {
            return refuse(
                person,
                format!(
                    "is {}, who cannot take a second class",
                    Quoted(&List::Races.name(person.race, Some(self.tables)))
                ),
            );
        }
        for (class, least, verb) in [(old, rules.old_class, "leave"), (new, rules.new_class, "become")] {
            if let Some(low) = self
                .book
                .prime_abilities(class, self.tables)
                .into_iter()
                .find(|&prime| person.abilities[prime] < least)
            {
                let name = Quoted(self.tables.class_name(class));
                return refuse(
                    person,
                    format!(
                        "has {} {}, and needs {least} to {verb} {name}",
                        low.short(),
                        person.abilities[low]
                    ),
                );
            }
        }
        self.qualify(person, new)?;
        self.keeping_wounds(character, |referee, character| referee.begin_career(character, new));
        Ok(())
    }

    /// One step on the way: a fighter becomes a thief, and that thief a bard.
    pub fn towards_bard(&mut self, character: &mut Character) -> Result<(), Refusal> {
        let (person, is_dual) = (&character.person, character.is_dual_class());
        let next = match self.link(person).singles()[..] {
            _ if person.race != RaceId::HUMAN.number() => {
                return refuse(person, "is not human, and cannot become a bard".to_owned());
            }
            [(_, SingleClass::FIGHTER)] => SingleClass::THIEF,
            [(_, SingleClass::THIEF), (_, SingleClass::FIGHTER)] if is_dual => SingleClass::BARD,
            _ => {
                return refuse(
                    person,
                    "is neither a fighter nor a thief who was one, and cannot become a bard".to_owned(),
                );
            }
        };
        if !LEVELS_BEFORE_A_BARD.contains(&person.levels[0]) {
            return refuse(
                person,
                format!("is level {}, and the step towards bard is taken at levels 5 to 8", person.levels[0]),
            );
        }
        self.qualify(person, SingleClass::BARD)?;
        self.keeping_wounds(character, |referee, character| referee.begin_career(character, next));
        Ok(())
    }

    fn qualify(&self, person: &Person, single: SingleClass) -> Result<(), Refusal> {
        let (class, name) =
            (&self.tables.classes[ClassId::from(single)], Quoted(self.tables.class_name(single)));
        if let Some(low) = Ability::all().find(|&ability| person.abilities[ability] < class.minimums[ability])
        {
            return refuse(
                person,
                format!(
                    "has {} {}, and {name} needs {}",
                    low.short(),
                    person.abilities[low],
                    class.minimums[low]
                ),
            );
        }
        if self.link(person).alignment().is_some_and(|own| !class.allowed_alignments[own]) {
            let alignment = List::Alignments.name(person.alignment, Some(self.tables));
            return refuse(person, format!("is {}, which {name} may not be", Quoted(&alignment)));
        }
        Ok(())
    }

    fn begin_career(&mut self, character: &mut Character, class: SingleClass) {
        let is_cgu_bard = character.has_cgu_layout() && class == SingleClass::BARD;
        let Character { person, career } = character;
        // CGU can leave a level beside a class that is not there, and it must not become a former class's.
        if person.classes[1] == 0 {
            person.levels[1] = 0;
        }
        if let Some(play) = &mut career.play {
            play.experience_percentages = [play.experience_percentages[0], 0, 0];
        }
        for (list, first) in
            [(&mut person.classes, class.number()), (&mut person.levels, 1), (&mut career.experience, 1)]
        {
            *list = [first, list[0], list[1]];
        }
        career.hit_points.rotate_right(1);
        career.hit_points[0].clear();
        career.class_type = if is_cgu_bard { SINGLE_CLASS } else { DUAL_CLASS }.into();
        let classes = self.link(person).singles().into_iter().map(|(_, class)| class);
        self.roll_percentages(person, classes);
        self.fill_hit_points(character);
    }

    pub fn birthday(&mut self, character: &mut Character) {
        character.person.true_age = (character.person.true_age + 1).min(MAX_AGE);
        let age = (character.person.age + 1).min(MAX_AGE);
        self.keeping_wounds(character, |referee, character| referee.reach_age(character, age));
    }
}
