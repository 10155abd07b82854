//! What differs between PCGen's releases: forms that it has removed, and tags that an older one lacks.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::data_set::INCOMPLETE_RULES;
use super::values::{BAD_VALUE, UNKNOWN_TAG};
use crate::diagnostic::{Diagnostic, Findings, Fix, Place, Rule, Safety, Severity};
use crate::formats::pcgen::ir::kind::Context;
use crate::formats::pcgen::ir::release::Release;
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::ir::tags::removed::{Removal, rewritten};
use crate::formats::pcgen::ir::{Field, File, Head, Line};
use crate::formats::pcgen::link::{AnyCase, World};
use crate::formats::pcgen::lower::MISPLACED_TAG;
use crate::formats::pcgen::lower::modernise::DEPRECATED_SYNTAX;

pub(crate) const RULES: &[&Rule] = &[&NEWER_TAG];

static NEWER_TAG: Rule = Rule {
    name: "newer-tag",
    severity: Severity::Error,
    summary: "A tag is newer than the version of PCGen that the data is for.",
    why: "That version drops the field. `--pcgen-version` names it, as does `version` under `[pcgen]` in `lorec.toml`.",
    bad: &[
        ("lorec.toml", "[pcgen]\nversion = \"6.06\"\n"),
        ("fen.pcc", "EQUIPMENT:fen.lst\n"),
        ("fen.lst", "Oar\tGROUP:Boating\n"),
    ],
    good: &[
        ("lorec.toml", "[pcgen]\nversion = \"6.08\"\n"),
        ("fen.pcc", "EQUIPMENT:fen.lst\n"),
        ("fen.lst", "Oar\tGROUP:Boating\n"),
    ],
};

/// `files` are those that the findings are about.
pub(crate) fn apply(target: Release, worlds: &[World], files: &[Arc<File>], findings: &mut Findings) {
    let by_path: HashMap<&Path, &File> =
        files.iter().map(|file| (file.source.path.as_path(), &**file)).collect();
    let mut starts = None;
    for found in findings.iter_mut() {
        let is_refusal = [&UNKNOWN_TAG, &BAD_VALUE, &MISPLACED_TAG].contains(&found.rule);
        if !is_refusal && *found.rule != DEPRECATED_SYNTAX {
            continue;
        }
        let Some(file) = by_path.get(found.place.source.path.as_path()) else { continue };
        // A missing part is reported just past its field.
        let start = found.place.span.start;
        let Some((line, field)) = file.field_at(start).or_else(|| file.field_at(start.checked_sub(1)?))
        else {
            continue;
        };
        if is_refusal && field.tag.is_none() {
            explain_removal(target, file, field, found);
        } else if !is_refusal && field.is(TagId::DEFINE) {
            offer_bonus(file, line, field, starts.get_or_insert_with(|| starting_values(worlds)), found);
        }
    }
    if target < Release::V6_09 {
        // What a whole game needs has changed from release to release, and is known only for the latest.
        findings.retain(|found| *found.rule != INCOMPLETE_RULES);
        for file in files {
            check_newer_tags(target, file, findings);
        }
    }
}

/// The finding keeps its rule and its place, so that baselines and suppression comments still cover it.
fn explain_removal(target: Release, file: &File, field: &Field, found: &mut Diagnostic) {
    let written = file.text(field.span);
    let Some(removal) = Removal::of(written, field.context) else { return };
    let (name, Removal { release, advice, .. }) = (removal.name(), removal);
    (found.label, found.note, found.help) = (None, None, None);
    if target < *release {
        found.rule = &DEPRECATED_SYNTAX;
        found.message = format!("PCGen {target} takes this, but {release} removed {name}; {advice}").into();
        found
            .with_severity(Severity::Warning)
            .with_note("lorec does not check its value, or count it in any total");
    } else {
        found.message = format!("PCGen {release} removed {name}; {advice}").into();
    }
    found.fix = None;
    if let Some(new) = rewritten(written, field.context) {
        found.with_fix(field.span, new.text).guessing_if(new.is_guess);
    }
}

