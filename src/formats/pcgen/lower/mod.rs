//! From lines and fields to the IR, reporting whatever one file can show.

mod field;
mod head;
mod table;

use std::sync::Arc;

pub(super) use field::tag_in;
pub(super) use head::context_opened_by;

use super::ir::{Field, File, Head, Line};
use super::kind::{Context, FileKind};
use super::rules::files::{self, MERGE_MARKER, TAB_LED_LINE};
use super::syntax::lines;
use super::value::Reader;
use crate::diagnostic::{Findings, Reporter};
use crate::source::{Source, Span};

/// With `joins_lines`, a line of an object file that begins with a tab continues the line before.
pub(super) fn lower(
    source: &Arc<Source>,
    kind: FileKind,
    joins_lines: bool,
    findings: &mut Findings,
) -> File {
    let text = source.text.as_str();
    let tree = lines::parse(text, joins_lines && kind.holds_objects());
    let mut lowering = Lowering {
        kind,
        text,
        reporter: Reporter { source, findings },
        reader: Reader::new(text),
        fields: Vec::with_capacity(tree.field_count()),
        mentions_eqvars: memchr::memmem::find(text.as_bytes(), b"EQVAR").is_some(),
        opened: head::Opened::default(),
        table: table::Table::default(),
    };
    files::check_encoding(&mut lowering.reporter);
    let lines = tree.lines().map(|(span, fields)| lowering.line(span, fields)).collect();
    lowering.finish_table();
    let Lowering { mut fields, reader: Reader { mut uses, .. }, .. } = lowering;
    fields.shrink_to_fit();
    uses.shrink_to_fit();
    File { source: Arc::clone(source), kind, lines, fields, uses }
}

struct Lowering<'a> {
    kind: FileKind,
    text: &'a str,
    reporter: Reporter<'a>,
    reader: Reader<'a>,
    fields: Vec<Field>,
    mentions_eqvars: bool,
    opened: head::Opened,
    table: table::Table,
}

/// Without what Java calls white space, which is every character up to the blank.
fn trimmed(span: Span, text: &str) -> Span {
    let bytes = text.as_bytes().get(span.range()).unwrap_or_default();
    let start = bytes.iter().position(|&byte| byte > b' ').unwrap_or(bytes.len());
    let end = bytes.iter().rposition(|&byte| byte > b' ').map_or(start, |last| last + 1);
    Span::from(start..end).shifted(span.start)
}

impl Lowering<'_> {
    fn line(&mut self, span: Span, fields: &[Span]) -> Line {
        let (first_field, first_use) = (self.fields.len() as u32, self.reader.uses.len() as u32);
        let (head, context) = self.content(span, fields);
        Line {
            span,
            head,
            context,
            fields: first_field..self.fields.len() as u32,
            uses: first_use..self.reader.uses.len() as u32,
        }
    }

    fn content(&mut self, line: Span, fields: &[Span]) -> (Head, Context) {
        let whole = fields
            .first()
            .zip(fields.last())
            .map_or(Span::at(line.start), |(first, last)| trimmed(first.to(*last), self.text));
        let (text, is_indented) = (whole.of(self.text), whole.start > line.start);
        let comments_need_column_one = self.kind.holds_objects() || self.kind == FileKind::Variable;
        let head = if text.is_empty() {
            Head::Blank
        } else if text.starts_with('#') && !(is_indented && comments_need_column_one) {
            Head::Comment(trimmed(Span::new(whole.start + 1, whole.end), self.text))
        } else if self.is_merge_marker(whole) {
            Head::Unparsed(whole)
        } else if self.kind.holds_objects() && line.of(self.text).starts_with('\t') {
            self.reporter
                .add(
                    &TAB_LED_LINE,
                    Span::new(line.start, whole.start),
                    "this line begins with a tab, so its first field is taken as the name of a new object",
                )
                .with_help(
                    "join it to the line before, or pass `--pcgen-multi-line` if PCGen's multi-line option \
                     is on",
                );
            Head::Unparsed(Span::new(line.start, whole.end))
        } else if self.kind == FileKind::DataTable {
            self.table_row(whole)
        } else if self.kind == FileKind::Campaign {
            // A tab is part of the value here.
            self.fields(&[whole], Head::Fields, Context::Campaign);
            return (Head::Fields, Context::Campaign);
        } else {
            return self.headed_line(whole, fields);
        };
        (head, Context::Unchecked)
    }

    /// One conflict is reported once, where it opens.
    fn is_merge_marker(&mut self, line: Span) -> bool {
        let text = line.of(self.text);
        if text.starts_with("<<<<<<<") || text.starts_with(">>>>>>>") && !self.opened.conflict {
            self.reporter
                .add(&MERGE_MARKER, line, "a merge conflict was left in the file")
                .with_help("resolve it, and delete the marker lines");
        }
        let is_marker = ["<<<<<<<", ">>>>>>>"].iter().any(|mark| text.starts_with(mark))
            || self.opened.conflict && ["=======", "|||||||"].iter().any(|mark| text.starts_with(mark));
        self.opened.conflict = if is_marker { !text.starts_with('>') } else { self.opened.conflict };
        is_marker
    }
}
