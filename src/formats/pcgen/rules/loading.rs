//! Rules about edits and filters.

use foldhash::HashMap;

use super::examples::complete;
use super::explanation::{Explainer, Weight};
use super::references::UNRESOLVED_REFERENCE;
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::Head;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::link::{AnyCase, Event, LineRef, Obstacle, Resolution, Scope, World};

pub(crate) const RULES: &[&Rule] = &[&MISSING_EDIT_TARGET, &IDLE_FORGET, &IDLE_FILTER];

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
                    let weight = Weight { rule: &MISSING_EDIT_TARGET, when_absent: Severity::Error };
                    explainer.report(weight, categories, category, "ability category", at.place(key));
                    if let Some(found) = explainer.findings.iter_mut().next_back()
                        && found.severity == Severity::Error
                        && found.place.span == key
                    {
                        // The marked text is the ability's key, which a guess at the category must not replace.
                        found.aborting_load().fix = None;
                    }
                }
            }
            Event::Unreachable(at, obstacle) => report_unreachable(at, obstacle, &mut explainer.findings),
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
            Event::Missed { .. } | Event::Duplicate { .. } | Event::Clash { .. } | Event::Removed { .. } => {}
        }
    }
    check_removals(world, &mut explainer.findings);
    for campaign in world.unit.campaigns.iter().filter(|_| world.unit.has_core) {
        for (span, _) in campaign.excluded.iter().filter(|(_, path)| path.is_none()) {
            let message =
                format!("LSTEXCLUDE names {}, but there is no such file", Quoted(campaign.file.text(*span)));
            explainer.findings.add(&IDLE_FILTER, Place::new(&campaign.file.source, *span), message);
        }
    }
}

fn report_unreachable(at: LineRef, obstacle: Obstacle, findings: &mut Findings) {
    let Some(address) = at.line.head.address() else { return };
    let (key, place) = (Quoted(at.file.text(address.key)), at.place(address.key));
    match obstacle {
        Obstacle::Colon => findings
            .add(&MISSING_EDIT_TARGET, place, format!("PCGen cannot modify {key}, because it cuts the key off at the colon"))
            .with_help("give the object a `KEY` without a colon"),
        Obstacle::Inclusion => findings
            .add(&IDLE_FILTER, place, format!("PCGen skips this `.MOD` of {key}, as it does every ability's in a file that has an INCLUDE"))
            .with_help("move the line to a file that is listed without a filter"),
        Obstacle::KitPrefix => findings
            .add(&IDLE_FORGET, place, format!("PCGen cannot forget the kit {key}, because it takes `STARTPACK:` for part of the key"))
            .with_help("leave the kit out with `(EXCLUDE:…)` where its file is listed"),
    };
}

/// A book that is only required gets no findings, so what breaks it is reported on the line that took the key away.
fn check_removals<'a>(world: &'a World<'a>, findings: &mut Findings) {
    let mut removals = HashMap::default();
    for event in &world.events {
        if let Event::Removed { at, scope, key } = *event
            && at.file.is_asked
        {
            removals.insert((scope, AnyCase(at.file.text(key))), at.place(key));
        }
    }
    if removals.is_empty() {
        return;
    }
    for file in world.files.iter().filter(|file| !file.is_asked) {
        for (used, &resolution) in file.uses.iter().zip(world.resolutions(file)) {
            if resolution != Resolution::Missing || used.role != Role::Requires {
                continue;
            }
            let mut scope = world.scope_of(file, used);
            if scope.namespace == Namespace::ClassList {
                scope = Scope::of(Namespace::Object(FileKind::Class));
            }
            let name = file.text(used.span);
            let without_choice = name.rsplit_once('(').map_or(name, |(key, _)| key.trim_end());
            let is_kept =
                file.field_at(used.span.start).is_some_and(|(line, field)| world.keeps(line, field));
            for key in [name, without_choice] {
                if is_kept && let Some(place) = removals.remove(&(scope, AnyCase(key))) {
                    let book = Quoted(file.listed.campaign().map_or("", |campaign| &campaign.name));
                    let message = format!(
                        "this takes away the {} {}, which {book} still refers to",
                        scope.namespace.noun(),
                        Quoted(key)
                    );
                    findings
                        .add(&UNRESOLVED_REFERENCE, place, message)
                        .with_related(file.place(used.span), "used here");
                }
            }
        }
    }
}
