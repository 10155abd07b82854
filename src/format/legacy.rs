//! Wraps a format that still answers in JSON, until it has a model of its own.

#![allow(dead_code, reason = "each format that gets a model leaves more of this unused")]

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use serde_json::Value;

use super::editing::{Completion, Notes};
use super::model::{Entity, Loaded, Model};
use super::{FileEdits, HistoryStep, Job, table};
use crate::diagnostic::{Edit, Findings, Place};
use crate::ir::links::{self, Links, Reference, SymbolId, Target};
use crate::ir::{Fields, Fragment, RebuildError, Text};
use crate::source::{Source, Span};

pub(crate) trait Legacy: Editing {
    fn compile(&self, job: &Job, goal: Goal) -> serde_json::Result<Compiled>;

    /// An entity of normalized JSON as lines for a person, in the format's own notation.
    fn describe(&self, entity: Fragment) -> Result<Vec<String>, RebuildError>;

    /// What tells an entity from the others of its kind, in any version of the data.
    fn identify(&self, entity: &Value) -> String {
        entity.get("name").and_then(Value::as_str).unwrap_or_default().to_owned()
    }

    /// Lines that are equal exactly when two entities mean the same.
    fn comparable(&self, entity: Fragment) -> Result<Vec<String>, RebuildError> {
        self.describe(entity)
    }

    /// The same for what a file holds beside its entities.
    fn describe_source(&self, outline: Fragment) -> Result<Vec<String>, RebuildError> {
        Ok(Row::of(&outline.parse()?).lines())
    }

    fn tabulate(&self, entity: Fragment) -> Result<Row, RebuildError> {
        Ok(Row::of(&entity.parse()?))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Goal {
    #[default]
    Diagnostics,
    Normalized,
    Lossless,
    Tidy,
    Editor,
}

pub(crate) fn load(format: &'static dyn Legacy, job: &Job) -> Loaded {
    let compile = |goal| format.compile(job, goal).unwrap_or_default();
    let is_for_editor = job.options.goal == Goal::Editor;
    let mut compiled = compile(if is_for_editor { Goal::Diagnostics } else { job.options.goal });
    let mut index = None;
    if is_for_editor {
        compiled.entities = compile(Goal::Normalized).entities;
        format.index(job, index.insert(Index::default()));
    }
    let findings = std::mem::take(&mut compiled.findings);
    let files = compiled.files.iter().enumerate().map(|(at, file)| (file.source.path.clone(), at)).collect();
    Loaded { model: Box::new(Wrapped { format, compiled, files, index, linked: OnceLock::new() }), findings }
}

struct Wrapped {
    format: &'static dyn Legacy,
    compiled: Compiled,
    files: HashMap<PathBuf, usize>,
    index: Option<Index>,
    linked: OnceLock<(Links, Vec<Entity>)>,
}

fn fragment(fields: &Fields) -> Result<Fragment<'_>, RebuildError> {
    Fragment::whole(fields.as_str())
}

impl Wrapped {
    fn linked(&self) -> &(Links, Vec<Entity>) {
        self.linked.get_or_init(|| match &self.index {
            Some(index) => (Self::link_index(index), Vec::new()),
            None => self.link_entities(),
        })
    }

    fn link_index(index: &Index) -> Links {
        let mut links = Links::default();
        let mut ids = Vec::new();
        for Symbol { kind, name, place, standing } in &index.symbols {
            ids.push(links.define(links::Symbol {
                kind,
                noun: kind,
                category: Text::default(),
                key: name.clone(),
                name: name.clone(),
                place: place.clone(),
                can_rename: *standing == Standing::Named,
            }));
        }
        for (place, symbol) in &index.mentions {
            let target = ids.get(*symbol).map_or(Target::Missing, |&id| Target::Resolved(id));
            let (field, name, place) = (Text::default(), Text::default(), place.clone());
            links.references.push(Reference { from: None, field, kind: "", name, place, target });
        }
        links
    }

