//! Formulas.
//!
//! PCGen's terms are not identifiers: `CL=Arcane Archer`, `COUNT[EQTYPE.Armor]` and `%CHOICE` are each one
//! name, while `a%b` is a remainder and `a==b` a comparison.

use logos::Logos;

use crate::formats::pcgen::ir::formula::{Expression, Operator};
use crate::formats::pcgen::ir::name::Name;
use crate::ir::Decimal;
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
    #[token("==", |_| Operator::Equal)]
    #[token("!=", |_| Operator::Unequal)]
    Equality(Operator),
    #[token("<", |_| Operator::Less)]
    #[token("<=", |_| Operator::AtMost)]
    #[token(">", |_| Operator::Greater)]
    #[token(">=", |_| Operator::AtLeast)]
    Comparison(Operator),
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*", |_| Operator::Multiply)]
    #[token("/", |_| Operator::Divide)]
    #[token("%", |_| Operator::Remainder)]
    Product(Operator),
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

pub(crate) enum FormulaError {
    Syntax(Mismatch),
    TooDeep,
}

/// Parses the formula at `span`. The spans in the result are those of `source`.
pub(crate) fn parse(source: &str, span: Span, language: Language) -> Result<Expression, FormulaError> {
    let text = span.of(source);
    // Most formulas are one number or one name.
    match syntax::tokens::<Token>(text).next() {
        Some((0, Token::Number, end)) if end == span.len() => return Ok(number(text)),
        Some((0, Token::Name, end)) if end == span.len() && language == Language::Old => {
            return Ok(Expression::Variable { variable: Name::new(span, source) });
        }
        _ if text.len() > MAX_NESTING && nesting(text) > MAX_NESTING => return Err(FormulaError::TooDeep),
        _ => {}
    }
    let shift = |(start, token, end)| (span.start + start, token, span.start + end);
    let parsed = match language {
        Language::Old => grammar::OldParser::new().parse(source, syntax::tokens(text).map(shift)),
        Language::Modify => grammar::ModifyParser::new().parse(source, modify_tokens(text).map(shift)),
    };
    parsed.map_err(|error| {
        let mut mismatch = Mismatch::new(error);
        // Blanks alone have no token to give the place.
        if mismatch.span.start < span.start {
            mismatch.span = Span::at(span.start);
        }
        FormulaError::Syntax(mismatch)
    })
}

fn number(digits: &str) -> Expression {
    match Decimal::parse(digits) {
        Some(number) => Expression::Number(number),
        None => Expression::Unparsed { unparsed: digits.into() },
    }
}

fn chain(first: Expression, rest: Vec<(Operator, Expression)>) -> Expression {
    let mut operators = Vec::with_capacity(rest.len());
    let mut operands = Vec::with_capacity(rest.len() + 1);
    operands.push(first);
    for (operator, operand) in rest {
        operators.push(operator);
        operands.push(operand);
    }
    Expression::Chain { operators, operands }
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
