//! A map file and its tables of wild encounters.

use strum::VariantArray;

use super::cursor::Need::{self, Expected, Optional, Required};
use super::cursor::{Cursor, has_key};
use super::reader::Reader;
use crate::diagnostic::counted;
use crate::formats::pokegame::ir::{Field, Map, Monster, WildTable};
use crate::formats::pokegame::keywords::{Block, Key, Table};
use crate::formats::pokegame::rules::{COUNT_MISMATCH, UNLIKELY_MONSTER};
use crate::syntax::Spanned;

pub(super) fn map<'a>(block: &mut Cursor<'a>, reader: &mut Reader<'a>) -> Map {
    let mut map = Map {
        title: reader.text(block, Key::MapName, Required),
        array: reader.text(block, Key::MapArray, Required),
        events: reader.text(block, Key::EventFile, Required),
        density: density(block, Optional, reader),
        encounters: Vec::new(),
    };
    let need = |map: &Map| if map.density.copied() == Some(0) { Optional } else { Expected };
    if let Some(node) = block.block(Block::WildMons, need(&map)) {
        // Without a density it is not known whether tables are needed.
        let need = |map: &Map| if map.density.get().is_some() { need(map) } else { Optional };
        reader.within(node, |wild, reader| {
            if map.density.value.is_none() || wild.left().any(|item| has_key(item, Key::WildDensity)) {
                map.density = density(wild, Required, reader);
            }
            for &table in Table::VARIANTS {
                let Some(node) = wild.block(Block::Table(table), need(&map)) else { continue };
                let slots = reader.within(node, |block, reader| slots(table, need(&map), block, reader));
                map.encounters.push(WildTable { table, slots });
            }
        });
    }
    map
}

fn density(block: &mut Cursor, need: Need, reader: &mut Reader) -> Field<i32> {
    reader.number_in(block, Key::WildDensity, need, 0..=i32::MAX)
}

fn slots<'a>(table: Table, need: Need, block: &mut Cursor<'a>, reader: &mut Reader<'a>) -> Vec<Monster> {
    let lines = block.number_lines();
    let Some(lists) = reader.number_lines(&lines).into_iter().collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };
    let numbers: Vec<Spanned<i32>> = lists.iter().flat_map(|list| &list.values).copied().collect();
    let (expected, (pairs, odd)) = (table.percents().len(), numbers.as_chunks::<2>());
    if pairs.len() == expected && odd.is_empty() {
        let is_used =
            |[species, level]: &&[Spanned<i32>; 2]| need != Optional || species.node != 0 || level.node != 0;
        pairs.iter().filter(is_used).for_each(|&pair| check_monster(pair, reader));
    } else if block.is_sound && block.left().next().is_none() {
        let found = counted(pairs.len(), "pair") + if odd.is_empty() { "" } else { " and one number more" };
        let uneven =
            lines.iter().zip(&lists).find(|(_, list)| list.values.len() % 2 == 1).filter(|_| !odd.is_empty());
        let culprit =
            uneven.map(|(line, _)| line).or(lines.last()).map(|line| reader.reporter.place(line.span));
        let diagnostic = reader
            .reporter
            .add(
                &COUNT_MISMATCH,
                block.span,
                format!("`{}` has {found}, expected {expected} pairs", table.word()),
            )
            .with_label(format!("takes {expected} pairs"));
        culprit.into_iter().for_each(|place| _ = diagnostic.with_related(place, found.clone()));
    }
    Monster::pairs(&numbers.iter().map(|number| number.node).collect::<Vec<_>>())
}

pub(super) fn check_monster([species, level]: [Spanned<i32>; 2], reader: &mut Reader) {
    if check_species(species, reader) && !(1..=100).contains(&level.node) {
        reader.reporter.add(
            &UNLIKELY_MONSTER,
            level.span,
            format!("level {} is not from 1 to 100", level.node),
        );
    }
}

pub(super) fn check_species(species: Spanned<i32>, reader: &mut Reader) -> bool {
    let is_known = (1..=251).contains(&species.node);
    if !is_known {
        reader.reporter.add(
            &UNLIKELY_MONSTER,
            species.span,
            format!("species {} is not from 1 to 251", species.node),
        );
    }
    is_known
}
