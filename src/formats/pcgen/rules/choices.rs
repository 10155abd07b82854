//! Rules about what a CHOOSE needs beside it, and about the choice in `Key (choice)`.

use super::blame::{asked_objects, blame, has_dropped_field};
use super::examples::complete_with;
use crate::diagnostic::{Findings, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::Clears;
use crate::formats::pcgen::ir::choice::{Chooser, Options};
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::{Namespace, Role, Use};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{FieldRef, LinkedFile, Object, Resolution, Resolved, World, choice_after};
use crate::source::Span;

pub(crate) const RULES: &[&Rule] = &[&CHOOSER_MISMATCH, &BAD_CHOICE];

static CHOOSER_MISMATCH: Rule = Rule {
    name: "chooser-mismatch",
    severity: Severity::Error,
    summary: "A CHOOSE does not fit the other tags of its object.",
    why: "PCGen logs an error. An ability has `MULT:YES` exactly if it has a CHOOSE, `CHOOSE:NOCHOICE` needs \
          `STACK:YES`, and `%LIST` needs a CHOOSE of the kind of thing that its tag takes.",
    bad: complete_with!("ABILITY", "Hardy\tCATEGORY:FEAT\tMULT:YES\n"),
    good: complete_with!("ABILITY", "Hardy\tCATEGORY:FEAT\tMULT:YES\tSTACK:YES\tCHOOSE:NOCHOICE\n"),
};

static BAD_CHOICE: Rule = Rule {
    name: "bad-choice",
    severity: Severity::Error,
    summary: "An ability is granted without the choice that it needs, or with one that it cannot take.",
    why: "PCGen logs an error. An ability with a CHOOSE is granted as `Key (choice)`, once for each choice.",
    bad: complete_with!(
        "ABILITY",
        "Wade\tCATEGORY:FEAT\nSwim\tCATEGORY:FEAT\tABILITY:FEAT|AUTOMATIC|Wade (Mud)\n"
    ),
    good: complete_with!(
        "ABILITY",
        "Wade (Mud)\tCATEGORY:FEAT\nSwim\tCATEGORY:FEAT\tABILITY:FEAT|AUTOMATIC|Wade (Mud)\n"
    ),
};

const CHOSEN: &str = "%LIST";

pub(super) fn check<'a>(world: &'a World<'a>, findings: &mut Findings) {
    for object in asked_objects(world) {
        if object.kind == FileKind::EquipMod {
            check_styles(object, findings);
            continue;
        }
        let chooser = chooser_of(object);
        if object.kind == FileKind::Ability {
            check_repeatable(world, object, chooser, findings);
        }
        if let Some(chooser) = chooser {
            check_users(world, object, chooser, findings);
        }
    }
    for file in world.files.iter().filter(|file| file.is_asked) {
        for (used, &resolution) in file.uses.iter().zip(world.resolutions(file)) {
            if used.namespace == Namespace::Object(FileKind::Ability) && used.role == Role::Requires {
                check_grant(world, file, used, resolution, findings);
            }
        }
    }
}

fn chooser_of<'a>(object: &Object<'a>) -> Option<&'a Chooser> {
    // Outside a modifier, PCGen loads `CHOOSE:NUMBER` as a `TEMPVALUE`.
    let mut choosers = object.fields_tagged(TagId::CHOOSE).filter_map(|at| at.value()?.chooser());
    choosers.rfind(|chooser| object.kind == FileKind::EquipMod || &*chooser.kind != "NUMBER")
}

fn flag(object: &Object, tag: TagId) -> bool {
    object.last_field(tag).and_then(|at| at.file.build_value(at.field)?.boolean()).unwrap_or(false)
}

fn is_no_choice(chooser: &Chooser) -> bool {
    chooser.kind.eq_ignore_ascii_case("NOCHOICE")
}

