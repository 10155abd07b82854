//! The weapons, armor and shields that a character's `AUTO` fields let it use.

use super::Character;
use super::gear::Gear;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{FieldRef, Object};

/// What one item of an `AUTO` field gives.
pub(super) enum Proficiency<'p> {
    Key(&'p str),
    /// Whatever has all of these.
    Types(Vec<&'p str>),
    All,
}

impl<'a> Character<'a> {
    /// `kind` is `WEAPONPROF`, `ARMORPROF` or `SHIELDPROF`.
    pub(super) fn has_proficiency(&self, kind: &str, is_wanted: &dyn Fn(&Proficiency) -> bool) -> bool {
        for (holder, field) in self.held.tagged(TagId::AUTO) {
            let Some(value) =
                field.value.member("value").filter(|_| field.at.subtag(TagId::AUTO) == Some(kind))
            else {
                continue;
            };
            let gives = |item: &Value| match item.text() {
                Some("%LIST") => holder.choices.iter().any(|choice| is_wanted(&Proficiency::Key(choice))),
                Some("DEITYWEAPONS") => self.deity_weapons().any(|key| is_wanted(&Proficiency::Key(key))),
                Some(all) if all.eq_ignore_ascii_case("ALL") => is_wanted(&Proficiency::All),
                Some(key) => is_wanted(&Proficiency::Key(key)),
                None => is_wanted(&Proficiency::Types(
                    item.items_of("type").iter().filter_map(Value::text).collect(),
                )),
            };
            let applies = |test| self.nested(|| self.passes(test, holder, holder.setting(field.at)));
            if value.items_of("granted").iter().any(gives)
                && value.member("prerequisite").and_then(Value::prerequisite).is_none_or(applies)
            {
                return true;
            }
        }
        false
    }

    pub(super) fn deity_weapons(&self) -> impl Iterator<Item = &'a str> {
        self.build
            .deity
            .into_iter()
            .flat_map(|deity| deity.fields_tagged(TagId::DEITYWEAP))
            .flat_map(FieldRef::names)
    }

    pub(super) fn has_weapon_proficiency(&self, weapon: &'a Object<'a>) -> bool {
        let parts = self.game.parts(weapon);
        let mut natural = self.held.tagged(TagId::NATURALATTACKS).flat_map(|(_, field)| field.value.items());
        natural.any(|attack| {
            attack
                .member("name")
                .and_then(Value::text)
                .is_some_and(|name| name.eq_ignore_ascii_case(weapon.key))
        }) || self.has_proficiency("WEAPONPROF", &|given| {
            given.covers(weapon.key, &|name| parts.resolved.has_type(name))
        })
    }

    /// For armor or a shield.
    pub(super) fn can_wear(&self, gear: &Gear<'a>) -> bool {
        let (kind, member) =
            if gear.has_type("Shield") { ("SHIELDPROF", "shield") } else { ("ARMORPROF", "armor") };
        let own = &gear.item.own;
        let key =
            own.value(TagId::PROFICIENCY).and_then(|value| value.member(member)?.text()).unwrap_or(own.key());
        self.has_proficiency(kind, &|given| given.covers(key, &|name| gear.has_type(name)))
    }
}

impl Proficiency<'_> {
    pub fn covers(&self, key: &str, has_type: &dyn Fn(&str) -> bool) -> bool {
        match self {
            Self::Key(own) => own.eq_ignore_ascii_case(key),
            Self::Types(types) => types.iter().all(|name| has_type(name)),
            Self::All => true,
        }
    }
}
