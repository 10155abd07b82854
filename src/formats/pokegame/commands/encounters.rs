//! `lorec generate` for a Pokégame map.

use std::io::{self, Write};

use anyhow::{Context, anyhow};
use clap::{Args, ValueEnum};
use serde_json::json;

use crate::diagnostic::{Quoted, one_of, percent};
use crate::dice::{Fraction, Roller};
use crate::format::Refusal;
use crate::format::command::{Checked, GenerateArgs, Host, Outcome};
use crate::format::output::{write_element, write_json, write_lines};
use crate::formats::pokegame::eval::encounters::{Encounter, Method, SpeciesOdds, Wilds, time_of_day};
use crate::formats::pokegame::syntax::keywords::Table;
use crate::ir::envelope::SCHEMA_VERSION;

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
        host.print(
            |out| {
                if args.json { write_json(&odds_json(&wilds), out) } else { write_odds(&wilds, out) }
            },
        )?;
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

fn odds_json(wilds: &Wilds) -> serde_json::Value {
    let species = wilds.species_odds().into_iter().map(|SpeciesOdds { species, levels, chance, per_step }| {
        json!({
            "species": species, "levels": levels, "chance": chance.to_string(), "probability": chance.to_f64(),
            "per_step": per_step.as_ref().map(Fraction::to_string),
        })
    });
    let slots = wilds.slot_odds().map(|(Encounter { monster, table, slot }, chance)| {
        json!({
            "table": table,
            "slot": slot,
            "species": monster.species,
            "level": monster.level,
            "chance": chance.to_string(),
        })
    });
    json!({
        "schema_version": SCHEMA_VERSION, "density": wilds.density,
        "odds": Vec::from_iter(species), "slots": Vec::from_iter(slots),
    })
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
