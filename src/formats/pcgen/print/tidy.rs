//! Canonical layout: one tab between fields, or columns. Values keep their spelling and their order, which PCGen's
//! readers can depend on.

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::Edit;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::{File, Head, Line};
use crate::source::Span;

/// A wider field, which is usually prose, does not widen its column.
const MAX_COLUMN_WIDTH: usize = 60;
/// Tags that come in ever new orders would need ever more. Fields past these follow after one tab.
const MAX_COLUMNS: usize = 64;

/// With a `tab_width`, each run of lines of one sort is laid out in columns.
pub(crate) fn edits(file: &File, tab_width: Option<u8>) -> Vec<Edit> {
    let is_same_sort = |a: &Line, b: &Line| {
        a.context == b.context && std::mem::discriminant(&a.head) == std::mem::discriminant(&b.head)
    };
    let mut edits = Vec::new();
    for block in file.lines.chunk_by(is_same_sort) {
        let (spans, rows): (Vec<Span>, Vec<Vec<&str>>) =
            block.iter().filter_map(|line| row(file, line)).unzip();
        let texts = match tab_width {
            Some(width) => aligned(&rows, width.into()),
            None => rows.iter().map(|fields| fields.join("\t")).collect(),
        };
        for (span, text) in spans.into_iter().zip(texts) {
            if text != file.text(span) {
                edits.push(Edit { span, text });
            }
        }
    }
    edits
}

/// A line without its end, and its fields. `None` if it must stay as it is.
fn row<'a>(file: &'a File, line: &Line) -> Option<(Span, Vec<&'a str>)> {
    let written = file.text(line.span).trim_end_matches(['\r', '\n']);
    let span = Span::whole(written).shifted(line.span.start);
    if line.head == Head::Blank {
        return Some((span, Vec::new()));
    }
    if matches!(line.head, Head::Comment(_) | Head::Unparsed(_) | Head::Row)
        || file.kind == FileKind::Campaign
        || line.context == Context::Unchecked
        || file.kind.is_settings() && line.context != Context::Category
        || written.contains(['\r', '\n'])
    {
        return None;
    }
    // PCGen keeps the blanks around a name.
    let mut fields = written.split('\t');
    let first = fields.next().filter(|first| !first.is_empty())?;
    let others = fields.map(|field| field.trim_matches(' ')).filter(|field| !field.is_empty());
    Some((span, [first].into_iter().chain(others).collect()))
}

/// Every first field is in one column, and any other in a column of its tag.
fn labels<'a>(row: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let tag = |field: &&'a str| field.split(':').next().unwrap_or_default();
    row.iter().take(1).map(|_| "\t").chain(row.iter().skip(1).map(tag))
}

/// The column of each of the row's fields, as far as they have one.
fn positions(row: &[&str], columns: &[&str]) -> Vec<usize> {
    let mut later = columns.iter().enumerate();
    labels(row).map_while(|label| Some(later.find(|(_, own)| **own == label)?.0)).collect()
}

fn aligned(rows: &[Vec<&str>], tab_width: usize) -> Vec<String> {
    let mut columns: Vec<&str> = Vec::new();
    for row in rows {
        let mut next = 0;
        for label in labels(row) {
            match columns.iter().skip(next).position(|own| *own == label) {
                Some(skipped) => next += skipped,
                None if columns.len() == MAX_COLUMNS => break,
                None => columns.insert(next, label),
            }
            next += 1;
        }
    }
    let placed: Vec<Vec<usize>> = rows.iter().map(|row| positions(row, &columns)).collect();
    let tabs_for = |field: &str| field.width() / tab_width + 1;
    let mut widths = vec![0; columns.len()];
    for (field, &column) in rows.iter().zip(&placed).flat_map(|(row, own)| row.iter().zip(own)) {
        if let Some(width) = widths.get_mut(column).filter(|_| field.width() <= MAX_COLUMN_WIDTH) {
            *width = tabs_for(field).max(*width);
        }
    }
    let mut starts = vec![0];
    for width in widths {
        starts.push(starts.last().copied().unwrap_or(0) + width);
    }

    let mut lines = Vec::new();
    for (row, own) in rows.iter().zip(&placed) {
        // In tab stops, where the next field would begin after one tab.
        let (mut line, mut stop) = (String::new(), 0);
        for (index, field) in row.iter().enumerate() {
            let start =
                own.get(index).and_then(|&column| starts.get(column)).map_or(stop, |&start| stop.max(start));
            if index > 0 {
                line.push_str(&"\t".repeat(1 + start - stop));
            }
            line.push_str(field);
            stop = start + tabs_for(field);
        }
        lines.push(line);
    }
    lines
}
