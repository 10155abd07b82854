//! What the commands that change files share: their inputs and saving. Also `lorec fmt`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::Args;

use super::disk::Disk;
use super::output::Output;
use super::patch::print_diff;
use super::reading::ReadingArgs;
use super::terminal::Terminal;
use crate::Project;
use crate::diagnostic::{counted, printable};
use crate::driver::Change;
use crate::format::command::Outcome;
use crate::source::{MAX_FILE_BYTES, Overlay};

#[derive(Args)]
pub(crate) struct Inputs {
    /// Files and folders, or `-` for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Read standard input as if it were this file
    #[arg(long, value_name = "FILE")]
    stdin_filename: Option<PathBuf>,
    /// Pass over a named file of unknown kind, as in a folder
    #[arg(long)]
    skip_unknown: bool,
}

pub(super) struct Opened<'a> {
    disk: &'a Disk,
    /// Holds standard input, if that is read.
    files: Overlay<'a>,
    paths: Vec<PathBuf>,
    skips_unknown: bool,
}

impl Inputs {
    pub(super) fn open<'a>(&self, disk: &'a Disk) -> anyhow::Result<Opened<'a>> {
        let (mut files, is_dash) = (Overlay::new(disk), |path: &PathBuf| path == Path::new("-"));
        let mut paths = if self.paths.is_empty() { vec![".".into()] } else { self.paths.clone() };
        if self.stdin_filename.is_some() || self.paths.iter().any(is_dash) {
            if !self.paths.iter().all(is_dash) {
                bail!("standard input cannot be read together with other paths");
            }
            let (name, mut bytes) = (self.stdin_filename.clone().unwrap_or("stdin".into()), Vec::new());
            std::io::stdin()
                .take(MAX_FILE_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
                .context("cannot read standard input")?;
            files.contents.insert(disk.locate(&name), bytes);
            paths = vec![name];
        }
        Ok(Opened { disk, files, paths, skips_unknown: self.skip_unknown })
    }
}

impl Opened<'_> {
    pub fn project(&self, reading: &ReadingArgs) -> anyhow::Result<Project<'_>> {
        Ok(reading.project(&self.files, &self.paths)?.skipping_unknown(self.skips_unknown))
    }

    pub fn is_piped(&self) -> bool {
        !self.files.contents.is_empty()
    }

    /// What came from standard input goes to standard output, and then no file is touched.
    pub fn save(&self, changes: &[Change], terminal: Terminal) -> anyhow::Result<()> {
        if let Some((path, unchanged)) = self.files.contents.first_key_value() {
            let changed = changes.iter().find(|change| change.old.path == *path);
            return terminal.print(|out| out.write_all(changed.map_or(unchanged, |change| &change.bytes)));
        }
        let edits = Vec::from_iter(changes.iter().map(|change| (&*change.old.path, &*change.bytes)));
        Output::new(self.disk, terminal).save_edits(&edits)
    }
}

#[derive(Args)]
pub(super) struct FmtArgs {
    #[command(flatten)]
    inputs: Inputs,
    /// Write nothing; name the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    /// The same, but print a diff
    #[arg(long)]
    diff: bool,
    /// Line PCGen's fields up in columns, for tabs of this width
    #[arg(long, value_name = "TAB_WIDTH", num_args = 0..=1, require_equals = true, default_missing_value = "6")]
    align: Option<std::num::NonZeroU8>,
    #[command(flatten, next_help_heading = "Reading")]
    reading: ReadingArgs,
}

pub(super) fn fmt(args: &FmtArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let disk = Disk::new()?;
    let opened = args.inputs.open(&disk)?;
    let mut project = opened.project(&args.reading)?;
    if let Some(width) = args.align {
        project.options_mut().align = Some(width.get());
    }
    let (tidied, report) = terminal.working(&disk, || project.tidy())?;
    let changes: Vec<Change> =
        tidied.iter().filter_map(|(source, edits)| Change::new(source, edits, &source.storage)).collect();
    let summary = format!("{} of {}", changes.len(), counted(report.files_checked(), "file"));
    if args.diff {
        print_diff(&changes, terminal)?;
    } else if args.check {
        terminal.print(|out| {
            for change in &changes {
                writeln!(out, "{}", printable(&change.old.name))?;
            }
            Ok(())
        })?;
    } else {
        opened.save(&changes, terminal)?;
        terminal.say(&format!("Reformatted {summary}."));
        return Ok(Outcome::Clean);
    }
    terminal.say(&format!("Would reformat {summary}."));
    Ok(Outcome::failing_if(!changes.is_empty()))
}
