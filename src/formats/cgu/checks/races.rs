use crate::diagnostic::{Quoted, Reporter, Severity};
use crate::formats::cgu::data::Data;
use crate::formats::cgu::data::rows::{ClassRow, RaceRow, Row};
use crate::formats::cgu::ids::{Ability, ClassId, RaceId, Sex, SingleClass};
use crate::formats::cgu::rules::{
    FALLING_SEQUENCE, LEVEL_LIMIT_CONFLICT, MINIMUM_DIFFERS_BY_SEX, UNDERAGE_START, UNPLAYABLE_CLASS,
};

pub(super) fn check(id: RaceId, data: &mut Data, reporter: &mut Reporter) {
    for sex in Sex::all() {
        let physique = data.tables.races[id].physiques()[sex];
        let low = (Row::Race(id, RaceRow::Minimums(sex)), physique.minimums);
        let high = (Row::Race(id, RaceRow::Maximums(sex)), physique.maximums);
        super::limits(data, low, high, reporter);
    }
    minimums_by_sex(id, data, reporter);
    rising_brackets(id, data, reporter);
    SingleClass::all().for_each(|class| _ = level_limit(id, class, data, reporter));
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
    let flag = data.sound(flags).filter(|_| race.allowed_classes[class])?[index];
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
