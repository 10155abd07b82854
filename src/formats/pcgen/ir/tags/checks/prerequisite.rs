//! Constraints of prerequisites.

use super::*;
use crate::diagnostic::{Quoted, counted};
use crate::diagnostic::{Rule, Severity};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::tags::shape::{Complaint, starts_in_any_case};
use crate::formats::pcgen::rules::examples::gear;

pub(crate) static UNMEETABLE_COUNT: Rule = Rule {
    name: "unmeetable-count",
    severity: Severity::Warning,
    summary: "A prerequisite needs more matches than it has items.",
    why: "Nobody can ever meet it. Kinds of item that can match several times, such as a type, are not reported.",
    bad: gear!("Oar\tPRESKILL:2,Rowing=4\n"),
    good: gear!("Oar\tPRESKILL:2,TYPE=Craft=4\n"),
};

pub(crate) fn ends_in_minimum(item: &str) -> bool {
    item.ends_with(|last: char| last.is_ascii_digit())
        && !item.starts_with("EQVAR=")
        && item.rsplit_once('=').is_some_and(|(_, minimum)| integer(minimum).is_some())
}

/// A pattern or a selector, as opposed to a key.
pub(crate) fn is_special_item(item: &str) -> bool {
    const PREFIXES: [&str; 7] =
        ["SPELLCASTER", "PANTHEON.", "RACETYPE.", "RACESUBTYPE.", "WIELDCATEGORY.", "DEITYWEAPON", "["];
    item.contains(['%', '=', '<'])
        || item.eq_ignore_ascii_case("ANY")
        || PREFIXES.iter().any(|prefix| starts_in_any_case(item, prefix))
}

fn items(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(',').skip(1).filter(|item| !item.is_empty() && *item != "CHECKMULT")
}

pub(crate) fn list_with_absences(text: &str) -> Verdict {
    refuse_any_of(&['|'], text, "the items of a prerequisite are separated by commas, not by `|`")
}

pub(crate) fn list(text: &str) -> Verdict {
    no_square_brackets(text).or_else(|| list_with_absences(text))
}

/// For kinds of which a character has each at most once.
pub(crate) fn list_of_singles(text: &str) -> Verdict {
    let is_key = |item: &str| {
        !is_special_item(item.rsplit_once('=').filter(|_| ends_in_minimum(item)).map_or(item, |(key, _)| key))
            && !starts_in_any_case(item, "TYPE")
    };
    // A lone item without a minimum takes the count as its minimum.
    let is_lone = items(text).count() == 1 && !items(text).any(ends_in_minimum);
    list(text).or_else(|| count_can_be_met(text).filter(|_| !is_lone && items(text).all(is_key)))
}

pub(crate) fn list_with_values(text: &str) -> Verdict {
    list(text).or_else(|| {
        let bare = items(text).find(|item| !item.contains('='))?;
        refuse_part(bare, text, format!("{} needs `=` and a number", Quoted(bare)))
    })
}

pub(crate) fn list_of_skills(text: &str) -> Verdict {
    list_with_values(text).or_else(|| list_of_singles(text))
}

pub(crate) fn list_of_situations(text: &str) -> Verdict {
    let is_complete = items(text).next().is_some_and(|first| starts_in_any_case(first, "SKILL="))
        && items(text).count() > 1;
    list_with_values(text).or_else(|| {
        if is_complete {
            None
        } else {
            refuse(text, "expected a count, `SKILL=` and a key, and then situations")
        }
    })
}

pub(crate) fn list_of_abilities(text: &str) -> Verdict {
    let is_category =
        |item: &&str| starts_in_any_case(item, "CATEGORY=") || starts_in_any_case(item, "CATEGORY.");
    let mut items = items(text);
    let first = items.next();
    list_with_absences(text).or_else(|| match (first.filter(is_category), items.find(is_category)) {
        // A missing count is the plainer fault, and the shape reports it.
        _ if text.split(',').next().and_then(integer).is_none() => None,
        (_, Some(later)) => refuse_part(later, text, "the category must come once, directly after the count"),
        (Some(first), None) if !first[9..].eq_ignore_ascii_case("ANY") => keys_can_meet(text, 1, usize::MAX),
        _ => refuse(text, "a category such as `CATEGORY=FEAT` must follow the count"),
    })
}

