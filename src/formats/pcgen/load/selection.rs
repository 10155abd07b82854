//! From chosen campaigns to the files that load.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;

use super::condition::Chosen;
use super::{Campaign, GameMode, Library, Listed, Unit};
use crate::diagnostic::{Place, Quoted, Severity};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::prerequisite::CampaignTest;
use crate::formats::pcgen::rules::campaigns::{NO_STOCK_DATA, PULLED_IN, UNMET_CAMPAIGN};

impl Library<'_> {
    /// `named` as PCGen would load them together, with whatever they need from the roots.
    pub fn selection(&mut self, named: &[Arc<Campaign>]) -> Unit {
        let names: Vec<&String> = named.iter().flat_map(|campaign| &campaign.modes).collect();
        let is_shared = |name: &&&String| {
            named.iter().all(|campaign| campaign.modes.is_empty() || campaign.modes.contains(name))
        };
        let modes: Vec<_> =
            names.iter().filter(is_shared).chain(&names).filter_map(|name| self.game_mode(name)).collect();
        let mut attempts = modes
            .iter()
            .map(|mode| (Some(mode), self.completed(named, mode)))
            .collect::<Vec<_>>()
            .into_iter();
        let first = attempts.clone().next().unwrap_or((None, named.to_vec()));
        let (mode, mut campaigns) =
            attempts.find(|(_, campaigns)| self.lists_stats(campaigns)).unwrap_or(first);
        if let (Some(first), pulled @ [_, ..]) =
            (named.first(), campaigns.get(named.len()..).unwrap_or_default())
        {
            let keys: Vec<String> = pulled.iter().map(|campaign| Quoted(&campaign.key).to_string()).collect();
            self.findings.add(
                &PULLED_IN,
                Place::new(&first.file.source, first.heading()),
                format!("this campaign needs {}, so lorec loaded that too", keys.join(", ")),
            );
        }
        campaigns.sort_by_key(|campaign| std::cmp::Reverse(campaign.rank));
        self.unit(campaigns, mode.cloned(), named, false)
    }

    /// `asked`, with every other campaign of their game mode as context.
    pub fn union(
        &mut self,
        asked: &[Arc<Campaign>],
        mode: Option<Arc<GameMode>>,
        others: &[Arc<Campaign>],
    ) -> Unit {
        let mut campaigns = asked.to_vec();
        let is_peer = |other: &&Arc<Campaign>| match &mode {
            Some(mode) => mode.takes(other),
            None => asked.iter().any(|own| own.modes.iter().any(|name| other.modes.contains(name))),
        };
        campaigns.extend(others.iter().filter(is_peer).cloned());
        campaigns.sort_by(|a, b| b.rank.cmp(&a.rank).then_with(|| a.path().cmp(b.path())));
        campaigns.dedup_by(|a, b| Arc::ptr_eq(a, b));
        self.unit(campaigns, mode, asked, true)
    }

    /// The dormant files of a selection, among the books that would let them load.
    pub fn awakened(&mut self, unit: &Unit) -> Option<Unit> {
        let mode = unit.mode.clone().filter(|_| !unit.is_union)?;
        let chosen = Chosen::new(self, &unit.campaigns, false);
        let (mut dormant, mut wanted) = (HashSet::default(), Vec::new());
        for entry in unit.dormant_entries() {
            dormant.extend(entry.path.clone());
            wanted.extend(entry.conditions.iter().flat_map(|test| chosen.wanted(test)));
        }
        for listed in &unit.files {
            dormant.remove(&listed.path);
        }
        dormant.retain(|path| unit.asked.contains(path));
        if dormant.is_empty() {
            return None;
        }
        let mut books = self.catalog();
        books.retain(|book| {
            mode.takes(book) && wanted.iter().any(|test| self.answers_to(book, &test.meaning))
        });
        books.extend(unit.campaigns.iter().cloned());
        let books = self.completed(&books, &mode);
        let mut awakened = self.union(&unit.chosen, Some(mode), &books);
        awakened.asked = dormant;
        self.read(awakened.files.iter().map(|listed| (listed.path.as_path(), listed.kind)));
        Some(awakened)
    }

    pub fn lists_stats(&self, campaigns: &[Arc<Campaign>]) -> bool {
        let mut entries = campaigns
            .iter()
            .flat_map(|campaign| self.with_includes(campaign))
            .flat_map(|campaign| &campaign.entries);
        entries.any(|entry| entry.kind == FileKind::Stat && entry.path.is_some())
    }

    fn completed(&mut self, named: &[Arc<Campaign>], mode: &GameMode) -> Vec<Arc<Campaign>> {
        let mut campaigns = named.to_vec();
        loop {
            let chosen = Chosen::new(self, &campaigns, false);
            let tests = campaigns.iter().flat_map(|campaign| &campaign.requirements);
            let mut wanted: Vec<CampaignTest> =
                tests.flat_map(|test| chosen.wanted(test)).map(|test| test.meaning.clone()).collect();
            if !self.lists_stats(&campaigns) {
                let test = |value: &str, is_book_type| CampaignTest {
                    is_book_type,
                    searches_includes: false,
                    value: value.into(),
                };
                wanted.extend(mode.default_datasets.iter().map(|key| test(key, false)));
                wanted.push(test("Core Rules", true));
            }
            if wanted.is_empty() {
                return campaigns;
            }
            let mut candidates = self.catalog();
            candidates
                .retain(|other| mode.takes(other) && !campaigns.iter().any(|own| Arc::ptr_eq(own, other)));
            // Of several that would do, the one that is named, else the default, else one with the core rules.
            let preference = |other: &Arc<Campaign>, item: &CampaignTest| {
                (
                    *item.value != other.key,
                    !mode.default_datasets.contains(&other.key),
                    !self.lists_stats(std::slice::from_ref(other)),
                )
            };
            let supplier = |item: &CampaignTest| {
                candidates
                    .iter()
                    .filter(|other| self.answers_to(other, item))
                    .min_by_key(|other| preference(other, item))
            };
            match wanted.iter().find_map(supplier) {
                Some(found) => campaigns.push(Arc::clone(found)),
                None => return campaigns,
            }
        }
    }

    pub(super) fn unit(
        &mut self,
        campaigns: Vec<Arc<Campaign>>,
        mode: Option<Arc<GameMode>>,
        asked: &[Arc<Campaign>],
        is_union: bool,
    ) -> Unit {
        let chosen = Chosen::new(self, &campaigns, is_union);
        let mut unit =
            Unit { mode, campaigns: campaigns.clone(), chosen: asked.to_vec(), is_union, ..Unit::default() };
        let (mut unmet, has_core) = (Vec::new(), self.lists_stats(&campaigns));
        for campaign in asked {
            let failed = campaign.requirements.iter().find(|test| !chosen.wanted(test).is_empty());
            if let Some(test) = failed {
                let wanted: Vec<&str> = chosen.wanted(test).iter().map(|item| &*item.text).collect();
                unmet.push((Place::new(&campaign.file.source, test.span), wanted.join("`, `")));
            }
            for part in self.with_includes(campaign) {
                for (index, entry) in part.entries.iter().enumerate() {
                    let is_dormant = entry.kind != FileKind::Campaign
                        && !entry.conditions.iter().all(|test| chosen.passes(test));
                    if failed.is_some() || is_dormant && is_union {
                        unit.incomplete.extend(entry.path.clone());
                    }
                    // Without the core rules, a condition on them only seems to be false.
                    if is_dormant && has_core {
                        unit.dormant.push((Arc::clone(part), index));
                    }
                }
                unit.asked.extend(
                    part.entries
                        .iter()
                        .filter_map(|entry| entry.path.clone())
                        .chain([part.path().to_owned()]),
                );
                unit.incomplete.extend(failed.map(|_| part.path().to_owned()));
            }
        }
        self.list_files(&mut unit, &chosen);
        unit.add_mode_files();
        if let Some(first) =
            asked.iter().find(|campaign| !campaign.modes.is_empty()).filter(|_| !unit.has_core)
        {
            let mode = Quoted(first.modes.first().map_or("", String::as_str));
            self.findings
                .add(
                    &NO_STOCK_DATA,
                    Place::new(&first.file.source, first.heading()),
                    format!(
                        "the core rules of {mode} are not at hand, so names that they might define are not \
                         checked"
                    ),
                )
                .with_help("pass `--pcgen-root` with the folder that holds PCGen's `data` and `system`");
        }
        for (place, wanted) in unmet.into_iter().filter(|_| unit.has_core) {
            let diagnostic = self.findings.add(
                &UNMET_CAMPAIGN,
                place,
                format!(
                    "this needs `{wanted}`, which is not at hand, so names that it might define are not \
                     checked"
                ),
            );
            diagnostic.with_severity(if is_union { Severity::Note } else { Severity::Warning });
        }
        unit
    }

    fn list_files(&self, unit: &mut Unit, chosen: &Chosen) {
        let mut seen_parts = HashSet::default();
        let parts = chosen.campaigns.iter().flat_map(|campaign| self.with_includes(campaign));
        let parts: Vec<&Arc<Campaign>> = parts.filter(|part| seen_parts.insert(Arc::as_ptr(part))).collect();
        let excluded: HashSet<&PathBuf> = parts
            .iter()
            .filter(|_| !unit.is_union)
            .flat_map(|part| &part.excluded)
            .filter_map(|(_, path)| path.as_ref())
            .collect();
        let mut seen_entries = HashSet::default();
        for part in &parts {
            let absent =
                part.entries.iter().filter(|entry| entry.path.is_none() && entry.kind != FileKind::Campaign);
            let absent: BTreeSet<FileKind> = absent.map(|entry| entry.kind.of_objects()).collect();
            if unit.is_union && !absent.is_empty() && unit.asked.contains(part.path()) {
                for path in part.entries.iter().filter_map(|entry| entry.path.clone()) {
                    unit.missing_beside.entry(path).or_default().extend(&absent);
                }
            }
            for (index, entry) in part.entries.iter().enumerate() {
                if !unit.is_union
                    && entry.kind != FileKind::Campaign
                    && !entry.conditions.iter().all(|test| chosen.passes(test))
                {
                    continue;
                }
                let Some(path) = &entry.path else {
                    if !unit.is_union && entry.kind != FileKind::Campaign {
                        unit.missing.insert(entry.kind.of_objects());
                    }
                    continue;
                };
                let filter = entry.filter.as_ref().filter(|_| !unit.is_union);
                // PCGen compares paths together with the PCC that they are written in.
                let lister = Some(part.path()).filter(|_| !unit.is_union && entry.kind.holds_objects());
                if entry.kind != FileKind::Campaign
                    && !excluded.contains(path)
                    && seen_entries.insert((path, entry.kind, filter, lister))
                {
                    unit.files.push(Listed {
                        path: path.clone(),
                        kind: entry.kind,
                        by: Some((Arc::clone(part), index)),
                    });
                }
            }
            unit.files.push(Listed { path: part.path().to_owned(), kind: FileKind::Campaign, by: None });
        }
        let has_several = unit.is_union && chosen.campaigns.len() > 1;
        if has_several || !unit.files.iter().any(|listed| listed.kind == FileKind::DataControl) {
            let default = |root: &PathBuf| {
                self.job.workspace.find_file(root, "system/gameModes/default/compatibilityDataControl.lst")
            };
            match self.roots.iter().find_map(default) {
                Some(path) => unit.files.push(Listed { path, kind: FileKind::DataControl, by: None }),
                None => unit.missing.extend(
                    (!unit.files.iter().any(|listed| listed.kind == FileKind::DataControl))
                        .then_some(FileKind::DataControl),
                ),
            }
        }
        unit.files.sort_by_key(|listed| listed.kind);
        unit.has_core = unit.files.iter().any(|listed| listed.kind == FileKind::Stat);
        unit.parts = parts.into_iter().cloned().collect();
    }
}
