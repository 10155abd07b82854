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
        let mut table = Self(BTreeMap::new(), UBig::ZERO);
        for value in values {
            *table.0.entry(value).or_default() += 1u8;
            table.1 += 1u8;
        }
        table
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

/// Rolls each of `left`, then adds up the ones that `keep` picks from the sorted whole.
fn enumerate(left: &[&Table], rolled: &[i64], keep: &dyn Fn(&[i64]) -> i64) -> Table {
    let Some((die, later)) = left.split_first() else {
        let mut sorted = rolled.to_vec();
        sorted.sort_unstable();
        return Table::certain(keep(&sorted));
    };
    die.then(|face| enumerate(later, &[rolled, &[face]].concat(), keep))
}

const KEEPS: &[&str] = &["", "kh1", "kl1", "dl1", "dh1"];
const TARGETS: &[&str] = &["", "", ">=3", "=2", "<1"];

fn kept<'a>(keep: &str, sorted: &'a [i64]) -> &'a [i64] {
    match keep {
        "kh1" => &sorted[sorted.len() - 1..],
        "kl1" => &sorted[..1],
        "dl1" => &sorted[1..],
        "dh1" => &sorted[..sorted.len() - 1],
        _ => sorted,
    }
}

fn score(target: &str, value: i64) -> i64 {
    match target {
        ">=3" => (value >= 3).into(),
        "=2" => (value == 2).into(),
        "<1" => (value < 1).into(),
        _ => value,
    }
}

/// One die, whose faces rise. The reroll is of `lowest`.
fn die(faces: &[i64], reroll: &str, explode: &str, score: &dyn Fn(i64) -> i64) -> Table {
    let (lowest, highest) = (faces[0], faces[faces.len() - 1]);
    let plain = Table::even(faces.iter().copied());
    let throw = match reroll {
        "ro" => plain.then(|face| if face == lowest { plain.clone() } else { Table::certain(face) }),
        "rr" => Table::even(faces.iter().copied().filter(|&face| face != lowest)),
        _ => plain,
    };
    let explodes = |face: i64| match explode {
        "!" => face == highest,
        "!<=0" => face <= 0,
        "!>=3" => face >= 3,
        _ => false,
    };
    let mut whole = throw.then(|face| Table::certain(score(face)));
    for _ in 0..DEPTH {
        whole = throw.then(|face| match explodes(face) {
            true => whole.then(|more| Table::certain(score(face) + more)),
            false => Table::certain(score(face)),
        });
    }
    whole
}

fn pool() -> impl Strategy<Value = (String, Table)> {
    let counts = select(&[("1", 1..=1), ("2", 2..=2), ("3", 3..=3), ("(1d2+1)", 2..=3)][..]);
    let sides: &[(&str, &[&[i64]])] = &[
        ("3", &[&[1, 2, 3]]),
        ("4", &[&[1, 2, 3, 4]]),
        ("F", &[&[-1, 0, 1]]),
        ("{5,-2,2,5,-2,0}", &[&[-2, -2, 0, 2, 5, 5]]),
        ("(2*1d2+1)", &[&[1, 2, 3], &[1, 2, 3, 4, 5]]),
    ];
    let repeats = (select(&["", "ro", "rr"][..]), select(&["", "", "!", "!<=0", "!>=3"][..]));
    (counts, select(sides), repeats, select(KEEPS), select(TARGETS)).prop_map(
        |((count_text, counts), (sides_text, dice), (reroll, explode), keep, target)| {
            let keep = if explode.is_empty() || target.is_empty() { keep } else { "" };
            // Without a keep, each throw of an exploding die is counted.
            let (each_throw, each_die) = if keep.is_empty() { (target, "") } else { ("", target) };
            let total = |sorted: &[i64]| kept(keep, sorted).iter().map(|&value| score(each_die, value)).sum();
            let table = Table::even(0..dice.len() as i64).then(|which| {
                let die = die(dice[which as usize], reroll, explode, &|face| score(each_throw, face));
                Table::even(counts.clone()).then(|count| enumerate(&vec![&die; count as usize], &[], &total))
            });
            let reroll = if reroll.is_empty() { String::new() } else { format!("{reroll}={}", dice[0][0]) };
            (format!("{count_text}d{sides_text}{target}{reroll}{explode}{keep}"), table)
        },
    )
}

