//! Lines.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{trees, value};
use crate::diagnostic::Findings;
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::record::{Edited, Opening, Record, TypedField};
use crate::formats::pcgen::lower::{context_opened_by, lower_lines, tag_in};
use crate::ir::layout::Pieces;
use crate::ir::{ReadRecord, TextSyntax};
use crate::source::{Source, TextPolicy};

pub(crate) const TEXT: TextPolicy = TextPolicy::UTF8;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct FileSyntax {
    pub kind: FileKind,
    /// Lines that begin with a tab continue the line before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub multi_line: bool,
    /// A spreadsheet's quotes are read as part of the text.
    #[serde(skip)]
    pub keeps_quotes: bool,
}

impl FileSyntax {
    pub fn of(kind: FileKind) -> Self {
        Self { kind, multi_line: false, keeps_quotes: false }
    }

    pub fn lower(&self, source: &Arc<Source>) -> File {
        lower_lines(source, self.kind, self.multi_line, self.keeps_quotes, &mut Findings::default())
    }
}

impl TextSyntax for FileSyntax {
    type Record = Record;

    fn policy(&self) -> TextPolicy {
        TEXT
    }

    fn line_end(&self) -> &'static str {
        "\n"
    }

    fn read(&self, source: &Arc<Source>) -> Vec<ReadRecord<Record>> {
        self.lower(source).records()
    }

    fn print<'a>(&self, record: &'a Record, out: &mut Pieces<'a>) {
        self.print_opening(&record.opening, out);
        let context = record.opening.context(self.kind, record.fields.first().map_or("", TypedField::tag));
        for (index, field) in record.fields.iter().enumerate() {
            if index > 0 || record.opening != Opening::Fields {
                out.mark("\t");
            }
            print_field(field, context, record.opening.is_first_level(), out);
        }
    }
}

pub(super) fn print_field<'a>(
    field: &'a TypedField,
    context: Context,
    is_first_level: bool,
    out: &mut Pieces<'a>,
) {
    match field {
        TypedField::Tagged { tag, value } => {
            value::print_field(tag, tag_in(tag, context, is_first_level), value, context, out)
        }
        TypedField::Setting { tag, value, .. } => value::print_field(tag, None, value, context, out),
        TypedField::Prerequisite(prerequisite) => trees::print_prerequisite(prerequisite, out),
        TypedField::Unparsed { unparsed: text } | TypedField::Text { text } => {
            out.text(&**text);
        }
    }
}

impl Opening {
    /// Where the line's tags stand. `first_tag` decides that for a line that is all tags.
    pub fn context(&self, kind: FileKind, first_tag: &str) -> Context {
        match self {
            Self::Level { level: 0, repeat: None } => Context::Class,
            Self::Level { .. } => Context::Level,
            Self::Fields => context_opened_by(first_tag, kind).unwrap_or(Context::Unchecked),
            _ => kind.context(),
        }
    }

    pub fn is_first_level(&self) -> bool {
        matches!(self, Self::Level { level: 1, .. })
    }
}

impl FileSyntax {
    pub(super) fn print_opening<'a>(&self, opening: &'a Opening, out: &mut Pieces<'a>) {
        match opening {
            Opening::Blank | Opening::Fields => out,
            Opening::Comment { text } => out.mark("# ").text(&**text),
            Opening::Definition { name } => out.mark(self.kind.name_prefix()).text(&**name),
            Opening::Mod(edited) => self.print_address(edited, out).mark(".MOD"),
            Opening::Forget(edited) => self.print_address(edited, out).mark(".FORGET"),
            Opening::Copy { of, name } => self.print_address(of, out).mark(".COPY=").text(&**name),
            Opening::Level { level, repeat: None } => out.number(*level),
            Opening::Level { level, repeat: Some(repeat) } => {
                out.number(*level).mark(":REPEATLEVEL:").text(&**repeat)
            }
            Opening::Row { cells } => out.separated(",", cells, |cell, out| {
                out.text(&**cell);
            }),
            Opening::Unparsed { text } => out.text(&**text),
        };
    }

    fn print_address<'a, 'o>(&self, edited: &'a Edited, out: &'o mut Pieces<'a>) -> &'o mut Pieces<'a> {
        out.mark(self.kind.name_prefix());
        if let Some(category) = &edited.category {
            out.mark("CATEGORY=").text(&**category).mark("|");
        }
        out.text(&*edited.key)
    }
}
