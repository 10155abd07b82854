//! Libraries and templates for GCS, the GURPS Character Sheet. It follows the fourth edition, so each row
//! keeps a list of what it could not hold.

mod character;
pub(super) mod compendium;
mod equipment;
mod features;
mod skills;
mod traits;
mod weapons;

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::Engine;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::eval::catalog::{Catalog, Entity};
use super::ir::{DefinitionId, Kind};
use super::load::MakeCharModel;
use super::print::canonical_line;
use crate::diagnostic::{Quoted, counted};
use crate::format::{Export, Refusal};

const VERSION: u32 = 5;
const ID_BYTES: usize = 12;
/// GCS repeats a modifier in each row that offers it, and an entry in each template, so rows multiply.
const MAX_ROWS: usize = 250_000;

/// The first letter tells GCS what kind of row it is. The rest stays the same from one export to the next.
fn id(letter: char, parts: &[&str]) -> String {
    let hash = Sha256::digest(format!("{letter}\0{}", parts.join("\0")));
    let bytes = hash.get(..ID_BYTES).unwrap_or_default();
    format!("{letter}{}", base64::engine::general_purpose::URL_SAFE.encode(bytes))
}

/// GCS takes text between two `@` for a blank to fill in.
fn plain(text: &str) -> String {
    if text.matches('@').count() > 1 { text.replace('@', "\u{FF20}") } else { text.to_owned() }
}

fn is(text: &str) -> Value {
    json!({"compare": "is", "qualifier": plain(text)})
}

/// An object without the members that are null.
fn filled<'k>(members: impl IntoIterator<Item = (&'k str, Value)>) -> Value {
    members.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

struct Row<'a> {
    entity: &'a Entity,
    members: Map<String, Value>,
    tags: Vec<String>,
    notes: Vec<String>,
    /// Each kind of loss, with its particulars.
    lost: Vec<(&'static str, String)>,
}

impl<'a> Row<'a> {
    /// `owner` is the row or template that it stands in.
    fn new(letter: char, entity: &'a Entity, owner: &str) -> Self {
        let category = if entity.kind() == Kind::Modifier { &entity.category } else { "" };
        let tags = if entity.category.is_empty() { Vec::new() } else { vec![plain(&entity.category)] };
        let mut row = Self { entity, members: Map::new(), tags, notes: Vec::new(), lost: Vec::new() };
        row.set("id", id(letter, &[owner, entity.kind().word(), category, entity.name()]));
        row.set(if letter == 'e' { "description" } else { "name" }, plain(entity.name()));
        if entity.is_broken {
            row.lose("parts that could not be read or name nothing", "a mistake in the entry");
        }
        row
    }

    fn id(&self) -> String {
        self.members.get("id").and_then(Value::as_str).unwrap_or_default().to_owned()
    }

    /// GCS leaves out what is empty.
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        match value.into() {
            Value::Null => {}
            Value::Array(items) if items.is_empty() => {}
            value => {
                self.members.insert(key.to_owned(), value);
            }
        }
    }

    fn lose(&mut self, kind: &'static str, what: impl Into<String>) {
        let loss = (kind, what.into());
        if !self.lost.contains(&loss) {
            self.lost.push(loss);
        }
    }
}

struct Converter<'a> {
    catalog: &'a Catalog,
    /// The bonuses that some skill or spell receives, each with its sign and the kind that receives it.
    receivers: features::Receivers<'a>,
    /// For each bonus, the traits that raise it, and by how much a level.
    givers: BTreeMap<&'a str, Vec<(&'a Entity, f64)>>,
    /// For each kind of loss, the entries that have it.
    losses: BTreeMap<&'static str, foldhash::HashSet<DefinitionId>>,
    rows_made: usize,
}

impl<'a> Converter<'a> {
    fn new(catalog: &'a Catalog) -> Self {
        let (receivers, givers) = (features::receivers(catalog), features::givers(catalog));
        Self { catalog, receivers, givers, losses: BTreeMap::new(), rows_made: 0 }
    }

    /// Refuses if rows had to be left out.
    fn count_losses(&self, name: &str, counts: &mut BTreeMap<&'static str, usize>) -> Result<(), Refusal> {
        if self.is_past_the_limit() {
            return Err(Refusal(format!(
                "{} needs more GCS rows than the limit of {MAX_ROWS}",
                Quoted(name)
            )));
        }
        for (kind, entities) in &self.losses {
            *counts.entry(kind).or_default() += entities.len();
        }
        Ok(())
    }

    fn is_past_the_limit(&self) -> bool {
        self.rows_made > MAX_ROWS
    }