    fn link_entities(&self) -> (Links, Vec<Entity>) {
        let (mut links, mut entities, mut rows) = (Links::default(), Vec::new(), Vec::new());
        let (mut ids, mut kinds) = (HashMap::default(), HashMap::<String, &'static str>::default());
        let mut kind_of =
            |kind: &str| *kinds.entry(kind.to_owned()).or_insert_with(|| kind.to_owned().leak());
        for entity in &self.compiled.entities {
            let row =
                fragment(&entity.fields).and_then(|json| self.format.tabulate(json)).unwrap_or_default();
            let [kind, name, category] =
                ["kind", "name", "category"].map(|key| row.text(key).unwrap_or_default());
            let (kind, key) = (kind_of(kind), row.text("key").unwrap_or(name));
            let symbol = links.define(links::Symbol {
                kind,
                noun: kind,
                category: category.into(),
                key: key.into(),
                name: name.into(),
                place: Place::new(&entity.source, entity.source.line(entity.line).unwrap_or_default()),
                can_rename: false,
            });
            for category in [category, ""] {
                ids.entry((kind, category.to_lowercase(), key.to_lowercase())).or_insert(symbol);
            }
            entities.push(Entity { symbol, source: Arc::clone(&entity.source), line: entity.line });
            rows.push(row.links);
        }
        for (entity, own) in entities.iter().zip(rows) {
            for link in own {
                let kind = kind_of(&link.kind);
                let target = ids.get(&(kind, link.category.to_lowercase(), link.name.to_lowercase()));
                links.references.push(Reference {
                    from: Some(entity.symbol),
                    field: link.field.as_str().into(),
                    kind,
                    name: link.name.as_str().into(),
                    place: Place::new(&entity.source, Span::at(0)),
                    target: target.map_or(Target::Missing, |&id| Target::Resolved(id)),
                });
            }
        }
        (links, entities)
    }

    fn entity(&self, symbol: SymbolId) -> Option<&ExportedEntity> {
        let entities = &self.compiled.entities;
        if self.index.is_none() {
            return entities.get(symbol.index());
        }
        let place = &self.links()[symbol].place;
        let line = place.source.line_number(place.span.start);
        let is_there = |source: &Source, at: u32| at == line && source.path == place.source.path;
        let defined = entities.iter().find(|entity| is_there(&entity.source, entity.line));
        defined.or_else(|| {
            entities.iter().find(|entity| entity.history.iter().any(|step| is_there(&step.source, step.line)))
        })
    }

    fn ask<T: Default>(&self, symbol: SymbolId, question: impl Fn(Fragment) -> Result<T, RebuildError>) -> T {
        let answer = self.entity(symbol).map(|entity| fragment(&entity.fields).and_then(question));
        answer.and_then(Result::ok).unwrap_or_default()
    }

    fn file(&self, file: usize) -> Option<&Fields> {
        let at = self.files.get(&self.compiled.checked.get(file)?.path)?;
        Some(&self.compiled.files.get(*at)?.fields)
    }
}

impl Model for Wrapped {
    fn checked(&self) -> &[Arc<Source>] {
        &self.compiled.checked
    }

    fn context(&self) -> &[PathBuf] {
        &self.compiled.context
    }

    fn links(&self) -> &Links {
        &self.linked().0
    }

    fn entities(&self) -> &[Entity] {
        &self.linked().1
    }

    fn history(&self, symbol: SymbolId) -> Vec<HistoryStep> {
        let steps = self.entity(symbol).into_iter().flat_map(|entity| &entity.history);
        steps.map(|step| HistoryStep { source: Arc::clone(&step.source), ..*step }).collect()
    }

    fn identity(&self, symbol: SymbolId) -> String {
        self.ask(symbol, |json| Ok(self.format.identify(&json.parse()?)))
    }

    fn describe(&self, symbol: SymbolId) -> Vec<String> {
        self.ask(symbol, |json| self.format.describe(json))
    }

