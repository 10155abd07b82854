//! The compendium: loaded objects as the books print them.

mod book;
mod characters;
mod conditions;
mod entry;
mod equipment;
mod following;
mod growth;
pub(super) mod licences;
mod phrase;
mod spells;
mod terms;
mod text;
mod tracing;

use std::path::Path;

use foldhash::HashSet;
use rayon::prelude::*;

use crate::diagnostic::{Quoted, counted};
use crate::format::compendium::{Compendium, Inclusion};
use crate::formats::pcgen::link::{Object, World};
use book::Book;
use entry::Writer;

pub(super) fn fill<'a>(worlds: &'a [World<'a>], root: &Path, compendium: &mut Compendium) {
    let worlds =
        Vec::from_iter(worlds.iter().filter(|world| world.objects.iter().any(|object| object.is_asked)));
    let modes = HashSet::from_iter(worlds.iter().filter_map(|world| book::mode_name(world)));
    let mut written = HashSet::default();
    for world in worlds {
        let book = Book::new(world, root, modes.len() > 1);
        let mut waiting = book.own_entries();
        let mut included = Vec::new();
        // Each round adds the entries that those of the last one refer to, so that every id can be looked up.
        while !waiting.is_empty() {
            waiting.retain(|(object, _)| written.insert(book.id(object)));
            included.extend(waiting.iter().map(|&(object, _)| object));
            let entries: Vec<_> = waiting
                .par_iter()
                .filter_map(|&(object, why)| Writer::new(&book, object).write(why))
                .collect();
            waiting.clear();
            for entry in entries {
                compendium.add(entry.head, entry.details);
                waiting.extend(entry.referenced.iter().map(|&id| {
                    let object = &world[id];
                    (object, book::inclusion(object).unwrap_or(Inclusion::Referenced))
                }));
            }
        }
        compendium.licences.extend(licences::of(world, &included));
    }
}

/// Says that the objects of other books are no entities, although the checked files change them.
pub(super) fn omission(worlds: &[World]) -> Option<String> {
    let checked = HashSet::from_iter(worlds.iter().flat_map(|world| &world.unit.asked));
    let is_left_out = |object: &&Object| {
        object.is_alive && object.is_asked && !checked.contains(&object.origin.file.source.path)
    };
    let left_out = Vec::from_iter(worlds.iter().flat_map(|world| &world.objects).filter(is_left_out));
    let first = left_out.first()?;
    Some(format!(
        "this leaves out {} that other books define and these files modify, such as the {} {} in {}; name those \
         books too, or use `--to compendium`",
        counted(left_out.len(), "object"),
        first.kind.noun(),
        Quoted(first.key),
        Quoted(
            first.listed().campaign().map_or(first.origin.file.source.file_name(), |campaign| &campaign.name)
        ),
    ))
}
