//! Runs the formats over a set of paths.

mod baseline;
mod catalog;
pub(crate) mod config;
mod conversion;
pub(crate) mod difference;
mod discovery;
mod editing;
pub(crate) mod exporting;
mod fixing;
mod rebuild;
mod rename;
mod report;
mod run;
pub(crate) mod schema;
mod show;
mod suppression;
pub(crate) mod tables;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use conversion::Conversion;
pub use rebuild::{RebuiltFile, rebuild};
pub use report::Report;

pub(crate) use baseline::Baseline;
pub(crate) use fixing::Change;
pub(crate) use rename::Subject;
pub(crate) use run::{Part, Run};
pub(crate) use show::{Query, Shown, ShownSymbol};

use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::format::options::Options;
use crate::format::{Format, Refusal};
use crate::formats::options_types;
use crate::source::{Cache, Encoding, EntryKind, Files, Workspace, paths};
use config::{Config, Configs};
use conversion::Document;

/// Why a run could not start or finish. Faults in the data are [`Diagnostic`]s instead.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] Failure);

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("cannot open `{}`: {reason}", path.display())]
    Open { path: PathBuf, reason: io::Error },
    #[error("cannot tell what kind of file `{}` is; name its kind with `--as`", .0.display())]
    Unrecognised(PathBuf),
    #[error("`{kind}` is not a kind of file; {advice}")]
    UnknownKind { kind: String, advice: String },
    #[error("{0}")]
    Options(String),
    #[error("the configuration cannot be used: {0}")]
    Configuration(String),
    #[error(transparent)]
    Refused(Refusal),
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self(Failure::Refused(refusal))
    }
}

/// Files, folders and genres to compile together.
///
/// ```
/// let files = lorec::MemoryFiles::from_iter([("GEAR.DTA", "type equipment\n Rope; 10 yards; 5, 2\n")]);
/// let report = lorec::Project::new(&files, ["GEAR.DTA"]).check()?;
/// assert_eq!(report.diagnostics()[0].rule(), "missing-header");
/// # Ok::<(), lorec::Error>(())
/// ```
#[derive(Clone)]
pub struct Project<'a> {
    files: &'a dyn Files,
    paths: Vec<PathBuf>,
    forced_kind: Option<String>,
    code_page: Option<Encoding>,
    options: Options,
    configs: Arc<Configs>,
    /// If there are any, these rules replace the configuration's choice.
    select: Vec<&'static Rule>,
    ignore: Vec<&'static Rule>,
    skips_unknown: bool,
    only_data: bool,
    /// Even with `only_data`, a file that only uses the data counts if it is named.
    keeps_named: bool,
    only_format: Option<&'static dyn Format>,
    cache: Option<Arc<Cache>>,
}

