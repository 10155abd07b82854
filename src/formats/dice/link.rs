//! A symbol for each specifier. Specifiers refer to nothing.

use std::sync::Arc;

use super::ir::{DiceRecord, File, KIND, Specifier};
use crate::diagnostic::Place;
use crate::format::model::Entity;
use crate::ir::Text;
use crate::ir::links::{Links, Symbol, SymbolId};
use crate::source::Span;

#[derive(Default)]
pub(super) struct Linked {
    pub links: Links,
    pub entities: Vec<Entity>,
    /// For each symbol, the position of its file and of its record there.
    records: Vec<(usize, usize)>,
}

impl Linked {
    pub fn new(files: &[File]) -> Self {
        let mut linked = Self::default();
        for (file_index, File { source, records }) in files.iter().enumerate() {
            for (record_index, read) in records.iter().enumerate() {
                let DiceRecord::Specifier(specifier) = &read.record else { continue };
                let name = Text::from(specifier.canonical().as_str());
                let symbol = linked.links.define(Symbol {
                    kind: KIND,
                    noun: KIND,
                    category: Text::default(),
                    key: name.clone(),
                    name,
                    // No text is its name, so an editor has nothing to go to.
                    place: Place::new(source, Span::at(read.span.start)),
                    can_rename: false,
                });
                let line = source.line_number(read.span.start);
                linked.entities.push(Entity { symbol, source: Arc::clone(source), line });
                linked.records.push((file_index, record_index));
            }
        }
        linked
    }

    pub fn specifier<'a>(&self, symbol: SymbolId, files: &'a [File]) -> Option<&'a Specifier> {
        let &(file, record) = self.records.get(symbol.index())?;
        match &files.get(file)?.records.get(record)?.record {
            DiceRecord::Specifier(specifier) => Some(specifier),
            _ => None,
        }
    }
}
