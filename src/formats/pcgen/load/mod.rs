//! Works out which files load together, and reads each of them once.

mod campaign;
mod condition;
mod library;
pub(super) mod options;
mod plan;
mod selection;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;

pub(super) use campaign::{Campaign, Entry};
pub(super) use library::{GameMode, Library, MAX_INCLUDE_DEPTH};
pub(super) use plan::Plan;

use super::ir::File;
use super::kind::FileKind;
use crate::format::Found;

/// Campaigns that are linked together.
#[derive(Default)]
pub(super) struct Unit {
    pub mode: Option<Arc<GameMode>>,
    /// In load order.
    pub campaigns: Vec<Arc<Campaign>>,
    /// In load order, each once.
    pub files: Vec<Listed>,
    /// Every campaign of a game mode at once, without filters, to see what none of them supplies.
    pub is_union: bool,
    /// The files to report on.
    pub asked: HashSet<PathBuf>,
    /// Files that build on a campaign that is not at hand.
    pub incomplete: HashSet<PathBuf>,
    /// Kinds of which a listed file is missing. With `FileKind::Campaign` anything may be.
    pub missing: BTreeSet<FileKind>,
}

/// A file as one campaign lists it.
#[derive(Clone)]
pub(super) struct Listed {
    pub path: PathBuf,
    pub kind: FileKind,
    /// `None` for a file that the game mode supplies.
    pub by: Option<(Arc<Campaign>, usize)>,
}

impl Listed {
    pub fn entry(&self) -> Option<&Entry> {
        self.by.as_ref().and_then(|(campaign, index)| campaign.entries.get(*index))
    }

    pub fn campaign(&self) -> Option<&Campaign> {
        self.by.as_ref().map(|(campaign, _)| &**campaign)
    }
}

impl Unit {
    /// The object files that were given a kind but belong to no campaign, so that they convert too.
    pub fn of_lone_files(asked: &[Arc<File>], library: &Library) -> Self {
        let is_forced = |file: &&Arc<File>| {
            library.job.input(&file.source.path).is_some_and(|input| input.found == Found::Forced)
        };
        let lone = asked.iter().filter(|file| file.kind.holds_objects()).filter(is_forced);
        let files =
            lone.map(|file| Listed { path: file.source.path.clone(), kind: file.kind, by: None }).collect();
        Self { files, ..Self::default() }
    }

    /// Only the core rules have stats, so without them the core rules are not at hand.
    pub fn has_core(&self) -> bool {
        self.files.iter().any(|listed| listed.kind == FileKind::Stat)
    }
}
