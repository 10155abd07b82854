//! `lorec diff`.

use std::path::PathBuf;

use anyhow::bail;
use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

use super::disk::Disk;
use super::reading::ReadingArgs;
use super::terminal::Terminal;
use crate::driver::difference::{Difference, Fate, FieldChange, compare, label};
use crate::format::command::Outcome;
use crate::format::output::{write_document, write_lines};

/// How much of what two values share is shown beside what differs.
const CONTEXT_CHARACTERS: usize = 30;

#[derive(Args)]
pub(super) struct DiffArgs {
    /// A genre, campaign, project, file or folder
    old: PathBuf,
    /// The same, in another version
    new: PathBuf,
    /// Write JSON, with every field whole
    #[arg(long)]
    json: bool,
    /// Exit with 1 if anything changed
    #[arg(long)]
    exit_code: bool,
    #[command(flatten, next_help_heading = "Reading")]
    reading: ReadingArgs,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Document<'a> {
    changes: &'a [Difference],
}

pub(super) fn run(args: &DiffArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let disk = Disk::new()?;
    let convert = |path: &PathBuf| {
        let project = args.reading.project(&disk, std::slice::from_ref(path))?;
        let conversion = terminal.working(&disk, || project.convert())?;
        if conversion.report().files_checked() == 0 {
            bail!("`{}` holds no files that lorec reads", path.display());
        }
        if conversion.report().has_errors() {
            terminal.say(&crate::diagnostic::printable(&format!(
                "warning: `{}` has errors, and what could not be read is not compared",
                path.display()
            )));
        }
        Ok(conversion)
    };
    let differences = compare(&convert(&args.old)?, &convert(&args.new)?);
    if args.json {
        terminal.print(|out| write_document(&Document { changes: &differences }, out))?;
    } else {
        terminal.print(|out| write_lines(differences.iter().flat_map(lines), out))?;
        let [added, removed, changed] = [Fate::Added, Fate::Removed, Fate::Changed]
            .map(|fate| differences.iter().filter(|one| one.change == fate).count());
        terminal.say(&if differences.is_empty() {
            "No change in meaning.".to_owned()
        } else {
            format!("{added} added, {removed} removed, {changed} changed.")
        });
    }
    Ok(Outcome::failing_if(args.exit_code && !differences.is_empty()))
}

fn lines(Difference { change, kind, name, file, line, fields, .. }: &Difference) -> Vec<String> {
    let word = format!("{change:?}").to_lowercase();
    let mut lines = vec![format!("{word} {kind} {name}  ({file}:{line})")];
    if *change == Fate::Removed {
        return lines;
    }
    for FieldChange { old, new } in fields {
        match (old, new) {
            (Some(old), Some(new)) => {
                let [old, new] = clipped(old, new);
                lines.extend([format!("  - {old}"), format!("  + {new}")]);
            }
            (Some(old), None) => lines.push(format!("  - {old}")),
            (None, Some(new)) => lines.push(format!("  + {new}")),
            (None, None) => {}
        }
    }
    lines
}

/// Without most of the beginning and the end that the two share.
fn clipped(old: &str, new: &str) -> [String; 2] {
    let label = label(old);
    let [old, new] = [old, new].map(|line| Vec::from_iter(line.strip_prefix(label).unwrap_or(line).chars()));
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end =
        old.iter().skip(start).rev().zip(new.iter().skip(start).rev()).take_while(|(a, b)| a == b).count();
    let [start, end] = [start, end]
        .map(|shared| if shared > 2 * CONTEXT_CHARACTERS { shared - CONTEXT_CHARACTERS } else { 0 });
    let [opening, closing] = [start, end].map(|cut| if cut > 0 { "…" } else { "" });
    [old, new].map(|line| {
        format!(
            "{label}{opening}{}{closing}",
            String::from_iter(line.iter().take(line.len() - end).skip(start))
        )
    })
}
