//! The distributions against a plain enumeration, which shares no code with them.

use std::collections::BTreeMap;

use dashu_int::UBig;
use proptest::prelude::*;
use proptest::sample::select;

use crate::dice::*;
use crate::testing::{jumble, seeded};

const DEPTH: u32 = 2;

/// Each result with its probability as a numerator over a denominator.
#[derive(Clone, Debug)]
struct Table(BTreeMap<i64, UBig>, UBig);

impl Table {
    fn even(values: impl Iterator<Item = i64>) -> Self {
        let ways: BTreeMap<_, _> = values.map(|value| (value, UBig::ONE)).collect();
        let total = ways.len().into();
        Self(ways, total)
    }

    fn certain(value: i64) -> Self {
        Self::even([value].into_iter())
    }

    /// Draws a result, and then draws from what `next` makes of it.
    fn then(&self, next: impl Fn(i64) -> Self) -> Self {
        let parts: Vec<(&UBig, Self)> = self.0.iter().map(|(&value, ways)| (ways, next(value))).collect();
        let common = parts.iter().fold(UBig::ONE, |common, (_, part)| {
            &common / dashu_int::ops::Gcd::gcd(&common, &part.1) * &part.1
        });
        let mut all: BTreeMap<i64, UBig> = BTreeMap::new();
        for (ways, part) in parts {
            for (value, part_ways) in &part.0 {
                *all.entry(*value).or_default() += ways * part_ways * (&common / &part.1);
            }
        }
        Self(all, common * &self.1)
    }
}

/// Rolls `left` more dice, then adds up the ones that `keep` picks from the sorted whole.
fn enumerate(die: &Table, left: i64, rolled: &[i64], keep: &dyn Fn(&[i64]) -> i64) -> Table {
    if left == 0 {
        let mut sorted = rolled.to_vec();
        sorted.sort_unstable();
        return Table::certain(keep(&sorted));
    }
    die.then(|face| enumerate(die, left - 1, &[rolled, &[face]].concat(), keep))
}

fn pool() -> impl Strategy<Value = (String, Table)> {
    let counts = select(&[("1", 1..=1), ("2", 2..=2), ("3", 3..=3), ("(1d2+1)", 2..=3)][..]);
    let sides = select(&[("3", 1..=3), ("4", 1..=4), ("F", -1..=1)][..]);
    (
        counts,
        sides,
        select(&["", "ro", "rr"][..]),
        select(&["", "!", "!<=0", "!>=3"][..]),
        select(&["", "kh1", "kl1", "dl1", "dh1"][..]),
    )
        .prop_map(|((count_text, counts), (sides_text, faces), reroll, explode, keep)| {
            let (lowest, highest) = (*faces.start(), *faces.end());
            let plain = Table::even(faces);
            let throw = match reroll {
                "ro" => plain.then(|face| if face == lowest { plain.clone() } else { Table::certain(face) }),
                "rr" => Table::even(lowest + 1..=highest),
                _ => plain,
            };
            let explodes = |face: i64| match explode {
                "!" => face == highest,
                "!<=0" => face <= 0,
                "!>=3" => face >= 3,
                _ => false,
            };
            let deeper = |rest: Table, _| {
                throw.then(|face| {
                    if explodes(face) {
                        rest.then(|more| Table::certain(face + more))
                    } else {
                        Table::certain(face)
                    }
                })
            };
            let die = (0..DEPTH).fold(throw.clone(), deeper);
            let kept = |sorted: &[i64]| match keep {
                "kh1" => sorted[sorted.len() - 1],
                "kl1" => sorted[0],
                "dl1" => sorted[1..].iter().sum(),
                "dh1" => sorted[..sorted.len() - 1].iter().sum(),
                _ => sorted.iter().sum(),
            };
            let reroll = if reroll.is_empty() { String::new() } else { format!("{reroll}={lowest}") };
            (
                format!("{count_text}d{sides_text}{reroll}{explode}{keep}"),
                Table::even(counts).then(|count| enumerate(&die, count, &[], &kept)),
            )
        })
}

