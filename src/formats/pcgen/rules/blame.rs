//! Where to report a fault of a whole object, whose lines may lie in several books.

use crate::diagnostic::Place;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::tags::removed::Removal;
use crate::formats::pcgen::link::{FieldRef, Object, World};

/// The objects that an asked file defines or edits.
pub(super) fn asked_objects<'a>(world: &'a World<'a>) -> impl Iterator<Item = &'a Object<'a>> {
    world.objects.iter().filter(|object| object.is_alive && object.is_asked)
}

/// The last of these tags that an asked file gives it, or else its name. `None` if the fault is another book's.
pub(super) fn blame(object: &Object, tags: &[TagId]) -> Option<Place> {
    for at in object.own_lines().rev().filter(|at| at.file.is_asked) {
        if let Some(field) = at.fields().rfind(|at| at.field.tag.is_some_and(|tag| tags.contains(&tag))) {
            return Some(field.place());
        }
    }
    object.origin.file.is_asked.then(|| object.place())
}

/// Whether PCGen drops one of its fields. That is reported already, and may be why a tag seems to be missing.
pub(super) fn has_dropped_field(object: &Object) -> bool {
    // What a removed form meant is known, and only an old kind of choice stands for a tag that others depend on.
    let is_old_form = |at: &FieldRef| {
        !at.written().starts_with("CHOOSE:") && Removal::of(at.written(), at.field.context).is_some()
    };
    object.own_lines().flat_map(|at| at.fields()).any(|at| at.field.tag.is_none() && !is_old_form(&at))
}

/// Where to report what is wrong with the data set as a whole.
pub(super) fn heading(world: &World) -> Option<Place> {
    let campaign = world.unit.chosen.last()?;
    Some(Place::new(&campaign.file.source, campaign.heading()))
}
