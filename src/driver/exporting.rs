//! Runs the formats' own exporters.

use super::{Error, Project};
use crate::diagnostic::{Diagnostic, Findings, alternatives};
use crate::format::{Export, Exporter, Format, Refusal};
use crate::formats::FORMATS;

pub(crate) fn exporters() -> impl Iterator<Item = (&'static dyn Format, Exporter)> {
    FORMATS.iter().flat_map(|&format| format.exporters().into_iter().map(move |exporter| (format, exporter)))
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ExportError {
    #[error(transparent)]
    Run(#[from] Error),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("found no {0} to convert")]
    NoInput(String),
    #[error("two formats would both write `{0}`; convert each by itself")]
    Clash(String),
}

impl Project<'_> {
    /// Runs the exporters with this name, of each format that has inputs, and gives those formats' findings too.
    pub(crate) fn export(&self, name: &str) -> Result<(Export, Vec<Diagnostic>), ExportError> {
        let (mut all, mut findings) = (Export::default(), Findings::default());
        let (mut wanted, mut has_inputs) = (Vec::new(), false);
        for (format, exporter) in exporters().filter(|(_, exporter)| exporter.name == name) {
            wanted.push(exporter.input);
            let checked = self.load(format)?;
            if checked.inputs.is_empty() {
                continue;
            }
            has_inputs = true;
            let mut own = (exporter.export)(&checked)?;
            all.omissions.append(&mut own.omissions);
            for (file, bytes) in own.files {
                if all.files.contains_key(&file) {
                    return Err(ExportError::Clash(file.display().to_string()));
                }
                all.files.insert(file, bytes);
            }
            findings.append(checked.diagnostics.into());
        }
        if !has_inputs {
            return Err(ExportError::NoInput(alternatives(&wanted)));
        }
        Ok((all, findings.into_sorted()))
    }
}
