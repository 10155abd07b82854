//! Writing results. Each file is wholly old or wholly new, no output replaces an input, and no edit replaces
//! somebody else's.

mod attributes;
mod draft;
mod interrupt;

use std::cell::OnceCell;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use foldhash::{HashMap, HashSet};

use super::disk::{Digest, Disk};
use super::terminal::Terminal;
use crate::diagnostic::printable;
use crate::driver::Change;
use crate::source::{Workspace, paths};
pub(super) use draft::Draft;
use draft::{FolderLock, write_buffered};

/// The only way to the disk for what a command writes. Make it once the inputs have been read.
pub(super) struct Output<'a> {
    disk: &'a Disk,
    workspace: Workspace<'a>,
    terminal: Terminal,
    /// What the run has read from each file, by its real path.
    inputs: OnceCell<HashMap<PathBuf, Vec<Digest>>>,
}

impl<'a> Output<'a> {
    pub fn new(disk: &'a Disk, terminal: Terminal) -> Self {
        Self { disk, workspace: Workspace::new(disk, None, false), terminal, inputs: OnceCell::new() }
    }

    /// Writes to a path that the user named.
    pub fn write_file(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        match fs::metadata(path) {
            Ok(existing) if existing.is_dir() => {
                bail!("`{}` is a folder; name a file to write", path.display())
            }
            // A device or a pipe cannot be replaced by renaming.
            Ok(existing) if !existing.is_file() => fs::File::create(path)
                .and_then(|file| write_buffered(&file, write))
                .with_context(|| cannot_write(path)),
            _ => self.make_file(path, |draft| Ok(draft.write(write)?)),
        }
    }

    /// Replaces the file that the user named with what `fill` puts in its draft. `path` must not be a folder, a
    /// device or a pipe.
    pub fn make_file(
        &self,
        path: &Path,
        fill: impl FnOnce(&Draft) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.check_replaceable(path)?;
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let draft = Draft::beside(&target).with_context(|| cannot_write(path))?;
        fill(&draft).with_context(|| cannot_write(path))?;
        self.replace(draft, path)
    }

    /// Saves new versions of files that the run read, unless one has changed since. A file that the run did not
    /// read must not exist.
    pub fn save_edits(&self, edits: &[(&Path, &[u8])]) -> anyhow::Result<()> {
        for edit in self.plan(edits)? {
            self.commit(edit.draft()?, &edit)?;
        }
        Ok(())
    }

    /// The same for changes that only work together. Every draft is written before any file is replaced, and if
    /// one cannot be replaced, those before it are put back.
    pub fn save_together(&self, changes: &[Change]) -> anyhow::Result<()> {
        let edits = Vec::from_iter(changes.iter().map(|change| (&*change.old.path, &*change.bytes)));
        let mut drafts = Vec::new();
        for edit in self.plan(&edits)? {
            let old_bytes = fs::read(&edit.target).with_context(|| cannot_write(&edit.name))?;
            drafts.push((edit.draft().context("nothing was written")?, edit, old_bytes));
        }
        let mut saved: Vec<(PlannedEdit, Vec<u8>)> = Vec::new();
        for (draft, edit, old_bytes) in drafts {
            if let Err(error) = self.commit(draft, &edit) {
                for (edit, old_bytes) in saved {
                    let undo = PlannedEdit { bytes: &old_bytes, ..edit };
                    let undone = undo.draft().and_then(|draft| self.replace(draft, &undo.name));
                    undone.with_context(|| {
                        format!("{error:#}, and the files before it could not all be put back")
                    })?;
                }
                return Err(error.context("every file is as it was"));
            }
            saved.push((edit, old_bytes));
        }
        Ok(())
    }

