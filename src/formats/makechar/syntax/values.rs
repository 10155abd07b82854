//! The fields that hold one value, such as `-5/-5`, `10 Levels` and `M/E, , Req`.

use logos::Logos;

use crate::source::Span;
use crate::syntax::{self, generated_parser, tokens};

generated_parser!(grammar, "makechar/values");

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
pub(crate) enum Token {
    #[regex(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)")]
    Number,
    #[regex("[A-Za-z]+")]
    Word,
    #[token("/")]
    Slash,
    #[token(",")]
    Comma,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    Other,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Other;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub first: Span,
    pub second: Option<Span>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Levels {
    pub count: Span,
    pub unit: Option<Span>,
}

#[derive(Debug)]
pub(crate) struct Difficulty {
    /// The words on either side of the slash.
    pub code: (Span, Span),
    pub attribute: Option<Span>,
    /// A first flag with no comma before it.
    pub unseparated: Option<Span>,
    pub flags: Vec<Flag>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Flag {
    Word(Span),
    Broken(Span),
}

pub(crate) fn cost(text: &str) -> Option<Pair> {
    grammar::CostParser::new().parse(tokens(text)).ok()
}

pub(crate) fn price(text: &str) -> Option<Pair> {
    grammar::PriceParser::new().parse(tokens(text)).ok()
}

pub(crate) fn levels(text: &str) -> Option<Levels> {
    grammar::LevelsParser::new().parse(tokens(text)).ok()
}

pub(crate) fn difficulty(text: &str) -> Option<Difficulty> {
    grammar::DifficultyParser::new().parse(tokens(text)).ok()
}
