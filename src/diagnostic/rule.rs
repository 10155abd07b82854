use super::Severity;

/// Files to check together, each a name and its text. Where a file is too long to show, the name is
/// `corpus/FOLDER/FILE, from line N` or `from byte N`, and the text overwrites that part of the example.
pub(crate) type Example = &'static [(&'static str, &'static str)];

/// Everything about a rule except the check itself. It feeds `lorec explain` and the rule reference.
#[derive(Debug)]
pub(crate) struct Rule {
    /// Names the fault. Permanent, because scripts and configuration use it.
    pub name: &'static str,
    /// The usual severity. `why` tells of any exception.
    pub severity: Severity,
    pub summary: &'static str,
    pub why: &'static str,
    /// Gives this rule's diagnostic and no other. Empty if no text can show the fault.
    pub bad: Example,
    /// A near miss that gives no diagnostic.
    pub good: Example,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
