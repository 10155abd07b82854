//! Puts an editor's questions to the formats.

use std::path::Path;
use std::sync::Arc;

use super::Project;
use crate::diagnostic::Place;
use crate::format::editing::{Completion, Index, Notes};
use crate::format::{Format, Goal};
use crate::ir::Fragment;
use crate::source::{Cache, Span};

impl Project<'_> {
    pub(crate) fn caching(self, cache: &Arc<Cache>) -> Self {
        Self { cache: Some(Arc::clone(cache)), ..self }
    }

    pub(crate) fn hurried(mut self, is_hurried: bool) -> Self {
        self.options.is_hurried = is_hurried;
        self
    }

    /// The format of the one input.
    pub(crate) fn format(&self) -> Option<&'static dyn Format> {
        self.ask(|format, _| Some(format)).ok()?
    }

    pub(crate) fn annotate(&self, within: Span) -> Notes {
        let mut notes = Notes { within, ..Notes::default() };
        _ = self.ask(|format, job| format.annotate(job, &mut notes));
        notes
    }

    pub(crate) fn complete(&self, offset: u32) -> Option<Completion> {
        self.ask(|format, job| format.complete(job, offset)).ok()?
    }

    pub(crate) fn index(&self, wanted: &dyn Format) -> Index {
        let mut index = Index::default();
        _ = self.ask(|format, job| (format.name() == wanted.name()).then(|| format.index(job, &mut index)));
        index
    }

    /// The entity that a line defines or edits, as it stands after loading.
    pub(crate) fn summary(&self, place: &Place) -> Option<Vec<String>> {
        let (run, line) = (self.run(Goal::Normalized).ok()?, place.source.line_number(place.span.start));
        let is_there = |path: &Path, at: u32| at == line && path == place.source.path;
        run.outputs.iter().find_map(|(format, compiled)| {
            let defined = compiled.entities.iter().find(|entity| is_there(&entity.source.path, entity.line));
            let edited = || {
                compiled
                    .entities
                    .iter()
                    .find(|entity| entity.history.iter().any(|step| is_there(&step.source.path, step.line)))
            };
            format.describe(Fragment::whole(defined.or_else(edited)?.fields.as_str()).ok()?).ok()
        })
    }
}
