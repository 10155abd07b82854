//! The prerequisites that an item and a character file can answer.

use super::super::link::Resolved;
use super::super::syntax::prerequisite::combination;
use super::eqvar::{self, Comparison};
use super::{Appraisal, Attached, argument, parts};
use crate::diagnostic::Quoted;

const MAX_NESTING: usize = 16;

impl Appraisal<'_, '_> {
    /// One that only a whole character can answer is noted, and fails as it does for an empty character.
    pub(super) fn passes(&self, text: &str) -> bool {
        self.test(text, 0).unwrap_or(text.starts_with('!'))
    }

    /// Why the item, as it stands, may not take a modifier.
    pub fn unmet_prerequisite(&self, attached: &Attached) -> Option<String> {
        self.is_on_first_head.set(attached.is_on_first_head);
        let unmet = attached.eqmod.prerequisites().find(|text| self.test(text, 0) == Some(false));
        unmet.map(|text| format!("it fails {}", Quoted(text)))
    }

    /// `None` if it cannot be told.
    pub(super) fn test(&self, text: &str, depth: usize) -> Option<bool> {
        let (name, value) = text.trim_start_matches('!').split_once(':')?;
        let verdict =
            self.affirms(&name.to_ascii_uppercase(), value.strip_prefix("Q:").unwrap_or(value), depth);
        if verdict.is_none() {
            self.needs_character.borrow_mut().insert(text.to_owned());
        }
        Some(verdict? != text.starts_with('!'))
    }

    fn affirms(&self, name: &str, value: &str, depth: usize) -> Option<bool> {
        let listed = parts(value, b',');
        let comparison = |prefix| Comparison::named(name.strip_prefix(prefix)?);
        if let (Some(comparison), [variable, formula]) = (comparison("PREEQVAR"), &listed[..]) {
            return Some(self.compares((variable, comparison, formula)));
        }
        if let Some(comparison) = comparison("PREVAR") {
            let holds = |[a, b]: &[&str; 2]| comparison.holds(self.formula(a) as f32, self.formula(b) as f32);
            return Some(listed.as_chunks().0.iter().all(holds));
        }
        let (count, items) = listed.split_first()?;
        let met = match name {
            "PREMULT" if depth < MAX_NESTING => {
                let members = combination(value).ok()?.members;
                let verdicts: Vec<_> =
                    members.iter().map(|member| self.test(member.of(value), depth + 1)).collect();
                let met = verdicts.iter().filter(|verdict| **verdict == Some(true)).count();
                (met >= count.parse().ok()? || !verdicts.contains(&None)).then_some(met)?
            }
            "PRETYPE" => items.iter().filter(|item| self.has_trait(item)).count(),
            // As it is for a wielder of the item's own size.
            "PREWIELD" => {
                let wield = self.item.own.value("WIELD").unwrap_or_default();
                items.iter().filter(|item| item.eq_ignore_ascii_case(wield)).count()
            }
            "PREEQVAR" => items
                .iter()
                .filter(|item| eqvar::comparison(item).is_some_and(|test| self.compares(test)))
                .count(),
            "PREITEM" | "PREEQUIP" => {
                let owned = self
                    .surroundings
                    .items?
                    .iter()
                    .filter(|(_, is_equipped)| name == "PREITEM" || *is_equipped);
                owned.filter(|(owned, _)| items.iter().any(|item| owned.is_described_by(item))).count()
            }
            "PREABILITY" | "PREFEAT" => {
                let wanted = |ability: &&Resolved| {
                    items.iter().any(|item| match argument(item, "TYPE") {
                        Some(types) => ability.has_type(types),
                        None => item.eq_ignore_ascii_case(ability.object.key),
                    })
                };
                self.surroundings.items.map(|_| self.surroundings.abilities.iter().filter(wanted).count())?
            }
            _ => return None,
        };
        Some(met >= count.parse().ok()?)
    }

    /// Every test of an undefined variable fails.
    fn compares(&self, (name, comparison, formula): (&str, Comparison, &str)) -> bool {
        self.variable(name).is_some_and(|value| comparison.holds(value, self.formula(formula) as f32))
    }

    fn has_trait(&self, item: &str) -> bool {
        if let Some(absent) = item
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
            .filter(|inner| !inner.starts_with('['))
        {
            return !self.has_trait(absent);
        }
        let mut eqmods = self.item.head(self.is_on_first_head.get());
        match (argument(item, "EQMODTYPE"), argument(item, "EQMOD")) {
            (Some(types), _) => eqmods.any(|attached| attached.eqmod.has_type(types)),
            (_, Some(written)) => {
                let (key, choice) =
                    written.strip_suffix(')').and_then(|rest| rest.split_once('(')).unwrap_or((written, ""));
                eqmods.any(|attached| {
                    attached.eqmod.object.key.eq_ignore_ascii_case(key)
                        && (choice.is_empty()
                            || attached
                                .choices
                                .first()
                                .is_some_and(|first| first.eq_ignore_ascii_case(choice)))
                })
            }
            _ => self.has_types(item, self.is_on_first_head.get()),
        }
    }

    fn is_described_by(&self, item: &str) -> bool {
        let name = self.item.own.object.name.to_uppercase();
        match (argument(item, "EQVAR"), argument(item, "TYPE"), item.split_once('%')) {
            (Some(test), ..) => eqvar::comparison(test).is_some_and(|test| self.compares(test)),
            (_, Some(types), _) => self.has_types(types, true),
            (.., Some((start, _))) => name.starts_with(&start.to_uppercase()),
            _ => name == item.to_uppercase(),
        }
    }
}
