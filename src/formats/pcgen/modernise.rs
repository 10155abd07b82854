//! Today's spelling of deprecated forms.

use super::kind::Context;
use crate::source::Span;

/// What stood before a deprecated value, and what stands there now.
const RENAMED: [(&str, &str); 7] = [
    ("AUTO:FEAT|", "ABILITY:FEAT|AUTOMATIC|"),
    ("CHOOSE:FEAT|", "CHOOSE:ABILITY|FEAT|"),
    ("CHOOSE:FEATSELECTION|", "CHOOSE:ABILITYSELECTION|FEAT|"),
    ("PANTHEON:", "FACTSET:Pantheon|"),
    ("RACE:", "FACTSET:Race|"),
    ("VFEAT:", "ABILITY:FEAT|VIRTUAL|"),
    ("PRELANGUAGE:", "PRELANG:"),
];

/// The edit that rewrites the deprecated `value` within `field`, if the new form takes the same value.
/// `advice` is the rule's own.
pub(super) fn replacement(
    text: &str,
    field: Span,
    value: Span,
    advice: &str,
    context: Context,
) -> Option<(Span, String)> {
    let opening = Span::new(field.start, value.start);
    let (before, written) = (opening.of(text), value.of(text));
    if written.contains(".CLEAR") || written.contains("FEAT=") {
        return None;
    }
    if before.ends_with("PREFEAT:") {
        let (count, _) = written.split_once(',')?;
        let span = Span::new(value.start - "PREFEAT:".len() as u32, value.start + count.len() as u32);
        return Some((span, format!("PREABILITY:{count},CATEGORY=FEAT")));
    }
    if let Some(nature) = [("ADD:FEAT|", "NORMAL"), ("ADD:VFEAT|", "VIRTUAL")]
        .iter()
        .find_map(|&(old, nature)| (before == old).then_some(nature))
    {
        let (count, feats) = written
            .split_once('|')
            .map_or((String::new(), written), |(count, feats)| (format!("{count}|"), feats));
        return Some((field, format!("ADD:ABILITY|{count}FEAT|{nature}|{feats}")));
    }
    let fact =
        advice.split_once("`FACT:").and_then(|(_, rest)| Some(format!("FACT:{}|", rest.split_once('|')?.0)));
    let new = match (before, context) {
        ("SHOWINMENU:", _) => {
            return Some((value, if written.eq_ignore_ascii_case("true") { "YES" } else { "NO" }.to_owned()));
        }
        ("FEAT:", Context::KitAbility) => "ABILITY:CATEGORY=FEAT|".to_owned(),
        // A template's list is a choice, and a campaign's file would need a category on every line.
        ("FEAT:", Context::Race | Context::Domain) => "ABILITY:FEAT|AUTOMATIC|".to_owned(),
        _ => {
            fact.or_else(|| RENAMED.iter().find(|(old, _)| *old == before).map(|(_, new)| (*new).to_owned()))?
        }
    };
    Some((opening, new))
}
