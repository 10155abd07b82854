use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::{EntryKind, Files, FolderEntry};

/// Files with some contents replaced: by fixes that are not yet saved, standard input, or an editor's buffers.
pub(crate) struct Overlay<'a> {
    pub base: &'a dyn Files,
    /// By absolute path.
    pub contents: BTreeMap<PathBuf, Vec<u8>>,
}

impl<'a> Overlay<'a> {
    pub fn new(base: &'a dyn Files) -> Self {
        Self { base, contents: BTreeMap::new() }
    }
}

impl Files for Overlay<'_> {
    fn current_folder(&self) -> &Path {
        self.base.current_folder()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.base.real_path(path)
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        if self.contents.contains_key(path) { Ok(EntryKind::File) } else { self.base.kind(path) }
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        match self.contents.get(path) {
            Some(bytes) => Ok(bytes.get(..limit).unwrap_or(bytes).to_vec()),
            None => self.base.read(path, limit),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let below = self
            .contents
            .range(folder.to_owned()..)
            .map(|(path, _)| path)
            .take_while(|path| path.starts_with(folder));
        let unsaved = below.filter(|path| path.parent() == Some(folder) && self.base.kind(path).is_err());
        let unsaved: Vec<_> = unsaved
            .filter_map(|path| {
                Some(FolderEntry { name: path.file_name()?.to_owned(), kind: EntryKind::File })
            })
            .collect();
        match self.base.list(folder) {
            Err(error) if unsaved.is_empty() => Err(error),
            saved => Ok(saved.into_iter().flatten().chain(unsaved).collect()),
        }
    }
}
