//! Rules that need more than one file.

mod flags;
mod images;
mod reach;

use super::ir::{Destination, Event, Field};
use super::load::{Area, Game};
use super::lower::{Contents, File};
use super::rules::POSITION_OFF_MAP;
use crate::diagnostic::{Findings, Place, Quoted};
use crate::source::Workspace;

pub(super) fn check(game: &Game, workspace: &Workspace, findings: &mut Findings) {
    let are_places_true = check_positions(game, findings);
    images::check(game, workspace, findings);
    flags::check_items(game, findings);
    // These conclude from the absence of something, which a lost file or line could have held.
    let is_readable =
        |file: &File| file.is_sound || matches!(file.contents, Contents::MapArray(_) | Contents::Map(_));
    if game.project().is_some() && game.is_complete && game.files.values().all(|file| is_readable(file)) {
        flags::check_conditions(game, findings);
        if are_places_true && game.files.values().all(|file| file.is_sound) {
            reach::check(game, findings);
        }
    }
}

/// Whether every position lies on its map.
fn check_positions(game: &Game, findings: &mut Findings) -> bool {
    let mut are_true = true;
    for file in game.files.values() {
        let destinations: Vec<&Destination> = match &file.contents {
            Contents::Project(project) => vec![&project.start],
            Contents::Events(list) => list.events.iter().flat_map(Event::teleports).collect(),
            _ => continue,
        };
        for (to, area) in
            destinations.into_iter().filter_map(|to| Some((to, game.areas.get(game.area_of(to)?)?)))
        {
            are_true &= is_on_map(game, area, file, [&to.x, &to.y], findings);
        }
    }
    for (area, file) in game.areas.iter().filter_map(|area| Some((area, area.event_file.as_ref()?))) {
        for event in area.events() {
            are_true &= is_on_map(game, area, file, [&event.x, &event.y], findings);
        }
    }
    are_true
}

fn is_on_map(
    game: &Game,
    area: &Area,
    file: &File,
    [x, y]: [&Field<i32>; 2],
    findings: &mut Findings,
) -> bool {
    let Some(((array, array_file), (width, height))) =
        area.array().zip(area.array_file.as_ref()).and_then(|pair| Some((pair, pair.0.size()?)))
    else {
        return true;
    };
    let axes = [(x, width, "column", &array.width), (y, height, "row", &array.height)];
    let outside = axes.into_iter().find_map(|(field, size, noun, declared)| {
        Some((field.copied().filter(|&at| at as usize >= size)?, field.span, size, noun, declared.span))
    });
    let Some((at, span, size, noun, declared)) = outside else { return true };
    let message = format!(
        "{noun} {at} is off {}, whose {noun}s run from 0 to {}",
        Quoted(&game.name_of(&area.file)),
        size - 1
    );
    findings
        .add(&POSITION_OFF_MAP, Place::new(&file.source, span), message)
        .with_related(Place::new(&array_file.source, declared), format!("{size} {noun}s"));
    false
}