pub(crate) fn list_of_feats(text: &str) -> Verdict {
    list_with_absences(text).or_else(|| keys_can_meet(text, 0, usize::MAX))
}

pub(crate) fn list_of_spells(text: &str) -> Verdict {
    list(text).or_else(|| keys_can_meet(text, 0, usize::MAX))
}

pub(crate) fn list_of_races(text: &str) -> Verdict {
    list_with_absences(text).or_else(|| keys_can_meet(text, 0, 1))
}

pub(crate) fn list_of_deities(text: &str) -> Verdict {
    list(text).or_else(|| keys_can_meet(text, 0, 1))
}

/// For a list of keys that each match at most once, after `skipped` items that are no keys. A character can
/// have only `most` of them.
fn keys_can_meet(text: &str, skipped: usize, most: usize) -> Verdict {
    let count = text.split(',').next()?;
    let needed = count.parse::<usize>().ok().filter(|&needed| needed > 1)?;
    let keys = items(text).skip(skipped);
    if text.contains("CHECKMULT")
        || keys
            .clone()
            .any(|item| is_special_item(item) || item.contains("TYPE.") || starts_in_any_case(item, "TYPE."))
    {
        return None;
    }
    let listed = keys.count();
    if needed > most && needed <= listed {
        let message = format!("this needs {needed}, but a character can have only {most}");
        return Some(Complaint::new(&UNMEETABLE_COUNT, Span::whole(count), message));
    }
    unmeetable(needed, listed, Span::whole(count))
}

pub(crate) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// For the prerequisites that begin with their first item.
pub(crate) fn no_count(text: &str) -> Verdict {
    let count = text.split(',').next().filter(|first| is_number(first))?;
    let message =
        format!("this prerequisite takes no count, so {} is read as part of its value", Quoted(count));
    Some(Complaint::new(&SUSPECT_VALUE, Span::whole(count), message))
}

pub(crate) fn stray_number(text: &str) -> Verdict {
    let found = doubt(text, format!("the number {} stands where a name belongs", Quoted(text)))?;
    Some(found.with_help("a minimum follows its name after `=`"))
}

/// PCGen asks whether the gender begins with the text, in the same letter case.
pub(crate) fn gender(text: &str) -> Verdict {
    if ["Male", "Female", "Neuter", "Host", "Unknown"].iter().any(|gender| gender.starts_with(text)) {
        return None;
    }
    doubt(text, format!("no gender begins with {}; expected one such as `Male` or `F`", Quoted(text)))
}

/// An item with `=` in it that is neither a type nor a minimum. PCGen takes one that it does not know for a key.
pub(crate) fn selector(kind: FileKind, item: &str) -> Verdict {
    let known: &[&str] = match kind {
        FileKind::Race => &["RACETYPE", "RACESUBTYPE"],
        FileKind::Ability | FileKind::Template | FileKind::Spell | FileKind::Language => &[],
        _ => return None,
    };
    let (word, _) = item.split_once('=')?;
    if word.contains(['(', '[']) || known.contains(&word) {
        return None;
    }
    let message = format!(
        "{} selects nothing here, so the whole item is taken for a key",
        Quoted(&item[..=word.len()])
    );
    doubt(item, message)
}

pub(crate) fn count_can_be_met(text: &str) -> Verdict {
    let count = text.split(',').next()?;
    unmeetable(usize::try_from(integer(count)?).ok()?, items(text).count(), Span::whole(count))
}

