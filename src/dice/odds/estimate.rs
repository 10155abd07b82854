//! What a distribution would cost, worked out before any of it is.
//!
//! Work is counted in nanoseconds on an ordinary core. The constants were fitted to timings and lean high.

use super::{gather, in_pairs};
use crate::dice::die::{Die, Faces};
use crate::dice::expression::Operator;
use crate::dice::plan::{List, Plan, Pool, Step};

const MAX_WORK: f64 = 1e10;
const MAX_OUTCOMES: f64 = 2e6;
const MAX_BYTES: f64 = 1e8;
/// Allocating, hashing and so on, for one operation on a big number.
const OVERHEAD: f64 = 40.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    /// An upper bound.
    pub outcomes: f64,
    /// From the lowest value to the highest.
    pub width: f64,
    /// Of the total number of ways.
    pub bits: f64,
}

impl Size {
    const CERTAIN: Self = Self { outcomes: 1.0, width: 1.0, bits: 0.0 };

    fn dense(width: f64, bits: f64) -> Self {
        Self { outcomes: width, width, bits }
    }

    fn words(self) -> f64 {
        self.bits / 64.0 + 1.0
    }

    pub fn plus(self, other: Self) -> Self {
        let width = self.width + other.width - 1.0;
        Self { outcomes: width.min(self.outcomes * other.outcomes), width, bits: self.bits + other.bits }
    }

    /// Of multiplying every pair of ways.
    pub fn pairing_work(self, other: Self) -> f64 {
        self.outcomes * other.outcomes * (2.0 * OVERHEAD + 1.5 * self.words() * other.words())
    }

    /// Of producing this by one huge multiplication.
    pub fn packing_work(self) -> f64 {
        let words = self.width * self.bits / 64.0 + 2.0;
        self.width * OVERHEAD + 25.0 * words * words.log2()
    }

    fn adding_work(self, other: Self) -> f64 {
        self.pairing_work(other).min(self.plus(other).packing_work())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    size: Size,
    pub work: f64,
    /// The most that any step holds at once.
    peak_outcomes: f64,
    peak_bytes: f64,
}

impl Estimate {
    fn of(size: Size, work: f64) -> Self {
        Self { size, work, peak_outcomes: size.outcomes, peak_bytes: size.outcomes * size.bits / 8.0 }
    }

    fn after(self, earlier: Self) -> Self {
        let (peak_outcomes, peak_bytes) =
            (self.peak_outcomes.max(earlier.peak_outcomes), self.peak_bytes.max(earlier.peak_bytes));
        Self { work: self.work + earlier.work, peak_outcomes, peak_bytes, ..self }
    }

    /// After each outcome is replaced by one in a range of this width.
    fn mapped(self, width: f64) -> Self {
        let size = Size { outcomes: self.size.outcomes.min(width), width, bits: self.size.bits };
        Self::of(size, self.size.outcomes * (2.0 * OVERHEAD + size.words())).after(self)
    }

