//! Reads, links and checks a job's files, and keeps them as a model.

mod characters;
mod library;
mod unit;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

pub(crate) use characters::{Character, Evaluated};
pub(crate) use library::Library;
pub(crate) use unit::Unit;

use super::ir::{DataFile, GenreFile, Kind};
use super::link::{Origin, Symbols};
use super::print::{self, DataSyntax};
use super::{editing, export, json, rules};
use crate::diagnostic::{Findings, Quoted};
use crate::format::compendium::{Compendium, Licence};
use crate::format::editing::{Completion, Notes};
use crate::format::model::{Entity, Model};
use crate::format::table::Row;
use crate::format::{FileEdits, HistoryStep, Job, Refusal};
use crate::ir::links::{Links, SymbolId};
use crate::ir::{Fields, tidy};
use crate::source::{Source, Workspace};

pub(crate) struct MakeCharModel {
    pub library: Library,
    pub characters: Vec<Character>,
    /// The genre files, then the data files, and then the characters.
    checked: Vec<Arc<Source>>,
    context: Vec<PathBuf>,
    symbols: OnceLock<Symbols>,
}

/// A genre file or a data file.
#[derive(Clone, Copy)]
pub(super) enum File<'a> {
    Genres(&'a GenreFile),
    Data(&'a DataFile),
}

impl MakeCharModel {
    pub fn load(job: &Job, findings: &mut Findings) -> Self {
        let library = Library::read(job, findings);
        let units: Vec<&Unit> = library.checked_units().collect();
        let mut by_folder: foldhash::HashMap<(&Path, bool), Vec<&Unit>> = foldhash::HashMap::default();
        for &unit in &units {
            by_folder.entry((unit.source.folder(), unit.genre.is_some())).or_default().push(unit);
        }
        let check = |unit: &Unit| {
            let neighbours = by_folder.get(&(unit.source.folder(), unit.genre.is_none()));
            rules::check_unit(unit, neighbours.map_or(&[], Vec::as_slice))
        };
        for found in units.into_par_iter().map(check).collect::<Vec<_>>() {
            findings.append(found);
        }
        rules::lines::drop_explained_encoding_notes(findings);
        findings.drop_those_about(library.context_files());
        let characters = characters::read(job, &library, findings);
        characters::drop_repeats_of_the_data(&characters, findings);

        let genres = library.input_genres().iter().map(|listing| &listing.file.source);
        let data = library.input_data.iter().map(|file| &file.source);
        let checked = genres.chain(data).chain(characters.iter().map(|own| &own.source)).cloned().collect();
        let context = library.context_genres().map(Path::to_owned).collect();
        Self { library, characters, checked, context, symbols: OnceLock::new() }
    }

    /// The one genre among the inputs, or the one with this name.
    pub fn genre(&self, name: Option<&str>) -> Result<&Unit, Refusal> {
        Unit::choose(self.library.input_units(), name)
    }

    fn symbols(&self) -> &Symbols {
        self.symbols.get_or_init(|| Symbols::new(&self.library, &self.characters))
    }

    fn origin(&self, symbol: SymbolId) -> Option<&Origin> {
        self.symbols().origin(symbol)
    }

    fn character(&self, symbol: SymbolId) -> Option<&Character> {
        self.characters.get(*self.symbols().characters.get(&symbol)?)
    }

    /// The checked file at this position, unless it is a character.
    fn file(&self, position: usize) -> Option<File<'_>> {
        let genres = self.library.input_genres();
        match genres.get(position) {
            Some(listing) => Some(File::Genres(&listing.file)),
            None => Some(File::Data(self.library.input_data.get(position - genres.len())?)),
        }
    }

    fn file_at(&self, path: &Path) -> Option<File<'_>> {
        self.file(self.checked.iter().position(|source| source.path == path)?)
    }
}

impl Model for MakeCharModel {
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

    fn history(&self, symbol: SymbolId) -> Vec<HistoryStep> {
        let Some(origin) = self.origin(symbol) else { return Vec::new() };
        origin.table.history(origin.id)
    }

