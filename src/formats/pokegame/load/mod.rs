//! Reads, links and checks the inputs, with the projects that they belong to.

pub(super) mod bitmap;
pub(super) mod files;
mod model;
pub(super) mod recognise;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::diagnostic::{Findings, Quoted, Severity};
use crate::format::Job;
use crate::formats::pokegame::ir::File;
use crate::formats::pokegame::link::symbols::Symbols;
use crate::formats::pokegame::link::{self, Area, Game};
use crate::formats::pokegame::load::files::{AllFiles, GameIndex};
use crate::formats::pokegame::rules;
use crate::source::Source;

/// Every game that the inputs belong to.
pub(crate) struct World {
    pub games: Vec<Game>,
    indexes: Vec<GameIndex>,
    /// What the inputs are, or lead to, sorted by path. The rest was read as context.
    reported: Vec<Arc<File>>,
    /// The sources of `reported`.
    checked: Vec<Arc<Source>>,
    context: Vec<PathBuf>,
    /// The input, if there is only one.
    only_input: Option<PathBuf>,
    /// The names of the files that have errors, and were read only as context.
    faulty_context: BTreeSet<String>,
    symbols: OnceLock<Symbols>,
}

pub(crate) fn load(job: &Job) -> (World, Findings) {
    let AllFiles { games, indexes, reported, mut findings } = files::read_all(job);
    let games: Vec<Game> = games.into_iter().map(|files| link::link(files, job.workspace)).collect();
    let mut context = Vec::new();
    for game in &games {
        rules::check(game, &mut findings);
        if let Some(project) = &game.project_file
            && !reported.contains_key(&project.source.path)
        {
            context.push(project.source.path.clone());
        }
    }
    let faulty_context = drop_findings_about_context(&mut findings, &reported);
    let world = World {
        games,
        indexes: indexes.into_values().collect(),
        checked: reported.values().map(|file| Arc::clone(&file.source)).collect(),
        reported: reported.into_values().collect(),
        context,
        only_input: if let [only] = &job.inputs[..] { Some(only.path.clone()) } else { None },
        faulty_context,
        symbols: OnceLock::new(),
    };
    (world, findings)
}

/// Gives the names of the files whose errors were dropped.
fn drop_findings_about_context(
    findings: &mut Findings,
    reported: &BTreeMap<PathBuf, Arc<File>>,
) -> BTreeSet<String> {
    let mut faulty = BTreeSet::new();
    findings.retain(|found| {
        let source = &found.place.source;
        // A file that cannot be read is in no list, and is reported wherever it is.
        let is_reported = reported.contains_key(&source.path) || source.text.is_empty();
        if !is_reported && found.severity == Severity::Error {
            faulty.insert(source.name.clone());
        }
        is_reported
    });
    faulty
}

impl World {
    fn reported_file(&self, path: &Path) -> Option<&File> {
        let position = self.reported.binary_search_by(|file| file.source.path.as_path().cmp(path)).ok()?;
        self.reported.get(position).map(Arc::as_ref)
    }

    fn areas(&self) -> impl Iterator<Item = (&Game, &Area)> {
        self.games.iter().flat_map(|game| game.areas.iter().map(move |area| (game, area)))
    }

    /// The maps that the inputs are, or lead to.
    pub fn reported_areas(&self) -> impl Iterator<Item = (&Game, &Area)> {
        self.areas().filter(|(_, area)| self.reported_file(&area.file.source.path).is_some())
    }

    /// The map that was named, or that uses the file that was named, or else the first project's start.
    pub fn chosen_area(&self) -> Option<(&Game, &Area)> {
        if let Some(path) = &self.only_input {
            for (game, area) in self.areas() {
                if area.files().any(|file| file.source.path == *path) {
                    return Some((game, area));
                }
            }
        }
        self.reported_areas().next()
    }

    /// For a command that uses more of a project than was named: a line for each of those files with errors.
    pub fn context_warnings(&self) -> Vec<String> {
        let warning =
            |name: &String| format!("{} has errors, which `lorec check` lists for it", Quoted(name));
        self.faulty_context.iter().map(warning).collect()
    }
}
