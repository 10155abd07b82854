//! `lorec diff`.

use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

use super::disk::Disk;
use super::host::CommandHost;
use super::reading::ReadingArgs;
use super::terminal::Terminal;
use crate::diagnostic::counted;
use crate::driver::difference::{Difference, Fate, FieldChange, compare, label};
use crate::format::characters::{Cause, CharacterChange, NumberChange, PickChange, Side};
use crate::format::command::Outcome;
use crate::format::output::{write_document, write_lines};
use crate::formats::FORMATS;

/// How much of what two values share is shown beside what differs.
const CONTEXT_CHARACTERS: usize = 30;

#[derive(Args)]
pub(super) struct DiffArgs {
    /// A genre, campaign, project, file or folder
    old: PathBuf,
    /// The same, in another version
    new: PathBuf,
    /// Show in its place what the change does to the saved characters in this folder
    #[arg(long, value_name = "DIR")]
    characters: Option<PathBuf>,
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
    /// Only with `--characters`, and then `changes` is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    characters: Option<&'a [CharacterChange]>,
}

pub(super) fn run(args: &DiffArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let disk = Disk::new()?;
    if let Some(characters) = &args.characters {
        return compare_characters(args, characters, &disk, terminal);
    }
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
        terminal.print(|out| write_document(&Document { changes: &differences, characters: None }, out))?;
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

fn compare_characters(
    args: &DiffArgs,
    folder: &Path,
    disk: &Disk,
    terminal: Terminal,
) -> anyhow::Result<Outcome> {
    let mut characters = Vec::new();
    for &format in FORMATS {
        let host = CommandHost { format, reading: &args.reading, disk, terminal };
        characters.extend(format.compare_characters([&args.old, &args.new], folder, &host)?);
    }
    if characters.is_empty() {
        bail!("`{}` holds no saved characters", folder.display());
    }
    let compared = counted(characters.len(), "character");
    characters.retain(|character| !character.is_empty());
    if args.json {
        terminal
            .print(|out| write_document(&Document { changes: &[], characters: Some(&characters) }, out))?;
    } else {
        terminal.print(|out| write_lines(characters.iter().flat_map(character_lines), out))?;
        terminal.say(&format!("Compared {compared}: {} changed.", characters.len()));
    }
    Ok(Outcome::failing_if(args.exit_code && !characters.is_empty()))
}

/// Numbers that have the same causes stand together.
fn character_lines(CharacterChange { file, lost, regained, numbers }: &CharacterChange) -> Vec<String> {
    let cause_line = |Cause { side, text, source }: &Cause| {
        format!("    {} {text}  ({source})", if *side == Side::Old { '-' } else { '+' })
    };
    let mut lines = vec![file.clone()];
    for (verb, picks) in [("loses", lost), ("regains", regained)] {
        for PickChange { kind, name, line, cause } in picks {
            lines.push(format!("  {verb} {kind} {name}  (line {line})"));
            lines.extend(cause.iter().map(cause_line));
        }
    }
    let mut groups: Vec<(&[Cause], Vec<String>)> = Vec::new();
    for NumberChange { name, old, new, causes } in numbers {
        let [old, new] = [old, new].map(|value| value.as_deref().unwrap_or("none"));
        let line = format!("  {name}: {old} -> {new}");
        match groups.iter_mut().find(|(own, _)| own == causes) {
            Some((_, group)) => group.push(line),
            None => groups.push((causes, vec![line])),
        }
    }
    for (causes, group) in groups {
        lines.extend(group);
        lines.extend(causes.iter().map(cause_line));
        if causes.is_empty() {
            lines.push("    the cause is in no bonus or grant; run `diff` without `--characters`".to_owned());
        }
    }
    lines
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
