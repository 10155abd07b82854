//! `lorec eval character`, and `lorec generate` for a genre.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};
use clap::Args;

use crate::diagnostic::{Findings, Quoted, Reporter, Severity, suggest};
use crate::dice::Roller;
use crate::format::Refusal;
use crate::format::command::{CharacterArgs, Checked, GenerateArgs, Host, Inputs, Outcome, Request};
use crate::format::output::{write_document, write_element, write_lines};
use crate::formats::makechar;
use crate::formats::makechar::eval::catalog::Catalog;
use crate::formats::makechar::eval::file::{CharacterFile, Section, Written};
use crate::formats::makechar::eval::generate::{Generator, MAX_POINTS};
use crate::formats::makechar::eval::sheet::Sheet;
use crate::formats::makechar::eval::steering::{self, Requirements};
use crate::formats::makechar::load::{Character, MakeCharModel, Unit};
use crate::source::{EntryKind, Source, paths};

pub(super) fn evaluate(args: &CharacterArgs, host: &dyn Host) -> anyhow::Result<Outcome> {
    if args.json && !args.explain.is_empty() {
        bail!(
            "`--explain` cannot be used with `--json`, which explains every number of a MakeChar character"
        );
    }
    let files = host.files();
    let kind = files.kind(&paths::absolute(files.current_folder(), &args.path));
    if kind.with_context(|| format!("cannot open `{}`", args.path.display()))? == EntryKind::Folder {
        bail!("`{}` is a folder; name a character file", args.path.display());
    }
    let inputs = Inputs::Files(vec![(args.path.clone(), makechar::CHARACTER)]);
    let checked = host.load(Request { inputs, options: Default::default() })?;
    host.say_problems(&Vec::from_iter(&checked.diagnostics))?;
    if let Some(sheet) = checked.model::<MakeCharModel>()?.characters.first().and_then(Character::sheet) {
        let lines = if args.explain.is_empty() { sheet.lines() } else { explain(sheet, &args.explain)? };
        host.print(|out| if args.json { write_document(sheet, out) } else { write_lines(lines, out) })?;
    }
    Ok(Outcome::failing_if(checked.has_errors()))
}

fn explain(sheet: &Sheet, names: &[String]) -> Result<Vec<String>, Refusal> {
    let all = || sheet.explanations.iter().chain(&sheet.combat_explanations);
    let mut lines = Vec::new();
    for name in names {
        let before = lines.len();
        for found in all().filter(|found| name.is_empty() || is_called(&found.name, name)) {
            lines.push(format!("{} = {}", found.name, found.value));
            lines.extend(found.steps.iter().map(|step| format!("  {step}")));
        }
        if lines.len() == before {
            let near = suggest::closest(name, all().map(|found| found.name.as_str()));
            let advice = near.map_or("`--explain` alone shows them all".to_owned(), |near| {
                format!("did you mean {}?", Quoted(near))
            });
            return Err(Refusal(format!("the sheet has no number called {}; {advice}", Quoted(name))));
        }
    }
    Ok(lines)
}

/// `Parry` also finds `Parry (Cutlass)`.
fn is_called(number: &str, name: &str) -> bool {
    number.eq_ignore_ascii_case(name)
        || number.split_once(" (").is_some_and(|(kind, _)| kind.eq_ignore_ascii_case(name))
}

#[derive(Args)]
pub(super) struct GenreArgs {
    /// The budget in character points [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_POINTS)))]
    points: Option<u32>,
    /// The budget for equipment [default: 1000]
    #[arg(long, value_name = "N")]
    dollars: Option<u32>,
    /// Which genre, where the path holds several
    #[arg(long, value_name = "NAME")]
    genre: Option<String>,
    /// Print the character file that `lorec eval character` reads, or write it to a new FILE
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", conflicts_with_all = ["json", "count"])]
    toml: Option<PathBuf>,
    /// Complete the character in this file, which keeps all that it has
    #[arg(long, value_name = "FILE.toml")]
    from: Option<PathBuf>,
    /// Require this package; may be repeated, as may the next three
    #[arg(long, value_name = "NAME")]
    package: Vec<String>,
    /// Require this advantage, disadvantage or quirk
    #[arg(long = "trait", value_name = "NAME")]
    traits: Vec<String>,
    /// Require this skill or spell, with its prerequisites
    #[arg(long, value_name = "NAME")]
    skill: Vec<String>,
    /// Require skills or spells of this category, or else one of its entries
    #[arg(long, value_name = "NAME")]
    category: Vec<String>,
}

impl GenreArgs {
    fn is_steered(&self) -> bool {
        let lists = [&self.package, &self.traits, &self.skill, &self.category];
        self.from.is_some() || lists.iter().any(|names| !names.is_empty())
    }
}

