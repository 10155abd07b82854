//! Rules of the EQVAR proposal, which PCGen itself never implemented.

use super::super::eval::{Appraisal, Item, Surroundings, eqvar};
use super::super::ir::Field;
use super::super::kind::{Context, FileKind, Target};
use super::super::link::{Resolved, Scope, World};
use super::values::{BAD_VALUE, SUSPECT_VALUE};
use crate::diagnostic::{Findings, Place, Quoted, Reporter, Rule, Severity};

pub(super) const RULES: &[&Rule] =
    &[&EQVAR_EXTENSION, &MISPLACED_EQVAR, &IDLE_EQVAR_BONUS, &UNQUALIFIED_EQMOD, &EQVAR_CYCLE];

static EQVAR_EXTENSION: Rule = Rule {
    name: "eqvar-extension",
    severity: Severity::Note,
    summary: "The data uses equipment variables, which stock PCGen does not implement.",
    why: "lorec implements the proposal, and says so once in a run. With `--stock-pcgen` each use is an error, as it \
          is in PCGen.",
    bad: gear!("Cart\tDEFINE:EQVAR|Speed|0\tBONUS:EQVAR|Speed|20\n"),
    good: gear!("Cart\tDEFINE:EQVAR|0\n"),
};

static MISPLACED_EQVAR: Rule = Rule {
    name: "misplaced-eqvar",
    severity: Severity::Error,
    summary: "An equipment variable is defined, tested or read outside an item.",
    why: "It exists only inside an item and its modifiers. As a field of its own, PREEQVAR belongs on a modifier. \
          Other objects test items with `PREITEM:1,EQVAR=Speed>=120`.",
    bad: listed!("TEMPLATE", "Swift\tDEFINE:EQVAR|Speed|0\n"),
    good: listed!("TEMPLATE", "Swift\tPREITEM:1,EQVAR=Speed>=120\n"),
};

static IDLE_EQVAR_BONUS: Rule = Rule {
    name: "idle-eqvar-bonus",
    severity: Severity::Warning,
    summary: "A BONUS:EQVAR reaches no variable.",
    why: "Outside equipment it needs targets, such as `GLOBAL`. On an item, the item or one of its modifiers must \
          define the variable.",
    bad: listed!("TEMPLATE", "Swift\tBONUS:EQVAR|Speed|5\n"),
    good: listed!("TEMPLATE", "Swift\tBONUS:EQVAR|Speed|GLOBAL|5\n"),
};

macro_rules! with_eqmod {
    ($eqmod:literal, $item:literal) => {
        &[("fen.pcc", "EQUIPMOD:mods.lst\nEQUIPMENT:fen.lst\n"), ("mods.lst", $eqmod), ("fen.lst", $item)]
    };
}

static UNQUALIFIED_EQMOD: Rule = Rule {
    name: "unqualified-eqmod",
    severity: Severity::Error,
    summary: "An item fails the prerequisites of its own modifier, or makes a choice outside its range.",
    why: "Each modifier is tested against the item and the modifiers before it. Only modifiers that use equipment \
          variables are checked, because PCGen attaches the others without asking.",
    bad: with_eqmod!("Sail\tPREEQVARGT:Masts,0\n", "Punt\tDEFINE:EQVAR|Masts|0\tEQMOD:Sail\n"),
    good: with_eqmod!("Sail\tPREEQVARGT:Masts,0\n", "Punt\tDEFINE:EQVAR|Masts|1\tEQMOD:Sail\n"),
};

static EQVAR_CYCLE: Rule = Rule {
    name: "eqvar-cycle",
    severity: Severity::Error,
    summary: "An equipment variable depends on itself.",
    why: "It has no value. A chain of more than 32 variables counts as a cycle.",
    bad: gear!("Cart\tDEFINE:EQVAR|Speed|0\tBONUS:EQVAR|Speed|Speed/2\n"),
    good: gear!("Cart\tDEFINE:EQVAR|Speed|0\tDEFINE:EQVAR|Wheels|4\tBONUS:EQVAR|Speed|Wheels/2\n"),
};

/// Whether a field is one that stock PCGen refuses.
fn is_extension(name: &str, value: &str) -> bool {
    match name {
        "DEFINE" if eqvar::definition(value).is_some() => true,
        "BONUS" if value.starts_with("EQVAR|") => true,
        "CHOOSE" => eqvar::is_titled_range(value),
        _ => {
            name.contains("PREEQVAR")
                || value.contains("|PREEQVAR")
                || value.contains("!PREEQVAR")
                || value.contains("[PREEQVAR")
        }
    }
}

