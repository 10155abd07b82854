//! The one table that a genre's files are loaded into.

#![allow(clippy::indexing_slicing, reason = "ids are indices that this table gave out")]

use std::cell::OnceCell;
use std::ops::Index;

use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use super::ir::{Adjustment, Attribute, Category, DataFile, Entry, Field, Kind, Use};
use super::load::Unit;
use super::lower::adjustment_of;
use crate::diagnostic::Place;
use crate::diagnostic::suggest::{Speller, Suggestion};

/// The targets of modifiers, which are fixed in MakeChar's code.
const BUILT_IN_BONUSES: [&str; 6] =
    ["Point Cost", "$ Cost", "Damage Dice Bonus", "Damage Add Bonus", "Weapon Skill Bonus", "Weight Bonus"];
const BUILT_IN_COUNTERS: [&str; 2] = ["Spell Count", "Spell Colleges Count"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct DefinitionId(pub u32);

pub(super) struct Definition<'a> {
    pub entry: &'a Entry,
    pub category: Option<&'a Category>,
    pub file: &'a DataFile,
    /// The file's place in the load order.
    pub position: u32,
    pub replaces: Option<DefinitionId>,
    pub is_replaced: bool,
    /// Comes from a file's second appearance in the genre.
    pub is_reloaded: bool,
}

impl Definition<'_> {
    pub fn place(&self) -> Place {
        Place::new(&self.file.source, self.entry.name_span.0)
    }

    pub fn category_name(&self) -> &str {
        self.category.map_or("", |category| &category.name)
    }
}

/// What a name stands for, as one type.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meaning {
    pub kind: Kind,
    /// The one that counts. `None` for a category, and for what MakeChar supplies itself.
    pub definition: Option<DefinitionId>,
    /// The place in the load order of the first file that defines it.
    pub first_position: u32,
}

pub(super) struct Table<'a> {
    pub definitions: Vec<Definition<'a>>,
    meanings: HashMap<&'a str, SmallVec<[Meaning; 1]>>,
    /// Skills with names such as `Model-3`, by what a default would take for the name.
    numbered_skills: HashMap<&'a str, Vec<(Adjustment, &'a str)>>,
    spellers: [OnceCell<Speller<'a>>; Kind::COUNT],
}

