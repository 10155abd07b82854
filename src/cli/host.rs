//! What the command line gives to a format's own commands.

use std::io::{self, BufRead, Write};
use std::path::Path;

use super::disk::Disk;
use super::reading::ReadingArgs;
use super::terminal::Terminal;
use super::{input, output};
use crate::diagnostic::Diagnostic;
use crate::format::Format;
use crate::format::command::{Checked, Host, Inputs, Request, Writing};
use crate::source::Files;

pub(super) struct CommandHost<'a> {
    pub format: &'static dyn Format,
    pub reading: &'a ReadingArgs,
    pub disk: &'a Disk,
    pub terminal: Terminal,
}

impl Host for CommandHost<'_> {
    fn load(&self, request: Request) -> anyhow::Result<Checked<'_>> {
        let paths = match &request.inputs {
            Inputs::Paths(paths) => paths.clone(),
            // Diagnostics show a path the way it was given, and a command may have made it absolute.
            Inputs::Files(files) => files
                .iter()
                .map(|(path, _)| path.strip_prefix(self.disk.current_folder()).unwrap_or(path).to_owned())
                .collect(),
        };
        let mut project = self.reading.project(self.disk, &paths)?;
        project.options_mut().replace_with(&request.options);
        let load = || match &request.inputs {
            Inputs::Paths(_) => project.load(self.format),
            Inputs::Files(files) => project.load_files(self.format, files),
        };
        Ok(self.terminal.working(self.disk, load)?)
    }

    fn files(&self) -> &dyn Files {
        self.disk
    }

    fn read_text(&self, path: &Path) -> anyhow::Result<String> {
        self.disk.read_text(path)
    }

    fn save_edit(&self, path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        output::Output::new(self.disk, self.terminal).save_edits(&[(path, bytes)])
    }

    fn write_new(&self, path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        output::write_new(&[(path.to_owned(), bytes.to_vec())])
    }

    fn print_boxed(&self, write: Writing) -> anyhow::Result<()> {
        self.terminal.print(write)
    }

    fn say(&self, line: &str) {
        self.terminal.say(line);
    }

    fn say_problems(&self, diagnostics: &[&Diagnostic]) -> anyhow::Result<()> {
        self.terminal.say_problems(diagnostics)
    }

    fn dialogue(&self) -> (Box<dyn BufRead>, Box<dyn Write>) {
        (Box::new(io::stdin().lock()), Box::new(io::stderr()))
    }

    fn now(&self) -> jiff::ZonedDateTime {
        jiff::ZonedDateTime::now()
    }

    fn seed_or_random(&self, seed: Option<u64>) -> u64 {
        input::seed_or_random(seed)
    }
}
