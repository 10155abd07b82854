//! Rules about names that nothing defines.

use foldhash::HashSet;

use super::super::eval::eqvar::tested_name;
use super::super::ir::{File, Line};
use super::super::kind::{FileKind, Role, Target};
use super::super::link::{AnyCase, Scope, World};
use super::super::value::Use;
use super::built_in;
use super::explanation::{Explainer, Weight};
use crate::diagnostic::{Place, Rule, Severity};

pub(super) const RULES: &[&Rule] =
    &[&UNRESOLVED_REFERENCE, &UNDECLARED_NAME, &UNDEFINED_VARIABLE, &UNMATCHED_NAME];

static UNRESOLVED_REFERENCE: Rule = Rule {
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
          as 0. In a prerequisite, a name with no near match is only a note.",
    bad: complete!("Oar\tDEFINE:Stroke|0\tBONUS:VAR|Strokke|1\n"),
    good: complete!("Oar\tDEFINE:Stroke|0\tBONUS:VAR|STROKE|STR+TL\n"),
};

static UNMATCHED_NAME: Rule = Rule {
    name: "unmatched-name",
    severity: Severity::Warning,
    summary: "A prerequisite or a bonus names something that does not exist.",
    why: "PCGen never checks, and the test never passes. Prerequisites often name an optional book on purpose, so \
          only a near miss of an existing name is a warning. A name that is merely absent is a note.",
    bad: complete!("Paddle\nOar\tPREITEM:1,Padle\n"),
    good: complete!("Paddle\nOar\tPREITEM:1,Paddle\n"),
};

/// Returns the types by which some tag selects objects.
pub(super) fn check<'a>(world: &'a World<'a>, explainer: &mut Explainer<'a>) -> HashSet<AnyCase<'a>> {
    let excused = forward_references(world);
    let mut selected_types = HashSet::default();
    for (listed, file) in &world.files {
        let is_asked = world.unit.asked.contains(&listed.path);
        for line in file.lines.iter().filter(|line| !line.uses.is_empty()) {
            for used in file.uses(line).iter().filter(|used| used.role != Role::Declares) {
                let name = name_in(file, used);
                if matches!(used.target, Target::Type(_)) {
                    selected_types.insert(AnyCase(name));
                }
                if let Some(scope) =
                    Some(used).filter(|_| is_asked).and_then(|used| missing_from(world, file, used))
                    && !world.is_discarded(line)
                    && !excused.contains(&AnyCase(name))
                    && !name.starts_with('*')
                {
                    if used.target == Target::Variable
                        && world.names.contains(Scope::of(Target::EquipmentVariable), name)
                    {
                        if !matches!(file.kind, FileKind::Equipment | FileKind::EquipMod) {
                            super::eqvars::report_out_of_scope(
                                name,
                                Place::new(&file.source, used.span),
                                &mut explainer.findings,
                            );
                        }
                        continue;
                    }
                    explainer.report(
                        weight(file, line, used),
                        scope,
                        name,
                        used.target.noun(),
                        Place::new(&file.source, used.span),
                    );
                }
            }
        }
    }
    selected_types
}

fn name_in<'a>(file: &'a File, used: &Use) -> &'a str {
    let text = file.text(used.span);
    if used.target == Target::EquipmentVariable { tested_name(text) } else { text }
}

/// Only those of directly selected campaigns count.
fn forward_references<'a>(world: &World<'a>) -> HashSet<AnyCase<'a>> {
    let values =
        world.unit.campaigns.iter().flat_map(|campaign| {
            campaign.file.values_named("FORWARDREF").map(|value| campaign.file.text(value))
        });
    values
        .filter_map(|value| value.split_once('|'))
        .flat_map(|(_, keys)| keys.split(','))
        .map(AnyCase)
        .collect()
}

/// The scope that lacks the name, if it is missing and that is not the result of another fault.
fn missing_from<'a>(world: &World<'a>, file: &'a File, used: &Use) -> Option<Scope<'a>> {
    let (name, names) = (name_in(file, used), &world.names);
    let scope = match used.target {
        Target::Object(kind) => world.scope(kind, file.text(used.category)),
        Target::Fact | Target::FactSet => Scope::within(used.target, fact_owner(file.kind)),
        target => Scope::of(target),
    };
    if names.contains(scope, name) {
        return None;
    }
    let without_choice = || {
        name.match_indices('(')
            .any(|(at, _)| name.ends_with(')') && names.contains(scope, name[..at].trim_end()))
    };
    let has_type = |kind| names.contains(Scope::of(Target::Type(kind)), name);
    let is_explained = match used.target {
        Target::Object(FileKind::Ability) => {
            without_choice()
                || !used.category.is_empty()
                    && !names.contains(Scope::of(Target::Category), file.text(used.category))
        }
        Target::Object(FileKind::EquipMod) | Target::EquipmentName => without_choice(),
        Target::Fact | Target::FactSet => names.contains(Scope::within(used.target, "GLOBAL"), name),
        Target::Variable => built_in::is_term(name, |key| {
            names.contains(world.scope(FileKind::Stat, ""), key) || !world.unit.has_core()
        }),
        // A proficiency is also matched by the types of its weapon.
        Target::Type(FileKind::WeaponProf) => has_type(FileKind::Equipment),
        // A template can give a race its types, and the game mode a class.
        Target::Type(FileKind::Race | FileKind::Class) => used.role == Role::Tests,
        Target::Category => used.role == Role::Tests && name.eq_ignore_ascii_case("ANY"),
        _ => false,
    };
    (!is_explained).then_some(scope)
}

/// The name by which a FACTDEF knows a kind.
fn fact_owner(kind: FileKind) -> &'static str {
    match kind {
        FileKind::EquipMod => "EQMOD",
        FileKind::Save => "CHECK",
        FileKind::Size => "SIZEADJUSTMENT",
        _ => kind.of_objects().word(),
    }
}

fn weight(file: &File, line: &Line, used: &Use) -> Weight {
    let is_in_bonus = || {
        let fields = file.fields(line);
        let around = fields.get(fields.partition_point(|field| field.span.end <= used.span.start));
        around.is_some_and(|field| field.is("BONUS") && field.span.start <= used.span.start)
    };
    let (rule, when_absent) = match (used.target, used.role) {
        (Target::Variable, Role::Tests) => (&UNDEFINED_VARIABLE, Severity::Note),
        (Target::Variable | Target::EquipmentVariable, _) => (&UNDEFINED_VARIABLE, Severity::Warning),
        (Target::Category, Role::Mentions) if is_in_bonus() => (&UNDECLARED_NAME, Severity::Error),
        (
            Target::Category | Target::Wield | Target::Fact | Target::FactSet | Target::DeclaredVariable,
            Role::Requires,
        ) => (&UNDECLARED_NAME, Severity::Error),
        (Target::DeclaredVariable, _) => (&UNDECLARED_NAME, Severity::Error),
        (_, Role::Requires) => (&UNRESOLVED_REFERENCE, Severity::Error),
        _ => (&UNMATCHED_NAME, Severity::Note),
    };
    Weight { rule, when_absent }
}
