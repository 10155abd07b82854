//! The campaigns' verdicts, for a person.

use crate::diagnostic::{LoadResult, Quoted, Verdict, counted};

const MAX_NAMED: usize = 10;

/// The worst come first. Of many campaigns, only some that have errors are named, and the rest are counted.
pub(crate) fn lines(verdicts: &[Verdict]) -> Vec<String> {
    let mut named: Vec<&Verdict> = verdicts.iter().collect();
    named.sort_by_key(|verdict| std::cmp::Reverse(verdict.result));
    let mut lines = Vec::new();
    if verdicts.len() > MAX_NAMED {
        named.retain(|verdict| verdict.result != LoadResult::Loads);
        named.truncate(MAX_NAMED);
    }
    for verdict in &named {
        lines.push(format!("{} {}.", Quoted(&verdict.name), outcome(verdict)));
    }
    if verdicts.len() > MAX_NAMED {
        lines.push(tally(verdicts));
    }
    lines
}

/// What follows the campaign's name in a sentence.
pub(crate) fn outcome(verdict: &Verdict) -> &'static str {
    match verdict.result {
        LoadResult::Loads if verdict.is_complete => "loads",
        LoadResult::Loads => "loads, as far as can be told without the books that it builds on",
        LoadResult::LoadsWithErrors => "loads with errors",
        LoadResult::Fails => "fails to load",
    }
}

fn tally(verdicts: &[Verdict]) -> String {
    let count = |result| verdicts.iter().filter(|verdict| verdict.result == result).count();
    let is_unsure = |verdict: &&Verdict| verdict.result == LoadResult::Loads && !verdict.is_complete;
    let unsure = match verdicts.iter().filter(is_unsure).count() {
        0 => String::new(),
        unsure => format!(" ({unsure} of them checked without the books that they build on)"),
    };
    format!(
        "Of {}, {} will load{unsure}, {} will load with errors, and {} will fail.",
        counted(verdicts.len(), "campaign"),
        count(LoadResult::Loads),
        count(LoadResult::LoadsWithErrors),
        count(LoadResult::Fails)
    )
}
