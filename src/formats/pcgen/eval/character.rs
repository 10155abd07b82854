//! A character file: what someone owns and knows, as far as items can tell.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::super::kind::FileKind;
use super::super::link::{Resolved, World};
use super::item::find;
use super::variables::{Granted, Held, bonuses_of};
use super::{Appraisal, Item, ItemSheet, Refusal, Surroundings, token};

/// Every addition is tested against every item.
const MAX_ITEMS_AND_ADDITIONS: usize = 256;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CharacterFile {
    pub abilities: Vec<String>,
    pub variables: BTreeMap<String, f32>,
    pub items: Vec<Owned>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Owned {
    pub key: String,
    #[serde(default)]
    pub equipped: bool,
    /// Modifiers beyond its own, each as `KEY` or `KEY|choice`.
    #[serde(default)]
    pub add: Vec<String>,
}

pub(crate) struct Character<'a> {
    variables: BTreeMap<String, f32>,
    abilities: Vec<Resolved<'a>>,
    items: Vec<Possession<'a>>,
    /// False when a lone item is evaluated, so that tests of its owner are reported and not failed.
    is_described: bool,
}

struct Possession<'a> {
    item: Item<'a>,
    is_equipped: bool,
    /// Prerequisites of added modifiers that could not be tested.
    untested: Vec<String>,
}

