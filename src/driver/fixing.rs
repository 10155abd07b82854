//! Applies fixes until none is left, and takes back any that adds an error.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Error, Project, Report};
use crate::diagnostic::{Diagnostic, Edit, Fix, MAX_OF_A_RULE_IN_A_FILE, Safety, Severity, edited};
use crate::format::FileEdits;
use crate::format::reading::is_binary;
use crate::source::{EndMark, Overlay, Source, Storage};
use crate::syntax::physical_lines;

/// Each round costs a whole check. Real data settles in three.
const MAX_CHECKS: usize = 100;

/// A file before and after.
pub(crate) struct Change {
    pub old: Arc<Source>,
    pub text: String,
    pub bytes: Vec<u8>,
}

impl Change {
    /// `None` if the file's encoding cannot hold the new text, or it would be read as something else.
    pub fn new<'e>(
        old: &Arc<Source>,
        edits: impl IntoIterator<Item = &'e Edit>,
        storage: &Storage,
    ) -> Option<Self> {
        let text = edited(&old.text, edits);
        if is_binary(&text) || !storage.reads_back(&text) {
            return None;
        }
        Some(Self { bytes: storage.encode(&text, EndMark::Trails).ok()?, text, old: Arc::clone(old) })
    }

    fn moves_lines(&self) -> bool {
        physical_lines(&self.text).count() != physical_lines(&self.old.text).count()
    }
}

pub(crate) struct Fixed {
    pub changes: Vec<Change>,
    pub count: usize,
    /// Of the files as they are afterwards.
    pub report: Report,
}

/// Stays the same while other lines are edited.
type FixKey = (PathBuf, &'static str, u32, Vec<String>, u32);

fn key(found: &Diagnostic, fix: &Fix) -> FixKey {
    let texts = fix.edits.iter().map(|edit| edit.text.clone()).collect();
    (found.place.source.path.clone(), found.rule.name, found.start().line, texts, found.start().column)
}

fn line_of(found: &Diagnostic) -> (PathBuf, u32) {
    (found.place.source.path.clone(), found.start().line)
}

/// The fixes that can be made together, for findings in order of file and position.
fn compatible<'d>(
    candidates: impl Iterator<Item = (&'d Diagnostic, &'d Fix)>,
) -> Vec<(&'d Diagnostic, &'d Fix)> {
    let mut taken: HashMap<&Path, BTreeMap<u32, u32>> = HashMap::default();
    let fits = |(found, fix): &(&'d Diagnostic, &Fix)| {
        let spans = taken.entry(&found.place.source.path).or_default();
        let is_free = |edit: &Edit| {
            spans.range(..=edit.span.end).next_back().is_none_or(|(_, &end)| end < edit.span.start)
        };
        let fits = fix.edits.iter().all(is_free);
        if fits {
            spans.extend(fix.edits.iter().map(|edit| (edit.span.start, edit.span.end)));
        }
        fits
    };
    candidates.filter(fits).collect()
}

fn changes(batch: &[(&Diagnostic, &Fix)]) -> Vec<Option<Change>> {
    let change = |fixes: &[(&Diagnostic, &Fix)]| {
        let source = &fixes.first()?.0.place.source;
        let mut edits: Vec<&Edit> = fixes.iter().flat_map(|(_, fix)| &fix.edits).collect();
        edits.sort_by_key(|edit| edit.span);
        let saved_as =
            |encoding| Storage { trailer: source.storage.trailer.clone(), ..Storage::plain(encoding) };
        Change::new(
            source,
            edits,
            &fixes.iter().find_map(|(_, fix)| fix.encoding).map_or(source.storage.clone(), saved_as),
        )
    };
    batch.chunk_by(|a, b| a.0.place.source.path == b.0.place.source.path).map(change).collect()
}

/// For each file and rule, the lines of its errors.
fn errors(report: &Report) -> HashMap<(&Path, &'static str), Vec<u32>> {
    let mut all: HashMap<_, Vec<u32>> = HashMap::default();
    for found in
        report.diagnostics.iter().chain(&report.hidden).filter(|found| found.severity == Severity::Error)
    {
        all.entry((found.place.source.path.as_path(), found.rule.name)).or_default().push(found.start().line);
    }
    all
}

