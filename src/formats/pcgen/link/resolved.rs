//! An object's fields after all its edits.

use foldhash::{HashSet, HashSetExt};

use super::{AnyCase, LinkedFile, Object};
use crate::diagnostic::Place;
use crate::formats::pcgen::ir::bonus::Bonus;
use crate::formats::pcgen::ir::formula::Formula;
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::prerequisite::Prerequisite;
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::ir::{Clears, Field};

#[derive(Clone, Copy)]
pub(crate) struct FieldRef<'a> {
    pub file: &'a LinkedFile,
    pub field: &'a Field,
}

impl<'a> FieldRef<'a> {
    pub fn value(self) -> Option<&'a Value> {
        self.file.value(self.field)
    }

    /// What tells it from every other field of a run.
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.field).addr()
    }

    /// The whole field as it is written.
    pub fn written(self) -> &'a str {
        self.file.text(self.field.span)
    }

    pub fn place(self) -> Place {
        self.file.place(self.field.span)
    }

    /// What stands before the first bar, if the field has this tag and the tag has kinds, as in `AUTO:LANG|…`.
    pub fn subtag(self, tag: TagId) -> Option<&'a str> {
        if self.field.is(tag) { self.value()?.member("kind")?.text() } else { None }
    }

    /// The text of each name in it.
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.file.uses_in(self.field).iter().map(|used| self.file.text(used.span))
    }
}

/// The default has no object and no fields.
#[derive(Clone, Default)]
pub(crate) struct Resolved<'a> {
    pub object: Option<&'a Object<'a>>,
    /// Those that count, in order, without KEY and CATEGORY.
    pub fields: Vec<FieldRef<'a>>,
    pub types: Vec<&'a str>,
}

impl<'a> Resolved<'a> {
    pub fn new(object: &'a Object<'a>) -> Self {
        let fields = Self::fields_of(object);
        let words = fields.iter().filter(|at| at.field.is(TagId::TYPE)).flat_map(|at| at.names());
        Self { object: Some(object), types: types_after(words), fields }
    }

    /// A tag with one value keeps its last, and `.CLEAR` drops the fields of its tag that came before it.
    /// `.CLEAR.x` drops those whose whole value is `x`.
    pub fn fields_of(object: &Object<'a>) -> Vec<FieldRef<'a>> {
        let mut is_closed = [false; TagId::COUNT_OF_ALL];
        is_closed[TagId::KEY as usize] = true;
        is_closed[TagId::CATEGORY as usize] = true;
        let mut removed = HashSet::default();
        let mut counting = Vec::with_capacity(object.origin.line.fields.len() + 4);
        for at in object
            .own_lines()
            .rev()
            .chain(object.headers.iter().rev().copied())
            .flat_map(|at| at.fields().rev())
        {
            let Some(tag) = at.field.row() else { continue };
            if is_closed[tag.id as usize] || tag.id.is_prerequisite() && is_closed[TagId::PRE as usize] {
                continue;
            }
            let value = || at.file.text(at.field.value());
            if !removed.is_empty() && removed.contains(&(tag.id, value())) {
                continue;
            }
            match at.field.clears {
                Clears::Nothing => {}
                Clears::One => _ = removed.insert((tag.id, &value()[".CLEAR.".len()..])),
                Clears::All | Clears::AllThenAdds => is_closed[tag.id as usize] = true,
            }
            is_closed[tag.id as usize] |= tag.is_single;
            if at.field.clears != Clears::All {
                counting.push(at);
            }
        }
        counting.reverse();
        counting
    }

    pub fn key(&self) -> &'a str {
        self.object.map_or("", |object| object.key)
    }

    pub fn tagged(&self, tag: TagId) -> impl DoubleEndedIterator<Item = FieldRef<'a>> {
        self.fields.iter().copied().filter(move |at| at.field.is(tag))
    }

    pub fn last(&self, tag: TagId) -> Option<FieldRef<'a>> {
        self.tagged(tag).next_back()
    }

    pub fn value(&self, tag: TagId) -> Option<&'a Value> {
        self.last(tag)?.value()
    }

    pub fn text(&self, tag: TagId) -> Option<&'a str> {
        self.value(tag)?.text()
    }

    pub fn number(&self, tag: TagId) -> Option<f64> {
        self.value(tag)?.number()
    }

    pub fn flag(&self, tag: TagId) -> Option<bool> {
        self.value(tag)?.boolean()
    }

    pub fn formula(&self, tag: TagId) -> Option<&'a Formula> {
        self.value(tag)?.formula()
    }

    pub fn bonuses(&self, kind: BonusKind) -> impl Iterator<Item = (FieldRef<'a>, &'a Bonus)> {
        let all = self.tagged(TagId::BONUS).filter_map(|at| Some((at, at.value()?.bonus()?)));
        all.filter(move |(_, bonus)| bonus.kind == kind)
    }

    pub fn prerequisites(&self) -> impl Iterator<Item = (FieldRef<'a>, &'a Prerequisite)> {
        let fields = self.fields.iter().filter(|at| at.field.is_prerequisite());
        fields.filter_map(|&at| Some((at, at.value()?.prerequisite()?)))
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.types.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    pub fn has_types(&self, names: &[Name]) -> bool {
        names.iter().all(|name| self.has_type(name))
    }
}

impl<'a> Object<'a> {
    /// The same as [`Resolved::types`], without resolving its other fields.
    pub fn types(&self) -> Vec<&'a str> {
        let mut words = smallvec::SmallVec::<[&str; 16]>::new();
        for at in self.fields_tagged(TagId::TYPE) {
            if matches!(at.field.clears, Clears::All | Clears::AllThenAdds) {
                words.clear();
            }
            words.extend(at.names());
        }
        types_after(words.into_iter())
    }
}

fn types_after<'a>(mut words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    // Few objects have more.
    const USUAL_TYPES: usize = 14;
    let mut types: Vec<&str> = Vec::with_capacity(USUAL_TYPES);
    let mut seen = HashSet::with_capacity(USUAL_TYPES);
    while let Some(word) = words.next() {
        if word == "REMOVE" {
            if let Some(removed) = words.next()
                && seen.remove(&AnyCase(removed))
            {
                types.retain(|own| !own.eq_ignore_ascii_case(removed));
            }
        } else if word != "ADD" && seen.insert(AnyCase(word)) {
            types.push(word);
        }
    }
    types
}
