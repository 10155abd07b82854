//! `lorec check`.

mod args;
mod baseline;
mod show;
mod since;

use super::disk::Disk;
use super::patch::print_diff;
use super::terminal::Terminal;
use crate::diagnostic::{Quoted, Safety, Severity, counted};
use crate::format::command::Outcome;
pub(super) use args::CheckArgs;
use baseline::{Known, unknown_findings};
use show::show;
use since::Earlier;

pub(super) fn run(args: &CheckArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let disk = Disk::new()?;
    let opened = args.inputs.open(&disk)?;
    let project = opened.project(&args.reading)?.choosing(&args.select, &args.ignore);
    let (known, earlier) = match &args.since {
        Some(reference) => {
            (None, Some(terminal.working(&disk, || Earlier::check(reference, &project, &disk))?))
        }
        None => (Known::open(args, &project, &disk)?, None),
    };
    let report = if args.fix || args.diff {
        let most = if args.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        let fixed = terminal.working(&disk, || {
            project.fix(most, |report| match &earlier {
                Some(earlier) => earlier.new_findings(report),
                None => unknown_findings(known.as_ref(), report),
            })
        })?;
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
        None => match (earlier, &args.since) {
            (Some(earlier), Some(reference)) => {
                let new = earlier.new_findings(&report);
                let remarks = match report.diagnostics().len() - new.len() {
                    0 => Vec::new(),
                    old => vec![format!(
                        "Left out {} that {} has too.",
                        counted(old, "finding"),
                        Quoted(reference)
                    )],
                };
                (new, remarks)
            }
            _ => (Vec::from_iter(report.diagnostics()), Vec::new()),
        },
    };
    let failing = if args.deny_warnings || project.config().deny_warnings {
        Severity::Warning
    } else {
        Severity::Error
    };
    let outcome = Outcome::failing_if(diagnostics.iter().any(|diagnostic| diagnostic.severity >= failing));
    show(args, diagnostics, &report, remarks, args.fix && opened.is_piped(), terminal)?;
    // The process is about to end, which frees it all at once.
    std::mem::forget(report);
    Ok(outcome)
}
