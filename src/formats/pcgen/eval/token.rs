//! The character sheet tokens for equipment variables.

use super::{ItemSheet, Refusal, evaluate};

const ITEM_COUNT: &str = "COUNT[EQUIPMENT]";
const MAX_TURNS: usize = 10_000;
/// Of a template once its loops are written out.
const MAX_BYTES: usize = 64 << 20;

fn malformed(text: &str, reason: &'static str) -> Refusal {
    Refusal::Malformed { text: text.to_owned(), reason }
}

/// `None` for a token of another kind.
fn value(token: &str, sheets: &[ItemSheet]) -> Option<Result<String, Refusal>> {
    if token == ITEM_COUNT {
        return Some(Ok(sheets.len().to_string()));
    }
    let (position, rest) = token.strip_prefix("EQ.")?.split_once('.')?;
    let (word, name) = rest.split_once('.').unwrap_or((rest, ""));
    if !matches!((word, name), ("NAME", "") | ("EQVAR" | "HASEQVAR", _)) {
        return None;
    }
    let Some(sheet) = position.parse::<usize>().ok().and_then(|position| sheets.get(position)) else {
        return Some(Err(malformed(token, "names no item of the character; positions start at 0")));
    };
    let found = sheet.variables.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
    Some(Ok(match word {
        "NAME" => sheet.name.clone(),
        "EQVAR" => found.map(|(_, amount)| amount.to_string()).unwrap_or_default(),
        _ => if found.is_some() { "Y" } else { "N" }.to_owned(),
    }))
}

/// `IIF(token:value)`. `None` for anything else.
fn condition(token: &str, sheets: &[ItemSheet], warnings: &mut Vec<String>) -> Option<Result<bool, Refusal>> {
    let inner = token.strip_prefix("IIF(").or(token.strip_prefix("IFF("))?;
    if token.starts_with("IFF") && warnings.is_empty() {
        warnings.push("PCGen's condition is spelt `IIF`, not `IFF`".to_owned());
    }
    let test = inner.strip_suffix(')').and_then(|inner| inner.rsplit_once(':'));
    let verdict = test.and_then(|(tested, wanted)| {
        Some(value(tested, sheets)?.map(|value| value.eq_ignore_ascii_case(wanted)))
    });
    verdict.or_else(|| Some(Err(malformed(token, "is not a condition such as `IIF(EQ.0.HASEQVAR.Speed:Y)`"))))
}

pub(crate) fn fill_token(
    token: &str,
    sheets: &[ItemSheet],
    warnings: &mut Vec<String>,
) -> Result<String, Refusal> {
    let bare = token.trim_matches('|');
    let filled = value(bare, sheets)
        .or_else(|| Some(condition(bare, sheets, warnings)?.map(|holds| holds.to_string())));
    filled.unwrap_or_else(|| {
        Err(malformed(
            token,
            "is not `EQ.x.NAME`, `EQ.x.EQVAR.name`, `EQ.x.HASEQVAR.name` or `IIF(token:value)`",
        ))
    })
}

/// Writes out each `|FOR,%i,first,last,step,0|…|ENDFOR|`. Loops do not nest.
fn without_loops(template: &str, items: usize) -> Result<String, Refusal> {
    let (mut flat, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once("|FOR,") {
        let (header, after) = after.split_once('|').unwrap_or((after, ""));
        let refuse = |reason| malformed(&format!("FOR,{header}"), reason);
        let (body, after) = after.split_once("|ENDFOR|").ok_or_else(|| refuse("has no `|ENDFOR|`"))?;
        if body.contains("|FOR,") {
            return Err(refuse("has another loop inside it, which lorec does not take"));
        }
        let (counter, turns) = loop_turns(header, items)
            .ok_or_else(|| refuse("is not a loop such as `FOR,%i,0,COUNT[EQUIPMENT]-1,1,0`"))?;
        flat += before;
        for (count, number) in turns.enumerate() {
            if count == MAX_TURNS || flat.len() > MAX_BYTES {
                return Err(refuse("is past the limit of 10,000 turns or 64 MiB"));
            }
            flat += &body.replace(counter, &number.to_string());
        }
        rest = after;
    }
    Ok(flat + rest)
}

/// The loop's counter, and its values.
fn loop_turns(header: &str, items: usize) -> Option<(&str, impl Iterator<Item = i64>)> {
    let mut parts = header.split(',');
    let counter = parts.next().filter(|name| name.len() > 1 && name.starts_with('%'))?;
    let mut number = || {
        let outcome = evaluate(&parts.next()?.replace(ITEM_COUNT, &items.to_string()), &|_: &str| None);
        (outcome.fallback.is_none() && outcome.needs_character.is_empty()).then_some(outcome.value as i64)
    };
    let (first, last, step) =
        (number()?, number()?, usize::try_from(number()?).ok().filter(|&step| step > 0)?);
    Some((counter, (first..=last).step_by(step)))
}

/// Tokens stand between bars. Everything else, other tokens included, is kept as it is.
pub(crate) fn fill_template(
    template: &str,
    sheets: &[ItemSheet],
    warnings: &mut Vec<String>,
) -> Result<String, Refusal> {
    // For each open condition: whether the text around it is shown, and whether its own is.
    let template = without_loops(template, sheets.len())?;
    let (mut filled, mut open, mut rest) = (String::new(), Vec::<(bool, bool)>::new(), &*template);
    loop {
        let is_shown = open.last().is_none_or(|&(outer, own)| outer && own);
        let (text, after) = rest.split_once('|').unwrap_or((rest, ""));
        filled.extend(is_shown.then_some(text));
        if text.len() == rest.len() {
            break;
        }
        let (token, beyond) = after.split_once('|').unwrap_or(("", ""));
        rest = beyond;
        match (token, open.last_mut()) {
            ("ELSE", Some((_, own))) => *own = !*own,
            ("ENDIF", Some(_)) => _ = open.pop(),
            ("ELSE" | "ENDIF", None) => return Err(malformed(token, "stands outside any `IIF`")),
            _ => match (condition(token, sheets, warnings), value(token, sheets)) {
                (Some(holds), _) => open.push((is_shown, is_shown && holds?)),
                (_, Some(value)) if is_shown => filled += &value?,
                (_, Some(_)) => {}
                _ => {
                    filled.extend(is_shown.then_some('|'));
                    rest = after;
                }
            },
        }
    }
    if open.is_empty() { Ok(filled) } else { Err(malformed("IIF", "has no `|ENDIF|`")) }
}
