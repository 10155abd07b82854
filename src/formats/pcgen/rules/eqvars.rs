//! Rules of the EQVAR proposal, which PCGen itself never implemented.

use super::examples::{gear, listed};
use super::values::{BAD_VALUE, SUSPECT_VALUE};
use crate::diagnostic::{Findings, Place, Quoted, Reporter, Rule, Severity};
use crate::formats::pcgen::eval::{Appraisal, Item, Surroundings};
use crate::formats::pcgen::ir::Field;
use crate::formats::pcgen::ir::choice::Options;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::ir::prerequisite::{EqvarTest, Subject, Test};
use crate::formats::pcgen::ir::tags::{BonusKind, TagId};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{Resolved, Scope, World};
use crate::formats::pcgen::lower::value::read_value;

pub(crate) const RULES: &[&Rule] =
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

fn has_eqvar_test(value: &Value) -> bool {
    let mut has_test = false;
    value.visit_prerequisites(&mut |prerequisite| has_test |= prerequisite.tag == TagId::PREEQVAR);
    has_test
}

/// Whether a value is one that stock PCGen refuses.
fn is_extension(value: &Value) -> bool {
    has_eqvar_test(value)
        || value.definition().is_some_and(|definition| definition.is_eqvar)
        || value.bonus().is_some_and(|bonus| bonus.kind == BonusKind::EQVAR)
        || value.chooser().is_some_and(|chooser| matches!(chooser.options, Options::TitledRange(_)))
}

fn check_comparisons(field: &Field, value: &Value, reporter: &mut Reporter) {
    let mut tests: Vec<&EqvarTest> = Vec::new();
    value.visit_prerequisites(&mut |prerequisite| {
        if let Test::Eqvars(list) = &prerequisite.test {
            tests.extend(&list.comparisons);
        }
        for item in prerequisite.items() {
            if let Subject::Eqvar(test) = item.subject() {
                tests.push(test);
            }
        }
    });
    let name = field.name().of(&reporter.source.text);
    for test in tests {
        if test.has_reversed_sign {
            reporter
                .add(&SUSPECT_VALUE, field.value(), format!("{name}: `=>` is read as `>=`"))
                .with_help("write `>=`");
        } else if test.bound.is_none() {
            let message =
                format!("{name}: expected a comparison such as `Speed>=120`, found {}", Quoted(&test.text));
            reporter.add(&BAD_VALUE, field.value(), message);
        }
    }
}

pub(crate) fn check_field(field: &Field, reporter: &mut Reporter) {
    let text = &reporter.source.text;
    let Some(value) = read_value(text, field) else { return };
    check_comparisons(field, &value, reporter);
    if !is_extension(&value) {
        return;
    }
    reporter.add(
        &EQVAR_EXTENSION,
        field.span,
        "this belongs to the EQVAR proposal, which stock PCGen does not implement",
    );
    let here = field.context.description();
    let is_on_item = matches!(field.context, Context::Equipment | Context::EquipMod);
    if let Some(bonus) = value.bonus().filter(|_| !has_eqvar_test(&value)) {
        if !is_on_item && bonus.items.is_empty() {
            reporter
                .add(
                    &IDLE_EQVAR_BONUS,
                    field.span,
                    format!("a `BONUS:EQVAR` with no targets does nothing on {here}"),
                )
                .with_help("name the items before the amount, as in `Speed|GLOBAL|5`");
        }
        return;
    }
    let needs_modifier = field.is(TagId::CHOOSE) || field.is_prerequisite();
    if !is_on_item || needs_modifier && field.context != Context::EquipMod {
        let home = if needs_modifier { "equipment modifiers" } else { "equipment and its modifiers" };
        let message = format!("{} belongs on {home}, not on {here}", Quoted(field.span.of(text)));
        reporter.add(&MISPLACED_EQVAR, field.span, message);
    }
}

pub(crate) fn report_out_of_scope(name: &str, place: Place, findings: &mut Findings) {
    let message =
        format!("{} is an equipment variable, which only an item and its modifiers can read", Quoted(name));
    findings.add(&MISPLACED_EQVAR, place, message);
}

pub(crate) fn check_items<'a>(world: &'a World<'a>, findings: &mut Findings) {
    if world.symbols.in_scope(Scope::of(Namespace::EquipmentVariable)).next().is_none() {
        return;
    }
    let alone = Surroundings::default();
    for object in world.objects_of(FileKind::Equipment) {
        let item = match Item::new(world, Resolved::new(object)) {
            Ok(item) => item,
            Err(refusal) => {
                findings.add(&UNQUALIFIED_EQMOD, object.place(), refusal.to_string());
                continue;
            }
        };
        let is_sound = check_eqmods(&item, findings);
        let appraisal = Appraisal::new(&item, &alone);
        appraisal.all_variables();
        if let Some((name, reason, place)) = appraisal.cycle() {
            findings.add(&EQVAR_CYCLE, place, format!("{} {reason} in {}", Quoted(name), Quoted(object.key)));
        }
        if is_sound {
            for (message, place) in appraisal.lost_bonuses() {
                findings.add(&IDLE_EQVAR_BONUS, place, message);
            }
        }
    }
}

/// Tests each modifier against the item and the modifiers before it, and tells whether all passed.
fn check_eqmods(item: &Item, findings: &mut Findings) -> bool {
    let alone = Surroundings::default();
    let mut so_far = Item { eqmods: Vec::new(), ..item.clone() };
    let mut is_sound = true;
    for attached in &item.eqmods {
        if attached.eqmod.fields.iter().filter_map(|at| at.value()).any(is_extension)
            && let Some(reason) =
                Appraisal::new(&so_far, &alone).unmet_prerequisite(attached).or_else(|| attached.bad_choice())
            && let Some((field, eqmod)) = attached.field.zip(attached.eqmod.object)
        {
            let message = format!("{} cannot take {}: {reason}", Quoted(item.own.key()), Quoted(eqmod.key));
            findings
                .add(&UNQUALIFIED_EQMOD, field.place(), message)
                .with_related(eqmod.place(), "defined here");
            is_sound = false;
        }
        so_far.eqmods.push(attached.clone());
    }
    is_sound
}

/// For stock PCGen each use is an error. Otherwise only the first is mentioned.
pub(crate) fn weigh_uses(findings: &mut Findings, is_stock: bool) {
    let uses = findings.iter_mut().filter(|found| *found.rule == EQVAR_EXTENSION);
    if is_stock {
        for found in uses {
            found.severity = Severity::Error;
        }
        return;
    }
    let first = uses.map(|found| (found.place.source.path.clone(), found.place.span)).min();
    findings.retain(|found| {
        *found.rule != EQVAR_EXTENSION
            || first
                .as_ref()
                .is_some_and(|(path, span)| (path, *span) == (&found.place.source.path, found.place.span))
    });
}
