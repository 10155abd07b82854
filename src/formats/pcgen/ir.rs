//! A file as lines and fields. Values stay in the source, and are read again by whoever needs their trees.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::kind::{Context, FileKind};
use super::tags::Tag;
use super::value::{Reader, Use};
use crate::source::{Source, Span};

#[derive(Debug)]
pub(super) struct File {
    pub source: Arc<Source>,
    pub kind: FileKind,
    pub lines: Vec<Line>,
    pub fields: Vec<Field>,
    pub uses: Vec<Use>,
}

#[derive(Debug)]
pub(super) struct Line {
    /// With the line end.
    pub span: Span,
    pub head: Head,
    pub context: Context,
    pub fields: Range<u32>,
    pub uses: Range<u32>,
}

/// What a line is, by how it begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Head {
    Blank,
    /// The text after the `#`.
    Comment(Span),
    Definition(Span),
    Mod(Address),
    /// With the new name.
    Copy(Address, Span),
    Forget(Address),
    /// The number, with any REPEATLEVEL.
    Level(Span),
    /// Every field is a tag.
    Fields,
    /// A row of a data table, whose fields are its cells.
    Row,
    /// A line that could not be read, and was reported.
    Unparsed(Span),
}

/// The object that a line edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Address {
    /// Only for an ability.
    pub category: Option<Span>,
    pub key: Span,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub span: Span,
    /// After the colon, or the start of the field if it has no tag.
    pub value_start: u32,
    /// `None` if PCGen drops the field, or if its file's tags are not checked.
    pub tag: Option<&'static Tag>,
}

impl Field {
    pub fn value(&self) -> Span {
        Span::new(self.value_start, self.span.end)
    }

    /// Empty if it has no colon.
    pub fn name(&self) -> Span {
        Span::new(self.span.start, self.value_start.saturating_sub(1).max(self.span.start))
    }

    pub fn is(&self, name: &str) -> bool {
        self.tag.is_some_and(|tag| tag.name == name)
    }
}

impl File {
    pub fn text(&self, span: Span) -> &str {
        span.of(&self.source.text)
    }

    pub fn fields(&self, line: &Line) -> &[Field] {
        self.fields.get(line.fields.start as usize..line.fields.end as usize).unwrap_or_default()
    }

    pub fn uses(&self, line: &Line) -> &[Use] {
        self.uses.get(line.uses.start as usize..line.uses.end as usize).unwrap_or_default()
    }

    /// The value of the line's last `tag`.
    pub fn value_of(&self, line: &Line, tag: &str) -> Option<Span> {
        self.fields(line).iter().rfind(|field| field.is(tag)).map(Field::value)
    }

    /// The values of every field written with this name, in a file whose tags may be unchecked.
    pub fn values_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Span> + 'a {
        self.fields.iter().filter(move |field| self.text(field.name()) == name).map(Field::value)
    }

    /// `None` for a field that has no tag.
    pub fn tree(&self, field: &Field, context: Context) -> Option<Value> {
        Reader::new(&self.source.text).field(field.tag?, context, field.value()).ok()
    }
}
