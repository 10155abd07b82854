//! Each race's own rows, and how they agree with its classes.

use crate::diagnostic::{Quoted, Reporter, Rule, Severity};
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::ids::{Ability, ClassId, RaceId, Sex, SingleClass};
use crate::formats::cgu::ir::rows::{ClassRow, RaceRow, Row};
use crate::formats::cgu::rules::classes::UNPLAYABLE_CLASS;
use crate::formats::cgu::rules::experience::FALLING_SEQUENCE;
use crate::formats::cgu::rules::limits;

pub(crate) static LEVEL_LIMIT_CONFLICT: Rule = Rule {
    name: "level-limit-conflict",
    severity: Severity::Error,
    summary: "A race's class flag and its level limit disagree.",
    why: "A limit of 0 bars a class, so a character who is offered it can hold no level. A limit for a class \
          that is never offered is a warning.",
    bad: &[("corpus/cgu/DATA.CGU, from line 50", "0,99,99,99,99,99,23,99,99,99,15,17,23")],
    good: &[("corpus/cgu/DATA.CGU, from line 50", "6,99,99,99,99,99,23,99,99,99,15,17,23")],
};

pub(crate) static UNDERAGE_START: Rule = Rule {
    name: "underage-start",
    severity: Severity::Warning,
    summary: "A starting age can be below the race's first age bracket.",
    why: "Such a character is not yet a young adult. A dropped digit in the base is the usual cause.",
    bad: &[("corpus/cgu/DATA.CGU, from line 96", "50,5,6")],
    good: &[("corpus/cgu/DATA.CGU, from line 96", "95,5,6")],
};

pub(crate) static MINIMUM_DIFFERS_BY_SEX: Rule = Rule {
    name: "minimum-differs-by-sex",
    severity: Severity::Warning,
    summary: "A race's minimum for an ability differs between males and females.",
    why: "In the rules only maximums differ by sex.",
    bad: &[("corpus/cgu/DATA.CGU, from line 158", "6,7,9,3,8,3,-6")],
    good: &[("corpus/cgu/DATA.CGU, from line 158", "6,7,3,3,8,3,-6")],
};

pub(super) fn check(id: RaceId, data: &mut Data, reporter: &mut Reporter) {
    for sex in Sex::all() {
        let physique = data.tables.races[id].physiques()[sex];
        let low = (Row::Race(id, RaceRow::Minimums(sex)), physique.minimums);
        let high = (Row::Race(id, RaceRow::Maximums(sex)), physique.maximums);
        limits::scores(data, low, high, reporter);
    }
    minimums_by_sex(id, data, reporter);
    rising_brackets(id, data, reporter);
    for class in SingleClass::all() {
        level_limit(id, class, data, reporter);
    }
    for class in ClassId::all() {
        starting_age(id, class, data, reporter);
        within_reach(id, class, data, reporter);
    }
}

fn minimums_by_sex(id: RaceId, data: &Data, reporter: &mut Reporter) -> Option<()> {
    let spans = |sex| data.sound(Row::Race(id, RaceRow::Minimums(sex)));
    let (spans, race) = ([spans(Sex::MALE)?, spans(Sex::FEMALE)?], &data.tables.races[id]);
    for ability in Ability::all() {
        let (male, female) = (race.male.minimums[ability], race.female.minimums[ability]);
        if male != female {
            let (name, short) = (Quoted(&race.title.name), ability.short());
            let message =
                format!("the minimum {short} of {name} is {male} for males and {female} for females");
            // The listing has many a 3, so the higher number is the likelier slip.
            let [odd, other] =
                if male > female { spans } else { [spans[1], spans[0]] }.map(|row| row[ability.index()]);
            let other = reporter.place(other);
            reporter.add(&MINIMUM_DIFFERS_BY_SEX, odd, message).with_related(other, "the other sex");
        }
    }
    Some(())
}

fn rising_brackets(id: RaceId, data: &mut Data, reporter: &mut Reporter) -> Option<()> {
    let row = Row::Race(id, RaceRow::AgeBrackets);
    let (spans, ages) = (data.sound(row)?, data.tables.races[id].age_brackets);
    let at = ages.windows(2).position(|pair| pair[1] <= pair[0])?;
    let message = format!("{} must rise, but {} follows {}", row.label(&data.tables), ages[at + 1], ages[at]);
    reporter.add(&FALLING_SEQUENCE, spans[at + 1], message);
    data.spoil(row);
    Some(())
}