impl<'a> Project<'a> {
    /// A folder stands for every recognised file below it.
    pub fn new(files: &'a dyn Files, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self {
            files,
            paths,
            forced_kind: None,
            code_page: None,
            options: Options::default(),
            configs: Arc::default(),
            select: Vec::new(),
            ignore: Vec::new(),
            skips_unknown: false,
            only_data: false,
            keeps_named: false,
            only_format: None,
            cache: None,
        }
    }

    /// Applies the nearest `lorec.toml` to each file, as the command does. Call it before the other settings, which
    /// then override it.
    pub fn with_configuration(self) -> Result<Self, Error> {
        let describe =
            |fault: &Diagnostic| format!("{}:{}: {}", fault.file(), fault.start().line, fault.message());
        self.configured(None).map_err(|faults| {
            Failure::Configuration(Vec::from_iter(faults.iter().map(describe)).join("; ")).into()
        })
    }

    /// Applies the named configuration, or else the nearest `lorec.toml` to each file.
    pub(crate) fn configured(mut self, named: Option<&Path>) -> Result<Self, Vec<Diagnostic>> {
        let workspace = self.bare_workspace();
        let folder_of = |path: &PathBuf| {
            let mut path = workspace.locate(path);
            if self.files.kind(&path).is_ok_and(|kind| kind == EntryKind::File) {
                path.pop();
            }
            path
        };
        let folders: Vec<PathBuf> = self.paths.iter().map(folder_of).collect();
        let configs = match named {
            Some(path) => Configs::only(Config::read(&workspace, &workspace.locate(path))?),
            None => {
                Configs::nearest_to(&workspace, paths::common_folder(folders.iter().map(PathBuf::as_path)))?
            }
        };
        self.code_page = configs.main.encoding.map(Into::into);
        self.options.replace_with(&configs.main.options);
        self.options.align = configs.main.align.map(u8::from);
        Ok(Self { configs: Arc::new(configs), ..self })
    }

    pub(crate) fn files(&self) -> &'a dyn Files {
        self.files
    }

    pub(crate) fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// With the same settings, on another version of the files.
    pub(crate) fn elsewhere<'b>(&self, files: &'b dyn Files, paths: Vec<PathBuf>) -> Project<'b>
    where
        'a: 'b,
    {
        Project { files, paths, skips_unknown: true, ..self.clone() }
    }

    pub(crate) fn config(&self) -> &Config {
        &self.configs.main
    }

    pub(crate) fn choosing(self, select: &[&'static Rule], ignore: &[&'static Rule]) -> Self {
        Self { select: select.to_vec(), ignore: ignore.to_vec(), ..self }
    }

    pub(crate) fn skipping_unknown(self, skips_unknown: bool) -> Self {
        Self { skips_unknown, ..self }
    }

    /// Reads the named files as `kind`, such as `dta`, whatever their names and content say.
    #[must_use]
    pub fn read_as(self, kind: &str) -> Self {
        Self { forced_kind: Some(kind.to_owned()), ..self }
    }

    /// Reads text that is not Unicode in this code page, in place of each format's own.
    #[must_use]
    pub fn code_page(self, code_page: Encoding) -> Self {
        Self { code_page: Some(code_page), ..self }
    }

    pub(crate) fn options_mut(&mut self) -> &mut Options {
        &mut self.options
    }

    /// Finds the mistakes.
    pub fn check(&self) -> Result<Report, Error> {
        Ok(self.run()?.report)
    }

    /// What the game sees after loading.
    pub fn convert(&self) -> Result<Conversion, Error> {
        let project = Self { keeps_named: true, ..self.data_only() };
        Ok(Conversion::new(project.run()?, Document::Normalized))
    }

    /// What was written, with enough layout to give the same bytes back.
    pub fn convert_lossless(&self) -> Result<Conversion, Error> {
        Ok(Conversion::new(self.data_only().run()?, Document::Lossless))
    }

    /// Leaves out the inputs that only use the data.
    fn data_only(&self) -> Self {
        Self { only_data: true, ..self.clone() }
    }

    /// Leaves out the inputs of every other format.
    pub(crate) fn only(self, format: &'static dyn Format) -> Self {
        Self { only_format: Some(format), ..self }
    }

    /// The formats that the paths hold.
    pub(crate) fn formats(&self) -> Result<Vec<&'static dyn Format>, Error> {
        let found = self.discover(&self.workspace()?, &mut Findings::default())?;
        Ok(found.inputs.iter().map(|(format, _)| *format).collect())
    }

    fn discover(
        &self,
        workspace: &Workspace,
        findings: &mut Findings,
    ) -> Result<discovery::Discovered, Failure> {
        discovery::discover(self, workspace, findings)
    }

    fn bare_workspace(&self) -> Workspace<'a> {
        let all_absolute = !self.paths.is_empty() && self.paths.iter().all(|path| path.is_absolute());
        let code_page = self.code_page.filter(|page| matches!(page, Encoding::Cp437 | Encoding::Windows1252));
        let mut workspace = Workspace::new(self.files, code_page, all_absolute);
        workspace.cache.clone_from(&self.cache);
        workspace
    }

    fn workspace(&self) -> Result<Workspace<'a>, Failure> {
        for own in options_types() {
            (own.validate)(&self.options, self.files).map_err(Failure::Options)?;
        }
        Ok(self.bare_workspace())
    }
}
