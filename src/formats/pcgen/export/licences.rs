//! The notices in each PCC.

use foldhash::HashSet;

use super::text::decoded;
use crate::format::compendium::Licence;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{Object, World};
use crate::formats::pcgen::load::Campaign;

/// Of every book in a selection. A union holds a whole game mode, so there only the books count that were asked
/// for, or that gave a line to one of these objects.
pub(crate) fn of(world: &World, objects: &[&Object]) -> Vec<Licence> {
    let lines = objects.iter().flat_map(|object| &object.lines);
    let contributors = HashSet::from_iter(lines.filter_map(|at| Some(at.file.listed.campaign()?.path())));
    let counts = |campaign: &Campaign| {
        !world.unit.is_union
            || world.unit.asked.contains(campaign.path())
            || contributors.contains(campaign.path())
    };
    world.unit.parts.iter().filter(|part| counts(part)).filter_map(|part| notices(part)).collect()
}

fn notices(campaign: &Campaign) -> Option<Licence> {
    let file = &campaign.file;
    let values = |tag| file.fields_tagged(tag).filter_map(|field| file.value(field));
    let last_text = |tag| values(tag).next_back()?.text().map(decoded);
    let mut text = Vec::new();
    for value in values(TagId::LICENSE) {
        match value.member("file").and_then(Value::text) {
            Some(path) => text.push(format!("The terms are in the file {path}, which comes with the data.")),
            None => text.extend(value.text().map(decoded)),
        }
    }
    let licence = Licence {
        book: last_text(TagId::SOURCELONG).unwrap_or_else(|| campaign.name.clone()),
        publisher: last_text(TagId::PUBNAMELONG),
        url: last_text(TagId::SOURCEWEB),
        open_game_license: values(TagId::ISOGL).next_back().and_then(Value::boolean) == Some(true),
        copyright: values(TagId::COPYRIGHT).filter_map(Value::text).map(decoded).collect(),
        text,
    };
    let has_notices = licence.open_game_license || !licence.copyright.is_empty() || !licence.text.is_empty();
    (has_notices || licence.publisher.is_some()).then_some(licence)
}
