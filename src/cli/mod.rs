//! The command line: with the language server, the only code that touches the disk, the terminal or the environment.

mod args;
mod changes;
mod check;
mod convert;
#[cfg(feature = "sqlite")]
mod database;
mod dice;
mod diff;
mod disk;
mod explain;
mod generate;
mod git;
mod host;
mod input;
mod new;
mod output;
mod patch;
mod reading;
mod rebuild;
mod registered;
mod rename;
mod repository;
mod schema;
mod show;
mod tables;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use args::{Cli, Command};
use terminal::Terminal;

use crate::diagnostic::printable;
use crate::format::Refusal;
use crate::format::command::Outcome;

/// The protocol asks for status 1 if the editor did not shut the server down first.
#[cfg(feature = "lsp")]
fn serve_editor() -> anyhow::Result<Outcome> {
    let was_shut_down = crate::lsp::serve(&disk::Disk::new()?, std::io::stdin(), &mut std::io::stdout())?;
    Ok(Outcome::failing_if(!was_shut_down))
}

#[cfg(not(feature = "lsp"))]
fn serve_editor() -> anyhow::Result<Outcome> {
    anyhow::bail!("this lorec was built without its `lsp` feature")
}

/// Runs `lorec` with this process's arguments. The status is 0 for no errors, 1 if errors were found,
/// and 2 if the command could not run.
pub fn run_command_line() -> ExitCode {
    let cli = Cli::parse();
    let terminal = Terminal::new(cli.color);
    let findings_format =
        if let Command::Check(args) = &cli.command { Some(args.output_format()) } else { None };
    let outcome = match cli.command {
        Command::Check(args) => check::run(&args, terminal),
        Command::Fmt(args) => changes::fmt(&args, terminal),
        Command::Rename(args) => rename::run(&args, terminal),
        Command::Diff(args) => diff::run(&args, terminal),
        Command::Convert(args) => convert::run(&args, terminal),
        Command::Rebuild(args) => rebuild::run(&args, terminal),
        Command::Show(args) => show::run(&args, terminal),
        Command::Eval(command) => command.run(terminal),
        Command::Generate(args) => generate::run(&args, terminal),
        Command::OfAFormat(command) => command.run(terminal),
        Command::New(args) => new::run(&args, terminal),
        Command::Roll(args) => dice::roll(&args, terminal),
        Command::Odds(args) => dice::odds(&args, terminal),
        Command::Explain(args) => explain::explain(&args, terminal),
        Command::Schema(args) => schema::run(&args, terminal),
        Command::Completions { shell } => explain::completions(Cli::command(), shell, terminal),
        Command::Lsp { stdio: _ } => serve_editor(),
        Command::Man => explain::man(Cli::command(), terminal),
    };
    match outcome {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::FoundErrors) => ExitCode::from(1),
        Err(error) => {
            if let Some(reading::BadConfig(faults)) = error.downcast_ref() {
                let faults = Vec::from_iter(faults);
                // The line below still says what went wrong.
                _ = match findings_format {
                    Some(format) => terminal.print_diagnostics(&faults, format),
                    None => terminal.say_diagnostics(&faults),
                };
            }
            terminal.say(&format!("lorec: {}", printable(&format!("{error:#}"))));
            ExitCode::from(if error.is::<Refusal>() { 1 } else { 2 })
        }
    }
}
