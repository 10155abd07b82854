//! Finding the repository whose paths a CI system expects.

use std::path::{Path, PathBuf};

use super::disk::Disk;
use crate::Files;
use crate::diagnostic::Diagnostic;

/// The first of these that holds one of the findings: GitLab's checkout, the repository of the current folder,
/// that of the first finding, and the current folder.
pub(super) fn root_for(diagnostics: &[&Diagnostic]) -> Option<PathBuf> {
    let (first, disk) = (&diagnostics.first()?.place.source.path, Disk::new().ok()?);
    let here = disk.current_folder();
    let gitlab = std::env::var_os("CI_PROJECT_DIR").map(|folder| disk.locate(Path::new(&folder)));
    let candidates = [gitlab.as_deref(), repository_of(here), repository_of(first), Some(here)];
    let holds_any = |root: &&Path| diagnostics.iter().any(|found| found.place.source.path.starts_with(root));
    candidates.into_iter().flatten().find(holds_any).map(Path::to_owned)
}

fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}