    fn comparable(&self, symbol: SymbolId) -> Vec<String> {
        self.ask(symbol, |json| self.format.comparable(json))
    }

    fn row(&self, symbol: SymbolId) -> table::Row {
        let mut row = table::Row::default();
        for (name, value) in self.ask(symbol, |json| self.format.tabulate(json)).cells {
            row.add(&name, &value);
        }
        row
    }

    fn entity_json(&self, symbol: SymbolId) -> serde_json::Result<Fields> {
        self.entity(symbol).map_or_else(|| Fields::compact(&()), |entity| Ok(entity.fields.clone()))
    }

    fn outline_json(&self, file: usize) -> serde_json::Result<Option<Fields>> {
        Ok(self.file(file).cloned())
    }

    fn comparable_outline(&self, file: usize) -> Vec<String> {
        let lines = |fields| fragment(fields).and_then(|json| self.format.describe_source(json)).ok();
        self.file(file).and_then(lines).unwrap_or_default()
    }

    fn lossless_json(&self, file: usize) -> serde_json::Result<Option<Fields>> {
        Ok(self.file(file).cloned())
    }

    fn tidy(&self) -> Vec<FileEdits> {
        self.compiled.tidied.clone()
    }

    /// The driver asks [`Editing`] in its place.
    fn annotate(&self, _path: &Path, _notes: &mut Notes) {}
}

#[derive(Debug, Default)]
pub(crate) struct Compiled {
    pub findings: Findings,
    /// The files reported on. Others may have been read as context.
    pub checked: Vec<Arc<Source>>,
    /// The genres, campaigns or projects that were loaded as context for an input.
    pub context: Vec<PathBuf>,
    /// Outlines or lossless files, as the goal asks.
    pub files: Vec<ExportedFile>,
    pub entities: Vec<ExportedEntity>,
    pub tidied: Vec<FileEdits>,
}

impl Compiled {
    pub fn add_edits(&mut self, source: &Arc<Source>, goal: Goal, edits: impl FnOnce() -> Vec<Edit>) {
        self.tidied.extend((goal == Goal::Tidy).then(|| (Arc::clone(source), edits())));
    }

    /// Counts a file as checked, and adds what the goal asks of it. Entities come with their lines.
    pub fn add_file<E: Serialize>(
        &mut self,
        source: &Arc<Source>,
        goal: Goal,
        lossless: impl FnOnce() -> serde_json::Result<Fields>,
        outline: &impl Serialize,
        entities: impl IntoIterator<Item = (u32, E)>,
    ) -> serde_json::Result<()> {
        self.checked.push(Arc::clone(source));
        let fields = match goal {
            Goal::Diagnostics | Goal::Tidy | Goal::Editor => return Ok(()),
            Goal::Lossless => lossless()?,
            Goal::Normalized => {
                for (line, entity) in entities {
                    let fields = Fields::compact(&entity)?;
                    self.entities.push(ExportedEntity {
                        source: Arc::clone(source),
                        line,
                        history: Vec::new(),
                        fields,
                    });
                }
                Fields::compact(outline)?
            }
        };
        self.files.push(ExportedFile { source: Arc::clone(source), fields });
        Ok(())
    }
}

impl FromIterator<Compiled> for Compiled {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for mut part in parts {
            all.findings.append(part.findings);
            all.checked.append(&mut part.checked);
            all.context.append(&mut part.context);
            all.tidied.append(&mut part.tidied);
            all.files.append(&mut part.files);
            all.entities.append(&mut part.entities);
        }
        all
    }
}

#[derive(Debug)]
pub(crate) struct ExportedFile {
    pub source: Arc<Source>,
    pub fields: Fields,
}

#[derive(Debug)]
pub(crate) struct ExportedEntity {
    pub source: Arc<Source>,
    pub line: u32,
    /// Empty if its definition is all there is to it.
    pub history: Vec<HistoryStep>,
    pub fields: Fields,
}

pub(crate) trait Editing: Sync {
    /// Describes the job's one input.
    fn annotate(&self, job: &Job, notes: &mut Notes) -> Option<()>;

