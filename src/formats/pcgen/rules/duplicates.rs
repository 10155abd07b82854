//! Rules about keys.

use foldhash::HashSet;

use super::blame::{asked_objects, blame};
use super::examples::complete;
use crate::diagnostic::{Findings, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::Head;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::Role;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::link::{Event, Object, Resolution, SymbolId, World};

pub(crate) const RULES: &[&Rule] = &[&DUPLICATE_KEY, &CLASHING_KEY, &KEY_CHARACTER];

pub(super) static DUPLICATE_KEY: Rule = Rule {
    name: "duplicate-key",
    severity: Severity::Warning,
    summary: "Two objects of a kind have one key.",
    why: "PCGen keeps the first without a message, unless the second has a newer SOURCEDATE in its own file. The \
          date of a PCC does not count. An override by date, and an exact repeat, are only notes.",
    bad: complete!("Oar\tCOST:2\nOar\tCOST:3\n"),
    good: complete!("Oar\tCOST:2\nOar\tKEY:Oar (Fine)\tCOST:3\n"),
};

pub(super) static CLASHING_KEY: Rule = Rule {
    name: "clashing-key",
    severity: Severity::Error,
    summary: "Two objects have one key, and PCGen drops neither.",
    why: "It logs an error for items with different names, for languages whose keys differ in letter case, for a \
          subclass with the key of a class or of another subclass, and for every duplicate if a PCC turns \
          overriding off.",
    bad: complete!("Oar\tKEY:Pole\nPunt Pole\tKEY:Pole\n"),
    good: complete!("Oar\tKEY:Pole\nPunt Pole\n"),
};

static KEY_CHARACTER: Rule = Rule {
    name: "key-character",
    severity: Severity::Warning,
    summary: "A key holds a character that references use as punctuation.",
    why: "PCGen warns of a comma, bar, backslash, colon, semicolon, percent sign, star, equals sign or square \
          bracket, because many tags cannot name such an object.",
    bad: complete!("Oar, Long\n"),
    good: complete!("Oar, Long\tKEY:Long Oar\n"),
};

pub(super) fn check<'a>(world: &'a World<'a>, findings: &mut Findings) {
    let may_override = may_override(world);
    let mut ambiguous = HashSet::default();
    for event in &world.events {
        match *event {
            // Another game mode may load the same two files as its context.
            Event::Duplicate { earlier, later } | Event::Clash { earlier, later }
                if !world[earlier].origin.file.is_asked
                    && !world[later].origin.file.is_asked
                    && !allows_duplicates(world, world[later].kind) => {}
            Event::Duplicate { later, .. } if may_override && allows_duplicates(world, world[later].kind) => {
            }
            Event::Duplicate { earlier, later } if may_override => {
                report_duplicate(world, &world[earlier], &world[later], findings);
            }
            Event::Clash { later, .. } if allows_duplicates(world, world[later].kind) => {
                ambiguous.insert(world[later].symbol);
            }
            Event::Duplicate { earlier, later } => {
                report_clash(
                    world,
                    &world[earlier],
                    &world[later],
                    "and a PCC turns overriding off",
                    findings,
                );
            }
            Event::Clash { earlier, later } => {
                let reason = match world[later].kind {
                    FileKind::Language => "in other letter case",
                    _ => "under another name",
                };
                report_clash(world, &world[earlier], &world[later], reason, findings);
            }
            _ => {}
        }
    }
    if !ambiguous.is_empty() {
        check_ambiguous_references(world, &ambiguous, findings);
    }
    for object in asked_objects(world) {
        let is_reserved =
            |byte: &u8| matches!(byte, b',' | b'|' | b'\\' | b':' | b';' | b'%' | b'*' | b'=' | b'[' | b']');
        if let Some(character) = object.key.bytes().find(is_reserved)
            && let Some(place) = blame(object, &[TagId::KEY])
        {
            let message = format!(
                "the key {} holds `{}`, which PCGen does not allow in a key",
                Quoted(object.key),
                char::from(character)
            );
            findings
                .add(&KEY_CHARACTER, place, message)
                .with_help("keep the name, and add a `KEY` without it");
        }
    }
}

