//! Which races, classes and sexes go together, and which rolls qualify for them.

use std::array::from_fn;

use crate::diagnostic::Quoted;
use crate::dice::Roller;
use crate::formats::cgu::eval::book::Book;
use crate::formats::cgu::eval::generate::Request;
use crate::formats::cgu::eval::scores::Rolling;
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::ids::{Ability, AlignmentId, ClassId, Level, RaceId, Sex, SingleClass};
use crate::formats::cgu::ir::rows::{ProgressionRow, RaceRow, Row};
use crate::formats::cgu::ir::tables::{AgeRoll, Scores, Tables};

const LOWEST_ROLL: i32 = 3;
const HIGHEST_ROLL: i32 = 18;

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub race: RaceId,
    pub class: ClassId,
    pub sex: Sex,
    pub alignments: Vec<AlignmentId>,
    pub limits: Limits,
    /// What may be rolled for each ability, before the race's modifiers.
    lowest_rolls: Scores,
    highest_rolls: Scores,
    primes: Vec<Ability>,
    pub(super) is_underage: bool,
}

/// What a character's scores must stay within.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub lowest: Scores,
    pub highest: Scores,
}

impl Limits {
    pub fn of(
        tables: &Tables,
        race: RaceId,
        sex: Sex,
        classes: impl Iterator<Item = ClassId> + Clone,
    ) -> Self {
        let physique = tables.races[race].physiques()[sex];
        let classes = || classes.clone().map(|class| &tables.classes[class]);
        Self {
            lowest: from_fn(|at| {
                classes().map(|class| class.minimums[at]).fold(physique.minimums[at], i32::max)
            }),
            // A class's 18 means "no limit", and does not take a racial 19 away.
            highest: from_fn(|at| {
                classes()
                    .map(|class| class.maximums[at])
                    .filter(|&most| most < HIGHEST_ROLL)
                    .fold(physique.maximums[at], i32::min)
            }),
        }
    }
}

/// Why a race, a class and a sex do not go together. A later variant says more about a request.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Obstacle {
    Barred(String),
    Method(String),
    Spoiled(String),
    Unmet(String),
}

impl Obstacle {
    pub fn into_reason(self) -> String {
        let (Self::Barred(reason) | Self::Method(reason) | Self::Spoiled(reason) | Self::Unmet(reason)) =
            self;
        reason
    }
}

impl Choice {
    pub(super) fn new(
        (race, class, sex): (RaceId, ClassId, Sex),
        data: &Data,
        book: &Book,
        request: &Request,
    ) -> Result<Self, Obstacle> {
        let (tables, rolling) = (&data.tables, Rolling::from(request.method));
        let (race_name, class_name) = (Quoted(tables.race_name(race)), Quoted(tables.class_name(class)));
        if !tables.races[race].allowed_classes[class] {
            return Err(Obstacle::Barred(format!("{race_name} may not be {class_name}")));
        }
        if rolling == Rolling::ClassDice && (race != RaceId::HUMAN || class.single().is_none()) {
            return Err(Obstacle::Method(format!(
                "method 5 rolls only single classes for {}",
                Quoted(tables.race_name(RaceId::HUMAN))
            )));
        }
        if let Some(row) = rows_used(race, class, sex, rolling, tables).find(|&row| data.sound(row).is_none())
        {
            return Err(Obstacle::Spoiled(format!("{} have an error", row.label(tables))));
        }
        let singles = tables.classes[class].singles();
        let levels_from = |wanted| {
            singles.clone().map(|single| level_held(tables, race, single, wanted)).collect::<Option<Vec<_>>>()
        };
        let highest =
            levels_from(request.level.unwrap_or(Level::FIRST)).and_then(|levels| levels.into_iter().max());
        if highest.is_none() || request.level.is_some_and(|wanted| highest != Some(wanted)) {
            let level = request.level.unwrap_or(Level::FIRST).number();
            return Err(Obstacle::Unmet(format!("{race_name} cannot hold level {level} as {class_name}")));
        }
        let family = singles.clone().map(ClassId::from).chain([class]);
        let is_open = |&alignment: &AlignmentId| {
            family.clone().all(|own| tables.classes[own].allowed_alignments[alignment])
        };
        let alignments: Vec<_> = AlignmentId::all()
            .filter(|&own| request.alignment.is_none_or(|wanted| wanted == own))
            .filter(is_open)
            .collect();
        if alignments.is_empty() {
            let wanted = request.alignment.map_or("any alignment".to_owned(), |wanted| {
                Quoted(&tables.alignments[wanted].name).to_string()
            });
            return Err(Obstacle::Unmet(format!("{class_name} may not be {wanted}")));
        }
        let (limits, own) = (Limits::of(tables, race, sex, family), &tables.races[race]);
        let lowest_rolls = from_fn(|at| (limits.lowest[at] - own.modifiers[at]).max(LOWEST_ROLL));
        // A score above the race's maximum is cut, and one above the class's disqualifies.
        let is_cut = |at: usize| limits.highest[at] == own.physiques()[sex].maximums[at];
        let highest_rolls = from_fn(|at| {
            if is_cut(at) { HIGHEST_ROLL } else { (limits.highest[at] - own.modifiers[at]).min(HIGHEST_ROLL) }
        });
        let is_beyond =
            |&at: &Ability| limits.lowest[at] > limits.highest[at] || lowest_rolls[at] > highest_rolls[at];
        if let Some(ability) = Ability::all().find(is_beyond) {
            let (sex, short, least) = (sex.word(), ability.short(), limits.lowest[ability]);
            return Err(Obstacle::Unmet(format!(
                "{class_name} needs {short} {least}, which no {sex} {race_name} can have"
            )));
        }
        let primes = singles
            .flat_map(|single| book.prime_abilities(single, tables))
            .filter(|&prime| prime != Ability::COM)
            .collect();
        let is_underage = starting_age(tables, race, class).least() < own.age_brackets[0];
        Ok(Self { race, class, sex, alignments, limits, lowest_rolls, highest_rolls, primes, is_underage })
    }

