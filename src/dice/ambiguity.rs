//! Warnings about modern notation that is valid, but that players often write for something else.

use super::DiceError;
use super::expression::{Action, Comparison, Condition, Expression, Form, Modifier, Sides};
use super::rules::AMBIGUOUS_DICE;
use crate::diagnostic::Quoted;
use crate::source::Span;

/// A place that has a warning already gets no other.
pub(super) fn check(text: &str, whole: &Expression, warnings: &mut Vec<DiceError>) {
    let warned: foldhash::HashSet<Span> = warnings.iter().map(|warning| warning.span).collect();
    let (mut pending, mut found) = (vec![whole], Vec::new());
    while let Some(expression) = pending.pop() {
        match &expression.form {
            Form::Number { .. } => {}
            Form::Dice { count, sides, modifiers } => {
                found.extend(modifiers.iter().filter_map(|modifier| check_x(text, sides, modifier)));
                pending.extend(count.as_deref());
                if let Sides::Computed(group) = sides {
                    found.extend(check_armour_divisor(text, group));
                    pending.push(group);
                }
            }
            Form::Sum { .. } => {
                found.extend(check_count_in_sum(text, expression));
                pending.extend(expression.terms().map(|(_, term)| term));
            }
            Form::Product { first, rest } => {
                pending.extend(rest.iter().map(|factor| &factor.value).chain([&**first]));
            }
            Form::Negated { of } | Form::Group { of } | Form::Labelled { of, .. } => pending.push(of),
            Form::List { members, .. } | Form::Call { arguments: members, .. } => pending.extend(members),
            Form::Comparison { left, right, .. } => pending.extend([&**left, right]),
        }
    }
    warnings.extend(found.into_iter().filter(|warning| !warned.contains(&warning.span)));
}

/// `3d6x6` is Foundry's usual explosion, but `1d10x10` is a treasure table's multiplication.
fn check_x(text: &str, sides: &Sides, modifier: &Modifier) -> Option<DiceError> {
    let Action::Explode { faces: Some(Condition { comparison: Comparison::Equal, face }) } = modifier.action
    else {
        return None;
    };
    let written = modifier.span.0.of(text);
    let is_usual = *sides == Sides::Numbered(face) && face % 5 != 0;
    if !written.starts_with(['x', 'X']) || written.contains('=') || is_usual {
        return None;
    }
    let message = format!("{} explodes on {face}, and does not multiply", Quoted(written));
    let warning = DiceError::new(&AMBIGUOUS_DICE, modifier.span.0, message);
    Some(warning.with_help(format!("write `*{face}` to multiply, or `!{face}` to explode")))
}

fn check_armour_divisor(text: &str, sides: &Expression) -> Option<DiceError> {
    let Form::Group { of } = &sides.form else { return None };
    let Form::Number { value } = of.form else { return None };
    let message = format!("{} is read as the number of sides", Quoted(sides.span.0.of(text)));
    let help = format!("write `d{value}` for that; if it is a GURPS armour divisor, leave it out");
    Some(DiceError::new(&AMBIGUOUS_DICE, sides.span.0, message).with_help(help))
}

/// `1d20+1d4>=3` counts only the last die. `6d10>=8 + 1` and `3d10>=8 + 2d10>=7` mean what they say.
fn check_count_in_sum(text: &str, sum: &Expression) -> Option<DiceError> {
    let (position, term, count) =
        sum.terms().enumerate().find_map(|(position, (_, term))| Some((position, term, count_of(term)?)))?;
    let is_one_die = match &term.form {
        Form::Dice { count, .. } => {
            count.as_ref().is_none_or(|count| count.form == Form::Number { value: 1 })
        }
        _ => false,
    };
    let is_bonus =
        |other: &Expression| position == 0 && !is_one_die && matches!(other.form, Form::Number { .. });
    if sum.terms().all(|(_, other)| count_of(other).is_some() || is_bonus(other)) {
        return None;
    }
    let (whole, counted) = (sum.span.0, Quoted(term.span.0.of(text)));
    let message = format!("{counted} counts its own dice that match, and does not compare the total");
    let total = Span::new(whole.start, count.start).of(text).trim();
    let meant = format!("({total}) {}", Span::new(count.start, whole.end).of(text));
    let help = format!("write {} to compare totals, or put {counted} in parentheses", Quoted(&meant));
    Some(DiceError::new(&AMBIGUOUS_DICE, count, message).with_help(help))
}

/// The place of the condition by which dice are counted.
fn count_of(term: &Expression) -> Option<Span> {
    let modifiers = match &term.form {
        Form::Dice { modifiers, .. } | Form::List { modifiers, .. } => modifiers,
        Form::Labelled { of, .. } => return count_of(of),
        _ => return None,
    };
    Some(modifiers.iter().find(|modifier| matches!(modifier.action, Action::Count { .. }))?.span.0)
}
