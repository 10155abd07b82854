//! The five ways of rolling abilities.

use std::array::from_fn;

use crate::dice::Roller;
use crate::formats::cgu::ir::ids::{Ability, Method};
use crate::formats::cgu::ir::tables::Scores;

/// Method 4 offers this many sets, and method 2 rolls this many scores.
pub(crate) const DOZEN: usize = 12;
pub(super) const ROLLS_PER_SCORE_IN_METHOD_3: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rolling {
    /// Method 1.
    DropLowest,
    /// Method 2.
    BestOfTwelve,
    /// Method 3.
    BestOfSixEach,
    /// Method 4.
    WholeSets,
    /// Method 5, with each ability's number of dice coming from the class.
    ClassDice,
}

impl From<Method> for Rolling {
    fn from(method: Method) -> Self {
        [Self::DropLowest, Self::BestOfTwelve, Self::BestOfSixEach, Self::WholeSets, Self::ClassDice][method]
    }
}

impl Rolling {
    /// Whether the player puts the first six scores in any order.
    pub fn is_arranged(self) -> bool {
        matches!(self, Self::DropLowest | Self::BestOfTwelve)
    }

    /// `class_dice` is used by method 5 alone.
    pub fn throw(self, class_dice: &Scores, roller: &mut Roller) -> Scores {
        match self {
            Self::DropLowest => from_fn(|_| best_three(4, roller)),
            Self::BestOfTwelve => {
                let mut rolls: [i32; DOZEN] = from_fn(|_| best_three(3, roller));
                rolls.sort_unstable_by(|a, b| b.cmp(a));
                rolls[Ability::COM.index()] = best_three(3, roller);
                from_fn(|index| rolls[index])
            }
            Self::BestOfSixEach => from_fn(|_| {
                (0..ROLLS_PER_SCORE_IN_METHOD_3).fold(0, |best, _| best.max(best_three(3, roller)))
            }),
            Self::WholeSets => from_fn(|_| best_three(3, roller)),
            Self::ClassDice => class_dice.map(|dice| best_three(dice, roller)),
        }
    }

    pub fn passes(self, rolls: &Scores, mut minimums: [i32; 6]) -> bool {
        let mut six: [i32; 6] = from_fn(|index| rolls[index]);
        if self.is_arranged() {
            six.sort_unstable();
            minimums.sort_unstable();
        }
        six.iter().zip(minimums).all(|(&score, least)| score >= least)
    }
}

fn best_three(dice: i32, roller: &mut Roller) -> i32 {
    let (mut high, mut middle, mut low) = (0, 0, 0);
    for _ in 0..dice {
        let die = roller.below(6) + 1;
        (high, middle, low) = (high.max(die), middle.max(high.min(die)), low.max(middle.min(die)));
    }
    (high + middle + low) as i32
}
