//! What the findings mean for each campaign's load.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::condition::Chosen;
use super::{Campaign, Entry, Library, Unit};
use crate::diagnostic::{Findings, LoadResult, Severity, Verdict};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::rules::campaigns::MISSING_FILE;
use crate::source::Span;

/// An error counts only where PCGen would meet it, and some missing files are more than an error.
pub(super) fn weigh(units: &[&Unit], findings: &mut Findings) {
    let mut dormant_files = HashSet::default();
    let mut dormant_entries = HashSet::<(&Path, Span)>::default();
    let mut vital_entries = HashSet::<(&Path, Span)>::default();
    for unit in units {
        for (campaign, index) in &unit.dormant {
            let Some(entry) = campaign.entries.get(*index) else { continue };
            dormant_files.extend(entry.path.as_deref());
            dormant_entries.insert((campaign.path(), entry.span));
        }
        for part in &unit.parts {
            let absent =
                part.entries.iter().filter(|entry| entry.path.is_none() && is_read_line_by_line(entry));
            vital_entries.extend(absent.map(|entry| (part.path(), entry.span)));
        }
    }
    for unit in units {
        // A union lists even the files that none of its campaigns can wake.
        let own: HashSet<*const Entry> = unit.dormant_entries().map(std::ptr::from_ref).collect();
        for listed in &unit.files {
            if listed.entry().is_some_and(|entry| !own.contains(&std::ptr::from_ref(entry))) {
                dormant_files.remove(listed.path.as_path());
            }
        }
    }
    for found in findings.iter_mut().filter(|found| found.severity == Severity::Error) {
        let source = Arc::clone(&found.place.source);
        let place = (source.path.as_path(), found.place.span);
        if dormant_files.contains(place.0) || dormant_entries.contains(&place) {
            found.made_dormant().with_note(
                "the PCC's condition for this file is false here; this is an error whenever it is true",
            );
        } else if *found.rule == MISSING_FILE && vital_entries.contains(&place) {
            found.aborting_load();
        }
    }
}

/// PCGen goes on without a file of objects, but not without one of these.
fn is_read_line_by_line(entry: &Entry) -> bool {
    !entry.kind.holds_objects() && !matches!(entry.kind, FileKind::Campaign | FileKind::CompanionMod)
}

/// Campaigns that are named together load together, and share one verdict. In a folder each has its own.
pub(super) fn verdicts(units: &[&Unit], library: &Library, findings: &Findings) -> Vec<Verdict> {
    let mut by_file = HashMap::<&Path, LoadResult>::default();
    for found in findings.iter().filter(|found| found.severity == Severity::Error) {
        let result = if found.aborts_load { LoadResult::Fails } else { LoadResult::LoadsWithErrors };
        let worst = by_file.entry(&found.place.source.path).or_default();
        *worst = result.max(*worst);
    }
    let worst_of = |paths: Vec<&Path>| paths.iter().filter_map(|path| by_file.get(path)).max().copied();
    let mut verdicts = Vec::new();
    for unit in units {
        for campaign in unit.chosen.iter().filter(|campaign| !campaign.modes.is_empty()) {
            let files = if unit.is_union {
                files_alone(campaign, library)
            } else {
                unit.files.iter().map(|listed| listed.path.as_path()).collect()
            };
            verdicts.push(Verdict {
                name: campaign.name.clone(),
                source: Arc::clone(&campaign.file.source),
                result: worst_of(files).unwrap_or_default(),
                is_complete: unit.has_core
                    && unit.mode.is_some()
                    && !unit.incomplete.contains(campaign.path()),
            });
        }
    }
    verdicts.sort_by(|a, b| a.source.name.cmp(&b.source.name).then(b.result.cmp(&a.result)));
    verdicts.dedup_by(|a, b| a.source.path == b.source.path);
    verdicts
}

/// Without the files that wait for another book.
fn files_alone<'a>(campaign: &'a Arc<Campaign>, library: &'a Library) -> Vec<&'a Path> {
    let alone = Chosen::new(library, std::slice::from_ref(campaign), false);
    let mut files = Vec::new();
    for part in library.with_includes(campaign) {
        files.push(part.path());
        let loaded =
            part.entries.iter().filter(|entry| entry.conditions.iter().all(|test| alone.passes(test)));
        files.extend(loaded.filter_map(|entry| entry.path.as_deref()));
    }
    files
}
