//! What a format tells an editor. Nothing here knows the protocol.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Job;
use crate::diagnostic::Place;
use crate::ir::Text;
use crate::source::{Source, Span};

pub(crate) trait Editing: Sync {
    /// Describes the job's one input.
    fn annotate(&self, job: &Job, notes: &mut Notes) -> Option<()>;

    /// Adds the definitions in the inputs and their context, and every use of them.
    fn index(&self, _job: &Job, _index: &mut Index) {}

    /// What can be written at this offset of the job's one input.
    fn complete(&self, _job: &Job, _offset: u32) -> Option<Completion> {
        None
    }

    /// The characters that would end a name or change its meaning.
    fn reserved(&self) -> &'static str {
        ""
    }
}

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
        self.tokens.extend((!span.is_empty()).then_some((span, class)));
    }

    pub fn hint(&mut self, offset: u32, text: impl Into<String>) {
        self.hints.push((offset, text.into()));
    }

    pub fn explain(&mut self, span: Span, text: impl FnOnce() -> Option<String>) {
        if self.within.is_empty() && self.wants(span) {
            self.explanations.extend(text().map(|text| (span, text)));
        }
    }

    pub fn heading(&mut self, kind: &'static str, name: impl Into<String>, name_span: Span, extent: Span) {
        self.outline.push(Heading { kind, name: name.into(), name_span, extent });
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It has a name, which can be changed.
    Named,
    /// A file, a flag or a number, which can only be gone to.
    Fixed,
}

#[derive(Debug)]
pub(crate) struct Symbol {
    pub kind: &'static str,
    pub name: Text,
    /// Of the text that uses of it repeat.
    pub place: Place,
    pub standing: Standing,
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    pub symbols: Vec<Symbol>,
    /// Each with the position of its symbol.
    pub mentions: Vec<(Place, usize)>,
    /// A file that loads in several campaigns or genres is indexed in each.
    known: HashMap<(usize, Span), usize>,
    mentioned: HashSet<(usize, Span, usize)>,
    files: HashMap<std::path::PathBuf, usize>,
}

impl Index {
    pub fn define(&mut self, kind: &'static str, name: &str, place: Place, standing: Standing) -> usize {
        *self.known.entry((Arc::as_ptr(&place.source).addr(), place.span)).or_insert_with(|| {
            self.symbols.push(Symbol { kind, name: name.into(), place, standing });
            self.symbols.len() - 1
        })
    }

    pub fn mention(&mut self, source: &Arc<Source>, span: Span, symbol: usize) {
        let is_definition = self
            .symbols
            .get(symbol)
            .is_some_and(|own| own.place.span == span && Arc::ptr_eq(&own.place.source, source));
        if !is_definition && self.mentioned.insert((Arc::as_ptr(source).addr(), span, symbol)) {
            self.mentions.push((Place::new(source, span), symbol));
        }
    }

    pub fn mention_file(&mut self, source: &Arc<Source>, span: Span, path: &Path, job: &Job) {
        let define = |index: &mut Self| {
            let file = job.workspace.placeholder(path);
            index.define("file", file.file_name(), Place::new(&file, Span::at(0)), Standing::Fixed)
        };
        let symbol = self.files.get(path).copied().unwrap_or_else(|| define(self));
        self.files.insert(path.to_owned(), symbol);
        self.mention(source, span, symbol);
    }

    /// The symbol that is used or defined at this place, with the text that stands for it there.
    pub fn at(&self, path: &Path, offset: u32) -> Option<(Span, usize)> {
        let definitions = self
            .symbols
            .iter()
            .map(|symbol| &symbol.place)
            .zip(0..)
            .filter(|(place, _)| !place.span.is_empty());
        let all = self.mentions.iter().map(|(place, symbol)| (place, *symbol)).chain(definitions);
        let here = all.filter(|(place, _)| {
            (place.span.start..=place.span.end).contains(&offset) && place.source.path == path
        });
        here.map(|(place, symbol)| (place.span, symbol)).min_by_key(|(span, _)| span.len())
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
    pub fn files(job: &Job, folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Vec<Self> {
        let files =
            job.workspace.files_below(folder, &mut |_, _| {}).into_iter().filter(|path| is_wanted(path));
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
