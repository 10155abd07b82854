//! The symbols that JSON and the tables hold, with their ids and their references.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::{Part, Run};
use crate::format::model::Entity;
use crate::ir::links::{Reference, Symbol, SymbolId, Target};
use crate::source::paths;

pub(super) struct Catalog<'a> {
    /// The entities in the order of the document, and then the other symbols that they refer to.
    pub entries: Vec<Entry<'a>>,
    entity_count: usize,
    /// For each part, and each symbol of its links, the position in `entries`.
    positions: Vec<Vec<Option<u32>>>,
    /// Paths are written relative to this.
    pub root: &'a Path,
}

pub(super) struct Entry<'a> {
    pub part: &'a Part,
    part_index: usize,
    pub symbol_id: SymbolId,
    pub symbol: &'a Symbol,
    entity: Option<&'a Entity>,
    /// The id in the tables, from 1.
    pub number: u32,
    /// The id in JSON.
    pub id: String,
    /// Empty unless it is an entity.
    pub references: Vec<&'a Reference>,
}

impl<'a> Catalog<'a> {
    pub fn new(run: &'a Run) -> Self {
        let positions = run.parts.iter().map(|part| vec![None; part.model.links().symbols().len()]).collect();
        let mut catalog = Self { entries: Vec::new(), entity_count: 0, positions, root: run.common_folder() };
        for (part_index, part) in run.parts.iter().enumerate() {
            for entity in part.entities() {
                catalog.add(part, part_index, entity.symbol, Some(entity));
            }
        }
        catalog.entity_count = catalog.entries.len();
        for (part_index, part) in run.parts.iter().enumerate() {
            for symbol in catalog.hand_out_references(part, part_index) {
                catalog.add(part, part_index, symbol, None);
            }
        }
        catalog.number_namesakes();
        catalog
    }

    pub fn entities(&self) -> &[Entry<'a>] {
        self.entries.get(..self.entity_count).unwrap_or_default()
    }

    pub fn other_symbols(&self) -> &[Entry<'a>] {
        self.entries.get(self.entity_count..).unwrap_or_default()
    }

    /// What one of `from`'s references resolves to.
    pub fn target(&self, from: &Entry, reference: &Reference) -> Option<&Entry<'a>> {
        let Target::Resolved(symbol) = reference.target else { return None };
        self.entries.get(self.position(from.part_index, symbol)?)
    }

    /// The file and line that define an entry.
    pub fn place(&self, entry: &Entry) -> (String, u32) {
        let place = &entry.symbol.place;
        match entry.entity {
            Some(entity) => (paths::relative(self.root, &entity.source.path), entity.line),
            None => {
                (paths::relative(self.root, &place.source.path), place.source.line_number(place.span.start))
            }
        }
    }

    fn position(&self, part_index: usize, symbol: SymbolId) -> Option<usize> {
        let position = (*self.positions.get(part_index)?.get(symbol.index())?)?;
        Some(position as usize)
    }

    fn add(&mut self, part: &'a Part, part_index: usize, symbol_id: SymbolId, entity: Option<&'a Entity>) {
        let (symbol, position) = (&part.model.links()[symbol_id], self.entries.len() as u32);
        if let Some(slot) = self.positions.get_mut(part_index).and_then(|own| own.get_mut(symbol_id.index()))
        {
            *slot = Some(position);
        }
        let id = if symbol.category.is_empty() {
            [part.format.name(), symbol.kind, &symbol.key].join(":")
        } else {
            [part.format.name(), symbol.kind, &symbol.category, &symbol.key].join(":")
        };
        let (number, references) = (position + 1, Vec::new());
        self.entries.push(Entry { part, part_index, symbol_id, symbol, entity, number, id, references });
    }

    /// Gives each entity of a part its references, and returns those of their targets that are not entities.
    fn hand_out_references(&mut self, part: &'a Part, part_index: usize) -> Vec<SymbolId> {
        let mut others = HashSet::default();
        for reference in &part.model.links().references {
            let position = reference.from.and_then(|from| self.position(part_index, from));
            let Some(entry) = position.and_then(|position| self.entries.get_mut(position)) else { continue };
            entry.references.push(reference);
            if let Target::Resolved(target) = reference.target
                && self.position(part_index, target).is_none()
            {
                others.insert(target);
            }
        }
        let mut others = Vec::from_iter(others);
        others.sort_unstable();
        others
    }

    /// The first entry with an id keeps it, and the next ones get `#2`, `#3` and so on.
    fn number_namesakes(&mut self) {
        let mut last_suffixes: HashMap<&str, u32> = HashMap::default();
        last_suffixes.reserve(self.entries.len());
        let mut namesakes = Vec::new();
        for (position, entry) in self.entries.iter().enumerate() {
            if last_suffixes.insert(&entry.id, 1).is_some() {
                namesakes.push((position, entry.id.as_str()));
            }
        }
        let mut renamed = Vec::with_capacity(namesakes.len());
        for (position, shared) in namesakes {
            let mut suffix = last_suffixes.get(shared).copied().unwrap_or(1) + 1;
            // A key can itself end in `#2`.
            while last_suffixes.contains_key(format!("{shared}#{suffix}").as_str()) {
                suffix += 1;
            }
            last_suffixes.insert(shared, suffix);
            renamed.push((position, format!("{shared}#{suffix}")));
        }
        for (position, id) in renamed {
            if let Some(entry) = self.entries.get_mut(position) {
                entry.id = id;
            }
        }
    }
}
