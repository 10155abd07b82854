//! The rules that are more than a step of lowering or of evaluating. Those are declared where they are applied.

pub(super) mod amounts;
mod cycles;
pub(super) mod descriptions;
pub(super) mod examples;
pub(super) mod genres;
pub(super) mod lines;
mod load_order;
mod notation;
mod redefinitions;
mod references;
mod unknown;
mod unlearnable;
pub(super) mod values;

use super::load::Unit;
use super::{eval, lower};
use crate::diagnostic::{Findings, Rule};

pub(super) fn all() -> Vec<&'static Rule> {
    [
        amounts::RULES,
        cycles::RULES,
        descriptions::RULES,
        load_order::RULES,
        redefinitions::RULES,
        references::RULES,
        unknown::RULES,
        unlearnable::RULES,
        genres::RULES,
        lines::RULES,
        values::RULES,
        &lower::rules(),
        &eval::rules(),
    ]
    .concat()
}

/// `neighbours` are the genres beside a file that none of them lists, or such files beside a genre.
pub(super) fn check_unit(unit: &Unit, neighbours: &[&Unit]) -> Findings {
    let table = unit.table();
    let mut findings = Findings::default();
    redefinitions::check(&table, &mut findings);
    redefinitions::check_colleges(unit, &table, &mut findings);
    unknown::check(unit, neighbours, &table, &mut findings);
    references::check(&table, &mut findings);
    amounts::check(&table, &mut findings);
    let in_cycles = cycles::check(&table, &mut findings);
    load_order::check(unit, &table, &mut findings);
    if unit.genre.is_some() && unit.missing.is_none() {
        unlearnable::check(&table, in_cycles, &mut findings);
    }
    findings
}
