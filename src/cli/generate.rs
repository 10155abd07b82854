//! `lorec generate`: what the formats share, and which of them a path calls for.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::bail;
use clap::Args;
use serde::Serialize;

use super::disk::Disk;
use super::reading::ReadingArgs;
use super::terminal::Terminal;
use super::{Outcome, cgu, makechar, pokegame};
use crate::format::{Job, Refusal};
use crate::ir::envelope::SCHEMA_VERSION;

#[derive(Args)]
pub(super) struct GenerateArgs {
    /// A DATA.CGU, a genre or a Pokégame map, or its folder
    pub path: PathBuf,
    /// Equal seeds give equal results, on every platform and in every release
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many to generate
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub count: u32,
    /// The character's name
    #[arg(long)]
    pub name: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// For CGU, 1: 4d6, drop the lowest; 2: best six of twelve; 3: best of six each; 4: twelve sets; 5: dice
    /// by class. For a map: grass, surf, old-rod, good-rod, super-rod, rock-smash or headbutt [default: the first]
    #[arg(long)]
    pub method: Option<String>,
    /// Roll nothing, and give the exact odds: of passing CGU's minimums, or of each encounter
    #[arg(long, conflicts_with = "append")]
    pub odds: bool,
    #[command(flatten, next_help_heading = "CGU")]
    pub cgu: Option<cgu::generate::CguArgs>,
    #[command(flatten, next_help_heading = "MakeChar")]
    pub makechar: Option<makechar::GenreArgs>,
    #[command(flatten, next_help_heading = "Pokégame")]
    pub pokegame: Option<pokegame::encounters::EncounterArgs>,
    #[command(flatten, next_help_heading = "Reading")]
    pub reading: ReadingArgs,
}

pub(super) fn run(args: &GenerateArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let disk = Disk::new()?;
    let project = args.reading.project(&disk, std::slice::from_ref(&args.path))?;
    let (format, run): (_, fn(&GenerateArgs, &Job, Terminal) -> _) = match project.formats()?[..] {
        [name @ "cgu"] => (name, cgu::generate::run),
        [name @ "makechar"] => (name, makechar::generate),
        [name @ "pokegame"] => (name, pokegame::encounters::run),
        _ => bail!(
            "cannot generate from `{}`; name a DATA.CGU, a genre or a Pokégame map",
            args.path.display()
        ),
    };
    let given = [
        ("cgu", "CGU", args.cgu.is_some()),
        ("makechar", "MakeChar", args.makechar.is_some()),
        ("pokegame", "Pokégame", args.pokegame.is_some()),
    ];
    if let Some((_, title, _)) = given.iter().find(|&&(name, _, is_given)| is_given && name != format) {
        bail!("the flags for {title} do not apply to `{}`; see `lorec generate --help`", args.path.display());
    }
    project.with_job(format, |job| run(args, job, terminal))?
}

/// Prints results as they come, because there may be millions. A refusal ends the output cleanly. `key` names
/// the array in JSON, and `gap` stands between results in text.
pub(super) fn stream<T>(
    args: &GenerateArgs,
    (key, gap, seed): (&str, &str, u64),
    terminal: Terminal,
    mut next: impl FnMut() -> Result<T, Refusal>,
    mut write: impl FnMut(&T, &mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<Outcome> {
    let (mut first, mut refusal) = ((args.count > 0).then(&mut next).transpose()?, None);
    terminal.print(|out| {
        if args.json {
            write!(out, "{{\"schema_version\":{SCHEMA_VERSION},\"seed\":{seed},\"{key}\":[")?;
        }
        for index in 0..args.count {
            let Ok(result) = first.take().map_or_else(&mut next, Ok).map_err(|error| refusal = Some(error))
            else {
                break;
            };
            out.write_all(match (args.json, index) {
                (true, 0) => b"\n  ",
                (true, _) => b",\n  ",
                (false, 0) => b"",
                (false, _) => gap.as_bytes(),
            })?;
            write(&result, out)?;
        }
        out.write_all(if args.json { b"\n]}\n" } else { b"" })
    })?;
    refusal.map_or(Ok(Outcome::Clean), |refusal| Err(refusal.into()))
}

/// One element of the stream's array.
pub(super) fn write_element(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    // One write of the whole is much quicker than many small ones through `dyn`.
    out.write_all(&serde_json::to_vec(value)?)
}
