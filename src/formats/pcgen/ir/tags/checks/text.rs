//! Separators, brackets and prose.

use super::*;
use crate::diagnostic::{Quoted, counted};
use crate::diagnostic::{Rule, Severity};
use crate::formats::pcgen::ir::tags::shape::{Complaint, looks_like_prerequisite};
use crate::formats::pcgen::rules::examples::gear;
use crate::formats::pcgen::syntax::brackets;

pub(crate) static UNBALANCED_BRACKETS: Rule = Rule {
    name: "unbalanced-brackets",
    severity: Severity::Error,
    summary: "A bracket has no partner.",
    why: "PCGen refuses the field, even when the bracket is in a description. In a BONUS it loses the rest of the line too.",
    bad: gear!("Oar\tDESC:Floats (mostly.\n"),
    good: gear!("Oar\tDESC:Floats (mostly).\n"),
};

pub(crate) static MISSING_ARGUMENT: Rule = Rule {
    name: "missing-argument",
    severity: Severity::Warning,
    summary: "A description uses `%n` but has no nth argument.",
    why: "The number prints as nothing. A percent sign before a digit is written `%%`.",
    bad: gear!("Oar\tDESC:Rows %1 miles in %2 hours.|TL\n"),
    good: gear!("Oar\tDESC:Rows %1 miles at 50%% speed.|TL\n"),
};

/// A separator at either end of `text`, or the second of two.
pub(crate) fn stray_separator(text: &str, separator: u8) -> Verdict {
    let bytes = text.as_bytes();
    let (at, how) = match bytes {
        [first, ..] if *first == separator => (0, "begins with"),
        [.., last] if *last == separator => (bytes.len() - 1, "ends with"),
        _ => (
            memchr::memchr_iter(separator, bytes).find(|&at| bytes.get(at + 1) == Some(&separator))? + 1,
            "has a doubled",
        ),
    };
    refuse_part(&text[at..=at], text, format!("{} {how} `{}`", Quoted(text), char::from(separator)))
}

pub(crate) fn no_stray_comma(text: &str) -> Verdict {
    stray_separator(text, b',')
}

pub(crate) fn no_stray_bar(text: &str) -> Verdict {
    stray_separator(text, b'|')
}

pub(crate) fn no_bar(text: &str) -> Verdict {
    refuse_any_of(&['|'], text, "only one value is allowed here, so it cannot hold `|`")
}

pub(crate) fn no_square_brackets(text: &str) -> Verdict {
    refuse_any_of(&['[', ']'], text, "square brackets are not allowed here")
}

pub(crate) fn no_opening_bracket(text: &str) -> Verdict {
    refuse_any_of(&['['], text, "square brackets are not allowed here")
}

pub(crate) fn not_empty(text: &str) -> Verdict {
    if text.is_empty() { refuse(text, "a part is empty") } else { None }
}

pub(crate) fn not_a_prerequisite(text: &str) -> Verdict {
    if looks_like_prerequisite(text) { refuse(text, "a prerequisite cannot come first") } else { None }
}

pub(crate) fn unbalanced(text: &str, bracket: Span) -> Complaint {
    let written = bracket.of(text);
    let fault = if matches!(written, "(" | "[") { "is never closed" } else { "closes nothing" };
    Complaint::new(&UNBALANCED_BRACKETS, bracket, format!("this `{written}` {fault}"))
}

pub(crate) fn parentheses_nest(text: &str) -> Verdict {
    let mut open = smallvec::SmallVec::<[usize; 8]>::new();
    for at in memchr::memchr2_iter(b'(', b')', text.as_bytes()) {
        if text[at..].starts_with('(') {
            open.push(at);
        } else if open.pop().is_none() {
            return Some(unbalanced(text, (at..at + 1).into()));
        }
    }
    open.pop().map(|at| unbalanced(text, (at..at + 1).into()))
}

pub(crate) fn brackets_nest(text: &str) -> Verdict {
    if !text.contains('(') {
        return None;
    }
    if text.contains(['[', ']']) {
        brackets::separators(text, b'|').err().map(|bracket| unbalanced(text, bracket))
    } else {
        parentheses_nest(text)
    }
}

