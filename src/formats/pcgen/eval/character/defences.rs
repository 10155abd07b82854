//! Senses, damage reduction and spell resistance, as far as prerequisites and formulas ask about them.

use super::Character;
use super::holdings::Holder;
use crate::formats::pcgen::eval::parts::Tagged;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;

impl<'a> Character<'a> {
    /// `None` if it lacks the sense. A bonus is a range of its own here, and does not add to a `VISION`.
    pub(super) fn range_of_sense(&self, wanted: &str) -> Option<f64> {
        let mut ranges = Vec::new();
        for (holder, field) in self.held.tagged(TagId::VISION) {
            for sense in field.value.items_of("senses") {
                let name = sense.member("name").unwrap_or(sense).text().unwrap_or_default();
                if !name.trim().eq_ignore_ascii_case(wanted)
                    || !self.qualifies(holder, field, field.value.items_of("prerequisites"))
                {
                    continue;
                }
                let range = sense.member("range");
                let amount = range.and_then(|range| range.member("feet").or(range.member("formula")));
                ranges.push(amount.map_or(0.0, |amount| self.whole_amount(holder, field, amount)));
            }
        }
        let bonus = self.total(BonusKind::VISION, wanted);
        if bonus > 0.0 {
            ranges.push(bonus);
        }
        ranges.into_iter().reduce(f64::max)
    }

    /// `10/good and silver` counts for `good` and for `silver`, and `10/good or silver` only under its whole text.
    pub(super) fn damage_reduction(&self, bypass: &str) -> f64 {
        let (wanted, mut highest) = (bypass.to_lowercase(), 0.0_f64);
        for (holder, field) in self.held.tagged(TagId::DR) {
            let Some(reduction) = field.value.member("reduction") else { continue };
            let own = reduction.member("bypass").and_then(Value::text).unwrap_or_default().to_lowercase();
            let is_meant = if own.contains(" or ") {
                own == wanted
            } else {
                own.split(" and ").any(|part| part == wanted)
            };
            let condition = field.value.member("prerequisite").map_or(&[][..], std::slice::from_ref);
            if is_meant
                && self.qualifies(holder, field, condition)
                && let Some(amount) = reduction.member("amount")
            {
                highest = highest.max(self.whole_amount(holder, field, amount));
            }
        }
        highest + self.total(BonusKind::DR, bypass)
    }

    pub(super) fn spell_resistance(&self, counts_items: bool) -> f64 {
        let counts = |holder: &Holder| counts_items || holder.item.is_none();
        let mut highest = 0.0_f64;
        for (holder, field) in self.held.tagged(TagId::SR) {
            if counts(holder) {
                highest = highest.max(self.whole_amount(holder, field, field.value));
            }
        }
        highest + self.total_of(BonusKind::MISC, "SR", |holder, _| counts(holder))
    }

    fn qualifies(&self, holder: &Holder<'a>, field: Tagged<'a>, prerequisites: &[Value]) -> bool {
        let mut tests = prerequisites.iter().filter_map(Value::prerequisite);
        // The condition may ask about the very thing that it gives.
        self.nested(|| tests.all(|test| self.passes(test, holder, holder.setting(field.at))))
    }

    fn whole_amount(&self, holder: &Holder<'a>, field: Tagged<'a>, amount: &Value) -> f64 {
        self.add_gaps(&holder.gaps);
        match amount.formula() {
            Some(formula) => self.formula(formula, holder.setting(field.at)).trunc(),
            None => amount.number().unwrap_or(0.0),
        }
    }
}
