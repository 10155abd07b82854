//! The fields of an object that can change a character, and the abilities that a character has.

use std::rc::Rc;

use foldhash::HashMap;

use crate::formats::pcgen::ir::saved::Nature;
use crate::formats::pcgen::ir::tags::{self, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{FieldRef, Object, Resolution, Resolved, SymbolId, World};

/// The trees of the other tags, which are mostly prose, are never built.
const ACTIVE_TAGS: [TagId; 31] = {
    use TagId::*;
    [
        ABILITY,
        AUTO,
        BONUS,
        CCSKILL,
        CSKILL,
        DEFINE,
        DEFINESTAT,
        DR,
        FACT,
        FACTSET,
        FEAT,
        HANDS,
        HD,
        HITDIE,
        LEGS,
        LEVEL,
        LEVELADJUSTMENT,
        MOVE,
        MOVECLONE,
        NATURALATTACKS,
        RACESUBTYPE,
        RACETYPE,
        REACH,
        REGION,
        REPEATLEVEL,
        SIZE,
        SR,
        TEMPLATE,
        UNENCUMBEREDMOVE,
        VFEAT,
        VISION,
    ]
};

/// A tag with its value. In `LEVEL:3:BONUS:…` the bonus is one too, with the whole field as its place.
#[derive(Clone, Copy)]
pub(crate) struct Tagged<'a> {
    pub tag: TagId,
    pub value: &'a Value,
    pub at: FieldRef<'a>,
}

impl<'a> Tagged<'a> {
    /// The tag that a template's `LEVEL`, `HD` or `REPEATLEVEL` switches on.
    pub fn inner(self) -> Option<Self> {
        let inner = self.value.member("then")?;
        let tag = tags::spelling(inner.member("tag")?.text()?)?.id;
        Some(Self { tag, value: inner.member("value")?, at: self.at })
    }
}

#[derive(Default)]
pub(crate) struct Parts<'a> {
    /// For a class level, the object is the class.
    pub resolved: Resolved<'a>,
    pub fields: Vec<Tagged<'a>>,
    /// The objects that it counts as in prerequisites.
    pub serves_as: Vec<&'a Object<'a>>,
}

impl<'a> Parts<'a> {
    pub fn of(world: &'a World<'a>, object: &'a Object<'a>) -> Self {
        let mut parts = Self::new(Resolved::new(object));
        for at in parts.resolved.tagged(TagId::SERVESAS) {
            for resolution in
                world.resolutions(at.file).get(at.file.use_positions(at.field)).unwrap_or_default()
            {
                if let Resolution::Symbol(symbol, _) = *resolution {
                    parts.serves_as.extend(world.symbols[symbol].object.map(|id| &world[id]));
                }
            }
        }
        parts
    }

    pub fn new(resolved: Resolved<'a>) -> Self {
        let mut fields = Vec::new();
        for &at in &resolved.fields {
            if let Some(tag) = at.field.tag.filter(|tag| ACTIVE_TAGS.contains(tag))
                && let Some(value) = at.value()
            {
                fields.push(Tagged { tag, value, at });
            }
        }
        Self { resolved, fields, serves_as: Vec::new() }
    }

    pub fn tagged(&self, tag: TagId) -> impl DoubleEndedIterator<Item = Tagged<'a>> {
        self.fields.iter().copied().filter(move |field| field.tag == tag)
    }

    pub fn fact(&self, name: &str) -> Option<&'a str> {
        self.facts(TagId::FACT, name).next_back()?.member("value")?.text()
    }

    /// The values of its `FACT` or `FACTSET` fields for this name.
    pub fn facts(&self, tag: TagId, name: &str) -> impl DoubleEndedIterator<Item = &'a Value> {
        let is_named = move |value: &&Value| {
            value.member("fact").and_then(Value::text).is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        self.tagged(tag).map(|field| field.value).filter(is_named)
    }
}

pub(crate) struct HeldAbility<'a> {
    pub object: &'a Object<'a>,
    pub parts: Rc<Parts<'a>>,
    /// From all the routes by which it is held.
    pub choices: Vec<String>,
    /// Of the first route.
    pub nature: Nature,
}

impl HeldAbility<'_> {
    /// How many times it was taken.
    pub fn times(&self) -> usize {
        let each_time = self.parts.resolved.formula(TagId::SELECT).and_then(|formula| formula.constant());
        (self.choices.len() / (each_time.unwrap_or(1.0) as usize).max(1)).max(1)
    }
}

#[derive(Default)]
pub(crate) struct Abilities<'a> {
    pub all: Vec<HeldAbility<'a>>,
    by_symbol: HashMap<SymbolId, usize>,
    /// What they serve as, and is not held itself.
    served: Vec<&'a Object<'a>>,
}

impl<'a> Abilities<'a> {
    /// One that is held already only gains the choices.
    pub fn add(&mut self, ability: HeldAbility<'a>) {
        if let Some(own) =
            self.by_symbol.get(&ability.object.symbol).and_then(|&index| self.all.get_mut(index))
        {
            return own.choices.extend(ability.choices);
        }
        self.served.retain(|served| served.id != ability.object.id);
        for &served in &ability.parts.serves_as {
            if !self.has(served.symbol) {
                self.served.push(served);
            }
        }
        self.by_symbol.insert(ability.object.symbol, self.all.len());
        self.all.push(ability);
    }

    pub fn get(&self, symbol: SymbolId) -> Option<&HeldAbility<'a>> {
        self.all.get(*self.by_symbol.get(&symbol)?)
    }

    /// Whether it is held, or one that serves as it is.
    pub fn has(&self, symbol: SymbolId) -> bool {
        self.by_symbol.contains_key(&symbol) || self.served.iter().any(|served| served.symbol == symbol)
    }

    pub fn served(&self) -> &[&'a Object<'a>] {
        &self.served
    }
}