    /// Adds the definitions in the inputs and their context, and every use of them.
    fn index(&self, _job: &Job, _index: &mut Index) {}

    /// What can be written at this offset of the job's one input.
    fn complete(&self, _job: &Job, _offset: u32) -> Option<Completion> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It has a name, which can be changed.
    Named,
    /// A file, a flag or a number, which can only be gone to.
    Fixed,
}

#[derive(Debug)]
pub(crate) struct Symbol {
    pub kind: &'static str,
    pub name: Text,
    /// Of the text that uses of it repeat.
    pub place: Place,
    pub standing: Standing,
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    pub symbols: Vec<Symbol>,
    /// Each with the position of its symbol.
    pub mentions: Vec<(Place, usize)>,
    /// A file that loads in several campaigns or genres is indexed in each.
    known: HashMap<(usize, Span), usize>,
    mentioned: HashSet<(usize, Span, usize)>,
    files: HashMap<std::path::PathBuf, usize>,
}

impl Index {
    pub fn define(&mut self, kind: &'static str, name: &str, place: Place, standing: Standing) -> usize {
        *self.known.entry((Arc::as_ptr(&place.source).addr(), place.span)).or_insert_with(|| {
            self.symbols.push(Symbol { kind, name: name.into(), place, standing });
            self.symbols.len() - 1
        })
    }

    pub fn mention(&mut self, source: &Arc<Source>, span: Span, symbol: usize) {
        let is_definition = self
            .symbols
            .get(symbol)
            .is_some_and(|own| own.place.span == span && Arc::ptr_eq(&own.place.source, source));
        if !is_definition && self.mentioned.insert((Arc::as_ptr(source).addr(), span, symbol)) {
            self.mentions.push((Place::new(source, span), symbol));
        }
    }

    pub fn mention_file(&mut self, source: &Arc<Source>, span: Span, path: &Path, job: &Job) {
        let define = |index: &mut Self| {
            let file = job.workspace.placeholder(path);
            index.define("file", file.file_name(), Place::new(&file, Span::at(0)), Standing::Fixed)
        };
        let symbol = self.files.get(path).copied().unwrap_or_else(|| define(self));
        self.files.insert(path.to_owned(), symbol);
        self.mention(source, span, symbol);
    }
}

#[derive(Debug, Default)]
pub(crate) struct Row {
    /// Each is a number, a text or a truth value.
    pub cells: Vec<(String, Value)>,
    pub links: Vec<Link>,
}

/// A name by which an entity refers to another.
#[derive(Debug)]
pub(crate) struct Link {
    pub field: String,
    /// Empty if it is not known.
    pub kind: String,
    /// Where a kind has several sets of names.
    pub category: String,
    pub name: String,
}

impl Link {
    pub fn new(field: &str, kind: &str, name: &str) -> Self {
        Self {
            field: field.to_owned(),
            kind: kind.to_owned(),
            category: String::new(),
            name: name.to_owned(),
        }
    }
}

impl Row {
    /// A column for each member of nested objects, named by its path. A list stays JSON.
    pub fn of(entity: &Value) -> Self {
        let mut row = Self::default();
        row.add("", entity);
        row
    }

    pub fn lines(&self) -> Vec<String> {
        let line = |(name, value): &(String, Value)| {
            format!("{name}: {}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        self.cells.iter().map(line).collect()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.cells.iter().find(|(own, _)| own == name)?.1.as_str()
    }

    fn add(&mut self, name: &str, value: &Value) {
        match value {
            Value::Null => {}
            Value::Array(items) if items.is_empty() => {}
            Value::Array(_) => self.cells.push((name.to_owned(), value.to_string().into())),
            Value::Object(members) => {
                members.iter().for_each(|(key, member)| {
                    self.add(format!("{name}_{key}").trim_start_matches('_'), member)
                });
            }
            _ => self.cells.push((name.to_owned(), value.clone())),
        }
    }
}
