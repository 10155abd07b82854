//! CGU's text files in an editor.

use super::descriptions::syntax::Document;
use super::{CHARACTERS_KIND, Cgu, DATA_KIND, TEXT, files};
use crate::diagnostic::Findings;
use crate::format::Job;
use crate::format::editing::{Class, Notes};
use crate::format::legacy::Editing;
use crate::source::Span;

impl Editing for Cgu {
    fn annotate(&self, job: &Job, notes: &mut Notes) -> Option<()> {
        let input = job.inputs.first().filter(|input| input.kind != CHARACTERS_KIND)?;
        if input.kind == DATA_KIND {
            let (_, division, data) = files::open_data(job, &input.path, &mut Findings::default())?;
            division.annotate(&data.tables, notes);
            return Some(());
        }
        let source = job.workspace.load(&input.path, TEXT).ok()?;
        for entry in Document::parse(&source.text).entries {
            let marker = Span::whole(entry.marker.of(&source.text).trim_end()).shifted(entry.marker.start);
            notes.mark(marker, Class::Keyword);
            notes.heading(
                "description",
                marker.of(&source.text),
                marker,
                marker.to(entry.lines.last().copied().unwrap_or(marker)),
            );
        }
        Some(())
    }
}
