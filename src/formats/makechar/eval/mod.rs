//! Building characters from a genre.

mod body;
mod bonuses;
pub(crate) mod file;
pub(crate) mod generate;
mod holdings;
mod needs;
pub(crate) mod sheet;
mod skills;
mod tables;
mod text;

use std::path::Path;
use std::sync::Arc;

use super::catalog::Catalog;
use super::load::Library;
use super::rules::characters::CHARACTER_SYNTAX;
use super::{DATA, GENRE};
use crate::diagnostic::{Findings, Quoted, Reporter, one_of};
use crate::format::reading::read_text;
use crate::format::{Found, Input, Job, Refusal};
use crate::source::{Source, TextPolicy, paths};
pub(super) use bonuses::{Bonuses, exact};
use file::CharacterFile;
use sheet::Sheet;

/// The one genre among the inputs, or the one with this name, with the path of its file. A data file
/// alone also serves.
pub(crate) fn open_genre(job: &Job, name: Option<&str>) -> Result<(Catalog, Arc<Source>), Refusal> {
    let library = Library::read(job, &mut Findings::default());
    let mut units = library.units_to_convert();
    if units.iter().any(|unit| unit.genre.is_some()) {
        units.retain(|unit| unit.genre.is_some());
    }
    let names: Vec<&str> = units.iter().filter_map(|unit| Some(&*unit.genre?.1.name)).collect();
    let choices = one_of(names.iter().copied());
    units.retain(|unit| {
        name.is_none_or(|name| unit.genre.is_some_and(|(_, genre)| genre.name.eq_ignore_ascii_case(name)))
    });
    match (&units[..], name) {
        ([unit], _) => {
            let source = unit
                .genre
                .map(|(file, _)| &file.source)
                .or(unit.files.first().map(|loaded| &loaded.file.source));
            match (source, unit.missing) {
                (_, Some(missing)) => {
                    Err(Refusal(format!("the genre lists {}, which cannot be read", Quoted(&missing.name))))
                }
                (Some(source), _) => Ok((Catalog::new(unit), Arc::clone(source))),
                (None, _) => Err(Refusal("found no genre".to_owned())),
            }
        }
        ([], Some(name)) => Err(Refusal(format!("no genre is called {}; there is {choices}", Quoted(name)))),
        _ if choices.is_empty() => Err(Refusal("found no genre".to_owned())),
        _ => Err(Refusal(format!("there are several genres; name {choices}"))),
    }
}

/// The sheet of a character file, unless it or its genre cannot be read.
pub(crate) fn open_character(
    job: &Job,
    path: &Path,
    findings: &mut Findings,
) -> Option<(Arc<Source>, Option<Sheet>)> {
    let source = read_text(job.workspace, path, TextPolicy::UTF8, findings)?;
    let reporter = &mut Reporter { source: &source, findings };
    let sheet = CharacterFile::parse(reporter).and_then(|file| {
        let opened = match job
            .workspace
            .find_file(source.folder(), &file.genre)
            .or_else(|| absolute_file(job, &file.genre))
        {
            None => Err(Refusal(format!("{} does not exist", Quoted(&file.genre)))),
            Some(path) => {
                let kind = if paths::has_extension(&path, DATA) { DATA } else { GENRE };
                let inputs = vec![Input { path, kind, found: Found::Named }];
                open_genre(&Job { inputs, ..*job }, file.genre_name.as_deref())
            }
        };
        let (catalog, _) =
            opened.map_err(|refusal| _ = reporter.add(&CHARACTER_SYNTAX, file.genre.span, refusal.0)).ok()?;
        Some(Sheet::new(&catalog, &file, reporter))
    });
    Some((source, sheet))
}

fn absolute_file(job: &Job, written: &str) -> Option<std::path::PathBuf> {
    let path = Path::new(written);
    (path.is_absolute() && job.workspace.files.kind(path).is_ok()).then(|| path.to_owned())
}
