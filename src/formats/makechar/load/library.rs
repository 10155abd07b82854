//! Works out which files load together, and reads each of them once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::unit::Unit;
use crate::diagnostic::{Findings, Reporter};
use crate::format::reading::{read_lowered, read_text};
use crate::format::{Found, Job};
use crate::formats::makechar::ir::{DataFile, GenreFile};
use crate::formats::makechar::print::DOS_TEXT;
use crate::formats::makechar::rules::{genres, lines};
use crate::formats::makechar::{DATA, GENRE, genre_by_content, lower};
use crate::source::{Workspace, paths};

/// Every genre has its own table of the files that it shares with others, so tables can outgrow the input by
/// far. Those for this many lines are kept, and any others are linked again when they are needed.
const MAX_LINES_IN_KEPT_TABLES: usize = 1_000_000;

type DataFiles = BTreeMap<PathBuf, Arc<DataFile>>;

/// Everything that a run reads.
pub(crate) struct Library {
    /// The inputs come first.
    pub listings: Vec<Listing>,
    pub data: DataFiles,
    /// The data files that were asked for, themselves or through a genre, in load order.
    pub input_data: Vec<Arc<DataFile>>,
    /// The data files that are inputs, but in none of the genres that are inputs.
    loose: BTreeSet<PathBuf>,
    units: Vec<Unit>,
}

/// A genre file, and where the files that it lists were found.
pub(crate) struct Listing {
    pub file: GenreFile,
    /// Otherwise it was read only because it names an input.
    pub is_input: bool,
    /// For each genre, the path of each file that it lists, if there is such a file.
    pub paths: Vec<Vec<Option<PathBuf>>>,
}

impl Listing {
    fn members(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().flatten().flatten()
    }
}

impl Library {
    /// The job's inputs, with the genres nearby that list them as context.
    pub fn read(job: &Job, findings: &mut Findings) -> Self {
        let inputs = |kind| -> BTreeSet<PathBuf> {
            job.inputs.iter().filter(|input| input.kind == kind).map(|input| input.path.clone()).collect()
        };
        let genre_paths = inputs(GENRE);
        let mut listings = read_genres(job.workspace, &genre_paths, true, findings);
        let mut loose = inputs(DATA);
        for member in listings.iter().flat_map(Listing::members) {
            loose.remove(member);
        }

        let nearby = &nearby_genres(job.workspace, &loose) - &genre_paths;
        for listing in read_genres(job.workspace, &nearby, false, &mut Findings::default()) {
            if listing.members().any(|path| loose.contains(path)) {
                listings.push(listing);
            }
        }
        Self::read_data(job.workspace, listings, &loose, &DataFiles::new(), findings)
    }

    /// The genre or data file that a character names. Its mistakes are not the character's, so they are not
    /// reported. Data files that this library holds are not read again.
    pub fn read_another(&self, workspace: &Workspace, path: &Path) -> Self {
        let named = BTreeSet::from([path.to_owned()]);
        let findings = &mut Findings::default();
        if paths::has_extension(path, DATA) {
            return Self::read_data(workspace, Vec::new(), &named, &self.data, findings);
        }
        let listings = read_genres(workspace, &named, true, findings);
        Self::read_data(workspace, listings, &BTreeSet::new(), &self.data, findings)
    }

    fn read_data(
        workspace: &Workspace,
        listings: Vec<Listing>,
        loose: &BTreeSet<PathBuf>,
        known: &DataFiles,
        findings: &mut Findings,
    ) -> Self {
        let needed = listings.iter().flat_map(Listing::members).chain(loose).cloned().collect();
        let files = read_all(&needed, findings, |path, findings| {
            if let Some(file) = known.get(path) {
                return Some(Arc::clone(file));
            }
            read_lowered(workspace, path, DOS_TEXT, DATA, findings, |source, findings| {
                lines::check_encoding(&mut Reporter { source, findings });
                lower::lower_data(source, findings)
            })
        });
        let data: DataFiles = files.into_iter().map(|file| (file.source.path.clone(), file)).collect();

        let mut input_data = Vec::new();
        let mut seen = BTreeSet::new();
        for path in listings.iter().filter(|listing| listing.is_input).flat_map(Listing::members).chain(loose)
        {
            if let Some(file) = data.get(path)
                && seen.insert(path)
            {
                input_data.push(Arc::clone(file));
            }
        }
        let units = units(&listings, loose, &data);
        Self { listings, data, input_data, loose: loose.clone(), units }
    }

    pub fn input_genres(&self) -> &[Listing] {
        self.listings.split_at(self.listings.partition_point(|listing| listing.is_input)).0
    }

