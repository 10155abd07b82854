//! Rolling. Dice are thrown from left to right, each finished before the next, and seeded results depend
//! on that order.

use schemars::JsonSchema;
use serde::Serialize;

use super::die::Die;
use super::expression::{Repeat, Sign};
use super::plan::{List, Plan, Pool, Step};
use super::rules::DICE_TOO_LARGE;
use super::{DiceError, Roller};
use crate::ir::Text;

const MAX_THROWS_PER_ROLL: f64 = 1e6;
const MAX_STEPS_IN_ALL: f64 = 1e8;
/// Follows a throw that counts as a success.
const SUCCESS: &str = "*";

/// One roll, with every die.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Transcript {
    pub total: i64,
    /// The specifier with the dice in place of each pool.
    pub working: String,
    /// In the order rolled.
    pub dice: Vec<RolledDie>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct RolledDie {
    /// With any explosions.
    pub value: i64,
    pub kept: bool,
    /// Every face that it showed, rerolled ones included.
    pub faces: Vec<i64>,
    /// Only if they are counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub successes: Option<i64>,
    /// The nearest label that covers it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Text>,
    #[serde(skip)]
    shown: String,
}

pub(super) fn check_work(plan: &Plan, rolls: u32) -> Result<(), DiceError> {
    let (throws, steps) = work(plan);
    let message = if throws > MAX_THROWS_PER_ROLL {
        format!("this is too much to roll: about {throws:.0} dice, and the limit is a million")
    } else if (throws + steps) * f64::from(rolls) > MAX_STEPS_IN_ALL {
        format!("{rolls} rolls of this are too many: the limit is 100 million dice and terms in all")
    } else {
        return Ok(());
    };
    Err(DiceError::new(&DICE_TOO_LARGE, plan.span, message))
}

/// The throws and the other steps of one roll.
fn work(plan: &Plan) -> (f64, f64) {
    let total = |parts: &mut dyn Iterator<Item = &Plan>| {
        parts.map(work).fold((0.0, 0.0), |sum, part| (sum.0 + part.0, sum.1 + part.1))
    };
    match &plan.step {
        Step::Constant(_) => (0.0, 1.0),
        Step::Group(inner)
        | Step::Absolute(inner)
        | Step::Comparison(inner, _)
        | Step::Labelled(inner, _) => work(inner),
        Step::List(list) => total(&mut list.members.iter()),
        Step::Sum(terms) => total(&mut terms.iter().map(|(_, term)| term)),
        Step::Product(first, rest) => total(&mut rest.iter().map(|(_, factor)| factor).chain([&**first])),
        Step::Pool(pool) => {
            let (throws, steps) = total(&mut pool.sides.iter().chain([&pool.count]));
            let for_each_die = pool.dice.iter().map(Die::throws).fold(0.0, f64::max);
            (throws + pool.count.highest as f64 * for_each_die, steps)
        }
    }
}

pub(super) fn transcribe(plan: &Plan, roller: &mut Roller) -> Transcript {
    let mut transcript = Some(Transcript::default());
    let total = roll(plan, roller, &mut transcript);
    Transcript { total, ..transcript.unwrap_or_default() }
}

pub(super) fn roll(plan: &Plan, roller: &mut Roller, transcript: &mut Option<Transcript>) -> i64 {
    match &plan.step {
        Step::Constant(value) => {
            if let Some(shown) = transcript {
                shown.working += &value.to_string();
            }
            *value
        }
        Step::Group(inner) => {
            show(transcript, &["("]);
            let value = roll(inner, roller, transcript);
            show(transcript, &[")"]);
            value
        }
        Step::Sum(terms) => {
            let mut sum = 0;
            for (index, (sign, term)) in terms.iter().enumerate() {
                match (index, sign) {
                    (0, Sign::Plus) => {}
                    (0, Sign::Minus) => show(transcript, &["-"]),
                    _ => show(transcript, &[" ", sign.symbol(), " "]),
                }
                sum += sign.apply(roll(term, roller, transcript));
            }
            sum
        }
        Step::Product(first, rest) => {
            let mut product = roll(first, roller, transcript);
            for (operator, factor) in rest {
                show(transcript, &[" ", operator.symbol(), " "]);
                product = operator.apply(product, roll(factor, roller, transcript)) as i64;
            }
            product
        }
        Step::Pool(pool) => roll_pool(pool, roller, transcript),
        Step::List(list) => roll_list(list, roller, transcript),
        Step::Absolute(inner) => {
            show(transcript, &["abs("]);
            let value = roll(inner, roller, transcript);
            show(transcript, &[")"]);
            value.abs()
        }
        Step::Comparison(difference, comparison) => {
            let Step::Sum(sides) = &difference.step else { return 0 };
            let mut difference = 0;
            for (sign, side) in sides {
                if *sign == Sign::Minus {
                    show(transcript, &[" ", comparison.symbol(), " "]);
                }
                difference += sign.apply(roll(side, roller, transcript));
            }
            comparison.holds(difference, 0).into()
        }
        Step::Labelled(inner, label) => {
            let first = transcript.as_ref().map_or(0, |shown| shown.dice.len());
            let value = roll(inner, roller, transcript);
            show(transcript, &[" [", label, "]"]);
            for die in transcript.iter_mut().flat_map(|shown| shown.dice.iter_mut().skip(first)) {
                die.label.get_or_insert_with(|| label.clone());
            }
            value
        }
    }
}

