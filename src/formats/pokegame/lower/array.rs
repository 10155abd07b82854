//! A map array: its tiles and its rows.

use crate::diagnostic::{Cause, Rule, Severity, counted};
use crate::formats::pokegame::ir::{MapArray, Numeric, Obstacle, Terrain, Tile, Walls};
use crate::formats::pokegame::lower::cursor::Cursor;
use crate::formats::pokegame::lower::cursor::Need::Required;
use crate::formats::pokegame::lower::reader::{COUNT_MISMATCH, Reader, UNDOCUMENTED_VALUE};
use crate::formats::pokegame::syntax::keywords::{Block, Key};
use crate::formats::pokegame::syntax::lines::{Line, Numbers};
use crate::ir::Parsed;
use crate::source::Span;
use crate::syntax::Spanned;

pub(crate) static MISSING_FINAL_COMMA: Rule = Rule {
    name: "missing-final-comma",
    severity: Severity::Error,
    summary: "A tile line or a row does not end with a comma.",
    why: "The documentation demands one on every line, the last too.",
    bad: &[("corpus/pokegame/reed/hut.arr, from line 23", "5,5,6,5,5")],
    good: &[("corpus/pokegame/reed/hut.arr, from line 23", "5,5,6,5,5,")],
};

pub(crate) static UNKNOWN_TILE: Rule = Rule {
    name: "unknown-tile",
    severity: Severity::Error,
    summary: "A row uses a tile that does not exist.",
    why: "Tiles count from 0. Each wrong number is reported where it is first used.",
    bad: &[("corpus/pokegame/reed/hut.arr, from line 21", "5,7,8,7,5,")],
    good: &[("corpus/pokegame/reed/hut.arr, from line 21", "5,7,7,7,5,")],
};

pub(crate) static REWRAPPED_ROWS: Rule = Rule {
    name: "rewrapped-rows",
    severity: Severity::Note,
    summary: "A map's rows are not one on each line.",
    why: "The total is right, so the map can be read. Check that `MAPARRAYY` and `MAPARRAYX` are not \
          swapped.",
    bad: &[("corpus/pokegame/reed/hut.arr, from line 20", "5,5,5,5,5,5,7,7,7,5,\n")],
    good: &[("corpus/pokegame/reed/hut.arr, from line 20", "5,5,5,5,5,")],
};

pub(super) fn array<'a>(block: &mut Cursor<'a>, reader: &mut Reader<'a>) -> MapArray {
    let mut array = MapArray {
        image: reader.text(block, Key::Tiles, Required),
        tile_height: reader.number_in(block, Key::BlockHeight, Required, 1..=i32::MAX),
        tile_width: reader.number_in(block, Key::BlockWidth, Required, 1..=i32::MAX),
        ..MapArray::default()
    };
    let tiles = block.block(Block::BlockStruct, Required);
    let most_tiles =
        tiles.map(|node| reader.within(node, |block, reader| read_tiles(&mut array, block, reader)));
    if let Some(node) = block.block(Block::MapArray, Required) {
        reader.within(node, |block, reader| read_rows(&mut array, most_tiles, block, reader));
    }
    array
}

/// Gives the most tiles that the author can have meant.
fn read_tiles<'a>(array: &mut MapArray, block: &mut Cursor<'a>, reader: &mut Reader<'a>) -> usize {
    let declared = reader.value(block, Key::BlckStrctCnt, Required);
    let lines = block.number_lines();
    let lists = reader.number_lines(&lines);
    for (line, list) in lines.iter().zip(&lists) {
        let tile = list.and_then(|list| tile(line, list, reader));
        array.tiles.push(tile.map_or_else(|| Parsed::unparsed(line.span.of(reader.text)), Parsed::Value));
    }
    let spans: Vec<Span> = lines.iter().map(|line| line.span).collect();
    let is_countable = block.is_sound && block.left().next().is_none() && !has_brace(&lines, reader);
    if is_countable && reader.count(Key::BlckStrctCnt, &declared, &spans, "tile line") {
        let number = |list: &Option<&Numbers>| match list.map(|list| list.values.as_slice())? {
            [first, _, _, _, _, _, _] => Some(Spanned { span: first.span, node: first.node.into() }),
            _ => None,
        };
        reader.sequence("tile", 0, lists.iter().map(number));
        array.tile_count = Some(lines.len());
    }
    lines.len().max(declared.copied().and_then(|count| count.try_into().ok()).unwrap_or(0))
}

fn has_brace(lines: &[&Line], reader: &Reader) -> bool {
    lines.iter().any(|line| line.span.of(reader.text).contains(['{', '}']))
}

fn check_final_comma(line: &Line, list: &Numbers, reader: &mut Reader) {
    if !list.has_final_comma {
        let (end, habit) = (Span::at(line.span.end), Cause::File(reader.reporter.source.path.clone()));
        reader
            .reporter
            .add(&MISSING_FINAL_COMMA, end, "this line must end with a comma")
            .with_cause(habit)
            .with_label("write `,` here")
            .with_fix(end, ",");
    }
}

