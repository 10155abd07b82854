//! What PCGen needs of a data set as a whole: sizes, defaults, facts, age brackets and tables.

use foldhash::HashMap;

use super::blame::{asked_objects, blame, has_dropped_field, heading};
use super::examples::whole;
use super::objects::CONFLICTING_TAGS;
use super::references::UNRESOLVED_REFERENCE;
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::Head;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{AnyCase, FieldRef, LineRef, LinkedFile, Object, Scope, World};

pub(crate) const RULES: &[&Rule] = &[&MISSING_TAG, &INCOMPLETE_RULES];

static MISSING_TAG: Rule = Rule {
    name: "missing-tag",
    severity: Severity::Error,
    summary: "An object lacks a tag that every one of its kind needs.",
    why: "PCGen logs an error for a stat, save or alignment without SORTKEY, a size without a SIZENUM of its own, and \
          an object without a fact that is REQUIRED. A fact without a DATAFORMAT aborts the load.",
    bad: whole!("SAVE", "Luck\n"),
    good: whole!("SAVE", "Luck\tSORTKEY:1\n"),
};

pub(super) static INCOMPLETE_RULES: Rule = Rule {
    name: "incomplete-rules",
    severity: Severity::Error,
    summary: "The campaigns together lack something that PCGen needs of every game.",
    why: "It needs one default size, a race and one deity in the group UNSELECTED, default values for ordered pairs \
          and alignments, and the facts SpellType and ClassType. This is checked when campaigns are named, and \
          their core rules and game mode are at hand.",
    bad: whole!("RACE", "Nobody.FORGET\n"),
    good: whole!("RACE", "Otter\n"),
};

pub(super) fn check<'a>(world: &'a World<'a>, findings: &mut Findings) {
    check_facts(world, findings);
    check_age_brackets(world, findings);
    check_table_columns(world, findings);
    if world.unit.mode.is_some() {
        check_order(world, findings);
    }
    if world.unit.is_whole() {
        check_sizes(world, findings);
        check_unselected(world, findings);
        if !world.unit.missing.contains(&FileKind::DataControl) {
            check_defaults(world, findings);
        }
    }
}

fn lines_of<'a>(world: &'a World<'a>, kind: FileKind) -> impl Iterator<Item = LineRef<'a>> {
    let files = world.files.iter().filter(move |file| file.kind == kind);
    files.flat_map(|file| file.lines.iter().map(move |line| LineRef { file, line }))
}

fn last(at: LineRef<'_>, tag: TagId) -> Option<FieldRef<'_>> {
    at.fields().rfind(|at| at.field.is(tag))
}

fn text<'a>(at: FieldRef<'a>, member: &str) -> &'a str {
    at.value().and_then(|value| value.member(member)?.text()).unwrap_or_default()
}

fn has_feature(world: &World, feature: TagId) -> bool {
    let Some(controls) = world.unit.mode.as_ref().and_then(|mode| mode.code_controls.as_ref()) else {
        return false;
    };
    let setting = controls.fields_tagged(feature).next_back();
    setting.and_then(|field| controls.value(field)?.boolean()) == Some(true)
}

fn check_order(world: &World, findings: &mut Findings) {
    for kind in [FileKind::Size, FileKind::Stat, FileKind::Save, FileKind::Alignment] {
        let tag = if kind == FileKind::Size { TagId::SIZENUM } else { TagId::SORTKEY };
        for object in world.objects_of(kind) {
            if object.last_field(tag).is_none()
                && !has_dropped_field(object)
                && let Some(place) = blame(object, &[])
            {
                findings.add(
                    &MISSING_TAG,
                    place,
                    format!("the {} {} has no `{}`", kind.noun(), Quoted(object.key), tag.name()),
                );
            }
        }
    }
}

fn check_sizes<'a>(world: &'a World<'a>, findings: &mut Findings) {
    let mut by_number = HashMap::<i32, &Object>::default();
    let mut defaults = Vec::new();
    for size in world.objects_of(FileKind::Size) {
        let value = |tag| size.last_field(tag)?.value();
        if let Some(number) = value(TagId::SIZENUM).and_then(Value::integer)
            && let Some(other) = by_number.insert(number, size)
            && let Some(place) = blame(size, &[TagId::SIZENUM]).or_else(|| blame(other, &[TagId::SIZENUM]))
        {
            let message = format!(
                "the sizes {} and {} both have the number {number}",
                Quoted(other.key),
                Quoted(size.key)
            );
            findings.add(&CONFLICTING_TAGS, place, message);
        }
        if value(TagId::ISDEFAULTSIZE).and_then(Value::boolean) == Some(true) {
            defaults.push(size);
        }
    }
    if !world.unit.missing.contains(&FileKind::Size) {
        expect_one(world, &defaults, TagId::ISDEFAULTSIZE, "size with `ISDEFAULTSIZE:YES`", findings);
    }
}

