//! `check --since`: the findings of an earlier commit stand in for a baseline.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::cli::disk::Disk;
use crate::cli::git::Revision;
use crate::diagnostic::{Diagnostic, Severity};
use crate::driver::Baseline;
use crate::source::MAX_FILE_BYTES;
use crate::{EntryKind, Files, Project, Report};

const SEVERITIES: [Severity; 3] = [Severity::Note, Severity::Warning, Severity::Error];

pub(super) struct Earlier {
    folder: PathBuf,
    /// For each severity, the findings that were at least so grave. One that has become graver is new.
    baselines: [Baseline; 3],
}

impl Earlier {
    pub fn check(reference: &str, project: &Project, disk: &Disk) -> anyhow::Result<Self> {
        let inputs: Vec<PathBuf> = project.paths().iter().map(|path| disk.locate(path)).collect();
        let folder_of = |path: &PathBuf| path.ancestors().find(|own| own.is_dir()).unwrap_or(path).to_owned();
        let revision = Revision::open(disk, &Vec::from_iter(inputs.iter().map(folder_of)), reference)?;
        let moves = moved_files(&revision, disk);

        let is_input = |path: &Path| inputs.iter().any(|input| path.starts_with(input));
        let mut paths: Vec<PathBuf> =
            inputs.iter().filter(|path| revision.kind(path).is_ok()).cloned().collect();
        paths.extend(
            moves.iter().filter(|(old, new)| is_input(new) && !is_input(old)).map(|(old, _)| old.clone()),
        );
        let report = project.elsewhere(&revision, paths).skip_slow_hints(true).check()?;

        let folder = disk.current_folder().to_owned();
        let baselines = SEVERITIES.map(|least| {
            let mut baseline = Baseline::default();
            baseline.add(
                &folder,
                &Vec::from_iter(report.diagnostics().iter().filter(|found| found.severity >= least)),
            );
            baseline.follow_moves(&folder, &moves);
            baseline
        });
        Ok(Self { folder, baselines })
    }

    /// In the order of the report.
    pub fn new_findings<'r>(&self, report: &'r Report) -> Vec<&'r Diagnostic> {
        let mut new = HashSet::default();
        for (severity, baseline) in SEVERITIES.into_iter().zip(&self.baselines) {
            let own = Vec::from_iter(report.diagnostics().iter().filter(|found| found.severity == severity));
            new.extend(baseline.compare(&self.folder, &own).new.into_iter().map(std::ptr::from_ref));
        }
        report.diagnostics().iter().filter(|&found| new.contains(&std::ptr::from_ref(found))).collect()
    }
}

fn distinct_lines(bytes: &[u8]) -> HashSet<&[u8]> {
    bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).collect()
}

/// The new path of each file that has gone: that of an added file which has at least half of its lines. git's own
/// detection does not see a file that has not been staged.
fn moved_files(revision: &Revision, disk: &Disk) -> HashMap<PathBuf, PathBuf> {
    /// A line that more files have tells nothing, and counting it would take quadratic time.
    const MAX_HOLDERS: usize = 8;
    let extension = |path: &Path| path.extension().map(std::ffi::OsStr::to_ascii_lowercase);
    let [gone, come]: [HashSet<_>; 2] = [
        revision.removed.iter().map(|path| extension(path)).collect(),
        revision.added.iter().map(|path| extension(path)).collect(),
    ];
    let mut removed = Vec::new();
    for path in revision.removed.iter().filter(|path| come.contains(&extension(path))) {
        removed.push((path, revision.read(path, MAX_FILE_BYTES).unwrap_or_default()));
    }
    let mut holders = HashMap::<&[u8], Vec<(&PathBuf, usize)>>::default();
    for (path, bytes) in &removed {
        let lines = distinct_lines(bytes);
        for &line in &lines {
            holders.entry(line).or_default().push((path, lines.len()));
        }
    }
    let mut candidates = Vec::new();
    for new in revision.added.iter().filter(|path| gone.contains(&extension(path))) {
        if !disk.kind(new).is_ok_and(|kind| kind == EntryKind::File) {
            continue;
        }
        let (bytes, mut shared) = (disk.read(new, MAX_FILE_BYTES).unwrap_or_default(), HashMap::default());
        for line in distinct_lines(&bytes) {
            for &holder in holders.get(line).filter(|own| own.len() <= MAX_HOLDERS).into_iter().flatten() {
                *shared.entry(holder).or_insert(0) += 1;
            }
        }
        for ((old, _), count) in shared.into_iter().filter(|&((_, lines), count)| 2 * count >= lines) {
            candidates.push((std::cmp::Reverse(count), old.file_name() != new.file_name(), old, new));
        }
    }
    candidates.sort();
    let (mut moves, mut taken) = (HashMap::default(), HashSet::default());
    for (_, _, old, new) in candidates {
        if !moves.contains_key(old) && taken.insert(new) {
            moves.insert(old.clone(), new.clone());
        }
    }
    moves
}
