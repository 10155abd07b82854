//! What PCGen asks of one object, once all its edits are applied.

use foldhash::HashMap;

use super::blame::{asked_objects, blame, has_dropped_field};
use super::examples::{complete, whole};
use crate::diagnostic::{Findings, Quoted, Rule, Severity, counted};
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{AnyCase, FieldRef, Object, Resolution, Resolved, Scope, World};

pub(crate) const RULES: &[&Rule] = &[&WEAPON_KIND, &CONFLICTING_TAGS, &DISABLED_TAG];

static WEAPON_KIND: Rule = Rule {
    name: "weapon-kind",
    severity: Severity::Error,
    summary: "An item has the type Weapon, but neither Melee nor Ranged.",
    why: "PCGen cannot work out its attack, and gives up the whole load.",
    bad: complete!("Oar\tTYPE:Weapon.Simple\n"),
    good: complete!("Oar\tTYPE:Weapon.Simple\nOar.MOD\tTYPE:Melee\n"),
};

pub(super) static CONFLICTING_TAGS: Rule = Rule {
    name: "conflicting-tags",
    severity: Severity::Error,
    summary: "Tags that are each valid do not fit together.",
    why: "PCGen logs an error after loading. An INFO needs as many INFOVARS as it has placeholders, an item has one \
          kind of PROFICIENCY, UDAM has one die or one for each size, natural attacks need a fixed size, PRERACETYPE \
          needs a monster class, and a kit's tables and the age brackets need names of their own.",
    bad: complete!("Oar\tINFO:Shine|Glows {0}\n"),
    good: complete!("Oar\tINFO:Shine|Glows {0}\tINFOVARS:Shine|Face\n"),
};

static DISABLED_TAG: Rule = Rule {
    name: "disabled-tag",
    severity: Severity::Error,
    summary: "The game mode has replaced a tag with a variable.",
    why: "PCGen drops the field when `codeControl.lst` has a control for it. Set that control's variable with MODIFY.",
    bad: whole!("EQUIPMENT", "Oar\tEDR:2\n"),
    good: whole!("EQUIPMENT", "Oar\tMAXDEX:2\n"),
};

/// Each tag that a code control turns off.
const CONTROLLED: &[(&str, &[FileKind], &[TagId])] = {
    use FileKind::{EquipMod, Equipment, Race, Template};
    &[
        ("FACE", &[Race], &[TagId::FACE]),
        ("LEGS", &[Race, Template], &[TagId::LEGS]),
        ("CREATUREHANDS", &[Race, Template], &[TagId::HANDS]),
        ("PCREACH", &[Race, Template], &[TagId::REACH]),
        ("FUMBLERANGE", &[Equipment, EquipMod], &[TagId::FUMBLERANGE]),
        ("CRITRANGE", &[Equipment], &[TagId::CRITRANGE, TagId::ALTCRITRANGE]),
        ("CRITMULT", &[Equipment], &[TagId::CRITMULT, TagId::ALTCRITMULT]),
        ("EQREACH", &[Equipment], &[TagId::REACH, TagId::REACHMULT]),
        ("EDR", &[Equipment], &[TagId::EDR]),
        ("EQRANGE", &[Equipment], &[TagId::RANGE]),
        ("EQACCHECK", &[Equipment], &[TagId::ACCHECK]),
        ("EQMAXDEX", &[Equipment], &[TagId::MAXDEX]),
        ("EQSPELLFAILURE", &[Equipment], &[TagId::SPELLFAILURE]),
    ]
};

pub(super) fn check<'a>(world: &'a World<'a>, findings: &mut Findings) {
    let sizes = world.symbols.in_scope(Scope::of(Namespace::Object(FileKind::Size))).count();
    for object in asked_objects(world) {
        if object.last_field(TagId::INFO).or_else(|| object.last_field(TagId::INFOVARS)).is_some() {
            check_information(object, findings);
        }
        for at in object.fields_tagged(TagId::SERVESAS) {
            check_stand_in(object, at, findings);
        }
        if world.unit.has_core && sizes > 0 {
            if let Some(at) = object.last_field(TagId::UDAM) {
                check_unarmed_damage(at, sizes, findings);
            }
            if object.last_field(TagId::NATURALATTACKS).is_some() {
                check_natural_size(world, object, sizes, findings);
            }
        }
        match object.kind {
            FileKind::Equipment => {
                check_weapon(world, object, findings);
                check_proficiencies(object, findings);
            }
            FileKind::Kit => check_tables(object, findings),
            _ => {}
        }
    }
    check_controls(world, findings);
}

