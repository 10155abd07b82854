//! MakeChar's rules. Those that one line can show are applied while lowering, and the rest by [`check_unit`].

/// An example of one data file, below its header line.
macro_rules! data {
    (@text $($text:expr),+) => {
        concat!("GURPS data file (this MUST be the first line!)\n", $($text),+)
    };
    ($($text:expr),+) => {
        &[("GUILD.DTA", data!(@text $($text),+))]
    };
}

/// The text of a sound genre file that lists `$files`.
macro_rules! genre {
    ($files:literal) => {
        concat!("2\nGuild\nTrades of a river town\n\n3\n2\n4\n20\n20\n", $files, "\n")
    };
}

pub(super) mod characters;
mod cycles;
pub(super) mod fields;
pub(super) mod genres;
pub(super) mod lines;
mod load_order;
mod redefinitions;
mod references;
mod unknown;
mod unlearnable;
pub(super) mod values;

use super::link::Table;
use super::load::Unit;
use crate::diagnostic::{Findings, Rule};

pub(super) fn all() -> Vec<&'static Rule> {
    let linked = [
        cycles::RULES,
        load_order::RULES,
        redefinitions::RULES,
        references::RULES,
        unknown::RULES,
        unlearnable::RULES,
    ];
    [&linked.concat(), characters::RULES, fields::RULES, genres::RULES, lines::RULES, values::RULES].concat()
}

pub(super) fn check_unit(unit: &Unit) -> Findings {
    let table = Table::new(unit);
    let mut findings = Findings::default();
    redefinitions::check(&table, &mut findings);
    redefinitions::check_colleges(unit, &table, &mut findings);
    let links = references::check(unit, &table, &mut findings);
    cycles::check(&table, &links, &mut findings);
    load_order::check(unit, &table, &links, &mut findings);
    if unit.genre.is_some() && unit.missing.is_none() {
        unlearnable::check(&table, &mut findings);
    }
    findings
}
