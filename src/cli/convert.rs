//! `lorec convert` and `lorec rebuild`.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail};

use super::Outcome;
use super::args::{ConvertArgs, RebuildArgs, Target};
use super::disk::Disk;
use super::output;
use super::terminal::Terminal;
use crate::Report;
use crate::diagnostic::{Diagnostic, Severity, counted, printable};
use crate::report;
use crate::source::{Storage, TextPolicy};

/// The result is what was asked for, and `check` is there to list the rest.
const MAX_DIAGNOSTICS_BESIDE_A_RESULT: usize = 20;

pub(super) fn convert(args: &ConvertArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let disk = Disk::new()?;
    let project = args.reading.project(&disk, &args.paths);
    let conversion = match args.to {
        Target::Json if args.lossless => project.convert_lossless()?,
        Target::Json => project.convert()?,
    };
    let report = conversion.report();
    if report.files_checked() == 0 && report.diagnostics().is_empty() {
        bail!("found no files that lorec reads");
    }
    match args.output.as_deref().filter(|path| *path != Path::new("-")) {
        Some(path) if conversion.sources().any(|source| output::is_same_file(source, path)) => {
            bail!("`{}` is one of the inputs; choose another name for the output", path.display());
        }
        Some(path) => output::write_file(path, |out| conversion.write_json(out))?,
        None => terminal.print(|out| conversion.write_json(out))?,
    }
    say_problems(report, terminal)?;
    Ok(Outcome::failing_if(report.has_errors()))
}

fn say_problems(report: &Report, terminal: Terminal) -> anyhow::Result<()> {
    let mut problems: Vec<&Diagnostic> =
        report.diagnostics().iter().filter(|found| found.severity > Severity::Note).collect();
    let (total, tally) = (problems.len(), report::tally(&problems));
    if total > MAX_DIAGNOSTICS_BESIDE_A_RESULT {
        problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
        problems.truncate(MAX_DIAGNOSTICS_BESIDE_A_RESULT);
    }
    terminal.say_diagnostics(&problems)?;
    if total > problems.len() {
        terminal.say(&format!("Found {tally}; `lorec check` lists them all."));
    }
    Ok(())
}

pub(super) fn rebuild(args: &RebuildArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let name = args.json.display();
    let json = read_json(&args.json).with_context(|| format!("cannot read `{name}`"))?;
    let files = crate::rebuild(&json).with_context(|| format!("nothing was written: `{name}`"))?;
    output::write_below(&args.output, &files)?;
    let folder = args.output.to_string_lossy();
    terminal.say(&format!("Wrote {} into `{}`.", counted(files.len(), "file"), printable(&folder)));
    Ok(Outcome::Clean)
}

/// PowerShell's `>` writes UTF-16, and Notepad adds a byte-order mark.
fn read_json(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    if path == Path::new("-") {
        std::io::stdin().read_to_end(&mut bytes)?;
    } else {
        bytes = std::fs::read(path)?;
    }
    let policy = TextPolicy::UTF8;
    let (json, storage) = Storage::decode(bytes, policy);
    if storage.encoding == policy.code_page {
        bail!("it is not Unicode text; save it as UTF-8");
    }
    Ok(json)
}
