//! PCGen's rules. Those that one file can show are applied while lowering, and the rest by [`check_world`].

mod absences;
mod blame;
pub(crate) mod campaigns;
mod categories;
pub(crate) mod causes;
pub(crate) mod characters;
mod choices;
mod classes;
mod data_set;
mod diagnosis;
mod duplicates;
pub(crate) mod eqvars;
pub(crate) mod examples;
mod explanation;
mod groups;
mod habits;
mod labels;
pub(crate) mod listing;
mod loading;
pub(crate) mod modes;
mod objects;
mod offers;
mod references;
pub(crate) mod releases;
mod requirements;
mod slip;
mod types;
mod unraised;
mod usage;
pub(crate) mod values;
mod wrong_kinds;

pub(crate) use explanation::{Unresolved, name_suppliers};
pub(crate) use slip::words as words_in;
pub(crate) use usage::is_bonus_target;

use crate::diagnostic::{Findings, Rule};
use crate::formats::pcgen::link::World;
use crate::formats::pcgen::link::categories::Categories;

pub(crate) fn all() -> Vec<&'static Rule> {
    [
        campaigns::RULES,
        categories::RULES,
        characters::RULES,
        choices::RULES,
        data_set::RULES,
        duplicates::RULES,
        listing::RULES,
        objects::RULES,
        eqvars::RULES,
        crate::formats::pcgen::lower::RULES,
        loading::RULES,
        modes::RULES,
        references::RULES,
        types::RULES,
        values::RULES,
        labels::RULES,
        wrong_kinds::RULES,
        offers::RULES,
        releases::RULES,
        requirements::RULES,
        unraised::RULES,
    ]
    .concat()
}

/// Also returns the errors that a campaign which is not loaded might explain.
pub(crate) fn check_world<'a>(world: &'a World<'a>) -> (Findings, Vec<Unresolved>) {
    let mut explainer = explanation::Explainer::new(world);
    loading::check(world, &mut explainer);
    references::check(world, &mut explainer);
    types::check(world, &references::selected_types(world), &mut explainer.findings);
    let (findings, categories) = (&mut explainer.findings, world.categories());
    eqvars::check_items(world, findings);
    duplicates::check(world, findings);
    objects::check(world, findings);
    classes::check(world, findings);
    choices::check(world, findings);
    categories::check(world, &categories, findings);
    groups::check(world, &categories, findings);
    data_set::check(world, findings);
    listing::check(world, findings);
    check_silent_faults(world, &categories, findings);
    explainer.finish()
}

/// What PCGen loads without a word, although it cannot work.
fn check_silent_faults<'a>(world: &'a World<'a>, categories: &Categories<'a>, findings: &mut Findings) {
    absences::weigh(world, findings);
    labels::check(world, findings);
    wrong_kinds::check(world, findings);
    offers::check(world, categories, findings);
    requirements::check(world, findings);
    unraised::check(world, findings);
}
