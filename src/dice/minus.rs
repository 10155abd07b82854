//! The warning about a minus that the two dialects read differently.

use super::expression::{Expression, Sign};
use super::rules::AMBIGUOUS_MINUS;
use super::{Dialect, DiceError, syntax};
use crate::diagnostic::Quoted;
use crate::source::Span;

pub(super) fn check(
    text: &str,
    expression: &Expression,
    used: Dialect,
    is_forced: bool,
) -> Option<DiceError> {
    let minus = expression.terms().position(|(sign, _)| sign == Sign::Minus)?;
    // Negating a die only shifts its distribution, so the readings differ exactly when their means do.
    if used == Dialect::Modern && !syntax::is_classic(text)
        || doubled_mean(expression.terms()) == doubled_mean(expression.classic_terms())
    {
        return None;
    }
    let subtracted = expression.terms().nth(minus)?.1.span.0;
    let (before, through) = (Span::new(0, subtracted.start), Span::new(0, subtracted.end));
    let left_to_right = format!("({}){}", through.of(text), &text[through.end as usize..]);
    let inside = expression.classic_terms().skip(minus).map(|(sign, term)| (sign.times(Sign::Minus), term));
    let right_to_left = format!("{}({})", before.of(text), spell(text, inside));

    let (reading, other) = match used {
        Dialect::Classic => (
            format!("classic, so this minus covers everything after it: {}", Quoted(&right_to_left)),
            "ordinary arithmetic",
        ),
        Dialect::Modern => {
            (format!("modern, from left to right: {}", Quoted(&left_to_right)), "the classic meaning")
        }
    };
    let other_spelling = match used {
        Dialect::Classic if is_forced => spell(text, with_classic_signs(expression)),
        Dialect::Classic => left_to_right,
        Dialect::Modern => right_to_left,
    };
    let message = format!("{} is read as {reading}", Quoted(text));
    let warning =
        DiceError::new(&AMBIGUOUS_MINUS, Span::new(subtracted.start - 1, subtracted.start), message);
    Some(warning.with_help(format!("for {other}, write {}", Quoted(&other_spelling))))
}

fn doubled_mean<'a>(terms: impl Iterator<Item = (Sign, &'a Expression)>) -> i128 {
    terms.map(|(sign, term)| sign.apply(term.classic_range().0 + term.classic_range().1)).sum()
}

/// The signs to write so that the classic dialect gives each term the sign that it now shows.
fn with_classic_signs(expression: &Expression) -> impl Iterator<Item = (Sign, &Expression)> {
    expression.terms().scan(Sign::Plus, |previous, (sign, term)| {
        Some((std::mem::replace(previous, sign).times(sign), term))
    })
}

fn spell<'a>(text: &str, terms: impl Iterator<Item = (Sign, &'a Expression)>) -> String {
    let spelt: String = terms.flat_map(|(sign, term)| [sign.symbol(), term.span.0.of(text)]).collect();
    spelt.trim_start_matches('+').to_owned()
}
