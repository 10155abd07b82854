//! What the driver gets: the linked worlds, and every answer that they give.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use rayon::prelude::*;

use super::characters::{self, LoadedCharacter};
use super::options::Options;
use super::{Library, Plan, Unit, verdict};
use crate::diagnostic::{Findings, Place, Quoted, Severity, Verdict};
use crate::format::compendium::{Compendium, Licence};
use crate::format::editing::{Completion, Notes};
use crate::format::model::{Entity, Loaded, Model};
use crate::format::table::Row;
use crate::format::{FileEdits, HistoryStep, Job, Refusal};
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::ir::record::Record;
use crate::formats::pcgen::ir::saved::SavedCharacter;
use crate::formats::pcgen::ir::{File, Head, Line};
use crate::formats::pcgen::link::table::Table;
use crate::formats::pcgen::link::{self, LinkedFile, Object, Resolution, Scope, World};
use crate::formats::pcgen::{editing, export, json, lower, print, rules};
use crate::ir::Fields;
use crate::ir::links::{Links, SymbolId};
use crate::source::{Source, Workspace};

type Units = Vec<(Unit, Vec<LinkedFile>)>;
type WorldList<'a> = Vec<World<'a>>;

self_cell::self_cell! {
    /// A world borrows every name from its files, which is what keeps linking quick and small.
    struct Worlds {
        owner: Units,
        #[covariant]
        dependent: WorldList,
    }
}

impl Worlds {
    fn link(units: Vec<Unit>, library: &Library) -> Self {
        let with_files = |unit: Unit| {
            let files = library.files_of(&unit);
            (unit, files)
        };
        Self::new(units.into_iter().map(with_files).collect(), |units| {
            units.par_iter().map(|(unit, files)| World::new(unit, files)).collect()
        })
    }
}

pub(crate) struct PcgenModel {
    worlds: Worlds,
    /// The files reported on, in order of path.
    asked: Vec<Arc<File>>,
    characters: Vec<LoadedCharacter>,
    /// The sources of `asked`, and then those of `characters`.
    checked: Vec<Arc<Source>>,
    context: Vec<PathBuf>,
    verdicts: Vec<Verdict>,
    multi_line: bool,
    align: Option<u8>,
    table: OnceLock<Table>,
    /// The addresses of the lines that are part of an object of the asked files.
    absorbed: OnceLock<HashSet<usize>>,
}

pub(crate) fn load(job: &Job) -> Loaded {
    let options = job.options.get::<Options>();
    let mut library = Library::new(job);
    let Plan { mut units, asked, owners } = Plan::new(&mut library);
    let campaigns = units.len();
    units.push(Unit::of_lone_files(&asked, &library));
    let characters = characters::load(&mut library, &mut units);
    let worlds = Worlds::link(units, &library);

    // A lone file cannot show which names exist.
    let checked_worlds = worlds.borrow_dependent().get(..campaigns).unwrap_or_default();
    let results: Vec<_> = checked_worlds.par_iter().map(rules::check_world).collect();
    let mut findings = Findings::default();
    for (world, (mut found, unresolved)) in checked_worlds.iter().zip(results) {
        let missing = Vec::from_iter(unresolved.iter().filter_map(rules::Unresolved::object));
        if !missing.is_empty() && !job.options.skip_slow_hints {
            let everything = library.possible_suppliers(world.unit, &missing);
            let files = library.files_of(&everything);
            rules::name_suppliers(&unresolved, &World::new(&everything, &files), &mut found);
        }
        findings.append(found);
        rules::listing::check_conditions(world.unit, &mut library, &mut findings);
        if let Some(awakened) = library.awakened(world.unit) {
            let files = library.files_of(&awakened);
            let (mut found, _) = rules::check_world(&World::new(&awakened, &files));
            found.retain(|found| awakened.asked.contains(&found.place.source.path));
            findings.append(found);
        }
    }
    findings.append(std::mem::take(&mut library.findings));
    findings.append(check_characters(&characters, worlds.borrow_dependent()));

    let mut reported: HashSet<&Path> = asked.iter().map(|file| file.source.path.as_path()).collect();
    reported.extend(job.inputs.iter().map(|input| input.path.as_path()));
    let mut of_modes = HashSet::<&Path>::default();
    for World { unit, .. } in checked_worlds {
        of_modes
            .extend(unit.mode_paths().filter(|path| unit.asked.contains(*path) && !reported.contains(*path)));
    }
    findings.retain(|found| {
        let path = found.place.source.path.as_path();
        reported.contains(path)
            || of_modes.contains(path) && found.severity == Severity::Error
            || rules::campaigns::is_about_the_run(found.rule)
    });
    // A file that was not asked for is never changed.
    for found in findings.iter_mut() {
        if of_modes.contains(found.place.source.path.as_path()) {
            found.fix = None;
        }
    }
    rules::releases::apply(options.version.unwrap_or_default().into(), checked_worlds, &asked, &mut findings);
    rules::eqvars::weigh_uses(&mut findings, options.stock);
    let units: Vec<&Unit> = checked_worlds.iter().map(|world| world.unit).collect();
    verdict::weigh(&units, &mut findings);
    let verdicts = verdict::verdicts(&units, &library, &findings);
    rules::causes::assign(checked_worlds, &asked, &mut findings);

    let sources = asked.iter().map(|file| &file.source);
    let model = PcgenModel {
        worlds,
        checked: sources.chain(characters.iter().map(|own| &own.file.source)).cloned().collect(),
        asked,
        characters,
        context: owners,
        verdicts,
        multi_line: options.multi_line,
        align: job.options.align,
        table: OnceLock::new(),
        absorbed: OnceLock::new(),
    };
    Loaded { model: Box::new(model), findings }
}

