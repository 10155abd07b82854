//! Rules about edits, duplicates and filters.

use super::examples::complete;
use super::explanation::{Explainer, Weight};
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::Head;
use crate::formats::pcgen::ir::name::Namespace;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::link::{Event, Object, Scope, World};

pub(crate) const RULES: &[&Rule] = &[&MISSING_EDIT_TARGET, &IDLE_FORGET, &IDLE_FILTER, &DUPLICATE_KEY];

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

pub(crate) fn check<'a>(world: &'a World<'a>, explainer: &mut Explainer<'a>) {
    for event in &world.events {
        match *event {
            Event::Missed { at, kind, category, key } if at.file.is_asked => {
                let (rule, verb) = match at.line.head {
                    Head::Forget(_) => (&IDLE_FORGET, "forget"),
                    Head::Copy(..) => (&MISSING_EDIT_TARGET, "copy"),
                    _ => (&MISSING_EDIT_TARGET, "modify"),
                };
                let (weight, categories) =
                    (Weight { rule, when_absent: rule.severity }, Scope::of(Namespace::Category));
                if category.is_empty()
                    || world.symbols.contains(categories, category)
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
                    crate::formats::pcgen::link::MAX_COPY_CHAIN
                );
                explainer.findings.add(&crate::formats::pcgen::lower::BAD_LINE, at.place(name), message);
            }
            Event::Missed { .. } => {}
        }
    }
    for campaign in world.unit.campaigns.iter().filter(|_| world.unit.has_core) {
        for (span, _) in campaign.excluded.iter().filter(|(_, path)| path.is_none()) {
            let message =
                format!("LSTEXCLUDE names {}, but there is no such file", Quoted(campaign.file.text(*span)));
            explainer.findings.add(&IDLE_FILTER, Place::new(&campaign.file.source, *span), message);
        }
    }
}

fn report_duplicate<'a>(world: &World, earlier: &Object<'a>, later: &Object<'a>, findings: &mut Findings) {
    for campaign in &world.unit.campaigns {
        let mut allowed =
            campaign.file.fields_tagged(TagId::ALLOWDUPES).map(|field| campaign.file.text(field.value()));
        if allowed.any(|kind| kind.eq_ignore_ascii_case(later.kind.word())) {
            return;
        }
    }
    // It is shown on whichever of the two was asked about.
    let (shown, other) = if later.origin.file.is_asked { (later, earlier) } else { (earlier, later) };
    let dropped = if later.date > earlier.date { earlier } else { later };
    let is_dropped = shown.id == dropped.id;
    let (first, second) = (earlier.listed(), later.listed());
    let is_one_file = std::ptr::eq(first, second);
    let overrides = earlier.date != later.date
        && (!is_dropped && !is_one_file || other.origin.file.is_asked && !first.has_campaign_of(second));
    let may_be_apart = world.unit.is_union
        && !is_one_file
        && [first, second].iter().any(|listed| listed.filter().is_some() || listed.is_conditional());
    let outcome = if is_dropped { "so PCGen drops this one" } else { "and this one wins" };
    let message = format!("another {} has the key {}, {outcome}", shown.kind.noun(), Quoted(shown.key));
    findings
        .add(&DUPLICATE_KEY, shown.place(), message)
        .with_severity(if overrides || may_be_apart { Severity::Note } else { Severity::Warning })
        .with_related(other.place(), "the other");
}
