//! The rules about dice specifiers.

use super::DiceError;
use super::expression::{Expression, Sign};
use crate::diagnostic::{Rule, Severity};

pub(crate) const RULES: &[&Rule] = &[
    &DICE_SYNTAX,
    &IMPOSSIBLE_DICE,
    &ENDLESS_DICE,
    &ZERO_DIVISOR,
    &DICE_TOO_LARGE,
    &IDLE_MODIFIER,
    &AMBIGUOUS_DICE,
    &AMBIGUOUS_MINUS,
    &CLASSIC_OVERFLOW,
];

macro_rules! dice {
    ($text:literal) => {
        &[("table.dice", $text)]
    };
}

pub(super) static DICE_SYNTAX: Rule = Rule {
    name: "dice-syntax",
    severity: Severity::Error,
    summary: "Text is not a dice specifier.",
    why: "`rollDice` returns -32768 for it. Unless a dialect is chosen, this is reported only if neither can read the text.",
    bad: dice!("4d6r1\n"),
    good: dice!("4d6ro1\n"),
};

pub(super) static IMPOSSIBLE_DICE: Rule = Rule {
    name: "impossible-dice",
    severity: Severity::Error,
    summary: "Dice cannot be rolled as written.",
    why: "A count or a number of sides is zero, a computed count can be negative or computed sides can be zero, more dice are kept or dropped than \
          may be rolled, or one kind of modifier is given twice. A constant may be zero, and so may a computed count.",
    bad: dice!("1d6+0d4\n"),
    good: dice!("1d6+0\n(1d4-1)d6\n"),
};

pub(super) static ENDLESS_DICE: Rule = Rule {
    name: "endless-dice",
    severity: Severity::Error,
    summary: "A reroll or an explosion matches every face.",
    why: "No roll could ever stand.",
    bad: dice!("1d6rr<7\n"),
    good: dice!("1d6rr<6\n"),
};

pub(super) static ZERO_DIVISOR: Rule = Rule {
    name: "zero-divisor",
    severity: Severity::Error,
    summary: "A divisor can be zero.",
    why: "Some roll would have no result, so it is refused whatever the dice happen to show.",
    bad: dice!("3d6/(1d4-2)\n"),
    good: dice!("3d6/(2*1d2-3)\n"),
};

pub(super) static DICE_TOO_LARGE: Rule = Rule {
    name: "dice-too-large",
    severity: Severity::Error,
    summary: "A specifier is past one of the limits.",
    why: "The work is estimated first, so the refusal is quick. `check` applies the limits on numbers and nesting; \
          `roll` and `odds` add their own on work.",
    bad: dice!("1d6*1000000000*1000000000\n"),
    good: dice!("1d6*1000000000\n"),
};

pub(super) static IDLE_MODIFIER: Rule = Rule {
    name: "idle-modifier",
    severity: Severity::Warning,
    summary: "A reroll, an explosion or a count of successes matches no face, or the count matches all.",
    why: "The dice then make no difference to it. The usual causes are `x` written for `*`, since `3d6x10` explodes \
          on a 10, and `3d6>=10` written for `(3d6)>=10`.",
    bad: dice!("3d6x10\n"),
    good: dice!("3d6*10\n3d6x6\n"),
};

pub(super) static AMBIGUOUS_DICE: Rule = Rule {
    name: "ambiguous-dice",
    severity: Severity::Warning,
    summary: "Valid notation is often written for something else.",
    why: "`1d6x5` explodes on a 5, `1d20+1d4>=3` counts only the last die, and `2d(2)` has two sides.",
    bad: dice!("1d6x5\n"),
    good: dice!("1d6*5\n1d6!5\n1d6x\n(1d20+1d4)>=3\n6d10>=8 + 1\n2d(1d4)\n"),
};

pub(super) static AMBIGUOUS_MINUS: Rule = Rule {
    name: "ambiguous-minus",
    severity: Severity::Warning,
    summary: "A minus means different things in the two dialects.",
    why: "`rollDice` works out everything after a sign first, so `1d20-1d4+2` subtracts the 2. Other tools work from \
          left to right. Parentheses make a specifier modern, and say which is meant.",
    bad: dice!("1d20-1d4+2\n"),
    good: dice!("1d20+1d4-2\n(1d20-1d4)+2\n1d20-1d4+0\n"),
};

static CLASSIC_OVERFLOW: Rule = Rule {
    name: "classic-overflow",
    severity: Severity::Warning,
    summary: "A classic specifier's range leaves 16 bits.",
    why: "`rollDice` holds each number, and the value of everything after each sign, in a 16-bit `int` whose lowest \
          value means an error. lorec computes the true value.",
    bad: dice!("2d16384\n"),
    good: dice!("1d32767\n1d1-32767\n"),
};

/// From the right, as the original works it out.
pub(super) fn check_sixteen_bits(specifier: &Expression) -> Option<DiceError> {
    const LIMIT: i128 = i16::MAX as i128;
    let mut tail = (0, 0);
    let mut tail_sign = Sign::Plus;
    for (sign, term) in specifier.terms().rev() {
        let own = term.classic_range();
        tail = if tail_sign == Sign::Plus {
            (own.0 + tail.0, own.1 + tail.1)
        } else {
            (own.0 - tail.1, own.1 - tail.0)
        };
        tail_sign = sign;
        let parts = [(term.span.0, own), (term.span.0.to(specifier.span.0), tail)];
        if let Some((span, (lowest, highest))) =
            parts.into_iter().find(|&(_, (lowest, highest))| lowest < -LIMIT || highest > LIMIT)
        {
            let reached = if highest > LIMIT { highest } else { lowest };
            let message = format!(
                "this can reach {reached}, which overflows the 16 bits of the original `rollDice` (-{LIMIT} to {LIMIT})"
            );
            return Some(DiceError::new(&CLASSIC_OVERFLOW, span, message));
        }
    }
    None
}
