//! Every tag, described once. These tables drive checking, typed JSON, rebuilding and the tag reference.

/// A key of this kind, or a group of them by type.
macro_rules! reference {
    ($kind:expr) => {
        OneOf(&[
            Prefixed("TYPE.", "type", &List(DOTS, &Name(Namespace::Type($kind), Role::Requires))),
            Prefixed("TYPE=", "type", &List(DOTS, &Name(Namespace::Type($kind), Role::Requires))),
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

pub(crate) mod bonus;
mod campaign;
mod character;
pub(crate) mod checks;
pub(crate) mod choose;
mod class;
mod common;
mod equipment;
mod global;
mod id;
mod kit;
mod mode_settings;
mod mode_tables;
pub(crate) mod prerequisites;
pub(crate) mod removed;
pub(crate) mod shape;

use std::sync::LazyLock;

use foldhash::HashMap;

pub(crate) use bonus::BonusKind;
pub(crate) use checks::date_of;
pub(crate) use id::TagId;
use shape::Shape;

use crate::format::Term;
use crate::formats::pcgen::ir::kind::{Context, Contexts};
use crate::formats::pcgen::ir::prerequisite::Comparison;

/// What the table files build their rows from.
mod vocabulary {
    pub(crate) use super::common::*;
    pub(crate) use super::shape::Cut::{Last, Loose, Plain};
    pub(crate) use super::shape::Deprecation::{AddedFeats, Advice, BracketedTest, Renamed, TrueOrFalse};
    pub(crate) use super::shape::Member::{Groups, Many, Maybe, MaybeRest, One, Prerequisites, Rest, Spare};
    pub(crate) use super::shape::Shape::*;
    pub(crate) use super::shape::{
        BALANCED_BARS, BALANCED_COMMAS, BARS, COMMAS, DOTS, EQUALS, INTEGER, NUMBER,
    };
    pub(crate) use super::shape::{Member, Shape, Subtag, at_least, key, mentioned, sub};
    pub(crate) use super::{Tag, TagId as Id, checks, many, one};
    pub(crate) use crate::formats::pcgen::ir::kind::{Context as In, Contexts, FileKind as Kind};
    pub(crate) use crate::formats::pcgen::ir::name::{Namespace, Role};
    pub(crate) use crate::formats::pcgen::ir::release::Release;
}

#[derive(Debug)]
pub(crate) struct Tag {
    pub id: TagId,
    pub contexts: Contexts,
    pub shape: Shape,
    /// A second use on the same object replaces the first.
    pub is_single: bool,
    /// Free text, in which something that looks like a tag is usually not one.
    pub is_prose: bool,
    pub description: &'static str,
}

pub(crate) const fn one(id: TagId, contexts: Contexts, shape: Shape, description: &'static str) -> Tag {
    Tag { id, contexts, shape, is_single: true, is_prose: false, description }
}

pub(crate) const fn many(id: TagId, contexts: Contexts, shape: Shape, description: &'static str) -> Tag {
    Tag { is_single: false, ..one(id, contexts, shape, description) }
}

impl Tag {
    const fn prose(self) -> Self {
        Self { is_prose: true, ..self }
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
    mode_settings::TAGS,
    mode_tables::TAGS,
];

pub(crate) fn all() -> impl Iterator<Item = &'static Tag> {
    TABLES.iter().copied().flatten()
}

/// One way to write a tag. A prerequisite has several, such as `!PREVARGT`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling {
    pub id: TagId,
    pub is_negated: bool,
    pub comparison: Option<Comparison>,
}

static BY_NAME: LazyLock<HashMap<Box<str>, Spelling>> = LazyLock::new(|| {
    let mut by_name = HashMap::default();
    for id in all().map(|tag| tag.id) {
        for ending in prerequisites::comparisons(id) {
            let spelling = Spelling { id, is_negated: false, comparison: Comparison::named(ending) };
            by_name.insert(format!("{}{ending}", id.name()).into(), spelling);
            if id.is_prerequisite() {
                by_name.insert(
                    format!("!{}{ending}", id.name()).into(),
                    Spelling { is_negated: true, ..spelling },
                );
            }
        }
    }
    by_name
});

static BY_ID: LazyLock<Vec<Vec<&'static Tag>>> = LazyLock::new(|| {
    let mut by_id = vec![Vec::new(); TagId::COUNT_OF_ALL];
    for tag in all() {
        if let Some(rows) = by_id.get_mut(tag.id as usize) {
            rows.push(tag);
        }
    }
    by_id
});

pub(crate) fn spelling(name: &str) -> Option<Spelling> {
    BY_NAME.get(name).copied()
}

/// The same text, if it is a way to write a tag.
pub(crate) fn interned(name: &str) -> Option<&'static str> {
    BY_NAME.get_key_value(name).map(|(own, _)| &**own)
}

