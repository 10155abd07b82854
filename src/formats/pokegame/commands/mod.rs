//! The commands that run a Pokégame project.

pub(super) mod encounters;
pub(super) mod events;
pub(super) mod walkthrough;

use crate::format::command::{Checked, Host};
use crate::formats::pokegame::load::World;

/// The project, after a mention of its problems.
fn open<'a>(checked: &'a Checked, host: &dyn Host) -> anyhow::Result<&'a World> {
    let world: &World = checked.model()?;
    host.say_problems(&Vec::from_iter(&checked.diagnostics))?;
    for warning in world.context_warnings() {
        host.say(&format!("warning: {warning}"));
    }
    Ok(world)
}
