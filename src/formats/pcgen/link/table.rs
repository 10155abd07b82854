//! The worlds' symbols and resolutions, in the form that every format gives to the driver and the editor.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::build::Build;
use super::{FieldRef, LinkedFile, Object, ObjectId, Resolution, Resolved, Scope, World};
use crate::diagnostic::Place;
use crate::format::model::Entity;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::ir::saved::SavedCharacter;
use crate::formats::pcgen::ir::tags::{self, TagId};
use crate::formats::pcgen::ir::{File, Head};
use crate::formats::pcgen::load::Entry;
use crate::formats::pcgen::load::characters::LoadedCharacter;
use crate::ir::links::{Links, Reference, Symbol, SymbolId, Target};
use crate::source::{Source, Span};

#[derive(Default)]
pub(crate) struct Table {
    pub links: Links,
    pub entities: Vec<Entity>,
    /// The symbols of objects come first. For each, the position of its world, and its id there.
    pub objects: Vec<(usize, ObjectId)>,
}

impl Table {
    /// The objects that `asked` define are the entities.
    pub fn new<'a>(worlds: &'a [World<'a>], asked: &[Arc<File>], characters: &'a [LoadedCharacter]) -> Self {
        let mut builder = Builder::default();
        // Growing the table would hold it twice, and room that is never filled takes no memory.
        let symbols = worlds.iter().map(|world| world.symbols.iter().len() + world.objects.len()).sum();
        let files = worlds.iter().flat_map(|world| world.files);
        let references = files.map(|file| file.uses.len() + file.lines.len()).sum();
        builder.table.links = Links::with_capacity(symbols, references);
        builder.define_objects(worlds, asked);
        for (position, world) in worlds.iter().enumerate() {
            builder.define_names(world);
            for object in &world.objects {
                let symbol = builder.by_line[&object.origin.line.address()];
                if object.is_alive && builder.table.objects[symbol.index()] == (position, object.id) {
                    builder.add_object(world, object, symbol);
                }
            }
        }
        // What no entity counts is only for the editor, and comes from the first world that has it.
        for (position, world) in worlds.iter().enumerate() {
            builder.define_names(world);
            builder.add_rest(world);
            for character in characters.iter().filter(|character| character.unit == Some(position)) {
                builder.add_picks(world, &character.file);
            }
        }
        builder.table
    }
}

#[derive(Default)]
struct Builder<'a> {
    table: Table,
    /// A line that several worlds load defines one symbol.
    by_line: HashMap<usize, SymbolId>,
    by_declaration: HashMap<(*const File, Span), SymbolId>,
    by_path: HashMap<&'a Path, SymbolId>,
    /// For each symbol of the world at hand.
    targets: Vec<Target>,
    /// For each file, whether each of its uses has a row.
    is_added: HashMap<*const File, Vec<bool>>,
    finished_files: HashSet<*const File>,
}