    fn plan<'b>(&self, edits: &[(&Path, &'b [u8])]) -> anyhow::Result<Vec<PlannedEdit<'b>>> {
        let (mut planned, mut seen) = (Vec::new(), HashSet::default());
        for &(path, bytes) in edits {
            if let Some(package) = self.disk.package_path(path) {
                bail!(
                    "nothing was written: `{}` is an archive; unpack it first",
                    self.workspace.name(package)
                );
            }
            let target = self.real_path(path).unwrap_or_else(|_| path.to_owned());
            let name = PathBuf::from(self.workspace.name(&self.workspace.locate(path)));
            self.check_unchanged(&target, &name).context("nothing was written")?;
            check_writable(&target, &name).context("nothing was written")?;
            // A file and a link to it are one file.
            if seen.insert(target.clone()) {
                planned.push(PlannedEdit { target, name, bytes });
            }
        }
        Ok(planned)
    }

    fn commit(&self, draft: Draft, PlannedEdit { target, name, .. }: &PlannedEdit) -> anyhow::Result<()> {
        let _lock = FolderLock::beside(target).with_context(|| cannot_write(name))?;
        self.check_unchanged(target, name)?;
        self.replace(draft, name)
    }

    /// Checks all the paths that will be written below `folder`, before the first write.
    pub fn folder(
        &'a self,
        folder: &'a Path,
        inner_paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> anyhow::Result<Folder<'a>> {
        let (mut by_lower_case, mut twins) = (HashMap::default(), HashMap::default());
        for inner in inner_paths {
            let (inner, path) = (inner.as_ref(), folder.join(&inner));
            let inner_folders = inner.ancestors().skip(1).filter(|inner| !inner.as_os_str().is_empty());
            if let Some(link) = inner_folders.map(|inner| folder.join(inner)).find(|inner| inner.is_symlink())
            {
                bail!(
                    "nothing was written: `{}` is a link, which could lead out of the output folder",
                    link.display()
                );
            }
            if cfg!(windows) && !paths::suits_windows(inner) {
                bail!("nothing was written: Windows does not allow the name `{}`", inner.display());
            }
            // A link is replaced, so what it leads to is safe, unless the run read it by that name.
            if !path.is_symlink() || self.disk.has_read(&self.workspace.locate(&path)) {
                self.check_replaceable(&path).context("nothing was written")?;
            }
            if let Some(earlier) = by_lower_case.insert(path.to_string_lossy().to_lowercase(), path.clone()) {
                twins.insert(path, earlier);
            }
        }
        Ok(Folder { output: self, path: folder, twins })
    }

    pub fn write_below(&'a self, folder: &'a Path, files: &[(&Path, &[u8])]) -> anyhow::Result<()> {
        let folder = self.folder(folder, files.iter().map(|(path, _)| path))?;
        for (path, bytes) in files {
            folder.replace(folder.draft(path, |out| out.write_all(bytes))?)?;
        }
        Ok(())
    }

    /// The same for every way of naming one file.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.workspace.locate(&fs::canonicalize(path)?))
    }

    fn inputs(&self) -> &HashMap<PathBuf, Vec<Digest>> {
        self.inputs.get_or_init(|| {
            let mut inputs: HashMap<PathBuf, Vec<Digest>> = HashMap::default();
            for (path, digests) in self.disk.files_read() {
                inputs.entry(self.real_path(&path).unwrap_or(path)).or_default().extend(digests);
            }
            inputs
        })
    }

    fn check_replaceable(&self, path: &Path) -> anyhow::Result<()> {
        let Ok(real) = self.real_path(path) else { return Ok(()) };
        if self.inputs().contains_key(&real) {
            bail!("`{}` is one of the inputs; choose another name for the output", path.display());
        }
        check_writable(&real, path)
    }

    fn check_unchanged(&self, target: &Path, name: &Path) -> anyhow::Result<()> {
        let is_unchanged = match (self.inputs().get(target), self.disk.digest_now(target)) {
            (Some(digests), Ok(now)) => digests.iter().all(|&then| then == now),
            (None, Ok(_)) => false,
            (then, Err(error)) if error.kind() == io::ErrorKind::NotFound => then.is_none(),
            (_, Err(error)) => return Err(error).with_context(|| cannot_write(name)),
        };
        if !is_unchanged {
            bail!("another program changed `{}` meanwhile; run the command again", name.display());
        }
        Ok(())
    }

    fn replace(&self, draft: Draft, name: &Path) -> anyhow::Result<()> {
        for loss in draft.replace().with_context(|| cannot_write(name))? {
            self.terminal.say(&printable(&format!("warning: `{}` {loss}", name.display())));
        }
        Ok(())
    }
}

