//! What the driver and the editor ask of the loaded files.

use std::path::Path;
use std::sync::Arc;

use crate::format::FileEdits;
use crate::format::editing::Notes;
use crate::format::model::{Entity, Model};
use crate::format::table::Row;
use crate::formats::cgu::link::symbols::{Definition, Symbols};
use crate::formats::cgu::load::{Collection, File};
use crate::formats::cgu::{editing, json, print};
use crate::ir::Fields;
use crate::ir::links::{Links, SymbolId};
use crate::source::Source;

impl Collection {
    fn symbols(&self) -> &Symbols {
        self.symbols.get_or_init(|| Symbols::new(&self.files))
    }

    fn definition(&self, symbol: SymbolId) -> &Definition {
        self.symbols().definition(symbol)
    }
}

impl Model for Collection {
    fn checked(&self) -> &[Arc<Source>] {
        &self.checked
    }

    fn links(&self) -> &Links {
        &self.symbols().links
    }

    fn entities(&self) -> &[Entity] {
        &self.symbols().entities
    }

    fn describe(&self, symbol: SymbolId) -> Vec<String> {
        print::describe(self.definition(symbol))
    }

    fn comparable(&self, symbol: SymbolId) -> Vec<String> {
        print::comparable(self.definition(symbol))
    }

    fn row(&self, symbol: SymbolId) -> Row {
        Row::of(&json::Entity::of(self.definition(symbol)))
    }

    fn entity_json(&self, symbol: SymbolId) -> serde_json::Result<Fields> {
        Fields::compact(&json::Entity::of(self.definition(symbol)))
    }

    fn outline_json(&self, file: usize) -> serde_json::Result<Option<Fields>> {
        Fields::compact(&json::Outline::of(&self.files[file])).map(Some)
    }

    fn comparable_outline(&self, file: usize) -> Vec<String> {
        Row::of(&json::Outline::of(&self.files[file])).lines()
    }

    fn lossless_json(&self, file: usize) -> serde_json::Result<Option<Fields>> {
        json::lossless(&self.files[file]).map(Some)
    }

    fn tidy(&self) -> Vec<FileEdits> {
        let mut edits = Vec::new();
        for file in &self.files {
            if let File::Data(file) = file {
                edits.push((Arc::clone(&file.source), print::tables::canonical_edits(file)));
            }
        }
        edits
    }

    fn annotate(&self, path: &Path, notes: &mut Notes) {
        if let Some(file) = self.file(path) {
            editing::annotate(file, notes);
        }
    }
}
