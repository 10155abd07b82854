//! A character's items, with what they can see of their owner. The owner is a saved character, or a TOML file.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde::Deserialize;

use super::appraisal::Setting;
use super::bonus::Held;
use super::item::{find, unknown};
use super::parts::{Abilities, HeldAbility, Parts};
use super::prerequisite::ITEM_SEARCHES;
use super::variables::Granted;
use super::{Appraisal, Character, Item, ItemSheet, Refusal, Surroundings, token};
use crate::diagnostic::{Diagnostic, Quoted, Severity, suggest};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::ir::prerequisite::Prerequisite;
use crate::formats::pcgen::ir::saved::Nature;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::link::{LinkedFile, Object, Resolution, Resolved, Scope, World};
use crate::formats::pcgen::load::Listed;
use crate::formats::pcgen::lower::lone_field;

/// Every addition is tested against every item.
const MAX_ITEMS_AND_ADDITIONS: usize = 256;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CharacterFile {
    /// Each as `KEY`, `KEY (choice)` or `CATEGORY=category|KEY`.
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

pub(crate) struct Inventory<'c, 'a> {
    world: &'a World<'a>,
    variables: BTreeMap<String, f32>,
    /// Of a TOML file.
    abilities: Abilities<'a>,
    character: Option<&'c Character<'a>>,
    items: Vec<Possession<'a>>,
    /// False when a lone item is evaluated, so that tests of its owner are reported and not failed.
    is_described: bool,
    /// About the character file itself.
    pub warnings: Vec<String>,
}

impl<'a> HeldAbility<'a> {
    fn find(world: &'a World<'a>, written: &str, warnings: &mut Vec<String>) -> Result<Self, Refusal> {
        let (category, name) = match written.strip_prefix("CATEGORY=").and_then(|rest| rest.split_once('|')) {
            Some((category, name)) => (Some(category), name),
            None => (None, written),
        };
        let candidates = |key: &str| {
            let is_meant = |object: &&Object| {
                (object.key.eq_ignore_ascii_case(key) || object.name.eq_ignore_ascii_case(key))
                    && category.is_none_or(|category| {
                        world.scope(object.kind, category) == world.symbols[object.symbol].scope
                    })
            };
            let mut all: Vec<_> = world.objects_of(FileKind::Ability).filter(is_meant).collect();
            all.sort_by_key(|object| !object.key.eq_ignore_ascii_case(key));
            all
        };
        let (mut found, mut choice) = (candidates(name), None);
        if found.is_empty()
            && let Some((key, chosen)) = name.strip_suffix(')').and_then(|rest| rest.split_once('('))
        {
            (found, choice) = (candidates(key.trim_end()), Some(chosen.trim().to_owned()));
        }
        let &object = found.first().ok_or_else(|| unknown(world, FileKind::Ability, name))?;
        if found
            .iter()
            .any(|other| other.symbol != object.symbol && other.key.eq_ignore_ascii_case(object.key))
        {
            let exact = format!("CATEGORY={}|{name}", object.category);
            warnings.push(format!(
                "several categories have {}, so it is taken as {}",
                Quoted(object.key),
                Quoted(&exact)
            ));
        }
        Ok(Self {
            object,
            parts: Rc::new(Parts::of(world, object)),
            choices: Vec::from_iter(choice),
            nature: Nature::Normal,
        })
    }
}

/// Whether a prerequisite holds.
pub(crate) struct Verdict {
    pub passes: bool,
    pub warnings: Vec<String>,
    /// Whether it looks at the character's items.
    pub reads_items: bool,
}

struct Possession<'a> {
    item: Item<'a>,
    is_equipped: bool,
    /// Prerequisites of added modifiers that could not be tested.
    untested: Vec<String>,
}

impl<'c, 'a> Inventory<'c, 'a> {
    /// All that a saved character owns and the data has, in the order of its file.
    pub fn of(character: &'c Character<'a>) -> Result<Self, Refusal> {
        let (world, owned) = (character.world, character.owned_items()?);
        if owned.len() > MAX_ITEMS_AND_ADDITIONS {
            return Err(Refusal::TooLarge(MAX_ITEMS_AND_ADDITIONS));
        }
        let items = owned.into_iter().map(|(item, is_equipped)| Possession {
            item,
            is_equipped,
            untested: Vec::new(),
        });
        let (variables, abilities, warnings) = Default::default();
        Ok(Self {
            world,
            variables,
            abilities,
            character: Some(character),
            items: items.collect(),
            is_described: true,
            warnings,
        })
    }

