//! An entity as a row of a table.

use serde_json::Value;

#[derive(Debug, Default)]
pub(crate) struct Row {
    /// Each is a number, a text or a truth value.
    pub cells: Vec<(String, Value)>,
    pub links: Vec<Link>,
}

/// A name by which an entity refers to another.
#[derive(Debug)]
pub(crate) struct Link {
    pub field: String,
    /// Empty if it is not known.
    pub kind: String,
    /// Where a kind has several sets of names.
    pub category: String,
    pub name: String,
}

impl Link {
    pub fn new(field: &str, kind: &str, name: &str) -> Self {
        Self {
            field: field.to_owned(),
            kind: kind.to_owned(),
            category: String::new(),
            name: name.to_owned(),
        }
    }
}

impl Row {
    /// A column for each member of nested objects, named by its path. A list stays JSON.
    pub fn of(entity: &Value) -> Self {
        let mut row = Self::default();
        row.add("", entity);
        row
    }

    pub fn lines(&self) -> Vec<String> {
        let line = |(name, value): &(String, Value)| {
            format!("{name}: {}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        self.cells.iter().map(line).collect()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.cells.iter().find(|(own, _)| own == name)?.1.as_str()
    }

    fn add(&mut self, name: &str, value: &Value) {
        match value {
            Value::Null => {}
            Value::Array(items) if items.is_empty() => {}
            Value::Array(_) => self.cells.push((name.to_owned(), value.to_string().into())),
            Value::Object(members) => {
                members.iter().for_each(|(key, member)| {
                    self.add(format!("{name}_{key}").trim_start_matches('_'), member)
                });
            }
            _ => self.cells.push((name.to_owned(), value.clone())),
        }
    }
}
