//! Whether a rebuilt file still has its entities after linking. Reading lines back cannot show that, since what a
//! line means depends on those before it.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::diagnostic::Quoted;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::{File, Head};
use crate::formats::pcgen::link::{LinkedFile, World};
use crate::formats::pcgen::load::{Listed, Unit};
use crate::ir::{Fragment, RebuildError, Text};

/// An entity, and the lines that were written for it.
pub(super) struct Written<'a> {
    pub json: Fragment<'a>,
    pub key: Text,
    pub category: Text,
    pub lines: Range<usize>,
}

pub(super) fn check(file: File, entities: &[Written]) -> Result<(), RebuildError> {
    let (unit, file) = (Unit::default(), Arc::new(file));
    let listed = Listed { path: file.source.path.clone(), kind: file.kind, by: None };
    let files = [LinkedFile::new(listed, Arc::clone(&file), true)];
    let world = World::new(&unit, &files);
    let by_line =
        HashMap::from_iter(world.objects.iter().map(|object| (object.origin.line.address(), object)));
    // Whether an edit among the file's other lines applies depends on the campaign's filters, which are not at hand.
    let edits = world.edits.iter().filter(|(at, _)| !matches!(at.line.head, Head::Copy(..)));
    let edited = HashSet::from_iter(edits.map(|&(_, id)| id));
    // From the last, so that an entity which is merged is blamed, and not the one that takes it in.
    for entity in entities.iter().rev() {
        let object = file.lines.get(entity.lines.start).and_then(|line| by_line.get(&line.address()));
        let fault = match object {
            None => "would be read as part of the object before it".to_owned(),
            Some(object) if edited.contains(&object.id) => continue,
            Some(object) if object.key != &*entity.key => {
                format!("would have the key {}", Quoted(object.key))
            }
            Some(object) if file.kind == FileKind::Ability && object.category != &*entity.category => {
                format!("would have the category {}", Quoted(object.category))
            }
            Some(object) if !object.is_alive => "would be dropped for another object with its key".to_owned(),
            Some(object) if object.lines.len() != entity.lines.len() => {
                "would gain or lose lines, which would be read as another object's".to_owned()
            }
            Some(_) => continue,
        };
        return Err(entity.json.error(format!("the format cannot hold it: {} {fault}", Quoted(&entity.key))));
    }
    Ok(())
}
