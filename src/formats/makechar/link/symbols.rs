//! The tables of all the genres as one table of symbols and references. Nothing is resolved here.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Definition, Link, Table};
use crate::diagnostic::Place;
use crate::format::model::Entity;
use crate::formats::makechar::eval::picks;
use crate::formats::makechar::ir::{DefinitionId, Entry, Kind};
use crate::formats::makechar::link;
use crate::formats::makechar::load::{Character, Evaluated, Library};
use crate::ir::Text;
use crate::ir::links::{Links, Reference, Symbol, SymbolId, Target};
use crate::source::{Source, Span};

#[derive(Default)]
pub(crate) struct Symbols {
    pub links: Links,
    pub entities: Vec<Entity>,
    /// For the symbols that are entries.
    origins: HashMap<SymbolId, Origin>,
    /// For the symbols that are characters, their positions among the characters.
    pub characters: HashMap<SymbolId, usize>,
}

/// An entry in the first genre in which it counts.
pub(crate) struct Origin {
    pub table: Arc<Table>,
    pub id: DefinitionId,
    /// The genres among the inputs in which it counts.
    pub genres: Vec<Text>,
}

impl Origin {
    pub fn definition(&self) -> &Definition {
        &self.table[self.id]
    }
}

/// Genres share the files that they have in common, so an entry's address tells it in all of them.
type EntryKey = *const Entry;
type PlaceKey = (*const Source, Span);
/// An entry, counted in the order in which entries were met, and which of its uses of names is meant.
type Order = (usize, usize);

fn place_key(place: &Place) -> PlaceKey {
    (Arc::as_ptr(&place.source), place.span)
}

/// One meaning that a use of a name has in some genre.
struct Row {
    order: Order,
    /// The entry counts in a genre that gives the name this meaning.
    is_in_force: bool,
    reference: Reference,
}

#[derive(Default)]
struct Builder {
    symbols: Symbols,
    by_place: HashMap<PlaceKey, SymbolId>,
    entities: HashMap<EntryKey, SymbolId>,
    entry_order: HashMap<EntryKey, usize>,
    rows: Vec<Row>,
    /// By the use, and the kind and symbol that tell one meaning from another.
    row_indexes: HashMap<(Order, Option<Kind>, Option<SymbolId>), usize>,
    /// The kinds that each use has in some genre.
    kinds: HashSet<(Order, Option<Kind>)>,
    /// The entries that count in some genre, by their order.
    in_force: HashSet<usize>,
    repeats: HashSet<(PlaceKey, SymbolId)>,
}

impl Symbols {
    pub fn new(library: &Library, characters: &[Character]) -> Self {
        let mut builder = Builder::default();
        builder.add_entities(library);
        for unit in library.checked_units() {
            builder.add_table(&unit.table());
        }
        for unit in library.input_units().filter(|unit| !unit.is_checked) {
            builder.add_file_alone(&unit.table());
        }
        builder.add_listed_files(library);
        builder.add_characters(characters);
        builder.finish()
    }

    /// `None` for a file or a category.
    pub fn origin(&self, symbol: SymbolId) -> Option<&Origin> {
        self.origins.get(&symbol)
    }
}

impl Builder {
    /// Each definition that counts in some input, once, in the order of the files.
    fn add_entities(&mut self, library: &Library) {
        let mut origins: HashMap<EntryKey, Origin> = HashMap::default();
        for unit in library.input_units() {
            let table = unit.table();
            for (id, definition) in table.in_force() {
                let origin = origins.entry(Arc::as_ptr(&definition.entry)).or_insert_with(|| Origin {
                    table: Arc::clone(&table),
                    id,
                    genres: Vec::new(),
                });
                if let Some(genre) = &unit.genre {
                    origin.genres.push(genre.name.clone());
                }
            }
        }
        for file in &library.input_data {
            for (entry, _) in file.entries() {
                let Some(origin) = origins.remove(&Arc::as_ptr(entry)) else { continue };
                let line = origin.definition().line();
                let symbol = self.define_entry(origin);
                self.entities.insert(Arc::as_ptr(entry), symbol);
                self.symbols.entities.push(Entity { symbol, source: Arc::clone(&file.source), line });
            }
        }
    }