    /// A modifier's name is unique only within its category.
    fn identity(&self, symbol: SymbolId) -> String {
        let symbol = &self.links()[symbol];
        if symbol.kind == Kind::Modifier.key() {
            format!("{}: {}", symbol.category, symbol.name)
        } else {
            symbol.name.to_string()
        }
    }

    fn check_new_name(&self, _symbol: SymbolId, name: &str) -> Result<(), Refusal> {
        if super::link::is_built_in(name) {
            return Err(Refusal(format!("{} has a meaning of its own in MakeChar", Quoted(name))));
        }
        Ok(())
    }

    fn describe(&self, symbol: SymbolId) -> Vec<String> {
        if let Some(sheet) = self.character(symbol).and_then(Character::sheet) {
            return sheet.lines();
        }
        let Some(origin) = self.origin(symbol) else { return Vec::new() };
        print::describe(&origin.table.resolved(origin.id))
    }

    fn comparable(&self, symbol: SymbolId) -> Vec<String> {
        let mut lines = self.describe(symbol);
        if let Some(origin) = self.origin(symbol)
            && let Some(category) = &origin.definition().category
        {
            lines.insert(0, format!("category: {category}"));
        }
        lines
    }

    fn row(&self, symbol: SymbolId) -> Row {
        if let Some(character) = self.character(symbol) {
            return Row::of(&json::CharacterEntity::new(character));
        }
        Row::of(&self.origin(symbol).map(json::Entity::new))
    }

    fn entity_json(&self, symbol: SymbolId) -> serde_json::Result<Fields> {
        if let Some(character) = self.character(symbol) {
            return Fields::compact(&json::CharacterEntity::new(character));
        }
        Fields::compact(&self.origin(symbol).map(json::Entity::new))
    }

    fn outline_json(&self, file: usize) -> serde_json::Result<Option<Fields>> {
        let before_characters = self.checked.len() - self.characters.len();
        let outline = match file.checked_sub(before_characters) {
            Some(position) => {
                let converted = self.characters.get(position).and_then(Character::converted);
                converted.map(|own| json::Outline::Character { toml: own.file.to_string() })
            }
            None => self.file(file).map(json::Outline::new),
        };
        outline.as_ref().map(Fields::compact).transpose()
    }

    fn comparable_outline(&self, file: usize) -> Vec<String> {
        match self.file(file) {
            Some(File::Genres(file)) => file.genres.iter().flat_map(|genre| Row::of(genre).lines()).collect(),
            Some(File::Data(file)) => match file.title() {
                Some(title) => vec![format!("title: {title}")],
                None => Vec::new(),
            },
            None => Vec::new(),
        }
    }

    fn lossless_json(&self, file: usize) -> serde_json::Result<Option<Fields>> {
        self.file(file).map(json::lossless).transpose()
    }

    fn fill_compendium(&self, root: &Path, compendium: &mut Compendium) -> bool {
        export::compendium::fill(self, root, compendium);
        true
    }

    fn licences(&self) -> Vec<Licence> {
        export::compendium::licences(self)
    }

    fn tidy(&self) -> Vec<FileEdits> {
        let edits =
            |file: &Arc<DataFile>| (Arc::clone(&file.source), tidy(&DataSyntax, &file.source, &file.records));
        self.library.input_data.par_iter().map(edits).collect()
    }

    fn annotate(&self, path: &Path, notes: &mut Notes) {
        match self.file_at(path) {
            Some(File::Genres(file)) => editing::annotate_genre(file, notes),
            Some(File::Data(file)) => editing::annotate_data(file, notes),
            None => {}
        }
    }

    fn complete(&self, path: &Path, offset: u32, workspace: &Workspace) -> Option<Completion> {
        match self.file_at(path)? {
            File::Genres(file) => editing::complete_genre(file, offset, workspace),
            File::Data(file) => editing::complete_data(file, offset, &self.library),
        }
    }
}
