//! The fields that list names.
//!
//! In `Mud-Skating-3` only the last dash is a minus, and in `Gunner: Cannon/TL4` the slash divides nothing.

use logos::Logos;

use crate::source::Span;
use crate::syntax::{self, Spanned, generated_parser};

generated_parser!(grammar, "makechar/lists");

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
#[logos(subpattern number = r"[0-9]+(\.[0-9]+)?|\.[0-9]+")]
pub(crate) enum Token {
    #[token(",")]
    Comma,
    #[token("|")]
    Bar,
    #[regex(r"@[ \t]*[+-]?[0-9]+")]
    Level,
    #[regex(r"[+-][ \t]*(?&number)")]
    Add,
    #[regex(r"\*[ \t]*(?&number)")]
    Multiply,
    #[regex(r"/[ \t]*(?&number)")]
    Divide,
    #[regex(r"[+-]")]
    Sign,
    #[regex(r"[^ \t,|@+*/-][^,|@+*-]*")]
    #[regex(r"[@*/]")]
    Words,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Words;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    /// `+` or `-` with no number.
    Sign,
    Add,
    Multiply,
    Divide,
    Level,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Amount {
    pub operator: Operator,
    /// With the operator.
    pub span: Span,
}

impl Amount {
    fn new(operator: Operator, span: Span) -> Self {
        Self { operator, span }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    /// May end in blanks.
    pub name: Span,
    pub amount: Option<Amount>,
}

impl Term {
    fn bare(name: Span) -> Self {
        Self { name, amount: None }
    }

    fn with(name: Span, amount: Amount) -> Self {
        Self { name, amount: Some(amount) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    Term(Term),
    /// The bar between alternative prerequisites.
    Or,
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum List {
    Effects,
    Bonuses,
    Gives,
    Defaults,
    Prerequisites,
    Names,
}

/// Replaces the contents of `items`, which is passed in so that one buffer serves a whole file.
pub(crate) fn parse(list: List, text: &str, items: &mut Vec<Spanned<Item>>) {
    items.clear();
    let tokens = syntax::tokens::<Token>(text);
    let parsed = match list {
        List::Effects => grammar::EffectsParser::new().parse(items, tokens),
        List::Bonuses => grammar::BonusesParser::new().parse(items, tokens),
        List::Gives => grammar::GivesParser::new().parse(items, tokens),
        List::Defaults => grammar::DefaultsParser::new().parse(items, tokens),
        List::Prerequisites => grammar::PrerequisitesParser::new().parse(items, tokens),
        List::Names => grammar::NamesParser::new().parse(items, tokens),
    };
    if parsed.is_err() {
        *items = vec![Spanned { span: Span::whole(text), node: Item::Broken }];
    }
}

/// The name in `text`, if that is one item of `list` and has an amount.
pub(crate) fn name_with_amount(list: List, text: &str) -> Option<&str> {
    // Most text can be ruled out without a parser.
    if !text.bytes().any(|byte| matches!(byte, b'+' | b'-' | b'*' | b'/' | b'@')) {
        return None;
    }
    let mut items = Vec::new();
    parse(list, text, &mut items);
    match items.as_slice() {
        [Spanned { node: Item::Term(Term { name, amount: Some(_) }), .. }] => {
            Some(name.trimmed(text).of(text))
        }
        _ => None,
    }
}
