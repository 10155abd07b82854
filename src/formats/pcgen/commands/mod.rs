//! `lorec eval formula`, `item`, `token` and `prerequisite`.

pub(super) mod character;
pub(super) mod compare;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::{Quoted, printable, printable_with_tabs};
use crate::format::Refusal;
use crate::format::command::{Checked, Command, Host, Outcome, Parent, Request};
use crate::format::output::{write_document, write_lines};
use crate::formats::pcgen::PcgenModel;
use crate::formats::pcgen::eval::{self, Amount, Character, CharacterFile, Inventory, Owned};
use crate::formats::pcgen::ir::saved;
use crate::source::paths;

pub(super) fn all() -> Vec<Command> {
    vec![
        Command::new(Parent::Eval, "formula", formula).without_reading_flags(),
        Command::new(Parent::Eval, "character", character::evaluate),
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
    /// `EQ.x.NAME`, `EQ.x.EQVAR.name`, `EQ.x.HASEQVAR.name` or `IIF(token:value)`
    token: String,
    #[command(flatten)]
    data: DataArgs,
    /// TOKEN is a text file with tokens between bars
    #[arg(long)]
    template: bool,
}

/// Test a prerequisite against a character or an item
#[derive(Args)]
#[command(
    after_help = "Example:\n  lorec eval prerequisite 'PREITEM:1,EQVAR=Speed>=120' my.pcc --character spy.toml"
)]
struct PrerequisiteArgs {
    /// The whole tag
    prerequisite: String,
    /// The item that a PREEQVAR, a PRETYPE or a PREWIELD tests
    #[arg(long, value_name = "KEY")]
    item: Option<String>,
    #[command(flatten)]
    data: DataArgs,
}

#[derive(Args)]
struct DataArgs {
    /// Campaigns, files and folders [default: the current folder, or a saved character's own campaigns]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A saved character (.pcg), or a TOML file of the items, abilities and variables that one has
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

    /// Calls `run` with the character's items. `item` is a key and modifiers to add to it, and `run` gets its position.
    fn with_inventory(
        &self,
        item: Option<(&str, &[String])>,
        host: &dyn Host,
        run: impl FnOnce(&Inventory, Option<usize>, &Checked) -> anyhow::Result<Outcome>,
    ) -> anyhow::Result<Outcome> {
        if let Some(path) = self.character.as_deref().filter(|path| paths::has_extension(path, saved::KIND)) {
            return character::with_character(path, &self.paths, host, |character: &Character, checked| {
                let mut inventory = Inventory::of(character).map_err(refused)?;
                let index =
                    item.map(|(key, add)| inventory.item_with(key, add)).transpose().map_err(refused)?;
                character.take_gaps();
                let outcome = run(&inventory, index, checked);
                character::say_gaps(&character.take_gaps(), host);
                outcome
            });
        }
        let mut file = if self.character.is_some() || item.is_none() {
            self.character_file(host)?
        } else {
            CharacterFile::default()
        };
        let index = item.map(|(key, add)| add_item(&mut file, key, add));
        let here = [PathBuf::from(".")];
        let checked = host.load(Request::new(if self.paths.is_empty() { &here[..] } else { &self.paths }))?;
        let worlds = checked.model::<PcgenModel>()?.worlds();
        let inventory = Inventory::new(worlds, &file, self.character.is_some()).map_err(refused)?;
        say_warnings(&inventory.warnings, &[], host);
        run(&inventory, index, &checked)
    }
}

/// Gives its position.
fn add_item(file: &mut CharacterFile, key: &str, add: &[String]) -> usize {
    let index =
        file.items.iter().position(|owned| owned.key.eq_ignore_ascii_case(key)).unwrap_or(file.items.len());
    match file.items.get_mut(index) {
        Some(owned) => owned.add.extend_from_slice(add),
        None => file.items.push(Owned { key: key.to_owned(), equipped: false, add: add.to_vec() }),
    }
    index
}

fn refused(refusal: eval::Refusal) -> Refusal {
    Refusal(refusal.to_string())
}

