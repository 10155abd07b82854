//! The lines of `RACE.PRN` and `CLASS.PRN`.

use std::sync::Arc;

use logos::Logos;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::cgu::TEXT;
use crate::ir::layout::Pieces;
use crate::ir::{ReadRecord, Text, TextSyntax};
use crate::source::{Source, Span, TextPolicy};
use crate::syntax::{self, generated_parser};

generated_parser!(grammar, "cgu/descriptions");

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    #[regex(r"~[ \t]*[0-9][^\r\n]*", allow_greedy = true, priority = 9)]
    Marker,
    #[regex(r"[^\r\n]+", allow_greedy = true)]
    Text,
    #[regex(r"\r\n|\r|\n")]
    LineEnd,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Text;
}

/// Spans of lines, with their line ends.
#[derive(Default)]
pub(crate) struct Document {
    pub preamble: Vec<Span>,
    pub entries: Vec<Entry>,
}

pub(crate) struct Entry {
    pub marker: Span,
    pub lines: Vec<Span>,
}

impl Document {
    pub fn parse(text: &str) -> Self {
        grammar::FileParser::new().parse(syntax::line_tokens(text, Token::LineEnd)).unwrap_or_default()
    }
}

impl Entry {
    /// The number, and whatever follows it on the line.
    pub fn read_marker<'t>(&self, text: &'t str) -> (u32, &'t str) {
        let rest = self.marker.of(text).trim_start_matches(['~', ' ', '\t']);
        let (digits, heading) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        (digits.parse().unwrap_or(u32::MAX), heading.trim())
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "record", rename_all = "snake_case")]
#[schemars(rename = "CguDescriptionRecord")]
pub(crate) enum DescriptionRecord {
    Marker {
        number: u32,
        #[serde(default, skip_serializing_if = "Text::is_empty")]
        heading: Text,
    },
    Text {
        text: Text,
    },
}

pub(crate) struct DescriptionSyntax;

impl TextSyntax for DescriptionSyntax {
    type Record = DescriptionRecord;

    fn policy(&self) -> TextPolicy {
        TEXT
    }

    fn line_end(&self) -> &'static str {
        "\r\n"
    }

    fn read(&self, source: &Arc<Source>) -> Vec<ReadRecord<DescriptionRecord>> {
        let (document, text) = (Document::parse(&source.text), source.text.as_str());
        let line = |&span: &Span| ReadRecord {
            record: DescriptionRecord::Text { text: span.of(text).trim_end().into() },
            span,
        };
        let mut records: Vec<_> = document.preamble.iter().map(line).collect();
        for entry in &document.entries {
            let (number, heading) = entry.read_marker(text);
            records.push(ReadRecord {
                record: DescriptionRecord::Marker { number, heading: heading.into() },
                span: entry.marker,
            });
            records.extend(entry.lines.iter().map(line));
        }
        records
    }

    fn print<'a>(&self, record: &'a DescriptionRecord, out: &mut Pieces<'a>) {
        match record {
            DescriptionRecord::Text { text } => {
                out.text(&**text);
            }
            DescriptionRecord::Marker { number, heading } => {
                out.mark("~").number(*number);
                if !heading.is_empty() {
                    out.mark(" ").text(&**heading);
                }
            }
        }
    }
}
