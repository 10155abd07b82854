//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};

use super::check::CheckArgs;
use super::dice::{OddsArgs, RollArgs};
use super::reading::ReadingArgs;
use crate::diagnostic::Rule;
use crate::formats::rule_named;

/// A compiler and validator for legacy role-playing game data
#[derive(Parser)]
#[command(name = "lorec", version, after_help = "Exit status: 0 no errors, 1 errors found, 2 could not run.")]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// When to colour the output; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Find mistakes in files and folders
    #[command(after_help = "Examples:
  lorec check                          everything below this folder
  lorec check FANTASY.GEN              a genre and the files that it lists
  lorec check SPELLS.DTA               one file, with its genre as context
  lorec check my.pcc --pcgen-root DIR  a campaign, with what it needs from PCGen
  lorec check --select unknown-name    one rule only
  lorec check --fix                    make the safe fixes
  lorec check --write-baseline         record today's findings, to report only new ones")]
    Check(Box<CheckArgs>),
    /// Give files their canonical layout, with the same meaning
    #[command(after_help = "Examples:\n  lorec fmt SPELLS.DTA\n  lorec fmt --check")]
    Fmt(super::changes::FmtArgs),
    /// Show what changed in meaning between two versions
    #[command(after_help = "Example:\n  lorec diff old/my.pcc new/my.pcc")]
    Diff(super::diff::DiffArgs),
    /// Write the data as JSON, or for another tool
    #[command(after_help = "Examples:
  lorec convert FANTASY.GEN -o fantasy.json    what the game sees after loading
  lorec convert --lossless . -o all.json       what was written, for exact rebuilding
  lorec convert my.pcc --to sqlite -o my.db
  lorec convert gameindex.txt --to tiled -o maps")]
    Convert(ConvertArgs),
    /// Write the original formats from JSON
    #[command(after_help = "Example:\n  lorec rebuild all.json -o rebuilt")]
    Rebuild(RebuildArgs),
    /// Print one entity, with the lines that made it and what names it
    #[command(after_help = "Example:\n  lorec show Longsword my_campaign.pcc")]
    Show(ShowArgs),
    /// Evaluate PCGen formulas and items, MakeChar characters or Pokégame events
    #[command(subcommand)]
    Eval(super::eval::EvalCommand),
    /// Roll characters from CGU's tables or a genre, or wild encounters from a Pokégame map
    #[command(after_help = "Examples:
  lorec generate DATA.CGU --method 3 --race elf --level 1
  lorec generate DATA.CGU --count 6 --append CHRCTRS.CGU
  lorec generate DATA.CGU --minimums 18,18,18,3,3,3 --odds
  lorec generate FANTASY.GEN --points 150 --toml hero.toml
  lorec generate route.map --method surf --count 10")]
    Generate(Box<super::generate::GenerateArgs>),
    /// List and change the characters in a CHRCTRS.CGU
    #[command(
        after_help = "Examples:\n  lorec roster list CHRCTRS.CGU\n  lorec roster award CHRCTRS.CGU Brannoc 5000"
    )]
    Roster(super::cgu::roster::RosterArgs),
    /// Start a genre, a campaign or a Pokégame project
    #[command(after_help = "Example:\n  lorec new genre 'Seven Ports'")]
    New(super::new::NewArgs),
    /// Roll dice, showing each die
    #[command(after_help = "Examples:
  lorec roll 3d6+2
  lorec roll 4d6kh3 --count 6 --seed 7    six ability scores, the same each time")]
    Roll(RollArgs),
    /// Work out the exact odds of a roll
    #[command(after_help = "Examples:
  lorec odds 4d6kh3                     a histogram
  lorec odds 2d20kh1+5 --at-least 18    one chance, as a fraction")]
    Odds(OddsArgs),
    /// Say why a rule exists, with examples, or list the rules
    #[command(after_help = "Example:\n  lorec explain unknown-name")]
    Explain(ExplainArgs),
    /// Print the JSON Schema of an output
    #[command(after_help = "Example:\n  lorec schema diagnostics")]
    Schema(SchemaArgs),
    /// Serve an editor, on standard input and output
    #[command(after_help = "Example, as an editor's command:\n  lorec lsp")]
    Lsp {
        /// Some editors pass this
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that completes lorec's commands in a shell
    #[command(
        after_help = "Example:\n  lorec completions bash > ~/.local/share/bash-completion/completions/lorec"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(after_help = "Example:\n  lorec man > ~/.local/share/man/man1/lorec.1")]
    Man,
}

#[derive(Args)]
pub(super) struct ConvertArgs {
    /// Files and folders
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: ReadingArgs,
    /// The file or folder to write [default for JSON: standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "json")]
    pub to: Target,
    /// Keep every record and its layout, so that `rebuild` gives the same bytes
    #[arg(long)]
    pub lossless: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Target {
    /// One document, for every format
    Json,
    /// A file for each kind, and one of references
    Csv,
    /// A database with the same tables
    Sqlite,
    /// MakeChar data as libraries and templates for GURPS Character Sheet
    Gcs,
    /// Pokégame maps for the Tiled editor, with their images
    Tiled,
    /// A picture of each Pokégame map
    Png,
}

#[derive(Args)]
pub(super) struct ShowArgs {
    /// A name or a key, in any letter case
    pub name: String,
    /// Files and folders
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: ReadingArgs,
    /// List everything that names it, however much there is
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub(super) struct RebuildArgs {
    /// JSON from `lorec convert`, or `-` for standard input
    #[arg(value_name = "FILE.json")]
    pub json: PathBuf,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
}

#[derive(Args)]
pub(super) struct ExplainArgs {
    /// The name in brackets in a diagnostic
    #[arg(value_parser = rule_named)]
    pub rule: Option<&'static Rule>,
    /// Print every rule's page
    #[arg(long, conflicts_with = "rule")]
    pub all: bool,
    /// List PCGen's tags, with their syntax
    #[arg(long, conflicts_with_all = ["rule", "all"])]
    pub tags: bool,
}

#[derive(Args)]
pub(super) struct SchemaArgs {
    /// Which output
    #[arg(default_value = "normalized")]
    pub document: Document,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Document {
    /// `convert`
    Normalized,
    /// `convert --lossless`
    Lossless,
    /// `check --output-format json`
    Diagnostics,
    /// `check --write-baseline`
    Baseline,
    /// lorec.toml
    Config,
}
