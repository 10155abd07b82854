//! What the language server needs of a project beside its models.

use std::path::Path;
use std::sync::Arc;

use super::{Part, Project};
use crate::format::editing::{Completion, Notes};
use crate::source::{Cache, Span};

impl Project<'_> {
    pub(crate) fn caching(self, cache: &Arc<Cache>) -> Self {
        Self { cache: Some(Arc::clone(cache)), ..self }
    }

    pub(crate) fn skip_slow_hints(mut self, is_on: bool) -> Self {
        self.options.skip_slow_hints = is_on;
        self
    }

    pub(crate) fn annotate(&self, part: &Part, path: &Path, within: Span) -> Notes {
        let mut notes = Notes { within, ..Notes::default() };
        match part.format.legacy() {
            Some(legacy) => _ = self.ask(|_, job| legacy.annotate(job, &mut notes)),
            None => part.model.annotate(path, &mut notes),
        }
        notes
    }

    pub(crate) fn complete(&self, part: &Part, path: &Path, offset: u32) -> Option<Completion> {
        match part.format.legacy() {
            Some(legacy) => self.ask(|_, job| legacy.complete(job, offset)).ok()?,
            None => part.model.complete(path, offset, &self.bare_workspace()),
        }
    }
}
