//! `lorec convert` and `lorec rebuild`.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail};

use super::Outcome;
use super::args::{ConvertArgs, RebuildArgs, Target};
use super::disk::Disk;
use super::output;
use super::terminal::Terminal;
use crate::diagnostic::{counted, printable};
use crate::source::{Storage, TextPolicy};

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
    terminal.say_problems(&report.diagnostics().iter().collect::<Vec<_>>())?;
    Ok(Outcome::failing_if(report.has_errors()))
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
