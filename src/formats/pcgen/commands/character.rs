//! `lorec eval character` for a saved character.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::bail;
use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::{Quoted, Severity, printable, suggest};
use crate::format::Refusal;
use crate::format::command::{CharacterArgs, Checked, Host, Outcome, Request};
use crate::format::output::{write_document, write_lines};
use crate::formats::pcgen::PcgenModel;
use crate::formats::pcgen::eval::Character;
use crate::formats::pcgen::eval::character::Gap;
use crate::formats::pcgen::eval::character::explain::Explanation;
use crate::formats::pcgen::eval::character::opening::{Opened, Unopened};
use crate::formats::pcgen::eval::character::sheet::Quantity;
use crate::formats::pcgen::print;
use crate::source::EntryKind;

#[derive(Serialize, JsonSchema)]
pub(crate) struct ExplanationDocument {
    /// Each number that was asked for, followed by those that it depends on.
    numbers: Vec<Explanation>,
}

/// Loads a saved character, with `data` as further places to find its campaigns, and shows the picks that it loses.
pub(super) fn with_character(
    path: &Path,
    data: &[PathBuf],
    host: &dyn Host,
    run: impl for<'a> FnOnce(&Character<'a>, &Checked) -> anyhow::Result<Outcome>,
) -> anyhow::Result<Outcome> {
    let checked = host.load(Request::new(data.iter().map(PathBuf::as_path).chain([path])))?;
    let located = checked.workspace.locate(path);
    if host.files().kind(&located).is_ok_and(|kind| kind == EntryKind::Folder) {
        bail!("`{}` is a folder; name a character file", path.display());
    }
    let own = Vec::from_iter(checked.diagnostics.iter().filter(|found| found.place.source.path == located));
    host.say_problems(&own)?;
    let model = checked.model::<PcgenModel>()?;
    let unreadable = || Unopened::Unreadable(path.display().to_string());
    let loaded = model.character(&located).ok_or_else(unreadable);
    let opened = match loaded.and_then(|loaded| Opened::new(loaded, model.worlds())) {
        Ok(opened) => opened,
        Err(reason @ Unopened::NoRules(_)) => {
            bail!("{reason}; pass `--pcgen-root` with PCGen's folder, or `--campaign` with a PCC")
        }
        Err(reason) => bail!(Refusal(reason.to_string())),
    };
    for warning in &opened.warnings {
        host.say(&printable(&format!("warning: {warning}")));
    }
    let outcome = run(&opened.settle(), &checked)?;
    Ok(Outcome::failing_if(
        outcome == Outcome::FoundErrors || own.iter().any(|found| found.severity == Severity::Error),
    ))
}

pub(super) fn evaluate(args: &CharacterArgs, host: &dyn Host) -> anyhow::Result<Outcome> {
    with_character(&args.path, &[], host, |character, _| {
        if args.explain.is_empty() {
            let sheet = character.sheet();
            let lines = || print::sheet::lines(character, &sheet);
            host.print(
                |out| if args.json { write_document(&sheet, out) } else { write_lines(lines(), out) },
            )?;
            return Ok(Outcome::Clean);
        }
        let mut numbers = Vec::new();
        for name in &args.explain {
            numbers.extend(explanations(character, name)?);
        }
        if args.json {
            host.print(|out| write_document(&ExplanationDocument { numbers }, out))?;
        } else {
            host.print(|out| write_lines(print::sheet::explanation_lines(&numbers), out))?;
        }
        Ok(Outcome::Clean)
    })
}

/// Without a name, every number but the skills and variables that are 0.
fn explanations<'a>(character: &Character<'a>, name: &str) -> Result<Vec<Explanation>, Refusal> {
    let all = character.quantities();
    if name.is_empty() {
        let is_shown = |quantity: &&Quantity<'a>| match quantity {
            Quantity::Skill(_) | Quantity::Variable(_) => character.read(quantity) != 0.0,
            Quantity::Ranks(_) => false,
            _ => true,
        };
        return Ok(all
            .iter()
            .filter(is_shown)
            .filter_map(|quantity| character.explain(quantity).into_iter().next())
            .collect());
    }
    let labels = Vec::from_iter(all.iter().map(|quantity| character.label(quantity)));
    let is_meant = |label: &str| {
        label.eq_ignore_ascii_case(name) || label.eq_ignore_ascii_case(&format!("{name} speed"))
    };
    let meant = all.iter().zip(&labels).filter(|(_, label)| is_meant(label));
    let found = Vec::from_iter(meant.flat_map(|(quantity, _)| character.explain(quantity)));
    if !found.is_empty() {
        return Ok(found);
    }
    let advice = match suggest::closest(name, labels.iter().map(String::as_str)) {
        Some(near) => format!("did you mean {}?", Quoted(near)),
        None => "name a stat, a save, a skill, a variable that it has, `hp`, `bab`, `ac`, `initiative`, `size` or `load`".to_owned(),
    };
    Err(Refusal(format!("the character has no number {}; {advice}", Quoted(name))))
}

pub(super) fn say_gaps(gaps: &BTreeSet<Gap>, host: &dyn Host) {
    for gap in gaps {
        host.say(&printable(&format!("warning: {gap}")));
    }
}
