//! Where each object and variable is defined, and where it is named.

use foldhash::HashMap;

use crate::diagnostic::Place;
use crate::format::legacy::{Index, Standing};
use crate::formats::pcgen::ir::{File, Head};
use crate::formats::pcgen::kind::{FileKind, Role, Target};
use crate::formats::pcgen::link::{AnyCase, LineRef, Object, World};
use crate::formats::pcgen::load::Library;
use crate::formats::pcgen::value::Use;
use crate::source::Span;

/// References spell the key, which a `KEY` field may give.
fn define(object: &Object, index: &mut Index) -> usize {
    let key = |at: &LineRef| {
        Some(at.place(at.file.value_of(at.line, "KEY").filter(|&span| at.file.text(span) == object.key)?))
    };
    let place = key(&object.origin).or_else(|| object.lines.iter().rev().find_map(key));
    // A stat's key can be its `ABB`, and then its name is not what references spell.
    let standing =
        if place.is_some() || object.key == object.name { Standing::Named } else { Standing::Fixed };
    index.define(
        object.kind.noun(),
        object.key,
        place.unwrap_or_else(|| object.origin.place(object.name_span)),
        standing,
    )
}

/// The object that a name stands for, and the part of the text that is its key and not a choice.
fn resolve<'a>(world: &'a World<'a>, file: &'a File, used: &Use) -> Option<(&'a Object<'a>, Span)> {
    let kind = match used.target {
        Target::Object(kind) => kind,
        Target::ClassList => FileKind::Class,
        Target::EquipmentName => FileKind::Equipment,
        _ => return None,
    };
    let (name, scope) = (file.text(used.span), world.scope(kind, file.text(used.category)));
    let keys =
        [name].into_iter().chain(name.rmatch_indices('(').take(4).map(|(at, _)| name[..at].trim_end()));
    let mut found = keys.filter_map(|key| {
        Some((&world[world.names.get(scope, key)?.object?], Span::whole(key).shifted(used.span.start)))
    });
    found.next().filter(|(object, _)| used.target != Target::EquipmentName || object.key == object.name)
}

pub(super) fn add<'a>(world: &'a World<'a>, library: &Library, index: &mut Index) {
    for object in &world.objects {
        let symbol = define(object, index);
        for at in &object.lines {
            // A copy also holds the lines of its original, which spell another key.
            if let Head::Definition(span) = at.line.head
                && at.file.text(span) == object.key
            {
                index.mention(&at.file.source, span, symbol);
            }
        }
    }
    let is_variable = |used: &&Use| {
        matches!(used.target, Target::Variable | Target::EquipmentVariable | Target::DeclaredVariable)
    };
    let mut variables = HashMap::default();
    for (file, used) in world
        .files
        .iter()
        .flat_map(|(_, file)| file.uses.iter().filter(is_variable).map(move |used| (file, used)))
    {
        if used.role == Role::Declares {
            let (name, place) = (file.text(used.span), Place::new(&file.source, used.span));
            // Texts and `var("…")` can name a variable too, and are not followed.
            variables
                .entry(AnyCase(name))
                .or_insert_with(|| index.define("variable", name, place, Standing::Fixed));
        }
    }
    for (listed, file) in &world.files {
        for line in &file.lines {
            let (Head::Mod(address) | Head::Copy(address, _) | Head::Forget(address)) = line.head else {
                continue;
            };
            let scope = world.scope(file.kind, address.category.map_or("", |span| file.text(span)));
            if let Some(id) = world.names.get(scope, file.text(address.key)).and_then(|known| known.object) {
                let symbol = define(&world[id], index);
                index.mention(&file.source, address.key, symbol);
            }
        }
        for used in &file.uses {
            if let Some((object, span)) = resolve(world, file, used) {
                let symbol = define(object, index);
                index.mention(&file.source, span, symbol);
            } else if let Some(&symbol) =
                variables.get(&AnyCase(file.text(used.span))).filter(|_| is_variable(&used))
            {
                index.mention(&file.source, used.span, symbol);
            }
        }
        for entry in library.campaign(&listed.path).iter().flat_map(|campaign| &campaign.entries) {
            entry
                .path
                .iter()
                .for_each(|path| index.mention_file(&file.source, entry.span, path, library.job));
        }
    }
}
