//! Writing the SQLite database of `lorec convert`.

use std::path::Path;

use anyhow::Context;

use super::disk::Disk;
use super::output::Output;
use super::terminal::Terminal;
use crate::export::{Table, sqlite};

/// To the file, or else to standard output.
pub(super) fn write_sqlite<'a>(
    tables: impl Iterator<Item = Table<'a>>,
    path: Option<&Path>,
    output: &Output,
    disk: &Disk,
    terminal: Terminal,
) -> anyhow::Result<()> {
    if let Some(path) = path.filter(|path| path.is_file() || !path.exists()) {
        return terminal.working(disk, || output.make_file(path, |draft| fill_file(tables, draft.path())));
    }
    let bytes = terminal.working(disk, || sqlite::bytes(tables)).context("cannot build the database")?;
    match path {
        Some(path) => output.write_file(path, |out| out.write_all(&bytes)),
        None => terminal.print(|out| out.write_all(&bytes)),
    }
}

fn fill_file<'a>(tables: impl Iterator<Item = Table<'a>>, path: &Path) -> anyhow::Result<()> {
    // SQLite would read a relative path that begins with `file:` as a URI.
    let connection = rusqlite::Connection::open(std::path::absolute(path)?)?;
    Ok(sqlite::fill(&connection, tables)?)
}
