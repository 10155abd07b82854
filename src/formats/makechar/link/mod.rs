//! The one table that a genre's files are loaded into, and the one place where a name is resolved.

#![allow(clippy::indexing_slicing, reason = "ids are indices that this table gave out")]

mod names;
mod symbols;

use std::collections::BTreeSet;
use std::ops::{Index, Range};
use std::sync::Arc;

use foldhash::HashMap;

pub(crate) use names::{
    BUILT_IN_BONUSES, COLLEGES_COUNTER, Meaning, Names, SPELL_COUNTER, Target, college_counter, is_built_in,
    is_statistic_bonus,
};
pub(crate) use symbols::{Origin, Symbols};

use super::ir::{Adjustment, Body, DefinitionId, Entry, Field, Kind, Reference, Use};
use super::load::Unit;
use super::lower::combat::combat_in;
use crate::diagnostic::Place;
use crate::format::HistoryStep;
use crate::ir::{Derived, Parsed, Text};
use crate::source::{Source, Span};

pub(crate) struct Table {
    /// In load order.
    definitions: Vec<Definition>,
    groups: Vec<Group>,
    pub names: Names,
    /// Every use of a name, in the order of the definitions and of their fields.
    links: Vec<Link>,
    /// The few links that could have been read in another way.
    pub ambiguities: Vec<Ambiguity>,
}

pub(crate) struct Definition {
    pub entry: Arc<Entry>,
    pub category: Option<Text>,
    pub source: Arc<Source>,
    /// The file's place in the load order.
    pub position: u32,
    pub replaces: Option<DefinitionId>,
    pub is_replaced: bool,
    /// Comes from a file's second appearance in the genre.
    pub is_reloaded: bool,
    links: Range<u32>,
}

impl Definition {
    pub fn place(&self) -> Place {
        Place::new(&self.source, self.entry.name_span.0)
    }

    pub fn line(&self) -> u32 {
        self.source.line_number(self.entry.name_span.0.start)
    }

    pub fn category_name(&self) -> &str {
        self.category.as_deref().unwrap_or_default()
    }
}

/// A category of modifiers.
struct Group {
    name: Text,
    /// Each `category` line that opens it.
    places: Vec<Place>,
    /// Those that count, in load order.
    modifiers: Vec<DefinitionId>,
}

/// One use of a name, and what it means.
pub(crate) struct Link {
    pub from: DefinitionId,
    pub field: Field,
    /// Which of the alternative prerequisites it belongs to.
    pub alternative: u32,
    /// What follows the `@` in a give or a prerequisite.
    pub level: Option<i32>,
    /// For a default such as `Model-3` it includes the number, if a skill has that whole name.
    pub name: Text,
    /// The text that spells `name`.
    pub span: Span,
    /// The part of `span` that was lowered as a name.
    pub base_span: Span,
    /// `None` if nothing that the field can name has this name.
    pub to: Option<Meaning>,
}

impl Link {
    pub fn kind(&self) -> Option<Kind> {
        Some(self.to?.kind)
    }

    pub fn definition(&self) -> Option<DefinitionId> {
        self.to?.definition()
    }
}

pub(crate) struct Ambiguity {
    link: usize,
    /// What `Model` means, where `Model-3` was taken as a whole.
    pub without_number: Option<(Text, Meaning)>,
    /// The next type that has the name, and that the field can name.
    pub other_type: Option<Meaning>,
}

impl Table {
    pub fn new(unit: &Unit) -> Self {
        let mut table = Self {
            definitions: Vec::with_capacity(unit.line_count()),
            groups: Vec::new(),
            names: Names::new(unit),
            links: Vec::with_capacity(unit.line_count()),
            ambiguities: Vec::new(),
        };
        table.define_all(unit);
        table.fill_groups();
        // A name may be used before it is defined, so this comes last.
        for index in 0..table.definitions.len() {
            let entry = Arc::clone(&table.definitions[index].entry);
            let first = table.links.len() as u32;
            entry.for_each_reference(|used, reference| {
                table.link(DefinitionId::new(index), &entry, used, reference);
            });
            table.definitions[index].links = first..table.links.len() as u32;
        }
        table
    }

    fn define_all(&mut self, unit: &Unit) {
        let mut modifiers = HashMap::default();
        for (position, member) in (0..).zip(&unit.members) {
            let source = &member.file.source;
            for category in member.file.categories(Kind::Modifier) {
                let index =
                    self.names.define_group(&category.name, self.groups.len() as u32, position) as usize;
                if index == self.groups.len() {
                    self.groups.push(Group {
                        name: category.name.clone(),
                        places: Vec::new(),
                        modifiers: Vec::new(),
                    });
                }
                self.groups[index].places.push(Place::new(source, category.span.0));
            }
            for (entry, category) in member.file.entries() {
                let id = DefinitionId::new(self.definitions.len());
                let category = category.map(|category| &category.name);
                let mut replaces = self.names.define(entry, id, position);
                // A modifier's name is unique only within its category.
                if entry.kind() == Kind::Modifier {
                    replaces = modifiers.insert((category, &entry.name), id);
                }
                if let Some(earlier) = replaces {
                    self.definitions[earlier.index()].is_replaced = true;
                }
                self.definitions.push(Definition {
                    entry: Arc::clone(entry),
                    category: category.cloned(),
                    source: Arc::clone(source),
                    position,
                    replaces,
                    is_replaced: false,
                    is_reloaded: member.is_reloaded,
                    links: 0..0,
                });
            }
        }
    }