fn may_override(world: &World) -> bool {
    let mut may_override = true;
    for campaign in world.unit.campaigns.iter().filter(|_| !world.unit.is_union) {
        for option in
            campaign.file.fields_tagged(TagId::OPTION).filter_map(|field| campaign.file.value(field))
        {
            let text = |key| option.member(key).and_then(Value::text).unwrap_or_default();
            if text("name").trim_start_matches("pcgen.options.") == "allowOverrideDuplicates" {
                may_override = text("value").eq_ignore_ascii_case("true");
            }
        }
    }
    may_override
}

fn allows_duplicates(world: &World, kind: FileKind) -> bool {
    matches!(kind, FileKind::Spell | FileKind::Language)
        && world.unit.campaigns.iter().any(|campaign| {
            let mut allowed = campaign.file.fields_tagged(TagId::ALLOWDUPES);
            allowed.any(|field| campaign.file.text(field.value()).eq_ignore_ascii_case(kind.word()))
        })
}

/// The one to show, which is one that was asked about, and the other.
fn shown_first<'o, 'a>(earlier: &'o Object<'a>, later: &'o Object<'a>) -> (&'o Object<'a>, &'o Object<'a>) {
    if later.origin.file.is_asked { (later, earlier) } else { (earlier, later) }
}

/// In a union, a filter or a condition may keep two files from ever being loaded together.
fn may_be_apart(world: &World, earlier: &Object, later: &Object) -> bool {
    let (first, second) = (earlier.listed(), later.listed());
    world.unit.is_union
        && !std::ptr::eq(first, second)
        && [first, second].iter().any(|listed| listed.filter().is_some() || listed.is_conditional())
}

fn report_clash<'a>(
    world: &World,
    earlier: &Object<'a>,
    later: &Object<'a>,
    reason: &str,
    findings: &mut Findings,
) {
    let (shown, other) = shown_first(earlier, later);
    let message = format!("another {} has the key {}, {reason}", shown.kind.noun(), Quoted(shown.key));
    findings
        .add(&CLASHING_KEY, shown.place(), message)
        .with_severity(if may_be_apart(world, earlier, later) { Severity::Note } else { Severity::Error })
        .with_related(other.place(), "the other");
}

fn report_duplicate<'a>(world: &World, earlier: &Object<'a>, later: &Object<'a>, findings: &mut Findings) {
    let (shown, other) = shown_first(earlier, later);
    let dropped = if later.date > earlier.date { earlier } else { later };
    let is_dropped = shown.id == dropped.id;
    let (first, second) = (earlier.listed(), later.listed());
    let overrides = earlier.date != later.date
        && (!is_dropped && !std::ptr::eq(first, second)
            || other.origin.file.is_asked && !first.has_campaign_of(second));
    let written = |object: &Object<'a>| {
        let fields =
            object.lines.iter().filter(|at| !matches!(at.line.head, Head::Mod(_))).flat_map(|at| at.fields());
        fields.map(|at| at.written()).collect::<Vec<_>>()
    };
    let is_repeat = earlier.name == later.name && written(earlier) == written(later);
    let outcome = match (is_repeat, is_dropped) {
        (true, _) => "and says the same",
        (false, true) => "so PCGen drops this one",
        (false, false) => "and this one wins",
    };
    let is_harmless = is_repeat || overrides || may_be_apart(world, earlier, later);
    let message = format!("another {} has the key {}, {outcome}", shown.kind.noun(), Quoted(shown.key));
    findings
        .add(&DUPLICATE_KEY, shown.place(), message)
        .with_severity(if is_harmless { Severity::Note } else { Severity::Warning })
        .with_related(other.place(), "the other");
}

/// ALLOWDUPES excuses the duplicates, but not a reference to them.
fn check_ambiguous_references(world: &World, ambiguous: &HashSet<SymbolId>, findings: &mut Findings) {
    for file in world.files.iter().filter(|file| file.is_asked) {
        for (used, &resolution) in file.uses.iter().zip(world.resolutions(file)) {
            if let Resolution::Symbol(symbol, _) = resolution
                && used.role == Role::Requires
                && ambiguous.contains(&symbol)
            {
                let message = format!(
                    "{} is the key of more than one {}",
                    Quoted(file.text(used.span)),
                    used.namespace.noun()
                );
                findings.add(&CLASHING_KEY, file.place(used.span), message);
            }
        }
    }
}
