//! Quick fixes, fixing all, and formatting.

use gen_lsp_types::{Range, TextDocumentIdentifier, TextEdit, Uri};
use serde::Deserialize;
use serde_json::{Value, json};

use super::diagnostics::to_protocol;
use super::session::Session;
use super::{Answer, DocumentParams, positions};
use crate::diagnostic::{Diagnostic, Edit, Fix, Quoted, Safety};
use crate::source::Span;

pub(super) const FIX_ALL: &str = "source.fixAll";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ActionParams {
    text_document: TextDocumentIdentifier,
    range: Range,
    #[serde(default)]
    context: Context,
}

#[derive(Default, Deserialize)]
struct Context {
    only: Option<Vec<String>>,
}

fn changes(uri: &Uri, edits: Vec<TextEdit>) -> Value {
    json!({"changes": {&uri.0: edits}})
}

fn title(found: &Diagnostic, fix: &Fix) -> String {
    match &fix.edits[..] {
        [Edit { text, .. }] if text.is_empty() => format!("Delete it ({})", found.rule.name),
        [Edit { text, span }] if span.is_empty() => format!("Insert {}", Quoted(text.trim_end())),
        [Edit { text, .. }] if text == "\t" => "Replace the spaces with a tab".to_owned(),
        [Edit { text, .. }] => format!("Replace with {}", Quoted(text)),
        _ => format!("Fix {}", found.rule.name),
    }
}

/// One edit that covers all that differs.
fn difference(old: &str, new: &str) -> Edit {
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
    };
    // From the start of a line, since a position cannot lie between CR and LF.
    let start = old[..shared(&mut old.chars().zip(new.chars()))].rfind('\n').map_or(0, |at| at + 1);
    let end = shared(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
    let end = end - usize::from(old[old.len() - end..].starts_with('\n'));
    Edit { span: Span::from(start..old.len() - end), text: new[start..new.len() - end].to_owned() }
}

pub(super) fn code_actions(session: &Session, params: ActionParams) -> Answer {
    let Some((path, document)) = session.document(&params.text_document.uri) else { return Ok(Value::Null) };
    let is_wanted =
        |kind: &str| {
            params.context.only.as_ref().is_none_or(|only| {
                only.iter().any(|wanted| kind.starts_with(wanted) || wanted.starts_with(kind))
            })
        };
    let is_on_these_lines = |found: &&Diagnostic| {
        (params.range.start.line..=params.range.end.line).contains(&(found.start().line - 1))
    };
    let mut actions = Vec::new();
    if is_wanted("quickfix") {
        for found in document.diagnostics.iter().filter(is_on_these_lines) {
            let Some(fix) = &found.fix else { continue };
            actions.push(json!({
                "title": title(found, fix),
                "kind": "quickfix",
                "diagnostics": [to_protocol(session, found)],
                "isPreferred": fix.safety == Safety::Safe,
                "edit": changes(&document.uri, positions::text_edits(&found.place.source, &fix.edits)),
            }));
        }
    }
    // Editors ask at every move of the cursor, and fixing all costs several checks.
    let is_worth_it = params.context.only.is_some() || !actions.is_empty();
    if is_wanted(FIX_ALL)
        && is_worth_it
        && document.diagnostics.iter().any(|found| found.fix_safety() == Some(Safety::Safe))
    {
        let fixed = session.project_of(&path).fix(Safety::Safe, |report| {
            report.diagnostics().iter().filter(|found| found.place.source.path == path).collect()
        });
        actions.extend(fixed.iter().flat_map(|fixed| &fixed.changes).map(|change| {
            let edits = positions::text_edits(&change.old, [&difference(&change.old.text, &change.text)]);
            json!({"title": "Make all the safe fixes", "kind": FIX_ALL, "edit": changes(&document.uri, edits)})
        }));
    }
    Ok(actions.into())
}

pub(super) fn format(session: &Session, params: DocumentParams) -> Answer {
    let Some((path, _)) = session.document(&params.text_document.uri) else { return Ok(Value::Null) };
    let tidied = session.project_of(&path).tidy().map(|(tidied, _)| tidied).unwrap_or_default();
    let own = tidied.iter().filter(|(source, _)| source.path == path);
    Ok(json!(Vec::from_iter(own.flat_map(|(source, edits)| positions::text_edits(source, edits)))))
}
