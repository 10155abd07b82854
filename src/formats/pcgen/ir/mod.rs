//! A file as lines, fields and typed values.
//!
//! Lowering checks each value and notes the names in it, and keeps no tree: `check` would otherwise hold
//! millions. [`File::value`] builds a field's tree when it is first needed.

pub(crate) mod bonus;
pub(crate) mod choice;
pub(crate) mod eqmod;
pub(crate) mod formula;
pub(crate) mod kind;
pub(crate) mod mode;
pub(crate) mod name;
pub(crate) mod prerequisite;
pub(crate) mod record;
pub(crate) mod release;
pub(crate) mod saved;
pub(crate) mod tags;
pub(crate) mod value;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use kind::{Context, FileKind};
use name::Use;
use tags::{Tag, TagId};
use value::Value;

use crate::formats::pcgen::lower::value::read_value;
use crate::source::{Source, Span};

#[derive(Debug)]
pub(crate) struct File {
    pub source: Arc<Source>,
    pub kind: FileKind,
    pub lines: Vec<Line>,
    pub fields: Vec<Field>,
    /// In the order of the text.
    pub uses: Vec<Use>,
    /// One for each field, in blocks, since a check needs only a few of them.
    values: OnceLock<Box<[LazyBlock]>>,
}

const VALUES_IN_A_BLOCK: usize = 16;

type LazyValue = OnceLock<Option<Box<Value>>>;
type LazyBlock = OnceLock<Box<[LazyValue; VALUES_IN_A_BLOCK]>>;

#[derive(Debug)]
pub(crate) struct Line {
    /// With the line end.
    pub span: Span,
    pub head: Head,
    pub context: Context,
    pub fields: Range<u32>,
}

/// What a line is, by how it begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Head {
    Blank,
    /// The text after the `#`.
    Comment(Span),
    Definition(Span),
    Mod(Address),
    /// With the new name.
    Copy(Address, Span),
    Forget(Address),
    Level(Level),
    /// Every field is a tag.
    Fields,
    /// A row of a data table, whose fields are its cells.
    Row,
    /// A line that could not be read, and was reported.
    Unparsed(Span),
}

impl Head {
    /// A class level, a kit step and the like, which belongs to the object opened above it.
    pub fn is_subordinate(self) -> bool {
        matches!(self, Self::Level(_) | Self::Fields)
    }

    /// The object that it edits.
    pub fn address(self) -> Option<Address> {
        match self {
            Self::Mod(address) | Self::Copy(address, _) | Self::Forget(address) => Some(address),
            _ => None,
        }
    }
}

/// The object that a line edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    /// Only for an ability.
    pub category: Option<Span>,
    pub key: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level {
    pub span: Span,
    pub number: i32,
    /// What follows `:REPEATLEVEL:`.
    pub repeat: Option<Span>,
}

impl Level {
    pub fn pattern(self, source: &str) -> LevelPattern {
        LevelPattern::new(self.number, self.repeat.map_or("", |repeat| repeat.of(source)))
    }
}

/// The class levels that one line applies to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LevelPattern {
    first: i32,
    /// `None` if the line does not repeat.
    step: Option<i32>,
    /// After this many levels one step is left out, unless it is 0.
    run: i32,
    last: Option<i32>,
}

impl LevelPattern {
    /// From the value of a `SUBCLASSLEVEL` or a `SUBSTITUTIONLEVEL`.
    pub fn parse(text: &str) -> Self {
        let (first, repeat) = text.split_once(":REPEATLEVEL:").unwrap_or((text, ""));
        Self::new(first.parse().unwrap_or(0), repeat)
    }

    /// `repeat` is `step|SKIP=run|MAX=last`, where old data leaves out the words.
    fn new(first: i32, repeat: &str) -> Self {
        let mut parts = repeat.split('|').filter(|part| !part.is_empty());
        let step = parts.next().and_then(|step| step.parse().ok()).filter(|&step| step > 0);
        let mut pattern = Self { first, step, run: 0, last: None };
        for (index, part) in parts.enumerate() {
            if index > 0 || part.starts_with("MAX=") {
                pattern.last = part.trim_start_matches("MAX=").parse().ok();
            } else {
                pattern.run = part.trim_start_matches("SKIP=").parse().unwrap_or(0);
            }
        }
        pattern
    }

