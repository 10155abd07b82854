//! For each kind of object: all definitions, then copies, then mods, then forgets.

use std::sync::Arc;

use foldhash::HashSet;
use smallvec::{SmallVec, smallvec};

use super::{
    AnyCase, Event, FEAT, FieldRef, LineRef, LinkedFile, MAX_COPY_CHAIN, Object, ObjectId, Obstacle,
    Resolved, Scope, World,
};
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::ir::tags::{TagId, date_of};
use crate::formats::pcgen::ir::{Address, Clears, Head};
use crate::formats::pcgen::load::Listed;
use crate::source::Span;

/// A line that defines or edits an object, with the lines that continue it.
struct Block<'a> {
    headers: Arc<[LineRef<'a>]>,
    date: Option<i32>,
    lines: SmallVec<[LineRef<'a>; 1]>,
}

impl<'a> Block<'a> {
    fn first(&self) -> LineRef<'a> {
        self.lines[0]
    }

    /// The last such field on the lines that are the object's own, as opposed to its levels or steps.
    fn field(&self, tag: TagId) -> Option<FieldRef<'a>> {
        let mut own = self.lines.iter().rev().filter(|at| !at.line.head.is_subordinate());
        own.find_map(|at| at.fields().rfind(|at| at.field.is(tag)))
    }

    fn value_of(&self, tag: TagId) -> Option<&'a str> {
        self.field(tag).map(|at| at.file.text(at.field.value()))
    }

    /// Where its key is written, if `name` is where its name is.
    fn key_span(&self, name: Span) -> Span {
        let has_short_key =
            matches!(self.first().file.kind, FileKind::Stat | FileKind::Size | FileKind::Alignment);
        let field = self.field(TagId::KEY).or_else(|| has_short_key.then(|| self.field(TagId::ABB))?);
        field.map_or(name, |at| at.field.value())
    }

    /// Repeating `CLASS:` with the key of the open class continues it.
    fn is_continued_by(&self, name: Span) -> bool {
        let LineRef { file, line } = self.first();
        match line.head {
            Head::Definition(own) if file.kind == FileKind::Class => {
                file.text(self.key_span(own)) == file.text(name)
            }
            _ => false,
        }
    }
}

fn blocks(file: &LinkedFile) -> Vec<Block<'_>> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut headers: Arc<[LineRef]> = Arc::default();
    // The PCC's own date is never given to its objects.
    let mut date = None;
    for line in &file.lines {
        let at = LineRef { file, line };
        match (line.head, blocks.last_mut()) {
            (Head::Fields, _) if line.context == Context::Source => {
                if file.value_of(line, TagId::REGION).is_some() {
                    (headers, date) = (Arc::default(), None);
                } else {
                    headers = with_header(&headers, at);
                }
                if let Some(written) = file.value_of(line, TagId::SOURCEDATE) {
                    date = date_of(file.text(written));
                }
            }
            (head, Some(open)) if head.is_subordinate() => open.lines.push(at),
            (Head::Definition(name), Some(open)) if open.is_continued_by(name) => open.lines.push(at),
            (Head::Definition(_) | Head::Mod(_) | Head::Copy(..) | Head::Forget(_), _) => {
                blocks.push(Block { headers: Arc::clone(&headers), date, lines: smallvec![at] });
            }
            _ => {}
        }
    }
    blocks
}

/// SOURCE lines add up. One whose every tag has been given again is left out, which keeps the list short.
fn with_header<'a>(earlier: &[LineRef<'a>], new: LineRef<'a>) -> Arc<[LineRef<'a>]> {
    let mut given = HashSet::default();
    let mut headers = Vec::new();
    for &at in [new].iter().chain(earlier.iter().rev()) {
        let known = given.len();
        given.extend(at.fields().filter_map(|at| at.field.tag));
        if given.len() > known {
            headers.push(at);
        }
    }
    headers.reverse();
    headers.into()
}

/// What the filters did, within one kind.
#[derive(Default)]
struct Filtering<'a> {
    /// Keys that may be missing without a complaint: filtered out, or the name of a failed copy.
    excused: HashSet<AnyCase<'a>>,
    /// Each with the position of a key in its filter.
    matched: HashSet<(*const Listed, usize)>,
}

