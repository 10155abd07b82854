//! The game index and the project index.

use crate::formats::pokegame::ir::{Destination, IndexEntry, Project};
use crate::formats::pokegame::lower::cursor::Cursor;
use crate::formats::pokegame::lower::cursor::Need::{Expected, Required};
use crate::formats::pokegame::lower::map::check_species;
use crate::formats::pokegame::lower::reader::Reader;
use crate::formats::pokegame::syntax::Node;
use crate::formats::pokegame::syntax::keywords::{Block, Key};
use crate::ir::Derived;
use crate::syntax::Spanned;

pub(super) fn game_index<'a>(top: &mut Cursor<'a>, reader: &mut Reader<'a>) -> Vec<IndexEntry> {
    let count = reader.value(top, Key::IndexCount, Required);
    let nodes = top.blocks(Block::Index);
    let entries: Vec<IndexEntry> = nodes.iter().map(|node| entry(node, reader)).collect();
    let spans: Vec<_> = entries.iter().map(|entry| entry.span.0).collect();
    if reader.count(Key::IndexCount, &count, &spans, "project") {
        let first = i64::from(entries.first().is_none_or(|entry| entry.number.copied() != Some(0)));
        let number = |entry: &IndexEntry| {
            Some(Spanned { span: entry.number.span, node: entry.number.copied()?.into() })
        };
        reader.sequence("project", first, entries.iter().map(number));
    }
    entries
}

fn entry<'a>(node: &'a Node<'a>, reader: &mut Reader<'a>) -> IndexEntry {
    reader.within(node, |block, reader| IndexEntry {
        span: Derived(node.opener.span),
        number: node.opener.line.map(|line| reader.value_of(line, &[])).unwrap_or_default(),
        title: reader.text(block, Key::Name, Required),
        description: reader.text(block, Key::Description, Expected),
        creator: reader.text(block, Key::Creator, Expected),
        folder: reader.text(block, Key::ProjectDir, Required),
        project: reader.text(block, Key::ProjectData, Required),
        url: reader.text(block, Key::Url, Expected),
    })
}

pub(super) fn project(block: &mut Cursor, reader: &mut Reader) -> Project {
    let project = Project {
        start: destination(block, [Key::StartMap, Key::StartX, Key::StartY], reader),
        facing: reader.value(block, Key::Facing, Required),
        engine: reader.value(block, Key::Engine, Expected),
        first_species: reader.value(block, Key::StartPkmn, Expected),
    };
    if let Some(node) = project.first_species.copied() {
        check_species(Spanned { span: project.first_species.span, node }, reader);
    }
    project
}

pub(super) fn destination(block: &mut Cursor, [map, x, y]: [Key; 3], reader: &mut Reader) -> Destination {
    Destination {
        map: reader.text(block, map, Required),
        x: reader.number_in(block, x, Required, 0..=i32::MAX),
        y: reader.number_in(block, y, Required, 0..=i32::MAX),
    }
}
