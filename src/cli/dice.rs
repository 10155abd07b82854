//! `lorec roll` and `lorec odds`.

use std::io::{self, Write};
use std::sync::Arc;

use clap::Args;

use super::input::seed_or_random;
use super::terminal::Terminal;
use crate::diagnostic::{Findings, Reporter};
use crate::dice::{DEFAULT_EXPLODE_DEPTH, DialectName, Dice, DiceError, Notation, Roller, Transcript};
use crate::format::command::Outcome;
use crate::format::output::write_element;
use crate::ir::envelope::SCHEMA_VERSION;
use crate::ir::write_array;
use crate::report::odds::{self, Question};
use crate::source::Source;

const MAX_EXPLODE_DEPTH: i64 = 1000;

#[derive(Args)]
struct SpecifierArgs {
    /// The dice, such as 3d6+2 or 4d6kh3
    #[arg(allow_hyphen_values = true)]
    spec: String,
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
    /// List every result with its exact fraction, in place of the histogram
    #[arg(long, conflicts_with_all = ["at_least", "at_most"])]
    all: bool,
}

pub(super) fn roll(args: &RollArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let Some(dice) = args.specifier.read(terminal)? else { return Ok(Outcome::FoundErrors) };
    let seed = seed_or_random(args.seed);
    let mut roller = Roller::new(seed);
    let rolls = match dice.transcripts(args.count, &mut roller) {
        Ok(rolls) => rolls,
        Err(error) => return args.specifier.say(&[error], terminal).map(|()| Outcome::FoundErrors),
    };
    let question = args.specifier.question(&dice);
    if args.specifier.json {
        terminal.print(|out| write_rolls_as_json(question, seed, rolls, out))?;
    } else {
        if let Some(depth) = question.explode_depth {
            terminal.say(&format!("A die explodes to a depth of {depth} at most (--explode-depth)."));
        }
        terminal.print(|out| {
            for roll in rolls {
                writeln!(out, "{} = {}", roll.working, roll.total)?;
            }
            Ok(())
        })?;
    }
    Ok(Outcome::Clean)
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
    let Some(dice) = args.specifier.read(terminal)? else { return Ok(Outcome::FoundErrors) };
    let odds = match dice.odds() {
        Ok(odds) => odds,
        Err(error) => return args.specifier.say(&[error], terminal).map(|()| Outcome::FoundErrors),
    };
    let question =
        Question { at_least: args.at_least, at_most: args.at_most, ..args.specifier.question(&dice) };
    if args.specifier.json {
        terminal.print(|out| odds::write_json(question, &odds, out))?;
    } else {
        terminal
            .print(|out| odds::write_text(question, &odds, (!args.all).then(|| terminal.screen()), out))?;
    }
    Ok(Outcome::Clean)
}

impl SpecifierArgs {
    /// `None` if it is invalid, which has then been reported.
    fn read(&self, terminal: Terminal) -> anyhow::Result<Option<Dice>> {
        let notation = Notation::default().explode_depth(self.explode_depth);
        let parsed = self.dialect.map_or(notation, |name| notation.dialect(name.into())).parse(&self.spec);
        self.say(parsed.as_ref().map_or_else(std::slice::from_ref, |dice| &dice.warnings), terminal)?;
        Ok(parsed.ok())
    }

    fn say(&self, problems: &[DiceError], terminal: Terminal) -> anyhow::Result<()> {
        let (source, mut findings) =
            (Arc::new(Source::detached("specifier", self.spec.clone())), Findings::default());
        for problem in problems {
            problem.report(0, &mut Reporter { source: &source, findings: &mut findings });
        }
        terminal.say_diagnostics(&findings.into_sorted().iter().collect::<Vec<_>>())
    }

    fn question(&self, dice: &Dice) -> Question<'_> {
        let explode_depth = dice.explodes().then_some(self.explode_depth);
        Question { spec: &self.spec, dialect: dice.dialect(), explode_depth, at_least: None, at_most: None }
    }
}
