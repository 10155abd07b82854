//! What happens in play, as text.

use crate::formats::pokegame::eval::play::{Effect, FlagChange, Location, Play, Sighting, Turn};
use crate::formats::pokegame::ir::GameItem;

fn sighting_line(Sighting { event, kind, at, visible, check }: &Sighting) -> String {
    let hidden = match check {
        Some(check) if !visible => format!(", hidden until {check}"),
        _ => String::new(),
    };
    format!("{event}: {kind} at {},{}{hidden}", at.x, at.y)
}

pub(crate) fn turn_lines(turn: &Turn) -> Vec<String> {
    let mut lines = vec![format!("{}:{}", turn.event.at.map, sighting_line(&turn.event))];
    lines.extend(turn.effects.iter().flat_map(effect_lines));
    lines
}

pub(crate) fn effect_lines(effect: &Effect) -> Vec<String> {
    let line = match effect {
        Effect::Text { pages } => {
            let mut lines = Vec::new();
            for (index, page) in pages.iter().enumerate() {
                if index > 0 {
                    lines.push("  +--".to_owned());
                }
                lines.extend(page.iter().map(|line| format!("  | {line}")));
            }
            return lines;
        }
        Effect::Battle { trainer, team } => {
            let team =
                team.iter().map(|monster| format!("species {} at level {}", monster.species, monster.level));
            format!("  battle with {trainer}: {}", Vec::from_iter(team).join(", "))
        }
        Effect::Item(GameItem { category, number }) => format!("  receive item {category},{number}"),
        Effect::Teleport(Location { map, x, y }) => format!("  teleport to {map} at {x},{y}"),
        Effect::Flag(FlagChange { slot, from, to }) => format!("  {slot}: {from} -> {to}"),
        Effect::Rest => "  pause for 0.5 s".to_owned(),
    };
    vec![line]
}

pub(crate) fn state_lines(play: &Play) -> Vec<String> {
    let flags = play.flags.iter().map(|(slot, value)| format!("{slot} = {value}"));
    let items =
        play.items.iter().map(|(item, count)| format!("{count} of item {},{}", item.category, item.number));
    let sections = [
        (
            format!("Events on {}", play.map_name()),
            Vec::from_iter(play.sightings().iter().map(sighting_line)),
        ),
        ("Flags".to_owned(), flags.collect()),
        ("Items".to_owned(), items.collect()),
    ];
    let mut lines = Vec::new();
    for (title, entries) in sections {
        if !entries.is_empty() {
            lines.push(title);
            lines.extend(entries.iter().map(|entry| format!("  {entry}")));
        }
    }
    lines
}
