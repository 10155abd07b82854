//! Files as text: decoding, positions, and the one trait through which the core reads.

mod cache;
mod encoding;
mod files;
mod lines;
mod overlay;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) mod package;
pub(crate) mod paths;
mod span;
mod storage;
pub(crate) mod tree;
mod workspace;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(crate) use cache::Cache;
pub use encoding::Encoding;
pub use files::{EntryKind, Files, FolderEntry, MemoryFiles};
pub use lines::Position;
pub(crate) use overlay::Overlay;
pub(crate) use span::Span;
pub(crate) use storage::{EndMark, Storage, TextPolicy};
pub(crate) use workspace::{MAX_FILE_BYTES, Workspace};

use lines::LineIndex;

/// One decoded file.
#[derive(Debug)]
pub(crate) struct Source {
    /// Absolute and free of `.` and `..`, so that it identifies the file.
    pub path: PathBuf,
    /// The path as diagnostics show it.
    pub name: String,
    pub text: String,
    pub storage: Storage,
    /// Built on demand, because a clean file never needs a line number.
    lines: OnceLock<LineIndex>,
}

impl Source {
    pub fn new(path: PathBuf, name: String, text: String, storage: Storage) -> Self {
        Self { path, name, text, storage, lines: OnceLock::new() }
    }

    /// Text that came from somewhere other than a file.
    pub fn detached(name: &str, text: String) -> Self {
        Self::new(PathBuf::from(name), name.to_owned(), text, Storage::plain(Encoding::Utf8))
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or(&self.name)
    }

    pub fn position(&self, offset: u32) -> Position {
        self.lines().position(&self.text, offset)
    }

    pub fn line_number(&self, offset: u32) -> u32 {
        self.lines().line_number(offset)
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_around(&self, offset: u32) -> Span {
        self.lines().line_around(&self.text, offset)
    }

    /// The line with this number, from 1, without its line end.
    pub fn line(&self, number: u32) -> Option<Span> {
        self.lines().start_of(number).map(|start| self.line_around(start))
    }

    /// The line and the column as editors count them: from 0, and in UTF-16 units.
    pub fn utf16_position(&self, offset: u32) -> [u32; 2] {
        let line = self.line_around(offset);
        [
            self.line_number(offset) - 1,
            utf16_length(Span::new(line.start, offset.min(line.end)).of(&self.text)),
        ]
    }

    /// A place past the end of its line or of the text is that end.
    pub fn offset_of_utf16(&self, [line, column]: [u32; 2]) -> u32 {
        let Some(line) = self.line(line.saturating_add(1)) else { return self.text.len() as u32 };
        let mut units = 0;
        for (at, character) in line.of(&self.text).char_indices() {
            units += character.len_utf16() as u32;
            if units > column {
                return line.start + at as u32;
            }
        }
        line.end
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }
}

pub(crate) fn utf16_length(text: &str) -> u32 {
    (if text.is_ascii() { text.len() } else { text.encode_utf16().count() }) as u32
}
