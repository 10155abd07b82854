//! Every file that a run has read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::folders::{self, DataFolders};
use super::migration::Migration;
use super::mode;
use super::options::Options;
use super::{Campaign, GameMode, Listed, Unit};
use crate::diagnostic::{Findings, Reporter};
use crate::format::Job;
use crate::format::reading::read_lowered;
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::mode::ModeFile;
use crate::formats::pcgen::link::LinkedFile;
use crate::formats::pcgen::lower::lower;
use crate::formats::pcgen::print::TEXT;
use crate::source::paths;

pub(crate) const MAX_INCLUDE_DEPTH: usize = 64;
/// How far above a file its campaign is looked for, before the whole of PCGen's data is.
const NEARBY_LEVELS: usize = 3;

pub(crate) struct Library<'a> {
    pub job: &'a Job<'a>,
    /// The folders that hold a `data` or a `system`.
    pub roots: Vec<PathBuf>,
    pub folders: DataFolders,
    /// About every file read, asked for or not.
    pub findings: Findings,
    files: HashMap<(PathBuf, FileKind), Arc<File>>,
    campaigns: HashMap<PathBuf, Arc<Campaign>>,
    campaigns_by_folder: HashMap<PathBuf, Vec<Arc<Campaign>>>,
    catalog: Option<Vec<Arc<Campaign>>>,
    modes: HashMap<String, Option<Arc<GameMode>>>,
}

impl<'a> Library<'a> {
    pub fn new(job: &'a Job) -> Self {
        let roots = folders::roots(job);
        Self {
            job,
            folders: DataFolders::new(job, &roots),
            roots,
            findings: Findings::default(),
            files: HashMap::default(),
            campaigns: HashMap::default(),
            campaigns_by_folder: HashMap::default(),
            catalog: None,
            modes: HashMap::default(),
        }
    }

