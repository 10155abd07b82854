//! Definitions, copies, mods and forgets.

use std::sync::Arc;

use foldhash::HashSet;
use smallvec::smallvec;

use super::super::ir::{Address, File, Head};
use super::super::kind::{Context, FileKind, Target};
use super::super::load::Listed;
use super::super::tags::date_of;
use super::{AnyCase, Event, LineRef, MAX_COPY_CHAIN, Object, ObjectId, Scope, World};
use crate::source::Span;

/// A line that defines or edits an object, with the lines that continue it.
struct Block<'a> {
    listed: &'a Listed,
    header: Option<LineRef<'a>>,
    date: Option<i32>,
    lines: smallvec::SmallVec<[LineRef<'a>; 1]>,
}

impl<'a> Block<'a> {
    fn first(&self) -> LineRef<'a> {
        self.lines[0]
    }

    /// The last value of a tag on the lines that are the object's own, as opposed to its levels or steps.
    fn value_of(&self, tag: &str) -> Option<&'a str> {
        let mut own = self.lines.iter().rev().filter(|at| !at.line.head.is_subordinate());
        own.find_map(|at| Some(at.file.text(at.file.value_of(at.line, tag)?)))
    }

    fn key(&self) -> Option<&'a str> {
        let has_short_key = matches!(self.listed.kind, FileKind::Stat | FileKind::Size | FileKind::Alignment);
        self.value_of("KEY").or_else(|| self.value_of("ABB").filter(|_| has_short_key))
    }
}

fn blocks<'a>(listed: &'a Listed, file: &'a Arc<File>, all: &mut Vec<Block<'a>>) {
    let (first_block, mut header, mut date) =
        (all.len(), None, listed.campaign().and_then(|campaign| campaign.date));
    for line in &file.lines {
        let (at, open) = (LineRef { file, line }, all[first_block..].last_mut());
        let continues = |open: &Block<'a>, name: Span| match open.first().line.head {
            Head::Definition(first) => {
                file.kind == FileKind::Class && open.key().unwrap_or(file.text(first)) == file.text(name)
            }
            _ => false,
        };
        match (line.head, open) {
            (Head::Fields, _) if line.context == Context::Source => {
                header = Some(at).filter(|_| file.value_of(line, "REGION").is_none());
                date = file
                    .value_of(line, "SOURCEDATE")
                    .and_then(|written| date_of(file.text(written)))
                    .or(date);
            }
            (head, Some(open)) if head.is_subordinate() => open.lines.push(at),
            (Head::Definition(name), Some(open)) if continues(open, name) => open.lines.push(at),
            (Head::Definition(_) | Head::Mod(_) | Head::Copy(..) | Head::Forget(_), _) => {
                all.push(Block { listed, header, date, lines: smallvec![at] })
            }
            _ => {}
        }
    }
}

/// What the filters did, within one kind.
#[derive(Default)]
struct Filtering<'a> {
    /// Keys that may be missing without a complaint: filtered out, or the name of a failed copy.
    excused: HashSet<AnyCase<'a>>,
    matched: HashSet<(*const Listed, usize)>,
}

