//! Follows the names from a game index to every file of its projects.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Caseless, Cause, Findings, Place, Quoted, Rule, Severity, suggest};
use crate::format::reading::read_lowered;
use crate::format::{Found, Job};
use crate::formats::pokegame::ir::{Contents, Event, EventFile, Field, File, IndexEntry};
use crate::formats::pokegame::load::recognise;
use crate::formats::pokegame::syntax::keywords::Kind;
use crate::formats::pokegame::{INDEX_FILE, TEXT, lower};
use crate::ir::Text;
use crate::source::{EntryKind, Span, Workspace, paths};

/// How far above a file its project and game index are looked for.
const MAX_FOLDERS_UP: usize = 4;

pub(crate) static SHARED_PROJECT_FOLDER: Rule = Rule {
    name: "shared-project-folder",
    severity: Severity::Error,
    summary: "Two projects have one folder.",
    why: "Each project needs its own `PROJECTDIR`.",
    bad: &[(
        "corpus/pokegame/gameindex.txt, from line 2",
        "INDEXCOUNT=2\nINDEX=1\nNAME=A\nDESCRIPTION=a\nCREATOR=a\nPROJECTDIR=reed\nPROJECTDATA=project.txt\nURL=a\nEND INDEX\nINDEX=2\nNAME=B\nDESCRIPTION=b\nCREATOR=b\nPROJECTDIR=REED\nPROJECTDATA=project.txt\nURL=b\nEND INDEX",
    )],
    good: &[("corpus/pokegame/gameindex.txt, from line 2", "INDEXCOUNT=1")],
};

pub(crate) static MISSING_GAME_FILE: Rule = Rule {
    name: "missing-game-file",
    severity: Severity::Error,
    summary: "A file or folder that a Pokégame project names does not exist.",
    why: "Paths start from the project's folder, in any letter case and with either slash. It is a warning \
          for the player's `sprites.bmp`, and a note in a file that is checked without its project.",
    bad: &[("corpus/pokegame/reed/hut.map, from line 4", "MAPARRAY=hut.ar")],
    good: &[("corpus/pokegame/reed/hut.map, from line 4", "MAPARRAY=.\\HUT.ARR")],
};

pub(crate) static PATH_LEAVES_PROJECT: Rule = Rule {
    name: "path-leaves-project",
    severity: Severity::Error,
    summary: "A path is absolute, or climbs out of the project.",
    why: "The game would not run on another machine. lorec does not follow it.",
    bad: &[("corpus/pokegame/reed/hut.arr, from line 3", "TILES=C:\\art\\tiles.bmp")],
    good: &[("corpus/pokegame/reed/hut.arr, from line 3", "TILES=tiles.bmp")],
};

pub(crate) static WRONG_KIND_OF_FILE: Rule = Rule {
    name: "wrong-kind-of-file",
    severity: Severity::Error,
    summary: "A key names another kind of file than it needs.",
    why: "Map files and map arrays both open with `BEGIN MAP`, and are easily confused.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 33", "TELEPMAP=hut.arr")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 33", "TELEPMAP=hut.map")],
};

/// The files that share one project folder.
#[derive(Default)]
pub(crate) struct GameFiles {
    pub folder: PathBuf,
    pub index_folder: Option<PathBuf>,
    pub project: Option<PathBuf>,
    /// In the order that they were found, each with whether the start or some teleport leads there.
    pub maps: Vec<(PathBuf, bool)>,
    /// Every text file, once.
    pub files: BTreeMap<PathBuf, Arc<File>>,
    /// Where each name in a file led.
    pub paths: HashMap<Text, Option<PathBuf>>,
    /// Every name of a text file led to one.
    pub is_complete: bool,
    /// One file without its project, whose names cannot be expected to lead anywhere.
    is_lone: bool,
}

pub(crate) struct GameIndex {
    pub file: Arc<File>,
    /// For each entry, the project index that it names.
    pub projects: Vec<Option<Arc<File>>>,
    games: Range<usize>,
}

#[derive(Default)]
pub(super) struct AllFiles {
    pub games: Vec<GameFiles>,
    pub indexes: BTreeMap<PathBuf, GameIndex>,
    /// What the inputs are, or lead to. The rest was read as context.
    pub reported: BTreeMap<PathBuf, Arc<File>>,
    pub findings: Findings,
}

struct Loader<'a> {
    workspace: &'a Workspace<'a>,
    files: HashMap<PathBuf, Option<Arc<File>>>,
    all: AllFiles,
}

