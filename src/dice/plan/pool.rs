//! Pools of like dice and lists of unlike rolls, with their modifiers.

use crate::diagnostic::counted;
use crate::dice::DiceError;
use crate::dice::die::{Die, Faces};
use crate::dice::expression::*;
use crate::dice::plan::{Plan, Planner, Range, Step, extremes, within_limit};
use crate::dice::rules::*;
use crate::source::Span;

const MAX_SIDES: i64 = 1_000_000_000;
/// The work of planning one of the dice that computed sides can give.
const WORK_FOR_A_DIE: f64 = 2000.0;

/// Which of some dice or rolls count.
#[derive(Clone, Copy, Debug)]
pub(in crate::dice) struct Keep(pub Option<(Selection, i64)>);

impl Keep {
    pub fn count(self, rolled: i64) -> i64 {
        match self.0 {
            None => rolled,
            Some((Selection::KeepHighest | Selection::KeepLowest, count)) => count,
            Some((Selection::DropHighest | Selection::DropLowest, count)) => rolled - count,
        }
    }

    pub fn is_lowest(self) -> bool {
        matches!(self.0, Some((Selection::KeepLowest | Selection::DropHighest, _)))
    }

    /// Whether each value is kept. Among equals, the first is.
    pub fn choose(self, values: &[i64]) -> Vec<bool> {
        let mut is_kept = vec![true; values.len()];
        if self.0.is_some() {
            let mut best_first: Vec<(&i64, &mut bool)> = values.iter().zip(&mut is_kept).collect();
            best_first.sort_by_key(|&(&value, _)| if self.is_lowest() { value } else { -value });
            for (_, is_kept) in best_first.into_iter().skip(self.count(values.len() as i64) as usize) {
                *is_kept = false;
            }
        }
        is_kept
    }
}

#[derive(Debug)]
pub(in crate::dice) struct Pool {
    pub count: Plan,
    /// Only if they are computed.
    pub sides: Option<Plan>,
    /// One for each number of sides that can come up, in rising order.
    pub dice: Vec<Die>,
    pub keep: Keep,
}

#[derive(Debug)]
pub(in crate::dice) struct List {
    pub members: Vec<Plan>,
    pub keep: Keep,
    /// Never together with a keep or drop.
    pub target: Option<Condition>,
    /// If it was written as `min` or `max`.
    pub function: Option<Function>,
}

fn impossible(span: Span, message: impl Into<String>) -> DiceError {
    DiceError::new(&IMPOSSIBLE_DICE, span, message)
}

/// When it applies, and its name.
fn stage(modifier: &Modifier) -> (u8, &'static str) {
    match modifier.action {
        Action::Reroll { .. } => (0, "reroll"),
        Action::Explode { .. } => (1, "explosion"),
        Action::Select { .. } => (2, "keep or drop"),
        Action::Count { .. } => (3, "count of successes"),
    }
}

