use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::{paths, tree};

/// Where the compiler gets its input. Every path passed in is absolute.
pub trait Files: Sync {
    /// The absolute folder that relative inputs start from.
    fn current_folder(&self) -> &Path;

    /// Whether `path` is a file or a folder, after following links.
    fn kind(&self, path: &Path) -> io::Result<EntryKind>;

    /// The first `limit` bytes of a file, or all of a shorter one.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>>;

    /// What a folder holds, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>>;

    /// `path` with every link resolved. Without this, no search enters a linked folder.
    fn real_path(&self, _path: &Path) -> io::Result<PathBuf> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryKind {
    /// Something that can be read.
    File,
    /// Something that can be listed.
    Folder,
    /// A link to a folder. Only the search for PCGen's campaigns enters it.
    LinkedFolder,
}

/// One name in a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FolderEntry {
    /// The name alone, without the folder.
    pub name: OsString,
    /// What it leads to.
    pub kind: EntryKind,
}

/// Files held in memory, under the folder `/`.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    contents: BTreeMap<PathBuf, Vec<u8>>,
}

impl MemoryFiles {
    /// Adds a file, or replaces it.
    pub fn insert(&mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) {
        self.contents.insert(paths::absolute(self.current_folder(), path.as_ref()), content.into());
    }
}

impl<P: AsRef<Path>, C: Into<Vec<u8>>> FromIterator<(P, C)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let mut all = Self::default();
        for (path, content) in files {
            all.insert(path, content);
        }
        all
    }
}

impl Files for MemoryFiles {
    fn current_folder(&self) -> &Path {
        Path::new("/")
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        tree::kind(&self.contents, path).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let content = self.contents.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(content.get(..limit).unwrap_or(content).to_vec())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        Ok(tree::list(&self.contents, folder))
    }
}
