//! `lorec eval formula`, `item`, `token` and `prerequisite`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;

use crate::diagnostic::{Quoted, printable, printable_with_tabs};
use crate::format::command::{Command, Host, Outcome, Parent, Request};
use crate::format::output::write_json;
use crate::formats::pcgen;
use crate::formats::pcgen::eval::{self, Amount, Character, CharacterFile, ItemSheet, Owned, Refusal};

pub(super) fn all() -> Vec<Command> {
    vec![
        Command::new(Parent::Eval, "formula", formula).without_reading_flags(),
        Command::new(Parent::Eval, "item", item),
        Command::new(Parent::Eval, "token", token),
        Command::new(Parent::Eval, "prerequisite", prerequisite),
    ]
}

/// Work out a PCGen formula as PCGen does
#[derive(Args)]
#[command(after_help = "Example:\n  lorec eval formula 'max(1,Level/2)' --var Level=7")]
struct FormulaArgs {
    #[arg(allow_hyphen_values = true)]
    formula: String,
    /// Define a variable
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable)]
    variables: Vec<(String, f32)>,
    /// Write JSON
    #[arg(long)]
    json: bool,
}

/// Work out an item's cost, weight and equipment variables
#[derive(Args)]
#[command(after_help = "Example:\n  lorec eval item Longsword my.pcc --add PLUS1W")]
struct ItemArgs {
    /// The item's key, or else its name
    key: String,
    #[command(flatten)]
    data: DataArgs,
    /// Add a modifier, if the item qualifies for it
    #[arg(long, value_name = "EQMOD[|CHOICE]")]
    add: Vec<String>,
    /// Write JSON
    #[arg(long)]
    json: bool,
}

/// Print a character sheet token, or fill in a template
#[derive(Args)]
#[command(after_help = "Example:\n  lorec eval token EQ.0.EQVAR.Speed my.pcc --character spy.toml")]
struct TokenArgs {
    /// `EQ.x.EQVAR.name`, `EQ.x.HASEQVAR.name` or `IIF(token:value)`
    token: String,
    #[command(flatten)]
    data: DataArgs,
    /// TOKEN is a text file with tokens between bars
    #[arg(long)]
    template: bool,
}

/// Test a PREITEM or a PREEQUIP against a character
#[derive(Args)]
#[command(
    after_help = "Example:\n  lorec eval prerequisite 'PREITEM:1,EQVAR=Speed>=120' my.pcc --character spy.toml"
)]
struct PrerequisiteArgs {
    /// The whole tag
    prerequisite: String,
    #[command(flatten)]
    data: DataArgs,
}

#[derive(Args)]
struct DataArgs {
    /// Campaigns, files and folders
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// A TOML file of the items, abilities and variables that a character has
    #[arg(long, value_name = "FILE")]
    character: Option<PathBuf>,
}

fn variable(text: &str) -> Result<(String, f32), String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.trim().parse().map_err(|_| format!("{} is not a number", Quoted(value)))?))
}

impl DataArgs {
    fn character_file(&self, host: &dyn Host) -> anyhow::Result<CharacterFile> {
        host.read_toml(self.character.as_deref().context("this needs `--character FILE`")?)
    }

    /// `None` after a refusal, which has been said.
    fn ask<R>(
        &self,
        file: &CharacterFile,
        host: &dyn Host,
        question: impl FnOnce(&Character) -> Result<R, Refusal>,
    ) -> anyhow::Result<Option<R>> {
        let checked = host.load(Request::new(&self.paths))?;
        let answer = pcgen::ask_character(&checked.job(), file, self.character.is_some(), question);
        Ok(answer
            .inspect_err(|refusal| host.say(&format!("lorec: {}", printable(&refusal.to_string()))))
            .ok())
    }
}

fn item(ItemArgs { key, data, add, json }: &ItemArgs, host: &dyn Host) -> anyhow::Result<Outcome> {
    let mut file =
        if data.character.is_some() { data.character_file(host)? } else { CharacterFile::default() };
    let index =
        file.items.iter().position(|owned| owned.key.eq_ignore_ascii_case(key)).unwrap_or(file.items.len());
    match file.items.get_mut(index) {
        Some(owned) => owned.add.extend_from_slice(add),
        None => file.items.push(Owned { key: key.clone(), equipped: false, add: add.clone() }),
    }
    let sheets = data.ask(&file, host, |character| character.sheets())?.unwrap_or_default();
    let Some(sheet) = sheets.get(index) else { return Ok(Outcome::FoundErrors) };
    say_warnings(&sheet.warnings, &sheet.needs_character, host);
    host.print(|out| if *json { write_json(sheet, out) } else { write_sheet(sheet, out) })?;
    Ok(Outcome::Clean)
}