fn check_characters<'a>(characters: &'a [LoadedCharacter], worlds: &'a [World<'a>]) -> Findings {
    let check = |LoadedCharacter { file, unit, absent }: &'a LoadedCharacter| {
        let mut findings = Findings::default();
        if let (Some(picks), Some(world)) = (&file.picks, unit.and_then(|unit| worlds.get(unit))) {
            rules::characters::check(file, picks, !absent.is_empty(), world, &mut findings);
        }
        findings
    };
    characters.par_iter().map(check).collect::<Vec<_>>().into_iter().collect()
}

impl PcgenModel {
    pub fn characters(&self) -> &[LoadedCharacter] {
        &self.characters
    }

    pub fn character(&self, path: &Path) -> Option<&LoadedCharacter> {
        self.characters.iter().find(|loaded| loaded.file.source.path == path)
    }

    /// The character at this position among the checked files.
    fn character_at(&self, file: usize) -> Option<&SavedCharacter> {
        Some(&self.characters.get(file.checked_sub(self.asked.len())?)?.file)
    }

    pub fn worlds(&self) -> &[World<'_>] {
        self.worlds.borrow_dependent()
    }

    fn table(&self) -> &Table {
        self.table.get_or_init(|| Table::new(self.worlds(), &self.asked, &self.characters))
    }

    fn object(&self, symbol: SymbolId) -> Option<(&World<'_>, &Object<'_>)> {
        let &(world, id) = self.table().objects.get(symbol.index())?;
        let world = self.worlds().get(world)?;
        Some((world, &world[id]))
    }

    fn asked_file(&self, path: &Path) -> Option<&File> {
        self.asked.iter().find(|file| file.source.path == path).map(|file| &**file)
    }

    fn absorbed(&self) -> &HashSet<usize> {
        self.absorbed.get_or_init(|| {
            let asked: HashSet<_> = self.asked.iter().map(Arc::as_ptr).collect();
            let mut absorbed = HashSet::default();
            for object in self.worlds().iter().flat_map(|world| &world.objects) {
                if asked.contains(&Arc::as_ptr(&object.origin.file.file)) {
                    absorbed.extend(object.lines.iter().chain(&*object.headers).map(|at| at.line.address()));
                }
            }
            absorbed
        })
    }

    /// Every line that did not become part of an entity.
    fn lines_left_in<'f>(&self, file: &'f File) -> impl Iterator<Item = &'f Line> {
        file.lines.iter().filter(|line| {
            let says_nothing = matches!(line.head, Head::Blank | Head::Comment(_) | Head::Unparsed(_));
            !says_nothing && !self.absorbed().contains(&line.address())
        })
    }

    fn records_left_in(&self, file: &File) -> Vec<Record> {
        self.lines_left_in(file).filter_map(|line| file.record(line).without_dropped_fields()).collect()
    }

    fn run_together_left_in(&self, file: &File) -> Vec<String> {
        self.lines_left_in(file).flat_map(|line| print::run_together::on_line(file, line, |_| true)).collect()
    }
}

impl Model for PcgenModel {
    fn checked(&self) -> &[Arc<Source>] {
        &self.checked
    }

    fn context(&self) -> &[PathBuf] {
        &self.context
    }

    fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    fn links(&self) -> &Links {
        &self.table().links
    }

    fn entities(&self) -> &[Entity] {
        &self.table().entities
    }

    fn history(&self, symbol: SymbolId) -> Vec<HistoryStep> {
        let Some((_, object)) = self.object(symbol) else { return Vec::new() };
        let mut steps = Vec::new();
        for at in object.own_lines() {
            let action = match at.line.head {
                Head::Copy(..) => "copy",
                Head::Mod(_) => "mod",
                _ => "define",
            };
            steps.push(HistoryStep { action, source: Arc::clone(&at.file.source), line: at.number() });
        }
        steps
    }

