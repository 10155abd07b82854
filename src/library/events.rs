//! Playing a Pokégame project's events.

use std::fmt;

use super::Data;
use crate::driver::Error;
use crate::format::Refusal;
use crate::formats::pokegame::eval::play;
use crate::formats::pokegame::load::World;
use crate::formats::pokegame::print::play::turn_lines;

/// A game in progress, with its flags and its items.
///
/// ```
/// let data = lorec::Project::new(&lorec::Disk::new()?, ["corpus/pokegame"]).open()?;
/// let mut play = data.play()?;
/// let first = play.visible_events()[0];
/// let turn = play.trigger(first)?;
/// assert!(turn.to_string().starts_with(&format!("{}:{first}:", play.map())));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Play<'a>(play::Play<'a>);

impl Data {
    /// Starts on the Pokégame map that was named, or else on the project's first.
    pub fn play(&self) -> Result<Play<'_>, Error> {
        let start = self.run.model::<World>().and_then(World::chosen_area);
        let (game, area) = start.ok_or_else(|| Refusal("there is no Pokégame map".to_owned()))?;
        Ok(Play(play::Play::new(game, area)))
    }
}

impl Play<'_> {
    /// The name of the current map's file.
    pub fn map(&self) -> String {
        self.0.map_name()
    }

    /// Moves to another map, without any event.
    pub fn go_to(&mut self, map: &str) -> Result<(), Error> {
        Ok(self.0.go_to(map)?)
    }

    /// The events of the current map that show now, by their positions in its file, from 1.
    pub fn visible_events(&self) -> Vec<usize> {
        self.0.sightings().iter().filter(|own| own.visible).map(|own| own.event).collect()
    }

    /// Runs an event of the current map. One that is hidden has no effect.
    pub fn trigger(&mut self, event: usize) -> Result<Turn, Error> {
        Ok(Turn(self.0.trigger(event)?))
    }
}

/// What one event did. It prints as `lorec eval events` does.
#[derive(Debug)]
pub struct Turn(play::Turn);

impl Turn {
    /// One of the `turns` that `lorec eval events --json` gives.
    pub fn to_json(&self) -> String {
        serde_json::json!(self.0).to_string()
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        turn_lines(&self.0).iter().try_for_each(|line| writeln!(out, "{line}"))
    }
}
