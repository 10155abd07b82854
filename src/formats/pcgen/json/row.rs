//! An entity as a row, with a column for each tag.

use crate::format::table::{Cell, Row};
use crate::formats::pcgen::eval::Totals;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::link::{Object, Resolved, World};
use crate::formats::pcgen::print::{printed_field, printed_line};

pub(crate) fn row<'a>(world: &'a World<'a>, object: &'a Object<'a>) -> Row {
    let resolved = Resolved::new(object);
    let mut row = Row::default();
    row.push("key", object.key);
    if !object.category.is_empty() {
        row.push("category", object.category);
    }
    let totals = Totals::of(world, &resolved);
    row.add("total_cost", &totals.cost);
    row.add("total_weight", &totals.weight);
    row.add("needs_character", &totals.needs_character);
    if !resolved.types.is_empty() {
        row.push("types", resolved.types.join("."));
    }
    // A repeated tag has a line for each use.
    let mut columns: Vec<(&str, String)> = Vec::new();
    for &at in resolved.fields.iter().filter(|at| !at.field.is(TagId::TYPE)) {
        let tag = at.file.text(at.field.name());
        let value = printed_field(at).split_off(tag.len() + 1);
        match columns.iter_mut().find(|(own, _)| *own == tag) {
            Some((_, values)) => values.extend(["\n", &value]),
            None => columns.push((tag, value)),
        }
    }
    for (tag, values) in columns {
        row.push(&tag.replace('!', "not_"), Cell::number_or_text(&values));
    }
    let lines: Vec<String> =
        object.subordinate_records().iter().map(|record| printed_line(object.kind, record)).collect();
    if !lines.is_empty() {
        row.push("lines", lines.join("\n"));
    }
    row
}
