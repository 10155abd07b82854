//! Constraints of particular tags.

use super::*;
use crate::diagnostic::{Quoted, suggest};
use crate::formats::pcgen::ir::release::Release;
use crate::formats::pcgen::ir::tags::shape::{Complaint, looks_like_prerequisite};
use crate::formats::pcgen::lower::modernise::DEPRECATED_SYNTAX;

pub(crate) fn positive_if_constant(text: &str) -> Verdict {
    text.parse::<f64>()
        .ok()
        .filter(|&count| count <= 0.0)
        .and_then(|_| refuse(text, "the count must be more than 0"))
}

pub(crate) fn not_zero(text: &str) -> Verdict {
    if integer(text) == Some(0) { refuse(text, "the value cannot be 0") } else { None }
}

pub(crate) fn rising_range(text: &str) -> Verdict {
    let (low, high) = text.split_once(['|', '-'])?;
    if integer(low)? > integer(high)? {
        refuse(text, format!("the range runs backwards, from {low} to {high}"))
    } else {
        None
    }
}

pub(crate) fn padded_size(text: &str) -> Verdict {
    if text.trim().parse::<f64>().is_ok_and(|size| size >= 0.0) {
        None
    } else {
        refuse(text, format!("expected a size of 0 or more, found {}", Quoted(text)))
    }
}

pub(crate) fn clear_has_no_prerequisites(text: &str) -> Verdict {
    if !text.contains(".CLEAR") && !text.contains("%LIST") {
        return None;
    }
    let item = text.split('|').find(|item| item.starts_with(".CLEAR") || *item == "%LIST")?;
    let prerequisite = text.split('|').find(|item| looks_like_prerequisite(item))?;
    refuse_part(prerequisite, text, format!("{} cannot have a prerequisite", Quoted(item)))
}

/// AUTO takes one prerequisite, and drops whatever follows it.
pub(crate) fn automatic_grant(text: &str) -> Verdict {
    let mut prerequisites = text.split('|').filter(|item| looks_like_prerequisite(item));
    let first = prerequisites.next();
    let granted = first.map_or(text, |first| {
        text[..place_of(first, text).start as usize].strip_suffix('|').unwrap_or_default()
    });
    if let Some(second) = prerequisites.next() {
        return refuse_part(second, text, "AUTO takes only one prerequisite");
    }
    refuse_any_of(&['['], text, "AUTO cannot hold square brackets, and so cannot have a PREMULT")
        .or_else(|| no_stray_bar(granted))
}

pub(crate) fn definition(text: &str) -> Verdict {
    let (name, start) = text.split_once('|')?;
    if name.starts_with("LOCK.") || name.starts_with("UNLOCK.") {
        return refuse_part(name, text, "stats are locked with `DEFINESTAT`");
    }
    if start == "0"
        || start.parse::<f64>().is_ok_and(|value| value.abs() < 1.0)
        || name.starts_with("MAXLEVELSTAT=")
    {
        return None;
    }
    let warning = Complaint::new(
        &DEPRECATED_SYNTAX,
        place_of(start, text),
        format!("a start other than 0 is deprecated since PCGen {}; use a `BONUS:VAR`", Release::V6_04),
    );
    Some(
        warning.with_help(format!("start it at 0, and add {}", Quoted(&format!("BONUS:VAR|{name}|{start}")))),
    )
}

pub(crate) fn stat_definition(text: &str) -> Verdict {
    let action = text.split('|').next()?;
    match (action, text.matches('|').count()) {
        ("LOCK" | "MINVALUE" | "MAXVALUE", ..2) => {
            refuse(text, format!("`{action}` needs a stat and a value"))
        }
        ("UNLOCK" | "NONSTAT" | "STAT", 2..) => refuse(text, format!("`{action}` takes a stat and no value")),
        _ => None,
    }
}

/// The year and the month, counted in months.
pub(crate) fn date_of(text: &str) -> Option<i32> {
    const MONTHS: [&str; 12] =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let leading = |text: &str| {
        text[..text.bytes().take_while(u8::is_ascii_digit).count()].parse::<i16>().ok().map(i32::from)
    };
    if let Some((year, month)) = text.split_once('-') {
        return Some(i32::from(year.parse::<i16>().ok()?) * 12 + leading(month)?);
    }
    let (day, year) = text.split_once(", ")?;
    Some(leading(year)? * 12 + 1 + MONTHS.iter().position(|month| day.starts_with(month))? as i32)
}

