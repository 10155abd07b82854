//! Pools, choosers and class levels that can never offer anything.

use foldhash::HashMap;

use super::examples::complete;
use super::slip;
use crate::diagnostic::suggest::Speller;
use crate::diagnostic::{Cause, Findings, Place, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::Head;
use crate::formats::pcgen::ir::choice::Options;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::categories::{Categories, Category};
use crate::formats::pcgen::link::{AnyCase, LinkedFile, Resolution, Scope, World};

pub(crate) const RULES: &[&Rule] = &[&EMPTY_POOL, &MISMATCHED_CHOICE, &UNREACHABLE_CLASS_LEVEL];

static EMPTY_POOL: Rule = Rule {
    name: "empty-pool",
    severity: Severity::Warning,
    summary: "An ability category offers a TYPE that no ability of its parent has.",
    why: "The player gets a pool with nothing in it. Pools are often left for later books to fill, so one is reported \
          only if abilities of another category have the type, or if it is a near miss of one that exists.",
    bad: complete!(
        "ABILITYCATEGORY:pools.lst\nABILITY:fen.lst\n",
        "Punt\tCATEGORY:FEAT\tTYPE:Boating\n",
        "pools.lst" => "ABILITYCATEGORY:Boats\tCATEGORY:FEAT\tTYPE:Boatnig\n"
    ),
    good: complete!(
        "ABILITYCATEGORY:pools.lst\nABILITY:fen.lst\n",
        "Punt\tCATEGORY:FEAT\tTYPE:Boating\n",
        "pools.lst" => "ABILITYCATEGORY:Boats\tCATEGORY:FEAT\tTYPE:Boating\n"
    ),
};

static MISMATCHED_CHOICE: Rule = Rule {
    name: "mismatched-choice",
    severity: Severity::Warning,
    summary: "A CHOOSE offers the choices of an ability that chooses another kind of thing.",
    why: "`ABILITY=FEAT[Spell Focus]` stands for what was chosen for that feat. Schools cannot be offered as spells.",
    bad: complete!(
        "ABILITY:fen.lst\n",
        "Knack\tCATEGORY:FEAT\tMULT:YES\tCHOOSE:PCSTAT|STR\nGift\tCATEGORY:FEAT\tMULT:YES\tCHOOSE:SKILL|ABILITY=FEAT[Knack]\n"
    ),
    good: complete!(
        "ABILITY:fen.lst\n",
        "Knack\tCATEGORY:FEAT\tMULT:YES\tCHOOSE:PCSTAT|STR\nGift\tCATEGORY:FEAT\tMULT:YES\tCHOOSE:PCSTAT|ABILITY=FEAT[Knack]\n"
    ),
};

static UNREACHABLE_CLASS_LEVEL: Rule = Rule {
    name: "unreachable-class-level",
    severity: Severity::Warning,
    summary: "A class has a level line above its MAXLEVEL.",
    why: "No character gets what the line gives. Only the first such line of a class is reported. Epic levels, \
          which begin at 11 or 21, are often written ahead on purpose, and are left alone.",
    bad: complete!("TEMPLATE:fen.lst\nCLASS:class.lst\n", "Wet\n", "class.lst" => "CLASS:Poler\tMAXLEVEL:5\n9\tTEMPLATE:Wet\n"),
    good: complete!("TEMPLATE:fen.lst\nCLASS:class.lst\n", "Wet\n", "class.lst" => "CLASS:Poler\tMAXLEVEL:5\n5\tTEMPLATE:Wet\n"),
};

pub(crate) fn check<'a>(world: &'a World<'a>, categories: &Categories<'a>, findings: &mut Findings) {
    check_pools(world, categories, findings);
    check_levels(world, findings);
    for file in world.files.iter().filter(|file| file.is_asked) {
        check_choosers(world, file, findings);
    }
}