impl<'a> World<'a> {
    /// `files` are all of one kind.
    pub(super) fn load_objects(&mut self, files: &'a [LinkedFile]) {
        let mut filtering = Filtering::default();
        let (mut copies, mut mods, mut forgets) = (Vec::new(), Vec::new(), Vec::new());
        for block in files.iter().flat_map(blocks) {
            match block.first().line.head {
                Head::Definition(name) => self.define(block, name, None, &mut filtering),
                Head::Copy(..) => copies.push(block),
                Head::Mod(_) => mods.push(block),
                _ => forgets.push(block),
            }
        }
        // Campaigns that are never loaded together have no order, so a copy may need one that comes later.
        let mut waiting = Vec::new();
        for copy in copies {
            if self.unit.is_union && self.addressed(copy.first()).is_none() {
                waiting.push(copy);
            } else {
                self.edit(copy, &mut filtering);
            }
        }
        for block in waiting.into_iter().chain(mods).chain(forgets) {
            self.edit(block, &mut filtering);
        }
        for LinkedFile { listed, .. } in files {
            let Some(filter) = listed.filter() else { continue };
            for (index, (_, key)) in filter.keys.iter().enumerate() {
                if !filtering.matched.contains(&(std::ptr::from_ref(listed), index)) {
                    self.events.push(Event::Unmatched { listed, key });
                }
            }
        }
    }

    /// Whether the file's filter lets this object in. A union lets everything in.
    fn admits(&self, listed: &Listed, category: &str, key: &str, filtering: &mut Filtering) -> bool {
        let Some(filter) = listed.filter() else { return true };
        let position = filter.position(category, key);
        if let Some(index) = position {
            filtering.matched.insert((std::ptr::from_ref(listed), index));
        }
        self.unit.is_union || position.is_some() == filter.includes
    }

    fn define(
        &mut self,
        block: Block<'a>,
        name_span: Span,
        original: Option<ObjectId>,
        filtering: &mut Filtering<'a>,
    ) {
        let origin = block.first();
        let kind = origin.file.kind;
        let (name, key) = (origin.file.text(name_span), origin.file.text(block.key_span(name_span)));
        let category = match original {
            _ if kind == FileKind::Feat => FEAT,
            Some(original) => self[original].category,
            None if kind == FileKind::Ability => block.value_of(TagId::CATEGORY).unwrap_or(FEAT),
            None => "",
        };
        if !self.admits(&origin.file.listed, category, key, filtering) {
            filtering.excused.insert(AnyCase(key));
            return self.discard(&block.lines);
        }
        let mut lines = original.map_or(Vec::new(), |original| self[original].lines.clone());
        lines.reserve_exact(block.lines.len());
        lines.extend(&block.lines);
        let id = ObjectId(self.objects.len() as u32);
        let (symbol, earlier) = self.symbols.assign(self.scope(kind, category), key, id);
        self.objects.push(Object {
            id,
            kind: kind.of_objects(),
            category,
            key,
            name,
            symbol,
            origin,
            name_span,
            lines,
            date: block.value_of(TagId::SOURCEDATE).and_then(date_of).or(block.date),
            headers: block.headers,
            is_alive: true,
            is_asked: origin.file.is_asked,
            rare_tags: original
                .map(|original| self[original].rare_tags)
                .unwrap_or_default()
                .with(&block.lines),
        });
        self.assign_other_names(id);
        if let Some(earlier) = earlier {
            self.settle_duplicate(earlier, id);
        }
    }

    /// A class also names its lists, and prerequisites know equipment by its display name.
    fn assign_other_names(&mut self, id: ObjectId) {
        let Object { kind, key, name, .. } = self[id];
        if kind == FileKind::Class {
            self.symbols.assign(Scope::of(Namespace::ClassList), key, id);
        } else if kind == FileKind::Equipment {
            self.symbols.assign(Scope::of(Namespace::EquipmentName), name, id);
        }
    }