    fn finish(&mut self, mut row: Row) -> Value {
        self.rows_made += 1;
        let lost: Vec<String> = row.lost.iter().map(|(_, what)| what.clone()).collect();
        for (kind, _) in &row.lost {
            self.losses.entry(kind).or_default().insert(row.entity.id);
        }
        if !lost.is_empty() {
            row.notes.push(format!("Not carried over: {}.", lost.join("; ")));
        }
        if !row.notes.is_empty() {
            row.set("local_notes", plain(&row.notes.join("\n")));
        }
        row.set("tags", row.tags.clone());
        // A modifier is repeated in every row that offers it, so its line stands only in its own library.
        if !row.members.contains_key("disabled") {
            row.set(
                "third_party",
                json!({
                    "makechar": {"line": canonical_line(&row.entity.entry), "not_carried_over": lost},
                }),
            );
        }
        row.members.into()
    }

    fn rows<'t>(
        &mut self,
        entities: impl Iterator<Item = &'t Entity>,
        mut row: impl FnMut(&mut Self, &Entity) -> Value,
    ) -> Vec<Value> {
        let mut rows = Vec::new();
        for entity in entities {
            if self.is_past_the_limit() {
                break;
            }
            rows.push(row(self, entity));
        }
        rows
    }

    fn libraries(&mut self) -> [(&'static str, Vec<Value>); 6] {
        let catalog = self.catalog;
        let modifiers = |kinds: &[Kind]| {
            let offered: foldhash::HashSet<DefinitionId> = catalog
                .of_kinds(kinds)
                .flat_map(|entity| catalog.offered(entity))
                .take(MAX_ROWS)
                .map(|modifier| modifier.id)
                .collect();
            catalog.entities.iter().filter(move |&entity| offered.contains(&entity.id))
        };
        [
            ("adq", self.rows(catalog.of_kinds(traits::KINDS), |this, entity| this.trait_row(entity, 1, ""))),
            (
                "skl",
                self.rows(catalog.of_kinds(&[Kind::Skill]), |this, entity| this.skill_row(entity, None, "")),
            ),
            (
                "spl",
                self.rows(catalog.of_kinds(&[Kind::Spell]), |this, entity| this.skill_row(entity, None, "")),
            ),
            (
                "eqp",
                self.rows(catalog.of_kinds(&[Kind::Equipment]), |this, entity| {
                    this.equipment_row(entity, 1, "")
                }),
            ),
            ("adm", self.rows(modifiers(traits::KINDS), |this, entity| this.trait_modifier(entity, ""))),
            (
                "eqm",
                self.rows(modifiers(&[Kind::Equipment]), |this, entity| this.equipment_modifier(entity, "")),
            ),
        ]
    }
}

/// A name that every file system takes, and that no earlier file has.
fn free_path(folder: &str, name: &str, extension: &str, taken: &mut foldhash::HashSet<String>) -> PathBuf {
    let is_safe = |c: char| c.is_alphanumeric() || " -_()+'".contains(c);
    let stem: String = name.trim().chars().take(80).map(|c| if is_safe(c) { c } else { '_' }).collect();
    let stem = if stem.is_empty() || super::is_dos_device(&stem) { format!("{stem}_") } else { stem };
    let numbered = (2..).map(|number| format!("{folder}{stem} {number}.{extension}"));
    let mut candidates = [format!("{folder}{stem}.{extension}")].into_iter().chain(numbered);
    candidates.find(|path| taken.insert(path.to_lowercase())).unwrap_or_default().into()
}

pub(super) fn export(model: &MakeCharModel) -> Result<Export, Refusal> {
    let (mut out, mut taken) = (Export::default(), foldhash::HashSet::default());
    let mut losses: BTreeMap<&str, usize> = BTreeMap::new();
    for unit in model.library.input_units() {
        let catalog = Catalog::new(unit);
        let file_stem = unit.source.path.file_stem().unwrap_or_default().to_string_lossy();
        let name = unit.genre.as_ref().map_or(&*file_stem, |genre| &genre.name);
        let mut converter = Converter::new(&catalog);
        let mut add =
            |path: PathBuf, document: Value| out.files.insert(path, format!("{document:#}\n").into_bytes());
        for (extension, rows) in converter.libraries().into_iter().filter(|(_, rows)| !rows.is_empty()) {
            add(free_path("", name, extension, &mut taken), json!({"version": VERSION, "rows": rows}));
        }
        let folder = free_path("", name, "templates", &mut taken).to_string_lossy().replace('.', " ") + "/";
        let packages = || catalog.of_kinds(&[Kind::Package]);
        for (package, template) in packages().zip(converter.rows(packages(), Converter::template)) {
            add(free_path(&folder, package.name(), "gct", &mut taken), template);
        }
        converter.count_losses(name, &mut losses)?;
    }
    for character in &model.characters {
        let Some(own) = character.converted() else { continue };
        let (mut converter, name) = (Converter::new(&own.catalog), character.name());
        let sheet = converter.character(&own.sheet);
        out.files.insert(free_path("", &name, "gcs", &mut taken), format!("{sheet:#}\n").into_bytes());
        converter.count_losses(&name, &mut losses)?;
    }
    out.omissions = losses
        .iter()
        .map(|(kind, &count)| format!("GCS cannot hold {kind}; see the notes of {}", counted(count, "row")))
        .collect();
    Ok(out)
}
