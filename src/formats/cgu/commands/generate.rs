//! `lorec generate` for a `DATA.CGU`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::{counted, percent, printable};
use crate::dice::Roller;
use crate::format::command::{Checked, GenerateArgs, Host, Outcome};
use crate::format::output::{write_document, write_element, write_lines};
use crate::format::{Input, Refusal};
use crate::formats::cgu::commands::{Access, Opened, interactive};
use crate::formats::cgu::eval::generate::{Generated, Generator, Request, USUAL_MAX_TRIES};
use crate::formats::cgu::ir::character::Character;
use crate::formats::cgu::ir::data::Data;
use crate::formats::cgu::ir::ids::{AlignmentId, ClassId, Level, Method, RaceId, Sex};
use crate::formats::cgu::link::names::List;
use crate::formats::cgu::print::sheet::Sheet;
use crate::formats::cgu::{DATA_FILE, DATA_KIND, Kind};
use crate::ir::Decimal;

#[derive(Args)]
pub(crate) struct CguArgs {
    /// A name, the beginning of one, or a number [default: random, as for the next three]
    #[arg(long)]
    race: Option<String>,
    /// Such as `thief` or `fighter/cleric`
    #[arg(long)]
    class: Option<String>,
    /// Such as `lawful good` or `LG`
    #[arg(long)]
    alignment: Option<String>,
    /// `male` or `female`
    #[arg(long)]
    sex: Option<String>,
    /// Exactly this level; only races and classes that can hold it are chosen
    #[arg(long, value_name = "1..25", value_parser = clap::value_parser!(i32).range(1..=25))]
    level: Option<i32>,
    /// The player's name
    #[arg(long)]
    player: Option<String>,
    /// Six scores that a set of rolls must reach, in place of the file's
    #[arg(long, value_name = "N,N,N,N,N,N", value_parser = |text: &str| wholes::<6>(text, 3, 18))]
    minimums: Option<[i32; 6]>,
    /// The range of starting levels, in place of the file's
    #[arg(long, visible_alias = "level-range", value_name = "LOW,HIGH", value_parser = levels, conflicts_with = "level")]
    levels: Option<[i32; 2]>,
    /// The constants in `roll * (A + B * (level-1) + (level-1)^C)`, in place of the file's
    #[arg(long, value_name = "A,B,C", value_parser = gold)]
    gold: Option<[Decimal; 3]>,
    /// A TOML file that replaces rules taken from the books, such as starting gold
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// How many sets may be rolled for one character [default: 5000000]
    #[arg(long, value_name = "N")]
    max_tries: Option<u32>,
    /// Print the texts of RACE.PRN and CLASS.PRN with each sheet
    #[arg(long, visible_alias = "texts", conflicts_with = "json")]
    descriptions: bool,
    /// Add the characters to this CHRCTRS.CGU, which is made if it does not exist
    #[arg(long, visible_alias = "save", value_name = "FILE", conflicts_with = "odds")]
    append: Option<PathBuf>,
    /// Make the choices yourself, step by step
    #[arg(long, conflicts_with_all = ["count", "odds"])]
    interactive: bool,
}

fn method(text: &str) -> anyhow::Result<Method> {
    text.parse().ok().and_then(Method::from_number).context("`--method` must be a number from 1 to 5")
}

fn wholes<const COUNT: usize>(text: &str, least: i32, most: i32) -> Result<[i32; COUNT], String> {
    let number = |part: &str| part.trim().parse().ok().filter(|number| (least..=most).contains(number));
    let numbers =
        text.split(',').map(number).collect::<Option<Vec<i32>>>().and_then(|all| all.try_into().ok());
    numbers
        .ok_or_else(|| format!("expected {COUNT} numbers from {least} to {most}, with commas between them"))
}

fn levels(text: &str) -> Result<[i32; 2], String> {
    let [low, high] = wholes(&text.replace("..", ",").replace('-', ","), 1, 25)?;
    if low <= high { Ok([low, high]) } else { Err("the lower level comes first".to_owned()) }
}

fn gold(text: &str) -> Result<[Decimal; 3], &'static str> {
    let numbers = text.split(',').map(|part| Decimal::parse(part.trim())).collect::<Option<Vec<_>>>();
    let fits = |all: &[Decimal; 3]| {
        all.iter().zip([10.0, 10.0, 3.0]).all(|(number, most)| (0.0..=most).contains(&number.value()))
    };
    numbers
        .and_then(|all| all.try_into().ok())
        .filter(fits)
        .ok_or("expected A and B from 0 to 10, then C from 0 to 3")
}

impl CguArgs {
    fn generator(&self, method: Method, data: &Data, host: &dyn Host) -> anyhow::Result<Generator> {
        let mut settings = data.tables.settings.clone();
        if let (Some(minimums), Some(own)) = (self.minimums, settings.minimums.get_mut(method.index())) {
            *own = minimums;
        }
        settings.starting_levels = self.levels.unwrap_or(settings.starting_levels);
        settings.gold = self.gold.unwrap_or(settings.gold);
        let number = |list: List, written: &Option<String>| {
            written.as_ref().map(|written| list.number(written, &data.tables)).transpose()
        };
        let request = Request {
            method,
            race: number(List::Races, &self.race)?.and_then(RaceId::from_number),
            class: number(List::Classes, &self.class)?.and_then(ClassId::from_number),
            alignment: number(List::Alignments, &self.alignment)?.and_then(AlignmentId::from_number),
            sex: number(List::Sexes, &self.sex)?.and_then(Sex::from_number),
            level: self.level.map(Level::nearest),
            max_tries: self.max_tries.unwrap_or(USUAL_MAX_TRIES),
        };
        Ok(Generator::new(data, settings, super::load_book(self.rules.as_deref(), host)?, request)?)
    }