fn expression() -> impl Strategy<Value = (String, Table)> {
    let constant = (-4..=4i64).prop_map(|value| (value.to_string(), Table::certain(value)));
    prop_oneof![3 => pool(), 1 => constant].prop_recursive(2, 4, 2, |inner| {
        (inner.clone(), select(&["+", "-", "*", "/"][..]), inner).prop_map(
            |((left_text, left), operator, (right_text, right))| {
                let operator = if operator == "/" && right.0.contains_key(&0) { "+" } else { operator };
                let apply = |a: i64, b: i64| match operator {
                    "+" => a + b,
                    "-" => a - b,
                    "*" => a * b,
                    _ => (a as f64 / b as f64).floor() as i64,
                };
                (
                    format!("({left_text} {operator} {right_text})"),
                    left.then(|a| right.then(|b| Table::certain(apply(a, b)))),
                )
            },
        )
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn distributions_equal_enumeration_and_sum_to_one((text, table) in expression()) {
        let dice = Notation::default().explode_depth(DEPTH).parse(&text).unwrap();
        let odds = dice.odds().unwrap();
        let expected: Vec<_> = table.0.iter().map(|(&value, ways)| (value, Fraction::reduced(ways.clone().into(), table.1.clone()))).collect();
        prop_assert_eq!(odds.outcomes(), expected);
        prop_assert_eq!(odds.chance(..).to_string(), "1");
        prop_assert_eq!(dice.range(), *table.0.keys().next().unwrap()..=*table.0.keys().last().unwrap());
    }

    #[test]
    fn rolls_are_possible_results((text, table) in expression(), seed in any::<u64>()) {
        let (dice, mut roller) = (Notation::default().explode_depth(DEPTH).parse(&text).unwrap(), Roller::new(seed));
        for _ in 0..50 {
            prop_assert!(table.0.contains_key(&dice.roll(&mut roller).unwrap()));
        }
    }

    #[test]
    fn any_text_gives_an_answer_and_rebuilds(text in jumble(&["1", "6", "0", "d", "D", "+", "-", "*", "/", "(", ")", "kh", "k", "x", "!", "ro", "<", "F", " ", "#", "\n", "\n2d6", "\n", "é"])) {
        crate::testing::assert_promises("a.dice", text.as_bytes());
        crate::testing::assert_meaning_survives(&crate::testing::files(&[("a.dice", &text)]), "a.dice");
    }
}

#[test]
fn large_pools_agree_between_methods() {
    let outcomes = |text| Dice::parse(text).unwrap().odds().unwrap().outcomes();
    // The recurrence, one huge multiplication, a huge power, and the keep algorithm.
    let recurrence = outcomes("60d7");
    assert_eq!(outcomes("(25d7) + (35d7)"), recurrence);
    assert_eq!(outcomes("60d8rr8"), recurrence);
    assert_eq!(Dice::parse("61d7kh60 + 61d7kl1").unwrap().odds().unwrap().mean().to_string(), "244");
    assert_eq!(outcomes("2d1009")[1008].1.to_string(), "1/1009");
}

#[test]
fn rolls_fit_their_distributions() {
    const ROLLS: usize = 20_000;
    for text in
        ["3d6", "1d7", "4d6kh3", "2d6ro<=2", "2d4rr1!kl1", "(1d4)d6", "4dF", "1d8-1d6+1d4", "(1d6-4)/2"]
    {
        let (dice, mut roller) = (Dice::parse(text).unwrap(), Roller::new(1993));
        let mut seen: BTreeMap<i64, f64> = BTreeMap::new();
        for _ in 0..ROLLS {
            *seen.entry(dice.roll(&mut roller).unwrap()).or_default() += 1.0;
        }
        let expected = dice
            .odds()
            .unwrap()
            .approximate()
            .into_iter()
            .map(|(value, chance)| (value, chance * ROLLS as f64));
        let cells: Vec<_> = expected.filter(|&(_, expected)| expected >= 5.0).collect();
        let chi_squared: f64 = cells
            .iter()
            .map(|(value, expected)| (seen.get(value).unwrap_or(&0.0) - expected).powi(2) / expected)
            .sum();
        // The 99.9th percentile, by the Wilson-Hilferty approximation.
        let freedom = cells.len() as f64 - 1.0;
        let limit = freedom * (1.0 - 2.0 / (9.0 * freedom) + 3.09 * (2.0 / (9.0 * freedom)).sqrt()).powi(3);
        assert!(chi_squared < limit, "{text}: {chi_squared} against {limit}");
    }
}
