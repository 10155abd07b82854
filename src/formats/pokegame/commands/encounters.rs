//! `lorec generate` for a Pokégame map.

use std::io::{self, Write};

use anyhow::{Context, anyhow};
use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::{Quoted, one_of, percent};
use crate::dice::{Fraction, Roller};
use crate::format::Refusal;
use crate::format::command::{Checked, GenerateArgs, Host, Outcome};
use crate::format::output::{write_document, write_element, write_lines};
use crate::formats::pokegame::eval::encounters::{Encounter, Method, SpeciesOdds, Wilds, time_of_day};
use crate::formats::pokegame::syntax::keywords::Table;

#[derive(Args)]
pub(crate) struct EncounterArgs {
    /// `morning`, `day`, `night` or a time such as 17:30 [default: day]
    #[arg(long, value_parser = time_of_day)]
    time: Option<Table>,
}

fn method(written: &str) -> anyhow::Result<Method> {
    Method::from_str(written, true).map_err(|_| {
        let values: Vec<_> = Method::value_variants().iter().filter_map(Method::to_possible_value).collect();
        anyhow!(
            "{} is not a method; use {}",
            Quoted(written),
            one_of(values.iter().map(|value| value.get_name()))
        )
    })
}

pub(crate) fn run(
    args: &GenerateArgs,
    own: &EncounterArgs,
    checked: &Checked,
    host: &dyn Host,
) -> anyhow::Result<Outcome> {
    let method = args.method.as_deref().map_or(Ok(Method::Grass), method)?;
    let world = super::open(checked, host)?;
    let map = world.chosen_area().and_then(|(_, area)| area.map()).context("found no Pokégame map")?;
    let wilds = Wilds::new(map, method, own.time.unwrap_or(Table::Day))?;
    if args.odds {
        host.print(|out| {
            if args.json { write_document(&odds_json(&wilds), out) } else { write_odds(&wilds, out) }
        })?;
        return Ok(Outcome::Clean);
    }
    let seed = host.seed_or_random(args.seed);
    let mut roller = Roller::new(seed);
    let next = || wilds.meet(&mut roller).ok_or_else(|| Refusal("the table is empty".to_owned()));
    let write = |encounter: &Encounter, out: &mut dyn Write| match encounter.monster {
        _ if args.json => write_element(encounter, out),
        monster => writeln!(out, "species {}, level {}", monster.species, monster.level),
    };
    args.stream(("encounters", "", seed), host, next, write)
}

/// Each `chance` is a fraction in lowest terms.
#[derive(Serialize, JsonSchema)]
pub(crate) struct OddsDocument {
    /// One step in this many brings an encounter, if the method takes steps.
    density: Option<u32>,
    odds: Vec<SpeciesChance>,
    slots: Vec<SlotChance>,
}

#[derive(Serialize, JsonSchema)]
struct SpeciesChance {
    species: i32,
    levels: Vec<i32>,
    chance: String,
    probability: f64,
    per_step: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct SlotChance {
    table: Table,
    /// Counted from 1.
    slot: usize,
    species: i32,
    level: i32,
    chance: String,
}

fn odds_json(wilds: &Wilds) -> OddsDocument {
    let mut document = OddsDocument { density: wilds.density, odds: Vec::new(), slots: Vec::new() };
    for SpeciesOdds { species, levels, chance, per_step } in wilds.species_odds() {
        let (probability, per_step) = (chance.to_f64(), per_step.as_ref().map(Fraction::to_string));
        document.odds.push(SpeciesChance {
            species,
            levels,
            chance: chance.to_string(),
            probability,
            per_step,
        });
    }
    for (encounter, chance) in wilds.slot_odds() {
        document.slots.push(SlotChance {
            table: encounter.table,
            slot: encounter.slot,
            species: encounter.monster.species,
            level: encounter.monster.level,
            chance: chance.to_string(),
        });
    }
    document
}

fn write_odds(wilds: &Wilds, out: &mut dyn Write) -> io::Result<()> {
    let row = |cells: [&str; 5]| {
        format!("{:>7}  {:12}{:>8}  {:9}{}", cells[0], cells[1], cells[2], cells[3], cells[4])
    };
    let heading = row([
        "Species",
        "Levels",
        "Chance",
        "Exactly",
        if wilds.density.is_some() { "Each step" } else { "" },
    ]);
    let rows = wilds.species_odds().into_iter().map(|SpeciesOdds { species, levels, chance, per_step }| {
        let levels: Vec<String> = levels.iter().map(i32::to_string).collect();
        let per_step = per_step.as_ref().map(Fraction::to_string).unwrap_or_default();
        row([
            &species.to_string(),
            &levels.join(", "),
            &percent(chance.to_f64()),
            &chance.to_string(),
            &per_step,
        ])
    });
    write_lines([heading].into_iter().chain(rows), out)
}
