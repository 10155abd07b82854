//! The modern dialect's tokens.
//!
//! `4d6dl1` has no blanks to tell the `d` of the dice from the `dl` of the drop. The `>` is part of the
//! explosion in `2d6!>4`, counts dice in `2d6>4`, and compares totals in `2d6>4d4`.

use logos::Logos;

use super::expression::{Comparison, Function, Repeat, Selection};
use crate::source::Span;
use crate::syntax::{self, Located};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
pub(crate) enum ModernToken {
    #[regex("[0-9]+")]
    Number,
    #[regex("[dD]")]
    Die,
    #[token("%")]
    Percent,
    #[regex("[fF]")]
    Fate,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[regex("[kK][hH]?", |_| Selection::KeepHighest)]
    #[regex("[kK][lL]", |_| Selection::KeepLowest)]
    #[regex("[dD][hH]", |_| Selection::DropHighest)]
    #[regex("[dD][lL]", |_| Selection::DropLowest)]
    Selection(Selection),
    #[regex("[rR][oO]", |_| Repeat::Once)]
    #[regex("[rR][rR]", |_| Repeat::UntilClear)]
    Reroll(Repeat),
    #[regex("!!?|[xX]")]
    Explode,
    #[token("<", |_| Comparison::Below)]
    #[token("<=", |_| Comparison::AtMost)]
    #[token("=", |_| Comparison::Equal)]
    #[token(">=", |_| Comparison::AtLeast)]
    #[token(">", |_| Comparison::Above)]
    Comparison(Comparison),
    /// A comparison that counts the dice before it.
    Target(Comparison),
    /// A comparison between two totals.
    Contest(Comparison),
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token(",")]
    Comma,
    #[regex("(?i-u)min", |_| Function::Min)]
    #[regex("(?i-u)max", |_| Function::Max)]
    #[regex("(?i-u)abs", |_| Function::Abs)]
    Function(Function),
    /// It needs a letter, since `d[1,2,3]` is custom faces in other tools.
    #[regex(r"\[[^\[\]]*\]", |lexer| lexer.slice().contains(char::is_alphabetic))]
    Label,
    Other,
}

impl syntax::Token for ModernToken {
    const UNKNOWN: Self = Self::Other;
}

/// With each comparison given the role that its neighbours decide.
pub(super) fn modern_tokens(text: &str) -> Vec<Located<ModernToken>> {
    use ModernToken::*;
    let mut tokens: Vec<Located<ModernToken>> = syntax::tokens(text).collect();
    // Whether a modifier could come next, here and after each open bracket is closed.
    let (mut follows_dice, mut after_brackets) = (false, Vec::new());
    let mut previous = Other;
    let mut rest = tokens.as_mut_slice();
    while let [(start, token, end), later @ ..] = rest {
        match *token {
            Die | CloseBrace => follows_dice = true,
            Open => {
                after_brackets.push(previous == Die);
                follows_dice = false;
            }
            Close => follows_dice = after_brackets.pop().unwrap_or(false),
            Minus if matches!(previous, Comparison(_) | Target(_)) => {}
            // GURPS multiplies with `x`, as in `6dx2`.
            Explode if previous == Die && !Span::new(*start, *end).of(text).starts_with('!') => {
                *token = Star;
                follows_dice = false;
            }
            Plus | Minus | Star | Slash | OpenBrace | Comma | Label => follows_dice = false,
            Comparison(_) if matches!(previous, Reroll(_)) => {}
            Comparison(comparison) if !follows_dice || previous == Die || !begins_with_face(later) => {
                *token = Contest(comparison);
                follows_dice = false;
            }
            Comparison(comparison) if previous != Explode => *token = Target(comparison),
            _ => {}
        }
        previous = *token;
        rest = later;
    }
    tokens
}

/// Whether a number comes first, and is not a number of dice.
fn begins_with_face(tokens: &[Located<ModernToken>]) -> bool {
    let mut kinds = tokens.iter().map(|&(_, token, _)| token).peekable();
    kinds.next_if_eq(&ModernToken::Minus);
    kinds.next() == Some(ModernToken::Number) && kinds.next() != Some(ModernToken::Die)
}
