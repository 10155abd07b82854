//! What the page in `web/` calls. Answers are JSON, whose types `web/src/types.ts` repeats.

mod downloads;
mod editing;
mod files;
mod findings;
mod views;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::diagnostic::Diagnostic;
use crate::source::{Cache, Files, Source};
use crate::{Data, Project};
use files::PickedFiles;

/// The files that the user has picked, with their edits and their last check.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session {
    files: PickedFiles,
    cache: Arc<Cache>,
    data: Option<Data>,
    /// Those of `lorec.toml` come first.
    findings: Vec<Diagnostic>,
    /// Every file that the last check names.
    sources: BTreeMap<String, Arc<Source>>,
}

#[wasm_bindgen]
impl Session {
    /// With no files.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets the user's files, and keeps PCGen's folder.
    pub fn clear(&mut self) {
        self.files.clear();
        *self = Self { files: std::mem::take(&mut self.files), ..Self::default() };
    }

    /// Refuses files of these sizes before they are read.
    pub fn admit(sizes: &[f64]) -> Result<(), JsError> {
        Ok(files::admit(sizes.len(), sizes.iter().sum::<f64>() as u64)?)
    }

    /// An archive is opened as a folder of its name.
    pub fn add_file(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), JsError> {
        Ok(self.files.add(name, bytes)?)
    }

    /// The paths below PCGen's folder. Each is read when it is needed, by its position here.
    pub fn set_root(&mut self, names: Vec<String>) -> Result<(), JsError> {
        self.cache = Arc::default();
        Ok(self.files.set_root(&names)?)
    }

    /// Checks the files as they are now.
    pub fn check(&mut self) -> Result<String, JsError> {
        self.data = None;
        let (project, faults) = self.project();
        let data = project.caching(&self.cache).open()?;
        self.findings = [faults.as_slice(), data.report().diagnostics()].concat();
        self.sources.clear();
        for source in data.report().checked() {
            self.sources.insert(source.name.clone(), Arc::clone(source));
        }
        for found in &self.findings {
            for place in found.related.iter().map(|(place, _)| place).chain([&found.place]) {
                if !self.sources.contains_key(&place.source.name) {
                    self.sources.insert(place.source.name.clone(), Arc::clone(&place.source));
                }
            }
        }
        self.data = Some(data);
        json(&self.overview()?)
    }
}

impl Session {
    /// With its configuration. If that has faults, it is left out and they are returned too.
    fn project(&self) -> (Project<'_>, Vec<Diagnostic>) {
        let folder = self.files.current_folder();
        let entries = self.files.list(folder).unwrap_or_default();
        let inputs: Vec<PathBuf> = entries.into_iter().map(|entry| entry.name.into()).collect();
        let plain = Project::new(&self.files, inputs).skipping_unknown(true);
        let (mut project, faults) = match plain.clone().configured(None) {
            Ok(project) => (project, Vec::new()),
            Err(faults) => (plain, faults),
        };
        if let Some(root) = self.files.root() {
            project = project.pcgen_root(root);
        }
        (project, faults)
    }

    fn data(&self) -> Result<&Data, JsError> {
        self.data.as_ref().ok_or_else(|| JsError::new("no files have been checked"))
    }

    fn source(&self, name: &str) -> Result<&Arc<Source>, JsError> {
        self.sources.get(name).ok_or_else(|| JsError::new(&format!("`{name}` is not among the files")))
    }

    fn replace(&mut self, path: &Path, bytes: Vec<u8>) {
        self.files.edit(path, bytes);
        self.cache.forget(path);
    }
}

fn json(answer: &impl Serialize) -> Result<String, JsError> {
    Ok(serde_json::to_string(answer)?)
}
