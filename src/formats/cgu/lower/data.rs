//! `DATA.CGU`: from lines to rows, and from rows to tables.

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Reporter, Rule, Severity};
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::rows::{Cell, RaceRow, Row};
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::lower::counts::{Layout, WRONG_VALUE_COUNT};
use crate::formats::cgu::lower::{form, spelling};
use crate::formats::cgu::syntax::align::{MAX_LINES, Match};
use crate::formats::cgu::syntax::division::Division;
use crate::formats::cgu::syntax::items::{Item, Value};
use crate::ir::Text;
use crate::source::Span;

pub(crate) static VALUE_OUT_OF_RANGE: Rule = Rule {
    name: "value-out-of-range",
    severity: Severity::Error,
    summary: "A number is outside what its table or a character record can hold.",
    why: "The ranges are the manual's where it gives them. The starting ages of classes that a race cannot \
          take are filler, and are not checked.",
    bad: &[("corpus/cgu/DATA.CGU, from line 1", "7,0,16,0")],
    good: &[("corpus/cgu/DATA.CGU, from line 1", "7,0,15,0")],
};

impl Data {
    pub fn read(division: &Division, reporter: &mut Reporter) -> Self {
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
        for found in faults.iter() {
            layout.report(found, &data.tables, reporter);
        }
        spelling::check(division, &fitting, &faults, reporter);
        // Where several rows are lost, those that follow may be another race's or class's.
        let is_shifted =
            |found: &Match| found.rows.len().abs_diff(found.lines.len()) > 2 && found.rows.end < rows.len();
        if faults.iter().any(|found| is_shifted(found) && rows[found.rows.clone()] != [Row::Form]) {
            data.spoiled.extend(rows);
        } else {
            for stray in strays {
                data.report_stray(stray, reporter);
            }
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
}

/// A value that its row may not hold.
struct Stray {
    row: Row,
    span: Span,
    fault: String,
}
