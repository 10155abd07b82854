//! The hidden files that stand beside a target while it is written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::attributes::{self, Loss};
use super::interrupt::Temporary;

const LOCK_NAME: &str = ".lorec-lock";
/// A lock is held only to compare and rename one file, so five seconds in all are plenty.
const LOCK_TRIES: usize = 500;
const LOCK_PAUSE: Duration = Duration::from_millis(10);

/// A new version of a file, which is removed unless it is renamed to its target.
pub(in crate::cli) struct Draft {
    temporary: Temporary,
    target: PathBuf,
    losses: Vec<Loss>,
}

impl Draft {
    /// A link at `target` will be replaced, not followed.
    pub(super) fn beside(target: &Path) -> io::Result<Self> {
        let folder = folder_of(target);
        fs::create_dir_all(folder)?;
        let temporary = Temporary::create(tempfile::Builder::new().prefix(".lorec"), folder)?;
        // Before the content, so that a private file is never open to others.
        let losses = match fs::symlink_metadata(target) {
            Ok(existing) if existing.is_file() => {
                attributes::copy(target, &existing, temporary.file.as_file())?
            }
            _ => Vec::new(),
        };
        Ok(Self { temporary, target: target.to_owned(), losses })
    }

    pub fn path(&self) -> &Path {
        self.temporary.file.path()
    }

    pub(super) fn target(&self) -> &Path {
        &self.target
    }

    pub(super) fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        write_buffered(self.temporary.file.as_file(), write)
    }

    pub(super) fn sync(&self) -> io::Result<()> {
        self.temporary.file.as_file().sync_data()
    }

    /// Returns what the old file had and the new one lacks.
    pub(super) fn replace(self) -> io::Result<Vec<Loss>> {
        self.temporary.file.persist(&self.target)?;
        Ok(self.losses)
    }

    pub(super) fn create(self) -> io::Result<()> {
        self.temporary.file.persist_noclobber(&self.target)?;
        Ok(())
    }
}

/// Keeps other runs of lorec from saving an edit in the same folder. It is a file, as git's locks are, because
/// the system's lock on a target would stay with the old file when that is replaced.
pub(super) struct FolderLock {
    _file: Temporary,
}

impl FolderLock {
    pub fn beside(target: &Path) -> io::Result<Self> {
        let folder = folder_of(target);
        for _ in 0..LOCK_TRIES {
            match Temporary::create(tempfile::Builder::new().prefix(LOCK_NAME).rand_bytes(0), folder) {
                Ok(file) => return Ok(Self { _file: file }),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                // Windows says this of a file that is being deleted.
                Err(error) if cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied => {}
                Err(error) => return Err(error),
            }
            std::thread::sleep(LOCK_PAUSE);
        }
        Err(io::Error::other(format!(
            "another lorec is saving in its folder; if none is running, delete `{}`",
            folder.join(LOCK_NAME).display()
        )))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) fn write_buffered(
    file: &File,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out)?;
    out.flush()
}
