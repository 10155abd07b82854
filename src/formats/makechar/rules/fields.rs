//! Rules about which field holds what, and the separators between them.

use crate::diagnostic::{Rule, Severity};

pub(super) const RULES: &[&Rule] = &[
    &MISSING_FIELD,
    &SURPLUS_FIELD,
    &MISPLACED_VALUE,
    &WRONG_SEPARATOR,
    &MISSING_COMMA,
    &DANGLING_ALTERNATIVE,
    &COMMA_IN_NAME,
    &MISSING_LEVEL_LIMIT,
];

pub(crate) static MISSING_FIELD: Rule = Rule {
    name: "missing-field",
    severity: Severity::Warning,
    summary: "An entry lacks a field that its type needs.",
    why: "A trait or package without a cost is free, and a modifier without an effect does nothing. It is an \
          error to leave out a name or a difficulty, or the `;` of an empty description, which shifts every \
          field after it.",
    bad: data!("type equipment\n Clogs; 4, 1\n"),
    good: data!("type equipment\n Clogs; ; 4, 1\n"),
};

pub(crate) static SURPLUS_FIELD: Rule = Rule {
    name: "surplus-field",
    severity: Severity::Warning,
    summary: "An entry has more fields than its type.",
    why: "MakeChar ignores them, so the usual cause is one `;` too many before a value that was meant to \
          count. Surplus fields that are empty are common and harmless.",
    bad: data!("type bonus\n Luck Bonus; 5/0\n"),
    good: data!("type bonus\n Luck Bonus; ; ;\n"),
};

pub(crate) static MISPLACED_VALUE: Rule = Rule {
    name: "misplaced-value",
    severity: Severity::Error,
    summary: "A value stands in the wrong field.",
    why: "Fields have their meaning by position, so one `;` too few or too many turns an effect into a level \
          limit, or a default into a prerequisite that nobody can meet.",
    bad: data!("type skill\n Digging; P/E; ; DX-4\n"),
    good: data!("type skill\n Digging; P/E; DX-4; DX@9\n"),
};

pub(crate) static WRONG_SEPARATOR: Rule = Rule {
    name: "wrong-separator",
    severity: Severity::Error,
    summary: "`:` or `,` is typed for `;`, or `;` for `,`.",
    why: "Two fields run together, or a weight lands in the skill field, and MakeChar loses the second value. \
          lorec reads the fields as they were meant.",
    bad: data!("type skill\n Rowing; P/E: DX-4\n"),
    good: data!("type skill\n Rowing: Barge; P/E; DX-4\n"),
};

pub(crate) static MISSING_COMMA: Rule = Rule {
    name: "missing-comma",
    severity: Severity::Error,
    summary: "Two items of a list have no comma between them.",
    why: "MakeChar reads them as one unknown name, so neither counts.",
    bad: data!("type skill\n Rowing; P/E; DX-4 ST-3\n"),
    good: data!("type skill\n Rowing; P/E; DX-4, ST-3\n"),
};

pub(crate) static DANGLING_ALTERNATIVE: Rule = Rule {
    name: "dangling-alternative",
    severity: Severity::Error,
    summary: "A `,|` has no prerequisites on one side.",
    why: "Either an alternative was lost, or the empty one lets anybody qualify.",
    bad: data!("type skill\n Rowing; P/E; ; ST@11,|\n"),
    good: data!("type skill\n Rowing; P/E; ; ST@11,| HT@12,\n"),
};

pub(crate) static COMMA_IN_NAME: Rule = Rule {
    name: "comma-in-name",
    severity: Severity::Warning,
    summary: "A name holds a comma.",
    why: "Commas separate the names in a list, and there is no quoting. The manual warns that a name cannot \
          safely hold one.",
    bad: data!("type skill\n Ploughing, Deep; P/A; DX-5\n"),
    good: data!("type skill\n category Fields, Woods\n  Ploughing: Deep; P/A; DX-5\n"),
};

pub(crate) static MISSING_LEVEL_LIMIT: Rule = Rule {
    name: "missing-level-limit",
    severity: Severity::Warning,
    summary: "A trait has a cost per level but no level limit.",
    why: "An empty third field means one level, so the cost of further levels is never used.",
    bad: data!("type advantage\n Hoard; 2/2\n"),
    good: data!("type advantage\n Hoard; 2/2; 10 levels\n"),
};