fn roll_list(list: &List, roller: &mut Roller, transcript: &mut Option<Transcript>) -> i64 {
    let (mut values, mut parts) = (Vec::new(), Vec::new());
    for member in &list.members {
        let mut part = transcript.as_ref().map(|_| Transcript::default());
        values.push(roll(member, roller, &mut part));
        parts.push(part.unwrap_or_default());
    }
    let (name, open, close) = match list.function {
        Some(function) => (function.into(), "(", ")"),
        None => ("", "{", "}"),
    };
    show(transcript, &[name, open]);
    let mut total = 0;
    for (index, ((&value, mut part), is_kept)) in
        values.iter().zip(parts).zip(list.keep.choose(&values)).enumerate()
    {
        let score = list.target.map_or(value, |target| target.successes(value));
        if is_kept {
            total += score;
        }
        let (before, after) = match list.target {
            Some(_) if score == 1 => ("", SUCCESS),
            _ if !is_kept && list.function.is_none() => ("(", ")"),
            _ => ("", ""),
        };
        show(transcript, &[if index > 0 { ", " } else { "" }, before, &part.working, after]);
        for die in &mut part.dice {
            die.kept &= is_kept;
        }
        if let Some(shown) = transcript {
            shown.dice.append(&mut part.dice);
        }
    }
    show(transcript, &[close]);
    total
}

fn show(transcript: &mut Option<Transcript>, parts: &[&str]) {
    if let Some(shown) = transcript {
        shown.working.extend(parts.iter().copied());
    }
}

fn roll_pool(pool: &Pool, roller: &mut Roller, transcript: &mut Option<Transcript>) -> i64 {
    let count = match (&pool.count.step, &pool.sides) {
        (&Step::Constant(count), None) => count,
        _ => {
            let count = roll(&pool.count, roller, transcript);
            show(transcript, &["d"]);
            count
        }
    };
    let mut which = 0;
    if let Some(sides) = &pool.sides {
        let sides = roll(sides, roller, transcript);
        which = pool.dice.partition_point(|die| die.faces.highest < sides);
    }
    let Some(die) = pool.dice.get(which) else { return 0 };
    let is_shown = transcript.is_some();
    let mut dice: Vec<RolledDie> = (0..count).map(|_| roll_die(die, roller, is_shown)).collect();
    if pool.keep.0.is_some() {
        let values: Vec<i64> = dice.iter().map(|die| die.value).collect();
        for (die, is_kept) in dice.iter_mut().zip(pool.keep.choose(&values)) {
            die.kept = is_kept;
        }
    }
    let total = dice.iter().filter(|die| die.kept).map(|die| die.successes.unwrap_or(die.value)).sum();
    if let Some(transcript) = transcript {
        let shown = |die: &RolledDie| if die.kept { die.shown.clone() } else { format!("({})", die.shown) };
        transcript.working += &format!("[{}]", dice.iter().map(shown).collect::<Vec<_>>().join(", "));
        transcript.dice.append(&mut dice);
    }
    total
}

fn roll_die(die: &Die, roller: &mut Roller, is_shown: bool) -> RolledDie {
    let mut rolled = RolledDie {
        value: 0,
        kept: true,
        faces: Vec::new(),
        successes: None,
        label: None,
        shown: String::new(),
    };
    let (mut explosions, mut may_reroll) = (0, true);
    loop {
        let face = die.faces.lowest + i64::from(roller.below(die.faces.count() as u32));
        let mut mark = "";
        let sequel = if may_reroll && die.rerolls.contains(face) {
            may_reroll = die.repeat == Repeat::UntilClear;
            "→"
        } else {
            rolled.value += die.value(face);
            if die.target.is_some() {
                *rolled.successes.get_or_insert(0) += die.score(face);
                mark = if die.score(face) == 1 { SUCCESS } else { "" };
            }
            let explodes = explosions < die.depth && die.explodes.contains(face);
            (explosions, may_reroll) = (explosions.saturating_add(1), true);
            if explodes { "!" } else { "" }
        };
        if is_shown {
            rolled.faces.push(die.value(face));
            rolled.shown.extend([&die.value(face).to_string(), mark, sequel]);
        }
        if sequel.is_empty() {
            return rolled;
        }
    }
}
