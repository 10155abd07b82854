//! Rules about what a PCC lists.

use std::sync::Arc;

use super::examples::{complete, listed};
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::load::{Campaign, Library, MAX_INCLUDE_DEPTH};
use crate::source::Span;

pub(crate) const RULES: &[&Rule] = &[
    &MISSING_FILE,
    &FILE_NAME_CASE,
    &REMOTE_FILE,
    &INCLUDE_CYCLE,
    &DEEP_INCLUDE,
    &UNLISTED_FILE,
    &UNMET_CAMPAIGN,
    &PULLED_IN,
    &NO_STOCK_DATA,
];

/// These say what was loaded, so they are kept even if their PCC is only context.
pub(crate) fn is_about_the_run(rule: &Rule) -> bool {
    *rule == PULLED_IN || *rule == NO_STOCK_DATA
}

pub(crate) static MISSING_FILE: Rule = Rule {
    name: "missing-file",
    severity: Severity::Error,
    summary: "A PCC lists a file that is not there.",
    why: "PCGen logs an error and goes on without it. Names of that kind are then not reported missing as well.",
    bad: complete!("EQUIPMENT:fen.lst\nSKILL:skills.lst\n", "Oar\tCSKILL:Rowing\n"),
    good: complete!("EQUIPMENT:.\\fen.lst\n", "Oar\n"),
};

pub(crate) static FILE_NAME_CASE: Rule = Rule {
    name: "file-name-case",
    severity: Severity::Error,
    summary: "A path differs from the file's name in letter case.",
    why: "It loads on Windows and fails on Linux. lorec reports it on every platform, and reads the file anyway.",
    bad: complete!("EQUIPMENT:Fen.lst\n", "Oar\n"),
    good: complete!("Oar\n"),
};

pub(crate) static REMOTE_FILE: Rule = Rule {
    name: "remote-file",
    severity: Severity::Warning,
    summary: "A PCC lists a URL.",
    why: "PCGen loads it only if the user has allowed that. lorec never fetches anything.",
    bad: complete!("EQUIPMENT:fen.lst\nSKILL:https://example.com/skills.lst\n", "Oar\n"),
    good: complete!("EQUIPMENT:fen.lst\nSOURCEWEB:https://example.com/\n", "Oar\n"),
};

static INCLUDE_CYCLE: Rule = Rule {
    name: "include-cycle",
    severity: Severity::Error,
    summary: "A PCC includes itself, directly or through others.",
    why: "Following the includes would never end. lorec reads each campaign once.",
    bad: complete!("EQUIPMENT:fen.lst\nPCC:fen.pcc\n", "Oar\n"),
    good: &[("fen.pcc", "PCC:reed.pcc\nPCC:reed.pcc\n"), ("reed.pcc", "RANK:1\n")],
};

static DEEP_INCLUDE: Rule = Rule {
    name: "deep-include",
    severity: Severity::Error,
    summary: "A chain of PCCs that include each other is longer than 64.",
    why: "That is lorec's limit, and it follows the chain no further.",
    bad: &[],
    good: &[],
};

pub(crate) fn check_includes(library: &mut Library, campaigns: &[Arc<Campaign>]) {
    let mut findings = Findings::default();
    for campaign in campaigns {
        let mut leads_back = foldhash::HashMap::default();
        let deepest =
            library.include_tree(campaign).into_iter().filter(|&(_, depth)| depth == MAX_INCLUDE_DEPTH);
        for (part, span) in
            deepest.flat_map(|(part, _)| includes(library, part).map(move |(_, span)| (part, span)))
        {
            let message = format!("includes are nested deeper than the limit of {MAX_INCLUDE_DEPTH}");
            findings.add(&DEEP_INCLUDE, Place::new(&part.file.source, span), message);
        }
        for (included, span) in includes(library, campaign) {
            let search = || library.with_includes(included).iter().any(|part| Arc::ptr_eq(part, campaign));
            if *leads_back.entry(Arc::as_ptr(included)).or_insert_with(search) {
                let message =
                    format!("including {} leads back to this file", Quoted(campaign.file.text(span)));
                findings.add(&INCLUDE_CYCLE, Place::new(&campaign.file.source, span), message);
            }
        }
    }
    library.findings.append(findings);
}

fn includes<'a>(
    library: &'a Library,
    campaign: &'a Campaign,
) -> impl Iterator<Item = (&'a Arc<Campaign>, Span)> {
    let entries = campaign.entries.iter().filter(|entry| entry.kind == FileKind::Campaign);
    entries.filter_map(|entry| Some((library.campaign(entry.path.as_deref()?)?, entry.span)))
}

pub(crate) static UNLISTED_FILE: Rule = Rule {
    name: "unlisted-file",
    severity: Severity::Warning,
    summary: "No PCC loads an LST file.",
    why: "PCGen never reads it. Only the tag that lists a file says what kind it is, so lorec cannot check its tags. \
          A file with only comments and SOURCE lines is a note.",
    bad: &[("fen.pcc", "#SKILL:fen.lst\n"), ("fen.lst", "Rowing\n")],
    good: listed!("SKILL", "Rowing\n"),
};

pub(crate) static UNMET_CAMPAIGN: Rule = Rule {
    name: "unmet-campaign",
    severity: Severity::Note,
    summary: "A campaign needs another that is not at hand.",
    why: "PCGen would not let it be selected. Names that the other might define are not reported missing. It is a \
          warning when the campaign was named, and a note in a folder.",
    bad: complete!("EQUIPMENT:fen.lst\nPRECAMPAIGN:1,Reed Tales\n", "Oar\tCSKILL:Rowing\n"),
    good: complete!("EQUIPMENT:fen.lst\n!PRECAMPAIGN:1,Reed Tales\n", "Oar\n"),
};

pub(crate) static PULLED_IN: Rule = Rule {
    name: "pulled-in",
    severity: Severity::Note,
    summary: "Other campaigns were loaded because a named one needs them.",
    why: "They come from `--pcgen-root`, to meet a PRECAMPAIGN or to supply the core rules. Nothing is reported about them.",
    bad: &[],
    good: &[],
};

pub(crate) static NO_STOCK_DATA: Rule = Rule {
    name: "missing-core-rules",
    severity: Severity::Note,
    summary: "The core rules of a campaign's game mode are not at hand.",
    why: "A campaign is rarely complete by itself. Without PCGen's own data, only names that are near misses of the \
          campaign's own are reported, as warnings.",
    bad: &[("fen.pcc", "GAMEMODE:35e\nEQUIPMENT:fen.lst\n"), ("fen.lst", "Oar\tCSKILL:Swim\n")],
    good: complete!("Oar\n"),
};
