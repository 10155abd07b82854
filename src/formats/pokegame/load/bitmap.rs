//! Tile strips and sprites.

use std::io::Cursor;
use std::path::Path;

use image::{ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use crate::source::Workspace;

/// The engine's frames have this width, whatever the size of a tile.
pub(crate) const FRAME_WIDTH: u32 = 31;
/// The author meant to move to this one.
pub(crate) const PLANNED_FRAME_WIDTH: u32 = 32;

fn decoder(workspace: &Workspace, path: &Path) -> Result<(impl ImageDecoder + use<>, bool), String> {
    let bytes = workspace.load_bytes(path).map_err(|error| error.to_string())?;
    if !bytes.starts_with(b"BM") {
        return Err("it is not a BMP file".to_owned());
    }
    let is_cut_short = is_cut_short(&bytes);
    let decoder = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Bmp).into_decoder();
    Ok((decoder.map_err(|_| "its header is damaged".to_owned())?, is_cut_short == Some(true)))
}

/// Whether an uncompressed file has fewer pixels than its header says.
fn is_cut_short(bytes: &[u8]) -> Option<bool> {
    let word =
        |at: usize| Some(u64::from(i32::from_le_bytes(*bytes.get(at..)?.first_chunk()?).unsigned_abs()));
    let (offset, header, width, height, depth) =
        (word(10)?, word(14)?, word(18)?, word(22)?, word(26)? >> 16);
    let needed = (width * depth).div_ceil(32).checked_mul(4 * height)?.checked_add(offset)?;
    Some(header >= 40 && word(30)? == 0 && (bytes.len() as u64) < needed)
}

/// Width and height, or why the file cannot be used.
pub(crate) fn size(workspace: &Workspace, path: &Path) -> Result<(u32, u32), String> {
    match decoder(workspace, path)? {
        (_, true) => Err("it is cut short".to_owned()),
        (decoder, false) => Ok(decoder.dimensions()),
    }
}

pub(crate) fn pixels(workspace: &Workspace, path: &Path) -> Option<RgbaImage> {
    let bytes = workspace.load_bytes(path).ok().filter(|bytes| is_cut_short(bytes) != Some(true))?;
    Some(ImageReader::with_format(Cursor::new(bytes), ImageFormat::Bmp).decode().ok()?.into_rgba8())
}

/// `None` if the image is no whole number of frames.
pub(crate) fn frame_width(image_width: u32) -> Option<u32> {
    [FRAME_WIDTH, PLANNED_FRAME_WIDTH].into_iter().find(|&width| image_width.is_multiple_of(width))
}
