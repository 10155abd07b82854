//! `lorec rebuild`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::Args;

use super::disk::Disk;
use super::input::read_at_most;
use super::output::Output;
use super::terminal::Terminal;
use crate::format::command::Outcome;
use crate::source::{Storage, TextPolicy};

/// One document holds many files, at several times their size.
const MAX_JSON_BYTES: usize = 2 << 30;

#[derive(Args)]
pub(super) struct RebuildArgs {
    /// JSON from `lorec convert`, or `-` for standard input
    #[arg(value_name = "FILE.json")]
    json: PathBuf,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub(super) fn run(args: &RebuildArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let (name, disk) = (args.json.display(), Disk::new()?);
    let json = read_json(&args.json, &disk).with_context(|| format!("cannot read `{name}`"))?;
    let files = crate::rebuild(&json).with_context(|| format!("nothing was written: `{name}`"))?;
    Output::new(&disk, terminal)
        .write_below(&args.output, &Vec::from_iter(files.iter().map(|file| (file.path(), file.bytes()))))?;
    terminal.say_written(files.len(), &args.output);
    Ok(Outcome::Clean)
}

/// PowerShell's `>` writes UTF-16, and Notepad adds a byte-order mark.
fn read_json(path: &Path, disk: &Disk) -> anyhow::Result<String> {
    let bytes = if path == Path::new("-") {
        read_at_most(std::io::stdin(), MAX_JSON_BYTES)?
    } else {
        disk.read_named(path, MAX_JSON_BYTES)?
    };
    let policy = TextPolicy::UTF8;
    let (json, storage) = Storage::decode(bytes, policy);
    if storage.encoding == policy.code_page {
        bail!("it is not Unicode text; save it as UTF-8");
    }
    Ok(json)
}
