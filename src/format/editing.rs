//! What a format tells an editor. Nothing here knows the protocol.

use std::path::Path;

use crate::source::{Span, Workspace};

/// The names are those of the protocol's semantic tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Class {
    Comment,
    Keyword,
    Number,
    String,
    /// The name in a definition.
    Type,
    /// A name that refers to one.
    Variable,
    /// A tag or a key.
    Property,
}

/// Something that a file defines, for its outline.
#[derive(Debug)]
pub(crate) struct Heading {
    pub kind: &'static str,
    pub name: String,
    pub name_span: Span,
    pub extent: Span,
}

#[derive(Debug, Default)]
pub(crate) struct Notes {
    /// Only what touches this is needed. If it is empty, it is the place to explain.
    pub within: Span,
    pub tokens: Vec<(Span, Class)>,
    /// Each stands before its offset.
    pub hints: Vec<(u32, String)>,
    pub explanations: Vec<(Span, String)>,
    pub outline: Vec<Heading>,
}

impl Notes {
    pub fn wants(&self, span: Span) -> bool {
        span.start <= self.within.end && self.within.start <= span.end
    }

    pub fn mark(&mut self, span: Span, class: Class) {
        if !span.is_empty() {
            self.tokens.push((span, class));
        }
    }

    pub fn hint(&mut self, offset: u32, text: impl Into<String>) {
        self.hints.push((offset, text.into()));
    }

    pub fn explain(&mut self, span: Span, text: impl FnOnce() -> Option<String>) {
        if self.within.is_empty()
            && self.wants(span)
            && let Some(text) = text()
        {
            self.explanations.push((span, text));
        }
    }

    pub fn heading(&mut self, kind: &'static str, name: impl Into<String>, name_span: Span, extent: Span) {
        self.outline.push(Heading { kind, name: name.into(), name_span, extent });
    }
}

#[derive(Debug)]
pub(crate) struct Completion {
    /// What has been typed of it.
    pub span: Span,
    pub candidates: Vec<Candidate>,
}

#[derive(Debug)]
pub(crate) struct Candidate {
    pub text: String,
    pub class: Class,
    pub detail: String,
}

impl Candidate {
    pub fn new(text: impl Into<String>, class: Class, detail: impl Into<String>) -> Self {
        Self { text: text.into(), class, detail: detail.into() }
    }

    /// The files in a folder that `is_wanted` likes the name of.
    pub fn files(workspace: &Workspace, folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Vec<Self> {
        let files = workspace.files_below(folder, &mut |_, _| {}).into_iter().filter(|path| is_wanted(path));
        files
            .map(|path| Self::new(crate::source::paths::relative(folder, &path), Class::String, "file"))
            .collect()
    }
}

/// From after the last of `separators` up to `offset`, without leading blanks.
pub(crate) fn typed_since(text: &str, start: u32, offset: u32, separators: &[char]) -> Span {
    let before = Span::new(start, offset).of(text);
    let typed = before.rsplit(separators).next().unwrap_or(before).trim_start();
    Span::new(offset - typed.len() as u32, offset)
}
