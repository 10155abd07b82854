//! Reads, links and checks the inputs, each with the `DATA.CGU` beside it.

mod model;
pub(super) mod options;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::diagnostic::{Findings, Reporter};
use crate::format::Job;
use crate::format::reading::{is_binary, read_bytes, read_text};
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::descriptions::{Subject, Texts};
use crate::formats::cgu::ir::roster::Roster;
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::link::symbols::Symbols;
use crate::formats::cgu::link::{self, References};
use crate::formats::cgu::lower::descriptions;
use crate::formats::cgu::syntax::division::Division;
use crate::formats::cgu::{DATA_FILE, Kind, TEXT, rules};
use crate::source::{Encoding, Source, Workspace};

/// The inputs that could be read.
pub(crate) struct Collection {
    /// Sorted by path.
    pub files: Vec<File>,
    /// The sources of `files`.
    checked: Vec<Arc<Source>>,
    symbols: OnceLock<Symbols>,
}

pub(crate) enum File {
    Data(Arc<DataFile>),
    Roster(Arc<RosterFile>),
    Descriptions(Arc<DescriptionFile>),
}

pub(crate) struct DataFile {
    pub source: Arc<Source>,
    pub division: Division,
    pub data: Data,
}

pub(crate) struct RosterFile {
    /// A picture of the bytes, with a line for each slot.
    pub source: Arc<Source>,
    pub roster: Roster,
    /// Each character's slot, with its references.
    pub characters: Vec<(usize, References)>,
    /// The `DATA.CGU` beside it, if every row of that can be read.
    pub data: Option<Arc<DataFile>>,
}

pub(crate) struct DescriptionFile {
    pub source: Arc<Source>,
    pub texts: Texts,
    /// The `DATA.CGU` beside it, if every row of that can be read.
    pub data: Option<Arc<DataFile>>,
}

impl File {
    pub fn source(&self) -> &Arc<Source> {
        match self {
            Self::Data(file) => &file.source,
            Self::Roster(file) => &file.source,
            Self::Descriptions(file) => &file.source,
        }
    }

    /// The tables that it holds, or that its numbers refer to.
    pub fn data(&self) -> Option<&Arc<DataFile>> {
        match self {
            Self::Data(file) => Some(file),
            Self::Roster(file) => file.data.as_ref(),
            Self::Descriptions(file) => file.data.as_ref(),
        }
    }
}

impl RosterFile {
    pub fn tables(&self) -> Option<&Tables> {
        self.data.as_ref().map(|file| &file.data.tables)
    }
}

impl Collection {
    pub fn file(&self, path: &Path) -> Option<&File> {
        let position = self.files.binary_search_by(|file| file.source().path.as_path().cmp(path)).ok()?;
        self.files.get(position)
    }

    /// `None` unless every row was read.
    pub fn data(&self, path: &Path) -> Option<&Data> {
        match self.file(path)? {
            File::Data(file) if file.data.is_whole => Some(&file.data),
            _ => None,
        }
    }

    pub fn roster(&self, path: &Path) -> Option<&Roster> {
        if let File::Roster(file) = self.file(path)? { Some(&file.roster) } else { None }
    }
}

