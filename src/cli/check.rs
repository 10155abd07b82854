//! `lorec check`.

use super::Outcome;
use super::args::CheckArgs;
use super::disk::Disk;
use super::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Severity, counted};
use crate::report::{self, OutputFormat};

/// More than this would bury the errors and warnings.
const MAX_UNASKED_NOTES: usize = 10;

pub(super) fn run(args: &CheckArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let report = args.reading.project(&Disk::new()?, &args.paths).check()?;
    let is_selected = |diagnostic: &&Diagnostic| {
        (args.select.is_empty() || args.select.contains(&diagnostic.rule))
            && !args.ignore.contains(&diagnostic.rule)
    };
    let mut diagnostics: Vec<&Diagnostic> = report.diagnostics().iter().filter(is_selected).collect();
    let tally = report::tally(&diagnostics);
    let is_json = args.output_format == Some(OutputFormat::Json);
    let notes = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Note).count();
    let hides_notes = notes > MAX_UNASKED_NOTES && !(args.show_notes || is_json || !args.select.is_empty());
    if hides_notes {
        diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Note);
    }
    terminal.print_diagnostics(&diagnostics, args.output_format)?;

    let files = counted(report.files_checked(), "file");
    match (report.files_checked(), tally.as_str()) {
        (0, "") => terminal.say("Found no files that lorec reads."),
        _ if is_json => {}
        (_, "") => terminal.say(&format!("Checked {files}: no problems.")),
        _ if hides_notes => {
            terminal.say(&format!("Checked {files}: {tally} (add --show-notes to see the notes)."))
        }
        _ => terminal.say(&format!("Checked {files}: {tally}.")),
    }
    let failing = if args.deny_warnings { Severity::Warning } else { Severity::Error };
    let outcome = Outcome::failing_if(diagnostics.iter().any(|diagnostic| diagnostic.severity >= failing));
    // The process is about to end, which frees it all at once.
    std::mem::forget(report);
    Ok(outcome)
}
