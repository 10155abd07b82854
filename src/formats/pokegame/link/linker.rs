//! Fills a game's table of references.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::formats::pokegame::PLAYER_FILE;
use crate::formats::pokegame::ir::{Action, Contents, Destination, Event, Field, Map, Monster};
use crate::formats::pokegame::link::{
    Area, AreaId, Bitmap, BitmapId, FileId, Game, Member, Reference, Target,
};
use crate::formats::pokegame::load::bitmap;
use crate::formats::pokegame::load::files::GameFiles;
use crate::formats::pokegame::syntax::keywords::Kind;
use crate::ir::Text;
use crate::source::{Span, Workspace};

struct Linker<'a> {
    found: &'a GameFiles,
    workspace: &'a Workspace<'a>,
    members: HashMap<&'a Path, &'a Member>,
    area_ids: HashMap<&'a Path, AreaId>,
    bitmap_ids: HashMap<PathBuf, BitmapId>,
    game: Game,
    /// The file and the entity whose references are being added.
    file: FileId,
    entity: Option<usize>,
}

pub(crate) fn link(found: GameFiles, workspace: &Workspace) -> Game {
    let mut files = Vec::new();
    for file in found.files.values() {
        files.push(Member { id: FileId(files.len()), file: Arc::clone(file) });
    }
    let members: HashMap<&Path, &Member> =
        files.iter().map(|file| (file.source.path.as_path(), file)).collect();
    let mut game = Game {
        folder: found.folder.clone(),
        files: files.clone(),
        project_file: found.project.as_deref().and_then(|path| members.get(path).copied().cloned()),
        areas: Vec::new(),
        player: None,
        is_complete: found.is_complete,
        bitmaps: Vec::new(),
        references: Vec::new(),
        file_names: HashMap::default(),
    };
    let mut area_ids = HashMap::default();
    for (path, is_linked) in &found.maps {
        let Some(&file) = members.get(path.as_path()) else { continue };
        let id = AreaId(game.areas.len());
        area_ids.insert(path.as_path(), id);
        game.areas.push(Area {
            id,
            file: file.clone(),
            array_file: None,
            event_file: None,
            is_linked: *is_linked,
        });
    }
    let bitmap_ids = HashMap::default();
    let mut linker = Linker {
        found: &found,
        workspace,
        members,
        area_ids,
        bitmap_ids,
        game,
        file: FileId(0),
        entity: None,
    };
    for file in &files {
        linker.link_file(file);
    }
    linker.link_player();
    linker.game
}

impl<'a> Linker<'a> {
    fn link_file(&mut self, file: &Member) {
        self.file = file.id;
        self.entity = Some(0);
        match &file.contents {
            Contents::GameIndex(_) => {}
            Contents::Project(project) => {
                self.link_destination("start", &project.start);
                if let Some(species) = project.first_species.copied() {
                    self.add("first_species", project.first_species.span, Target::Species(species));
                }
            }
            Contents::Map(map) => self.link_map(&file.source.path, map),
            Contents::MapArray(array) => self.link_bitmap("image", &array.image),
            Contents::Events(list) => {
                self.entity = None;
                for image in &list.images {
                    self.link_bitmap("images", image);
                }
                for (position, event) in list.events.iter().enumerate() {
                    self.entity = Some(position);
                    self.link_event(event);
                }
            }
        }
    }

    fn link_map(&mut self, path: &Path, map: &Map) {
        let array_file = self.text_file(&map.array, Kind::MapArray);
        let event_file = self.text_file(&map.events, Kind::Events);
        self.add_file_name("array", &map.array, Target::Array(array_file.map(|file| file.id)));
        self.add_file_name("events", &map.events, Target::Events(event_file.map(|file| file.id)));
        if let Some(area) = self.area_ids.get(path).and_then(|id| self.game.areas.get_mut(id.0)) {
            area.array_file = array_file.cloned();
            area.event_file = event_file.cloned();
        }
        let mut seen = HashSet::default();
        for table in &map.encounters {
            self.link_species("encounters", table.span, &table.slots, &mut seen);
        }
    }

    fn link_event(&mut self, event: &Event) {
        if let Some(check) = event.present.get() {
            self.add("present", event.present.span, Target::FlagCheck(check.slot));
        }
        if event.image.get().is_some() {
            self.add("image", event.image.span, Target::Image(event.image_index));
        }
        for to in event.teleports() {
            self.link_destination("teleport", to);
        }
        for field in event.items() {
            if let Some(item) = field.copied() {
                self.add("item", field.span, Target::Item(item));
            }
        }
        for field in event.set_fields() {
            if let Some(set) = field.get() {
                self.add("flag", field.span, Target::FlagSet(set.slot));
            }
        }
        if let Action::Trainer { team: field, .. } = &event.action
            && let Some(team) = field.get()
        {
            self.link_species("team", field.span, &team.0, &mut HashSet::default());
        }
    }

    /// Adds each species that is not in `seen` yet. A pair of zeros is only filler.
    fn link_species(
        &mut self,
        field: &'static str,
        span: Span,
        monsters: &[Monster],
        seen: &mut HashSet<i32>,
    ) {
        for monster in monsters {
            if *monster != Monster::default() && seen.insert(monster.species) {
                self.add(field, span, Target::Species(monster.species));
            }
        }
    }

    fn link_destination(&mut self, field: &'static str, to: &Destination) {
        let area = self.path(&to.map).and_then(|path| self.area_ids.get(path).copied());
        self.add_file_name(field, &to.map, Target::Map(area));
    }

    fn link_bitmap(&mut self, field: &'static str, name: &Field<Text>) {
        let bitmap = self.path(name).map(|path| self.bitmap(path));
        self.add_file_name(field, name, Target::Bitmap(bitmap));
    }

    /// The player's sprites lie in the project's folder, or beside the game index.
    fn link_player(&mut self) {
        let beside_index = self.found.index_folder.as_deref().or(self.found.folder.parent());
        for folder in [Some(self.found.folder.as_path()), beside_index].into_iter().flatten() {
            if let Some(path) = self.workspace.find_file(folder, PLAYER_FILE) {
                self.game.player = Some(self.bitmap(&path));
                return;
            }
        }
    }

    fn path(&self, name: &Field<Text>) -> Option<&'a Path> {
        self.found.paths.get(name.get()?)?.as_deref()
    }

    fn text_file(&self, name: &Field<Text>, kind: Kind) -> Option<&'a Member> {
        self.members.get(self.path(name)?).copied().filter(|file| file.kind == kind)
    }

    /// Each bitmap is measured once, however many files name it.
    fn bitmap(&mut self, path: &Path) -> BitmapId {
        if let Some(&known) = self.bitmap_ids.get(path) {
            return known;
        }
        let id = BitmapId(self.game.bitmaps.len());
        let size = bitmap::size(self.workspace, path);
        self.game.bitmaps.push(Bitmap { source: self.workspace.placeholder(path), size });
        self.bitmap_ids.insert(path.to_owned(), id);
        id
    }

    fn add_file_name(&mut self, field: &'static str, name: &Field<Text>, target: Target) {
        if !name.text().is_empty() {
            self.game.file_names.insert((self.file, name.span), self.game.references.len());
            self.add(field, name.span, target);
        }
    }

    fn add(&mut self, field: &'static str, span: Span, target: Target) {
        self.game.references.push(Reference { file: self.file, entity: self.entity, field, span, target });
    }
}