    /// A list names a modifier without its category, and then the first that counts is meant.
    fn fill_groups(&mut self) {
        for (index, definition) in self.definitions.iter().enumerate().rev() {
            if definition.is_replaced || definition.entry.kind() != Kind::Modifier {
                continue;
            }
            let id = DefinitionId::new(index);
            self.names.define(&definition.entry, id, definition.position);
            if let Some(Meaning { target: Target::Group(group), .. }) =
                self.names.of_kind(definition.category_name(), Kind::Category)
            {
                self.groups[group as usize].modifiers.push(id);
            }
        }
        for group in &mut self.groups {
            group.modifiers.reverse();
        }
    }

    fn link(&mut self, from: DefinitionId, owner: &Entry, used: Use, reference: &Reference) {
        let (mut name, mut span) = (&reference.name, reference.span.0);
        let mut without_number = None;
        if let Some((adjustment, whole_span)) = used.adjustment
            && let Some(whole) = self.names.whole_name(name, adjustment)
        {
            without_number =
                self.names.candidates(name, used, owner).first().map(|&base| (name.clone(), base));
            (name, span) = (whole, whole_span);
        }
        let candidates = self.names.candidates(name, used, owner);
        let other_type = candidates.get(1).copied();
        if without_number.is_some() || other_type.is_some() {
            self.ambiguities.push(Ambiguity { link: self.links.len(), without_number, other_type });
        }
        self.links.push(Link {
            from,
            field: used.field,
            alternative: used.alternative,
            level: used.level,
            name: name.clone(),
            span,
            base_span: reference.span.0,
            to: candidates.first().copied(),
        });
    }

    /// In load order.
    pub fn definitions(&self) -> impl ExactSizeIterator<Item = (DefinitionId, &Definition)> {
        self.definitions.iter().enumerate().map(|(index, definition)| (DefinitionId::new(index), definition))
    }

    /// The definitions that no later one replaces, in load order.
    pub fn in_force(&self) -> impl Iterator<Item = (DefinitionId, &Definition)> {
        self.definitions().filter(|(_, definition)| !definition.is_replaced)
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    pub fn links_of(&self, id: DefinitionId) -> &[Link] {
        let links = &self[id].links;
        &self.links[links.start as usize..links.end as usize]
    }

    pub fn modifiers_in(&self, group: u32) -> &[DefinitionId] {
        &self.groups[group as usize].modifiers
    }

    /// Its first `category` line.
    pub fn place_of_group(&self, name: &str) -> Option<&Place> {
        let Target::Group(group) = self.names.of_kind(name, Kind::Category)?.target else { return None };
        self.groups.get(group as usize)?.places.first()
    }

    pub fn link_with(&self, ambiguity: &Ambiguity) -> &Link {
        &self.links[ambiguity.link]
    }

    /// Where a diagnostic about a link points.
    pub fn place_of(&self, link: &Link) -> Place {
        Place::new(&self[link.from].source, link.base_span)
    }

    /// A copy of an entry as the game sees it: each reference carries its link, and implied values are filled in.
    pub fn resolved(&self, id: DefinitionId) -> Entry {
        let mut entry = Entry::clone(&self[id].entry);
        let mut links = self.links_of(id).iter();
        entry.for_each_reference_mut(|_, reference| {
            if let Some(link) = links.next() {
                reference.name = link.name.clone();
                reference.span = Derived(link.span);
                reference.kind = Derived(link.kind());
                reference.definition = Derived(link.definition());
            }
        });
        let defaults = match &mut entry.body {
            Body::Skill(own) | Body::Spell(own) => &mut *own.defaults,
            Body::Equipment(own) => {
                own.combat = Derived(combat_in(&own.description).map(Box::new));
                &mut *own.skills
            }
            _ => &mut [],
        };
        for default in defaults.iter_mut().filter_map(Parsed::value_mut) {
            // The name has taken in the number that followed it.
            if default.target.span.0 == default.span.0 {
                default.adjustment = Adjustment::default();
            }
        }
        entry.fill_in_implied_values();
        entry
    }

    /// The definitions that this one replaces, the latest first.
    pub fn replaced_by(&self, id: DefinitionId) -> impl Iterator<Item = &Definition> {
        std::iter::successors(self[id].replaces, |&later| self[later].replaces).map(|earlier| &self[earlier])
    }

    /// Empty unless it replaces an earlier definition.
    pub fn history(&self, id: DefinitionId) -> Vec<HistoryStep> {
        let mut steps = Vec::new();
        if self[id].replaces.is_none() {
            return steps;
        }
        for definition in std::iter::once(&self[id]).chain(self.replaced_by(id)) {
            let action = if definition.replaces.is_some() { "replace" } else { "define" };
            steps.push(HistoryStep {
                action,
                source: Arc::clone(&definition.source),
                line: definition.line(),
            });
        }
        steps.reverse();
        steps
    }

    /// The counters that knowing this skill or spell adds one to.
    pub fn counters_raised(&self, id: DefinitionId) -> BTreeSet<String> {
        let mut counters = BTreeSet::new();
        for link in self.links_of(id) {
            if link.field == Field::Groups && link.kind() == Some(Kind::Counter) {
                counters.insert(link.name.to_string());
            }
        }
        if self[id].entry.kind() == Kind::Spell {
            counters.insert(SPELL_COUNTER.to_owned());
            if let Some(college) = &self[id].category {
                counters.insert(college_counter(college));
            }
        }
        counters
    }
}

impl Index<DefinitionId> for Table {
    type Output = Definition;

    fn index(&self, id: DefinitionId) -> &Definition {
        &self.definitions[id.index()]
    }
}