fn check_repeatable<'a>(
    world: &World<'a>,
    ability: &Object<'a>,
    chooser: Option<&Chooser>,
    findings: &mut Findings,
) {
    let (key, repeats) = (Quoted(ability.key), flag(ability, TagId::MULT));
    let (message, help) = match (repeats, chooser) {
        (false, None) => return,
        (true, None) => (
            format!("{key} has `MULT:YES` but no `CHOOSE`"),
            "add a `CHOOSE`; with nothing to choose, write `STACK:YES` and `CHOOSE:NOCHOICE`",
        ),
        (false, Some(_)) => (format!("{key} has a `CHOOSE` but not `MULT:YES`"), "add `MULT:YES`"),
        (true, Some(chooser)) if is_no_choice(chooser) && !flag(ability, TagId::STACK) => {
            (format!("{key} has `CHOOSE:NOCHOICE` but not `STACK:YES`"), "add `STACK:YES`")
        }
        (true, Some(_)) => {
            let Some((base, _)) = ability.key.rsplit_once('(').filter(|_| ability.key.ends_with(')')) else {
                return;
            };
            let scope = world.scope(FileKind::Ability, ability.category);
            let Some(other) = world.symbols.object(scope, base.trim()).map(|id| &world[id]) else { return };
            if !flag(other, TagId::MULT)
                || world.unit.is_union && !other.listed().has_campaign_of(ability.listed())
            {
                return;
            }
            (
                format!("{key} reads as {} with a choice, and both have `MULT:YES`", Quoted(other.key)),
                "give it a `KEY` without parentheses",
            )
        }
    };
    if !has_dropped_field(ability)
        && let Some(place) = blame(ability, &[TagId::MULT, TagId::CHOOSE, TagId::STACK])
    {
        findings.add(&CHOOSER_MISMATCH, place, message).with_help(help);
    }
}

/// A modifier takes the choosers of other objects, and has older ones of its own. PCGen keeps one of each.
fn check_styles(modifier: &Object, findings: &mut Findings) {
    let (mut has_general, mut has_own) = (false, false);
    for at in modifier.fields_tagged(TagId::CHOOSE) {
        match at.value().and_then(Value::chooser).map(|chooser| &chooser.options) {
            Some(Options::Objects { .. }) => has_general = true,
            Some(_) => has_own = true,
            None => {}
        }
    }
    if has_general
        && has_own
        && let Some(place) = blame(modifier, &[TagId::CHOOSE])
    {
        let message = format!(
            "{} has both a general `CHOOSE` and one of those that only modifiers take",
            Quoted(modifier.key)
        );
        findings.add(&CHOOSER_MISMATCH, place, message);
    }
}

/// The kind of CHOOSE, with those that give the same sort of thing under one name.
fn offered(chooser: &Chooser) -> String {
    let kind = chooser.kind.to_ascii_uppercase();
    match kind.as_str() {
        "FEAT" => "ABILITY",
        "FEATSELECTION" => "ABILITYSELECTION",
        "LANGAUTO" => "LANG",
        "USERINPUT" | "NOCHOICE" => "STRING",
        other => other,
    }
    .to_owned()
}

/// The kind of CHOOSE that a field needs, if it takes what was chosen.
fn wanted_by(at: FieldRef) -> Option<&'static str> {
    let (kind, word) = match at.field.tag? {
        TagId::CSKILL | TagId::CCSKILL | TagId::MONCSKILL => ("SKILL", "LIST"),
        TagId::TEMPLATE => ("TEMPLATE", CHOSEN),
        TagId::FAVCLASS | TagId::FAVOREDCLASS => ("CLASS", CHOSEN),
        TagId::ABILITY => ("ABILITYSELECTION", CHOSEN),
        TagId::AUTO => match at.subtag(TagId::AUTO)? {
            "LANG" => ("LANG", CHOSEN),
            "EQUIP" => ("EQUIPMENT", CHOSEN),
            "WEAPONPROF" => ("WEAPONPROFICIENCY", CHOSEN),
            "ARMORPROF" => ("ARMORPROFICIENCY", CHOSEN),
            "SHIELDPROF" => ("SHIELDPROFICIENCY", CHOSEN),
            _ => return None,
        },
        _ => return None,
    };
    at.value()?.has_word(word).then_some(kind)
}

