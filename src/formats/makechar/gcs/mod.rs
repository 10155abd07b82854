//! Libraries and templates for GCS, the GURPS Character Sheet. It follows the fourth edition, so each row
//! keeps a list of what it could not hold.

mod equipment;
mod features;
mod skills;
mod traits;

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::Engine;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::catalog::{Catalog, Thing};
use super::ir::Kind;
use super::load::Library;
use super::rebuild::canonical_line;
use crate::diagnostic::{Findings, Quoted, counted};
use crate::format::{Export, Job, Refusal};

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

struct Row<'a> {
    thing: &'a Thing,
    members: Map<String, Value>,
    tags: Vec<String>,
    notes: Vec<String>,
    /// Each kind of loss, with its particulars.
    lost: Vec<(&'static str, String)>,
}

impl<'a> Row<'a> {
    /// `owner` is the row or template that it stands in.
    fn new(letter: char, thing: &'a Thing, owner: &str) -> Self {
        let category = if thing.kind() == Kind::Modifier { &thing.category } else { "" };
        let tags = Vec::from_iter((!thing.category.is_empty()).then(|| plain(&thing.category)));
        let mut row = Self { thing, members: Map::new(), tags, notes: Vec::new(), lost: Vec::new() };
        row.set("id", id(letter, &[owner, thing.kind().word(), category, thing.name()]));
        row.set(if letter == 'e' { "description" } else { "name" }, plain(thing.name()));
        if thing.is_broken {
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
            value => _ = self.members.insert(key.to_owned(), value),
        }
    }

    fn lose(&mut self, kind: &'static str, what: impl Into<String>) {
        self.lost.push((kind, what.into()));
    }
}

struct Converter<'a> {
    catalog: &'a Catalog,
    /// The bonuses that some skill or spell receives, each with its sign and the kind that receives it.
    receivers: features::Receivers<'a>,
    /// For each bonus, the traits that raise it, and by how much a level.
    givers: BTreeMap<&'a str, Vec<(&'a Thing, f64)>>,
    /// For each kind of loss, the entries that have it.
    losses: BTreeMap<&'static str, foldhash::HashSet<*const Thing>>,
    rows_made: usize,
}

impl Converter<'_> {
    fn is_past_the_limit(&self) -> bool {
        self.rows_made > MAX_ROWS
    }

    fn finish(&mut self, mut row: Row) -> Value {
        self.rows_made += 1;
        let lost: Vec<String> = row.lost.iter().map(|(_, what)| what.clone()).collect();
        row.lost.iter().for_each(|(kind, _)| _ = self.losses.entry(kind).or_default().insert(row.thing));
        row.notes.extend((!lost.is_empty()).then(|| format!("Not carried over: {}.", lost.join("; "))));
        row.set("local_notes", Some(plain(&row.notes.join("\n"))).filter(|notes| !notes.is_empty()));
        row.set("tags", row.tags.clone());
        // A modifier is repeated in every row that offers it, so its line stands only in its own library.
        if !row.members.contains_key("disabled") {
            row.set(
                "third_party",
                json!({
                    "makechar": {"line": canonical_line(row.thing.entry.clone()), "not_carried_over": lost},
                }),
            );
        }
        row.members.into()
    }

    fn rows<'t>(
        &mut self,
        things: impl Iterator<Item = &'t Thing>,
        mut row: impl FnMut(&mut Self, &Thing) -> Value,
    ) -> Vec<Value> {
        things.map_while(|thing| (!self.is_past_the_limit()).then(|| row(self, thing))).collect()
    }

    fn libraries(&mut self) -> [(&'static str, Vec<Value>); 6] {
        let catalog = self.catalog;
        let modifiers = |kinds: &[Kind]| {
            let offered: foldhash::HashSet<*const Thing> = catalog
                .of_kinds(kinds)
                .flat_map(|thing| catalog.offered(thing))
                .take(MAX_ROWS)
                .map(std::ptr::from_ref)
                .collect();
            catalog.things.iter().filter(move |&thing| offered.contains(&std::ptr::from_ref(thing)))
        };
        [
            ("adq", self.rows(catalog.of_kinds(traits::KINDS), |this, thing| this.trait_row(thing, 1, ""))),
            (
                "skl",
                self.rows(catalog.of_kinds(&[Kind::Skill]), |this, thing| this.skill_row(thing, None, "")),
            ),
            (
                "spl",
                self.rows(catalog.of_kinds(&[Kind::Spell]), |this, thing| this.skill_row(thing, None, "")),
            ),
            (
                "eqp",
                self.rows(catalog.of_kinds(&[Kind::Equipment]), |this, thing| {
                    this.equipment_row(thing, 1, "")
                }),
            ),
            ("adm", self.rows(modifiers(traits::KINDS), |this, thing| this.trait_modifier(thing, ""))),
            (
                "eqm",
                self.rows(modifiers(&[Kind::Equipment]), |this, thing| this.equipment_modifier(thing, "")),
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

pub(super) fn export(job: &Job) -> Result<Export, Refusal> {
    let (mut out, mut taken) = (Export::default(), foldhash::HashSet::default());
    let mut losses: BTreeMap<&str, usize> = BTreeMap::new();
    let library = Library::read(job, &mut Findings::default());
    for unit in &library.units_to_convert() {
        let catalog = Catalog::new(unit);
        let file_stem = unit
            .files
            .first()
            .and_then(|loaded| loaded.file.source.path.file_stem())
            .unwrap_or_default()
            .to_string_lossy();
        let name = unit.genre.map_or(&*file_stem, |(_, genre)| &genre.name);
        let mut converter = Converter {
            catalog: &catalog,
            receivers: features::receivers(&catalog),
            givers: features::givers(&catalog),
            losses: BTreeMap::new(),
            rows_made: 0,
        };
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
        if converter.is_past_the_limit() {
            return Err(Refusal(format!(
                "{} needs more GCS rows than the limit of {MAX_ROWS}",
                Quoted(name)
            )));
        }
        converter.losses.iter().for_each(|(kind, things)| *losses.entry(kind).or_default() += things.len());
    }
    out.omissions = losses
        .iter()
        .map(|(kind, &count)| format!("GCS cannot hold {kind}; see the notes of {}", counted(count, "row")))
        .collect();
    Ok(out)
}