/// Rolls in braces, and `min` and `max`.
fn list(member: impl Strategy<Value = (String, Table)>) -> impl Strategy<Value = (String, Table)> {
    let small = member.prop_filter("too many to enumerate", |(_, table)| table.0.len() <= 12);
    let forms = [KEEPS, &TARGETS[2..], &["min", "max"]].concat();
    (prop::collection::vec(small, 2..5), select(forms)).prop_map(|(members, form)| {
        let inside = Vec::from_iter(members.iter().map(|(text, _)| text.as_str())).join(", ");
        let (text, keep) = match form {
            "min" => (format!("min({inside})"), "kl1"),
            "max" => (format!("max({inside})"), "kh1"),
            _ => (format!("{{{inside}}}{form}"), form),
        };
        let total = |sorted: &[i64]| kept(keep, sorted).iter().map(|&value| score(form, value)).sum();
        (text, enumerate(&Vec::from_iter(members.iter().map(|(_, table)| table)), &[], &total))
    })
}

fn expression() -> impl Strategy<Value = (String, Table)> {
    let constant = (-4..=4i64).prop_map(|value| (value.to_string(), Table::certain(value)));
    let gurps = (1..=2usize).prop_map(|count| {
        (format!("{count}d[cut]"), enumerate(&vec![&Table::even(1..=6); count], &[], &|all| all.iter().sum()))
    });
    prop_oneof![6 => pool(), 2 => constant, 1 => gurps].prop_recursive(2, 6, 2, |inner| {
        let absolute = inner.clone().prop_map(|(text, table)| {
            (format!("abs({text})"), table.then(|value| Table::certain(value.abs())))
        });
        prop_oneof![4 => operation(inner.clone()), 2 => list(inner), 1 => absolute]
    })
}

fn operation(side: impl Strategy<Value = (String, Table)> + Clone) -> impl Strategy<Value = (String, Table)> {
    (side.clone(), select(&["+", "-", "*", "/", ">", "=", "<="][..]), side).prop_map(
        |((left_text, left), operator, (right_text, right))| {
            let operator = if operator == "/" && right.0.contains_key(&0) { "+" } else { operator };
            let apply = |a: i64, b: i64| match operator {
                "+" => a + b,
                "-" => a - b,
                "*" => a * b,
                "/" => (a as f64 / b as f64).floor() as i64,
                ">" => (a > b).into(),
                "=" => (a == b).into(),
                _ => (a <= b).into(),
            };
            (
                format!("(({left_text}) {operator} {right_text})"),
                left.then(|a| right.then(|b| Table::certain(apply(a, b)))),
            )
        },
    )
}

proptest! {
    #![proptest_config(seeded(300))]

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
    fn every_form_survives_json((text, _) in expression()) {
        crate::testing::assert_promises("a.dice", text.as_bytes());
        crate::testing::assert_meaning_survives(&crate::testing::files(&[("a.dice", &text)]), "a.dice");
    }

    #[test]
    fn any_text_gives_an_answer_and_rebuilds(text in jumble(&["1", "6", "0", "d", "D", "+", "-", "*", "/", "(", ")", "kh", "k", "x", "!", "ro", "<", "F", ">=", "{", "}", ",", "max(", "[a]", "[", " ", "#", "\n", "\n2d6", "\n", "é"])) {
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
    for text in [
        "3d6",
        "1d7",
        "4d6kh3",
        "2d6ro<=2",
        "2d4rr1!kl1",
        "(1d4)d6",
        "4dF",
        "1d8-1d6+1d4",
        "(1d6-4)/2",
        "6d10>=8!",
        "5d6kh3=5",
        "{1d8,1d6,2d4}dl1",
        "{1d8,1d6}>4",
        "2d(1d6)",
        "3d{1,1,5}ro1",
        "abs(1d6-min(1d4,3))",
        "2d6>1d12",
    ] {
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
