//! What PCGen asks of classes and their subclasses, once they are loaded.

use foldhash::{HashMap, HashSet};

use super::blame::{asked_objects, blame};
use super::duplicates::CLASHING_KEY;
use super::objects::CONFLICTING_TAGS;
use super::values::SUSPECT_VALUE;
use crate::diagnostic::{Findings, Quoted};
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{AnyCase, LineRef, Object, Scope, World};
use crate::formats::pcgen::load::GameMode;
use crate::formats::pcgen::lower::BAD_LINE;

pub(super) fn check<'a>(world: &'a World<'a>, findings: &mut Findings) {
    check_subclasses(world, findings);
    let Some(mode) = &world.unit.mode else { return };
    let monster_types = monster_types(mode);
    for object in
        asked_objects(world).filter(|object| matches!(object.kind, FileKind::Class | FileKind::Race))
    {
        if object.last_field(TagId::PRERACETYPE).is_some()
            && !is_monster(object, &monster_types)
            && let Some(place) = blame(object, &[TagId::PRERACETYPE])
        {
            let message =
                format!("only a monster class can have `PRERACETYPE`, and {} is none", Quoted(object.key));
            findings.add(&CONFLICTING_TAGS, place, message).with_help("write `PRERACE:1,RACETYPE=…`");
        }
        if let Some(at) = object.last_field(TagId::MONSTERCLASS)
            && let Some(name) = at.value().and_then(|value| value.member("class")?.name())
            && let Some(class) = world.object_named(at.file, name)
            && !world.contested.contains(&class.symbol)
            && !is_monster(class, &monster_types)
        {
            let message = format!("{} is not a monster class", Quoted(class.key));
            findings
                .add(&SUSPECT_VALUE, at.file.place(name.span), message)
                .with_related(class.place(), "defined here");
        }
    }
}

fn monster_types(mode: &GameMode) -> HashSet<AnyCase<'_>> {
    let (file, mut types) = (&mode.settings, HashSet::default());
    for line in &file.lines {
        let value = |tag| file.value(file.fields(line).iter().rfind(|field| field.is(tag))?);
        if let Some(name) = value(TagId::CLASSTYPE).and_then(Value::text)
            && value(TagId::ISMONSTER).and_then(Value::boolean) == Some(true)
        {
            types.insert(AnyCase(name));
        }
    }
    types
}

fn is_monster<'a>(class: &Object<'a>, monster_types: &HashSet<AnyCase<'a>>) -> bool {
    if let Some(flag) = class.last_field(TagId::ISMONSTER).and_then(|at| at.value()?.boolean()) {
        return flag;
    }
    let mut types = class.types();
    for at in class.own_lines().flat_map(|at| at.fields()) {
        if at.field.is(TagId::CLASSTYPE) {
            types.extend(at.value().and_then(Value::text));
        } else if at.field.is(TagId::FACT) && at.names().any(|fact| fact.eq_ignore_ascii_case("ClassType")) {
            types.extend(at.value().and_then(|value| value.member("value")?.text()));
        }
    }
    types.into_iter().any(|name| monster_types.contains(&AnyCase(name)))
}

/// Every class and subclass gets a skill list and a spell list under its key, and those must not meet.
fn check_subclasses<'a>(world: &'a World<'a>, findings: &mut Findings) {
    let may_meet = |a: LineRef, b: LineRef| {
        let (a, b) = (&a.file.listed, &b.file.listed);
        !world.unit.is_union || a.has_campaign_of(b) && !a.is_conditional() && !b.is_conditional()
    };
    let mut seen = HashMap::<AnyCase, (&Object, LineRef, _)>::default();
    for class in world.objects_of(FileKind::Class) {
        for at in class.subordinate_lines() {
            check_has_tags(at, findings);
            if at.line.context != Context::Subclass {
                continue;
            }
            let value = |tag| at.file.value_of(at.line, tag);
            let Some(span) = value(TagId::KEY).or(value(TagId::SUBCLASS)) else { continue };
            let (key, place) = (at.file.text(span), at.place(span));
            let namesake =
                world.symbols.object(Scope::of(Namespace::Object(FileKind::Class)), key).map(|id| &world[id]);
            if AnyCase(key) == AnyCase(class.key) {
                let message = format!("a subclass cannot have the key of its own class, {}", Quoted(key));
                findings
                    .add(&CLASHING_KEY, place, message)
                    .with_help("`ALLOWBASECLASS` offers the class itself");
            } else if let Some(namesake) = namesake.filter(|namesake| may_meet(namesake.origin, at)) {
                let (shown, other) =
                    if at.file.is_asked { (place, namesake.place()) } else { (namesake.place(), place) };
                let message = format!("a class and a subclass both have the key {}", Quoted(key));
                findings.add(&CLASHING_KEY, shown, message).with_related(other, "the other");
            } else if let Some((owner, line, earlier)) = seen.insert(AnyCase(key), (class, at, place.clone()))
                && owner.id != class.id
                && !std::ptr::eq(line.line, at.line)
                && may_meet(line, at)
            {
                let (shown, other) = if at.file.is_asked { (place, earlier) } else { (earlier, place) };
                let message = format!(
                    "{} and {} both have a subclass with the key {}",
                    Quoted(owner.key),
                    Quoted(class.key),
                    Quoted(key)
                );
                findings.add(&CLASHING_KEY, shown, message).with_related(other, "the other");
            }
        }
    }
}

fn check_has_tags(at: LineRef, findings: &mut Findings) {
    if let [only] = at.file.fields(at.line)
        && matches!(only.tag, Some(TagId::SUBCLASS | TagId::SUBSTITUTIONLEVEL))
    {
        let message =
            format!("PCGen refuses a {} line that has no other tag", Quoted(at.file.text(only.name())));
        findings.add(&BAD_LINE, at.place(only.span), message);
    }
}
