//! The games' tables of references in the form that all formats share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::diagnostic::Place;
use crate::format::model::Entity;
use crate::formats::pokegame::ir::{Contents, Definition, File, Monster, Slot};
use crate::formats::pokegame::link::{Bitmap, Game, Reference, Target};
use crate::formats::pokegame::load::files::GameIndex;
use crate::ir::Text;
use crate::ir::links::{self, Links, Symbol, SymbolId};
use crate::source::Span;

pub(crate) struct Symbols {
    pub links: Links,
    pub entities: Vec<Entity>,
    /// Each entity's file, and its position there.
    definitions: HashMap<SymbolId, (Arc<File>, usize)>,
}

/// The symbols that one text file defines.
#[derive(Default)]
struct FileSymbols {
    /// What the file's name refers to.
    whole: Option<SymbolId>,
    entities: Vec<SymbolId>,
    images: Vec<SymbolId>,
}

#[derive(Default)]
struct Builder {
    links: Links,
    definitions: HashMap<SymbolId, (Arc<File>, usize)>,
    files: HashMap<PathBuf, FileSymbols>,
    bitmaps: HashMap<PathBuf, SymbolId>,
    /// Those of the game that is being added.
    flags: HashMap<Slot, SymbolId>,
}

impl Symbols {
    pub fn new(games: &[Game], indexes: &[GameIndex], reported: &[Arc<File>]) -> Self {
        let mut builder = Builder::default();
        let members = games.iter().flat_map(|game| &game.files).map(|member| &member.file);
        for file in reported.iter().chain(indexes.iter().map(|index| &index.file)).chain(members) {
            builder.define_file(file);
        }
        for index in indexes {
            builder.add_index(index);
        }
        // A file that two games share has the references that it has in the first.
        let mut added: HashSet<&Path> = HashSet::default();
        for game in games {
            builder.define_flags(game);
            for reference in &game.references {
                if !added.contains(game[reference.file].source.path.as_path()) {
                    builder.add_reference(game, reference);
                }
            }
            added.extend(game.files.iter().map(|file| file.source.path.as_path()));
        }
        let mut entities = Vec::new();
        for file in reported {
            let Some(own) = builder.files.get(&file.source.path) else { continue };
            for &symbol in &own.entities {
                let line = file.source.line_number(builder.links[symbol].place.span.start);
                entities.push(Entity { symbol, source: Arc::clone(&file.source), line });
            }
        }
        Self { links: builder.links, entities, definitions: builder.definitions }
    }

    /// `None` for a flag, an image and the like.
    pub fn definition(&self, symbol: SymbolId) -> Option<Definition<'_>> {
        let (file, position) = self.definitions.get(&symbol)?;
        file.definition(*position)
    }
}

impl Builder {
    fn define(&mut self, kind: &'static str, name: &str, place: Place) -> SymbolId {
        let noun = match kind {
            "map_array" => "map array",
            "map_title" => "map",
            _ => kind,
        };
        let name = Text::from(name);
        self.links.define(Symbol {
            kind,
            noun,
            category: Text::default(),
            key: name.clone(),
            name,
            place,
            can_rename: false,
        })
    }

    fn define_file(&mut self, file: &Arc<File>) {
        if self.files.contains_key(&file.source.path) {
            return;
        }
        let (source, mut own) = (&file.source, FileSymbols::default());
        let file_name = source.file_name();
        while let Some(definition) = file.definition(own.entities.len()) {
            let position = own.entities.len();
            let (kind, name, span) = match definition {
                Definition::Game(entry) => ("game", entry.title.text().to_owned(), entry.span.0),
                Definition::Project(_) => ("project", file_name.to_owned(), Span::at(0)),
                Definition::Map(_) => ("map", file_name.to_owned(), Span::at(0)),
                Definition::MapArray(_) => ("map_array", file_name.to_owned(), Span::at(0)),
                Definition::Event(event) => ("event", format!("{file_name}:{}", position + 1), event.span),
            };
            let symbol = self.define(kind, &name, Place::new(source, span));
            self.definitions.insert(symbol, (Arc::clone(file), position));
            own.entities.push(symbol);
        }
        // Nothing refers to a title, but an editor finds the map by it.
        if let Contents::Map(map) = &file.contents {
            self.define("map_title", map.title.text(), Place::new(source, map.title.span));
        }
        if let Contents::Events(list) = &file.contents {
            own.whole = Some(self.define("event file", file_name, Place::new(source, Span::at(0))));
            for image in &list.images {
                own.images.push(self.define(
                    "image",
                    image.text(),
                    Place::new(source, Span::at(image.span.start)),
                ));
            }
        } else {
            own.whole = own.entities.first().copied();
        }
        self.files.insert(source.path.clone(), own);
    }

