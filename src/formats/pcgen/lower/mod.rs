//! From lines and fields to the IR, reporting whatever one file can show.

pub(crate) mod characters;
mod encoding;
mod field;
mod head;
mod mode;
pub(crate) mod modernise;
mod quotes;
pub(crate) mod saved;
mod slips;
mod spaces;
mod table;
mod unknown;
pub(crate) mod value;

use std::sync::Arc;

pub(crate) use field::{MISPLACED_TAG, REPEATED_TAG, tag_in};
pub(crate) use head::{BAD_LINE, context_opened_by};
pub(crate) use quotes::has_spreadsheet_quotes;

use crate::diagnostic::{Findings, Reporter, Rule, Severity};
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::tags::checks;
use crate::formats::pcgen::ir::{Field, File, Head, Line};
use crate::formats::pcgen::lower::value::Reader;
use crate::formats::pcgen::rules::examples::gear;
use crate::formats::pcgen::rules::modes;
use crate::formats::pcgen::syntax::lines;
use crate::source::{Source, Span};

pub(crate) const RULES: &[&Rule] = &[
    &MERGE_MARKER,
    &TAB_LED_LINE,
    &encoding::INVALID_UTF,
    &encoding::BYTE_ORDER_MARK,
    &quotes::SPREADSHEET_QUOTES,
    &head::BAD_LINE,
    &head::MISSPELT_EDIT,
    &spaces::SPACES_FOR_TAB,
    &field::MISPLACED_TAG,
    &field::REPEATED_TAG,
    &modernise::DEPRECATED_SYNTAX,
    &value::formula::FORMULA_SYNTAX,
    &value::formula::UNKNOWN_FUNCTION,
    &checks::SHIFTED_BONUS,
    &checks::DROPPED_TRAILER,
    &checks::UNMEETABLE_COUNT,
    &checks::UNBALANCED_BRACKETS,
    &checks::MISSING_ARGUMENT,
    &checks::CIRCULAR_BONUS,
    &slips::TAG_IN_VALUE,
    &characters::DAMAGED_TEXT,
];

pub(crate) static MERGE_MARKER: Rule = Rule {
    name: "merge-marker",
    severity: Severity::Error,
    summary: "A merge conflict was left in a file.",
    why: "Any line is a valid name, so PCGen makes objects of the markers and loads both sides.",
    bad: gear!("<<<<<<< ours\nOar\n=======\nPole\n>>>>>>> theirs\n"),
    good: gear!("# =======\nOar\n"),
};

pub(crate) static TAB_LED_LINE: Rule = Rule {
    name: "tab-led-line",
    severity: Severity::Warning,
    summary: "A line begins with a tab.",
    why: "It continues the line before only if PCGen's multi-line option is on. By default it is a new object, \
          named after its first field. `--pcgen-multi-line` reads files as that option does.",
    bad: gear!("Oar\tCOST:2\n\tWT:3\n"),
    good: gear!("Oar\tCOST:2\n\t\t\n"),
};

/// With `joins_lines`, a line of an object file that begins with a tab continues the line before.
pub(crate) fn lower(
    source: &Arc<Source>,
    kind: FileKind,
    joins_lines: bool,
    findings: &mut Findings,
) -> File {
    lower_lines(source, kind, joins_lines, false, findings)
}

/// With `keeps_quotes`, a spreadsheet's quotes are part of the text, as they are for PCGen.
pub(crate) fn lower_lines(
    source: &Arc<Source>,
    kind: FileKind,
    joins_lines: bool,
    keeps_quotes: bool,
    findings: &mut Findings,
) -> File {
    let tree = lines::parse(&source.text, joins_lines && kind.holds_objects());
    let mut lowering = Lowering::new(source, kind, tree.field_count(), findings);
    encoding::check(&mut lowering.reporter);
    characters::check(&mut lowering.reporter);
    let lines = if !keeps_quotes && quotes::check(&tree, kind, &mut lowering.reporter) {
        tree.lines().map(|(span, cells)| lowering.quoted_line(span, cells)).collect()
    } else {
        tree.lines().map(|(span, fields)| lowering.line(span, fields)).collect()
    };
    lowering.finish_table();
    let file = lowering.finish(lines);
    modes::check_file(&file, findings);
    file
}

/// A field that a user typed, as a file of its own. The error says what is wrong with it.
pub(crate) fn lone_field(text: &str, kind: FileKind) -> Result<File, String> {
    let source = Arc::new(Source::detached("", text.to_owned()));
    let mut findings = Findings::default();
    let mut lowering = Lowering::new(&source, kind, 1, &mut findings);
    lowering.fields(&[Span::whole(text)], Head::Fields, kind.context());
    let file = lowering.finish(Vec::new());
    let fault = findings.iter().find(|found| found.severity == Severity::Error);
    fault.map_or(Ok(file), |found| Err(found.message.to_string()))
}

struct Lowering<'a> {
    kind: FileKind,
    text: &'a str,
    reporter: Reporter<'a>,
    reader: Reader<'a>,
    fields: Vec<Field>,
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

impl<'a> Lowering<'a> {
    fn new(source: &'a Arc<Source>, kind: FileKind, fields: usize, findings: &'a mut Findings) -> Self {
        Self {
            kind,
            text: &source.text,
            reporter: Reporter { source, findings },
            reader: Reader::new(&source.text),
            fields: Vec::with_capacity(fields),
            opened: head::Opened::default(),
            table: table::Table::default(),
        }
    }

    fn finish(mut self, lines: Vec<Line>) -> File {
        self.fields.shrink_to_fit();
        self.reader.uses.shrink_to_fit();
        File::new(self.reporter.source, self.kind, lines, self.fields, self.reader.uses)
    }

    fn line(&mut self, span: Span, fields: &[Span]) -> Line {
        let first_field = self.fields.len() as u32;
        let (head, context) = self.content(span, fields);
        Line { span, head, context, fields: first_field..self.fields.len() as u32 }
    }

    fn quoted_line(&mut self, span: Span, cells: &[Span]) -> Line {
        let fields =
            Vec::from_iter(cells.iter().map(|&cell| quotes::inside(cell, self.text).unwrap_or(cell)));
        // An opening quote does not indent the line.
        let opens_with_quote = span.of(self.text).starts_with('"') && fields.first() != cells.first();
        Line { span, ..self.line(Span::new(span.start + u32::from(opens_with_quote), span.end), &fields) }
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
