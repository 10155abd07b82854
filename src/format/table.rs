//! An entity as a row of a table.

use std::fmt;

use serde::Serialize;
use serde_json::{Number, Value};

use crate::ir::Text;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    Text(Text),
    Number(Number),
    Truth(bool),
}

impl Cell {
    /// A number if the text is written as JSON writes one.
    pub fn number_or_text(text: &str) -> Self {
        // Parsing allocates an error for every text that is no number.
        if text.trim_start().starts_with(|c: char| c == '-' || c.is_ascii_digit())
            && let Ok(number) = text.parse()
        {
            return Self::Number(number);
        }
        text.into()
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<i64> for Cell {
    fn from(whole: i64) -> Self {
        Self::Number(whole.into())
    }
}

impl From<u32> for Cell {
    fn from(whole: u32) -> Self {
        Self::Number(whole.into())
    }
}

impl From<bool> for Cell {
    fn from(truth: bool) -> Self {
        Self::Truth(truth)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Truth(truth) => truth.fmt(formatter),
        }
    }
}

/// The cells that are not empty, each with the name of its column. The driver writes `kind` and `name` itself,
/// and skips cells with those names.
#[derive(Debug, Default)]
pub(crate) struct Row {
    pub cells: Vec<(Text, Cell)>,
}

impl Row {
    /// A column for each member of the object's JSON.
    pub fn of(object: &impl Serialize) -> Self {
        let mut row = Self::default();
        row.add("", object);
        row
    }

    pub fn push(&mut self, column: &str, cell: impl Into<Cell>) {
        self.cells.push((column.into(), cell.into()));
    }

    /// Adds a value as JSON has it. An object gives a column for each member, named by its path. A list stays
    /// JSON, and `None` or an empty list gives no cell.
    pub fn add(&mut self, column: &str, value: &impl Serialize) {
        match serde_json::to_value(value) {
            Ok(value) => self.add_json(column, value),
            Err(error) => self.push(column, format!("cannot be written: {error}")),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        self.cells.iter().map(|(column, cell)| format!("{column}: {cell}")).collect()
    }

    pub fn text(&self, column: &str) -> Option<&str> {
        match self.cells.iter().find(|(own, _)| **own == *column)? {
            (_, Cell::Text(text)) => Some(text),
            _ => None,
        }
    }

    fn add_json(&mut self, column: &str, value: Value) {
        match value {
            Value::Null => {}
            Value::Bool(truth) => self.push(column, truth),
            Value::Number(number) => self.push(column, Cell::Number(number)),
            Value::String(text) => self.push(column, text),
            Value::Array(items) if items.is_empty() => {}
            Value::Array(_) => self.push(column, value.to_string()),
            Value::Object(members) => {
                for (key, member) in members {
                    self.add_json(format!("{column}_{key}").trim_start_matches('_'), member);
                }
            }
        }
    }
}
