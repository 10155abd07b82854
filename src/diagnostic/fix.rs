//! Edits that mend a finding.

use schemars::JsonSchema;
use serde::Serialize;

use crate::source::{Encoding, Span};

/// How sure a fix is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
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
    /// Saves the file in this encoding, without a byte-order mark.
    pub encoding: Option<Encoding>,
}

impl Fix {
    pub fn safe(edits: impl IntoIterator<Item = (Span, String)>) -> Self {
        let edits = edits.into_iter().map(|(span, text)| Edit { span, text }).collect();
        Self { safety: Safety::Safe, edits, encoding: None }
    }

    pub fn guess(edits: impl IntoIterator<Item = (Span, String)>) -> Self {
        Self { safety: Safety::Unsafe, ..Self::safe(edits) }
    }

    /// A guess, because the encoding that the file was read in is one.
    pub fn saving_as(encoding: Encoding) -> Self {
        Self { encoding: Some(encoding), ..Self::guess([]) }
    }
}

/// `edits` are in order, and do not overlap.
pub(crate) fn edited<'e>(text: &str, edits: impl IntoIterator<Item = &'e Edit>) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result.extend([Span::new(copied, edit.span.start).of(text), &edit.text]);
        copied = edit.span.end;
    }
    result + Span::new(copied, text.len() as u32).of(text)
}