fn expect_one(world: &World, found: &[&Object], tag: TagId, what: &str, findings: &mut Findings) {
    let (place, message) = match found {
        [_] => return,
        [] => (heading(world), format!("PCGen needs a {what}, and there is none")),
        [first, .., last] => (
            found.iter().rev().find_map(|object| blame(object, &[tag])),
            format!(
                "PCGen needs exactly one {what}, but {} and {} both are",
                Quoted(first.key),
                Quoted(last.key)
            ),
        ),
    };
    if let Some(place) = place {
        findings.add(&INCOMPLETE_RULES, place, message);
    }
}

/// What a character has before the player picks.
fn check_unselected<'a>(world: &'a World<'a>, findings: &mut Findings) {
    let is_unselected = |object: &&Object| {
        let groups = object.fields_tagged(TagId::GROUP);
        let mut names = groups.filter_map(FieldRef::value).flat_map(Value::items).filter_map(Value::text);
        names.any(|name| name.eq_ignore_ascii_case("UNSELECTED"))
    };
    for kind in [FileKind::Race, FileKind::Deity] {
        if world.unit.missing.contains(&kind)
            || kind == FileKind::Deity && !has_feature(world, TagId::DOMAINFEATURE)
        {
            continue;
        }
        let mut found: Vec<&Object> = world.objects_of(kind).filter(is_unselected).collect();
        if kind == FileKind::Race {
            found.truncate(1);
        }
        expect_one(
            world,
            &found,
            TagId::GROUP,
            &format!("{} with `GROUP:UNSELECTED`", kind.noun()),
            findings,
        );
    }
}

fn check_defaults<'a>(world: &'a World<'a>, findings: &mut Findings) {
    let mut needed = vec!["ORDEREDPAIR"];
    if has_feature(world, TagId::ALIGNMENTFEATURE) {
        needed.push("ALIGNMENT");
    }
    for at in lines_of(world, FileKind::DataControl).filter_map(|at| last(at, TagId::DEFAULTVARIABLEVALUE)) {
        let (format, value) = (text(at, "format"), text(at, "value"));
        needed.retain(|name| !name.eq_ignore_ascii_case(format));
        let is_named =
            |kind: &&FileKind| kind.holds_objects() && kind.scope_word().eq_ignore_ascii_case(format);
        if let Some(&kind) = FileKind::ALL.iter().find(is_named)
            && !world.symbols.contains(world.scope(kind, ""), value)
            && !world.unit.missing.contains(&kind)
            && let Some(place) = if at.file.is_asked { Some(at.place()) } else { heading(world) }
        {
            let message =
                format!("the default {} is {}, and there is none with that key", kind.noun(), Quoted(value));
            findings.add(&UNRESOLVED_REFERENCE, place, message);
        }
    }
    let Some(place) = heading(world) else { return };
    let is_undefined = |name: &&str| !world.symbols.contains(Scope::of(Namespace::Fact), name);
    if world.objects_of(FileKind::Class).next().is_some()
        && let Some(fact) = ["SpellType", "ClassType"].into_iter().find(is_undefined)
    {
        findings
            .add(
                &INCOMPLETE_RULES,
                place,
                format!("there are classes, but no data control has `FACTDEF:CLASS|{fact}`"),
            )
            .aborting_load();
    } else if let Some(format) = needed.first() {
        findings.add(
            &INCOMPLETE_RULES,
            place,
            format!("no data control has `DEFAULTVARIABLEVALUE:{format}|…`"),
        );
    }
}

