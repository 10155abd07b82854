//! `lorec roll` and `lorec odds`.

use std::io::{self, Write};
use std::sync::Arc;

use clap::Args;
use schemars::JsonSchema;

use super::input::seed_or_random;
use super::terminal::Terminal;
use crate::diagnostic::{Findings, Reporter, printable};
use crate::dice::{DEFAULT_EXPLODE_DEPTH, DialectName, Dice, DiceError, Notation, Odds, Roller, Transcript};
use crate::format::command::Outcome;
use crate::format::output::write_element;
use crate::ir::envelope::SCHEMA_VERSION;
use crate::ir::write_array;
use crate::report::odds::{self, Contest, Question};
use crate::source::Source;

const MAX_EXPLODE_DEPTH: i64 = 1000;

#[derive(Args)]
struct SpecifierArgs {
    /// The dice, such as 3d6+2 or 4d6kh3
    #[arg(allow_hyphen_values = true)]
    spec: String,
    /// The rest of it, if it has blanks and no quotes
    #[arg(allow_negative_numbers = true)]
    more: Vec<String>,
    /// How to read it [default: classic if it is valid classic, else modern]
    #[arg(long)]
    dialect: Option<DialectName>,
    /// The most extra rolls that an exploding die gets
    #[arg(long, visible_alias = "depth", value_name = "N", default_value_t = DEFAULT_EXPLODE_DEPTH)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=MAX_EXPLODE_DEPTH))]
    explode_depth: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub(super) struct RollArgs {
    #[command(flatten)]
    specifier: SpecifierArgs,
    /// Equal seeds give equal rolls, on every platform and in every release
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many times to roll
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u32,
}

#[derive(Args)]
pub(super) struct OddsArgs {
    #[command(flatten)]
    specifier: SpecifierArgs,
    /// Give the chance of this result or a higher one
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    at_least: Option<i64>,
    /// Give the chance of this result or a lower one
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    at_most: Option<i64>,
    /// Give the chances that the roll beats this one, ties with it and loses to it
    #[arg(long, visible_alias = "vs", value_name = "SPEC", num_args = 1.., allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["at_least", "at_most", "all"])]
    beats: Vec<String>,
    /// List every result with its exact fraction, in place of the histogram
    #[arg(long, conflicts_with_all = ["at_least", "at_most"])]
    all: bool,
}

pub(super) fn roll(args: &RollArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let spec = args.specifier.text();
    let Some(dice) = args.specifier.read(&spec, terminal)? else { return Ok(Outcome::FoundErrors) };
    let seed = seed_or_random(args.seed);
    let mut roller = Roller::new(seed);
    let rolls = match dice.transcripts(args.count, &mut roller) {
        Ok(rolls) => rolls,
        Err(error) => return say(&spec, &[error], terminal).map(|()| Outcome::FoundErrors),
    };
    let question = args.specifier.question(&spec, &dice);
    if args.specifier.json {
        terminal.print(|out| write_rolls_as_json(question, seed, rolls, out))?;
    } else {
        if let Some(depth) = question.explode_depth {
            terminal.say(&format!("A die explodes to a depth of {depth} at most (--explode-depth)."));
        }
        terminal.print(|out| {
            for roll in rolls {
                writeln!(out, "{} = {}", printable(&roll.working), roll.total)?;
            }
            Ok(())
        })?;
    }
    Ok(Outcome::Clean)
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only describes the document, which is written as a stream")]
pub(super) struct Rolls<'a> {
    #[serde(flatten)]
    question: Question<'a>,
    seed: u64,
    rolls: Vec<Transcript>,
}

/// As a stream, because there may be millions.
fn write_rolls_as_json(
    question: Question,
    seed: u64,
    rolls: impl Iterator<Item = Transcript>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let asked = serde_json::to_string(&question)?;
    write!(
        out,
        "{{\"schema_version\":{SCHEMA_VERSION},{},\"seed\":{seed},\"rolls\":",
        asked.trim_matches(['{', '}'])
    )?;
    write_array(out, "", rolls, |roll, out| write_element(&roll, out))?;
    out.write_all(b"}\n")
}

pub(super) fn odds(args: &OddsArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let (spec, rival) = (args.specifier.text(), args.beats.join(" "));
    let Some((mut question, odds)) = args.specifier.weigh(&spec, terminal)? else {
        return Ok(Outcome::FoundErrors);
    };
    question.at_least = args.at_least;
    question.at_most = args.at_most;
    let mut contest = None;
    if !args.beats.is_empty() {
        let Some((other, other_odds)) = args.specifier.weigh(&rival, terminal)? else {
            return Ok(Outcome::FoundErrors);
        };
        question.explode_depth = question.explode_depth.or(other.explode_depth);
        contest = Some(Contest::new(other, odds.against(&other_odds)));
    }
    terminal.print(|out| match contest {
        _ if args.specifier.json => odds::write_json(question, contest, &odds, out),
        Some(contest) => odds::write_contest(question, &contest, out),
        None => odds::write_text(question, &odds, (!args.all).then(|| terminal.screen()), out),
    })?;
    Ok(Outcome::Clean)
}

impl SpecifierArgs {
    fn text(&self) -> String {
        [std::slice::from_ref(&self.spec), &self.more].concat().join(" ")
    }

    /// `None` if it is invalid, which has then been reported.
    fn read(&self, spec: &str, terminal: Terminal) -> anyhow::Result<Option<Dice>> {
        let notation = Notation::default().explode_depth(self.explode_depth);
        let parsed = self.dialect.map_or(notation, |name| notation.dialect(name.into())).parse(spec);
        say(spec, parsed.as_ref().map_or_else(std::slice::from_ref, |dice| &dice.warnings), terminal)?;
        Ok(parsed.ok())
    }

    /// `None` if it is invalid or too large, which has then been reported.
    fn weigh<'a>(&self, spec: &'a str, terminal: Terminal) -> anyhow::Result<Option<(Question<'a>, Odds)>> {
        let Some(dice) = self.read(spec, terminal)? else { return Ok(None) };
        match dice.odds() {
            Ok(odds) => Ok(Some((self.question(spec, &dice), odds))),
            Err(error) => say(spec, &[error], terminal).map(|()| None),
        }
    }

    fn question<'a>(&self, spec: &'a str, dice: &Dice) -> Question<'a> {
        let explode_depth = dice.explodes().then_some(self.explode_depth);
        Question { spec, dialect: dice.dialect(), explode_depth, at_least: None, at_most: None }
    }
}

fn say(spec: &str, problems: &[DiceError], terminal: Terminal) -> anyhow::Result<()> {
    let (source, mut findings) =
        (Arc::new(Source::detached("specifier", spec.to_owned())), Findings::default());
    for problem in problems {
        problem.report(0, &mut Reporter { source: &source, findings: &mut findings });
    }
    terminal.say_diagnostics(&findings.into_sorted().iter().collect::<Vec<_>>())
}
