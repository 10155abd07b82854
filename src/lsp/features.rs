//! What is asked about one document: its outline, completions, hovers, tokens and hints.

use std::sync::Arc;

use gen_lsp_types::{Range, TextDocumentIdentifier, TextDocumentPositionParams};
use serde::Deserialize;
use serde_json::{Value, json};

use super::positions;
use super::session::Session;
use super::{Answer, DocumentParams};
use crate::format::editing::{Candidate, Class, Completion, Heading, Notes};
use crate::source::{Source, Span, utf16_length};

/// The protocol's `SymbolKind.Object`.
pub(super) const OBJECT_SYMBOL: u32 = 19;
const MAX_CANDIDATES: usize = 5000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RangeParams {
    text_document: TextDocumentIdentifier,
    range: Option<Range>,
}

fn notes(session: &mut Session, params: &RangeParams) -> Option<(Arc<Source>, Notes)> {
    let (path, source) = session.text_of(&params.text_document.uri)?;
    let within = params.range.map_or(Span::whole(&source.text), |range| positions::span(&source, range));
    let notes = match session.run_of(&path).as_ref().and_then(|run| run.parts.first()) {
        Some(part) => part.annotate(&path, within),
        None => Notes::default(),
    };
    Some((source, notes))
}

pub(super) fn outline(session: &mut Session, DocumentParams { text_document }: DocumentParams) -> Answer {
    let Some((source, notes)) = notes(session, &RangeParams { text_document, range: None }) else {
        return Ok(Value::Null);
    };
    let symbol = |Heading { kind, name, name_span, extent }: &Heading| {
        let whole = Span::new(extent.start.min(name_span.start), extent.end.max(name_span.end));
        json!({
            "name": name, "detail": kind, "kind": OBJECT_SYMBOL,
            "range": positions::range(&source, whole), "selectionRange": positions::range(&source, *name_span),
        })
    };
    Ok(notes.outline.iter().filter(|heading| !heading.name.trim().is_empty()).map(symbol).collect())
}

pub(super) fn hints(session: &mut Session, params: RangeParams) -> Answer {
    let Some((source, notes)) = notes(session, &params) else { return Ok(Value::Null) };
    let hint = |(offset, label): &(u32, String)| {
        let is_before_a_value = label.ends_with(':');
        json!({
            "position": positions::position(&source, *offset),
            "label": label,
            "paddingLeft": !is_before_a_value,
            "paddingRight": is_before_a_value,
        })
    };
    Ok(notes.hints.iter().filter(|(offset, _)| notes.wants(Span::at(*offset))).map(hint).collect())
}

/// Each token is placed relative to the one before, and may not cross a line end or overlap another.
pub(super) fn tokens(session: &mut Session, params: RangeParams) -> Answer {
    let Some((source, mut notes)) = notes(session, &params) else { return Ok(Value::Null) };
    notes.tokens.sort_by_key(|(span, _)| *span);
    let (mut data, mut last, mut last_line) = (Vec::new(), Span::at(0), 1);
    for &(span, class) in notes.tokens.iter().filter(|(span, _)| notes.wants(*span)) {
        if span.start < last.end {
            continue;
        }
        let parts =
            crate::syntax::physical_lines(span.of(&source.text)).map(|line| line.content.shifted(span.start));
        for part in parts.filter(|part| !part.is_empty()) {
            let line = source.line_number(part.start);
            let from = if line == last_line { last.start } else { source.line_around(part.start).start };
            let [gap, length] =
                [Span::new(from, part.start), part].map(|span| utf16_length(span.of(&source.text)));
            data.extend([line - last_line, gap, length, class as u32, 0]);
            (last, last_line) = (part, line);
        }
    }
    Ok(json!({"data": data}))
}

pub(super) fn complete(session: &mut Session, params: TextDocumentPositionParams) -> Answer {
    let Some((path, source)) = session.text_of(&params.text_document.uri) else { return Ok(Value::Null) };
    let (run, offset) = (session.run_of(&path), positions::offset(&source, params.position));
    let completion =
        run.and_then(|run| session.project_of(&path).complete(run.parts.first()?, &path, offset));
    let Some(Completion { span, candidates }) = completion else {
        return Ok(json!({"isIncomplete": false, "items": []}));
    };
    let is_incomplete = candidates.len() > MAX_CANDIDATES;
    let (typed, range) = (span.of(&source.text).to_lowercase(), positions::range(&source, span));
    let item = |Candidate { text, class, detail }: &Candidate| {
        // The protocol's `CompletionItemKind`: property, keyword, file and reference.
        let kind = match class {
            Class::Property => 10,
            Class::Keyword => 14,
            Class::String => 17,
            _ => 18,
        };
        json!({"label": text, "kind": kind, "detail": detail, "textEdit": {"range": range, "newText": text}})
    };
    let fitting = candidates
        .iter()
        .filter(|candidate| !is_incomplete || candidate.text.to_lowercase().contains(&typed));
    Ok(
        json!({"isIncomplete": is_incomplete, "items": Vec::from_iter(fitting.take(MAX_CANDIDATES).map(item))}),
    )
}

/// In plain text, because names and descriptions are users' text.
pub(super) fn hover(session: &mut Session, params: TextDocumentPositionParams) -> Answer {
    let Some((path, source)) = session.text_of(&params.text_document.uri) else { return Ok(Value::Null) };
    let run = session.run_of(&path);
    let Some(part) = run.as_ref().and_then(|run| run.parts.first()) else { return Ok(Value::Null) };
    let offset = positions::offset(&source, params.position);
    let Some((span, value)) = part.hover(&path, offset) else { return Ok(Value::Null) };
    Ok(json!({"contents": {"kind": "plaintext", "value": value}, "range": positions::range(&source, span)}))
}
