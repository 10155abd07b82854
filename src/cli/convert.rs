//! `lorec convert`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

#[cfg(feature = "sqlite")]
use super::database::write_sqlite;
use super::disk::Disk;
use super::output::Output;
use super::reading::ReadingArgs;
use super::tables::write_csv;
use super::terminal::Terminal;
use crate::diagnostic::{Severity, printable};
use crate::driver::exporting::{ExportError, exporters};
use crate::export::compendium::{pages, tables};
use crate::export::csv;
use crate::format::Refusal;
use crate::format::command::Outcome;
use crate::format::output::write_document;
use crate::{Conversion, Project};

#[derive(Args)]
pub(super) struct ConvertArgs {
    /// Files and folders
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingArgs,
    /// The file or folder to write [default for JSON: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "json", value_parser = targets())]
    to: Target,
    /// Keep every record and its layout, so that `rebuild` gives the same bytes
    #[arg(long)]
    lossless: bool,
}

#[derive(Clone)]
enum Target {
    Json,
    Csv,
    Sqlite,
    Compendium(Form),
    /// The name of a format's exporter.
    Exported(String),
}

#[derive(Clone, Copy)]
enum Form {
    Json,
    Csv,
    Sqlite,
    Pages,
}

fn targets() -> impl TypedValueParser<Value = Target> {
    let mut values = vec![
        PossibleValue::new("json").help("One document, for every format"),
        PossibleValue::new("csv").help("A file for each kind, and one of references"),
        PossibleValue::new("sqlite").help("A database with the same tables"),
        PossibleValue::new("compendium").help("What a reader of the books sees, as JSON"),
        PossibleValue::new("compendium-csv").help("The compendium as a file for each table"),
        PossibleValue::new("compendium-sqlite").help("The compendium as a database"),
        PossibleValue::new("markdown").help("The compendium as a folder of linked pages"),
    ];
    for (_, exporter) in exporters() {
        if values.iter().all(|value| value.get_name() != exporter.name) {
            values.push(PossibleValue::new(exporter.name).help(exporter.help));
        }
    }
    PossibleValuesParser::new(values).map(|name| match name.as_str() {
        "json" => Target::Json,
        "csv" => Target::Csv,
        "sqlite" => Target::Sqlite,
        "compendium" => Target::Compendium(Form::Json),
        "compendium-csv" => Target::Compendium(Form::Csv),
        "compendium-sqlite" => Target::Compendium(Form::Sqlite),
        "markdown" => Target::Compendium(Form::Pages),
        _ => Target::Exported(name),
    })
}

pub(super) fn run(args: &ConvertArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let disk = Disk::new()?;
    let project = args.reading.project(&disk, &args.paths)?;
    let conversion = match &args.to {
        Target::Json if args.lossless => terminal.working(&disk, || project.convert_lossless())?,
        _ if args.lossless => bail!("`--lossless` is only for JSON"),
        Target::Sqlite | Target::Compendium(Form::Sqlite) if args.output.is_none() => {
            bail!("name the database to write with `-o FILE`")
        }
        Target::Csv | Target::Compendium(Form::Csv | Form::Pages) if args.output.is_none() => {
            bail!("name a folder to write into with `-o DIR`")
        }
        Target::Json | Target::Csv | Target::Sqlite | Target::Compendium(_) => {
            terminal.working(&disk, || project.convert())?
        }
        Target::Exported(name) => {
            let path = args.output.as_deref().context("name a folder to write into with `-o DIR`")?;
            return export(&project, name, path, &disk, terminal);
        }
    };
    let report = conversion.report();
    if report.files_checked() == 0 && report.diagnostics().is_empty() {
        let advice = if args.lossless { "; `--lossless` passes over character files in TOML" } else { "" };
        bail!("found no files that lorec reads{advice}");
    }
    let path = args.output.as_deref().filter(|path| *path != Path::new("-"));
    let output = Output::new(&disk, terminal);
    match (&args.to, path) {
        (Target::Compendium(form), _) => {
            write_compendium(&conversion, *form, path, &output, &disk, terminal)?
        }
        (Target::Sqlite, _) => {
            let tables = terminal.working(&disk, || conversion.tables());
            write_sqlite(tables.iter(), path, &output, &disk, terminal)?;
        }
        (Target::Csv, _) => {
            let folder = path.context("CSV is a file for each kind, so `-o` must name a folder")?;
            let (count, remarks) = terminal.working(&disk, || write_csv(&conversion, folder, &output))?;
            for remark in &remarks {
                terminal.say(remark);
            }
            terminal.say_written(count, folder);
        }
        _ => write_one(path, &output, terminal, &|out| conversion.write_json(out))?,
    }
    if !args.lossless && !matches!(args.to, Target::Compendium(_)) {
        for omission in conversion.omissions() {
            terminal.say(&format!("warning: {}", printable(&omission)));
        }
    }
    for source in conversion.sources_with_odd_names() {
        let result =
            if args.lossless { "`rebuild` restores only on Linux" } else { "the output does not keep" };
        let name = printable(&source.name);
        terminal
            .say(&format!("warning: the name of `{name}` has bytes that are not Unicode, which {result}"));
    }
    terminal.say_problems(&report.diagnostics().iter().collect::<Vec<_>>())?;
    let outcome = Outcome::failing_if(report.has_errors());
    // The process is about to end, which frees it all at once.
    std::mem::forget(conversion);
    Ok(outcome)
}

