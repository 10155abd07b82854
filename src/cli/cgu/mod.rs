//! The commands for CGU, and the files that they share.

pub(super) mod generate;
mod interactive;
pub(super) mod roster;

use std::path::{Path, PathBuf};

use super::input::read_toml;
use super::output;
use super::terminal::Terminal;
use crate::diagnostic::{Findings, Severity, counted, printable};
use crate::format::{Job, Refusal};
use crate::formats::cgu::data::Data;
use crate::formats::cgu::descriptions::Description;
use crate::formats::cgu::eval::book::Book;
use crate::formats::cgu::files;
use crate::formats::cgu::roster::Roster;
use crate::formats::cgu::roster::character::Person;
use crate::report;
use crate::source::paths;

fn absolute(job: &Job, path: &Path) -> PathBuf {
    paths::absolute(job.workspace.files.current_folder(), path)
}

/// Refuses tables that cannot be read, and mentions other mistakes.
fn load_data(job: &Job, path: &Path, terminal: Terminal) -> anyhow::Result<Data> {
    let (mut findings, name) = (Findings::default(), job.workspace.name(path));
    let data = files::load_data(job, path, &mut findings);
    let found = findings.into_sorted();
    let Some(data) = data else {
        terminal.say_problems(
            &found.iter().filter(|found| found.severity == Severity::Error).collect::<Vec<_>>(),
        )?;
        return Err(Refusal(format!("the tables of `{name}` cannot be read")).into());
    };
    let problems: Vec<_> = found.iter().filter(|found| found.severity > Severity::Note).collect();
    if !problems.is_empty() {
        let (name, tally) = (printable(&name), report::tally(&problems));
        terminal.say(&format!(
            "warning: `{name}` has {tally}, which `lorec check` lists; choices that an error spoils are \
             left out"
        ));
    }
    Ok(data)
}

fn load_book(path: Option<&Path>) -> anyhow::Result<Book> {
    path.map_or_else(|| Ok(Book::default()), read_toml)
}

fn load_descriptions(job: &Job, folder: &Path, terminal: Terminal) -> anyhow::Result<Vec<Description>> {
    let mut findings = Findings::default();
    let descriptions = files::load_descriptions(job, folder, &mut findings);
    let found = findings.into_sorted();
    terminal.say_problems(&found.iter().collect::<Vec<_>>())?;
    if descriptions.is_empty() && found.is_empty() {
        terminal.say("warning: there is no RACE.PRN or CLASS.PRN beside the data");
    }
    Ok(descriptions)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Change,
    /// A file that does not exist counts as empty.
    Append,
}

fn load_roster(job: &Job, path: &Path, access: Access, terminal: Terminal) -> anyhow::Result<Roster> {
    if access == Access::Append && !path.exists() {
        return Ok(Roster::empty(job.options.record_length));
    }
    let bytes = job
        .workspace
        .load_bytes(path)
        .map_err(|error| anyhow::anyhow!("cannot open `{}`: {error}", job.workspace.name(path)))?;
    let mut findings = Findings::default();
    let (_, roster) = files::read_roster(job, path, &bytes, None, &mut findings);
    let found = findings.into_sorted();
    let problems: Vec<_> = found.iter().filter(|found| found.severity > Severity::Note).collect();
    if !roster.is_whole() {
        terminal.say_problems(&problems)?;
        if access != Access::Read || roster.people().next().is_none() {
            return Err(Refusal(format!(
                "`{}` is not wholly understood, so it is left alone",
                job.workspace.name(path)
            ))
            .into());
        }
    } else if !problems.is_empty() {
        let name = job.workspace.name(path);
        terminal.say(&format!(
            "warning: `{}` has {}, which `lorec check` lists",
            printable(&name),
            counted(problems.len(), "problem")
        ));
    }
    Ok(roster)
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