fn level_limit(id: RaceId, class: SingleClass, data: &Data, reporter: &mut Reporter) -> Option<()> {
    let (tables, span) = (&data.tables, data.sound(Row::Race(id, RaceRow::LevelLimits))?[class.index()]);
    let flag_of = |class: ClassId| {
        let (row, index) = Row::of_flag(id, class);
        Some(data.sound(row)?[index])
    };
    let has_components = |whole: ClassId| data.sound(Row::Class(whole, ClassRow::Components)).is_some();
    let uses_it = |whole: &ClassId| {
        *whole == class.into()
            || (has_components(*whole) && tables.classes[*whole].singles().any(|part| part == class))
    };
    let (race, name, limit) = (
        Quoted(tables.race_name(id)),
        Quoted(tables.class_name(class)),
        tables.races[id].level_limits[class],
    );
    match tables.classes_of(id).find(uses_it) {
        Some(user) if limit == 0 => {
            let flag = reporter.place(flag_of(user)?);
            let message = format!(
                "{race} may be {}, but its level limit as {name} is 0",
                Quoted(tables.class_name(user))
            );
            reporter
                .add(&LEVEL_LIMIT_CONFLICT, span, message)
                .with_related(flag, "allowed here")
                .with_help("give a limit, or clear the flag");
        }
        None if limit > 0 => {
            let flag = reporter.place(flag_of(class.into())?);
            data.sound(Row::Race(id, RaceRow::MultiClasses))?;
            reporter
                .add(
                    &LEVEL_LIMIT_CONFLICT,
                    span,
                    format!("{race} has a level limit of {limit} as {name}, but may not be one"),
                )
                .with_severity(Severity::Warning)
                .with_related(flag, "barred here")
                .with_help("set the flag, or make the limit 0");
        }
        _ => {}
    }
    Some(())
}

fn starting_age(id: RaceId, class: ClassId, data: &Data, reporter: &mut Reporter) -> Option<()> {
    let (tables, race) = (&data.tables, &data.tables.races[id]);
    let spans = data.sound(Row::Race(id, RaceRow::StartingAge(class)))?;
    let (brackets, roll) = (data.sound(Row::Race(id, RaceRow::AgeBrackets))?, race.starting_age(class)?);
    let (adult, least, most) = (race.age_brackets[0], roll.least(), roll.most());
    if least < adult && tables.offers(id, class) {
        let (name, class) = (Quoted(&race.title.name), Quoted(tables.class_name(class)));
        let message =
            format!("{name} starts as {class} at {least} to {most}, and is a young adult only from {adult}");
        let bracket = reporter.place(brackets[0]);
        reporter
            .add(&UNDERAGE_START, spans[0].to(spans[2]), message)
            .with_related(bracket, "the first age bracket");
    }
    Some(())
}

fn within_reach(id: RaceId, class: ClassId, data: &Data, reporter: &mut Reporter) -> Option<()> {
    let (tables, race, (flags, index)) = (&data.tables, &data.tables.races[id], Row::of_flag(id, class));
    if !race.allowed_classes[class] {
        return None;
    }
    let flag = data.sound(flags)?[index];
    let minimums = data.sound(Row::Class(class, ClassRow::Minimums))?;
    for sex in Sex::all() {
        data.sound(Row::Race(id, RaceRow::Maximums(sex)))
            .and(data.sound(Row::Race(id, RaceRow::Minimums(sex))))?;
    }
    let most = |ability: Ability| race.male.maximums[ability].max(race.female.maximums[ability]);
    let ability = Ability::all().find(|&ability| tables.classes[class].minimums[ability] > most(ability))?;
    let message = format!(
        "{} may be {}, which needs {} {}, but its maximum is {}",
        Quoted(&race.title.name),
        Quoted(tables.class_name(class)),
        ability.short(),
        tables.classes[class].minimums[ability],
        most(ability)
    );
    let minimum = reporter.place(minimums[ability.index()]);
    reporter
        .add(&UNPLAYABLE_CLASS, flag, message)
        .with_severity(Severity::Warning)
        .with_related(minimum, "the class's minimum");
    Some(())
}
