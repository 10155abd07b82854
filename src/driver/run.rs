//! Loads each format once, and applies the suppressions and the configuration to its findings.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::{Error, Project, Report, suppression};
use crate::diagnostic::{Diagnostic, Findings};
use crate::format::command::Checked;
use crate::format::model::{Entity, Loaded, Model};
use crate::format::{Format, Found, Input, Job, reading};
use crate::source::{Workspace, paths};

/// The checked models, and what was found in them. Every command works from this.
pub(crate) struct Run {
    pub report: Report,
    /// One for each format that has inputs.
    pub parts: Vec<Part>,
    /// The input folders, and the folders of the input files.
    pub(super) folders: Vec<PathBuf>,
}

/// One format's share of a run.
pub(crate) struct Part {
    pub format: &'static dyn Format,
    pub model: Box<dyn Model>,
    /// Whatever a parser made of these is noise.
    binary_files: HashSet<PathBuf>,
}

impl Part {
    fn load(format: &'static dyn Format, job: &Job) -> (Self, Findings) {
        let Loaded { model, mut findings } = format.load(job);
        let binary = model.checked().iter().filter(|source| reading::is_binary(&source.text));
        let binary_files: HashSet<PathBuf> = binary.map(|source| source.path.clone()).collect();
        if !binary_files.is_empty() {
            findings.retain(|found| {
                *found.rule == reading::BINARY_FILE || !binary_files.contains(&found.place.source.path)
            });
        }
        suppression::apply(model.checked(), &mut findings, format.comment_marks());
        (Self { format, model, binary_files }, findings)
    }

    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.model.entities().iter().filter(|entity| !self.binary_files.contains(&entity.source.path))
    }
}

impl<'a> Project<'a> {
    pub(crate) fn run(&self) -> Result<Run, Error> {
        let (workspace, mut findings) = (self.workspace()?, Findings::default());
        let found = self.discover(&workspace, &mut findings)?;
        let load = |(format, inputs): (&'static dyn Format, Vec<Input>)| {
            Part::load(format, &Job { workspace: &workspace, inputs, options: &self.options })
        };
        let loaded: Vec<(Part, Findings)> = found.inputs.into_par_iter().map(load).collect();
        let (mut parts, mut checked, mut verdicts) = (Vec::new(), Vec::new(), Vec::new());
        for (part, own) in loaded {
            findings.append(own);
            let sources = part.model.checked().iter();
            checked.extend(sources.filter(|source| !self.excludes(&workspace, &source.path)).cloned());
            let judged = part.model.verdicts().iter();
            verdicts
                .extend(judged.filter(|verdict| !self.excludes(&workspace, &verdict.source.path)).cloned());
            parts.push(part);
        }
        let (diagnostics, hidden) = self.apply_configuration(&workspace, findings);
        Ok(Run { report: Report { diagnostics, hidden, checked, verdicts }, parts, folders: found.folders })
    }

    /// Loads one format alone, for its own commands and exporters.
    pub(crate) fn load(&self, format: &'static dyn Format) -> Result<Checked<'a>, Error> {
        let (workspace, mut findings) = (self.workspace()?, Findings::default());
        let found = self.discover(&workspace, &mut findings)?;
        let own = found.inputs.into_iter().find(|(own, _)| own.name() == format.name());
        Ok(self.load_inputs(format, own.map(|(_, inputs)| inputs).unwrap_or_default(), workspace, findings))
    }

    /// The same for files whose kinds are known. If a file is named twice, its last kind counts.
    pub(crate) fn load_files(
        &self,
        format: &'static dyn Format,
        files: &[(PathBuf, &'static str)],
    ) -> Result<Checked<'a>, Error> {
        let workspace = self.workspace()?;
        let sorted: BTreeMap<PathBuf, _> =
            files.iter().map(|(path, kind)| (workspace.locate(path), *kind)).collect();
        let inputs =
            sorted.into_iter().map(|(path, kind)| Input { path, kind, found: Found::Forced }).collect();
        Ok(self.load_inputs(format, inputs, workspace, Findings::default()))
    }

    fn load_inputs(
        &self,
        format: &'static dyn Format,
        inputs: Vec<Input>,
        workspace: Workspace<'a>,
        mut findings: Findings,
    ) -> Checked<'a> {
        let job = Job { workspace: &workspace, inputs, options: &self.options };
        let (part, own_findings) = Part::load(format, &job);
        findings.append(own_findings);
        let (inputs, (diagnostics, _)) = (job.inputs, self.apply_configuration(&workspace, findings));
        Checked { model: part.model, diagnostics, workspace, inputs, options: self.options.clone() }
    }

    pub(super) fn excludes(&self, workspace: &Workspace, path: &Path) -> bool {
        self.configs.for_file(workspace, path).excludes(path)
    }

    /// Sets severities, and divides the findings into those that are reported and those that are hidden.
    fn apply_configuration(
        &self,
        workspace: &Workspace,
        mut findings: Findings,
    ) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        findings.append(self.configs.faults().into());
        let mut diagnostics = findings.into_sorted();
        let mut is_reported = Vec::with_capacity(diagnostics.len());
        for file in diagnostics.chunk_by_mut(|a, b| Arc::ptr_eq(&a.place.source, &b.place.source)) {
            let Some(source) = file.first().map(|first| Arc::clone(&first.place.source)) else { continue };
            let config = self.configs.for_file(workspace, &source.path);
            let (is_excluded, ignored) = (config.excludes(&source.path), config.ignored_in(&source.path));
            for found in file {
                let is_chosen = if self.select.is_empty() {
                    config.selects(found.rule)
                } else {
                    self.select.contains(&found.rule)
                };
                found.severity = config.severity(found.rule).unwrap_or(found.severity);
                let is_ignored = self.ignore.contains(&found.rule) || ignored.contains(&found.rule.name);
                is_reported.push(is_chosen && !is_excluded && !is_ignored);
            }
        }
        let mut is_reported = is_reported.into_iter();
        let hidden = diagnostics.extract_if(.., |_| is_reported.next() == Some(false)).collect();
        (diagnostics, hidden)
    }
}

impl Run {
    /// One format's model, if it has inputs.
    pub fn model<M: Model>(&self) -> Option<&M> {
        self.parts.iter().find_map(|part| (&*part.model as &dyn Any).downcast_ref())
    }

    /// Output paths are relative to this, so it must also hold files that an input pulled in from elsewhere.
    pub fn common_folder(&self) -> &Path {
        let sources = self.parts.iter().flat_map(|part| part.model.checked());
        paths::common_folder(
            self.folders.iter().map(PathBuf::as_path).chain(sources.map(|source| source.folder())),
        )
    }
}
