//! Maps for other tools.

mod picture;
mod tiled;

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{ImageFormat, RgbaImage};

use crate::diagnostic::Quoted;
use crate::format::{Export, Refusal};
use crate::formats::pokegame::ir::MapArray;
use crate::formats::pokegame::link::{Area, Game};
use crate::formats::pokegame::load::{World, bitmap};
use crate::source::{Workspace, paths};

/// A map of 256 by 256 tiles of 32 pixels.
const MAX_PIXELS: u64 = 1 << 26;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tool {
    Tiled,
    Png,
}

/// A map that can be drawn.
struct Scene<'a> {
    game: &'a Game,
    area: &'a Area,
    array: &'a MapArray,
    workspace: &'a Workspace<'a>,
    /// In tiles.
    size: (u32, u32),
    tile_size: (u32, u32),
    /// Exactly the tiles, in one row.
    strip: RgbaImage,
}

impl<'a> Scene<'a> {
    fn new(game: &'a Game, area: &'a Area, workspace: &'a Workspace<'a>) -> Option<Self> {
        let array = area.array()?;
        let (width, height) = array.size()?;
        let tile_size = (array.tile_width.copied()? as u32, array.tile_height.copied()? as u32);
        let whole =
            bitmap::pixels(workspace, &game.bitmap(area.array_file.as_ref()?, &array.image)?.source.path)?;
        let strip_width = tile_size.0.checked_mul(array.tiles.len() as u32).filter(|&width| width > 0)?;
        if strip_width > whole.width() || tile_size.1 > whole.height() {
            return None;
        }
        let mut strip = image::imageops::crop_imm(&whole, 0, 0, strip_width, tile_size.1).to_image();
        for pixel in strip.pixels_mut() {
            pixel.0[3] = u8::MAX;
        }
        Some(Self { game, area, array, workspace, size: (width as u32, height as u32), tile_size, strip })
    }

    /// `None` for a number that no tile has.
    fn cells(&self) -> impl Iterator<Item = Option<u32>> {
        let known = |&number: &i32| {
            u32::try_from(number).ok().filter(|&tile| (tile as usize) < self.array.tiles.len())
        };
        self.array.rows.iter().flatten().map(known)
    }
}

/// Gives each input file a path of its own in the output.
struct Names<'a> {
    root: &'a Path,
    given: BTreeMap<(PathBuf, String), PathBuf>,
    /// In lower case, since the folder may not tell cases apart.
    taken: foldhash::HashSet<String>,
}

impl Names<'_> {
    fn of(&mut self, input: &Path, extension: &str) -> PathBuf {
        let relative = PathBuf::from(paths::relative(self.root, input));
        let name = self.given.entry((input.to_owned(), extension.to_owned())).or_insert_with(|| {
            let numbered = (2..).map(|number| relative.with_extension(format!("{number}.{extension}")));
            let mut candidates = [relative.with_extension(extension)].into_iter().chain(numbered);
            candidates
                .find(|path| self.taken.insert(path.to_string_lossy().to_lowercase()))
                .unwrap_or_default()
        });
        name.clone()
    }
}

fn png(image: &RgbaImage) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Cursor::new(Vec::new());
    image
        .write_to(&mut bytes, ImageFormat::Png)
        .map_err(|error| Refusal(format!("cannot make a PNG: {error}")))?;
    Ok(bytes.into_inner())
}

pub(super) fn export(world: &World, tool: Tool, workspace: &Workspace) -> Result<Export, Refusal> {
    let wanted: Vec<_> = world.reported_areas().collect();
    let root = paths::common_folder(wanted.iter().map(|(game, _)| game.folder.as_path()));
    let mut names = Names { root, given: BTreeMap::new(), taken: foldhash::HashSet::default() };
    let mut out = Export { omissions: world.context_warnings(), ..Export::default() };
    for (game, area) in wanted {
        let name = Quoted(&area.file.source.name);
        let Some(scene) = Scene::new(game, area, workspace) else {
            out.omissions.push(format!("{name} is left out, because its array or its tiles cannot be used"));
            continue;
        };
        let pixels = [scene.size.0, scene.size.1, scene.tile_size.0, scene.tile_size.1].map(u64::from);
        if tool == Tool::Tiled {
            tiled::add(&scene, &mut names, &mut out.files)?;
        } else if pixels.into_iter().fold(1, u64::saturating_mul) > MAX_PIXELS {
            out.omissions.push(format!("{name} is left out, because it has more than {MAX_PIXELS} pixels"));
        } else {
            out.files.insert(names.of(&area.file.source.path, "png"), png(&picture::draw(&scene))?);
        }
    }
    Ok(out)
}
