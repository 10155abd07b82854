//! A game's files with ids, and one table of what each name and number in them stands for.

mod linker;
pub(super) mod symbols;

use std::ops::{Deref, Index};
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use crate::diagnostic::{Quoted, counted, suggest};
use crate::format::Refusal;
use crate::formats::pokegame::ir::{
    Contents, Destination, Event, Field, File, GameItem, Map, MapArray, Project, Slot,
};
use crate::ir::Text;
use crate::source::{Source, Span, paths};
pub(super) use linker::link;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct AreaId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BitmapId(usize);

/// A text file as part of one game. Its names may lead elsewhere in another game that shares it.
#[derive(Clone)]
pub(crate) struct Member {
    pub id: FileId,
    pub file: Arc<File>,
}

impl Deref for Member {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

/// A map file, with the two files that it names.
pub(crate) struct Area {
    pub id: AreaId,
    pub file: Member,
    pub array_file: Option<Member>,
    pub event_file: Option<Member>,
    /// The start or some teleport leads here.
    pub is_linked: bool,
}

pub(crate) struct Bitmap {
    /// It has no text.
    pub source: Arc<Source>,
    /// Width and height, or why the file cannot be used.
    pub size: Result<(u32, u32), String>,
}

/// What a name or a number stands for. `None` is something that is missing.
#[derive(Clone, Copy, Debug)]
enum Target {
    Map(Option<AreaId>),
    Array(Option<FileId>),
    Events(Option<FileId>),
    Bitmap(Option<BitmapId>),
    /// A position in the same file's list of images.
    Image(Option<usize>),
    FlagCheck(Slot),
    FlagSet(Slot),
    Species(i32),
    Item(GameItem),
}

struct Reference {
    file: FileId,
    /// The position in its file of the entity that holds it. `None` in an event file's list of images.
    entity: Option<usize>,
    field: &'static str,
    span: Span,
    target: Target,
}

/// The files that share one project folder.
pub(crate) struct Game {
    pub folder: PathBuf,
    /// Every text file, sorted by path.
    pub files: Vec<Member>,
    pub project_file: Option<Member>,
    /// In the order that they were found, so the start is first.
    pub areas: Vec<Area>,
    /// The player's sprites, which nothing names.
    pub player: Option<BitmapId>,
    /// Every name of a text file led to one.
    pub is_complete: bool,
    bitmaps: Vec<Bitmap>,
    references: Vec<Reference>,
    /// The position in `references` of each file's name, by the place of the name.
    file_names: HashMap<(FileId, Span), usize>,
}

macro_rules! index_by {
    ($id:ty, $list:ident, $output:ty) => {
        impl Index<$id> for Game {
            type Output = $output;

            #[allow(clippy::indexing_slicing, reason = "only linking gives out ids")]
            fn index(&self, id: $id) -> &$output {
                &self.$list[id.0]
            }
        }
    };
}

index_by!(FileId, files, Member);
index_by!(AreaId, areas, Area);
index_by!(BitmapId, bitmaps, Bitmap);

impl Area {
    pub fn map(&self) -> Option<&Map> {
        if let Contents::Map(map) = &self.file.contents { Some(map) } else { None }
    }

    pub fn array(&self) -> Option<&MapArray> {
        if let Contents::MapArray(array) = &self.array_file.as_ref()?.contents { Some(array) } else { None }
    }

    pub fn events(&self) -> &[Event] {
        self.event_file.as_ref().map_or(&[], |file| file.events())
    }

    pub fn files(&self) -> impl Iterator<Item = &Member> {
        [&self.file].into_iter().chain(&self.array_file).chain(&self.event_file)
    }
}

impl Game {
    pub fn project(&self) -> Option<&Project> {
        match &self.project_file.as_ref()?.contents {
            Contents::Project(project) => Some(project),
            _ => None,
        }
    }

    fn target(&self, file: &Member, name: &Field<Text>) -> Option<Target> {
        let &position = self.file_names.get(&(file.id, name.span))?;
        Some(self.references.get(position)?.target)
    }

    /// The map that a start or a teleport in `file` leads to.
    pub fn destination(&self, file: &Member, to: &Destination) -> Option<&Area> {
        let Target::Map(area) = self.target(file, &to.map)? else { return None };
        Some(&self[area?])
    }

    /// The bitmap that a field of `file` names.
    pub fn bitmap(&self, file: &Member, name: &Field<Text>) -> Option<&Bitmap> {
        let Target::Bitmap(bitmap) = self.target(file, name)? else { return None };
        Some(&self[bitmap?])
    }

    /// The bitmap of one of an area's events.
    pub fn sprite(&self, area: &Area, event: &Event) -> Option<&Bitmap> {
        let file = area.event_file.as_ref()?;
        let Contents::Events(list) = &file.contents else { return None };
        self.bitmap(file, list.images.get(event.image_index?)?)
    }

    /// By its path in the project, its file name with or without the extension, its `MAPNAME`, or the name of
    /// its event file.
    pub fn area_named(&self, written: &str) -> Result<&Area, Refusal> {
        let spellings = |area: &Area| {
            let file_name = area.file.source.file_name();
            [
                self.name_of(&area.file),
                file_name.to_owned(),
                file_name.split('.').next().unwrap_or_default().to_owned(),
                area.map().map_or("", |map| map.title.text()).to_owned(),
                area.event_file.as_ref().map_or("", |file| file.source.file_name()).to_owned(),
            ]
        };
        let wanted = written.replace('\\', "/");
        let is_wanted = |name: &String| !name.is_empty() && name.eq_ignore_ascii_case(&wanted);
        let ranked =
            self.areas.iter().filter_map(|area| Some((spellings(area).iter().position(is_wanted)?, area)));
        if let Some((_, area)) = ranked.min_by_key(|&(rank, _)| rank) {
            return Ok(area);
        }
        let names: Vec<String> = self.areas.iter().map(|area| self.name_of(&area.file)).collect();
        let near = suggest::closest(written, names.iter().map(String::as_str));
        let advice = near.map(|near| format!("; did you mean {}?", Quoted(near))).unwrap_or_default();
        Err(Refusal(format!("the project has no map {}{advice}", Quoted(written))))
    }

    /// By its position in the area's file, from 1.
    pub fn event<'a>(&self, area: &'a Area, position: usize) -> Result<&'a Event, Refusal> {
        position.checked_sub(1).and_then(|index| area.events().get(index)).ok_or_else(|| {
            let (map, count) = (self.name_of(&area.file), counted(area.events().len(), "event"));
            Refusal(format!("{} has {count}, so there is no event {position}", Quoted(&map)))
        })
    }

    /// As the project's own files would name it.
    pub fn name_of(&self, file: &File) -> String {
        paths::relative(&self.folder, &file.source.path)
    }
}
