//! One error for each stretch of lines that does not fit its rows.

use crate::diagnostic::{Quoted, Reporter, Rule, Severity, counted};
use crate::formats::cgu::ir::rows::{FORM_LINES, Row};
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::syntax::align::{Match, Shape};
use crate::formats::cgu::syntax::items::{Line, Value};
use crate::source::Span;

pub(crate) static WRONG_VALUE_COUNT: Rule = Rule {
    name: "wrong-value-count",
    severity: Severity::Error,
    summary: "A row of `DATA.CGU` has too few or too many values.",
    why: "The file has no keys or counts, so one missing number shifts every later value into the wrong \
          table. Lines may be joined or wrapped freely. Reading resumes at the next row that fits.",
    bad: &[("corpus/cgu/DATA.CGU, from line 83", "3,8,3,7,6,8")],
    good: &[("corpus/cgu/DATA.CGU, from line 83", "3,8,3,7 6,8,-6")],
};

pub(crate) static MALFORMED_ITEM: Rule = Rule {
    name: "malformed-item",
    severity: Severity::Error,
    summary: "An item of `DATA.CGU` is not the number or the string that is due.",
    why: "BASIC reads a word as 0 where a number is due, and splits a string at its closing quote. A string \
          cannot hold a quote.",
    bad: &[("corpus/cgu/DATA.CGU, from line 78", "\"ELF\",\"E")],
    good: &[("corpus/cgu/DATA.CGU, from line 78", "\"ELF\", \"E\"")],
};

pub(super) struct Layout<'a> {
    pub lines: &'a [Line],
    pub rows: &'a [Row],
    pub shapes: &'a [Shape],
}

impl Layout<'_> {
    /// Joins neighbouring faults that one slip made. A missing or surplus line also takes in the rows of
    /// the same shape around it, since any of them may be the one.
    pub fn gather_faults(&self, matches: Vec<Match>) -> Vec<Match> {
        let is_uneven = |found: &Match| !found.fits && (found.rows.is_empty() || found.lines.is_empty());
        let mut gathered: Vec<Match> = Vec::new();
        let mut spreading: Option<Shape> = None;
        for mut found in matches {
            let own_shape = self.shape_of(&found);
            if is_uneven(&found) {
                let before = gathered.last().and_then(|last| self.shape_of(last));
                let is_cut_off = found.rows.len() > 1 && found.rows.end == self.rows.len();
                spreading = own_shape.or(before).filter(|&shape| !is_cut_off && self.could_be(&found, shape));
                while let Some(last) = gathered
                    .pop_if(|last| !last.fits || (spreading.is_some() && self.shape_of(last) == spreading))
                {
                    (found.lines.start, found.rows.start) = (last.lines.start, last.rows.start);
                }
            } else if spreading.is_some()
                && own_shape == spreading
                && let Some(last) = gathered.last_mut()
            {
                (last.lines.end, last.rows.end) = (found.lines.end, found.rows.end);
                continue;
            } else {
                spreading = None;
            }
            gathered.push(found);
        }
        gathered
    }

    fn shape_of(&self, found: &Match) -> Option<Shape> {
        match self.shapes[found.rows.clone()] {
            [shape] => Some(shape),
            _ => None,
        }
    }

    fn could_be(&self, found: &Match, shape: Shape) -> bool {
        let has_shape =
            |line: &Line| line.items.len() == shape.len() && line.items.iter().all(|item| shape.takes(item));
        self.lines[found.lines.clone()].iter().all(has_shape)
    }

    pub fn report(&self, found: &Match, tables: &Tables, reporter: &mut Reporter) {
        let (lines, rows) = (&self.lines[found.lines.clone()], &self.rows[found.rows.clone()]);
        let neighbour = self.lines.get(found.lines.start).or(self.lines.last());
        let span = lines
            .iter()
            .find(|line| !line.is_blank())
            .or(neighbour)
            .map_or(Span::at(0), |line| line.place.content);
        if rows == [Row::Form] {
            let message =
                format!("the print form has {}, expected {FORM_LINES}", counted(lines.len(), "line"));
            reporter.add(&WRONG_VALUE_COUNT, span, message);
            return;
        }
        if let (Some(fault), 0..=2) = (lines.iter().find_map(|line| line.fault.as_ref()), rows.len()) {
            reporter.add(&MALFORMED_ITEM, fault.span, fault.node.clone());
            return;
        }
        let items = || lines.iter().flat_map(|line| &line.items);
        let shapes = &self.shapes[found.rows.clone()];
        let (present, expected) = (items().count(), shapes.iter().map(|shape| shape.len()).sum::<usize>());
        let cells = shapes.iter().zip(rows).flat_map(|pair| std::iter::repeat_n(pair, pair.0.len()));
        let misfit = items().zip(cells).find(|(item, (shape, _))| !shape.takes(item));
        if present == expected
            && let Some((item, (_, row))) = misfit
        {
            let wanted = if matches!(item.value, Value::Number(_)) { "a name in quotes" } else { "a number" };
            let written = Quoted(item.span.of(&reporter.source.text));
            let message = format!("{} need {wanted} here, not {written}", row.label(tables));
            reporter.add(&MALFORMED_ITEM, item.span, message);
            return;
        }
        let values = counted(present, "value");
        let message = match rows {
            [] => match found.rows.start.checked_sub(1).map(|before| self.rows[before].label(tables)) {
                Some(before) => format!("no row takes the {values} after {before}"),
                None => format!("no row takes the {values} before the colours"),
            },
            [first, _, ..] if present == 0 && found.rows.end == self.rows.len() => {
                format!("the file ends before {}", first.label(tables))
            }
            [only] => format!("{} have {values}, expected {expected}", only.label(tables)),
            [first, .., last] => format!(
                "the rows from {} to {} have {values}, expected {expected}",
                first.label(tables),
                last.label(tables)
            ),
        };
        reporter
            .add(&WRONG_VALUE_COUNT, span, message)
            .with_note("CGU reads by position, so every later value shifts");
    }
}
