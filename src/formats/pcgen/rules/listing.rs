//! Rules about a PCC that need the other campaigns, or what they load.

use foldhash::{HashMap, HashSet};

use super::examples::whole;
use super::references::UNRESOLVED_REFERENCE;
use super::values::BAD_VALUE;
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity, suggest};
use crate::formats::pcgen::ir::Head;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::ir::prerequisite::{Prerequisite, Subject};
use crate::formats::pcgen::ir::tags::TagId;
use crate::formats::pcgen::link::{AnyCase, LinkedFile, Resolution, Scope, World};
use crate::formats::pcgen::load::{Campaign, Entry, Library, Unit};
use crate::formats::pcgen::lower::modernise::DEPRECATED_SYNTAX;

pub(crate) const RULES: &[&Rule] = &[&UNKNOWN_CAMPAIGN, &LOADED_TWICE];

static UNKNOWN_CAMPAIGN: Rule = Rule {
    name: "unknown-campaign",
    severity: Severity::Error,
    summary: "The PRECAMPAIGN of a listed file names a campaign that is not installed.",
    why: "PCGen logs an error on every load. A campaign is named by its KEY if it has one, and else by its name.",
    bad: whole!("SKILL", "Rowing\n", "|PRECAMPAIGN:1,Fen Tails"),
    good: whole!("SKILL", "Rowing\n", "|PRECAMPAIGN:1,Fen Tales"),
};

static LOADED_TWICE: Rule = Rule {
    name: "loaded-twice",
    severity: Severity::Warning,
    summary: "Two PCCs list a file that modifies objects.",
    why: "PCGen loads the file once for each, and so applies every `.MOD` twice. A PCC that both include is loaded once.",
    bad: &[
        ("fen.pcc", "EQUIPMENT:fen.lst\nPCC:reed.pcc\n"),
        ("reed.pcc", "EQUIPMENT:fen.lst\n"),
        ("fen.lst", "Oar\nOar.MOD\tBONUS:COMBAT|AC|1\n"),
    ],
    good: &[
        ("fen.pcc", "PCC:reed.pcc\nPCC:reed.pcc\n"),
        ("reed.pcc", "EQUIPMENT:fen.lst\n"),
        ("fen.lst", "Oar\nOar.MOD\tBONUS:COMBAT|AC|1\n"),
    ],
};

pub(super) fn check(world: &World, findings: &mut Findings) {
    for campaign in world.unit.parts.iter().filter(|part| world.unit.asked.contains(part.path())) {
        for test in
            campaign.requirements.iter().chain(campaign.entries.iter().flat_map(|entry| &entry.conditions))
        {
            check_needs_no_character(campaign, test, findings);
        }
        for entry in &campaign.entries {
            check_filter(campaign, entry, findings);
        }
    }
    if !world.unit.is_union {
        check_repeated_files(world, findings);
        for file in world.files.iter().filter(|file| file.is_asked && file.kind == FileKind::Campaign) {
            check_forward_references(world, file, findings);
        }
    }
}

fn check_needs_no_character(campaign: &Campaign, test: &Prerequisite, findings: &mut Findings) {
    test.visit(&mut |test| {
        if !matches!(test.tag, TagId::PRECAMPAIGN | TagId::PRERULE | TagId::PREMULT) {
            let message =
                format!("`{}` tests a character, and there is none while campaigns load", test.tag.name());
            findings
                .add(&BAD_VALUE, Place::new(&campaign.file.source, test.span), message)
                .with_help("a PCC can have only `PRECAMPAIGN` and `PRERULE`");
        }
    });
}

fn check_filter(campaign: &Campaign, entry: &Entry, findings: &mut Findings) {
    let Some(filter) = &entry.filter else { return };
    let Some((_, bare)) = filter.keys.iter().find(|(category, _)| category.is_empty()) else { return };
    let place = Place::new(&campaign.file.source, entry.span);
    let help = format!("write {}", Quoted(&format!("CATEGORY=FEAT,{bare}")));
    if filter.keys.iter().any(|(category, _)| !category.is_empty()) {
        let message = format!("the filter gives some keys a category, but not {}", Quoted(bare));
        findings.add(&BAD_VALUE, place, message).with_help(help);
    } else if entry.kind.of_objects() == FileKind::Ability {
        let message = format!("the filter names the ability {} without its category", Quoted(bare));
        findings.add(&DEPRECATED_SYNTAX, place, message).with_severity(Severity::Warning).with_help(help);
    }
}

