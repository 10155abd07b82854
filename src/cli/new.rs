//! `lorec new`.

use std::path::PathBuf;

use anyhow::bail;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::output::write_new;
use super::terminal::Terminal;
use crate::diagnostic::{counted, one_of, printable};
use crate::format::Starter;
use crate::format::command::Outcome;
use crate::formats::FORMATS;
use crate::source::paths;

const MAX_NAME_CHARACTERS: usize = 60;

#[derive(Args)]
pub(super) struct NewArgs {
    /// What to start
    #[arg(value_parser = starter_names())]
    kind: String,
    /// Its name, as players will see it
    #[arg(value_parser = name)]
    name: String,
    /// For a campaign: `35e`, `Pathfinder` or `5e`. It adds a class, a race and spells for those rules
    #[arg(long, value_name = "MODE")]
    game_mode: Option<String>,
    /// The folder to write into [default: a new one with that name]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

fn starters() -> impl Iterator<Item = Starter> {
    FORMATS.iter().flat_map(|format| format.starters())
}

fn starter_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        starters().map(|Starter { name, alias, help, .. }| PossibleValue::new(name).alias(alias).help(help)),
    )
}

/// It has to be a folder's name, and a value in each format.
fn name(text: &str) -> Result<String, String> {
    let is_safe = |c: char| c.is_alphanumeric() || " -_'&!+".contains(c);
    match text.chars().find(|&c| !is_safe(c)) {
        Some(c) => Err(format!(
            "a name cannot hold `{}`; to choose the folder, add `-o DIR`",
            printable(&c.to_string())
        )),
        None if text.trim().is_empty() || text.chars().count() > MAX_NAME_CHARACTERS => {
            Err(format!("a name has from 1 to {MAX_NAME_CHARACTERS} characters"))
        }
        None => Ok(text.trim().to_owned()),
    }
}

pub(super) fn run(args: &NewArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let Some(starter) = starters().find(|own| own.name == args.kind || own.alias == args.kind) else {
        bail!("there is no starter called `{}`", args.kind);
    };
    let mut mode = None;
    if let Some(written) = &args.game_mode {
        mode = starter.game_modes.iter().copied().find(|own| own.eq_ignore_ascii_case(written));
        match (mode, starter.game_modes) {
            (Some(_), _) => {}
            (None, []) => bail!("a {} has no game mode", starter.name),
            (None, modes) => {
                bail!("there is no starter for `{written}`; use {}", one_of(modes.iter().copied()))
            }
        }
    }
    let Some(files) = (starter.files)(&args.name, mode) else {
        bail!("the format's code page cannot hold the name `{}`", args.name)
    };
    // Refused everywhere, since data is shared with people who use Windows.
    let has_device_name = files.iter().any(|(name, _)| name.split('/').any(paths::is_device_name));
    if has_device_name || (args.output.is_none() && paths::is_device_name(&args.name)) {
        bail!(
            "`{}` would give a file or folder a name that Windows keeps for a device; choose another",
            args.name
        );
    }
    let folder = args.output.clone().unwrap_or_else(|| args.name.as_str().into());
    write_new(&Vec::from_iter(files.iter().map(|(name, bytes)| (folder.join(name), bytes.clone()))))?;
    terminal.say(&format!(
        "Wrote {} into `{}`:",
        counted(files.len(), "file"),
        printable(&folder.to_string_lossy())
    ));
    for (name, _) in &files {
        terminal.say(&format!("  {name}"));
    }
    Ok(Outcome::Clean)
}
