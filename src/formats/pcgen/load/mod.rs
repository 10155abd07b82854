//! Works out which files load together, and reads each of them once.

mod campaign;
pub(crate) mod characters;
mod condition;
mod folders;
mod library;
pub(crate) mod migration;
mod mode;
pub(crate) mod model;
pub(super) mod options;
mod plan;
mod selection;
mod verdict;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

pub(crate) use campaign::{Campaign, Entry, Filter};
pub(crate) use library::{Library, MAX_INCLUDE_DEPTH};
pub(crate) use mode::GameMode;
pub(crate) use plan::Plan;

use crate::format::Found;
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Namespace;

/// Campaigns that are linked together.
#[derive(Default)]
pub(crate) struct Unit {
    pub mode: Option<Arc<GameMode>>,
    /// In load order.
    pub campaigns: Vec<Arc<Campaign>>,
    /// Those and all that they include, each once.
    pub parts: Vec<Arc<Campaign>>,
    /// In load order. In a selection, a file is there once for each PCC that lists it.
    pub files: Vec<Listed>,
    /// Every campaign of a game mode at once, without filters, to see what none of them supplies.
    pub is_union: bool,
    /// The campaigns to report on.
    pub chosen: Vec<Arc<Campaign>>,
    /// The files to report on.
    pub asked: HashSet<PathBuf>,
    /// Files that build on a campaign that is not at hand.
    pub incomplete: HashSet<PathBuf>,
    /// Only the core rules have stats, so without them the core rules are not at hand.
    pub has_core: bool,
    /// Kinds of which a listed file is missing.
    pub missing: BTreeSet<FileKind>,
    /// The same in a union, for each file of the campaign that lists the missing one.
    pub missing_beside: HashMap<PathBuf, BTreeSet<FileKind>>,
    /// The entries of the chosen campaigns that do not load, because their PRECAMPAIGN is false.
    pub dormant: Vec<(Arc<Campaign>, usize)>,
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
    /// Whether something that is not at hand might define a name that this file uses.
    pub fn may_lack(&self, namespace: Namespace, path: &Path) -> bool {
        let beside = self.missing_beside.get(path).into_iter().flatten();
        let mut missing = self.missing.iter().chain(beside).copied();
        let source_is_missing = match namespace {
            Namespace::Object(own) | Namespace::Type(own) => missing.any(|kind| kind == own),
            Namespace::Category => {
                self.mode.is_none() || missing.any(|kind| kind == FileKind::AbilityCategory)
            }
            Namespace::Wield => self.mode.is_none(),
            Namespace::Fact | Namespace::FactSet => missing.any(|kind| kind == FileKind::DataControl),
            Namespace::ClassList => missing.any(|kind| kind == FileKind::Class),
            Namespace::EquipmentName => missing.any(|kind| kind == FileKind::Equipment),
            _ => missing.any(|kind| kind != FileKind::DataControl),
        };
        !self.has_core || source_is_missing || self.incomplete.contains(path)
    }

    pub fn dormant_entries(&self) -> impl Iterator<Item = &Entry> {
        self.dormant.iter().filter_map(|(campaign, index)| campaign.entries.get(*index))
    }

    /// Whether this is all that PCGen would load, so that what it lacks is really missing.
    pub fn is_whole(&self) -> bool {
        (!self.is_union || self.campaigns.len() == 1)
            && self.has_core
            && self.mode.is_some()
            && self.chosen.iter().all(|campaign| !self.incomplete.contains(campaign.path()))
    }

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
