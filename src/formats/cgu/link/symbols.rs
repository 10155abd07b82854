//! The entities and their references in the form that all formats share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use crate::diagnostic::Place;
use crate::format::model::Entity;
use crate::formats::cgu::ir::character::Character;
use crate::formats::cgu::ir::descriptions::Subject;
use crate::formats::cgu::ir::ids::{ClassId, ListEntry};
use crate::formats::cgu::ir::rows::{ClassRow, Row};
use crate::formats::cgu::link;
use crate::formats::cgu::link::names::List;
use crate::formats::cgu::load::{DataFile, DescriptionFile, File, RosterFile};
use crate::formats::cgu::syntax::fields::placed_fields;
use crate::ir::Text;
use crate::ir::links::{Links, Reference, Symbol, SymbolId, Target};
use crate::source::Span;

/// Where an entity's values are.
pub(crate) enum Definition {
    /// With its first row.
    Table(Arc<DataFile>, Row),
    /// With its position among the file's characters.
    Character(Arc<RosterFile>, usize),
    Description(Arc<DescriptionFile>, usize),
}

#[derive(Default)]
pub(crate) struct Symbols {
    pub links: Links,
    pub entities: Vec<Entity>,
    /// One for each symbol.
    definitions: Vec<Definition>,
    /// The entities of each `DATA.CGU`, by their first rows.
    tables: HashMap<PathBuf, HashMap<Row, SymbolId>>,
}

impl Symbols {
    pub fn new(files: &[File]) -> Self {
        let mut symbols = Self::default();
        for file in files {
            if let Some(data) = file.data() {
                symbols.add_tables(data);
            }
            let own = match file {
                File::Data(file) => symbols.table_entities(&file.source.path),
                File::Roster(file) => symbols.add_characters(file),
                File::Descriptions(file) => symbols.add_descriptions(file),
            };
            for symbol in own {
                let line = file.source().line_number(symbols.links[symbol].place.span.start);
                symbols.entities.push(Entity { symbol, source: Arc::clone(file.source()), line });
            }
        }
        symbols
    }

    pub fn definition(&self, symbol: SymbolId) -> &Definition {
        &self.definitions[symbol.index()]
    }

    fn define(&mut self, kind: &'static str, name: &str, place: Place, definition: Definition) -> SymbolId {
        self.definitions.push(definition);
        let name = Text::from(name);
        // Records name things by number, so there is nothing for a rename to follow.
        self.links.define(Symbol {
            kind,
            noun: noun(kind),
            category: Text::default(),
            key: name.clone(),
            name,
            place,
            can_rename: false,
        })
    }

    /// In the order of the file.
    fn table_entities(&self, path: &Path) -> Vec<SymbolId> {
        let mut symbols: Vec<SymbolId> = self.tables[path].values().copied().collect();
        symbols.sort_unstable();
        symbols
    }

    fn add_tables(&mut self, file: &Arc<DataFile>) {
        if self.tables.contains_key(&file.source.path) {
            return;
        }
        let (data, mut symbols) = (&file.data, HashMap::default());
        for row in Row::all(data.ages) {
            if let Some((kind, name)) = row.entity(&data.tables)
                && let Some(span) = data.entity_span(row)
            {
                let definition = Definition::Table(Arc::clone(file), row);
                symbols.insert(row, self.define(kind, name, Place::new(&file.source, span), definition));
            }
        }
        self.tables.insert(file.source.path.clone(), symbols);
        for class in ClassId::all().filter(|class| class.single().is_none()) {
            self.add_components(file, class);
        }
    }

    fn add_components(&mut self, file: &DataFile, class: ClassId) {
        let Target::Resolved(from) = self.target(file, Some(ListEntry::Class(class))) else { return };
        let Some(spans) = file.data.places.get(&Row::Class(class, ClassRow::Components)) else { return };
        let tables = &file.data.tables;
        for (&number, &span) in tables.classes[class].components.iter().zip(spans) {
            if number == 0 {
                continue;
            }
            let component = link::Reference::new("components", List::Classes, number);
            self.add_reference(from, file, &component, Place::new(&file.source, span));
        }
    }

    fn add_characters(&mut self, file: &Arc<RosterFile>) -> Vec<SymbolId> {
        let Some(layout) = file.roster.shape.layout() else { return Vec::new() };
        let mut blank = Character::default();
        let fields: HashMap<&str, Span> = placed_fields(&mut blank, layout)
            .map(|(offset, field)| (field.name, Span::from(offset..offset + field.width())))
            .collect();
        let mut symbols = Vec::new();
        for (position, ((slot, person), (_, references))) in
            file.roster.people().zip(&file.characters).enumerate()
        {
            // The source is a picture of the file, with a line for each slot.
            let start = ((slot - 1) * (layout.length() + 1)) as u32;
            let place = |field: &str| Place::new(&file.source, fields[field].shifted(start));
            let definition = Definition::Character(Arc::clone(file), position);
            let symbol = self.define("character", &person.name, place("name"), definition);
            symbols.push(symbol);
            let Some(data) = &file.data else { continue };
            if let Some(class) = references.whole_class.filter(|class| class.single().is_none())
                && !references.has_multi_class_at(0)
            {
                let whole = link::Reference::new("classes", List::Classes, class.number());
                self.add_reference(symbol, data, &whole, place("classes"));
            }
            for reference in &references.all {
                self.add_reference(symbol, data, reference, place(reference.field));
            }
        }
        symbols
    }

    fn add_descriptions(&mut self, file: &Arc<DescriptionFile>) -> Vec<SymbolId> {
        let mut symbols = Vec::new();
        for (position, description) in file.texts.descriptions().iter().enumerate() {
            let kind = match description.kind {
                Subject::Races => "race_description",
                Subject::Classes => "class_description",
            };
            let place = Place::new(&file.source, description.marker);
            let definition = Definition::Description(Arc::clone(file), position);
            let symbol = self.define(kind, &description.name, place.clone(), definition);
            symbols.push(symbol);
            let Some(data) = &file.data else { continue };
            let target = self.target(data, description.subject);
            let (kind, name) = (List::of_subject(description.kind).kind(), description.name.clone());
            self.links.references.push(Reference {
                from: Some(symbol),
                field: "number",
                kind,
                name,
                place,
                target,
            });
        }
        symbols
    }

    fn add_reference(&mut self, from: SymbolId, data: &DataFile, reference: &link::Reference, place: Place) {
        self.links.references.push(Reference {
            from: Some(from),
            field: reference.field,
            kind: reference.list.kind(),
            name: reference.name(Some(&data.data.tables)).as_str().into(),
            place,
            target: self.target(data, reference.target),
        });
    }

    fn target(&self, data: &DataFile, entry: Option<ListEntry>) -> Target {
        let Some(entry) = entry else { return Target::Missing };
        let Some(row) = entry.row() else { return Target::BuiltIn };
        self.tables[&data.source.path].get(&row).map_or(Target::Missing, |&symbol| Target::Resolved(symbol))
    }
}

fn noun(kind: &'static str) -> &'static str {
    match kind {
        "age_bracket" => "age bracket",
        "minor_discipline" => "minor discipline",
        "major_discipline" => "major discipline",
        "attack_mode" => "attack mode",
        "defence_mode" => "defence mode",
        "print_form" => "print form",
        "race_description" => "race description",
        "class_description" => "class description",
        _ => kind,
    }
}
