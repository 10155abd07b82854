//! What the driver and the editor ask of the loaded games.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::format::FileEdits;
use crate::format::editing::{Completion, Notes};
use crate::format::model::{Entity, Model};
use crate::format::table::Row;
use crate::formats::pokegame::ir::{Action, Definition, Event};
use crate::formats::pokegame::link::symbols::Symbols;
use crate::formats::pokegame::load::World;
use crate::formats::pokegame::{editing, json, print};
use crate::ir::Fields;
use crate::ir::links::{Links, SymbolId};
use crate::source::{Source, Workspace};

impl World {
    fn symbols(&self) -> &Symbols {
        self.symbols.get_or_init(|| Symbols::new(&self.games, &self.indexes, &self.reported))
    }

    fn definition(&self, symbol: SymbolId) -> Option<Definition<'_>> {
        self.symbols().definition(symbol)
    }

    fn json_entity(&self, symbol: SymbolId) -> Option<json::Entity<'_>> {
        Some(json::Entity::new(&self.links()[symbol].name, self.definition(symbol)?))
    }
}

impl Model for World {
    fn checked(&self) -> &[Arc<Source>] {
        &self.checked
    }

    fn context(&self) -> &[PathBuf] {
        &self.context
    }

    fn links(&self) -> &Links {
        &self.symbols().links
    }

    fn entities(&self) -> &[Entity] {
        &self.symbols().entities
    }

    fn alias(&self, symbol: SymbolId) -> Option<&str> {
        match self.definition(symbol)? {
            Definition::Map(map) => Some(map.title.get()?),
            Definition::Event(Event { action: Action::Trainer { trainer, .. }, .. }) => Some(trainer.get()?),
            _ => None,
        }
    }

    fn describe(&self, symbol: SymbolId) -> Vec<String> {
        self.definition(symbol).map(print::describe).unwrap_or_default()
    }

    fn row(&self, symbol: SymbolId) -> Row {
        Row::of(&self.json_entity(symbol))
    }

    fn entity_json(&self, symbol: SymbolId) -> serde_json::Result<Fields> {
        Fields::compact(&self.json_entity(symbol))
    }

    fn outline_json(&self, file: usize) -> serde_json::Result<Option<Fields>> {
        self.reported.get(file).map(|file| Fields::compact(&json::Outline::of(file))).transpose()
    }

    fn comparable_outline(&self, file: usize) -> Vec<String> {
        let Some(file) = self.reported.get(file) else { return Vec::new() };
        Row::of(&json::Outline::of(file)).lines()
    }

    fn lossless_json(&self, file: usize) -> serde_json::Result<Option<Fields>> {
        self.reported.get(file).map(|file| json::lossless(file)).transpose()
    }

    fn tidy(&self) -> Vec<FileEdits> {
        self.reported.iter().map(|file| (Arc::clone(&file.source), print::canonical_edits(file))).collect()
    }

    fn annotate(&self, path: &Path, notes: &mut Notes) {
        if let Some(file) = self.reported_file(path) {
            editing::annotate(&file.source.text, notes);
        }
    }

    fn complete(&self, path: &Path, offset: u32, workspace: &Workspace) -> Option<Completion> {
        let file = self.reported_file(path)?;
        let game = self.games.iter().find(|game| game.files.iter().any(|own| own.source.path == path));
        editing::complete(file, game.map_or(file.source.folder(), |game| &game.folder), offset, workspace)
    }
}
