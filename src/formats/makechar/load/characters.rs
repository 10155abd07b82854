//! Reads character files, each with the genre that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Library, Unit};
use crate::diagnostic::{Diagnostic, Findings, Place, Quoted, Reporter, Severity};
use crate::format::reading::read_text;
use crate::format::{Found, Job, Refusal};
use crate::formats::makechar::CHARACTER;
use crate::formats::makechar::eval::catalog::Catalog;
use crate::formats::makechar::eval::file::CharacterFile;
use crate::formats::makechar::eval::sheet::Sheet;
use crate::source::{Source, TextPolicy, Workspace};

pub(crate) struct Character {
    pub source: Arc<Source>,
    /// `None` if the file or its genre cannot be read, which has been reported.
    pub evaluated: Option<Evaluated>,
    /// Otherwise it was found in a folder, and is no entity.
    pub is_named: bool,
}

pub(crate) struct Evaluated {
    pub file: CharacterFile,
    pub catalog: Arc<Catalog>,
    pub sheet: Sheet,
}

impl Character {
    pub fn sheet(&self) -> Option<&Sheet> {
        Some(&self.evaluated.as_ref()?.sheet)
    }

    /// What `convert` writes of it.
    pub fn converted(&self) -> Option<&Evaluated> {
        self.evaluated.as_ref().filter(|_| self.is_named)
    }

    /// Its own name, or else that of its file.
    pub fn name(&self) -> String {
        match self.sheet() {
            Some(sheet) if !sheet.name.is_empty() => sheet.name.clone(),
            _ => self.source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }
}

pub(super) fn read(job: &Job, library: &Library, findings: &mut Findings) -> Vec<Character> {
    let mut genres = Genres { workspace: job.workspace, library, catalogs: HashMap::default() };
    let mut characters = Vec::new();
    for input in job.inputs.iter().filter(|input| input.kind == CHARACTER) {
        let Some(source) = read_text(job.workspace, &input.path, TextPolicy::UTF8, findings) else {
            continue;
        };
        let evaluated = genres.evaluate(&mut Reporter { source: &source, findings });
        characters.push(Character { source, evaluated, is_named: input.found != Found::InFolder });
    }
    characters
}

/// What a character's finding says about an entry is left out if the run reports an error in that entry itself.
pub(super) fn drop_repeats_of_the_data(characters: &[Character], findings: &mut Findings) {
    if characters.is_empty() {
        return;
    }
    let line = |place: &Place| (place.source.path.clone(), place.source.line_number(place.span.start));
    let own: HashSet<&Path> = characters.iter().map(|character| character.source.path.as_path()).collect();
    let is_of_a_character = |found: &Diagnostic| own.contains(found.place.source.path.as_path());
    let errors =
        findings.iter().filter(|found| found.severity == Severity::Error && !is_of_a_character(found));
    let faulty: HashSet<_> = errors.map(|found| line(&found.place)).collect();
    findings.retain(|found| {
        !is_of_a_character(found) || !found.related.iter().any(|(entry, _)| faulty.contains(&line(entry)))
    });
}

/// The genres that characters have named so far.
struct Genres<'a> {
    workspace: &'a Workspace<'a>,
    library: &'a Library,
    /// By the path of the file and the name within it.
    catalogs: HashMap<(PathBuf, Option<String>), Result<Arc<Catalog>, Refusal>>,
}

impl Genres<'_> {
    fn evaluate(&mut self, reporter: &mut Reporter) -> Option<Evaluated> {
        let file = CharacterFile::parse(reporter)?;
        if file.genre.is_empty() {
            file.report_bad_genre("the file names no `genre`".to_owned(), reporter);
            return None;
        }
        let Some(path) = locate(self.workspace, reporter.source.folder(), &file.genre) else {
            file.report_bad_genre(format!("{} does not exist", Quoted(&file.genre)), reporter);
            return None;
        };
        let catalog = self.catalogs.entry((path.clone(), file.genre_name.clone())).or_insert_with(|| {
            open(self.workspace, self.library, &path, file.genre_name.as_deref()).map(Arc::new)
        });
        match catalog {
            Ok(catalog) => {
                let sheet = Sheet::new(catalog, &file, reporter);
                Some(Evaluated { file, catalog: Arc::clone(catalog), sheet })
            }
            Err(refusal) => {
                file.report_bad_genre(refusal.to_string(), reporter);
                None
            }
        }
    }
}

fn locate(workspace: &Workspace, folder: &Path, written: &str) -> Option<PathBuf> {
    if let Some(path) = workspace.find_file(folder, written) {
        return Some(path);
    }
    let path = Path::new(written);
    if path.has_root() && workspace.files.kind(path).is_ok() { Some(path.to_owned()) } else { None }
}

/// Reads the genre, unless the run has it already.
fn open(
    workspace: &Workspace,
    library: &Library,
    path: &Path,
    name: Option<&str>,
) -> Result<Catalog, Refusal> {
    let mut loaded = library.units().filter(|unit| unit.source.path == path).peekable();
    if loaded.peek().is_some() {
        return Ok(Catalog::new(Unit::choose(loaded, name)?));
    }
    let other = library.read_another(workspace, path);
    Ok(Catalog::new(Unit::choose(other.input_units(), name)?))
}