    fn add_characters(&mut self, characters: &[Character]) {
        for Character { source, evaluated, .. } in characters {
            let Some(Evaluated { file, catalog, .. }) = evaluated else { continue };
            for (span, definition) in picks(catalog, file, &source.text) {
                if let Some(&symbol) = self.by_place.get(&place_key(&definition)) {
                    self.add_repeat(Place::new(source, span), "", symbol);
                }
            }
        }
        for (position, character) in
            characters.iter().enumerate().filter(|(_, own)| own.converted().is_some())
        {
            let name = Text::from(character.name().as_str());
            let symbol = self.define(Symbol {
                kind: "character",
                noun: "character",
                category: Text::default(),
                key: name.clone(),
                name,
                place: Place::new(&character.source, Span::at(0)),
                can_rename: false,
            });
            self.symbols.characters.insert(symbol, position);
            self.symbols.entities.push(Entity { symbol, source: Arc::clone(&character.source), line: 1 });
        }
    }

    fn define_entry(&mut self, origin: Origin) -> SymbolId {
        let definition = origin.definition();
        let kind = definition.entry.kind();
        let category = if kind == Kind::Modifier { definition.category_name() } else { "" };
        let symbol = self.define(Symbol {
            kind: kind.key(),
            noun: kind.word(),
            category: category.into(),
            key: definition.entry.name.clone(),
            name: definition.entry.name.clone(),
            place: definition.place(),
            can_rename: !link::is_built_in(&definition.entry.name),
        });
        self.symbols.origins.entry(symbol).or_insert(origin);
        symbol
    }

    /// A file that loads in several genres defines each of its symbols once.
    fn define(&mut self, symbol: Symbol) -> SymbolId {
        *self.by_place.entry(place_key(&symbol.place)).or_insert_with(|| self.symbols.links.define(symbol))
    }

    fn add_table(&mut self, table: &Arc<Table>) {
        let mut definitions = HashMap::default();
        for (id, _) in table.in_force() {
            let symbol = self.define_entry(Origin { table: Arc::clone(table), id, genres: Vec::new() });
            definitions.insert(id, symbol);
            // Renaming one definition alone would bring back those that it replaces.
            for earlier in table.replaced_by(id) {
                self.add_repeat(earlier.place(), "name", symbol);
            }
        }
        let mut groups = HashMap::default();
        for (index, group) in (0..).zip(&table.groups) {
            let Some((first, others)) = group.places.split_first() else { continue };
            let symbol = self.define(Symbol {
                kind: Kind::Category.key(),
                noun: "modifier group",
                category: Text::default(),
                key: group.name.clone(),
                name: group.name.clone(),
                place: first.clone(),
                can_rename: true,
            });
            groups.insert(index, symbol);
            for place in others {
                self.add_repeat(place.clone(), "category", symbol);
            }
        }
        for (id, definition) in table.definitions() {
            for (index, link) in table.links_of(id).iter().enumerate() {
                let symbol = match link.to.map(|meaning| meaning.target) {
                    Some(link::Target::Definition(id)) => definitions.get(&id).copied(),
                    Some(link::Target::Group(group)) => groups.get(&group).copied(),
                    Some(link::Target::BuiltIn) | None => None,
                };
                self.add_link(definition, index, link, symbol, !definition.is_replaced);
            }
        }
    }

