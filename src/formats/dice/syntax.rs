//! The lines of a dice file: a specifier, a `#` comment, both or neither.

use logos::Logos;

use crate::source::Span;
use crate::syntax::{self, Spanned, generated_parser};

generated_parser!(grammar, "dice/file");

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
pub(crate) enum Token {
    #[regex(r"[^# \t\r\n][^#\r\n]*")]
    Specifier,
    #[regex(r"#[^\r\n]*", allow_greedy = true)]
    Comment,
    #[regex(r"\r\n|\r|\n")]
    LineEnd,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Specifier;
}

pub(crate) struct Line {
    pub specifier: Option<Span>,
    /// The text after the `#`.
    pub comment: Option<Span>,
}

pub(super) fn lines(text: &str) -> Vec<Spanned<Line>> {
    grammar::FileParser::new().parse(syntax::line_tokens(text, Token::LineEnd)).unwrap_or_default()
}
