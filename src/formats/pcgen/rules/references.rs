//! Rules about names that nothing defines.

use foldhash::HashSet;
use rayon::prelude::*;

use super::examples::complete;
use super::explanation::{Explainer, Weight};
use super::usage::is_bonus_target;
use crate::diagnostic::{Rule, Severity};
use crate::formats::pcgen::ir::Field;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::{Namespace, Role, Use};
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{AnyCase, LinkedFile, Resolution, World};

pub(crate) const RULES: &[&Rule] =
    &[&UNRESOLVED_REFERENCE, &UNDECLARED_NAME, &UNDEFINED_VARIABLE, &UNMATCHED_NAME];

pub(super) static UNRESOLVED_REFERENCE: Rule = Rule {
    name: "unresolved-reference",
    severity: Severity::Error,
    summary: "A tag grants or lists an object that does not exist.",
    why: "PCGen reports an \"Unconstructed Reference\" without a line, and fails the load. References use keys, in any \
          letter case, never display names. A FORWARDREF excuses one.",
    bad: complete!("Oar\tBASEITEM:Ore\n"),
    good: complete!("Long Pole\tKEY:Pole\nOar\tBASEITEM:POLE\n"),
};

static UNDECLARED_NAME: Rule = Rule {
    name: "undeclared-name",
    severity: Severity::Error,
    summary: "An ability category, wield category, fact or MODIFY variable is not declared.",
    why: "PCGen drops the field, or for an ability's own category the line. They are declared in the game mode, or in \
          ABILITYCATEGORY, DATACONTROL and VARIABLE files.",
    bad: complete!("Oar\tMODIFY:Sockets|SET|2\n"),
    good: complete!("Oar\tMODIFY:Face|SET|5,5\n"),
};

static UNDEFINED_VARIABLE: Rule = Rule {
    name: "undefined-variable",
    severity: Severity::Warning,
    summary: "A formula or a BONUS:VAR uses a variable that nothing DEFINEs.",
    why: "PCGen never checks. The bonus is lost, or the whole formula goes to the fallback reader with the variable \
          as 0. A name with no near match is only a note in a prerequisite, and in a bonus to a variable that \
          nothing reads.",
    bad: complete!("Oar\tDEFINE:Stroke|0\tBONUS:VAR|Strokke|1\n"),
    good: complete!("Oar\tDEFINE:Stroke|0\tBONUS:VAR|STROKE|STR+TL\n"),
};

static UNMATCHED_NAME: Rule = Rule {
    name: "unmatched-name",
    severity: Severity::Warning,
    summary: "A prerequisite or a bonus names something that does not exist.",
    why: "PCGen never checks, and the test never passes. Prerequisites often name an optional book on purpose, so \
          only a near miss of an existing name is a warning, or a name that exists as another kind of thing. \
          A name that is merely absent is a note.",
    bad: complete!("Paddle\nOar\tPREITEM:1,Padle\n"),
    good: complete!("Paddle\nOar\tPREITEM:1,Paddle\n"),
};

pub(crate) fn check<'a>(world: &'a World<'a>, explainer: &mut Explainer<'a>) {
    let asked: Vec<_> = world.files.iter().filter(|file| file.is_asked).collect();
    let resolutions: Vec<_> = asked.par_iter().map(|file| world.resolutions(file)).collect();
    for (file, resolutions) in asked.into_iter().zip(resolutions) {
        for (used, &resolution) in file.uses.iter().zip(resolutions) {
            check_use(world, file, used, resolution, explainer);
        }
    }
}

fn check_use<'a>(
    world: &'a World<'a>,
    file: &'a LinkedFile,
    used: &Use,
    resolution: Resolution,
    explainer: &mut Explainer<'a>,
) {
    // The field is looked for only when there is something to report.
    let counting_field = || file.field_at(used.span.start).filter(|(line, field)| world.keeps(line, field));
    let name = file.text(used.span);
    match resolution {
        Resolution::Missing if used.role != Role::Declares => {
            if let Some((_, field)) = counting_field() {
                let scope = world.scope_of(file, used);
                let mut weight = weight(file, field, used);
                if is_bonus_target(file, used) && !explainer.is_read(name) {
                    weight.when_absent = Severity::Note;
                }
                explainer.report(weight, scope, name, used.namespace.noun(), file.place(used.span));
            }
        }
        Resolution::Symbol(symbol, _) if used.namespace == Namespace::Variable => {
            if world.symbols[symbol].scope.namespace == Namespace::EquipmentVariable
                && !matches!(file.kind, FileKind::Equipment | FileKind::EquipMod)
                && counting_field().is_some()
            {
                super::eqvars::report_out_of_scope(name, file.place(used.span), &mut explainer.findings);
            }
        }
        _ => {
            if let Some(choice) = world.choice_of(file, used, resolution)
                && choice.resolution == Resolution::Missing
                && counting_field().is_some()
            {
                let weight = match used.role {
                    Role::Requires => Weight { rule: &UNRESOLVED_REFERENCE, when_absent: Severity::Error },
                    _ => Weight { rule: &UNMATCHED_NAME, when_absent: Severity::Note },
                };
                let noun = choice.scope.namespace.noun();
                explainer.report(weight, choice.scope, file.text(choice.span), noun, file.place(choice.span));
            }
        }
    }
}

/// The types by which some tag selects objects.
pub(crate) fn selected_types<'a>(world: &World<'a>) -> HashSet<AnyCase<'a>> {
    let mut selected = HashSet::default();
    for file in world.files {
        for used in &file.uses {
            if matches!(used.namespace, Namespace::Type(_)) && used.role != Role::Declares {
                selected.insert(AnyCase(file.text(used.span)));
            }
        }
    }
    selected
}

fn weight(file: &LinkedFile, field: &Field, used: &Use) -> Weight {
    let is_bonus = |kind| file.value(field).and_then(Value::bonus).is_some_and(|bonus| bonus.kind == kind);
    let (rule, when_absent) = match (used.namespace, used.role) {
        (Namespace::Variable, Role::Tests) => (&UNDEFINED_VARIABLE, Severity::Note),
        (Namespace::Variable | Namespace::EquipmentVariable, _) => (&UNDEFINED_VARIABLE, Severity::Warning),
        // PCGen looks at the bonuses of an object, but not at those of a class level.
        (Namespace::Category, Role::Mentions) if field.context == Context::Level => {
            (&UNMATCHED_NAME, Severity::Warning)
        }
        (Namespace::Object(FileKind::Class), Role::Mentions)
            if field.context != Context::Level && is_bonus(BonusKind::UDAM) =>
        {
            (&UNRESOLVED_REFERENCE, Severity::Error)
        }
        (Namespace::Category, Role::Mentions) if field.is(TagId::BONUS) => {
            (&UNDECLARED_NAME, Severity::Error)
        }
        (
            Namespace::Category
            | Namespace::Wield
            | Namespace::Fact
            | Namespace::FactSet
            | Namespace::DeclaredVariable,
            Role::Requires,
        ) => (&UNDECLARED_NAME, Severity::Error),
        (Namespace::DeclaredVariable, _) => (&UNDECLARED_NAME, Severity::Error),
        (_, Role::Requires) => (&UNRESOLVED_REFERENCE, Severity::Error),
        _ => (&UNMATCHED_NAME, Severity::Note),
    };
    Weight { rule, when_absent }
}