    /// A use has one row for each meaning that it has in some genre.
    fn add_link(
        &mut self,
        owner: &Definition,
        index: usize,
        link: &Link,
        symbol: Option<SymbolId>,
        is_in_force: bool,
    ) {
        let key = Arc::as_ptr(&owner.entry);
        let entries_met = self.entry_order.len();
        let order = (*self.entry_order.entry(key).or_insert(entries_met), index);
        let row = *self.row_indexes.entry((order, link.kind(), symbol)).or_insert(self.rows.len());
        if row == self.rows.len() {
            let target = match symbol {
                Some(symbol) => Target::Resolved(symbol),
                None if link.to.is_some() => Target::BuiltIn,
                None => Target::Missing,
            };
            let reference = Reference {
                from: self.entities.get(&key).copied(),
                field: link.field.key(),
                kind: link.kind().map_or("", Kind::key),
                name: link.name.clone(),
                place: Place::new(&owner.source, link.span),
                target,
            };
            self.kinds.insert((order, link.kind()));
            self.rows.push(Row { order, is_in_force: false, reference });
        }
        if is_in_force {
            self.rows[row].is_in_force = true;
            self.in_force.insert(order.0);
        }
    }

    /// A file that is converted without its genre has entities that the genre replaces. A name also refers to
    /// such an entity, or nothing would.
    fn add_file_alone(&mut self, table: &Table) {
        for (id, owner) in table.in_force() {
            let Some(&entry) = self.entry_order.get(&Arc::as_ptr(&owner.entry)) else { continue };
            for (index, link) in table.links_of(id).iter().enumerate() {
                if let Some(target) = link.definition()
                    && let Some(&symbol) = self.entities.get(&Arc::as_ptr(&table[target].entry))
                    && self.kinds.contains(&((entry, index), link.kind()))
                {
                    let is_in_force = self.in_force.contains(&entry);
                    self.add_link(owner, index, link, Some(symbol), is_in_force);
                }
            }
        }
    }

    /// Text that spells a symbol's name again, and belongs to no entity.
    fn add_repeat(&mut self, place: Place, field: &'static str, symbol: SymbolId) {
        let own = &self.symbols.links[symbol];
        if place_key(&place) == place_key(&own.place) || !self.repeats.insert((place_key(&place), symbol)) {
            return;
        }
        let (kind, name) = (own.kind, own.key.clone());
        let target = Target::Resolved(symbol);
        self.symbols.links.references.push(Reference { from: None, field, kind, name, place, target });
    }

    fn add_listed_files(&mut self, library: &Library) {
        let mut files = HashMap::default();
        for listing in &library.listings {
            let names = listing.file.genres.iter().flat_map(|genre| &genre.files);
            for (listed, path) in names.zip(listing.paths.iter().flatten()) {
                let mut target = Target::Missing;
                if let Some(path) = path
                    && let Some(file) = library.data.get(path)
                {
                    let define = || self.symbols.links.define(file_symbol(&file.source));
                    target = Target::Resolved(*files.entry(path).or_insert_with(define));
                }
                self.symbols.links.references.push(Reference {
                    from: None,
                    field: "files",
                    kind: "file",
                    name: listed.name.clone(),
                    place: Place::new(&listing.file.source, listed.span.0),
                    target,
                });
            }
        }
    }

    fn finish(mut self) -> Symbols {
        self.rows.sort_by_key(|row| (row.order, !row.is_in_force));
        for Row { order, is_in_force, mut reference } in self.rows {
            // What a name means in a genre that replaces its entry counts for no entity. But a file that is
            // converted without its genre has entities that only the genre replaces, and they keep their rows.
            if !is_in_force && self.in_force.contains(&order.0) {
                reference.from = None;
            }
            self.symbols.links.references.push(reference);
        }
        self.symbols
    }
}

fn file_symbol(source: &Arc<Source>) -> Symbol {
    Symbol {
        kind: "file",
        noun: "file",
        category: Text::default(),
        key: source.file_name().into(),
        name: source.file_name().into(),
        place: Place::new(source, Span::at(0)),
        can_rename: false,
    }
}
