//! A prerequisite on a variable that stays 0.

use foldhash::HashSet;

use super::absences::needs_raising;
use super::examples::complete;
use crate::diagnostic::{Findings, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::name::{Namespace, Role, Use};
use crate::formats::pcgen::ir::prerequisite::Test;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{AnyCase, LinkedFile, Resolution, World};
use crate::source::Span;

pub(crate) const RULES: &[&Rule] = &[&UNRAISED_VARIABLE];

static UNRAISED_VARIABLE: Rule = Rule {
    name: "unraised-variable",
    severity: Severity::Warning,
    summary: "An object needs a variable to be above 0, and no bonus raises it.",
    why: "The variable is defined as 0 and stays so, and nobody can qualify. It is found only when a folder is checked, \
          because a book that is not loaded may raise it. Internal abilities are left alone.",
    bad: complete!("Oar\tDEFINE:Stroke|0\nSweep\tPREVARGTEQ:Stroke,2\n"),
    good: complete!("Oar\tDEFINE:Stroke|0\tBONUS:VAR|Stroke|TL\nSweep\tPREVARGTEQ:Stroke,2\n"),
};

pub(crate) fn check(world: &World, findings: &mut Findings) {
    if !world.unit.is_union {
        return;
    }
    let mut tested: Vec<(&LinkedFile, Span)> = Vec::new();
    for file in world.files.iter().filter(|file| file.is_asked) {
        if world.unit.may_lack(Namespace::Variable, &file.source.path) {
            continue;
        }
        tested.extend(tested_variables(world, file).into_iter().map(|span| (file, span)));
    }
    let mut unraised: HashSet<_> = tested.iter().map(|(file, span)| AnyCase(file.text(*span))).collect();
    for file in world.files {
        if unraised.is_empty() {
            return;
        }
        for used in &file.uses {
            let name = || AnyCase(file.text(used.span));
            if used.namespace == Namespace::Variable
                && used.role != Role::Tests
                && unraised.contains(&name())
                && may_raise(file, used)
            {
                unraised.remove(&name());
            }
        }
    }

    for (file, span) in tested {
        let name = file.text(span);
        if unraised.contains(&AnyCase(name)) {
            let message = format!("no bonus raises {} from 0, so this can never be met", Quoted(name));
            findings.add(&UNRAISED_VARIABLE, file.place(span), message);
        }
    }
}

/// The defined variables that the file's objects need to be above 0.
fn tested_variables(world: &World, file: &LinkedFile) -> Vec<Span> {
    let mut tested = Vec::new();
    for field in file.fields_tagged(TagId::PREVAR) {
        // Books keep whole catalogues of these ready, for whichever later book wants to switch one on.
        let category =
            file.field_at(field.span.start).and_then(|(line, _)| file.value_of(line, TagId::CATEGORY));
        if category.is_some_and(|name| file.text(name).eq_ignore_ascii_case("Internal")) {
            continue;
        }
        let Some(Value::Prerequisite(prerequisite)) = file.build_value(field) else { continue };
        let Test::Comparisons(test) = &prerequisite.test else { continue };
        for pair in test.comparisons.iter().filter(|_| !prerequisite.is_negated) {
            if let Some(variable) = needs_raising(prerequisite.comparison, pair)
                && let Resolution::Symbol(symbol, _) = world.resolution(file, variable)
                && world.symbols[symbol].scope.namespace == Namespace::Variable
            {
                tested.push(variable.span);
            }
        }
    }
    tested
}

fn may_raise(file: &LinkedFile, used: &Use) -> bool {
    let Some((_, field)) = file.field_at(used.span.start) else { return true };
    if used.role == Role::Declares {
        return !file.text(field.span).ends_with("|0");
    }
    // The targets come before the bonus's second bar, however deep in a field the bonus is.
    let before = file.text(Span::new(field.span.start, used.span.start));
    before.rsplit('|').nth(1).is_some_and(|kind| kind.to_ascii_uppercase().ends_with("VAR"))
}
