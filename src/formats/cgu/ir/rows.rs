//! The rows of `DATA.CGU`: their order, their names, and where in the tables each value belongs.

use std::ops::RangeInclusive;

use crate::diagnostic::printable;
use crate::formats::cgu::ir::ids::{
    Ability, AgeBracket, AlignmentId, ClassId, CoinId, MajorId, Method, MinorId, ModeId, RaceId, Sex,
    SingleClass, SkillId, StatusId,
};
use crate::formats::cgu::ir::tables::{AgeRoll, Class, MAX_EXPERIENCE, MenuItem, Progression, Race, Tables};
use crate::ir::{Decimal, Text};

pub(crate) const FORM_LINES: usize = 46;
pub(crate) const FORM_WIDTH: usize = 80;
pub(crate) const LEVELS_PER_ROW: usize = 5;
pub(crate) const SCORE: RangeInclusive<i32> = -9..=25;
const SCORE_CHANGE: RangeInclusive<i32> = -25..=25;

/// What the manual's listing puts on one line, or the whole print form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Row {
    Colours,
    Minimums(Method),
    StartingLevels,
    AbilityDice(SingleClass),
    Ability(Ability),
    Race(RaceId, RaceRow),
    Class(ClassId, ClassRow),
    Alignment(AlignmentId),
    Progression(SingleClass, ProgressionRow),
    Skill(SkillId),
    AgeChanges(AgeBracket),
    Minor(MinorId),
    Major(MajorId),
    Attack(ModeId),
    Defence(ModeId),
    Form,
    Coin(CoinId),
    Status(StatusId),
    Gold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RaceRow {
    Title,
    SingleClasses,
    MultiClasses,
    Modifiers,
    Maximums(Sex),
    Minimums(Sex),
    AgeBrackets,
    StartingAge(ClassId),
    LevelLimits,
    Size(Sex),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ClassRow {
    Title,
    Minimums,
    Maximums,
    Alignments,
    Components,
    LeastHitPoints,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ProgressionRow {
    /// Which five levels, from 0.
    Experience(usize),
    HitDice,
    ConstitutionBonuses,
}

/// The manual promises a starting age for every class, and lists one for each single class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AgeRows {
    SingleClasses,
    AllClasses,
}

/// A value's place in the tables, with what it may be.
pub(crate) enum Cell<'t> {
    Whole(&'t mut i32, RangeInclusive<i32>),
    Fraction(&'t mut Decimal, RangeInclusive<i32>),
    Flag(&'t mut bool),
    Name(&'t mut Text),
}

impl Row {
    /// In the order of the file.
    pub fn all(ages: AgeRows) -> Vec<Self> {
        let mut rows = vec![Self::Colours];
        rows.extend(Method::all().map(Self::Minimums).chain([Self::StartingLevels]));
        rows.extend(SingleClass::all().map(Self::AbilityDice).chain(Ability::all().map(Self::Ability)));
        rows.extend(RaceId::all().flat_map(|race| Self::of_race(race, ages)));
        rows.extend(ClassId::all().flat_map(Self::of_class).chain(AlignmentId::all().map(Self::Alignment)));
        rows.extend(SingleClass::all().flat_map(Self::of_progression));
        rows.extend(SkillId::all().map(Self::Skill).chain(AgeBracket::all().map(Self::AgeChanges)));
        rows.extend(MinorId::all().map(Self::Minor).chain(MajorId::all().map(Self::Major)));
        rows.extend(ModeId::all().map(Self::Attack).chain(ModeId::all().map(Self::Defence)));
        rows.push(Self::Form);
        rows.extend(CoinId::all().map(Self::Coin).chain(StatusId::all().map(Self::Status)));
        rows.push(Self::Gold);
        rows
    }

    pub fn of_race(race: RaceId, ages: AgeRows) -> impl Iterator<Item = Self> {
        use RaceRow::*;
        let has_age = move |class: &ClassId| ages == AgeRows::AllClasses || class.single().is_some();
        [Title, SingleClasses, MultiClasses, Modifiers]
            .into_iter()
            .chain(Sex::all().flat_map(|sex| [Maximums(sex), Minimums(sex)]))
            .chain([AgeBrackets])
            .chain(ClassId::all().filter(has_age).map(StartingAge))
            .chain([LevelLimits])
            .chain(Sex::all().map(Size))
            .map(move |part| Self::Race(race, part))
    }

    pub fn of_class(class: ClassId) -> impl Iterator<Item = Self> {
        use ClassRow::*;
        let parts = [Title, Minimums, Maximums, Alignments, Components, LeastHitPoints];
        parts.into_iter().map(move |part| Self::Class(class, part))
    }

    pub fn of_progression(class: SingleClass) -> impl Iterator<Item = Self> {
        use ProgressionRow::*;
        (0..5)
            .map(Experience)
            .chain([HitDice, ConstitutionBonuses])
            .map(move |part| Self::Progression(class, part))
    }

    /// The kind and the name of the entity that begins with this row, if one does.
    pub fn entity(self, tables: &Tables) -> Option<(&'static str, &str)> {
        Some(match self {
            Self::Colours => ("settings", "settings"),
            Self::Ability(id) => ("ability", &tables.abilities[id]),
            Self::Race(id, RaceRow::Title) => ("race", tables.race_name(id)),
            Self::Class(id, ClassRow::Title) => ("class", tables.class_name(id)),
            Self::Alignment(id) => ("alignment", &tables.alignments[id].name),
            Self::Skill(id) => ("skill", &tables.skills[id]),
            Self::AgeChanges(id) => ("age_bracket", id.word()),
            Self::Minor(id) => ("minor_discipline", &tables.minor_disciplines[id]),
            Self::Major(id) => ("major_discipline", &tables.major_disciplines[id]),
            Self::Attack(id) => ("attack_mode", &tables.attack_modes[id].name),
            Self::Defence(id) => ("defence_mode", &tables.defence_modes[id].name),
            Self::Form => ("print_form", "print form"),
            Self::Coin(id) => ("coin", &tables.coins[id]),
            Self::Status(id) => ("status", &tables.statuses[id]),
            _ => return None,
        })
    }

    /// The rows of the entity that begins with this one.
    pub fn entity_rows(self, ages: AgeRows) -> Vec<Self> {
        let mut rows = Vec::new();
        match self {
            Self::Colours => {
                rows.push(self);
                rows.extend(Method::all().map(Self::Minimums));
                rows.extend([Self::StartingLevels, Self::Gold]);
            }
            Self::Race(id, _) => rows.extend(Self::of_race(id, ages)),
            Self::Class(id, _) => {
                rows.extend(Self::of_class(id));
                if let Some(single) = id.single() {
                    rows.extend(Self::of_progression(single));
                    rows.push(Self::AbilityDice(single));
                }
            }
            _ => rows.push(self),
        }
        rows
    }

    /// The row, and the place in it, of the flag that lets a race take a class.
    pub fn of_flag(race: RaceId, class: ClassId) -> (Self, usize) {
        let part = if class.single().is_some() { RaceRow::SingleClasses } else { RaceRow::MultiClasses };
        (Self::Race(race, part), class.index() % 13)
    }

    /// Reading, writing and counting all go through this, so they cannot disagree.
    pub fn cells(self, tables: &mut Tables) -> Vec<Cell<'_>> {
        let settings = &mut tables.settings;
        match self {
            Self::Colours => wholes(&mut settings.colours, 0..=15),
            Self::Minimums(method) => wholes(&mut settings.minimums[method], 3..=18),
            Self::StartingLevels => wholes(&mut settings.starting_levels, 1..=25),
            Self::AbilityDice(class) => wholes(&mut tables.progressions[class].ability_dice, 3..=24),
            Self::Ability(id) => vec![Cell::Name(&mut tables.abilities[id])],
            Self::Race(id, part) => part.cells(&mut tables.races[id]),
            Self::Class(id, part) => part.cells(&mut tables.classes[id]),
            Self::Alignment(id) => title(&mut tables.alignments[id]),
            Self::Progression(id, part) => part.cells(&mut tables.progressions[id]),
            Self::Skill(id) => vec![Cell::Name(&mut tables.skills[id])],
            Self::AgeChanges(bracket) => wholes(&mut tables.age_changes[bracket], SCORE_CHANGE),
            Self::Minor(id) => vec![Cell::Name(&mut tables.minor_disciplines[id])],
            Self::Major(id) => vec![Cell::Name(&mut tables.major_disciplines[id])],
            Self::Attack(id) => title(&mut tables.attack_modes[id]),
            Self::Defence(id) => title(&mut tables.defence_modes[id]),
            Self::Form => Vec::new(),
            Self::Coin(id) => vec![Cell::Name(&mut tables.coins[id])],
            Self::Status(id) => vec![Cell::Name(&mut tables.statuses[id])],
            Self::Gold => settings
                .gold
                .iter_mut()
                .zip([10, 10, 3])
                .map(|(value, most)| Cell::Fraction(value, 0..=most))
                .collect(),
        }
    }

    /// A plural phrase, such as "ELF male minimums".
    pub fn label(self, tables: &Tables) -> String {
        let named = |name: &str, noun: &str, number: i32| {
            if name.trim().is_empty() {
                format!("{noun} {number}")
            } else {
                printable(name).chars().take(40).collect()
            }
        };
        let class = |id: ClassId| named(tables.class_name(id), "class", id.number());
        let names = |list: &str, number: i32| format!("{list} (entry {number})");
        match self {
            Self::Colours => "the colours".to_owned(),
            Self::Minimums(method) => format!("method {} minimums", method.number()),
            Self::StartingLevels => "the starting levels".to_owned(),
            Self::AbilityDice(id) => format!("{} method 5 dice", class(id.into())),
            Self::Ability(id) => names("ability names", id.number()),
            Self::Race(id, part) => {
                let part = match part {
                    RaceRow::Title => "name and hot key".to_owned(),
                    RaceRow::SingleClasses => "single class flags".to_owned(),
                    RaceRow::MultiClasses => "multi-class flags".to_owned(),
                    RaceRow::Modifiers => "ability modifiers".to_owned(),
                    RaceRow::Maximums(sex) => format!("{} maximums", sex.word()),
                    RaceRow::Minimums(sex) => format!("{} minimums", sex.word()),
                    RaceRow::AgeBrackets => "age brackets".to_owned(),
                    RaceRow::StartingAge(id) => format!("{} starting age figures", class(id)),
                    RaceRow::LevelLimits => "level limits".to_owned(),
                    RaceRow::Size(sex) => format!("{} height and weight figures", sex.word()),
                };
                format!("{} {part}", named(tables.race_name(id), "race", id.number()))
            }
            Self::Class(id, part) => {
                let part = match part {
                    ClassRow::Title => "name and hot key",
                    ClassRow::Minimums => "minimums",
                    ClassRow::Maximums => "maximums",
                    ClassRow::Alignments => "alignment flags",
                    ClassRow::Components => "components",
                    ClassRow::LeastHitPoints => "least hit points",
                };
                format!("{} {part}", class(id))
            }
            Self::Alignment(id) => names("alignments", id.number()),
            Self::Progression(id, ProgressionRow::Experience(row)) => {
                let first = row * LEVELS_PER_ROW + 1;
                format!("{} experience points for levels {first} to {}", class(id.into()), first + 4)
            }
            Self::Progression(id, ProgressionRow::HitDice) => format!("{} hit dice", class(id.into())),
            Self::Progression(id, ProgressionRow::ConstitutionBonuses) => {
                format!("{} CON bonuses", class(id.into()))
            }
            Self::Skill(id) => names("secondary skills", id.number()),
            Self::AgeChanges(bracket) => format!("{} ability changes", bracket.word()),
            Self::Minor(id) => names("minor disciplines", id.number()),
            Self::Major(id) => names("major disciplines", id.number()),
            Self::Attack(id) => names("attack modes", id.number()),
            Self::Defence(id) => names("defence modes", id.number()),
            Self::Form => "the print form's lines".to_owned(),
            Self::Coin(id) => names("coin names", id.number()),
            Self::Status(id) => names("status names", id.number()),
            Self::Gold => "the gold constants".to_owned(),
        }
    }
}

impl RaceRow {
    fn cells(self, race: &mut Race) -> Vec<Cell<'_>> {
        let of_sex = |sex: Sex, male, female| if sex == Sex::MALE { male } else { female };
        match self {
            Self::Title => title(&mut race.title),
            Self::SingleClasses => race.allowed_classes.iter_mut().take(13).map(Cell::Flag).collect(),
            Self::MultiClasses => race.allowed_classes.iter_mut().skip(13).map(Cell::Flag).collect(),
            Self::Modifiers => wholes(&mut race.modifiers, SCORE_CHANGE),
            Self::Maximums(sex) => wholes(&mut of_sex(sex, &mut race.male, &mut race.female).maximums, SCORE),
            Self::Minimums(sex) => wholes(&mut of_sex(sex, &mut race.male, &mut race.female).minimums, SCORE),
            Self::AgeBrackets => wholes(&mut race.age_brackets, 0..=32_767),
            Self::StartingAge(class) => {
                let ages = match class.single() {
                    Some(_) => &mut race.starting_ages,
                    None => race.multi_class_ages.get_or_insert_default(),
                };
                let AgeRoll { base, dice, sides } = &mut ages[class.index() % 13];
                vec![Cell::Whole(base, 0..=20_000), Cell::Whole(dice, 1..=100), Cell::Whole(sides, 1..=100)]
            }
            Self::LevelLimits => wholes(&mut race.level_limits, 0..=99),
            Self::Size(sex) => {
                let physique = of_sex(sex, &mut race.male, &mut race.female);
                vec![
                    Cell::Whole(&mut physique.base_height, 0..=119),
                    Cell::Whole(&mut physique.base_weight, 0..=999),
                    Cell::Whole(&mut physique.height_range, 1..=119),
                    Cell::Whole(&mut physique.weight_range, 1..=999),
                ]
            }
        }
    }
}

impl ClassRow {
    fn cells(self, class: &mut Class) -> Vec<Cell<'_>> {
        match self {
            Self::Title => title(&mut class.title),
            Self::Minimums => wholes(&mut class.minimums, SCORE),
            Self::Maximums => wholes(&mut class.maximums, SCORE),
            Self::Alignments => class.allowed_alignments.iter_mut().map(Cell::Flag).collect(),
            Self::Components => wholes(&mut class.components, 0..=13),
            Self::LeastHitPoints => vec![Cell::Whole(&mut class.least_hit_points, 0..=99)],
        }
    }
}

impl ProgressionRow {
    fn cells(self, progression: &mut Progression) -> Vec<Cell<'_>> {
        match self {
            Self::Experience(row) => {
                let levels = progression.experience.chunks_mut(LEVELS_PER_ROW).nth(row);
                wholes(levels.unwrap_or_default(), 0..=MAX_EXPERIENCE)
            }
            Self::HitDice => vec![
                Cell::Whole(&mut progression.hit_die, 1..=99),
                Cell::Whole(&mut progression.dice_at_first_level, 1..=99),
                Cell::Whole(&mut progression.last_level_with_die, 1..=99),
                Cell::Whole(&mut progression.points_per_later_level, 0..=99),
            ],
            Self::ConstitutionBonuses => wholes(&mut progression.constitution_bonuses, 0..=99),
        }
    }
}

fn wholes(values: &mut [i32], range: RangeInclusive<i32>) -> Vec<Cell<'_>> {
    values.iter_mut().map(|value| Cell::Whole(value, range.clone())).collect()
}

fn title(item: &mut MenuItem) -> Vec<Cell<'_>> {
    vec![Cell::Name(&mut item.name), Cell::Name(&mut item.hot_key)]
}
