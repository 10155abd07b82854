use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

use super::{Cache, Encoding, EntryKind, Files, FolderEntry, Source, Storage, TextPolicy, lines, paths};

/// Forty times the largest real file known.
const MAX_FILE_MIB: usize = 128;
pub(crate) const MAX_FILE_BYTES: usize = MAX_FILE_MIB << 20;
const MAX_LINE_MIB: usize = 16;
const MAX_LINES: usize = 2_000_000;
/// Enough to recognise any format's first line, even in UTF-16.
const HEAD_BYTES: usize = 256;

#[derive(Debug, thiserror::Error)]
pub(crate) enum LoadError {
    #[error("it is larger than the limit of {MAX_FILE_MIB} MiB")]
    TooLarge,
    #[error("line {0} is longer than the limit of {MAX_LINE_MIB} MiB")]
    LongLine(usize),
    #[error("it has more lines than the limit of {MAX_LINES}")]
    TooManyLines,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A run's view of the files: it decodes them, names them, and lists each folder once.
pub(crate) struct Workspace<'a> {
    pub files: &'a dyn Files,
    /// Replaces each format's own code page.
    pub code_page: Option<Encoding>,
    pub cache: Option<Arc<Cache>>,
    /// Paths are shown the way they were given.
    show_absolute_paths: bool,
    listings: Mutex<HashMap<PathBuf, Arc<Listing>>>,
}

pub(crate) struct Listing {
    /// Sorted by name.
    pub entries: Vec<FolderEntry>,
    by_lower_case: HashMap<String, OsString>,
}

impl<'a> Workspace<'a> {
    pub fn new(files: &'a dyn Files, code_page: Option<Encoding>, show_absolute_paths: bool) -> Self {
        Self { files, code_page, cache: None, show_absolute_paths, listings: Mutex::default() }
    }

    /// The absolute form of a path that the user typed, with each name in the letter case that its folder lists.
    /// Paths identify files, and Windows and macOS open a file in any case.
    pub fn locate(&self, typed: &Path) -> PathBuf {
        let mut path = PathBuf::new();
        for part in paths::absolute(self.files.current_folder(), typed).components() {
            match part {
                Component::Normal(name) => {
                    path.push(self.listed_name(&path, name).as_deref().unwrap_or(name))
                }
                _ => path.push(part),
            }
        }
        path
    }

    /// `None` where letter case matters, which saves listing the folder.
    fn listed_name(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        let name = name.to_str()?;
        let other_case = if name == name.to_lowercase() { name.to_uppercase() } else { name.to_lowercase() };
        let exists = |name: &str| self.files.kind(&folder.join(name)).is_ok();
        if other_case == name || !exists(&other_case) || !exists(name) {
            return None;
        }
        self.list(folder).ok()?.find(name)
    }

    pub fn load_bytes(&self, path: &Path) -> Result<Vec<u8>, LoadError> {
        let bytes = self.files.read(path, MAX_FILE_BYTES + 1)?;
        if bytes.len() > MAX_FILE_BYTES { Err(LoadError::TooLarge) } else { Ok(bytes) }
    }

    pub fn load(&self, path: &Path, policy: TextPolicy) -> Result<Arc<Source>, LoadError> {
        let bytes = self.load_bytes(path)?;
        let policy = TextPolicy { code_page: self.code_page.unwrap_or(policy.code_page), ..policy };
        let (text, storage) = Storage::decode(bytes, policy);
        check_lines(&text)?;
        Ok(Arc::new(Source::new(path.to_owned(), self.name(path), text, storage)))
    }

    /// An empty source, so that a diagnostic can name a file that has no text to show.
    pub fn placeholder(&self, path: &Path) -> Arc<Source> {
        self.stand_in(path, String::new())
    }

    /// A source whose text only pictures the file, so that diagnostics can point into a binary one.
    pub fn stand_in(&self, path: &Path, text: String) -> Arc<Source> {
        Arc::new(Source::new(path.to_owned(), self.name(path), text, Storage::plain(Encoding::Utf8)))
    }

    /// The opening of a file, for recognising it. Empty if it cannot be read.
    pub fn head(&self, path: &Path, policy: TextPolicy) -> String {
        Storage::decode(self.files.read(path, HEAD_BYTES).unwrap_or_default(), policy).0
    }

    pub fn name(&self, path: &Path) -> String {
        if self.show_absolute_paths {
            path.to_string_lossy().into_owned()
        } else {
            paths::relative(self.files.current_folder(), path)
        }
    }

