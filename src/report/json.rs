//! The `json` output format.

use std::borrow::Cow;
use std::io::{self, Write};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, LoadResult, Safety, Severity, Verdict};
use crate::format::output::write_element;
use crate::ir::envelope::SCHEMA_VERSION;
use crate::ir::write_array;
use crate::source::{Encoding, Source, Span};

#[derive(JsonSchema)]
#[schemars(title = "lorec check --output-format json")]
#[expect(dead_code, reason = "only describes the document, which is written as a stream")]
struct Document<'a> {
    schema_version: u32,
    diagnostics: Vec<Finding<'a>>,
    /// Whether the original program would load each campaign.
    campaigns: Vec<Campaign<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Campaign<'a> {
    name: &'a str,
    file: &'a str,
    verdict: LoadResult,
    /// False if something that it builds on was not at hand, which may hide further errors.
    complete: bool,
}

#[derive(Serialize, JsonSchema)]
struct Finding<'a> {
    rule: &'a str,
    severity: Severity,
    message: Cow<'a, str>,
    #[serde(flatten)]
    range: FileRange<'a>,
    /// The original program gives up here, and loads nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    aborts_load: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    /// Other places that the finding is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related: Vec<Related<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Fix<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Fix<'a> {
    safety: Safety,
    edits: Vec<Edit<'a>>,
    /// The file is to be saved in this encoding, without a byte-order mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<Encoding>,
}

/// Replaces the range with the text.
#[derive(Serialize, JsonSchema)]
struct Edit<'a> {
    text: &'a str,
    #[serde(flatten)]
    range: FileRange<'a>,
}

#[derive(Serialize, JsonSchema)]
struct Related<'a> {
    message: &'a str,
    #[serde(flatten)]
    range: FileRange<'a>,
}

/// Lines and columns count from 1, columns in characters. The end is just past the text.
#[derive(Serialize, JsonSchema)]
struct FileRange<'a> {
    file: &'a str,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

impl<'a> FileRange<'a> {
    fn new(source: &'a Source, span: Span) -> Self {
        let (start, end) = (source.position(span.start), source.position(span.end));
        Self {
            file: &source.name,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }
}

pub(super) fn write(
    diagnostics: &[&Diagnostic],
    verdicts: &[Verdict],
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, "{{\n  \"schema_version\": {SCHEMA_VERSION},\n  \"diagnostics\": ")?;
    write_array(out, "  ", diagnostics, |diagnostic, out| {
        let finding = Finding {
            rule: diagnostic.rule.name,
            severity: diagnostic.severity,
            message: diagnostic.headline(),
            range: FileRange::new(&diagnostic.place.source, diagnostic.place.span),
            aborts_load: diagnostic.aborts_load,
            label: diagnostic.label.as_deref(),
            note: diagnostic.note.as_deref(),
            help: diagnostic.help(),
            related: diagnostic
                .related
                .iter()
                .map(|(place, message)| Related { message, range: FileRange::new(&place.source, place.span) })
                .collect(),
            fix: diagnostic.fix.as_ref().map(|fix| Fix {
                safety: fix.safety,
                edits: Vec::from_iter(fix.edits.iter().map(|edit| Edit {
                    text: &edit.text,
                    range: FileRange::new(&diagnostic.place.source, edit.span),
                })),
                encoding: fix.encoding,
            }),
        };
        write_element(&finding, out)
    })?;
    out.write_all(b",\n  \"campaigns\": ")?;
    write_array(out, "  ", verdicts, |verdict, out| {
        let campaign = Campaign {
            name: &verdict.name,
            file: &verdict.source.name,
            verdict: verdict.result,
            complete: verdict.is_complete,
        };
        write_element(&campaign, out)
    })?;
    out.write_all(b"\n}\n")
}

pub(crate) fn schema() -> serde_json::Value {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Document>().into()
}
