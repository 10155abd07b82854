//! From saved characters to the campaigns that they name. Characters with the same campaigns share one unit.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::migration::renewed;
use super::options::Options;
use super::{Campaign, GameMode, Library, Unit};
use crate::diagnostic::{Findings, Place, Quoted, Severity, suggest};
use crate::format::reading::read_lowered;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::saved::{self, Picks, SavedCharacter};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::lower::saved::lower;
use crate::formats::pcgen::print::TEXT;
use crate::formats::pcgen::rules::campaigns::NO_STOCK_DATA;
use crate::formats::pcgen::rules::characters::MISSING_CAMPAIGN;
use crate::source::Span;

pub(crate) struct LoadedCharacter {
    pub file: Arc<SavedCharacter>,
    /// The position of its unit. `None` if it cannot be read, or its core rules are not at hand.
    pub unit: Option<usize>,
    /// Where it names the campaigns that were not found.
    pub absent: Vec<Span>,
}

/// Adds the characters' units to `units`.
pub(super) fn load(library: &mut Library, units: &mut Vec<Unit>) -> Vec<LoadedCharacter> {
    let job = library.job;
    let inputs = Vec::from_iter(job.inputs.iter().filter(|input| input.kind == saved::KIND));
    let (files, findings): (Vec<_>, Vec<_>) = inputs
        .par_iter()
        .map(|input| {
            let mut findings = Findings::default();
            (read_lowered(job.workspace, &input.path, TEXT, saved::KIND, &mut findings, lower), findings)
        })
        .unzip();
    library.findings.append(findings.into_iter().collect());
    let mut loader = Loader { library, units, by_campaigns: HashMap::default(), has_asked_for_root: false };
    files.into_iter().flatten().map(|file| loader.load(file)).collect()
}

struct Loader<'l, 'a> {
    library: &'l mut Library<'a>,
    units: &'l mut Vec<Unit>,
    by_campaigns: HashMap<(Option<String>, Vec<PathBuf>), Option<usize>>,
    has_asked_for_root: bool,
}

impl Loader<'_, '_> {
    fn load(&mut self, file: Arc<SavedCharacter>) -> LoadedCharacter {
        let Some(picks) = &file.picks else {
            return LoadedCharacter { file, unit: None, absent: Vec::new() };
        };
        let mode = picks.game_mode.as_ref().and_then(|name| self.library.game_mode(name));
        let mut missing = Findings::default();
        let mut campaigns = self.replacements();
        if campaigns.is_empty() {
            campaigns = self.named_by(&file, picks, mode.as_deref(), &mut missing);
        }
        let (unit, absent) =
            (self.unit(campaigns, mode), missing.iter().map(|found| found.place.span).collect());
        if unit.is_some() || self.library.folders.has_installation {
            self.library.findings.append(missing);
        }
        if unit.is_none() {
            self.report_no_rules(&file, picks);
        }
        LoadedCharacter { file, unit, absent }
    }

    /// Those of `--campaign`.
    fn replacements(&mut self) -> Vec<Arc<Campaign>> {
        let job = self.library.job;
        let named = &job.options.get::<Options>().character_campaigns;
        self.library.read_campaigns(&Vec::from_iter(named.iter().map(|path| job.workspace.locate(path))))
    }

    fn named_by(
        &mut self,
        file: &SavedCharacter,
        picks: &Picks,
        mode: Option<&GameMode>,
        missing: &mut Findings,
    ) -> Vec<Arc<Campaign>> {
        // The copy that is being checked comes before one that is installed.
        let inputs = self.library.job.inputs.iter().filter(|input| input.kind == FileKind::Campaign.name());
        let mut candidates =
            self.library.read_campaigns(&Vec::from_iter(inputs.map(|input| input.path.clone())));
        candidates.extend(super::plan::configured(self.library));
        candidates.extend(self.library.campaigns_near(&file.source.path));
        candidates.extend(self.library.catalog());
        candidates.sort_by_key(|campaign| mode.is_some_and(|mode| !mode.takes(campaign)));

        let migrations = mode.map_or(&[][..], |mode| &mode.migrations);
        let mut campaigns: Vec<Arc<Campaign>> = Vec::new();
        for name in &picks.campaigns {
            let (_, key) = renewed(migrations, picks.version, TagId::SOURCE, ("", name));
            if let Some(found) = candidates.iter().find(|campaign| campaign.key.eq_ignore_ascii_case(key)) {
                if !campaigns.iter().any(|own| Arc::ptr_eq(own, found)) {
                    campaigns.push(Arc::clone(found));
                }
                continue;
            }
            let of_mode = candidates.iter().filter(|campaign| mode.is_none_or(|mode| mode.takes(campaign)));
            let by_name = of_mode.clone().find(|campaign| campaign.name.eq_ignore_ascii_case(key));
            let near = by_name.map(|campaign| &*campaign.key);
            let near = near.or_else(|| suggest::closest(key, of_mode.map(|campaign| &*campaign.key)));
            let advice = near.map(|near| format!("; did you mean {}?", Quoted(near))).unwrap_or_default();
            let message = format!(
                "there is no campaign {}, so PCGen loads the character without it{advice}",
                Quoted(key)
            );
            missing.add(&MISSING_CAMPAIGN, Place::new(&file.source, name.span), message);
        }
        campaigns
    }

    fn unit(&mut self, mut campaigns: Vec<Arc<Campaign>>, mode: Option<Arc<GameMode>>) -> Option<usize> {
        campaigns.sort_by_key(|campaign| std::cmp::Reverse(campaign.rank));
        let paths = campaigns.iter().map(|campaign| campaign.path().to_owned()).collect();
        let key = (mode.as_ref().map(|mode| mode.name.clone()), paths);
        if let Some(&known) = self.by_campaigns.get(&key) {
            return known;
        }
        let unit = self.library.unit(campaigns, mode, &[], false);
        let position = unit.has_core.then_some(self.units.len());
        if unit.has_core {
            self.library.read(unit.files.iter().map(|listed| (listed.path.as_path(), listed.kind)));
            self.units.push(unit);
        }
        self.by_campaigns.insert(key, position);
        position
    }

    fn report_no_rules(&mut self, file: &SavedCharacter, picks: &Picks) {
        let span = picks.campaigns.first().or(picks.game_mode.as_ref()).map_or(Span::at(0), |name| name.span);
        let place = Place::new(&file.source, span);
        if self.library.folders.has_installation {
            let message =
                "none of this character's campaigns has the core rules, so its picks are not checked";
            self.library
                .findings
                .add(&MISSING_CAMPAIGN, place, message)
                .with_severity(Severity::Error)
                .with_help("pass `--campaign PCC` for each campaign to load in place of those that it names");
        } else if !std::mem::replace(&mut self.has_asked_for_root, true) {
            self.library
                .findings
                .add(
                    &NO_STOCK_DATA,
                    place,
                    "PCGen's own data is not at hand, so the picks of characters are not checked",
                )
                .with_help("pass `--pcgen-root` with the folder that holds PCGen's `data` and `system`");
        }
    }
}
