//! The exact chance that one set of rolls passes the minimums.

use dashu_int::UBig;

use crate::dice::{Dice, Fraction};
use crate::formats::cgu::eval::scores::{DOZEN, ROLLS_PER_SCORE_IN_METHOD_3, Rolling};
use crate::formats::cgu::ir::tables::Scores;

/// In how many ways each score comes up.
struct Spread {
    ways: Vec<(i64, UBig)>,
    total: UBig,
}

impl Spread {
    fn best_three(dice: i32) -> Option<Self> {
        let (ways, total) = Dice::parse(&format!("{dice}d6kh3")).ok()?.odds().ok()?.into_ways();
        Some(Self { ways, total })
    }

    fn below(&self, least: i32) -> UBig {
        self.ways.iter().filter(|(score, _)| *score < least.into()).map(|(_, ways)| ways).sum()
    }

    /// The passing ways and all ways of `count` scores whose best six, sorted, meet the sorted minimums.
    fn sorted(&self, count: usize, minimums: [i32; 6]) -> (UBig, UBig) {
        // From the highest score down, by how many of the rolls are at least that high.
        let mut placed = vec![UBig::ZERO; count + 1];
        placed[0] = UBig::ONE;
        for (score, ways) in self.ways.iter().rev() {
            let needed = minimums.iter().filter(|&&least| i64::from(least) >= *score).count();
            let reaching = |after: usize| {
                (0..=after)
                    .map(|before| {
                        &placed[before] * choose(count - before, after - before) * ways.pow(after - before)
                    })
                    .sum()
            };
            placed =
                (0..=count).map(|after| if after < needed { UBig::ZERO } else { reaching(after) }).collect();
        }
        (placed.pop().unwrap_or_default(), self.total.pow(count))
    }
}

fn choose(among: usize, count: usize) -> usize {
    (0..count).fold(1, |ways, taken| ways * (among - taken) / (taken + 1))
}

/// The minimums are from 3 to 18. `None` if a number of dice is out of range.
pub(crate) fn chance(rolling: Rolling, class_dice: &Scores, minimums: [i32; 6]) -> Option<Fraction> {
    let by_position = |dice: &Scores, tries: usize| {
        minimums.iter().zip(dice).try_fold((UBig::ONE, UBig::ONE), |(passing, all), (&least, &dice)| {
            let spread = Spread::best_three(dice)?;
            let total = spread.total.pow(tries);
            Some((passing * (&total - spread.below(least).pow(tries)), all * total))
        })
    };
    let (passing, all) = match rolling {
        Rolling::DropLowest => Spread::best_three(4)?.sorted(6, minimums),
        Rolling::BestOfTwelve => Spread::best_three(3)?.sorted(DOZEN, minimums),
        Rolling::BestOfSixEach => by_position(&[3; 7], ROLLS_PER_SCORE_IN_METHOD_3)?,
        Rolling::WholeSets => by_position(&[3; 7], 1)?,
        Rolling::ClassDice => by_position(class_dice, 1)?,
    };
    Some(Fraction::reduced(passing.into(), all))
}
