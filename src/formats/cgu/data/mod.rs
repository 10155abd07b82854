//! `DATA.CGU`: from lines to rows, and from rows to tables.

mod align;
mod counts;
mod editing;
pub(super) mod entities;
mod form;
pub(super) mod records;
pub(super) mod rows;
mod spelling;
pub(crate) mod syntax;

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::rules::{VALUE_OUT_OF_RANGE, WRONG_VALUE_COUNT};
use super::tables::Tables;
use crate::diagnostic::Reporter;
use crate::ir::Text;
use crate::source::Span;
use crate::syntax::Spanned;
use align::{MAX_LINES, Match, Shape};
use counts::Layout;
use rows::{AgeRows, Cell, RaceRow, Row};
use syntax::{Item, Line, Value};

/// The tables of one file, and how far each row can be trusted.
#[derive(Debug)]
pub(crate) struct Data {
    /// Rows that could not be read are left at zero.
    pub tables: Tables,
    pub(super) ages: AgeRows,
    /// Every row was read.
    pub is_whole: bool,
    /// The span of each value of each row that was read.
    places: HashMap<Row, Vec<Span>>,
    /// Rows with an error in their values. Rules and generation keep away from them.
    spoiled: HashSet<Row>,
    pub(super) remarks: Vec<(Row, Spanned<Text>)>,
}

/// Which lines hold which rows.
pub(super) struct Division {
    lines: Vec<Line>,
    rows: Vec<Row>,
    shapes: Vec<Shape>,
    matches: Vec<Match>,
    ages: AgeRows,
}

impl Division {
    pub fn of(text: &str) -> Self {
        let lines: Vec<Line> = syntax::read_lines(text).take(MAX_LINES).collect();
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
        let usual = attempt(AgeRows::SingleClasses);
        // Thirteen more rows in each of seven races leave at least as many faults under the usual reading.
        let is_far_off = usual.0.matches.iter().filter(|found| !found.fits).count() >= 7;
        let other =
            is_far_off.then(|| attempt(AgeRows::AllClasses)).filter(|other| other.0.cost < usual.0.cost);
        let (alignment, rows, shapes, ages) = other.unwrap_or(usual);
        Self { lines, rows, shapes, matches: alignment.matches, ages }
    }

    fn form_lines(&self) -> Range<usize> {
        let form = self.matches.iter().find(|found| self.rows[found.rows.clone()] == [Row::Form]);
        form.map_or(0..0, |found| found.lines.clone())
    }
}

impl Data {
    pub(super) fn read(division: &Division, reporter: &mut Reporter) -> Self {
        let Division { lines, rows, shapes, matches, ages } = division;
        let layout = Layout { lines, rows, shapes };
        let (fitting, faults): (Vec<Match>, Vec<Match>) =
            layout.gather_faults(matches.clone()).into_iter().partition(|found| found.fits);
        let mut data = Self {
            tables: Tables::default(),
            ages: *ages,
            is_whole: faults.is_empty(),
            places: HashMap::default(),
            spoiled: HashSet::default(),
            remarks: Vec::new(),
        };
        let mut values: Vec<(Row, Vec<&Item>)> = Vec::new();
        for found in &fitting {
            let own_lines = &lines[found.lines.clone()];
            if rows[found.rows.clone()] == [Row::Form] {
                data.tables.form = form::read(own_lines, reporter);
                data.places.insert(Row::Form, own_lines.iter().map(|line| line.place.content).collect());
                continue;
            }
            let mut items = own_lines.iter().flat_map(|line| &line.items);
            values.extend(
                found.rows.clone().map(|row| (rows[row], items.by_ref().take(shapes[row].len()).collect())),
            );
            if let Some(&row) = rows[found.rows.clone()].first() {
                data.remarks.extend(own_lines.iter().filter_map(|line| Some((row, line.remark.clone()?))));
            }
        }
        let strays: Vec<_> = values.iter().flat_map(|(row, items)| data.fill(*row, items)).collect();
        // Messages name races and classes, so they wait until every name is known.
        faults.iter().for_each(|found| layout.report(found, &data.tables, reporter));
        spelling::check(division, &fitting, &faults, reporter);
        // Where several rows are lost, those that follow may be another race's or class's.
        let is_shifted =
            |found: &Match| found.rows.len().abs_diff(found.lines.len()) > 2 && found.rows.end < rows.len();
        if faults.iter().any(|found| is_shifted(found) && rows[found.rows.clone()] != [Row::Form]) {
            data.spoiled.extend(rows);
        } else {
            strays.into_iter().for_each(|stray| data.report_stray(stray, reporter));
        }
        let unread = lines.last().map_or(0, |last| last.place.whole.end);
        if data.is_whole && !reporter.source.text[unread as usize..].trim().is_empty() {
            reporter.add(
                &WRONG_VALUE_COUNT,
                Span::at(unread),
                format!("the file goes on past the limit of {MAX_LINES} lines"),
            );
        }
        data
    }

    /// Stores a row's values, and gives back those that it may not hold.
    fn fill(&mut self, row: Row, items: &[&Item]) -> Vec<Stray> {
        self.places.insert(row, items.iter().map(|item| item.span).collect());
        let store = |(cell, item): (Cell, &&Item)| {
            let number = if let Value::Number(number) = item.value { number } else { Default::default() };
            let (range, takes_fractions) = match cell {
                Cell::Name(name) => {
                    *name = if let Value::Text(text) = &item.value { text.clone() } else { Text::default() };
                    return None;
                }
                Cell::Whole(whole, range) => {
                    *whole = number.value().round() as i32;
                    (range, false)
                }
                Cell::Flag(flag) => {
                    *flag = number.value() != 0.0;
                    (0..=1, false)
                }
                Cell::Fraction(fraction, range) => {
                    *fraction = number;
                    (range, true)
                }
            };
            let (least, most) = range.into_inner();
            let fault = if !(f64::from(least)..=f64::from(most)).contains(&number.value()) {
                format!("{number}, outside {least} to {most}")
            } else if !takes_fractions && number.whole().is_none() {
                format!("{number}, which is not a whole number")
            } else {
                return None;
            };
            Some(Stray { row, span: item.span, fault })
        };
        row.cells(&mut self.tables).into_iter().zip(items).filter_map(store).collect()
    }

    fn report_stray(&mut self, Stray { row, span, fault }: Stray, reporter: &mut Reporter) {
        let is_filler =
            matches!(row, Row::Race(race, RaceRow::StartingAge(class)) if !self.tables.offers(race, class));
        if !is_filler {
            reporter.add(&VALUE_OUT_OF_RANGE, span, format!("{} hold {fault}", row.label(&self.tables)));
        }
        self.spoil(row);
    }

    /// The spans of a row's values, if it was read and has no error.
    pub(super) fn sound(&self, row: Row) -> Option<&[Span]> {
        self.places.get(&row).filter(|_| !self.spoiled.contains(&row)).map(Vec::as_slice)
    }

    pub(super) fn spoil(&mut self, row: Row) {
        self.spoiled.insert(row);
    }

    /// Where a row begins, if it was read.
    fn start_of(&self, row: Row) -> Option<u32> {
        Some(self.places.get(&row)?.first()?.start)
    }
}

/// A value that its row may not hold.
struct Stray {
    row: Row,
    span: Span,
    fault: String,
}