fn check_weapon<'a>(world: &'a World<'a>, item: &Object<'a>, findings: &mut Findings) {
    let has = |types: &[&str], name: &str| types.iter().any(|own| own.eq_ignore_ascii_case(name));
    let mut types = item.types();
    if !has(&types, "Weapon") || has(&types, "Melee") || has(&types, "Ranged") {
        return;
    }
    for at in item.fields_tagged(TagId::EQMOD) {
        for name in at.names() {
            // A modifier that is not at hand, or PCGen's own ADDTYPE, may give the type.
            let scope = Scope::of(Namespace::Object(FileKind::EquipMod));
            let Some(modifier) = world.symbols.object(scope, name) else { return };
            let fields = world[modifier].own_lines().flat_map(|at| at.fields());
            types.extend(fields.filter(|at| at.field.is(TagId::ITYPE)).flat_map(FieldRef::names));
        }
    }
    if !has(&types, "Melee")
        && !has(&types, "Ranged")
        && let Some(place) = blame(item, &[TagId::TYPE])
    {
        findings
            .add(&WEAPON_KIND, place, format!("the weapon {} is neither melee nor ranged", Quoted(item.key)))
            .with_help("add `Melee` or `Ranged` to its `TYPE`")
            .aborting_load();
    }
}

fn check_stand_in(object: &Object, at: FieldRef, findings: &mut Findings) {
    let named = at.file.uses_in(at.field).last().map(|used| used.namespace);
    if let Some(Namespace::Object(kind)) = named
        && kind != object.kind
    {
        let message = format!(
            "this {} cannot serve as another kind of thing, such as this {}",
            object.kind.noun(),
            kind.noun()
        );
        findings.add(&CONFLICTING_TAGS, at.place(), message);
    }
}

fn check_proficiencies(item: &Object, findings: &mut Findings) {
    if item.fields_tagged(TagId::PROFICIENCY).nth(1).is_none() {
        return;
    }
    let mut kinds = Vec::new();
    for at in item.fields_tagged(TagId::PROFICIENCY) {
        for kind in ["weapon", "armor", "shield"] {
            if at.value().is_some_and(|value| value.member(kind).is_some()) && !kinds.contains(&kind) {
                kinds.push(kind);
            }
        }
    }
    if let [first, second, ..] = kinds[..]
        && let Some(place) = blame(item, &[TagId::PROFICIENCY])
    {
        let message = format!(
            "{} needs both {first} and {second} proficiency, and an item can need only one",
            Quoted(item.key)
        );
        findings.add(&CONFLICTING_TAGS, place, message);
    }
}

fn check_information<'a>(object: &Object<'a>, findings: &mut Findings) {
    let fields = Resolved::fields_of(object);
    let by_name = |tag| {
        let mut by_name = HashMap::default();
        for &at in fields.iter().filter(|at| at.field.is(tag)) {
            if let Some(value) = at.value()
                && let Some(name) = value.member("name").and_then(Value::text)
            {
                by_name.insert(AnyCase(name), (at, value));
            }
        }
        by_name
    };
    let (texts, arguments) = (by_name(TagId::INFO), by_name(TagId::INFOVARS));
    for (name, &(at, value)) in &texts {
        let needed = placeholders(value.member("text").and_then(Value::text).unwrap_or_default());
        let given = arguments.get(name);
        let count = given.map_or(0, |(_, value)| value.items_of("variables").len());
        if needed > 0 && needed != count && (count > 0 || !has_dropped_field(object)) {
            let at = given.map(|&(at, _)| at).filter(|at| at.file.is_asked).unwrap_or(at);
            let message = format!(
                "the INFO {} needs {}, but its `INFOVARS` gives {count}",
                Quoted(name.0),
                counted(needed, "value")
            );
            findings.add(&CONFLICTING_TAGS, at.place(), message);
        }
    }
    for (name, (at, _)) in &arguments {
        if !texts.contains_key(name) && !has_dropped_field(object) {
            findings.add(
                &CONFLICTING_TAGS,
                at.place(),
                format!("there is no `INFO` named {} for these values", Quoted(name.0)),
            );
        }
    }
}

