//! Checks on the values in a game mode's files.

use super::{Verdict, integer, refuse, refuse_any_of, refuse_part};
use crate::diagnostic::Quoted;

/// PCGen trims each die size.
pub(crate) fn is_padded_die_size(text: &str) -> bool {
    let size = text.trim();
    let number = size.strip_prefix("MIN=").or(size.strip_prefix("MAX=")).unwrap_or(size);
    size != text && integer(number).is_some()
}

pub(crate) fn load_category(text: &str) -> Verdict {
    let parts: Vec<&str> = text.trim_end_matches('|').split('|').collect();
    let ([_, multiplier] | [_, multiplier, _, _]) = parts[..] else {
        return refuse(text, "expected `name|multiplier`, or `name|multiplier|movement|check-penalty`");
    };
    if multiplier.splitn(2, '/').all(|number| number.trim().parse::<f64>().is_ok()) {
        return None;
    }
    refuse_part(multiplier, text, format!("expected a number or a fraction, found {}", Quoted(multiplier)))
}

/// The first three numbers of a version. A release candidate may stand for the third, and counts as 0.
pub(crate) fn version_numbers(text: &str) -> Option<[i32; 3]> {
    let mut parts = text.split([' ', '.', '-']);
    let (major, minor, patch) = (integer(parts.next()?)?, integer(parts.next()?)?, parts.next()?);
    Some([major, minor, if patch.starts_with("RC") { 0 } else { integer(patch)? }])
}

pub(crate) fn version(text: &str) -> Verdict {
    match version_numbers(text) {
        Some(_) => None,
        None => refuse(text, format!("expected a version such as `6.08.00`, found {}", Quoted(text))),
    }
}

pub(crate) fn migrated_source_key(text: &str) -> Verdict {
    refuse_any_of(&['|', '\\', ';', '%', '*', '=', '[', ']'], text, "a key cannot hold this character")
}

pub(crate) fn migrated_key(text: &str) -> Verdict {
    migrated_source_key(text).or_else(|| refuse_any_of(&[',', ':'], text, "a key cannot hold this character"))
}
