//! One entity for a person: what it is, where it comes from, and what refers to it.

use std::io::{self, Write};

use foldhash::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::catalog::{Catalog, Entry};
use super::conversion::entity_json;
use super::{Part, Run};
use crate::diagnostic::{Place, suggest};
use crate::format::model::Entity;
use crate::ir::envelope::SCHEMA_VERSION;
use crate::ir::links::{SymbolId, Target};
use crate::ir::{Fields, write_array};

pub(crate) struct Shown {
    /// Such as "skill Rowing".
    pub title: String,
    pub description: Vec<String>,
    /// Each action with its place.
    pub history: Vec<(&'static str, String)>,
    /// The first of the entities that refer to it, each title with its place.
    pub users: Vec<(String, String)>,
    pub user_count: usize,
}

/// What `show --json` says of a variable, a type, or a definition that was loaded only as context.
#[derive(Serialize, JsonSchema)]
pub(crate) struct ShownSymbol {
    pub kind: &'static str,
    pub name: String,
    /// For a type, the kind of object that has it. Empty if its kind has only one set of names.
    pub category: String,
    /// In the format's own notation. Empty for what is no more than a name.
    pub description: Vec<String>,
    pub places: Vec<Occurrence>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Occurrence {
    /// What it does there, such as `defined`, `raised`, `read` or `named`.
    pub role: &'static str,
    pub file: String,
    pub line: u32,
    /// The field, or the line, that it stands in.
    pub text: String,
}

/// What `show --json` says beside `entity`, which is as in the normalized document.
#[derive(Serialize, JsonSchema)]
pub(super) struct Match<'a> {
    /// In the format's own notation.
    description: Vec<String>,
    /// Every entity that refers to it.
    named_by: Vec<User<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct User<'a> {
    id: &'a str,
    kind: &'a str,
    name: &'a str,
    file: String,
    line: u32,
}

/// What a person asks to be shown.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub name: &'a str,
    pub kind: Option<&'a str>,
}

fn is_named(part: &Part, id: SymbolId, Query { name, kind }: Query) -> bool {
    let symbol = &part.model.links()[id];
    let names = [Some(&*symbol.key), Some(&*symbol.name), part.model.alias(id)];
    names.into_iter().flatten().any(|own| own.eq_ignore_ascii_case(name))
        && kind.is_none_or(|kind| symbol.is_of_kind(kind))
}

impl Run {
    /// The entities that [`Run::show`] finds, as a document.
    pub fn write_shown(&self, name: Query, symbols: &[ShownSymbol], out: &mut dyn Write) -> io::Result<()> {
        let catalog = Catalog::new(self);
        let found: Vec<&Entry> =
            catalog.entities().iter().filter(|entry| is_named(entry.part, entry.symbol_id, name)).collect();
        let mut users: HashMap<u32, Vec<User>> =
            found.iter().map(|entry| (entry.number, Vec::new())).collect();
        for from in catalog.entities() {
            for target in from.references.iter().filter_map(|reference| catalog.target(from, reference)) {
                if let Some(own) = users.get_mut(&target.number)
                    && target.number != from.number
                    && own.last().is_none_or(|last| last.id != from.id)
                {
                    let (file, line) = catalog.place(from);
                    own.push(User {
                        id: &from.id,
                        kind: from.symbol.kind,
                        name: &from.symbol.name,
                        file,
                        line,
                    });
                }
            }
        }
        write!(out, "{{\"schema_version\":{SCHEMA_VERSION},\"matches\":")?;
        write_array(out, "", found, |entry, out| {
            let description = entry.part.model.describe(entry.symbol_id);
            let rest = Fields::compact(&Match {
                description,
                named_by: users.remove(&entry.number).unwrap_or_default(),
            })?;
            out.write_all(Fields::merged(&[entity_json(&catalog, entry)?.under("entity"), rest]).as_bytes())
        })?;
        write!(out, ",\"symbols\":")?;
        serde_json::to_writer(&mut *out, symbols)?;
        out.write_all(b"}\n")
    }

