//! `lorec eval walkthrough`.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

use crate::format::command::{Host, Outcome, Request};
use crate::format::output::{write_document, write_lines};
use crate::formats::pokegame::commands::events;
use crate::formats::pokegame::eval::play::{Effect, Sighting};
use crate::formats::pokegame::eval::walkthrough::{FieldMove, Leg, Walkthrough, walkthrough};
use crate::formats::pokegame::ir::Trigger;
use crate::formats::pokegame::print::play::effect_lines;

/// Find a shortest way from a Pokégame project's start to one of its events
#[derive(Args)]
#[command(after_help = "Example:\n  lorec eval walkthrough gameindex.txt hut.map:2")]
pub(crate) struct WalkthroughArgs {
    /// A game index, a project or a map, or their folder
    path: PathBuf,
    /// `MAP:N`, where N is the event's position in the map's file, from 1
    #[arg(value_parser = events::event)]
    event: (Option<String>, usize),
    /// Write JSON
    #[arg(long)]
    json: bool,
}

/// The events on a way from the start to one event.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Document {
    /// The arguments with which `lorec eval events PATH` plays it.
    replay: Vec<String>,
    #[serde(flatten)]
    walkthrough: Walkthrough,
}

pub(crate) fn run(args: &WalkthroughArgs, host: &dyn Host) -> anyhow::Result<Outcome> {
    let checked = host.load(Request::new([&args.path]))?;
    let (game, chosen) = super::open(&checked, host)?.chosen_area().context("found no Pokégame map")?;
    let area = match &args.event.0 {
        Some(map) => game.area_named(map)?,
        None => chosen,
    };
    let walkthrough = walkthrough(game, area, args.event.1)?;
    let mut replay = Vec::new();
    for Leg { turn, .. } in &walkthrough.legs {
        // Teleports change the map, so only the first event can need its name.
        if replay.is_empty() && game.name_of(&chosen.file) != turn.event.at.map {
            replay.extend(["--map".to_owned(), turn.event.at.map.clone()]);
        }
        replay.push(turn.event.event.to_string());
    }
    if args.json {
        host.print(|out| write_document(&Document { replay, walkthrough }, out))?;
        return Ok(Outcome::Clean);
    }
    if !walkthrough.is_shortest {
        host.say("warning: the search passed its limit, so there may be a shorter way");
    }
    if walkthrough.passes_through_sprites {
        host.say("warning: this way works only if the player can walk through events that have sprites");
    }
    let mut lines: Vec<String> = walkthrough.legs.iter().flat_map(leg_lines).collect();
    let words: Vec<String> =
        [args.path.display().to_string()].into_iter().chain(replay).map(shell_word).collect();
    lines.push(format!("To replay it: lorec eval events {}", words.join(" ")));
    host.print(|out| write_lines(lines, out))?;
    Ok(Outcome::Clean)
}

fn leg_lines(Leg { walk, needs, trigger, turn }: &Leg) -> Vec<String> {
    let Sighting { event, kind, at, .. } = &turn.event;
    let mut parts: Vec<String> =
        walk.iter().map(|stretch| format!("{} {}", <&str>::from(stretch.direction), stretch.steps)).collect();
    let verb = if *trigger == Trigger::Walk { "onto" } else { "talk to" };
    parts.push(format!("{verb} the {kind} at {},{}", at.x, at.y));
    let mut lines = vec![format!("{}:{event}: {}", at.map, parts.join(", "))];
    for FieldMove { name, x, y } in needs {
        lines.push(format!("  needs {name} at {x},{y}"));
    }
    for effect in &turn.effects {
        if !matches!(effect, Effect::Text { .. } | Effect::Rest) {
            lines.extend(effect_lines(effect));
        }
    }
    lines
}

fn shell_word(word: String) -> String {
    if word.contains(' ') { format!("\"{word}\"") } else { word }
}