pub(crate) fn unmeetable(needed: usize, listed: usize, count: Span) -> Verdict {
    let message = || format!("this needs {needed} of {}, which can never be met", counted(listed, "item"));
    (needed > listed).then(|| Complaint::new(&UNMEETABLE_COUNT, count, message()))
}

pub(crate) fn never_compared(text: &str) -> Verdict {
    doubt(
        text,
        format!(
            "PCGen cannot compare with {}, and does not say so",
            if text.is_empty() { "nothing".to_owned() } else { Quoted(text).to_string() }
        ),
    )
}

pub(crate) fn names_a_bound(text: &str) -> bool {
    text.contains("MIN") || text.contains("MAX")
}

pub(crate) fn bound_name(text: &str) -> Verdict {
    if matches!(text, "MIN" | "MAX") {
        None
    } else {
        doubt(text, format!("expected `MIN` or `MAX`; PCGen ignores {}", Quoted(text)))
    }
}

/// PCGen reads only the first character, so a size's full name works where it begins with its key.
pub(crate) fn size_letter(text: &str) -> Verdict {
    const NAMES: [&str; 9] =
        ["Fine", "Diminutive", "Tiny", "Small", "Medium", "Large", "Huge", "Gargantuan", "Colossal"];
    let message = format!("expected the one-letter key of a size, found {}", Quoted(text));
    if text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '=' | ':')) {
        refuse(text, message)
    } else if NAMES.iter().any(|name| name.eq_ignore_ascii_case(text)) {
        None
    } else {
        doubt(text, message)
    }
}

pub(crate) fn facts(text: &str) -> Verdict {
    const HOLDERS: &str = "abilities ageset alignment checks classes companionmods deity domains equipment favoredclass gender \
                           hasanyfavoredclass kits languages race reach sizeadjustment skills stats templates val weaponprofs";
    list(text).or_else(|| {
        let holder = text.split(',').nth(1)?.split('.').next().filter(|holder| !holder.is_empty())?;
        let is_known = HOLDERS.split(' ').any(|known| known.eq_ignore_ascii_case(holder));
        if is_known {
            None
        } else {
            refuse_part(
                holder,
                text,
                format!(
                    "expected what has the fact, such as `RACE` or `ABILITIES`, found {}",
                    Quoted(holder)
                ),
            )
        }
    })
}

pub(crate) fn is_plain_stat_list(text: &str) -> bool {
    let is_score = |item: &str| item.find('=') == Some(3) && integer(&item[4..]).is_some();
    !text.contains('|')
        && text.split(',').next().and_then(integer).is_some()
        && text.split(',').skip(1).all(is_score)
}

/// PCGen takes `|` for a comma here, and reads the first three letters of a stat.
pub(crate) fn odd_stat_list(text: &str) -> Verdict {
    let mut parts = text.trim_end_matches([',', '|']).split([',', '|']);
    let message = format!("expected a count and scores such as `1,STR=13`, found {}", Quoted(text));
    let is_accepted = parts.next().and_then(integer).is_some()
        && parts.all(|part| part.rfind('=').is_some_and(|at| at >= 3));
    if is_accepted { doubt(text, message) } else { refuse(text, message) }
}

pub(crate) fn reduction(text: &str) -> Verdict {
    let amount = text.split(['=', '.']).filter(|part| !part.is_empty()).nth(1)?;
    integer(amount).map_or_else(
        || refuse_part(amount, text, format!("expected a whole number, found {}", Quoted(amount))),
        |_| None,
    )
}

pub(crate) fn spellcasting(text: &str) -> Verdict {
    let is_legal = text.len() > 4 && text.starts_with("TYPE")
        || text.starts_with("MEMORIZE") && text.split_once('=').is_some_and(|(_, value)| !value.is_empty());
    if is_legal {
        None
    } else {
        refuse(text, format!("expected `MEMORIZE=` or `TYPE=`, found {}", Quoted(text)))
    }
}