    /// The position of the item with this key or name. One that the character lacks is added, unequipped.
    pub fn item_with(&mut self, key: &str, additions: &[String]) -> Result<usize, Refusal> {
        if self.items.len() + additions.len() > MAX_ITEMS_AND_ADDITIONS {
            return Err(Refusal::TooLarge(MAX_ITEMS_AND_ADDITIONS));
        }
        let by = |name: fn(&Item<'a>) -> &'a str| {
            self.items.iter().position(|owned| name(&owned.item).eq_ignore_ascii_case(key))
        };
        let index = by(|item| item.name).or_else(|| by(|item| item.own.key())).unwrap_or(self.items.len());
        if index == self.items.len() {
            self.take(key, false)?;
        }
        for written in additions {
            self.add(index, written)?;
        }
        Ok(index)
    }

    fn take(&mut self, key: &str, is_equipped: bool) -> Result<(), Refusal> {
        let object = find(self.world, FileKind::Equipment, key)
            .ok_or_else(|| unknown(self.world, FileKind::Equipment, key))?;
        let item = Item::new(self.world, Resolved::new(object))?;
        self.items.push(Possession { item, is_equipped, untested: Vec::new() });
        Ok(())
    }

    /// In the first of `worlds` that has the character's first item.
    pub(crate) fn new(
        worlds: &'a [World<'a>],
        file: &CharacterFile,
        is_described: bool,
    ) -> Result<Self, Refusal> {
        if file.items.iter().map(|owned| 1 + owned.add.len()).sum::<usize>() > MAX_ITEMS_AND_ADDITIONS {
            return Err(Refusal::TooLarge(MAX_ITEMS_AND_ADDITIONS));
        }
        let first_key = file.items.first().map_or("", |owned| &owned.key);
        let world = worlds.iter().find(|world| find(world, FileKind::Equipment, first_key).is_some());
        let Some(world) = world.or(worlds.first()) else {
            return Err(Refusal::Unknown { what: "equipment", key: first_key.to_owned(), near: None });
        };
        let mut character = Self {
            world,
            variables: file.variables.iter().map(|(name, value)| (name.to_uppercase(), *value)).collect(),
            abilities: Abilities::default(),
            character: None,
            items: Vec::new(),
            is_described,
            warnings: Vec::new(),
        };
        for written in &file.abilities {
            character.abilities.add(HeldAbility::find(world, written, &mut character.warnings)?);
        }
        for Owned { key, equipped, .. } in &file.items {
            character.take(key, *equipped)?;
        }
        for (index, owned) in file.items.iter().enumerate() {
            for written in &owned.add {
                character.add(index, written)?;
            }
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
        granted: Vec<Granted<'a>>,
    ) -> Surroundings<'s, 'a> {
        let listed = Surroundings {
            abilities: self.is_described.then_some(&self.abilities),
            ..Surroundings::default()
        };
        let owner = self.character.map_or(listed, Character::surroundings);
        Surroundings {
            variables: self.variables.clone(),
            items: self.is_described.then_some(items),
            granted,
            ..owner
        }
    }

    /// The targeted bonuses, each with the position of the item that holds it. Each is worked out where it is
    /// held, without the bonuses that its holder is granted in turn.
    fn grants(&self) -> Vec<(Option<usize>, Granted<'a>)> {
        let plain = self.surroundings(&[], Vec::new());
        let mut grants = Vec::new();
        let mut grant = |index, holder: &Appraisal, held: &Held<'a>| {
            if let Some(amount) = holder.amount(held) {
                grants.push((index, Granted { held: held.clone(), amount }));
            }
        };
        for (index, Possession { item, .. }) in self.items.iter().enumerate() {
            let holder = Appraisal::new(item, &plain);
            for held in &holder.variables.targeted {
                grant(Some(index), &holder, held);
            }
        }
        let no_item = Item::none(self.world);
        let holder = Appraisal::new(&no_item, &plain);
        let abilities = self.abilities.all.iter().map(|ability| &*ability.parts);
        for parts in abilities.chain(self.character.into_iter().flat_map(Character::held_besides_items)) {
            for held in Held::all(&parts.resolved, BonusKind::EQVAR, &[])
                .iter()
                .filter(|held| !held.bonus.items.is_empty())
            {
                grant(None, &holder, held);
            }
        }
        grants
    }

