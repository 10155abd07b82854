//! The open documents, and what has been worked out about them.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use gen_lsp_types::{
    DidChangeTextDocumentParams, Location, TextDocumentContentChangeEvent, TextDocumentItem, Uri,
};
use serde_json::Value;
use url::Url;

use super::positions;
use crate::Project;
use crate::diagnostic::{Diagnostic, Place};
use crate::driver::Run;
use crate::format::Format;
use crate::source::{Cache, EntryKind, Files, FolderEntry, Overlay, Source, Workspace};

pub(super) struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub source: Arc<Source>,
    pub diagnostics: Vec<Diagnostic>,
    /// The genres, campaigns or projects that it was last checked in.
    pub context: Vec<PathBuf>,
}

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The buffers over the disk. It notes how each saved file was when it was read, since not every editor tells
/// of changes made outside it.
pub(super) struct Buffers<'a> {
    overlay: Overlay<'a>,
    stamps: Mutex<foldhash::HashMap<PathBuf, Stamp>>,
}

impl Buffers<'_> {
    fn note(&self, path: &Path) {
        self.stamps
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(path.to_owned())
            .or_insert_with(|| stamp(path));
    }
}

impl Files for Buffers<'_> {
    fn current_folder(&self) -> &Path {
        self.overlay.current_folder()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.overlay.real_path(path)
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        self.overlay.kind(path)
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        // A glance at the opening of a file leaves nothing in the cache.
        if limit > crate::source::MAX_FILE_BYTES && !self.overlay.contents.contains_key(path) {
            self.note(path);
        }
        self.overlay.read(path, limit)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        // Its stamp changes when a missing file comes back.
        self.note(folder);
        self.overlay.list(folder)
    }
}

pub(super) struct Session<'a> {
    buffers: Buffers<'a>,
    cache: Arc<Cache>,
    pub roots: Vec<PathBuf>,
    pub documents: BTreeMap<PathBuf, Document>,
    /// The documents whose own diagnostics are out of date.
    pub edited: BTreeSet<PathBuf>,
    /// Those of other files may be.
    pub is_stale: bool,
    /// What the editor was last told about each file that has findings.
    pub published: BTreeMap<PathBuf, Vec<Value>>,
    /// Messages for the user that are yet to be sent.
    pub remarks: Vec<String>,
    /// The models that have been loaded since the last change, by their inputs and the only format wanted.
    runs: BTreeMap<(Vec<PathBuf>, Option<&'static str>), Arc<Run>>,
}

fn path_of(uri: &str, files: &dyn Files) -> Option<PathBuf> {
    let path = Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()?;
    Some(Workspace::new(files, None, false).locate(&path))
}

