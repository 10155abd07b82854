use super::super::ir::{Field, Kind};
use super::super::rules::fields::MISPLACED_VALUE;
use super::super::syntax::lists::Item;
use super::lists::entry_shape;
use crate::diagnostic::{Diagnostic, Quoted, Reporter, Rule, Words};
use crate::source::Span;
use crate::syntax::{Joined, Spanned};

/// One entry's line while it is being lowered. Spans given to it count from the start of `text`.
pub(super) struct EntryLine<'a, 'r> {
    pub kind: Kind,
    pub text: &'a str,
    pub joined: &'a Joined<'a>,
    pub reporter: &'a mut Reporter<'r>,
    /// Scratch space for the list parsers.
    pub items: &'a mut Vec<Spanned<Item>>,
    pub is_shifted: bool,
}

impl<'a> EntryLine<'a, '_> {
    pub fn slice(&self, span: Span) -> &'a str {
        span.of(self.text)
    }

    pub fn report(&mut self, rule: &'static Rule, span: Span, message: impl Into<Words>) -> &mut Diagnostic {
        self.reporter.add(rule, self.joined.locate(span), message)
    }

    /// Reports that `span` is `what`, which `field` cannot hold. One missing `;` shifts every later
    /// field, so only the first such value on a line is reported.
    pub fn report_misplaced(&mut self, span: Span, what: &str, field: Field) {
        if !std::mem::replace(&mut self.is_shifted, true) {
            let message =
                format!("{} is {what}, but stands in the {} field", Quoted(self.slice(span)), field.label());
            let help = entry_shape(self.kind);
            self.report(&MISPLACED_VALUE, span, message).with_help(help);
        }
    }
}
