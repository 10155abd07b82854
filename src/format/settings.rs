//! The rules about lorec's own settings.

use crate::diagnostic::{Rule, Severity};

pub(crate) const RULES: &[&Rule] = &[&INVALID_CONFIG, &UNUSED_SUPPRESSION];

pub(crate) static INVALID_CONFIG: Rule = Rule {
    name: "invalid-config",
    severity: Severity::Error,
    summary: "A `lorec.toml` has an unknown key, an unknown rule or a wrong value.",
    why: "A misspelt setting would otherwise do nothing. If it is the file that applies to all the inputs, the \
          command does not run.",
    bad: &[("lorec.toml", "ignores = [\"dice-syntax\"]\n"), ("a.dice", "3d6\n")],
    good: &[("lorec.toml", "ignore = [\"dice-syntax\"]\n"), ("a.dice", "3d\n")],
};

pub(crate) static UNUSED_SUPPRESSION: Rule = Rule {
    name: "unused-suppression",
    severity: Severity::Warning,
    summary: "A `lorec: ignore` comment hides nothing, or names no rule.",
    why: "It would hide the next real mistake there. `ignore[rule]` covers the next line that is not a comment, and \
          `ignore-file[rule]` the whole file.",
    bad: &[("a.dice", "# lorec: ignore[dice-syntax]\n3d6\n")],
    good: &[("a.dice", "# lorec: ignore[dice-syntax]\n3d6+\n")],
};