    fn define_bitmap(&mut self, bitmap: &Bitmap) -> SymbolId {
        let source = &bitmap.source;
        if let Some(&known) = self.bitmaps.get(&source.path) {
            return known;
        }
        let symbol = self.define("bitmap", source.file_name(), Place::new(source, Span::at(0)));
        self.bitmaps.insert(source.path.clone(), symbol);
        symbol
    }

    /// A flag is defined where it is first set, or else where it is first checked.
    fn define_flags(&mut self, game: &Game) {
        self.flags.clear();
        let sets = game.references.iter().filter(|reference| matches!(reference.target, Target::FlagSet(_)));
        for reference in sets.chain(&game.references) {
            if let Target::FlagSet(slot) | Target::FlagCheck(slot) = reference.target
                && !self.flags.contains_key(&slot)
            {
                let place = Place::new(&game[reference.file].source, reference.span);
                let symbol = self.define("flag", &slot.to_string(), place);
                self.flags.insert(slot, symbol);
            }
        }
    }

    fn whole(&self, file: &File) -> Option<SymbolId> {
        self.files.get(&file.source.path)?.whole
    }

    fn entity(&self, file: &File, position: usize) -> Option<SymbolId> {
        self.files.get(&file.source.path)?.entities.get(position).copied()
    }

    fn image(&self, file: &File, position: usize) -> Option<SymbolId> {
        self.files.get(&file.source.path)?.images.get(position).copied()
    }

    fn add_index(&mut self, index: &GameIndex) {
        let Contents::GameIndex(entries) = &index.file.contents else { return };
        for (position, (entry, project)) in entries.iter().zip(&index.projects).enumerate() {
            if entry.project.text().is_empty() {
                continue;
            }
            self.links.references.push(links::Reference {
                from: self.entity(&index.file, position),
                field: "project",
                kind: "project",
                name: without_folders(entry.project.text()),
                place: Place::new(&index.file.source, entry.project.span),
                target: resolved(project.as_ref().and_then(|project| self.whole(project))),
            });
        }
    }

    fn add_reference(&mut self, game: &Game, reference: &Reference) {
        let file = &game[reference.file];
        let written = reference.span.of(&file.source.text);
        let (kind, target) = match reference.target {
            Target::Map(area) => ("map", resolved(area.and_then(|id| self.whole(&game[id].file)))),
            Target::Array(array) => ("map_array", resolved(array.and_then(|id| self.whole(&game[id])))),
            Target::Events(events) => ("event file", resolved(events.and_then(|id| self.whole(&game[id])))),
            Target::Bitmap(bitmap) => ("bitmap", resolved(bitmap.map(|id| self.define_bitmap(&game[id])))),
            Target::Image(position) => {
                ("image", resolved(position.and_then(|position| self.image(file, position))))
            }
            Target::FlagCheck(slot) | Target::FlagSet(slot) => {
                ("flag", resolved(self.flags.get(&slot).copied()))
            }
            Target::Species(species) if Monster::SPECIES.contains(&species) => {
                ("species", links::Target::BuiltIn)
            }
            Target::Species(_) => ("species", links::Target::Missing),
            Target::Item(_) => ("item", links::Target::BuiltIn),
        };
        let name = match reference.target {
            Target::FlagCheck(slot) | Target::FlagSet(slot) => slot.to_string().as_str().into(),
            Target::Species(species) => species.to_string().as_str().into(),
            Target::Item(item) => format!("{},{}", item.category, item.number).as_str().into(),
            _ => without_folders(written),
        };
        self.links.references.push(links::Reference {
            from: reference.entity.and_then(|position| self.entity(file, position)),
            field: reference.field,
            kind,
            name,
            place: Place::new(&file.source, reference.span),
            target,
        });
    }
}

fn resolved(symbol: Option<SymbolId>) -> links::Target {
    symbol.map_or(links::Target::Missing, links::Target::Resolved)
}

fn without_folders(path: &str) -> Text {
    path.rsplit(['/', '\\']).next().unwrap_or(path).into()
}