fn check_facts<'a>(world: &'a World<'a>, findings: &mut Findings) {
    let mut required = HashMap::<AnyCase, Vec<(FieldRef, TagId)>>::default();
    for at in lines_of(world, FileKind::DataControl).filter(|at| at.line.context == Context::FactDefinition) {
        let (definition, tag) = match (last(at, TagId::FACTDEF), last(at, TagId::FACTSETDEF)) {
            (Some(definition), _) => (definition, TagId::FACT),
            (None, Some(definition)) => (definition, TagId::FACTSET),
            (None, None) => continue,
        };
        if last(at, TagId::DATAFORMAT).is_none() {
            let message = format!("the fact {} has no `DATAFORMAT`", Quoted(text(definition, "name")));
            findings
                .add(&MISSING_TAG, definition.place(), message)
                .with_help("for plain text, add `DATAFORMAT:String`")
                .aborting_load();
        }
        if last(at, TagId::REQUIRED).and_then(|at| at.value()?.boolean()) == Some(true) {
            required.entry(AnyCase(text(definition, "on"))).or_default().push((definition, tag));
        }
    }
    if required.is_empty() {
        return;
    }
    let is_own =
        required.values().flatten().any(|(definition, _)| definition.file.is_asked) && !world.unit.is_union;
    let objects: Vec<&Object> = if is_own {
        world.objects.iter().filter(|object| object.is_alive).collect()
    } else {
        asked_objects(world).collect()
    };
    for object in objects {
        for &(definition, tag) in required.get(&AnyCase(object.kind.scope_word())).into_iter().flatten() {
            let name = text(definition, "name");
            if has_fact(object, tag, name)
                || has_dropped_field(object)
                || !applies(world, definition.file, object)
            {
                continue;
            }
            let place = blame(object, &[]).unwrap_or_else(|| definition.place());
            let message = format!(
                "the {} {} lacks {}, which is required",
                object.kind.noun(),
                Quoted(object.key),
                Quoted(&format!("{}:{name}", tag.name()))
            );
            findings.add(&MISSING_TAG, place, message);
        }
    }
}

/// In a union, a book is bound only by its own data controls.
fn applies(world: &World, controls: &LinkedFile, object: &Object) -> bool {
    !world.unit.is_union || controls.listed.has_campaign_of(object.listed())
}

/// Some old tags, such as `ABB`, set the fact of their own name.
fn has_fact(object: &Object, tag: TagId, name: &str) -> bool {
    object.own_lines().flat_map(|at| at.fields()).any(|at| match at.field.tag {
        Some(own) if own == tag => at.names().next().is_some_and(|fact| fact.eq_ignore_ascii_case(name)),
        Some(own) => own.name().eq_ignore_ascii_case(name),
        None => false,
    })
}

fn check_age_brackets<'a>(world: &'a World<'a>, findings: &mut Findings) {
    let mut by_index = HashMap::<_, (&str, Place)>::default();
    let mut by_name = HashMap::<_, (i32, Place)>::default();
    for file in world.files.iter().filter(|file| file.kind == FileKind::BioSet) {
        // The files of a union are never all loaded together.
        let (apart, mut region) = (world.unit.is_union.then_some(&file.source.path), "");
        for at in file.lines.iter().map(|line| LineRef { file, line }) {
            if let Some(span) = file.value_of(at.line, TagId::REGION) {
                region = file.text(span);
            }
            let Some(bracket) = last(at, TagId::AGESET) else { continue };
            let Some(index) = bracket.value().and_then(|value| value.member("index")?.integer()) else {
                continue;
            };
            let name = text(bracket, "name");
            if let Some((first, place)) = by_index.get(&(apart, AnyCase(region), index)) {
                if *first != name || last(at, TagId::BONUS).or(last(at, TagId::KIT)).is_some() {
                    let message = format!(
                        "the age bracket {index} is {} already, and can be opened again only by that name, without bonuses or kits",
                        Quoted(first)
                    );
                    findings
                        .add(&CONFLICTING_TAGS, bracket.place(), message)
                        .with_related(place.clone(), "first opened here");
                }
                continue;
            }
            by_index.insert((apart, AnyCase(region), index), (name, bracket.place()));
            if let Some((other, place)) = by_name.insert((apart, AnyCase(name)), (index, bracket.place()))
                && other != index
            {
                let message = format!("the age bracket {} has the number {other} elsewhere", Quoted(name));
                findings.add(&CONFLICTING_TAGS, bracket.place(), message).with_related(place, "here");
            }
        }
    }
}

/// All tables share their columns by name.
fn check_table_columns<'a>(world: &'a World<'a>, findings: &mut Findings) {
    let mut formats = HashMap::<_, FieldRef>::default();
    let cell = |at: FieldRef<'a>| AnyCase(at.written().trim_matches('"'));
    let rows: Vec<LineRef> =
        lines_of(world, FileKind::DataTable).filter(|at| at.line.head == Head::Row).collect();
    for window in rows.windows(3) {
        let [opener, names, own_formats] = *window else { continue };
        if !opener.fields().next().is_some_and(|at| cell(at).0.starts_with("STARTTABLE:")) {
            continue;
        }
        let apart = world.unit.is_union.then_some(&opener.file.source.path);
        for (name, format) in names.fields().zip(own_formats.fields()) {
            let first = *formats.entry((apart, cell(name))).or_insert(format);
            if cell(first) != cell(format) {
                let message = format!(
                    "the column {} has the format {} elsewhere",
                    Quoted(cell(name).0),
                    Quoted(cell(first).0)
                );
                findings
                    .add(&CONFLICTING_TAGS, format.place(), message)
                    .with_related(first.place(), "here")
                    .aborting_load();
            }
        }
    }
}