/// The lines that have a new error. In a file whose lines have `moved`, only a higher count shows one.
fn added_errors(before: &Report, after: &Report, moved: &HashSet<&Path>) -> HashSet<(PathBuf, u32)> {
    let (before, mut lines) = (errors(before), HashSet::default());
    for (key, now) in errors(after) {
        let count = before.get(&key).map_or(0, Vec::len);
        // Mending the errors within the limit brings those beyond it to light.
        if now.len() <= count && (moved.contains(key.0) || count > MAX_OF_A_RULE_IN_A_FILE) {
            continue;
        }
        let mut excess: HashMap<u32, i64> = HashMap::default();
        for &line in &now {
            *excess.entry(line).or_default() += 1;
        }
        for &line in before.get(&key).into_iter().flatten() {
            *excess.entry(line).or_default() -= 1;
        }
        let worse =
            excess.into_iter().filter(|&(_, excess)| excess > 0).map(|(line, _)| (key.0.to_owned(), line));
        lines.extend(worse);
    }
    lines
}

impl Project<'_> {
    /// `wanted` picks the findings to fix. Nothing is written.
    pub(crate) fn fix(
        &self,
        most: Safety,
        wanted: impl Fn(&Report) -> Vec<&Diagnostic>,
    ) -> Result<Fixed, Error> {
        let (mut files, mut report) = (Overlay::new(self.files), self.check()?);
        let mut all: BTreeMap<PathBuf, Change> = BTreeMap::new();
        let (mut refused, mut count, mut limit) = (HashSet::<FixKey>::default(), 0, usize::MAX);
        // One of the fixes on each of these lines adds an error, so they are tried one at a time.
        let mut suspect_lines = HashSet::default();
        for _ in 0..MAX_CHECKS {
            let offered =
                wanted(&report).into_iter().filter_map(|found| Some((found, found.fix.as_deref()?)));
            let mut batch = compatible(
                offered.filter(|(found, fix)| fix.safety <= most && !refused.contains(&key(found, fix))),
            );
            batch.dedup_by(|(a, _), (b, _)| line_of(a) == line_of(b) && suspect_lines.contains(&line_of(a)));
            batch.truncate(limit);
            if batch.is_empty() {
                break;
            }
            let made = changes(&batch).into_iter().collect::<Option<Vec<Change>>>();
            let mut trial = Overlay { contents: files.contents.clone(), ..files };
            trial
                .contents
                .extend(made.iter().flatten().map(|change| (change.old.path.clone(), change.bytes.clone())));
            let after = Project { files: &trial, ..self.clone() }.check()?;
            let moved = made.iter().flatten().filter(|change| change.moves_lines());
            let worse = added_errors(&report, &after, &moved.map(|change| &*change.old.path).collect());
            let (Some(made), true) = (made, worse.is_empty()) else {
                let mut has_suspects = false;
                for on_a_line in batch.chunk_by(|(a, _), (b, _)| line_of(a) == line_of(b)) {
                    match on_a_line {
                        [(found, fix)] if batch.len() == 1 || worse.contains(&line_of(found)) => {
                            refused.insert(key(found, fix));
                        }
                        [(found, _), ..] if worse.contains(&line_of(found)) => {
                            suspect_lines.insert(line_of(found));
                        }
                        _ => continue,
                    }
                    has_suspects = true;
                }
                // An error on another line has its cause in one half of the batch.
                limit = if has_suspects { usize::MAX } else { batch.len() / 2 };
                continue;
            };
            count += batch.len();
            limit = limit.saturating_mul(2);
            for change in made {
                let old = all
                    .remove(&change.old.path)
                    .map_or_else(|| Arc::clone(&change.old), |earlier| earlier.old);
                all.insert(old.path.clone(), Change { old, ..change });
            }
            (files, report) = (trial, after);
        }
        Ok(Fixed { changes: all.into_values().collect(), count, report })
    }

    /// The edits that give each file canonical layout. Lines with an error or a warning are left alone.
    pub(crate) fn tidy(&self) -> Result<(Vec<FileEdits>, Report), Error> {
        let run = self.data_only().run()?;
        let problems = run
            .report
            .diagnostics
            .iter()
            .chain(&run.report.hidden)
            .filter(|found| found.severity > Severity::Note);
        let broken: HashSet<(&Path, u32)> =
            problems.map(|found| (found.place.source.path.as_path(), found.start().line)).collect();
        let mut tidied: Vec<_> = run.parts.iter().flat_map(|part| part.model.tidy()).collect();
        for (source, edits) in &mut tidied {
            edits.retain(|edit| {
                !broken.contains(&(source.path.as_path(), source.line_number(edit.span.start)))
            });
        }
        let checked: HashSet<&Path> = run.report.checked.iter().map(|source| source.path.as_path()).collect();
        tidied.retain(|(source, edits)| {
            !edits.is_empty() && checked.contains(source.path.as_path()) && !is_binary(&source.text)
        });
        Ok((tidied, run.report))
    }
}
