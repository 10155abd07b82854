//! PCGen's rules. Those that one file can show are applied while lowering, and the rest by [`check_world`].

/// An example of one file, with a PCC that lists it under `$tag`. No core rules are at hand.
macro_rules! listed {
    ($tag:literal, $text:literal) => {
        &[("fen.pcc", concat!($tag, ":fen.lst\n")), ("fen.lst", $text)]
    };
}

macro_rules! gear {
    ($text:literal) => {
        listed!("EQUIPMENT", $text)
    };
}

/// An example of a complete campaign, which has a stat and a file of equipment.
macro_rules! complete {
    ($text:literal) => {
        complete!("EQUIPMENT:fen.lst\n", $text)
    };
    ($listing:literal, $text:literal) => {
        &[
            ("fen.pcc", concat!("GAMEMODE:Fen\nSTAT:stats.lst\n", $listing)),
            ("stats.lst", "Brawn\tKEY:STR\n"),
            ("fen.lst", $text),
        ]
    };
}

mod built_in;
pub(super) mod campaigns;
pub(super) mod eqvars;
mod explanation;
pub(super) mod files;
mod loading;
mod references;
mod types;
pub(super) mod values;

pub(super) use built_in::needs_character;
pub(super) use explanation::{Unresolved, name_suppliers};

use super::link::World;
use crate::diagnostic::{Findings, Rule};

pub(super) fn all() -> Vec<&'static Rule> {
    [
        campaigns::RULES,
        eqvars::RULES,
        files::RULES,
        loading::RULES,
        references::RULES,
        types::RULES,
        values::RULES,
    ]
    .concat()
}

/// Also returns the errors that a campaign which is not loaded might explain.
pub(super) fn check_world<'a>(world: &'a World<'a>) -> (Findings, Vec<Unresolved>) {
    let mut explainer = explanation::Explainer::new(world);
    loading::check(world, &mut explainer);
    let selected_types = references::check(world, &mut explainer);
    types::check(world, &selected_types, &mut explainer.findings);
    eqvars::check_items(world, &mut explainer.findings);
    (explainer.findings, explainer.unresolved)
}