    fn takes(&self, ability: Ability, roll: i32) -> bool {
        (self.lowest_rolls[ability]..=self.highest_rolls[ability]).contains(&roll)
    }

    pub fn accepts(&self, rolls: &Scores) -> bool {
        Ability::all().all(|ability| self.takes(ability, rolls[ability]))
    }

    /// Method 5 lifts and lowers scores to what the class needs.
    pub fn forced(&self, rolls: &Scores) -> Scores {
        from_fn(|at| rolls[at].clamp(self.lowest_rolls[at], self.highest_rolls[at]))
    }

    /// An order of the first six rolls that qualifies, with the best ones on the prime abilities.
    pub(super) fn arranged(&self, rolls: &Scores, roller: &mut Roller) -> Option<Scores> {
        let mut order: [Ability; 6] =
            [Ability::STR, Ability::INT, Ability::WIS, Ability::DEX, Ability::CON, Ability::CHA];
        roller.shuffle(&mut order);
        // Giving the lowest roll that fits to the ability with the lowest ceiling fails only if all orders do.
        order.sort_by_key(|&ability| self.highest_rolls[ability]);
        let mut unused: [Option<i32>; 6] = from_fn(|at| Some(rolls[at]));
        unused.sort_unstable();
        let mut scores = *rolls;
        for ability in order {
            scores[ability] =
                unused.iter_mut().find(|roll| roll.is_some_and(|roll| self.takes(ability, roll)))?.take()?;
        }
        for &prime in &self.primes {
            for other in order.into_iter().filter(|other| !self.primes.contains(other)) {
                if scores[other] > scores[prime]
                    && self.takes(prime, scores[other])
                    && self.takes(other, scores[prime])
                {
                    scores.swap(prime.index(), other.index());
                }
            }
        }
        self.accepts(&scores).then_some(scores)
    }

    /// The abilities that `modified` cuts, each with what is left.
    pub fn cuts(&self, rolls: &Scores, tables: &Tables) -> impl Iterator<Item = (Ability, i32)> {
        let is_cut =
            |&at: &Ability| rolls[at] + tables.races[self.race].modifiers[at] > self.limits.highest[at];
        Ability::all().filter(is_cut).map(|at| (at, self.limits.highest[at])).collect::<Vec<_>>().into_iter()
    }

    /// With the race's modifiers, and cut to its maximums.
    pub fn modified(&self, rolls: &Scores, tables: &Tables) -> Scores {
        from_fn(|at| (rolls[at] + tables.races[self.race].modifiers[at]).min(self.limits.highest[at]))
    }
}

fn rows_used(
    race: RaceId,
    class: ClassId,
    sex: Sex,
    rolling: Rolling,
    tables: &Tables,
) -> impl Iterator<Item = Row> {
    use RaceRow::*;
    let own_age = tables.races[race].starting_age(class).is_some().then_some(StartingAge(class));
    let of_race = [Modifiers, Maximums(sex), Minimums(sex), AgeBrackets, LevelLimits, Size(sex)]
        .into_iter()
        .chain(own_age);
    let of_single = move |single: SingleClass| {
        let progression = [ProgressionRow::HitDice, ProgressionRow::ConstitutionBonuses]
            .map(|part| Row::Progression(single, part));
        let dice = (rolling == Rolling::ClassDice).then_some(Row::AbilityDice(single));
        Row::of_class(single.into())
            .chain(progression)
            .chain(dice)
            .chain([Row::Race(race, StartingAge(single.into()))])
    };
    [Row::of_flag(race, class).0]
        .into_iter()
        .chain(of_race.map(move |part| Row::Race(race, part)))
        .chain(Row::of_class(class))
        .chain(tables.classes[class].singles().flat_map(of_single))
}

/// The highest level up to `wanted` that the race's limit and the experience table allow.
pub(super) fn level_held(tables: &Tables, race: RaceId, class: SingleClass, wanted: Level) -> Option<Level> {
    let most = wanted.number().min(tables.races[race].level_limits[class]);
    Level::all().rfind(|&level| level.number() <= most && tables.progressions[class].can_hold(level))
}

/// A multi-class without a row of its own starts at the greatest age that a component can roll.
pub(super) fn starting_age(tables: &Tables, race: RaceId, class: ClassId) -> AgeRoll {
    let race = &tables.races[race];
    race.starting_age(class).unwrap_or_else(|| {
        let oldest = tables.classes[class].singles().map(|single| race.starting_ages[single].most()).max();
        AgeRoll { base: oldest.unwrap_or(0), dice: 0, sides: 1 }
    })
}
