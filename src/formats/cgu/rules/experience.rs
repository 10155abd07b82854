//! The experience tables and the CON bonuses.

use crate::diagnostic::{Quoted, Reporter, Rule, Severity};
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::ids::SingleClass;
use crate::formats::cgu::ir::rows::{LEVELS_PER_ROW, ProgressionRow, Row};
use crate::source::Span;

/// Every sound table without a cap rises by one step from this level on.
const FIRST_EVEN_LEVEL: usize = 13;

pub(crate) static FALLING_SEQUENCE: Rule = Rule {
    name: "falling-sequence",
    severity: Severity::Error,
    summary: "Age brackets, experience points or CON bonuses go down.",
    why: "CGU looks a value up by walking along the row. Falling CON bonuses are only a warning.",
    bad: &[("corpus/cgu/DATA.CGU, from line 36", "14,21,41,40,91,121")],
    good: &[("corpus/cgu/DATA.CGU, from line 36", "14,21,41,42,91,121")],
};

pub(crate) static UNEVEN_EXPERIENCE: Rule = Rule {
    name: "uneven-experience",
    severity: Severity::Warning,
    summary: "An experience table changes its step at a high level.",
    why: "From level 13 on, every sound table without a cap rises by a constant step, so a change is a \
          typing slip. The last five levels set the step.",
    bad: &[("corpus/cgu/DATA.CGU, from line 391", "600001,900001,1200001,1550001,1800001")],
    good: &[("corpus/cgu/DATA.CGU, from line 391", "600001,900001,1200001,1500001,1800001")],
};

pub(crate) static UNREACHABLE_LEVEL: Rule = Rule {
    name: "unreachable-level",
    severity: Severity::Warning,
    summary: "Several levels need the same experience, and the table then rises again.",
    why: "A character passes them all at once. Equal values at the end of a table are a level cap, and are \
          fine.",
    bad: &[("corpus/cgu/DATA.CGU, from line 368", "1,2001,2001,8001,18001")],
    good: &[("corpus/cgu/DATA.CGU, from line 368", "1,2001,2002,8001,18001")],
};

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
        for (place, label) in changes {
            found.with_related(place, label);
        }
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
