//! Follows the names from a game index to every file of its projects.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::ir::{Destination, Event, EventFile, Field, Map, MapArray, Project};
use super::keywords::Kind;
use super::lower::{self, Contents, File};
use super::recognise::{self, Evidence};
use super::rules::*;
use super::{INDEX_FILE, TEXT};
use crate::diagnostic::{Findings, Place, Quoted, Severity, suggest};
use crate::format::reading::read_lowered;
use crate::format::{Found, Job};
use crate::ir::Text;
use crate::source::{EntryKind, Workspace, paths};

/// How far above a file its project and game index are looked for.
const MAX_FOLDERS_UP: usize = 4;

/// A map file, with the two files that it names.
pub(crate) struct Area {
    pub file: Arc<File>,
    pub array_file: Option<Arc<File>>,
    pub event_file: Option<Arc<File>>,
    /// The start or some teleport leads here.
    pub is_linked: bool,
}

/// The files that share one project folder.
#[derive(Default)]
pub(crate) struct Game {
    pub folder: PathBuf,
    pub index_folder: Option<PathBuf>,
    pub project_file: Option<Arc<File>>,
    pub areas: Vec<Area>,
    area_by_path: HashMap<PathBuf, usize>,
    /// Every text file, once.
    pub files: BTreeMap<PathBuf, Arc<File>>,
    /// Where each name in a file led.
    targets: HashMap<Text, PathBuf>,
    /// Every name led to a file.
    pub is_complete: bool,
    /// One file without its project, whose names cannot be expected to lead anywhere.
    is_lone: bool,
}

impl Area {
    pub fn map(&self) -> Option<&Map> {
        if let Contents::Map(map) = &self.file.contents { Some(map) } else { None }
    }

    pub fn array(&self) -> Option<&MapArray> {
        if let Contents::MapArray(array) = &self.array_file.as_ref()?.contents { Some(array) } else { None }
    }

    pub fn event_list(&self) -> Option<&EventFile> {
        if let Contents::Events(events) = &self.event_file.as_ref()?.contents { Some(events) } else { None }
    }

    pub fn events(&self) -> &[Event] {
        self.event_list().map_or(&[], |file| &file.events)
    }
}

impl Game {
    pub fn project(&self) -> Option<&Project> {
        if let Contents::Project(project) = &self.project_file.as_ref()?.contents {
            Some(project)
        } else {
            None
        }
    }

    pub fn target(&self, name: &Field<Text>) -> Option<&Path> {
        self.targets.get(name.get()?).map(PathBuf::as_path)
    }

    pub fn area_at(&self, path: &Path) -> Option<usize> {
        self.area_by_path.get(path).copied()
    }

    pub fn area_of(&self, to: &Destination) -> Option<usize> {
        self.area_at(self.target(&to.map)?)
    }

    /// As the project's own files would name it.
    pub fn name_of(&self, file: &File) -> String {
        paths::relative(&self.folder, &file.source.path)
    }
}

#[derive(Default)]
pub(crate) struct World {
    pub games: Vec<Game>,
    /// What the inputs are, or lead to. The rest was read as context.
    pub reported: BTreeMap<PathBuf, Arc<File>>,
    pub findings: Findings,
}

struct Loader<'a> {
    workspace: &'a Workspace<'a>,
    files: HashMap<PathBuf, Option<Arc<File>>>,
    /// The games that each game index lists.
    indexes: HashMap<PathBuf, Vec<usize>>,
    world: World,
}

pub(crate) fn load(job: &Job) -> World {
    let mut loader = Loader {
        workspace: job.workspace,
        files: HashMap::default(),
        indexes: HashMap::default(),
        world: World::default(),
    };
    let mut inputs: Vec<_> =
        job.inputs.iter().filter_map(|input| Some((Kind::named(input.kind)?, input))).collect();
    // What names a file decides its kind, so those that name others come first.
    inputs.sort_by_key(|(kind, _)| *kind as u8);
    let mut wholes = HashSet::default();
    for (kind, input) in inputs {
        if input.found == Found::Forced {
            loader.read(&input.path, kind);
        }
        match kind {
            Kind::GameIndex => wholes.extend(loader.game_index(&input.path)),
            Kind::Project => _ = wholes.insert(loader.member(&input.path, kind)),
            _ => _ = loader.member(&input.path, kind),
        }
        let file = loader.read(&input.path, kind);
        loader.world.reported.extend(file.map(|file| (input.path.clone(), file)));
    }
    let World { games, reported, .. } = &mut loader.world;
    reported
        .extend(wholes.into_iter().filter_map(|game| games.get(game)).flat_map(|game| game.files.clone()));
    loader.world
}

