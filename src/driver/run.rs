//! One pass of every format over the inputs, and what the configuration makes of their findings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Failure, Project, Report, suppression};
use crate::diagnostic::{Diagnostic, Findings};
use crate::format::{Compiled, Format, Goal, Job, reading};
use crate::source::{Workspace, paths};

/// Each format's results, with what discovery itself found.
pub(super) struct Run {
    pub report: Report,
    pub outputs: Vec<(&'static dyn Format, Compiled)>,
    /// The input folders, and the folders of the input files.
    folders: Vec<PathBuf>,
}

impl Project<'_> {
    pub(super) fn run(&self, goal: Goal) -> Result<Run, Failure> {
        let (workspace, mut findings) = (self.workspace()?, Findings::default());
        let found = self.discover(&workspace, &mut findings)?;
        let compile = |(format, inputs): (&'static dyn Format, _)| {
            Ok((
                format,
                format.compile(&Job { workspace: &workspace, inputs, goal, options: &self.options })?,
            ))
        };
        let mut outputs: Vec<_> =
            found.inputs.into_par_iter().map(compile).collect::<Result<_, Failure>>()?;
        let (mut checked, mut context) = (Vec::new(), Vec::new());
        for (format, compiled) in &mut outputs {
            mute_binary_files(compiled);
            suppression::apply(compiled, format.comment_marks());
            findings.append(std::mem::take(&mut compiled.findings));
            context.append(&mut compiled.context);
            checked.extend(
                compiled.checked.iter().filter(|source| !self.excludes(&workspace, &source.path)).cloned(),
            );
        }
        findings.append(self.configs.faults().into());
        let mut diagnostics = findings.into_sorted();
        let hidden = self.apply_configuration(&workspace, &mut diagnostics);
        Ok(Run { report: Report { diagnostics, hidden, checked, context }, outputs, folders: found.folders })
    }

    pub(super) fn excludes(&self, workspace: &Workspace, path: &Path) -> bool {
        self.configs.for_file(workspace, path).excludes(path)
    }

    /// Sets severities, and takes out what is not to be reported.
    fn apply_configuration(
        &self,
        workspace: &Workspace,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let mut verdicts = Vec::with_capacity(diagnostics.len());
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
                verdicts.push(
                    is_chosen
                        && !is_excluded
                        && !self.ignore.contains(&found.rule)
                        && !ignored.contains(&found.rule.name),
                );
            }
        }
        let mut verdicts = verdicts.into_iter();
        diagnostics.extract_if(.., |_| verdicts.next() == Some(false)).collect()
    }
}

impl Run {
    /// Output paths are relative to this, so it must also hold files that an input pulled in from elsewhere.
    pub fn common_folder(&self) -> &Path {
        let sources = self.outputs.iter().flat_map(|(_, compiled)| &compiled.checked);
        paths::common_folder(
            self.folders.iter().map(PathBuf::as_path).chain(sources.map(|source| source.folder())),
        )
    }
}

/// Whatever a parser made of binary data is noise.
fn mute_binary_files(compiled: &mut Compiled) {
    let binary = compiled.checked.iter().filter(|source| reading::is_binary(&source.text));
    let binary: foldhash::HashSet<&Path> = binary.map(|source| source.path.as_path()).collect();
    if !binary.is_empty() {
        compiled.entities.retain(|entity| !binary.contains(entity.source.path.as_path()));
        compiled.findings.retain(|found| {
            *found.rule == reading::BINARY_FILE || !binary.contains(found.place.source.path.as_path())
        });
    }
}
