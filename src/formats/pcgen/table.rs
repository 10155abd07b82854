//! An entity as a row, with a column for each tag.

use std::sync::Arc;

use serde_json::Value;

use super::kind::{FileKind, Role, Target};
use super::lower::lower;
use super::rebuild::written_lines;
use crate::diagnostic::Findings;
use crate::format::legacy::{Link, Row};
use crate::ir::{Fragment, RebuildError};
use crate::source::Source;

pub(super) fn row(entity: Fragment) -> Result<Row, RebuildError> {
    let mut members: serde_json::Map<String, Value> = entity.parse()?;
    let types = members.shift_remove("types").unwrap_or_default();
    members.retain(|key, _| key != "fields" && key != "lines");
    let mut row = Row::of(&members.into());
    let types = Vec::from_iter(types.as_array().into_iter().flatten().filter_map(Value::as_str)).join(".");
    row.cells.extend((!types.is_empty()).then(|| ("types".to_owned(), types.into())));
    // Reading its own lines again finds each tag's text and the names in it.
    let (kind, lines) = written_lines(entity.parse()?);
    let file =
        lower(&Arc::new(Source::detached("", lines.join("\n"))), kind, false, &mut Findings::default());
    let mut tags: Vec<(String, Vec<&str>)> = Vec::new();
    for (index, line) in file.lines.iter().enumerate() {
        let mut uses = file.uses(line).iter().peekable();
        for field in file.fields(line) {
            let tag = file.text(field.name());
            let own = std::iter::from_fn(|| uses.next_if(|used| used.span.start < field.span.end));
            for used in own.filter(|used| used.role != Role::Declares) {
                let (kind, category) = match (used.target, file.text(used.category)) {
                    (Target::Object(FileKind::Ability), "") => ("ability", "FEAT"),
                    (Target::Object(kind), category) => (kind.word(), category),
                    (target, _) => (target.noun(), ""),
                };
                row.links.push(Link {
                    category: category.to_owned(),
                    ..Link::new(tag, kind, file.text(used.span))
                });
            }
            if index == 0 && field.tag.is_some() && !matches!(tag, "KEY" | "CATEGORY" | "TYPE") {
                let (column, value) = (tag.replace('!', "not_"), file.text(field.value()));
                match tags.iter_mut().find(|(own, _)| *own == column) {
                    Some((_, values)) => values.push(value),
                    None => tags.push((column, vec![value])),
                }
            }
        }
    }
    row.cells.extend(tags.into_iter().map(|(column, values)| (column, cell(values.join("\n")))));
    row.cells.extend(
        lines
            .get(1..)
            .filter(|more| !more.is_empty())
            .map(|more| ("lines".to_owned(), more.join("\n").into())),
    );
    Ok(row)
}

fn cell(text: String) -> Value {
    text.parse().map_or(Value::String(text), Value::Number)
}