fn check_pools<'a>(world: &'a World<'a>, categories: &Categories<'a>, findings: &mut Findings) {
    let is_asked = |place: &Place| world.unit.asked.contains(&place.source.path);
    let mut pools: Vec<&Category> = categories.values().collect();
    pools.retain(|pool| {
        !pool.takes_all && !pool.has_list && pool.types.iter().any(|(_, place)| is_asked(place))
    });
    if pools.is_empty() {
        return;
    }
    // For each type that a pool offers, the categories whose abilities have it.
    let mut holders: HashMap<AnyCase, Vec<AnyCase>> = HashMap::default();
    for (name, _) in pools.iter().flat_map(|pool| &pool.types) {
        holders.insert(AnyCase(name), Vec::new());
    }
    for ability in world.objects_of(FileKind::Ability) {
        for name in ability.fields_tagged(TagId::TYPE).flat_map(|at| at.names()) {
            if let Some(categories) = holders.get_mut(&AnyCase(name))
                && !categories.contains(&AnyCase(ability.category))
            {
                categories.push(AnyCase(ability.category));
            }
        }
    }
    let all_types = world.symbols.in_scope(Scope::of(Namespace::Type(FileKind::Ability)));
    let speller = std::cell::LazyCell::new(|| Speller::new(all_types.map(|symbol| symbol.name)));
    let holders_of = |name: &'a str| holders.get(&AnyCase(name)).map_or(&[][..], Vec::as_slice);
    for pool in pools {
        let Some(parent) = pool.parent else { continue };
        if pool.types.iter().any(|&(name, _)| holders_of(name).contains(&AnyCase(parent))) {
            continue;
        }
        for (name, place) in pool.types.iter().filter(|(_, place)| is_asked(place)) {
            let reason = match holders_of(name).first() {
                Some(_) if !world.unit.has_core => continue,
                Some(other) => format!("those that have it are in {}", Quoted(other.0)),
                None => match slip::nearest(&speller, name) {
                    Some((meant, _)) => format!("did you mean {}?", Quoted(meant)),
                    None => continue,
                },
            };
            let message = format!(
                "the pool is empty, because no ability in {} has the type {}; {reason}",
                Quoted(parent),
                Quoted(name)
            );
            let found = findings.add(&EMPTY_POOL, place.clone(), message);
            if let Some(other) = holders_of(name).first() {
                let habit = format!("{parent} for {}", other.0);
                found.cause = Some(Box::new(Cause::Habit(place.source.path.clone(), habit)));
            }
            break;
        }
    }
}

fn check_choosers(world: &World, file: &LinkedFile, findings: &mut Findings) {
    for (used, resolution) in file.uses.iter().zip(world.resolutions(file)) {
        if used.role == Role::Mentions
            && used.namespace == Namespace::Object(FileKind::Ability)
            && let Resolution::Symbol(symbol, _) = *resolution
            && let Some(ability) = world.symbols[symbol].object
            && let Some((_, field)) = file.field_at(used.span.start)
            && let Some(own) = file.value(field).and_then(Value::chooser)
            && let Some(theirs) = world[ability].last_field(TagId::CHOOSE).and_then(|at| at.value()?.chooser())
            && let (Options::Objects { of: wanted, .. }, Options::Objects { of: given, .. }) =
                (&own.options, &theirs.options)
            && wanted != given
            // In `EQUIPMENT[…]` the test is about equipment, whatever is chosen.
            && !file.text(field.span).contains("EQUIPMENT[")
        {
            let name = Quoted(file.text(used.span));
            let message =
                format!("{name} chooses `{}`, so it has no `{}` to offer", &*theirs.kind, &*own.kind);
            findings.add(&MISMATCHED_CHOICE, file.place(used.span), message);
        }
    }
}

fn check_levels(world: &World, findings: &mut Findings) {
    for class in world.objects_of(FileKind::Class) {
        // Another book may lift the limit, so the highest counts.
        let limits = class.lines.iter().flat_map(|at| at.fields()).filter(|at| at.field.is(TagId::MAXLEVEL));
        let Some(limit) = limits.map(|at| at.value().and_then(Value::integer).unwrap_or(i32::MAX)).max()
        else {
            continue;
        };
        for at in class.subordinate_lines() {
            if let Head::Level(level) = at.line.head
                && level.number > limit
                && (level.number - 1) / 10 == (limit - 1) / 10
                && at.file.is_asked
            {
                let message = format!(
                    "{} ends at level {limit}, so nobody reaches level {}",
                    Quoted(class.key),
                    level.number
                );
                findings.add(&UNREACHABLE_CLASS_LEVEL, at.place(level.span), message);
                break;
            }
        }
    }
}