/// To the file, or else to standard output.
fn write_one(
    path: Option<&Path>,
    output: &Output,
    terminal: Terminal,
    write: &dyn Fn(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    match path {
        Some(path) => output.write_file(path, write),
        None => terminal.print(write),
    }
}

#[cfg(not(feature = "sqlite"))]
fn write_sqlite<T>(_: T, _: Option<&Path>, _: &Output, _: &Disk, _: Terminal) -> anyhow::Result<()> {
    bail!("this lorec was built without its `sqlite` feature")
}

fn write_compendium(
    conversion: &Conversion,
    form: Form,
    path: Option<&Path>,
    output: &Output,
    disk: &Disk,
    terminal: Terminal,
) -> anyhow::Result<()> {
    let compendium = terminal
        .working(disk, || conversion.compendium())
        .context("found no campaign or genre to make a compendium of")?;
    let files = match form {
        Form::Json => return write_one(path, output, terminal, &|out| write_document(&compendium, out)),
        Form::Sqlite => {
            return write_sqlite(tables::all(&compendium).into_iter(), path, output, disk, terminal);
        }
        Form::Csv => csv::files(tables::all(&compendium))?,
        Form::Pages => {
            pages::all(&compendium).into_iter().map(|(name, text)| (name, text.into_bytes())).collect()
        }
    };
    let folder = path.context("this is many files, so `-o` must name a folder")?;
    let files: Vec<(&Path, &[u8])> = files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
    terminal.working(disk, || output.write_below(folder, &files))?;
    terminal.say_written(files.len(), folder);
    Ok(())
}

fn export(
    project: &Project,
    name: &str,
    path: &Path,
    disk: &Disk,
    terminal: Terminal,
) -> anyhow::Result<Outcome> {
    let (all, diagnostics) = match project.export(name) {
        Err(ExportError::Refused(refusal)) => bail!(refusal),
        other => other?,
    };
    terminal.say_problems(&Vec::from_iter(&diagnostics))?;
    for omission in &all.omissions {
        terminal.say(&format!("warning: {}", printable(omission)));
    }
    let files: Vec<(&Path, &[u8])> = all.files.iter().map(|(path, bytes)| (&**path, &**bytes)).collect();
    let output = Output::new(disk, terminal);
    match files[..] {
        [] => bail!(Refusal("there is nothing to write".to_owned())),
        [(only, bytes)] if only.extension() == path.extension() => {
            output.write_file(path, |out| out.write_all(bytes))?
        }
        _ => {
            output.write_below(path, &files)?;
            terminal.say_written(files.len(), path);
        }
    }
    Ok(Outcome::failing_if(diagnostics.iter().any(|found| found.severity == Severity::Error)))
}
