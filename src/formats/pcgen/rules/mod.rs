//! PCGen's rules. Those that one file can show are applied while lowering, and the rest by [`check_world`].

pub(crate) mod campaigns;
pub(crate) mod eqvars;
pub(crate) mod examples;
mod explanation;
mod loading;
mod references;
mod types;
pub(crate) mod values;

pub(crate) use explanation::{Unresolved, name_suppliers};

use crate::diagnostic::{Findings, Rule};
use crate::formats::pcgen::link::World;

pub(crate) fn all() -> Vec<&'static Rule> {
    [
        campaigns::RULES,
        eqvars::RULES,
        crate::formats::pcgen::lower::RULES,
        loading::RULES,
        references::RULES,
        types::RULES,
        values::RULES,
    ]
    .concat()
}

/// Also returns the errors that a campaign which is not loaded might explain.
pub(crate) fn check_world<'a>(world: &'a World<'a>) -> (Findings, Vec<Unresolved>) {
    let mut explainer = explanation::Explainer::new(world);
    loading::check(world, &mut explainer);
    references::check(world, &mut explainer);
    types::check(world, &references::selected_types(world), &mut explainer.findings);
    eqvars::check_items(world, &mut explainer.findings);
    (explainer.findings, explainer.unresolved)
}
