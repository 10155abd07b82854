//! A ZIP archive, read as if it were a folder. Nothing is unpacked to the disk.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use zip::ZipArchive;

use super::{EntryKind, FolderEntry, MAX_FILE_BYTES, paths, tree};

const EXTENSIONS: [&str; 2] = ["pcz", "zip"];
/// All of PCGen's data has 7,000 files and 122 MB of text.
const MAX_ENTRIES: usize = 20_000;
const MAX_UNPACKED_MIB: u64 = 512;

pub(crate) struct Package {
    archive: ZipArchive<Cursor<Arc<[u8]>>>,
    /// The position in the archive of each file.
    files: BTreeMap<PathBuf, usize>,
}

pub(crate) fn has_package_name(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| paths::has_extension(path, extension))
}

impl Package {
    pub fn open(bytes: Vec<u8>) -> io::Result<Self> {
        let refusal = |reason: String| Err(io::Error::other(reason));
        if bytes.len() > MAX_FILE_BYTES {
            return refusal(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
        }
        let mut archive = ZipArchive::new(Cursor::new(Arc::from(bytes)))?;
        if archive.len() > MAX_ENTRIES {
            return refusal(format!("it has more entries than the limit of {MAX_ENTRIES}"));
        }
        let (mut files, mut unpacked) = (BTreeMap::new(), 0_u64);
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            // Archivers on Windows have written either kind of slash.
            let name = entry.name()?.replace('\\', "/");
            let path: PathBuf =
                Path::new(&name).components().filter(|part| *part != Component::CurDir).collect();
            if !path.components().all(|part| matches!(part, Component::Normal(_))) {
                return refusal(format!("its entry `{name}` leads out of it"));
            }
            unpacked = unpacked.saturating_add(entry.size());
            if unpacked > MAX_UNPACKED_MIB << 20 {
                return refusal(format!("unpacked, it is larger than the limit of {MAX_UNPACKED_MIB} MiB"));
            }
            if !name.ends_with('/') && !entry.is_symlink() && !path.as_os_str().is_empty() {
                files.insert(path, index);
            }
        }
        Ok(Self { archive, files })
    }

    #[cfg(feature = "web")]
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    pub fn kind(&self, inner: &Path) -> io::Result<EntryKind> {
        if inner.as_os_str().is_empty() {
            return Ok(EntryKind::Folder);
        }
        tree::kind(&self.files, inner).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    pub fn read(&self, inner: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let &index = self.files.get(inner).ok_or(io::ErrorKind::NotFound)?;
        // A clone shares the bytes and the directory, and lets files be read side by side.
        let (mut archive, mut bytes) = (self.archive.clone(), Vec::new());
        let entry = archive.by_index(index)?;
        let stated = entry.size();
        entry.take((limit as u64).min(stated + 1)).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > stated {
            return Err(io::Error::other("it is longer than the archive says"));
        }
        Ok(bytes)
    }

    pub fn list(&self, inner: &Path) -> io::Result<Vec<FolderEntry>> {
        self.kind(inner)?;
        Ok(tree::list(&self.files, inner))
    }
}
