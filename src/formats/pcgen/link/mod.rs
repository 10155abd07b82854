//! Loads a unit as PCGen does, and resolves every name in it.

#![allow(clippy::indexing_slicing, reason = "ids are indices that the world gave out")]

pub(crate) mod build;
mod built_in;
pub(crate) mod categories;
mod declare;
mod objects;
mod occurrences;
mod rare_tags;
mod resolve;
mod resolved;
mod symbols;
pub(crate) mod table;

use std::ops::{Deref, Index};
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

pub(crate) use built_in::{is_character_term, needs_character, terms};
pub(crate) use occurrences::occurrences;
pub(crate) use resolve::{Resolution, choice_after};
pub(crate) use resolved::{FieldRef, Resolved};
pub(crate) use symbols::{AnyCase, Scope, SymbolId, Symbols};

use crate::diagnostic::Place;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::ir::record::Record;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::ir::{Field, File, Head, Line};
use crate::formats::pcgen::load::{Listed, Unit};
use crate::source::Span;

const FEAT: &str = "FEAT";
/// Each copy holds the lines of all those before it.
pub(crate) const MAX_COPY_CHAIN: usize = 32;

/// A file as one unit loads it. The same file can resolve differently in another.
pub(crate) struct LinkedFile {
    pub listed: Listed,
    pub file: Arc<File>,
    /// Whether its findings are reported.
    pub is_asked: bool,
    /// For each of its uses, worked out when one of them is first needed.
    resolutions: OnceLock<Box<[Resolution]>>,
}

impl LinkedFile {
    pub fn new(listed: Listed, file: Arc<File>, is_asked: bool) -> Self {
        Self { listed, file, is_asked, resolutions: OnceLock::new() }
    }

    pub fn place(&self, span: Span) -> Place {
        Place::new(&self.source, span)
    }
}

impl Deref for LinkedFile {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ObjectId(u32);

#[derive(Clone, Copy)]
pub(crate) struct LineRef<'a> {
    pub file: &'a LinkedFile,
    pub line: &'a Line,
}

impl<'a> LineRef<'a> {
    pub fn place(&self, span: Span) -> Place {
        self.file.place(span)
    }

    pub fn number(&self) -> u32 {
        self.file.source.line_number(self.line.span.start)
    }

    /// Of the line's last `tag`.
    pub fn value(self, tag: TagId) -> Option<&'a Value> {
        self.fields().rfind(|at| at.field.is(tag))?.value()
    }

    pub fn fields(self) -> impl DoubleEndedIterator<Item = FieldRef<'a>> {
        self.file.fields(self.line).iter().map(move |field| FieldRef { file: self.file, field })
    }
}

impl Line {
    /// What tells it from every other line of a run, in whichever unit it is loaded.
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

pub(crate) struct Object<'a> {
    pub id: ObjectId,
    pub kind: FileKind,
    /// Empty for all but abilities.
    pub category: &'a str,
    pub key: &'a str,
    pub name: &'a str,
    /// Of its key. A duplicate has the same one.
    pub symbol: SymbolId,
    /// The line that defines it, or copies it.
    pub origin: LineRef<'a>,
    pub name_span: Span,
    /// Every line that applies to it, in order. A copy begins with those of its original.
    pub lines: Vec<LineRef<'a>>,
    /// The SOURCE lines in force where it was defined.
    pub headers: Arc<[LineRef<'a>]>,
    pub date: Option<i32>,
    pub is_alive: bool,
    /// Whether an asked file defines or modifies it.
    pub is_asked: bool,
    rare_tags: rare_tags::RareTags,
}

impl<'a> Object<'a> {
    pub fn listed(&self) -> &'a Listed {
        &self.origin.file.listed
    }

    pub fn place(&self) -> Place {
        self.origin.place(self.name_span)
    }

    /// Those that define, copy or modify it.
    pub fn own_lines(&self) -> impl DoubleEndedIterator<Item = LineRef<'a>> {
        self.lines.iter().copied().filter(|at| !at.line.head.is_subordinate())
    }

    /// A class's levels and subclasses, or a kit's steps.
    pub fn subordinate_lines(&self) -> impl Iterator<Item = LineRef<'a>> {
        self.lines.iter().copied().filter(|at| at.line.head.is_subordinate())
    }

    pub fn subordinate_records(&self) -> Vec<Record> {
        self.subordinate_lines().filter_map(|at| at.file.record(at.line).without_dropped_fields()).collect()
    }
}

