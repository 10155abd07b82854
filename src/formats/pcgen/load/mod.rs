//! Works out which files load together, and reads each of them once.

mod campaign;
mod condition;
mod library;
mod mode;
pub(crate) mod model;
pub(super) mod options;
mod plan;
mod selection;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;

pub(crate) use campaign::{Campaign, Entry, Filter};
pub(crate) use library::{Library, MAX_INCLUDE_DEPTH};
pub(crate) use mode::GameMode;
pub(crate) use plan::Plan;

use crate::format::Found;
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::kind::FileKind;

/// Campaigns that are linked together.
#[derive(Default)]
pub(crate) struct Unit {
    pub mode: Option<Arc<GameMode>>,
    /// In load order.
    pub campaigns: Vec<Arc<Campaign>>,
    /// Those and all that they include, each once.
    pub parts: Vec<Arc<Campaign>>,
    /// In load order, each once.
    pub files: Vec<Listed>,
    /// Every campaign of a game mode at once, without filters, to see what none of them supplies.
    pub is_union: bool,
    /// The files to report on.
    pub asked: HashSet<PathBuf>,
    /// Files that build on a campaign that is not at hand.
    pub incomplete: HashSet<PathBuf>,
    /// Only the core rules have stats, so without them the core rules are not at hand.
    pub has_core: bool,
    /// Kinds of which a listed file is missing. With `FileKind::Campaign` anything may be.
    pub missing: BTreeSet<FileKind>,
}

/// A file as one campaign lists it.
#[derive(Clone)]
pub(crate) struct Listed {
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

    pub fn has_campaign_of(&self, other: &Self) -> bool {
        self.campaign().map(std::ptr::from_ref) == other.campaign().map(std::ptr::from_ref)
    }

    pub fn filter(&self) -> Option<&Filter> {
        self.entry()?.filter.as_ref()
    }

    pub fn is_conditional(&self) -> bool {
        self.entry().is_some_and(|entry| !entry.conditions.is_empty())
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
}
