//! Everything that one genre offers, with its names resolved.

use foldhash::{HashMap, HashSet};

use super::export::{fill_in_what_is_implied, resolved};
use super::ir::*;
use super::link::Table;
use super::load::Unit;
use crate::diagnostic::Place;
use crate::ir::{Parsed, Text};

pub(crate) struct Thing {
    pub(super) entry: Entry,
    pub(super) category: Text,
    pub(super) place: Place,
    /// Some part of it could not be read, or names nothing.
    pub(super) is_broken: bool,
}

pub(crate) struct Catalog {
    pub(super) genre: Genre,
    /// In load order.
    pub(super) things: Vec<Thing>,
    by_name: HashMap<Text, Vec<usize>>,
    modifiers_by_category: HashMap<Text, Vec<usize>>,
    colleges: HashSet<Text>,
}

impl Catalog {
    pub(super) fn new(unit: &Unit) -> Self {
        let table = Table::new(unit);
        let genre = unit.genre.map(|(_, genre)| genre.clone()).unwrap_or_default();
        let mut catalog = Self {
            genre,
            things: Vec::new(),
            by_name: HashMap::default(),
            modifiers_by_category: HashMap::default(),
            colleges: HashSet::default(),
        };
        for (_, definition) in table.definitions().filter(|(_, definition)| !definition.is_replaced) {
            let (mut entry, category) =
                (resolved(definition.entry, &table), Text::from(definition.category_name()));
            fill_in_what_is_implied(&mut entry);
            let index = catalog.things.len();
            catalog.by_name.entry(entry.name.clone()).or_default().push(index);
            if entry.kind() == Kind::Modifier {
                catalog.modifiers_by_category.entry(category.clone()).or_default().push(index);
            }
            catalog.colleges.extend((entry.kind() == Kind::Spell).then(|| category.clone()));
            catalog.things.push(Thing {
                is_broken: is_broken(&entry),
                entry,
                category,
                place: definition.place(),
            });
        }
        catalog
    }

    fn listed<'a>(&'a self, indexes: Option<&'a Vec<usize>>) -> impl Iterator<Item = &'a Thing> {
        indexes.into_iter().flatten().filter_map(|&index| self.things.get(index))
    }

    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = &Thing> {
        self.listed(self.by_name.get(&Text::from(name)))
    }

    pub(super) fn is_college(&self, name: &str) -> bool {
        self.colleges.contains(&Text::from(name))
    }

    pub(super) fn target(&self, reference: &Reference) -> Option<&Thing> {
        self.named(&reference.name).find(|thing| Some(thing.kind()) == reference.kind.0)
    }

    pub(super) fn of_kinds<'a>(&'a self, kinds: &'a [Kind]) -> impl Iterator<Item = &'a Thing> {
        self.things.iter().filter(|thing| kinds.contains(&thing.kind()))
    }

    /// The modifiers that can be picked for a thing.
    pub(super) fn offered(&self, thing: &Thing) -> Vec<&Thing> {
        let groups = match &thing.entry.body {
            Body::Advantage(own) | Body::Disadvantage(own) | Body::Quirk(own) => &own.modifier_groups,
            Body::Skill(own) | Body::Spell(own) => &own.groups,
            Body::Equipment(own) => &own.modifier_groups,
            _ => return Vec::new(),
        };
        let members = |group: &'_ Reference| match self.target(group).map(|list| &list.entry.body) {
            Some(Body::List { members }) => values(members).cloned().collect(),
            _ => vec![group.clone()],
        };
        let mut offered = Vec::new();
        for member in values(groups).flat_map(members) {
            match member.kind.0 {
                Some(Kind::Category) => {
                    offered.extend(self.listed(self.modifiers_by_category.get(&member.name)))
                }
                Some(Kind::Modifier) => offered.extend(self.target(&member)),
                _ => {}
            }
        }
        offered
    }
}

/// The items of a list that could be read.
pub(super) fn values<T>(items: &[Parsed<T>]) -> impl Iterator<Item = &T> {
    items.iter().filter_map(Parsed::value)
}

pub(super) fn value<T>(field: &Option<Parsed<T>>) -> Option<&T> {
    field.as_ref()?.value()
}

impl Thing {
    pub(super) fn name(&self) -> &str {
        &self.entry.name
    }

    pub(super) fn kind(&self) -> Kind {
        self.entry.kind()
    }

    pub(super) fn as_trait(&self) -> Option<&Trait> {
        match &self.entry.body {
            Body::Advantage(own) | Body::Disadvantage(own) | Body::Quirk(own) => Some(own),
            _ => None,
        }
    }

    pub(super) fn as_skill(&self) -> Option<&Skill> {
        if let Body::Skill(own) | Body::Spell(own) = &self.entry.body { Some(own) } else { None }
    }

    pub(super) fn as_equipment(&self) -> Option<&Equipment> {
        if let Body::Equipment(own) = &self.entry.body { Some(own) } else { None }
    }

    pub(super) fn difficulty(&self) -> Option<&Difficulty> {
        value(&self.as_skill()?.difficulty)
    }

    pub(super) fn has_flag(&self, flag: Flag) -> bool {
        self.difficulty().is_some_and(|difficulty| values(&difficulty.flags).any(|&own| own == flag))
    }

    pub(super) fn most_levels(&self) -> i32 {
        self.as_trait()
            .and_then(|own| value(&own.levels))
            .map_or(1, |&levels| levels.clamp(1, i32::MAX as u32) as i32)
    }

    pub(super) fn effects(&self) -> impl Iterator<Item = &Effect> {
        values(self.entry.effects())
    }

    pub(super) fn gives(&self) -> impl Iterator<Item = &Give> {
        let lists: [&[_]; 2] = match &self.entry.body {
            Body::Package(own) => [&own.gives, &own.equipment],
            _ => [self.as_trait().map_or(&[], |own| &own.gives), &[]],
        };
        lists.into_iter().flat_map(values)
    }
}

fn is_broken(entry: &Entry) -> bool {
    fn whole<T>(items: &[Parsed<T>]) -> bool {
        items.iter().all(|item| item.value().is_some())
    }
    let is_read = match &entry.body {
        Body::Bonus | Body::Counter | Body::Modifier { .. } | Body::List { .. } => true,
        Body::Advantage(own) | Body::Disadvantage(own) | Body::Quirk(own) => {
            value(&own.cost).is_some() && value(&own.levels).is_some() && whole(&own.gives)
        }
        Body::Skill(own) | Body::Spell(own) => {
            let are_needs_read = own.prerequisites.iter().all(|needs| whole(needs));
            value(&own.difficulty).is_some()
                && are_needs_read
                && whole(&own.defaults)
                && whole(&own.receives)
                && whole(&own.feeds)
        }
        Body::Equipment(own) => value(&own.price).is_some(),
        Body::Package(own) => whole(own.cost.as_slice()) && whole(&own.gives) && whole(&own.equipment),
    };
    // These two only offer options and label the sheet, so no number depends on them.
    let matters = |field| !matches!(field, Field::ModifierGroups | Field::Skills);
    let mut is_resolved = true;
    entry.for_each_reference(|used, reference| {
        is_resolved &= reference.kind.0.is_some() || !matters(used.field)
    });
    !(is_read && is_resolved && whole(entry.effects())) || entry.is_shifted.0
}
