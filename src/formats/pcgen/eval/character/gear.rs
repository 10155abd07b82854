//! The items in a character's equipment set, and what they weigh and hinder.

use std::rc::Rc;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::Character;
use super::game::Game;
use super::holdings::{Holder, Role};
use super::numbers::Quantity;
use crate::formats::pcgen::eval::{Appraisal, Item, Refusal};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::saved::Slot;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::build::{Build, Loss, Lost, OwnedItem};

/// The Dexterity bonus of armor that sets no limit.
const NO_DEXTERITY_LIMIT: f64 = 100.0;
/// An id such as `0.1.2` is a place on the character. A longer one is inside a container.
const TOP_LEVEL_PARTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[schemars(rename = "PcgenLocation")]
pub(crate) enum Location {
    EquippedNeither,
    EquippedPrimary,
    EquippedSecondary,
    EquippedBoth,
    EquippedTwoHands,
    CarriedNeither,
    NotCarried,
}

pub(super) struct Gear<'a> {
    pub item: Item<'a>,
    pub key: &'a str,
    pub slot: &'a Slot,
    pub types: Vec<&'a str>,
    pub location: Location,
    pub is_equipped: bool,
}

impl<'a> Gear<'a> {
    fn new(item: Item<'a>, key: &'a str, slot: &'a Slot, build: &Build) -> Self {
        let types = item.types(true);
        let mut gear =
            Self { item, key, slot, types, location: Location::CarriedNeither, is_equipped: false };
        let is_contained = gear.container().is_some();
        let holds_it = |other: &&Slot| {
            other.id.split('.').count() == TOP_LEVEL_PARTS
                && slot.id.strip_prefix(&*other.id).is_some_and(|rest| rest.starts_with('.'))
        };
        let exists = |position: usize| build.items.get(position).is_some_and(|owned| owned.base.is_some());
        let mut places =
            build.slots.iter().filter(|(_, position)| exists(*position)).map(|(other, _)| *other);
        let outermost = places.find(holds_it).unwrap_or(slot);
        (gear.location, gear.is_equipped) = match &*outermost.place {
            place if place.starts_with("Carried") => (Location::CarriedNeither, false),
            place if place.starts_with("Not Carried") => (Location::NotCarried, false),
            place if is_contained && place.starts_with("Equipped") => (Location::EquippedNeither, false),
            _ if is_contained => (Location::CarriedNeither, false),
            _ if !gear.has_type("Weapon") => (Location::EquippedNeither, true),
            "Primary Hand" | "Natural-Primary" => (Location::EquippedPrimary, true),
            place if place.starts_with("Secondary Hand") || place == "Natural-Secondary" => {
                (Location::EquippedSecondary, true)
            }
            "Both Hands" => (Location::EquippedBoth, true),
            "Double Weapon" | "Two Weapons" => (Location::EquippedTwoHands, true),
            "Unarmed" | "Shield" => (Location::EquippedNeither, true),
            _ => (Location::NotCarried, false),
        };
        gear
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.types.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// The id of the place that holds it, unless that is the set itself.
    fn container(&self) -> Option<&'a str> {
        let (container, _) = self.slot.id.rsplit_once('.')?;
        (container.split('.').count() >= TOP_LEVEL_PARTS).then_some(container)
    }

    pub fn carried(&self) -> f64 {
        if self.location == Location::NotCarried { 0.0 } else { self.slot.quantity.into() }
    }
}

/// For each of the build's slots. `None` where the data has no such item.
pub(super) fn in_slots<'a>(game: &Game<'a>, build: &'a Build<'a>) -> Vec<Option<Rc<Gear<'a>>>> {
    let gear = |&(slot, position): &(&'a Slot, usize)| {
        let owned = build.items.get(position)?;
        let key = owned
            .customization
            .and_then(|custom| custom.key.as_deref().or(custom.name.as_deref()))
            .unwrap_or(owned.base?.key);
        Some(Rc::new(Gear::new(Item::owned(game.world, owned)?.ok()?, key, slot, build)))
    };
    build.slots.iter().map(gear).collect()
}

