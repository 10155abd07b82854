//! What a format supplies, and what it is given. The formats themselves are in `formats`.

pub(crate) mod characters;
pub(crate) mod command;
pub(crate) mod compendium;
pub(crate) mod editing;
pub(crate) mod model;
pub(crate) mod options;
pub(crate) mod output;
pub(crate) mod reading;
pub(crate) mod settings;
pub(crate) mod table;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::{Schema, SchemaGenerator};

use crate::diagnostic::{Edit, Rule};
use crate::ir::{Fragment, RebuildError};
use crate::source::{Source, Workspace};
use characters::CharacterChange;
use command::{Checked, Command, Generator, Host};
use model::Loaded;
use options::{Options, OptionsType};
use output::JsonOutput;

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

    /// False for a kind of file that only uses the data, as a character does. Such a file is checked, but it is no
    /// input to comparing or formatting, and is converted only if it is named.
    fn holds_data(&self, _kind: &str) -> bool {
        true
    }

    /// The characters that would end a name or change its meaning.
    fn reserved(&self) -> &'static str {
        ""
    }

    /// Whether names that differ only in letter case are one name.
    fn ignores_letter_case(&self) -> bool {
        false
    }

    /// Reads, links and checks all of this format's inputs at once, so that each file is parsed once.
    fn load(&self, job: &Job) -> Loaded;

    /// Its flags, and its key in `lorec.toml`.
    fn options(&self) -> Option<OptionsType> {
        None
    }

    /// What `convert --to` can write from it.
    fn exporters(&self) -> Vec<Exporter> {
        Vec::new()
    }

    /// What `new` can start.
    fn starters(&self) -> Vec<Starter> {
        Vec::new()
    }

    /// What `generate` does with its files.
    fn generator(&self) -> Option<Generator> {
        None
    }

    fn commands(&self) -> Vec<Command> {
        Vec::new()
    }

    /// One for each of its saved characters in `characters`, with what the step from one version of the data to the
    /// other does to it.
    fn compare_characters(
        &self,
        _versions: [&Path; 2],
        _characters: &Path,
        _host: &dyn Host,
    ) -> anyhow::Result<Vec<CharacterChange>> {
        Ok(Vec::new())
    }

    /// The JSON that its commands and its generator write, for `lorec schema`.
    fn json_outputs(&self) -> Vec<JsonOutput> {
        Vec::new()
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

/// A value of `convert --to`. If several formats have one of the same name, their files are written together.
pub(crate) struct Exporter {
    pub name: &'static str,
    pub help: &'static str,
    /// Completes "found no … to convert".
    pub input: &'static str,
    pub export: fn(&Checked) -> Result<Export, Refusal>,
}

#[derive(Debug, Default)]
pub(crate) struct Export {
    /// By their paths within the output folder.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// What could not be carried over.
    pub omissions: Vec<String>,
}

/// A kind of project that `new` can start.
pub(crate) struct Starter {
    pub name: &'static str,
    pub alias: &'static str,
    pub help: &'static str,
    /// The values that `--game-mode` can have.
    pub game_modes: &'static [&'static str],
    /// The files of a project with this name and game mode. `None` if the format's code page cannot hold the name.
    pub files: fn(&str, Option<&str>) -> Option<StarterFiles>,
}

/// Each path with its content.
pub(crate) type StarterFiles = Vec<(String, Vec<u8>)>;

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

#[derive(Clone, Debug)]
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

pub(crate) type FileEdits = (Arc<Source>, Vec<Edit>);

/// A line that made an entity what it is.
#[derive(Debug)]
pub(crate) struct HistoryStep {
    pub action: &'static str,
    pub source: Arc<Source>,
    pub line: u32,
}
