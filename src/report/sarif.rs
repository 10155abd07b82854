//! The `sarif` output format, version 2.1.0.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::ci::{fingerprints, full_text};
use super::manual;
use crate::diagnostic::{Diagnostic, Place, Rule, Safety, printable};
use crate::source::{Source, Span};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// Braces and square brackets are markup in a SARIF message.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}").replace("](", "\\](")})
}

fn artifact(source: &Source) -> Value {
    let path = source.name.replace('\\', "/");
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

fn physical(Place { source, span }: &Place) -> Value {
    json!({"artifactLocation": artifact(source), "region": region(source, *span)})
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

fn result(found: &Diagnostic, rule_index: usize, fingerprint: &str) -> Value {
    let source = &found.place.source;
    let related = found.related.iter().zip(1..).map(|((place, label), id)| {
        json!({"id": id, "physicalLocation": physical(place), "message": message(&printable(label))})
    });
    let fixes = found.fix.iter().filter(|fix| !fix.edits.is_empty()).map(|fix| {
        let replacements = fix.edits.iter().map(|edit| json!({
            "deletedRegion": region(source, edit.span),
            "insertedContent": {"text": edit.text},
        }));
        json!({
            "description": {"text": if fix.safety == Safety::Safe { "Safe fix" } else { "Unsafe fix: a guess at what was meant" }},
            "artifactChanges": [{"artifactLocation": artifact(source), "replacements": Vec::from_iter(replacements)}],
        })
    });
    json!({
        "ruleId": found.rule.name,
        "ruleIndex": rule_index,
        "level": found.severity.word(),
        "message": message(&full_text(found)),
        "locations": [{"physicalLocation": physical(&found.place)}],
        "relatedLocations": Vec::from_iter(related),
        "fixes": Vec::from_iter(fixes),
        "partialFingerprints": {"lorec/v1": fingerprint},
    })
}

pub(super) fn write(diagnostics: &[&Diagnostic], out: &mut dyn Write) -> io::Result<()> {
    let rules: BTreeMap<&str, &Rule> =
        diagnostics.iter().map(|found| (found.rule.name, found.rule)).collect();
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
    out.write_all(b"\n\"columnKind\":\"unicodeCodePoints\",\"newlineSequences\":[\"\\r\\n\",\"\\n\",\"\\r\"],\"results\":[")?;
    for (index, (found, fingerprint)) in diagnostics.iter().zip(fingerprints(diagnostics)).enumerate() {
        let rule_index = names.binary_search(&found.rule.name).unwrap_or_default();
        write!(out, "{}\n  {}", if index == 0 { "" } else { "," }, result(found, rule_index, &fingerprint))?;
    }
    out.write_all(b"\n]}]}\n")
}
