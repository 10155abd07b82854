//! The distribution of a pool of like dice.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};
use foldhash::HashMap;

use super::weights::Weights;
use crate::dice::die::{Die, Faces};
use crate::dice::expression::Condition;
use crate::dice::plan::{Keep, Pool};

pub(super) fn weigh(pool: &Pool, counts: &Weights, sides: Option<Weights>) -> Weights {
    sides
        .unwrap_or(Weights::certain(0))
        .then(|position| weigh_like_dice(&pool.dice[position], pool.keep, counts))
}

fn weigh_like_dice(die: &Die, keep: Keep, counts: &Weights) -> Weights {
    let one = std::cell::LazyCell::new(|| weigh_die(die));
    counts.then(|position| {
        let rolled = counts.outcomes[position].0;
        match (keep.count(rolled), die.target) {
            (0, _) => Weights::certain(0),
            (kept, Some(target)) if kept < rolled => {
                kept_successes(die, target, keep.is_lowest(), rolled as usize, kept as usize)
            }
            (kept, _) if kept < rolled && keep.is_lowest() => {
                highest(&one.clone().negated(), rolled as usize, kept as usize).negated()
            }
            (kept, _) if kept < rolled => highest(&one, rolled as usize, kept as usize),
            _ if die.is_plain() => {
                sum_of_plain_dice(rolled, die.faces.count()).shifted((rolled * die.faces.lowest).into())
            }
            _ => one.repeated(rolled as usize),
        }
    })
}

/// The successes among the best `kept` of `rolled` dice that do not explode. Dice that are better than any
/// success take their places first.
fn kept_successes(die: &Die, target: Condition, keeps_lowest: bool, rolled: usize, kept: usize) -> Weights {
    let matching = die.matching(target);
    let [mut better, mut hit, mut worse] = [UBig::ZERO; 3];
    for face in die.standing().flat_map(|run| run.lowest..=run.highest) {
        let class = if matching.contains(face) {
            &mut hit
        } else if (face > matching.highest) != keeps_lowest {
            &mut better
        } else {
            &mut worse
        };
        *class += die.ways_of(face);
    }
    let total = UBig::from(die.ways_per_throw()).pow(rolled);
    let mut ways = vec![UBig::ZERO; kept + 1];
    let most_ahead = if better.is_zero() { 1 } else { kept };
    for (ahead, placings) in binomials(rolled, most_ahead).into_iter().enumerate() {
        let (rest, room, lead) = (rolled - ahead, kept - ahead, placings * better.pow(ahead));
        let mut enough = (&hit + &worse).pow(rest);
        for (hits, placings) in binomials(rest, room).into_iter().enumerate() {
            let exactly = placings * hit.pow(hits) * worse.pow(rest - hits);
            enough -= &exactly;
            ways[hits] += exactly * &lead;
        }
        ways[room] += enough * lead;
    }
    let counted: UBig = ways.iter().sum();
    ways[0] += &total - counted;
    Weights::from_dense(0, ways, total)
}

fn weigh_die(die: &Die) -> Weights {
    let total = UBig::from(die.ways_per_throw());
    let weigh = |runs: &mut dyn Iterator<Item = Faces>| {
        let mut ways: HashMap<i64, UBig> = HashMap::default();
        for face in runs.flat_map(|run| run.lowest..=run.highest) {
            *ways.entry(die.score(face)).or_default() += die.ways_of(face);
        }
        Weights::from_scattered(ways, total.clone())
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