/// The character to complete, with the genre that it is for. Its mistakes are reported in their places.
fn read_partial<'m>(
    path: &Path,
    own: &GenreArgs,
    model: &'m MakeCharModel,
    host: &dyn Host,
) -> anyhow::Result<(CharacterFile, &'m Unit)> {
    let source = Arc::new(Source::detached(&path.display().to_string(), host.read_text(path)?));
    let mut findings = Findings::default();
    let mut reporter = Reporter { source: &source, findings: &mut findings };
    let file = CharacterFile::parse(&mut reporter);
    let name = own.genre.as_deref().or(file.as_ref().and_then(|file| file.genre_name.as_deref()));
    let unit = model.genre(name)?;
    if let Some(file) = &file {
        Sheet::new(&Catalog::new(unit), file, &mut reporter);
    }
    findings.retain(|found| !steering::is_left_to_generator(found));
    host.say_problems(&Vec::from_iter(findings.iter()))?;
    let Some(file) = file.filter(|_| findings.iter().all(|found| found.severity() != Severity::Error)) else {
        bail!("`{}` cannot be completed until its errors are mended", path.display());
    };
    let written = file.genre.rsplit(['/', '\\']).next().unwrap_or_default();
    let used = unit.source.path.file_name().unwrap_or_default();
    if !written.is_empty() && !used.eq_ignore_ascii_case(written) {
        host.say(&format!("warning: the file names {}, but `{}` is used", Quoted(written), used.display()));
    }
    if file.points.is_some_and(|points| !(0.0..=MAX_POINTS.into()).contains(&*points)) {
        bail!("the `points` of a character to generate run from 0 to {MAX_POINTS}");
    }
    Ok((file, unit))
}

/// Packages and traits go into the file.
fn requirements<'c>(
    own: &GenreArgs,
    catalog: &'c Catalog,
    file: &mut CharacterFile,
) -> Result<Requirements<'c>, Refusal> {
    for (section, names) in [(Section::Packages, &own.package), (Section::Traits, &own.traits)] {
        for name in names {
            steering::require_listed(catalog, section, name, file)?;
        }
    }
    let mut required = Requirements::default();
    for name in &own.skill {
        required.add_skill(catalog, name, file)?;
    }
    for name in &own.category {
        required.add_category(catalog, name)?;
    }
    Ok(required)
}

pub(super) fn generate(
    args: &GenerateArgs,
    own: &GenreArgs,
    checked: &Checked,
    host: &dyn Host,
) -> anyhow::Result<Outcome> {
    if args.odds || args.method.is_some() {
        bail!("`--method` and `--odds` do not apply to a genre");
    }
    let model = checked.model::<MakeCharModel>()?;
    let (partial, unit) = match &own.from {
        Some(path) => read_partial(path, own, model, host)?,
        None => (CharacterFile::default(), model.genre(own.genre.as_deref())?),
    };
    let catalog = Catalog::new(unit);
    let (here, file) =
        (host.files().current_folder(), own.toml.as_deref().filter(|path| *path != Path::new("-")));
    let folder = paths::absolute(here, file.and_then(Path::parent).unwrap_or(here));
    let budget = |flag: Option<u32>, written: Option<Written<f64>>, usual: f64| {
        Some(Written::new(flag.map(f64::from).or(written.map(|budget| *budget)).unwrap_or(usual)))
    };
    let mut blank = CharacterFile {
        genre: Written::new(paths::relative(&folder, &unit.source.path)),
        genre_name: own.genre.clone().or(partial.genre_name),
        name: args.name.clone().unwrap_or(partial.name),
        points: budget(own.points, partial.points, 100.0),
        dollars: budget(own.dollars, partial.dollars, 1000.0),
        ..partial
    };
    let required = requirements(own, &catalog, &mut blank)?;
    let (generator, seed) = (Generator::new(&catalog, blank), host.seed_or_random(args.seed));
    let mut roller = Roller::new(seed);
    let mut next = || {
        if own.is_steered() {
            generator.generate_steered(&required, &mut roller)
        } else {
            Ok(generator.generate(&mut roller))
        }
    };
    if let Some(path) = file {
        host.write_new(path, next()?.0.to_string().as_bytes())?;
        return Ok(Outcome::Clean);
    }
    let write = |(file, sheet): &(CharacterFile, Sheet), out: &mut dyn Write| match own.toml {
        Some(_) => write!(out, "{file}"),
        None if args.json => write_element(sheet, out),
        None => write_lines(sheet.lines(), out),
    };
    args.stream(("characters", "\n", seed), host, next, write)
}
