//! Whether the start, the events and the teleports lie on their maps, and where the player can stand.

use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity, counted};
use crate::formats::pokegame::ir::{Contents, Destination, Event, Field, File, Terrain};
use crate::formats::pokegame::link::{Area, Game};

pub(crate) static POSITION_OFF_MAP: Rule = Rule {
    name: "position-off-map",
    severity: Severity::Error,
    summary: "The start, an event or a teleport lies outside its map.",
    why: "Columns and rows count from 0.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 34", "TELEPX=5")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 34", "TELEPX=3")],
};

pub(crate) static BLOCKED_LANDING: Rule = Rule {
    name: "blocked-landing",
    severity: Severity::Warning,
    summary: "The start or a teleport puts the player in a wall, or the start is in water.",
    why: "The player cannot take a step from there, or cannot surf yet. Columns and rows count from 0, so the \
          usual cause is counting from 1, or swapping X and Y.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 34", "TELEPX=4")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 34", "TELEPX=1")],
};

/// Whether every position lies on its map, and the player can leave each place of arrival.
pub(super) fn check(game: &Game, findings: &mut Findings) -> bool {
    let mut are_valid = true;
    for file in &game.files {
        let destinations: Vec<&Destination> = match &file.contents {
            Contents::Project(project) => vec![&project.start],
            _ => file.events().iter().flat_map(Event::teleports).collect(),
        };
        for to in destinations {
            if let Some(area) = game.destination(file, to) {
                are_valid &= is_on_map(game, area, file, [&to.x, &to.y], findings)
                    && can_leave(game, area, file, to, findings);
            }
        }
    }
    for area in &game.areas {
        let Some(file) = &area.event_file else { continue };
        if has_events_of_another(game, area, findings) {
            are_valid = false;
            continue;
        }
        for event in file.events() {
            are_valid &= is_on_map(game, area, file, [&event.x, &event.y], findings);
        }
    }
    are_valid
}

/// How many of its events lie off the map. `None` if its size is not known.
fn count_off_map(area: &Area) -> Option<usize> {
    let (width, height) = area.array()?.size()?;
    let positions = area.events().iter().filter_map(Event::position);
    Some(positions.filter(|&(x, y)| x as usize >= width || y as usize >= height).count())
}

/// A map that was copied from another may still name that one's event file.
fn has_events_of_another(game: &Game, area: &Area, findings: &mut Findings) -> bool {
    let (Some(map), Some(file), Some(count @ 1..)) = (area.map(), &area.event_file, count_off_map(area))
    else {
        return false;
    };
    let mut sharers =
        game.areas.iter().filter(|other| other.event_file.as_ref().is_some_and(|own| own.id == file.id));
    let Some(owner) = sharers.find(|other| count_off_map(other) == Some(0)) else { return false };
    let message = format!(
        "{} puts {} off this map; it is the event file of {}, where they fit",
        Quoted(map.events.text()),
        counted(count, "event"),
        Quoted(&game.name_of(&owner.file))
    );
    findings.add(&POSITION_OFF_MAP, Place::new(&area.file.source, map.events.span), message);
    true
}

fn can_leave(game: &Game, area: &Area, file: &File, to: &Destination, findings: &mut Findings) -> bool {
    let (Some(array), Some((x, y))) = (area.array(), to.position()) else { return true };
    // A line that was lost would give the tiles after it the wrong walls.
    let is_sound = area.array_file.as_ref().is_some_and(|file| file.is_sound);
    if !is_sound || array.tile_count.is_none() || array.size().is_none() {
        return false;
    }
    let Some(tile) = array.tile_at(x, y) else { return true };
    let (is_start, can_leave) = (matches!(file.contents, Contents::Project(_)), array.can_leave((x, y)));
    let place = if tile.walls.are_all_round() {
        "in a wall"
    } else if !can_leave {
        "on a tile that is walled in"
    } else if is_start && matches!(tile.terrain, Terrain::Water | Terrain::Waterfall) {
        "in water"
    } else {
        return true;
    };
    let what = if is_start { "the player starts" } else { "the teleport lands" };
    let message = format!("{what} {place}, at {x},{y} of {}", Quoted(&game.name_of(&area.file)));
    findings
        .add(&BLOCKED_LANDING, Place::new(&file.source, to.x.span), message)
        .with_help("X is the column and Y the row, and both count from 0 at the top left");
    can_leave
}

fn is_on_map(
    game: &Game,
    area: &Area,
    file: &File,
    [x, y]: [&Field<i32>; 2],
    findings: &mut Findings,
) -> bool {
    let (Some(array), Some(array_file)) = (area.array(), &area.array_file) else { return true };
    let Some((width, height)) = array.size() else { return true };
    for (field, size, noun, declared) in
        [(x, width, "column", &array.width), (y, height, "row", &array.height)]
    {
        let Some(at) = field.copied().filter(|&at| at as usize >= size) else { continue };
        let map = game.name_of(&area.file);
        let message =
            format!("{noun} {at} is off {}, whose {noun}s run from 0 to {}", Quoted(&map), size - 1);
        findings
            .add(&POSITION_OFF_MAP, Place::new(&file.source, field.span), message)
            .with_related(Place::new(&array_file.source, declared.span), format!("{size} {noun}s"));
        return false;
    }
    true
}
