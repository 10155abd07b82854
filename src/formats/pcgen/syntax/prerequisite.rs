//! The body of a PREMULT, such as `1,[PREABILITY:1,CATEGORY=FEAT,[Dodge]],[PREVARGT:COUNT[CLASSES],1]`.

use logos::Logos;
use smallvec::SmallVec;

use crate::source::Span;
use crate::syntax::{self, Mismatch, generated_parser};

generated_parser!(grammar, "pcgen/prerequisite");

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    #[regex(r"[^,\[\]]+")]
    Text,
    #[token(",")]
    Comma,
    #[token("[")]
    Open,
    #[token("]")]
    Close,
}

impl syntax::Token for Token {
    const UNKNOWN: Self = Self::Text;
}

pub(crate) struct Combination {
    pub count: Span,
    /// Without their brackets.
    pub members: SmallVec<[Span; 4]>,
}

pub(crate) fn combination(text: &str) -> Result<Combination, Mismatch> {
    grammar::CombinationParser::new().parse(syntax::tokens(text)).map_err(Mismatch::new)
}