impl<'a> Builder<'a> {
    fn define_objects(&mut self, worlds: &'a [World<'a>], asked: &[Arc<File>]) {
        // `asked` is in order of path.
        let order: HashMap<*const File, usize> = asked.iter().map(Arc::as_ptr).zip(0..).collect();
        let (mut entities, mut others) = (Vec::new(), Vec::new());
        for (position, world) in worlds.iter().enumerate() {
            for object in &world.objects {
                match order.get(&Arc::as_ptr(&object.origin.file.file)) {
                    Some(&file) if object.is_alive => entities.push((file, position, object)),
                    _ => others.push((position, object)),
                }
            }
        }
        entities.sort_by_key(|&(file, _, object)| (object.kind, file, object.name_span.start));
        others.sort_by_key(|(_, object)| !object.is_alive);
        for (_, world, object) in entities {
            if let Some(symbol) = self.define_object(world, object) {
                let source = Arc::clone(&object.origin.file.source);
                self.table.entities.push(Entity { symbol, source, line: object.origin.number() });
            }
        }
        for (world, object) in others {
            self.define_object(world, object);
        }
    }

    /// `None` if its line has a symbol already.
    fn define_object(&mut self, world: usize, object: &Object) -> Option<SymbolId> {
        let std::collections::hash_map::Entry::Vacant(entry) =
            self.by_line.entry(object.origin.line.address())
        else {
            return None;
        };
        let is_key = |at: &FieldRef| at.field.is(TagId::KEY) && at.file.text(at.field.value()) == object.key;
        let key_field =
            object.origin.fields().rfind(is_key).or_else(|| object.last_field(TagId::KEY).filter(is_key));
        self.table.objects.push((world, object.id));
        Some(*entry.insert(self.table.links.define(Symbol {
            kind: object.kind.word(),
            noun: object.kind.noun(),
            category: object.category.into(),
            key: object.key.into(),
            name: object.name.into(),
            place: key_field.map_or_else(|| object.place(), |at| at.file.place(at.field.value())),
            // A stat's key can be its `ABB`, and then its name is not what references spell.
            can_rename: key_field.is_some() || object.key == object.name,
        })))
    }

    fn define_names(&mut self, world: &World) {
        self.targets.clear();
        for symbol in world.symbols.iter() {
            let target = match (symbol.object, symbol.declared_at) {
                (Some(object), _) => Target::Resolved(self.by_line[&world[object].origin.line.address()]),
                (None, None) => Target::BuiltIn,
                (None, Some((file, span))) => {
                    let define = || self.table.links.define(name_symbol(symbol.scope, file, span));
                    Target::Resolved(*self.by_declaration.entry((file, span)).or_insert_with(define))
                }
            };
            self.targets.push(target);
        }
    }

    fn add_object(&mut self, world: &'a World<'a>, object: &Object<'a>, symbol: SymbolId) {
        let subordinate = object.subordinate_lines().flat_map(|at| at.fields());
        for at in Resolved::fields_of(object).into_iter().chain(subordinate) {
            self.add_field(world, at, Some(symbol));
        }
    }

    fn add_field(
        &mut self,
        world: &'a World<'a>,
        FieldRef { file, field }: FieldRef<'a>,
        from: Option<SymbolId>,
    ) {
        let positions = file.use_positions(field);
        if positions.is_empty() || field.is(TagId::TYPE) && file.kind.holds_objects() {
            return;
        }
        let is_added =
            self.is_added.entry(Arc::as_ptr(&file.file)).or_insert_with(|| vec![false; file.uses.len()]);
        if std::mem::replace(&mut is_added[positions.start], true) && from.is_none() {
            return;
        }
        let tag = tags::interned(file.text(field.name())).or(field.tag.map(TagId::name)).unwrap_or_default();
        for (used, &resolution) in
            file.uses[positions.clone()].iter().zip(&world.resolutions(file)[positions])
        {
            if resolution == Resolution::Label {
                continue;
            }
            // A second DEFINE of a variable is worth finding, but does not make its object a user.
            let from = from.filter(|_| used.role != Role::Declares);
            let mut reference = self.reference(file, used.span, used.namespace, resolution);
            // A display name follows its object's key only where the two are one text.
            if let (Namespace::EquipmentName, Target::Resolved(item)) = (used.namespace, reference.target)
                && self.table.links[item].key != self.table.links[item].name
            {
                reference.place.span = Span::at(used.span.start);
            }
            self.table.links.references.push(Reference { from, field: tag, ..reference });
            if let Some(choice) = world.choice_of(file, used, resolution) {
                let reference = self.reference(file, choice.span, choice.scope.namespace, choice.resolution);
                self.table.links.references.push(Reference { from, field: tag, ..reference });
            }
        }
    }

    fn reference(
        &self,
        file: &LinkedFile,
        span: Span,
        namespace: Namespace,
        resolution: Resolution,
    ) -> Reference {
        let (target, key) = match resolution {
            Resolution::Symbol(symbol, length) => {
                (self.targets[symbol.index()], Span::new(span.start, span.start + length))
            }
            Resolution::BuiltIn => (Target::BuiltIn, span),
            Resolution::Label | Resolution::Unsought | Resolution::Missing => (Target::Missing, span),
        };
        let name = file.text(span).into();
        Reference { from: None, field: "", kind: namespace.word(), name, place: file.place(key), target }
    }

    fn add_rest(&mut self, world: &'a World<'a>) {
        let mut new_files = HashSet::default();
        for file in world.files {
            if self.finished_files.insert(Arc::as_ptr(&file.file)) {
                new_files.insert(std::ptr::from_ref(file));
                for field in &file.fields {
                    self.add_field(world, FieldRef { file, field }, None);
                }
            }
        }
        for &(at, id) in world.edits.iter().filter(|(at, _)| new_files.contains(&std::ptr::from_ref(at.file)))
        {
            if let Some(address) = at.line.head.address() {
                self.add_spelling(&world[id], at.file, address.key);
                if let Some(category) = address.category {
                    self.add_category(world, Place::new(&at.file.source, category));
                }
            }
        }
        for object in
            world.objects.iter().filter(|object| new_files.contains(&std::ptr::from_ref(object.origin.file)))
        {
            // A class's later lines repeat its name, and a name may be the same as the KEY after it.
            for at in object.own_lines() {
                if let Head::Definition(name) = at.line.head
                    && object.name == object.key
                {
                    self.add_spelling(object, at.file, name);
                }
            }
            if let Head::Copy(_, name) = object.origin.line.head
                && object.name == object.key
            {
                self.add_spelling(object, object.origin.file, name);
            }
            if object.name != object.key {
                let symbol = self.by_line[&object.origin.line.address()];
                self.table.links.display_names.push((object.place(), symbol));
            }
        }
        for campaign in &world.unit.parts {
            for entry in &campaign.entries {
                if let Some(path) = &entry.path {
                    self.add_file(path, Place::new(&campaign.file.source, entry.span));
                }
                self.add_filter(world, &campaign.file, entry);
            }
        }
    }

    fn add_picks(&mut self, world: &'a World<'a>, SavedCharacter { source, picks, .. }: &'a SavedCharacter) {
        let Some(picks) = picks else { return };
        for (span, symbol) in Build::link(world, source, picks).references {
            let kind = world.symbols[symbol].scope.namespace.word();
            self.add_plain(kind, Place::new(source, span), self.targets[symbol.index()]);
        }
    }

    /// A key in an INCLUDE or EXCLUDE names the object of the listed file, and no other that has the key.
    fn add_filter(&mut self, world: &World, campaign: &File, entry: &Entry) {
        for &(category, key) in &entry.filtered {
            if !category.is_empty() {
                self.add_category(world, Place::new(&campaign.source, category));
            }
            let scope = world.scope(entry.kind, campaign.text(category));
            let Some(object) = world.symbols.object(scope, campaign.text(key)).map(|id| &world[id]) else {
                continue;
            };
            if object.lines.iter().any(|at| Some(&at.file.source.path) == entry.path.as_ref()) {
                let target = Target::Resolved(self.by_line[&object.origin.line.address()]);
                self.add_plain(object.kind.word(), Place::new(&campaign.source, key), target);
            }
        }
    }

    fn add_category(&mut self, world: &World, place: Place) {
        if let Some(symbol) =
            world.symbols.get(Scope::of(Namespace::Category), place.span.of(&place.source.text))
        {
            self.add_plain(Namespace::Category.word(), place, self.targets[symbol.index()]);
        }
    }

    /// A use that counts for no entity.
    fn add_plain(&mut self, kind: &'static str, place: Place, target: Target) {
        let name = place.span.of(&place.source.text).into();
        self.table.links.references.push(Reference { from: None, field: "", kind, name, place, target });
    }

    /// Adds the text at `span` if it spells the object's key, and is not what defines it.
    fn add_spelling(&mut self, object: &Object, file: &LinkedFile, span: Span) {
        let symbol = self.by_line[&object.origin.line.address()];
        let defined = &self.table.links[symbol].place;
        let is_definition = defined.span == span && Arc::ptr_eq(&defined.source, &file.source);
        if !is_definition && file.text(span).eq_ignore_ascii_case(object.key) {
            self.add_plain(object.kind.word(), file.place(span), Target::Resolved(symbol));
        }
    }

    fn add_file(&mut self, path: &'a Path, place: Place) {
        let symbol = *self.by_path.entry(path).or_insert_with(|| {
            let source = Arc::new(Source::detached(&path.to_string_lossy(), String::new()));
            let name = source.file_name();
            self.table.links.define(Symbol {
                kind: "file",
                noun: "file",
                category: "".into(),
                key: name.into(),
                name: name.into(),
                place: Place::new(&source, Span::at(0)),
                can_rename: false,
            })
        });
        self.add_plain("file", place, Target::Resolved(symbol));
    }
}

fn name_symbol(scope: Scope, file: &File, span: Span) -> Symbol {
    let category = match scope.namespace {
        Namespace::Type(FileKind::Unknown) => "",
        Namespace::Type(kind) => kind.word(),
        _ => scope.within.0,
    };
    Symbol {
        kind: scope.namespace.word(),
        noun: scope.namespace.noun(),
        category: category.into(),
        key: file.text(span).into(),
        name: file.text(span).into(),
        place: Place::new(&file.source, span),
        // The game mode and the character sheets name types, facts and the like, and are not followed.
        can_rename: matches!(
            scope.namespace,
            Namespace::Variable
                | Namespace::EquipmentVariable
                | Namespace::DeclaredVariable
                | Namespace::Category
        ),
    }
}
