//! `lorec schema`.

use anyhow::bail;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::terminal::Terminal;
use super::{dice, diff};
use crate::format::command::Outcome;
use crate::format::compendium::Compendium;
use crate::format::output::{JsonOutput, write_json};
use crate::formats::FORMATS;
use crate::{driver, report};

/// The documents whose schemas are not those of a [`JsonOutput`].
const FILES: [(&str, &str); 5] = [
    ("normalized", "`convert`"),
    ("lossless", "`convert --lossless`"),
    ("diagnostics", "`check --json`"),
    ("baseline", "`check --write-baseline`"),
    ("config", "lorec.toml"),
];

#[derive(Args)]
pub(super) struct SchemaArgs {
    /// Which output
    #[arg(default_value = "normalized", value_parser = names())]
    document: String,
}

fn outputs() -> Vec<JsonOutput> {
    let mut all = vec![
        JsonOutput::of::<Compendium>("compendium", "convert --to compendium"),
        JsonOutput::of::<report::statistics::Document>("statistics", "check --statistics --json"),
        JsonOutput { name: "show", command: "show --json", members: Box::new(driver::schema::shown) },
        JsonOutput::of::<diff::Document>("diff", "diff --json"),
        JsonOutput::of::<dice::Rolls>("roll", "roll --json"),
        JsonOutput::of::<report::odds::Document>("odds", "odds --json"),
    ];
    all.extend(FORMATS.iter().flat_map(|format| format.json_outputs()));
    all
}

fn names() -> PossibleValuesParser {
    let mut names = Vec::from(FILES.map(|(name, help)| PossibleValue::new(name).help(help)));
    for output in outputs() {
        names.push(PossibleValue::new(output.name).help(format!("`{}`", output.command)));
    }
    PossibleValuesParser::new(names)
}

pub(super) fn run(args: &SchemaArgs, terminal: Terminal) -> anyhow::Result<Outcome> {
    let schema = match args.document.as_str() {
        "normalized" => driver::schema::normalized(),
        "lossless" => driver::schema::lossless(),
        "diagnostics" => report::diagnostics_schema(),
        "baseline" => driver::schema::baseline(),
        "config" => driver::schema::config(),
        name => match outputs().iter().find(|output| output.name == name) {
            Some(output) => output.schema().into(),
            None => bail!("there is no schema `{name}`"),
        },
    };
    terminal.print(|out| write_json(&schema, out))?;
    Ok(Outcome::Clean)
}
