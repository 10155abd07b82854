//! Today's spelling of deprecated forms.

use crate::diagnostic::{Rule, Severity};
use crate::formats::pcgen::ir::tags::shape::{Complaint, Deprecation};
use crate::formats::pcgen::rules::examples::gear;
use crate::source::Span;

pub(crate) static DEPRECATED_SYNTAX: Rule = Rule {
    name: "deprecated-syntax",
    severity: Severity::Warning,
    summary: "A tag or a form is deprecated.",
    why: "It still loads, but PCGen removes such forms after a few releases. The message gives the replacement.",
    bad: gear!("Oar\tVFEAT:Rowing\n"),
    good: gear!("Oar\tABILITY:FEAT|VIRTUAL|Rowing\n"),
};

pub(crate) fn deprecated(deprecation: Deprecation, source: &str, value: Span) -> Complaint {
    let message =
        format!("this is deprecated since PCGen {}; {}", deprecation.release(), deprecation.advice());
    Complaint {
        fix: replacement(deprecation, source, value),
        ..Complaint::new(&DEPRECATED_SYNTAX, value, message)
    }
}

/// The edit that rewrites the deprecated `value`, if the new form takes the same value.
fn replacement(deprecation: Deprecation, source: &str, value: Span) -> Option<(Span, String)> {
    let written = value.of(source);
    if let Deprecation::FeatOption = deprecation {
        return Some((value, format!("ABILITY=FEAT[{}]", written.strip_prefix("FEAT=")?)));
    }
    if written.contains(".CLEAR") || written.contains("FEAT=") {
        return None;
    }
    let opening = |old: &str| {
        let span = Span::new(value.start.checked_sub(old.len() as u32)?, value.start);
        (span.of(source) == old).then_some(span)
    };
    match deprecation {
        Deprecation::Advice(..) | Deprecation::FeatOption => None,
        Deprecation::ChosenLanguages => {
            Some((opening("CHOOSE:LANGAUTO|")?.to(value), format!("CHOOSE:LANG|{written}\tAUTO:LANG|%LIST")))
        }
        Deprecation::SpellListOption => Some((value, written.replacen('=', "LIST=", 1))),
        Deprecation::BracketedTest => {
            // After a bar it would apply to the other domains of the list too.
            let is_last =
                source.get(value.end as usize..)?.chars().next().is_none_or(|next| next.is_control());
            let (domain, test) = written.strip_suffix(']')?.split_once('[')?;
            let is_alone = is_last && opening("DOMAIN:").or(opening("ADDDOMAINS:")).is_some();
            is_alone.then(|| (value, format!("{domain}|{test}")))
        }
        Deprecation::Renamed(old, new) => Some((opening(old)?, new.to_owned())),
        Deprecation::LanguageTest => Some((opening("PRELANGUAGE:")?, "PRELANG:".to_owned())),
        Deprecation::TrueOrFalse => {
            let answer = if written.eq_ignore_ascii_case("true") { "YES" } else { "NO" };
            Some((value, answer.to_owned()))
        }
        Deprecation::FeatTest => {
            let (count, _) = written.split_once(',')?;
            let span = Span::new(opening("PREFEAT:")?.start, value.start + count.len() as u32);
            Some((span, format!("PREABILITY:{count},CATEGORY=FEAT")))
        }
        Deprecation::AddedFeats(old, nature) => {
            let text = match written.split_once('|') {
                Some((count, feats)) => format!("ADD:ABILITY|{count}|FEAT|{nature}|{feats}"),
                None => format!("ADD:ABILITY|FEAT|{nature}|{written}"),
            };
            Some((opening(old)?.to(value), text))
        }
    }
}
