//! The `json` output format.

use std::io::{self, Write};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Place, Severity};
use crate::ir::envelope::SCHEMA_VERSION;

#[derive(JsonSchema)]
#[schemars(title = "lorec check --output-format json")]
#[expect(dead_code, reason = "only describes the document, which is written as a stream")]
struct Document<'a> {
    schema_version: u32,
    diagnostics: Vec<Finding<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Finding<'a> {
    rule: &'a str,
    severity: Severity,
    message: &'a str,
    #[serde(flatten)]
    range: FileRange<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    /// Other places that the finding is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related: Vec<Related<'a>>,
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

impl<'a> From<&'a Place> for FileRange<'a> {
    fn from(place: &'a Place) -> Self {
        let (start, end) = (place.source.position(place.span.start), place.source.position(place.span.end));
        Self {
            file: &place.source.name,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }
}

pub(super) fn write(diagnostics: &[&Diagnostic], out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{{\n  \"schema_version\": {SCHEMA_VERSION},\n  \"diagnostics\": [")?;
    let mut line = Vec::new();
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        let finding = Finding {
            rule: diagnostic.rule.name,
            severity: diagnostic.severity,
            message: &diagnostic.message,
            range: (&diagnostic.place).into(),
            label: diagnostic.label.as_deref(),
            note: diagnostic.note.as_deref(),
            help: diagnostic.help(),
            related: diagnostic
                .related
                .iter()
                .map(|(place, message)| Related { message, range: place.into() })
                .collect(),
        };
        line.clear();
        line.extend_from_slice(if index == 0 { b"\n    " } else { b",\n    " });
        serde_json::to_writer(&mut line, &finding)?;
        out.write_all(&line)?;
    }
    out.write_all(b"\n  ]\n}\n")
}

pub(crate) fn schema() -> serde_json::Value {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Document>().into()
}
