//! Edits that mend a finding.

use schemars::JsonSchema;
use serde::Serialize;

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Safety {
    /// The text has one possible reading.
    Safe,
    /// A guess at what was meant.
    Unsafe,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub span: Span,
    pub text: String,
}

/// Edits to the file that the finding is in. They are made together or not at all.
#[derive(Clone, Debug)]
pub(crate) struct Fix {
    pub safety: Safety,
    /// In order, and not overlapping.
    pub edits: Vec<Edit>,
}

impl Fix {
    pub fn safe(edits: impl IntoIterator<Item = (Span, String)>) -> Self {
        Self {
            safety: Safety::Safe,
            edits: edits.into_iter().map(|(span, text)| Edit { span, text }).collect(),
        }
    }

    pub fn guess(edits: impl IntoIterator<Item = (Span, String)>) -> Self {
        Self { safety: Safety::Unsafe, ..Self::safe(edits) }
    }
}
