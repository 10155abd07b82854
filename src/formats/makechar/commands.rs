//! `lorec eval character`, and `lorec generate` for a genre.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::Args;

use crate::diagnostic::{Quoted, suggest};
use crate::dice::Roller;
use crate::format::Refusal;
use crate::format::command::{Checked, GenerateArgs, Host, Inputs, Outcome, Request};
use crate::format::output::{write_element, write_json, write_lines};
use crate::formats::makechar;
use crate::formats::makechar::eval::catalog::Catalog;
use crate::formats::makechar::eval::file::{CharacterFile, Written};
use crate::formats::makechar::eval::generate::Generator;
use crate::formats::makechar::eval::sheet::Sheet;
use crate::formats::makechar::load::{Character, MakeCharModel};
use crate::source::{EntryKind, paths};

/// Work out a MakeChar character's sheet
#[derive(Args)]
#[command(after_help = "Example:\n  lorec eval character hero.toml --explain Move")]
pub(super) struct CharacterArgs {
    /// A TOML file that names a genre, and lists what the character has
    #[arg(value_name = "FILE.toml")]
    path: PathBuf,
    /// Show how a number came about, such as `Move` or a skill's name; without a name, all of them
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "")]
    explain: Vec<String>,
    /// Write JSON, which explains every number
    #[arg(long, conflicts_with = "explain")]
    json: bool,
}

pub(super) fn evaluate(args: &CharacterArgs, host: &dyn Host) -> anyhow::Result<Outcome> {
    let files = host.files();
    let kind = files.kind(&paths::absolute(files.current_folder(), &args.path));
    if kind.with_context(|| format!("cannot open `{}`", args.path.display()))? == EntryKind::Folder {
        bail!("`{}` is a folder; name a character file", args.path.display());
    }
    let inputs = Inputs::Files(vec![(args.path.clone(), makechar::CHARACTER)]);
    let checked = host.load(Request { inputs, options: Default::default() })?;
    host.say_problems(&Vec::from_iter(&checked.diagnostics))?;
    if let Some(Character { sheet: Some(sheet), .. }) = checked.model::<MakeCharModel>()?.characters.first() {
        let lines = if args.explain.is_empty() { sheet.lines() } else { explain(sheet, &args.explain)? };
        host.print(|out| if args.json { write_json(sheet, out) } else { write_lines(lines, out) })?;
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
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=10_000))]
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
    let unit = checked.model::<MakeCharModel>()?.genre(own.genre.as_deref())?;
    let catalog = Catalog::new(unit);
    let (here, file) =
        (host.files().current_folder(), own.toml.as_deref().filter(|path| *path != Path::new("-")));
    let folder = paths::absolute(here, file.and_then(Path::parent).unwrap_or(here));
    let blank = CharacterFile {
        genre: Written::new(paths::relative(&folder, &unit.source.path)),
        genre_name: own.genre.clone(),
        name: args.name.clone().unwrap_or_default(),
        points: Some(Written::new(own.points.unwrap_or(100).into())),
        dollars: Some(Written::new(own.dollars.unwrap_or(1000).into())),
        ..CharacterFile::default()
    };
    let (generator, seed) = (Generator::new(&catalog, blank), host.seed_or_random(args.seed));
    let mut roller = Roller::new(seed);
    if let Some(path) = file {
        host.write_new(path, generator.generate(&mut roller).0.to_string().as_bytes())?;
        return Ok(Outcome::Clean);
    }
    let write = |(file, sheet): &(CharacterFile, Sheet), out: &mut dyn Write| match own.toml {
        Some(_) => write!(out, "{file}"),
        None if args.json => write_element(sheet, out),
        None => write_lines(sheet.lines(), out),
    };
    args.stream(("characters", "\n", seed), host, || Ok(generator.generate(&mut roller)), write)
}
