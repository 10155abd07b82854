//! What is asked about one document: its outline, completions, hovers, tokens and hints.

use gen_lsp_types::{Range, TextDocumentIdentifier, TextDocumentPositionParams};
use serde::Deserialize;
use serde_json::{Value, json};

use super::positions::{self, utf16_length};
use super::session::Session;
use super::{Answer, DocumentParams};
use crate::diagnostic::printable;
use crate::format::editing::{Candidate, Class, Completion, Heading, Notes, Standing};
use crate::source::{Source, Span};

/// The protocol's `SymbolKind.Object`.
pub(super) const OBJECT_SYMBOL: u32 = 19;
const MAX_CANDIDATES: usize = 5000;
const MAX_SUMMARY_LINES: usize = 30;
const MAX_SUMMARY_WIDTH: usize = 160;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RangeParams {
    text_document: TextDocumentIdentifier,
    range: Option<Range>,
}

fn notes<'s>(session: &'s Session, params: &RangeParams) -> Option<(&'s Source, Notes)> {
    let (path, document) = session.document(&params.text_document.uri)?;
    let within = params
        .range
        .map_or(Span::whole(&document.source.text), |range| positions::span(&document.source, range));
    Some((&document.source, session.project_of(&path).annotate(within)))
}

pub(super) fn outline(session: &Session, DocumentParams { text_document }: DocumentParams) -> Answer {
    let Some((source, notes)) = notes(session, &RangeParams { text_document, range: None }) else {
        return Ok(Value::Null);
    };
    let symbol = |Heading { kind, name, name_span, extent }: &Heading| {
        let whole = Span::new(extent.start.min(name_span.start), extent.end.max(name_span.end));
        json!({
            "name": name, "detail": kind, "kind": OBJECT_SYMBOL,
            "range": positions::range(source, whole), "selectionRange": positions::range(source, *name_span),
        })
    };
    Ok(notes.outline.iter().filter(|heading| !heading.name.trim().is_empty()).map(symbol).collect())
}

pub(super) fn hints(session: &Session, params: RangeParams) -> Answer {
    let Some((source, notes)) = notes(session, &params) else { return Ok(Value::Null) };
    let hint = |(offset, label): &(u32, String)| {
        let is_before_a_value = label.ends_with(':');
        json!({
            "position": positions::position(source, *offset),
            "label": label,
            "paddingLeft": !is_before_a_value,
            "paddingRight": is_before_a_value,
        })
    };
    Ok(notes.hints.iter().filter(|(offset, _)| notes.wants(Span::at(*offset))).map(hint).collect())
}

/// Each token is placed relative to the one before, and may not cross a line end or overlap another.
pub(super) fn tokens(session: &Session, params: RangeParams) -> Answer {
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

pub(super) fn complete(session: &Session, params: TextDocumentPositionParams) -> Answer {
    let Some((path, document)) = session.document(&params.text_document.uri) else { return Ok(Value::Null) };
    let Some(Completion { span, mut candidates }) =
        session.project_of(&path).complete(positions::offset(&document.source, params.position))
    else {
        return Ok(json!({"isIncomplete": false, "items": []}));
    };
    candidates.sort_by(|a, b| a.text.cmp(&b.text));
    candidates.dedup_by(|a, b| a.text == b.text);
    let is_incomplete = candidates.len() > MAX_CANDIDATES;
    let (typed, range) =
        (span.of(&document.source.text).to_lowercase(), positions::range(&document.source, span));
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
    let Some((path, source)) =
        session.document(&params.text_document.uri).map(|(path, document)| (path, document.source.clone()))
    else {
        return Ok(Value::Null);
    };
    let offset = positions::offset(&source, params.position);
    let mut parts = Vec::new();
    if let Some((_, index)) = session.index_around(&path, false)
        && let Some((span, symbol)) =
            index.at(&path, offset).and_then(|(span, at)| Some((span, index.symbols.get(at)?)))
        && symbol.standing == Standing::Named
    {
        let summary = session
            .project(&[path.clone(), symbol.place.source.path.clone()])
            .summary(&symbol.place)
            .unwrap_or_default();
        let clipped = summary.iter().take(MAX_SUMMARY_LINES).map(|line| {
            format!("\n  {}", String::from_iter(printable(line).chars().take(MAX_SUMMARY_WIDTH)))
        });
        parts.push((span, format!("{} {}{}", symbol.kind, symbol.name, String::from_iter(clipped))));
    }
    parts.extend(
        session
            .project_of(&path)
            .annotate(Span::at(offset))
            .explanations
            .into_iter()
            .min_by_key(|(span, _)| (span.end == offset, span.len())),
    );
    let Some(&(span, _)) = parts.first() else { return Ok(Value::Null) };
    let value = Vec::from_iter(parts.into_iter().map(|(_, text)| text)).join("\n\n");
    Ok(json!({"contents": {"kind": "plaintext", "value": value}, "range": positions::range(&source, span)}))
}
