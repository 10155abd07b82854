//! From text to lines, and from lines to a tree of blocks.

pub(crate) mod keywords;
pub(crate) mod lines;
pub(crate) mod nesting;
pub(crate) mod records;

use crate::diagnostic::Reporter;
use crate::formats::pokegame::syntax::keywords::{Block, Kind};
use crate::formats::pokegame::syntax::lines::Line;
use crate::source::Span;
use crate::syntax::generated_parser;

generated_parser!(grammar, "pokegame/blocks");

#[derive(Clone, Copy, Debug)]
pub(crate) struct Opener<'a> {
    pub block: Block,
    /// `None` if it was missing.
    pub line: Option<&'a Line>,
    /// Where a diagnostic about the whole block points.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Node<'a> {
    pub opener: Opener<'a>,
    pub items: Vec<Item<'a>>,
    /// Whatever an unsound block seems to lack is part of a fault that has been reported.
    pub is_sound: bool,
}

#[derive(Debug)]
pub(crate) enum Item<'a> {
    Line(&'a Line),
    /// `TRAINERMON=`, and any lines that it runs on to.
    Team(&'a Line, Vec<&'a Line>),
    Block(Node<'a>),
}

impl<'a> Item<'a> {
    pub fn span(&self) -> Span {
        match self {
            Self::Line(line) | Self::Team(line, _) => line.span,
            Self::Block(node) => node.opener.span,
        }
    }

    pub fn line(&self) -> Option<&'a Line> {
        match self {
            Self::Line(line) | Self::Team(line, _) => Some(line),
            Self::Block(_) => None,
        }
    }

    pub fn node(&self) -> Option<&Node<'a>> {
        if let Self::Block(node) = self { Some(node) } else { None }
    }
}

/// What the file holds at its top level.
pub(crate) fn parse<'a>(kind: Kind, lines: &'a [Line], reporter: &mut Reporter) -> Vec<Item<'a>> {
    let tokens = nesting::tokens(kind, lines, reporter);
    let parsed = match kind {
        Kind::GameIndex => grammar::GameIndexParser::new().parse(tokens),
        Kind::Project => grammar::ProjectParser::new().parse(tokens),
        Kind::Map => grammar::MapParser::new().parse(tokens),
        Kind::MapArray => grammar::MapArrayParser::new().parse(tokens),
        Kind::Events => grammar::EventsParser::new().parse(tokens),
    };
    debug_assert!(parsed.is_ok(), "nesting gives only what the grammar takes");
    parsed.unwrap_or_default()
}