impl<'a> Character<'a> {
    /// In the first of `worlds` that has the character's first item.
    pub(in super::super) fn new(
        worlds: &'a [World<'a>],
        file: &CharacterFile,
        is_described: bool,
    ) -> Result<Self, Refusal> {
        if file.items.iter().map(|owned| 1 + owned.add.len()).sum::<usize>() > MAX_ITEMS_AND_ADDITIONS {
            return Err(Refusal::TooLarge(MAX_ITEMS_AND_ADDITIONS));
        }
        let first_key = file.items.first().map_or("", |owned| &owned.key);
        let world = worlds
            .iter()
            .find(|world| find(world, FileKind::Equipment, first_key).is_ok())
            .or(worlds.first());
        let world = world.ok_or_else(|| Refusal::Unknown {
            what: "equipment",
            key: first_key.to_owned(),
            near: None,
        })?;
        let abilities =
            file.abilities.iter().map(|key| find(world, FileKind::Ability, key).map(Resolved::new));
        let items = file.items.iter().map(|owned| {
            let own = Resolved::new(find(world, FileKind::Equipment, &owned.key)?);
            Ok(Possession {
                item: Item::new(world, &own)?,
                is_equipped: owned.equipped,
                untested: Vec::new(),
            })
        });
        let mut character = Self {
            variables: file.variables.iter().map(|(name, value)| (name.to_uppercase(), *value)).collect(),
            abilities: abilities.collect::<Result<_, _>>()?,
            items: items.collect::<Result<_, Refusal>>()?,
            is_described,
        };
        for (index, owned) in file.items.iter().enumerate() {
            owned.add.iter().try_for_each(|written| character.add(index, written))?;
        }
        Ok(character)
    }

    fn add(&mut self, index: usize, written: &str) -> Result<(), Refusal> {
        let Some(mut item) = self.items.get(index).map(|owned| owned.item.clone()) else { return Ok(()) };
        let untested = self.with_items(|items, granted_to| {
            item.add(written, &self.surroundings(items, granted_to(index)))
        })?;
        if let Some(owned) = self.items.get_mut(index) {
            owned.item = item;
            owned.untested.extend(untested);
        }
        Ok(())
    }

    fn surroundings<'s>(
        &'s self,
        items: &'s [(Appraisal<'s, 'a>, bool)],
        granted: Vec<Granted>,
    ) -> Surroundings<'s, 'a> {
        let (variables, abilities) = (self.variables.clone(), &self.abilities[..]);
        Surroundings { variables, abilities, items: self.is_described.then_some(items), granted }
    }

    /// The targeted bonuses, each with the position of the item that holds it. Each is worked out where it is
    /// held, without the bonuses that its holder is granted in turn.
    fn grants(&self) -> Vec<(Option<usize>, Granted)> {
        let plain = self.surroundings(&[], Vec::new());
        let grant = |holder: &Appraisal, held: &Held| {
            Some(Granted { held: held.clone(), amount: holder.amount(&held.bonus)? })
        };
        let mut grants = Vec::new();
        for (index, Possession { item, .. }) in self.items.iter().enumerate() {
            let holder = Appraisal::new(item, &plain);
            grants.extend(
                holder
                    .variables
                    .targeted
                    .iter()
                    .filter_map(|held| Some((Some(index), grant(&holder, held)?))),
            );
        }
        if let Some(empty) = self.items.first().map(|owned| owned.item.emptied()) {
            let holder = Appraisal::new(&empty, &plain);
            let held = self.abilities.iter().flat_map(|ability| bonuses_of(ability, &[]));
            grants.extend(
                held.filter(|held| !held.bonus.items.is_empty())
                    .filter_map(|held| Some((None, grant(&holder, &held)?))),
            );
        }
        grants
    }

    /// With every item as the others see it, and what each is granted.
    fn with_items<R>(
        &self,
        then: impl FnOnce(&[(Appraisal<'_, 'a>, bool)], &dyn Fn(usize) -> Vec<Granted>) -> R,
    ) -> R {
        let grants = self.grants();
        let granted_to = |index| {
            grants
                .iter()
                .filter(|(holder, _)| *holder != Some(index))
                .map(|(_, granted)| granted.clone())
                .collect()
        };
        let around: Vec<_> =
            (0..self.items.len()).map(|index| self.surroundings(&[], granted_to(index))).collect();
        let items = self
            .items
            .iter()
            .zip(&around)
            .map(|(owned, around)| (Appraisal::new(&owned.item, around), owned.is_equipped));
        then(&items.collect::<Vec<_>>(), &granted_to)
    }

    /// One for each item, in order.
    pub fn sheets(&self) -> Result<Vec<ItemSheet>, Refusal> {
        self.with_items(|items, granted_to| {
            let sheet = |(index, Possession { item, untested, .. }): (usize, &Possession<'a>)| {
                let surroundings = self.surroundings(items, granted_to(index));
                let appraisal = Appraisal::new(item, &surroundings);
                appraisal.needs_character.borrow_mut().extend(untested.iter().cloned());
                ItemSheet::new(&appraisal)
            };
            self.items.iter().enumerate().map(sheet).collect()
        })
    }

    /// Whether the character passes a `PREITEM` or a `PREEQUIP`, or a `PREMULT` of them.
    pub fn passes(&self, prerequisite: &str) -> Result<bool, Refusal> {
        self.sheets()?;
        let malformed = |reason| Refusal::Malformed { text: prerequisite.to_owned(), reason };
        let first = self
            .items
            .first()
            .ok_or_else(|| malformed("cannot be tested, because the character has no items"))?;
        let bare = first.item.emptied();
        let verdict = self.with_items(|items, _| {
            let surroundings = self.surroundings(items, Vec::new());
            let appraisal = Appraisal::new(&bare, &surroundings);
            appraisal.test(prerequisite, 0).filter(|_| appraisal.needs_character.borrow().is_empty())
        });
        verdict.ok_or_else(|| malformed("is not a prerequisite that a character file can answer"))
    }

    /// The text with its tokens replaced, and any warnings.
    pub fn fill(&self, text: &str, is_template: bool) -> Result<(String, Vec<String>), Refusal> {
        let (sheets, mut warnings) = (self.sheets()?, Vec::new());
        let fill = if is_template { token::fill_template } else { token::fill_token };
        Ok((fill(text, &sheets, &mut warnings)?, warnings))
    }
}
