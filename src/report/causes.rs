//! One finding for each cause, for a person to read.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Cause, Diagnostic};

pub(crate) fn one_for_each_cause<'d>(diagnostics: &[&'d Diagnostic]) -> Vec<Cow<'d, Diagnostic>> {
    by_cause(diagnostics).into_iter().map(|(shown, others)| standing_for(shown, &others)).collect()
}

/// Each cause's gravest finding with its others, in the order of each cause's first finding. A finding with no cause
/// stands alone.
pub(crate) fn by_cause<'d>(diagnostics: &[&'d Diagnostic]) -> Vec<(&'d Diagnostic, Vec<&'d Diagnostic>)> {
    let mut groups: Vec<(&Diagnostic, Vec<&Diagnostic>)> = Vec::new();
    let mut positions = HashMap::default();
    for &found in diagnostics {
        let position = match found.cause.as_deref() {
            Some(cause @ (Cause::Prose(_) | Cause::Name { .. })) => {
                *positions.entry((cause, None)).or_insert(groups.len())
            }
            Some(cause) => {
                *positions.entry((cause, Some((found.rule.name, found.severity)))).or_insert(groups.len())
            }
            None => groups.len(),
        };
        match groups.get_mut(position) {
            Some((shown, others)) if found.severity > shown.severity => {
                others.push(std::mem::replace(shown, found));
            }
            Some((_, others)) => others.push(found),
            None => groups.push((found, Vec::new())),
        }
    }
    groups
}

/// `shown` with the count, and with the next place and the last.
fn standing_for<'d>(shown: &'d Diagnostic, others: &[&Diagnostic]) -> Cow<'d, Diagnostic> {
    let (Some(cause), Some((next, later))) = (shown.cause.as_deref(), others.split_first()) else {
        return Cow::Borrowed(shown);
    };
    let more = others.len();
    let count = match cause {
        Cause::Name { .. } | Cause::Form { .. } => {
            let mut files: HashSet<&str> = others.iter().map(|found| found.file()).collect();
            files.insert(shown.file());
            match files.len() {
                1 => format!("{} places", more + 1),
                files => format!("{} places in {files} files", more + 1),
            }
        }
        Cause::File(_) | Cause::Habit(..) | Cause::Overlap(..) => {
            format!("and {more} more like it in this file")
        }
        Cause::Folder(_) => format!("and {more} more like it in this folder"),
        Cause::Prose(_) => format!("and {more} more on lines of this file that look like pasted text"),
    };
    let mut summary = shown.clone();
    summary.message = format!("{} [{count}]", shown.message).into();
    summary.with_related(next.place.clone(), "also here");
    match later {
        [] => {}
        [last] => _ = summary.with_related(last.place.clone(), "and here"),
        [between @ .., last] => {
            summary.with_related(last.place.clone(), format!("and here, after {} more", between.len()));
        }
    }
    if matches!(cause, Cause::Prose(_)) {
        summary.with_help("delete the text, or make each line of it a comment");
    }
    Cow::Owned(summary)
}
