//! A distribution as text for a person, and as JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Bound;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::diagnostic::percent;
use crate::diagnostic::printable;
use crate::dice::{Dialect, Fraction, Odds};
use crate::format::output::write_document;

/// Longer fractions are left to `--all` and `--json`.
const MAX_FRACTION_WIDTH: usize = 24;
const HEADING_LINES: usize = 6;
/// When outcomes must share rows, tails this unlikely are folded into the rows at the ends.
const NEGLIGIBLE_TAIL: f64 = 1e-4;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// What was asked.
#[derive(Clone, Copy, Serialize, JsonSchema)]
pub(crate) struct Question<'a> {
    pub spec: &'a str,
    pub dialect: Dialect,
    /// Only if some die explodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explode_depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_least: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_most: Option<i64>,
}

impl Question<'_> {
    fn chance(&self, odds: &Odds) -> Option<Fraction> {
        let bound = |limit: Option<i64>| limit.map_or(Bound::Unbounded, Bound::Included);
        self.at_least.or(self.at_most).map(|_| odds.chance((bound(self.at_least), bound(self.at_most))))
    }

    pub fn depth_remark(&self) -> String {
        self.explode_depth.map(|depth| format!(", explosion depth {depth}")).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Screen {
    pub columns: usize,
    pub rows: usize,
}

/// One roll against another.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Contest<'a> {
    /// The other roll.
    spec: &'a str,
    dialect: Dialect,
    #[serde(serialize_with = "as_text")]
    #[schemars(with = "String")]
    win: Fraction,
    #[serde(serialize_with = "as_text")]
    #[schemars(with = "String")]
    tie: Fraction,
    #[serde(serialize_with = "as_text")]
    #[schemars(with = "String")]
    loss: Fraction,
}

impl<'a> Contest<'a> {
    pub fn new(other: Question<'a>, [win, tie, loss]: [Fraction; 3]) -> Self {
        Self { spec: other.spec, dialect: other.dialect, win, tie, loss }
    }
}

/// An exact distribution. Every chance is a fraction in lowest terms, such as `1/6`.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Document<'a> {
    #[serde(flatten)]
    question: Question<'a>,
    /// Of a result within `at_least` and `at_most`, or of beating the other roll.
    #[serde(skip_serializing_if = "Option::is_none")]
    chance: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    beats: Option<Contest<'a>>,
    min: Option<i64>,
    max: Option<i64>,
    mean: String,
    variance: String,
    deviation: f64,
    /// The chance of each result.
    #[serde(serialize_with = "as_object")]
    #[schemars(with = "BTreeMap<i64, String>")]
    p: Vec<(i64, String)>,
}

fn as_text<S: Serializer>(fraction: &Fraction, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(fraction)
}

fn as_object<S: Serializer>(pairs: &[(i64, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(value, chance)| (value, chance)))
}

pub(crate) fn write_contest(question: Question, contest: &Contest, out: &mut dyn Write) -> io::Result<()> {
    let (spec, other) = (printable(question.spec), printable(contest.spec));
    writeln!(out, "{spec} against {other}{}", question.depth_remark())?;
    for (what, chance) in [("wins", &contest.win), ("ties", &contest.tie), ("loses", &contest.loss)] {
        writeln!(out, "{what:5}  {:>7}  {chance}", percent(chance.to_f64()))?;
    }
    Ok(())
}

pub(crate) fn write_json(
    question: Question,
    beats: Option<Contest>,
    odds: &Odds,
    out: &mut dyn Write,
) -> io::Result<()> {
    let chance = beats.as_ref().map(|contest| contest.win.clone()).or_else(|| question.chance(odds));
    let p: Vec<(i64, String)> =
        odds.outcomes().into_par_iter().map(|(value, chance)| (value, chance.to_string())).collect();
    let variance = odds.variance();
    let document = Document {
        question,
        chance: chance.map(|chance| chance.to_string()),
        beats,
        min: p.first().map(|(value, _)| *value),
        max: p.last().map(|(value, _)| *value),
        mean: odds.mean().to_string(),
        deviation: variance.to_f64().sqrt(),
        variance: variance.to_string(),
        p,
    };
    write_document(&document, out)
}

