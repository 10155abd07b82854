//! `lorec show`.

use std::io::{self, Write};

use super::Outcome;
use super::args::ShowArgs;
use super::disk::Disk;
use super::terminal::Terminal;
use crate::diagnostic::{Quoted, printable};
use crate::driver::Shown;

const MAX_USERS_LISTED: usize = 25;

pub(super) fn run(args: &ShowArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    match args.reading.project(&Disk::new()?, &args.paths)?.show(&args.name)? {
        Ok(all) => terminal.print(|out| {
            all.iter().enumerate().try_for_each(|(index, shown)| write(shown, index == 0, args.all, out))
        })?,
        Err(nearest) => {
            let advice = nearest.map(|near| format!("; did you mean {}?", Quoted(&near))).unwrap_or_default();
            terminal.say(&format!("lorec: nothing is called {}{advice}", Quoted(&args.name)));
            return Ok(Outcome::FoundErrors);
        }
    }
    Ok(Outcome::Clean)
}

fn write(shown: &Shown, is_first: bool, lists_all: bool, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}{}", if is_first { "" } else { "\n" }, printable(&shown.title))?;
    shown.description.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
    writeln!(out, "History")?;
    shown
        .history
        .iter()
        .try_for_each(|(action, place)| writeln!(out, "  {action:7}  {}", printable(place)))?;
    if !shown.users.is_empty() {
        writeln!(out, "Named by")?;
    }
    let listed = if lists_all { shown.users.len() } else { MAX_USERS_LISTED };
    shown
        .users
        .iter()
        .take(listed)
        .try_for_each(|(title, place)| writeln!(out, "  {}  {}", printable(title), printable(place)))?;
    match shown.users.len().saturating_sub(listed) {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more (--all lists them)"),
    }
}
