//! `lorec check`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::Args;

use super::Outcome;
use super::changes::{Inputs, print_diff};
use super::disk::Disk;
use super::input::read_text;
use super::output::{write_file, write_json};
use super::reading::ReadingArgs;
use super::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Rule, Safety, Severity, counted, printable};
use crate::driver::Baseline;
use crate::formats::rule_named;
use crate::report::{self, OutputFormat, statistics};
use crate::source::paths;
use crate::{Files, Project, Report};

/// More than this would bury the errors and warnings.
const MAX_UNASKED_NOTES: usize = 10;
/// A terminal with more findings than this gets the gravest few, and a count of each rule.
const MAX_SNIPPETS: usize = 50;
const SNIPPETS_IN_A_SUMMARY: usize = 10;
const USUAL_BASELINE: &str = "lorec-baseline.json";

#[derive(Args)]
pub(super) struct CheckArgs {
    #[command(flatten)]
    inputs: Inputs,
    /// How to show the findings
    #[arg(long, value_name = "FORMAT", env = "LOREC_OUTPUT_FORMAT")]
    output_format: Option<OutputFormat>,
    /// Count the findings of each rule, in place of showing them
    #[arg(long)]
    statistics: bool,
    /// Report only these rules
    #[arg(long, value_name = "RULE,...", value_delimiter = ',', value_parser = rule_named)]
    select: Vec<&'static Rule>,
    /// Do not report these rules
    #[arg(long, value_name = "RULE,...", value_delimiter = ',', value_parser = rule_named)]
    ignore: Vec<&'static Rule>,
    /// Show notes even when there are many
    #[arg(long)]
    show_notes: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Make the safe fixes, and report what is left
    #[arg(long, help_heading = "Fixing")]
    fix: bool,
    /// Print the fixes as a diff and write nothing; exit with 1 if there are any
    #[arg(long, help_heading = "Fixing", conflicts_with_all = ["statistics", "write_baseline", "prune_baseline"])]
    diff: bool,
    /// Also make the fixes that are guesses
    #[arg(long, help_heading = "Fixing")]
    unsafe_fixes: bool,
    /// Report only the findings that this file does not hold
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    baseline: Option<PathBuf>,
    /// Record every finding in the baseline [default file: --baseline, or lorec-baseline.json]
    #[arg(long, value_name = "FILE", num_args = 0..=1, help_heading = "Baseline")]
    write_baseline: Option<Option<PathBuf>>,
    /// Drop what has been mended from the baseline, and add nothing
    #[arg(long, conflicts_with = "write_baseline", help_heading = "Baseline")]
    prune_baseline: bool,
    /// Ignore the baseline that lorec.toml names
    #[arg(long, conflicts_with_all = ["baseline", "write_baseline", "prune_baseline"], help_heading = "Baseline")]
    no_baseline: bool,
    #[command(flatten, next_help_heading = "Reading")]
    reading: ReadingArgs,
}

/// A baseline and where it is kept.
struct Known {
    /// As it was named.
    path: PathBuf,
    folder: PathBuf,
    baseline: Baseline,
}

impl Known {
    fn open(args: &CheckArgs, project: &Project, here: &Path) -> anyhow::Result<Option<Self>> {
        let config = project.config();
        let configured = config
            .baseline
            .as_ref()
            .filter(|_| !args.no_baseline)
            .map(|path| PathBuf::from(paths::relative(here, &paths::absolute(&config.folder, path))));
        let named = args.write_baseline.clone().flatten().or(args.baseline.clone()).or(configured);
        let is_needed = args.write_baseline.is_some() || args.prune_baseline;
        let Some(path) = named.or(is_needed.then(|| USUAL_BASELINE.into())) else { return Ok(None) };
        let baseline = match (path.exists(), args.write_baseline.is_some()) {
            (false, true) => Baseline::default(),
            (false, false) => {
                bail!("there is no baseline `{}`; make it with `--write-baseline`", path.display())
            }
            (true, _) => Baseline::parse(&read_text(&path)?)
                .map_err(anyhow::Error::msg)
                .with_context(|| format!("`{}` is not a baseline", path.display()))?,
        };
        let folder = paths::absolute(here, path.parent().unwrap_or(here));
        Ok(Some(Self { path, folder, baseline }))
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

    fn save(self, what: &str, terminal: Terminal) -> anyhow::Result<()> {
        write_file(&self.path, |out| self.baseline.write(out))?;
        terminal.say(&format!("{what} `{}`.", printable(&self.path.to_string_lossy())));
        Ok(())
    }
}

fn unknown_findings<'r>(known: Option<&Known>, report: &'r Report) -> Vec<&'r Diagnostic> {
    let all = Vec::from_iter(report.diagnostics());
    known.map(|known| known.baseline.compare(&known.folder, &all).new).unwrap_or(all)
}

