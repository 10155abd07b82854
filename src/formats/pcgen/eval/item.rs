//! An item with its modifiers attached.

use std::ops::RangeInclusive;

use super::super::kind::FileKind;
use super::super::link::{Object, Resolved, World};
use super::{Appraisal, Refusal, Surroundings};
use crate::diagnostic::{Place, Quoted, suggest};

/// Each is tested against all those before it.
const MAX_EQMODS: usize = 64;

#[derive(Clone)]
pub(crate) struct Item<'a> {
    pub world: &'a World<'a>,
    pub own: Resolved<'a>,
    /// In the order of attaching.
    pub eqmods: Vec<Attached<'a>>,
    /// From `EQMOD:_WEIGHTADD|n`.
    pub extra_weight: f64,
    /// The key of a modifier that does not exist.
    pub unknown_eqmod: Option<&'a str>,
}

#[derive(Clone)]
pub(crate) struct Attached<'a> {
    pub eqmod: Resolved<'a>,
    pub choices: Vec<String>,
    pub is_on_first_head: bool,
    /// The field that attaches it, unless the user did.
    pub place: Option<Place>,
}

impl Attached<'_> {
    /// How many times it counts.
    pub fn count(&self) -> f64 {
        (self.choices.len() as f64 / self.eqmod.number("SELECT").unwrap_or(1.0).max(1.0)).floor().max(1.0)
    }

    /// What its CHOOSE allows, if that is a range of numbers.
    fn range(&self) -> Option<RangeInclusive<i32>> {
        let choose = self.eqmod.value("CHOOSE")?;
        let bound = |prefix| choose.split('|').find_map(|part| part.strip_prefix(prefix)?.parse().ok());
        Some(bound("MIN=")?..=bound("MAX=")?)
    }

    /// Why its choices are not what its CHOOSE allows.
    pub fn bad_choice(&self) -> Option<String> {
        let range = self.range()?;
        let allowed = format!("a number from {} to {}", range.start(), range.end());
        let is_allowed =
            |choice: &&String| chosen_number(choice).is_some_and(|number| range.contains(&number));
        match self.choices.iter().find(|choice| !is_allowed(choice)) {
            Some(choice) => Some(format!("the choice {} is not {allowed}", Quoted(choice))),
            None => self.choices.is_empty().then(|| format!("it needs a choice of {allowed}")),
        }
    }
}

/// The number that ends a choice such as `STR|+2`.
pub(super) fn chosen_number(choice: &str) -> Option<i32> {
    choice.rsplit('|').next()?.parse().ok()
}

pub(super) fn find<'a>(world: &'a World<'a>, kind: FileKind, key: &str) -> Result<&'a Object<'a>, Refusal> {
    let of_kind = || world.objects.iter().filter(move |object| object.kind == kind && object.is_alive);
    let by_key = || of_kind().find(|object| object.key.eq_ignore_ascii_case(key));
    by_key()
        .or_else(|| of_kind().find(|object| object.name.eq_ignore_ascii_case(key)))
        .ok_or_else(|| unknown(world, kind, key))
}

pub(super) fn unknown(world: &World, kind: FileKind, key: &str) -> Refusal {
    let keys =
        world.objects.iter().filter(|object| object.kind == kind && object.is_alive).map(|object| object.key);
    Refusal::Unknown {
        what: kind.noun(),
        key: key.to_owned(),
        near: suggest::closest(key, keys).map(str::to_owned),
    }
}

impl<'a> Item<'a> {
    pub fn new(world: &'a World<'a>, own: &Resolved<'a>) -> Result<Self, Refusal> {
        if own.values("EQMOD").chain(own.values("ALTEQMOD")).flat_map(|value| value.split('.')).count()
            > MAX_EQMODS
        {
            return Err(Refusal::Overloaded(own.object.key.to_owned(), MAX_EQMODS));
        }
        let mut item =
            Self { world, own: own.clone(), eqmods: Vec::new(), extra_weight: 0.0, unknown_eqmod: None };
        for (tag, is_on_first_head) in [("EQMOD", true), ("ALTEQMOD", false)] {
            for (value, place) in own.placed_values(tag) {
                for written in value.split('.') {
                    let (key, choices) = written.split_once('|').unwrap_or((written, ""));
                    if key == "_WEIGHTADD" {
                        item.extra_weight = choices.replace(',', ".").parse().unwrap_or(0.0);
                    } else if let Some(eqmod) = world.object(FileKind::EquipMod, key) {
                        let attached = Attached::new(eqmod, choices);
                        item.attach(Attached { is_on_first_head, place: Some(place.clone()), ..attached });
                    } else if !["NONE", "ADDTYPE", "_DAMAGE"].iter().any(|own| own.eq_ignore_ascii_case(key))
                    {
                        item.unknown_eqmod.get_or_insert(key);
                    }
                }
            }
        }
        Ok(item)
    }

