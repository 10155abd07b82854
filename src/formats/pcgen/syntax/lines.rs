//! Lines and fields.
//!
//! Authors pad columns with dozens of tabs, so a run of them is one separator. A field can be 6,000
//! characters of prose, which the lexer skips in one step.

use std::ops::Range;

use logos::Logos;

use crate::source::Span;
use crate::syntax::{self, generated_parser};

generated_parser!(grammar, "pcgen/lines");

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    #[regex(r"[^\t\r\n]", rest_of_field)]
    Field,
    #[regex(r"\t+")]
    Tabs,
    #[regex(r"\r\n|\r|\n")]
    LineEnd,
}

fn rest_of_field(lexer: &mut logos::Lexer<Token>) {
    let rest = lexer.remainder().as_bytes();
    lexer.bump(memchr::memchr3(b'\t', b'\r', b'\n', rest).unwrap_or(rest.len()));
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Field;
}

#[derive(Debug, Default)]
pub(crate) struct Tree {
    /// Each with its line end.
    lines: Vec<(Span, Range<u32>)>,
    fields: Vec<Span>,
}

impl Tree {
    pub fn lines(&self) -> impl ExactSizeIterator<Item = (Span, &[Span])> {
        let fields = |range: &Range<u32>| {
            self.fields.get(range.start as usize..range.end as usize).unwrap_or_default()
        };
        self.lines.iter().map(move |(span, range)| (*span, fields(range)))
    }

    pub fn field_count(&self) -> usize {
        self.fields.len()
    }

    fn add_field(&mut self, span: Span) {
        self.fields.push(span);
    }

    fn end_line(&mut self, end: u32) {
        let (start, first_field) = self.lines.last().map_or((0, 0), |(span, fields)| (span.end, fields.end));
        self.lines.push((Span::new(start, end), first_field..self.fields.len() as u32));
    }
}

/// With `joins_lines`, a line end before a tab is only more padding.
pub(crate) fn parse(text: &str, joins_lines: bool) -> Tree {
    let mut tree = Tree::default();
    let mut previous = Token::LineEnd;
    let tokens = syntax::line_tokens(text, Token::LineEnd).filter(|&(_, token, end)| {
        let is_dropped = joins_lines
            && (token == Token::LineEnd && text.as_bytes().get(end as usize) == Some(&b'\t')
                || token == Token::Tabs && previous == Token::Tabs);
        previous = if is_dropped { previous } else { token };
        !is_dropped
    });
    let parsed = grammar::FileParser::new().parse(&mut tree, tokens);
    debug_assert!(parsed.is_ok(), "every run of characters is some kind of line");
    tree
}
