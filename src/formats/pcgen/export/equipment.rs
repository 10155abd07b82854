//! Equipment, with what its modifiers change.

use super::book::name_of;
use super::entry::{Writer, distinct};
use super::phrase::Condition;
use super::text::decoded;
use crate::format::compendium::Equipment;
use crate::formats::pcgen::eval::{Amount, Appraisal, Item, Surroundings, Totals};
use crate::formats::pcgen::ir::eqmod::EqmodReference;
use crate::formats::pcgen::ir::prerequisite::Prerequisite;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{FieldRef, Resolved};
use crate::ir::Decimal;

const SIDES_OF_THE_ATTACK_DIE: i32 = 20;

impl<'a> Writer<'_, 'a> {
    pub fn equipment(&mut self) -> Equipment {
        let totals = Totals::of(self.book.world, &self.own);
        let known = |amount: Option<Amount>, tag| {
            let is_given = self.own.last(tag).is_some() || amount.is_some_and(|amount| amount.value() != 0.0);
            amount
                .map(Amount::value)
                .filter(|value| is_given && value.is_finite())
                .map(Decimal::nearest_float)
        };
        let mut equipment = Equipment {
            cost: known(totals.cost, TagId::COST),
            weight: known(totals.weight, TagId::WT),
            damage: self.damage(),
            second_damage: self.own.text(TagId::ALTDAMAGE).map(decoded),
            range: self.own.number(TagId::RANGE).filter(|&range| range > 0.0).map(Decimal::nearest_float),
            size: self
                .own
                .last(TagId::SIZE)
                .and_then(|at| Some(self.book.name_for(at.file, at.value()?.name()?))),
            ..Equipment::default()
        };
        if !totals.needs_character.is_empty() {
            self.note_need("part of the cost or the weight");
        }
        let Ok(item) = Item::new(self.book.world, self.own.clone()) else { return equipment };
        equipment.critical = self.critical(&item, true);
        equipment.second_critical =
            equipment.second_damage.as_ref().and_then(|_| self.critical(&item, false));
        self.add_armor(&item, &mut equipment);
        self.add_properties(&self.own.clone(), "", &mut equipment.properties);
        for attached in &item.eqmods {
            let choices = Vec::from_iter(attached.choices.iter().map(|choice| choice.text.replace('=', " ")))
                .join(", ");
            self.add_properties(&attached.eqmod, &choices, &mut equipment.properties);
            if attached.eqmod.text(TagId::VISIBLE) != Some("NO") {
                equipment.modifiers.extend(attached.eqmod.object.map(name_of));
            }
        }
        equipment.modifiers = distinct(equipment.modifiers);
        equipment.properties = distinct(equipment.properties);
        equipment
    }

    fn damage(&self) -> Option<String> {
        let mut damage = self.own.text(TagId::DAMAGE);
        for reference in self.own.tagged(TagId::EQMOD).filter_map(FieldRef::value).flat_map(Value::eqmods) {
            if let EqmodReference::Damage { damage: dice } = reference {
                damage = Some(dice);
            }
        }
        damage.filter(|dice| !matches!(*dice, "-" | "0")).map(decoded)
    }

    fn critical(&mut self, item: &Item<'a>, is_first_head: bool) -> Option<String> {
        let (range, multiplier) = if is_first_head {
            (TagId::CRITRANGE, TagId::CRITMULT)
        } else {
            (TagId::ALTCRITRANGE, TagId::ALTCRITMULT)
        };
        let rolls = self.own.value(range).and_then(Value::integer).filter(|&rolls| rolls > 0);
        let times = self.own.value(multiplier).and_then(|value| value.member("times")?.integer());
        if rolls.is_none() && times.is_none() {
            return None;
        }
        let kinds = [BonusKind::EQMWEAPON, BonusKind::WEAPON];
        let doublings = self.item_bonus(item, is_first_head, &kinds, "CRITRANGEDOUBLE")?;
        let added = self.item_bonus(item, is_first_head, &kinds, "CRITRANGEADD")?;
        let rolls = rolls.unwrap_or(1).saturating_mul(doublings.saturating_add(1)).saturating_add(added);
        let range = match rolls.min(SIDES_OF_THE_ATTACK_DIE) {
            ..=1 => SIDES_OF_THE_ATTACK_DIE.to_string(),
            rolls => format!("{}-{SIDES_OF_THE_ATTACK_DIE}", SIDES_OF_THE_ATTACK_DIE + 1 - rolls),
        };
        Some(times.map_or_else(|| range.clone(), |times| format!("{range}/x{times}")))
    }

    fn add_armor(&mut self, item: &Item<'a>, equipment: &mut Equipment) {
        if !self.own.has_type("Armor") && !self.own.has_type("Shield") {
            return;
        }
        let bare = Item { eqmods: Vec::new(), ..item.clone() };
        equipment.armor_bonus =
            self.item_bonus(&bare, true, &[BonusKind::COMBAT], "AC").filter(|&bonus| bonus != 0);
        let mut changed = |tag, target| {
            let own = self.own.value(tag)?.integer()?;
            Some(own.saturating_add(self.item_bonus(item, true, &[BonusKind::EQMARMOR], target)?))
        };
        equipment.max_dex_bonus = changed(TagId::MAXDEX, "MAXDEX");
        equipment.armor_check_penalty = changed(TagId::ACCHECK, "ACCHECK").map(|penalty| penalty.min(0));
        equipment.spell_failure = changed(TagId::SPELLFAILURE, "SPELLFAILURE").map(|chance| chance.max(0));
    }

    /// What the item and one head's modifiers add to a target. `None` if that depends on a character.
    fn item_bonus(
        &mut self,
        item: &Item<'a>,
        is_first_head: bool,
        kinds: &[BonusKind],
        target: &str,
    ) -> Option<i32> {
        let alone = Surroundings::default();
        let appraisal = Appraisal::new(item, &alone);
        let total = appraisal.bonus_on_head(is_first_head, kinds, target, |at, test| {
            matches!(self.book.condition(self.object, at.file, &[test], true), Condition::Always)
        });
        if appraisal.into_needs().is_empty() {
            return Some(total as i32);
        }
        self.note_need(format!("the item's {}", target.to_lowercase()));
        None
    }

    fn add_properties(&mut self, holder: &Resolved<'a>, choices: &str, properties: &mut Vec<String>) {
        for at in holder.tagged(TagId::SPROP) {
            let Some(value) = at.value() else { continue };
            let Some(template) = value.member("text").and_then(Value::text) else { continue };
            let all = value.items_of("arguments");
            let tests: Vec<&Prerequisite> = all.iter().filter_map(Value::prerequisite).collect();
            let arguments = Vec::from_iter(all.iter().filter(|argument| argument.prerequisite().is_none()));
            match self.book.condition(self.object, at.file, &tests, true) {
                Condition::Never => {}
                Condition::Always => properties.push(self.filled_in_turn(template, &arguments, choices)),
                Condition::If(phrase) => {
                    let text = self.filled_in_turn(template, &arguments, choices);
                    properties.push(format!("[if {}: {text}]", phrase.text));
                    self.note_need(format!("if {}", phrase.text));
                }
            }
        }
    }
}
