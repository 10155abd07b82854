use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Severity, Verdict};
use crate::source::Source;

/// What a check found.
#[derive(Debug)]
pub struct Report {
    pub(super) diagnostics: Vec<Diagnostic>,
    /// By the configuration, or by the choice of rules.
    pub(super) hidden: Vec<Diagnostic>,
    pub(super) checked: Vec<Arc<Source>>,
    pub(super) verdicts: Vec<Verdict>,
}

impl Report {
    /// In order of file and position.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many files were reported on.
    pub fn files_checked(&self) -> usize {
        self.checked.len()
    }

    pub(crate) fn checked(&self) -> &[Arc<Source>] {
        &self.checked
    }

    pub(crate) fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}
