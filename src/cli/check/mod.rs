//! `lorec check`.

mod baseline;
mod show;

use std::path::PathBuf;

use clap::Args;

use super::changes::{Inputs, print_diff};
use super::disk::Disk;
use super::reading::ReadingArgs;
use super::terminal::Terminal;
use crate::Files;
use crate::diagnostic::{Rule, Safety, Severity, counted};
use crate::format::command::Outcome;
use crate::formats::rule_named;
use crate::report::OutputFormat;
use baseline::{Known, unknown_findings};
use show::show;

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

pub(super) fn run(args: &CheckArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let disk = Disk::new()?;
    let opened = args.inputs.open(&disk)?;
    let project = opened.project(&args.reading)?.choosing(&args.select, &args.ignore);
    let known = Known::open(args, &project, disk.current_folder())?;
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
        let run = terminal.working(&disk, || project.run())?;
        std::mem::forget(run.parts);
        run.report
    };
    let (diagnostics, remarks) = match known {
        Some(known) if args.write_baseline.is_some() => {
            return known.record(args, &report, terminal).map(|()| Outcome::Clean);
        }
        Some(known) => known.apply(args, &report, terminal)?,
        None => (Vec::from_iter(report.diagnostics()), Vec::new()),
    };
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

impl CheckArgs {
    pub fn output_format(&self) -> Option<OutputFormat> {
        self.output_format
    }
}