fn tile(line: &Line, list: &Numbers, reader: &mut Reader) -> Option<Tile> {
    let &[_, terrain, obstacle, up, right, down, left] = list.values.as_slice() else {
        let found = counted(list.values.len(), "number");
        reader
            .reporter
            .add(&COUNT_MISMATCH, line.span, format!("this tile line has {found}, expected 7"))
            .with_note("they are the number, type and event, then the walls up, right, down and left");
        return None;
    };
    check_final_comma(line, list, reader);
    let mut wrong = |rule, what: &str, found: Spanned<i32>, wanted: &str| {
        reader.reporter.add(rule, found.span, format!("{what} is {}, expected {wanted}", found.node));
    };
    let terrain = Terrain::from_numbers(&[terrain.node]).map_err(|(_, wanted)| {
        wrong(&UNDOCUMENTED_VALUE, "the tile's type", terrain, &format!("one {wanted}"))
    });
    let obstacle = Obstacle::from_numbers(&[obstacle.node]).map_err(|(_, wanted)| {
        wrong(&UNDOCUMENTED_VALUE, "the tile's event", obstacle, &format!("one {wanted}"))
    });
    let [up, right, down, left] = [up, right, down, left].map(|wall| match wall.node {
        0 | 1 => Ok(wall.node == 1),
        _ => {
            wrong(&UNDOCUMENTED_VALUE, "a wall", wall, "0 or 1");
            Err(())
        }
    });
    let walls = Walls { up: up.ok()?, right: right.ok()?, down: down.ok()?, left: left.ok()? };
    Some(Tile { terrain: terrain.ok()?, obstacle: obstacle.ok()?, walls })
}

fn read_rows<'a>(
    array: &mut MapArray,
    tiles: Option<usize>,
    block: &mut Cursor<'a>,
    reader: &mut Reader<'a>,
) {
    array.height = reader.number_in(block, Key::MapArrayY, Required, 1..=i32::MAX);
    array.width = reader.number_in(block, Key::MapArrayX, Required, 1..=i32::MAX);
    let lines = block.number_lines();
    let lists = reader.number_lines(&lines);
    let rows: Vec<(&Line, &Numbers)> =
        lines.iter().zip(&lists).filter_map(|(&line, &list)| Some((line, list?))).collect();
    for (line, list) in &rows {
        check_final_comma(line, list, reader);
    }
    array.rows =
        rows.iter().map(|(_, list)| list.values.iter().map(|number| number.node).collect()).collect();
    if let Some(tiles) = tiles.filter(|&tiles| tiles > 0) {
        check_tile_numbers(&rows, tiles, reader);
    }
    if rows.len() == lines.len() && block.is_sound && block.left().next().is_none() {
        check_shape(array, &rows, reader);
    }
}

/// Each unknown number is reported where it is first used.
fn check_tile_numbers(rows: &[(&Line, &Numbers)], tiles: usize, reader: &mut Reader) {
    let mut reported = foldhash::HashSet::default();
    for number in rows.iter().flat_map(|(_, list)| &list.values) {
        if usize::try_from(number.node).is_ok_and(|tile| tile < tiles) || !reported.insert(number.node) {
            continue;
        }
        let message = format!("there is no tile {}: the tiles run from 0 to {}", number.node, tiles - 1);
        reader.reporter.add(&UNKNOWN_TILE, number.span, message);
    }
}

fn check_shape(array: &mut MapArray, rows: &[(&Line, &Numbers)], reader: &mut Reader) {
    let [Some(width), Some(height)] = [&array.width, &array.height].map(|side| Some(side.copied()? as usize))
    else {
        return;
    };
    let uneven: Vec<_> = rows.iter().filter(|(_, list)| list.values.len() != width).collect();
    let cells = array.rows.concat();
    // One row short and another long is two slips that cancel, and not a way of wrapping.
    let is_rewrapped = cells.len() == width.saturating_mul(height) && rows.len() != height;
    let is_turned = rows.len() == width && rows.iter().all(|(_, list)| list.values.len() == height);
    match uneven.first() {
        Some(_) if is_turned => {
            let message =
                format!("`MAPARRAYY` and `MAPARRAYX` are swapped: there are {width} rows of {height}");
            let other = reader.reporter.place(array.width.span);
            reader
                .reporter
                .add(&COUNT_MISMATCH, array.height.span, message)
                .with_label("the number of rows")
                .with_related(other, "the number of columns");
            return;
        }
        Some((line, list)) if is_rewrapped => {
            let message = format!(
                "the rows are wrapped otherwise: this line has {} of a row's {width}",
                list.values.len()
            );
            reader.reporter.add(&REWRAPPED_ROWS, line.span, message);
            array.rows = cells.chunks(width).map(<[i32]>::to_vec).collect();
            return;
        }
        Some((_, first))
            if uneven.len() == rows.len()
                && rows.iter().all(|row| row.1.values.len() == first.values.len()) =>
        {
            let columns: Vec<Span> = first.values.iter().map(|number| number.span).collect();
            reader.count(Key::MapArrayX, &array.width, &columns, "column");
        }
        _ => {
            for (line, list) in uneven {
                let (found, declared) =
                    (counted(list.values.len(), "tile"), reader.reporter.place(array.width.span));
                reader
                    .reporter
                    .add(
                        &COUNT_MISMATCH,
                        line.span,
                        format!("this row has {found}, but `MAPARRAYX` is {width}"),
                    )
                    .with_label(found)
                    .with_related(declared, format!("declares {width}"));
            }
        }
    }
    reader.count(
        Key::MapArrayY,
        &array.height,
        &rows.iter().map(|(line, _)| line.span).collect::<Vec<_>>(),
        "row",
    );
}