    fn name(&self, name: &Option<String>, Character { person, .. }: &mut Character) {
        for (field, given) in [(&mut person.name, name), (&mut person.player, &self.player)] {
            if let Some(given) = given {
                *field = given.trim().into();
            }
        }
    }
}

/// In a folder, the file with CGU's own name comes before copies of it.
fn data_path(inputs: &[Input]) -> Option<&Path> {
    let paths = inputs.iter().filter(|input| input.kind == DATA_KIND).map(|input| input.path.as_path());
    paths.min_by_key(|path| {
        (path.iter().count(), !path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(DATA_FILE)))
    })
}

pub(crate) fn run(
    args: &GenerateArgs,
    own: &CguArgs,
    checked: &Checked,
    host: &dyn Host,
) -> anyhow::Result<Outcome> {
    let method = method(args.method.as_deref().unwrap_or("1"))?;
    let path = data_path(&checked.inputs)
        .with_context(|| format!("`{}` is not a DATA.CGU, and holds none", args.path.display()))?;
    let generator = own.generator(method, Opened::new(checked, host)?.data(path)?, host)?;
    if args.odds {
        host.print(|out| write_odds(&generator, method, args.json, out))?;
        return Ok(Outcome::Clean);
    }
    generator.refuse_long_odds()?;
    let roster_path = own.append.as_ref().map(|path| super::absolute(host, path));
    let mut other_files = Vec::new();
    if own.descriptions
        && let Some(folder) = path.parent()
    {
        other_files.extend(super::description_files(&checked.workspace, folder));
    }
    if let Some(path) = &roster_path {
        other_files.push((path.clone(), Kind::Characters));
    }
    let others = super::load(other_files, &checked.options, host)?;
    let others = Opened::new(&others, host)?;
    let descriptions = if own.descriptions { others.descriptions()? } else { Vec::new() };
    let seed = host.seed_or_random(args.seed);
    let mut roller = Roller::new(seed);
    let roster = match roster_path {
        Some(path) => Some((others.roster(&path, Access::Append)?, path)),
        None => None,
    };
    let mut chosen = None;
    if own.interactive {
        let name = |character: &mut Character| own.name(&args.name, character);
        let (mut answers, mut questions) = host.dialogue();
        chosen = interactive::walk(&generator, &mut roller, &name, &mut answers, &mut questions)?;
        if chosen.is_none() {
            bail!(Refusal("no character was kept".to_owned()));
        }
    }
    let mut next = || {
        let mut generated = match chosen.take() {
            Some(chosen) => chosen,
            None => generator.generate(&mut roller)?,
        };
        own.name(&args.name, &mut generated.character);
        Ok::<_, Refusal>(generated)
    };
    let mut saved = Vec::new();
    if let Some((mut roster, path)) = roster {
        let mut remarks = Vec::new();
        for _ in 0..args.count {
            let mut generated = next()?;
            super::stamp(&mut generated.character.person, host);
            let slot = roster.add(&mut generated.character, Some(&generator.tables), &mut remarks)?;
            saved.push((Some(slot), generated));
        }
        super::warn(&remarks, host);
        super::save_roster(&roster, &path, host)?;
        host.say(&format!(
            "Added {} to `{}`.",
            counted(saved.len(), "character"),
            printable(&checked.workspace.name(&path))
        ));
    }
    let mut saved = saved.into_iter();
    let write = |(slot, Generated { character, throw }): &(Option<usize>, Generated), out: &mut dyn Write| {
        let sheet = Sheet::of(character, Some(&generator.tables)).thrown(*throw).in_slot(*slot);
        if args.json {
            write_element(&sheet, out)
        } else {
            write_lines(sheet.lines().into_iter().chain(sheet.descriptions(&descriptions)), out)
        }
    };
    args.stream(
        ("characters", "\n", seed),
        host,
        || saved.next().map_or_else(|| Ok((None, next()?)), Ok),
        write,
    )
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct OddsDocument<'a> {
    method: i64,
    minimums: [i32; 6],
    odds: Vec<ClassOdds<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct ClassOdds<'a> {
    /// `null` unless the method rolls by class.
    class: Option<&'a str>,
    /// That a set passes the minimums, as a fraction in lowest terms.
    chance: String,
    probability: f64,
    /// `null` if no set passes.
    mean_tries: Option<f64>,
}

fn write_odds(generator: &Generator, method: Method, json: bool, out: &mut dyn Write) -> io::Result<()> {
    let (odds, minimums) = (generator.odds(), generator.minimums());
    let name = |class: &Option<ClassId>| class.map(|class| generator.tables.class_name(class));
    if json {
        let entry = |(class, chance): &(_, crate::dice::Fraction)| ClassOdds {
            class: name(class),
            chance: chance.to_string(),
            probability: chance.to_f64(),
            mean_tries: Some(1.0 / chance.to_f64()).filter(|tries| tries.is_finite()),
        };
        let odds: Vec<_> = odds.iter().map(entry).collect();
        return write_document(&OddsDocument { method: method.number().into(), minimums, odds }, out);
    }
    let heading =
        format!("Method {}, minimums {}", method.number(), minimums.map(|least| least.to_string()).join(","));
    let lines = odds.iter().map(|(class, chance)| {
        let (who, value) = (name(class).unwrap_or("A set"), chance.to_f64());
        format!(
            "{who} passes with chance {chance} = {value:.6} ({}), in {:.2} tries on average",
            percent(value),
            1.0 / value
        )
    });
    write_lines([heading].into_iter().chain(lines), out)
}