    /// `highest` is the class's last level.
    pub fn covers(self, level: i32, highest: i32) -> bool {
        let Some(step) = self.step.filter(|_| level > self.first) else { return level == self.first };
        let distance = level.saturating_sub(self.first);
        let is_skipped = self.run > 0 && distance / step % self.run.saturating_add(1) == self.run;
        level <= self.last.unwrap_or(highest) && distance % step == 0 && !is_skipped
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub span: Span,
    /// After the colon, or the start of the field if it has no tag.
    pub value_start: u32,
    /// Its names run from here in [`File::uses`] to the first one that lies after it.
    pub first_use: u32,
    /// `None` if PCGen drops the field, or if its file's tags are not checked.
    pub tag: Option<TagId>,
    pub context: Context,
    pub clears: Clears,
}

/// What a field takes away from the earlier fields of its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clears {
    Nothing,
    /// `.CLEAR`, and nothing more.
    All,
    /// `.CLEAR|Swim`, or `TYPE:.CLEAR.Goods`.
    AllThenAdds,
    /// `.CLEAR.Swim`.
    One,
}

impl Field {
    pub fn value(&self) -> Span {
        Span::new(self.value_start, self.span.end)
    }

    /// Empty if it has no colon.
    pub fn name(&self) -> Span {
        Span::new(self.span.start, self.value_start.saturating_sub(1).max(self.span.start))
    }

    pub fn is(&self, tag: TagId) -> bool {
        self.tag == Some(tag)
    }

    pub fn is_prerequisite(&self) -> bool {
        self.tag.is_some_and(TagId::is_prerequisite)
    }

    /// Its row in the tag table.
    pub fn row(&self) -> Option<&'static Tag> {
        tags::row(self.tag?, self.context)
    }
}

impl File {
    pub fn new(
        source: &Arc<Source>,
        kind: FileKind,
        lines: Vec<Line>,
        fields: Vec<Field>,
        uses: Vec<Use>,
    ) -> Self {
        Self { source: Arc::clone(source), kind, lines, fields, uses, values: OnceLock::new() }
    }

    pub fn text(&self, span: Span) -> &str {
        span.of(&self.source.text)
    }

    pub fn fields(&self, line: &Line) -> &[Field] {
        self.fields.get(line.fields.start as usize..line.fields.end as usize).unwrap_or_default()
    }

    /// The field that holds this offset, with its line.
    pub fn field_at(&self, offset: u32) -> Option<(&Line, &Field)> {
        let line = self.lines.get(self.lines.partition_point(|line| line.span.end <= offset))?;
        let fields = self.fields(line);
        let field = fields.get(fields.partition_point(|field| field.span.end <= offset))?;
        (field.span.start <= offset).then_some((line, field))
    }

    /// The positions in [`File::uses`] of a field's names.
    pub fn use_positions(&self, field: &Field) -> Range<usize> {
        let first = field.first_use as usize;
        let later = self.uses.get(first..).unwrap_or_default();
        first..first + later.iter().take_while(|used| used.span.start < field.span.end).count()
    }

    pub fn uses_in(&self, field: &Field) -> &[Use] {
        self.uses.get(self.use_positions(field)).unwrap_or_default()
    }

    /// The position in [`File::uses`] of the name that begins here.
    pub fn use_at(&self, offset: u32) -> Option<usize> {
        self.uses.binary_search_by_key(&offset, |used| used.span.start).ok()
    }

    /// The text of the line's last `tag`.
    pub fn value_of(&self, line: &Line, tag: TagId) -> Option<Span> {
        self.fields(line).iter().rfind(|field| field.is(tag)).map(Field::value)
    }

    pub fn fields_tagged(&self, tag: TagId) -> impl DoubleEndedIterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.is(tag))
    }

    /// The values of every field written with this name, in a file whose tags may be unchecked.
    pub fn values_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Span> + 'a {
        self.fields.iter().filter(move |field| self.text(field.name()) == name).map(Field::value)
    }

    /// The tree of one of this file's fields, which is kept. `None` for a field that has no tag.
    pub fn value(&self, field: &Field) -> Option<&Value> {
        let position = self.fields.partition_point(|other| other.span.start < field.span.start);
        let blocks = self
            .values
            .get_or_init(|| self.fields.chunks(VALUES_IN_A_BLOCK).map(|_| OnceLock::new()).collect());
        let block = blocks.get(position / VALUES_IN_A_BLOCK)?.get_or_init(Box::default);
        block
            .get(position % VALUES_IN_A_BLOCK)?
            .get_or_init(|| self.build_value(field).map(Box::new))
            .as_deref()
    }

    /// The same without keeping it, for a pass over every field.
    pub fn build_value(&self, field: &Field) -> Option<Value> {
        read_value(&self.source.text, field)
    }
}