pub(super) fn run(args: &CheckArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let disk = Disk::new()?;
    let opened = args.inputs.open(&disk)?;
    let project = opened.project(&args.reading)?.choosing(&args.select, &args.ignore);
    let mut known = Known::open(args, &project, disk.current_folder())?;
    let report = if args.fix || args.diff {
        let most = if args.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        let fixed = terminal
            .working(&disk, || project.fix(most, |report| unknown_findings(known.as_ref(), report)))?;
        let summary =
            format!("{} in {}", counted(fixed.count, "finding"), counted(fixed.changes.len(), "file"));
        if args.diff {
            print_diff(&fixed.changes, terminal)?;
            terminal.say(&format!("Would fix {summary}."));
            return Ok(Outcome::failing_if(!fixed.changes.is_empty()));
        }
        opened.save(&fixed.changes, terminal)?;
        terminal.say(&format!("Fixed {summary}."));
        fixed.report
    } else {
        terminal.working(&disk, || project.check())?
    };
    let all = Vec::from_iter(report.diagnostics());
    if let Some(mut known) = known.take_if(|_| args.write_baseline.is_some()) {
        known.replace(args, &report, &all);
        known.save(&format!("Recorded {} in", counted(all.len(), "finding")), terminal)?;
        return Ok(Outcome::Clean);
    }
    let (mut diagnostics, mut remarks) = (all, Vec::new());
    if let Some(mut known) = known {
        let (comparison, before) =
            (known.baseline.compare(&known.folder, &diagnostics), known.baseline.len());
        known.replace(args, &report, &comparison.known);
        let mended = before - known.baseline.len();
        remarks
            .extend((!comparison.known.is_empty()).then(|| {
                format!("The baseline hides {}.", counted(comparison.known.len(), "known finding"))
            }));
        if args.prune_baseline {
            known.save(&format!("Dropped {} from", counted(mended, "finding")), terminal)?;
        } else if mended > 0 {
            remarks.push(format!(
                "{} of the baseline no longer occur; `--prune-baseline` drops them.",
                counted(mended, "finding")
            ));
        }
        diagnostics = comparison.new;
    }
    let failing = if args.deny_warnings || project.config().deny_warnings {
        Severity::Warning
    } else {
        Severity::Error
    };
    let outcome = Outcome::failing_if(diagnostics.iter().any(|diagnostic| diagnostic.severity >= failing));
    show(args, diagnostics, report.files_checked(), remarks, args.fix && opened.is_piped(), terminal)?;
    // The process is about to end, which frees it all at once.
    std::mem::forget(report);
    Ok(outcome)
}

/// With `is_aside`, standard output holds the fixed file.
fn show(
    args: &CheckArgs,
    mut diagnostics: Vec<&Diagnostic>,
    files: usize,
    remarks: Vec<String>,
    is_aside: bool,
    terminal: Terminal,
) -> anyhow::Result<()> {
    let (tally, is_json) = (report::tally(&diagnostics), args.output_format == Some(OutputFormat::Json));
    let notes = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Note).count();
    let is_asked = args.show_notes
        || args.statistics
        || !args.select.is_empty()
        || args.output_format.is_some_and(OutputFormat::is_document);
    let hides_notes = notes > MAX_UNASKED_NOTES && !is_asked;
    diagnostics.retain(|diagnostic| !hides_notes || diagnostic.severity != Severity::Note);
    let is_summary = terminal.is_interactive()
        && args.output_format.is_none()
        && diagnostics.len() > MAX_SNIPPETS
        && !args.statistics;
    if is_aside {
        terminal.say_diagnostics(&diagnostics)?;
    } else if args.statistics {
        let counts = statistics::count(&diagnostics);
        terminal
            .print(|out| if is_json { write_json(&counts, out) } else { statistics::write(&counts, out) })?;
    } else if is_summary {
        let mut gravest = diagnostics.clone();
        gravest.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
        gravest.truncate(SNIPPETS_IN_A_SUMMARY);
        terminal.print_diagnostics(&gravest, None)?;
        terminal.print(|out| statistics::write(&statistics::count(&diagnostics), out))?;
        terminal.say(&format!(
            "Showed {} of them; narrow with `--select RULE`, or see all with `--output-format pretty`.",
            gravest.len()
        ));
    } else {
        terminal.print_diagnostics(&diagnostics, args.output_format)?;
    }
    let checked = counted(files, "file");
    match (files, tally.as_str()) {
        (0, "") => terminal.say("Found no files that lorec reads."),
        _ if is_json => return Ok(()),
        (_, "") => terminal
            .say(&format!("Checked {checked}: no {}problems.", if remarks.is_empty() { "" } else { "new " })),
        _ if hides_notes => {
            terminal.say(&format!("Checked {checked}: {tally} (add --show-notes to see the notes)."))
        }
        _ => terminal.say(&format!("Checked {checked}: {tally}.")),
    }
    remarks.iter().for_each(|remark| terminal.say(remark));
    let [safe, guessed] = [Safety::Safe, Safety::Unsafe]
        .map(|safety| diagnostics.iter().filter(|found| found.fix_safety() == Some(safety)).count());
    match (safe, guessed) {
        (1.., _) if !args.fix => terminal.say(&format!("`--fix` has a fix for {safe} of them.")),
        (1.., _) => terminal.say(&format!(
            "{} left, because fixing would bring out a new error.",
            counted(safe, "fixable finding")
        )),
        (_, 1..) if !args.unsafe_fixes => {
            terminal.say(&format!("`--fix --unsafe-fixes` has a guess for {guessed} of them."))
        }
        _ => {}
    }
    Ok(())
}

impl CheckArgs {
    pub fn output_format(&self) -> Option<OutputFormat> {
        self.output_format
    }
}
