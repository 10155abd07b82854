//! A map as the game would draw it, with every event shown.

use image::imageops::{crop_imm, overlay, replace};
use image::{Rgba, RgbaImage};

use crate::formats::pokegame::export::Scene;
use crate::formats::pokegame::ir::{Event, Sprite};
use crate::formats::pokegame::load::bitmap::{self, FRAME_WIDTH};

const BACKGROUND: Rgba<u8> = Rgba([255, 0, 255, 255]);
const TELEPORT_OUTLINE: Rgba<u8> = Rgba([0, 224, 255, 255]);
const OTHER_OUTLINE: Rgba<u8> = Rgba([255, 224, 0, 255]);
const OUTLINE_PIXELS: u32 = 2;

pub(super) fn draw(scene: &Scene) -> RgbaImage {
    let ((columns, rows), (width, height)) = (scene.size, scene.tile_size);
    let mut canvas = RgbaImage::new(columns * width, rows * height);
    for (index, tile) in (0..).zip(scene.cells()) {
        let Some(tile) = tile else { continue };
        let (x, y) = (index % columns * width, index / columns * height);
        replace(&mut canvas, &*crop_imm(&scene.strip, tile * width, 0, width, height), x.into(), y.into());
    }
    let mut sheets = foldhash::HashMap::default();
    for event in scene.area.events() {
        let Some((x, y)) = event.position() else { continue };
        let path = scene.game.sprite(scene.area, event).map(|bitmap| bitmap.source.path.as_path());
        let sheet =
            path.and_then(|path| sheets.entry(path).or_insert_with(|| sprite_sheet(scene, path)).as_ref());
        let look = sheet.map_or_else(|| outline(event, scene.tile_size), |sheet| frame(sheet, event));
        // A sprite stands on the bottom of its tile.
        let top = (i64::from(y) + 1) * i64::from(height) - i64::from(look.height());
        overlay(&mut canvas, &look, i64::from(x) * i64::from(width), top);
    }
    canvas
}

/// With its background made transparent.
pub(super) fn sprite_sheet(scene: &Scene, path: &std::path::Path) -> Option<RgbaImage> {
    let mut sheet = bitmap::pixels(scene.workspace, path)?;
    for pixel in sheet.pixels_mut() {
        if *pixel == BACKGROUND {
            *pixel = Rgba([0; 4]);
        }
    }
    Some(sheet)
}

fn frame(sheet: &RgbaImage, event: &Event) -> RgbaImage {
    let width = bitmap::frame_width(sheet.width()).unwrap_or(FRAME_WIDTH);
    let facing = if event.sprite.copied() == Some(Sprite::Directions) { event.facing.copied() } else { None };
    let index = facing.map_or(1, |facing| facing as u32 + 1).min((sheet.width() / width).saturating_sub(1));
    crop_imm(sheet, index * width, 0, width, sheet.height()).to_image()
}

/// Stands for an invisible event.
fn outline(event: &Event, (width, height): (u32, u32)) -> RgbaImage {
    let colour = if event.teleports().next().is_some() { TELEPORT_OUTLINE } else { OTHER_OUTLINE };
    let is_edge = |x: u32, y: u32| x.min(y).min(width - 1 - x).min(height - 1 - y) < OUTLINE_PIXELS;
    RgbaImage::from_fn(width, height, |x, y| if is_edge(x, y) { colour } else { Rgba([0; 4]) })
}
