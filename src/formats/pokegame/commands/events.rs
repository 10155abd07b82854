//! `lorec eval events`.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

use crate::format::Refusal;
use crate::format::command::{Host, Outcome, Request};
use crate::format::output::{write_document, write_lines};
use crate::formats::pokegame::eval::play::{Play, Sighting, Turn};
use crate::formats::pokegame::ir::{GameItem, Numeric, Set, Slot};
use crate::formats::pokegame::print::play::{state_lines, turn_lines};

/// Trigger a Pokégame project's events in turn, and show what happens
#[derive(Args)]
#[command(after_help = "Example:\n  lorec eval events gameindex.txt 4 2 hut.map:3 --set 2,0,1")]
pub(crate) struct EventsArgs {
    /// A game index, a project or a map, or their folder
    path: PathBuf,
    /// Events by their position in the current map's file, from 1; `MAP:N` goes to that map first
    #[arg(value_name = "EVENT", value_delimiter = ',', value_parser = event)]
    events: Vec<(Option<String>, usize)>,
    /// Start with this flag set, as SETFLAG would
    #[arg(long, value_name = "A,B,C", value_parser = flag)]
    set: Vec<Set>,
    /// Start on this map [default: the map that was named, or the project's first]
    #[arg(long)]
    map: Option<String>,
    /// The player's name, which replaces the placeholder in texts
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// What stands for the player's name; the documentation has lost the real one
    #[arg(long, value_name = "TEXT", default_value = "<PLAYER>", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    placeholder: String,
    /// Write JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn event(text: &str) -> Result<(Option<String>, usize), &'static str> {
    let (map, position) =
        text.rsplit_once(':').map_or((None, text), |(map, position)| (Some(map.to_owned()), position));
    Ok((
        map,
        position
            .parse()
            .map_err(|_| "expected a number such as `2`, or a map and a number such as `cove.map:2`")?,
    ))
}

fn flag(text: &str) -> Result<Set, String> {
    let numbers = text.split(',').map(|part| part.trim().parse().ok()).collect::<Option<Vec<i32>>>();
    let numbers = numbers
        .filter(|numbers| numbers.len() == Set::COUNT)
        .ok_or("expected three numbers, such as 1,0,1")?;
    Set::from_numbers(&numbers).map_err(|(_, wanted)| format!("expected {wanted}"))
}

pub(crate) fn run(args: &EventsArgs, host: &dyn Host) -> anyhow::Result<Outcome> {
    let checked = host.load(Request::new([&args.path]))?;
    let world = super::open(&checked, host)?;
    let (game, area) = world.chosen_area().context("found no Pokégame map")?;
    let mut play = Play::new(game, area);
    play.naming = args.player.clone().map(|name| (args.placeholder.clone(), name));
    if let Some(map) = &args.map {
        play.go_to(map)?;
    }
    for &set in &args.set {
        play.set(set);
    }
    let mut turns = Vec::new();
    // The turns before a refusal are still printed.
    let ending = take_turns(&args.events, &mut play, &mut turns);
    if args.json {
        host.print(|out| write_document(&document(turns, &play), out))?;
    } else {
        host.print(|out| write_lines(turns.iter().flat_map(turn_lines).chain(state_lines(&play)), out))?;
    }
    ending?;
    Ok(Outcome::Clean)
}

fn take_turns(
    events: &[(Option<String>, usize)],
    play: &mut Play,
    turns: &mut Vec<Turn>,
) -> Result<(), Refusal> {
    for (map, position) in events {
        if let Some(map) = map {
            play.go_to(map)?;
        }
        turns.push(play.trigger(*position)?);
    }
    Ok(())
}

#[derive(Serialize, JsonSchema)]
struct FlagValue {
    #[serde(flatten)]
    slot: Slot,
    value: i32,
}

#[derive(Serialize, JsonSchema)]
struct ItemCount {
    #[serde(flatten)]
    item: GameItem,
    count: u32,
}

/// What each event did, and the state after the last.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Document {
    turns: Vec<Turn>,
    map: String,
    events: Vec<Sighting>,
    /// Only those that are not 0.
    flags: Vec<FlagValue>,
    items: Vec<ItemCount>,
}

fn document(turns: Vec<Turn>, play: &Play) -> Document {
    Document {
        turns,
        map: play.map_name(),
        events: play.sightings(),
        flags: play.flags.iter().map(|(&slot, &value)| FlagValue { slot, value }).collect(),
        items: play.items.iter().map(|(&item, &count)| ItemCount { item, count }).collect(),
    }
}
