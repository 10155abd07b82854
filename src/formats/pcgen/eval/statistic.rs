//! What an item and its modifiers add to one of its own statistics, such as its critical range.

use super::Appraisal;
use super::appraisal::Setting;
use super::bonus::{Held, stack};
use super::formula::Case;
use crate::formats::pcgen::ir::prerequisite::Prerequisite;
use crate::formats::pcgen::ir::tags::BonusKind;
use crate::formats::pcgen::link::FieldRef;

impl<'a> Appraisal<'_, 'a> {
    /// `target` is in capitals. A prerequisite that `is_given` is not tested.
    pub fn bonus_on_head(
        &self,
        is_first_head: bool,
        kinds: &[BonusKind],
        target: &str,
        is_given: impl Fn(FieldRef<'a>, &Prerequisite) -> bool,
    ) -> f64 {
        self.is_on_first_head.set(is_first_head);
        let eqmods = self.item.head(is_first_head).map(|attached| (&attached.eqmod, &attached.choices[..]));
        let mut amounts = Vec::new();
        for (holder, choices) in eqmods.chain([(&self.item.own, &[][..])]) {
            for held in kinds.iter().flat_map(|&kind| Held::all(holder, kind, choices)) {
                let setting = Setting {
                    choice: held.choice.as_deref(),
                    case: Case::Capitals,
                    ..Setting::plain(held.field.file)
                };
                if held.names().iter().any(|name| name == target)
                    && held
                        .bonus
                        .prerequisites()
                        .all(|test| is_given(held.field, test) || self.tester(setting).passes(test))
                    && let Some(amount) = &held.bonus.amount
                {
                    amounts.push((held.bonus, self.operand(amount, setting)));
                }
            }
        }
        stack(&amounts, |_| false)
    }
}
