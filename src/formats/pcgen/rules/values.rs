//! Rules about one field.

use crate::diagnostic::{Rule, Severity};

pub(super) const RULES: &[&Rule] = &[
    &UNKNOWN_TAG,
    &MISPLACED_TAG,
    &BAD_VALUE,
    &SUSPECT_VALUE,
    &UNBALANCED_BRACKETS,
    &SHIFTED_BONUS,
    &DROPPED_TRAILER,
    &UNMEETABLE_COUNT,
    &FORMULA_SYNTAX,
    &UNKNOWN_FUNCTION,
    &MISSING_ARGUMENT,
    &DEPRECATED_SYNTAX,
];

pub(crate) static UNKNOWN_TAG: Rule = Rule {
    name: "unknown-tag",
    severity: Severity::Error,
    summary: "A field is not a known tag and a colon.",
    why: "PCGen drops the field. Tags are in capitals, and the `TYPE.x` of values is `TYPE:x` as a field.",
    bad: gear!("Oar\tCOTS:2\n"),
    good: gear!("Oar\tCOST:2\n"),
};

pub(crate) static MISPLACED_TAG: Rule = Rule {
    name: "misplaced-tag",
    severity: Severity::Error,
    summary: "A tag is not allowed on this kind of object.",
    why: "PCGen drops the field. The usual cause is a line in the wrong file, or a PCC that lists a file under the wrong tag.",
    bad: gear!("Oar\tLEGS:2\n"),
    good: gear!("Oar\tSLOTS:2\n"),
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

pub(crate) static UNBALANCED_BRACKETS: Rule = Rule {
    name: "unbalanced-brackets",
    severity: Severity::Error,
    summary: "A bracket has no partner.",
    why: "PCGen refuses the field, even when the bracket is in a description. In a BONUS it loses the rest of the line too.",
    bad: gear!("Oar\tDESC:Floats (mostly.\n"),
    good: gear!("Oar\tDESC:Floats (mostly).\n"),
};

pub(crate) static SHIFTED_BONUS: Rule = Rule {
    name: "shifted-bonus",
    severity: Severity::Warning,
    summary: "The parts of a BONUS are in the wrong places.",
    why: "The third part is always the formula. If the amount is missing or the tag is doubled, PCGen takes whatever stands there, and the bonus is 0.",
    bad: gear!("Oar\tBONUS:COMBAT|AC|TYPE=Shield\n"),
    good: gear!("Oar\tBONUS:COMBAT|AC|1|TYPE=Shield\n"),
};

pub(crate) static DROPPED_TRAILER: Rule = Rule {
    name: "dropped-trailer",
    severity: Severity::Warning,
    summary: "Something after a bonus's formula is neither a TYPE nor a prerequisite.",
    why: "PCGen drops it without a message, so the bonus is untyped, unconditional or only part of a formula.",
    bad: gear!("Oar\tBONUS:COMBAT|AC|1|TYPE:Shield\n"),
    good: gear!("Oar\tBONUS:COMBAT|AC|1|PRELEVEL:MIN=2|TYPE=Shield\n"),
};

pub(crate) static UNMEETABLE_COUNT: Rule = Rule {
    name: "unmeetable-count",
    severity: Severity::Warning,
    summary: "A prerequisite needs more matches than it has items.",
    why: "Nobody can ever meet it. Kinds of item that can match several times, such as a type, are not reported.",
    bad: gear!("Oar\tPRESKILL:2,Rowing=4\n"),
    good: gear!("Oar\tPRESKILL:2,TYPE=Craft=4\n"),
};

pub(crate) static FORMULA_SYNTAX: Rule = Rule {
    name: "formula-syntax",
    severity: Severity::Warning,
    summary: "A formula cannot be parsed.",
    why: "PCGen never checks these formulas. When one fails, it falls back to a reader that works from left to right, \
          has no functions, and takes anything that it does not know as 0.",
    bad: gear!("Oar\tBONUS:COMBAT|AC|TL/2+\n"),
    good: gear!("Oar\tBONUS:COMBAT|AC|TL/2+COUNT[CLASSES]\n"),
};

pub(crate) static UNKNOWN_FUNCTION: Rule = Rule {
    name: "unknown-function",
    severity: Severity::Warning,
    summary: "A formula calls a function that does not exist, or with the wrong number of arguments.",
    why: "The whole formula then goes to the fallback reader, and is usually 0. A bonus is put in capitals first, \
          so functions such as `abs` and `round`, which exist only in lower case, cannot work in one.",
    bad: gear!("Oar\tBONUS:COMBAT|AC|flor(TL/2)\n"),
    good: gear!("Oar\tBONUS:COMBAT|AC|Floor(TL/2)\n"),
};

pub(crate) static MISSING_ARGUMENT: Rule = Rule {
    name: "missing-argument",
    severity: Severity::Warning,
    summary: "A description uses `%n` but has no nth argument.",
    why: "The number prints as nothing. A percent sign before a digit is written `%%`.",
    bad: gear!("Oar\tDESC:Rows %1 miles in %2 hours.|TL\n"),
    good: gear!("Oar\tDESC:Rows %1 miles at 50%% speed.|TL\n"),
};

pub(crate) static DEPRECATED_SYNTAX: Rule = Rule {
    name: "deprecated-syntax",
    severity: Severity::Warning,
    summary: "A tag or a form is deprecated.",
    why: "It still loads, but PCGen removes such forms after a few releases. The message gives the replacement.",
    bad: gear!("Oar\tVFEAT:Rowing\n"),
    good: gear!("Oar\tABILITY:FEAT|VIRTUAL|Rowing\n"),
};