impl<'a> Table<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        let records = unit.files.iter().map(|loaded| loaded.file.records.len()).sum();
        let mut table = Self {
            definitions: Vec::with_capacity(records),
            meanings: HashMap::with_capacity(records * 3 / 4),
            numbered_skills: HashMap::new(),
            spellers: Default::default(),
        };
        let attributes = Attribute::ALL.iter().map(|attribute| (attribute.spelling(), Kind::Attribute));
        let counters = BUILT_IN_COUNTERS.into_iter().chain(unit.college_counters.iter().map(String::as_str));
        let supplied = attributes
            .chain(BUILT_IN_BONUSES.map(|name| (name, Kind::Bonus)))
            .chain(counters.map(|name| (name, Kind::Counter)));
        supplied.for_each(|(name, kind)| _ = table.meaning_mut(name, kind, 0));

        // A modifier's name is unique only within its category.
        let mut modifiers = HashMap::new();
        for (position, loaded) in (0..).zip(&unit.files) {
            loaded
                .file
                .categories(Kind::Modifier)
                .for_each(|category| _ = table.meaning_mut(&category.name, Kind::Category, position));
            for (entry, category) in loaded.file.entries() {
                let (id, kind) = (DefinitionId(table.definitions.len() as u32), entry.kind());
                let mut replaces = table.meaning_mut(&entry.name, kind, position).definition.replace(id);
                if kind == Kind::Modifier {
                    replaces = modifiers.insert((category.map(|category| &category.name), &entry.name), id);
                }
                match replaces {
                    Some(earlier) => table.definitions[earlier.0 as usize].is_replaced = true,
                    None if matches!(kind, Kind::Skill | Kind::Spell) => {
                        table.note_numbered_skill(&entry.name)
                    }
                    None => {}
                }
                let (file, is_reloaded) = (loaded.file, loaded.is_reloaded);
                table.definitions.push(Definition {
                    entry,
                    category,
                    file,
                    position,
                    replaces,
                    is_replaced: false,
                    is_reloaded,
                });
            }
        }
        table
    }

    fn meaning_mut(&mut self, name: &'a str, kind: Kind, position: u32) -> &mut Meaning {
        let meanings = self.meanings.entry(name).or_default();
        let index = meanings.iter().position(|meaning| meaning.kind == kind).unwrap_or_else(|| {
            meanings.push(Meaning { kind, definition: None, first_position: position });
            meanings.len() - 1
        });
        &mut meanings[index]
    }

    fn note_numbered_skill(&mut self, name: &'a str) {
        if name.ends_with(|last: char| last.is_ascii_digit())
            && let Some((base, adjustment)) = adjustment_of(name)
        {
            self.numbered_skills.entry(base).or_default().push((adjustment, name));
        }
    }

    /// In load order.
    pub fn definitions(&self) -> impl Iterator<Item = (DefinitionId, &Definition<'a>)> {
        (0..).map(DefinitionId).zip(&self.definitions)
    }

    /// `id` if it counts, or its twin from the second loading of the same file. `None` if it was replaced.
    pub fn latest(&self, id: DefinitionId) -> Option<DefinitionId> {
        let entry = self[id].entry;
        if !self[id].is_replaced {
            return Some(id);
        }
        let counts =
            self.meanings(&entry.name).iter().find(|meaning| meaning.kind == entry.kind())?.definition?;
        std::ptr::eq(self[counts].entry, entry).then_some(counts)
    }

    pub fn meanings(&self, name: &str) -> &[Meaning] {
        self.meanings.get(name).map_or(&[], |meanings| meanings)
    }

    /// What `name` can mean where `owner` uses it, best first. The owner itself counts only if nothing
    /// else does: a package named `Elf` that gives `Elf` means the advantage.
    pub fn candidates(&self, name: &str, used: Use, owner: &Entry) -> SmallVec<[Meaning; 2]> {
        let scope = used.field.scope(owner.kind());
        let rank = |meaning: &Meaning| scope.iter().position(|&kind| kind == meaning.kind);
        let mut found: SmallVec<[Meaning; 2]> =
            self.meanings(name).iter().copied().filter(|meaning| rank(meaning).is_some()).collect();
        // Real nationalities give a language of their own name, which may be in a file that is not loaded.
        if found.len() > 1 || used.field == Field::Gives && owner.kind() != Kind::Package {
            found.retain(|meaning| meaning.kind != owner.kind() || name != &*owner.name);
            // Only a skill can be given at a level below 1.
            let needs_skill = used.level.is_some_and(|level| level < 1);
            found.sort_by_key(|meaning| {
                (needs_skill && !matches!(meaning.kind, Kind::Skill | Kind::Spell), rank(meaning))
            });
        }
        found
    }

    /// The skill that a default such as `Model-3` names as a whole. That reading comes first.
    pub fn whole_name(&self, name: &str, used: Use) -> Option<&'a str> {
        if self.numbered_skills.is_empty() || used.adjustment == Adjustment::default() {
            return None;
        }
        self.numbered_skills
            .get(name)?
            .iter()
            .find(|(adjustment, _)| *adjustment == used.adjustment)
            .map(|&(_, whole)| whole)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.meanings.keys().copied()
    }

    pub fn suggest(&self, name: &str, scope: &[Kind]) -> Option<Suggestion<'a>> {
        scope
            .iter()
            .filter_map(|&kind| self.spellers[kind as usize].get_or_init(|| self.speller(kind)).suggest(name))
            .min()
    }

    fn speller(&self, kind: Kind) -> Speller<'a> {
        // In a fixed order, because a speller looks at only so many names that share a part.
        let defined =
            self.definitions.iter().filter(|defined| !defined.is_replaced && defined.entry.kind() == kind);
        let mut supplied: Vec<&str> = match kind {
            Kind::Attribute | Kind::Category | Kind::Bonus | Kind::Counter => {
                let is_supplied = |meanings: &[Meaning]| {
                    meanings.iter().any(|meaning| meaning.kind == kind && meaning.definition.is_none())
                };
                self.meanings
                    .iter()
                    .filter(|(_, meanings)| is_supplied(meanings))
                    .map(|(&name, _)| name)
                    .collect()
            }
            _ => Vec::new(),
        };
        supplied.sort_unstable();
        Speller::new(defined.map(|defined| &*defined.entry.name).chain(supplied))
    }
}

impl<'a> Index<DefinitionId> for Table<'a> {
    type Output = Definition<'a>;

    fn index(&self, id: DefinitionId) -> &Self::Output {
        &self.definitions[id.0 as usize]
    }
}
