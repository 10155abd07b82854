//! The rules that the checks of many tags share.

use super::examples::gear;
use crate::diagnostic::{Rule, Severity};

pub(crate) const RULES: &[&Rule] = &[&UNKNOWN_TAG, &BAD_VALUE, &SUSPECT_VALUE];

pub(crate) static UNKNOWN_TAG: Rule = Rule {
    name: "unknown-tag",
    severity: Severity::Error,
    summary: "A field is not a known tag and a colon.",
    why: "PCGen drops the field. Tags are in capitals, and the `TYPE.x` of values is `TYPE:x` as a field.",
    bad: gear!("Oar\tCOTS:2\n"),
    good: gear!("Oar\tCOST:2\n"),
};

pub(crate) static BAD_VALUE: Rule = Rule {
    name: "bad-value",
    severity: Severity::Error,
    summary: "A value is not what its tag takes.",
    why: "PCGen drops the field, and for some faults the rest of the line. `lorec explain --tags` has each tag's syntax.",
    bad: gear!("Oar\tCOST:1,200\n"),
    good: gear!("Oar\tCOST:1200.5\n"),
};

pub(crate) static SUSPECT_VALUE: Rule = Rule {
    name: "suspect-value",
    severity: Severity::Warning,
    summary: "PCGen accepts a value that cannot work.",
    why: "It checks many values only in part, such as a bonus's target or the number in some prerequisites. The tag then does nothing.",
    bad: gear!("Oar\tBONUS:WEAPON|DAMGE|1\n"),
    good: gear!("Oar\tBONUS:WEAPON|DAMAGE|1\n"),
};
