//! What levels and years do to a character.

use crate::formats::cgu::eval::Referee;
use crate::formats::cgu::eval::choices::Limits;
use crate::formats::cgu::ir::character::{Character, Person};
use crate::formats::cgu::ir::ids::{Ability, ClassId, Level, RaceId, Sex, SingleClass, StatusId};
use crate::formats::cgu::ir::rows::SCORE;
use crate::formats::cgu::ir::tables::{MAX_EXPERIENCE, Scores};
use crate::formats::cgu::syntax::fields::{CURRENT_HIT_POINTS, MAX_HIT_POINTS};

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

    pub(super) fn maximum_hit_points(&self, character: &Character) -> Option<i32> {
        character.maximum_hit_points(self.link(&character.person).singles().len())
    }

    /// Makes a change, and moves the current hit points with the maximum. Wounds stay, but a lower maximum alone
    /// never fells a character.
    pub(super) fn keeping_wounds<R>(
        &mut self,
        character: &mut Character,
        change: impl FnOnce(&mut Self, &mut Character) -> R,
    ) -> R {
        let before = self.maximum_hit_points(character);
        let result = change(self, character);
        if let (Some(before), Some(now)) = (before, self.maximum_hit_points(character))
            && let Some(play) = &mut character.career.play
        {
            // A maximum past what the current hit points can hold is no wound.
            let most = *CURRENT_HIT_POINTS.end();
            let moved = play.current_hit_points + now.min(most) - before.min(most);
            play.current_hit_points = moved.clamp(play.current_hit_points.min(1), most);
        }
        result
    }

    /// What a level's hit points are divided by before they are stored. CGU's layout stores them whole.
    fn shares(&self, character: &Character) -> i32 {
        if character.has_cgu_layout() || !character.is_multi_class() {
            return 1;
        }
        self.link(&character.person).singles().len().max(1) as i32
    }

    /// Gives each class one entry for each of its levels, rolling those that are missing.
    pub(super) fn fill_hit_points(&mut self, character: &mut Character) {
        let singles = self.link(&character.person).singles();
        let is_new = character.career.hit_points.iter().all(Vec::is_empty);
        for &(position, class) in &singles {
            // A second career gives nothing until it passes the first, but FRP counts all of a bard's levels.
            let mut earlier = 0;
            if character.is_dual_class() && !(position == 0 && character.is_cgu_bard()) {
                for &(former, _) in singles.iter().filter(|&&(at, _)| at > position) {
                    earlier = earlier.max(character.person.levels[former]);
                }
            }
            let levels = character.person.level(position).index() + 1;
            character.career.hit_points[position].truncate(levels);
            for level in Level::all().take(levels).skip(character.career.hit_points[position].len()) {
                let points =
                    if level.number() > earlier { self.hit_points(character, class, level) } else { 0 };
                character.career.hit_points[position].push(points);
            }
        }
        if is_new
            && character.is_multi_class()
            && singles.len() > 1
            && let Some(whole) = self.whole_class(&singles)
        {
            let least = self.tables.classes[whole].least_hit_points.clamp(0, MAX_HIT_POINTS)
                * character.hit_point_divisor(singles.len());
            let first_levels: i32 = character.career.hit_points.iter().filter_map(|list| list.first()).sum();
            if let Some(points) = character.career.hit_points[0].first_mut() {
                *points = (*points + (least - first_levels).max(0)).min(MAX_HIT_POINTS);
            }
        }
    }

    pub(super) fn hit_points(&mut self, character: &Character, class: SingleClass, level: Level) -> i32 {
        let (constitution, shares) = (character.person.abilities[Ability::CON], self.shares(character));
        let progression = &self.tables.progressions[class];
        if level.number() > progression.last_level_with_die {
            let fixed = progression.points_per_later_level.clamp(0, MAX_HIT_POINTS);
            return (fixed / shares).max(fixed.min(1));
        }
        let is_first = level == Level::FIRST;
        let least = if is_first && !character.is_multi_class() {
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
    pub(super) fn rebase_hit_points(&self, character: &mut Character, old_constitution: i32) {
        let (singles, shares) = (self.link(&character.person).singles(), self.shares(character));
        let Character { person, career } = character;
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