impl<'a> World<'a> {
    /// `files` are all of one kind.
    pub(super) fn load_objects(&mut self, files: &[(&'a Listed, &'a Arc<File>)]) {
        let mut all = Vec::with_capacity(files.iter().map(|(_, file)| file.lines.len()).sum());
        files.iter().for_each(|(listed, file)| blocks(listed, file, &mut all));
        let mut filtering = Filtering::default();
        let mut edits = Vec::new();
        for block in all {
            match block.first().line.head {
                Head::Definition(name) => self.define(block, name, None, &mut filtering),
                _ => edits.push(block),
            }
        }
        edits.sort_by_key(|block| match block.first().line.head {
            Head::Copy(..) => 0,
            Head::Mod(_) => 1,
            _ => 2,
        });
        // Campaigns that are never loaded together have no order, so a copy may need one that comes later.
        let is_ready = |world: &Self, block: &Block<'a>| match block.first().line.head {
            Head::Copy(address, _) => world.addressed(block, address).is_some(),
            _ => true,
        };
        let mut waiting = Vec::new();
        for block in edits {
            if !matches!(block.first().line.head, Head::Copy(..)) {
                std::mem::take(&mut waiting).into_iter().for_each(|copy| self.edit(copy, &mut filtering));
            }
            if self.unit.is_union && !is_ready(self, &block) {
                waiting.push(block)
            } else {
                self.edit(block, &mut filtering)
            }
        }
        waiting.into_iter().for_each(|copy| self.edit(copy, &mut filtering));
        for &(listed, _) in files {
            let keys = listed
                .entry()
                .and_then(|entry| entry.filter.as_ref())
                .into_iter()
                .flat_map(|filter| filter.keys.iter().enumerate());
            let unmatched =
                keys.filter(|(index, _)| !filtering.matched.contains(&(std::ptr::from_ref(listed), *index)));
            self.events.extend(unmatched.map(|(_, (_, key))| Event::Unmatched { listed, key }));
        }
    }

    /// Whether the file's filter lets this object in. A union lets everything in.
    fn admits(&self, listed: &Listed, category: &str, key: &str, filtering: &mut Filtering) -> bool {
        let Some(filter) = listed.entry().and_then(|entry| entry.filter.as_ref()) else { return true };
        let position = filter.position(category, key);
        filtering.matched.extend(position.map(|index| (std::ptr::from_ref(listed), index)));
        self.unit.is_union || position.is_some() == filter.includes
    }

    fn define(
        &mut self,
        block: Block<'a>,
        name_span: Span,
        original: Option<ObjectId>,
        filtering: &mut Filtering<'a>,
    ) {
        let (origin, kind) = (block.first(), block.listed.kind);
        let name = origin.file.text(name_span);
        let category = match original {
            _ if kind == FileKind::Feat => super::FEAT,
            Some(original) => self[original].category,
            None if kind == FileKind::Ability => block.value_of("CATEGORY").unwrap_or(super::FEAT),
            None => "",
        };
        let key = block.key().unwrap_or(name);
        if !self.admits(block.listed, category, key, filtering) {
            filtering.excused.insert(AnyCase(key));
            return self.discard(&block.lines);
        }
        let date = block.value_of("SOURCEDATE").and_then(date_of).or(block.date);
        let lines = original.map_or(block.lines.to_vec(), |original| {
            self[original].lines.iter().chain(&block.lines).copied().collect()
        });
        let id = ObjectId(self.objects.len() as u32);
        self.objects.push(Object {
            kind: kind.of_objects(),
            category,
            key,
            name,
            origin,
            name_span,
            lines,
            header: block.header,
            listed: block.listed,
            date,
            is_alive: true,
        });
        match kind {
            FileKind::Class => self.names.declare(Scope::of(Target::ClassList), key),
            FileKind::Equipment => self.names.declare(Scope::of(Target::EquipmentName), name),
            _ => {}
        }
        if let Some(earlier) = self.names.assign(self.scope(kind, category), key, id) {
            self.settle_duplicate(earlier, id);
        }
    }

    /// The later one wins only if its date is newer, and nothing is said either way.
    fn settle_duplicate(&mut self, earlier: ObjectId, later: ObjectId) {
        let is_one_book = self[earlier].listed.campaign().map(std::ptr::from_ref)
            == self[later].listed.campaign().map(std::ptr::from_ref);
        // Conditions may keep two files of one book from ever being loaded together.
        let is_optional =
            |id: ObjectId| self[id].listed.entry().is_some_and(|entry| !entry.conditions.is_empty());
        let may_be_apart = !std::ptr::eq(self[earlier].listed, self[later].listed)
            && is_optional(earlier)
            && is_optional(later);
        if self.unit.is_union && (!is_one_book || may_be_apart) {
            return;
        }
        let is_one_line = std::ptr::eq(self[earlier].origin.line, self[later].origin.line);
        self.events.extend((!is_one_line).then_some(Event::Duplicate { earlier, later }));
        let (winner, loser) =
            if self[later].date > self[earlier].date { (later, earlier) } else { (earlier, later) };
        self.names.assign(self.scope(self[winner].kind, self[winner].category), self[winner].key, winner);
        self.objects[loser.0 as usize].is_alive = false;
        if !is_one_line {
            self.discard(&[self[loser].origin]);
        }
    }

    /// The name of a failed copy stays known, so that what follows from it is not reported again.
    fn fail_edit(
        &mut self,
        block: &Block<'a>,
        copy: Option<(Scope<'a>, &'a str)>,
        filtering: &mut Filtering<'a>,
    ) {
        if let Some((scope, key)) = copy {
            self.names.declare(scope, key);
            filtering.excused.insert(AnyCase(key));
        }
        self.discard(&block.lines);
    }

    fn discard(&mut self, lines: &[LineRef]) {
        self.discarded.extend(lines.iter().map(|at| std::ptr::from_ref(at.line).addr()));
    }

    fn addressed(&self, block: &Block<'a>, address: Address) -> Option<ObjectId> {
        let file = block.first().file;
        self.names
            .get(
                self.scope(file.kind, address.category.map_or("", |span| file.text(span))),
                file.text(address.key),
            )?
            .object
    }

    fn edit(&mut self, block: Block<'a>, filtering: &mut Filtering<'a>) {
        let at = block.first();
        let (Head::Copy(address, _) | Head::Mod(address) | Head::Forget(address)) = at.line.head else {
            return;
        };
        let (category, key) =
            (address.category.map_or("", |span| at.file.text(span)), at.file.text(address.key));
        let new_key = if let Head::Copy(_, name) = at.line.head {
            Some(block.key().unwrap_or(at.file.text(name)))
        } else {
            None
        };
        // An EXCLUDE stops a copy, but not an edit of an object from another file.
        let is_exclusion = block
            .listed
            .entry()
            .and_then(|entry| entry.filter.as_ref())
            .is_some_and(|filter| !filter.includes);
        let is_admitted = self.admits(block.listed, category, new_key.unwrap_or(key), filtering)
            || is_exclusion && new_key.is_none();
        let Some(id) = self.addressed(&block, address) else {
            if is_admitted
                && !filtering.excused.contains(&AnyCase(key))
                && !self.names.contains(self.scope(at.file.kind, category), key)
            {
                self.events.push(Event::Missed {
                    at,
                    kind: at.file.kind.of_objects(),
                    category,
                    key: address.key,
                });
            }
            filtering.excused.extend(new_key.map(AnyCase));
            let scope = self.scope(at.file.kind, category);
            return self.fail_edit(
                &block,
                new_key.filter(|_| is_admitted).map(|key| (scope, key)),
                filtering,
            );
        };
        let scope = self.scope(self[id].kind, self[id].category);
        match at.line.head {
            Head::Copy(_, name)
                if self[id].lines.iter().filter(|at| matches!(at.line.head, Head::Copy(..))).count()
                    >= MAX_COPY_CHAIN =>
            {
                self.events.push(Event::LongChain(at, name));
                self.fail_edit(&block, new_key.map(|key| (scope, key)), filtering);
            }
            Head::Copy(_, name) => self.define(block, name, Some(id), filtering),
            Head::Mod(_) if !is_admitted => self.discard(&block.lines),
            Head::Mod(_) => {
                if let Some(renamed) = block.value_of("KEY") {
                    if !self.unit.is_union {
                        self.names.remove(scope, key);
                    }
                    self.names.assign(scope, renamed, id);
                    self.objects[id.0 as usize].key = renamed;
                }
                self.objects[id.0 as usize].lines.extend(block.lines);
            }
            // In a union, other campaigns still have it.
            _ if self.unit.is_union => {
                self.objects[id.0 as usize].is_alive &= self[id].listed.campaign().map(std::ptr::from_ref)
                    != block.listed.campaign().map(std::ptr::from_ref)
            }
            _ => {
                self.objects[id.0 as usize].is_alive = false;
                self.objects[id.0 as usize].lines.push(at);
                self.names.remove(scope, key);
                filtering.excused.insert(AnyCase(key));
                self.discard(&[self[id].origin]);
            }
        }
    }
}
