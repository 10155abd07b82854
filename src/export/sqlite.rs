use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, MAIN_DB};

use super::{Column, ColumnType, Table};
use crate::format::table::Cell;

/// Fills an empty database. It keeps no journal, so the caller must discard the database after a failure.
pub(crate) fn fill<'a>(
    connection: &Connection,
    tables: impl Iterator<Item = Table<'a>>,
) -> rusqlite::Result<()> {
    connection.execute_batch(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; BEGIN",
    )?;
    for table in tables {
        add_table(connection, table)?;
    }
    connection.execute_batch("COMMIT")
}

/// For an output that is not a file.
pub(crate) fn bytes<'a>(tables: impl Iterator<Item = Table<'a>>) -> rusqlite::Result<Vec<u8>> {
    let connection = Connection::open_in_memory()?;
    fill(&connection, tables)?;
    Ok(connection.serialize(MAIN_DB)?.to_vec())
}

fn add_table(connection: &Connection, Table { name, columns, rows }: Table) -> rusqlite::Result<()> {
    let table = quoted(&name);
    let declarations: Vec<String> = columns.iter().map(declaration).collect();
    connection.execute_batch(&format!("CREATE TABLE {table} ({})", declarations.join(", ")))?;
    let holes = vec!["?"; columns.len()].join(", ");
    let mut insert = connection.prepare(&format!("INSERT INTO {table} VALUES ({holes})"))?;
    for row in rows {
        insert.clear_bindings();
        for (position, cell) in &row {
            insert.raw_bind_parameter(position + 1, parameter(cell))?;
        }
        insert.raw_execute()?;
    }
    for column in columns.iter().filter(|column| matches!(column.holds, ColumnType::IdIn(_))) {
        let index = quoted(&format!("{name}_{}", column.name));
        connection.execute_batch(&format!("CREATE INDEX {index} ON {table} ({})", quoted(&column.name)))?;
    }
    Ok(())
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn declaration(column: &Column) -> String {
    let name = quoted(&column.name);
    match column.holds {
        ColumnType::Id => format!("{name} INTEGER PRIMARY KEY"),
        ColumnType::TextId => format!("{name} TEXT PRIMARY KEY"),
        ColumnType::IdIn(table) => format!("{name} INTEGER REFERENCES {table}(id)"),
        ColumnType::Text => format!("{name} TEXT"),
        ColumnType::Integer => format!("{name} INTEGER"),
        ColumnType::Number => format!("{name} NUMERIC"),
        // Without a type, each value keeps its own.
        ColumnType::Mixed => name,
    }
}

fn parameter(cell: &Cell) -> ToSqlOutput<'_> {
    ToSqlOutput::Borrowed(match cell {
        Cell::Text(text) => ValueRef::Text(text.as_bytes()),
        Cell::Truth(truth) => ValueRef::Integer((*truth).into()),
        Cell::Number(number) => match number.as_i64() {
            Some(whole) => ValueRef::Integer(whole),
            None => number.as_f64().map_or(ValueRef::Null, ValueRef::Real),
        },
    })
}
