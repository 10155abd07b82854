//! The command line: the only code that touches the disk, the terminal or the environment.

mod args;
mod cgu;
mod check;
mod convert;
mod dice;
mod disk;
mod eval;
mod explain;
mod generate;
mod input;
mod makechar;
mod new;
mod output;
mod pokegame;
mod show;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use args::{Cli, Command};
use terminal::Terminal;

use crate::diagnostic::printable;
use crate::format::Refusal;

/// How a command that could run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Clean,
    FoundErrors,
}

impl Outcome {
    fn failing_if(found_errors: bool) -> Self {
        if found_errors { Self::FoundErrors } else { Self::Clean }
    }
}

/// Runs `lorec` with this process's arguments. The status is 0 for no errors, 1 if errors were found,
/// and 2 if the command could not run.
pub fn run_command_line() -> ExitCode {
    let cli = Cli::parse();
    let terminal = Terminal::new(cli.color);
    let outcome = match cli.command {
        Command::Check(args) => check::run(&args, terminal),
        Command::Convert(args) => convert::convert(&args, terminal),
        Command::Rebuild(args) => convert::rebuild(&args, terminal),
        Command::Show(args) => show::run(&args, terminal),
        Command::Eval(command) => eval::run(command, terminal),
        Command::Generate(args) => generate::run(&args, terminal),
        Command::Roster(args) => cgu::roster::run(&args, terminal),
        Command::New(args) => new::run(&args, terminal),
        Command::Roll(args) => dice::roll(&args, terminal),
        Command::Odds(args) => dice::odds(&args, terminal),
        Command::Explain(args) => explain::explain(&args, terminal),
        Command::Schema(args) => explain::schema(&args, terminal),
    };
    match outcome {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::FoundErrors) => ExitCode::from(1),
        Err(error) => {
            terminal.say(&format!("lorec: {}", printable(&format!("{error:#}"))));
            ExitCode::from(if error.is::<Refusal>() { 1 } else { 2 })
        }
    }
}
