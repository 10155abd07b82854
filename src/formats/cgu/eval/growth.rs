//! What levels and years do to a character.

use crate::formats::cgu::eval::Referee;
use crate::formats::cgu::eval::choices::Limits;
use crate::formats::cgu::ir::character::{Character, DUAL_CLASS, MULTI_CLASS, Person};
use crate::formats::cgu::ir::ids::{Ability, ClassId, Level, RaceId, Sex, SingleClass, StatusId};
use crate::formats::cgu::ir::rows::SCORE;
use crate::formats::cgu::ir::tables::{MAX_EXPERIENCE, Scores};
use crate::formats::cgu::syntax::fields::MAX_HIT_POINTS;

impl Limits {
    /// A change stops at a limit, and leaves alone a score that an editor has put beyond it.
    pub(super) fn change(&self, scores: &mut Scores, changes: &Scores) {
        for ability in Ability::all() {
            let score = scores[ability];
            let changed = score
                .saturating_add(changes[ability])
                .clamp(self.lowest[ability].min(score), self.highest[ability].max(score));
            scores[ability] = changed.clamp(*SCORE.start(), *SCORE.end());
        }
    }
}

impl Referee<'_> {
    pub(super) fn limits(&self, person: &Person) -> Limits {
        let references = self.link(person);
        let (race, sex) = (references.race().unwrap_or(RaceId::HUMAN), references.sex().unwrap_or(Sex::MALE));
        Limits::of(self.tables, race, sex, references.singles().into_iter().map(|(_, class)| class.into()))
    }

    /// The one class, or the multi-class, that is made of exactly these.
    pub(super) fn whole_class(&self, singles: &[(usize, SingleClass)]) -> Option<ClassId> {
        ClassId::all().find(|&class| {
            let own = self.tables.classes[class].singles();
            own.clone().count() == singles.len()
                && singles.iter().all(|(_, single)| own.clone().any(|part| part == *single))
        })
    }

    /// Gives each class one entry for each of its levels, rolling those that are missing.
    pub(super) fn fill_hit_points(&mut self, Character { person, career }: &mut Character) {
        let singles = self.link(person).singles();
        let shares = if &*career.class_type == MULTI_CLASS { singles.len() as i32 } else { 1 };
        let is_new = career.hit_points.iter().all(Vec::is_empty);
        for &(position, class) in &singles {
            // A second career gives nothing until it passes the first.
            let is_dual = &*career.class_type == DUAL_CLASS;
            let earlier = if is_dual { person.levels.iter().skip(position + 1).max() } else { None };
            let list = &mut career.hit_points[position];
            list.truncate(person.level(position).index() + 1);
            for level in Level::all().take(person.level(position).index() + 1).skip(list.len()) {
                let is_passed = earlier.is_none_or(|&earlier| level.number() > earlier);
                let constitution = person.abilities[Ability::CON];
                list.push(if is_passed { self.hit_points(class, level, constitution, shares) } else { 0 });
            }
        }
        if is_new
            && shares > 1
            && let Some(whole) = self.whole_class(&singles)
        {
            let first_levels: i32 = career.hit_points.iter().filter_map(|list| list.first()).sum();
            let shortfall =
                (self.tables.classes[whole].least_hit_points.min(MAX_HIT_POINTS) - first_levels).max(0);
            if let Some(points) = career.hit_points[0].first_mut() {
                *points += shortfall;
            }
        }
    }

    fn hit_points(&mut self, class: SingleClass, level: Level, constitution: i32, shares: i32) -> i32 {
        let progression = &self.tables.progressions[class];
        if level.number() > progression.last_level_with_die {
            let fixed = progression.points_per_later_level.clamp(0, MAX_HIT_POINTS);
            return (fixed / shares).max(fixed.min(1));
        }
        let is_first = level == Level::FIRST;
        let least = if is_first && shares == 1 {
            self.tables.classes[ClassId::from(class)].least_hit_points
        } else {
            0
        };
        let rolled = self
            .roll(if is_first { progression.dice_at_first_level } else { 1 }, progression.hit_die)
            .max(least);
        (rolled.saturating_add(progression.constitution_bonus(constitution)) / shares)
            .clamp(1, MAX_HIT_POINTS)
    }

    /// Hit points have the CON bonus built in, so they follow a change of CON.
    pub(super) fn rebase_hit_points(
        &self,
        Character { person, career }: &mut Character,
        old_constitution: i32,
    ) {
        let singles = self.link(person).singles();
        let shares = if &*career.class_type == MULTI_CLASS { singles.len() as i32 } else { 1 };
        for (position, class) in singles {
            let progression = &self.tables.progressions[class];
            let share =
                |constitution| progression.constitution_bonus(constitution).clamp(0, MAX_HIT_POINTS) / shares;
            let change = share(person.abilities[Ability::CON]) - share(old_constitution);
            let rolled =
                career.hit_points[position].iter_mut().take(progression.last_level_with_die.max(0) as usize);
            for points in rolled.filter(|points| **points > 0 && change != 0) {
                *points = (*points + change).clamp(1, MAX_HIT_POINTS);
            }
        }
    }

    /// A cavalier's gain for one level.
    pub(super) fn train(&mut self, person: &mut Person, limits: &Limits) {
        for (ability, percent) in [
            (Ability::STR, &mut person.strength_percent),
            (Ability::DEX, &mut person.dexterity_percent),
            (Ability::CON, &mut person.constitution_percent),
        ] {
            *percent += self.roll(2, 10);
            if *percent > 100 && person.abilities[ability] < limits.highest[ability].min(18) {
                person.abilities[ability] += 1;
                *percent -= 100;
            }
            *percent = (*percent).min(100);
        }
    }

    /// Sets a level, with the hit points and the training that go with it.
    pub(super) fn reach_level(
        &mut self,
        character: &mut Character,
        (position, class): (usize, SingleClass),
        level: Level,
    ) {
        let (before, constitution) =
            (character.person.level(position), character.person.abilities[Ability::CON]);
        if class.trains_abilities() {
            let limits = self.limits(&character.person);
            for _ in before.number()..level.number() {
                self.train(&mut character.person, &limits);
            }
            self.rebase_hit_points(character, constitution);
        }
        character.person.levels[position] = level.number();
        self.fill_hit_points(character);
    }

    /// Sets experience, and gives the level that it earns within the race's limit.
    pub(super) fn earn(
        &self,
        character: &mut Character,
        (position, class): (usize, SingleClass),
        experience: i64,
    ) -> Level {
        let experience = experience.clamp(1, MAX_EXPERIENCE.into()) as i32;
        character.career.experience[position] = experience;
        // The editor allows a class that the race is barred from, and a limit of 0 would hold it at level 1.
        let limit =
            self.link(&character.person).race().map(|race| self.tables.races[race].level_limits[class]);
        self.tables.progressions[class]
            .level_for(experience)
            .min(Level::nearest(limit.filter(|&limit| limit > 0).unwrap_or(99)))
    }

    /// Sets an age, with the changes of the brackets that are entered or left, and death past the lifespan.
    pub(super) fn reach_age(&mut self, character: &mut Character, age: i32) {
        let (limits, person) = (self.limits(&character.person), &mut character.person);
        let constitution = person.abilities[Ability::CON];
        if let Some(race) = self.link(person).race().map(|race| &self.tables.races[race]) {
            let (younger, direction) = (age.min(person.age), (age - person.age).signum());
            for bracket in race
                .brackets_reached(age.max(person.age))
                .filter(|bracket| race.age_brackets[bracket.index()] > younger)
            {
                limits.change(
                    &mut person.abilities,
                    &self.tables.age_changes[bracket].map(|change| change.saturating_mul(direction)),
                );
            }
        }
        person.age = age;
        if age > person.lifespan && character.career.status == StatusId::ALIVE.number() {
            character.career.status = StatusId::DEAD.number();
        }
        self.rebase_hit_points(character, constitution);
    }
}