    /// Reads, in parallel, those that have not been read.
    pub fn read<'p>(&mut self, wanted: impl IntoIterator<Item = (&'p Path, FileKind)>) {
        let new: HashSet<(PathBuf, FileKind)> = wanted
            .into_iter()
            .map(|(path, kind)| (path.to_owned(), kind))
            .filter(|key| !self.files.contains_key(key))
            .collect();
        let read = |(path, kind): (PathBuf, FileKind)| {
            let mut findings = Findings::default();
            let multi_line = self.job.options.get::<Options>().multi_line;
            let file = read_lowered(
                self.job.workspace,
                &path,
                TEXT,
                (kind, multi_line),
                &mut findings,
                |source, findings| lower(source, kind, multi_line, findings),
            );
            (file.map(|file| ((path, kind), file)), findings)
        };
        let (files, findings): (Vec<_>, Vec<_>) =
            Vec::from_iter(new).into_par_iter().with_max_len(1).map(read).unzip();
        self.files.extend(files.into_iter().flatten());
        self.findings.append(findings.into_iter().collect());
    }

    pub fn file(&self, path: &Path, kind: FileKind) -> Option<&Arc<File>> {
        self.files.get(&(path.to_owned(), kind))
    }

    /// Those of the unit's files that could be read.
    pub fn files_of(&self, unit: &Unit) -> Vec<LinkedFile> {
        let mut files = Vec::with_capacity(unit.files.len());
        for listed in &unit.files {
            if let Some(file) = self.file(&listed.path, listed.kind) {
                files.push(LinkedFile::new(
                    listed.clone(),
                    Arc::clone(file),
                    unit.asked.contains(&listed.path),
                ));
            }
        }
        files
    }

    /// The files of the game mode that may define these objects, to say which book has one. Searching a file's bytes
    /// costs far less than reading it as data.
    pub fn possible_suppliers(&mut self, unit: &Unit, objects: &[(FileKind, &str)]) -> Unit {
        let others = self.catalog();
        let mut everything = self.union(&[], unit.mode.clone(), &others);
        let kinds: HashSet<FileKind> = objects.iter().map(|(kind, _)| *kind).collect();
        let names =
            AhoCorasick::builder().ascii_case_insensitive(true).build(objects.iter().map(|(_, name)| name));
        let may_supply = |listed: &Listed| {
            if !kinds.contains(&listed.kind.of_objects()) {
                return false;
            }
            // What has been read may hold the original of a copy.
            self.file(&listed.path, listed.kind).is_some()
                || self
                    .job
                    .workspace
                    .load(&listed.path, TEXT)
                    .is_ok_and(|source| names.as_ref().is_ok_and(|names| names.is_match(&source.text)))
        };
        everything.files = std::mem::take(&mut everything.files).into_par_iter().filter(may_supply).collect();
        self.read(everything.files.iter().map(|listed| (listed.path.as_path(), listed.kind)));
        everything
    }

    /// Reads these PCCs and all that they include.
    pub fn read_campaigns(&mut self, paths: &[PathBuf]) -> Vec<Arc<Campaign>> {
        let mut pending: BTreeSet<PathBuf> =
            paths.iter().filter(|path| !self.campaigns.contains_key(*path)).cloned().collect();
        while !pending.is_empty() {
            self.read(pending.iter().map(|path| (path.as_path(), FileKind::Campaign)));
            let read = |path: &PathBuf| {
                let (file, mut findings) = (self.file(path, FileKind::Campaign)?, Findings::default());
                let mut reporter = Reporter { source: &file.source, findings: &mut findings };
                Some((
                    Arc::new(Campaign::new(
                        Arc::clone(file),
                        self.job.workspace,
                        &self.folders,
                        &mut reporter,
                    )),
                    findings,
                ))
            };
            let (new, findings): (Vec<_>, Vec<_>) = pending.par_iter().filter_map(read).unzip();
            self.findings.append(findings.into_iter().collect());
            self.campaigns
                .extend(new.iter().map(|campaign| (campaign.path().to_owned(), Arc::clone(campaign))));
            pending = new
                .iter()
                .flat_map(|campaign| included_paths(campaign))
                .filter(|path| !self.campaigns.contains_key(*path))
                .cloned()
                .collect();
        }
        paths.iter().filter_map(|path| self.campaigns.get(path).cloned()).collect()
    }

    /// The campaign, and then what it includes, in load order and each once.
    pub fn with_includes<'c>(&'c self, campaign: &'c Arc<Campaign>) -> Vec<&'c Arc<Campaign>> {
        self.include_tree(campaign).into_iter().map(|(part, _)| part).collect()
    }

    /// The same, each with its depth. Those at [`MAX_INCLUDE_DEPTH`] are not followed.
    pub fn include_tree<'c>(&'c self, campaign: &'c Arc<Campaign>) -> Vec<(&'c Arc<Campaign>, usize)> {
        let (mut all, mut seen, mut pending) = (Vec::new(), HashSet::default(), vec![(campaign, 0)]);
        while let Some((next, depth)) = pending.pop() {
            if seen.insert(Arc::as_ptr(next)) {
                all.push((next, depth));
                let paths = included_paths(next).rev().filter(|_| depth < MAX_INCLUDE_DEPTH);
                pending.extend(paths.filter_map(|path| Some((self.campaigns.get(path)?, depth + 1))));
            }
        }
        all
    }

    pub fn campaign(&self, path: &Path) -> Option<&Arc<Campaign>> {
        self.campaigns.get(path)
    }

    /// The campaigns beside a file, and then those a few folders above it.
    pub fn campaigns_near(&mut self, file: &Path) -> Vec<Arc<Campaign>> {
        file.ancestors().skip(1).take(NEARBY_LEVELS).flat_map(|folder| self.campaigns_in(folder)).collect()
    }

    fn campaigns_in(&mut self, folder: &Path) -> Vec<Arc<Campaign>> {
        if let Some(known) = self.campaigns_by_folder.get(folder) {
            return known.clone();
        }
        let listing = self.job.workspace.list(folder);
        let files = listing.iter().flat_map(|listing| listing.file_names()).map(|name| folder.join(name));
        let found =
            self.read_campaigns(&Vec::from_iter(files.filter(|path| paths::has_extension(path, "pcc"))));
        self.campaigns_by_folder.insert(folder.to_owned(), found.clone());
        found
    }

    /// Every campaign that PCGen would find under the roots, by path.
    pub fn catalog(&mut self) -> Vec<Arc<Campaign>> {
        if self.catalog.is_none() {
            let workspace = self.job.workspace;
            let mut paths = BTreeSet::new();
            for path in workspace.files_through_links(self.folders.all()) {
                if paths::has_extension(&path, "pcc") {
                    // One that was named by its real path is not a second campaign.
                    let real = workspace
                        .files
                        .real_path(&path)
                        .ok()
                        .filter(|real| self.campaigns.contains_key(real));
                    paths.insert(real.filter(|_| !self.campaigns.contains_key(&path)).unwrap_or(path));
                }
            }
            self.catalog = Some(self.read_campaigns(&Vec::from_iter(paths)));
        }
        self.catalog.clone().unwrap_or_default()
    }

    /// The folder of that name, or else the first that allows it.
    pub fn game_mode(&mut self, name: &str) -> Option<Arc<GameMode>> {
        if let Some(known) = self.modes.get(name) {
            return known.clone();
        }
        let found =
            self.mode_folders(name).iter().find_map(|folder| self.read_mode(folder, name)).map(Arc::new);
        self.modes.insert(name.to_owned(), found.clone());
        found
    }

    /// Those under the roots, and those among the inputs. Of two with the wanted name, the input comes first.
    fn mode_folders(&self, name: &str) -> Vec<PathBuf> {
        let (mut folders, mut others) = (Vec::new(), Vec::new());
        for input in &self.job.inputs {
            let file_name = input.path.file_name().unwrap_or_default().to_string_lossy();
            if let (Some(ModeFile::Settings), Some(folder)) =
                (ModeFile::named(&file_name), input.path.parent())
            {
                if folder.ends_with(name) {
                    folders.push(folder.to_owned());
                } else {
                    others.push(folder.to_owned());
                }
            }
        }
        for root in &self.roots {
            let parent = root.join("system/gameModes");
            if let Ok(listing) = self.job.workspace.list(&parent) {
                folders.extend(listing.entries.iter().map(|entry| parent.join(&entry.name)));
            }
        }
        folders.append(&mut others);
        folders.sort_by_key(|folder| !folder.ends_with(name));
        // A homebrew mode that also takes a stock mode's books does not stand in for that mode.
        if !self.folders.has_installation && mode::STOCK_MODES.contains(&name) {
            folders.retain(|folder| folder.ends_with(name));
        }
        folders
    }

    /// `None` unless the folder holds a game mode that allows `name`.
    fn read_mode(&mut self, folder: &Path, name: &str) -> Option<GameMode> {
        let settings = self.read_mode_file(&[folder.to_owned()], "miscinfo.lst")?;
        let mut mode = GameMode::new(folder.file_name()?.to_string_lossy().into_owned(), settings);
        if !mode.allowed.iter().any(|own| own == name) {
            return None;
        }
        let mut folders = vec![folder.to_owned(), folder.with_file_name("default")];
        folders.extend(self.roots.iter().map(|root| root.join("system/gameModes/default")));
        mode.code_controls = self.read_mode_file(&folders, "codeControl.lst");
        let mut linked = vec![Arc::clone(&mode.settings)];
        linked.extend(mode.code_controls.clone());
        for name in ["level.lst", "rules.lst"] {
            linked.extend(self.read_mode_file(&[folder.to_owned()], name));
        }
        let point_buy = self.read_mode_file(&folders, "pointbuymethods.lst");
        linked.extend(point_buy.or_else(|| self.read_mode_file(&folders, "pointbuymethods_system.lst")));
        for name in mode::FILES_WITH_DEFAULTS {
            let Some(file) = self.read_mode_file(&folders, name) else { continue };
            if name == "migration.lst" {
                mode.migrations = Migration::all_in(&file);
            }
            let objects = mode::object_files(&file);
            if objects.is_empty() {
                linked.push(file);
            }
            linked.extend(objects.into_iter().map(Arc::new));
        }
        for file in linked {
            let (path, kind) = (file.source.path.clone(), file.kind);
            mode.files.push(Listed { path: path.clone(), kind, by: None });
            self.files.insert((path, kind), file);
        }
        Some(mode)
    }

    /// From the first of the folders that has it.
    fn read_mode_file(&mut self, folders: &[PathBuf], name: &str) -> Option<Arc<File>> {
        let path = folders.iter().find_map(|folder| self.job.workspace.find_file(folder, name))?;
        self.read([(path.as_path(), FileKind::GameMode)]);
        self.file(&path, FileKind::GameMode).cloned()
    }
}

fn included_paths(campaign: &Campaign) -> impl DoubleEndedIterator<Item = &PathBuf> {
    campaign
        .entries
        .iter()
        .filter(|entry| entry.kind == FileKind::Campaign)
        .filter_map(|entry| entry.path.as_ref())
}
