//! Data tables, which are CSV: a `STARTTABLE:` row, the columns' names and formats, data, and `ENDTABLE:`.

use super::head::BAD_LINE;
use super::{Lowering, trimmed};
use crate::diagnostic::{Quoted, counted};
use crate::formats::pcgen::ir::Head;
use crate::formats::pcgen::ir::kind::Context;
use crate::source::Span;

#[derive(Default)]
pub(crate) struct Table {
    /// The row that opened the current table.
    opener: Option<Span>,
    /// Known once the row of names has been read.
    columns: Option<usize>,
    /// With those of the names and the formats.
    rows: usize,
}

impl Lowering<'_> {
    pub(crate) fn table_row(&mut self, row: Span) -> Head {
        let text = row.of(self.text);
        if text.starts_with("\"#") || text.bytes().all(|byte| matches!(byte, b',' | b'"' | b' ')) {
            return Head::Unparsed(row);
        }
        let mut is_quoted = false;
        let commas = text.bytes().enumerate().filter_map(|(at, byte)| {
            is_quoted ^= byte == b'"';
            (byte == b',' && !is_quoted).then_some(at)
        });
        let mut start = 0;
        let cell = |end: usize| {
            trimmed(Span::from(std::mem::replace(&mut start, end + 1)..end).shifted(row.start), self.text)
        };
        let mut cells: Vec<Span> = commas.chain([text.len()]).map(cell).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        if text.matches('"').count() % 2 == 1 {
            self.reporter.add(&BAD_LINE, row, "a quote in this row is never closed");
        } else {
            self.check_row(row, text.trim_start_matches('"'), cells.len());
        }
        for cell in cells {
            self.fields.push(self.untagged(cell, Context::Unchecked));
        }
        Head::Row
    }

    fn check_row(&mut self, row: Span, text: &str, cells: usize) {
        const HEADING_ROWS: usize = 2;
        if text.starts_with("STARTTABLE:") {
            self.finish_table();
            self.table.opener = Some(row);
        } else if self.table.opener.is_none() {
            let message = format!("expected `STARTTABLE:` and a name, found {}", Quoted(text));
            self.reporter.add(&BAD_LINE, row, message).aborting_load();
            self.table.opener = Some(row);
        } else if text.starts_with("ENDTABLE:") {
            if std::mem::take(&mut self.table).rows <= HEADING_ROWS {
                let message = "a table needs a row of names, a row of formats and at least one row of data";
                self.reporter.add(&BAD_LINE, row, message).aborting_load();
            }
        } else {
            self.table.rows += 1;
            let columns = *self.table.columns.get_or_insert(cells);
            if columns != cells {
                let message = format!(
                    "this row has {}, but the table has {}",
                    counted(cells, "cell"),
                    counted(columns, "column")
                );
                let found = self.reporter.add(&BAD_LINE, row, message);
                if self.table.rows == HEADING_ROWS {
                    found.aborting_load();
                }
            }
        }
    }

    pub(crate) fn finish_table(&mut self) {
        if let Some(opener) = std::mem::take(&mut self.table).opener {
            self.reporter.add(&BAD_LINE, opener, "this table has no `ENDTABLE:` row").aborting_load();
        }
    }
}
