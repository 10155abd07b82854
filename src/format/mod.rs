//! What a format supplies, and what it is given. The formats themselves are in `formats`.

pub(crate) mod editing;
pub(crate) mod model;
pub(crate) mod reading;
pub(crate) mod settings;
pub(crate) mod table;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::{Schema, SchemaGenerator};
use serde::Serialize;
use serde_json::Value;

use crate::diagnostic::{Edit, Findings, Rule};
use crate::dice::Dialect;
use crate::ir::{Fields, Fragment, RebuildError};
use crate::source::{Source, Workspace};
use table::Row;

pub(crate) trait Format: editing::Editing {
    /// The `format` field in JSON.
    fn name(&self) -> &'static str;

    /// The name in prose.
    fn title(&self) -> &'static str;

    fn rules(&self) -> Vec<&'static Rule>;

    /// The tags or keywords that its files can hold.
    fn glossary(&self) -> Vec<Term> {
        Vec::new()
    }

    /// The kinds of file, as `--as` takes them.
    fn kinds(&self) -> Vec<&'static str>;

    fn kind_by_name(&self, path: &Path) -> Option<&'static str>;

    /// What can open a line that is a comment.
    fn comment_marks(&self) -> &'static [char] {
        &[]
    }

    /// Asked only when no format knows the file by its name.
    fn kind_by_content(&self, _path: &Path, _found: Found, _workspace: &Workspace) -> Option<&'static str> {
        None
    }

    /// Reads, links and checks all of this format's inputs at once, so that each file is parsed once.
    fn compile(&self, job: &Job) -> serde_json::Result<Compiled>;

    /// `None` if this format has nothing for that tool.
    fn export(&self, _tool: Tool, _job: &Job) -> Option<Result<Export, Refusal>> {
        None
    }

    /// One file from its lossless JSON.
    fn rebuild_lossless(&self, file: Fragment) -> Result<Vec<u8>, RebuildError>;

    /// One file from normalized JSON: its entry in `sources`, if any, and the entities defined in it.
    fn rebuild_normalized(
        &self,
        outline: Option<Fragment>,
        entities: &[Fragment],
    ) -> Result<Vec<u8>, RebuildError>;

    /// An entity of normalized JSON as lines for a person, in the format's own notation.
    fn describe(&self, entity: Fragment) -> Result<Vec<String>, RebuildError>;

    /// What tells an entity from the others of its kind, in any version of the data.
    fn identify(&self, entity: &Value) -> String {
        entity.get("name").and_then(Value::as_str).unwrap_or_default().to_owned()
    }

    /// Lines that are equal exactly when two entities mean the same.
    fn comparable(&self, entity: Fragment) -> Result<Vec<String>, RebuildError> {
        self.describe(entity)
    }

    /// The same for what a file holds beside its entities.
    fn describe_source(&self, outline: Fragment) -> Result<Vec<String>, RebuildError> {
        Ok(Row::of(&outline.parse()?).lines())
    }

    fn tabulate(&self, entity: Fragment) -> Result<Row, RebuildError> {
        Ok(Row::of(&entity.parse()?))
    }

    fn schema(&self, part: JsonPart, generator: &mut SchemaGenerator) -> Schema;
}

/// Why sound data cannot give what a command asked of it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Refusal(pub String);

/// Another program whose own files lorec can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Gcs,
    Tiled,
    Png,
}

#[derive(Debug, Default)]
pub(crate) struct Export {
    /// By their paths within the output folder.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub findings: Findings,
    /// What could not be carried over.
    pub omissions: Vec<String>,
}

pub(crate) struct Term {
    pub syntax: String,
    /// Where it can stand.
    pub place: String,
    pub meaning: String,
}

/// The objects that a format contributes to JSON documents.
#[derive(Clone, Copy, Debug)]
pub(crate) enum JsonPart {
    Entity,
    Outline,
    LosslessFile,
}

/// How a file came to be an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Found {
    /// Named by the user, who also gave its kind.
    Forced,
    Named,
    InFolder,
}

