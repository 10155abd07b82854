use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use super::Table;
use crate::format::table::Cell;

/// A spreadsheet would run text that begins like a formula, so such text gets an apostrophe first.
fn looks_like_a_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

pub(crate) fn write(table: Table, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    writer.write_record(table.columns.iter().map(|column| &column.name))?;
    let (mut record, mut field) = (csv::ByteRecord::new(), Vec::new());
    for row in table.rows {
        record.clear();
        let mut cells = row.iter().peekable();
        for position in 0..table.columns.len() {
            field.clear();
            match cells.next_if(|(own, _)| *own == position) {
                None => {}
                Some((_, Cell::Text(text))) if looks_like_a_formula(text) => write!(field, "'{text}")?,
                Some((_, Cell::Text(text))) => field.extend_from_slice(text.as_bytes()),
                Some((_, other)) => write!(field, "{other}")?,
            }
            record.push_field(&field);
        }
        writer.write_byte_record(&record)?;
    }
    writer.flush()
}

pub(crate) fn file_name(table: &str) -> PathBuf {
    format!("{table}.csv").into()
}

/// A file for each table, in memory.
pub(crate) fn files<'a>(tables: impl IntoIterator<Item = Table<'a>>) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut files = Vec::new();
    for table in tables {
        let (name, mut bytes) = (file_name(table.name()), Vec::new());
        write(table, &mut bytes)?;
        files.push((name, bytes));
    }
    Ok(files)
}

/// Whether a file's first columns have these names.
pub(crate) fn begins_with(file: impl Read, columns: &[&str]) -> bool {
    let mut reader = csv::Reader::from_reader(file);
    reader.headers().is_ok_and(|own| own.iter().take(columns.len()).eq(columns.iter().copied()))
}

/// The pairs of values that two columns of a file have, as far as it can be read.
pub(crate) fn distinct_pairs(file: impl Read, columns: [&str; 2]) -> BTreeSet<[String; 2]> {
    let (mut reader, mut pairs) = (csv::Reader::from_reader(file), BTreeSet::new());
    let Ok(headers) = reader.headers() else { return pairs };
    let [Some(first), Some(second)] = columns.map(|name| headers.iter().position(|own| own == name)) else {
        return pairs;
    };
    for record in reader.records().map_while(Result::ok) {
        pairs.insert([first, second].map(|position| record.get(position).unwrap_or_default().to_owned()));
    }
    pairs
}
