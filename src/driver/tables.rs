//! Entities as a table for each kind, and a table of the references between them.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;
use serde_json::Value;

use super::Conversion;
use crate::export::Table;
use crate::format::table::Row;
use crate::ir::Fragment;
use crate::source::paths;

const LINK_COLUMNS: [&str; 7] = ["from_id", "from_kind", "from_name", "field", "to_kind", "to_name", "to_id"];

struct Entry {
    format: &'static str,
    kind: String,
    name: String,
    row: Row,
}

impl Conversion {
    /// Ids count from 1 through all the tables, in the order of the JSON.
    pub(crate) fn tables(&self) -> Vec<Table> {
        let (root, has_several) = (self.run.common_folder(), self.run.outputs.len() > 1);
        let entities: Vec<_> = self
            .run
            .outputs
            .iter()
            .flat_map(|(format, compiled)| compiled.entities.iter().map(move |entity| (*format, entity)))
            .collect();
        let entries: Vec<Entry> = entities
            .par_iter()
            .map(|(format, entity)| {
                let mut row = Fragment::whole(entity.fields.as_str())
                    .and_then(|json| format.tabulate(json))
                    .unwrap_or_default();
                let [kind, name] = ["kind", "name"].map(|key| row.text(key).unwrap_or_default().to_owned());
                row.cells.retain(|(key, _)| key != "kind" && key != "name");
                let place = [
                    ("file", paths::relative(root, &entity.source.path).into()),
                    ("line", entity.line.into()),
                ];
                row.cells.splice(
                    0..0,
                    [("name", Value::from(name.clone()))]
                        .into_iter()
                        .chain(place)
                        .map(|(key, value)| (key.to_owned(), value)),
                );
                Entry { format: format.name(), kind, name, row }
            })
            .collect();
        let mut tables: BTreeMap<String, Table> = BTreeMap::new();
        let mut index = Table::new("entities", &["id", "format", "kind", "name"]);
        let links = links(&entries);
        for (Entry { format, kind, name, row }, id) in entries.into_iter().zip(1_u64..) {
            index.rows.push(vec![id.into(), format.into(), kind.as_str().into(), name.into()]);
            let title = if has_several { format!("{format}_{kind}") } else { kind };
            let table = tables.entry(title.clone()).or_insert_with(|| Table::new(&title, &["id"]));
            table.push([("id".to_owned(), id.into())].into_iter().chain(row.cells));
        }
        tables.into_values().chain([index, links]).collect()
    }
}

fn links(entries: &[Entry]) -> Table {
    // The name as it is written is tried before any letter case.
    let mut ids: HashMap<(&str, &str, String, String), u64> = HashMap::default();
    for folds_case in [false, true] {
        for (entry, id) in entries.iter().zip(1..) {
            let name = entry.row.text("key").unwrap_or(&entry.name);
            let name = if folds_case { name.to_lowercase() } else { name.to_owned() };
            for category in [entry.row.text("category").unwrap_or_default(), ""] {
                ids.entry((entry.format, &entry.kind, category.to_lowercase(), name.clone())).or_insert(id);
            }
        }
    }
    let mut table = Table::new("refs", &LINK_COLUMNS);
    for ((entry, id), link) in
        entries.iter().zip(1_u64..).flat_map(|from| from.0.row.links.iter().map(move |link| (from, link)))
    {
        let find = |name: String| {
            ids.get(&(entry.format, link.kind.as_str(), link.category.to_lowercase(), name)).copied()
        };
        let target = find(link.name.clone()).or_else(|| find(link.name.to_lowercase()));
        let texts = [&entry.kind, &entry.name, &link.field, &link.kind, &link.name]
            .map(|text| Some(text.as_str()).filter(|text| !text.is_empty()).into());
        table.rows.push([id.into()].into_iter().chain(texts).chain([target.into()]).collect());
    }
    table
}
