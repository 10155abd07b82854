//! From a run's inputs to the units that are linked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::mode::STOCK_MODES;
use super::options::Options;
use super::{Campaign, GameMode, Library, Unit};
use crate::diagnostic::{Place, Quoted, Severity};
use crate::format::{Found, Input};
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::mode::ModeFile;
use crate::formats::pcgen::ir::saved;
use crate::formats::pcgen::rules::campaigns::{self, UNLISTED_FILE};
use crate::formats::pcgen::rules::modes;
use crate::source::{Span, paths};

pub(crate) struct Plan {
    pub units: Vec<Unit>,
    /// The files to report on, by path.
    pub asked: Vec<Arc<File>>,
    /// The PCCs that were found to list an input.
    pub owners: Vec<PathBuf>,
}

impl Plan {
    pub fn new(library: &mut Library) -> Self {
        let inputs = &library.job.inputs;
        let mut campaigns = |in_folder: bool| {
            let is_wanted = |input: &&Input| {
                input.kind == FileKind::Campaign.name() && (input.found == Found::InFolder) == in_folder
            };
            library.read_campaigns(
                &inputs.iter().filter(is_wanted).map(|input| input.path.clone()).collect::<Vec<_>>(),
            )
        };
        let (named, in_folders) = (campaigns(false), campaigns(true));
        // By path, the kind that each file is read as.
        let mut asked: HashMap<PathBuf, FileKind> = HashMap::default();
        for part in named.iter().flat_map(|campaign| library.with_includes(campaign)) {
            asked.insert(part.path().to_owned(), FileKind::Campaign);
            asked.extend(part.entries.iter().filter_map(|entry| Some((entry.path.clone()?, entry.kind))));
        }
        // A folder's campaigns may load files from elsewhere, which are only context.
        let input_paths: HashSet<&Path> = inputs.iter().map(|input| input.path.as_path()).collect();
        for part in in_folders.iter().flat_map(|campaign| library.with_includes(campaign)) {
            let listed = part
                .entries
                .iter()
                .filter_map(|entry| Some((entry.path.clone()?, entry.kind)))
                .chain([(part.path().to_owned(), FileKind::Campaign)]);
            asked.extend(
                listed.filter(|(path, _)| input_paths.contains(path.as_path()) || !is_recognised(path)),
            );
        }
        let mut units = unions(library, &in_folders);
        for unit in &mut units {
            excuse_books_for_stock_rules(library, unit);
        }
        units.extend(selection(library, &named));

        let loose: Vec<&Input> = inputs
            .iter()
            .filter(|input| input.kind != saved::KIND)
            .filter(|input| input.found == Found::Forced || !asked.contains_key(&input.path))
            .collect();
        let mut unlisted = Vec::new();
        let mut owners: Vec<Arc<Campaign>> = Vec::new();
        for input in loose {
            let given = FileKind::named(input.kind)
                .filter(|&kind| kind != FileKind::Unknown || input.found == Found::Forced);
            let kind = given.or_else(|| game_mode_kind(library, &input.path)).or_else(|| {
                let (owner, kind) = owner_of(library, &input.path)?;
                owners.push(owner);
                Some(kind)
            });
            let kind = kind.or_else(|| installer_kind(&input.path));
            unlisted.extend(kind.is_none().then_some(&input.path));
            asked.insert(input.path.clone(), kind.unwrap_or(FileKind::Unknown));
        }
        owners.sort_by(|a, b| a.path().cmp(b.path()));
        owners.dedup_by(|a, b| Arc::ptr_eq(a, b));
        units.extend(
            owners
                .iter()
                .flat_map(|owner| selection(library, std::slice::from_ref(owner)))
                .collect::<Vec<_>>(),
        );

        let in_units =
            units.iter().flat_map(|unit| &unit.files).map(|listed| (listed.path.as_path(), listed.kind));
        library.read(in_units.chain(asked.iter().map(|(path, kind)| (path.as_path(), *kind))));
        for unit in &mut units {
            unit.asked.retain(|path| asked.contains_key(path));
            // An error in its game mode is part of why a named campaign does not load cleanly.
            let is_named = !unit.is_union && unit.chosen.iter().any(|own| asked.contains_key(own.path()));
            let of_mode = unit.mode_paths().filter(|path| is_named || asked.contains_key(*path));
            let of_mode: Vec<PathBuf> = of_mode.map(Path::to_owned).collect();
            unit.asked.extend(of_mode);
        }
        let mut asked = Vec::from_iter(asked);
        asked.sort_unstable();
        for (path, _) in &asked {
            if let Some(file) = library.file(path, FileKind::GameMode).cloned() {
                modes::check_folder(&file, library.job.workspace, &mut library.findings);
            }
        }
        report_unlisted(library, &unlisted);
        campaigns::check_includes(library, &[named, in_folders].concat());
        Self {
            units,
            owners: owners.iter().map(|owner| owner.path().to_owned()).collect(),
            asked: asked.iter().filter_map(|(path, kind)| library.file(path, *kind).cloned()).collect(),
        }
    }
}

/// A listed file with another extension is no input of its own, even in a folder that is one.
fn is_recognised(path: &Path) -> bool {
    paths::has_extension(path, "lst") || paths::has_extension(path, "pcc")
}

