//! Every file that a run has read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::options::Options;
use super::{Campaign, GameMode, Unit};
use crate::diagnostic::{Findings, Reporter};
use crate::format::Job;
use crate::format::reading::read_lowered;
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::link::LinkedFile;
use crate::formats::pcgen::lower::lower;
use crate::formats::pcgen::print::TEXT;
use crate::source::{EntryKind, paths};

pub(crate) const MAX_INCLUDE_DEPTH: usize = 64;
/// How far above a file its campaign is looked for, before the whole of PCGen's data is.
const NEARBY_LEVELS: usize = 3;

pub(crate) struct Library<'a> {
    pub job: &'a Job<'a>,
    /// The folders that hold a `data` or a `system`.
    pub roots: Vec<PathBuf>,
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
        let workspace = job.workspace;
        let is_folder =
            |path: PathBuf| workspace.files.kind(&path).is_ok_and(|kind| kind == EntryKind::Folder);
        let folders: BTreeSet<&Path> =
            job.inputs.iter().flat_map(|input| input.path.ancestors().skip(1)).collect();
        let mut roots: Vec<PathBuf> = folders
            .iter()
            .rev()
            .filter(|folder| is_folder(folder.join("system/gameModes")))
            .map(|folder| folder.to_path_buf())
            .collect();
        let given = job.options.get::<Options>().root.as_ref().map(|root| workspace.locate(root));
        roots.extend(given.filter(|given| !roots.contains(given)).into_iter().collect::<Vec<_>>());
        Self {
            job,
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

    /// Read only when a name is missing, to say which book has it.
    pub fn whole_game_mode(&mut self, unit: &Unit) -> Unit {
        let others = self.catalog();
        let everything = self.union(&[], unit.mode.clone(), &others);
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
                    Arc::new(Campaign::new(Arc::clone(file), self.job.workspace, &self.roots, &mut reporter)),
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
            let folders = self
                .roots
                .iter()
                .flat_map(|root| ["data", "vendordata", "homebrewdata"].map(|name| root.join(name)));
            let below = folders.flat_map(|folder| self.job.workspace.files_below(&folder, &mut |_, _| {}));
            let paths: BTreeSet<PathBuf> = below.filter(|path| paths::has_extension(path, "pcc")).collect();
            self.catalog = Some(self.read_campaigns(&Vec::from_iter(paths)));
        }
        self.catalog.clone().unwrap_or_default()
    }

    /// The folder of that name, or else the first that allows it.
    pub fn game_mode(&mut self, name: &str) -> Option<Arc<GameMode>> {
        if let Some(known) = self.modes.get(name) {
            return known.clone();
        }
        let parents: Vec<PathBuf> = self.roots.iter().map(|root| root.join("system/gameModes")).collect();
        let listings =
            parents.iter().filter_map(|parent| Some((parent, self.job.workspace.list(parent).ok()?)));
        let mut folders: Vec<PathBuf> = listings
            .flat_map(|(parent, listing)| {
                listing.entries.iter().map(|entry| parent.join(&entry.name)).collect::<Vec<_>>()
            })
            .collect();
        folders.sort_by_key(|folder| !folder.ends_with(name));
        let found = folders
            .iter()
            .filter_map(|folder| self.read_mode(folder))
            .find(|mode| mode.allowed.iter().any(|own| own == name))
            .map(Arc::new);
        self.modes.insert(name.to_owned(), found.clone());
        found
    }

    fn read_mode(&mut self, folder: &Path) -> Option<GameMode> {
        let mut read = |name| {
            let path = self.job.workspace.find_file(folder, name)?;
            self.read([(path.as_path(), FileKind::GameMode)]);
            self.file(&path, FileKind::GameMode).cloned()
        };
        let (settings, code_controls) = (read("miscinfo.lst")?, read("codeControl.lst"));
        Some(GameMode::new(folder.file_name()?.to_string_lossy().into_owned(), settings, code_controls))
    }
}

fn included_paths(campaign: &Campaign) -> impl DoubleEndedIterator<Item = &PathBuf> {
    campaign
        .entries
        .iter()
        .filter(|entry| entry.kind == FileKind::Campaign)
        .filter_map(|entry| entry.path.as_ref())
}
