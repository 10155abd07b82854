//! The standard streams.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::mpsc;
use std::time::Duration;

use anstream::AutoStream;
use anstream::stream::RawStream;
use anyhow::Context;
use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressStyle};

use super::disk::Disk;
use super::repository;
use crate::diagnostic::{Diagnostic, Severity, Verdict, counted, printable, tally};
use crate::report::odds::Screen;
use crate::report::{self, OutputFormat};

const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const BUFFER_BYTES: usize = 1 << 16;
/// The result is what was asked for, and `check` is there to list the rest.
const MAX_DIAGNOSTICS_BESIDE_A_RESULT: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct Terminal {
    color: ColorChoice,
}

impl Terminal {
    pub fn new(color: ColorChoice) -> Self {
        Self { color }
    }

    /// Writes a command's result to standard output.
    pub fn print(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        write_to(io::stdout().lock(), write)
    }

    /// From `COLUMNS` and `LINES`, else from the terminal, else a size that suits a pager or a log.
    pub fn screen(self) -> Screen {
        let from_environment = |name| std::env::var(name).ok()?.parse::<u16>().ok().filter(|&size| size > 0);
        let terminal = terminal_size::terminal_size_of(io::stdout());
        let columns = from_environment("COLUMNS").or(terminal.map(|(width, _)| width.0)).unwrap_or(80);
        let rows = from_environment("LINES").or(terminal.map(|(_, height)| height.0)).unwrap_or(40);
        Screen { columns: columns.into(), rows: rows.into() }
    }

    /// Whether a person reads the result.
    pub fn is_interactive(self) -> bool {
        io::stdout().is_terminal()
    }

    /// Shows progress at a terminal, once the work has taken a second.
    pub fn working<R>(self, disk: &Disk, work: impl FnOnce() -> R) -> R {
        if !io::stderr().is_terminal() {
            return work();
        }
        let (is_working, finished) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let is_running = |wait| finished.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout);
                if is_running(PROGRESS_DELAY) {
                    let style = ProgressStyle::with_template("{spinner} Working: {bytes} read")
                        .unwrap_or_else(|_| ProgressStyle::default_spinner());
                    let bar = ProgressBar::no_length().with_style(style);
                    while is_running(PROGRESS_DELAY / 10) {
                        bar.set_position(disk.bytes_read.load(Ordering::Relaxed));
                        bar.tick();
                    }
                    bar.finish_and_clear();
                }
            });
            let _dropped_when_done = is_working;
            work()
        })
    }

    /// Tells the person something that is not part of the result.
    pub fn say(self, line: &str) {
        // There is nowhere left to report a failure to.
        let _ = writeln!(io::stderr(), "{line}");
    }

    pub fn say_written(self, files: usize, folder: &Path) {
        self.say(&format!(
            "Wrote {} into `{}`.",
            counted(files, "file"),
            printable(&folder.to_string_lossy())
        ));
    }

    /// Diagnostics as the result of `check`.
    pub fn print_diagnostics(
        self,
        diagnostics: &[&Diagnostic],
        format: Option<OutputFormat>,
    ) -> anyhow::Result<()> {
        self.print_report(diagnostics, &[], format)
    }

    /// Only a format that has a place for the verdicts prints them.
    pub fn print_report(
        self,
        diagnostics: &[&Diagnostic],
        verdicts: &[Verdict],
        format: Option<OutputFormat>,
    ) -> anyhow::Result<()> {
        self.write_diagnostics(io::stdout().lock(), diagnostics, verdicts, format)
    }

    /// Diagnostics beside the result of another command.
    pub fn say_diagnostics(self, diagnostics: &[&Diagnostic]) -> anyhow::Result<()> {
        self.write_diagnostics(io::stderr().lock(), diagnostics, &[], None)
    }

    /// The first few errors, one for each cause, and a count if there is more to see.
    pub fn say_problems(self, diagnostics: &[&Diagnostic]) -> anyhow::Result<()> {
        let mut problems = diagnostics.to_vec();
        problems.retain(|found| found.severity > Severity::Note);
        let (total, tally) = (problems.len(), tally(&problems));
        problems.retain(|found| found.severity == Severity::Error);
        let causes = report::one_for_each_cause(&problems);
        let shown: Vec<&Diagnostic> =
            causes.iter().take(MAX_DIAGNOSTICS_BESIDE_A_RESULT).map(AsRef::as_ref).collect();
        self.say_diagnostics(&shown)?;
        if total > shown.len() {
            let them = if total == 1 { "it" } else { "them all" };
            self.say(&format!("Found {tally}; `lorec check` lists {them}."));
        }
        Ok(())
    }

    fn write_diagnostics(
        self,
        stream: impl RawStream,
        diagnostics: &[&Diagnostic],
        verdicts: &[Verdict],
        format: Option<OutputFormat>,
    ) -> anyhow::Result<()> {
        let format =
            format.unwrap_or(if stream.is_terminal() { OutputFormat::Pretty } else { OutputFormat::Full });
        let color = match self.color {
            ColorChoice::Auto => AutoStream::choice(&stream) != anstream::ColorChoice::Never,
            ColorChoice::Always => true,
            ColorChoice::Never => false,
        };
        let root = repository::root_for(diagnostics);
        write_to(stream, |out| report::write(diagnostics, verdicts, format, color, root.as_deref(), out))?;
        if let Some(remark) = report::left_out(diagnostics, format) {
            self.say(&format!("warning: {remark}"));
        }
        Ok(())
    }
}

/// A reader that has seen enough, such as `head`, is not a failure.
fn write_to(stream: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, stream);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}
