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

    /// What can be written at this offset of a checked file.
    pub(crate) fn complete(&self, part: &Part, path: &Path, offset: u32) -> Option<Completion> {
        part.model.complete(path, offset, &self.bare_workspace())
    }
}

impl Part {
    /// Describes the part of a checked file that touches `within`.
    pub fn annotate(&self, path: &Path, within: Span) -> Notes {
        let mut notes = Notes { within, ..Notes::default() };
        self.model.annotate(path, &mut notes);
        notes
    }
}
