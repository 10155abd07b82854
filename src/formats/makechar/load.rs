//! Works out which files load together, and reads each of them once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::ir::{DataFile, Genre, GenreFile, Kind, ListedFile};
use super::print::DOS_TEXT;
use super::rules::{genres, lines};
use super::{DATA, GENRE, genre_by_content, lower};
use crate::diagnostic::{Findings, Reporter};
use crate::format::reading::{read_lowered, read_text};
use crate::format::{Found, Job};
use crate::source::{Workspace, paths};

/// Everything that a run reads.
pub(super) struct Library {
    genres: Vec<ListedGenres>,
    data: BTreeMap<PathBuf, Arc<DataFile>>,
    /// Data files that are inputs, but in none of the genres that are inputs.
    loose: BTreeSet<PathBuf>,
}

struct ListedGenres {
    file: GenreFile,
    /// Otherwise it was read only because it might name an input.
    is_input: bool,
    /// For each genre, the path of each file that it lists, if there is such a file.
    paths: Vec<Vec<Option<PathBuf>>>,
}

/// Files that are linked together: a genre's, or one file alone.
pub(super) struct Unit<'a> {
    pub genre: Option<(&'a GenreFile, &'a Genre)>,
    pub files: Vec<Loaded<'a>>,
    /// A listed file that could not be read, and that may define any name.
    pub missing: Option<&'a ListedFile>,
    /// `<college> Count` for each category of spells. MakeChar keeps these without being told to.
    pub college_counters: Vec<String>,
}

pub(super) struct Loaded<'a> {
    pub file: &'a DataFile,
    pub listed: Option<&'a ListedFile>,
    pub is_reloaded: bool,
}

impl Library {
    pub fn read(job: &Job, findings: &mut Findings) -> Self {
        let inputs =
            |kind| job.inputs.iter().filter(move |input| input.kind == kind).map(|input| input.path.clone());
        let genre_paths: BTreeSet<PathBuf> = inputs(GENRE).collect();
        let mut genres = read_genres(job.workspace, &genre_paths, true, findings);
        let members: BTreeSet<&PathBuf> = genres.iter().flat_map(ListedGenres::members).collect();
        let loose: BTreeSet<PathBuf> = inputs(DATA).filter(|path| !members.contains(path)).collect();

        let nearby = &nearby_genres(job.workspace, &loose) - &genre_paths;
        let mut context = read_genres(job.workspace, &nearby, false, &mut Findings::default());
        context.retain(|listed| listed.members().any(|path| loose.contains(path)));
        genres.append(&mut context);

        let needed: BTreeSet<PathBuf> =
            genres.iter().flat_map(ListedGenres::members).chain(&loose).cloned().collect();
        let data = read_all(&needed, findings, |path, findings| {
            read_lowered(job.workspace, path, DOS_TEXT, DATA, findings, |source, findings| {
                lines::check_encoding(&mut Reporter { source, findings });
                lower::lower_data(source, findings)
            })
        });
        Self { genres, data: data.into_iter().map(|file| (file.source.path.clone(), file)).collect(), loose }
    }

    pub fn input_genres(&self) -> impl Iterator<Item = &GenreFile> {
        self.genres.iter().filter(|listed| listed.is_input).map(|listed| &listed.file)
    }

    /// The data files that were asked for, themselves or through a genre, in load order.
    pub fn input_data(&self) -> Vec<&DataFile> {
        let members = self.genres.iter().filter(|listed| listed.is_input).flat_map(ListedGenres::members);
        let mut seen = BTreeSet::new();
        members
            .chain(&self.loose)
            .filter(|&path| seen.insert(path))
            .filter_map(|path| self.data.get(path).map(Arc::as_ref))
            .collect()
    }

    /// The files that were read only to resolve the names in others.
    pub fn context(&self) -> impl Iterator<Item = &Path> {
        let (inputs, context): (Vec<_>, Vec<_>) = self.genres.iter().partition(|listed| listed.is_input);
        let asked_for: BTreeSet<&PathBuf> =
            inputs.into_iter().flat_map(ListedGenres::members).chain(&self.loose).collect();
        let read = context.into_iter().flat_map(|listed| listed.members().chain([&listed.file.source.path]));
        read.filter(move |path| !asked_for.contains(path)).map(PathBuf::as_path)
    }

    pub fn context_genres(&self) -> Vec<PathBuf> {
        self.genres
            .iter()
            .filter(|listed| !listed.is_input)
            .map(|listed| listed.file.source.path.clone())
            .collect()
    }

