//! Tile strips and sprites.

use std::path::Path;

use crate::source::Workspace;

/// The engine's frames have this width, whatever the size of a tile.
pub(crate) const FRAME_WIDTH: u32 = 31;
/// The author meant to move to this one.
pub(crate) const PLANNED_FRAME_WIDTH: u32 = 32;

/// What a BMP file says of itself. A check reads no more, so it gives the same findings without the `images` feature.
struct Header {
    width: u32,
    height: u32,
    /// The least length of the file. It is not known if the pixels are compressed.
    length: Option<u64>,
}

impl Header {
    fn read(bytes: &[u8]) -> Option<Self> {
        let short = |at: usize| Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let long = |at: usize| Some(i32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let (width, height, planes, depth, compression) = match long(14)? {
            12 => (short(18)?.into(), short(20)?.into(), short(22)?, short(24)?, 0),
            40 | 52 | 56 | 108 | 124 => (long(18)?, long(22)?, short(26)?, short(28)?, long(30)?),
            _ => return None,
        };
        // A negative height only turns the rows round.
        let (width, height) = (u32::try_from(width).ok()?, height.unsigned_abs());
        let is_sound = [width, height].iter().all(|side| (1..=0xFFFF).contains(side))
            && planes == 1
            && [1, 2, 4, 8, 16, 24, 32].contains(&depth)
            && (0..=3).contains(&compression);
        if !is_sound {
            return None;
        }
        let row = (u64::from(width) * u64::from(depth)).div_ceil(32) * 4;
        let length = u64::from(long(10)?.unsigned_abs()) + row * u64::from(height);
        Some(Self { width, height, length: (compression == 0).then_some(length) })
    }
}

fn read(workspace: &Workspace, path: &Path) -> Result<(Header, Vec<u8>), String> {
    let bytes = workspace.load_bytes(path).map_err(|error| error.to_string())?;
    if !bytes.starts_with(b"BM") {
        return Err("it is not a BMP file".to_owned());
    }
    let header = Header::read(&bytes).ok_or("its header is damaged")?;
    if header.length.is_some_and(|length| length > bytes.len() as u64) {
        return Err("it is cut short".to_owned());
    }
    Ok((header, bytes))
}

/// Width and height, or why the file cannot be used.
pub(crate) fn size(workspace: &Workspace, path: &Path) -> Result<(u32, u32), String> {
    read(workspace, path).map(|(header, _)| (header.width, header.height))
}

#[cfg(feature = "images")]
pub(crate) fn pixels(workspace: &Workspace, path: &Path) -> Option<image::RgbaImage> {
    let (_, bytes) = read(workspace, path).ok()?;
    Some(image::load_from_memory_with_format(&bytes, image::ImageFormat::Bmp).ok()?.into_rgba8())
}

/// `None` if the image is no whole number of frames.
pub(crate) fn frame_width(image_width: u32) -> Option<u32> {
    [FRAME_WIDTH, PLANNED_FRAME_WIDTH].into_iter().find(|&width| image_width.is_multiple_of(width))
}
