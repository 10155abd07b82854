//! What follows a prerequisite's colon.
//!
//! In `PREMULT:1,[PREABILITY:1,CATEGORY=FEAT,[Dodge]],[PREVARGT:COUNT[CLASSES],1]` brackets nest, but the list
//! inside is cut at every comma, whatever brackets it has. So each form has a mode of its own.

use logos::Logos;

use crate::source::Span;
use crate::syntax::{self, Mismatch, generated_parser};

generated_parser!(grammar, "pcgen/prerequisite");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Text,
    Comma,
    Equals,
    Open,
    Close,
}

#[derive(Logos, Clone, Copy, Debug)]
enum InList {
    #[regex("[^,=]+")]
    Text,
    #[token(",")]
    Comma,
    #[token("=")]
    Equals,
}

impl syntax::Token for InList {
    const UNKNOWN: Self = Self::Text;
}

#[derive(Logos, Clone, Copy, Debug)]
enum InCombination {
    #[regex(r"[^,\[\]]+")]
    Text,
    #[token(",")]
    Comma,
    #[token("[")]
    Open,
    #[token("]")]
    Close,
}

impl syntax::Token for InCombination {
    const UNKNOWN: Self = Self::Text;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    pub span: Span,
    /// A minimum can only follow the last `=`.
    pub last_equals: Option<u32>,
}

pub(crate) struct Combination {
    pub count: Span,
    /// Without their brackets.
    pub members: Vec<Span>,
}

/// The list at `span`. Any text is a list, of at least one item.
pub(crate) fn list(source: &str, span: Span) -> Vec<Item> {
    let tokens = syntax::tokens(span.of(source)).map(|(start, token, end)| {
        let token = match token {
            InList::Text => Token::Text,
            InList::Comma => Token::Comma,
            InList::Equals => Token::Equals,
        };
        (start, token, end)
    });
    let mut items = grammar::ListParser::new().parse(tokens).unwrap_or_default();
    for item in &mut items {
        item.span = item.span.shifted(span.start);
        item.last_equals = item.last_equals.map(|at| at + span.start);
    }
    items
}

pub(crate) fn combination(text: &str) -> Result<Combination, Mismatch> {
    let tokens = syntax::tokens(text).map(|(start, token, end)| {
        let token = match token {
            InCombination::Text => Token::Text,
            InCombination::Comma => Token::Comma,
            InCombination::Open => Token::Open,
            InCombination::Close => Token::Close,
        };
        (start, token, end)
    });
    grammar::CombinationParser::new().parse(tokens).map_err(Mismatch::new)
}
