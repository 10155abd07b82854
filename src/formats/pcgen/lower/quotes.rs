//! The quotes that a spreadsheet puts around cells when it saves text with tabs.

use crate::diagnostic::{Fix, Quoted, Reporter, Rule, Severity, counted};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::rules::examples::gear;
use crate::formats::pcgen::syntax::lines::{self, Tree};
use crate::source::Span;

pub(super) static SPREADSHEET_QUOTES: Rule = Rule {
    name: "spreadsheet-quotes",
    severity: Severity::Error,
    summary: "Fields stand in the quotes that a spreadsheet adds.",
    why: "A spreadsheet quotes each cell that holds a comma or a quote. PCGen keeps the quotes, so it drops such a \
          field, gives such a name its quotes, and makes an object of such a comment. A file gets one finding, and \
          lorec reads what is inside the quotes. If only names are quoted, which may be meant, it is a warning and \
          they are read as written.",
    bad: gear!("\"Rope, Silk\"\t\"SPROP:Long, thin\"\tKEY:Silk Rope\n"),
    good: gear!("\"Lucky\"\tSPROP:Called \"long, thin\"\n"),
};

/// How surely a quoted cell comes from a spreadsheet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    None,
    /// It holds a comma or a quote.
    Likely,
    /// It is a tag or a comment, which quotes can only spoil.
    Sure,
}

/// What is inside a cell, if it is quoted and every quote in it is doubled.
pub(super) fn inside(cell: Span, text: &str) -> Option<Span> {
    let inner = cell.of(text).strip_prefix('"')?.strip_suffix('"')?;
    if inner.is_empty() || inner.split("\"\"").any(|part| part.contains('"')) {
        return None;
    }
    Some(Span::new(cell.start + 1, cell.end - 1))
}

/// The inside of each quoted cell.
fn quoted_cells(tree: &Tree, text: &str, kind: FileKind) -> Vec<(Span, Evidence)> {
    let mut cells = Vec::new();
    // A table's rows have quotes of their own.
    if kind == FileKind::DataTable {
        return cells;
    }
    for (line, fields) in tree.lines() {
        for &field in fields {
            let Some(inner) = inside(field, text) else { continue };
            let written = inner.of(text);
            let is_tag = written.split_once(':').is_some_and(|(tag, _)| {
                tag.len() > 1 && tag.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'!')
            });
            let evidence = if line.of(text).starts_with('#') {
                Evidence::None
            } else if is_tag || field.start == line.start && written.starts_with('#') {
                Evidence::Sure
            } else if field.start == line.start && written.contains([',', '"']) {
                Evidence::Likely
            } else {
                Evidence::None
            };
            cells.push((inner, evidence));
        }
    }
    cells
}

/// Whether lowering reads this text without its quotes.
pub(crate) fn has_spreadsheet_quotes(text: &str, kind: FileKind) -> bool {
    let cells = quoted_cells(&lines::parse(text, false), text, kind);
    cells.iter().any(|&(_, evidence)| evidence == Evidence::Sure)
}

/// Reports the quotes, and returns whether to read the cells without them.
pub(super) fn check(tree: &Tree, kind: FileKind, reporter: &mut Reporter) -> bool {
    let text = reporter.source.text.as_str();
    let cells = quoted_cells(tree, text, kind);
    let Some(&(first, _)) = cells.iter().find(|(_, evidence)| *evidence > Evidence::None) else {
        return false;
    };
    let is_sure = cells.iter().any(|&(_, evidence)| evidence == Evidence::Sure);
    let may_be_meant = |&(inner, evidence): &(Span, Evidence)| {
        evidence == Evidence::None && !inner.of(text).contains([',', '"'])
    };
    let with_quotes = |inner: Span| Span::new(inner.start - 1, inner.end + 1);
    let edits = cells.iter().map(|&(inner, _)| (with_quotes(inner), inner.of(text).replace("\"\"", "\"")));
    let others = match cells.len() - 1 {
        0 => String::new(),
        more => format!(", as in {}", counted(more, "more field")),
    };
    let message = format!(
        "a spreadsheet has put quotes around {}{others}, and PCGen keeps them",
        Quoted(first.of(text))
    );
    reporter
        .add(&SPREADSHEET_QUOTES, with_quotes(first), message)
        .with_severity(if is_sure { Severity::Error } else { Severity::Warning })
        .with_help("remove the quotes, and write each doubled quote inside them once")
        .fixed_by(Fix::safe(edits))
        .guessing_if(!is_sure || cells.iter().any(may_be_meant));
    is_sure
}
