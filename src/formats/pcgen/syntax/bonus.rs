//! Bonuses.
//!
//! `SKILL|TYPE=Craft|if(A||B,1,2)|TYPE=Luck` has four parts, and only position tells the target from the trailer.

use logos::Logos;

use super::brackets;
use crate::source::Span;
use crate::syntax::{self, generated_parser};

generated_parser!(grammar, "pcgen/bonus");

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    /// A number and its `|`, which only the start of a bonus can be.
    Level,
    #[regex(r"[^|()\[\]]+")]
    Text,
    #[token("|")]
    Bar,
    #[regex(r"\|[Tt][Yy][Pp][Ee][=.]")]
    BarType,
    #[regex(r"\|!?[Pp][Rr][Ee]")]
    BarPrerequisite,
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
    const UNKNOWN: Self = Self::Text;
}

/// How a part begins, in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PartKind {
    Text,
    Type,
    Prerequisite,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub kind: PartKind,
    /// Without its `|`.
    pub span: Span,
}

pub(crate) struct Bonus {
    pub level: Option<Span>,
    pub kind: Span,
    pub parts: Vec<Part>,
}

pub(crate) struct Amount {
    pub amount: Span,
    pub trailers: Vec<Part>,
}

/// Fails with the bracket that has no partner.
pub(crate) fn bonus(text: &str) -> Result<Bonus, Span> {
    let after_level = level_length(text).unwrap_or(0);
    let level = (after_level > 0).then_some((0, Token::Level, after_level));
    let rest = syntax::tokens(Span::new(after_level, text.len() as u32).of(text))
        .map(|(start, token, end)| (after_level + start, token, after_level + end));
    let parsed = grammar::BonusParser::new().parse(level.into_iter().chain(rest));
    parsed.map_err(|error| brackets::unpartnered(text, error))
}

pub(crate) fn amount(text: &str) -> Result<Amount, Span> {
    let parsed = grammar::AmountParser::new().parse(syntax::tokens(text));
    parsed.map_err(|error| brackets::unpartnered(text, error))
}

fn level_length(text: &str) -> Option<u32> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        return None;
    }
    let (level, _) = text.split_once('|')?;
    level.parse::<i32>().ok()?;
    Some(level.len() as u32 + 1)
}
