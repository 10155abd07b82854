//! Everything that one genre offers, with its names resolved.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::diagnostic::Place;
use crate::formats::makechar::ir::*;
use crate::formats::makechar::link::{Link, Table, Target};
use crate::formats::makechar::load::Unit;
use crate::ir::{Derived, Parsed, Text};

/// A definition that counts, as the game sees it.
pub(crate) struct Entity {
    pub id: DefinitionId,
    /// Its references carry their links.
    pub entry: Entry,
    pub category: Text,
    pub place: Place,
    /// Some part of it could not be read, or names nothing.
    pub is_broken: bool,
}

pub(crate) struct Catalog {
    pub genre: Genre,
    pub table: Arc<Table>,
    /// In load order.
    pub entities: Vec<Entity>,
    indexes: HashMap<DefinitionId, usize>,
    colleges: HashSet<Text>,
}

impl Catalog {
    pub fn new(unit: &Unit) -> Self {
        let table = unit.table();
        let mut entities = Vec::new();
        let mut indexes = HashMap::default();
        let mut colleges = HashSet::default();
        for (id, definition) in table.in_force() {
            let entry = table.resolved(id);
            let category = Text::from(definition.category_name());
            if entry.kind() == Kind::Spell {
                colleges.insert(category.clone());
            }
            let is_broken = !is_readable(&entry) || table.links_of(id).iter().any(spoils_numbers);
            indexes.insert(id, entities.len());
            entities.push(Entity { id, entry, category, place: definition.place(), is_broken });
        }
        Self { genre: unit.genre.clone().unwrap_or_default(), table, entities, indexes, colleges }
    }

    pub fn get(&self, id: DefinitionId) -> Option<&Entity> {
        self.entities.get(*self.indexes.get(&id)?)
    }

    /// What a character file means by this name, in a list of this kind.
    pub fn named(&self, name: &str, kind: Kind) -> Option<&Entity> {
        self.get(self.table.names.of_kind(name, kind)?.definition()?)
    }

    pub fn is_college(&self, name: &str) -> bool {
        self.colleges.contains(&Text::from(name))
    }

    pub fn target(&self, reference: &Reference) -> Option<&Entity> {
        self.get(reference.definition.0?)
    }

    pub fn of_kinds<'a>(&'a self, kinds: &'a [Kind]) -> impl Iterator<Item = &'a Entity> {
        self.entities.iter().filter(|entity| kinds.contains(&entity.kind()))
    }

    /// The modifiers that can be picked for an entity.
    pub fn offered(&self, entity: &Entity) -> Vec<&Entity> {
        let mut offered = Vec::new();
        for link in self.table.links_of(entity.id) {
            if !matches!(link.field, Field::ModifierGroups | Field::Groups) {
                continue;
            }
            let members = match (link.kind(), link.definition()) {
                (Some(Kind::List), Some(list)) => self.table.links_of(list),
                _ => std::slice::from_ref(link),
            };
            for meaning in members.iter().filter_map(|member| member.to) {
                match meaning.target {
                    Target::Group(group) => {
                        offered.extend(self.table.modifiers_in(group).iter().filter_map(|&id| self.get(id)));
                    }
                    Target::Definition(id) if meaning.kind == Kind::Modifier => offered.extend(self.get(id)),
                    Target::Definition(_) | Target::BuiltIn => {}
                }
            }
        }
        offered
    }
}

impl Entity {
    pub fn name(&self) -> &str {
        &self.entry.name
    }

    pub fn kind(&self) -> Kind {
        self.entry.kind()
    }

    pub fn as_trait(&self) -> Option<&Trait> {
        self.entry.as_trait()
    }

    pub fn as_skill(&self) -> Option<&Skill> {
        self.entry.as_skill()
    }

    /// As if an entry had named it among its defaults or skills.
    pub fn as_default(&self) -> SkillDefault {
        let mut target = Reference::new(self.name(), self.place.span);
        (target.kind, target.definition) = (Derived(Some(self.kind())), Derived(Some(self.id)));
        SkillDefault { target, adjustment: Adjustment::default(), span: Derived(self.place.span) }
    }

    pub fn as_equipment(&self) -> Option<&Equipment> {
        if let Body::Equipment(own) = &self.entry.body { Some(own) } else { None }
    }

    pub fn difficulty(&self) -> Option<&Difficulty> {
        value(&self.as_skill()?.difficulty)
    }

    pub fn has_flag(&self, flag: Flag) -> bool {
        self.difficulty().is_some_and(|difficulty| values(&difficulty.flags).any(|&own| own == flag))
    }

    pub fn most_levels(&self) -> i32 {
        self.as_trait()
            .and_then(|own| value(&own.levels))
            .map_or(1, |&levels| levels.clamp(1, i32::MAX as u32) as i32)
    }

    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        values(self.entry.effects())
    }

    pub fn gives(&self) -> impl Iterator<Item = &Give> {
        let lists: [&[_]; 2] = match &self.entry.body {
            Body::Package(own) => [&own.gives, &own.equipment],
            _ => [self.as_trait().map_or(&[], |own| &own.gives), &[]],
        };
        lists.into_iter().flat_map(values)
    }
}

/// Modifier groups only offer options, and an item's skill only labels the sheet.
fn spoils_numbers(link: &Link) -> bool {
    link.to.is_none() && !matches!(link.field, Field::ModifierGroups | Field::Skills)
}

fn is_readable(entry: &Entry) -> bool {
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
    is_read && whole(entry.effects()) && !entry.is_shifted.0
}