    /// With every item as the others see it, and what each is granted.
    fn with_items<R>(
        &self,
        then: impl FnOnce(&[(Appraisal<'_, 'a>, bool)], &dyn Fn(usize) -> Vec<Granted<'a>>) -> R,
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

    /// Refuses if a faulty field spoils the numbers of this item, or without one, of any item.
    pub fn check_inputs(&self, item: Option<usize>) -> Result<(), Refusal> {
        self.chosen_items(item).try_for_each(Item::check_inputs)
    }

    /// The errors on the lines that make this item and its modifiers, or without one, any item.
    pub fn errors<'d>(&self, item: Option<usize>, diagnostics: &'d [Diagnostic]) -> Vec<&'d Diagnostic> {
        let objects = self.chosen_items(item).flat_map(Item::holders).filter_map(|(holder, _)| holder.object);
        let lines: foldhash::HashSet<_> =
            objects.flat_map(|object| &object.lines).map(|at| (&at.file.source.path, at.number())).collect();
        let errors = diagnostics.iter().filter(|found| found.severity == Severity::Error);
        errors.filter(|found| lines.contains(&(&found.place.source.path, found.start().line))).collect()
    }

    fn chosen_items(&self, only: Option<usize>) -> impl Iterator<Item = &Item<'a>> {
        let chosen =
            self.items.iter().enumerate().filter(move |(index, _)| only.is_none_or(|only| only == *index));
        chosen.map(|(_, owned)| &owned.item)
    }

    /// Tests a prerequisite that a user typed. Those that are about one item need its position.
    pub fn passes(&self, written: &str, item: Option<usize>) -> Result<Verdict, Refusal> {
        let malformed = |reason| Refusal::Malformed { text: written.to_owned(), reason };
        let file = lone_field(written, FileKind::EquipMod).map_err(Refusal::Unreadable)?;
        let listed = Listed { path: file.source.path.clone(), kind: file.kind, by: None };
        let file = LinkedFile::new(listed, Arc::new(file), false);
        let prerequisite = match &*file.fields {
            [only] => file.value(only).and_then(|value| value.prerequisite()),
            _ => None,
        };
        let prerequisite = prerequisite.ok_or_else(|| malformed("is not one prerequisite"))?;
        if item.is_none() && has_tag(prerequisite, &[TagId::PREEQVAR, TagId::PRETYPE, TagId::PREWIELD]) {
            return Err(malformed("tests one item; name it with `--item KEY`"));
        }
        for (used, resolution) in file.uses.iter().zip(self.world.resolutions(&file)) {
            if used.namespace == Namespace::EquipmentVariable && *resolution == Resolution::Missing {
                let key = file.text(used.span);
                let defined =
                    self.world.symbols.in_scope(Scope::of(used.namespace)).map(|symbol| symbol.name);
                let near = suggest::closest(key, defined).map(str::to_owned);
                return Err(Refusal::Unknown { what: used.namespace.noun(), key: key.to_owned(), near });
            }
        }
        let reads_items = item.is_some() || has_tag(prerequisite, &ITEM_SEARCHES);
        if reads_items {
            self.sheets()?;
        }
        let no_item = Item::none(self.world);
        let tested = item.and_then(|index| self.items.get(index)).map_or(&no_item, |owned| &owned.item);
        let verdict = self.with_items(|items, granted_to| {
            let surroundings = self.surroundings(items, item.map(granted_to).unwrap_or_default());
            let appraisal = Appraisal::new(tested, &surroundings);
            let passes = appraisal.tester(Setting::plain(&file)).test(prerequisite)?;
            let warnings = appraisal.warnings.take().into_iter().collect();
            appraisal.into_needs().is_empty().then_some(Verdict { passes, warnings, reads_items })
        });
        verdict.ok_or_else(|| malformed("is not a prerequisite that lorec can test for this character"))
    }

    /// The text with its tokens replaced, and any warnings.
    pub fn fill(&self, text: &str, is_template: bool) -> Result<(String, Vec<String>), Refusal> {
        let (sheets, mut warnings) = (self.sheets()?, Vec::new());
        let fill = if is_template { token::fill_template } else { token::fill_token };
        Ok((fill(text, &sheets, &mut warnings)?, warnings))
    }
}

fn has_tag(prerequisite: &Prerequisite, tags: &[TagId]) -> bool {
    let mut has_tag = false;
    prerequisite.visit(&mut |inner| has_tag |= tags.contains(&inner.tag));
    has_tag
}
