//! Every tag, described once. These tables drive checking, typed JSON, rebuilding and the tag reference.

/// A key of this kind, or a group of them by type.
macro_rules! reference {
    ($kind:expr) => {
        OneOf(&[
            Prefixed("TYPE.", "type", &List(DOTS, &Name(Target::Type($kind), Role::Requires))),
            Prefixed("TYPE=", "type", &List(DOTS, &Name(Target::Type($kind), Role::Requires))),
            When(|text| text.starts_with("!TYPE"), &Refused("a negated type is allowed only in a CHOOSE")),
            key($kind),
        ])
    };
}

/// That, or `ALL`, or the forms of `.CLEAR`.
macro_rules! clearable {
    ($kind:expr) => {
        OneOf(&[
            CLEAR_FIRST,
            Prefixed(".CLEAR.", "clear", &OneOf(&[Words(&["ALL"]), reference!($kind)])),
            ALL,
            reference!($kind),
        ])
    };
}

mod bonus;
mod campaign;
mod character;
pub(super) mod checks;
mod choose;
mod class;
mod common;
mod equipment;
mod eqvar;
mod global;
mod kit;
mod prerequisites;
pub(super) mod shape;

use std::sync::LazyLock;

use foldhash::HashMap;
use smallvec::SmallVec;

pub(super) use checks::date_of;
use shape::Shape;

use super::kind::{Context, Contexts};
use crate::format::Term;

/// What the table files build their rows from.
mod vocabulary {
    pub(super) use super::super::kind::{Context as In, Contexts, FileKind as Kind, Role, Target};
    pub(super) use super::common::*;
    pub(super) use super::shape::Cut::{Last, Loose, Plain};
    pub(super) use super::shape::Member::{Groups, Many, Maybe, MaybeRest, One, Prerequisites, Rest, Spare};
    pub(super) use super::shape::Shape::*;
    pub(super) use super::shape::{
        BALANCED_BARS, BALANCED_COMMAS, BARS, COMMAS, DOTS, EQUALS, INTEGER, NUMBER,
    };
    pub(super) use super::shape::{Member, Shape, Subtag, at_least, key, sub, tested};
    pub(super) use super::{Tag, checks, many, one};
}

#[derive(Debug)]
pub(crate) struct Tag {
    pub name: &'static str,
    pub contexts: Contexts,
    pub shape: Shape,
    /// A second use on the same object replaces the first.
    pub is_single: bool,
    /// Free text, in which something that looks like a tag is usually not one.
    pub is_prose: bool,
    pub description: &'static str,
}

const fn one(name: &'static str, contexts: Contexts, shape: Shape, description: &'static str) -> Tag {
    Tag { name, contexts, shape, is_single: true, is_prose: false, description }
}

const fn many(name: &'static str, contexts: Contexts, shape: Shape, description: &'static str) -> Tag {
    Tag { is_single: false, ..one(name, contexts, shape, description) }
}

impl Tag {
    const fn prose(self) -> Self {
        Self { is_prose: true, ..self }
    }

    pub fn is_prerequisite(&self) -> bool {
        self.contexts == prerequisites::TESTED
    }
}

/// A kind's own tag hides a global one of the same name, so those come last.
const TABLES: &[&[Tag]] = &[
    character::TAGS,
    class::TAGS,
    equipment::TAGS,
    kit::TAGS,
    campaign::TAGS,
    global::TAGS,
    prerequisites::TAGS,
];

static BY_NAME: LazyLock<HashMap<Box<str>, SmallVec<[&'static Tag; 2]>>> = LazyLock::new(|| {
    let mut by_name: HashMap<Box<str>, SmallVec<_>> = HashMap::default();
    for tag in TABLES.iter().copied().flatten() {
        let comparisons = if tag.is_prerequisite() { prerequisites::comparisons(tag.name) } else { &[""] };
        for name in comparisons.iter().map(|comparison| format!("{}{comparison}", tag.name)) {
            if tag.is_prerequisite() {
                by_name.entry(format!("!{name}").into()).or_default().push(tag);
            }
            by_name.entry(name.into()).or_default().push(tag);
        }
    }
    by_name
});

/// Every meaning of a name, in any context.
pub(super) fn named(name: &str) -> &'static [&'static Tag] {
    BY_NAME.get(name).map_or(&[], |tags| tags)
}

pub(super) fn find(name: &str, context: Context) -> Option<&'static Tag> {
    named(name).iter().copied().find(|tag| tag.contexts.contains(context))
}

/// Inside another value a prerequisite may be written in any letter case.
pub(super) fn prerequisite(name: &str) -> Option<&'static Tag> {
    let find = |name: &str| named(name).iter().copied().find(|tag| tag.is_prerequisite());
    find(name).or_else(|| find(&name.to_ascii_uppercase()))
}

pub(super) fn names_in(context: Context) -> impl Iterator<Item = &'static str> {
    static SORTED: LazyLock<Vec<(&str, &[&Tag])>> = LazyLock::new(|| {
        let mut all: Vec<_> = BY_NAME.iter().map(|(name, tags)| (&**name, &tags[..])).collect();
        all.sort_unstable_by_key(|&(name, _)| name);
        all
    });
    SORTED
        .iter()
        .filter(move |(_, tags)| tags.iter().any(|tag| tag.contexts.contains(context)))
        .map(|&(name, _)| name)
}

pub(super) fn term(tag: &Tag) -> Term {
    let places: Vec<&str> = tag.contexts.iter().map(Context::description).collect();
    let place = if places.len() > 10 { "most objects".to_owned() } else { places.join(", ") };
    let comparison = if tag.is_prerequisite() && prerequisites::comparisons(tag.name).len() > 1 {
        "[EQ NEQ GT GTEQ LT LTEQ]"
    } else {
        ""
    };
    let advice = if let Shape::Deprecated(advice, _) = tag.shape {
        format!(". Deprecated: {advice}")
    } else {
        String::new()
    };
    Term {
        syntax: format!("{}{comparison}:{}", tag.name, tag.shape.outline()),
        place,
        meaning: format!("{}{advice}", tag.description),
    }
}

pub(super) fn glossary() -> Vec<Term> {
    let mut tags: Vec<&Tag> = TABLES.iter().copied().flatten().collect();
    tags.sort_by_key(|tag| tag.name);
    tags.into_iter().map(term).collect()
}