struct PlannedEdit<'a> {
    target: PathBuf,
    /// As messages show it.
    name: PathBuf,
    bytes: &'a [u8],
}

impl PlannedEdit<'_> {
    fn draft(&self) -> anyhow::Result<Draft> {
        let failure = || cannot_write(&self.name);
        let draft = Draft::beside(&self.target).with_context(failure)?;
        draft.write(|out| out.write_all(self.bytes)).with_context(failure)?;
        // Unlike other output, this could not be made again after a power cut.
        draft.sync().with_context(failure)?;
        Ok(draft)
    }
}

/// A folder that files are written below, and nowhere else.
pub(super) struct Folder<'a> {
    output: &'a Output<'a>,
    path: &'a Path,
    /// For a path, an earlier one that differs from it only in letter case.
    twins: HashMap<PathBuf, PathBuf>,
}

impl Folder<'_> {
    pub fn draft(
        &self,
        inner: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<Draft> {
        let path = self.path.join(inner);
        let draft = Draft::beside(&path).with_context(|| cannot_write(&path))?;
        draft.write(write).with_context(|| cannot_write(&path))?;
        Ok(draft)
    }

    pub fn replace(&self, draft: Draft) -> anyhow::Result<()> {
        let path = draft.target().to_owned();
        if let Some(twin) = self.twins.get(&path)
            && same_file::is_same_file(twin, &path).unwrap_or(false)
        {
            bail!(
                "cannot write `{}`: on this disk it is the same file as `{}`",
                path.display(),
                twin.display()
            );
        }
        self.output.replace(draft, &path)
    }

    pub fn remove(&self, inner: &Path) -> anyhow::Result<()> {
        let path = self.path.join(inner);
        self.output.check_replaceable(&path)?;
        fs::remove_file(&path).with_context(|| format!("cannot remove `{}`", path.display()))
    }
}

/// Writes files that must not exist yet. Every path is checked before the first write.
pub(super) fn write_new(files: &[(PathBuf, Vec<u8>)]) -> anyhow::Result<()> {
    if let Some((path, _)) = files.iter().find(|(path, _)| fs::symlink_metadata(path).is_ok()) {
        bail!("nothing was written: `{}` exists already", path.display());
    }
    for (path, bytes) in files {
        let draft = Draft::beside(path).with_context(|| cannot_write(path))?;
        draft.write(|out| out.write_all(bytes)).with_context(|| cannot_write(path))?;
        draft.create().with_context(|| cannot_write(path))?;
    }
    Ok(())
}

/// Renaming needs only the right to change the folder, so it would pass over the file's own protection.
fn check_writable(target: &Path, name: &Path) -> anyhow::Result<()> {
    let Ok(existing) = fs::metadata(target) else { return Ok(()) };
    if !existing.is_file() {
        return Ok(());
    }
    if existing.permissions().readonly() {
        bail!("`{}` is read-only", name.display());
    }
    fs::OpenOptions::new().write(true).open(target).with_context(|| cannot_write(name))?;
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write `{}`", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Files;

    fn save_after(meanwhile: impl FnOnce(&Path)) -> (anyhow::Result<()>, Option<String>) {
        let (folder, disk) = (tempfile::tempdir().unwrap(), Disk::new().unwrap());
        let path = folder.path().join("a.txt");
        fs::write(&path, "old").unwrap();
        disk.read(&path, usize::MAX).unwrap();
        meanwhile(&path);
        let output = Output::new(&disk, Terminal::new(clap::ColorChoice::Never));
        (output.save_edits(&[(&path, b"ours")]), fs::read_to_string(&path).ok())
    }

    #[test]
    fn an_edit_is_saved_only_over_what_was_read() {
        let (saved, text) = save_after(|_| {});
        assert!(saved.is_ok() && text.as_deref() == Some("ours"));
        let (saved, text) = save_after(|path| fs::write(path, "new").unwrap());
        assert!(saved.is_err() && text.as_deref() == Some("new"));
        let (saved, text) = save_after(|path| fs::remove_file(path).unwrap());
        assert!(saved.is_err() && text.is_none());
    }
}