    pub fn context_genres(&self) -> impl Iterator<Item = &Path> {
        let context = self.listings.iter().filter(|listing| !listing.is_input);
        context.map(|listing| listing.file.source.path.as_path())
    }

    /// The files that were read only to resolve the names in others.
    pub fn context_files(&self) -> Vec<&Path> {
        let mut files: BTreeSet<&Path> = self.context_genres().collect();
        for listing in self.listings.iter().filter(|listing| !listing.is_input) {
            files.extend(listing.members().map(PathBuf::as_path));
        }
        for path in self.input_genres().iter().flat_map(Listing::members).chain(&self.loose) {
            files.remove(path.as_path());
        }
        files.into_iter().collect()
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter()
    }

    /// Each file in every genre that names it, and alone only if none does.
    pub fn checked_units(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(|unit| unit.is_checked)
    }

    /// Without context, so that what is written depends on the inputs alone.
    pub fn input_units(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(|unit| unit.is_input)
    }
}

fn units(listings: &[Listing], loose: &BTreeSet<PathBuf>, data: &DataFiles) -> Vec<Unit> {
    let mut units = Vec::new();
    for listing in listings {
        for (genre, paths) in listing.file.genres.iter().zip(&listing.paths) {
            let files: Vec<_> = paths.iter().map(|path| data.get(path.as_ref()?)).collect();
            units.push(Unit::of_genre(&listing.file.source, genre, &files, listing.is_input));
        }
    }
    let listed: BTreeSet<&PathBuf> = listings.iter().flat_map(Listing::members).collect();
    for path in loose {
        if let Some(file) = data.get(path) {
            units.push(Unit::alone(file, !listed.contains(path)));
        }
    }
    let mut lines = 0;
    for unit in &mut units {
        unit.keeps_table = unit.genre.is_none() || lines <= MAX_LINES_IN_KEPT_TABLES;
        lines += unit.line_count();
    }
    units
}

fn read_all<T: Send>(
    paths: &BTreeSet<PathBuf>,
    findings: &mut Findings,
    read: impl Fn(&Path, &mut Findings) -> Option<T> + Sync,
) -> Vec<T> {
    let read = |path: &PathBuf| {
        let mut findings = Findings::default();
        (read(path, &mut findings), findings)
    };
    let (files, found): (Vec<_>, Vec<_>) = paths.par_iter().map(read).unzip();
    findings.append(found.into_iter().collect());
    files.into_iter().flatten().collect()
}

fn read_genres(
    workspace: &Workspace,
    genre_paths: &BTreeSet<PathBuf>,
    is_input: bool,
    findings: &mut Findings,
) -> Vec<Listing> {
    let is_data = |path: &PathBuf| !genre_paths.contains(path) && !paths::has_extension(path, GENRE);
    read_all(genre_paths, findings, |path, findings| {
        let source = &read_text(workspace, path, DOS_TEXT, findings)?;
        lines::check_encoding(&mut Reporter { source, findings });
        let file = lower::lower_genre(source, findings);
        let mut paths = Vec::new();
        for genre in &file.genres {
            let mut located = Vec::new();
            for listed in &genre.files {
                located.push(locate(workspace, source.folder(), &listed.name).filter(is_data));
            }
            genres::check_listed_files(genre, &located, workspace, &mut Reporter { source, findings });
            paths.push(located);
        }
        Some(Listing { file, is_input, paths })
    })
}

/// DOS cuts a name to eight characters, so a real index lists `tl10equip.dta` for `TL10EQUI.DTA`.
fn locate(workspace: &Workspace, folder: &Path, written: &str) -> Option<PathBuf> {
    if let Some(path) = workspace.find_file(folder, written) {
        return Some(path);
    }
    let (folders, name) = written.split_at(written.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    let (stem, extension) = name.rsplit_once('.')?;
    workspace.find_file(folder, &format!("{folders}{}.{extension}", stem.get(..8)?))
}

/// Genre files beside any of `data`, or one folder up.
fn nearby_genres(workspace: &Workspace, data: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let own: BTreeSet<&Path> = data.iter().filter_map(|path| path.parent()).collect();
    let folders: BTreeSet<&Path> = own.iter().flat_map(|folder| folder.ancestors().take(2)).collect();
    let mut found = BTreeSet::new();
    for folder in folders {
        let Ok(listing) = workspace.list(folder) else { continue };
        let is_index = |path: &Path| {
            own.contains(folder)
                && !paths::has_extension(path, DATA)
                && genre_by_content(&workspace.head(path, DOS_TEXT), Found::InFolder)
        };
        for name in listing.file_names() {
            let path = folder.join(name);
            if paths::has_extension(&path, GENRE) || is_index(&path) {
                found.insert(path);
            }
        }
    }
    found
}
