//! Definitions, references, renaming and searching.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types::{Location, Range, TextDocumentPositionParams, TextEdit};
use serde::Deserialize;
use serde_json::{Value, json};

use super::features::OBJECT_SYMBOL;
use super::session::Session;
use super::{Answer, Failure, positions};
use crate::diagnostic::{Place, counted};
use crate::driver::{Part, Run, Subject};
use crate::format::Refusal;
use crate::ir::links::{Symbol, SymbolId};
use crate::source::Source;

const MAX_MATCHES: usize = 500;
const MAX_MENTIONS_LISTED: usize = 5;

/// Where to look for the uses of a name.
#[derive(Clone, Copy)]
enum Reach {
    Context,
    WorkspaceFolder,
}

/// A place in a document, with the models that tell what stands there.
struct Cursor {
    run: Arc<Run>,
    path: PathBuf,
    source: Arc<Source>,
    offset: u32,
}

/// The symbol under the cursor.
struct Selection<'a> {
    part: &'a Part,
    id: SymbolId,
    symbol: &'a Symbol,
    range: Range,
}

impl Cursor {
    fn new(session: &mut Session, params: &TextDocumentPositionParams, reach: Reach) -> Option<Self> {
        let (path, source) = session.text_of(&params.text_document.uri)?;
        let run = match reach {
            Reach::Context => session.run_of(&path)?,
            Reach::WorkspaceFolder => session.run_around(&path)?,
        };
        Some(Self { run, path, offset: positions::offset(&source, params.position), source })
    }

    fn selection(&self) -> Option<Selection<'_>> {
        let part = self.run.parts.first()?;
        let links = part.model.links();
        let (span, id) = links.symbol_at(&self.path, self.offset)?;
        Some(Selection { part, id, symbol: &links[id], range: positions::range(&self.source, span) })
    }
}

impl Selection<'_> {
    fn places(&self, with_definition: bool) -> Vec<&Place> {
        let mut places = self.part.model.links().uses_of(self.id);
        if with_definition {
            places.insert(0, &self.symbol.place);
        }
        places
    }

    fn subject(&self) -> Subject<'_> {
        Subject { part: self.part, symbols: vec![self.id] }
    }
}

impl From<Refusal> for Failure {
    fn from(Refusal(reason): Refusal) -> Self {
        Self::refusal(reason)
    }
}

pub(super) fn definition(session: &mut Session, params: TextDocumentPositionParams) -> Answer {
    let cursor = Cursor::new(session, &params, Reach::Context);
    let Some(selection) = cursor.as_ref().and_then(Cursor::selection) else { return Ok(Value::Null) };
    Ok(json!([session.location(&selection.symbol.place)]))
}

#[derive(Deserialize)]
pub(super) struct ReferenceParams {
    #[serde(flatten)]
    at: TextDocumentPositionParams,
    #[serde(default)]
    context: ReferenceContext,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ReferenceContext {
    include_declaration: bool,
}

pub(super) fn references(session: &mut Session, params: ReferenceParams) -> Answer {
    let cursor = Cursor::new(session, &params.at, Reach::WorkspaceFolder);
    let Some(selection) = cursor.as_ref().and_then(Cursor::selection) else { return Ok(Value::Null) };
    let places = selection.places(params.context.include_declaration);
    Ok(places.into_iter().map(|place| json!(session.location(place))).collect())
}

pub(super) fn prepare_rename(session: &mut Session, params: TextDocumentPositionParams) -> Answer {
    let Some(cursor) = Cursor::new(session, &params, Reach::WorkspaceFolder) else { return Ok(Value::Null) };
    let Some(selection) = cursor.selection() else { return Ok(Value::Null) };
    selection.subject().check_renamable(&cursor.run)?;
    Ok(json!({"range": selection.range, "placeholder": selection.symbol.key}))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RenameParams {
    #[serde(flatten)]
    at: TextDocumentPositionParams,
    new_name: String,
}

pub(super) fn rename(session: &mut Session, params: RenameParams) -> Answer {
    let nothing = || Failure::refusal("there is no name here");
    let cursor = Cursor::new(session, &params.at, Reach::WorkspaceFolder).ok_or_else(nothing)?;
    let selection = cursor.selection().ok_or_else(nothing)?;
    let paths = session.paths_around(&cursor.path).ok_or_else(nothing)?;
    let project = session.project_for_requests(&paths, Some(selection.part.format));
    let renaming = project.rename(&cursor.run, &selection.subject(), &params.new_name)?;
    let mut changes: BTreeMap<String, Vec<TextEdit>> = BTreeMap::new();
    for (source, edits) in renaming.edits {
        for edit in edits {
            let Location { uri, range } = session.location(&Place::new(&source, edit.span));
            changes.entry(uri.0).or_default().push(TextEdit { range, new_text: edit.text });
        }
    }
    if !renaming.mentions.is_empty() {
        let line = |Place { source, span }: &Place| {
            format!("{}:{}", source.file_name(), source.line_number(span.start))
        };
        let lines = Vec::from_iter(renaming.mentions.iter().take(MAX_MENTIONS_LISTED).map(line));
        let count = counted(renaming.mentions.len(), "place");
        session
            .remarks
            .push(format!("The old name stays as prose in {count}, such as {}.", lines.join(", ")));
    }
    Ok(json!({"changes": changes}))
}

#[derive(Deserialize)]
pub(super) struct SearchParams {
    query: String,
}

pub(super) fn search(session: &mut Session, SearchParams { query }: SearchParams) -> Answer {
    let outside =
        session.documents.keys().filter(|path| !session.roots.iter().any(|root| path.starts_with(root)));
    let (paths, query) = (Vec::from_iter(session.roots.iter().chain(outside).cloned()), query.to_lowercase());
    let Some(run) = session.run(paths, None) else { return Ok(json!([])) };
    let (mut found, mut seen) = (Vec::new(), foldhash::HashSet::default());
    for (_, symbol) in run.parts.iter().flat_map(|part| part.model.links().symbols()) {
        let Place { source, span } = &symbol.place;
        if !span.is_empty()
            && symbol.key.to_lowercase().contains(&query)
            && seen.insert((&source.path, *span))
        {
            found.push(symbol);
        }
    }
    // The shortest names are the closest matches.
    found.sort_by_key(|symbol| symbol.key.len());
    let item = |symbol: &&Symbol| {
        json!({
            "name": symbol.key,
            "kind": OBJECT_SYMBOL,
            "containerName": symbol.noun,
            "location": session.location(&symbol.place),
        })
    };
    Ok(found.iter().take(MAX_MATCHES).map(item).collect())
}
