//! The commands that run a Pokégame project.

pub(super) mod encounters;
pub(super) mod events;

use crate::cli::terminal::Terminal;
use crate::format::Job;
use crate::formats::pokegame::load::{self, World};

/// Loads the project, and mentions its problems.
fn open(job: &Job, terminal: Terminal) -> anyhow::Result<World> {
    let (world, findings) = load::load(job);
    terminal.say_problems(&findings.into_sorted().iter().collect::<Vec<_>>())?;
    for warning in world.context_warnings() {
        terminal.say(&format!("warning: {warning}"));
    }
    Ok(world)
}
