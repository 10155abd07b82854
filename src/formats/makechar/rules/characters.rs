//! The rules about character files. The evaluator applies them.

use crate::diagnostic::{Rule, Severity};

pub(super) const RULES: &[&Rule] =
    &[&CHARACTER_SYNTAX, &UNKNOWN_CHOICE, &ILLEGAL_CHOICE, &UNMET_PREREQUISITE, &OVER_BUDGET, &BROKEN_CHOICE];

/// An example of a character, with a data file for its genre.
macro_rules! character {
    ($text:literal) => {
        character!($text, "category Boats\n Rowing; P/A\n Racing; P/H; ; Rowing@12\ntype advantage\n category Body\n Grit; 5/5; 2 levels\n")
    };
    ($text:literal, $data:literal) => {
        &[
            ("GUILD.DTA", data!(@text "type skill\n ", $data)),
            ("hero.toml", concat!("genre = \"GUILD.DTA\"\n", $text)),
        ]
    };
}

pub(crate) static CHARACTER_SYNTAX: Rule = Rule {
    name: "character-syntax",
    severity: Severity::Error,
    summary: "A character file is not valid TOML, has an unknown key, or names no genre that can be loaded.",
    why: "No sheet can be worked out from it.",
    bad: character!("skill = [\"Rowing\"]\n"),
    good: character!("skills = [\"Rowing\"]\n"),
};

pub(crate) static UNKNOWN_CHOICE: Rule = Rule {
    name: "unknown-choice",
    severity: Severity::Error,
    summary: "A character lists something that the genre does not offer there.",
    why: "Names are case-sensitive, and a modifier must come from a group that its entry offers. The sheet leaves it out.",
    bad: character!("skills = [\"Rowwing\"]\n"),
    good: character!("skills = [\"Rowing\"]\n"),
};

pub(crate) static ILLEGAL_CHOICE: Rule = Rule {
    name: "illegal-choice",
    severity: Severity::Error,
    summary: "A character has something at a level, or in a way, that the genre does not allow.",
    why: "This covers levels past the limit, a skill listed twice, a maneuver without its default, and skills whose \
          prices are unknown. A missing specialty is a warning.",
    bad: character!("traits = [{ name = \"Grit\", level = 3 }]\n"),
    good: character!("traits = [{ name = \"Grit\", level = 2 }]\n"),
};

pub(crate) static UNMET_PREREQUISITE: Rule = Rule {
    name: "unmet-prerequisite",
    severity: Severity::Error,
    summary: "A character has learnt a skill or spell without its prerequisites.",
    why: "A default does not meet a prerequisite, and a spell does not count towards its own.",
    bad: character!("skills = [{ name = \"Rowing\", level = 11 }, { name = \"Racing\", points = 1 }]\n"),
    good: character!("skills = [{ name = \"Rowing\", level = 12 }, { name = \"Racing\", points = 1 }]\n"),
};

pub(crate) static OVER_BUDGET: Rule = Rule {
    name: "over-budget",
    severity: Severity::Error,
    summary: "A character costs more points or dollars than its file allows.",
    why: "Leave out `points` or `dollars` for no limit. Carrying more than the extra heavy limit is a warning.",
    bad: character!("points = 4\ntraits = [\"Grit\"]\n"),
    good: character!("points = 5\ntraits = [\"Grit\"]\n"),
};

pub(crate) static BROKEN_CHOICE: Rule = Rule {
    name: "broken-choice",
    severity: Severity::Warning,
    summary: "A character has something whose own entry has a mistake.",
    why: "The sheet leaves out the part that could not be read. Check the genre to see the mistake.",
    bad: character!("skills = [\"Diving\"]\n", "category Boats\n Diving; P/A; Swimming-2\n"),
    good: character!("skills = [\"Diving\"]\n", "category Boats\n Diving; P/A; HT-2\n"),
};
