//! Hints for other tools' notation, and for what players say at the table.

use super::DiceError;
use super::rules::DICE_SYNTAX;
use crate::diagnostic::Quoted;
use crate::source::Span;

/// Each row has the spellings, what they are, and what to write.
const WORDS: &[(&[&str], &str, &str)] = &[
    (&["adv", "advantage"], "a roll with advantage", "write `2d20kh1`"),
    (&["dis", "disadv", "disadvantage"], "a roll with disadvantage", "write `2d20kl1`"),
    (&["cs"], "Foundry's count of successes, or Roll20's critical range", "to count, write `6d10>=8`"),
    (&["cf", "df", "f", "sf"], "a count of failures", "count them in a roll of their own, as in `6d10=1`"),
    (&["t", "tt"], "a target number", "to count successes, write `6d10>=8`"),
    (&["ms"], "Foundry's margin of success", "subtract the target, as in `3d6 - 10`"),
    (&["e", "ie"], "an explosion in Avrae and Dice Maiden", "write `!`, as in `3d6!` or `3d6!>=5`"),
    (&["xo", "o", "ra"], "a single explosion", "write `!`, and give `--explode-depth 1`"),
    (
        &["p"],
        "a penetrating explosion, or Avrae's drop",
        "write `!` to explode in full, or `dl1` to drop a die",
    ),
    (&["pl", "l"], "a drop of the lowest", "write `dl1`, as in `4d6dl1`"),
    (&["ph", "h"], "a drop of the highest", "write `dh1`, or `kh1` to keep it"),
    (&["b", "best", "keep", "highest"], "a choice of the highest", "write `kh`, as in `4d6kh3`"),
    (&["worst", "lowest"], "a choice of the lowest", "write `kl`, as in `2d20kl1`"),
    (&["drop"], "a drop", "write `dl` or `dh`, as in `4d6dl1`"),
    (&["w"], "the German for `d`, or a choice of the worst", "write `3d6`, or `2d20kl1`"),
    (
        &["mi", "min"],
        "a least face for each die",
        "list the faces, as in `2d{2,2,3,4,5,6}`, or write `max(2d6, 3)`",
    ),
    (
        &["ma", "max"],
        "a highest face for each die",
        "list the faces, as in `2d{1,2,3,4,5,5}`, or write `min(2d6, 9)`",
    ),
    (&["s", "sa", "sd"], "a sort", "leave it out, since it changes no result"),
    (&["floor"], "rounding down", "leave it out, since `/` always rounds down"),
    (&["ceil", "round"], "rounding", "`/` rounds down, so write `(1d6 + 1) / 2` to round a half up"),
    (
        &["vs", "versus", "beats", "dc"],
        "a contest",
        "write `>` or `>=`, as in `1d20 + 5 >= 15`, or use `--beats`",
    ),
    (&["roll", "r", "output"], "another tool's command", "leave it out"),
    (&["cr", "cut", "imp", "pi", "burn"], "a type of damage", "make it a label, as in `2d+1 [cut]`"),
    (&["sw", "thr", "swing", "thrust"], "damage that depends on ST", "write its dice, as in `1d+2`"),
];

const SIGNS: &[(&[&str], &str, &str)] = &[
    (&["[["], "an inline roll", "leave the brackets out, or write `( )`"),
    (
        &["["],
        "an unclosed label, or a list of faces",
        "write a label as `1d8[fire]`, and faces as `d{1,1,2}`",
    ),
    (&["×", "x", "X", "·"], "a multiplication", "write `*`"),
    (&["÷", "\\"], "a division", "write `/`, which rounds down"),
    (&["–", "—", "−"], "a dash", "write `-`"),
    (&["≥", "=>"], "a comparison", "write `>=`"),
    (&["≤", "=<"], "a comparison", "write `<=`"),
    (&["=="], "a comparison", "write `=`"),
    (
        &["#"],
        "a repeat or a comment",
        "repeat with `--count`, and write a remark as a label, as in `1d8[fire]`",
    ),
    (&["@", "$", "?"], "a value from a character sheet", "write its number"),
    (&[".."], "a range", "list every face, as in `d{2,3,4}`"),
    (&["^"], "a power, or a choice of the highest", "write `*` to multiply, or `kh` as in `4d6kh3`"),
];

/// `None` unless the text at `fault` is known from elsewhere.
pub(super) fn explain(text: &str, fault: Span) -> Option<DiceError> {
    if text.starts_with('/') {
        let command = text.split(' ').next().unwrap_or(text);
        return Some(hint(text, Span::whole(command), "a chat command", "leave it out"));
    }
    explain_word(text, fault).or_else(|| explain_sign(text, fault))
}

fn explain_word(text: &str, fault: Span) -> Option<DiceError> {
    let (before, after) = text.split_at_checked(fault.start as usize)?;
    // The lexer may have taken the word's first letters for tokens, or the whole of `min` before a number.
    let start = before.trim_end_matches(char::is_alphabetic).len();
    let end = text.len() - after.trim_start_matches(char::is_alphabetic).len();
    let span = Span::from(start..end);
    let word = span.of(text).to_lowercase();
    // After dice, a bare `r` is a reroll, which has its own message.
    if word == "r" && start > 0 {
        return None;
    }
    if let Some((_, what, help)) = WORDS.iter().find(|(words, ..)| words.contains(&word.as_str())) {
        return Some(hint(text, span, what, help));
    }
    if word.chars().count() < 3 || word == "abs" {
        return None;
    }
    let error =
        DiceError::new(&DICE_SYNTAX, span, format!("{} is not part of dice notation", Quoted(span.of(text))));
    Some(error.with_help("write a value as its number, and a remark as a label, as in `1d8[fire]`"))
}

fn explain_sign(text: &str, fault: Span) -> Option<DiceError> {
    // The fault may be the second character of a pair.
    for start in [fault.start.saturating_sub(1), fault.start] {
        let Some(rest) = text.get(start as usize..) else { continue };
        for (signs, what, help) in SIGNS {
            for sign in signs.iter().filter(|sign| rest.starts_with(**sign)) {
                let span = Span::new(start, start + sign.len() as u32);
                if span.end > fault.start {
                    return Some(hint(text, span, what, help));
                }
            }
        }
    }
    None
}

fn hint(text: &str, span: Span, what: &str, help: &str) -> DiceError {
    let message =
        format!("{} looks like {what}, which lorec does not read in this form", Quoted(span.of(text)));
    DiceError::new(&DICE_SYNTAX, span, message).with_help(help)
}
