//! The command line: with the language server, the only code that touches the disk, the terminal or the environment.

mod args;
mod cgu;
mod changes;
mod check;
mod convert;
mod dice;
mod diff;
mod disk;
mod eval;
mod explain;
mod generate;
mod input;
mod makechar;
mod new;
mod output;
mod pokegame;
mod reading;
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

/// The protocol asks for status 1 if the editor did not shut the server down first.
fn serve_editor() -> anyhow::Result<Outcome> {
    let was_shut_down = crate::lsp::serve(&disk::Disk::new()?, std::io::stdin(), &mut std::io::stdout())?;
    Ok(Outcome::failing_if(!was_shut_down))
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
        Command::Diff(args) => diff::run(&args, terminal),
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
        Command::Completions { shell } => explain::completions(shell, terminal),
        Command::Lsp { stdio: _ } => serve_editor(),
        Command::Man => explain::man(terminal),
    };
    match outcome {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::FoundErrors) => ExitCode::from(1),
        Err(error) => {
            if let Some(reading::BadConfig(faults)) = error.downcast_ref() {
                let faults = Vec::from_iter(faults);
                // The line below still says what went wrong.
                _ = findings_format.map_or_else(
                    || terminal.say_diagnostics(&faults),
                    |format| terminal.print_diagnostics(&faults, format),
                );
            }
            terminal.say(&format!("lorec: {}", printable(&format!("{error:#}"))));
            ExitCode::from(if error.is::<Refusal>() { 1 } else { 2 })
        }
    }
}