    pub fn list(&self, folder: &Path) -> io::Result<Arc<Listing>> {
        let listings = || self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listing) = listings().get(folder) {
            return Ok(Arc::clone(listing));
        }
        let mut entries = self.files.list(folder)?;
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        let lower_case =
            |entry: &FolderEntry| (entry.name.to_string_lossy().to_lowercase(), entry.name.clone());
        let listing =
            Arc::new(Listing { by_lower_case: entries.iter().rev().map(lower_case).collect(), entries });
        listings().insert(folder.to_owned(), Arc::clone(&listing));
        Ok(listing)
    }

    /// Hidden names are left out: they are version control, and the `._` twins that macOS leaves behind.
    pub fn files_below(&self, root: &Path, unreadable: &mut dyn FnMut(&Path, io::Error)) -> Vec<PathBuf> {
        self.walk(root, &mut |_| true, &mut Vec::new(), unreadable)
    }

    /// The same below several folders, and in linked folders too. Each real folder is searched once, and by
    /// a path without links if it has one.
    pub fn files_through_links<'p>(&self, roots: impl Iterator<Item = &'p PathBuf>) -> Vec<PathBuf> {
        let (mut files, mut links, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
        let mut is_new =
            |folder: &Path| seen.insert(self.files.real_path(folder).unwrap_or(folder.to_owned()));
        for root in roots {
            files.extend(self.walk(root, &mut is_new, &mut links, &mut |_, _| {}));
        }
        while let Some(link) = links.pop() {
            if self.files.real_path(&link).is_ok() {
                files.extend(self.walk(&link, &mut is_new, &mut links, &mut |_, _| {}));
            }
        }
        files
    }

    /// Linked folders are added to `links`, and not entered.
    fn walk(
        &self,
        root: &Path,
        enters: &mut dyn FnMut(&Path) -> bool,
        links: &mut Vec<PathBuf>,
        unreadable: &mut dyn FnMut(&Path, io::Error),
    ) -> Vec<PathBuf> {
        let (mut files, mut pending) = (Vec::new(), vec![root.to_owned()]);
        while let Some(folder) = pending.pop() {
            if !enters(&folder) {
                continue;
            }
            let listing = match self.list(&folder) {
                Ok(listing) => listing,
                Err(error) => {
                    unreadable(&folder, error);
                    continue;
                }
            };
            for entry in
                listing.entries.iter().filter(|entry| !entry.name.as_encoded_bytes().starts_with(b"."))
            {
                match entry.kind {
                    EntryKind::File => files.push(folder.join(&entry.name)),
                    EntryKind::Folder => pending.push(folder.join(&entry.name)),
                    EntryKind::LinkedFolder => links.push(folder.join(&entry.name)),
                }
            }
        }
        files
    }

    /// Finds a file as DOS and Windows would: in any letter case, and with either kind of slash.
    pub fn find_file(&self, folder: &Path, written: &str) -> Option<PathBuf> {
        self.find(folder, written, EntryKind::File)
    }

    pub fn find(&self, folder: &Path, written: &str, kind: EntryKind) -> Option<PathBuf> {
        let mut path = folder.to_owned();
        for part in written.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => drop(path.pop()),
                _ => path.push(self.list(&path).ok()?.find(part)?),
            }
        }
        self.files.kind(&path).is_ok_and(|found| found == kind).then_some(path)
    }
}

fn check_lines(text: &str) -> Result<(), LoadError> {
    if text.len() <= MAX_LINES {
        return Ok(());
    }
    let mut start = 0;
    for (index, next) in lines::later_starts(text).chain([text.len()]).enumerate() {
        let line = text.get(start..next).unwrap_or_default();
        if index >= MAX_LINES && !line.is_empty() {
            return Err(LoadError::TooManyLines);
        }
        if line.trim_end_matches(['\r', '\n']).len() > MAX_LINE_MIB << 20 {
            return Err(LoadError::LongLine(index + 1));
        }
        start = next;
    }
    Ok(())
}

impl Listing {
    fn find(&self, name: &str) -> Option<OsString> {
        if self.entries.binary_search_by(|entry| entry.name.as_os_str().cmp(name.as_ref())).is_ok() {
            return Some(name.into());
        }
        self.by_lower_case.get(&name.to_lowercase()).cloned()
    }

    pub fn file_names(&self) -> impl Iterator<Item = &OsString> {
        self.entries.iter().filter(|entry| entry.kind == EntryKind::File).map(|entry| &entry.name)
    }
}
