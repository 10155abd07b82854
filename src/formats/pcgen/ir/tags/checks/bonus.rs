//! Constraints of bonuses.

use super::*;
use crate::diagnostic::{Quoted, suggest};
use crate::diagnostic::{Rule, Severity};
use crate::formats::pcgen::ir::tags::shape::{Complaint, starts_in_any_case};
use crate::formats::pcgen::rules::examples::gear;

pub(crate) static SHIFTED_BONUS: Rule = Rule {
    name: "shifted-bonus",
    severity: Severity::Warning,
    summary: "The parts of a BONUS are in the wrong places.",
    why: "The third part is always the formula. If the amount is missing or the tag is doubled, PCGen takes whatever stands there, and the bonus is 0.",
    bad: gear!("Oar\tBONUS:COMBAT|AC|TYPE=Shield\n"),
    good: gear!("Oar\tBONUS:COMBAT|AC|1|TYPE=Shield\n"),
};

pub(crate) static DROPPED_TRAILER: Rule = Rule {
    name: "dropped-trailer",
    severity: Severity::Warning,
    summary: "Something after a bonus's formula is neither a TYPE nor a prerequisite.",
    why: "PCGen drops it without a message, so the bonus is untyped, unconditional or only part of a formula.",
    bad: gear!("Oar\tBONUS:COMBAT|AC|1|TYPE:Shield\n"),
    good: gear!("Oar\tBONUS:COMBAT|AC|1|PRELEVEL:MIN=2|TYPE=Shield\n"),
};

pub(crate) static CIRCULAR_BONUS: Rule = Rule {
    name: "circular-bonus",
    severity: Severity::Warning,
    summary: "A BONUS:VAR adds to its own variable in its formula.",
    why: "A bonus is added to its variable, so `Heat+1` is not the way to add 1. The result depends on the order in \
          which PCGen works bonuses out.",
    bad: gear!("Oar\tDEFINE:Heat|0\tBONUS:VAR|Heat|Heat+1\n"),
    good: gear!("Oar\tDEFINE:Heat|0\tBONUS:VAR|Heat|1|PREVARLT:TL,3\n"),
};

pub(crate) fn bonus(text: &str) -> Verdict {
    let bars = text.bytes().filter(|&byte| byte == b'|').count();
    let mut types = text.split('|').skip(3).filter(|part| is_bonus_type(part) && part.len() > "TYPE=".len());
    if bars > 3
        && let Some(second) = types.nth(1)
    {
        return refuse_part(second, text, "a bonus can have only one TYPE");
    }
    // `contains` is much the quicker of the two.
    if text.contains("PREAPPLY:")
        && let Some(old) = text.matches("PREAPPLY:").next()
    {
        return refuse_part(old, text, "`PREAPPLY` has been replaced by `TEMPBONUS`");
    }
    if bars > 1 {
        return None;
    }
    let message = format!("expected `KIND|targets|formula`, found {}", Quoted(text));
    // With a stand-in, the choice may supply the missing part.
    if !text.contains('%') { refuse(text, message) } else { None }
}

pub(crate) fn is_bonus_type(text: &str) -> bool {
    starts_in_any_case(text, "TYPE=") || starts_in_any_case(text, "TYPE.")
}

pub(crate) fn has_a_target(text: &str) -> Verdict {
    if text.bytes().all(|byte| byte == b',') { refuse(text, "the bonus has no target") } else { None }
}

pub(crate) fn bonus_value(text: &str) -> Verdict {
    if text.strip_prefix('!').unwrap_or(text).starts_with("PRE") {
        return refuse(text, format!("the bonus has no amount: {} stands in its place", Quoted(text)));
    }
    let message = || format!("the bonus has no amount, so {} is taken as its formula", Quoted(text));
    is_bonus_type(text).then(|| {
        Complaint::new(&SHIFTED_BONUS, Span::whole(text), message())
            .with_help("put the amount before the TYPE")
    })
}

/// Authors double or cancel a variable on purpose, with `Heat` or `-Heat`, but never need `Heat+1`.
pub(crate) fn circle(variable: &str, formula: &str) -> Verdict {
    if !starts_in_any_case(formula, variable) || !formula.get(variable.len()..)?.starts_with(['+', '-']) {
        return None;
    }
    let message =
        format!("the bonus to {} begins with that same variable, and so adds it again", Quoted(variable));
    Some(
        Complaint::new(&CIRCULAR_BONUS, Span::whole(variable), message)
            .with_help("give only the amount to add"),
    )
}

pub(crate) fn variable_target(text: &str) -> Verdict {
    let message = || {
        format!(
            "the tag is doubled, so {} is taken as the variable and the later parts are shifted",
            Quoted(text)
        )
    };
    text.starts_with("BONUS:").then(|| Complaint::new(&SHIFTED_BONUS, Span::whole(text), message()))
}

pub(crate) fn dropped_trailer(text: &str) -> Verdict {
    if text.is_empty() {
        return None;
    }
    let warning = Complaint::new(
        &DROPPED_TRAILER,
        Span::whole(text),
        format!(
            "PCGen drops {} without a word: after the formula it takes only `TYPE=` and prerequisites",
            Quoted(text)
        ),
    );
    Some(match text.strip_prefix("TYPE:") {
        Some(name) => warning.with_help(format!("write {}", Quoted(&format!("TYPE={name}")))),
        None => warning,
    })
}

pub(crate) fn near_miss(text: &str, usual: &[&str]) -> Verdict {
    let head = text.split(['.', ':', '-', '=']).next()?;
    if usual.iter().any(|word| word.eq_ignore_ascii_case(head)) {
        return None;
    }
    let meant = usual
        .iter()
        .find(|word| word.len() > 3 && suggest::is_near(head, word, 1 + usize::from(word.len() > 8)))?;
    doubt(text, format!("nothing reads the bonus target {}; did you mean `{meant}`?", Quoted(text)))
}

pub(crate) fn spell_slot(text: &str) -> Verdict {
    let has_level = text
        .split(';')
        .skip(1)
        .any(|part| starts_in_any_case(part, "LEVEL=") || starts_in_any_case(part, "LEVEL."));
    if has_level {
        None
    } else {
        refuse(
            text,
            format!("expected a class and a level such as `CLASS=Wizard;LEVEL=1`, found {}", Quoted(text)),
        )
    }
}

pub(crate) fn difficulty_class(text: &str) -> Verdict {
    const STARTS: [&str; 9] =
        ["FEATBONUS", "ALLSPELLS", "CLASS", "DESCRIPTOR", "DOMAIN", "SCHOOL", "SUBSCHOOL", "TYPE", "SPELL"];
    let is_legal = STARTS.iter().any(|start| starts_in_any_case(text, start));
    if is_legal {
        None
    } else {
        refuse(
            text,
            format!("expected spells such as `ALLSPELLS` or `SCHOOL.Illusion`, found {}", Quoted(text)),
        )
    }
}

pub(crate) fn movement_target(text: &str) -> Verdict {
    if is_bonus_type(text) || text.contains('%') {
        return None;
    }
    let found = doubt(text, format!("nothing reads the bonus target {}", Quoted(text)))?;
    Some(found.with_help(format!("write {}", Quoted(&format!("TYPE.{text}")))))
}

pub(crate) fn situation_target(text: &str) -> Verdict {
    if text.contains(['=', '%']) {
        return None;
    }
    doubt(text, format!("expected a skill and a situation such as `Climb=Ropes`, found {}", Quoted(text)))
}
