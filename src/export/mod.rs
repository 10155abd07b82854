//! Tables as CSV and as an SQLite database. Nothing here knows a format.

pub(crate) mod csv;
pub(crate) mod sqlite;

use serde_json::Value;

#[derive(Debug)]
pub(crate) struct Table {
    pub name: String,
    pub columns: Vec<String>,
    /// A row may end before the last column.
    pub rows: Vec<Vec<Value>>,
    positions: foldhash::HashMap<String, usize>,
}

impl Table {
    pub fn new(name: &str, columns: &[&str]) -> Self {
        let columns: Vec<String> = columns.iter().map(|&column| column.to_owned()).collect();
        Self {
            name: name.to_owned(),
            positions: columns.iter().cloned().zip(0..).collect(),
            columns,
            rows: Vec::new(),
        }
    }

    /// Adds any column that is new. Where a row has two cells of one name, the second gets a `_` after it.
    pub fn push(&mut self, cells: impl IntoIterator<Item = (String, Value)>) {
        let mut row: Vec<Value> = Vec::new();
        for (name, value) in cells {
            let mut name = name.to_ascii_lowercase();
            while self.positions.get(&name).and_then(|&at| row.get(at)).is_some_and(|taken| !taken.is_null())
            {
                name.push('_');
            }
            let at = *self.positions.entry(name).or_insert_with_key(|name| {
                self.columns.push(name.clone());
                self.columns.len() - 1
            });
            row.resize(row.len().max(at + 1), Value::Null);
            row.get_mut(at).into_iter().zip([value]).for_each(|(cell, value)| *cell = value);
        }
        self.rows.push(row);
    }

    fn cells<'a>(&'a self, row: &'a [Value]) -> impl Iterator<Item = &'a Value> {
        row.iter().chain(std::iter::repeat(&Value::Null)).take(self.columns.len())
    }
}
