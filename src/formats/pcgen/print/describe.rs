//! An object as lines for a person, and as lines to compare.

use super::record::{FileSyntax, print_field};
use super::run_together;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::record::{Opening, Record, TypedField};
use crate::formats::pcgen::link::{FieldRef, Object, Resolved};
use crate::ir::TextSyntax;
use crate::ir::layout::Pieces;

pub(super) fn printed(field: &TypedField, context: Context) -> String {
    let mut pieces = Pieces::default();
    print_field(field, context, context == Context::Level, &mut pieces);
    pieces.canonical()
}

/// With its tag.
pub(crate) fn printed_field(at: FieldRef) -> String {
    printed(&at.file.typed_field(at.field), at.field.context)
}

pub(crate) fn printed_line(kind: FileKind, record: &Record) -> String {
    let mut pieces = Pieces::default();
    FileSyntax::of(kind).print(record, &mut pieces);
    pieces.canonical()
}

/// The fields that count, each with its tag.
fn own_fields<'a>(object: &'a Object<'a>) -> Vec<(&'a str, String)> {
    let mut fields = Vec::new();
    if object.key != object.name {
        fields.push(("KEY", format!("KEY:{}", object.key)));
    }
    if object.kind == FileKind::Ability {
        fields.push(("CATEGORY", format!("CATEGORY:{}", object.category)));
    }
    for at in Resolved::fields_of(object) {
        fields.push((at.file.text(at.field.name()), printed_field(at)));
    }
    fields
}

/// As PCGen's authors write it, with a line for each field, level or step.
pub(crate) fn describe<'a>(object: &'a Object<'a>) -> Vec<String> {
    let mut lines: Vec<String> = own_fields(object).into_iter().map(|(_, field)| field).collect();
    for record in object.subordinate_records() {
        lines.push(printed_line(object.kind, &record).replace('\t', "   "));
    }
    lines
}

/// A line for each field. Fields of different tags may come in any order, so they are sorted by tag.
pub(crate) fn comparable<'a>(object: &'a Object<'a>) -> Vec<String> {
    let mut lines = vec![format!("name: {}", object.name)];
    let mut fields = own_fields(object);
    fields.sort_by_key(|&(tag, _)| tag);
    lines.extend(fields.into_iter().map(|(_, field)| field));
    for Record { opening, mut fields } in object.subordinate_records() {
        let context = opening.context(object.kind, fields.first().map_or("", TypedField::tag));
        // The tag that opens a line stays first.
        let head = if opening == Opening::Fields && !fields.is_empty() {
            printed(&fields.remove(0), context)
        } else {
            printed_line(object.kind, &Record { opening, fields: Vec::new() })
        };
        fields.sort_by(|a, b| a.tag().cmp(b.tag()));
        for field in &fields {
            lines.push(format!("{head}  {}", printed(field, context)));
        }
        if fields.is_empty() {
            lines.push(head);
        }
    }
    lines.extend(run_together::comparable(run_together::in_object(object)));
    lines
}
