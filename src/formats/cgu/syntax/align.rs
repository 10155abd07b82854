//! Which lines hold which rows.
//!
//! Nothing in the file says so, and one missing number shifts all that follows. So this finds the cheapest
//! explanation, as `diff` does: a line that has its row's shape is free, joined or wrapped lines cost a
//! little, and a fault costs more.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use foldhash::HashMap;

use crate::formats::cgu::ir::rows::{FORM_LINES, FORM_WIDTH};
use crate::formats::cgu::syntax::items::{Item, Line, Value};

/// For a row that is wrapped, or a line that joins rows, however many times.
const REFLOW: u32 = 3;
const UNLIKELY_NAME: u32 = 3;
const WRONG_COUNT: u32 = 10;
const WRONG_KIND: u32 = 18;
const MISSING_OR_SURPLUS: u32 = 12;
/// One item on each line makes 2,800 lines. The search is bounded by leaving the rest as surplus.
pub(crate) const MAX_LINES: usize = 4000;

/// What a row needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Numbers(usize),
    Names(usize),
    Form,
}

impl Shape {
    pub fn len(self) -> usize {
        match self {
            Self::Numbers(count) | Self::Names(count) => count,
            Self::Form => 0,
        }
    }

    pub fn takes(self, item: &Item) -> bool {
        matches!(
            (self, &item.value),
            (Self::Numbers(_), Value::Number(_) | Value::Empty)
                | (Self::Names(_), Value::Text(_) | Value::Empty)
        )
    }
}

/// Some lines and the rows that they stand for. Either range may be empty.
#[derive(Clone, Debug)]
pub(crate) struct Match {
    pub lines: Range<usize>,
    pub rows: Range<usize>,
    pub fits: bool,
}

pub(crate) struct Alignment {
    pub matches: Vec<Match>,
    pub cost: u32,
}

/// How many lines and rows are behind.
type Progress = (usize, usize);

pub(crate) fn align(lines: &[Line], shapes: &[Shape]) -> Alignment {
    let (search, goal) = (Search { lines, shapes }, (lines.len(), shapes.len()));
    let mut best: HashMap<Progress, (u32, Progress, bool)> = HashMap::default();
    // Among equal costs the furthest goes first, which puts an ambiguous fault as late as it can be.
    let mut pending = BinaryHeap::from([(Reverse(0), (0, 0))]);
    while let Some((Reverse(cost), from)) = pending.pop().filter(|(_, at)| *at != goal) {
        if best.get(&from).is_some_and(|known| known.0 < cost) {
            continue;
        }
        search.steps(from, &mut |to, price, fits| {
            if best.get(&to).is_none_or(|known| cost + price < known.0) {
                best.insert(to, (cost + price, from, fits));
                pending.push((Reverse(cost + price), to));
            }
        });
    }
    let (mut matches, mut at) = (Vec::new(), goal);
    while let Some(&(_, from, fits)) = best.get(&at) {
        matches.push(Match { lines: from.0..at.0, rows: from.1..at.1, fits });
        at = from;
    }
    matches.reverse();
    Alignment { matches, cost: best.get(&goal).map_or(0, |known| known.0) }
}

/// CGU quotes the lines of its form as it does names, so only their width sets them apart.
fn is_like_form_text(item: &Item) -> bool {
    item.is_unquoted || matches!(&item.value, Value::Text(text) if text.len() > FORM_WIDTH / 2)
}

struct Search<'a> {
    lines: &'a [Line],
    shapes: &'a [Shape],
}

impl Search<'_> {
    fn steps(&self, (line, row): Progress, step: &mut dyn FnMut(Progress, u32, bool)) {
        let (next, shape) = (self.lines.get(line), self.shapes.get(row).copied());
        match (next, shape) {
            (Some(next), Some(Shape::Form)) => {
                // A quoted line at its top is more likely pushed there by a surplus line above.
                let is_row = next.items.first().is_some_and(|item| !is_like_form_text(item));
                for count in 0..=(self.lines.len() - line).min(2 * FORM_LINES) {
                    let price = match count {
                        FORM_LINES => u32::from(is_row),
                        _ if count > FORM_LINES && is_row => WRONG_KIND,
                        _ => WRONG_COUNT,
                    };
                    step((line + count, row + 1), price, count == FORM_LINES);
                }
            }
            (Some(next), _) if next.is_blank() => step((line + 1, row), 0, true),
            (Some(next), Some(shape)) => {
                let is_right_kind = next.items.first().is_none_or(|item| shape.takes(item));
                step((line + 1, row + 1), if is_right_kind { WRONG_COUNT } else { WRONG_KIND }, false);
                step((line + 1, row), MISSING_OR_SURPLUS, false);
                step((line, row + 1), MISSING_OR_SURPLUS, false);
                self.flow((line, row), step);
            }
            _ => step((self.lines.len(), self.shapes.len()), MISSING_OR_SURPLUS, false),
        }
    }

    /// Follows items and cells side by side, up to where a line and a row end together. Where they end
    /// one item apart, that item may be the fault.
    fn flow(&self, from: Progress, step: &mut dyn FnMut(Progress, u32, bool)) {
        let ((mut line, mut row), (mut item, mut cell), mut price) = (from, (0, 0), 0);
        let mut wrapped = None;
        while let (Some(next), Some(&shape)) = (self.lines.get(line), self.shapes.get(row)) {
            let (items_left, cells_left) = (next.items.len() - item, shape.len() - cell);
            let shared = items_left.min(cells_left);
            let paired = &next.items[item..item + shared];
            if shape == Shape::Form || next.fault.is_some() || !paired.iter().all(|item| shape.takes(item)) {
                return;
            }
            price += UNLIKELY_NAME * paired.iter().filter(|item| is_like_form_text(item)).count() as u32;
            match items_left.abs_diff(cells_left) {
                0 => return step((line + 1, row + 1), price, true),
                1 if shared > 0 => step((line + 1, row + 1), price + WRONG_COUNT, false),
                _ => {}
            }
            let wraps = items_left < cells_left;
            price += if wrapped.replace(wraps) == Some(wraps) { 0 } else { REFLOW };
            if wraps {
                (line, item, cell) = (line + 1, 0, cell + shared);
            } else {
                (row, item, cell) = (row + 1, item + shared, 0);
            }
        }
    }
}
