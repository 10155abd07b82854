//! Printing the findings, and a summary of them.

use super::args::CheckArgs;
use crate::cli::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Safety, Severity, counted, tally};
use crate::driver::Report;
use crate::format::output::{write_document, write_json};
use crate::report::statistics::{self, Grouping};
use crate::report::{self, OutputFormat};

/// More than this would bury the errors and warnings.
const MAX_UNASKED_NOTES: usize = 10;
/// A terminal with more findings than this gets the gravest few, and a count of each rule.
const MAX_SNIPPETS: usize = 50;
const SNIPPETS_IN_A_SUMMARY: usize = 10;

/// With `is_aside`, standard output holds the fixed file.
pub(super) fn show(
    args: &CheckArgs,
    mut diagnostics: Vec<&Diagnostic>,
    report: &Report,
    remarks: Vec<String>,
    is_aside: bool,
    terminal: Terminal,
) -> anyhow::Result<()> {
    let files = report.files_checked();
    diagnostics.sort_by_key(|diagnostic| !diagnostic.aborts_load);
    let (tally, is_json) = (tally(&diagnostics), args.output_format() == Some(OutputFormat::Json));
    let notes = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Note).count();
    let is_asked = args.show_notes
        || args.statistics.is_some()
        || !args.select.is_empty()
        || args.output_format().is_some_and(OutputFormat::is_document);
    let hides_notes = notes > MAX_UNASKED_NOTES && !is_asked;
    diagnostics.retain(|diagnostic| !hides_notes || diagnostic.severity != Severity::Note);
    let shown = match args.statistics {
        Some(grouping) if !is_aside && args.json => {
            let document = statistics::Document { statistics: statistics::count(&diagnostics, grouping) };
            terminal.print(|out| write_document(&document, out))?;
            diagnostics.len()
        }
        Some(grouping) if !is_aside => {
            let counts = statistics::count(&diagnostics, grouping);
            terminal.print(|out| {
                if is_json { write_json(&counts, out) } else { statistics::write(&counts, out) }
            })?;
            diagnostics.len()
        }
        _ => list(args, &diagnostics, report, is_aside, terminal)?,
    };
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
    if shown < diagnostics.len() {
        terminal.say(&format!(
            "{} findings have {}; add --all-places to see every place.",
            diagnostics.len(),
            counted(shown, "cause")
        ));
    }
    for remark in report::verdicts::lines(report.verdicts()).iter().chain(&remarks) {
        terminal.say(remark);
    }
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

/// Returns how many findings there are once those of one cause are joined.
fn list(
    args: &CheckArgs,
    diagnostics: &[&Diagnostic],
    report: &Report,
    is_aside: bool,
    terminal: Terminal,
) -> anyhow::Result<usize> {
    let causes;
    let mut shown = diagnostics.to_vec();
    if !args.all_places && args.output_format().is_none_or(OutputFormat::has_snippets) {
        causes = report::one_for_each_cause(diagnostics);
        shown = causes.iter().map(AsRef::as_ref).collect();
    }
    let count = shown.len();
    if is_aside {
        terminal.say_diagnostics(&shown)?;
    } else if terminal.is_interactive()
        && args.output_format().is_none()
        && !args.all_places
        && count > MAX_SNIPPETS
    {
        report::keep_gravest(&mut shown, SNIPPETS_IN_A_SUMMARY);
        terminal.print_diagnostics(&shown, None)?;
        terminal.print(|out| statistics::write(&statistics::count(diagnostics, Grouping::Rule), out))?;
        terminal.say(&format!(
            "Showed {} of them; narrow with `--select RULE`, or see all with `--output-format pretty`.",
            shown.len()
        ));
    } else {
        terminal.print_report(&shown, report.verdicts(), args.output_format())?;
    }
    Ok(count)
}
