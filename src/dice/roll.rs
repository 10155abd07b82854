//! Rolling. Dice are thrown from left to right, each finished before the next, and seeded results depend
//! on that order.

use schemars::JsonSchema;
use serde::Serialize;

use super::die::Die;
use super::expression::{Repeat, Sign};
use super::plan::{Plan, Pool, Step};
use super::rules::DICE_TOO_LARGE;
use super::{DiceError, Roller};

const MAX_THROWS_PER_ROLL: f64 = 1e6;
const MAX_STEPS_IN_ALL: f64 = 1e8;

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
        Step::Group(inner) => work(inner),
        Step::Sum(terms) => total(&mut terms.iter().map(|(_, term)| term)),
        Step::Product(first, rest) => total(&mut rest.iter().map(|(_, factor)| factor).chain([&**first])),
        Step::Pool(pool) => {
            let (throws, steps) = work(&pool.count);
            (throws + pool.count.highest as f64 * pool.die.throws(), steps)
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
    }
}

fn show(transcript: &mut Option<Transcript>, parts: &[&str]) {
    if let Some(shown) = transcript {
        shown.working.extend(parts.iter().copied());
    }
}

fn roll_pool(pool: &Pool, roller: &mut Roller, transcript: &mut Option<Transcript>) -> i64 {
    let count = match pool.count.step {
        Step::Constant(count) => count,
        _ => {
            let count = roll(&pool.count, roller, transcript);
            show(transcript, &["d"]);
            count
        }
    };
    let is_shown = transcript.is_some();
    let mut dice: Vec<RolledDie> = (0..count).map(|_| roll_die(&pool.die, roller, is_shown)).collect();
    if pool.selection.is_some() {
        let mut best_first: Vec<&mut RolledDie> = dice.iter_mut().collect();
        best_first.sort_by_key(|die| if pool.keeps_lowest() { die.value } else { -die.value });
        for die in best_first.into_iter().skip(pool.kept(count) as usize) {
            die.kept = false;
        }
    }
    let total = dice.iter().filter(|die| die.kept).map(|die| die.value).sum();
    if let Some(transcript) = transcript {
        let shown = |die: &RolledDie| if die.kept { die.shown.clone() } else { format!("({})", die.shown) };
        transcript.working += &format!("[{}]", dice.iter().map(shown).collect::<Vec<_>>().join(", "));
        transcript.dice.append(&mut dice);
    }
    total
}

fn roll_die(die: &Die, roller: &mut Roller, is_shown: bool) -> RolledDie {
    let mut rolled = RolledDie { value: 0, kept: true, faces: Vec::new(), shown: String::new() };
    let (mut explosions, mut may_reroll) = (0, true);
    loop {
        let face = die.faces.lowest + i64::from(roller.below(die.faces.count() as u32));
        let sequel = if may_reroll && die.rerolls.contains(face) {
            may_reroll = die.repeat == Repeat::UntilClear;
            "→"
        } else {
            rolled.value += face;
            let explodes = explosions < die.depth && die.explodes.contains(face);
            (explosions, may_reroll) = (explosions.saturating_add(1), true);
            if explodes { "!" } else { "" }
        };
        if is_shown {
            rolled.faces.push(face);
            rolled.shown.extend([&face.to_string(), sequel]);
        }
        if sequel.is_empty() {
            return rolled;
        }
    }
}
