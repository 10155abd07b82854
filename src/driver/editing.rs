//! What an editor needs of a project beside its models.

use std::path::Path;
use std::sync::Arc;

use super::{Part, Project};
use crate::diagnostic::printable;
use crate::format::editing::{Completion, Notes};
use crate::format::model::Model;
use crate::ir::links::SymbolId;
use crate::source::{Cache, Span};

const MAX_SUMMARY_LINES: usize = 30;
const MAX_SUMMARY_WIDTH: usize = 160;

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
        let mut completion = part.model.complete(path, offset, &self.bare_workspace())?;
        completion.candidates.sort_by(|a, b| a.text.cmp(&b.text));
        completion.candidates.dedup_by(|a, b| a.text == b.text);
        Some(completion)
    }
}

impl Part {
    /// Describes the part of a checked file that touches `within`.
    pub fn annotate(&self, path: &Path, within: Span) -> Notes {
        let mut notes = Notes { within, ..Notes::default() };
        self.model.annotate(path, &mut notes);
        notes
    }

    /// Plain text about what stands at this offset of a checked file.
    pub fn hover(&self, path: &Path, offset: u32) -> Option<(Span, String)> {
        let mut paragraphs = Vec::new();
        if let Some((span, symbol)) = self.model.links().symbol_at(path, offset)
            && let Some(summary) = summary(&*self.model, symbol, span)
        {
            paragraphs.push((span, summary));
        }
        let explanations = self.annotate(path, Span::at(offset)).explanations;
        paragraphs.extend(explanations.into_iter().min_by_key(|(span, _)| (span.end == offset, span.len())));
        let &(span, _) = paragraphs.first()?;
        Some((span, Vec::from_iter(paragraphs.into_iter().map(|(_, text)| text)).join("\n\n")))
    }
}

/// A symbol as it stands after loading. `None` for a number or a file where that would only repeat the text
/// under the cursor, which is at `span`.
fn summary(model: &dyn Model, id: SymbolId, span: Span) -> Option<String> {
    let (symbol, lines) = (&model.links()[id], model.describe(id));
    if !symbol.can_rename && (lines.is_empty() || span == symbol.place.span) {
        return None;
    }
    let mut summary = format!("{} {}", symbol.noun, symbol.key);
    for line in lines.iter().take(MAX_SUMMARY_LINES) {
        summary.push_str("\n  ");
        summary.extend(printable(line).chars().take(MAX_SUMMARY_WIDTH));
    }
    Some(summary)
}
