//! `lorec eval`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::{Args, Subcommand};

use super::Outcome;
use super::disk::Disk;
use super::input::{read_text, read_toml};
use super::output::write_json;
use super::reading::ReadingArgs;
use super::terminal::Terminal;
use crate::diagnostic::{Quoted, printable, printable_with_tabs};
use crate::format::Job;
use crate::formats::pcgen;
use crate::formats::pcgen::eval::{self, Amount, Character, CharacterFile, ItemSheet, Owned, Refusal};

#[derive(Subcommand)]
pub(super) enum EvalCommand {
    /// Work out a PCGen formula as PCGen does
    #[command(after_help = "Example:\n  lorec eval formula 'max(1,Level/2)' --var Level=7")]
    Formula {
        #[arg(allow_hyphen_values = true)]
        formula: String,
        /// Define a variable
        #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable)]
        variables: Vec<(String, f32)>,
        /// Write JSON
        #[arg(long)]
        json: bool,
    },
    /// Work out an item's cost, weight and equipment variables
    #[command(after_help = "Example:\n  lorec eval item Longsword my.pcc --add PLUS1W")]
    Item {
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
    },
    /// Print a character sheet token, or fill in a template
    #[command(after_help = "Example:\n  lorec eval token EQ.0.EQVAR.Speed my.pcc --character spy.toml")]
    Token {
        /// `EQ.x.EQVAR.name`, `EQ.x.HASEQVAR.name` or `IIF(token:value)`
        token: String,
        #[command(flatten)]
        data: DataArgs,
        /// TOKEN is a text file with tokens between bars
        #[arg(long)]
        template: bool,
    },
    /// Test a PREITEM or a PREEQUIP against a character
    #[command(
        after_help = "Example:\n  lorec eval prerequisite 'PREITEM:1,EQVAR=Speed>=120' my.pcc --character spy.toml"
    )]
    Prerequisite {
        /// The whole tag
        prerequisite: String,
        #[command(flatten)]
        data: DataArgs,
    },
    /// Work out a MakeChar character's sheet
    #[command(after_help = "Example:\n  lorec eval character hero.toml --explain Move")]
    Character(super::makechar::CharacterArgs),
    /// Trigger a Pokégame project's events in turn, and show what happens
    #[command(after_help = "Example:\n  lorec eval events gameindex.txt 4 2 hut.map:3 --set 2,0,1")]
    Events(super::pokegame::events::EventsArgs),
}

#[derive(Args)]
pub(super) struct DataArgs {
    /// Campaigns, files and folders
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// A TOML file of the items, abilities and variables that a character has
    #[arg(long, value_name = "FILE")]
    character: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadingArgs,
}

fn variable(text: &str) -> Result<(String, f32), String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.trim().parse().map_err(|_| format!("{} is not a number", Quoted(value)))?))
}

impl DataArgs {
    fn character_file(&self) -> anyhow::Result<CharacterFile> {
        read_toml(self.character.as_deref().context("this needs `--character FILE`")?)
    }

    /// `None` after a refusal, which has been said.
    fn ask<R>(
        &self,
        file: &CharacterFile,
        terminal: Terminal,
        question: impl FnOnce(&Character) -> Result<R, Refusal>,
    ) -> anyhow::Result<Option<R>> {
        let disk = Disk::new()?;
        let ask = |job: &Job| pcgen::ask_character(job, file, self.character.is_some(), question);
        let answer = self.reading.project(&disk, &self.paths)?.with_job("pcgen", ask)?;
        Ok(answer
            .inspect_err(|refusal| terminal.say(&format!("lorec: {}", printable(&refusal.to_string()))))
            .ok())
    }
}

pub(super) fn run(command: EvalCommand, terminal: Terminal) -> anyhow::Result<Outcome> {
    let printed = match command {
        EvalCommand::Character(args) => return super::makechar::evaluate(&args, terminal),
        EvalCommand::Events(args) => return super::pokegame::events::run(&args, terminal),
        EvalCommand::Formula { formula, variables, json } => {
            Some(run_formula(&formula, &variables, json, terminal))
        }
        EvalCommand::Item { key, data, add, json } => {
            let mut file =
                if data.character.is_some() { data.character_file()? } else { CharacterFile::default() };
            let index = file
                .items
                .iter()
                .position(|owned| owned.key.eq_ignore_ascii_case(&key))
                .unwrap_or(file.items.len());
            match file.items.get_mut(index) {
                Some(owned) => owned.add.extend(add),
                None => file.items.push(Owned { key, equipped: false, add }),
            }
            let sheet = data
                .ask(&file, terminal, |character| character.sheets())?
                .and_then(|sheets| sheets.into_iter().nth(index));
            sheet.map(|sheet| {
                say_doubts(&sheet.warnings, &sheet.needs_character, terminal);
                terminal.print(|out| if json { write_json(&sheet, out) } else { write_sheet(&sheet, out) })
            })
        }
        EvalCommand::Token { token, data, template } => {
            let text = if template { read_text(Path::new(&token))? } else { token };
            let filled =
                data.ask(&data.character_file()?, terminal, |character| character.fill(&text, template))?;
            filled.map(|(text, warnings)| {
                say_doubts(&warnings, &[], terminal);
                let lines = text.strip_suffix('\n').unwrap_or(&text).split('\n');
                let safe = |line: &str| printable_with_tabs(line.trim_end_matches('\r'));
                terminal.print(|out| lines.map(safe).try_for_each(|line| writeln!(out, "{line}")))
            })
        }
        EvalCommand::Prerequisite { prerequisite, data } => {
            let verdict =
                data.ask(&data.character_file()?, terminal, |character| character.passes(&prerequisite))?;
            verdict.map(|passes| terminal.print(|out| writeln!(out, "{passes}")))
        }
    };
    Ok(Outcome::failing_if(printed.transpose()?.is_none()))
}

fn run_formula(
    formula: &str,
    variables: &[(String, f32)],
    json: bool,
    terminal: Terminal,
) -> anyhow::Result<()> {
    let defined = |name: &str| {
        variables.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| *value)
    };
    let eval::Evaluation { value, fallback, unknown, needs_character } = eval::evaluate(formula, &defined);
    let reading = fallback.iter().map(|reason| {
        format!("PCGen reads this from left to right, with no precedence or functions, because {reason}")
    });
    let warnings: Vec<String> =
        reading.chain(unknown.iter().map(|name| format!("{} counts as 0", Quoted(name)))).collect();
    say_doubts(&warnings, &needs_character, terminal);
    let value = Amount::from(value);
    let document = serde_json::json!({
        "value": value,
        "fallback": fallback,
        "unknown": unknown,
        "needs_character": needs_character,
    });
    terminal.print(|out| if json { write_json(&document, out) } else { writeln!(out, "{value}") })
}

fn say_doubts<'t>(
    warnings: impl IntoIterator<Item = &'t String>,
    needs_character: impl IntoIterator<Item = &'t String>,
    terminal: Terminal,
) {
    warnings.into_iter().for_each(|warning| terminal.say(&format!("warning: {}", printable(warning))));
    for term in needs_character {
        terminal.say(&format!(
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