/// Each `%n` in the text before the first `|` needs an nth argument after it.
pub(crate) fn arguments_exist(value: &str) -> Verdict {
    let mut parts = value.split('|').filter(|part| !part.is_empty());
    let text = parts.next()?;
    let given = std::cell::LazyCell::new(|| parts.take_while(|part| !looks_like_prerequisite(part)).count());
    let mut marks = memchr::memchr_iter(b'%', text.as_bytes());
    while let Some(at) = marks.next() {
        let digits = text[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
        let mark = &text[at..=at + digits];
        if text[at + 1..].starts_with('%') {
            marks.next();
        } else if digits > 0 && mark[1..].parse().unwrap_or(usize::MAX) > *given {
            let message = format!(
                "{} prints nothing, because the text has {}",
                Quoted(mark),
                counted(*given, "argument")
            );
            return Some(Complaint::new(&MISSING_ARGUMENT, place_of(mark, value), message));
        }
    }
    not_a_prerequisite(text)
}

/// In a description, `%` begins a placeholder unless it is doubled or comes last.
pub(crate) fn bare_percent(text: &str) -> Verdict {
    let mut marks = memchr::memchr_iter(b'%', text.as_bytes());
    while let Some(at) = marks.next() {
        match text.as_bytes().get(at + 1) {
            Some(b'%') => _ = marks.next(),
            Some(b'0'..=b'9' | b'{') | None => {}
            Some(_) => {
                let message =
                    "PCGen warns of a `%` that is not followed by a number; write `%%` for a percent sign";
                return Some(Complaint::new(&SUSPECT_VALUE, place_of(&text[at..=at], text), message));
            }
        }
    }
    None
}

pub(crate) fn aspect(text: &str) -> Verdict {
    if text.starts_with('|') {
        no_stray_bar(text)
    } else {
        arguments_exist(text).filter(|found| *found.rule == MISSING_ARGUMENT)
    }
}

pub(crate) fn information(text: &str) -> Verdict {
    let is_stray = text.starts_with('|')
        || text.ends_with('|')
        || text.split_once('|').is_some_and(|(_, rest)| rest.starts_with('|'));
    if is_stray { no_stray_bar(text) } else { None }
}

pub(crate) fn web_address(text: &str) -> Verdict {
    refuse_any_of(
        &[' ', '"', '<', '>', '\\', '^', '{', '}', '`'],
        text,
        "a web address cannot hold this character",
    )
}

pub(crate) fn identifier(text: &str) -> Verdict {
    let is_legal = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_legal {
        None
    } else {
        refuse(text, format!("{} must be a letter followed by letters, digits and `_`", Quoted(text)))
    }
}

pub(crate) fn key_spelling(text: &str) -> Verdict {
    if memchr::memchr2(b'=', b':', text.as_bytes()).is_some() {
        let hint = if looks_like_prerequisite(text) {
            "; a prerequisite is not allowed here"
        } else {
            ", which cannot hold `=` or `:`"
        };
        refuse(text, format!("{} is not a key{hint}", Quoted(text)))
    } else if text.len() <= 11
        && (integer(text).is_some()
            || ["ANY", "ALL", "%LIST"].iter().any(|word| word.eq_ignore_ascii_case(text)))
    {
        refuse(text, format!("{} cannot be a key here", Quoted(text)))
    } else {
        None
    }
}

pub(crate) fn one_type(text: &str) -> Verdict {
    refuse_any_of(&['=', ',', '|', '.'], text, "a type cannot hold this character")
}

pub(crate) fn type_list(text: &str) -> Verdict {
    if !text.contains("CLEAR") && !text.contains("ADD") && !text.contains("REMOVE") {
        return type_separators(text);
    }
    if let Some(word) = text.split('.').find(|word| *word == "CLEAR") {
        return refuse_part(word, text, "`.CLEAR` must come first, with its dot");
    }
    let last = text.rsplit('.').next()?;
    if matches!(last, "ADD" | "REMOVE") {
        refuse_part(last, text, format!("a type must follow `{last}`"))
    } else {
        None
    }
}

/// No tag can select by a type that holds one of its own separators.
fn type_separators(text: &str) -> Verdict {
    let at = memchr::memchr2(b',', b'|', text.as_bytes())?;
    let message = format!("types are separated by `.`, so {} becomes part of one", Quoted(&text[at..=at]));
    Some(Complaint::new(&SUSPECT_VALUE, (at..at + 1).into(), message))
}

pub(crate) fn no_separator(text: &str) -> Verdict {
    refuse_any_of(&[',', '|'], text, "only one name is allowed here")
}
