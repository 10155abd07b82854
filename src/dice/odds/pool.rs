//! The distribution of a pool of like dice.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};
use foldhash::HashMap;

use super::weights::Weights;
use crate::dice::die::{Die, Faces};
use crate::dice::plan::Pool;

pub(super) fn weigh(pool: &Pool, counts: &Weights) -> Weights {
    let die = std::cell::LazyCell::new(|| weigh_die(&pool.die));
    let for_count = |rolled: i64| match pool.kept(rolled) {
        0 => Weights::certain(0),
        kept if kept < rolled && pool.keeps_lowest() => {
            highest(&die.clone().negated(), rolled as usize, kept as usize).negated()
        }
        kept if kept < rolled => highest(&die, rolled as usize, kept as usize),
        _ if pool.die.is_plain() => {
            sum_of_plain_dice(rolled, pool.die.faces.count()).shifted((rolled * pool.die.faces.lowest).into())
        }
        _ => die.repeated(rolled as usize),
    };
    // The most dice have the largest total, and it is a multiple of every other.
    let most = for_count(counts.highest());
    let Some(((_, ways_of_most), fewer)) =
        counts.outcomes.split_last().filter(|(_, fewer)| !fewer.is_empty())
    else {
        return most;
    };
    let mut ways: HashMap<i64, UBig> =
        most.outcomes.iter().map(|(value, ways)| (*value, ways * ways_of_most)).collect();
    for (count, count_ways) in fewer {
        let part = for_count(*count);
        let scale = &most.total / part.total * count_ways;
        for (value, part_ways) in part.outcomes {
            *ways.entry(value).or_default() += part_ways * &scale;
        }
    }
    Weights::from_scattered(ways, most.total * &counts.total)
}

fn weigh_die(die: &Die) -> Weights {
    let total = UBig::from(die.ways_per_throw());
    let weigh = |runs: &mut dyn Iterator<Item = Faces>| {
        let outcomes = runs
            .flat_map(|run| run.lowest..=run.highest)
            .map(|face| (face, die.ways_of(face).into()))
            .collect();
        Weights { outcomes, total: total.clone() }
    };
    let mut whole = weigh(&mut die.standing());
    if die.depth > 0 {
        let (exploding, ending) =
            (weigh(&mut die.standing_and_exploding()), weigh(&mut die.standing_and_final()));
        for _ in 0..die.depth {
            let exploded = exploding.plus(&whole);
            let mut ways: HashMap<i64, UBig> = exploded.outcomes.into_iter().collect();
            for (face, face_ways) in &ending.outcomes {
                *ways.entry(*face).or_default() += face_ways * &whole.total;
            }
            whole = Weights::from_scattered(ways, exploded.total);
        }
    }
    whole
}

/// The sum of `count` dice numbered from zero.
///
/// The ways are the coefficients of `f = ((1 - x^s) / (1 - x))^n`. Differentiating gives
/// `(1 - x)(1 - x^s) f' = n (1 - s x^(s-1) + (s - 1) x^s) f`, so each follows from three earlier ones.
pub(super) fn sum_of_plain_dice(count: i64, sides: i64) -> Weights {
    if sides == 1 {
        return Weights::certain(0);
    }
    let (n, s, top) = (count, sides, count * (sides - 1));
    let mut ways = vec![IBig::ONE];
    for k in 0..top / 2 {
        let earlier = |index: i64, factor: i64| {
            usize::try_from(index).map_or(IBig::ZERO, |index| &ways[index] * factor)
        };
        let next = earlier(k, n + k) + earlier(k - s + 1, k - s + 1 - n * s) + earlier(k - s, top - k + s);
        ways.push(next / (k + 1));
    }
    let mirrored = (0..=top).map(|sum| ways[sum.min(top - sum) as usize].clone().unsigned_abs());
    Weights::from_dense(0, mirrored, UBig::from(sides as u64).pow(count as usize))
}

/// The sum of the highest `kept` of `rolled` dice.
///
/// For each face that the lowest kept die can show, some number `j < kept` of the dice lie above it. The
/// sums are then a polynomial in the distribution of a die above that face, evaluated by Horner's rule.
fn highest(die: &Weights, rolled: usize, kept: usize) -> Weights {
    let dropped = rolled - kept;
    let steps = steps_of(die);
    let placings = binomials(rolled, kept);
    let mut sums = vec![UBig::ZERO; (die.highest() - die.lowest()) as usize * kept + 1];
    let mut below = UBig::ZERO;
    for (face, on) in &die.outcomes {
        let above = steps_above(&steps, *face, on);
        let not_above = &below + on;
        // Among `n` dice that are not above the face, `few_below` counts the ways that at most `dropped`
        // are below it, and `one_too_many` the ways that one more die would make it one too many.
        let mut few_below = not_above.pow(dropped);
        let mut one_too_many = below.pow(dropped + 1);
        let mut excess: Vec<IBig> = Vec::new();
        for n in dropped + 1..=rolled {
            few_below = few_below * &not_above - &one_too_many;
            one_too_many = one_too_many * on * n / (n - dropped);
            excess = times_steps(&excess, &above);
            excess[0] += &placings[rolled - n] * &few_below;
        }
        let first = (face - die.lowest()) as usize * kept;
        for (sum, ways) in sums[first..].iter_mut().zip(excess) {
            *sum += ways.unsigned_abs();
        }
        below = not_above;
    }
    Weights::from_dense(die.lowest() * kept as i64, sums, die.total.pow(rolled))
}

/// Each value at which the ways change, and by how much. Real dice have long level runs, and so few steps.
fn steps_of(die: &Weights) -> Vec<(i64, IBig)> {
    let mut steps: std::collections::BTreeMap<i64, IBig> = Default::default();
    for (value, ways) in &die.outcomes {
        *steps.entry(*value).or_default() += ways;
        *steps.entry(value + 1).or_default() -= ways;
    }
    steps.into_iter().filter(|(_, change)| !change.is_zero()).collect()
}

/// The steps of the part of a die above `face`, measured from `face`, where the ways are `on`.
fn steps_above(steps: &[(i64, IBig)], face: i64, on: &UBig) -> Vec<(usize, IBig)> {
    let later = steps[steps.partition_point(|(value, _)| *value <= face)..].iter();
    [(1, on.clone().into())]
        .into_iter()
        .chain(later.map(|(value, change)| ((value - face) as usize, change.clone())))
        .collect()
}

/// Multiplies by the steps, and then takes running totals: a sliding window for each level run.
fn times_steps(ways: &[IBig], steps: &[(usize, IBig)]) -> Vec<IBig> {
    if ways.is_empty() {
        return vec![IBig::ZERO];
    }
    let reach = steps.last().map_or(1, |(offset, _)| *offset);
    let mut running = IBig::ZERO;
    let next = |index: usize| {
        for (offset, change) in steps {
            match index.checked_sub(*offset).and_then(|earlier| ways.get(earlier)) {
                Some(ways) if change.is_one() => running += ways,
                Some(ways) if *change == IBig::NEG_ONE => running -= ways,
                Some(ways) => running += ways * change,
                None => {}
            }
        }
        running.clone()
    };
    (0..ways.len() + reach - 1).map(next).collect()
}

/// The ways to choose `0..count` of `from`.
fn binomials(from: usize, count: usize) -> Vec<UBig> {
    let mut all = vec![UBig::ONE];
    for chosen in 1..count {
        all.push(&all[chosen - 1] * (from - chosen + 1) / chosen);
    }
    all
}
