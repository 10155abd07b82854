//! Whether each bitmap has room for what the game cuts from it.

use crate::diagnostic::{Cause, Diagnostic, Findings, Place, Quoted, Rule, Severity, counted};
use crate::formats::pokegame::PLAYER_FILE;
use crate::formats::pokegame::ir::{Contents, EventFile, MapArray, Moving, Sprite};
use crate::formats::pokegame::link::{Bitmap, Game, Member};
use crate::formats::pokegame::load::bitmap::{self, FRAME_WIDTH, PLANNED_FRAME_WIDTH};
use crate::formats::pokegame::load::files::MISSING_GAME_FILE;

pub(crate) static UNREADABLE_BITMAP: Rule = Rule {
    name: "unreadable-bitmap",
    severity: Severity::Error,
    summary: "An image is not a whole BMP file.",
    why: "The engine reads only Windows bitmaps.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 5", "EVENTIMAGE2=hut.map")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 5", "EVENTIMAGE2=chest.bmp")],
};

pub(crate) static TILE_STRIP_SIZE: Rule = Rule {
    name: "tile-strip-size",
    severity: Severity::Error,
    summary: "A tile bitmap is too small for its tiles.",
    why: "It holds every tile in one row, without gaps. Spare area is a note.",
    bad: &[("corpus/pokegame/reed/hut.arr, from line 5", "BLOCKWIDTH=32")],
    good: &[("corpus/pokegame/reed/hut.arr, from line 5", "BLOCKWIDTH=31")],
};

pub(crate) static SPRITE_SIZE: Rule = Rule {
    name: "sprite-size",
    severity: Severity::Error,
    summary: "A sprite bitmap lacks frames, or is no whole number of them.",
    why: "Frames are 31 pixels wide, and the first is unused. Four directions take 5 frames. It is a \
          warning if a walker has fewer than 9, or the player 9 to 25 of 26, and a note for 32-pixel \
          frames.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 4", "EVENTIMAGE1=chest.bmp")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 4", "EVENTIMAGE1=sprites.bmp")],
};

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

    findings: &'a mut Findings,
}

pub(super) fn check(game: &Game, findings: &mut Findings) {
    let mut images = Images { game, findings };
    for file in &game.files {
        match &file.contents {
            Contents::MapArray(array) => images.check_strip(file, array),
            Contents::Events(events) => images.check_sprites(file, events),
            Contents::Project(project) if !game.areas.is_empty() => {
                let line = file.source.line_around(project.start.map.span.start);
                images.check_player(Place::new(&file.source, line));
            }
            _ => {}
        }
    }
}

impl Images<'_> {
    /// Many files can name one bitmap.
    fn report(
        &mut self,
        rule: &'static Rule,
        bitmap: &Bitmap,
        place: Place,
        message: String,
    ) -> &mut Diagnostic {
        let cause = Cause::Form { tag: bitmap.source.name.clone(), text: message.clone() };
        self.findings.add(rule, place, message).with_cause(cause)
    }

    fn size(&mut self, bitmap: &Bitmap, place: &Place) -> Option<(u32, u32)> {
        match &bitmap.size {
            Ok(size) => Some(*size),
            Err(reason) => {
                let message = format!("cannot use {}: {reason}", Quoted(bitmap.source.file_name()));
                self.report(&UNREADABLE_BITMAP, bitmap, place.clone(), message);
                None
            }
        }
    }

    fn check_strip(&mut self, file: &Member, array: &MapArray) {
        let Some(bitmap) = self.game.bitmap(file, &array.image) else { return };
        let place = Place::new(&file.source, array.image.span);
        let Some((width, height)) = self.size(bitmap, &place) else { return };
        let (Some(tiles), Some(tile_width), Some(tile_height)) =
            (array.tile_count, array.tile_width.copied(), array.tile_height.copied())
        else {
            return;
        };
        let size = (u64::from(width), u64::from(height));
        let needed = (tiles as u64 * tile_width as u64, tile_height as u64);
        if size == needed {
            return;
        }
        let (name, tiles) = (Quoted(bitmap.source.file_name()), counted(tiles, "tile"));
        let message = format!(
            "{name} is {width} by {height} pixels, and a row of {tiles} of {tile_width} by {tile_height} is {} by {}",
            needed.0, needed.1
        );
        let has_room = size.0 >= needed.0 && size.1 >= needed.1;
        let severity = if has_room { Severity::Note } else { Severity::Error };
        let found = self.report(&TILE_STRIP_SIZE, bitmap, place, message).with_severity(severity);
        if !has_room && size.1 > needed.1 && size.0 * size.1 >= needed.0 * needed.1 {
            found.with_help("the tiles must stand in one row, and not in a grid");
        }
    }

    fn check_sprites(&mut self, file: &Member, list: &EventFile) {
        let mut demands = vec![PICTURE; list.images.len()];
        for event in &list.events {
            let frames = match (event.sprite.copied(), event.moving.copied()) {
                (Some(Sprite::Directions), Some(Moving::Wanders)) => WALKER,
                (Some(Sprite::Directions), _) => STANDER,
                _ => PICTURE,
            };
            if let Some(most) = event.image_index.and_then(|index| demands.get_mut(index)) {
                *most = frames.max(*most);
            }
        }
        for (image, frames) in list.images.iter().zip(demands) {
            if let Some(bitmap) = self.game.bitmap(file, image) {
                // Where images or their numbers are amiss, it is not known which sprite uses which.
                self.check_sprite(
                    bitmap,
                    Place::new(&file.source, image.span),
                    if file.is_sound { frames } else { PICTURE },
                );
            }
        }
    }

    fn check_player(&mut self, place: Place) {
        match self.game.player {
            Some(bitmap) => self.check_sprite(&self.game[bitmap], place, PLAYER),
            None => {
                let message = format!("the project has no `{PLAYER_FILE}` for the player");
                self.findings.add(&MISSING_GAME_FILE, place, message).with_severity(Severity::Warning);
            }
        }
    }

    fn check_sprite(&mut self, bitmap: &Bitmap, place: Place, Frames { needed, expected, user }: Frames) {
        let Some((width, _)) = self.size(bitmap, &place) else { return };
        let (frame_width, name) = (bitmap::frame_width(width), Quoted(bitmap.source.file_name()));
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
        self.report(&SPRITE_SIZE, bitmap, place, message).with_severity(severity);
    }
}