pub(crate) fn check_field(field: &Field, context: Context, reporter: &mut Reporter) {
    let text = &reporter.source.text;
    let (name, value) = (field.name().of(text), field.value().of(text));
    for test in value
        .split([',', '|', ']'])
        .filter_map(|part| part.strip_prefix("EQVAR=").or(name.ends_with("PREEQVAR").then_some(part)))
    {
        if test.contains("=>") {
            reporter
                .add(&SUSPECT_VALUE, field.value(), format!("{name}: `=>` is read as `>=`"))
                .with_help("write `>=`");
        } else if !name.ends_with("PREEQVAR") && eqvar::comparison(test).is_none() {
            reporter.add(
                &BAD_VALUE,
                field.value(),
                format!("{name}: expected a comparison such as `Speed>=120`, found {}", Quoted(test)),
            );
        }
    }
    if !is_extension(name, value) {
        return;
    }
    reporter.add(
        &EQVAR_EXTENSION,
        field.span,
        "this belongs to the EQVAR proposal, which stock PCGen does not implement",
    );
    let is_on_item = matches!(context, Context::Equipment | Context::EquipMod);
    let bonus = value
        .strip_prefix("EQVAR|")
        .filter(|_| name == "BONUS" && (is_on_item || !value.contains("PREEQVAR")));
    match bonus {
        Some(bonus) if !is_on_item && !eqvar::has_targets(bonus) => {
            let message =
                format!("a `BONUS:EQVAR` with no targets does nothing on {}", context.description());
            reporter
                .add(&IDLE_EQVAR_BONUS, field.span, message)
                .with_help("name the items before the amount, as in `Speed|GLOBAL|5`");
        }
        Some(_) => {}
        None => {
            let needs_modifier = name == "CHOOSE" || field.tag.is_some_and(|tag| tag.is_prerequisite());
            if !is_on_item || needs_modifier && context != Context::EquipMod {
                let home = if needs_modifier { "equipment modifiers" } else { "equipment and its modifiers" };
                let message = format!(
                    "{} belongs on {home}, not on {}",
                    Quoted(field.span.of(text)),
                    context.description()
                );
                reporter.add(&MISPLACED_EQVAR, field.span, message);
            }
        }
    }
}

pub(super) fn report_out_of_scope(name: &str, place: Place, findings: &mut Findings) {
    let message =
        format!("{} is an equipment variable, which only an item and its modifiers can read", Quoted(name));
    findings.add(&MISPLACED_EQVAR, place, message);
}

pub(super) fn check_items<'a>(world: &'a World<'a>, findings: &mut Findings) {
    if world.names.all_in(Scope::of(Target::EquipmentVariable)).next().is_none() {
        return;
    }
    let uses_eqvars = |holder: &Resolved| {
        holder
            .fields
            .iter()
            .any(|(at, field)| is_extension(at.file.text(field.name()), at.file.text(field.value())))
    };
    let alone = Surroundings::default();
    let items = world.objects.iter().filter(|object| object.kind == FileKind::Equipment && object.is_alive);
    for object in items {
        let item = match Item::new(world, &Resolved::new(object)) {
            Ok(item) => item,
            Err(refusal) => {
                findings.add(&UNQUALIFIED_EQMOD, object.origin.place(object.name_span), refusal.to_string());
                continue;
            }
        };
        let mut so_far = Item { eqmods: Vec::new(), ..item.clone() };
        let mut is_sound = true;
        for attached in &item.eqmods {
            let objection = || {
                Appraisal::new(&so_far, &alone).unmet_prerequisite(attached).or_else(|| attached.bad_choice())
            };
            if let Some((reason, place)) =
                uses_eqvars(&attached.eqmod).then(objection).flatten().zip(attached.place.clone())
            {
                let (item, eqmod) = (Quoted(item.own.object.key), attached.eqmod.object);
                findings
                    .add(
                        &UNQUALIFIED_EQMOD,
                        place,
                        format!("{item} cannot take {}: {reason}", Quoted(eqmod.key)),
                    )
                    .with_related(eqmod.origin.place(eqmod.name_span), "defined here");
                is_sound = false;
            }
            so_far.eqmods.push(attached.clone());
        }
        let appraisal = Appraisal::new(&item, &alone);
        appraisal.all_variables();
        if let Some((name, place)) = appraisal.cycle() {
            findings.add(
                &EQVAR_CYCLE,
                place,
                format!("{} depends on itself in {}", Quoted(name), Quoted(item.own.object.key)),
            );
        }
        for (message, place) in appraisal.lost_bonuses().into_iter().filter(|_| is_sound) {
            findings.add(&IDLE_EQVAR_BONUS, place, message);
        }
    }
}

/// For stock PCGen each use is an error. Otherwise only the first is mentioned.
pub(crate) fn weigh_uses(findings: &mut Findings, is_stock: bool) {
    let uses = findings.iter_mut().filter(|found| *found.rule == EQVAR_EXTENSION);
    if is_stock {
        return uses.for_each(|found| found.severity = Severity::Error);
    }
    let first = uses.map(|found| (found.place.source.path.clone(), found.place.span)).min();
    findings.retain(|found| {
        *found.rule != EQVAR_EXTENSION
            || first
                .as_ref()
                .is_some_and(|(path, span)| (path, *span) == (&found.place.source.path, found.place.span))
    });
}
