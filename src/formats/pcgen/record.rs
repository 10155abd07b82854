//! Lines as JSON records, and back as text.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ir::{self, Address, File, Head};
use super::kind::{Context, FileKind};
use super::lower::{context_opened_by, lower, tag_in};
use super::value::print_field;
use crate::diagnostic::Findings;
use crate::ir::layout::Pieces;
use crate::ir::{ReadRecord, Text, TextSyntax};
use crate::source::{Source, TextPolicy};

pub(super) const TEXT: TextPolicy = TextPolicy::UTF8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenRecord")]
pub(super) struct Record {
    #[serde(flatten)]
    pub opening: Opening,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "record", rename_all = "snake_case")]
pub(super) enum Opening {
    Blank,
    Comment {
        text: Text,
    },
    Definition {
        name: Text,
    },
    Mod(Edited),
    Copy {
        #[serde(flatten)]
        of: Edited,
        name: Text,
    },
    Forget(Edited),
    Level {
        level: i32,
        /// What follows `:REPEATLEVEL:`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        repeat: Option<Text>,
    },
    /// A line on which every field is a tag.
    Fields,
    /// A row of a data table, with any quotes kept.
    Row {
        cells: Vec<Text>,
    },
    Unparsed {
        text: Text,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Edited {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    category: Option<Text>,
    key: Text,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "PcgenField")]
pub(super) enum Field {
    Tagged {
        tag: Text,
        /// A tree whose form depends on the tag.
        value: Value,
    },
    /// A field that PCGen drops, and that was reported.
    Unparsed { unparsed: Text },
    /// A field without a tag, in a file whose tags are not checked.
    Text { text: Text },
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tagged { tag, value }, Self::Tagged { tag: other_tag, value: other_value }) => {
                tag == other_tag && is_same(value, other_value)
            }
            (Self::Unparsed { unparsed: a }, Self::Unparsed { unparsed: b })
            | (Self::Text { text: a }, Self::Text { text: b }) => a == b,
            _ => false,
        }
    }
}

/// An edit may write `3.0` for `3`, or leave a list empty where reading leaves it out.
fn is_same(a: &Value, b: &Value) -> bool {
    let is_empty = |value: &Value| value.as_array().is_some_and(Vec::is_empty);
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.iter().all(|(key, value)| b.get(key).map_or(is_empty(value), |other| is_same(value, other)))
                && b.iter().all(|(key, value)| a.contains_key(key) || is_empty(value))
        }
        _ => a == b,
    }
}

impl File {
    pub fn records(&self) -> Vec<ReadRecord<Record>> {
        self.lines.iter().map(|line| ReadRecord { record: self.record(line), span: line.span }).collect()
    }

    pub fn record(&self, line: &ir::Line) -> Record {
        let text = |span| Text::from(self.text(span));
        let edited = |Address { category, key }| Edited { category: category.map(text), key: text(key) };
        let opening = match line.head {
            Head::Blank => Opening::Blank,
            Head::Comment(span) => Opening::Comment { text: text(span) },
            Head::Definition(name) => Opening::Definition { name: text(name) },
            Head::Mod(address) => Opening::Mod(edited(address)),
            Head::Copy(address, name) => Opening::Copy { of: edited(address), name: text(name) },
            Head::Forget(address) => Opening::Forget(edited(address)),
            Head::Level(span) => {
                let mut parts = self.text(span).splitn(2, ":REPEATLEVEL:");
                Opening::Level {
                    level: parts.next().and_then(|level| level.parse().ok()).unwrap_or(0),
                    repeat: parts.next().map(Text::from),
                }
            }
            Head::Fields => Opening::Fields,
            Head::Row => {
                return Record {
                    opening: Opening::Row {
                        cells: self.fields(line).iter().map(|cell| text(cell.span)).collect(),
                    },
                    fields: Vec::new(),
                };
            }
            Head::Unparsed(span) => Opening::Unparsed { text: text(span) },
        };
        Record {
            opening,
            fields: self.fields(line).iter().map(|field| self.typed_field(field, line.context)).collect(),
        }
    }

    pub fn typed_field(&self, field: &ir::Field, context: Context) -> Field {
        let (tag, whole) = (Text::from(self.text(field.name())), Text::from(self.text(field.span)));
        match self.tree(field, context) {
            Some(value) => Field::Tagged { tag, value },
            None if context != Context::Unchecked => Field::Unparsed { unparsed: whole },
            None if tag.is_empty() => Field::Text { text: whole },
            None => Field::Tagged { tag, value: self.text(field.value()).into() },
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct FileSyntax {
    pub kind: FileKind,
    /// Lines that begin with a tab continue the line before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub multi_line: bool,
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
        lower(source, self.kind, self.multi_line, &mut Findings::default()).records()
    }

    fn print<'a>(&self, record: &'a Record, out: &mut Pieces<'a>) {
        let context = self.print_opening(record, out);
        let is_first_level = matches!(record.opening, Opening::Level { level: 1, .. });
        for (index, field) in record.fields.iter().enumerate() {
            if index > 0 || record.opening != Opening::Fields {
                out.mark("\t");
            }
            match field {
                Field::Tagged { tag, value } => {
                    print_field(tag, tag_in(tag, context, is_first_level), value, context, out)
                }
                Field::Unparsed { unparsed: text } | Field::Text { text } => _ = out.text(&**text),
            }
        }
    }
}

impl FileSyntax {
    fn print_opening<'a>(&self, record: &'a Record, out: &mut Pieces<'a>) -> Context {
        let edit = |edited: &'a Edited, suffix, out: &mut Pieces<'a>| {
            out.mark(self.kind.name_prefix());
            edited.category.iter().for_each(|category| _ = out.mark("CATEGORY=").text(&**category).mark("|"));
            out.text(&*edited.key).mark(suffix);
        };
        match &record.opening {
            Opening::Blank => {}
            Opening::Comment { text } => _ = out.mark("# ").text(&**text),
            Opening::Definition { name } => _ = out.mark(self.kind.name_prefix()).text(&**name),
            Opening::Mod(edited) => edit(edited, ".MOD", out),
            Opening::Forget(edited) => edit(edited, ".FORGET", out),
            Opening::Copy { of, name } => {
                edit(of, ".COPY=", out);
                out.text(&**name);
            }
            Opening::Level { level, repeat } => {
                out.number(*level);
                repeat.iter().for_each(|repeat| _ = out.mark(":REPEATLEVEL:").text(&**repeat));
                return if *level == 0 && repeat.is_none() { Context::Class } else { Context::Level };
            }
            Opening::Fields => {
                let first = match record.fields.first() {
                    Some(Field::Tagged { tag: text, .. } | Field::Unparsed { unparsed: text }) => {
                        text.split(':').next().unwrap_or_default()
                    }
                    _ => "",
                };
                return context_opened_by(first, self.kind).unwrap_or(Context::Unchecked);
            }
            Opening::Row { cells } => _ = out.separated(",", cells, |cell, out| _ = out.text(&**cell)),
            Opening::Unparsed { text } => _ = out.text(&**text),
        }
        self.kind.context()
    }
}
