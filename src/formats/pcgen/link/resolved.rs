//! An object's fields after all its edits.

use foldhash::HashSet;

use super::super::ir;
use super::{AnyCase, LineRef, Object};
use crate::diagnostic::Place;

#[derive(Clone)]
pub(crate) struct Resolved<'a> {
    pub object: &'a Object<'a>,
    /// Those that count, in order, without KEY and CATEGORY.
    pub fields: Vec<(&'a LineRef<'a>, &'a ir::Field)>,
    pub types: Vec<&'a str>,
}

impl<'a> Resolved<'a> {
    pub fn new(object: &'a Object<'a>) -> Self {
        let own = object.lines.iter().filter(|at| !at.line.head.is_subordinate());
        let untyped =
            Self { object, fields: fields_that_count(object.header.iter().chain(own)), types: Vec::new() };
        Self { types: types_after(untyped.values("TYPE")), ..untyped }
    }

    pub fn without_fields(&self) -> Self {
        Self { object: self.object, fields: Vec::new(), types: Vec::new() }
    }

    pub fn values(&self, tag: &'static str) -> impl DoubleEndedIterator<Item = &'a str> {
        self.fields
            .iter()
            .filter(move |(_, field)| field.is(tag))
            .map(|(at, field)| at.file.text(field.value()))
    }

    pub fn placed_values(&self, tag: &'static str) -> impl Iterator<Item = (&'a str, Place)> {
        let fields = self.fields.iter().filter(move |(_, field)| field.is(tag));
        fields.map(|(at, field)| (at.file.text(field.value()), at.place(field.span)))
    }

    pub fn value(&self, tag: &'static str) -> Option<&'a str> {
        self.values(tag).next_back()
    }

    pub fn number(&self, tag: &'static str) -> Option<f64> {
        self.value(tag)?.parse().ok()
    }

    pub fn flag(&self, tag: &'static str) -> Option<bool> {
        Some(self.value(tag)?.starts_with(['Y', 'y']))
    }

    /// Each as the whole field.
    pub fn prerequisites(&self) -> impl Iterator<Item = &'a str> {
        let tests =
            self.fields.iter().filter(|(_, field)| field.tag.is_some_and(|tag| tag.is_prerequisite()));
        tests.map(|(at, field)| at.file.text(field.span))
    }

    /// Whether it has every type in a list such as `Weapon.Melee`.
    pub fn has_type(&self, list: &str) -> bool {
        list.split('.').all(|name| self.types.iter().any(|own| own.eq_ignore_ascii_case(name)))
    }
}

/// A tag with one value keeps its last, and `.CLEAR` drops the fields of its tag that came before it.
/// `.CLEAR.x` drops those whose whole value is `x`.
fn fields_that_count<'a>(
    lines: impl Iterator<Item = &'a LineRef<'a>>,
) -> Vec<(&'a LineRef<'a>, &'a ir::Field)> {
    let all: Vec<_> =
        lines.flat_map(|at| at.file.fields(at.line).iter().map(move |field| (at, field))).collect();
    let (mut closed, mut counting) = (HashSet::from_iter(["KEY", "CATEGORY"]), Vec::new());
    let mut removed = HashSet::default();
    for (at, field) in all.into_iter().rev() {
        let Some(tag) = field
            .tag
            .filter(|tag| !(closed.contains(tag.name) || tag.is_prerequisite() && closed.contains("PRE")))
        else {
            continue;
        };
        let value = at.file.text(field.value());
        if removed.contains(&(tag.name, value)) {
            continue;
        }
        removed.extend(value.strip_prefix(".CLEAR.").map(|earlier| (tag.name, earlier)));
        let clears = matches!(value.split(['|', ',']).next(), Some(".CLEAR" | ".CLEARALL"))
            || tag.name == "TYPE" && value.starts_with(".CLEAR.");
        if tag.is_single || clears {
            closed.insert(tag.name);
        }
        if !matches!(value, ".CLEAR" | ".CLEARALL") {
            counting.push((at, field));
        }
    }
    counting.reverse();
    counting
}

fn types_after<'a>(values: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut types: Vec<&str> = Vec::new();
    let mut words = values.flat_map(|value| value.trim_start_matches(".CLEAR.").split('.'));
    let mut seen = HashSet::default();
    while let Some(word) = words.next() {
        match word {
            "ADD" => {}
            "REMOVE" => words
                .next()
                .filter(|word| seen.remove(&AnyCase(word)))
                .into_iter()
                .for_each(|removed| types.retain(|own| !own.eq_ignore_ascii_case(removed))),
            _ => types.extend(seen.insert(AnyCase(word)).then_some(word)),
        }
    }
    types
}
