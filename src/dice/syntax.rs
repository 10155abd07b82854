//! Both dialects' parsers, and the classic lexer.
//!
//! `1d6 + 2` is modern only because the classic lexer knows no blanks.

use logos::Logos;

use super::expression::{Expression, Sign, Term};
use super::lexer::{ModernToken, modern_tokens};
use super::rules::{DICE_SYNTAX, DICE_TOO_LARGE};
use super::{Dialect, DiceError, foreign};
use crate::diagnostic::Quoted;
use crate::source::Span;
use crate::syntax::{self, Mismatch, generated_parser, tokens};

generated_parser!(classic, "dice/classic");
generated_parser!(modern, "dice/modern");

/// Planning, rolling and printing recurse once for each level of brackets.
const MAX_NESTING: usize = 32;
const MAX_SPECIFIER_BYTES: usize = 1 << 22;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClassicToken {
    #[regex("[0-9]+")]
    Number,
    #[regex("[dD]")]
    Die,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    Other,
}

impl syntax::Token for ClassicToken {
    const UNKNOWN: Self = Self::Other;
}

/// A classic specifier as its grammar builds it, from the right-hand end.
pub(crate) struct LeftwardChain {
    first: Expression,
    reversed: Vec<Term>,
}

impl LeftwardChain {
    fn ending_in(last: Expression) -> Self {
        Self { first: last, reversed: Vec::new() }
    }

    fn after(mut self, roll: Expression, sign: Sign) -> Self {
        self.reversed.push(Term { sign, value: std::mem::replace(&mut self.first, roll) });
        self
    }

    fn finish(mut self) -> Expression {
        self.reversed.reverse();
        Expression::sum(self.first, self.reversed)
    }
}

/// A number too long for the type becomes its largest value, which planning then refuses.
pub(crate) fn literal(text: &str, span: Span) -> i64 {
    span.of(text).parse().unwrap_or(i64::MAX)
}

pub(super) fn parse(text: &str, dialect: Option<Dialect>) -> Result<(Dialect, Expression), DiceError> {
    if text.len() > MAX_SPECIFIER_BYTES {
        return Err(DiceError::new(
            &DICE_TOO_LARGE,
            Span::at(0),
            "the specifier is longer than the limit of 4 MiB",
        ));
    }
    if dialect != Some(Dialect::Modern) {
        match classic::SpecifierParser::new().parse(text, tokens(text)) {
            Ok(expression) => return Ok((Dialect::Classic, expression)),
            Err(error) if dialect.is_some() => return Err(explain_classic(text, &Mismatch::new(error))),
            Err(_) => {}
        }
    }
    parse_modern(text).map(|expression| (Dialect::Modern, expression))
}

pub(crate) fn is_classic(text: &str) -> bool {
    classic::SpecifierParser::new().parse(text, tokens(text)).is_ok()
}

fn parse_modern(text: &str) -> Result<Expression, DiceError> {
    let (tokens, mut open) = (modern_tokens(text), Vec::new());
    for &(start, token, end) in &tokens {
        match token {
            ModernToken::Open | ModernToken::OpenBrace if open.len() == MAX_NESTING => {
                let message = format!("parentheses are nested deeper than the limit of {MAX_NESTING}");
                return Err(DiceError::new(&DICE_TOO_LARGE, Span::new(start, end), message));
            }
            ModernToken::Open | ModernToken::OpenBrace => open.push(Span::new(start, end)),
            ModernToken::Close | ModernToken::CloseBrace => _ = open.pop(),
            _ => {}
        }
    }
    modern::WholeParser::new()
        .parse(text, tokens)
        .map_err(|error| explain_modern(text, &Mismatch::new(error), open.last().copied()))
}

fn explain_classic(text: &str, mismatch: &Mismatch) -> DiceError {
    let (span, found) = (mismatch.span, mismatch.span.of(text));
    let follows_a_roll = Span::new(0, span.start).of(text).contains(['d', 'D']);
    let message = match found {
        _ if text.is_empty() => "the specifier is empty".to_owned(),
        " " | "\t" => "a classic specifier cannot hold blanks".to_owned(),
        "d" | "D" if mismatch.expects("a number") => "a classic roll needs its count, as in `1d6`".to_owned(),
        "+" | "-" if follows_a_roll && mismatch.expects("d") => {
            "a constant can only come last in a classic specifier".to_owned()
        }
        "+" | "-" | "" if span.start == 0 || !follows_a_roll => {
            "a classic specifier must begin with a roll, such as `3d6`".to_owned()
        }
        _ => mismatch.describe(text),
    };
    let error = DiceError::new(&DICE_SYNTAX, span, message);
    let without_blanks: String = text.split_whitespace().collect();
    if is_classic(&without_blanks) {
        error.with_help(format!("write {}", Quoted(&without_blanks)))
    } else if parse_modern(text).is_ok() {
        error.with_help("the modern dialect can read this")
    } else {
        error
    }
}

fn explain_modern(text: &str, mismatch: &Mismatch, unclosed: Option<Span>) -> DiceError {
    if let Some(error) = foreign::explain(text, mismatch.span) {
        return error;
    }
    let error = |message: String| DiceError::new(&DICE_SYNTAX, mismatch.span, message);
    let follows_a_value = mismatch.expects("*") || !(mismatch.expects("a number") || mismatch.expects("("));
    match (mismatch.span.of(text), unclosed) {
        _ if text.trim().is_empty() => error("the specifier is empty".to_owned()),
        ("", Some(open)) if follows_a_value || mismatch.expects("}") => {
            DiceError::new(&DICE_SYNTAX, open, format!("this {} is never closed", Quoted(open.of(text))))
        }
        ("r" | "R", _) if mismatch.expects("a reroll") => {
            error("a bare `r` means different things in different tools".to_owned())
                .with_help("write `ro` to reroll once, or `rr` to reroll until the die is clear")
        }
        ("d" | "D", _) if mismatch.expects("a modifier") => error("a bare `d` cannot follow dice".to_owned())
            .with_help(
                "write `dl` to drop the lowest, or put a count that is rolled in parentheses, as in \
                 `(1d4)d6`",
            ),
        (found @ (")" | "}"), _) if follows_a_value => error(format!("this `{found}` closes nothing")),
        (",", _) if follows_a_value => error("a comma can only stand in braces or a function".to_owned())
            .with_help("write `+` to add rolls, or `{1d20, 1d12}kh1` to keep the best"),
        ("<" | "<=" | "=" | ">=" | ">", _) if follows_a_value => {
            error("comparisons cannot be chained".to_owned()).with_help("put the first in parentheses")
        }
        ("(", _) if follows_a_value => error("expected an operator before this `(`".to_owned())
            .with_help("write `*` to multiply, and leave out a GURPS armour divisor"),
        ("!" | "!!" | "k" | "kh" | "kl" | "dh" | "dl" | "ro" | "rr", _) if follows_a_value => error(format!(
            "{} must come straight after dice with their sides",
            Quoted(mismatch.span.of(text))
        ))
        .with_help("write it as in `4d6kh3 + 2` or `3d6!`"),
        (".", _) => error("dice work in whole numbers".to_owned()),
        (found, _) if follows_a_value => error(format!(
            "expected an operator such as `+`, or a modifier such as `kh3`, found {}",
            Quoted(found)
        )),
        (found, _) if mismatch.expects("a function") => {
            let found = if found.is_empty() { "nothing more".to_owned() } else { Quoted(found).to_string() };
            error(format!("expected dice, a number or `(`, found {found}"))
        }
        _ => error(mismatch.describe(text)),
    }
}