impl Loader<'_> {
    fn read(&mut self, path: &Path, kind: Kind) -> Option<Arc<File>> {
        let findings = &mut self.world.findings;
        let read = || {
            read_lowered(self.workspace, path, TEXT, kind, findings, |source, findings| {
                lower::lower(source, kind, findings)
            })
        };
        self.files.entry(path.to_owned()).or_insert_with(read).clone()
    }

    fn game_index(&mut self, path: &Path) -> Vec<usize> {
        if let Some(games) = self.indexes.get(path) {
            return games.clone();
        }
        let (file, first) = (self.read(path, Kind::GameIndex), self.world.games.len());
        let Some((file, Contents::GameIndex(entries))) = file.as_ref().map(|file| (file, &file.contents))
        else {
            return Vec::new();
        };
        let outside = &mut Game { folder: file.source.folder().to_owned(), ..Game::default() };
        outside.is_lone = self
            .workspace
            .list(&outside.folder)
            .is_ok_and(|listing| listing.entries.iter().all(|entry| entry.kind == EntryKind::File));
        let mut seen = HashMap::default();
        for entry in entries {
            let Some(folder) = self.follow(outside, file, &entry.folder, EntryKind::Folder) else { continue };
            if let Some(first) = seen.insert(folder.clone(), entry.folder.span) {
                let message = format!("another project has the folder {}", Quoted(entry.folder.text()));
                self.world
                    .findings
                    .add(&SHARED_PROJECT_FOLDER, Place::new(&file.source, entry.folder.span), message)
                    .with_related(Place::new(&file.source, first), "this one");
                continue;
            }
            let mut game = Game {
                folder,
                index_folder: Some(outside.folder.clone()),
                is_complete: true,
                ..Game::default()
            };
            let project = self.open(&mut game, file, &entry.project, Kind::Project);
            project.into_iter().for_each(|project| self.add(&mut game, project, true));
            self.world.games.push(game);
        }
        self.indexes.entry(path.to_owned()).or_insert((first..self.world.games.len()).collect()).clone()
    }

    /// Loads a file within the project that it belongs to, and gives that project.
    fn member(&mut self, path: &Path, kind: Kind) -> usize {
        let folders = || path.ancestors().skip(1).take(MAX_FOLDERS_UP);
        if let Some(index) = folders().find_map(|folder| self.workspace.find_file(folder, INDEX_FILE)) {
            self.game_index(&index);
        }
        let holders = self.world.games.iter().enumerate().filter(|(_, game)| path.starts_with(&game.folder));
        let known =
            holders.max_by_key(|(_, game)| (game.files.contains_key(path), game.folder.as_os_str().len()));
        let at = known.map(|(at, _)| at);
        let mut game = match at.and_then(|at| self.world.games.get_mut(at)) {
            Some(game) => std::mem::take(game),
            None => self.game_without_index(path, kind),
        };
        if !game.files.contains_key(path) {
            self.read(path, kind).into_iter().for_each(|file| self.add(&mut game, file, false));
        }
        match at.and_then(|at| self.world.games.get_mut(at)) {
            Some(slot) => *slot = game,
            None => self.world.games.push(game),
        }
        at.unwrap_or(self.world.games.len() - 1)
    }

    fn game_without_index(&mut self, path: &Path, kind: Kind) -> Game {
        let neighbours = |folder: &Path| -> Vec<(PathBuf, Kind)> {
            let Ok(listing) = self.workspace.list(folder) else { return Vec::new() };
            let known = |path: PathBuf| match recognise::kind_of(self.workspace, &path)? {
                (kind, Evidence::Strong) => Some((path, kind)),
                _ => None,
            };
            listing.file_names().filter_map(|name| known(folder.join(name))).collect()
        };
        let own_folder = path.parent().unwrap_or(path);
        let project_in = |folder| neighbours(folder).into_iter().find(|(_, kind)| *kind == Kind::Project);
        let project = match kind {
            Kind::Project => Some(path.to_owned()),
            _ => own_folder.ancestors().take(2).find_map(project_in).map(|(path, _)| path),
        };
        let folder = project.as_deref().and_then(Path::parent).unwrap_or(own_folder).to_owned();
        let has_company = self.workspace.list(&folder).is_ok_and(|listing| {
            listing.entries.iter().any(|entry| entry.kind != EntryKind::File) && kind == Kind::Project
        });
        let is_lone = !has_company && neighbours(&folder).iter().all(|(other, _)| other == path);
        let mut game = Game { folder, is_complete: true, is_lone, ..Game::default() };
        if let Some(file) = project.and_then(|project| self.read(&project, Kind::Project)) {
            self.add(&mut game, file, true);
        }
        game
    }

    /// Adds a file and all that it leads to.
    fn add(&mut self, game: &mut Game, first: Arc<File>, is_linked: bool) {
        let mut pending = std::collections::VecDeque::from([first]);
        while let Some(file) = pending.pop_front() {
            if game.files.insert(file.source.path.clone(), Arc::clone(&file)).is_some() {
                continue;
            }
            match &file.contents {
                Contents::GameIndex(_) => {}
                Contents::Project(project) => {
                    game.project_file.get_or_insert_with(|| Arc::clone(&file));
                    pending.extend(self.open(game, &file, &project.start.map, Kind::Map));
                }
                Contents::Map(map) => {
                    let array_file = self.open(game, &file, &map.array, Kind::MapArray);
                    let event_file = self.open(game, &file, &map.events, Kind::Events);
                    pending.extend(array_file.iter().chain(&event_file).cloned());
                    game.area_by_path.insert(file.source.path.clone(), game.areas.len());
                    game.areas.push(Area { file: Arc::clone(&file), array_file, event_file, is_linked });
                }
                Contents::MapArray(array) => _ = self.follow(game, &file, &array.image, EntryKind::File),
                Contents::Events(EventFile { images, events }) => {
                    images.iter().for_each(|image| _ = self.follow(game, &file, image, EntryKind::File));
                    for to in events.iter().flat_map(Event::teleports) {
                        pending.extend(self.open(game, &file, &to.map, Kind::Map));
                    }
                }
            }
        }
    }

    fn open(&mut self, game: &mut Game, from: &File, name: &Field<Text>, kind: Kind) -> Option<Arc<File>> {
        let file = self.follow(game, from, name, EntryKind::File).and_then(|path| {
            let found = match self.files.get(&path) {
                Some(known) => known.as_ref().map(|file| file.kind),
                None => recognise::kind_of(self.workspace, &path)
                    .filter(|found| found.1 == Evidence::Strong)
                    .map(|found| found.0),
            };
            let is_bitmap =
                found.is_none() && self.workspace.files.read(&path, 2).is_ok_and(|start| start == b"BM");
            let wrong =
                found.filter(|&found| found != kind).map(Kind::title).or(is_bitmap.then_some("a bitmap"));
            let Some(wrong) = wrong else { return self.read(&path, kind) };
            let message = format!("{} is {wrong}, not {}", Quoted(name.text()), kind.title());
            self.world.findings.add(&WRONG_KIND_OF_FILE, Place::new(&from.source, name.span), message);
            None
        });
        game.is_complete &= file.is_some();
        file
    }

    fn follow(
        &mut self,
        game: &mut Game,
        from: &File,
        name: &Field<Text>,
        kind: EntryKind,
    ) -> Option<PathBuf> {
        let (written, place) =
            (name.get().filter(|name| !name.is_empty())?, Place::new(&from.source, name.span));
        if leaves_folder(written) {
            let message = format!("{} leads out of the project, so it is not followed", Quoted(written));
            self.world.findings.add(&PATH_LEAVES_PROJECT, place, message);
            return None;
        }
        let found = self.workspace.find(&game.folder, written, kind);
        if let Some(path) = &found {
            game.targets.insert(written.clone(), path.clone());
        } else if game.is_lone {
            let message = format!("{} is not here; the rest of the project was not checked", Quoted(written));
            self.world.findings.add(&MISSING_GAME_FILE, place, message).with_severity(Severity::Note);
        } else {
            let listing = self.workspace.list(&game.folder).ok();
            let names =
                listing.iter().flat_map(|listing| &listing.entries).filter_map(|entry| entry.name.to_str());
            let near = suggest::closest_file(written, names);
            let advice = near.map(|near| format!("; did you mean {}?", Quoted(near))).unwrap_or_default();
            let missing = self.world.findings.add(
                &MISSING_GAME_FILE,
                place,
                format!("{} does not exist{advice}", Quoted(written)),
            );
            near.into_iter().for_each(|near| _ = missing.with_guess(name.span, near));
        }
        found
    }
}

fn leaves_folder(written: &str) -> bool {
    let mut depth = 0_usize;
    let climbs_out = |part: &str| match part {
        ".." => depth.checked_sub(1).map(|up| depth = up).is_none(),
        _ => {
            depth += usize::from(!matches!(part, "" | "."));
            false
        }
    };
    written.starts_with(['/', '\\'])
        || written.as_bytes().get(1) == Some(&b':')
        || written.split(['/', '\\']).any(climbs_out)
}