/// A fragment has no game mode, and is linked through a campaign that includes it.
fn selection(library: &mut Library, named: &[Arc<Campaign>]) -> Option<Unit> {
    let first = named.first()?;
    let mut named = named.to_vec();
    for campaign in configured(library) {
        named.extend((!named.iter().any(|own| Arc::ptr_eq(own, &campaign))).then_some(campaign));
    }
    let named = named.as_slice();
    if named.iter().all(|campaign| campaign.modes.is_empty()) {
        let includes_it = |other: &&Arc<Campaign>, library: &Library| {
            library.with_includes(other).iter().any(|part| Arc::ptr_eq(part, first))
        };
        let others = [library.campaigns_near(first.path()), library.catalog()].concat();
        if let Some(whole) =
            others.iter().find(|other| !other.modes.is_empty() && includes_it(other, library))
        {
            return Some(library.selection(&[std::slice::from_ref(whole), named].concat()));
        }
    }
    Some(library.selection(named))
}

/// One for each game mode. A campaign for several goes to the first whose core rules are at hand.
fn unions(library: &mut Library, asked: &[Arc<Campaign>]) -> Vec<Unit> {
    if asked.iter().all(|campaign| campaign.modes.is_empty()) {
        return selection(library, asked).into_iter().collect();
    }
    let others = [asked, &configured(library), &library.catalog()].concat();
    let mut has_core: BTreeMap<String, bool> = BTreeMap::new();
    let mut groups = BTreeMap::<String, (Option<Arc<GameMode>>, Vec<_>)>::new();
    for campaign in asked {
        let Some(first_name) = campaign.modes.first() else { continue };
        let modes: Vec<Arc<GameMode>> =
            campaign.modes.iter().filter_map(|name| library.game_mode(name)).collect();
        let mut is_usable = |mode: &&Arc<GameMode>| {
            let peers = || others.iter().filter(|other| mode.takes(other)).cloned().collect::<Vec<_>>();
            *has_core.entry(mode.name.clone()).or_insert_with(|| library.lists_stats(&peers()))
        };
        let mode = modes.iter().find(&mut is_usable).or(modes.first()).cloned();
        groups
            .entry(mode.as_ref().map_or(first_name, |mode| &mode.name).clone())
            .or_insert((mode, Vec::new()))
            .1
            .push(Arc::clone(campaign));
    }
    groups.into_values().map(|(mode, campaigns)| library.union(&campaigns, mode, &others)).collect()
}

/// Without an installation, one homebrew book's stats are not the core rules of the other books of a stock mode.
fn excuse_books_for_stock_rules(library: &Library, unit: &mut Unit) {
    if library.folders.has_installation {
        return;
    }
    for campaign in &unit.campaigns {
        let is_stock = |name: &String| STOCK_MODES.contains(&name.as_str());
        let names_its_base = campaign.requirements.iter().any(|test| !test.is_negated);
        let builds_on_stock = match unit.mode {
            // With an installation, it would be checked in the stock mode and not in this one.
            Some(_) => campaign.modes.len() > 1 && campaign.modes.first().is_some_and(is_stock),
            None => campaign.modes.iter().any(is_stock) && !names_its_base,
        };
        if builds_on_stock && !library.lists_stats(std::slice::from_ref(campaign)) {
            for part in library.with_includes(campaign) {
                unit.incomplete.extend(part.entries.iter().filter_map(|entry| entry.path.clone()));
            }
        }
    }
}

pub(super) fn configured(library: &mut Library) -> Vec<Arc<Campaign>> {
    let job = library.job;
    let named = &job.options.get::<Options>().campaigns;
    library.read_campaigns(&Vec::from_iter(named.iter().map(|path| job.workspace.locate(path))))
}

fn owner_of(library: &mut Library, file: &Path) -> Option<(Arc<Campaign>, FileKind)> {
    let lists_it = |campaign: Arc<Campaign>| {
        let kind = campaign.entries.iter().find(|entry| entry.path.as_deref() == Some(file))?.kind;
        Some((campaign, kind))
    };
    configured(library)
        .into_iter()
        .chain(library.campaigns_near(file))
        .find_map(lists_it)
        .or_else(|| library.catalog().into_iter().find_map(lists_it))
}

/// Any file under `gameModes`, and elsewhere one with a game mode's name for it, beside a `miscinfo.lst`.
fn game_mode_kind(library: &Library, path: &Path) -> Option<FileKind> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    let kind = match name.as_str() {
        "biosettings.lst" => FileKind::BioSet,
        "compatibilitydatacontrol.lst" => FileKind::DataControl,
        "compatibilityglobalmodifier.lst" => FileKind::GlobalModifier,
        _ => FileKind::GameMode,
    };
    if path.iter().any(|part| part.eq_ignore_ascii_case("gameModes")) {
        return Some(kind);
    }
    if kind != FileKind::BioSet && ModeFile::named(&name).is_none() {
        return None;
    }
    let mut folder = path.parent()?;
    if folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case("bio")) {
        folder = folder.parent()?;
    }
    library.job.workspace.find_file(folder, "miscinfo.lst").map(|_| kind)
}

fn installer_kind(path: &Path) -> Option<FileKind> {
    path.file_name()?.eq_ignore_ascii_case("install.lst").then_some(FileKind::Install)
}

fn report_unlisted(library: &mut Library, paths: &[&PathBuf]) {
    for path in paths {
        let Some(source) = library.file(path, FileKind::Unknown).map(|file| Arc::clone(&file.source)) else {
            continue;
        };
        let message = format!("no PCC loads {}, so its tags were not checked", Quoted(source.file_name()));
        let is_data = |line: &str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("SOURCE");
        let has_data = source.text.split(['\r', '\n']).map(str::trim).any(is_data);
        library
            .findings
            .add(&UNLISTED_FILE, Place::new(&source, Span::at(0)), message)
            .with_severity(if has_data { Severity::Warning } else { Severity::Note })
            .with_help("list it in a PCC, or name its kind, as in `--as lst:equipment`");
    }
}
