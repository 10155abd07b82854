//! `lorec rename`.

use std::path::PathBuf;

use clap::Args;

use super::disk::Disk;
use super::output::Output;
use super::patch::print_diff;
use super::reading::ReadingArgs;
use super::terminal::Terminal;
use crate::diagnostic::{Place, Quoted, counted, printable};
use crate::format::command::Outcome;

#[derive(Args)]
pub(super) struct RenameArgs {
    /// Such as `class`, `ability`, `skill`, `variable` or `ability-category`
    kind: String,
    /// Its name, or in PCGen its key
    old: String,
    /// What it is to be called
    new: String,
    /// The files and folders that may be changed
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Picks one of several abilities or modifiers with this key
    #[arg(long, value_name = "NAME")]
    category: Option<String>,
    /// Print the changes as a diff, and write nothing
    #[arg(long)]
    diff: bool,
    #[command(flatten, next_help_heading = "Reading")]
    reading: ReadingArgs,
}

pub(super) fn run(args: &RenameArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let disk = Disk::new()?;
    let project = args.reading.project(&disk, &args.paths)?.skip_slow_hints(true);
    let renaming = terminal.working(&disk, || {
        let run = project.run()?;
        let subject = run.find_subject(&args.kind, &args.old, args.category.as_deref())?;
        anyhow::Ok(project.rename(&run, &subject, &args.new)?)
    })?;
    if args.diff {
        print_diff(&renaming.changes, terminal)?;
    } else {
        Output::new(&disk, terminal).save_together(&renaming.changes)?;
    }
    let places = renaming.edits.iter().map(|(_, edits)| edits.len()).sum();
    terminal.say(&format!(
        "{} {} to {} at {} in {}.",
        if args.diff { "Would rename" } else { "Renamed" },
        Quoted(&args.old),
        Quoted(args.new.trim()),
        counted(places, "place"),
        counted(renaming.changes.len(), "file")
    ));
    if !renaming.mentions.is_empty() {
        terminal.say("These are prose, or are not known to name it, and stay as they are:");
    }
    for mention @ Place { source, span } in &renaming.mentions {
        let line = source.line_number(span.start);
        terminal.say(&printable(&format!("  {}:{line}  {}", source.name, mention.excerpt())));
    }
    Ok(Outcome::Clean)
}
