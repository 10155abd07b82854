use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, MAIN_DB, params_from_iter};
use serde_json::Value;

use super::Table;

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A column of numbers and formulas has no type, so that each value keeps its own.
fn column_type(table: &Table, index: usize) -> &'static str {
    let all = |test: fn(&Value) -> bool| {
        table.rows.iter().filter_map(|row| row.get(index)).all(|value| value.is_null() || test(value))
    };
    match table.columns.get(index).map(String::as_str) {
        Some("id") => "INTEGER PRIMARY KEY",
        Some("from_id" | "to_id") => "INTEGER REFERENCES entities(id)",
        _ if all(Value::is_string) => "TEXT",
        _ if all(|value| value.is_i64() || value.is_boolean()) => "INTEGER",
        _ if all(Value::is_number) => "NUMERIC",
        _ => "",
    }
}

fn parameter(value: &Value) -> ToSqlOutput<'_> {
    ToSqlOutput::Borrowed(match value {
        Value::String(text) => ValueRef::Text(text.as_bytes()),
        Value::Bool(truth) => ValueRef::Integer((*truth).into()),
        _ => value
            .as_i64()
            .map(ValueRef::Integer)
            .or(value.as_f64().map(ValueRef::Real))
            .unwrap_or(ValueRef::Null),
    })
}

/// The database is built in memory, so that the caller can write it whole or not at all.
pub(crate) fn bytes(tables: &[Table]) -> rusqlite::Result<Vec<u8>> {
    let connection = Connection::open_in_memory()?;
    connection.execute_batch("BEGIN")?;
    for table in tables {
        let columns = table
            .columns
            .iter()
            .enumerate()
            .map(|(index, name)| format!("{} {}", quoted(name), column_type(table, index)));
        connection.execute_batch(&format!(
            "CREATE TABLE {} ({})",
            quoted(&table.name),
            Vec::from_iter(columns).join(", ")
        ))?;
        let holes = vec!["?"; table.columns.len()].join(", ");
        let mut insert =
            connection.prepare(&format!("INSERT INTO {} VALUES ({holes})", quoted(&table.name)))?;
        table.rows.iter().try_for_each(|row| {
            insert.execute(params_from_iter(table.cells(row).map(parameter))).map(drop)
        })?;
        for column in table.columns.iter().filter(|column| matches!(column.as_str(), "from_id" | "to_id")) {
            let name = quoted(&format!("{}_{column}", table.name));
            connection.execute_batch(&format!(
                "CREATE INDEX {name} ON {} ({})",
                quoted(&table.name),
                quoted(column)
            ))?;
        }
    }
    connection.execute_batch("COMMIT")?;
    Ok(connection.serialize(MAIN_DB)?.to_vec())
}
