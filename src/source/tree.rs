//! The folders that a sorted map of files' paths implies.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{EntryKind, FolderEntry};

/// The rest of each path that begins with `start`.
fn below<'a, T>(files: &'a BTreeMap<PathBuf, T>, start: &'a Path) -> impl Iterator<Item = &'a Path> {
    files.range(start.to_owned()..).map_while(move |(path, _)| path.strip_prefix(start).ok())
}

pub fn kind<T>(files: &BTreeMap<PathBuf, T>, path: &Path) -> Option<EntryKind> {
    let rest = below(files, path).next()?;
    Some(if rest.as_os_str().is_empty() { EntryKind::File } else { EntryKind::Folder })
}

pub fn list<T>(files: &BTreeMap<PathBuf, T>, folder: &Path) -> Vec<FolderEntry> {
    let entry = |rest: &Path| {
        let mut parts = rest.iter();
        let name = parts.next()?.to_owned();
        let kind = if parts.next().is_some() { EntryKind::Folder } else { EntryKind::File };
        Some(FolderEntry { name, kind })
    };
    let mut entries: Vec<_> = below(files, folder).filter_map(entry).collect();
    entries.dedup();
    entries
}
