//! Writing results. Each file is wholly old or wholly new.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

/// Writes to a path that the user named.
pub(super) fn write_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    let written = match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => bail!("`{}` is a folder; name a file to write", path.display()),
        // A device or a pipe cannot be replaced by renaming.
        Ok(existing) if !existing.is_file() => {
            fs::File::create(path).and_then(|file| write_buffered(&file, write))
        }
        Ok(_) => fs::canonicalize(path).and_then(|target| replace(&target, write)),
        Err(_) => replace(path, write),
    };
    written.with_context(|| format!("cannot write `{}`", path.display()))
}

/// Replaces the file that the user named with one that `build` makes at another path. `path` must not be a
/// folder, a device or a pipe.
pub(super) fn build_file(path: &Path, build: impl FnOnce(&Path) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let cannot_write = || format!("cannot write `{}`", path.display());
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = draft(&target, |_| Ok(())).with_context(cannot_write)?;
    build(draft.path()).with_context(cannot_write)?;
    rename(draft, &target).with_context(cannot_write)
}

/// A folder that files are written below, and nowhere else.
pub(super) struct Folder<'a>(&'a Path);

impl<'a> Folder<'a> {
    /// Checks all the paths that will be written, before the first write.
    pub fn checked(
        folder: &'a Path,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> anyhow::Result<Self> {
        for path in paths {
            let inner_folders =
                path.as_ref().ancestors().skip(1).filter(|inner| !inner.as_os_str().is_empty());
            if let Some(link) = inner_folders.map(|inner| folder.join(inner)).find(|inner| inner.is_symlink())
            {
                bail!(
                    "nothing was written: `{}` is a link, which could lead out of the output folder",
                    link.display()
                );
            }
        }
        Ok(Self(folder))
    }

    pub fn write(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let path = self.0.join(path);
        replace(&path, write).with_context(|| format!("cannot write `{}`", path.display()))
    }
}

pub(super) fn write_below(folder: &Path, files: &[(&Path, &[u8])]) -> anyhow::Result<()> {
    let folder = Folder::checked(folder, files.iter().map(|(path, _)| path))?;
    for (path, bytes) in files {
        folder.write(path, |out| out.write_all(bytes))?;
    }
    Ok(())
}

/// Writes files that must not exist yet. Every path is checked before the first write.
pub(super) fn write_new(files: &[(PathBuf, Vec<u8>)]) -> anyhow::Result<()> {
    if let Some((path, _)) = files.iter().find(|(path, _)| fs::symlink_metadata(path).is_ok()) {
        bail!("nothing was written: `{}` exists already", path.display());
    }
    for (path, bytes) in files {
        let cannot_write = || format!("cannot write `{}`", path.display());
        let draft = draft(path, |out| out.write_all(bytes)).with_context(cannot_write)?;
        draft.persist_noclobber(path).map_err(io::Error::from).with_context(cannot_write)?;
    }
    Ok(())
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(b).is_ok_and(|b| fs::canonicalize(a).is_ok_and(|a| a == b))
}

/// A whole file beside `path`, ready to be renamed to it.
fn draft(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Created in the ordinary way, because a temporary file would be readable by its owner alone.
    let draft =
        tempfile::Builder::new().prefix(".lorec").make_in(folder, |path| fs::File::create_new(path))?;
    write_buffered(draft.as_file(), write).map(|()| draft)
}

/// A link at `path` is replaced, not followed.
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    rename(draft(path, write)?, path)
}

fn rename(draft: tempfile::NamedTempFile, path: &Path) -> io::Result<()> {
    if let Ok(existing) = fs::symlink_metadata(path)
        && existing.is_file()
    {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

fn write_buffered(file: &fs::File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out)?;
    out.flush()
}
