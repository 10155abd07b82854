//! Takes a block's lines in the order that the game reads them.

use crate::formats::pokegame::syntax::keywords::{Block, Key};
use crate::formats::pokegame::syntax::lines::{Line, Shape};
use crate::formats::pokegame::syntax::{Item, Node};
use crate::source::Span;

/// How much it matters if a line is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    Required,
    Expected,
    Optional,
}

/// The items of one block.
pub(super) struct Cursor<'a> {
    /// Where a missing line is reported.
    pub span: Span,
    pub is_sound: bool,
    /// `None` once taken.
    pub items: Vec<Option<&'a Item<'a>>>,
    /// In the order that they were asked for.
    pub taken: Vec<&'a Item<'a>>,
    pub missing: Vec<(String, Need)>,
}

impl<'a> Cursor<'a> {
    pub fn new(span: Span, is_sound: bool, items: impl IntoIterator<Item = &'a Item<'a>>) -> Self {
        Self {
            span,
            is_sound,
            items: items.into_iter().map(Some).collect(),
            taken: Vec::new(),
            missing: Vec::new(),
        }
    }

    pub fn top(items: &'a [Item<'a>]) -> Self {
        Self::new(items.first().map_or(Span::at(0), Item::span), true, items)
    }

    pub fn of(node: &'a Node<'a>) -> Self {
        Self::new(node.opener.span, node.is_sound, &node.items)
    }

    pub fn left(&self) -> impl Iterator<Item = &'a Item<'a>> {
        self.items.iter().flatten().copied()
    }

    pub fn take(&mut self, is_wanted: impl Fn(&Item) -> bool) -> Option<&'a Item<'a>> {
        let mut from = |start| {
            self.items
                .iter_mut()
                .find_map(|item| item.take_if(|item| item.span().start >= start && is_wanted(item)))
        };
        let item = from(self.taken.last().map_or(0, |last| last.span().start)).or_else(|| from(0))?;
        self.taken.push(item);
        Some(item)
    }

    pub fn take_all(&mut self, is_wanted: impl Fn(&Item) -> bool) -> Vec<&'a Item<'a>> {
        let items: Vec<_> =
            self.items.iter_mut().filter_map(|item| item.take_if(|item| is_wanted(item))).collect();
        self.taken.extend(&items);
        items
    }

    pub fn key(&mut self, key: Key, need: Need) -> Option<&'a Line> {
        let line = self.take(|item| has_key(item, key)).and_then(Item::line);
        line.or_else(|| self.lacks(format!("{}=", key.word()), need))
    }

    pub fn block(&mut self, block: Block, need: Need) -> Option<&'a Node<'a>> {
        let node = self.take(|item| is_block(item, block)).and_then(Item::node);
        node.or_else(|| self.lacks(block.opener(), need))
    }

    pub fn blocks(&mut self, block: Block) -> Vec<&'a Node<'a>> {
        self.take_all(|item| is_block(item, block)).into_iter().filter_map(Item::node).collect()
    }

    pub fn number_lines(&mut self) -> Vec<&'a Line> {
        let is_numbers = |line: &Line| matches!(line.shape, Shape::Numbers(_) | Shape::BadNumbers(_));
        self.take_all(|item| item.line().is_some_and(is_numbers)).into_iter().filter_map(Item::line).collect()
    }

    pub fn lacks<T>(&mut self, line: String, need: Need) -> Option<T> {
        if need != Need::Optional {
            self.missing.push((line, need));
        }
        None
    }
}

pub(super) fn has_key(item: &Item, key: Key) -> bool {
    item.line().and_then(Line::key) == Some(key)
}

pub(super) fn is_block(item: &Item, block: Block) -> bool {
    item.node().is_some_and(|node| node.opener.block == block)
}
