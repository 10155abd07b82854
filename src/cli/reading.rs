//! The flags that say how files are read. They override `lorec.toml`.

use std::path::PathBuf;

use clap::Args;

use super::dice::DialectName;
use crate::diagnostic::Diagnostic;
use crate::driver::config::CodePage;
use crate::formats::cgu::RECORD_LENGTHS;
use crate::{Files, Project};

#[derive(Args, Clone, Default)]
pub(crate) struct ReadingArgs {
    /// Read the files as this kind, such as `dta`, `gen`, `pcc`, `lst:equipment` or `dice`
    #[arg(long = "as", value_name = "KIND")]
    kind: Option<String>,
    /// The code page of files that are not Unicode [default: the format's own]
    #[arg(long, value_name = "CODE_PAGE")]
    encoding: Option<CodePage>,
    /// How to read dice files [default: classic where valid, else modern]
    #[arg(long)]
    dialect: Option<DialectName>,
    /// The folder that holds PCGen's `data` and `system` [default: found by walking up]
    #[arg(long, value_name = "DIR")]
    pcgen_root: Option<PathBuf>,
    /// Join a line that begins with a tab to the one before, as PCGen's multi-line option does
    #[arg(long, visible_alias = "multi-line")]
    pcgen_multi_line: bool,
    /// Report equipment variables as errors, as PCGen itself does
    #[arg(long)]
    stock_pcgen: bool,
    /// The length of the records in a CGU character file [default: detected]
    #[arg(long, visible_alias = "layout", value_name = "BYTES", value_parser = record_length)]
    record_length: Option<usize>,
    /// Use this configuration [default: the nearest lorec.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use no lorec.toml
    #[arg(long, conflicts_with = "config")]
    isolated: bool,
}

pub(super) fn record_length(text: &str) -> Result<usize, String> {
    let (least, most) = RECORD_LENGTHS.into_inner();
    let length = text.parse().ok().filter(|length| RECORD_LENGTHS.contains(length));
    length.ok_or_else(|| format!("expected a number from {least} to {most}, such as 267 or 255"))
}

#[derive(Debug, thiserror::Error)]
#[error("the configuration cannot be used")]
pub(crate) struct BadConfig(pub Vec<Diagnostic>);

impl ReadingArgs {
    pub fn project<'a>(&self, files: &'a dyn Files, paths: &[PathBuf]) -> Result<Project<'a>, BadConfig> {
        let mut project = Project::new(files, paths);
        if !self.isolated {
            project = project.configured(self.config.as_deref()).map_err(BadConfig)?;
        }
        if self.pcgen_multi_line {
            project = project.pcgen_multi_line(true);
        }
        if self.stock_pcgen {
            project = project.stock_pcgen(true);
        }
        project = self.pcgen_root.iter().fold(project, Project::pcgen_root);
        project = self.record_length.into_iter().fold(project, Project::cgu_record_length);
        project = self.kind.iter().fold(project, |project, kind| project.read_as(kind));
        project = self.dialect.into_iter().map(Into::into).fold(project, Project::dice_dialect);
        Ok(self.encoding.into_iter().map(Into::into).fold(project, Project::code_page))
    }
}
