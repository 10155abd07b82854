//! Separators outside brackets: `Grit|if(A||B,1,2)` has two parts.

use lalrpop_util::ParseError;
use logos::Logos;
use smallvec::SmallVec;

use crate::source::Span;
use crate::syntax::{self, Mismatch, generated_parser};

generated_parser!(grammar, "pcgen/brackets");

/// The offsets of the separators.
pub(crate) type Parts = SmallVec<[u32; 12]>;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[^|,:()\[\]]+")]
pub(crate) enum Token {
    #[regex("[|,:]")]
    Separator,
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
    const UNKNOWN: Self = Self::Separator;
}

/// Fails with the bracket that has no partner.
pub(crate) fn separators(text: &str, separator: u8) -> Result<Parts, Span> {
    let mut found = Parts::new();
    let is_wanted = |&(start, token, _): &(u32, Token, u32)| {
        token != Token::Separator || text.as_bytes().get(start as usize) == Some(&separator)
    };
    match grammar::ValueParser::new().parse(&mut found, syntax::tokens(text).filter(is_wanted)) {
        Ok(()) => Ok(found),
        Err(error) => Err(unpartnered(text, error)),
    }
}

/// The bracket to blame, for an error of a grammar that only brackets can fail.
pub(crate) fn unpartnered<T>(text: &str, error: ParseError<u32, T, ()>) -> Span {
    let unexpected = Mismatch::new(error).span;
    if unexpected.is_empty() { last_unclosed(text) } else { unexpected }
}

fn last_unclosed(text: &str) -> Span {
    let mut open = Vec::new();
    for (start, token, end) in syntax::tokens(text) {
        match token {
            Token::OpenRound | Token::OpenSquare => open.push(Span::new(start, end)),
            Token::CloseRound | Token::CloseSquare => _ = open.pop(),
            Token::Separator => {}
        }
    }
    open.pop().unwrap_or_default()
}
