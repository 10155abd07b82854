//! Turns the paths that a user gave into each format's inputs.

use std::path::{Path, PathBuf};

use super::{Failure, Project};
use crate::diagnostic::{Findings, one_of, suggest};
use crate::format::{Format, Found, Input, reading};
use crate::formats::FORMATS;
use crate::source::{EntryKind, Workspace};

type FileKind = (&'static dyn Format, &'static str);

pub(super) struct Discovered {
    /// Only the formats that have any.
    pub inputs: Vec<(&'static dyn Format, Vec<Input>)>,
    pub folders: Vec<PathBuf>,
}

pub(super) fn discover(
    project: &Project,
    workspace: &Workspace,
    findings: &mut Findings,
) -> Result<Discovered, Failure> {
    let forced = project.forced_kind.as_deref().map(kind_named).transpose()?;
    let mut all: Vec<(&'static dyn Format, Input)> = Vec::new();
    let mut folders = Vec::new();
    for typed in &project.paths {
        let path = workspace.locate(typed);
        let kind =
            workspace.files.kind(&path).map_err(|reason| Failure::Open { path: typed.clone(), reason })?;
        if kind == EntryKind::File {
            let found = if forced.is_some() { Found::Forced } else { Found::Named };
            let recognised = forced.or_else(|| {
                recognise(workspace, &path, if project.skips_unknown { Found::InFolder } else { found })
            });
            if project.skips_unknown && recognised.is_none() {
                continue;
            }
            let (format, kind) = recognised.ok_or_else(|| Failure::Unrecognised(typed.clone()))?;
            folders.extend(path.parent().map(Path::to_owned));
            all.push((format, Input { path, kind, found }));
            continue;
        }
        for path in workspace.files_below(&path, &mut |folder, error| {
            reading::report_unreadable(workspace, folder, &error, findings)
        }) {
            if project.excludes(workspace, &path) {
                continue;
            }
            let Some((format, kind)) = recognise(workspace, &path, Found::InFolder) else { continue };
            // In a folder, `--as` picks among the files of its format and never claims an unrelated one.
            let is_wanted = |(wanted_format, wanted): FileKind| {
                wanted_format.name() == format.name() && wanted.starts_with(kind)
            };
            match forced {
                None => all.push((format, Input { path, kind, found: Found::InFolder })),
                Some(wanted) if is_wanted(wanted) => {
                    all.push((format, Input { path, kind: wanted.1, found: Found::Forced }))
                }
                Some(_) => {}
            }
        }
        folders.push(path);
    }
    if let Some(only) = project.only_format {
        all.retain(|(format, _)| format.name() == only.name());
    }
    if project.only_data {
        all.retain(|(format, input)| {
            format.holds_data(input.kind) || (project.keeps_named && input.found != Found::InFolder)
        });
    }
    all.sort_by(|(_, a), (_, b)| (&a.path, a.found).cmp(&(&b.path, b.found)));
    all.dedup_by(|(_, a), (_, b)| a.path == b.path);
    let mut inputs = Vec::new();
    for &format in FORMATS {
        let own: Vec<Input> =
            all.extract_if(.., |(own, _)| own.name() == format.name()).map(|(_, input)| input).collect();
        if !own.is_empty() {
            inputs.push((format, own));
        }
    }
    Ok(Discovered { inputs, folders })
}

fn kind_named(name: &str) -> Result<FileKind, Failure> {
    let kinds =
        || FORMATS.iter().flat_map(|&format| format.kinds().into_iter().map(move |kind| (format, kind)));
    kinds().find(|(_, kind)| kind.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names = || kinds().map(|(_, kind)| kind);
        let advice = match suggest::closest(name, names()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("use {}", one_of(names())),
        };
        Failure::UnknownKind { kind: name.to_owned(), advice }
    })
}

fn recognise(workspace: &Workspace, path: &Path, found: Found) -> Option<FileKind> {
    let by_name = FORMATS.iter().find_map(|&format| Some((format, format.kind_by_name(path)?)));
    by_name.or_else(|| {
        FORMATS.iter().find_map(|&format| Some((format, format.kind_by_content(path, found, workspace)?)))
    })
}
