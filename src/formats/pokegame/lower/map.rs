//! A map file and its tables of wild encounters.

use strum::VariantArray;

use crate::diagnostic::{Cause, Quoted, Rule, Severity, counted};
use crate::formats::pokegame::ir::{Field, Map, Monster, WildTable};
use crate::formats::pokegame::lower::cursor::Need::{Expected, Optional, Required};
use crate::formats::pokegame::lower::cursor::{Cursor, Need, has_key};
use crate::formats::pokegame::lower::reader::{COUNT_MISMATCH, MALFORMED_NUMBERS, Reader};
use crate::formats::pokegame::syntax::keywords::{Block, Key, Table};
use crate::formats::pokegame::syntax::lines::{Line, Shape};
use crate::syntax::Spanned;

pub(crate) static UNLIKELY_MONSTER: Rule = Rule {
    name: "unlikely-monster",
    severity: Severity::Warning,
    summary: "A species is not from 1 to 251, or a level not from 1 to 100.",
    why: "Those are the limits of the games that the engine imitates. `0,0` is accepted where the density \
          is 0.",
    bad: &[("corpus/pokegame/reed/marsh.map, from line 9", "252,3,")],
    good: &[("corpus/pokegame/reed/marsh.map, from line 9", "251,100,")],
};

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
                map.encounters.push(WildTable { table, slots, span: node.opener.span });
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
    let has_a_name =
        |line: &Line| matches!(line.shape, Shape::Unknown) && line.span.of(reader.text).contains(',');
    let named = block.take_all(|item| item.line().is_some_and(has_a_name));
    block.taken.sort_by_key(|item| item.span().start);
    for item in &named {
        let message = format!(
            "expected a species and a level as numbers, found {}",
            Quoted(item.span().of(reader.text))
        );
        let habit = Cause::File(reader.reporter.source.path.clone());
        reader
            .reporter
            .add(&MALFORMED_NUMBERS, item.span(), message)
            .with_cause(habit)
            .with_help("a species is written as its number, as in `25,6,`");
    }
    let Some(lists) = reader.number_lines(&lines).into_iter().collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };
    let numbers: Vec<Spanned<i32>> = lists.iter().flat_map(|list| &list.values).copied().collect();
    let (expected, (pairs, odd)) = (table.percents().len(), numbers.as_chunks::<2>());
    if pairs.len() == expected && odd.is_empty() {
        for &[species, level] in pairs {
            let is_filler = need == Optional && species.node == 0 && level.node == 0;
            if !is_filler {
                check_monster([species, level], reader);
            }
        }
    } else if block.is_sound && named.is_empty() && block.left().next().is_none() {
        let found = counted(pairs.len(), "pair") + if odd.is_empty() { "" } else { " and one number more" };
        let uneven = if odd.is_empty() {
            None
        } else {
            lines.iter().zip(&lists).find(|(_, list)| list.values.len() % 2 == 1)
        };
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
        if let Some(place) = culprit {
            diagnostic.with_related(place, found);
        }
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
    let is_known = Monster::SPECIES.contains(&species.node);
    if !is_known {
        reader.reporter.add(
            &UNLIKELY_MONSTER,
            species.span,
            format!("species {} is not from 1 to 251", species.node),
        );
    }
    is_known
}
