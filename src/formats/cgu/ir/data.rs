//! A `DATA.CGU`, with the place of each value.

use foldhash::{HashMap, HashSet};

use crate::formats::cgu::ir::rows::{AgeRows, Row};
use crate::formats::cgu::ir::tables::Tables;
use crate::ir::Text;
use crate::source::Span;
use crate::syntax::Spanned;

/// The tables of one file, and how far each row can be trusted.
#[derive(Debug)]
pub(crate) struct Data {
    /// Rows that could not be read are left at zero.
    pub tables: Tables,
    pub ages: AgeRows,
    /// Every row was read.
    pub is_whole: bool,
    /// The span of each value of each row that was read.
    pub places: HashMap<Row, Vec<Span>>,
    /// Rows with an error in their values. Rules and generation keep away from them.
    pub spoiled: HashSet<Row>,
    pub remarks: Vec<(Row, Spanned<Text>)>,
}

impl Data {
    /// The spans of a row's values, if it was read and has no error.
    pub fn sound(&self, row: Row) -> Option<&[Span]> {
        if self.spoiled.contains(&row) {
            return None;
        }
        self.places.get(&row).map(Vec::as_slice)
    }

    pub fn spoil(&mut self, row: Row) {
        self.spoiled.insert(row);
    }

    /// The first value of the entity that begins with this row. `None` if one of its rows was not read.
    pub fn entity_span(&self, first: Row) -> Option<Span> {
        if !first.entity_rows(self.ages).iter().all(|row| self.places.contains_key(row)) {
            return None;
        }
        self.places.get(&first)?.first().copied()
    }
}
