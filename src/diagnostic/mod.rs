//! What a check finds. Nothing here prints.

mod cause;
mod findings;
mod fix;
mod identity;
mod rule;
pub(crate) mod suggest;
mod verdict;
mod wording;

use std::borrow::Cow;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use cause::{Caseless, Cause};
pub(crate) use findings::{Findings, MAX_OF_A_RULE_IN_A_FILE, Reporter};
pub use fix::Safety;
pub(crate) use fix::{Edit, Fix, edited};
pub(crate) use identity::{Identity, short_hash};
pub(crate) use rule::{Example, Rule};
pub use verdict::LoadResult;
pub(crate) use verdict::Verdict;
pub(crate) use wording::{
    Quoted, alternatives, counted, one_of, percent, printable, printable_with_tabs, tally,
};

use crate::source::{Position, Source, Span};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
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

    /// Its text with a little of what stands around it, as far as the nearest tabs.
    pub fn excerpt(&self) -> String {
        const CHARACTERS_BESIDE: usize = 30;
        let (text, ends) = (&self.source.text, ['\t', '\r', '\n']);
        let clipped = |characters: &mut dyn Iterator<Item = char>| {
            let mut inside = characters.take_while(|character| !ends.contains(character));
            let mut kept: Vec<char> = inside.by_ref().take(CHARACTERS_BESIDE).collect();
            if kept.len() == CHARACTERS_BESIDE && inside.next().is_some() {
                kept.push('…');
            }
            kept
        };
        let before = clipped(&mut Span::new(0, self.span.start).of(text).chars().rev());
        let after = clipped(&mut Span::new(self.span.end, text.len() as u32).of(text).chars());
        let whole: String = before.into_iter().rev().chain(self.span.of(text).chars()).chain(after).collect();
        whole.trim().to_owned()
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
    /// The original program gives up here, and loads nothing at all.
    pub(crate) aborts_load: bool,
    pub(crate) cause: Option<Box<Cause>>,
    /// The name of the campaign that its file belongs to.
    pub(crate) campaign: Option<Arc<str>>,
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

    /// Whether the original program gives up here, and loads nothing at all.
    pub fn aborts_load(&self) -> bool {
        self.aborts_load
    }

    /// The message as every report shows it.
    pub(crate) fn headline(&self) -> Cow<'_, str> {
        if self.aborts_load {
            Cow::Owned(format!("{} (this aborts the whole load)", self.message))
        } else {
            Cow::Borrowed(&self.message)
        }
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

    pub(crate) fn aborting_load(&mut self) -> &mut Self {
        self.aborts_load = true;
        self
    }

    /// For an error in a file that is not loaded as things stand.
    pub(crate) fn made_dormant(&mut self) -> &mut Self {
        self.aborts_load = false;
        self.with_severity(Severity::Warning)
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

    pub(crate) fn with_cause(&mut self, cause: Cause) -> &mut Self {
        self.cause = Some(Box::new(cause));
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

    /// Makes its fix a guess if the text has a second reading.
    pub(crate) fn guessing_if(&mut self, has_second_reading: bool) -> &mut Self {
        if has_second_reading && let Some(fix) = &mut self.fix {
            fix.safety = Safety::Unsafe;
        }
        self
    }

    pub(crate) fn fix_safety(&self) -> Option<Safety> {
        self.fix.as_ref().map(|fix| fix.safety)
    }

    pub(crate) fn with_guess(&mut self, span: Span, text: impl Into<String>) -> &mut Self {
        self.fixed_by(Fix::guess([(span, text.into())]))
    }
}
