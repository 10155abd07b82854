//! Opening CGU's four files, for checking and for the commands that use them.

use std::path::Path;
use std::sync::Arc;

use super::data::{Data, Division};
use super::descriptions::{self, Description, Subject};
use super::roster::{self, Roster};
use super::tables::Tables;
use super::{TEXT, checks};
use crate::diagnostic::{Findings, Reporter};
use crate::format::Job;
use crate::format::reading::{is_binary, read_bytes, read_text};
use crate::source::{Encoding, Source};

pub(crate) const DATA_FILE: &str = "DATA.CGU";

pub(super) enum Texts {
    /// Each entry with its offset.
    Ascii(Vec<(u32, Description)>),
    Squeezed(Vec<u8>),
}

pub(super) fn open_data(
    job: &Job,
    path: &Path,
    findings: &mut Findings,
) -> Option<(Arc<Source>, Division, Data)> {
    let source = read_text(job.workspace, path, TEXT, findings)?;
    let (division, mut muted) = (Division::of(&source.text), Findings::default());
    let reporter = &mut Reporter {
        source: &source,
        findings: if is_binary(&source.text) { &mut muted } else { findings },
    };
    let mut data = Data::read(&division, reporter);
    checks::check(&mut data, reporter);
    Some((source, division, data))
}

/// The tables beside another file, if all of them can be read. Their own faults are not reported.
pub(super) fn tables_beside(job: &Job, path: &Path) -> Option<Tables> {
    let path = job.workspace.find_file(path.parent()?, DATA_FILE)?;
    let (.., data) = open_data(job, &path, &mut Findings::default())?;
    data.is_whole.then_some(data.tables)
}

pub(crate) fn read_roster(
    job: &Job,
    path: &Path,
    bytes: &[u8],
    tables: Option<&Tables>,
    findings: &mut Findings,
) -> (Arc<Source>, Roster) {
    let roster = Roster::read(bytes, job.options.record_length);
    let source = job.workspace.stand_in(path, roster::check::picture(bytes, &roster));
    roster::check::check(&roster, tables, &mut Reporter { source: &source, findings });
    (source, roster)
}

pub(super) fn open_texts(
    job: &Job,
    path: &Path,
    subject: Subject,
    tables: Option<&Tables>,
    findings: &mut Findings,
) -> Option<(Arc<Source>, Texts)> {
    let bytes = read_bytes(job.workspace, path, findings)?;
    if descriptions::is_squeezed(&bytes) {
        let source = job.workspace.stand_in(path, Encoding::Cp437.decode(&bytes)?.replace('\0', " "));
        descriptions::report_squeezed(&mut Reporter { source: &source, findings });
        return Some((source, Texts::Squeezed(bytes)));
    }
    let source = read_text(job.workspace, path, TEXT, findings)?;
    let entries = descriptions::read(subject, tables, &mut Reporter { source: &source, findings });
    Some((source, Texts::Ascii(entries)))
}

/// A `DATA.CGU` whose every row was read, or `None` with the reasons in `findings`.
pub(crate) fn load_data(job: &Job, path: &Path, findings: &mut Findings) -> Option<Data> {
    open_data(job, path, findings).map(|(.., data)| data).filter(|data| data.is_whole)
}

/// The entries of the ASCII description files in a folder.
pub(crate) fn load_descriptions(job: &Job, folder: &Path, findings: &mut Findings) -> Vec<Description> {
    let mut read = |subject: Subject| match open_texts(
        job,
        &job.workspace.find_file(folder, subject.file_name())?,
        subject,
        None,
        findings,
    )?
    .1
    {
        Texts::Ascii(entries) => Some(entries),
        Texts::Squeezed(_) => None,
    };
    [Subject::Races, Subject::Classes]
        .into_iter()
        .filter_map(&mut read)
        .flatten()
        .map(|(_, entry)| entry)
        .collect()
}
