//! `lorec show`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::disk::Disk;
use super::reading::ReadingArgs;
use super::terminal::Terminal;
use crate::diagnostic::{Quoted, printable};
use crate::driver::{Query, Shown, ShownSymbol};
use crate::format::command::Outcome;

const MAX_USERS_LISTED: usize = 25;

#[derive(Args)]
pub(super) struct ShowArgs {
    /// A name or a key, in any letter case
    name: String,
    /// Files and folders
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingArgs,
    /// Only this kind, such as `class`, `variable` or `type`
    #[arg(long, value_name = "KIND")]
    kind: Option<String>,
    /// List everything that names it, however much there is
    #[arg(long)]
    all: bool,
    /// Write JSON, with everything that names it
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &ShowArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let disk = Disk::new()?;
    let project = args.reading.project(&disk, &args.paths)?;
    let run = terminal.working(&disk, || project.convert())?.run;
    let query = Query { name: &args.name, kind: args.kind.as_deref() };
    let most = if args.all { usize::MAX } else { MAX_USERS_LISTED };
    let all = run.show(query, most);
    let symbols = if all.is_empty() { run.show_symbols(query) } else { Vec::new() };
    if args.json {
        terminal.print(|out| run.write_shown(query, &symbols, out))?;
    }
    if all.is_empty() && symbols.is_empty() {
        let advice = run.nearest_key(&args.name).map(|near| format!("; did you mean {}?", Quoted(near)));
        terminal.say(&format!(
            "lorec: {} is called {}{}",
            args.kind.as_ref().map_or("nothing".to_owned(), |kind| format!("no {}", printable(kind))),
            Quoted(&args.name),
            advice.unwrap_or_default()
        ));
        return Ok(Outcome::FoundErrors);
    }
    // The process is about to end, which frees it all at once.
    std::mem::forget(run);
    if args.json {
        return Ok(Outcome::Clean);
    }
    terminal.print(|out| {
        for (index, shown) in all.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            write(shown, out)?;
        }
        for (index, symbol) in symbols.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            write_symbol(symbol, most, out)?;
        }
        Ok(())
    })?;
    Ok(Outcome::Clean)
}

fn write(shown: &Shown, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", printable(&shown.title))?;
    for line in &shown.description {
        writeln!(out, "  {}", printable(line))?;
    }
    writeln!(out, "History")?;
    for (action, place) in &shown.history {
        writeln!(out, "  {action:7}  {}", printable(place))?;
    }
    if !shown.users.is_empty() {
        writeln!(out, "Named by")?;
    }
    for (title, place) in &shown.users {
        writeln!(out, "  {}  {}", printable(title), printable(place))?;
    }
    match shown.user_count - shown.users.len() {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more (--all lists them)"),
    }
}

fn write_symbol(symbol: &ShownSymbol, most: usize, out: &mut dyn Write) -> io::Result<()> {
    let category = if symbol.category.is_empty() { String::new() } else { format!(" ({})", symbol.category) };
    writeln!(out, "{}", printable(&format!("{} {}{category}", symbol.kind, symbol.name)))?;
    for line in &symbol.description {
        writeln!(out, "  {}", printable(line))?;
    }
    for same_role in symbol.places.chunk_by(|a, b| a.role == b.role) {
        for (index, place) in same_role.iter().take(most).enumerate() {
            if index == 0 {
                writeln!(out, "Where it is {}", place.role)?;
            }
            writeln!(out, "  {}", printable(&format!("{}:{}  {}", place.file, place.line, place.text)))?;
        }
        if same_role.len() > most {
            writeln!(out, "  and {} more (--all lists them)", same_role.len() - most)?;
        }
    }
    Ok(())
}
