//! The result of a check, and its fixes.

use std::borrow::Cow;
use std::cmp::Reverse;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::Session;
use super::downloads::{self, Offer};
use super::editing::Range;
use crate::diagnostic::{Diagnostic, LoadResult, Place, Safety, Severity, counted, tally};
use crate::formats::rule_named;
use crate::report::{causes, verdicts};

#[derive(Serialize)]
pub(super) struct Overview<'a> {
    summary: String,
    campaigns: Vec<Campaign<'a>>,
    /// The gravest come first. Within a cause too.
    causes: Vec<Vec<Finding<'a>>>,
    files: Vec<&'a str>,
    changed: Vec<Cow<'a, str>>,
    characters: Vec<&'a str>,
    exports: Vec<Offer>,
}

#[derive(Serialize)]
struct Campaign<'a> {
    name: &'a str,
    file: &'a str,
    verdict: LoadResult,
    outcome: &'static str,
}

#[derive(Serialize)]
struct Finding<'a> {
    /// Holds until the next check.
    id: usize,
    rule: &'static str,
    severity: Severity,
    message: Cow<'a, str>,
    place: Spot<'a>,
    /// The label, the note and the help.
    remarks: Vec<&'a str>,
    related: Vec<(Spot<'a>, &'a str)>,
    fix: Option<Safety>,
}

#[derive(Serialize)]
struct Spot<'a> {
    file: &'a str,
    range: Range,
}

impl<'a> Spot<'a> {
    fn of(Place { source, span }: &'a Place) -> Self {
        Self { file: &source.name, range: Range::of(source, *span) }
    }
}

impl Session {
    pub(super) fn overview(&self) -> Result<Overview<'_>, JsError> {
        let (data, all) = (self.data()?, Vec::from_iter(&self.findings));
        let report = data.report();
        let summary = match (report.files_checked(), tally(&all).as_str()) {
            (0, "") => "Found no files that lorec reads.".to_owned(),
            (files, "") => format!("Checked {}: no problems.", counted(files, "file")),
            (files, tally) => format!("Checked {}: {tally}.", counted(files, "file")),
        };
        let mut campaigns = Vec::new();
        for own in report.verdicts() {
            let (name, file) = (&*own.name, &*own.source.name);
            campaigns.push(Campaign { name, file, verdict: own.result, outcome: verdicts::outcome(own) });
        }
        campaigns.sort_by_key(|campaign| Reverse(campaign.verdict));
        let mut groups = causes::by_cause(&all);
        groups.sort_by_key(|(first, _)| Reverse((first.aborts_load, first.severity)));
        let ids: foldhash::HashMap<*const Diagnostic, usize> =
            all.iter().map(|&found| std::ptr::from_ref(found)).zip(0..).collect();
        let finding = |found| Some(self.finding(*ids.get(&std::ptr::from_ref(found))?, found));
        let mut causes = Vec::new();
        for (first, others) in groups {
            causes.push([first].into_iter().chain(others).filter_map(finding).collect());
        }
        let own = self.sources.values().filter(|source| self.files.is_own(&source.path));
        Ok(Overview {
            summary,
            campaigns,
            causes,
            files: own.map(|source| source.name.as_str()).collect(),
            changed: self.files.changed().map(|(path, _)| path.to_string_lossy()).collect(),
            characters: data.character_files(),
            exports: downloads::offers(&data.run),
        })
    }

    fn finding<'a>(&self, id: usize, found: &'a Diagnostic) -> Finding<'a> {
        Finding {
            id,
            rule: found.rule(),
            severity: found.severity,
            message: found.headline(),
            place: Spot::of(&found.place),
            remarks: [found.label(), found.note(), found.help()].into_iter().flatten().collect(),
            related: found.related.iter().map(|(place, label)| (Spot::of(place), &**label)).collect(),
            fix: found.fix_safety().filter(|_| self.files.is_own(&found.place.source.path)),
        }
    }

    fn apply(&mut self, most: Safety, is_wanted: impl Fn(&Diagnostic) -> bool) -> Result<usize, JsError> {
        let is_wanted = |found: &Diagnostic| self.files.is_own(&found.place.source.path) && is_wanted(found);
        let fixes = self.project().0.apply_fixes(most, is_wanted)?;
        for file in fixes.files() {
            self.replace(file.path(), file.bytes().to_vec());
        }
        Ok(fixes.count())
    }
}

#[wasm_bindgen]
impl Session {
    /// Makes the fixes of these findings, guesses too, and gives their number.
    pub fn fix(&mut self, ids: &[u32]) -> Result<usize, JsError> {
        let key =
            |found: &Diagnostic| (found.file().to_owned(), found.place.span, found.message().to_owned());
        let chosen = ids.iter().filter_map(|&id| self.findings.get(id as usize));
        let chosen: foldhash::HashSet<_> = chosen.map(key).collect();
        self.apply(Safety::Unsafe, |found| chosen.contains(&key(found)))
    }

    /// Makes every safe fix, and gives their number.
    pub fn fix_safe(&mut self) -> Result<usize, JsError> {
        self.apply(Safety::Safe, |_| true)
    }

    /// Why a rule exists.
    pub fn explain(rule: &str) -> Result<String, JsError> {
        let rule = rule_named(rule).map_err(|reason| JsError::new(&reason))?;
        Ok(format!("{} {}", rule.summary, rule.why))
    }
}