/// What loading itself finds.
pub(crate) enum Event<'a> {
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
    /// Two objects with one key that PCGen does not take for the same, so that it drops neither.
    Clash {
        earlier: ObjectId,
        later: ObjectId,
    },
    /// An edit that PCGen cannot apply to the object that it names.
    Unreachable(LineRef<'a>, Obstacle),
    /// A .FORGET, or a .MOD with a KEY, took this key away.
    Removed {
        at: LineRef<'a>,
        scope: Scope<'a>,
        key: Span,
    },
    /// A copy at the end of more than [`MAX_COPY_CHAIN`] others.
    LongChain(LineRef<'a>, Span),
    /// A key that a filter lists and its file does not define.
    Unmatched {
        listed: &'a Listed,
        key: &'a str,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Obstacle {
    /// PCGen cuts the key of a .MOD off at its first colon.
    Colon,
    /// No key in an INCLUDE ever matches the .MOD of an ability.
    Inclusion,
    /// `STARTPACK:` is taken for part of the key.
    KitPrefix,
}

/// Everything that one unit loads.
pub(crate) struct World<'a> {
    pub unit: &'a Unit,
    pub files: &'a [LinkedFile],
    pub objects: Vec<Object<'a>>,
    pub symbols: Symbols<'a>,
    pub events: Vec<Event<'a>>,
    /// Each .MOD, .COPY and .FORGET that found its object.
    pub edits: Vec<(LineRef<'a>, ObjectId)>,
    /// A child category's abilities are those of its parent.
    parents: HashMap<AnyCase<'a>, &'a str>,
    /// Lines that PCGen reads and then discards, by address, so that their references do not count.
    discarded: HashSet<usize>,
    /// The same for fields that a later `.CLEAR` drops.
    cleared: HashSet<usize>,
    /// In a union, the keys that campaigns which may never meet give to different objects.
    pub contested: HashSet<SymbolId>,
}

impl<'a> World<'a> {
    pub fn new(unit: &'a Unit, files: &'a [LinkedFile]) -> Self {
        // Growing these would copy them several times over.
        let lines = files.iter().filter(|file| file.kind.holds_objects()).flat_map(|file| &file.lines);
        let objects = lines.filter(|line| matches!(line.head, Head::Definition(_) | Head::Copy(..))).count();
        let mut world = Self {
            unit,
            files,
            objects: Vec::with_capacity(objects),
            symbols: Symbols::with_capacity(objects + objects / 2),
            events: Vec::new(),
            edits: Vec::new(),
            parents: HashMap::default(),
            discarded: HashSet::default(),
            cleared: HashSet::default(),
            contested: HashSet::default(),
        };
        world.declare_built_ins();
        world.declare_categories();
        for same_kind in files.chunk_by(|a, b| a.kind == b.kind) {
            if same_kind[0].kind.holds_objects() {
                world.load_objects(same_kind);
            }
        }
        world.note_cleared_fields();
        for file in files {
            world.declare_names_in(file);
        }
        world
    }

    /// Where objects of a kind are looked up. `category` is as written, and empty means FEAT.
    pub fn scope(&self, kind: FileKind, category: &'a str) -> Scope<'a> {
        let category = match category {
            _ if kind.of_objects() != FileKind::Ability => "",
            "" => FEAT,
            _ => self.parents.get(&AnyCase(category)).copied().unwrap_or(category),
        };
        Scope::within(Namespace::Object(kind.of_objects()), category)
    }

    /// Those that the game has after loading.
    pub fn objects_of(&self, kind: FileKind) -> impl Iterator<Item = &Object<'a>> + Clone {
        self.all_objects_of(kind).iter().filter(|object| object.is_alive)
    }

    /// With those that were forgotten, or lost to a duplicate.
    pub fn all_objects_of(&self, kind: FileKind) -> &[Object<'a>] {
        // Objects load kind by kind, and FEAT files come directly before the other abilities.
        let first = self.objects.partition_point(|object| object.kind < kind);
        &self.objects[first..self.objects.partition_point(|object| object.kind <= kind)]
    }

    /// From the smallest.
    pub fn sizes(&self) -> Vec<&Object<'a>> {
        let mut sizes = Vec::from_iter(self.objects_of(FileKind::Size));
        sizes.sort_by_key(|size| size.last_field(TagId::SIZENUM).and_then(|at| at.value()?.integer()));
        sizes
    }

    /// Whether PCGen still holds the field when it looks for the names in it.
    pub fn keeps(&self, line: &Line, field: &Field) -> bool {
        !self.is_discarded(line) && !self.cleared.contains(&std::ptr::from_ref(field).addr())
    }

    pub fn is_discarded(&self, line: &Line) -> bool {
        !self.discarded.is_empty() && self.discarded.contains(&line.address())
    }
}

impl<'a> Index<ObjectId> for World<'a> {
    type Output = Object<'a>;

    fn index(&self, id: ObjectId) -> &Self::Output {
        &self.objects[id.0 as usize]
    }
}
