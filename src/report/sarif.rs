//! The `sarif` output format, version 2.1.0.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::ci::{fingerprints, full_text, path_in};
use super::github::LineHashes;
use super::manual;
use crate::diagnostic::{Diagnostic, Place, Rule, Safety, printable, tally};
use crate::source::{Source, Span};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub refuses a run with more results.
const MAX_RESULTS: usize = 25_000;
const MAX_RESULTS_SHOWN: usize = 5_000;
/// GitHub keeps no more places of one result, and refuses a run in which one has ten times as many.
const MAX_RELATED_LOCATIONS: usize = 100;

/// Braces and square brackets are markup in a SARIF message.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}").replace("](", "\\](")})
}

fn artifact(source: &Source, root: Option<&Path>) -> Value {
    let path = path_in(root, source).replace('\\', "/");
    let has_drive = matches!(path.as_bytes(), [_, b':', b'/', ..]);
    let scheme = if has_drive {
        "file:///"
    } else if path.starts_with('/') {
        "file://"
    } else {
        ""
    };
    let encode = |(at, byte): (usize, u8)| match byte {
        b':' if has_drive && at == 1 => ":".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    json!({"uri": format!("{scheme}{}", String::from_iter(path.bytes().enumerate().map(encode)))})
}

fn region(source: &Source, span: Span) -> Value {
    let (start, end) = (source.position(span.start), source.position(span.end));
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

fn physical(Place { source, span }: &Place, root: Option<&Path>) -> Value {
    json!({"artifactLocation": artifact(source, root), "region": region(source, *span)})
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": message(rule.summary),
        "fullDescription": message(rule.why),
        "help": {"text": format!("{} {}", rule.summary, rule.why), "markdown": manual::page(rule, 1)},
        "defaultConfiguration": {"level": rule.severity.word()},
    })
}

fn result(found: &Diagnostic, rule_index: usize, fingerprints: Value, root: Option<&Path>) -> Value {
    let source = &found.place.source;
    let related = found.related.iter().take(MAX_RELATED_LOCATIONS).zip(1..).map(|((place, label), id)| {
        json!({"id": id, "physicalLocation": physical(place, root), "message": message(&printable(label))})
    });
    let fixes = found.fix.iter().filter(|fix| !fix.edits.is_empty()).map(|fix| {
        let replacements = fix.edits.iter().map(|edit| json!({
            "deletedRegion": region(source, edit.span),
            "insertedContent": {"text": edit.text},
        }));
        json!({
            "description": {"text": if fix.safety == Safety::Safe { "Safe fix" } else { "Unsafe fix: a guess at what was meant" }},
            "artifactChanges": [{"artifactLocation": artifact(source, root), "replacements": Vec::from_iter(replacements)}],
        })
    });
    json!({
        "ruleId": found.rule.name,
        "ruleIndex": rule_index,
        "level": found.severity.word(),
        "message": message(&full_text(found)),
        "locations": [{"physicalLocation": physical(&found.place, root)}],
        "relatedLocations": Vec::from_iter(related),
        "fixes": Vec::from_iter(fixes),
        "partialFingerprints": fingerprints,
    })
}

/// Says which findings GitHub will not show, if any.
pub(super) fn left_out(diagnostics: &[&Diagnostic]) -> Option<String> {
    if diagnostics.len() <= MAX_RESULTS_SHOWN {
        return None;
    }
    let shown =
        format!("GitHub shows only the gravest {MAX_RESULTS_SHOWN} of the {} findings.", diagnostics.len());
    let mut sorted = diagnostics.to_vec();
    sorted.sort_by_key(|found| Reverse(found.severity));
    Some(match sorted.get(MAX_RESULTS..) {
        None | Some([]) => shown,
        Some(rest) => format!(
            "{shown} It takes at most {MAX_RESULTS}, so the report leaves out {}; `--output-format json` has them all.",
            tally(rest)
        ),
    })
}

pub(super) fn write(diagnostics: &[&Diagnostic], root: Option<&Path>, out: &mut dyn Write) -> io::Result<()> {
    // A fingerprint counts the earlier findings like it, so it is made before any is moved or left out.
    let mut results = Vec::from_iter(diagnostics.iter().zip(fingerprints(diagnostics, root)));
    results.sort_by_key(|(found, _)| Reverse(found.severity));
    results.truncate(MAX_RESULTS);
    let rules: BTreeMap<&str, &Rule> =
        results.iter().map(|(found, _)| (found.rule.name, found.rule)).collect();
    let names: Vec<&str> = rules.keys().copied().collect();
    let driver = json!({
        "name": "lorec",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Vec::from_iter(rules.into_values().map(descriptor)),
    });
    write!(
        out,
        "{{\"$schema\":\"{SCHEMA}\",\"version\":\"2.1.0\",\"runs\":[{{\"tool\":{{\"driver\":{driver}}},"
    )?;
    if let Some(text) = left_out(diagnostics) {
        let notification = json!({"level": "warning", "message": message(&text)});
        let invocation = json!({"executionSuccessful": true, "toolExecutionNotifications": [notification]});
        write!(out, "\n\"invocations\":[{invocation}],")?;
    }
    out.write_all(b"\n\"columnKind\":\"unicodeCodePoints\",\"newlineSequences\":[\"\\r\\n\",\"\\n\",\"\\r\"],\"results\":[")?;
    let mut line_hashes = foldhash::HashMap::default();
    for (index, (found, fingerprint)) in results.iter().enumerate() {
        let source = &found.place.source;
        let hashes: &LineHashes = line_hashes.entry(&source.path).or_insert_with(|| LineHashes::of(source));
        let fingerprints =
            json!({"lorec/v1": fingerprint, "primaryLocationLineHash": hashes.line(found.start().line)});
        let rule_index = names.binary_search(&found.rule.name).unwrap_or_default();
        write!(
            out,
            "{}\n  {}",
            if index == 0 { "" } else { "," },
            result(found, rule_index, fingerprints, root)
        )?;
    }
    out.write_all(b"\n]}]}\n")
}
