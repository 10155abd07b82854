//! Whether each bitmap has room for what the game cuts from it.

use std::path::Path;

use crate::diagnostic::{Findings, Place, Quoted, Severity, counted};
use crate::formats::pokegame::bitmap::{self, FRAME_WIDTH, PLANNED_FRAME_WIDTH};
use crate::formats::pokegame::ir::{EventFile, MapArray, Moving, Sprite};
use crate::formats::pokegame::load::Game;
use crate::formats::pokegame::lower::{Contents, File};
use crate::formats::pokegame::rules::{MISSING_GAME_FILE, SPRITE_SIZE, TILE_STRIP_SIZE, UNREADABLE_BITMAP};
use crate::source::Workspace;

const PLAYER_FILE: &str = "sprites.bmp";

/// The frames without which a sprite cannot be drawn, and those that it should have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Frames {
    needed: u32,
    expected: u32,
    user: &'static str,
}

const PICTURE: Frames = Frames { needed: 1, expected: 1, user: "a picture" };
const STANDER: Frames = Frames { needed: 5, expected: 5, user: "a sprite with four directions" };
const WALKER: Frames = Frames { needed: 5, expected: 9, user: "a sprite that walks" };
const PLAYER: Frames = Frames { needed: 9, expected: 26, user: "the player" };

struct Images<'a> {
    game: &'a Game,
    workspace: &'a Workspace<'a>,
    findings: &'a mut Findings,
}

pub(super) fn check(game: &Game, workspace: &Workspace, findings: &mut Findings) {
    let mut images = Images { game, workspace, findings };
    for file in game.files.values() {
        match &file.contents {
            Contents::MapArray(array) => _ = images.check_strip(file, array),
            Contents::Events(events) => images.check_sprites(file, events),
            Contents::Project(project) if !game.areas.is_empty() => images.check_player(Place::new(
                &file.source,
                file.source.line_around(project.start.map.span.start),
            )),
            _ => {}
        }
    }
}

fn quoted_name(path: &Path) -> String {
    Quoted(&path.file_name().unwrap_or_default().to_string_lossy()).to_string()
}

impl Images<'_> {
    fn size(&mut self, path: &Path, place: &Place) -> Option<(u32, u32)> {
        let report = |reason| {
            self.findings.add(
                &UNREADABLE_BITMAP,
                place.clone(),
                format!("cannot use {}: {reason}", quoted_name(path)),
            );
        };
        bitmap::size(self.workspace, path).map_err(report).ok()
    }

    fn check_strip(&mut self, file: &File, array: &MapArray) -> Option<()> {
        let (path, place) = (self.game.target(&array.image)?, Place::new(&file.source, array.image.span));
        let (width, height) = self.size(path, &place)?;
        let (tiles, tile_width, tile_height) =
            (array.tile_count?, array.tile_width.copied()?, array.tile_height.copied()?);
        let (size, needed) =
            ((u64::from(width), u64::from(height)), (tiles as u64 * tile_width as u64, tile_height as u64));
        if size != needed {
            let (name, tiles) = (quoted_name(path), counted(tiles, "tile"));
            let message = format!(
                "{name} is {width} by {height} pixels, and a row of {tiles} of {tile_width} by {tile_height} is {} by {}",
                needed.0, needed.1
            );
            let has_room = size.0 >= needed.0 && size.1 >= needed.1;
            self.findings.add(&TILE_STRIP_SIZE, place, message).with_severity(if has_room {
                Severity::Note
            } else {
                Severity::Error
            });
        }
        Some(())
    }

    fn check_sprites(&mut self, file: &File, list: &EventFile) {
        let mut demands = vec![PICTURE; list.images.len()];
        for event in &list.events {
            let frames = match (event.sprite.copied(), event.moving.copied()) {
                (Some(Sprite::Directions), Some(Moving::Wanders)) => WALKER,
                (Some(Sprite::Directions), _) => STANDER,
                _ => PICTURE,
            };
            let index = event.image.copied().and_then(|image| usize::try_from(image).ok()?.checked_sub(1));
            index
                .and_then(|index| demands.get_mut(index))
                .into_iter()
                .for_each(|most| *most = frames.max(*most));
        }
        for (image, frames) in list.images.iter().zip(demands) {
            if let Some(path) = self.game.target(image) {
                // Where images or their numbers are amiss, it is not known which sprite uses which.
                self.check_sprite(
                    path,
                    Place::new(&file.source, image.span),
                    if file.is_sound { frames } else { PICTURE },
                );
            }
        }
    }

    fn check_player(&mut self, place: Place) {
        let beside_index = self.game.index_folder.as_deref().or(self.game.folder.parent());
        let mut folders = [Some(self.game.folder.as_path()), beside_index].into_iter().flatten();
        match folders.find_map(|folder| self.workspace.find_file(folder, PLAYER_FILE)) {
            Some(path) => self.check_sprite(&path, place, PLAYER),
            None => {
                let message = format!("the project has no `{PLAYER_FILE}` for the player");
                self.findings.add(&MISSING_GAME_FILE, place, message).with_severity(Severity::Warning);
            }
        }
    }

    fn check_sprite(&mut self, path: &Path, place: Place, Frames { needed, expected, user }: Frames) {
        let Some((width, _)) = self.size(path, &place) else { return };
        let (frame_width, name) = (bitmap::frame_width(width), quoted_name(path));
        let frames = width / frame_width.unwrap_or(FRAME_WIDTH);
        let (severity, message) = match frame_width {
            _ if frames < expected => (
                if frames < needed { Severity::Error } else { Severity::Warning },
                format!(
                    "{name} is {width} pixels wide, and {user} takes {}: {} of {FRAME_WIDTH}",
                    expected * FRAME_WIDTH,
                    counted(expected as usize, "frame")
                ),
            ),
            None => (
                Severity::Error,
                format!(
                    "{name} is {width} pixels wide, which is no whole number of {FRAME_WIDTH}-pixel frames"
                ),
            ),
            Some(PLANNED_FRAME_WIDTH) => (
                Severity::Note,
                format!(
                    "{name} has frames of {PLANNED_FRAME_WIDTH} pixels, and the engine cuts them at {FRAME_WIDTH}"
                ),
            ),
            Some(_) => return,
        };
        self.findings.add(&SPRITE_SIZE, place, message).with_severity(severity);
    }
}