    /// The later one wins only if its date is newer, and nothing is said either way.
    fn settle_duplicate(&mut self, earlier: ObjectId, later: ObjectId) {
        let (first, second) = (self[earlier].listed(), self[later].listed());
        // Conditions may keep two files of one book from ever being loaded together.
        let may_be_apart = !std::ptr::eq(first, second) && first.is_conditional() && second.is_conditional();
        if self.unit.is_union && (!first.has_campaign_of(second) || may_be_apart) {
            self.contested.insert(self[later].symbol);
            return;
        }
        let is_clash = match self[later].kind {
            FileKind::Equipment => self[earlier].name != self[later].name,
            FileKind::Language => self[earlier].key != self[later].key,
            _ => false,
        };
        let later_wins = !is_clash && self[later].date > self[earlier].date;
        let (winner, loser) = if later_wins { (later, earlier) } else { (earlier, later) };
        self.symbols.assign(self.scope(self[winner].kind, self[winner].category), self[winner].key, winner);
        if AnyCase(self[winner].name) == AnyCase(self[loser].name) || self[winner].kind == FileKind::Class {
            self.assign_other_names(winner);
        }
        self.objects[loser.0 as usize].is_alive = false;
        if !std::ptr::eq(self[earlier].origin.line, self[later].origin.line) {
            self.events.push(if is_clash {
                Event::Clash { earlier, later }
            } else {
                Event::Duplicate { earlier, later }
            });
            let Object { origin, lines, .. } = &self[loser];
            let own: Vec<_> =
                lines.iter().copied().skip_while(|at| !std::ptr::eq(at.line, origin.line)).collect();
            self.discard(&own);
        }
    }

    fn discard(&mut self, lines: &[LineRef]) {
        self.discarded.extend(lines.iter().map(|at| at.line.address()));
    }

    /// The object that a line edits, as PCGen reads the line.
    fn address_of(at: LineRef<'a>) -> Option<Address> {
        let mut address = at.line.head.address()?;
        // `CLASS:` and `STARTPACK:` have been cut off already.
        if matches!(at.line.head, Head::Mod(_))
            && at.file.kind.name_prefix().is_empty()
            && address.category.is_none()
            && let Some(colon @ 1..) = at.file.text(address.key).find(':')
        {
            address.key.start += colon as u32 + 1;
        }
        Some(address)
    }

    fn object_at(&self, file: &'a LinkedFile, Address { category, key }: Address) -> Option<ObjectId> {
        let scope = self.scope(file.kind, category.map_or("", |span| file.text(span)));
        self.symbols.object(scope, file.text(key))
    }

    fn addressed(&self, at: LineRef<'a>) -> Option<ObjectId> {
        self.object_at(at.file, Self::address_of(at)?)
    }

    /// Why an edit of an object that exists does not reach it.
    fn obstacle(&self, at: LineRef<'a>) -> Option<Obstacle> {
        let (file, written) = (at.file, at.line.head.address()?);
        let is_included = !self.unit.is_union && file.listed.filter().is_some_and(|filter| filter.includes);
        let obstacle = match at.line.head {
            Head::Mod(_)
                if file.kind.name_prefix().is_empty()
                    && file.text(written.key).contains(':')
                    && (written.category.is_some() || self.addressed(at).is_none()) =>
            {
                Obstacle::Colon
            }
            Head::Mod(_) if file.kind == FileKind::Ability && is_included => Obstacle::Inclusion,
            Head::Forget(_) if file.kind == FileKind::Kit && written.key.start > at.line.span.start => {
                Obstacle::KitPrefix
            }
            _ => return None,
        };
        self.object_at(file, written).map(|_| obstacle)
    }

    fn edit(&mut self, block: Block<'a>, filtering: &mut Filtering<'a>) {
        let at = block.first();
        let Some(address) = Self::address_of(at) else { return };
        let category = address.category.map_or("", |span| at.file.text(span));
        let (key, scope) = (at.file.text(address.key), self.scope(at.file.kind, category));
        let new_key = match at.line.head {
            Head::Copy(_, name) => Some(block.key_span(name)),
            _ => None,
        };
        // An EXCLUDE stops a copy, but not an edit of an object from another file.
        let is_exclusion = at.file.listed.filter().is_some_and(|filter| !filter.includes);
        let is_admitted =
            self.admits(&at.file.listed, category, at.file.text(new_key.unwrap_or(address.key)), filtering)
                || is_exclusion && new_key.is_none();
        if let Some(obstacle) = self.obstacle(at) {
            if is_admitted {
                self.events.push(Event::Unreachable(at, obstacle));
            }
            return self.discard(&block.lines);
        }
        let Some(id) = self.addressed(at) else {
            // PCGen remembers what it has filtered out by the bare key, which an ability's edit never matches.
            let is_excused = filtering.excused.contains(&AnyCase(key))
                && match at.line.head {
                    Head::Copy(..) => false,
                    Head::Mod(_) => at.file.kind != FileKind::Ability,
                    _ => true,
                };
            let is_skipped = matches!(at.line.head, Head::Mod(_))
                && at.file.kind == FileKind::Ability
                && !self.unit.is_union
                && at.file.listed.filter().is_some_and(|filter| filter.includes);
            if is_admitted && !is_excused && !is_skipped && !self.symbols.contains(scope, key) {
                self.events.push(Event::Missed {
                    at,
                    kind: at.file.kind.of_objects(),
                    category,
                    key: address.key,
                });
            }
            if let Some(new_key) = new_key {
                self.fail_copy(at, new_key, is_admitted.then_some(scope), filtering);
            }
            return self.discard(&block.lines);
        };
        self.edits.push((at, id));
        let copies = || self[id].lines.iter().filter(|at| matches!(at.line.head, Head::Copy(..))).count();
        match at.line.head {
            Head::Copy(_, name) if copies() >= MAX_COPY_CHAIN => {
                self.events.push(Event::LongChain(at, name));
                self.fail_copy(at, block.key_span(name), Some(scope), filtering);
                self.discard(&block.lines);
            }
            Head::Copy(_, name) => self.define(block, name, Some(id), filtering),
            Head::Mod(_) if is_admitted => self.modify(id, block, scope, address.key),
            Head::Mod(_) => self.discard(&block.lines),
            _ => self.forget(id, at, scope, address.key, filtering),
        }
    }

