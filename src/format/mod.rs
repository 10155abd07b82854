//! What a format supplies, and what it is given. The formats themselves are in `formats`.

pub(crate) mod editing;
pub(crate) mod legacy;
pub(crate) mod model;
pub(crate) mod reading;
pub(crate) mod settings;
pub(crate) mod table;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::{Schema, SchemaGenerator};

use crate::diagnostic::{Edit, Findings, Rule};
use crate::dice::Dialect;
use crate::ir::{Fragment, RebuildError};
use crate::source::{Source, Workspace};
use model::Loaded;

pub(crate) trait Format: Sync {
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

    /// The characters that would end a name or change its meaning.
    fn reserved(&self) -> &'static str {
        ""
    }

    /// Reads, links and checks all of this format's inputs at once, so that each file is parsed once.
    fn load(&self, job: &Job) -> Loaded;

    /// `None` for a format that has a model of its own.
    fn legacy(&self) -> Option<&dyn legacy::Legacy> {
        None
    }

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

pub(crate) struct Job<'a> {
    pub workspace: &'a Workspace<'a>,
    /// Sorted by path, each once.
    pub inputs: Vec<Input>,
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
    pub goal: legacy::Goal,
}

pub(crate) type FileEdits = (Arc<Source>, Vec<Edit>);

/// A line that made an entity what it is.
#[derive(Debug)]
pub(crate) struct HistoryStep {
    pub action: &'static str,
    pub source: Arc<Source>,
    pub line: u32,
}
