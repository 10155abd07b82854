//! Collects diagnostics as checks find them.

use std::path::Path;
use std::sync::Arc;

use super::{Diagnostic, Place, Rule, Words};
use crate::source::{Source, Span};

/// Counted by rule, so that a flood of one kind hides no other.
pub(crate) const MAX_OF_A_RULE_IN_A_FILE: usize = 50_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    all: Vec<Diagnostic>,
    /// How many were left by the last trimming.
    trimmed_to: usize,
}

impl Findings {
    #[allow(clippy::indexing_slicing, reason = "the element was pushed on the line before")]
    pub fn add(&mut self, rule: &'static Rule, place: Place, message: impl Into<Words>) -> &mut Diagnostic {
        if self.all.len() > 2 * self.trimmed_to.max(2 * MAX_OF_A_RULE_IN_A_FILE) {
            self.trim();
        }
        let index = self.all.len();
        self.all.push(Diagnostic {
            rule,
            severity: rule.severity,
            message: message.into(),
            place,
            label: None,
            related: Vec::new(),
            note: None,
            help: None,
            fix: None,
            aborts_load: false,
            cause: None,
            campaign: None,
        });
        &mut self.all[index]
    }

    pub fn append(&mut self, mut other: Self) {
        if self.all.is_empty() {
            self.all = other.all;
        } else {
            self.all.append(&mut other.all);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.all.iter()
    }

    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Diagnostic> {
        self.all.iter_mut()
    }

    pub fn retain(&mut self, keep: impl FnMut(&Diagnostic) -> bool) {
        self.all.retain(keep);
    }

    pub fn drop_those_about<'p>(&mut self, files: impl IntoIterator<Item = &'p Path>) {
        let files: foldhash::HashSet<&Path> = files.into_iter().collect();
        if !files.is_empty() {
            self.retain(|diagnostic| !files.contains(diagnostic.place.source.path.as_path()));
        }
    }

    /// In order of file and position. A finding made twice, as when two genres load one file, is kept
    /// once, at its higher severity.
    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.trim();
        self.all
    }

    fn trim(&mut self) {
        let by_place = |a: &Diagnostic, b: &Diagnostic| {
            let (left, right) = (&a.place.source, &b.place.source);
            let by_file =
                if Arc::ptr_eq(left, right) { std::cmp::Ordering::Equal } else { left.name.cmp(&right.name) };
            by_file.then(a.place.span.cmp(&b.place.span)).then_with(|| a.rule.name.cmp(b.rule.name))
        };
        self.all.sort_by(|a, b| {
            by_place(a, b).then((b.severity, b.aborts_load).cmp(&(a.severity, a.aborts_load)))
        });
        self.all.dedup_by(|a, b| by_place(a, b).is_eq());
        if self.all.len() > MAX_OF_A_RULE_IN_A_FILE {
            self.drop_those_past_the_limit();
        }
        self.trimmed_to = self.all.len();
    }

    /// The first one past the limit stands for the rest, and keeps their rule and their gravest severity.
    fn drop_those_past_the_limit(&mut self) {
        let mut kept: Vec<Diagnostic> = Vec::with_capacity(self.all.len());
        let mut tallies = foldhash::HashMap::<&str, (usize, usize)>::default();
        for found in self.all.drain(..) {
            if kept.last().is_some_and(|last| last.file() != found.file()) {
                tallies.clear();
            }
            let (count, last) = tallies.entry(found.rule.name).or_default();
            *count += 1;
            if *count <= MAX_OF_A_RULE_IN_A_FILE + 1 {
                *last = kept.len();
                kept.push(if *count > MAX_OF_A_RULE_IN_A_FILE { limit_notice(found) } else { found });
            } else if let Some(last) = kept.get_mut(*last) {
                last.severity = last.severity.max(found.severity);
            }
        }
        self.all = kept;
    }
}

fn limit_notice(found: Diagnostic) -> Diagnostic {
    let message = format!(
        "from here on this rule is not reported: the limit is {MAX_OF_A_RULE_IN_A_FILE} findings in one file"
    );
    Diagnostic {
        message: message.into(),
        label: None,
        related: Vec::new(),
        note: None,
        help: None,
        fix: None,
        cause: None,
        ..found
    }
}

impl From<Vec<Diagnostic>> for Findings {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { all: diagnostics, trimmed_to: 0 }
    }
}

impl FromIterator<Findings> for Findings {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.append(part);
        }
        all
    }
}

/// [`Findings`] about one file.
pub(crate) struct Reporter<'a> {
    pub source: &'a Arc<Source>,
    pub findings: &'a mut Findings,
}

impl Reporter<'_> {
    pub fn add(&mut self, rule: &'static Rule, span: Span, message: impl Into<Words>) -> &mut Diagnostic {
        self.findings.add(rule, Place::new(self.source, span), message)
    }

    pub fn place(&self, span: Span) -> Place {
        Place::new(self.source, span)
    }
}