    fn is_in_force(&self, symbol: SymbolId) -> bool {
        self.object(symbol).is_none_or(|(_, object)| object.is_alive)
    }

    fn occurrences(&self, symbol: SymbolId) -> Vec<(&'static str, Place)> {
        match self.object(symbol) {
            Some(_) => self.links().occurrences(symbol),
            None => link::occurrences(self.worlds(), &self.links()[symbol]),
        }
    }

    fn check_new_name(&self, symbol: SymbolId, name: &str) -> Result<(), Refusal> {
        if !self.links()[symbol].kind.ends_with(Namespace::Variable.word()) {
            return Ok(());
        }
        let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if !name.chars().all(is_letter) || name.starts_with(|first: char| first.is_ascii_digit()) {
            return Err(Refusal(
                "a variable's name has only letters, digits and `_`, and no digit first".to_owned(),
            ));
        }
        let variables = Scope::of(Namespace::Variable);
        let is_term =
            |world: &World| world.resolve_in(variables, name, Role::Mentions) == Resolution::BuiltIn;
        if self.worlds().iter().filter(|world| world.unit.has_core).any(is_term) {
            return Err(Refusal(format!("{} has a meaning of its own in PCGen's formulas", Quoted(name))));
        }
        Ok(())
    }

    fn identity(&self, symbol: SymbolId) -> String {
        let symbol = &self.links()[symbol];
        if symbol.category.is_empty() {
            symbol.key.to_string()
        } else {
            format!("{} ({})", symbol.key, symbol.category)
        }
    }

    fn describe(&self, symbol: SymbolId) -> Vec<String> {
        self.object(symbol).map_or(Vec::new(), |(_, object)| print::describe(object))
    }

    fn comparable(&self, symbol: SymbolId) -> Vec<String> {
        self.object(symbol).map_or(Vec::new(), |(_, object)| print::comparable(object))
    }

    fn row(&self, symbol: SymbolId) -> Row {
        self.object(symbol).map_or(Row::default(), |(world, object)| json::row::row(world, object))
    }

    fn entity_json(&self, symbol: SymbolId) -> serde_json::Result<Fields> {
        match self.object(symbol) {
            Some((world, object)) => json::entity(world, object),
            None => Err(serde::ser::Error::custom("only an object is an entity")),
        }
    }

    fn outline_json(&self, file: usize) -> serde_json::Result<Option<Fields>> {
        if let Some(character) = self.character_at(file) {
            return json::saved::outline(character).map(Some);
        }
        self.asked
            .get(file)
            .map(|file| json::outline(file.kind, self.records_left_in(file), self.run_together_left_in(file)))
            .transpose()
    }

    fn comparable_outline(&self, file: usize) -> Vec<String> {
        if let Some(character) = self.character_at(file) {
            return character.meaningful_records().iter().map(print::saved::printed_line).collect();
        }
        let Some(file) = self.asked.get(file) else { return Vec::new() };
        let records = self.records_left_in(file);
        let mut lines = Vec::from_iter(records.iter().map(|record| print::printed_line(file.kind, record)));
        lines.extend(print::run_together::comparable(self.run_together_left_in(file)));
        if lower::has_spreadsheet_quotes(&file.source.text, file.kind) {
            lines.push("fields stand in a spreadsheet's quotes".to_owned());
        }
        lines
    }

    fn lossless_json(&self, file: usize) -> serde_json::Result<Option<Fields>> {
        if let Some(character) = self.character_at(file) {
            return json::saved::lossless_file(character).map(Some);
        }
        self.asked.get(file).map(|file| json::lossless_file(file, self.multi_line)).transpose()
    }

    fn fill_compendium(&self, root: &Path, compendium: &mut Compendium) -> bool {
        export::fill(self.worlds(), root, compendium);
        true
    }

    fn licences(&self) -> Vec<Licence> {
        self.worlds().iter().flat_map(|world| export::licences::of(world, &[])).collect()
    }

    fn omission(&self) -> Option<String> {
        export::omission(self.worlds())
    }

    fn tidy(&self) -> Vec<FileEdits> {
        self.asked
            .iter()
            .map(|file| (Arc::clone(&file.source), print::tidy::edits(file, self.align)))
            .collect()
    }

    fn annotate(&self, path: &Path, notes: &mut Notes) {
        if let Some(file) = self.asked_file(path) {
            editing::annotate(file, notes);
        }
    }

    fn complete(&self, path: &Path, offset: u32, workspace: &Workspace) -> Option<Completion> {
        editing::complete(self.asked_file(path)?, offset, workspace, self.worlds().first()?)
    }
}
