//! The elements of one line of a saved character, such as
//! `SKILL:Swim|OUTPUTORDER:3|CLASSBOUGHT:[CLASS:Ferrier|RANKS:4.0]|`.

use logos::Logos;

use crate::formats::pcgen::ir::saved::Element;
use crate::source::Span;
use crate::syntax::{self, Mismatch, generated_parser};

generated_parser!(grammar, "pcgen/saved");

/// PCGen itself writes three levels at most.
const MAX_DEPTH: usize = 16;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    #[regex(r"[^:|\[\]]+")]
    Text,
    #[token(":")]
    Colon,
    #[token("|")]
    Bar,
    #[token("[")]
    Open,
    #[token("]")]
    Close,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Text;
}

/// `line` has no line end. The error is where it stops making sense.
pub(crate) fn elements(text: &str, line: Span) -> Result<Vec<Element>, Span> {
    let mut tokens = Vec::new();
    let mut depth = 0_usize;
    for (start, token, end) in syntax::tokens(line.of(text)) {
        let (start, end) = (line.start + start, line.start + end);
        match token {
            Token::Open if depth == MAX_DEPTH => return Err(Span::new(start, end)),
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        tokens.push((start, token, end));
    }
    grammar::ElementsParser::new().parse(tokens).map_err(|error| Mismatch::new(error).span)
}