    /// Why it is too much, if it is. Reducing and printing every fraction is counted too.
    pub fn refusal(self) -> Option<String> {
        let words = self.size.words();
        let seconds = (self.work + (self.size.outcomes + 10.0) * (200.0 * words + 3.0 * words * words)) / 1e9;
        if self.peak_outcomes > MAX_OUTCOMES {
            Some(format!("they have up to {:.0} outcomes, and the limit is 2 million", self.peak_outcomes))
        } else if self.peak_bytes > MAX_BYTES {
            Some(format!(
                "their numbers would fill {:.0} MB, and the limit is {:.0}",
                self.peak_bytes / 1e6,
                MAX_BYTES / 1e6
            ))
        } else {
            (seconds > MAX_WORK / 1e9).then(|| {
                format!("it could take {seconds:.0} seconds, and the limit is {:.0}", MAX_WORK / 1e9)
            })
        }
    }
}

pub(crate) fn estimate(plan: &Plan) -> Estimate {
    let width = (plan.highest - plan.lowest) as f64 + 1.0;
    match &plan.step {
        Step::Constant(_) => Estimate::of(Size::CERTAIN, OVERHEAD),
        Step::Group(inner) | Step::Labelled(inner, _) => estimate(inner),
        Step::Absolute(inner) | Step::Comparison(inner, _) => estimate(inner).mapped(width),
        Step::List(list) => estimate_list(list, width),
        Step::Pool(pool) => estimate_pool(pool, width),
        Step::Sum(terms) => {
            let gathered = gather(terms);
            let plain =
                gathered.plain_dice.iter().map(|(&sides, &count)| plain_dice(count as f64, sides as f64));
            let parts = plain.chain(gathered.others.iter().map(|(_, term)| estimate(term))).collect();
            estimate_sum(parts)
        }
        Step::Product(first, rest) => {
            let magnitude = |plan: &Plan| plan.lowest.abs().max(plan.highest.abs()) as f64;
            let (mut left, mut largest) = (estimate(first), magnitude(first));
            for (operator, factor) in rest {
                let right = estimate(factor);
                largest =
                    (largest * if *operator == Operator::Times { magnitude(factor) } else { 1.0 }).min(1e15);
                let outcomes = (left.size.outcomes * right.size.outcomes).min(2.0 * largest + 1.0);
                let size = Size { outcomes, width, bits: left.size.bits + right.size.bits };
                left = Estimate::of(size, left.size.pairing_work(right.size)).after(left).after(right);
            }
            Estimate { size: Size { outcomes: left.size.outcomes.min(width), ..left.size }, ..left }
        }
    }
}

fn estimate_sum(parts: Vec<Estimate>) -> Estimate {
    let add = |a: Estimate, b: Estimate| {
        Estimate::of(a.size.plus(b.size), a.size.adding_work(b.size)).after(a).after(b)
    };
    in_pairs(parts, add).unwrap_or(Estimate::of(Size::CERTAIN, OVERHEAD))
}

fn estimate_list(list: &List, width: f64) -> Estimate {
    let mut members: Vec<Estimate> = list.members.iter().map(estimate).collect();
    if list.target.is_some() {
        members = members.into_iter().map(|member| member.mapped(2.0)).collect();
    }
    let (count, kept) = (members.len() as f64, list.keep.count(members.len() as i64) as f64);
    if kept == count {
        return estimate_sum(members);
    }
    let lowest = list.members.iter().map(|member| member.lowest).min().unwrap_or(0);
    let spread = list.members.iter().map(|member| member.highest - lowest).max().unwrap_or(0) as f64 + 1.0;
    let outcomes: f64 = members.iter().map(|member| member.size.outcomes).sum();
    let (thresholds, bits) = (outcomes.min(spread), members.iter().map(|member| member.size.bits).sum());
    let size = Size { outcomes: width.min(thresholds.powf(kept)), width, bits };
    // Only tallies with room for another member above the threshold go through that member's outcomes.
    let tallies =
        |above: f64| (kept + 1.0) * (above + 1.0) * (above * spread / 4.0 + 1.0).min(thresholds.powf(above));
    let mut products = 2.0 * count * tallies((kept - 1.0).max(0.0));
    if kept > 1.0 {
        products += outcomes / 2.0 * tallies(kept - 2.0);
    }
    let per_product = 2.0 * OVERHEAD + size.words() * (size.words() / count + 1.0);
    let mut whole = Estimate::of(size, thresholds * products * per_product);
    // The members are all held at once.
    whole.peak_bytes +=
        members.iter().map(|member| member.size.outcomes * (member.size.bits / 8.0 + 32.0)).sum::<f64>();
    members.into_iter().fold(whole, Estimate::after)
}

fn plain_dice(count: f64, sides: f64) -> Estimate {
    let size = Size::dense(count * (sides - 1.0) + 1.0, count * sides.log2());
    Estimate::of(size, size.outcomes * (4.0 * OVERHEAD + 10.0 * size.words()))
}

fn estimate_pool(pool: &Pool, width: f64) -> Estimate {
    let counts = estimate(&pool.count);
    let mut parts = pool.dice.iter().map(|die| estimate_like_dice(pool, die, counts, width));
    let Some(sides) = pool.sides.as_ref().map(estimate) else {
        return parts.next().unwrap_or(counts).after(counts);
    };
    let parts: Vec<Estimate> = parts.collect();
    // The least common multiple of the numbers up to n has fewer than 1.5 n bits, and a reroll squares them.
    let (most_sides, depth) = pool.dice.last().map_or((1, 0), |die| (die.faces.highest, die.depth));
    let common_bits = 3.0 * most_sides as f64 * (f64::from(depth) + 1.0) * pool.count.highest as f64;
    let bits =
        common_bits.min(parts.iter().map(|part| part.size.bits).sum()) + counts.size.bits + sides.size.bits;
    let size = Size { outcomes: width.min(parts.iter().map(|part| part.size.outcomes).sum()), width, bits };
    let mixing = |part: &Estimate| size.outcomes * (2.0 * OVERHEAD + 2.0 * size.words() * part.size.words());
    let whole = Estimate::of(size, parts.iter().map(mixing).sum());
    parts.into_iter().fold(whole, Estimate::after).after(sides).after(counts)
}

/// Without the work of `counts`.
fn estimate_like_dice(pool: &Pool, own: &Die, counts: Estimate, width: f64) -> Estimate {
    let (lowest, highest) = own.range();
    let throws = f64::from(own.depth) + 1.0;
    let die = Size::dense((highest - lowest) as f64 + 1.0, throws * (own.ways_per_throw() as f64).log2());
    let exploding_faces = own.standing_and_exploding().map(Faces::count).sum::<i64>() as f64;
    let exploding = Size::dense(exploding_faces.max(1.0), die.bits / throws);
    let listing = own.faces.count() as f64 * OVERHEAD;
    let one_die =
        Estimate::of(die, listing + throws * (exploding.adding_work(die) + die.outcomes * 2.0 * OVERHEAD));

    let (rolled, kept) = (pool.count.highest as f64, pool.keep.count(pool.count.highest) as f64);
    let size = Size::dense(kept * (die.width - 1.0) + 1.0, rolled * die.bits);
    let most = if pool.keep.0.is_some() && own.target.is_some() {
        let per_term = 10.0 * OVERHEAD + 3.0 * size.words() * size.words().min(500.0);
        Estimate::of(size, (kept + 1.0) * (kept + 2.0) / 2.0 * per_term + size.packing_work()).after(one_die)
    } else if pool.keep.0.is_some() {
        // A die that explodes on one face has a few level runs for each throw. Otherwise it may have none.
        let steps = if exploding_faces > 1.0 && throws > 1.0 {
            die.width
        } else if own.custom.is_some() {
            die.width.min(2.0 * throws * own.faces.count() as f64)
        } else {
            throws * if own.rerolls.count() > 0 { 5.0 } else { 2.0 }
        };
        let per_step = OVERHEAD / 2.0 + size.words() * if own.is_plain() { 1.0 } else { 1.5 * die.words() };
        let windows = die.width * kept * (kept - 1.0) / 4.0 * die.width * steps * per_step;
        let tallies = die.width * (kept + 2.0) * (4.0 * OVERHEAD + size.words() * size.words().min(500.0));
        Estimate::of(size, windows + tallies + if kept == rolled { size.packing_work() } else { 0.0 })
            .after(one_die)
    } else if own.is_plain() {
        plain_dice(rolled, die.width)
    } else {
        Estimate::of(size, 2.0 * size.packing_work()).after(one_die)
    };

    let mixing = if counts.size.outcomes > 1.0 {
        size.outcomes * (2.0 * OVERHEAD + size.words() * (size.words() / 4.0 + counts.size.words()))
    } else {
        0.0
    };
    let whole = Size {
        outcomes: width.min(size.outcomes * counts.size.outcomes),
        width,
        bits: size.bits + counts.size.bits,
    };
    Estimate::of(whole, (counts.size.outcomes - 1.0) / 2.0 * (most.work + mixing) + mixing).after(most)
}