fn check_users<'a>(world: &World<'a>, object: &Object<'a>, chooser: &Chooser, findings: &mut Findings) {
    if object.kind != FileKind::Ability
        && is_no_choice(chooser)
        && let Some(place) = blame(object, &[TagId::CHOOSE])
    {
        findings.add(
            &CHOOSER_MISMATCH,
            place,
            "`CHOOSE:NOCHOICE` needs `STACK:YES`, which only an ability can have",
        );
    }
    let given = offered(chooser);
    for at in Resolved::fields_of(object) {
        let mut wanted = Vec::from_iter(wanted_by(at).map(str::to_owned));
        if at.field.is(TagId::ABILITY) {
            for position in at.file.use_positions(at.field) {
                if let Some(used) = at.file.uses.get(position)
                    && let Some(&resolution) = world.resolutions(at.file).get(position)
                    && let Some((target, Some(CHOSEN))) = granted(world, at.file, used, resolution)
                {
                    wanted.extend(chooser_of(target).map(offered));
                }
            }
        }
        let Some(wanted) = wanted.iter().find(|&wanted| *wanted != given) else { continue };
        let place = if at.file.is_asked { Some(at.place()) } else { blame(object, &[TagId::CHOOSE]) };
        if let Some(place) = place {
            let message = format!(
                "{} needs what `CHOOSE:{wanted}` gives, but {} has {}",
                Quoted(at.written()),
                Quoted(object.key),
                Quoted(&format!("CHOOSE:{}", chooser.kind))
            );
            findings.add(&CHOOSER_MISMATCH, place, message);
        }
    }
}

/// The ability that a name stands for, and its choice.
fn granted<'w, 'a>(
    world: &'w World<'a>,
    file: &'w LinkedFile,
    used: &Use,
    resolution: Resolution,
) -> Option<(&'w Object<'a>, Option<&'w str>)> {
    let Resolution::Symbol(symbol, key_length) = resolution else { return None };
    let ability = &world[world.symbols[symbol].object?];
    if used.role != Role::Requires || ability.kind != FileKind::Ability || world.contested.contains(&symbol) {
        return None;
    }
    let name = file.text(used.span);
    Some((ability, choice_after(name, key_length).map(|choice| choice.of(name))))
}

fn check_grant(
    world: &World,
    file: &LinkedFile,
    used: &Use,
    resolution: Resolution,
    findings: &mut Findings,
) {
    let Some((ability, choice)) = granted(world, file, used, resolution) else { return };
    let key = Quoted(ability.key);
    let (message, help) = match (choice, chooser_of(ability)) {
        (None, Some(chooser)) if !is_no_choice(chooser) && is_surely_repeatable(world, ability) => {
            (format!("{key} is granted without a choice"), "write the choice in parentheses after the key")
        }
        (Some(choice), None) if !choice.is_empty() && !has_dropped_field(ability) => (
            format!("{key} has no `CHOOSE`, so it cannot take the choice {}", Quoted(choice)),
            "if the parentheses are part of another ability's key, that ability is missing",
        ),
        (Some(choice), Some(_)) if choice.contains(',') => (
            format!("{key} is given several choices in one pair of parentheses"),
            "name the ability once for each choice",
        ),
        _ => return,
    };
    let Some((line, field)) = file.field_at(used.span.start) else { return };
    // Other tags leave the choice to the player.
    let needs_choice = !file.text(used.span).ends_with(' ')
        && field.is(TagId::ABILITY)
        && field.context != Context::KitAbility
        && field.clears == Clears::Nothing;
    let is_cleared = file.text(Span::new(field.span.start, used.span.start)).ends_with(".CLEAR.");
    if world.keeps(line, field)
        && !is_cleared
        && (choice.is_some() || needs_choice)
        && !world.unit.may_lack(used.namespace, &file.source.path)
    {
        findings
            .add(&BAD_CHOICE, file.place(used.span), message)
            .with_help(help)
            .with_related(ability.place(), "defined here");
    }
}

/// In a union, the book whose `.MOD` makes it so may never be loaded with the one that grants it.
fn is_surely_repeatable(world: &World, ability: &Object) -> bool {
    let is_own = |at: FieldRef| !world.unit.is_union || at.file.listed.has_campaign_of(ability.listed());
    flag(ability, TagId::MULT) && ability.last_field(TagId::MULT).is_some_and(is_own)
}
