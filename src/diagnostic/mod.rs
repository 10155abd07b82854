//! What a check finds. Nothing here prints.

mod fix;
mod identity;
mod rule;
pub(crate) mod suggest;
mod wording;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use fix::{Edit, Fix, Safety, edited};
pub(crate) use identity::{Identity, short_hash};
pub(crate) use rule::{Example, Rule};
pub(crate) use wording::{Quoted, counted, one_of, printable};

use crate::source::{Position, Source, Span};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// It loads, but almost surely not as its author meant.
    Warning,
    /// The original program refuses it, crashes, hangs or drops it, or the format forbids it.
    Error,
}

impl Severity {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A span in a particular file.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    pub fn new(source: &Arc<Source>, span: Span) -> Self {
        Self { source: Arc::clone(source), span }
    }
}

pub(crate) type Words = Cow<'static, str>;

/// One finding, with its place.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) rule: &'static Rule,
    pub(crate) severity: Severity,
    /// States the fault, and makes sense without the snippet.
    pub(crate) message: Words,
    pub(crate) place: Place,
    pub(crate) label: Option<Words>,
    pub(crate) related: Vec<(Place, Words)>,
    pub(crate) note: Option<Words>,
    /// What to do about it.
    pub(crate) help: Option<Words>,
    pub(crate) fix: Option<Box<Fix>>,
}

impl Diagnostic {
    /// The name of the rule, as `lorec explain` takes it.
    pub fn rule(&self) -> &'static str {
        self.rule.name
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it, where that is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The file's path, relative if the inputs were.
    pub fn file(&self) -> &str {
        &self.place.source.name
    }

    /// Where the faulty text begins.
    pub fn start(&self) -> Position {
        self.place.source.position(self.place.span.start)
    }

    /// Just past the faulty text.
    pub fn end(&self) -> Position {
        self.place.source.position(self.place.span.end)
    }

    pub(crate) fn with_severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    pub(crate) fn with_label(&mut self, label: impl Into<Words>) -> &mut Self {
        self.label = Some(label.into());
        self
    }

    pub(crate) fn with_related(&mut self, place: Place, label: impl Into<Words>) -> &mut Self {
        self.related.push((place, label.into()));
        self
    }

    pub(crate) fn with_note(&mut self, note: impl Into<Words>) -> &mut Self {
        self.note = Some(note.into());
        self
    }

    pub(crate) fn with_help(&mut self, help: impl Into<Words>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn fixed_by(&mut self, fix: Fix) -> &mut Self {
        self.fix = Some(Box::new(fix));
        self
    }

    /// For text that has one possible reading.
    pub(crate) fn with_fix(&mut self, span: Span, text: impl Into<String>) -> &mut Self {
        self.fixed_by(Fix::safe([(span, text.into())]))
    }

    /// Replaces the marked text with the name that was meant. That is safe if only letter case differs.
    pub(crate) fn with_meant(&mut self, meant: &str) -> &mut Self {
        let span = self.place.span;
        if span.of(&self.place.source.text).eq_ignore_ascii_case(meant) {
            self.with_fix(span, meant)
        } else {
            self.with_guess(span, meant)
        }
    }

    /// Replaces the marked text, which has one possible reading.
    pub(crate) fn with_replacement(&mut self, text: impl Into<String>) -> &mut Self {
        self.with_fix(self.place.span, text)
    }

    pub(crate) fn fix_safety(&self) -> Option<Safety> {
        self.fix.as_ref().map(|fix| fix.safety)
    }

    pub(crate) fn with_guess(&mut self, span: Span, text: impl Into<String>) -> &mut Self {
        self.fixed_by(Fix::guess([(span, text.into())]))
    }
}

/// Collects diagnostics as checks find them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Findings(Vec<Diagnostic>);

impl Findings {
    #[allow(clippy::indexing_slicing, reason = "the element was pushed on the line before")]
    pub fn add(&mut self, rule: &'static Rule, place: Place, message: impl Into<Words>) -> &mut Diagnostic {
        let index = self.0.len();
        self.0.push(Diagnostic {
            rule,
            severity: rule.severity,
            message: message.into(),
            place,
            label: None,
            related: Vec::new(),
            note: None,
            help: None,
            fix: None,
        });
        &mut self.0[index]
    }

    pub fn append(&mut self, mut other: Self) {
        if self.0.is_empty() {
            self.0 = other.0;
        } else {
            self.0.append(&mut other.0);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Diagnostic> {
        self.0.iter_mut()
    }

    pub fn retain(&mut self, keep: impl FnMut(&Diagnostic) -> bool) {
        self.0.retain(keep);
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
        let by_place = |a: &Diagnostic, b: &Diagnostic| {
            let (left, right) = (&a.place.source, &b.place.source);
            let by_file =
                if Arc::ptr_eq(left, right) { std::cmp::Ordering::Equal } else { left.name.cmp(&right.name) };
            by_file.then(a.place.span.cmp(&b.place.span)).then_with(|| a.rule.name.cmp(b.rule.name))
        };
        self.0.sort_by(|a, b| by_place(a, b).then(b.severity.cmp(&a.severity)));
        self.0.dedup_by(|a, b| by_place(a, b).is_eq());
        self.0
    }
}

impl From<Vec<Diagnostic>> for Findings {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics)
    }
}

impl FromIterator<Findings> for Findings {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        parts.into_iter().for_each(|part| all.append(part));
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