pub(crate) fn date(text: &str) -> Verdict {
    let message = || format!("expected a year and a month such as `2021-04`, found {}", Quoted(text));
    if date_of(text).is_none() {
        return refuse(text, message());
    }
    // PCGen takes `09-2011` for the 2011th month of the year 9.
    let mut parts = text.split('-');
    let (year, month) = (parts.next()?, parts.next()?);
    if year.len() == 4 && integer(month).is_some_and(|month| (1..=12).contains(&month)) {
        return None;
    }
    doubt(text, message())
}

pub(crate) fn spell_like(text: &str) -> Verdict {
    for option in ["|TIMES=", "|TIMEUNIT=", "|CASTERLEVEL="] {
        if let Some(second) = text.matches(option).nth(1) {
            return refuse_part(&second[1..], text, format!("`{}` is given twice", &option[1..]));
        }
    }
    if let Some(complaint) = misspelt_option(text) {
        return Some(complaint);
    }
    let first_spell = text.split('|').skip(1).find(|part| !part.contains('='))?;
    no_stray_comma(first_spell)
        .map(|found| Complaint { span: found.span.shifted(place_of(first_spell, text).start), ..found })
}

fn misspelt_option(text: &str) -> Verdict {
    const OPTIONS: [&str; 3] = ["TIMES", "TIMEUNIT", "CASTERLEVEL"];
    for part in text.split('|').skip(1) {
        let (word, _) = part.split_once('=').filter(|(word, _)| !word.contains(','))?;
        if !OPTIONS.contains(&word) {
            let meant = suggest::closest(word, OPTIONS)?;
            let message = format!("{} is not an option; did you mean `{meant}`?", Quoted(word));
            return refuse_part(word, text, message);
        }
    }
    None
}

/// What a spell's text has in parentheses is worked out, if it names the caster level.
pub(crate) fn spell_text(text: &str) -> Verdict {
    const TERM: &str = "CASTERLEVEL";
    let (_, inside) = text.split_once('(').unwrap_or_default();
    let mut words = inside.split(|c: char| !c.is_ascii_uppercase());
    let slip = words.find(|word| !word.contains(TERM) && suggest::is_near(word, TERM, 2));
    parentheses_nest(text).or_else(|| {
        let message = format!("{} is printed as it stands; did you mean `{TERM}`?", Quoted(slip?));
        Some(Complaint::new(&SUSPECT_VALUE, place_of(slip?, text), message))
    })
}

pub(crate) fn vision(text: &str) -> Verdict {
    let closes_early = text.find(')').is_some_and(|at| at + 1 < text.len() || !text.contains('('));
    if closes_early {
        return refuse(text, "a sense's range must come last, in one pair of parentheses");
    }
    refuse_any_of(&[','], text, "senses are separated by `|`, not by commas")
        .or_else(|| refuse_any_of(&['\''], text.trim_end_matches("')"), "`'` can only end a range"))
}

/// Only numbers have these operations, so only then is the value sure to be a formula.
pub(crate) fn is_arithmetic(text: &str) -> bool {
    ["|MULTIPLY|", "|DIVIDE|", "|MAX|", "|MIN|"].iter().any(|operation| text.contains(operation))
}

pub(crate) fn scope(text: &str) -> Verdict {
    let is_scope = text.starts_with("PC.") && !text.contains(',');
    if is_scope {
        None
    } else {
        refuse(text, format!("expected a scope such as `PC.EQUIPMENT`, found {}", Quoted(text)))
    }
}

pub(crate) fn advancement(text: &str) -> Verdict {
    let limits: Vec<i32> = text.split(',').map(|limit| integer(limit).unwrap_or(i32::MAX)).collect();
    let is_in_order = limits.is_sorted() && text.find('*').is_none_or(|at| at + 1 == text.len());
    if is_in_order { None } else { refuse(text, "expected rising numbers of hit dice, with `*` only last") }
}

/// PCGen cuts the inner value at its next colon.
pub(crate) fn survives_truncation(text: &str) -> Verdict {
    let (at, _) = text.match_indices(':').nth(1)?;
    let message = "PCGen drops everything after this colon";
    let cuts_a_prerequisite =
        text[..at].rsplit('|').next().is_some_and(|part| part.trim_start_matches('!').starts_with("PRE"));
    let is_tolerated =
        !cuts_a_prerequisite || ["BONUS:", "SAB:", "DESC:"].iter().any(|tag| text.starts_with(tag));
    let found = if is_tolerated { doubt(text, message) } else { refuse(text, message) };
    found.map(|found| Complaint { span: (at..at + 1).into(), ..found })
}

