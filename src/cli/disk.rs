//! The disk as a command reads it: archives open like folders, and what was read is remembered.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;

use super::input::read_file;
use crate::source::package::{Package, has_package_name};
use crate::source::{MAX_FILE_BYTES, Storage, TextPolicy, Workspace};
use crate::{EntryKind, Files, FolderEntry};

/// Tells whether a file's content has changed. Its time would not, since some disks keep only even seconds.
pub(super) type Digest = u64;

type FilesRead = foldhash::HashMap<PathBuf, Vec<Digest>>;

/// It remembers what it has read, so that writing can keep from harming it.
pub(super) struct Disk {
    plain: crate::Disk,
    /// For showing progress.
    pub bytes_read: AtomicU64,
    hasher: foldhash::quality::RandomState,
    /// Each version of each file that was read whole.
    files_read: Mutex<FilesRead>,
    packages: Mutex<foldhash::HashMap<PathBuf, Arc<Package>>>,
}

impl Disk {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self {
            plain: crate::Disk::new().context("cannot find the current folder")?,
            bytes_read: AtomicU64::new(0),
            hasher: foldhash::quality::RandomState::default(),
            files_read: Mutex::default(),
            packages: Mutex::default(),
        })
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
        let bytes = self.plain.read(path, limit)?;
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
        let digests = files_read.entry(self.current_folder().join(path)).or_default();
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
        self.plain.current_folder()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.plain.real_path(path)
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        match self.package(path)? {
            Some((package, inner)) => package.kind(inner),
            None => self.plain.kind(path),
        }
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        match self.package(path)? {
            Some((package, inner)) => package.read(inner, limit),
            None => self.read_plain(path, limit),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        match self.package(folder)? {
            Some((package, inner)) => package.list(inner),
            None => self.plain.list(folder),
        }
    }
}