fn definition<'f>(file: &'f File, field: &Field) -> Option<(&'f str, &'f str)> {
    file.text(field.value()).split_once('|').filter(|&(_, start)| start != "0")
}

/// How many `DEFINE`s give each variable a value other than 0.
fn starting_values<'w>(worlds: &'w [World]) -> HashMap<AnyCase<'w>, usize> {
    let mut counts = HashMap::default();
    for file in worlds.iter().flat_map(|world| world.files) {
        for (name, _) in file.fields_tagged(TagId::DEFINE).filter_map(|field| definition(file, field)) {
            *counts.entry(AnyCase(name)).or_default() += 1;
        }
    }
    counts
}

/// A variable starts at its highest `DEFINE`. Bonuses add up instead, count once for each choice of their owner, and
/// lose their fractions, so the two are sure to agree only for a lone whole number.
fn offer_bonus(
    file: &File,
    line: &Line,
    field: &Field,
    starts: &HashMap<AnyCase, usize>,
    found: &mut Diagnostic,
) {
    let Some((name, start)) = definition(file, field) else { return };
    let is_alone = starts.get(&AnyCase(name)).is_none_or(|&count| count == 1);
    let counts_once = match line.head {
        Head::Definition(_) => file.value_of(line, TagId::CHOOSE).is_none(),
        Head::Level(level) => level.repeat.is_none(),
        _ => false,
    };
    // Of bonuses with one type, only the highest counts.
    let bonus_type = if is_alone && counts_once { "" } else { "|TYPE=Start" };
    let mut fix =
        Fix::guess([(field.span, format!("DEFINE:{name}|0\tBONUS:VAR|{name}|{start}{bonus_type}"))]);
    if is_alone && counts_once && start.parse::<u32>().is_ok() {
        fix.safety = Safety::Safe;
    }
    found.fixed_by(fix);
}

fn check_newer_tags(target: Release, file: &File, findings: &mut Findings) {
    for field in &file.fields {
        let Some((name, release)) = first_release(file, field).filter(|&(_, release)| release > target)
        else {
            continue;
        };
        let message = format!("PCGen {target} does not take `{name}` here; it came with {release}");
        findings.add(&NEWER_TAG, Place::new(&file.source, field.name()), message);
    }
}

/// `None` for a tag that 6.06 already has.
fn first_release(file: &File, field: &Field) -> Option<(&'static str, Release)> {
    use TagId::*;
    const MINIMUM_POINTS: &str = "BONUS:MINCLASSSKILLPOINTS";
    let tag = field.tag?;
    let release = match (tag, field.context) {
        (
            ALIGNMENTFEATURE | ALIGNMENTINPUT | BASESIZE | COSTMULTIPLIER | DOMAINFEATURE | PCSIZE
            | WEAPONHANDS | WEIGHTMULTIPLIER | WIELDCAT,
            Context::CodeControl,
        ) => Release::V6_09,
        (_, Context::CodeControl) | (SIZE, Context::Campaign) => Release::V6_08,
        (FACE, context) if !matches!(context, Context::Race | Context::Template) => Release::V6_09,
        (BONUS, _) if file.text(field.span).starts_with(MINIMUM_POINTS) => {
            return Some((MINIMUM_POINTS, Release::V6_08));
        }
        (
            ALLOW | CHANNEL | DATATABLE | DEFAULTVARIABLEVALUE | DYNAMIC | DYNAMICSCOPE | FUNCTION | GLOBAL
            | GLOBALMODIFIER | GRANT | GROUP | INFO | INFOVARS | LOCAL | MODIFY | MODIFYOTHER | PART
            | VARIABLE,
            _,
        ) => Release::V6_08,
        _ => return None,
    };
    Some((tag.name(), release))
}
