//! Writing the CSV tables of `lorec convert`.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::output::Output;
use crate::Conversion;
use crate::diagnostic::printable;
use crate::driver::tables;
use crate::export::csv::{self, file_name};
use crate::source::paths;

/// Returns the number of files, and remarks on the folder's other tables. Ids hold only within one export, so
/// every table is written before any is replaced, and those of the last export are removed.
pub(super) fn write_csv(
    conversion: &Conversion,
    path: &Path,
    output: &Output,
) -> anyhow::Result<(usize, Vec<String>)> {
    let tables = conversion.tables();
    let names: Vec<PathBuf> = tables.names().map(file_name).collect();
    let folder = output.folder(path, &names)?;
    let (mut drafts, mut remarks) = (Vec::new(), Vec::new());
    for (name, table) in names.iter().zip(tables.iter()) {
        drafts.push(folder.draft(name, |out| csv::write(table, out))?);
    }
    let exported = last_export(path);
    for name in tables_of_kinds(path).into_iter().filter(|name| !names.contains(name)) {
        let shown = printable(&path.join(&name).to_string_lossy()).into_owned();
        if exported.contains(&name) {
            folder.remove(&name)?;
            remarks.push(format!("Removed `{shown}`, a table of the last export."));
        } else {
            remarks
                .push(format!("warning: `{shown}` is not part of this export, so its ids mean other rows"));
        }
    }
    for draft in drafts {
        folder.replace(draft)?;
    }
    Ok((names.len(), remarks))
}

/// The files in `folder` that begin as the table of a kind does.
fn tables_of_kinds(folder: &Path) -> BTreeSet<PathBuf> {
    let mut names = BTreeSet::new();
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if paths::has_extension(&path, "csv")
            && path.is_file()
            && File::open(&path).is_ok_and(|file| csv::begins_with(file, &tables::FIRST_COLUMNS))
        {
            names.insert(entry.file_name().into());
        }
    }
    names
}

/// The files that may hold the kinds which the folder's table of entities lists.
fn last_export(folder: &Path) -> BTreeSet<PathBuf> {
    let path = folder.join(file_name(tables::ENTITIES));
    let mut names = BTreeSet::new();
    if path.is_file()
        && let Ok(file) = File::open(path)
    {
        let kinds = csv::distinct_pairs(file, ["format", "kind"]);
        let has_several_formats =
            kinds.first().map(|[format, _]| format) != kinds.last().map(|[format, _]| format);
        for [format, kind] in &kinds {
            // A format without entities also makes the names long.
            names.insert(file_name(&tables::name_of_kind(format, kind, true)));
            names.insert(file_name(&tables::name_of_kind(format, kind, has_several_formats)));
        }
    }
    names
}
