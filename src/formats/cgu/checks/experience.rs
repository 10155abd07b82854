use crate::diagnostic::{Quoted, Reporter, Severity};
use crate::formats::cgu::data::Data;
use crate::formats::cgu::data::rows::{LEVELS_PER_ROW, ProgressionRow, Row};
use crate::formats::cgu::ids::SingleClass;
use crate::formats::cgu::rules::{FALLING_SEQUENCE, UNEVEN_EXPERIENCE, UNREACHABLE_LEVEL};
use crate::source::Span;

/// Every sound table without a cap rises by one step from this level on.
const FIRST_EVEN_LEVEL: usize = 13;

pub(super) fn check(class: SingleClass, data: &Data, reporter: &mut Reporter) {
    table(class, data, reporter);
    constitution_bonuses(class, data, reporter);
}

fn table(class: SingleClass, data: &Data, reporter: &mut Reporter) -> Option<()> {
    let row = |row| data.sound(Row::Progression(class, ProgressionRow::Experience(row)));
    let spans: Vec<Span> = (0..5).map(row).collect::<Option<Vec<_>>>()?.concat();
    let (progression, name) = (&data.tables.progressions[class], Quoted(data.tables.class_name(class)));
    let (needed, last) =
        (|level: usize| progression.experience[level - 1], progression.last_level().index() + 1);
    let step = |level: usize| needed(level) - needed(level - 1);
    if needed(1) > 1 {
        let message =
            format!("{name} needs {} experience points for level 1, and characters start with 1", needed(1));
        reporter.add(&UNREACHABLE_LEVEL, spans[0], message);
    }
    if let Some(level) = (2..=25).find(|&level| step(level) < 0) {
        let message = format!(
            "{name} needs {} for level {level}, less than the {} for level {}",
            needed(level),
            needed(level - 1),
            level - 1
        );
        reporter.add(&FALLING_SEQUENCE, spans[level - 1], message);
    } else if let Some(level) = (2..=last).find(|&level| step(level) == 0) {
        let (first, top) = (level - 1, (level..=last).take_while(|&level| step(level) == 0).last()?);
        let message = format!(
            "{name} levels {first} to {top} all need {}, so only level {top} can be held",
            needed(level)
        );
        reporter
            .add(&UNREACHABLE_LEVEL, spans[level - 1], message)
            .with_note("equal values mark a cap only at the end of a table");
    } else if last == 25 {
        // The last row decides, because one slip can repeat through more levels than stay right.
        let late = || (26 - LEVELS_PER_ROW..=25).map(step);
        let usual = late().find(|&one| late().filter(|&other| other == one).count() >= 3)?;
        let odd: Vec<usize> = (FIRST_EVEN_LEVEL..=25).filter(|&level| step(level) != usual).collect();
        let level = *odd.first()?;
        let changes = odd.iter().skip(1).filter(|&&later| step(later) != step(later - 1));
        let changes: Vec<_> = changes
            .map(|&later| (reporter.place(spans[later - 1]), format!("level {later} adds {}", step(later))))
            .collect();
        let message = format!(
            "{name} level {level} adds {} experience points, where the last levels add {usual}",
            step(level)
        );
        let found = reporter.add(&UNEVEN_EXPERIENCE, spans[level - 1], message);
        changes.into_iter().for_each(|(place, label)| _ = found.with_related(place, label));
    }
    Some(())
}

fn constitution_bonuses(class: SingleClass, data: &Data, reporter: &mut Reporter) -> Option<()> {
    let row = Row::Progression(class, ProgressionRow::ConstitutionBonuses);
    let (spans, bonuses) = (data.sound(row)?, data.tables.progressions[class].constitution_bonuses);
    let at = bonuses.windows(2).position(|pair| pair[1] < pair[0])? + 1;
    let message = format!(
        "{} fall from {} to {} at CON {}",
        row.label(&data.tables),
        bonuses[at - 1],
        bonuses[at],
        at + 15
    );
    reporter.add(&FALLING_SEQUENCE, spans[at], message).with_severity(Severity::Warning);
    Some(())
}
