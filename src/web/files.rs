//! The user's files and PCGen's folder, as one tree.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use wasm_bindgen::prelude::*;

use crate::format::Refusal;
use crate::source::package::{Package, has_package_name};
use crate::source::{EntryKind, Files, FolderEntry, MAX_FILE_BYTES, paths, tree};

const OWN_FOLDER: &str = "/files";
const ROOT_FOLDER: &str = "/pcgen";
/// WebAssembly has 4 GiB in all, and the models take several times the size of their text.
const MAX_MIB: u64 = 512;
const MAX_FILES: usize = 50_000;

#[wasm_bindgen]
extern "C" {
    /// The worker defines it.
    #[wasm_bindgen(catch, js_name = readRootFile)]
    fn read_root_file(position: usize, limit: usize) -> Result<Vec<u8>, JsValue>;
}

enum Content {
    /// Read at once, since a browser refuses to read a file that has changed since it was picked.
    Own { original: Vec<u8>, edited: Option<Vec<u8>> },
    /// A check needs only a small part of PCGen's folder.
    OfRoot { position: usize, bytes: OnceLock<Vec<u8>> },
}

#[derive(Default)]
pub(super) struct PickedFiles {
    contents: BTreeMap<PathBuf, Content>,
    own_files: usize,
    own_bytes: u64,
}

pub(super) fn admit(files: usize, bytes: u64) -> Result<(), Refusal> {
    let advice = "pick a smaller folder, or use the command line";
    if files > MAX_FILES {
        return Err(Refusal(format!("this page opens up to {MAX_FILES} files; {advice}")));
    }
    if bytes > MAX_MIB << 20 {
        return Err(Refusal(format!("this page opens up to {MAX_MIB} MiB of files; {advice}")));
    }
    Ok(())
}

impl PickedFiles {
    pub fn clear(&mut self) {
        self.contents.retain(|_, content| matches!(content, Content::OfRoot { .. }));
        (self.own_files, self.own_bytes) = (0, 0);
    }

    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), Refusal> {
        let path = paths::absolute(Path::new(OWN_FOLDER), Path::new(name));
        // As on the command line, an archive inside a folder is not opened.
        if !has_package_name(&path) || name.contains('/') {
            return self.add_own(path, bytes);
        }
        let refusal = |reason: io::Error| Refusal(format!("cannot open `{name}`: {reason}"));
        let package = Package::open(bytes).map_err(refusal)?;
        for inner in package.paths() {
            self.add_own(path.join(inner), package.read(inner, MAX_FILE_BYTES + 1).map_err(refusal)?)?;
        }
        Ok(())
    }

    fn add_own(&mut self, path: PathBuf, original: Vec<u8>) -> Result<(), Refusal> {
        self.own_files += 1;
        self.own_bytes += original.len() as u64;
        admit(self.own_files, self.own_bytes)?;
        self.contents.insert(path, Content::Own { original, edited: None });
        Ok(())
    }

    pub fn set_root(&mut self, names: &[String]) -> Result<(), Refusal> {
        if !names.iter().any(|name| name.starts_with("data/") || name.starts_with("system/")) {
            return Err(Refusal("that folder holds neither PCGen's `data` nor its `system`".to_owned()));
        }
        self.contents.retain(|_, content| matches!(content, Content::Own { .. }));
        for (position, name) in names.iter().enumerate() {
            let content = Content::OfRoot { position, bytes: OnceLock::new() };
            self.contents.insert(Path::new(ROOT_FOLDER).join(name), content);
        }
        Ok(())
    }

    pub fn root(&self) -> Option<&'static Path> {
        Some(Path::new(ROOT_FOLDER)).filter(|root| self.kind(root).is_ok())
    }

    pub fn is_own(&self, path: &Path) -> bool {
        matches!(self.contents.get(path), Some(Content::Own { .. }))
    }

    pub fn edit(&mut self, path: &Path, bytes: Vec<u8>) {
        if let Some(Content::Own { original, edited }) = self.contents.get_mut(path) {
            *edited = Some(bytes).filter(|bytes| bytes != original);
        }
    }

    /// The files that differ from what was picked, by their paths as picked.
    pub fn changed(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.contents.iter().filter_map(|(path, content)| match content {
            Content::Own { edited, .. } => Some((path.strip_prefix(OWN_FOLDER).ok()?, edited.as_deref()?)),
            Content::OfRoot { .. } => None,
        })
    }
}

impl Files for PickedFiles {
    fn current_folder(&self) -> &Path {
        Path::new(OWN_FOLDER)
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        tree::kind(&self.contents, path).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let whole = match self.contents.get(path).ok_or(io::ErrorKind::NotFound)? {
            Content::Own { original, edited } => edited.as_ref().unwrap_or(original),
            Content::OfRoot { position, bytes } => match bytes.get() {
                Some(known) => known,
                None => {
                    let read = read_root_file(*position, MAX_FILE_BYTES + 1)
                        .map_err(|_| io::Error::other("it has changed or gone; add PCGen's folder again"))?;
                    bytes.get_or_init(|| read)
                }
            },
        };
        Ok(whole.get(..limit).unwrap_or(whole).to_vec())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        Ok(tree::list(&self.contents, folder))
    }
}
