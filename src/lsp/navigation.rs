//! Definitions, references, renaming and searching.

use std::collections::BTreeMap;
use std::sync::Arc;

use gen_lsp_types::{Location, TextDocumentPositionParams, TextEdit};
use serde::Deserialize;
use serde_json::{Value, json};

use super::features::OBJECT_SYMBOL;
use super::session::Session;
use super::{Answer, Failure, positions};
use crate::diagnostic::{Place, Quoted};
use crate::format::Format;
use crate::format::editing::{Index, Standing, Symbol};
use crate::formats::FORMATS;
use crate::source::{Source, Span};

const MAX_MATCHES: usize = 500;

/// The symbol under the cursor.
struct Target {
    format: &'static dyn Format,
    index: Arc<Index>,
    position: usize,
    source: Arc<Source>,
    span: Span,
}

impl Target {
    fn find(session: &mut Session, params: &TextDocumentPositionParams, is_wide: bool) -> Option<Self> {
        let (path, source) = session
            .document(&params.text_document.uri)
            .map(|(path, document)| (path, Arc::clone(&document.source)))?;
        let (format, index) = session.index_around(&path, is_wide)?;
        let (span, position) = index.at(&path, positions::offset(&source, params.position))?;
        Some(Self { format, index, position, source, span })
    }

    fn symbol(&self) -> Option<&Symbol> {
        self.index.symbols.get(self.position)
    }

    fn places(&self, with_definition: bool) -> impl Iterator<Item = &Place> {
        let mentions =
            self.index.mentions.iter().filter(|(_, symbol)| *symbol == self.position).map(|(place, _)| place);
        self.symbol().filter(|_| with_definition).map(|symbol| &symbol.place).into_iter().chain(mentions)
    }

    fn renamable(&self) -> Result<&Symbol, Failure> {
        self.symbol()
            .filter(|symbol| symbol.standing == Standing::Named)
            .ok_or_else(|| Failure::refusal("this cannot be renamed"))
    }
}

pub(super) fn definition(session: &mut Session, params: TextDocumentPositionParams) -> Answer {
    let target = Target::find(session, &params, false);
    Ok(json!(target.as_ref().and_then(Target::symbol).map(|symbol| [session.location(&symbol.place)])))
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
    let target = Target::find(session, &params.at, true);
    Ok(json!(target.map(|target| {
        Vec::from_iter(target.places(params.context.include_declaration).map(|place| session.location(place)))
    })))
}

pub(super) fn prepare_rename(session: &mut Session, params: TextDocumentPositionParams) -> Answer {
    let Some(target) = Target::find(session, &params, false) else { return Ok(Value::Null) };
    Ok(
        json!({"range": positions::range(&target.source, target.span), "placeholder": target.renamable()?.name}),
    )
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RenameParams {
    #[serde(flatten)]
    at: TextDocumentPositionParams,
    new_name: String,
}

pub(super) fn rename(session: &mut Session, params: RenameParams) -> Answer {
    let target =
        Target::find(session, &params.at, true).ok_or_else(|| Failure::refusal("there is no name here"))?;
    let (symbol, name) = (target.renamable()?, params.new_name.trim());
    if let Some(reserved) =
        name.matches(|c: char| c.is_control() || target.format.reserved().contains(c)).next()
    {
        return Err(Failure::refusal(format!("a name cannot hold {}", Quoted(reserved))));
    } else if name.is_empty() || name.starts_with(target.format.comment_marks()) {
        return Err(Failure::refusal("a name cannot be empty, or begin as a comment does"));
    }
    let is_namesake = |other: &&Symbol| {
        !std::ptr::eq(*other, symbol) && other.kind == symbol.kind && other.name.eq_ignore_ascii_case(name)
    };
    if let Some(other) = target.index.symbols.iter().find(is_namesake) {
        return Err(Failure::refusal(format!(
            "{} has the {} {} already",
            other.place.source.file_name(),
            other.kind,
            Quoted(&other.name)
        )));
    }
    let mut changes: BTreeMap<String, Vec<TextEdit>> = BTreeMap::new();
    for Location { uri, range } in target.places(true).map(|place| session.location(place)) {
        changes.entry(uri.0).or_default().push(TextEdit { range, new_text: name.to_owned() });
    }
    for edits in changes.values_mut() {
        edits.sort_by_key(|edit| edit.range.start);
        edits.dedup();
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
    let indexes: Vec<Arc<Index>> =
        FORMATS.iter().map(|&format| session.index(format, paths.clone())).collect();
    let symbols =
        indexes.iter().flat_map(|index| &index.symbols).filter(|symbol| !symbol.place.span.is_empty());
    let mut found: Vec<&Symbol> =
        symbols.filter(|symbol| symbol.name.to_lowercase().contains(&query)).collect();
    // The shortest names are the closest matches.
    found.sort_by_key(|symbol| symbol.name.len());
    let item = |symbol: &&Symbol| {
        json!({
            "name": symbol.name,
            "kind": OBJECT_SYMBOL,
            "containerName": symbol.kind,
            "location": session.location(&symbol.place),
        })
    };
    Ok(found.iter().take(MAX_MATCHES).map(item).collect())
}