fn check_repeated_files(world: &World, findings: &mut Findings) {
    let mut listers = HashMap::default();
    for file in world.files {
        let Some((campaign, entry)) = file.listed.campaign().zip(file.listed.entry()) else { continue };
        let place = Place::new(&campaign.file.source, entry.span);
        if let Some(earlier) = listers.insert((&file.listed.path, file.kind, &entry.filter), place.clone())
            && file.lines.iter().any(|line| matches!(line.head, Head::Mod(_)))
        {
            let (shown, other) =
                if world.unit.asked.contains(campaign.path()) { (place, earlier) } else { (earlier, place) };
            let message = format!(
                "another PCC lists {} too, so each `.MOD` in it is applied twice",
                Quoted(file.source.file_name())
            );
            findings.add(&LOADED_TWICE, shown, message).with_related(other, "listed here");
        }
    }
}

/// The FORWARDREF of a PCC that is only included excuses nothing, and is itself a reference.
fn check_forward_references(world: &World, file: &LinkedFile, findings: &mut Findings) {
    if world.unit.campaigns.iter().any(|selected| selected.path() == file.source.path) {
        return;
    }
    for used in file.uses.iter().filter(|used| used.namespace == Namespace::Forward) {
        let (within, name) = (file.text(used.within), file.text(used.span));
        let kind = FileKind::ALL
            .iter()
            .find(|kind| kind.holds_objects() && kind.scope_word().eq_ignore_ascii_case(within));
        let mut scopes = vec![world.scope(FileKind::Ability, within)];
        match (kind, within) {
            (Some(&kind), _) => scopes.push(world.scope(kind, "")),
            (None, "CLASSSPELLLIST" | "CLASSSKILLLIST") => scopes.push(Scope::of(Namespace::ClassList)),
            (None, "DOMAINSPELLLIST") => scopes.push(world.scope(FileKind::Domain, "")),
            (None, _) => {}
        }
        let is_missing = |scope: &Scope| {
            world.resolve_in(*scope, name, Role::Requires) == Resolution::Missing
                && !world.unit.may_lack(scope.namespace, &file.source.path)
        };
        if scopes.iter().all(is_missing) {
            let message = format!(
                "{} does not exist, and the `FORWARDREF` of an included PCC does not excuse it",
                Quoted(name)
            );
            findings
                .add(&UNRESOLVED_REFERENCE, file.place(used.span), message)
                .with_help("repeat the `FORWARDREF` in the PCC that is selected");
        }
    }
}

/// Only with PCGen's own data at hand is it known which campaigns there are.
pub(crate) fn check_conditions(unit: &Unit, library: &mut Library, findings: &mut Findings) {
    let mut named = Vec::new();
    for campaign in unit.parts.iter().filter(|part| unit.asked.contains(part.path())) {
        let entries = campaign.entries.iter().filter(|entry| entry.kind != FileKind::Campaign);
        for condition in entries.flat_map(|entry| &entry.conditions) {
            condition.visit(&mut |test| {
                for item in test.items() {
                    let subject = match item.subject() {
                        Subject::Without { item } => item,
                        subject => subject,
                    };
                    if let Subject::Campaign(wanted) = subject
                        && !wanted.meaning.is_book_type
                    {
                        named.push((&*wanted.meaning.value, Place::new(&campaign.file.source, test.span)));
                    }
                }
            });
        }
    }
    if named.is_empty() || !unit.has_core || unit.mode.is_none() {
        return;
    }
    let installed = [library.catalog(), unit.parts.clone()].concat();
    let keys: HashSet<AnyCase> = installed.iter().map(|campaign| AnyCase(&campaign.key)).collect();
    let mut advice_for = HashMap::default();
    for (name, place) in named.into_iter().filter(|(name, _)| !keys.contains(&AnyCase(name))) {
        let advice = advice_for.entry(name).or_insert_with(|| {
            if let Some(campaign) = installed.iter().find(|campaign| campaign.name.eq_ignore_ascii_case(name))
            {
                return format!("; that is its name, and its key is {}", Quoted(&campaign.key));
            }
            let migrations = unit.mode.iter().flat_map(|mode| &mode.migrations);
            let mut renamings =
                migrations.filter(|own| own.kind == TagId::SOURCE && keys.contains(&AnyCase(&own.new_key)));
            if let Some(renaming) = renamings.find(|own| own.old_key.eq_ignore_ascii_case(name)) {
                return format!(
                    "; the game mode's `migration.lst` renames it to {}",
                    Quoted(&renaming.new_key)
                );
            }
            let near = suggest::closest(name, installed.iter().map(|campaign| campaign.key.as_str()));
            near.map(|near| format!("; did you mean {}?", Quoted(near))).unwrap_or_default()
        });
        findings.add(&UNKNOWN_CAMPAIGN, place, format!("no campaign has the key {}{advice}", Quoted(name)));
    }
}
