//! PCC and LST files in an editor.

mod complete;
mod explain;

pub(crate) use complete::complete;

use crate::format::editing::{Class, Notes};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Role;
use crate::formats::pcgen::ir::{File, Head, Line, tags};
use crate::formats::pcgen::lower::tag_in;
use crate::source::Span;

pub(crate) fn annotate(file: &File, notes: &mut Notes) {
    for line in &file.lines {
        if notes.wants(line.span) {
            annotate_head(file, line, notes);
            annotate_fields(file, line, notes);
        }
    }
}

fn annotate_head(file: &File, line: &Line, notes: &mut Notes) {
    let whole = Span::whole(file.text(line.span).trim_end()).shifted(line.span.start);
    let (kind, name, edited) = match line.head {
        Head::Comment(_) => return notes.mark(whole, Class::Comment),
        Head::Level(level) => return notes.mark(level.span, Class::Number),
        Head::Definition(name) => (file.kind.noun(), name, None),
        Head::Copy(address, name) => (file.kind.noun(), name, Some(address.key)),
        Head::Mod(address) => (".MOD", address.key, Some(address.key)),
        Head::Forget(address) => (".FORGET", address.key, Some(address.key)),
        Head::Blank | Head::Fields | Head::Row | Head::Unparsed(_) => return,
    };
    notes.heading(kind, file.text(name), name, whole);
    notes.mark(name, if edited == Some(name) { Class::Variable } else { Class::Type });
    if let Some(key) = edited {
        let suffix = file.text(Span::new(key.end, whole.end)).split(['\t', '=']).next().unwrap_or_default();
        notes.mark(key, Class::Variable);
        notes.mark(Span::whole(suffix).shifted(key.end), Class::Keyword);
    }
}

fn annotate_fields(file: &File, line: &Line, notes: &mut Notes) {
    for field in file.fields(line) {
        for used in file.uses_in(field) {
            notes.mark(used.span, if used.role == Role::Declares { Class::Type } else { Class::Variable });
        }
        let (name, value) = (file.text(field.name()), file.text(field.value()));
        notes.mark(field.name(), if field.is_prerequisite() { Class::Keyword } else { Class::Property });
        if value.parse::<f64>().is_ok() {
            notes.mark(field.value(), Class::Number);
        } else if field.row().is_some_and(|tag| tag.is_prose) || file.kind == FileKind::Campaign {
            notes.mark(
                Span::whole(value.split('|').next().unwrap_or(value)).shifted(field.value_start),
                Class::String,
            );
        }
        explain::explain_parts(file, field, notes);
        notes.explain(field.span, || {
            let term = tags::term(field.row().or_else(|| tag_in(name, line.context, true))?);
            Some(format!("{}\n{}", term.syntax, term.meaning))
        });
    }
}
