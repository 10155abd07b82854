//! The flags that say how files are read. They override `lorec.toml`.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, FromArgMatches};

use crate::diagnostic::Diagnostic;
use crate::driver::config::CodePage;
use crate::formats::options_types;
use crate::source::paths;
use crate::{Files, Project};

#[derive(Args, Clone, Default)]
pub(crate) struct ReadingArgs {
    /// Read the files as this kind, such as `dta`, `gen`, `pcc`, `lst:equipment` or `dice`
    #[arg(long = "as", value_name = "KIND")]
    forced_kind: Option<String>,
    /// The code page of files that are not Unicode [default: the format's own]
    #[arg(long, value_name = "CODE_PAGE")]
    encoding: Option<CodePage>,
    #[command(flatten)]
    of_formats: FormatFlags,
    /// Use this configuration [default: the nearest lorec.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use no lorec.toml
    #[arg(long, conflicts_with = "config")]
    isolated: bool,
}

/// The flags that the formats add. `None` for a command that does not take them.
#[derive(Clone, Default)]
struct FormatFlags(Option<ArgMatches>);

impl FromArgMatches for FormatFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(Some(matches.clone())))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl Args for FormatFlags {
    fn augment_args(mut command: clap::Command) -> clap::Command {
        for own in options_types() {
            command = (own.add_flags)(command);
        }
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the configuration cannot be used")]
pub(crate) struct BadConfig(pub Vec<Diagnostic>);

impl ReadingArgs {
    pub fn project<'a>(&self, files: &'a dyn Files, paths: &[PathBuf]) -> anyhow::Result<Project<'a>> {
        let mut project = Project::new(files, paths.iter().flat_map(|path| expand(files, path)));
        if !self.isolated && !paths.is_empty() {
            project = project.configured(self.config.as_deref()).map_err(BadConfig)?;
        }
        if let Some(matches) = &self.of_formats.0 {
            for own in options_types() {
                (own.apply_flags)(matches, project.options_mut())?;
            }
        }
        if let Some(kind) = &self.forced_kind {
            project = project.read_as(kind);
        }
        if let Some(code_page) = self.encoding {
            project = project.code_page(code_page.into());
        }
        Ok(project)
    }
}

/// The paths that `*` and `?` stand for, since the shells of Windows leave them to the program. A path that
/// exists, or that matches nothing, stands for itself.
fn expand(files: &dyn Files, path: &Path) -> Vec<PathBuf> {
    let mut matches = Vec::new();
    if let Some(pattern) = path.to_str()
        && pattern.contains(['*', '?'])
        && files.kind(&paths::absolute(files.current_folder(), path)).is_err()
    {
        let options = glob::MatchOptions {
            case_sensitive: false,
            require_literal_separator: true,
            require_literal_leading_dot: true,
        };
        // On Windows, brackets are ordinary characters of a name.
        if let Ok(found) = glob::glob_with(&pattern.replace('[', "[[]"), options) {
            // A folder that cannot be listed is kept, to be reported.
            matches.extend(found.map(|entry| entry.unwrap_or_else(|error| error.path().to_owned())));
        }
    }
    if matches.is_empty() { vec![path.to_owned()] } else { matches }
}
