//! The objects that a CHOOSE offers.
//!
//! `QUALIFIED[TYPE=General|TYPE=Fighter],!PC|Craft (Arms, Armor)` has two alternatives, of two criteria and one.

use logos::Logos;

use super::brackets;
use crate::source::Span;
use crate::syntax::{self, generated_parser};

generated_parser!(grammar, "pcgen/choice");

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    #[regex(r"[^|,()\[\]]+")]
    Text,
    #[token("|")]
    Or,
    #[token(",")]
    And,
    #[token("(")]
    OpenRound,
    #[token(")")]
    CloseRound,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Text;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Criterion {
    pub span: Span,
    /// Where its first `[` stands.
    pub bracket: Option<u32>,
}

impl Criterion {
    pub fn shifted(self, by: u32) -> Self {
        Self { span: self.span.shifted(by), bracket: self.bracket.map(|at| at + by) }
    }
}

/// The alternatives, each with the criteria that must all hold. Fails with the bracket that has no partner.
pub(crate) fn selection(text: &str) -> Result<Vec<Vec<Criterion>>, Span> {
    let parsed = grammar::AnyOfParser::new().parse(syntax::tokens(text));
    parsed.map_err(|error| brackets::unpartnered(text, error))
}
