//! The files as they were at an earlier commit, read through the user's own `git`.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, bail};

use crate::source::{paths, tree};
use crate::{EntryKind, Files, FolderEntry};

/// The files of today, with whatever git says has changed put back. Ignored files and other repositories, such as
/// a copy of the core rules, stay as they are.
pub(super) struct Revision<'a> {
    today: &'a dyn Files,
    root: PathBuf,
    /// The blob of each file that has changed or gone.
    blobs: BTreeMap<PathBuf, String>,
    pub added: BTreeSet<PathBuf>,
    pub removed: Vec<PathBuf>,
}

fn git(folder: &Path, args: &[&str]) -> io::Result<Vec<u8>> {
    let mut command = Command::new("git");
    let output = command.current_dir(folder).args(args).stdin(Stdio::null()).output();
    let output = output.map_err(|error| io::Error::other(format!("cannot run `git`: {error}")))?;
    if !output.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    Ok(output.stdout)
}

fn git_text(folder: &Path, args: &[&str]) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&git(folder, args)?).trim_end_matches(['\r', '\n']).to_owned())
}

impl<'a> Revision<'a> {
    /// Where the current branch left `reference`. `folders` hold the inputs, and the first picks the repository.
    pub fn open(today: &'a dyn Files, folders: &[PathBuf], reference: &str) -> anyhow::Result<Self> {
        let folder = folders.first().map_or(today.current_folder(), PathBuf::as_path);
        let way_up =
            git_text(folder, &["rev-parse", "--show-cdup"]).context("`--since` needs a git repository")?;
        let root = paths::absolute(folder, Path::new(&way_up));
        if let Some(outside) = folders.iter().find(|folder| !folder.starts_with(&root)) {
            bail!("`{}` is not in the repository of the first input", outside.display());
        }
        let wanted = format!("{reference}^{{commit}}");
        let Ok(named) = git_text(&root, &["rev-parse", "--verify", "--end-of-options", &wanted]) else {
            bail!("git knows no commit `{reference}`; a shallow clone must fetch it first");
        };
        // A shallow clone may lack the history between the two.
        let commit = git_text(&root, &["merge-base", &named, "HEAD"]).unwrap_or(named);

        let changes =
            git_text(&root, &["diff", "--raw", "-z", "--no-renames", "--no-abbrev", &commit, "--"])?;
        let untracked = git_text(&root, &["ls-files", "-z", "--others", "--exclude-standard"])?;
        let mut revision =
            Self { today, root, blobs: BTreeMap::new(), added: BTreeSet::new(), removed: Vec::new() };
        let mut parts = changes.split('\0');
        while let (Some(change), Some(name)) = (parts.next(), parts.next()) {
            let path = paths::absolute(&revision.root, Path::new(name));
            // The old mode, the new mode, the old blob, the new blob and a letter. A mode of 100 is a plain file.
            match change.split(' ').collect::<Vec<_>>()[..] {
                [_, mode, _, _, "A"] if mode.starts_with("100") => _ = revision.added.insert(path),
                [mode, _, blob, _, letter] if mode.starts_with(":100") => {
                    if letter == "D" {
                        revision.removed.push(path.clone());
                    }
                    revision.blobs.insert(path, blob.to_owned());
                }
                _ => {}
            }
        }
        // Another repository is listed as a folder.
        for name in untracked.split('\0').filter(|name| !name.is_empty() && !name.ends_with('/')) {
            let path = paths::absolute(&revision.root, Path::new(name));
            if folders.iter().any(|folder| path.starts_with(folder)) && !revision.blobs.contains_key(&path) {
                revision.added.insert(path);
            }
        }
        Ok(revision)
    }
}

impl Files for Revision<'_> {
    fn current_folder(&self) -> &Path {
        self.today.current_folder()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.today.real_path(path)
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        match tree::kind(&self.blobs, path) {
            Some(kind) => Ok(kind),
            None if self.added.contains(path) => Err(io::ErrorKind::NotFound.into()),
            None => self.today.kind(path),
        }
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        match self.blobs.get(path) {
            Some(blob) => {
                let mut bytes = git(&self.root, &["cat-file", "blob", blob])?;
                bytes.truncate(limit);
                Ok(bytes)
            }
            None if self.added.contains(path) => Err(io::ErrorKind::NotFound.into()),
            None => self.today.read(path, limit),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let changed = tree::list(&self.blobs, folder);
        let mut kinds = BTreeMap::from_iter(changed.into_iter().map(|entry| (entry.name, entry.kind)));
        let today = match self.today.list(folder) {
            Err(error) if kinds.is_empty() => return Err(error),
            listed => listed.unwrap_or_default(),
        };
        for entry in today.into_iter().filter(|entry| !self.added.contains(&folder.join(&entry.name))) {
            kinds.entry(entry.name).or_insert(entry.kind);
        }
        Ok(kinds.into_iter().map(|(name, kind)| FolderEntry { name, kind }).collect())
    }
}
