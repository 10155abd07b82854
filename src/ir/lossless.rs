//! A text file as typed records, and the checked way back to bytes.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::layout::{self, Pieces};
use crate::diagnostic::Quoted;
use crate::source::{Source, Span, Storage, TextPolicy};
use crate::syntax::Joined;

/// What a kind of text file supplies to get lossless JSON and rebuilding.
pub(crate) trait TextSyntax {
    type Record: PartialEq;

    fn policy(&self) -> TextPolicy;

    /// For records that have no layout, in a file where no other record shows the line end.
    fn line_end(&self) -> &'static str;

    /// Records that cover the text exactly.
    fn read(&self, source: &Arc<Source>) -> Vec<ReadRecord<Self::Record>>;

    /// The record without its line end.
    fn print<'a>(&self, record: &'a Self::Record, pieces: &mut Pieces<'a>);

    /// Whether `fmt` leaves it as it is written, as it does a comment.
    fn is_verbatim(&self, _record: &Self::Record) -> bool {
        false
    }

    /// The continuation marks inside one record's span.
    fn continuations(&self, _text: &str, _span: Span) -> Vec<Span> {
        Vec::new()
    }
}

#[derive(Debug)]
pub(crate) struct ReadRecord<R> {
    pub record: R,
    /// With the line end.
    pub span: Span,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "FileOf{R}")]
pub(crate) struct TextFile<R> {
    #[serde(flatten)]
    pub storage: Storage,
    pub records: Vec<RecordWithLayout<R>>,
}

// The name in the schema is the released one.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Laid{R}")]
pub(crate) struct RecordWithLayout<R> {
    #[serde(flatten)]
    pub record: R,
    /// The record's text, with a hole in braces for each value. Leave it out for canonical layout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<String>,
}

#[derive(Debug)]
pub(crate) struct WriteError {
    /// The index of the record at fault.
    pub record: Option<usize>,
    pub reason: String,
}

impl<'a, R> TextFile<&'a R> {
    pub fn capture(
        syntax: &impl TextSyntax<Record = R>,
        source: &Source,
        records: &'a [ReadRecord<R>],
    ) -> Self {
        let with_layout = |read: &'a ReadRecord<R>| {
            let mut pieces = Pieces::default();
            syntax.print(&read.record, &mut pieces);
            let joined = Joined::new(&source.text, read.span, &syntax.continuations(&source.text, read.span));
            RecordWithLayout {
                record: &read.record,
                layout: Some(layout::capture(&pieces, &source.text, read.span, &joined)),
            }
        };
        Self { storage: source.storage.clone(), records: records.iter().map(with_layout).collect() }
    }
}

impl<R> TextFile<R> {
    /// Converts each record and keeps its layout. The error says why one cannot be converted.
    pub fn try_map<T>(self, convert: impl Fn(R) -> Result<T, String>) -> Result<TextFile<T>, WriteError> {
        let mut records = Vec::with_capacity(self.records.len());
        for (index, RecordWithLayout { record, layout }) in self.records.into_iter().enumerate() {
            let record = convert(record).map_err(|reason| WriteError { record: Some(index), reason })?;
            records.push(RecordWithLayout { record, layout });
        }
        Ok(TextFile { storage: self.storage, records })
    }

    pub fn canonical(storage: Storage, records: impl IntoIterator<Item = R>) -> Self {
        Self {
            storage,
            records: records.into_iter().map(|record| RecordWithLayout { record, layout: None }).collect(),
        }
    }
}

impl<R: PartialEq> TextFile<R> {
    /// Prints the file and reads it back, so that no value is ever written with another meaning. A record
    /// that no longer fits its layout gets the canonical one. If that fails too, the format cannot hold it.
    pub fn write(&self, syntax: &impl TextSyntax<Record = R>) -> Result<Vec<u8>, WriteError> {
        let mut layouts: Vec<Option<&str>> =
            self.records.iter().map(|stored| stored.layout.as_deref()).collect();
        let mut draft = self.draft(syntax, &layouts);
        let mut misread = self.misread(syntax, &draft);
        if !misread.is_empty() {
            for &index in &misread {
                if let Some(layout) = layouts.get_mut(index) {
                    *layout = None;
                }
            }
            draft = self.draft(syntax, &layouts);
            misread = self.misread(syntax, &draft);
        }
        let text = &draft.source.text;
        if let Some(&index) = misread.first() {
            let printed = draft.spans.get(index).map_or("", |span| span.of(text).trim());
            let reason =
                format!("the format cannot hold it: {} would be read as something else", Quoted(printed));
            return Err(WriteError { record: Some(index), reason });
        }
        self.storage.encode(text, syntax.policy().end_mark).map_err(|error| WriteError {
            record: error
                .offset()
                .map(|offset| draft.spans.partition_point(|span| span.end as usize <= offset)),
            reason: error.to_string(),
        })
    }

    fn draft(&self, syntax: &impl TextSyntax<Record = R>, layouts: &[Option<&str>]) -> Draft {
        let own_line_end = |layout: &str| ["\r\n", "\n", "\r"].into_iter().find(|end| layout.ends_with(end));
        let line_end = self.records.iter().find_map(|stored| own_line_end(stored.layout.as_deref()?));
        let line_end = line_end.unwrap_or(syntax.line_end());
        let (mut text, mut spans) = (String::new(), Vec::with_capacity(layouts.len()));
        for (index, (stored, layout)) in self.records.iter().zip(layouts).enumerate() {
            let start = text.len();
            let mut pieces = Pieces::default();
            syntax.print(&stored.record, &mut pieces);
            let filled = layout.and_then(|layout| layout::fill(layout, &pieces));
            let is_last = index + 1 == layouts.len();
            let needs_line_end =
                filled.as_ref().is_none_or(|filled| !is_last && !filled.ends_with(['\r', '\n']));
            text.push_str(&filled.unwrap_or_else(|| pieces.canonical()));
            if needs_line_end {
                text.push_str(line_end);
            }
            spans.push(Span::from(start..text.len()));
        }
        Draft { source: Arc::new(Source::detached("", text)), spans }
    }

    fn misread(&self, syntax: &impl TextSyntax<Record = R>, draft: &Draft) -> Vec<usize> {
        let read = syntax.read(&draft.source);
        let is_read_back = |stored: &RecordWithLayout<R>, span: &Span| {
            let found =
                read.binary_search_by_key(span, |read| read.span).ok().and_then(|index| read.get(index));
            found.is_some_and(|found| found.record == stored.record)
        };
        let records = self.records.iter().zip(&draft.spans).enumerate();
        records.filter(|(_, (stored, span))| !is_read_back(stored, span)).map(|(index, _)| index).collect()
    }
}

struct Draft {
    source: Arc<Source>,
    /// One for each record.
    spans: Vec<Span>,
}
