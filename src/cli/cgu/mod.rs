//! The commands for CGU, and the files that they share.

pub(super) mod generate;
mod interactive;
pub(super) mod roster;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::bail;

use crate::cli::input::read_toml;
use crate::cli::output;
use crate::cli::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Severity, counted, printable};
use crate::format::{Found, Input, Job, Refusal};
use crate::formats::cgu::Kind;
use crate::formats::cgu::eval::book::Book;
use crate::formats::cgu::ir::character::Person;
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::descriptions::{Description, Subject};
use crate::formats::cgu::ir::roster::Roster;
use crate::formats::cgu::load::{self, Collection, File};
use crate::report;
use crate::source::paths;

fn absolute(job: &Job, path: &Path) -> PathBuf {
    paths::absolute(job.workspace.files.current_folder(), path)
}

fn load_book(path: Option<&Path>) -> anyhow::Result<Book> {
    path.map_or_else(|| Ok(Book::default()), read_toml)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Change,
    /// A file that does not exist counts as empty.
    Append,
}

/// The files that one command uses, and what is wrong with them.
struct Checked<'a> {
    files: Collection,
    diagnostics: Vec<Diagnostic>,
    job: &'a Job<'a>,
    terminal: Terminal,
}

/// The description files in a folder.
fn description_files(job: &Job, folder: &Path) -> Vec<(PathBuf, Kind)> {
    let mut files = Vec::new();
    for subject in [Subject::Races, Subject::Classes] {
        if let Some(path) = job.workspace.find_file(folder, subject.file_name()) {
            files.push((path, Kind::Descriptions(subject)));
        }
    }
    files
}

impl<'a> Checked<'a> {
    fn load(job: &'a Job<'a>, files: Vec<(PathBuf, Kind)>, terminal: Terminal) -> Self {
        let files = BTreeMap::from_iter(files);
        let inputs =
            files.into_iter().map(|(path, kind)| Input { path, kind: kind.name(), found: Found::Forced });
        let (files, findings) = load::load(&Job { inputs: inputs.collect(), ..*job });
        Self { files, diagnostics: findings.into_sorted(), job, terminal }
    }

    /// The findings about a file that are at least this grave.
    fn problems(&self, path: &Path, least: Severity) -> Vec<&Diagnostic> {
        self.diagnostics
            .iter()
            .filter(|found| found.place.source.path == path && found.severity >= least)
            .collect()
    }

    /// Refuses tables that cannot be read, and mentions other mistakes.
    fn data(&self, path: &Path) -> anyhow::Result<&Data> {
        let name = self.job.workspace.name(path);
        let Some(data) = self.files.data(path) else {
            self.terminal.say_problems(&self.problems(path, Severity::Error))?;
            return Err(Refusal(format!("the tables of `{name}` cannot be read")).into());
        };
        let problems = self.problems(path, Severity::Warning);
        if !problems.is_empty() {
            let (name, tally) = (printable(&name), report::tally(&problems));
            self.terminal.say(&format!(
                "warning: `{name}` has {tally}, which `lorec check` lists; choices that an error spoils are \
                 left out"
            ));
        }
        Ok(data)
    }

    fn descriptions(&self) -> anyhow::Result<Vec<&Description>> {
        let (mut descriptions, mut problems) = (Vec::new(), Vec::new());
        for file in &self.files.files {
            if let File::Descriptions(file) = file {
                descriptions.extend(file.texts.descriptions());
                problems.extend(self.problems(&file.source.path, Severity::Note));
            }
        }
        self.terminal.say_problems(&problems)?;
        if descriptions.is_empty() && problems.is_empty() {
            self.terminal.say("warning: there is no RACE.PRN or CLASS.PRN beside the data");
        }
        Ok(descriptions)
    }

    /// A copy of a character file, to read or to change.
    fn roster(&self, path: &Path, access: Access) -> anyhow::Result<Roster> {
        let name = self.job.workspace.name(path);
        let Some(roster) = self.files.roster(path) else {
            if access == Access::Append && !path.exists() {
                return Ok(Roster::empty(self.job.options.record_length));
            }
            match self.job.workspace.load_bytes(path) {
                Err(error) => bail!("cannot open `{name}`: {error}"),
                Ok(_) => bail!("`{name}` is not read as a character file"),
            }
        };
        let problems = self.problems(path, Severity::Warning);
        if !roster.is_whole() {
            self.terminal.say_problems(&problems)?;
            if access != Access::Read || roster.people().next().is_none() {
                return Err(Refusal(format!("`{name}` is not wholly understood, so it is left alone")).into());
            }
        } else if !problems.is_empty() {
            let (name, count) = (printable(&name), counted(problems.len(), "problem"));
            self.terminal.say(&format!("warning: `{name}` has {count}, which `lorec check` lists"));
        }
        Ok(roster.clone())
    }
}

fn save_roster(roster: &Roster, path: &Path) -> anyhow::Result<()> {
    let bytes = roster.to_bytes()?;
    output::write_file(path, |out| out.write_all(&bytes))
}

fn stamp(person: &mut Person) {
    let now = jiff::ZonedDateTime::now();
    person.time = now.strftime("%H:%M:%S").to_string().as_str().into();
    person.date = now.strftime("%m-%d-%Y").to_string().as_str().into();
}