#[derive(Debug)]
pub(crate) struct Input {
    pub path: PathBuf,
    pub kind: &'static str,
    pub found: Found,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Diagnostics,
    Normalized,
    Lossless,
    /// The edits that give each file canonical layout.
    Tidy,
}

pub(crate) struct Job<'a> {
    pub workspace: &'a Workspace<'a>,
    /// Sorted by path, each once.
    pub inputs: Vec<Input>,
    pub goal: Goal,
    pub options: &'a Options,
}

impl Job<'_> {
    pub fn input(&self, path: &Path) -> Option<&Input> {
        self.inputs.get(self.inputs.binary_search_by(|input| input.path.as_path().cmp(path)).ok()?)
    }
}

/// Choices that only some formats look at.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub dialect: Option<Dialect>,
    pub pcgen_root: Option<PathBuf>,
    /// Absolute. They are always loaded, as context.
    pub pcgen_campaigns: Vec<PathBuf>,
    pub pcgen_multi_line: bool,
    pub stock_pcgen: bool,
    /// Of the records in a CGU character file.
    pub record_length: Option<usize>,
    /// Somebody is typing, so advice that needs much more data to be read can wait.
    pub is_hurried: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Compiled {
    pub findings: Findings,
    /// The files reported on. Others may have been read as context.
    pub checked: Vec<Arc<Source>>,
    /// The genres, campaigns or projects that were loaded as context for an input.
    pub context: Vec<PathBuf>,
    /// Outlines or lossless files, as the goal asks.
    pub files: Vec<ExportedFile>,
    pub entities: Vec<ExportedEntity>,
    pub tidied: Vec<FileEdits>,
}

pub(crate) type FileEdits = (Arc<Source>, Vec<Edit>);

impl Compiled {
    pub fn add_edits(&mut self, source: &Arc<Source>, goal: Goal, edits: impl FnOnce() -> Vec<Edit>) {
        self.tidied.extend((goal == Goal::Tidy).then(|| (Arc::clone(source), edits())));
    }

    /// Counts a file as checked, and adds what the goal asks of it. Entities come with their lines.
    pub fn add_file<E: Serialize>(
        &mut self,
        source: &Arc<Source>,
        goal: Goal,
        lossless: impl FnOnce() -> serde_json::Result<Fields>,
        outline: &impl Serialize,
        entities: impl IntoIterator<Item = (u32, E)>,
    ) -> serde_json::Result<()> {
        self.checked.push(Arc::clone(source));
        let fields = match goal {
            Goal::Diagnostics | Goal::Tidy => return Ok(()),
            Goal::Lossless => lossless()?,
            Goal::Normalized => {
                for (line, entity) in entities {
                    let fields = Fields::compact(&entity)?;
                    self.entities.push(ExportedEntity {
                        source: Arc::clone(source),
                        line,
                        history: Vec::new(),
                        fields,
                    });
                }
                Fields::compact(outline)?
            }
        };
        self.files.push(ExportedFile { source: Arc::clone(source), fields });
        Ok(())
    }
}

impl FromIterator<Compiled> for Compiled {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for mut part in parts {
            all.findings.append(part.findings);
            all.checked.append(&mut part.checked);
            all.context.append(&mut part.context);
            all.tidied.append(&mut part.tidied);
            all.files.append(&mut part.files);
            all.entities.append(&mut part.entities);
        }
        all
    }
}

#[derive(Debug)]
pub(crate) struct ExportedFile {
    pub source: Arc<Source>,
    pub fields: Fields,
}

#[derive(Debug)]
pub(crate) struct ExportedEntity {
    pub source: Arc<Source>,
    pub line: u32,
    /// Empty if its definition is all there is to it.
    pub history: Vec<HistoryStep>,
    pub fields: Fields,
}

/// A line that made an entity what it is.
#[derive(Debug)]
pub(crate) struct HistoryStep {
    pub action: &'static str,
    pub source: Arc<Source>,
    pub line: u32,
}
