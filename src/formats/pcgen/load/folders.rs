//! Where PCGen keeps data, and so where the paths of a PCC can start.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::options::Options;
use crate::format::Job;
use crate::formats::pcgen::ir::saved;
use crate::formats::pcgen::print::TEXT;
use crate::source::{EntryKind, Workspace};

pub(crate) struct DataFolders {
    /// For `@/`.
    pub data: Vec<PathBuf>,
    /// For `&/`.
    pub vendor: Vec<PathBuf>,
    /// For `$/`.
    pub homebrew: Vec<PathBuf>,
    /// Whether PCGen's own data is among them. Homebrew with game modes of its own looks like a root too.
    pub has_installation: bool,
    /// The run's inputs, by their file names in lower case.
    inputs: HashMap<String, Vec<PathBuf>>,
}

/// The folders that hold a `data` or a `system`: those above the inputs, and then the one that was given.
pub(super) fn roots(job: &Job) -> Vec<PathBuf> {
    let (characters, data): (Vec<_>, Vec<_>) = job.inputs.iter().partition(|input| input.kind == saved::KIND);
    let mut roots = roots_above(job, data.iter().map(|input| &input.path));
    // Characters that are kept in one installation can be tried on the data of another.
    if roots.is_empty() {
        let campaigns = &job.options.get::<Options>().character_campaigns;
        let located = Vec::from_iter(campaigns.iter().map(|path| job.workspace.locate(path)));
        roots = roots_above(job, located.iter());
    }
    if roots.is_empty() {
        roots = roots_above(job, characters.iter().map(|input| &input.path));
    }
    if let Some(root) = &job.options.get::<Options>().root {
        let given = job.workspace.locate(root);
        if !roots.contains(&given) {
            roots.push(given);
        }
    }
    roots
}

fn roots_above<'p>(job: &Job, files: impl Iterator<Item = &'p PathBuf>) -> Vec<PathBuf> {
    let mut above = BTreeSet::<&Path>::new();
    for file in files {
        for folder in file.ancestors().skip(1) {
            if !above.insert(folder) {
                break;
            }
        }
    }
    let roots =
        above.into_iter().rev().filter(|folder| is_folder(job.workspace, &folder.join("system/gameModes")));
    roots.map(Path::to_owned).collect()
}

fn is_folder(workspace: &Workspace, path: &Path) -> bool {
    workspace.files.kind(path).is_ok_and(|kind| kind == EntryKind::Folder)
}

impl DataFolders {
    pub fn new(job: &Job, roots: &[PathBuf]) -> Self {
        let options = job.options.get::<Options>();
        let folders = |given: Option<&PathBuf>, name: &str| match given {
            Some(folder) => vec![job.workspace.locate(folder)],
            None => roots.iter().map(|root| root.join(name)).collect(),
        };
        let mut inputs: HashMap<String, Vec<PathBuf>> = HashMap::default();
        for input in &job.inputs {
            let name = input.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            inputs.entry(name).or_default().push(input.path.clone());
        }
        let is_installation =
            |root: &PathBuf| is_folder(job.workspace, &root.join("system/gameModes/default"));
        let (mut data, mut vendor) = (folders(None, "data"), folders(options.vendor.as_ref(), "vendordata"));
        // An installer copies the `data` beside it into one of the two.
        for installer in inputs.get("install.lst").into_iter().flatten() {
            let own =
                installer.parent().and_then(|folder| job.workspace.find(folder, "data", EntryKind::Folder));
            let (Some(own), Ok(source)) = (own, job.workspace.load(installer, TEXT)) else { continue };
            let is_for_vendors =
                source.text.lines().any(|line| line.trim().eq_ignore_ascii_case("DEST:VENDORDATA"));
            let folders = if is_for_vendors { &mut vendor } else { &mut data };
            if !folders.contains(&own) {
                folders.insert(0, own);
            }
        }
        Self {
            data,
            vendor,
            homebrew: folders(options.homebrew.as_ref(), "homebrewdata"),
            has_installation: options.root.is_some() || roots.iter().any(is_installation),
            inputs,
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.homebrew.iter().chain(&self.vendor).chain(&self.data)
    }

    /// A folder from which `rest` leads to a file, with that file. It is above the PCC, or else above an input.
    pub fn folder_that_has(
        &self,
        rest: &str,
        pcc: &Path,
        workspace: &Workspace,
    ) -> Option<(PathBuf, PathBuf)> {
        let name = rest.rsplit(['/', '\\']).next()?.to_lowercase();
        let namesakes = self.inputs.get(&name).into_iter().flatten().map(PathBuf::as_path);
        let mut folders = [pcc].into_iter().chain(namesakes).flat_map(|path| path.ancestors().skip(1));
        folders.find_map(|folder| Some((folder.to_owned(), workspace.find_file(folder, rest)?)))
    }
}