pub(super) fn read_all(job: &Job) -> AllFiles {
    let mut loader = Loader { workspace: job.workspace, files: HashMap::default(), all: AllFiles::default() };
    let mut inputs: Vec<_> =
        job.inputs.iter().filter_map(|input| Some((Kind::named(input.kind)?, input))).collect();
    // What names a file decides its kind, so those that name others come first.
    inputs.sort_by_key(|(kind, _)| *kind as u8);
    let mut whole_games = HashSet::default();
    for (kind, input) in inputs {
        if input.found == Found::Forced {
            loader.read(&input.path, kind);
        }
        if kind == Kind::GameIndex {
            whole_games.extend(loader.game_index(&input.path));
        } else {
            let game = loader.member(&input.path, kind);
            if kind == Kind::Project {
                whole_games.insert(game);
            }
        }
        if let Some(file) = loader.read(&input.path, kind) {
            loader.all.reported.insert(input.path.clone(), file);
        }
    }
    let mut all = loader.all;
    for (position, game) in all.games.iter().enumerate() {
        if whole_games.contains(&position) {
            all.reported.extend(game.files.clone());
        }
    }
    all
}

impl Loader<'_> {
    fn read(&mut self, path: &Path, kind: Kind) -> Option<Arc<File>> {
        let findings = &mut self.all.findings;
        let read = || {
            read_lowered(self.workspace, path, TEXT, kind, findings, |source, findings| {
                lower::lower(source, kind, findings)
            })
        };
        self.files.entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// Loads the games that an index lists, and gives their positions.
    fn game_index(&mut self, path: &Path) -> Range<usize> {
        if let Some(index) = self.all.indexes.get(path) {
            return index.games.clone();
        }
        let Some(file) = self.read(path, Kind::GameIndex) else { return 0..0 };
        let Contents::GameIndex(entries) = &file.contents else { return 0..0 };
        let first_game = self.all.games.len();
        let mut outside = GameFiles { folder: file.source.folder().to_owned(), ..GameFiles::default() };
        outside.is_lone = self
            .workspace
            .list(&outside.folder)
            .is_ok_and(|listing| listing.entries.iter().all(|entry| entry.kind == EntryKind::File));
        let mut folders = HashMap::default();
        let mut projects = Vec::new();
        for entry in entries {
            projects.push(self.listed_game(&mut outside, &file, entry, &mut folders));
        }
        let games = first_game..self.all.games.len();
        self.all.indexes.insert(path.to_owned(), GameIndex { file, projects, games: games.clone() });
        games
    }

    /// Loads one entry's game, and gives its project index. `folders` are those of the entries before it.
    fn listed_game(
        &mut self,
        outside: &mut GameFiles,
        index: &File,
        entry: &IndexEntry,
        folders: &mut HashMap<PathBuf, Span>,
    ) -> Option<Arc<File>> {
        let folder = self.follow(outside, index, &entry.folder, EntryKind::Folder)?;
        if let Some(first) = folders.insert(folder.clone(), entry.folder.span) {
            let message = format!("another project has the folder {}", Quoted(entry.folder.text()));
            self.all
                .findings
                .add(&SHARED_PROJECT_FOLDER, Place::new(&index.source, entry.folder.span), message)
                .with_related(Place::new(&index.source, first), "this one");
            return None;
        }
        let index_folder = Some(outside.folder.clone());
        let mut game = GameFiles { folder, index_folder, is_complete: true, ..GameFiles::default() };
        let project = self.open(&mut game, index, &entry.project, Kind::Project);
        if let Some(project) = &project {
            self.add(&mut game, Arc::clone(project), true);
        }
        self.all.games.push(game);
        project
    }

    /// Loads a file within the project that it belongs to, and gives that project.
    fn member(&mut self, path: &Path, kind: Kind) -> usize {
        let folders = || path.ancestors().skip(1).take(MAX_FOLDERS_UP);
        if let Some(index) = folders().find_map(|folder| self.workspace.find_file(folder, INDEX_FILE)) {
            self.game_index(&index);
        }
        let holders = self.all.games.iter().enumerate().filter(|(_, game)| path.starts_with(&game.folder));
        let known =
            holders.max_by_key(|(_, game)| (game.files.contains_key(path), game.folder.as_os_str().len()));
        let at = known.map(|(at, _)| at);
        let mut game = match at.and_then(|at| self.all.games.get_mut(at)) {
            Some(game) => std::mem::take(game),
            None => self.game_without_index(path, kind),
        };
        if !game.files.contains_key(path)
            && let Some(file) = self.read(path, kind)
        {
            self.add(&mut game, file, false);
        }
        match at.and_then(|at| self.all.games.get_mut(at)) {
            Some(slot) => *slot = game,
            None => self.all.games.push(game),
        }
        at.unwrap_or(self.all.games.len() - 1)
    }

    fn game_without_index(&mut self, path: &Path, kind: Kind) -> GameFiles {
        let neighbours = |folder: &Path| -> Vec<(PathBuf, Kind)> {
            let Ok(listing) = self.workspace.list(folder) else { return Vec::new() };
            let known =
                |path: PathBuf| recognise::sure_kind_of(self.workspace, &path).map(|kind| (path, kind));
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
        let mut game = GameFiles { folder, is_complete: true, is_lone, ..GameFiles::default() };
        if let Some(file) = project.and_then(|project| self.read(&project, Kind::Project)) {
            self.add(&mut game, file, true);
        }
        game
    }

    /// Adds a file and all that it leads to.
    fn add(&mut self, game: &mut GameFiles, first: Arc<File>, is_linked: bool) {
        let mut pending = std::collections::VecDeque::from([first]);
        while let Some(file) = pending.pop_front() {
            if game.files.insert(file.source.path.clone(), Arc::clone(&file)).is_some() {
                continue;
            }
            match &file.contents {
                Contents::GameIndex(_) => {}
                Contents::Project(project) => {
                    game.project.get_or_insert_with(|| file.source.path.clone());
                    pending.extend(self.open(game, &file, &project.start.map, Kind::Map));
                }
                Contents::Map(map) => {
                    pending.extend(self.open(game, &file, &map.array, Kind::MapArray));
                    pending.extend(self.open(game, &file, &map.events, Kind::Events));
                    game.maps.push((file.source.path.clone(), is_linked));
                }
                Contents::MapArray(array) => {
                    self.follow(game, &file, &array.image, EntryKind::File);
                }
                Contents::Events(EventFile { images, events }) => {
                    for image in images {
                        self.follow(game, &file, image, EntryKind::File);
                    }
                    for to in events.iter().flat_map(Event::teleports) {
                        pending.extend(self.open(game, &file, &to.map, Kind::Map));
                    }
                }
            }
        }
    }

    fn open(
        &mut self,
        game: &mut GameFiles,
        from: &File,
        name: &Field<Text>,
        kind: Kind,
    ) -> Option<Arc<File>> {
        let mut file = None;
        if let Some(path) = self.follow(game, from, name, EntryKind::File) {
            if let Some(other) = self.other_kind(&path, kind) {
                let message = format!("{} is {other}, not {}", Quoted(name.text()), kind.title());
                self.all.findings.add(&WRONG_KIND_OF_FILE, Place::new(&from.source, name.span), message);
            } else {
                file = self.read(&path, kind);
            }
        }
        game.is_complete &= file.is_some();
        file
    }

    /// What a file is, if it is plainly not of the kind that is wanted.
    fn other_kind(&self, path: &Path, wanted: Kind) -> Option<&'static str> {
        let found = match self.files.get(path) {
            Some(known) => known.as_ref().map(|file| file.kind),
            None => recognise::sure_kind_of(self.workspace, path),
        };
        match found {
            Some(kind) if kind != wanted => Some(kind.title()),
            None if self.workspace.files.read(path, 2).is_ok_and(|start| start == b"BM") => Some("a bitmap"),
            _ => None,
        }
    }

    fn follow(
        &mut self,
        game: &mut GameFiles,
        from: &File,
        name: &Field<Text>,
        kind: EntryKind,
    ) -> Option<PathBuf> {
        let (written, place) =
            (name.get().filter(|name| !name.is_empty())?, Place::new(&from.source, name.span));
        if leaves_folder(written) {
            let message = format!("{} leads out of the project, so it is not followed", Quoted(written));
            self.all.findings.add(&PATH_LEAVES_PROJECT, place, message);
            return None;
        }
        let find = || self.workspace.find(&game.folder, written, kind);
        if let Some(path) = game.paths.entry(written.clone()).or_insert_with(find) {
            return Some(path.clone());
        }
        if game.is_lone {
            let message = format!("{} is not here; the rest of the project was not checked", Quoted(written));
            self.all.findings.add(&MISSING_GAME_FILE, place, message).with_severity(Severity::Note);
        } else {
            let listing = self.workspace.list(&game.folder).ok();
            let names =
                listing.iter().flat_map(|listing| &listing.entries).filter_map(|entry| entry.name.to_str());
            let bare = written.rsplit(['/', '\\']).next().unwrap_or_default();
            let is_in_folder = self.workspace.find(&game.folder, bare, kind).is_some();
            let beside = self.workspace.find(from.source.folder(), written, kind);
            let beside = beside.map(|path| paths::relative(&game.folder, &path));
            let near = match &beside {
                Some(path) => Some(path.as_str()),
                None if is_in_folder => Some(bare),
                None => suggest::closest_file(written, names),
            };
            let advice = near.map(|near| format!("; did you mean {}?", Quoted(near))).unwrap_or_default();
            let missing = self.all.findings.add(
                &MISSING_GAME_FILE,
                place,
                format!("{} does not exist{advice}", Quoted(written)),
            );
            let within = vec![Caseless(game.folder.to_string_lossy().into_owned())];
            missing.with_cause(Cause::Name { kind: "file", within, name: Caseless(written.to_string()) });
            if beside.is_some() {
                missing.with_help("a path starts at the project's folder, and not at the file that holds it");
            }
            if let Some(near) = near {
                missing.with_guess(name.span, near);
            } else if kind == EntryKind::File && !written.contains('.') {
                missing.with_help("give the name of a file, with its extension");
            }
        }
        None
    }
}

fn leaves_folder(written: &str) -> bool {
    if written.starts_with(['/', '\\']) || written.as_bytes().get(1) == Some(&b':') {
        return true;
    }
    let mut depth = 0;
    for part in written.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if depth == 0 => return true,
            ".." => depth -= 1,
            _ => depth += 1,
        }
    }
    false
}
