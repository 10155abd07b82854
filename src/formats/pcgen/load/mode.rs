//! What a game mode's settings say about loading and about items.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::migration::Migration;
use super::{Campaign, Listed, Unit};
use crate::formats::pcgen::ir::formula::Formula;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::{Address, File, Head, Line};
use crate::formats::pcgen::link::AnyCase;
use crate::formats::pcgen::lower::value::formula::lone_formula;

/// The modes of PCGen's own that homebrew builds on, whose core rules come only with an installation.
pub(super) const STOCK_MODES: [&str; 7] =
    ["35e", "3e", "5e", "Modern", "Pathfinder", "Pathfinder_2", "Starfinder"];

/// Files that the `default` folder supplies to a mode that lacks them.
pub(super) const FILES_WITH_DEFAULTS: [&str; 7] = [
    "equipmentslots.lst",
    "paperInfo.lst",
    "load.lst",
    "sizeAdjustment.lst",
    "statsandchecks.lst",
    "equipIcons.lst",
    "migration.lst",
];

pub(crate) struct GameMode {
    pub name: String,
    /// The names that campaigns may use for it.
    pub allowed: Vec<String>,
    pub default_datasets: Vec<String>,
    /// The types of bonus that add up.
    pub stacking_types: Vec<String>,
    /// For a type of item, what its pluses cost.
    pub plus_costs: Vec<(String, Formula)>,
    /// `miscinfo.lst`.
    pub settings: Arc<File>,
    pub code_controls: Option<Arc<File>>,
    pub migrations: Vec<Migration>,
    /// They load with every campaign.
    pub files: Vec<Listed>,
}

impl GameMode {
    pub fn new(name: String, settings: Arc<File>) -> Self {
        let values = |tag| settings.values_named(tag).map(|value| settings.text(value));
        let list = |tag, separator| {
            values(tag).flat_map(|value| value.split(separator)).map(str::to_owned).collect()
        };
        let datasets = values("DEFAULTDATASET").last().and_then(|value| value.split('|').next());
        let plus_costs = values("PLUSCOST").filter_map(|value| value.split_once('|'));
        Self {
            name,
            allowed: list("ALLOWEDMODES", '|'),
            default_datasets: datasets
                .into_iter()
                .flat_map(|keys| keys.split(','))
                .map(str::to_owned)
                .collect(),
            stacking_types: list("BONUSSTACKS", '.'),
            plus_costs: plus_costs.map(|(kind, formula)| (kind.to_owned(), lone_formula(formula))).collect(),
            settings,
            code_controls: None,
            migrations: Vec::new(),
            files: Vec::new(),
        }
    }

    pub fn takes(&self, campaign: &Campaign) -> bool {
        campaign.modes.iter().any(|name| self.allowed.contains(name))
    }
}

impl Unit {
    pub(super) fn mode_paths(&self) -> impl Iterator<Item = &Path> {
        self.mode.iter().flat_map(|mode| &mode.files).map(|listed| listed.path.as_path())
    }

    /// The game mode's objects load before any campaign's.
    pub(super) fn add_mode_files(&mut self) {
        if let Some(mode) = &self.mode {
            self.files.splice(0..0, mode.files.iter().cloned());
            self.files.sort_by_key(|listed| listed.kind);
        }
    }
}

/// The objects that a game mode's file defines, as one ordinary file for each kind.
pub(super) fn object_files(file: &File) -> Vec<File> {
    let mut files = Vec::new();
    for kind in [FileKind::Size, FileKind::Stat, FileKind::Save, FileKind::Alignment] {
        let lines = object_lines(file, kind.context());
        if !lines.is_empty() {
            files.push(File::new(&file.source, kind, lines, file.fields.clone(), file.uses.clone()));
        }
    }
    files
}

fn object_lines(file: &File, context: Context) -> Vec<Line> {
    let (mut lines, mut keys) = (Vec::new(), HashSet::default());
    for line in file.lines.iter().filter(|line| line.context == context) {
        let Some(name) = file.fields(line).first().map(|opener| opener.value()) else { continue };
        // A size goes on over every line that opens with its key.
        let head = if context == Context::Size && keys.contains(&AnyCase(file.text(name))) {
            Head::Mod(Address { category: None, key: name })
        } else {
            Head::Definition(name)
        };
        let key = file.value_of(line, TagId::KEY).or(file.value_of(line, TagId::ABB)).unwrap_or(name);
        keys.insert(AnyCase(file.text(key)));
        lines.push(Line { span: line.span, head, context, fields: line.fields.start + 1..line.fields.end });
    }
    lines
}