    /// The name of a failed copy stays known, so that what follows from it is not reported again.
    fn fail_copy(
        &mut self,
        at: LineRef<'a>,
        key: Span,
        scope: Option<Scope<'a>>,
        filtering: &mut Filtering<'a>,
    ) {
        filtering.excused.insert(AnyCase(at.file.text(key)));
        if let Some(scope) = scope {
            self.symbols.declare(scope, at.file, key);
        }
    }

    fn modify(&mut self, id: ObjectId, block: Block<'a>, scope: Scope<'a>, key: Span) {
        if let Some(new_key) = block.value_of(TagId::KEY) {
            // In a union, other campaigns still know it by its old key.
            if !self.unit.is_union {
                self.remove_key(block.first(), scope, key);
            }
            let (symbol, _) = self.symbols.assign(scope, new_key, id);
            let object = &mut self.objects[id.0 as usize];
            (object.key, object.symbol) = (new_key, symbol);
        }
        let object = &mut self.objects[id.0 as usize];
        object.is_asked |= block.first().file.is_asked;
        object.rare_tags = object.rare_tags.with(&block.lines);
        object.lines.extend(block.lines);
    }

    fn forget(
        &mut self,
        id: ObjectId,
        at: LineRef<'a>,
        scope: Scope<'a>,
        key: Span,
        filtering: &mut Filtering<'a>,
    ) {
        let object = &mut self.objects[id.0 as usize];
        // In a union, other campaigns still have it.
        if self.unit.is_union {
            object.is_alive &= !object.listed().has_campaign_of(&at.file.listed);
            return;
        }
        object.is_alive = false;
        object.lines.push(at);
        self.remove_key(at, scope, key);
        filtering.excused.insert(AnyCase(at.file.text(key)));
        self.discard(&[self[id].origin]);
    }

    fn remove_key(&mut self, at: LineRef<'a>, scope: Scope<'a>, key: Span) {
        self.symbols.remove(scope, at.file.text(key));
        self.events.push(Event::Removed { at, scope, key });
    }

    /// A copy keeps what is later cleared from its original, and the other way round.
    pub(super) fn note_cleared_fields(&mut self) {
        let (mut copied, mut clearing) = (HashSet::default(), HashSet::default());
        for &(at, id) in &self.edits {
            match at.line.head {
                Head::Copy(..) => _ = copied.insert(id),
                _ if at.fields().any(|at| at.field.clears != Clears::Nothing) => _ = clearing.insert(id),
                _ => {}
            }
        }
        let mut cleared = HashSet::default();
        for &id in clearing.difference(&copied) {
            let object = &self[id];
            let address = |at: FieldRef| std::ptr::from_ref(at.field).addr();
            let counting: HashSet<usize> = Resolved::fields_of(object).into_iter().map(address).collect();
            let own = object.own_lines().skip_while(|at| !std::ptr::eq(at.line, object.origin.line));
            for at in own.flat_map(|at| at.fields()) {
                if !at.field.is(TagId::CATEGORY) && !counting.contains(&address(at)) {
                    cleared.insert(address(at));
                }
            }
        }
        self.cleared = cleared;
    }
}
