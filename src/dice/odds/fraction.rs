use std::fmt;

use dashu_int::ops::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

/// An exact fraction in lowest terms. It is shown as `21/2`, or as `7` if it is whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fraction {
    numerator: IBig,
    denominator: UBig,
}

impl Fraction {
    pub(crate) fn of(ways: u64, total: u64) -> Self {
        Self::reduced(ways.into(), total.into())
    }

    /// `denominator` is not zero.
    pub(crate) fn reduced(numerator: IBig, denominator: UBig) -> Self {
        let common = (&numerator).unsigned_abs().gcd(&denominator);
        Self { numerator: numerator / &common, denominator: denominator / common }
    }

    /// The value to about 15 digits.
    pub fn to_f64(&self) -> f64 {
        let size = ratio(&(&self.numerator).unsigned_abs(), &self.denominator);
        if self.numerator < IBig::ZERO { -size } else { size }
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.denominator.is_one() {
            write!(formatter, "{}", self.numerator)
        } else {
            write!(formatter, "{}/{}", self.numerator, self.denominator)
        }
    }
}

/// Either number may be far too large for a float.
pub(super) fn ratio(numerator: &UBig, denominator: &UBig) -> f64 {
    let leading = |number: &UBig| {
        let shift = number.bit_len().saturating_sub(64);
        ((number >> shift).to_f64().value(), shift as f64)
    };
    let (top, bottom) = (leading(numerator), leading(denominator));
    top.0 / bottom.0 * (top.1 - bottom.1).exp2()
}

/// A total that many fractions share. It is a product of dice sizes, so it has a few small prime factors,
/// and dividing those out is many times quicker than a greatest common divisor for each fraction.
pub(super) struct Denominator<'a> {
    whole: &'a UBig,
    twos: usize,
    odd_primes: Vec<(u64, usize)>,
    /// What is left when the small primes are taken out. It is 1 for any die that people own.
    rest: UBig,
}

const LARGEST_SMALL_PRIME: u64 = 1000;

impl<'a> Denominator<'a> {
    pub fn new(whole: &'a UBig) -> Self {
        let twos = whole.trailing_zeros().unwrap_or(0);
        let mut rest = whole >> twos;
        let mut take_out =
            |factor: u64| Some((factor, rest.remove(&UBig::from(factor)).filter(|&power| power > 0)?));
        let odd_primes = (3..LARGEST_SMALL_PRIME).step_by(2).filter_map(&mut take_out).collect();
        Self { whole, twos, odd_primes, rest }
    }

    /// `numerator` is not zero.
    pub fn under(&self, numerator: &UBig) -> Fraction {
        let twos = numerator.trailing_zeros().unwrap_or(0).min(self.twos);
        let (mut numerator, mut denominator) = (numerator >> twos, self.whole >> twos);
        for &(prime, mut power) in &self.odd_primes {
            while power > 0 {
                // As many factors at once as fit a word.
                let most = (u64::MAX.ilog(prime) as usize).min(power) as u32;
                let (_, remainder) = (&numerator).div_rem(prime.pow(most));
                let found = (1..=most).take_while(|&count| remainder % prime.pow(count) == 0).count() as u32;
                if found > 0 {
                    numerator /= prime.pow(found);
                    denominator /= prime.pow(found);
                }
                power = if found == most { power - most as usize } else { 0 };
            }
        }
        if !self.rest.is_one() {
            let common = (&numerator).gcd(&self.rest);
            numerator /= &common;
            denominator /= common;
        }
        Fraction { numerator: numerator.into(), denominator }
    }
}
