//! Reading, applying and writing the baseline.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::args::CheckArgs;
use crate::cli::disk::Disk;
use crate::cli::output::Output;
use crate::cli::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Rule, counted, printable};
use crate::driver::Baseline;
use crate::source::paths;
use crate::{Files, Project, Report};

const USUAL_BASELINE: &str = "lorec-baseline.json";

/// A baseline and where it is kept.
pub(super) struct Known<'a> {
    disk: &'a Disk,
    /// As it was named.
    path: PathBuf,
    folder: PathBuf,
    baseline: Baseline,
}

impl<'a> Known<'a> {
    pub fn open(args: &CheckArgs, project: &Project, disk: &'a Disk) -> anyhow::Result<Option<Self>> {
        let (config, here) = (project.config(), disk.current_folder());
        let configured = match &config.baseline {
            Some(path) if !args.no_baseline => {
                Some(PathBuf::from(paths::relative(here, &paths::absolute(&config.folder, path))))
            }
            _ => None,
        };
        let named = args.write_baseline.clone().flatten().or(args.baseline.clone()).or(configured);
        let is_needed = args.write_baseline.is_some() || args.prune_baseline;
        if named.is_none() && !is_needed {
            return Ok(None);
        }
        let path = named.unwrap_or_else(|| USUAL_BASELINE.into());
        let baseline = match (path.exists(), args.write_baseline.is_some()) {
            (false, true) => Baseline::default(),
            (false, false) => {
                bail!("there is no baseline `{}`; make it with `--write-baseline`", path.display())
            }
            (true, _) => Baseline::parse(&disk.read_text(&path)?)
                .map_err(anyhow::Error::msg)
                .with_context(|| format!("`{}` is not a baseline", path.display()))?,
        };
        let folder = disk.locate(path.parent().unwrap_or(here));
        Ok(Some(Self { disk, path, folder, baseline }))
    }

    /// Replaces what it says about the files and rules that were checked, and about files that are gone.
    fn replace(&mut self, args: &CheckArgs, report: &Report, findings: &[&Diagnostic]) {
        let checked: foldhash::HashSet<&Path> = report
            .checked()
            .iter()
            .map(|source| source.path.as_path())
            .chain(findings.iter().map(|found| found.place.source.path.as_path()))
            .collect();
        let is_run = |name: &str| {
            let lists = |rules: &[&Rule]| rules.iter().any(|rule| rule.name == name);
            (args.select.is_empty() || lists(&args.select)) && !lists(&args.ignore)
        };
        self.baseline
            .forget(&self.folder, |path, rule| (checked.contains(path) && is_run(rule)) || !path.exists());
        self.baseline.add(&self.folder, findings);
    }

    /// Records every finding of the report.
    pub fn record(mut self, args: &CheckArgs, report: &Report, terminal: Terminal) -> anyhow::Result<()> {
        let all = Vec::from_iter(report.diagnostics());
        self.replace(args, report, &all);
        self.save(&format!("Recorded {} in", counted(all.len(), "finding")), terminal)
    }

    /// The new findings, and remarks on the others. Prunes the baseline if that was asked for.
    pub fn apply<'r>(
        mut self,
        args: &CheckArgs,
        report: &'r Report,
        terminal: Terminal,
    ) -> anyhow::Result<(Vec<&'r Diagnostic>, Vec<String>)> {
        let comparison = self.baseline.compare(&self.folder, &Vec::from_iter(report.diagnostics()));
        let (before, mut remarks) = (self.baseline.len(), Vec::new());
        self.replace(args, report, &comparison.known);
        let mended = before - self.baseline.len();
        if !comparison.known.is_empty() {
            remarks.push(format!("The baseline hides {}.", counted(comparison.known.len(), "known finding")));
        }
        if args.prune_baseline {
            self.save(&format!("Dropped {} from", counted(mended, "finding")), terminal)?;
        } else if mended > 0 {
            let mended = counted(mended, "finding");
            remarks.push(format!("{mended} of the baseline no longer occur; `--prune-baseline` drops them."));
        }
        Ok((comparison.new, remarks))
    }

    fn save(self, what: &str, terminal: Terminal) -> anyhow::Result<()> {
        let mut bytes = Vec::new();
        self.baseline.write(&mut bytes)?;
        Output::new(self.disk, terminal).save_edits(&[(&self.path, &bytes)])?;
        terminal.say(&format!("{what} `{}`.", printable(&self.path.to_string_lossy())));
        Ok(())
    }
}

pub(super) fn unknown_findings<'r>(known: Option<&Known>, report: &'r Report) -> Vec<&'r Diagnostic> {
    let all = Vec::from_iter(report.diagnostics());
    match known {
        Some(known) => known.baseline.compare(&known.folder, &all).new,
        None => all,
    }
}
