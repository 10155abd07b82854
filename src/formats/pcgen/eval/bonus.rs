//! A BONUS where it is held, and how bonuses add up.

use std::collections::BTreeMap;

use crate::formats::pcgen::ir::bonus::{Bonus, BonusTarget};
use crate::formats::pcgen::ir::eqmod::EqmodChoice;
use crate::formats::pcgen::ir::tags::BonusKind;
use crate::formats::pcgen::link::{FieldRef, Resolved, World};

#[derive(Clone)]
pub(super) struct Held<'a> {
    pub bonus: &'a Bonus,
    pub field: FieldRef<'a>,
    /// The key of the object that has it.
    holder: &'a str,
    /// What stands for `%CHOICE`.
    pub choice: Option<String>,
}

impl<'a> Held<'a> {
    /// The holder's bonuses of one kind. One that has a `%CHOICE` counts once for each choice.
    pub fn all(holder: &Resolved<'a>, kind: BonusKind, choices: &[EqmodChoice]) -> Vec<Self> {
        let mut all = Vec::new();
        for (field, bonus) in holder.bonuses(kind) {
            let held = |choice| Self { bonus, field, holder: holder.key(), choice };
            if bonus.uses_choice {
                all.extend(choices.iter().map(|choice| held(Some(choice.substitute()))));
            } else {
                all.push(held(None));
            }
        }
        all
    }

    pub fn reason(&self) -> String {
        format!("{} {}", self.holder, self.field.written())
    }

    /// The variables or statistics that it adds to, in capitals.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for target in &self.bonus.targets {
            if let BonusTarget::Name(name) = target {
                names
                    .push(name.replace("%CHOICE", self.choice.as_deref().unwrap_or_default()).to_uppercase());
            }
        }
        names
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
pub(super) fn stack(amounts: &[(&Bonus, f64)], stacks: impl Fn(&str) -> bool) -> f64 {
    if let [(_, only)] = amounts {
        return *only;
    }
    let mut types = BTreeMap::<String, OfOneType>::new();
    for &(bonus, amount) in amounts {
        let written = bonus.stacking_type().unwrap_or_default().to_uppercase();
        let (name, manner) = written.split_once('.').unwrap_or((&written, ""));
        let of_type = types.entry(name.to_owned()).or_default();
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
    types.values().map(total).sum::<f64>() + 0.0
}

/// Whether the game mode lets bonuses of this type add up.
pub(super) fn stacks(world: &World, kind: &str) -> bool {
    world
        .unit
        .mode
        .as_ref()
        .is_some_and(|mode| mode.stacking_types.iter().any(|own| own.eq_ignore_ascii_case(kind)))
}
