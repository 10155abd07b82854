//! Reading from the real file system.

use std::collections::hash_map::Entry;
use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;

use super::input::read_file;
use super::package::{Package, has_package_name};
use crate::source::{MAX_FILE_BYTES, Storage, TextPolicy, Workspace};
use crate::{EntryKind, Files, FolderEntry};

/// Tells whether a file's content has changed. Its time would not, since some disks keep only even seconds.
pub(super) type Digest = u64;

type FilesRead = foldhash::HashMap<PathBuf, Vec<Digest>>;

/// It remembers what it has read, so that writing can keep from harming it.
pub(super) struct Disk {
    current_folder: PathBuf,
    /// For showing progress.
    pub bytes_read: AtomicU64,
    hasher: foldhash::quality::RandomState,
    /// Each version of each file that was read whole.
    files_read: Mutex<FilesRead>,
    packages: Mutex<foldhash::HashMap<PathBuf, Arc<Package>>>,
}

impl Disk {
    pub fn new() -> anyhow::Result<Self> {
        let mut disk = Self {
            current_folder: std::env::current_dir().context("cannot find the current folder")?,
            bytes_read: AtomicU64::new(0),
            hasher: foldhash::quality::RandomState::default(),
            files_read: Mutex::default(),
            packages: Mutex::default(),
        };
        // Windows gives the folder as it was typed after `cd`.
        disk.current_folder = disk.locate(Path::new("."));
        Ok(disk)
    }

    /// See [`Workspace::locate`].
    pub fn locate(&self, typed: &Path) -> PathBuf {
        Workspace::new(self, None, false).locate(typed)
    }

    /// A file that the user named beside the data.
    pub fn read_named(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let bytes = read_file(path, limit)?;
        self.remember(path, &bytes);
        Ok(bytes)
    }

    pub fn read_text(&self, path: &Path) -> anyhow::Result<String> {
        let bytes = self
            .read_named(path, MAX_FILE_BYTES)
            .with_context(|| format!("cannot open `{}`", path.display()))?;
        Ok(Storage::decode(bytes, TextPolicy::UTF8).0)
    }

    pub fn files_read(&self) -> FilesRead {
        self.lock().clone()
    }

    pub fn has_read(&self, path: &Path) -> bool {
        self.lock().contains_key(path)
    }

    pub fn digest_now(&self, path: &Path) -> io::Result<Digest> {
        Ok(self.hasher.hash_one(read_file(path, MAX_FILE_BYTES)?.as_slice()))
    }

    /// The archive that the path is, or leads into.
    pub fn package_path<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.ancestors().find(|own| has_package_name(own) && own.is_file())
    }

    /// The same opened, with the rest of the path.
    fn package<'p>(&self, path: &'p Path) -> io::Result<Option<(Arc<Package>, &'p Path)>> {
        let Some(outer) = self.package_path(path) else { return Ok(None) };
        let mut packages = self.packages.lock().unwrap_or_else(PoisonError::into_inner);
        let package = match packages.entry(outer.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Arc::new(Package::open(self.read_plain(outer, MAX_FILE_BYTES + 1)?)?))
            }
        };
        Ok(Some((Arc::clone(package), path.strip_prefix(outer).unwrap_or(path))))
    }

    fn read_plain(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let expected = usize::try_from(file.metadata()?.len()).map_or(limit, |size| size.min(limit));
        let mut bytes = Vec::with_capacity(expected);
        file.take(limit as u64).read_to_end(&mut bytes)?;
        self.bytes_read.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        // A glance at a file's opening only tells whether it is an input.
        if limit > MAX_FILE_BYTES {
            self.remember(path, &bytes);
        }
        Ok(bytes)
    }

    fn remember(&self, path: &Path, bytes: &[u8]) {
        let digest = self.hasher.hash_one(bytes);
        let mut files_read = self.lock();
        let digests = files_read.entry(self.current_folder.join(path)).or_default();
        if digests.last() != Some(&digest) {
            digests.push(digest);
        }
    }

    fn lock(&self) -> MutexGuard<'_, FilesRead> {
        self.files_read.lock().unwrap_or_else(PoisonError::into_inner)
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
        if let Some((package, inner)) = self.package(path)? {
            return package.kind(inner);
        }
        Ok(if fs::metadata(path)?.is_dir() { EntryKind::Folder } else { EntryKind::File })
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        match self.package(path)? {
            Some((package, inner)) => package.read(inner, limit),
            None => self.read_plain(path, limit),
        }
    }

    /// Pipes, devices and broken links are left out: reading one could block for ever.
    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        if let Some((package, inner)) = self.package(folder)? {
            return package.list(inner);
        }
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
