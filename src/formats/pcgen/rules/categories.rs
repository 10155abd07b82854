//! Rules about ability categories that offer part of another's abilities.

use super::blame::{asked_objects, blame};
use super::examples::complete_with;
use super::references::UNRESOLVED_REFERENCE;
use crate::diagnostic::{Findings, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::link::categories::{Categories, Category};
use crate::formats::pcgen::link::{AnyCase, LinkedFile, Resolution, World};

pub(crate) const RULES: &[&Rule] = &[&BAD_CATEGORY];

static BAD_CATEGORY: Rule = Rule {
    name: "bad-category",
    severity: Severity::Error,
    summary: "An ability category is neither a parent that holds abilities nor a child that selects some.",
    why: "PCGen logs an error. A parent has no TYPE or ABILITYLIST, and abilities name it as their CATEGORY. A child \
          names its parent as its CATEGORY, and selects from it by TYPE, by ABILITYLIST, or with `TYPE:*` alone.",
    bad: complete_with!("ABILITYCATEGORY", "ABILITYCATEGORY:Boating\tCATEGORY:FEAT\n"),
    good: complete_with!("ABILITYCATEGORY", "ABILITYCATEGORY:Boating\tCATEGORY:FEAT\tTYPE:Boating\n"),
};

pub(super) fn check<'a>(world: &'a World<'a>, categories: &Categories<'a>, findings: &mut Findings) {
    for category in categories.values() {
        if !world.unit.may_lack(Namespace::Category, &category.place.source.path) || category.parent.is_some()
        {
            check_definition(world, category, findings);
        }
    }
    for ability in asked_objects(world).filter(|object| object.kind == FileKind::Ability) {
        if let Some(parent) = categories.get(&AnyCase(ability.category)).and_then(|category| category.parent)
            && let Some(place) = blame(ability, &[TagId::CATEGORY])
        {
            let message = format!(
                "{} only selects abilities of {}, so none can belong to it",
                Quoted(ability.category),
                Quoted(parent)
            );
            findings.add(&BAD_CATEGORY, place, message).with_help(format!(
                "write {}, and give it a TYPE that the category selects",
                Quoted(&format!("CATEGORY:{parent}"))
            ));
        }
    }
    for file in world.files.iter().filter(|file| file.is_asked) {
        check_members(world, file, categories, findings);
    }
}

fn check_definition(world: &World, category: &Category, findings: &mut Findings) {
    let (name, selects_some) = (Quoted(category.name), !category.types.is_empty() || category.has_list);
    let message = match category.parent {
        None if selects_some || category.takes_all => {
            format!("{name} is its own `CATEGORY`, so it cannot have a `TYPE` or an `ABILITYLIST`")
        }
        Some(parent) if !selects_some && !category.takes_all => {
            format!(
                "{name} is part of {}, but has no `TYPE` or `ABILITYLIST` to select abilities by",
                Quoted(parent)
            )
        }
        // In a union, the two may come from books that are never loaded together.
        Some(_) if selects_some && category.takes_all && !world.unit.is_union => {
            format!("{name} has `TYPE:*`, so it cannot have other types or an `ABILITYLIST`")
        }
        _ => return,
    };
    findings.add(&BAD_CATEGORY, category.place.clone(), message);
}

/// An ability that is named through a child category must be one that the child offers.
fn check_members(world: &World, file: &LinkedFile, categories: &Categories, findings: &mut Findings) {
    let mut last_sought = None;
    for (used, &resolution) in file.uses.iter().zip(world.resolutions(file)) {
        if used.namespace != Namespace::Object(FileKind::Ability) || used.role != Role::Requires {
            continue;
        }
        let Resolution::Symbol(symbol, _) = resolution else { continue };
        // Most names in a file are of one category, which is no child.
        let name = file.text(used.within);
        if last_sought.is_none_or(|(last, _)| last != name) {
            last_sought =
                Some((name, categories.get(&AnyCase(name)).filter(|category| category.parent.is_some())));
        }
        let Some((_, Some(category))) = last_sought else { continue };
        let Some(ability) = world.symbols[symbol].object.map(|id| &world[id]) else { continue };
        if category.offers(ability)
            || world.contested.contains(&symbol)
            || world.unit.may_lack(used.namespace, &file.source.path)
        {
            continue;
        }
        if file.field_at(used.span.start).is_some_and(|(line, field)| world.keeps(line, field)) {
            let message = format!(
                "{} is in {}, but is not one of those that {} offers",
                Quoted(ability.key),
                Quoted(ability.category),
                Quoted(category.name)
            );
            findings
                .add(&UNRESOLVED_REFERENCE, file.place(used.span), message)
                .with_help("give it a TYPE that the category selects, or name it through its own category")
                .with_related(category.place.clone(), "the category");
        }
    }
}
