//! The tables, row by row.

use crate::diagnostic::Edit;
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::rows::{AgeRows, Cell, Row};
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::load::DataFile;
use crate::formats::cgu::syntax::items::Value;
use crate::formats::cgu::syntax::records::{DataRecord, DataSyntax};
use crate::ir::{Derived, tidy};

/// A line for each row, as in the manual's listing.
pub(crate) fn canonical_records(mut tables: Tables) -> Vec<DataRecord> {
    let lists_all = tables.races.iter().any(|race| race.multi_class_ages.is_some());
    let value = |cell: Cell| match cell {
        Cell::Whole(whole, _) => Value::Number((*whole).into()),
        Cell::Fraction(fraction, _) => Value::Number(*fraction),
        Cell::Flag(flag) => Value::Number(i32::from(*flag).into()),
        Cell::Name(name) => Value::Text(name.clone()),
    };
    let mut records = Vec::new();
    for row in Row::all(if lists_all { AgeRows::AllClasses } else { AgeRows::SingleClasses }) {
        if row == Row::Form {
            records.extend(tables.form.iter().map(|text| DataRecord::Form { text: text.clone() }));
        } else {
            let values = row.cells(&mut tables).into_iter().map(value).collect();
            records.push(DataRecord::Values { row: Derived(None), values, remark: None });
        }
    }
    records
}

pub(crate) fn canonical_edits(file: &DataFile) -> Vec<Edit> {
    // After a miscount, which line is which row is only a guess.
    if !file.data.is_whole {
        return Vec::new();
    }
    tidy(&DataSyntax, &file.source, &file.division.records(&file.source.text, None))
}

/// The rows of the entity that begins with `first`, each after its label.
pub(super) fn describe(first: Row, data: &Data) -> Vec<String> {
    if first == Row::Form {
        return data.tables.form.iter().map(|line| line.to_string()).collect();
    }
    // The labels name no other entity, so that a new name for a class is no change to the races.
    let mut names = Tables::default();
    match first {
        Row::Race(id, _) => names.races[id].title = data.tables.races[id].title.clone(),
        Row::Class(id, _) => names.classes[id].title = data.tables.classes[id].title.clone(),
        _ => {}
    }
    let (mut tables, mut lines) = (data.tables.clone(), Vec::new());
    for row in first.entity_rows(data.ages) {
        let values: Vec<String> = row.cells(&mut tables).into_iter().map(written).collect();
        lines.push(format!("{}: {}", row.label(&names), values.join(",")));
    }
    lines
}

fn written(cell: Cell) -> String {
    match cell {
        Cell::Whole(whole, _) => whole.to_string(),
        Cell::Fraction(fraction, _) => fraction.to_string(),
        Cell::Flag(flag) => u8::from(*flag).to_string(),
        Cell::Name(name) => format!("\"{name}\""),
    }
}
