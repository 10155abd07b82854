//! Every name in a world. PCGen compares them without regard to letter case.

use std::hash::{Hash, Hasher};

use foldhash::{HashMap, HashMapExt};

use super::super::kind::Target;
use super::ObjectId;

#[derive(Clone, Copy, Debug)]
pub(crate) struct AnyCase<'a>(pub &'a str);

impl PartialEq for AnyCase<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.0.eq_ignore_ascii_case(other.0)
    }
}

impl Eq for AnyCase<'_> {}

impl Hash for AnyCase<'_> {
    /// Eight bytes at a time, each with the bit that tells letter case set.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        const CASE_BITS: u64 = 0x2020_2020_2020_2020;
        let (words, rest) = self.0.as_bytes().as_chunks::<8>();
        words.iter().for_each(|word| hasher.write_u64(u64::from_le_bytes(*word) | CASE_BITS));
        hasher.write_u64(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)) | CASE_BITS);
    }
}

/// A set of names: a target, with the category for abilities and the owner for facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scope<'a> {
    pub target: Target,
    pub within: AnyCase<'a>,
}

impl<'a> Scope<'a> {
    pub fn of(target: Target) -> Self {
        Self::within(target, "")
    }

    pub fn within(target: Target, within: &'a str) -> Self {
        Self { target, within: AnyCase(within) }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Known {
    pub object: Option<ObjectId>,
    pub declarations: u32,
}

pub(crate) struct Names<'a> {
    known: HashMap<(Scope<'a>, AnyCase<'a>), Known>,
    /// In the order of loading, so that suggestions do not depend on hashing.
    in_order: HashMap<Scope<'a>, Vec<&'a str>>,
}

impl<'a> Names<'a> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { known: HashMap::with_capacity(capacity), in_order: HashMap::new() }
    }

    fn entry(&mut self, scope: Scope<'a>, name: &'a str) -> &mut Known {
        self.known.entry((scope, AnyCase(name))).or_insert_with(|| {
            self.in_order.entry(scope).or_default().push(name);
            Known::default()
        })
    }

    pub fn declare(&mut self, scope: Scope<'a>, name: &'a str) {
        self.entry(scope, name).declarations += 1;
    }

    /// Returns the object that had the name before.
    pub fn assign(&mut self, scope: Scope<'a>, name: &'a str, object: ObjectId) -> Option<ObjectId> {
        self.entry(scope, name).object.replace(object)
    }

    pub fn remove(&mut self, scope: Scope<'a>, name: &'a str) {
        self.known.remove(&(scope, AnyCase(name)));
    }

    pub fn get(&self, scope: Scope<'a>, name: &'a str) -> Option<Known> {
        self.known.get(&(scope, AnyCase(name))).copied()
    }

    pub fn contains(&self, scope: Scope<'a>, name: &'a str) -> bool {
        self.known.contains_key(&(scope, AnyCase(name)))
    }

    pub fn all_in(&self, scope: Scope<'a>) -> impl Iterator<Item = &'a str> {
        self.in_order.get(&scope).into_iter().flatten().copied()
    }
}
