//! Pairs of a minimum and a maximum.

use crate::diagnostic::{Reporter, Rule, Severity};
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::ids::Ability;
use crate::formats::cgu::ir::rows::Row;
use crate::formats::cgu::ir::tables::Scores;

pub(crate) static MINIMUM_ABOVE_MAXIMUM: Rule = Rule {
    name: "minimum-above-maximum",
    severity: Severity::Error,
    summary: "A minimum is above its maximum.",
    why: "No character can meet both. A race lists its maximums first, and a class its minimums, so the two \
          are easily swapped.",
    bad: &[("corpus/cgu/DATA.CGU, from line 7", "5,3")],
    good: &[("corpus/cgu/DATA.CGU, from line 7", "3,3")],
};

pub(super) fn starting_levels(data: &Data, reporter: &mut Reporter) -> Option<()> {
    let (spans, [lowest, highest]) = (data.sound(Row::StartingLevels)?, data.tables.settings.starting_levels);
    if lowest > highest {
        let message = format!("the lowest starting level, {lowest}, is above the highest, {highest}");
        reporter.add(&MINIMUM_ABOVE_MAXIMUM, spans[0], message);
    }
    Some(())
}

/// Reports the first crossed pair, since swapped rows cross all seven.
pub(super) fn scores(
    data: &mut Data,
    low: (Row, Scores),
    high: (Row, Scores),
    reporter: &mut Reporter,
) -> Option<()> {
    let (lows, highs) = (data.sound(low.0)?, data.sound(high.0)?);
    let ability = Ability::all().find(|&ability| low.1[ability] > high.1[ability])?;
    let (label, name) = (low.0.label(&data.tables), ability.short());
    let message = format!("{label} need {name} {}, and the maximum is {}", low.1[ability], high.1[ability]);
    let maximum = reporter.place(highs[ability.index()]);
    reporter.add(&MINIMUM_ABOVE_MAXIMUM, lows[ability.index()], message).with_related(maximum, "the maximum");
    data.spoil(low.0);
    Some(())
}