/// One more than the highest `{n}`. Apostrophes quote what stands between them.
fn placeholders(text: &str) -> usize {
    let mut needed = 0;
    for unquoted in text.split('\'').step_by(2) {
        for rest in unquoted.split('{').skip(1) {
            if let Some(Ok(index)) = rest.split([',', '}']).next().map(str::parse::<u16>) {
                needed = needed.max(usize::from(index) + 1);
            }
        }
    }
    needed
}

fn check_unarmed_damage(at: FieldRef, sizes: usize, findings: &mut Findings) {
    let dice = at.value().map_or(0, |value| value.items().len());
    if dice > 1 && dice != sizes {
        let message =
            format!("`UDAM` has {dice} values, but needs one, or one for each of the {sizes} sizes");
        findings.add(&CONFLICTING_TAGS, at.place(), message);
    }
}

/// Natural weapons take the size of their owner, or else the one that its PRESIZE names.
fn check_natural_size(world: &World, owner: &Object, sizes: usize, findings: &mut Findings) {
    let size_scope = Scope::of(Namespace::Object(FileKind::Size));
    if let Some(at) =
        owner.last_field(TagId::SIZE).filter(|_| matches!(owner.kind, FileKind::Race | FileKind::Template))
    {
        let size = at.value().and_then(Value::text).unwrap_or_default();
        if owner.kind == FileKind::Race || world.symbols.contains(size_scope, size) {
            return;
        }
        let Some(place) = blame(owner, &[TagId::SIZE, TagId::NATURALATTACKS]) else { return };
        match size.parse::<i64>() {
            Ok(number) if (0..sizes as i64).contains(&number) => {}
            Ok(number) => {
                let message =
                    format!("natural attacks need a size, and there is none with the number {number}");
                findings.add(&CONFLICTING_TAGS, place, message).aborting_load();
            }
            Err(_) => {
                let message = format!("natural attacks need a fixed size, but {} is a formula", Quoted(size));
                findings.add(&CONFLICTING_TAGS, place, message);
            }
        }
        return;
    }
    for at in owner.fields_tagged(TagId::PRESIZE) {
        for used in at.file.uses_in(at.field).iter().filter(|used| used.namespace == size_scope.namespace) {
            let size = at.file.text(used.span);
            if world.resolve_in(size_scope, size, used.role) == Resolution::Missing {
                let message = format!(
                    "natural attacks take their size from this test, and there is no size {}",
                    Quoted(size)
                );
                findings.add(&CONFLICTING_TAGS, at.file.place(used.span), message).aborting_load();
            }
        }
    }
}

fn check_tables(kit: &Object, findings: &mut Findings) {
    let mut tables = HashMap::default();
    for at in kit.subordinate_lines().filter(|at| at.line.context == Context::KitTable) {
        let Some(name) = at.file.value_of(at.line, TagId::TABLE) else { continue };
        if let Some(earlier) = tables.insert(at.file.text(name), at.place(name)) {
            let message =
                format!("the kit {} has two tables named {}", Quoted(kit.key), Quoted(at.file.text(name)));
            findings.add(&CONFLICTING_TAGS, at.place(name), message).with_related(earlier, "the other");
        }
    }
}

fn check_controls(world: &World, findings: &mut Findings) {
    let Some(mode) = &world.unit.mode else { return };
    let Some(controls) = &mode.code_controls else { return };
    for &(control, kinds, tags) in CONTROLLED {
        let Some(variable) = controls.values_named(control).last() else { continue };
        for file in world.files.iter().filter(|file| file.is_asked && kinds.contains(&file.kind)) {
            for field in file.fields.iter().filter(|field| field.tag.is_some_and(|tag| tags.contains(&tag))) {
                let message = format!(
                    "the game mode {} turns {} off",
                    Quoted(&mode.name),
                    Quoted(file.text(field.name()))
                );
                findings
                    .add(&DISABLED_TAG, file.place(field.name()), message)
                    .with_help(format!("set the variable {} with `MODIFY`", Quoted(controls.text(variable))));
            }
        }
    }
}
