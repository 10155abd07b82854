//! The lines of a `DATA.CGU`, divided among its rows.

use std::ops::Range;

use crate::formats::cgu::ir::rows::{AgeRows, Cell, Row};
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::syntax::align::{self, MAX_LINES, Match, Shape};
use crate::formats::cgu::syntax::items::{Line, read_lines};

/// Which lines hold which rows.
pub(crate) struct Division {
    pub lines: Vec<Line>,
    pub rows: Vec<Row>,
    pub shapes: Vec<Shape>,
    pub matches: Vec<Match>,
    pub ages: AgeRows,
}

impl Division {
    pub fn of(text: &str) -> Self {
        let lines: Vec<Line> = read_lines(text).take(MAX_LINES).collect();
        let attempt = |ages| {
            let (rows, mut scratch) = (Row::all(ages), Tables::default());
            let shape = |row: &Row| match row.cells(&mut scratch).as_slice() {
                [] => Shape::Form,
                cells @ [Cell::Name(_), ..] => Shape::Names(cells.len()),
                cells => Shape::Numbers(cells.len()),
            };
            let shapes: Vec<Shape> = rows.iter().map(shape).collect();
            (align::align(&lines, &shapes), rows, shapes, ages)
        };
        let mut best = attempt(AgeRows::SingleClasses);
        // Thirteen more rows in each of seven races leave at least as many faults under the usual reading.
        if best.0.matches.iter().filter(|found| !found.fits).count() >= 7 {
            let other = attempt(AgeRows::AllClasses);
            if other.0.cost < best.0.cost {
                best = other;
            }
        }
        let (alignment, rows, shapes, ages) = best;
        Self { lines, rows, shapes, matches: alignment.matches, ages }
    }

    pub fn form_lines(&self) -> Range<usize> {
        let form = self.matches.iter().find(|found| self.rows[found.rows.clone()] == [Row::Form]);
        form.map_or(0..0, |found| found.lines.clone())
    }
}
