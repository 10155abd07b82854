//! The names that PCGen itself gives a value in formulas.

use crate::formats::pcgen::ir::tags::shape::starts_in_any_case;

const TERMS: &[&str] = &[
    "ACCHECK",
    "ACHECK",
    "ALTPLUSTOTAL",
    "ARMORACCHECK",
    "ARMORACHECK",
    "ATWILL",
    "BAB",
    "BASECOST",
    "BASECR",
    "BASEHD",
    "BASESPELLSTAT",
    "BONUSLANG",
    "CASTERLEVEL",
    "CRITMULT",
    "DMGDICE",
    "DMGDIE",
    "ENCUMBERANCE",
    "EQACCHECK",
    "EQHANDS",
    "EQSPELLFAIL",
    "FAVCLASSLEVEL",
    "HANDS",
    "HD",
    "HEADPLUSTOTAL",
    "HP",
    "LEGS",
    "MAXCASTABLE",
    "MAXLEVEL",
    "MOVEBASE",
    "PLUSTOTAL",
    "PROFACCHECK",
    "RACEREACH",
    "RACESIZE",
    "RACIALHDSIZE",
    "RANGE",
    "REACH",
    "REACHMULT",
    "SCORE",
    "SHIELDACCHECK",
    "SHIELDACHECK",
    "SIZE",
    "SIZEMOD",
    "SPELLBASESTAT",
    "SPELLBASESTATSCORE",
    "SPELLLEVEL",
    "TL",
    "WT",
    // Character sheet tokens that print a number by themselves.
    "AGE",
    "ALTHP",
    "CR",
    "ECL",
    "EXP",
    "FEATPOINTS",
    "GOLD",
    "HEIGHT",
    "HITDICE",
    "INITIATIVEBONUS",
    "INITIATIVEMISC",
    "INITIATIVEMOD",
    "MAXCCSKILLLEVEL",
    "MAXDEX",
    "MAXSKILLLEVEL",
    "POOL",
    "SKILLPOINTS",
    "SPELLFAILURE",
    "SR",
    "TOTALLEVELS",
    "WEIGHT",
    // Replaced as text before a formula is read.
    "LIST",
    "TRUE",
    "FALSE",
];

pub(crate) fn terms() -> impl Iterator<Item = &'static str> {
    TERMS.iter().copied()
}

/// `is_stat` tells whether a key is that of a loaded stat.
pub(crate) fn is_term<'n>(name: &'n str, is_stat: impl Fn(&'n str) -> bool) -> bool {
    // A dot, a bracket or `=` makes a term with arguments or a character sheet token, which are too many to check.
    name.contains(['.', '[', '=', ':', ';'])
        || TERMS.iter().any(|term| term.eq_ignore_ascii_case(name))
        || name.starts_with("CL")
        || name.starts_with("BL")
        || ["MODEQUIP", "EQTYPE"].iter().any(|prefix| starts_in_any_case(name, prefix))
        || name.split_at_checked(3).is_some_and(|(stat, rest)| {
            (rest.is_empty() || starts_in_any_case(rest, "SCORE")) && is_stat(stat)
        })
}

/// Whether PCGen gives a character this term, spelt exactly so, in the usual game modes.
pub(crate) fn needs_character(name: &str) -> bool {
    let stat = name.trim_end_matches(".BASE").trim_end_matches("SCORE");
    ["STR", "DEX", "CON", "INT", "WIS", "CHA"].contains(&stat)
        || TERMS.contains(&name) && !["TRUE", "FALSE"].contains(&name)
        || name == "CL"
        || ["CL=", "BL=", "COUNT[", "SKILLRANK=", "SKILLTOTAL=", "MOVE["]
            .iter()
            .any(|prefix| name.starts_with(prefix))
}

/// The first words of the terms and sheet tokens that take arguments and give a number.
const TERM_OPENINGS: [&str; 22] = [
    "AC",
    "ARMOR",
    "ATTACK",
    "BONUS",
    "CHECK",
    "CLASS",
    "COUNT",
    "DR",
    "EQ",
    "EQTYPE",
    "FOLLOWER",
    "MAXLEVEL",
    "MOVE",
    "PC",
    "REACH",
    "SKILL",
    "SPELLLISTCAST",
    "STAT",
    "VAR",
    "WEAPON",
    "WEAPONH",
    "WEIGHT",
];

/// Whether PCGen would work this name out for a character, as opposed to taking it for a slip.
pub(crate) fn is_character_term(name: &str) -> bool {
    const ITEM_TERMS: [&str; 14] = [
        "ALTPLUSTOTAL",
        "BASECOST",
        "CRITMULT",
        "DMGDICE",
        "DMGDIE",
        "EQACCHECK",
        "EQHANDS",
        "EQSPELLFAIL",
        "HEADPLUSTOTAL",
        "LIST",
        "PLUSTOTAL",
        "RANGE",
        "REACHMULT",
        "WT",
    ];
    match name.split_once(['.', '[']) {
        Some((opening, _)) => TERM_OPENINGS.contains(&opening),
        None => TERMS.contains(&name) && !ITEM_TERMS.contains(&name) || name.starts_with("MODEQUIP"),
    }
}
