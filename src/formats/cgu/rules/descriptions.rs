//! Whether each race or class has exactly one description.

use std::collections::BTreeMap;

use crate::diagnostic::{Reporter, Rule, Severity};
use crate::formats::cgu::ir::descriptions::{Description, Subject};
use crate::source::Span;

pub(crate) static DESCRIPTION_NUMBER: Rule = Rule {
    name: "description-number",
    severity: Severity::Error,
    summary: "A `~` marker has a number that no race or class has, or one that was used before.",
    why: "Races run from 1 to 7 and classes from 1 to 13. A repeated number is a warning.",
    bad: &[("corpus/cgu/RACE.PRN, from line 1", "~8")],
    good: &[("corpus/cgu/RACE.PRN, from line 1", "~ 01")],
};

pub(crate) static MISSING_DESCRIPTION: Rule = Rule {
    name: "missing-description",
    severity: Severity::Warning,
    summary: "A race or a class has no entry.",
    why: "Its sheets are printed without a text. A marker counts only in the first column.",
    bad: &[("corpus/cgu/RACE.PRN, from line 5", " ~2")],
    good: &[("corpus/cgu/RACE.PRN, from line 5", "~2 Half-elves")],
};

pub(crate) fn check(subject: Subject, descriptions: &[Description], reporter: &mut Reporter) {
    let (noun, count) = subject.noun_and_count();
    let mut seen = BTreeMap::new();
    for description in descriptions {
        let (number, span) = (description.number, description.marker);
        if description.subject.is_none() {
            let message = format!("there is no such {noun}: the numbers run from 1 to {count}");
            reporter.add(&DESCRIPTION_NUMBER, span, message);
        } else if let Some(&first) = seen.get(&number) {
            let first = reporter.place(first);
            reporter
                .add(&DESCRIPTION_NUMBER, span, format!("{noun} {number} has an entry already"))
                .with_severity(Severity::Warning)
                .with_related(first, "the first entry");
        } else {
            seen.insert(number, span);
        }
    }
    // With enough entries, the missing one is the misnumbered one, which has been reported.
    if descriptions.len() >= count as usize {
        return;
    }
    let missing: Vec<String> =
        (1..=count).filter(|number| !seen.contains_key(number)).map(|number| number.to_string()).collect();
    let end = Span::at(reporter.source.text.trim_end().len() as u32);
    reporter.add(&MISSING_DESCRIPTION, end, format!("there is no entry for {noun} {}", missing.join(", ")));
}
