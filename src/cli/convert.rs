//! `lorec convert` and `lorec rebuild`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::Outcome;
use super::args::{ConvertArgs, RebuildArgs, Target};
use super::disk::Disk;
use super::input::{read_at_most, read_file};
use super::output;
use super::terminal::Terminal;
use crate::diagnostic::{Severity, counted, printable};
use crate::export::{csv, sqlite};
use crate::format::{Export, Refusal, Tool};
use crate::source::{Storage, TextPolicy};
use crate::{Conversion, Project};

/// One document holds many files, at several times their size.
const MAX_JSON_BYTES: usize = 2 << 30;

pub(super) fn convert(args: &ConvertArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let disk = Disk::new()?;
    let project = args.reading.project(&disk, &args.paths)?;
    let conversion = match args.to {
        Target::Json if args.lossless => terminal.working(&disk, || project.convert_lossless())?,
        _ if args.lossless => bail!("`--lossless` is only for JSON"),
        Target::Csv if args.output.is_none() => bail!("name a folder to write into with `-o DIR`"),
        Target::Sqlite if args.output.is_none() => bail!("name the database to write with `-o FILE`"),
        Target::Json | Target::Csv | Target::Sqlite => terminal.working(&disk, || project.convert())?,
        Target::Gcs => return export(&project, Tool::Gcs, args, terminal),
        Target::Tiled => return export(&project, Tool::Tiled, args, terminal),
        Target::Png => return export(&project, Tool::Png, args, terminal),
    };
    let report = conversion.report();
    if report.files_checked() == 0 && report.diagnostics().is_empty() {
        bail!("found no files that lorec reads");
    }
    let path = args.output.as_deref().filter(|path| *path != Path::new("-"));
    if let Some(path) =
        path.filter(|path| conversion.sources().any(|source| output::is_same_file(source, path)))
    {
        bail!("`{}` is one of the inputs; choose another name for the output", path.display());
    }
    let write_one = |write: &dyn Fn(&mut dyn Write) -> std::io::Result<()>| match path {
        Some(path) => output::write_file(path, write),
        None => terminal.print(write),
    };
    match (args.to, path) {
        (Target::Sqlite, Some(path)) if path.is_file() || !path.exists() => {
            terminal
                .working(&disk, || output::build_file(path, |draft| write_database(&conversion, draft)))?;
        }
        (Target::Sqlite, _) => {
            let bytes = terminal
                .working(&disk, || sqlite::bytes(conversion.tables().iter()))
                .context("cannot build the database")?;
            write_one(&|out| out.write_all(&bytes))?;
        }
        (Target::Csv, _) => {
            let folder = path.context("CSV is a file for each kind, so `-o` must name a folder")?;
            let count = terminal.working(&disk, || write_csv(&conversion, folder))?;
            say_written(count, folder, terminal);
        }
        _ => write_one(&|out| conversion.write_json(out))?,
    }
    terminal.say_problems(&report.diagnostics().iter().collect::<Vec<_>>())?;
    let outcome = Outcome::failing_if(report.has_errors());
    // The process is about to end, which frees it all at once.
    std::mem::forget(conversion);
    Ok(outcome)
}

fn write_database(conversion: &Conversion, path: &Path) -> anyhow::Result<()> {
    // SQLite would read a relative path that begins with `file:` as a URI.
    let connection = rusqlite::Connection::open(std::path::absolute(path)?)?;
    Ok(sqlite::fill(&connection, conversion.tables().iter())?)
}

/// Returns the number of files.
fn write_csv(conversion: &Conversion, folder: &Path) -> anyhow::Result<usize> {
    let tables = conversion.tables();
    let paths: Vec<PathBuf> = tables.names().map(|name| format!("{name}.csv").into()).collect();
    let folder = output::Folder::checked(folder, &paths)?;
    for (path, table) in paths.iter().zip(tables.iter()) {
        folder.write(path, |out| csv::write(table, out))?;
    }
    Ok(paths.len())
}

fn export(project: &Project, tool: Tool, args: &ConvertArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let needed = if tool == Tool::Gcs { "MakeChar data" } else { "Pokégame map" };
    let path = args.output.as_deref().context("name a folder to write into with `-o DIR`")?;
    let Export { files, findings, omissions } =
        project.export(tool)?.with_context(|| format!("found no {needed} to convert"))??;
    let diagnostics = findings.into_sorted();
    terminal.say_problems(&diagnostics.iter().collect::<Vec<_>>())?;
    omissions.iter().for_each(|omission| terminal.say(&format!("warning: {}", printable(omission))));
    match files.first_key_value() {
        None => bail!(Refusal("there is nothing to write".to_owned())),
        Some((only, bytes)) if files.len() == 1 && only.extension() == path.extension() => {
            output::write_file(path, |out| out.write_all(bytes))?;
        }
        Some(_) => {
            write_all(path, &Vec::from_iter(files.iter().map(|(path, bytes)| (&**path, &**bytes))), terminal)?
        }
    }
    Ok(Outcome::failing_if(diagnostics.iter().any(|found| found.severity == Severity::Error)))
}

fn write_all(folder: &Path, files: &[(&Path, &[u8])], terminal: Terminal) -> anyhow::Result<()> {
    let checked = output::Folder::checked(folder, files.iter().map(|(path, _)| path))?;
    for (path, bytes) in files {
        checked.write(path, |out| out.write_all(bytes))?;
    }
    say_written(files.len(), folder, terminal);
    Ok(())
}

fn say_written(count: usize, folder: &Path, terminal: Terminal) {
    terminal.say(&format!(
        "Wrote {} into `{}`.",
        counted(count, "file"),
        printable(&folder.to_string_lossy())
    ));
}

pub(super) fn rebuild(args: &RebuildArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let name = args.json.display();
    let json = read_json(&args.json).with_context(|| format!("cannot read `{name}`"))?;
    let files = crate::rebuild(&json).with_context(|| format!("nothing was written: `{name}`"))?;
    write_all(&args.output, &Vec::from_iter(files.iter().map(|file| (file.path(), file.bytes()))), terminal)?;
    Ok(Outcome::Clean)
}

/// PowerShell's `>` writes UTF-16, and Notepad adds a byte-order mark.
fn read_json(path: &Path) -> anyhow::Result<String> {
    let bytes = if path == Path::new("-") {
        read_at_most(std::io::stdin(), MAX_JSON_BYTES)?
    } else {
        read_file(path, MAX_JSON_BYTES)?
    };
    let policy = TextPolicy::UTF8;
    let (json, storage) = Storage::decode(bytes, policy);
    if storage.encoding == policy.code_page {
        bail!("it is not Unicode text; save it as UTF-8");
    }
    Ok(json)
}
