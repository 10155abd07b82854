//! The commands and their flags.

use clap::{ColorChoice, Parser, Subcommand};

use super::changes::FmtArgs;
use super::check::CheckArgs;
use super::convert::ConvertArgs;
use super::dice::{OddsArgs, RollArgs};
use super::diff::DiffArgs;
use super::explain::ExplainArgs;
use super::generate::GenerateCommand;
use super::new::NewArgs;
use super::rebuild::RebuildArgs;
use super::registered::{EvalCommand, TopCommand};
use super::rename::RenameArgs;
use super::schema::SchemaArgs;
use super::show::ShowArgs;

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
    Fmt(FmtArgs),
    /// Give an entity, a variable or an ability category another name wherever it is used
    #[command(after_help = "Examples:
  lorec rename class Emberknight Ashknight
  lorec rename variable EmberLVL AshLVL my_data --diff
  lorec rename skill Rowing Sculling FANTASY.GEN hero.toml")]
    Rename(RenameArgs),
    /// Show what changed in meaning between two versions
    #[command(after_help = "Example:\n  lorec diff old/my.pcc new/my.pcc")]
    Diff(DiffArgs),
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
    Eval(EvalCommand),
    /// Roll characters from CGU's tables or a genre, or wild encounters from a Pokégame map
    #[command(after_help = "Examples:
  lorec generate DATA.CGU --method 3 --race elf --level 1
  lorec generate DATA.CGU --count 6 --append CHRCTRS.CGU
  lorec generate DATA.CGU --minimums 18,18,18,3,3,3 --odds
  lorec generate FANTASY.GEN --points 150 --toml hero.toml
  lorec generate route.map --method surf --count 10")]
    Generate(GenerateCommand),
    #[command(flatten)]
    OfAFormat(TopCommand),
    /// Start a genre, a campaign or a Pokégame project
    #[command(after_help = "Example:\n  lorec new genre 'Seven Ports'")]
    New(NewArgs),
    /// Roll dice, showing each die
    #[command(after_help = "Examples:
  lorec roll 3d6+2
  lorec roll 4d6kh3 --count 6 --seed 7    six ability scores, the same each time")]
    Roll(RollArgs),
    /// Work out the exact odds of a roll
    #[command(after_help = "Examples:
  lorec odds 4d6kh3                     a histogram
  lorec odds 2d20kh1+5 --at-least 18    one chance, as a fraction
  lorec odds 1d20+5 --beats 1d20+3      one roll against another")]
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

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_flags_that_the_formats_add_do_not_clash() {
        Cli::command().debug_assert();
    }
}
