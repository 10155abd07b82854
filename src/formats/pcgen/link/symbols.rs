//! Every name that a world defines. PCGen compares them without regard to letter case.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Index;

use foldhash::HashMap;
use hashbrown::HashTable;

use super::ObjectId;
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::name::Namespace;
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) struct AnyCase<'a>(pub &'a str);

impl PartialEq for AnyCase<'_> {
    fn eq(&self, other: &Self) -> bool {
        // Most scopes are empty, and on some processors `memcmp` takes a slow fault on an empty string's pointer.
        self.0.len() == other.0.len()
            && (self.0.is_empty() || self.0 == other.0 || self.0.eq_ignore_ascii_case(other.0))
    }
}

impl Eq for AnyCase<'_> {}

impl Hash for AnyCase<'_> {
    /// Eight bytes at a time, each with the bit that tells letter case set. The last word overlaps the one before.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        const CASE_BITS: u64 = 0x2020_2020_2020_2020;
        let bytes = self.0.as_bytes();
        if bytes.is_empty() {
            return;
        }
        let (words, rest) = bytes.as_chunks::<8>();
        for word in words {
            hasher.write_u64(u64::from_le_bytes(*word) | CASE_BITS);
        }
        let last = match bytes.last_chunk::<8>() {
            Some(word) => u64::from_le_bytes(*word),
            None => rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        hasher.write_u64(last | CASE_BITS);
    }
}

/// A set of names: a namespace, with the category for abilities and the owner for facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scope<'a> {
    pub namespace: Namespace,
    pub within: AnyCase<'a>,
}

impl<'a> Scope<'a> {
    pub fn of(namespace: Namespace) -> Self {
        Self::within(namespace, "")
    }

    pub fn within(namespace: Namespace, within: &'a str) -> Self {
        Self { namespace, within: AnyCase(within) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SymbolId(u32);

impl SymbolId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Symbol<'a> {
    pub scope: Scope<'a>,
    /// As it was first written.
    pub name: &'a str,
    pub object: Option<ObjectId>,
    /// Its first declaration. With neither this nor an object, PCGen supplies it.
    pub declared_at: Option<(&'a File, Span)>,
    pub declarations: u32,
    /// A `.FORGET`, or a `.MOD` that changes the key, has taken it away.
    is_removed: bool,
}

#[derive(Default)]
pub(crate) struct Symbols<'a> {
    all: Vec<Symbol<'a>>,
    /// Each with its hash, so that growing the table reads no names.
    by_name: HashTable<(u32, SymbolId)>,
    hasher: foldhash::fast::RandomState,
    /// In the order of loading, so that suggestions do not depend on hashing.
    by_scope: HashMap<Scope<'a>, Vec<SymbolId>>,
}

/// The table takes its buckets from the low bits of a hash, and its tags from the high ones.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'a> Symbols<'a> {
    pub fn with_capacity(count: usize) -> Self {
        Self { all: Vec::with_capacity(count), by_name: HashTable::with_capacity(count), ..Self::default() }
    }

    fn find(&self, scope: Scope, name: &str) -> Result<SymbolId, u32> {
        let hash = self.hasher.hash_one((scope, AnyCase(name))) as u32;
        let found = self.by_name.find(widened(hash), |&(own, id)| {
            own == hash && AnyCase(self[id].name) == AnyCase(name) && self[id].scope == scope
        });
        found.map(|&(_, id)| id).ok_or(hash)
    }

    fn entry(&mut self, scope: Scope<'a>, name: &'a str) -> (SymbolId, &mut Symbol<'a>) {
        let id = self.find(scope, name).unwrap_or_else(|hash| {
            let id = SymbolId(self.all.len() as u32);
            self.all.push(Symbol {
                scope,
                name,
                object: None,
                declared_at: None,
                declarations: 0,
                is_removed: false,
            });
            self.by_name.insert_unique(widened(hash), (hash, id), |&(hash, _)| widened(hash));
            self.by_scope.entry(scope).or_default().push(id);
            id
        });
        let symbol = &mut self.all[id.index()];
        symbol.is_removed = false;
        (id, symbol)
    }

    pub fn declare_built_in(&mut self, scope: Scope<'a>, name: &'a str) {
        self.entry(scope, name).1.declarations += 1;
    }

    pub fn declare(&mut self, scope: Scope<'a>, file: &'a File, span: Span) {
        let (_, symbol) = self.entry(scope, file.text(span));
        symbol.declarations += 1;
        symbol.declared_at.get_or_insert((file, span));
    }

    /// Also returns the object that had the name before.
    pub fn assign(
        &mut self,
        scope: Scope<'a>,
        name: &'a str,
        object: ObjectId,
    ) -> (SymbolId, Option<ObjectId>) {
        let (id, symbol) = self.entry(scope, name);
        (id, symbol.object.replace(object))
    }

    pub fn remove(&mut self, scope: Scope, name: &str) {
        if let Ok(id) = self.find(scope, name) {
            let symbol = &mut self.all[id.index()];
            (symbol.is_removed, symbol.object, symbol.declared_at) = (true, None, None);
        }
    }

    pub fn get(&self, scope: Scope, name: &str) -> Option<SymbolId> {
        self.find(scope, name).ok().filter(|&id| !self[id].is_removed)
    }

    pub fn contains(&self, scope: Scope, name: &str) -> bool {
        self.get(scope, name).is_some()
    }

    pub fn object(&self, scope: Scope, name: &str) -> Option<ObjectId> {
        self[self.get(scope, name)?].object
    }

    pub fn in_scope(&self, scope: Scope<'a>) -> impl Iterator<Item = &Symbol<'a>> {
        let ids = self.by_scope.get(&scope).into_iter().flatten();
        ids.map(|&id| &self[id]).filter(|symbol| !symbol.is_removed)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Symbol<'a>> {
        self.all.iter()
    }
}

impl<'a> Index<SymbolId> for Symbols<'a> {
    type Output = Symbol<'a>;

    fn index(&self, id: SymbolId) -> &Self::Output {
        &self.all[id.index()]
    }
}
