//! Loads a unit as PCGen does: for each kind all definitions, then copies, then mods, then forgets.

#![allow(clippy::indexing_slicing, reason = "ids are indices that the world gave out")]

mod names;
mod objects;
mod resolved;

use std::ops::Index;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

pub(super) use names::{AnyCase, Names, Scope};
pub(super) use resolved::Resolved;

use super::ir::{File, Head, Line};
use super::kind::{FileKind, Role, Target};
use super::load::{Library, Listed, Unit};
use crate::diagnostic::Place;
use crate::source::Span;

const FEAT: &str = "FEAT";
/// Each copy holds the lines of all those before it.
pub(super) const MAX_COPY_CHAIN: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ObjectId(u32);

#[derive(Clone, Copy)]
pub(super) struct LineRef<'a> {
    pub file: &'a Arc<File>,
    pub line: &'a Line,
}

impl LineRef<'_> {
    pub fn place(&self, span: Span) -> Place {
        Place::new(&self.file.source, span)
    }
}

pub(super) struct Object<'a> {
    pub kind: FileKind,
    /// Empty for all but abilities.
    pub category: &'a str,
    pub key: &'a str,
    pub name: &'a str,
    /// The line that defines it, or copies it.
    pub origin: LineRef<'a>,
    pub name_span: Span,
    /// Every line that applies to it, in order. A copy begins with those of its original.
    pub lines: Vec<LineRef<'a>>,
    /// The SOURCE line in force where it was defined.
    pub header: Option<LineRef<'a>>,
    pub listed: &'a Listed,
    pub date: Option<i32>,
    pub is_alive: bool,
}

/// What loading itself finds.
pub(super) enum Event<'a> {
    /// A .MOD, .COPY or .FORGET whose object does not exist.
    Missed {
        at: LineRef<'a>,
        kind: FileKind,
        category: &'a str,
        key: Span,
    },
    Duplicate {
        earlier: ObjectId,
        later: ObjectId,
    },
    /// A copy at the end of more than [`MAX_COPY_CHAIN`] others.
    LongChain(LineRef<'a>, Span),
    /// A key that a filter lists and its file does not define.
    Unmatched {
        listed: &'a Listed,
        key: &'a str,
    },
}

pub(super) struct World<'a> {
    pub unit: &'a Unit,
    pub files: Vec<(&'a Listed, &'a Arc<File>)>,
    pub objects: Vec<Object<'a>>,
    pub names: Names<'a>,
    pub events: Vec<Event<'a>>,
    /// A child category's abilities are those of its parent.
    parents: HashMap<AnyCase<'a>, &'a str>,
    /// Lines that PCGen reads and then discards, by address, so that their references do not count.
    discarded: HashSet<usize>,
}

impl<'a> World<'a> {
    pub fn new(unit: &'a Unit, library: &'a Library) -> Self {
        let files: Vec<_> = unit
            .files
            .iter()
            .filter_map(|listed| Some((listed, library.file(&listed.path, listed.kind)?)))
            .collect();
        let lines: usize = files.iter().map(|(_, file)| file.lines.len()).sum();
        let (objects, names) = (Vec::with_capacity(lines / 2), Names::with_capacity(lines));
        let mut world = Self {
            unit,
            files: files.clone(),
            objects,
            names,
            events: Vec::new(),
            parents: HashMap::default(),
            discarded: HashSet::default(),
        };
        world.declare_built_ins();
        let settings = unit.mode.iter().map(|mode| &mode.settings);
        for file in settings.chain(
            files
                .iter()
                .filter(|(listed, _)| listed.kind == FileKind::AbilityCategory)
                .map(|(_, file)| *file),
        ) {
            world.load_categories(file);
        }
        for same_kind in
            files.chunk_by(|a, b| a.0.kind == b.0.kind).filter(|files| files[0].0.kind.holds_objects())
        {
            world.load_objects(same_kind);
        }
        files.iter().for_each(|(_, file)| world.declare_names_in(file));
        world
    }

    fn declare_built_ins(&mut self) {
        let built_in = [
            (Target::Category, FEAT),
            (Target::Object(FileKind::WeaponProf), "Unarmed Strike"),
            (Target::Object(FileKind::EquipMod), "ADDTYPE"),
            (Target::Type(FileKind::WeaponProf), "Natural"),
            (Target::DeclaredVariable, "Face"),
        ];
        built_in.into_iter().for_each(|(target, name)| self.names.declare(Scope::of(target), name));
        let Some(mode) = &self.unit.mode else { return };
        mode.settings
            .values_named("WIELDCATEGORY")
            .for_each(|name| self.names.declare(Scope::of(Target::Wield), mode.settings.text(name)));
        for controls in mode.code_controls.iter() {
            controls.fields.iter().for_each(|field| {
                self.names.declare(Scope::of(Target::DeclaredVariable), controls.text(field.value()))
            });
        }
    }

    fn load_categories(&mut self, file: &'a File) {
        for line in &file.lines {
            let Some(name) = file.value_of(line, "ABILITYCATEGORY").map(|name| file.text(name).trim()) else {
                continue;
            };
            self.names.declare(Scope::of(Target::Category), name);
            self.parents
                .extend(file.value_of(line, "CATEGORY").map(|parent| (AnyCase(name), file.text(parent))));
        }
    }

    fn declare_names_in(&mut self, file: &'a File) {
        for declared in file.uses.iter().filter(|used| used.role == Role::Declares) {
            let scope = match declared.target {
                Target::Type(FileKind::Unknown) => Scope::of(Target::Type(file.kind.of_objects())),
                Target::Fact | Target::FactSet => {
                    // The owner is what stands between the tag and the name.
                    let before = file.text(Span::new(0, declared.span.start.saturating_sub(1)));
                    Scope::within(declared.target, before.rsplit(':').next().unwrap_or_default())
                }
                target => Scope::of(target),
            };
            self.names.declare(scope, file.text(declared.span));
        }
    }

    /// Where objects of a kind are looked up. `category` is as written, and empty means FEAT.
    pub fn scope(&self, kind: FileKind, category: &'a str) -> Scope<'a> {
        let category = match category {
            _ if kind.of_objects() != FileKind::Ability => "",
            "" => FEAT,
            _ => self.parents.get(&AnyCase(category)).copied().unwrap_or(category),
        };
        Scope::within(Target::Object(kind.of_objects()), category)
    }

    pub fn object(&self, kind: FileKind, key: &str) -> Option<&Object<'a>> {
        Some(&self[self.names.get(self.scope(kind, ""), key)?.object?])
    }

    pub fn is_discarded(&self, line: &Line) -> bool {
        !self.discarded.is_empty() && self.discarded.contains(&std::ptr::from_ref(line).addr())
    }
}

impl<'a> Index<ObjectId> for World<'a> {
    type Output = Object<'a>;

    fn index(&self, id: ObjectId) -> &Self::Output {
        &self.objects[id.0 as usize]
    }
}

impl Head {
    /// A class level, a kit step and the like, which belongs to the object opened above it.
    pub fn is_subordinate(self) -> bool {
        matches!(self, Self::Level(_) | Self::Fields)
    }
}
