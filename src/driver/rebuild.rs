//! From a JSON document back to files.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::diagnostic::{Quoted, one_of};
use crate::format::Format;
use crate::formats::FORMATS;
use crate::ir::envelope::{EntityHead, FileHead, SCHEMA_VERSION};
use crate::ir::{Fragment, RebuildError};

const MAX_PATH_BYTES: usize = 4096;

/// A file in its original format.
#[derive(Debug)]
pub struct RebuiltFile {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl RebuiltFile {
    /// Relative, and free of `..`.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

#[derive(Deserialize)]
#[serde(expecting = "the JSON that `lorec convert` writes")]
struct Document<'a> {
    schema_version: u32,
    #[serde(borrow)]
    files: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    entities: Option<Vec<&'a RawValue>>,
    #[serde(borrow, default)]
    sources: Vec<&'a RawValue>,
}

/// Everything that the document says about one file.
struct Plan<'a> {
    format: &'static dyn Format,
    description: Option<Fragment<'a>>,
    entities: Vec<Fragment<'a>>,
}

/// The files that a JSON document describes: the same bytes from lossless JSON, and the same meaning in
/// canonical layout from normalized JSON.
pub fn rebuild(json: &str) -> Result<Vec<RebuiltFile>, RebuildError> {
    let whole = Fragment::whole(json)?;
    let document: Document = whole.parse()?;
    if document.schema_version != SCHEMA_VERSION {
        let found = document.schema_version;
        return Err(
            whole.error(format!("`schema_version` is {found}, and this lorec reads only {SCHEMA_VERSION}"))
        );
    }
    let (is_lossless, descriptions, entities) = match (document.files, document.entities) {
        (Some(files), None) => (true, files, Vec::new()),
        (None, Some(entities)) => (false, document.sources, entities),
        _ => return Err(whole.error("expected either `files` or `entities`, as `lorec convert` writes")),
    };
    let mut plans = BTreeMap::new();
    for description in descriptions.into_iter().map(|raw| whole.part(raw)) {
        let head: FileHead = description.parse()?;
        if plan_for(&mut plans, &exact_path(&head), &head.format, description)?
            .description
            .replace(description)
            .is_some()
        {
            return Err(description.error(format!("{} is described twice", Quoted(&head.path))));
        }
    }
    for entity in entities.into_iter().map(|raw| whole.part(raw)) {
        let head: EntityHead = entity.parse()?;
        plan_for(&mut plans, Path::new(&*head.source.file), &head.format, entity)?.entities.push(entity);
    }
    let build = |(path, plan): (PathBuf, Plan)| {
        let bytes = match plan.description {
            Some(file) if is_lossless => plan.format.rebuild_lossless(file)?,
            outline => plan.format.rebuild_normalized(outline, &plan.entities)?,
        };
        Ok(RebuiltFile { path, bytes })
    };
    // Collected in two steps, so that the error reported does not depend on which thread was first.
    plans.into_par_iter().map(build).collect::<Vec<_>>().into_iter().collect()
}

/// Only Unix has names that are any bytes.
fn exact_path(head: &FileHead) -> PathBuf {
    #[cfg(unix)]
    if let Some(Ok(bytes)) = head.path_bytes.as_ref().map(hex::decode)
        && String::from_utf8_lossy(&bytes) == head.path
    {
        return <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into();
    }
    PathBuf::from(&*head.path)
}

fn plan_for<'p, 'a>(
    plans: &'p mut BTreeMap<PathBuf, Plan<'a>>,
    exact: &Path,
    format_name: &str,
    place: Fragment,
) -> Result<&'p mut Plan<'a>, RebuildError> {
    let Some(&format) = FORMATS.iter().find(|format| format.name() == format_name) else {
        let known = one_of(FORMATS.iter().map(|format| format.name()));
        return Err(place.error(format!("{} is not a format; expected {known}", Quoted(format_name))));
    };
    let path = &*exact.to_string_lossy();
    if path.len() > MAX_PATH_BYTES {
        return Err(place
            .error(format!("the path {} is longer than the limit of {MAX_PATH_BYTES} bytes", Quoted(path))));
    }
    if !stays_inside(path) {
        return Err(
            place.error(format!("the path {} does not name a file inside the output folder", Quoted(path)))
        );
    }
    if !plans.contains_key(exact) && clashes(plans, exact) {
        return Err(place.error(format!("{} would make one name both a file and a folder", Quoted(path))));
    }
    let plan = plans.entry(exact.into()).or_insert(Plan { format, description: None, entities: Vec::new() });
    if plan.format.name() != format_name {
        return Err(place.error(format!("{} cannot hold two formats", Quoted(path))));
    }
    Ok(plan)
}

/// Whether a planned file lies below `path`, or is one of its folders.
fn clashes(plans: &BTreeMap<PathBuf, Plan>, path: &Path) -> bool {
    // Paths are sorted by their parts, so whatever lies below a path comes right after it.
    let next = plans.range::<Path, _>((Excluded(path), Unbounded)).next();
    next.is_some_and(|(next, _)| next.starts_with(path))
        || path.ancestors().skip(1).any(|folder| plans.contains_key(folder))
}

/// Judged by the rules of every platform, so that a document is refused everywhere or nowhere.
fn stays_inside(path: &str) -> bool {
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    !has_drive && !path.contains('\0') && path.split(['/', '\\']).all(|part| !matches!(part, "" | "." | ".."))
}