pub(crate) fn load(job: &Job) -> (Collection, Findings) {
    let mut inputs = Vec::new();
    // Each `DATA.CGU` is read once, with whether it is an input. The faults of the others are not reported.
    let mut data_paths: BTreeMap<PathBuf, bool> = BTreeMap::new();
    for input in &job.inputs {
        let kind = Kind::named(input.kind);
        let data_path = match kind {
            Kind::Data => Some(input.path.clone()),
            _ => input.path.parent().and_then(|folder| job.workspace.find_file(folder, DATA_FILE)),
        };
        if let Some(path) = &data_path {
            *data_paths.entry(path.clone()).or_default() |= kind == Kind::Data;
        }
        inputs.push((input.path.as_path(), kind, data_path));
    }
    let (data_files, data_findings): (BTreeMap<&Path, _>, Vec<Findings>) = data_paths
        .par_iter()
        .map(|(path, &is_input)| {
            let mut findings = Findings::default();
            let file = read_data(job.workspace, path, &mut findings).map(Arc::new);
            ((path.as_path(), file), if is_input { findings } else { Findings::default() })
        })
        .unzip();
    let (files, other_findings): (Vec<Option<File>>, Vec<Findings>) = inputs
        .par_iter()
        .map(|(path, kind, data_path)| {
            let mut findings = Findings::default();
            let data = data_path.as_deref().and_then(|path| data_files[path].clone());
            (read_input(job, path, *kind, data, &mut findings), findings)
        })
        .unzip();
    let files: Vec<File> = files.into_iter().flatten().collect();
    let checked = files.iter().map(|file| Arc::clone(file.source())).collect();
    let findings = data_findings.into_iter().chain(other_findings).collect();
    (Collection { files, checked, symbols: OnceLock::new() }, findings)
}

/// `data` is the input itself, or the tables beside it.
fn read_input(
    job: &Job,
    path: &Path,
    kind: Kind,
    data: Option<Arc<DataFile>>,
    findings: &mut Findings,
) -> Option<File> {
    let whole_data = data.clone().filter(|file| file.data.is_whole);
    Some(match kind {
        Kind::Data => File::Data(data?),
        Kind::Characters => File::Roster(Arc::new(read_roster(job, path, whole_data, findings)?)),
        Kind::Descriptions(subject) => File::Descriptions(Arc::new(read_descriptions(
            job.workspace,
            path,
            subject,
            whole_data,
            findings,
        )?)),
    })
}

fn read_data(workspace: &Workspace, path: &Path, findings: &mut Findings) -> Option<DataFile> {
    let source = read_text(workspace, path, TEXT, findings)?;
    let division = Division::of(&source.text);
    let mut muted = Findings::default();
    let findings = if is_binary(&source.text) { &mut muted } else { findings };
    let reporter = &mut Reporter { source: &source, findings };
    let mut data = Data::read(&division, reporter);
    rules::check(&mut data, reporter);
    Some(DataFile { source, division, data })
}

fn read_roster(
    job: &Job,
    path: &Path,
    data: Option<Arc<DataFile>>,
    findings: &mut Findings,
) -> Option<RosterFile> {
    let bytes = read_bytes(job.workspace, path, findings)?;
    let forced_length = job.options.get::<options::Options>().record_length;
    let roster = Roster::read(&bytes, forced_length);
    let source = job.workspace.stand_in(path, rules::roster::picture(&bytes, &roster));
    let characters = link::roster(&roster, data.as_ref().map(|file| &file.data.tables));
    let file = RosterFile { source, roster, characters, data };
    rules::roster::check(&file, forced_length, &mut Reporter { source: &file.source, findings });
    Some(file)
}

fn read_descriptions(
    workspace: &Workspace,
    path: &Path,
    subject: Subject,
    data: Option<Arc<DataFile>>,
    findings: &mut Findings,
) -> Option<DescriptionFile> {
    let bytes = read_bytes(workspace, path, findings)?;
    if descriptions::is_squeezed(&bytes) {
        let source = workspace.stand_in(path, Encoding::Cp437.decode(&bytes)?.replace('\0', " "));
        descriptions::report_squeezed(&mut Reporter { source: &source, findings });
        return Some(DescriptionFile { source, texts: Texts::Squeezed(bytes), data });
    }
    let source = read_text(workspace, path, TEXT, findings)?;
    let reporter = &mut Reporter { source: &source, findings };
    let mut entries = descriptions::read(subject, reporter);
    for entry in &mut entries {
        link::description(entry, data.as_ref().map(|file| &file.data.tables));
    }
    rules::descriptions::check(subject, &entries, reporter);
    Some(DescriptionFile { source, texts: Texts::Ascii(entries), data })
}