    /// Each file in every genre that names it, and alone only if none does.
    pub fn units_to_check(&self) -> Vec<Unit<'_>> {
        let members: BTreeSet<&PathBuf> = self.genres.iter().flat_map(ListedGenres::members).collect();
        self.units(self.genres.iter(), self.loose.iter().filter(|path| !members.contains(path)))
    }

    /// Without context, so that the result depends on the inputs alone.
    pub fn units_to_convert(&self) -> Vec<Unit<'_>> {
        self.units(self.genres.iter().filter(|listed| listed.is_input), self.loose.iter())
    }

    fn units<'a>(
        &'a self,
        genres: impl Iterator<Item = &'a ListedGenres>,
        alone: impl Iterator<Item = &'a PathBuf>,
    ) -> Vec<Unit<'a>> {
        let in_genres = genres.flat_map(|listed| {
            listed
                .file
                .genres
                .iter()
                .zip(&listed.paths)
                .map(|(genre, paths)| self.genre_unit(&listed.file, genre, paths))
        });
        let alone = alone.filter_map(|path| self.data.get(path));
        in_genres
            .chain(
                alone.map(|file| {
                    Unit::new(None, vec![Loaded { file, listed: None, is_reloaded: false }], None)
                }),
            )
            .collect()
    }

    fn genre_unit<'a>(
        &'a self,
        file: &'a GenreFile,
        genre: &'a Genre,
        paths: &'a [Option<PathBuf>],
    ) -> Unit<'a> {
        // Of a file's repeats only the last can change the result.
        let last_index: BTreeMap<_, _> =
            paths.iter().enumerate().map(|(index, path)| (path, index)).collect();
        let (mut files, mut missing, mut seen) = (Vec::new(), None, BTreeSet::new());
        for (index, (listed, path)) in genre.files.iter().zip(paths).enumerate() {
            let is_reloaded = !seen.insert(path);
            match path.as_ref().and_then(|path| self.data.get(path)) {
                Some(_) if is_reloaded && last_index.get(path) != Some(&index) => {}
                Some(file) => files.push(Loaded { file, listed: Some(listed), is_reloaded }),
                None => missing = missing.or(Some(listed)),
            }
        }
        Unit::new(Some((file, genre)), files, missing)
    }
}

impl ListedGenres {
    fn members(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().flatten().flatten()
    }
}

impl<'a> Unit<'a> {
    fn new(
        genre: Option<(&'a GenreFile, &'a Genre)>,
        files: Vec<Loaded<'a>>,
        missing: Option<&'a ListedFile>,
    ) -> Self {
        let colleges = files.iter().flat_map(|loaded| loaded.file.categories(Kind::Spell));
        let college_counters = colleges.map(|college| format!("{} Count", college.name)).collect();
        Self { genre, files, missing, college_counters }
    }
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
    paths: &BTreeSet<PathBuf>,
    is_input: bool,
    findings: &mut Findings,
) -> Vec<ListedGenres> {
    read_all(paths, findings, |path, findings| {
        let source = &read_text(workspace, path, DOS_TEXT, findings)?;
        lines::check_encoding(&mut Reporter { source, findings });
        let file = lower::lower_genre(source, findings);
        let locate_all = |genre: &Genre| {
            let is_data = |path: &PathBuf| !paths.contains(path) && !paths::has_extension(path, GENRE);
            let located: Vec<_> = genre
                .files
                .iter()
                .map(|listed| locate(workspace, source.folder(), &listed.name).filter(is_data))
                .collect();
            genres::check_listed_files(genre, &located, workspace, &mut Reporter { source, findings });
            located
        };
        Some(ListedGenres { paths: file.genres.iter().map(locate_all).collect(), file, is_input })
    })
}

/// DOS cuts a name to eight characters, so a real index lists `tl10equip.dta` for `TL10EQUI.DTA`.
fn locate(workspace: &Workspace, folder: &Path, written: &str) -> Option<PathBuf> {
    workspace.find_file(folder, written).or_else(|| {
        let (folders, name) = written.split_at(written.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
        let (stem, extension) = name.rsplit_once('.')?;
        workspace.find_file(folder, &format!("{folders}{}.{extension}", stem.get(..8)?))
    })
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
        found.extend(
            listing
                .file_names()
                .map(|name| folder.join(name))
                .filter(|path| paths::has_extension(path, GENRE) || is_index(path)),
        );
    }
    found
}
