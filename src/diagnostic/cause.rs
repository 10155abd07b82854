//! What several findings have in common, so that a person can be shown one of them.

use std::hash::{Hash, Hasher};
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    /// A name that nothing defines, whichever rules its uses fall under. `within` tells apart the sets of names of one kind.
    Name { kind: &'static str, within: Vec<Caseless>, name: Caseless },
    /// The same faulty text under the same tag.
    Form { tag: String, text: String },
    /// A habit of one file.
    File(PathBuf),
    /// One misunderstanding, applied to many names in a file. The text tells it from the others.
    Habit(PathBuf, String),
    /// The files of one folder.
    Folder(PathBuf),
    /// One file repeats much of another, or of itself.
    Overlap(PathBuf, PathBuf),
    /// Text in this file that is not data at all. It joins the findings of different rules.
    Prose(PathBuf),
}

/// Text that is compared without regard to ASCII letter case.
#[derive(Clone, Debug)]
pub(crate) struct Caseless(pub String);

impl PartialEq for Caseless {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl Eq for Caseless {}

impl Hash for Caseless {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.to_ascii_lowercase().hash(hasher);
    }
}