/// Shows the errors in one item, or in all, and refuses if they spoil its numbers.
fn check_items(
    inventory: &Inventory,
    item: Option<usize>,
    checked: &Checked,
    host: &dyn Host,
) -> anyhow::Result<Outcome> {
    let errors = inventory.errors(item, &checked.diagnostics);
    host.say_problems(&errors)?;
    inventory.check_inputs(item).map_err(refused)?;
    Ok(Outcome::failing_if(!errors.is_empty()))
}

fn item(ItemArgs { key, data, add, json }: &ItemArgs, host: &dyn Host) -> anyhow::Result<Outcome> {
    data.with_inventory(Some((key, add)), host, |inventory, index, checked| {
        let outcome = check_items(inventory, index, checked, host)?;
        let sheets = inventory.sheets().map_err(refused)?;
        if let Some(sheet) = index.and_then(|index| sheets.get(index)) {
            say_warnings(&sheet.warnings, &sheet.needs_character, host);
            host.print(
                |out| if *json { write_document(sheet, out) } else { write_lines(sheet.lines(), out) },
            )?;
        }
        Ok(outcome)
    })
}

fn token(TokenArgs { token, data, template }: &TokenArgs, host: &dyn Host) -> anyhow::Result<Outcome> {
    let text = if *template { host.read_text(Path::new(token))? } else { token.clone() };
    data.with_inventory(None, host, |inventory, _, checked| {
        let outcome = check_items(inventory, None, checked, host)?;
        let (text, warnings) = inventory.fill(&text, *template).map_err(refused)?;
        say_warnings(&warnings, &[], host);
        host.print(|out| {
            for line in text.strip_suffix('\n').unwrap_or(&text).split('\n') {
                writeln!(out, "{}", printable_with_tabs(line.trim_end_matches('\r')))?;
            }
            Ok(())
        })?;
        Ok(outcome)
    })
}

fn prerequisite(
    PrerequisiteArgs { prerequisite, item, data }: &PrerequisiteArgs,
    host: &dyn Host,
) -> anyhow::Result<Outcome> {
    data.with_inventory(item.as_deref().map(|key| (key, &[][..])), host, |inventory, index, checked| {
        let verdict = inventory.passes(prerequisite, index).map_err(refused)?;
        let outcome =
            if verdict.reads_items { check_items(inventory, None, checked, host)? } else { Outcome::Clean };
        say_warnings(&verdict.warnings, &[], host);
        host.print(|out| writeln!(out, "{}", verdict.passes))?;
        Ok(outcome)
    })
}

#[derive(Serialize, JsonSchema)]
pub(super) struct FormulaDocument {
    value: Amount,
    /// Why PCGen reads the formula from left to right, if it does.
    fallback: Option<String>,
    /// Operands that counted as 0 in that reading.
    unknown: BTreeSet<String>,
    /// Terms that only a whole character can give. Each counted as 0.
    needs_character: BTreeSet<String>,
}

fn formula(
    FormulaArgs { formula, variables, json }: &FormulaArgs,
    host: &dyn Host,
) -> anyhow::Result<Outcome> {
    let defined = |name: &str| {
        variables.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| *value)
    };
    let evaluation = eval::evaluate(formula, &defined);
    let warnings = evaluation.warnings();
    let eval::Evaluation { value, fallback, unknown, needs_character } = evaluation;
    say_warnings(&warnings, &needs_character, host);
    let value = Amount::from(value);
    let document = FormulaDocument { value, fallback, unknown, needs_character };
    host.print(|out| if *json { write_document(&document, out) } else { writeln!(out, "{value}") })?;
    Ok(Outcome::Clean)
}

fn say_warnings<'t>(
    warnings: impl IntoIterator<Item = &'t String>,
    needs_character: impl IntoIterator<Item = &'t String>,
    host: &dyn Host,
) {
    for warning in warnings {
        host.say(&format!("warning: {}", printable(warning)));
    }
    for term in needs_character {
        host.say(&format!("warning: {}", printable(&eval::left_out(term))));
    }
}
