//! Formulas.
//!
//! PCGen's terms are not identifiers: `CL=Arcane Archer`, `COUNT[EQTYPE.Armor]` and `%CHOICE` are each one
//! name, while `a%b` is a remainder and `a==b` a comparison.

use logos::Logos;

use crate::source::Span;
use crate::syntax::{self, Mismatch, generated_parser};

generated_parser!(grammar, "pcgen/formula");

/// Twice as deep as any real formula. Reading and printing recurse for each level.
const MAX_NESTING: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Old,
    Modify,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip " +")]
#[logos(subpattern stand_in = "%(CHOICE|LIST|VAR|SPELLLEVEL|CASTERLEVEL|CHARGES|SPELLCOST|SPELLXPCOST)|<this>")]
#[logos(subpattern letter = r"[A-Za-z_$\u{C0}-\u{10FFFF}]|(?&stand_in)")]
#[logos(subpattern inner = r"(?&letter)|[0-9.:;~'{}]|\[[^\[\]]*\]")]
pub(crate) enum Token {
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    Number,
    #[regex("(?&letter)(( +|=)?(?&inner))*")]
    Name,
    #[regex(r#""([^"\\]|\\.)*""#)]
    String,
    #[token("||")]
    Or,
    #[token("&&")]
    And,
    #[regex("==|!=")]
    Equality,
    #[regex("[<>]=?")]
    Comparison,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[regex("[*/%]")]
    Product,
    #[token("^")]
    Power,
    #[token("!")]
    Not,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token(",")]
    Comma,
    Other,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Other;
}

#[derive(Debug)]
pub(crate) enum Formula {
    Number(Span),
    Name(Span),
    /// With its quotes.
    String(Span),
    Group(Box<Self>),
    Call(Span, Vec<Self>),
    Index(Span, Box<Self>),
    /// One or more of `+`, `-` and `!`.
    Signed(Span, Box<Self>),
    /// Operators of one precedence, each with the operand after it.
    Chain(Box<Self>, Vec<(Span, Self)>),
}

pub(crate) enum FormulaError {
    Syntax(Mismatch),
    TooDeep,
}

pub(crate) fn parse(text: &str, language: Language) -> Result<Formula, FormulaError> {
    let mut tokens = syntax::tokens::<Token>(text);
    // Most formulas are one number or one name.
    match tokens.next() {
        Some((0, Token::Number, end)) if end as usize == text.len() => {
            return Ok(Formula::Number(Span::whole(text)));
        }
        Some((0, Token::Name, end)) if end as usize == text.len() && language == Language::Old => {
            return Ok(Formula::Name(Span::whole(text)));
        }
        _ if text.len() > MAX_NESTING && nesting(text) > MAX_NESTING => return Err(FormulaError::TooDeep),
        _ => {}
    }
    let parsed = match language {
        Language::Old => grammar::OldParser::new().parse(syntax::tokens(text)),
        Language::Modify => grammar::ModifyParser::new().parse(modify_tokens(text)),
    };
    parsed.map_err(|error| FormulaError::Syntax(Mismatch::new(error)))
}

/// In the MODIFY language a `[` after a name is an index, not part of the name.
fn modify_tokens(text: &str) -> impl Iterator<Item = (u32, Token, u32)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let rest = text.get(offset as usize..)?;
        let (start, token, end) = syntax::tokens::<Token>(rest).next()?;
        let bracket = Span::new(start, end).of(rest).find('[').filter(|_| token == Token::Name);
        let located = (offset + start, token, offset + bracket.map_or(end, |at| start + at as u32));
        offset = located.2;
        Some(located)
    })
}

/// Powers count too, because they group from the right.
fn nesting(text: &str) -> usize {
    let (mut depth, mut deepest) = (0_usize, 0);
    for (_, token, _) in modify_tokens(text) {
        match token {
            Token::Open | Token::OpenSquare | Token::Power => depth += 1,
            Token::Close | Token::CloseSquare => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
