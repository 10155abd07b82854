//! Whether the tables of a `DATA.CGU` agree with each other.
//!
//! Each check begins by asking for its rows, and gives up with `None` if one is unread or already has an
//! error. So one mistake makes one diagnostic.

mod classes;
mod experience;
mod names;
mod races;

use super::data::Data;
use super::data::rows::Row;
use super::ids::{Ability, ClassId, RaceId, SingleClass};
use super::rules::MINIMUM_ABOVE_MAXIMUM;
use super::tables::Scores;
use crate::diagnostic::Reporter;

pub(super) fn check(data: &mut Data, reporter: &mut Reporter) {
    starting_levels(data, reporter);
    // Classes come first, because the checks of races follow their components.
    ClassId::all().for_each(|class| classes::check(class, data, reporter));
    RaceId::all().for_each(|race| races::check(race, data, reporter));
    SingleClass::all().for_each(|class| experience::check(class, data, reporter));
    names::check(data, reporter);
}

fn starting_levels(data: &Data, reporter: &mut Reporter) -> Option<()> {
    let (spans, [lowest, highest]) = (data.sound(Row::StartingLevels)?, data.tables.settings.starting_levels);
    if lowest > highest {
        let message = format!("the lowest starting level, {lowest}, is above the highest, {highest}");
        reporter.add(&MINIMUM_ABOVE_MAXIMUM, spans[0], message);
    }
    Some(())
}

/// Reports the first crossed pair, since swapped rows cross all seven.
fn limits(data: &mut Data, low: (Row, Scores), high: (Row, Scores), reporter: &mut Reporter) -> Option<()> {
    let (lows, highs) = (data.sound(low.0)?, data.sound(high.0)?);
    let ability = Ability::all().find(|&ability| low.1[ability] > high.1[ability])?;
    let (label, name) = (low.0.label(&data.tables), ability.short());
    let message = format!("{label} need {name} {}, and the maximum is {}", low.1[ability], high.1[ability]);
    let maximum = reporter.place(highs[ability.index()]);
    reporter.add(&MINIMUM_ABOVE_MAXIMUM, lows[ability.index()], message).with_related(maximum, "the maximum");
    data.spoil(low.0);
    Some(())
}

/// Names are compared without their punctuation: the listing's remarks say `magic user`.
pub(super) fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
