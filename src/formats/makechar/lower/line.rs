//! What the lowering of one entry keeps track of.

use super::lists::entry_shape;
use crate::diagnostic::{Diagnostic, Findings, Quoted, Reporter, Rule, Severity, Words};
use crate::formats::makechar::ir::{Field, Kind, Slips};
use crate::formats::makechar::rules::examples::data;
use crate::formats::makechar::syntax::lists::Item;
use crate::source::Span;
use crate::syntax::{Joined, Spanned};

pub(super) const RULES: &[&Rule] = &[&MISPLACED_VALUE];

pub(crate) static MISPLACED_VALUE: Rule = Rule {
    name: "misplaced-value",
    severity: Severity::Error,
    summary: "A value stands in the wrong field.",
    why: "Fields have their meaning by position, so one `;` too few or too many turns an effect into a level \
          limit, or a default into a prerequisite that nobody can meet.",
    bad: data!("type skill\n Digging; P/E; ; DX-4\n"),
    good: data!("type skill\n Digging; P/E; DX-4; DX@9\n"),
};

/// One entry's line while it is being lowered. Spans given to it count from the start of `text`.
pub(super) struct EntryLine<'a, 'r> {
    pub kind: Kind,
    pub text: &'a str,
    pub joined: &'a Joined<'a>,
    pub reporter: &'a mut Reporter<'r>,
    /// Scratch space for the list parsers.
    pub items: &'a mut Vec<Spanned<Item>>,
    pub is_shifted: bool,
    pub slips: Slips,
    /// Takes the findings that a reported slip explains.
    pub discarded: Findings,
}

impl<'a> EntryLine<'a, '_> {
    pub fn slice(&self, span: Span) -> &'a str {
        span.of(self.text)
    }

    pub fn report(&mut self, rule: &'static Rule, span: Span, message: impl Into<Words>) -> &mut Diagnostic {
        let span = self.joined.locate(span);
        if self.slips.explains(span) {
            return self.discarded.add(rule, self.reporter.place(span), message);
        }
        self.reporter.add(rule, span, message)
    }

    /// Keeps anything further from being reported about this text.
    pub fn explain(&mut self, span: Span) {
        self.slips.spans.push(self.joined.locate(span));
    }

    pub fn is_explained(&self, span: Span) -> bool {
        self.slips.explains(self.joined.locate(span))
    }

    /// Reports that `span` is `what`, which `field` cannot hold. One missing `;` shifts every later
    /// field, so only the first such value on a line is reported.
    pub fn report_misplaced(&mut self, span: Span, what: &str, field: Field) {
        if !self.is_shifted {
            self.is_shifted = true;
            let message =
                format!("{} is {what}, but stands in the {} field", Quoted(self.slice(span)), field.label());
            let help = entry_shape(self.kind);
            self.report(&MISPLACED_VALUE, span, message).with_help(help);
        }
    }
}
