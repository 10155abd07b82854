//! Entities as a table for each kind, with tables of all entities, all symbols and the references between them.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Conversion;
use super::catalog::{Catalog, Entry};
use crate::export::compendium::tables::{LICENCES, licences};
use crate::export::{ColumnType, Table};
use crate::format::compendium::Licence;
use crate::format::table::{Cell, Row};
use crate::ir::links::Target;

pub(crate) const ENTITIES: &str = "entities";
const SYMBOLS: &str = "symbols";
const REFERENCES: &str = "refs";
/// What the table of each kind begins with.
pub(crate) const FIRST_COLUMNS: [&str; 4] = ["id", "name", "file", "line"];

pub(crate) fn name_of_kind(format: &str, kind: &str, has_several_formats: bool) -> String {
    if has_several_formats { format!("{format}_{kind}") } else { kind.to_owned() }
}

/// A table is made only when it is asked for, so that no more than one is in memory.
pub(crate) struct Tables<'a> {
    catalog: Catalog<'a>,
    licences: Vec<Licence>,
    /// For the table of each kind, the positions of its entities.
    kinds: BTreeMap<String, Vec<usize>>,
}

impl Conversion {
    /// Ids count from 1 through all the tables, in the order of the JSON.
    pub(crate) fn tables(&self) -> Tables<'_> {
        let (catalog, has_several_formats) = (Catalog::new(&self.run), self.run.parts.len() > 1);
        let mut kinds: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (position, Entry { part, symbol, .. }) in catalog.entities().iter().enumerate() {
            let name = name_of_kind(part.format.name(), symbol.kind, has_several_formats);
            kinds.entry(name).or_default().push(position);
        }
        Tables { catalog, licences: self.licences(), kinds }
    }
}

impl Tables<'_> {
    /// In the order of [`Self::iter`].
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let notices = (!self.licences.is_empty()).then_some(LICENCES);
        self.kinds.keys().map(String::as_str).chain([ENTITIES, SYMBOLS, REFERENCES]).chain(notices)
    }

    pub fn iter(&self) -> impl Iterator<Item = Table<'_>> {
        let kinds = self.kinds.iter().map(|(name, positions)| self.of_kind(name, positions));
        let notices = (!self.licences.is_empty()).then(|| licences(&self.licences));
        kinds.chain([self.entities(), self.symbols(), self.references()]).chain(notices)
    }

    fn of_kind(&self, name: &str, positions: &[usize]) -> Table<'_> {
        let entries = positions.par_iter().filter_map(|&position| self.catalog.entries.get(position));
        Table::of_rows(name, entries.map(|entry| self.row(entry)).collect())
    }

    fn row(&self, entry: &Entry) -> Row {
        let (own, (file, line)) = (entry.part.model.row(entry.symbol_id), self.catalog.place(entry));
        let mut row = Row { cells: Vec::with_capacity(own.cells.len() + 4) };
        row.push("id", entry.number);
        row.push("name", &*entry.symbol.name);
        row.push("file", file);
        row.push("line", line);
        row.cells.extend(own.cells.into_iter().filter(|(column, _)| !matches!(&**column, "kind" | "name")));
        row
    }

    fn entities(&self) -> Table<'_> {
        let columns = [
            ("id", ColumnType::Id),
            ("format", ColumnType::Text),
            ("kind", ColumnType::Text),
            ("name", ColumnType::Text),
        ];
        let rows = self.catalog.entities().iter().map(|Entry { part, symbol, number, .. }| {
            [(*number).into(), part.format.name().into(), symbol.kind.into(), Cell::Text(symbol.name.clone())]
                .map(Some)
        });
        Table::streamed(ENTITIES, columns, rows)
    }

    fn symbols(&self) -> Table<'_> {
        let columns = [
            ("id", ColumnType::Id),
            ("json_id", ColumnType::Text),
            ("format", ColumnType::Text),
            ("kind", ColumnType::Text),
            ("category", ColumnType::Text),
            ("key", ColumnType::Text),
            ("name", ColumnType::Text),
            ("file", ColumnType::Text),
            ("line", ColumnType::Integer),
        ];
        let rows = self.catalog.entries.iter().map(|entry| {
            let (symbol, (file, line)) = (entry.symbol, self.catalog.place(entry));
            [
                Some(entry.number.into()),
                text(&entry.id),
                text(entry.part.format.name()),
                text(symbol.kind),
                text(&symbol.category),
                text(&symbol.key),
                text(&symbol.name),
                text(&file),
                Some(line.into()),
            ]
        });
        Table::streamed(SYMBOLS, columns, rows)
    }

    fn references(&self) -> Table<'_> {
        let columns = [
            ("from_id", ColumnType::IdIn(ENTITIES)),
            ("from_kind", ColumnType::Text),
            ("from_name", ColumnType::Text),
            ("field", ColumnType::Text),
            ("to_kind", ColumnType::Text),
            ("to_name", ColumnType::Text),
            ("to_id", ColumnType::IdIn(SYMBOLS)),
            ("builtin", ColumnType::Integer),
        ];
        let rows = self.catalog.entities().iter().flat_map(move |from| {
            from.references.iter().map(move |reference| {
                let target = self.catalog.target(from, reference);
                [
                    Some(from.number.into()),
                    text(from.symbol.kind),
                    text(&from.symbol.name),
                    text(reference.field),
                    text(target.map_or(reference.kind, |target| target.symbol.kind)),
                    text(&reference.name),
                    target.map(|target| target.number.into()),
                    Some((reference.target == Target::BuiltIn).into()),
                ]
            })
        });
        Table::streamed(REFERENCES, columns, rows)
    }
}

fn text(text: &str) -> Option<Cell> {
    if text.is_empty() { None } else { Some(text.into()) }
}