impl<'a> Session<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self {
            buffers: Buffers { overlay: Overlay::new(files), stamps: Mutex::default() },
            cache: Arc::default(),
            roots: Vec::new(),
            documents: BTreeMap::new(),
            edited: BTreeSet::new(),
            is_stale: false,
            published: BTreeMap::new(),
            remarks: Vec::new(),
            runs: BTreeMap::new(),
        }
    }

    pub fn set_roots(&mut self, initialize: &Value) {
        let folders = initialize.get("workspaceFolders").and_then(Value::as_array).into_iter().flatten();
        let uris = folders.filter_map(|folder| folder.get("uri")).chain(initialize.get("rootUri"));
        self.roots =
            Vec::from_iter(BTreeSet::from_iter(uris.filter_map(|uri| path_of(uri.as_str()?, &self.buffers))));
    }

    pub fn has_edits(&self) -> bool {
        !self.edited.is_empty()
    }

    pub fn touch(&mut self) {
        self.runs.clear();
        self.is_stale = true;
    }

    pub fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let Some(path) = path_of(&uri.0, &self.buffers) else { return };
        let source = Arc::new(Source::detached("", String::new()));
        self.documents.insert(
            path.clone(),
            Document { uri, version, source, diagnostics: Vec::new(), context: Vec::new() },
        );
        self.set_text(&path, text, version);
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let Some((path, document)) = self.document(&params.text_document.text_document_identifier.uri) else {
            return;
        };
        let mut source = Source::detached("", document.source.text.clone());
        for change in params.content_changes {
            let text = match change {
                TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => whole.text,
                TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                    let span = positions::span(&source, part.range);
                    source.text.replace_range(span.range(), &part.text);
                    source.text
                }
            };
            source = Source::detached("", text);
        }
        self.set_text(&path, source.text, params.text_document.version);
    }

    fn set_text(&mut self, path: &Path, text: String, version: i32) {
        // Decoding would drop a byte-order mark, and shift every offset. A first one is there to be dropped.
        let mark = if text.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
        self.buffers.overlay.contents.insert(path.to_owned(), [mark, &text].concat().into_bytes());
        if let Some(document) = self.documents.get_mut(path) {
            (document.source, document.version) = (Arc::new(Source::detached("", text)), version);
        }
        self.cache.forget(path);
        self.edited.insert(path.to_owned());
        self.touch();
    }

    pub fn close(&mut self, uri: &Uri) {
        let Some((path, _)) = self.document(uri) else { return };
        self.documents.remove(&path);
        self.edited.remove(&path);
        self.buffers.overlay.contents.remove(&path);
        self.cache.forget(&path);
        self.touch();
    }

    /// A file has been made, changed or deleted outside the editor.
    pub fn notice_file(&mut self, uri: &Uri) {
        let Some(path) = path_of(&uri.0, &self.buffers) else { return };
        // Version control writes all the time, in hidden folders that no check enters.
        let within = self.roots.iter().find_map(|root| path.strip_prefix(root).ok());
        if !within.is_some_and(|within| within.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))) {
            self.cache.forget(&path);
            self.touch();
        }
    }

    pub fn notice_saved_changes(&mut self) {
        let stamps = self.buffers.stamps.get_mut().unwrap_or_else(PoisonError::into_inner);
        let changed: Vec<PathBuf> =
            stamps.extract_if(|path, old| stamp(path) != *old).map(|(path, _)| path).collect();
        for path in changed {
            self.cache.forget(&path);
            self.touch();
        }
    }

    pub fn document(&self, uri: &Uri) -> Option<(PathBuf, &Document)> {
        // The file may be gone by now, and with it the letter case of its name.
        if let Some((path, document)) = self.documents.iter().find(|(_, document)| document.uri == *uri) {
            return Some((path.clone(), document));
        }
        let path = path_of(&uri.0, &self.buffers)?;
        self.documents.get(&path).map(|document| (path, document))
    }

    pub fn text_of(&self, uri: &Uri) -> Option<(PathBuf, Arc<Source>)> {
        self.document(uri).map(|(path, document)| (path, Arc::clone(&document.source)))
    }

    pub fn uri_of(&self, path: &Path) -> Uri {
        let own = || Uri(Url::from_file_path(path).map(String::from).unwrap_or_default());
        self.documents.get(path).map_or_else(own, |document| document.uri.clone())
    }

    pub fn location(&self, Place { source, span }: &Place) -> Location {
        Location { uri: self.uri_of(&source.path), range: positions::range(source, *span) }
    }

    /// With its configuration. If that has faults, it is left out and they are returned too.
    pub fn project(&self, paths: &[PathBuf]) -> (Project<'_>, Vec<Diagnostic>) {
        let plain = Project::new(&self.buffers, paths).caching(&self.cache);
        match plain.clone().configured(None) {
            Ok(project) => (project, Vec::new()),
            Err(faults) => (plain, faults),
        }
    }

    pub fn project_of(&self, path: &Path) -> Project<'_> {
        self.project(&[path.to_owned()]).0
    }

    /// Keeps the models of a document's check, to answer requests from.
    pub fn keep(&mut self, path: &Path, run: Arc<Run>) {
        self.runs.insert((vec![path.to_owned()], None), run);
    }

    pub fn project_for_requests(&self, paths: &[PathBuf], only: Option<&'static dyn Format>) -> Project<'_> {
        let project = self.project(paths).0.skip_slow_hints(true).skipping_unknown(paths.len() > 1);
        match only {
            Some(format) => project.only(format),
            None => project,
        }
    }

    /// Loads the inputs, unless that has been done since the last change.
    pub fn run(&mut self, paths: Vec<PathBuf>, only: Option<&'static dyn Format>) -> Option<Arc<Run>> {
        let key = (paths, only.map(Format::name));
        if let Some(run) = self.runs.get(&key) {
            return Some(Arc::clone(run));
        }
        let run = Arc::new(self.project_for_requests(&key.0, only).run().ok()?);
        self.runs.insert(key, Arc::clone(&run));
        Some(run)
    }

    /// One file with its context. The run has one part.
    pub fn run_of(&mut self, path: &Path) -> Option<Arc<Run>> {
        self.run(vec![path.to_owned()], None)
    }

    /// The same, with all the files of its format below its workspace folder.
    pub fn run_around(&mut self, path: &Path) -> Option<Arc<Run>> {
        let (format, paths) = (self.run_of(path)?.parts.first()?.format, self.paths_around(path)?);
        self.run(paths, Some(format))
    }

    /// The file and its workspace folder, or without one, the genres, campaigns or projects that list it.
    pub fn paths_around(&mut self, path: &Path) -> Option<Vec<PathBuf>> {
        let mut paths = match self.roots.iter().find(|root| path.starts_with(root)) {
            Some(root) => vec![root.clone()],
            None => self.run_of(path)?.parts.first()?.model.context().to_vec(),
        };
        paths.push(path.to_owned());
        Some(paths)
    }
}

#[cfg(test)]
mod tests {
    #![allow(clippy::unwrap_used, reason = "a panic fails the test")]

    use super::*;
    use crate::MemoryFiles;

    #[test]
    fn a_model_is_kept_until_something_changes() {
        let (files, path) = (MemoryFiles::from_iter([("a.dice", "3d6\n")]), Path::new("/a.dice"));
        let mut session = Session::new(&files);
        let first = session.run_of(path).unwrap();
        assert!(Arc::ptr_eq(&first, &session.run_of(path).unwrap()));
        session.set_text(path, "3d6+\n".to_owned(), 1);
        assert!(!first.report.has_errors());
        assert!(session.run_of(path).unwrap().report.has_errors());
    }
}
