//! The distribution of a list of unlike rolls.

use dashu_int::UBig;
use foldhash::HashMap;

use super::in_pairs;
use super::weights::Weights;
use crate::dice::plan::List;

pub(super) fn weigh(list: &List, mut members: Vec<Weights>) -> Weights {
    if let Some(target) = list.target {
        members = members.into_iter().map(|member| member.mapped(|value| target.successes(value))).collect();
    }
    match list.keep.count(members.len() as i64) as usize {
        0 => Weights::certain(0),
        kept if kept == members.len() => in_pairs(members, |a, b| a.plus(&b)).unwrap_or(Weights::certain(0)),
        kept if list.keep.is_lowest() => {
            highest(&Vec::from_iter(members.into_iter().map(Weights::negated)), kept).negated()
        }
        kept => highest(&members, kept),
    }
}

/// Some of the members, against a threshold.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Tally {
    above: usize,
    /// Counted no further than the number that are kept.
    not_below: usize,
    /// By how much those above pass it, in all.
    excess: i64,
}

/// The sum of the highest `kept` members.
///
/// The lowest of those is a given value exactly when fewer than `kept` lie above it, and at least `kept` do
/// not lie below it.
fn highest(members: &[Weights], kept: usize) -> Weights {
    let mut thresholds: Vec<i64> =
        members.iter().flat_map(|member| &member.outcomes).map(|(value, _)| *value).collect();
    thresholds.sort_unstable();
    thresholds.dedup();
    // For each member, how many of its outcomes lie below the threshold, and their ways.
    let mut passed = vec![(0, UBig::ZERO); members.len()];
    let mut sums: HashMap<i64, UBig> = HashMap::default();
    for threshold in thresholds {
        let mut tallies = HashMap::from_iter([(Tally::default(), UBig::ONE)]);
        for (member, (count, below)) in members.iter().zip(&mut passed) {
            while let Some((_, ways)) = member.outcomes.get(*count).filter(|(value, _)| *value < threshold) {
                *below += ways;
                *count += 1;
            }
            tallies = with_member(tallies, below, &member.outcomes[*count..], threshold, kept);
        }
        for (tally, ways) in tallies.into_iter().filter(|(tally, _)| tally.not_below == kept) {
            *sums.entry(threshold * kept as i64 + tally.excess).or_default() += ways;
        }
    }
    Weights::from_scattered(sums, members.iter().map(|member| &member.total).product())
}

fn with_member(
    tallies: HashMap<Tally, UBig>,
    below: &UBig,
    rest: &[(i64, UBig)],
    threshold: i64,
    kept: usize,
) -> HashMap<Tally, UBig> {
    let mut next: HashMap<Tally, UBig> = HashMap::default();
    for (tally, ways) in tallies {
        if !below.is_zero() {
            *next.entry(tally).or_default() += &ways * below;
        }
        for (value, value_ways) in rest {
            let above = tally.above + usize::from(*value > threshold);
            if above == kept {
                break;
            }
            let not_below = kept.min(tally.not_below + 1);
            let excess = tally.excess + (value - threshold);
            *next.entry(Tally { above, not_below, excess }).or_default() += &ways * value_ways;
        }
    }
    next
}
