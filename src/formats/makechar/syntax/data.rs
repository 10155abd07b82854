//! The lines of a data file.
//!
//! `type skill` opens a section, but `Type 96 MG` and `Typewriter` are equipment, and `*` opens a comment
//! only at the start of a line. So the start of a line has a lexer of its own.

use std::ops::Range;

use logos::Logos;

use crate::source::Span;
use crate::syntax::{Located, generated_parser};

generated_parser!(grammar, "makechar/data");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Header,
    Comment,
    Title,
    Type,
    Category,
    Text,
    Semicolon,
    LineEnd,
}

#[derive(Logos)]
#[logos(skip r"[ \t]+")]
enum Opening {
    #[regex(r"GURPS data file[^\r\n]*", |_| Token::Header, allow_greedy = true)]
    #[regex(r"\*[^\r\n]*", |_| Token::Comment, allow_greedy = true)]
    #[regex(r"title[ \t]", |_| Token::Title)]
    #[regex(r"type[ \t]", |_| Token::Type)]
    #[regex(r"category[ \t]", |_| Token::Category)]
    Token(Token),
}

#[derive(Logos)]
#[logos(skip r"[ \t]+")]
enum Inside {
    #[regex(r"([^; \t\r\n]|\\[ \t]*(\r\n|\r|\n))([^;\r\n]|\\[ \t]*(\r\n|\r|\n))*")]
    Text,
    #[token(";")]
    Semicolon,
    #[regex(r"\r\n|\r|\n")]
    LineEnd,
}

struct Lexer<'s> {
    inside: logos::Lexer<'s, Inside>,
    at_line_start: bool,
}

impl Iterator for Lexer<'_> {
    type Item = Located<Token>;

    fn next(&mut self) -> Option<Self::Item> {
        let offset = self.inside.span().end;
        if self.at_line_start {
            let rest = Some(self.inside.remainder()).filter(|rest| !rest.is_empty())?;
            self.at_line_start = false;
            let mut opening = Opening::lexer(rest);
            if let Some(Ok(Opening::Token(token))) = opening.next() {
                let span = Span::from(opening.span()).shifted(offset as u32);
                self.inside.bump(opening.span().end);
                return Some((span.start, token, span.end));
            }
        }
        // The last line ends with the file, if not before.
        let token = match self.inside.next() {
            Some(Ok(Inside::Text) | Err(())) => Token::Text,
            Some(Ok(Inside::Semicolon)) => Token::Semicolon,
            Some(Ok(Inside::LineEnd)) | None => Token::LineEnd,
        };
        self.at_line_start = token == Token::LineEnd;
        let span = Span::from(self.inside.span());
        Some((span.start, token, span.end))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Directive {
    Title,
    Type,
    Category,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Content {
    Blank,
    Header,
    /// The text after the `*`.
    Comment(Span),
    Directive(Directive),
    Entry,
}

/// A line with any that continue it.
#[derive(Debug)]
pub(crate) struct Line {
    pub span: Span,
    pub content: Content,
    fields: Range<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub lines: Vec<Line>,
    fields: Vec<Span>,
}

impl Tree {
    /// A field that holds text may still end in blanks.
    pub fn fields(&self, line: &Line) -> &[Span] {
        self.fields.get(line.fields.start as usize..line.fields.end as usize).unwrap_or_default()
    }

    fn add_field(&mut self, span: Span) {
        self.fields.push(span);
    }

    fn end_line(&mut self, content: Content, end: u32) {
        let (start, first_field) = self.lines.last().map_or((0, 0), |last| (last.span.end, last.fields.end));
        self.lines.push(Line {
            span: Span::new(start, end),
            content,
            fields: first_field..self.fields.len() as u32,
        });
    }
}

pub(crate) fn parse(text: &str) -> Tree {
    let mut tree = Tree::default();
    let parsed = grammar::FileParser::new()
        .parse(&mut tree, Lexer { inside: Inside::lexer(text), at_line_start: true });
    debug_assert!(parsed.is_ok(), "every run of characters is some kind of line");
    tree
}

/// Each `\` that ends a physical line of `line`, with the line end after it.
pub(crate) fn continuations(text: &str, line: Span) -> Vec<Span> {
    let line_text = line.of(text);
    let mark = |at: usize| {
        let after = line_text[at + 1..].trim_start_matches([' ', '\t']);
        let next_line = ["\r\n", "\r", "\n"].iter().find_map(|end| after.strip_prefix(end));
        let rest = next_line.or(after.is_empty().then_some(after))?;
        Some(Span::from(at..line_text.len() - rest.len()).shifted(line.start))
    };
    let marks: Vec<Span> = memchr::memchr_iter(b'\\', line_text.as_bytes()).filter_map(mark).collect();
    let cannot_continue = || {
        matches!(Opening::lexer(line_text).next(), Some(Ok(Opening::Token(Token::Comment | Token::Header))))
    };
    if !marks.is_empty() && cannot_continue() { Vec::new() } else { marks }
}
