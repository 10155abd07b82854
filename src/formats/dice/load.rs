//! Reads dice files into a model.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use clap::builder::{EnumValueParser, TypedValueParser};
use rayon::prelude::*;

use super::ir::{File, Specifier, TEXT};
use super::link::Linked;
use super::lower::lower;
use super::print::DiceSyntax;
use super::{editing, json};
use crate::diagnostic::Findings;
use crate::dice::{Dialect, DialectName};
use crate::format::editing::Notes;
use crate::format::model::{Entity, Loaded, Model};
use crate::format::options::{ConfigKey, FormatOptions};
use crate::format::reading::read_text;
use crate::format::table::Row;
use crate::format::{FileEdits, Input, Job};
use crate::ir::links::{Links, SymbolId};
use crate::ir::{Fields, tidy};
use crate::source::Source;

#[derive(clap::Args, Clone, Default)]
#[group(skip)]
pub(crate) struct Options {
    /// How to read dice files [default: classic where valid, else modern]
    #[arg(long, value_parser = EnumValueParser::<DialectName>::new().map(Dialect::from))]
    pub dialect: Option<Dialect>,
}

impl FormatOptions for Options {
    const CONFIG_KEY: Option<ConfigKey> =
        Some(ConfigKey::Value { name: "dialect", help: "How to read dice files." });
    type Config = Option<Dialect>;

    fn from_config(dialect: Option<Dialect>, _folder: &Path) -> Self {
        Self { dialect }
    }

    fn override_with(&mut self, flags: Self) {
        self.dialect = flags.dialect.or(self.dialect);
    }
}

struct DiceModel {
    dialect: Option<Dialect>,
    files: Vec<File>,
    /// Of `files`, in the same order.
    sources: Vec<Arc<Source>>,
    linked: OnceLock<Linked>,
}

pub(super) fn load(job: &Job) -> Loaded {
    let dialect = job.options.get::<Options>().dialect;
    let read = |input: &Input| {
        let mut findings = Findings::default();
        let Some(source) = read_text(job.workspace, &input.path, TEXT, &mut findings) else {
            return (None, findings);
        };
        let records = lower(&source, DiceSyntax::new(dialect).0, &mut findings);
        (Some(File { source, records }), findings)
    };
    let (files, findings): (Vec<Option<File>>, Vec<Findings>) = job.inputs.par_iter().map(read).unzip();
    let files: Vec<File> = files.into_iter().flatten().collect();
    let sources = files.iter().map(|file| Arc::clone(&file.source)).collect();
    let model = DiceModel { dialect, files, sources, linked: OnceLock::new() };
    Loaded { model: Box::new(model), findings: findings.into_iter().collect() }
}

impl DiceModel {
    fn linked(&self) -> &Linked {
        self.linked.get_or_init(|| Linked::new(&self.files))
    }

    fn specifier(&self, symbol: SymbolId) -> Option<&Specifier> {
        self.linked().specifier(symbol, &self.files)
    }
}

impl Model for DiceModel {
    fn checked(&self) -> &[Arc<Source>] {
        &self.sources
    }

    fn links(&self) -> &Links {
        &self.linked().links
    }

    fn entities(&self) -> &[Entity] {
        &self.linked().entities
    }

    fn describe(&self, symbol: SymbolId) -> Vec<String> {
        let Some(specifier) = self.specifier(symbol) else { return Vec::new() };
        let (min, max) = specifier.range.0;
        vec![format!("from {min} to {max}")]
    }

    fn row(&self, symbol: SymbolId) -> Row {
        Row::of(&self.specifier(symbol).map(json::Entity::new))
    }

    fn entity_json(&self, symbol: SymbolId) -> serde_json::Result<Fields> {
        Fields::compact(&self.specifier(symbol).map(json::Entity::new))
    }

    fn outline_json(&self, _file: usize) -> serde_json::Result<Option<Fields>> {
        Fields::compact(&json::Outline::new(self.dialect)).map(Some)
    }

    fn comparable_outline(&self, _file: usize) -> Vec<String> {
        Row::of(&json::Outline::new(self.dialect)).lines()
    }

    fn lossless_json(&self, file: usize) -> serde_json::Result<Option<Fields>> {
        self.files.get(file).map(|file| json::lossless(file, self.dialect)).transpose()
    }

    fn tidy(&self) -> Vec<FileEdits> {
        let syntax = DiceSyntax::new(self.dialect);
        let edits = |File { source, records }: &File| (Arc::clone(source), tidy(&syntax, source, records));
        self.files.par_iter().map(edits).collect()
    }

    fn annotate(&self, path: &Path, notes: &mut Notes) {
        if let Some(source) = self.sources.iter().find(|source| source.path == path) {
            editing::annotate(&source.text, DiceSyntax::new(self.dialect).0, notes);
        }
    }
}
