//! Tables as CSV and as an SQLite database, and the compendium's pages. Nothing here knows a format.

pub(crate) mod compendium;
pub(crate) mod csv;
#[cfg(feature = "sqlite")]
pub(crate) mod sqlite;

use crate::format::table::{Cell, Row};

pub(crate) struct Table<'a> {
    name: String,
    columns: Vec<Column>,
    rows: Box<dyn Iterator<Item = SparseRow> + 'a>,
}

/// The cells that are not empty, each with the position of its column, from left to right.
type SparseRow = Vec<(usize, Cell)>;

struct Column {
    name: String,
    holds: ColumnType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColumnType {
    Id,
    TextId,
    /// An id of the table with this name.
    IdIn(&'static str),
    Text,
    /// Whole numbers and truth values.
    Integer,
    Number,
    /// Such as numbers beside formulas.
    Mixed,
}

/// What has been met in a column so far.
#[derive(Default)]
struct Survey {
    has_text: bool,
    has_number: bool,
    has_fraction: bool,
    has_truth: bool,
    last_row: Option<usize>,
}

impl Survey {
    fn add(&mut self, row: usize, cell: &Cell) {
        self.last_row = Some(row);
        match cell {
            Cell::Text(_) => self.has_text = true,
            Cell::Truth(_) => self.has_truth = true,
            Cell::Number(number) => {
                self.has_number = true;
                self.has_fraction |= !number.is_i64();
            }
        }
    }

    fn column_type(&self) -> ColumnType {
        if !self.has_number && !self.has_truth {
            ColumnType::Text
        } else if self.has_text || (self.has_fraction && self.has_truth) {
            ColumnType::Mixed
        } else if self.has_fraction {
            ColumnType::Number
        } else {
            ColumnType::Integer
        }
    }
}

impl<'a> Table<'a> {
    /// A table whose rows are made as they are written.
    pub fn streamed<const WIDTH: usize>(
        name: &str,
        columns: [(&str, ColumnType); WIDTH],
        rows: impl Iterator<Item = [Option<Cell>; WIDTH]> + 'a,
    ) -> Self {
        Self::listed(name, columns.into_iter(), rows)
    }

    /// The same where the number of columns is not known beforehand.
    pub fn listed<'c, R: IntoIterator<Item = Option<Cell>>>(
        name: &str,
        columns: impl Iterator<Item = (&'c str, ColumnType)>,
        rows: impl Iterator<Item = R> + 'a,
    ) -> Self {
        let columns: Vec<Column> =
            columns.map(|(name, holds)| Column { name: name.to_owned(), holds }).collect();
        let width = columns.len();
        let sparse = move |cells: R| {
            let mut row = Vec::with_capacity(width);
            row.extend(cells.into_iter().enumerate().filter_map(|(position, cell)| Some((position, cell?))));
            row
        };
        Self { name: name.to_owned(), columns, rows: Box::new(rows.map(sparse)) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A table with every column that some row has, in the order in which they first appear. Where a row has two
    /// cells of one name, the second gets a `_` after it.
    pub fn of_rows(name: &str, rows: Vec<Row>) -> Self {
        let mut positions: foldhash::HashMap<String, usize> = foldhash::HashMap::default();
        let mut surveys: Vec<(String, Survey)> = Vec::new();
        let mut sparse_rows = Vec::with_capacity(rows.len());
        for (index, row) in rows.into_iter().enumerate() {
            let mut sparse: SparseRow = Vec::with_capacity(row.cells.len());
            for (column, cell) in row.cells {
                let mut column = column.to_ascii_lowercase();
                let is_filled = |&position: &usize| {
                    surveys.get(position).is_some_and(|(_, own)| own.last_row == Some(index))
                };
                while positions.get(&column).is_some_and(is_filled) {
                    column.push('_');
                }
                let position = *positions.entry(column).or_insert_with_key(|column| {
                    surveys.push((column.clone(), Survey::default()));
                    surveys.len() - 1
                });
                if let Some((_, survey)) = surveys.get_mut(position) {
                    survey.add(index, &cell);
                }
                sparse.push((position, cell));
            }
            sparse.sort_unstable_by_key(|(position, _)| *position);
            sparse_rows.push(sparse);
        }
        let column = |(name, survey): (String, Survey)| {
            let holds = if name == "id" { ColumnType::Id } else { survey.column_type() };
            Column { name, holds }
        };
        let columns = surveys.into_iter().map(column).collect();
        Self { name: name.to_owned(), columns, rows: Box::new(sparse_rows.into_iter()) }
    }
}