    /// A key is attached once to a head. Naming it again only adds choices.
    fn attach(&mut self, new: Attached<'a>) {
        let is_same = |old: &&mut Attached<'a>| {
            std::ptr::eq(old.eqmod.object, new.eqmod.object) && old.is_on_first_head == new.is_on_first_head
        };
        match self.eqmods.iter_mut().find(is_same) {
            Some(old) if new.keeps_one_choice() && !new.choices.is_empty() => old.choices = new.choices,
            Some(old) => old.choices.extend(new.choices),
            None => self.eqmods.push(new),
        }
    }

    /// Adds `KEY|choice` as PCGen's item builder does: if it qualifies, and in place of what it replaces.
    /// Returns the prerequisites that could not be tested without a whole character.
    pub(super) fn add(
        &mut self,
        written: &str,
        surroundings: &Surroundings<'_, 'a>,
    ) -> Result<Vec<String>, Refusal> {
        let (key, choices) = written.split_once('|').unwrap_or((written, ""));
        let new = Attached::new(find(self.world, FileKind::EquipMod, key)?, choices);
        let appraisal = Appraisal::new(self, surroundings);
        let is_there = self.head(true).any(|old| std::ptr::eq(old.eqmod.object, new.eqmod.object));
        let objection = match self.own.value("MODS") {
            Some("NO") => Some("the item has `MODS:NO`".to_owned()),
            _ if is_there && new.choices.is_empty() => Some("it has it already".to_owned()),
            _ => appraisal.unmet_prerequisite(&new).or_else(|| new.bad_choice()),
        };
        if let Some(reason) = objection {
            return Err(Refusal::Unqualified {
                item: self.own.object.key.to_owned(),
                eqmod: key.to_owned(),
                reason,
            });
        }
        let untested = appraisal.into_needs();
        let replaces = |old: &Resolved| {
            new.eqmod
                .value("REPLACES")
                .is_some_and(|keys| keys.split(',').any(|key| key.eq_ignore_ascii_case(old.object.key)))
                || ["BaseMaterial", "MagicalEnhancement"]
                    .iter()
                    .any(|kind| new.eqmod.has_type(kind) && old.has_type(kind))
        };
        self.eqmods.retain(|old| !(old.is_on_first_head && replaces(&old.eqmod)));
        self.attach(new);
        Ok(untested)
    }

    /// A scope with no variables of its own, for the formulas of abilities and of the character.
    pub(super) fn emptied(&self) -> Self {
        Self { own: self.own.without_fields(), eqmods: Vec::new(), ..*self }
    }

    pub fn head(&self, is_first: bool) -> impl Iterator<Item = &Attached<'a>> {
        self.eqmods.iter().filter(move |attached| attached.is_on_first_head == is_first)
    }

    pub fn plus(&self, is_first_head: bool) -> f64 {
        self.head(is_first_head)
            .map(|attached| attached.eqmod.number("PLUS").unwrap_or(0.0) * attached.count())
            .sum()
    }

    /// A head's types, as its modifiers change and extend them.
    pub fn types(&self, is_first_head: bool) -> Vec<&'a str> {
        let mut types: Vec<&str> = self.own.values("ALTTYPE").flat_map(|value| value.split('.')).collect();
        if is_first_head || types.is_empty() {
            types.clone_from(&self.own.types);
        }
        let mut added = Vec::new();
        for Attached { eqmod, .. } in self.head(is_first_head) {
            let change =
                eqmod.values("ARMORTYPE").filter_map(|value| value.split_once('|')).find_map(|(from, to)| {
                    Some((types.iter().position(|own| own.eq_ignore_ascii_case(from))?, to))
                });
            if let Some((index, to)) = change {
                types.splice(index..=index, [to]);
            }
            added.extend(eqmod.values("ITYPE").flat_map(|value| value.split('.')));
        }
        let chosen = self.own.values(if is_first_head { "EQMOD" } else { "ALTEQMOD" });
        let chosen =
            chosen.flat_map(|value| value.split('.')).filter_map(|written| written.strip_prefix("ADDTYPE|"));
        let mut seen = foldhash::HashSet::default();
        let all = types.into_iter().chain(chosen.flat_map(|list| list.split('|'))).chain(added);
        all.filter(|name| seen.insert(super::super::link::AnyCase(name))).collect()
    }
}

impl<'a> Attached<'a> {
    fn new(eqmod: &'a Object<'a>, choices: &str) -> Self {
        let eqmod = Resolved::new(eqmod);
        let choices =
            choices.split('|').filter(|choice| !choice.is_empty() && eqmod.value("CHOOSE").is_some());
        let choices = choices.map(|choice| choice.replace('=', "|")).collect();
        let mut attached = Self { eqmod, choices, is_on_first_head: true, place: None };
        if attached.keeps_one_choice() {
            attached.choices.drain(..attached.choices.len().saturating_sub(1));
        }
        attached
    }

    fn keeps_one_choice(&self) -> bool {
        self.eqmod.value("CHARGES").is_some_and(|range| !range.starts_with("0|"))
            || self.eqmod.value("CHOOSE").is_some_and(|choose| choose.starts_with("EQBUILDER"))
    }
}
