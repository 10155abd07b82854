//! The lines of a genre file. A blank line is a line: the authors may be left empty.

use logos::Logos;

use crate::source::Span;
use crate::syntax::{self, generated_parser};

generated_parser!(grammar, "makechar/genre");

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
pub(crate) enum Token {
    #[regex("[+-]?[0-9]+")]
    Integer,
    #[regex(r"[^ \t\r\n:0-9+-][^ \t\r\n:]*|[+-]")]
    Word,
    #[token(":")]
    Colon,
    #[regex(r"\r\n|\r|\n")]
    LineEnd,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Word;
}

#[derive(Debug, Default)]
pub(crate) struct Line {
    /// With the line end.
    pub span: Span,
    /// The integer that the line begins with.
    pub number: Option<Span>,
    /// The first colon.
    pub colon: Option<Span>,
    /// Everything on the line, as blanks separate it.
    pub words: Vec<Span>,
}

impl Line {
    /// Without the outer blanks.
    pub fn content(&self) -> Span {
        self.words
            .first()
            .zip(self.words.last())
            .map_or(Span::at(self.span.start), |(first, last)| first.to(*last))
    }

    /// Parts that touch are one word, as in `3e.dta`.
    fn with_part(mut self, part: Span) -> Self {
        match self.words.last_mut() {
            Some(last) if last.end == part.start => last.end = part.end,
            _ => self.words.push(part),
        }
        self
    }
}

pub(crate) fn parse(text: &str) -> Vec<Line> {
    grammar::FileParser::new().parse(syntax::line_tokens(text, Token::LineEnd)).unwrap_or_default()
}
