//! PCC and LST files in an editor.

mod complete;
mod index;

use std::sync::Arc;

use super::Pcgen;
use super::ir::{File, Head, Line};
use super::kind::{FileKind, Role};
use super::link::World;
use super::load::{Library, Plan};
use super::lower::tag_in;
use super::tags;
use crate::format::Job;
use crate::format::editing::{Class, Completion, Notes};
use crate::format::legacy::{Editing, Index};
use crate::source::Span;

/// The job's one input.
fn own_file(plan: &Plan, job: &Job) -> Option<Arc<File>> {
    plan.asked.iter().find(|file| job.input(&file.source.path).is_some()).cloned()
}

fn annotate_head(file: &File, line: &Line, notes: &mut Notes) {
    let whole = Span::whole(file.text(line.span).trim_end()).shifted(line.span.start);
    let (kind, name, edited) = match line.head {
        Head::Comment(_) => return notes.mark(whole, Class::Comment),
        Head::Level(level) => return notes.mark(level, Class::Number),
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
    for used in file.uses(line) {
        notes.mark(used.span, if used.role == Role::Declares { Class::Type } else { Class::Variable });
    }
    for field in file.fields(line) {
        let (name, value) = (file.text(field.name()), file.text(field.value()));
        notes.mark(
            field.name(),
            if field.tag.is_some_and(|tag| tag.is_prerequisite()) { Class::Keyword } else { Class::Property },
        );
        if value.parse::<f64>().is_ok() {
            notes.mark(field.value(), Class::Number);
        } else if field.tag.is_some_and(|tag| tag.is_prose) || file.kind == FileKind::Campaign {
            notes.mark(
                Span::whole(value.split('|').next().unwrap_or(value)).shifted(field.value_start),
                Class::String,
            );
        }
        notes.explain(field.span, || {
            let term = tags::term(field.tag.or_else(|| tag_in(name, line.context, true))?);
            Some(format!("{}\n{}", term.syntax, term.meaning))
        });
    }
}

impl Editing for Pcgen {
    fn annotate(&self, job: &Job, notes: &mut Notes) -> Option<()> {
        let file = own_file(&Plan::new(&mut Library::new(job)), job)?;
        for line in &file.lines {
            if notes.wants(line.span) {
                annotate_head(&file, line, notes);
                annotate_fields(&file, line, notes);
            }
        }
        Some(())
    }

    fn index(&self, job: &Job, index: &mut Index) {
        let mut library = Library::new(job);
        Plan::new(&mut library)
            .units
            .iter()
            .for_each(|unit| index::add(&World::new(unit, &library), &library, index));
    }

    fn complete(&self, job: &Job, offset: u32) -> Option<Completion> {
        let mut library = Library::new(job);
        let plan = Plan::new(&mut library);
        complete::at(&*own_file(&plan, job)?, offset, job, || Some(World::new(plan.units.first()?, &library)))
    }
}
