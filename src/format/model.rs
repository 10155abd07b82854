//! What a format makes of a job. Every command and the language server work from it.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compendium::{Compendium, Licence};
use super::editing::{Completion, Notes};
use super::table::Row;
use super::{FileEdits, HistoryStep, Refusal};
use crate::diagnostic::{Findings, Place, Verdict};
use crate::ir::Fields;
use crate::ir::links::{Links, SymbolId};
use crate::source::{Source, Workspace};

/// The result of reading, linking and checking one format's inputs.
pub(crate) struct Loaded {
    pub model: Box<dyn Model>,
    /// Before configuration and suppressions, which the driver applies.
    pub findings: Findings,
}

/// A symbol that the inputs define, and that `convert` writes.
#[derive(Debug)]
pub(crate) struct Entity {
    pub symbol: SymbolId,
    pub source: Arc<Source>,
    pub line: u32,
}

/// A model owns its data, so it can outlive the run that made it. Whatever `check` does not need, such as
/// [`Model::links`], is worked out on first use.
pub(crate) trait Model: Any + Send + Sync {
    /// The files reported on. Others may have been read as context.
    fn checked(&self) -> &[Arc<Source>];

    /// The genres, campaigns or projects that were loaded as context for an input.
    fn context(&self) -> &[PathBuf] {
        &[]
    }

    /// For a format whose program loads campaigns as a whole.
    fn verdicts(&self) -> &[Verdict] {
        &[]
    }

    fn links(&self) -> &Links;

    /// In the order of the normalized document.
    fn entities(&self) -> &[Entity];

    /// The lines that made an entity what it is. Empty if its definition is all there is to it.
    fn history(&self, _symbol: SymbolId) -> Vec<HistoryStep> {
        Vec::new()
    }

    /// What tells an entity from the others of its kind, in any version of the data.
    fn identity(&self, symbol: SymbolId) -> String {
        self.links()[symbol].name.to_string()
    }

    /// False for a definition that loading has dropped or replaced.
    fn is_in_force(&self, _symbol: SymbolId) -> bool {
        true
    }

    /// Where a symbol that is no more than a name stands, each place with what it does there, such as "defined".
    fn occurrences(&self, symbol: SymbolId) -> Vec<(&'static str, Place)> {
        self.links().occurrences(symbol)
    }

    /// Refuses a name that this kind of symbol cannot have, or to which the program gives a meaning of its own.
    fn check_new_name(&self, _symbol: SymbolId, _name: &str) -> Result<(), Refusal> {
        Ok(())
    }

    /// What players call an entity whose key and name are only those of its file.
    fn alias(&self, _symbol: SymbolId) -> Option<&str> {
        None
    }

    /// Lines for a person, in the format's own notation. It also describes what only the context defines, and
    /// is empty for a symbol that is no more than a name.
    fn describe(&self, symbol: SymbolId) -> Vec<String>;

    /// Lines that are equal exactly when two entities mean the same.
    fn comparable(&self, symbol: SymbolId) -> Vec<String> {
        self.describe(symbol)
    }

    /// An entity's own columns, without its id, kind, name and place.
    fn row(&self, symbol: SymbolId) -> Row;

    /// An entity's own members in the normalized document.
    fn entity_json(&self, symbol: SymbolId) -> serde_json::Result<Fields>;

    /// What the checked file at this position holds beside its entities, for the normalized document. `None`
    /// if the document leaves the file out.
    fn outline_json(&self, file: usize) -> serde_json::Result<Option<Fields>>;

    /// The same as lines that are equal exactly when two versions of the file mean the same.
    fn comparable_outline(&self, file: usize) -> Vec<String>;

    /// The checked file at this position, for the lossless document. `None` if the document leaves it out.
    fn lossless_json(&self, file: usize) -> serde_json::Result<Option<Fields>>;

    /// Adds what a reader of the books sees, with paths from `root`. False for a format that has no such view.
    fn fill_compendium(&self, _root: &Path, _compendium: &mut Compendium) -> bool {
        false
    }

    /// The notices of the books that were converted, which go wherever their content goes.
    fn licences(&self) -> Vec<Licence> {
        Vec::new()
    }

    /// What the checked files change that [`Model::entities`] leaves out, and how to get it.
    fn omission(&self) -> Option<String> {
        None
    }

    /// The edits that give each checked file canonical layout.
    fn tidy(&self) -> Vec<FileEdits> {
        Vec::new()
    }

    /// Describes a checked file for an editor.
    fn annotate(&self, path: &Path, notes: &mut Notes);

    /// What can be written at this offset of a checked file. The workspace lists the files that it could name.
    fn complete(&self, _path: &Path, _offset: u32, _workspace: &Workspace) -> Option<Completion> {
        None
    }
}