impl<'a> Character<'a> {
    /// With the natural weapons that this round gives.
    pub(super) fn gear_at_hand(&self) -> Vec<Rc<Gear<'a>>> {
        let mut all = Vec::new();
        for (gear, &(slot, position)) in self.roots.gear.iter().zip(&self.build.slots) {
            if let Some(gear) = gear {
                all.push(Rc::clone(gear));
            } else if let Some((key, item)) =
                self.build.items.get(position).and_then(|owned| self.natural_weapon(owned))
            {
                all.push(Rc::new(Gear::new(item, key, slot, self.build)));
            }
        }
        all
    }

    /// PCGen names the first attack of a field `Bite (Natural/Primary)`, and the others secondary.
    fn natural_weapon(&self, owned: &OwnedItem<'a>) -> Option<(&'a str, Item<'a>)> {
        let (wanted, rank) = owned.name.rsplit_once(" (Natural/")?;
        for (_, field) in self.held.tagged(TagId::NATURALATTACKS) {
            for (index, attack) in field.value.items().iter().enumerate() {
                let key = attack.member("name").and_then(Value::text).unwrap_or_default();
                if key.eq_ignore_ascii_case(wanted) && (index == 0) == (rank == "Primary)") {
                    let mut item = Item { name: owned.name, ..Item::none(self.world) };
                    item.own.types = attack.items_of("types").iter().filter_map(Value::text).collect();
                    return Some((key, item));
                }
            }
        }
        None
    }

    /// All that it owns, each with whether it is equipped.
    pub(in crate::formats::pcgen::eval) fn owned_items(&self) -> Result<Vec<(Item<'a>, bool)>, Refusal> {
        let mut items = Vec::new();
        for owned in &self.build.items {
            if let Some(item) = Item::owned(self.world, owned).transpose()? {
                items.push((item, self.equipped().any(|gear| gear.item.name == owned.name)));
            }
        }
        Ok(items)
    }

    pub(super) fn missing_items(&self) -> Vec<Lost<'a>> {
        let mut losses = Vec::new();
        for owned in self
            .build
            .items
            .iter()
            .filter(|owned| owned.base.is_none() && self.natural_weapon(owned).is_none())
        {
            let loss = if owned.is_listed {
                Loss::Missing(self.world.scope(FileKind::Equipment, ""))
            } else {
                Loss::ItemNotOwned
            };
            losses.push(Lost { name: owned.name.to_owned(), span: owned.span, loss });
        }
        losses
    }

    pub(super) fn equipped(&self) -> impl Iterator<Item = &Gear<'a>> {
        self.held.gear.iter().map(|gear| &**gear).filter(|gear| gear.is_equipped)
    }

    pub(super) fn appraise<T>(&self, gear: &Gear<'a>, ask: impl FnOnce(&Appraisal) -> T) -> T {
        for (holder, _) in gear.item.holders().filter(|_| self.is_tracing()) {
            for &at in &holder.fields {
                if [TagId::WT, TagId::ACCHECK, TagId::MAXDEX, TagId::EQMOD]
                    .iter()
                    .any(|&tag| at.field.is(tag))
                {
                    self.trace_line(holder.key(), at);
                }
            }
        }
        self.untraced(|| ask(&Appraisal::new(&gear.item, &self.surroundings())))
    }

    pub(super) fn weight_carried(&self) -> f64 {
        let work_out = || {
            // Containers come before what they hold, so from the end each knows its contents.
            let mut contents = HashMap::<&str, f64>::default();
            let free_clothes = self.equipped().find(|gear| gear.has_type("Clothing"));
            let free_clothes = free_clothes
                .filter(|_| !self.game.has_rule("CLOTHINGENCUMBRANCE"))
                .map(|gear| &*gear.slot.id);
            let mut total = 0.0;
            for gear in self.held.gear.iter().rev() {
                let each = self.appraise(gear, |item| item.weight());
                let weight = match contents.get(&*gear.slot.id) {
                    Some(held) => each + held * carried_share(gear),
                    None if free_clothes == Some(&*gear.slot.id) => each * (gear.carried() - 1.0).max(0.0),
                    None => each * f64::from(gear.slot.quantity),
                };
                match gear.container().filter(|id| self.held.gear.iter().any(|other| &*other.slot.id == *id))
                {
                    Some(container) => *contents.entry(container).or_default() += weight,
                    None if gear.carried() > 0.0 => total += self.step(weight, || gear.item.name.to_owned()),
                    None => {}
                }
            }
            total
        };
        if self.is_tracing() {
            work_out()
        } else {
            self.memoized(&self.weight, None, work_out).unwrap_or(0.0)
        }
    }

    /// A tag such as `MAXDEX`, with the item's own bonuses to it.
    fn armor_number(&self, gear: &Gear<'a>, tag: TagId, default: f64) -> f64 {
        let bonus = self.appraise(gear, |item| item.own_bonus(BonusKind::EQMARMOR, tag.name(), "armor"));
        gear.item.own.number(tag).unwrap_or(default) + bonus.trunc()
    }

    /// Of the equipped items that have any of these types.
    pub(super) fn check_penalty_of(&self, types: &[&str]) -> f64 {
        let items = self.equipped().filter(|gear| types.iter().any(|name| gear.has_type(name)));
        items.map(|gear| self.check_penalty(gear)).sum::<f64>() + 0.0
    }

    /// Of the armor and shields that it wears without proficiency.
    pub(super) fn unskilled_check_penalty(&self) -> f64 {
        let worn = self.equipped().filter(|gear| gear.has_type("Armor") || gear.has_type("Shield"));
        worn.filter(|gear| !self.can_wear(gear)).map(|gear| self.check_penalty(gear)).sum()
    }

    fn check_penalty(&self, gear: &Gear<'a>) -> f64 {
        self.armor_number(gear, TagId::ACCHECK, 0.0).min(0.0)
    }

    /// A sheet token such as `ARMOR.0.ACCHECK`, with `EQUIPPED` or `SHIELD` as its filters.
    pub(super) fn armor_token(&self, filters: &[&str], index: usize, property: &str) -> Option<f64> {
        if filters.iter().any(|filter| !["EQUIPPED", "SHIELD"].contains(filter)) {
            return None;
        }
        let is_meant = |gear: &&Rc<Gear>| {
            let is_of_kind = if filters.contains(&"SHIELD") {
                gear.has_type("Shield")
            } else {
                gear.has_type("Armor") && !gear.has_type("Shield")
            };
            is_of_kind && (gear.is_equipped || !filters.contains(&"EQUIPPED"))
        };
        let Some(gear) = self.held.gear.iter().filter(is_meant).nth(index) else { return Some(0.0) };
        let is_part = |holder: &Holder<'_>| {
            holder.item.as_ref().is_some_and(|(own, _)| std::ptr::addr_eq(&**own, &**gear))
        };
        match property {
            "ACCHECK" => Some(self.check_penalty(gear)),
            "ACBONUS" | "TOTALAC" if gear.is_equipped => {
                Some(self.total_of(BonusKind::COMBAT, "AC", |holder, _| is_part(holder)))
            }
            "BASEAC" if gear.is_equipped => Some(self.total_of(BonusKind::COMBAT, "AC", |holder, _| {
                is_part(holder)
                    && holder.parts.resolved.object.is_some_and(|own| own.kind == FileKind::Equipment)
            })),
            _ => None,
        }
    }

    pub(super) fn armor_check_penalty(&self) -> f64 {
        let work_out = || self.check_penalty_of(&["Armor", "Shield"]);
        self.trace_inputs(work_out);
        self.memoized(&self.armor_check, None, work_out).unwrap_or(0.0)
    }

    pub(super) fn spell_failure(&self) -> f64 {
        let of_items: f64 =
            self.equipped().map(|gear| self.armor_number(gear, TagId::SPELLFAILURE, 0.0).max(0.0)).sum();
        of_items + self.total(BonusKind::MISC, "SPELLFAILURE")
    }

    pub(super) fn dexterity_limit(&self) -> f64 {
        let mut limit = match self.read(&Quantity::Load) as u8 {
            0 => NO_DEXTERITY_LIMIT,
            1 => 3.0,
            2 => 1.0,
            _ => 0.0,
        };
        for gear in self.equipped() {
            limit = limit.min(self.armor_number(gear, TagId::MAXDEX, NO_DEXTERITY_LIMIT).max(0.0));
        }
        let raised = self.total_of(BonusKind::MISC, "MAXDEX", |holder, _| holder.role != Role::Stat);
        (limit + raised).clamp(0.0, NO_DEXTERITY_LIMIT)
    }
}

/// How much of the weight of its contents a container passes on.
fn carried_share(container: &Gear) -> f64 {
    let Some(capacity) = container.item.own.value(TagId::CONTAINS).and_then(|value| value.member("capacity"))
    else {
        return 1.0;
    };
    if capacity.member("weightless").is_some() {
        return 0.0;
    }
    let percent =
        capacity.member("percent_lighter").and_then(Value::number).filter(|&percent| percent != 0.0);
    percent.map_or(1.0, |percent| percent / 100.0)
}
