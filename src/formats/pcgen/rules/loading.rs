//! Rules about edits, duplicates and filters.

use super::super::ir::Head;
use super::super::kind::{FileKind, Target};
use super::super::link::{Event, Object, Scope, World};
use super::explanation::{Explainer, Weight};
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};

pub(super) const RULES: &[&Rule] = &[&MISSING_EDIT_TARGET, &IDLE_FORGET, &IDLE_FILTER, &DUPLICATE_KEY];

static MISSING_EDIT_TARGET: Rule = Rule {
    name: "missing-edit-target",
    severity: Severity::Error,
    summary: "A .MOD or a .COPY names an object that does not exist.",
    why: "PCGen skips the line. Edits look objects up by key. Whatever fails only because a copy failed is not reported again.",
    bad: complete!("Punt\tKEY:Punt (Base)\nPunt.COPY=Racing Punt\nRacing Punt.MOD\tCOST:90\n"),
    good: complete!("Racing Punt.MOD\tCOST:90\nPunt (Base).COPY=Racing Punt\nPunt\tKEY:Punt (Base)\n"),
};

static IDLE_FORGET: Rule = Rule {
    name: "idle-forget",
    severity: Severity::Warning,
    summary: "A .FORGET names an object that does not exist.",
    why: "PCGen says nothing, and the object that was meant stays.",
    bad: complete!("Oar\nPole.FORGET\n"),
    good: complete!("Oar\nOar.FORGET\n"),
};

static IDLE_FILTER: Rule = Rule {
    name: "idle-filter",
    severity: Severity::Warning,
    summary: "An INCLUDE, EXCLUDE or LSTEXCLUDE names something that is not there.",
    why: "PCGen says nothing. Unlike everywhere else, a filter's keys must match in letter case.",
    bad: complete!("EQUIPMENT:fen.lst|(EXCLUDE:oar)\n", "Oar\n"),
    good: complete!("EQUIPMENT:fen.lst|(EXCLUDE:Oar)\n", "Oar\n"),
};

static DUPLICATE_KEY: Rule = Rule {
    name: "duplicate-key",
    severity: Severity::Warning,
    summary: "Two objects of a kind have one key.",
    why: "PCGen keeps the first without a message, unless the second has a newer SOURCEDATE. Between two campaigns \
          that is how one overrides the other, and only a note.",
    bad: complete!("Oar\tCOST:2\nOar\tCOST:3\n"),
    good: complete!("Oar\tCOST:2\nOar\tKEY:Oar (Fine)\tCOST:3\n"),
};

pub(super) fn check<'a>(world: &'a World<'a>, explainer: &mut Explainer<'a>) {
    let is_asked = |place: &Place| world.unit.asked.contains(&place.source.path);
    for event in &world.events {
        match *event {
            Event::Missed { at, kind, category, key } if is_asked(&at.place(key)) => {
                let (rule, verb) = match at.line.head {
                    Head::Forget(_) => (&IDLE_FORGET, "forget"),
                    Head::Copy(..) => (&MISSING_EDIT_TARGET, "copy"),
                    _ => (&MISSING_EDIT_TARGET, "modify"),
                };
                let (weight, categories) =
                    (Weight { rule, when_absent: rule.severity }, Scope::of(Target::Category));
                if category.is_empty()
                    || world.names.contains(categories, category)
                    || world.unit.mode.is_none()
                {
                    explainer.report(
                        weight,
                        world.scope(kind, category),
                        at.file.text(key),
                        &format!("{} to {verb}:", kind.noun()),
                        at.place(key),
                    );
                } else {
                    explainer.report(weight, categories, category, "ability category", at.place(key));
                }
            }
            Event::Duplicate { earlier, later } => {
                report_duplicate(world, &world[earlier], &world[later], &mut explainer.findings)
            }
            Event::Unmatched { listed, key } => {
                let Some((campaign, entry)) = listed.campaign().zip(listed.entry()) else { continue };
                let line = campaign.file.source.line_around(entry.span.start);
                let within = campaign
                    .file
                    .text(line)
                    .rfind(key)
                    .map(|at| crate::source::Span::from(at..at + key.len()).shifted(line.start));
                let message = format!(
                    "the filter names {}, but {} has no object with exactly that key",
                    Quoted(key),
                    Quoted(campaign.file.text(entry.span))
                );
                explainer.findings.add(
                    &IDLE_FILTER,
                    Place::new(&campaign.file.source, within.unwrap_or(entry.span)),
                    message,
                );
            }
            Event::LongChain(at, name) => {
                let message = format!(
                    "a chain of copies is longer than the limit of {}",
                    super::super::link::MAX_COPY_CHAIN
                );
                explainer.findings.add(&super::files::BAD_LINE, at.place(name), message);
            }
            Event::Missed { .. } => {}
        }
    }
    for campaign in world.unit.campaigns.iter().filter(|_| world.unit.has_core()) {
        for (span, _) in campaign.excluded.iter().filter(|(_, path)| path.is_none()) {
            let message =
                format!("LSTEXCLUDE names {}, but there is no such file", Quoted(campaign.file.text(*span)));
            explainer.findings.add(&IDLE_FILTER, Place::new(&campaign.file.source, *span), message);
        }
    }
}

fn report_duplicate<'a>(world: &World, earlier: &Object<'a>, later: &Object<'a>, findings: &mut Findings) {
    let allows = |word: &str| {
        world.unit.campaigns.iter().any(|campaign| {
            campaign
                .file
                .values_named("ALLOWDUPES")
                .any(|kind| campaign.file.text(kind).eq_ignore_ascii_case(word))
        })
    };
    if matches!(later.kind, FileKind::Spell | FileKind::Language) && allows(later.kind.word()) {
        return;
    }
    // It is shown on whichever of the two was asked about.
    let is_asked = |object: &Object| world.unit.asked.contains(&object.listed.path);
    let (shown, other) = if is_asked(later) { (later, earlier) } else { (earlier, later) };
    let is_dropped = std::ptr::eq(shown, if later.date > earlier.date { earlier } else { later });
    let is_conditional = |object: &Object| {
        object.listed.entry().is_some_and(|entry| entry.filter.is_some() || !entry.conditions.is_empty())
    };
    let is_deliberate =
        earlier.date != later.date && !is_dropped && !std::ptr::eq(earlier.listed, later.listed)
            || is_asked(other)
                && earlier.listed.campaign().map(std::ptr::from_ref)
                    != later.listed.campaign().map(std::ptr::from_ref)
                && earlier.date != later.date
            || world.unit.is_union
                && !std::ptr::eq(earlier.listed, later.listed)
                && (is_conditional(earlier) || is_conditional(later));
    let outcome = if is_dropped { "so PCGen drops this one" } else { "and this one wins" };
    let message = format!("another {} has the key {}, {outcome}", shown.kind.noun(), Quoted(shown.key));
    findings
        .add(&DUPLICATE_KEY, shown.origin.place(shown.name_span), message)
        .with_severity(if is_deliberate { Severity::Note } else { Severity::Warning })
        .with_related(other.origin.place(other.name_span), "the other");
}
