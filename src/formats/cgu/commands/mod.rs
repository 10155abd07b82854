//! The commands for CGU, and the files that they share.

pub(super) mod generate;
mod interactive;
pub(super) mod roster;

use std::path::{Path, PathBuf};

use anyhow::bail;

use crate::diagnostic::{Diagnostic, Severity, counted, printable, tally};
use crate::format::Refusal;
use crate::format::command::{Checked, Host, Inputs, Request};
use crate::format::options::Options;
use crate::formats::cgu::eval::book::Book;
use crate::formats::cgu::ir::character::Person;
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::descriptions::{Description, Subject};
use crate::formats::cgu::ir::roster::Roster;
use crate::formats::cgu::load::{Collection, File};
use crate::formats::cgu::{self, Kind};
use crate::source::Workspace;

fn absolute(host: &dyn Host, path: &Path) -> PathBuf {
    Workspace::new(host.files(), None, false).locate(path)
}

/// Has the driver load and check files that a command names beside its inputs.
fn load<'a>(
    files: Vec<(PathBuf, Kind)>,
    options: &Options,
    host: &'a dyn Host,
) -> anyhow::Result<Checked<'a>> {
    let files = files.into_iter().map(|(path, kind)| (path, kind.name())).collect();
    host.load(Request { inputs: Inputs::Files(files), options: options.clone() })
}

fn load_book(path: Option<&Path>, host: &dyn Host) -> anyhow::Result<Book> {
    match path {
        Some(path) => host.read_toml(path),
        None => Ok(Book::default()),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Change,
    /// A file that does not exist counts as empty.
    Append,
}

/// The description files in a folder.
fn description_files(workspace: &Workspace, folder: &Path) -> Vec<(PathBuf, Kind)> {
    let mut files = Vec::new();
    for subject in [Subject::Races, Subject::Classes] {
        if let Some(path) = workspace.find_file(folder, subject.file_name()) {
            files.push((path, Kind::Descriptions(subject)));
        }
    }
    files
}

/// The files that one command uses, and what is wrong with them.
struct Opened<'a> {
    files: &'a Collection,
    checked: &'a Checked<'a>,
    host: &'a dyn Host,
}

impl<'a> Opened<'a> {
    fn new(checked: &'a Checked<'a>, host: &'a dyn Host) -> Result<Self, Refusal> {
        Ok(Self { files: checked.model()?, checked, host })
    }

    /// The findings about a file that are at least this grave.
    fn problems(&self, path: &Path, least: Severity) -> Vec<&Diagnostic> {
        self.checked
            .diagnostics
            .iter()
            .filter(|found| found.place.source.path == path && found.severity >= least)
            .collect()
    }

    /// Refuses tables that cannot be read, and mentions other mistakes.
    fn data(&self, path: &Path) -> anyhow::Result<&Data> {
        let name = self.checked.workspace.name(path);
        let Some(data) = self.files.data(path) else {
            self.host.say_problems(&self.problems(path, Severity::Error))?;
            return Err(Refusal(format!("the tables of `{name}` cannot be read")).into());
        };
        let problems = self.problems(path, Severity::Warning);
        if !problems.is_empty() {
            let (name, tally) = (printable(&name), tally(&problems));
            self.host.say(&format!(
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
        self.host.say_problems(&problems)?;
        if descriptions.is_empty() && problems.is_empty() {
            self.host.say("warning: there is no RACE.PRN or CLASS.PRN beside the data");
        }
        Ok(descriptions)
    }

    /// A copy of a character file, to read or to change.
    fn roster(&self, path: &Path, access: Access) -> anyhow::Result<Roster> {
        let name = self.checked.workspace.name(path);
        let Some(roster) = self.files.roster(path) else {
            if access == Access::Append && self.host.files().kind(path).is_err() {
                return Ok(Roster::empty(self.checked.options.get::<cgu::Options>().record_length));
            }
            match self.checked.workspace.load_bytes(path) {
                Err(error) => bail!("cannot open `{name}`: {error}"),
                Ok(_) => bail!("`{name}` is not read as a character file"),
            }
        };
        let problems = self.problems(path, Severity::Warning);
        if !roster.is_whole() {
            self.host.say_problems(&problems)?;
            if access != Access::Read || roster.people().next().is_none() {
                return Err(Refusal(format!("`{name}` is not wholly understood, so it is left alone")).into());
            }
        } else if !problems.is_empty() {
            let (name, count) = (printable(&name), counted(problems.len(), "problem"));
            self.host.say(&format!("warning: `{name}` has {count}, which `lorec check` lists"));
        }
        Ok(roster.clone())
    }
}

fn save_roster(roster: &Roster, path: &Path, host: &dyn Host) -> anyhow::Result<()> {
    let bytes = roster.to_bytes()?;
    host.save_edit(path, &bytes)?;
    if !roster.has_cgu_layout() {
        host.say(
            "note: CGU and FRP cannot read this file's layout; `lorec roster import NEW OLD` copies its \
             characters into a new file that they can",
        );
    }
    Ok(())
}

fn warn(remarks: &[String], host: &dyn Host) {
    for remark in remarks {
        host.say(&format!("warning: {}", printable(remark)));
    }
}

fn stamp(person: &mut Person, host: &dyn Host) {
    let now = host.now();
    person.time = now.strftime("%H:%M:%S").to_string().as_str().into();
    person.date = now.strftime("%m-%d-%Y").to_string().as_str().into();
}
