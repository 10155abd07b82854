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
    let ((mut findings, unresolved), (of_loading, silent)) = rayon::join(
        || check_names(world),
        || {
            let categories = world.categories();
            rayon::join(|| check_objects(world, &categories), || check_silent_faults(world, &categories))
        },
    );
    findings.append(of_loading);
    absences::weigh(world, &mut findings);
    findings.append(silent);
    (findings, unresolved)
}

fn check_names<'a>(world: &'a World<'a>) -> (Findings, Vec<Unresolved>) {
    let mut explainer = explanation::Explainer::new(world);
    loading::check(world, &mut explainer);
    references::check(world, &mut explainer);
    explainer.finish()
}

fn check_objects<'a>(world: &'a World<'a>, categories: &Categories<'a>) -> Findings {
    let mut findings = Findings::default();
    types::check(world, &references::selected_types(world), &mut findings);
    eqvars::check_items(world, &mut findings);
    duplicates::check(world, &mut findings);
    objects::check(world, &mut findings);
    classes::check(world, &mut findings);
    choices::check(world, &mut findings);
    categories::check(world, categories, &mut findings);
    groups::check(world, categories, &mut findings);
    data_set::check(world, &mut findings);
    listing::check(world, &mut findings);
    findings
}

/// What PCGen loads without a word, although it cannot work.
fn check_silent_faults<'a>(world: &'a World<'a>, categories: &Categories<'a>) -> Findings {
    let mut findings = Findings::default();
    labels::check(world, &mut findings);
    wrong_kinds::check(world, &mut findings);
    offers::check(world, categories, &mut findings);
    requirements::check(world, &mut findings);
    unraised::check(world, &mut findings);
    findings
}
