//! Constraints of CHOOSE.

use super::*;
use crate::diagnostic::Quoted;

const QUALIFIERS: [&str; 11] = [
    "ANY",
    "QUALIFIED",
    "PC",
    "CARRIED",
    "EQUIPPED",
    "CLASS",
    "CROSSCLASS",
    "EXCLUSIVE",
    "NORANK",
    "EQUIPMENT",
    "SPELLCASTER",
];
const PRIMITIVES: [&str; 5] = ["ALL", "DEITY", "LANGBONUS", "USEUNTRAINED", "DEITYWEAPON"];

pub(crate) fn is_choice_word(text: &str) -> bool {
    QUALIFIERS.contains(&text.strip_prefix('!').unwrap_or(text)) || PRIMITIVES.contains(&text)
}

pub(crate) fn is_qualified(text: &str) -> bool {
    let name = text.split_once('[').map(|(name, _)| name.trim_start_matches('!'));
    name.is_some_and(|name| QUALIFIERS.contains(&name) || name.starts_with("RANKS="))
}

pub(crate) fn ends_in_title(text: &str) -> bool {
    text.rsplit_once('|').is_some_and(|(_, last)| last.starts_with("TITLE="))
}

/// A test with a value or brackets. Any name can be a selectable fact, so most cannot be refused here.
pub(crate) fn choice_test(text: &str) -> Verdict {
    const BRACKETED: [&str; 5] = ["ABILITY", "ALL", "CLASSLIST", "DOMAINLIST", "SPELLTYPE"];
    let name = text.split(['=', '[']).next()?;
    let inner = text.split_once('[').map(|(_, inner)| inner.trim_end_matches(']'));
    let is_limit = |limit: &str| {
        limit.starts_with("LEVELMIN=")
            || limit.starts_with("LEVELMAX=")
            || matches!(limit, "KNOWN=YES" | "KNOWN=NO" | "")
    };
    let is_legal = match (name, inner) {
        ("TITLE", _) => return refuse(text, "a title must come last, after at least one item and a `|`"),
        ("ABILITY", inner) => inner.is_some_and(|inner| !inner.contains('=')),
        ("RANKS" | "!RANKS", _) => text
            .split_once('=')
            .is_some_and(|(_, ranks)| integer(ranks).is_some() || ranks.eq_ignore_ascii_case("MAXRANK")),
        (_, Some(limits)) => BRACKETED.contains(&name) && limits.split(';').all(is_limit),
        (_, None) => identifier(name).is_none(),
    };
    if is_legal { None } else { refuse(text, format!("{} is not a test that CHOOSE knows", Quoted(text))) }
}

pub(crate) fn no_repeated_item(text: &str) -> Verdict {
    let mut seen = foldhash::HashSet::default();
    let repeated = text.split('|').find(|item| !seen.insert(*item))?;
    refuse_part(repeated, text, format!("{} is listed twice", Quoted(repeated)))
}

pub(crate) fn plain_strings(text: &str) -> Verdict {
    refuse_any_of(&[',', '['], text, "a choice cannot hold a comma or square brackets")
}

pub(crate) fn number_range(text: &str) -> Verdict {
    let bound = |prefix| text.split('|').find_map(|part| part.strip_prefix(prefix));
    match (bound("MIN="), bound("MAX=")) {
        _ if !text.contains('|') => refuse(text, "expected at least two parts, such as `MIN=1|MAX=5`"),
        (Some(_), None) | (None, Some(_)) => refuse(text, "`MIN=` and `MAX=` must come together"),
        (Some(low), Some(high)) if integer(low)? > integer(high)? => {
            let message = format!("the range runs backwards, from {low} to {high}");
            // PCGen then tries the value as the deprecated form, which has exactly these three parts.
            if text.starts_with("MIN=") && text.matches('|').count() == 2 && ends_in_title(text) {
                doubt(text, message)
            } else {
                refuse(text, message)
            }
        }
        _ => no_opening_bracket(text),
    }
}
