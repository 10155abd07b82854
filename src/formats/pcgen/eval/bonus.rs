//! A BONUS as the evaluator needs it, and how bonuses add up.

use std::collections::BTreeMap;

use super::super::tags::checks::is_prerequisite_in_any_case;
use super::{argument, eqvar, parts};

#[derive(Clone, Debug)]
pub(super) struct Bonus {
    /// The names that it adds to, in capitals.
    pub names: Vec<String>,
    /// The items that an EQVAR bonus is for. Without any, it is for its own.
    pub items: Vec<String>,
    pub formula: String,
    pub stacking_type: Option<String>,
    pub prerequisites: Vec<String>,
}

impl Bonus {
    /// One for each choice if `value` has a `%CHOICE`, and none if it is not of this kind.
    pub fn all(kind: &str, value: &str, choices: &[String]) -> Vec<Self> {
        let Some((_, rest)) = value.split_once('|').filter(|(own, _)| own.eq_ignore_ascii_case(kind)) else {
            return Vec::new();
        };
        let texts = match rest.contains("%CHOICE") {
            true => choices.iter().map(|choice| rest.replace("%CHOICE", choice)).collect(),
            false => vec![rest.to_owned()],
        };
        texts
            .iter()
            .filter_map(|text| Self::read(text, kind == "EQVAR" && eqvar::has_targets(text)))
            .collect()
    }

    fn read(text: &str, has_items: bool) -> Option<Self> {
        let list = |part: &str| part.split(',').map(str::to_uppercase).collect();
        let mut parts = parts(text, b'|').into_iter();
        let names = list(parts.next()?);
        let items = if has_items { list(parts.next()?) } else { Vec::new() };
        let formula = parts.next()?.to_uppercase();
        let stacking_type = parts.clone().find_map(|part| argument(part, "TYPE")).map(str::to_uppercase);
        let prerequisites =
            parts.filter(|part| is_prerequisite_in_any_case(part)).map(str::to_owned).collect();
        Some(Self { names, items, formula, stacking_type, prerequisites })
    }
}

#[derive(Default)]
struct OfOneType {
    highest: Option<f64>,
    added: Option<f64>,
    replacing: Option<f64>,
    stacked: f64,
}

/// Untyped and negative amounts add up, as do those whose type `stacks`. Of the rest the highest counts,
/// unless the type's `.REPLACE` amounts come to more. Its `.STACK` amounts go on top.
pub(super) fn stack<'b>(
    amounts: impl IntoIterator<Item = (Option<&'b str>, f64)>,
    stacks: impl Fn(&str) -> bool,
) -> f64 {
    let mut types = BTreeMap::<&str, OfOneType>::new();
    for (written, amount) in amounts {
        let (name, manner) =
            written.map_or(("", ""), |written| written.split_once('.').unwrap_or((written, "")));
        let of_type = types.entry(name).or_default();
        match manner {
            _ if manner.ends_with("STACK") => of_type.stacked += amount,
            "REPLACE" => *of_type.replacing.get_or_insert(0.0) += amount,
            _ if name.is_empty() || amount < 0.0 || stacks(name) => {
                *of_type.added.get_or_insert(0.0) += amount
            }
            _ => of_type.highest = Some(of_type.highest.map_or(amount, |highest| highest.max(amount))),
        }
    }
    let total = |of_type: &OfOneType| {
        let plain = [of_type.highest, of_type.added].into_iter().flatten().reduce(|a, b| a + b);
        [plain, of_type.replacing].into_iter().flatten().reduce(f64::max).unwrap_or(0.0) + of_type.stacked
    };
    types.values().map(total).sum()
}
