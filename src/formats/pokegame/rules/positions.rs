//! Whether the start, the events and the teleports lie on their maps.

use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::formats::pokegame::ir::{Contents, Destination, Event, Field, File};
use crate::formats::pokegame::link::{Area, Game};

pub(crate) static POSITION_OFF_MAP: Rule = Rule {
    name: "position-off-map",
    severity: Severity::Error,
    summary: "The start, an event or a teleport lies outside its map.",
    why: "Columns and rows count from 0.",
    bad: &[("corpus/pokegame/reed/marsh.evt, from line 34", "TELEPX=5")],
    good: &[("corpus/pokegame/reed/marsh.evt, from line 34", "TELEPX=3")],
};

/// Whether every position lies on its map.
pub(super) fn check(game: &Game, findings: &mut Findings) -> bool {
    let mut are_valid = true;
    for file in &game.files {
        let destinations: Vec<&Destination> = match &file.contents {
            Contents::Project(project) => vec![&project.start],
            _ => file.events().iter().flat_map(Event::teleports).collect(),
        };
        for to in destinations {
            if let Some(area) = game.destination(file, to) {
                are_valid &= is_on_map(game, area, file, [&to.x, &to.y], findings);
            }
        }
    }
    for area in &game.areas {
        let Some(file) = &area.event_file else { continue };
        for event in file.events() {
            are_valid &= is_on_map(game, area, file, [&event.x, &event.y], findings);
        }
    }
    are_valid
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