fn token(TokenArgs { token, data, template }: &TokenArgs, host: &dyn Host) -> anyhow::Result<Outcome> {
    let text = if *template { host.read_text(Path::new(token))? } else { token.clone() };
    let filled = data.ask(&data.character_file(host)?, host, |character| character.fill(&text, *template))?;
    let Some((text, warnings)) = filled else { return Ok(Outcome::FoundErrors) };
    say_warnings(&warnings, &[], host);
    host.print(|out| {
        for line in text.strip_suffix('\n').unwrap_or(&text).split('\n') {
            writeln!(out, "{}", printable_with_tabs(line.trim_end_matches('\r')))?;
        }
        Ok(())
    })?;
    Ok(Outcome::Clean)
}

fn prerequisite(
    PrerequisiteArgs { prerequisite, data }: &PrerequisiteArgs,
    host: &dyn Host,
) -> anyhow::Result<Outcome> {
    let verdict = data.ask(&data.character_file(host)?, host, |character| character.passes(prerequisite))?;
    let Some(passes) = verdict else { return Ok(Outcome::FoundErrors) };
    host.print(|out| writeln!(out, "{passes}"))?;
    Ok(Outcome::Clean)
}

fn formula(
    FormulaArgs { formula, variables, json }: &FormulaArgs,
    host: &dyn Host,
) -> anyhow::Result<Outcome> {
    let defined = |name: &str| {
        variables.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| *value)
    };
    let eval::Evaluation { value, fallback, unknown, needs_character } = eval::evaluate(formula, &defined);
    let reading = fallback.iter().map(|reason| {
        format!("PCGen reads this from left to right, with no precedence or functions, because {reason}")
    });
    let warnings: Vec<String> =
        reading.chain(unknown.iter().map(|name| format!("{} counts as 0", Quoted(name)))).collect();
    say_warnings(&warnings, &needs_character, host);
    let value = Amount::from(value);
    let document = serde_json::json!({
        "value": value,
        "fallback": fallback,
        "unknown": unknown,
        "needs_character": needs_character,
    });
    host.print(|out| if *json { write_json(&document, out) } else { writeln!(out, "{value}") })?;
    Ok(Outcome::Clean)
}

fn say_warnings<'t>(
    warnings: impl IntoIterator<Item = &'t String>,
    needs_character: impl IntoIterator<Item = &'t String>,
    host: &dyn Host,
) {
    warnings.into_iter().for_each(|warning| host.say(&format!("warning: {}", printable(warning))));
    for term in needs_character {
        host.say(&format!(
            "warning: {} needs a whole character, so the result leaves it out",
            printable(&Quoted(term).to_string())
        ));
    }
}

fn write_sheet(sheet: &ItemSheet, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", printable(&sheet.name))?;
    for (label, list) in
        [("types", &sheet.types), ("eqmods", &sheet.eqmods)].into_iter().filter(|(_, list)| !list.is_empty())
    {
        writeln!(out, "  {label}: {}", printable(&list.join(", ")))?;
    }
    sheet.properties.iter().try_for_each(|text| writeln!(out, "  property: {}", printable(text)))?;
    if sheet.plus != Amount::from(0.0_f64) {
        writeln!(out, "  plus: {}", sheet.plus)?;
    }
    let variables = sheet.variables.iter().map(|(name, value)| (name.as_str(), value));
    for (name, total) in [("cost", &sheet.cost), ("weight", &sheet.weight)].into_iter().chain(variables) {
        writeln!(out, "{} = {total}", printable(name))?;
        for part in sheet.breakdown.iter().filter(|part| part.of == name) {
            let source = part.source.as_ref().map(|source| format!("  ({source})")).unwrap_or_default();
            writeln!(out, "  {:>8}  {}", part.amount, printable(&format!("{}{source}", part.reason)))?;
        }
    }
    Ok(())
}