/// Inside another value a prerequisite may be written in any letter case.
pub(crate) fn prerequisite(name: &str) -> Option<Spelling> {
    let found = spelling(name).or_else(|| spelling(&name.to_ascii_uppercase()))?;
    found.id.is_prerequisite().then_some(found)
}

/// Every meaning of a tag, in any context.
pub(crate) fn rows(id: TagId) -> &'static [&'static Tag] {
    BY_ID.get(id as usize).map_or(&[], Vec::as_slice)
}

/// Its meanings outside a game mode's files.
pub(crate) fn data_rows(id: TagId) -> impl Iterator<Item = &'static Tag> {
    rows(id).iter().copied().filter(|tag| !tag.contexts.iter().all(Context::is_in_mode))
}

pub(crate) fn row_in(id: TagId, context: Context) -> Option<&'static Tag> {
    rows(id).iter().copied().find(|tag| tag.contexts.contains(context))
}

/// The row of a field that lowering accepted, which on a first level may be one of the class's own tags.
pub(crate) fn row(id: TagId, context: Context) -> Option<&'static Tag> {
    row_in(id, context).or_else(|| row_in(id, Context::Class))
}

pub(crate) fn find(name: &str, context: Context) -> Option<&'static Tag> {
    row_in(spelling(name)?.id, context)
}

/// Every spelling of every tag, in alphabetical order.
pub(crate) fn spellings() -> &'static [(&'static str, TagId)] {
    static SORTED: LazyLock<Vec<(&str, TagId)>> = LazyLock::new(|| {
        let mut all: Vec<_> = BY_NAME.iter().map(|(name, spelling)| (&**name, spelling.id)).collect();
        all.sort_unstable();
        all
    });
    &SORTED
}

pub(crate) fn names_in(context: Context) -> impl Iterator<Item = &'static str> {
    spellings().iter().filter(move |&&(_, id)| row_in(id, context).is_some()).map(|&(name, _)| name)
}

pub(crate) fn term(tag: &Tag) -> Term {
    let places: Vec<&str> = tag.contexts.iter().map(Context::description).collect();
    let place = if places.len() > 10 { "most objects".to_owned() } else { places.join(", ") };
    let comparison =
        if prerequisites::comparisons(tag.id).len() > 1 { "[EQ NEQ GT GTEQ LT LTEQ]" } else { "" };
    let advice = match tag.shape {
        Shape::Deprecated(deprecation, _) => {
            format!(". Deprecated since {}: {}", deprecation.release(), deprecation.advice())
        }
        _ => String::new(),
    };
    Term {
        syntax: format!("{}{comparison}:{}", tag.id.name(), tag.shape.outline()),
        place,
        meaning: format!("{}{advice}", tag.description),
    }
}

pub(crate) fn glossary() -> Vec<Term> {
    let mut tags: Vec<&Tag> = all().collect();
    tags.sort_by_key(|tag| tag.id.name());
    tags.into_iter().map(term).collect()
}
