//! The commands that run a Pokégame project.

pub(super) mod encounters;
pub(super) mod events;

use anyhow::Context;

use super::terminal::Terminal;
use crate::format::Job;
use crate::formats::pokegame::load::{Area, Game, World};
use crate::formats::pokegame::{self};

/// Loads the project, and mentions its problems.
fn open(job: &Job, terminal: Terminal) -> anyhow::Result<World> {
    let mut world = pokegame::open(job);
    let diagnostics = std::mem::take(&mut world.findings).into_sorted();
    terminal.say_problems(&diagnostics.iter().collect::<Vec<_>>())?;
    Ok(world)
}

/// The map that was named, or that uses the file that was named, or else the first project's start.
fn chosen_map<'w>(world: &'w World, job: &Job) -> anyhow::Result<(&'w Game, &'w Area)> {
    let areas = || world.games.iter().flat_map(|game| game.areas.iter().map(move |area| (game, area)));
    let uses = |area: &Area, path: &std::path::Path| {
        [Some(&area.file), area.event_file.as_ref(), area.array_file.as_ref()]
            .into_iter()
            .flatten()
            .any(|file| file.source.path == path)
    };
    let named = match &job.inputs[..] {
        [only] => areas().find(|(_, area)| uses(area, &only.path)),
        _ => None,
    };
    let first = || areas().find(|(_, area)| world.reported.contains_key(&area.file.source.path));
    named.or_else(first).context("found no Pokégame map")
}