pub(crate) fn repetition(text: &str) -> Verdict {
    let mut numbers = text.splitn(5, ['|', ':']).map(|part| integer(part).map(i64::from));
    let (step, run, last, first) = (numbers.next()??, numbers.next()??, numbers.next()??, numbers.next()??);
    let repeats = step <= 0 || first + step <= last && (last - first) / step >= run;
    if repeats { None } else { refuse(text, "these levels leave no room to repeat") }
}

pub(crate) fn one_level(text: &str) -> Verdict {
    let second = text.trim_start_matches("TYPE=").matches('=').nth(1)?;
    refuse_part(second, text, "lists with different levels are separated by `|`")
}

pub(crate) fn exchange(text: &str) -> Verdict {
    let mut numbers = text.split('|').skip(1).map(|part| integer(part).map(i64::from));
    let (needed, most, left) = (numbers.next()??, numbers.next()??, numbers.next()??);
    if needed - most > left {
        refuse(text, "the levels that can be traded do not reach those that must be left")
    } else {
        None
    }
}

pub(crate) fn known_spells(text: &str) -> Verdict {
    let levels = text.split(',').filter(|part| part.starts_with("LEVEL=")).count();
    if levels > 1 || text.split(',').count() - levels > 1 {
        refuse(text, "levels and spells are separated by `|`; a comma joins one of each")
    } else {
        None
    }
}

pub(crate) fn spells_per_level(text: &str) -> Verdict {
    if text.contains('|') && !text.contains("||") {
        doubt(text, "spell levels are separated by commas, not by `|`")
    } else {
        None
    }
}

/// `3`, or `2:REPEATLEVEL:step`, which may go on with `|SKIP=k` and `|MAX=m`.
pub(crate) fn level_line(text: &str) -> Verdict {
    let (level, repeat) =
        text.split_once(":REPEATLEVEL:").map_or((text, None), |(level, repeat)| (level, Some(repeat)));
    if integer(level).is_none_or(|level| level < 0) {
        return refuse(text, format!("expected a level number, found {}", Quoted(text)));
    }
    let mut parts = repeat?.split('|').filter(|part| !part.is_empty());
    if parts.next().and_then(integer).is_none_or(|step| step <= 0) {
        return refuse(text, "the step of a REPEATLEVEL must be a number above 0");
    }
    let bad =
        parts.find(|part| integer(part.trim_start_matches("SKIP=").trim_start_matches("MAX=")).is_none())?;
    refuse_part(bad, text, format!("expected `SKIP=` or `MAX=` and a number, found {}", Quoted(bad)))
}

/// PCGen's own dice: a count, sides, and then a keep, rerolls, a modifier and limits, in that order.
pub(crate) fn damage_roll(text: &str) -> Verdict {
    fn digits(text: &str) -> Option<&str> {
        Some(text.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.len() < text.len())
    }
    let is_roll = || {
        let (count, sides) = text.split_once('d')?;
        let mut rest = digits(sides)
            .filter(|_| !sides.starts_with('0') && (count.is_empty() || integer(count).is_some()))?;
        for marks in [
            &['/', '\\', '|'][..],
            &[','],
            &[','],
            &['m', 'M'],
            &['m', 'M'],
            &['+', '-'],
            &['t', 'T'],
            &['t', 'T'],
        ] {
            rest = rest
                .strip_prefix(marks)
                .filter(|_| !rest.starts_with(',') || text.contains('|'))
                .and_then(digits)
                .unwrap_or(rest);
        }
        rest.is_empty().then_some(())
    };
    if text == "-" || text.eq_ignore_ascii_case("special") || integer(text).is_some() || is_roll().is_some() {
        return None;
    }
    refuse(text, format!("expected damage such as `1d8`, `2d6+1`, `-` or `special`, found {}", Quoted(text)))
}

pub(crate) fn filter(text: &str) -> Verdict {
    let (_, keys) = text.split_once("|(INCLUDE:").or_else(|| text.split_once("|(EXCLUDE:"))?;
    if keys.starts_with(')') { refuse(text, "the filter lists no keys") } else { None }
}
