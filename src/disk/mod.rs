//! The real file system.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::source::{EntryKind, Files, FolderEntry, Workspace};

/// The files of this computer. Nothing is ever written through it.
#[derive(Clone, Debug)]
pub struct Disk {
    current_folder: PathBuf,
}

impl Disk {
    /// Relative paths start from the folder that is current now.
    pub fn new() -> io::Result<Self> {
        let typed = Self { current_folder: std::env::current_dir()? };
        // Windows gives the folder as it was typed after `cd`.
        Ok(Self { current_folder: Workspace::new(&typed, None, false).locate(Path::new(".")) })
    }
}

impl Files for Disk {
    fn current_folder(&self) -> &Path {
        &self.current_folder
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        Ok(if fs::metadata(path)?.is_dir() { EntryKind::Folder } else { EntryKind::File })
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let expected = usize::try_from(file.metadata()?.len()).map_or(limit, |size| size.min(limit));
        let mut bytes = Vec::with_capacity(expected);
        file.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Pipes, devices and broken links are left out: reading one could block for ever.
    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let own_type = entry.file_type()?;
            let target_type = if own_type.is_symlink() {
                fs::metadata(entry.path()).map(|to| to.file_type())
            } else {
                Ok(own_type)
            };
            let kind = match target_type {
                Ok(target) if target.is_file() => EntryKind::File,
                Ok(target) if target.is_dir() && own_type.is_symlink() => EntryKind::LinkedFolder,
                Ok(target) if target.is_dir() => EntryKind::Folder,
                _ => continue,
            };
            entries.push(FolderEntry { name: entry.file_name(), kind });
        }
        Ok(entries)
    }
}