    /// Every entity with this name, key or alias, in any letter case.
    pub fn show(&self, name: Query, max_users: usize) -> Vec<Shown> {
        let mut shown = Vec::new();
        for part in &self.parts {
            let found: Vec<&Entity> =
                part.entities().filter(|entity| is_named(part, entity.symbol, name)).collect();
            let mut users = users_of(part, &found);
            for entity in found {
                let own = users.remove(&entity.symbol).unwrap_or_default();
                shown.push(Shown {
                    title: title(part, entity),
                    description: part.model.describe(entity.symbol),
                    history: history(part, entity),
                    users: own.iter().take(max_users).map(|user| (title(part, user), place(user))).collect(),
                    user_count: own.len(),
                });
            }
        }
        shown
    }

    /// What has this name and is no entity.
    pub fn show_symbols(&self, name: Query) -> Vec<ShownSymbol> {
        let mut shown: Vec<ShownSymbol> = Vec::new();
        for part in &self.parts {
            let (model, mut names) = (&part.model, HashSet::default());
            for (id, symbol) in model.links().symbols() {
                if symbol.kind == "file" || !is_named(part, id, name) || !model.is_in_force(id) {
                    continue;
                }
                let description = model.describe(id);
                // Each game mode has a symbol for a variable, and the places of the first cover them all.
                if description.is_empty() && !names.insert((symbol.kind, &symbol.category)) {
                    continue;
                }
                let occurrence = |(role, place): (&'static str, Place)| Occurrence {
                    role,
                    file: place.source.name.clone(),
                    line: place.source.line_number(place.span.start),
                    text: place.excerpt(),
                };
                shown.push(ShownSymbol {
                    kind: symbol.kind,
                    name: symbol.name.to_string(),
                    category: symbol.category.to_string(),
                    description,
                    places: model.occurrences(id).into_iter().map(occurrence).collect(),
                });
            }
        }
        shown
    }

    /// The key that a misspelt name most likely means.
    pub fn nearest_key(&self, name: &str) -> Option<&str> {
        let keys = self.parts.iter().flat_map(|part| {
            let links = part.model.links();
            let aliases = part.entities().filter_map(|entity| part.model.alias(entity.symbol));
            part.entities().map(|entity| &*links[entity.symbol].key).chain(aliases)
        });
        suggest::closest(name, keys)
    }
}

/// For each of `targets`, the other entities that refer to it, in the order of the document.
fn users_of<'a>(part: &'a Part, targets: &[&Entity]) -> HashMap<SymbolId, Vec<&'a Entity>> {
    let mut users: HashMap<SymbolId, Vec<&Entity>> =
        targets.iter().map(|entity| (entity.symbol, Vec::new())).collect();
    let mut targets_by_user: HashMap<SymbolId, HashSet<SymbolId>> = HashMap::default();
    for reference in &part.model.links().references {
        if let (Some(from), Target::Resolved(target)) = (reference.from, reference.target)
            && from != target
            && users.contains_key(&target)
        {
            targets_by_user.entry(from).or_default().insert(target);
        }
    }
    for entity in part.entities() {
        for &target in targets_by_user.get(&entity.symbol).into_iter().flatten() {
            users.entry(target).or_default().push(entity);
        }
    }
    users
}

fn title(part: &Part, entity: &Entity) -> String {
    let symbol = &part.model.links()[entity.symbol];
    // A symbol has a category only where that is part of its name, and the row has it wherever there is one.
    match part.model.row(entity.symbol).text("category") {
        Some(category) => format!("{} {} ({category})", symbol.kind, symbol.name),
        None => format!("{} {}", symbol.kind, symbol.name),
    }
}

fn history(part: &Part, entity: &Entity) -> Vec<(&'static str, String)> {
    let steps = part.model.history(entity.symbol);
    if steps.is_empty() {
        return vec![("define", place(entity))];
    }
    steps.iter().map(|step| (step.action, format!("{}:{}", step.source.name, step.line))).collect()
}

fn place(entity: &Entity) -> String {
    format!("{}:{}", entity.source.name, entity.line)
}