/// With no `screen`, every outcome gets a line with its exact fraction.
pub(crate) fn write_text(
    question: Question,
    odds: &Odds,
    screen: Option<Screen>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (spec, depth) = (printable(question.spec), question.depth_remark());
    if let Some(chance) = question.chance(odds) {
        let limits = [
            question.at_least.map(|limit| format!("at least {limit}")),
            question.at_most.map(|limit| format!("at most {limit}")),
        ];
        let limits: Vec<String> = limits.into_iter().flatten().collect();
        return writeln!(
            out,
            "{spec}{depth}, {}: {chance} ({})",
            limits.join(" and "),
            percent(chance.to_f64())
        );
    }
    let outcomes = odds.approximate();
    let (Some(&(lowest, _)), Some(&(highest, _))) = (outcomes.first(), outcomes.last()) else {
        return Ok(());
    };
    let (mean, dialect) =
        (odds.mean(), if question.dialect == Dialect::Classic { "classic" } else { "modern" });
    let exact = Some(mean.to_string())
        .filter(|exact| exact.contains('/') && (screen.is_none() || exact.len() <= MAX_FRACTION_WIDTH));
    let exact = exact.map(|exact| format!(" ({exact})")).unwrap_or_default();
    writeln!(out, "{spec} ({dialect}{depth})")?;
    writeln!(out, "range      {lowest} to {highest}")?;
    writeln!(out, "mean       {}{exact}", decimal(mean.to_f64()))?;
    writeln!(out, "deviation  {}\n", decimal(odds.variance().to_f64().sqrt()))?;
    let Some(screen) = screen else {
        let width = lowest.to_string().len().max(highest.to_string().len());
        for (value, chance) in odds.outcomes().iter() {
            writeln!(out, "{value:>width$}  {:>7}  {chance}", percent(chance.to_f64()))?;
        }
        return Ok(());
    };
    draw(&rows(odds, screen.rows.saturating_sub(HEADING_LINES).max(5)), screen.columns, out)
}

/// One bar of a chart.
#[derive(Serialize)]
pub(crate) struct Row {
    label: String,
    chance: f64,
    /// Empty if outcomes share rows.
    exact: String,
}

/// No more than `room`.
pub(crate) fn rows(odds: &Odds, room: usize) -> Vec<Row> {
    let outcomes = odds.approximate();
    if outcomes.len() <= room { single_rows(odds) } else { shared_rows(&outcomes, room) }
}

fn single_rows(odds: &Odds) -> Vec<Row> {
    let row = |(value, chance): (i64, Fraction)| Row {
        label: value.to_string(),
        chance: chance.to_f64(),
        exact: chance.to_string(),
    };
    odds.outcomes().into_iter().map(row).collect()
}

/// Rows of equal width, in steps of the outcomes' own spacing, so that bars can be compared.
fn shared_rows(outcomes: &[(i64, f64)], room: usize) -> Vec<Row> {
    let past_tail = |mut outcomes: &mut dyn Iterator<Item = &(i64, f64)>| {
        let mut tail = 0.0;
        (&mut outcomes).find_map(|&(value, chance)| {
            tail += chance;
            (tail > NEGLIGIBLE_TAIL).then_some(value)
        })
    };
    let (first, last) =
        (past_tail(&mut outcomes.iter()).unwrap_or(0), past_tail(&mut outcomes.iter().rev()).unwrap_or(0));
    let spacing =
        outcomes.iter().fold(0, |spacing, (value, _)| common_divisor(spacing, (value - first).abs())).max(1);
    let step = ((last - first) / spacing / room as i64 + 1) * spacing;
    let row_of = |value: i64| (value.clamp(first, last) - first) / step;
    let row = |group: &[(i64, f64)]| {
        let (&(from, _), &(to, _)) = (group.first()?, group.last()?);
        let label = if from == to { from.to_string() } else { format!("{from} to {to}") };
        Some(Row { label, chance: group.iter().map(|(_, chance)| chance).sum(), exact: String::new() })
    };
    outcomes.chunk_by(|a, b| row_of(a.0) == row_of(b.0)).filter_map(row).collect()
}

fn common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

fn draw(rows: &[Row], columns: usize, out: &mut dyn Write) -> io::Result<()> {
    let label_width = rows.iter().map(|row| row.label.len()).max().unwrap_or(0);
    let exact_width = rows
        .iter()
        .map(|row| row.exact.len())
        .max()
        .filter(|width| (1..=MAX_FRACTION_WIDTH.min(columns / 3)).contains(width));
    let likeliest = rows.iter().map(|row| row.chance).fold(0.0, f64::max);
    for row in rows {
        let exact = exact_width.map(|width| format!("{:>width$}  ", row.exact)).unwrap_or_default();
        let text = format!("{:>label_width$}  {:>7}  {exact}", row.label, percent(row.chance));
        let eighths =
            (row.chance / likeliest * 8.0 * columns.saturating_sub(text.len() + 1) as f64).round() as usize;
        let line = [&text, &"█".repeat(eighths / 8), *EIGHTHS.get(eighths % 8).unwrap_or(&"")].concat();
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

pub(crate) fn decimal(value: f64) -> String {
    format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
