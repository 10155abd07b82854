//! What linking gives in every format: a symbol for each thing that has a name, and one table of references.

use std::path::Path;

use super::Text;
use crate::diagnostic::Place;
use crate::source::Span;

/// A symbol's position in its [`Links`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SymbolId(u32);

impl SymbolId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Something that a name can refer to: an entity, or a variable, a type, a flag or a file.
#[derive(Debug)]
pub(crate) struct Symbol {
    /// As JSON and the tables spell it, such as `equipmod`.
    pub kind: &'static str,
    /// The kind in prose, such as "equipment modifier".
    pub noun: &'static str,
    /// Empty unless its kind has several sets of names, as PCGen's abilities have.
    pub category: Text,
    /// What references spell.
    pub key: Text,
    /// What a player sees. Usually the same as the key.
    pub name: Text,
    /// The text that defines the key.
    pub place: Place,
    /// False for a file, a flag or a number, and for a name whose uses cannot all be found.
    pub can_rename: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Resolved(SymbolId),
    /// The original program supplies it, so nothing in the data defines it.
    BuiltIn,
    Missing,
}

/// One use of a name.
#[derive(Debug)]
pub(crate) struct Reference {
    /// The entity that uses it. `None` for a name that counts for no entity, such as one in an overridden field
    /// or in a list of files. A field that a copy inherits has a row for the copy too.
    pub from: Option<SymbolId>,
    /// The tag or field that holds it.
    pub field: &'static str,
    /// The kind of symbol that it must be. Empty if that is not known.
    pub kind: &'static str,
    /// As it is written, with any choice in parentheses.
    pub name: Text,
    /// The text that spells the target's key, which a rename replaces.
    pub place: Place,
    pub target: Target,
}

/// The symbols of the inputs and their context, and every use of them.
#[derive(Debug, Default)]
pub(crate) struct Links {
    symbols: Vec<Symbol>,
    /// Those of one entity are in the order of its fields.
    pub references: Vec<Reference>,
    /// The display names that differ from their keys. They lead to their symbols, but are no uses of them.
    pub display_names: Vec<(Place, SymbolId)>,
}

impl Links {
    pub fn with_capacity(symbols: usize, references: usize) -> Self {
        Self {
            symbols: Vec::with_capacity(symbols),
            references: Vec::with_capacity(references),
            display_names: Vec::new(),
        }
    }

    pub fn define(&mut self, symbol: Symbol) -> SymbolId {
        self.symbols.push(symbol);
        SymbolId(self.symbols.len() as u32 - 1)
    }

    pub fn symbols(&self) -> impl ExactSizeIterator<Item = (SymbolId, &Symbol)> {
        self.symbols.iter().enumerate().map(|(index, symbol)| (SymbolId(index as u32), symbol))
    }

    /// The symbol that is used or defined at this place, with the text that stands for it there.
    pub fn symbol_at(&self, path: &Path, offset: u32) -> Option<(Span, SymbolId)> {
        let uses = self.references.iter().filter_map(|reference| match reference.target {
            Target::Resolved(symbol) => Some((&reference.place, symbol)),
            Target::BuiltIn | Target::Missing => None,
        });
        let definitions = self.symbols().map(|(id, symbol)| (&symbol.place, id));
        uses.chain(definitions)
            .chain(self.display_names.iter().map(|(place, symbol)| (place, *symbol)))
            .filter(|(Place { source, span }, _)| {
                !span.is_empty() && (span.start..=span.end).contains(&offset) && source.path == path
            })
            .map(|(place, symbol)| (place.span, symbol))
            .min_by_key(|(span, _)| span.len())
    }

    /// Its definition, and then its uses.
    pub fn occurrences(&self, symbol: SymbolId) -> Vec<(&'static str, Place)> {
        let mut all = vec![("defined", self[symbol].place.clone())];
        all.extend(self.uses_of(symbol).into_iter().map(|place| ("named", place.clone())));
        all
    }

    /// Each place that uses a symbol, once. A definition that loads in several campaigns or genres may be a
    /// symbol in each, and the uses of all of them count.
    pub fn uses_of(&self, symbol: SymbolId) -> Vec<&Place> {
        let definition = &self[symbol];
        let mut seen = foldhash::HashSet::default();
        seen.insert((&definition.place.source.path, definition.place.span));
        let mut places = Vec::new();
        for Reference { place, target, .. } in &self.references {
            if let Target::Resolved(target) = *target
                && self[target].has_definition_of(definition)
                && !place.span.is_empty()
                && seen.insert((&place.source.path, place.span))
            {
                places.push(place);
            }
        }
        places
    }
}

impl Symbol {
    /// Whether the same text defines both.
    pub fn has_definition_of(&self, other: &Self) -> bool {
        self.place.span == other.place.span
            && self.kind == other.kind
            && self.key == other.key
            && self.place.source.path == other.place.source.path
    }
}

impl std::ops::Index<SymbolId> for Links {
    type Output = Symbol;

    #[allow(clippy::indexing_slicing, reason = "only `define` gives out ids")]
    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }
}
