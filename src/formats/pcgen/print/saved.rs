//! The lines of a saved character, apart from their source.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::TEXT;
use crate::diagnostic::Findings;
use crate::formats::pcgen::ir::saved::{Content, Element, SavedCharacter};
use crate::formats::pcgen::lower::saved::lower;
use crate::ir::layout::Pieces;
use crate::ir::{ReadRecord, Text, TextSyntax};
use crate::source::{Source, TextPolicy};

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "record", rename_all = "snake_case")]
#[schemars(rename = "PcgenSavedRecord")]
pub(crate) enum SavedRecord {
    Blank,
    Comment { text: Text },
    Elements { elements: Vec<SavedElement> },
    Unparsed { text: Text },
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenSavedElement")]
pub(crate) struct SavedElement {
    tag: Text,
    /// As it is written, with entities such as `&pipe;`.
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    value: Text,
    /// What stands in brackets, in place of a value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    elements: Vec<SavedElement>,
}

impl SavedCharacter {
    pub fn records(&self) -> Vec<ReadRecord<SavedRecord>> {
        let text = &self.source.text;
        let mut records = Vec::with_capacity(self.lines.len());
        for line in &self.lines {
            let record = match &line.content {
                Content::Blank => SavedRecord::Blank,
                Content::Comment(span) => SavedRecord::Comment { text: span.of(text).into() },
                Content::Elements(elements) => SavedRecord::Elements { elements: detached(elements, text) },
                Content::Unparsed(span) => SavedRecord::Unparsed { text: span.of(text).into() },
            };
            records.push(ReadRecord { record, span: line.span });
        }
        records
    }

    /// Without blank lines and comments.
    pub fn meaningful_records(&self) -> Vec<SavedRecord> {
        let records = self.records().into_iter().map(|read| read.record);
        records.filter(|record| !matches!(record, SavedRecord::Blank | SavedRecord::Comment { .. })).collect()
    }
}

pub(crate) fn printed_line(record: &SavedRecord) -> String {
    let mut pieces = Pieces::default();
    SavedSyntax.print(record, &mut pieces);
    pieces.canonical()
}

fn detached(elements: &[Element], text: &str) -> Vec<SavedElement> {
    let detach = |element: &Element| SavedElement {
        tag: element.tag.of(text).into(),
        value: element.value.of(text).into(),
        elements: detached(&element.children, text),
    };
    elements.iter().map(detach).collect()
}

pub(crate) struct SavedSyntax;

impl TextSyntax for SavedSyntax {
    type Record = SavedRecord;

    fn policy(&self) -> TextPolicy {
        TEXT
    }

    fn line_end(&self) -> &'static str {
        "\n"
    }

    fn read(&self, source: &Arc<Source>) -> Vec<ReadRecord<SavedRecord>> {
        lower(source, &mut Findings::default()).records()
    }

    fn print<'a>(&self, record: &'a SavedRecord, out: &mut Pieces<'a>) {
        match record {
            SavedRecord::Blank => {}
            SavedRecord::Comment { text } => _ = out.mark("# ").text(&**text),
            SavedRecord::Elements { elements } => print_elements(elements, out),
            SavedRecord::Unparsed { text } => _ = out.text(&**text),
        }
    }
}

fn print_elements<'a>(elements: &'a [SavedElement], out: &mut Pieces<'a>) {
    out.separated("|", elements, |element, out| {
        out.text(&*element.tag).mark(":").text(&*element.value);
        if !element.elements.is_empty() {
            out.mark("[");
            print_elements(&element.elements, out);
            out.mark("]");
        }
    });
}
