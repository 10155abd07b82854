//! A distribution as whole numbers of equally likely ways.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};
use foldhash::HashMap;

use super::estimate::Size;

#[derive(Clone, Debug)]
pub(super) struct Weights {
    /// Ascending, never empty, and with no zero among the ways.
    pub outcomes: Vec<(i64, UBig)>,
    pub total: UBig,
}

impl Weights {
    pub fn certain(value: i64) -> Self {
        Self { outcomes: vec![(value, UBig::ONE)], total: UBig::ONE }
    }

    /// `ways` has an element for each value from `lowest` up.
    pub fn from_dense(lowest: i64, ways: impl IntoIterator<Item = UBig>, total: UBig) -> Self {
        Self { outcomes: (lowest..).zip(ways).filter(|(_, ways)| !ways.is_zero()).collect(), total }
    }

    pub fn from_scattered(ways: HashMap<i64, UBig>, total: UBig) -> Self {
        let mut outcomes: Vec<_> = ways.into_iter().collect();
        outcomes.sort_unstable_by_key(|(value, _)| *value);
        Self { outcomes, total }
    }

    pub fn lowest(&self) -> i64 {
        self.outcomes[0].0
    }

    pub fn highest(&self) -> i64 {
        self.outcomes[self.outcomes.len() - 1].0
    }

    pub fn shifted(mut self, by: i128) -> Self {
        for (value, _) in &mut self.outcomes {
            *value = (i128::from(*value) + by) as i64;
        }
        self
    }

    pub fn negated(mut self) -> Self {
        self.outcomes.reverse();
        for (value, _) in &mut self.outcomes {
            *value = -*value;
        }
        self
    }

    pub fn mapped(self, function: impl Fn(i64) -> i64) -> Self {
        let mut merged: HashMap<i64, UBig> = HashMap::default();
        for (value, ways) in self.outcomes {
            *merged.entry(function(value)).or_default() += ways;
        }
        Self::from_scattered(merged, self.total)
    }

    /// Draws a result, and then draws from what `next` makes of its position among the outcomes.
    pub fn then(&self, next: impl Fn(usize) -> Self) -> Self {
        if self.outcomes.len() == 1 {
            return next(0);
        }
        let (mut mixed, mut common): (HashMap<i64, UBig>, _) = (HashMap::default(), UBig::ONE);
        // The last usually has the largest total, and then the earlier ones seldom need it to grow.
        for (position, (_, first_ways)) in self.outcomes.iter().enumerate().rev() {
            let part = next(position);
            let growth = &part.total / (&common).gcd(&part.total);
            if !growth.is_one() {
                common *= &growth;
                for ways in mixed.values_mut() {
                    *ways *= &growth;
                }
            }
            let scale = &common / part.total * first_ways;
            for (value, ways) in part.outcomes {
                *mixed.entry(value).or_default() += ways * &scale;
            }
        }
        Self::from_scattered(mixed, common * &self.total)
    }

    /// The distribution of `operation` on an independent result from each.
    pub fn combined(&self, other: &Self, operation: impl Fn(i64, i64) -> i64) -> Self {
        let mut ways: HashMap<i64, UBig> = HashMap::default();
        for (left, left_ways) in &self.outcomes {
            for (right, right_ways) in &other.outcomes {
                *ways.entry(operation(*left, *right)).or_default() += left_ways * right_ways;
            }
        }
        Self::from_scattered(ways, &self.total * &other.total)
    }

    pub fn plus(&self, other: &Self) -> Self {
        if self.size().pairing_work(other.size()) < self.size().plus(other.size()).packing_work() {
            return self.combined(other, i64::wrapping_add);
        }
        let total = &self.total * &other.total;
        let slot = total.bit_len();
        Self::unpacked(self.lowest() + other.lowest(), &(self.packed(slot) * other.packed(slot)), total)
    }

    /// The sum of `count` independent results.
    pub fn repeated(&self, count: usize) -> Self {
        if count == 1 {
            return self.clone();
        }
        let total = self.total.pow(count);
        Self::unpacked(self.lowest() * count as i64, &self.packed(total.bit_len()).pow(count), total)
    }

    /// The ways as the digits of one huge number. Multiplying two such numbers adds the distributions, and
    /// lets the big-integer crate's fast multiplication do the work.
    fn packed(&self, slot: usize) -> UBig {
        let zero = UBig::ZERO;
        let mut digits = vec![&zero; (self.highest() - self.lowest()) as usize + 1];
        for (value, ways) in &self.outcomes {
            digits[(value - self.lowest()) as usize] = ways;
        }
        UBig::from_chunks(digits.into_iter(), slot)
    }

    fn unpacked(lowest: i64, packed: &UBig, total: UBig) -> Self {
        Self::from_dense(lowest, packed.to_chunks(total.bit_len()), total)
    }

    fn size(&self) -> Size {
        Size {
            outcomes: self.outcomes.len() as f64,
            width: (self.highest() - self.lowest()) as f64 + 1.0,
            bits: self.total.bit_len() as f64,
        }
    }
}