impl Planner<'_> {
    pub(super) fn pool(
        &mut self,
        count: Option<&Expression>,
        sides: &Sides,
        modifiers: &[Modifier],
        span: Span,
    ) -> Result<(Step, Range), DiceError> {
        let one = Expression::new(span.start, Form::Number { value: 1 }, span.start);
        let count = self.plan(count.unwrap_or(&one))?;
        if matches!(count.step, Step::Constant(0)) {
            return Err(impossible(count.span, "the number of dice cannot be zero"));
        }
        if count.lowest < 0 {
            return Err(impossible(
                count.span,
                format!("the number of dice can be as low as {}", count.lowest),
            ));
        }
        let sides_span =
            Span::new(count.span.end + 1, modifiers.first().map_or(span.end, |first| first.span.0.start));
        let (sides, dice) = self.dice(sides, sides_span)?;
        let mut pool = Pool { count, sides, dice, keep: Keep(None) };
        self.modify(&mut pool, modifiers)?;

        let die = extremes(pool.dice.iter().flat_map(|die| <[i128; 2]>::from(die.range())));
        within_limit(die, span)?;
        let counts =
            [pool.count.lowest, pool.count.highest].map(|rolled| i128::from(pool.keep.count(rolled)));
        let range = extremes(counts.into_iter().flat_map(|kept| [die.0 * kept, die.1 * kept]));
        Ok((Step::Pool(Box::new(pool)), range))
    }

    fn dice(&mut self, sides: &Sides, span: Span) -> Result<(Option<Plan>, Vec<Die>), DiceError> {
        let die = match sides {
            Sides::Named(NamedSides::Fate) => Die::plain(Faces { lowest: -1, highest: 1 }),
            Sides::Named(NamedSides::Percentile) => numbered(100, span)?,
            Sides::Named(NamedSides::Implied) => numbered(6, span)?,
            Sides::Numbered(sides) => numbered(*sides, span)?,
            Sides::Faces(values) => {
                within_limit(extremes(values.iter().map(|&value| value.into())), span)?;
                Die::custom(values.clone())
            }
            Sides::Computed(sides) => return self.computed_dice(sides),
        };
        Ok((None, vec![die]))
    }

    fn computed_dice(&mut self, sides: &Expression) -> Result<(Option<Plan>, Vec<Die>), DiceError> {
        let sides = self.plan(sides)?;
        if sides.lowest < 1 {
            return Err(impossible(
                sides.span,
                format!("the number of sides can be as low as {}", sides.lowest),
            ));
        }
        let runs = self.runs_of(&sides)?;
        self.work_left -= WORK_FOR_A_DIE * runs.iter().map(|run| run.count() as f64).sum::<f64>();
        if self.work_left < 0.0 {
            let message = "computed sides can have more than the limit of 10,000 values in all";
            return Err(DiceError::new(&DICE_TOO_LARGE, sides.span, message));
        }
        let numbers = runs.into_iter().flat_map(|run| run.lowest..=run.highest);
        let dice = numbers.map(|number| numbered(number, sides.span)).collect::<Result<_, _>>()?;
        Ok((Some(sides), dice))
    }

    /// Rerolling comes first, then exploding, keeping and counting, in whatever order they are written.
    fn modify(&mut self, pool: &mut Pool, modifiers: &[Modifier]) -> Result<(), DiceError> {
        let mut in_order = modifiers.to_vec();
        in_order.sort_by_key(stage);
        let mut previous = None;
        for modifier in &in_order {
            let (span, (_, what)) = (modifier.span.0, stage(modifier));
            if previous.replace(what) == Some(what) {
                return Err(impossible(span, format!("these dice already have one {what}")));
            }
            match modifier.action {
                Action::Select { which, count } => {
                    pool.keep = keep(which, count, [pool.count.lowest, pool.count.highest], span)?;
                }
                Action::Count { faces } => self.count_successes(pool, faces, span)?,
                Action::Reroll { .. } | Action::Explode { .. } => self.repeat_throws(pool, modifier)?,
            }
        }
        Ok(())
    }

    fn repeat_throws(&mut self, pool: &mut Pool, modifier: &Modifier) -> Result<(), DiceError> {
        let (span, (_, what)) = (modifier.span.0, stage(modifier));
        let mut is_idle = true;
        for die in &mut pool.dice {
            let matches_all = match modifier.action {
                Action::Reroll { repeat, faces } => {
                    (die.repeat, die.rerolls) = (repeat, die.matching(faces));
                    is_idle &= die.rerolls.count() == 0;
                    die.rerolls == die.faces
                }
                Action::Explode { faces } => {
                    let face = die.value(die.standing().last().map_or(0, |run| run.highest));
                    die.explodes =
                        die.matching(faces.unwrap_or(Condition { comparison: Comparison::Equal, face }));
                    if die.standing_and_exploding().next().is_some() {
                        die.depth = self.explode_depth;
                        self.explodes = true;
                        is_idle = false;
                    }
                    die.standing_and_final().next().is_none()
                }
                Action::Select { .. } | Action::Count { .. } => false,
            };
            if matches_all {
                let which = if pool.sides.is_some() {
                    format!(" of a d{}", die.faces.highest)
                } else {
                    String::new()
                };
                let message = format!("this {what} matches every face{which}, so it would never end");
                return Err(DiceError::new(&ENDLESS_DICE, span, message));
            }
        }
        if is_idle {
            let mut warning = DiceError::new(
                &IDLE_MODIFIER,
                span,
                format!("this {what} matches no face, so it does nothing"),
            );
            if matches!(modifier.action, Action::Explode { .. }) {
                warning = warning.with_help("to multiply, write `*`");
            }
            self.warnings.push(warning);
        }
        Ok(())
    }

    fn count_successes(&mut self, pool: &mut Pool, target: Condition, span: Span) -> Result<(), DiceError> {
        let help = "to compare the total, put the dice in parentheses, as in `(3d6) >= 10`";
        if pool.keep.0.is_some() && pool.dice.iter().any(|die| die.standing_and_exploding().next().is_some())
        {
            let message = "successes cannot be counted among dice that both explode and are kept or dropped";
            return Err(impossible(span, message).with_help(help));
        }
        for die in &mut pool.dice {
            die.target = Some(target);
        }
        let matched = if pool.dice.iter().all(|die| die.matching(target).count() == 0) {
            "no face"
        } else if pool.dice.iter().all(|die| die.matching(target) == die.faces) {
            "every face"
        } else {
            return Ok(());
        };
        let message = format!("this counts the dice that match, one by one, and it matches {matched}");
        self.warnings.push(DiceError::new(&IDLE_MODIFIER, span, message).with_help(help));
        Ok(())
    }

    pub(super) fn list(
        &mut self,
        members: &[Expression],
        modifiers: &[Modifier],
    ) -> Result<(Step, Range), DiceError> {
        let members = members.iter().map(|member| self.plan(member)).collect::<Result<Vec<_>, _>>()?;
        let mut list = List { members, keep: Keep(None), target: None, function: None };
        if let [_, second, ..] = modifiers {
            return Err(impossible(second.span.0, "rolls in braces take only one modifier")
                .with_help("to compare what is kept, write `({1d20, 1d12}kh1) >= 10`"));
        }
        if let [modifier] = modifiers {
            let span = modifier.span.0;
            match modifier.action {
                // Roll20 looks inside a lone member, so either reading would surprise someone.
                _ if list.members.len() == 1 => {
                    return Err(impossible(span, "a modifier after braces needs at least two rolls in them")
                        .with_help("put commas between the rolls, or leave the braces out, as in `4d6kh3`"));
                }
                Action::Select { which, count } => {
                    list.keep = keep(which, count, [list.members.len() as i64; 2], span)?
                }
                Action::Count { faces } => list.target = Some(faces),
                Action::Reroll { .. } | Action::Explode { .. } => {
                    return Err(impossible(
                        span,
                        "only dice can be rerolled or explode, and not rolls in braces",
                    ));
                }
            }
        }
        self.finish_list(list)
    }

    pub(super) fn finish_list(&mut self, list: List) -> Result<(Step, Range), DiceError> {
        let (mut lowest, mut highest) = (Vec::new(), Vec::new());
        for member in &list.members {
            let range = match list.target {
                Some(target) => self.successes(member, target)?,
                None => (member.lowest.into(), member.highest.into()),
            };
            lowest.push(range.0 as i64);
            highest.push(range.1 as i64);
        }
        let total = |values: &[i64]| -> i128 {
            let kept = values.iter().zip(list.keep.choose(values)).filter(|&(_, is_kept)| is_kept);
            kept.map(|(&value, _)| i128::from(value)).sum()
        };
        // No partial sum may pass the limit either.
        let sizes: Vec<i128> =
            lowest.iter().zip(&highest).map(|(a, b)| a.abs().max(b.abs()).into()).collect();
        if let (Some(first), Some(last)) = (list.members.first(), list.members.last())
            && list.keep.count(sizes.len() as i64) > 1
        {
            within_limit((0, sizes.iter().sum()), first.span.to(last.span))?;
        }
        let range = (total(&lowest), total(&highest));
        Ok((Step::List(Box::new(list)), range))
    }
}

fn numbered(sides: i64, span: Span) -> Result<Die, DiceError> {
    match sides {
        ..1 => Err(impossible(span, "a die cannot have zero sides")),
        1..=MAX_SIDES => Ok(Die::plain(Faces { lowest: 1, highest: sides })),
        _ => Err(DiceError::new(&DICE_TOO_LARGE, span, "a die has more than the limit of a billion sides")),
    }
}

fn keep(
    which: Selection,
    count: Option<i64>,
    [fewest, most]: [i64; 2],
    span: Span,
) -> Result<Keep, DiceError> {
    let count = count.unwrap_or(1);
    if count > fewest {
        let verb =
            if matches!(which, Selection::KeepHighest | Selection::KeepLowest) { "keep" } else { "drop" };
        let only = if fewest == most { "only" } else { "as few as" };
        return Err(impossible(
            span,
            format!("cannot {verb} {count} of {only} {}", counted(fewest as usize, "roll")),
        ));
    }
    Ok(Keep(Some((which, count))))
}
