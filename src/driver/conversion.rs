//! Writes the models as one JSON document.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use super::catalog::{Catalog, Entry};
use super::{Part, Report, Run};
use crate::format::HistoryStep;
use crate::format::compendium::{Compendium, Licence};
use crate::ir::envelope::{
    EntityHead, EntityLinks, FileHead, Origin, ReferencedSymbol, ResolvedReference, SCHEMA_VERSION, Step,
};
use crate::ir::links::Target;
use crate::ir::{Fields, write_array};
use crate::source::{Source, paths};

/// Enough to keep every core busy, and few enough that the document is never held whole.
const ENTITIES_AT_ONCE: usize = 4096;
const FILES_AT_ONCE: usize = 128;

/// Converted data, and the diagnostics found on the way.
pub struct Conversion {
    pub(crate) run: Run,
    document: Document,
}

#[derive(Clone, Copy)]
pub(super) enum Document {
    Normalized,
    Lossless,
}

impl Conversion {
    pub(super) fn new(run: Run, document: Document) -> Self {
        Self { run, document }
    }

    /// The same findings that a check gives. The JSON holds whatever was understood despite them.
    pub fn report(&self) -> &Report {
        &self.run.report
    }

    /// The files whose paths JSON and tables cannot show as they are.
    pub(crate) fn sources_with_odd_names(&self) -> impl Iterator<Item = &Source> {
        let root = self.run.common_folder();
        let sources = self.run.parts.iter().flat_map(|part| part.model.checked());
        sources.map(|source| &**source).filter(move |source| odd_path(root, source).is_some())
    }

    /// `None` if no input is of a format that has one.
    pub(crate) fn compendium(&self) -> Option<Compendium> {
        let (mut compendium, mut has_any) = (Compendium::default(), false);
        for part in &self.run.parts {
            has_any |= part.model.fill_compendium(self.run.common_folder(), &mut compendium);
        }
        compendium.sort();
        has_any.then_some(compendium)
    }

    pub(crate) fn licences(&self) -> Vec<Licence> {
        let mut licences = Vec::from_iter(self.run.parts.iter().flat_map(|part| part.model.licences()));
        licences.sort();
        licences.dedup();
        licences
    }

    pub(crate) fn omissions(&self) -> impl Iterator<Item = String> {
        self.run.parts.iter().filter_map(|part| part.model.omission())
    }

    /// Writes the document with a line for each entity or record, which keeps diffs small.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{{\n  \"schema_version\": {SCHEMA_VERSION}")?;
        match self.document {
            Document::Lossless => self.write_files(out, "files")?,
            Document::Normalized => {
                let catalog = Catalog::new(&self.run);
                write_member(out, "entities", catalog.entities(), ENTITIES_AT_ONCE, |entry| {
                    entity_json(&catalog, entry).map(Some)
                })?;
                self.write_files(out, "sources")?;
                write_member(out, "symbols", catalog.other_symbols(), ENTITIES_AT_ONCE, |entry| {
                    symbol_json(&catalog, entry).map(Some)
                })?;
            }
        }
        out.write_all(b"\n}\n")
    }

    fn write_files(&self, out: &mut dyn Write, key: &str) -> io::Result<()> {
        let root = self.run.common_folder();
        let mut files: Vec<(&Part, usize, &Source)> = Vec::new();
        for part in &self.run.parts {
            files.extend(
                part.model.checked().iter().enumerate().map(|(file, source)| (part, file, &**source)),
            );
        }
        write_member(out, key, &files, FILES_AT_ONCE, |&(part, file, source)| {
            let body = match self.document {
                Document::Normalized => part.model.outline_json(file)?,
                Document::Lossless => part.model.lossless_json(file)?,
            };
            let Some(body) = body else { return Ok(None) };
            let head = FileHead {
                path: paths::relative(root, &source.path).into(),
                path_bytes: match self.document {
                    Document::Lossless if cfg!(unix) => odd_path(root, source).map(hex::encode),
                    _ => None,
                },
                format: part.format.name().into(),
            };
            Ok(Some(Fields::merged(&[Fields::compact(&head)?, body])))
        })
    }
}

/// The bytes of a file's path from `root`, if they are not Unicode.
fn odd_path<'a>(root: &Path, source: &'a Source) -> Option<&'a [u8]> {
    let path = source.path.strip_prefix(root).ok()?.as_os_str();
    if path.to_str().is_some() { None } else { Some(path.as_encoded_bytes()) }
}

/// Writes one array of the document. `json` gives `None` for an item that is left out.
fn write_member<T: Sync>(
    out: &mut dyn Write,
    key: &str,
    items: &[T],
    at_once: usize,
    json: impl Fn(&T) -> serde_json::Result<Option<Fields>> + Sync,
) -> io::Result<()> {
    write!(out, ",\n  \"{key}\": ")?;
    let objects = items.chunks(at_once).flat_map(|chunk| chunk.par_iter().map(&json).collect::<Vec<_>>());
    write_array(out, "  ", objects.filter_map(Result::transpose), |object, out| {
        out.write_all(object?.as_bytes())
    })
}

pub(super) fn entity_json(catalog: &Catalog, entry: &Entry) -> serde_json::Result<Fields> {
    let model = &entry.part.model;
    let step = |HistoryStep { action, source, line }| Step {
        action,
        file: paths::relative(catalog.root, &source.path),
        line,
    };
    let history = model.history(entry.symbol_id).into_iter().map(step).collect();
    let (file, line) = catalog.place(entry);
    let head = EntityHead {
        format: entry.part.format.name().into(),
        source: Origin { file: file.into(), line, history },
    };
    let links = EntityLinks { id: &entry.id, references: distinct_references(catalog, entry) };
    Ok(Fields::merged(&[
        Fields::compact(&head)?,
        model.entity_json(entry.symbol_id)?,
        Fields::compact(&links)?,
    ]))
}

fn distinct_references<'a>(catalog: &'a Catalog, entry: &'a Entry) -> Vec<ResolvedReference<'a>> {
    let mut seen = foldhash::HashSet::default();
    let mut references = Vec::with_capacity(entry.references.len());
    for reference in &entry.references {
        if seen.insert((reference.field, &reference.name, reference.kind, reference.target)) {
            let target = catalog.target(entry, reference);
            references.push(ResolvedReference {
                field: reference.field,
                name: &reference.name,
                kind: target.map_or(reference.kind, |target| target.symbol.kind),
                id: target.map(|target| target.id.as_str()),
                builtin: reference.target == Target::BuiltIn,
                missing: reference.target == Target::Missing,
            });
        }
    }
    references
}

fn symbol_json(catalog: &Catalog, entry: &Entry) -> serde_json::Result<Fields> {
    let (symbol, (file, line)) = (entry.symbol, catalog.place(entry));
    Fields::compact(&ReferencedSymbol {
        format: entry.part.format.name(),
        id: &entry.id,
        kind: symbol.kind,
        category: &symbol.category,
        key: &symbol.key,
        name: &symbol.name,
        source: Origin { file: file.into(), line, history: Vec::new() },
    })
}
