//! Lines as typed records, for lossless JSON and for printing.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::pokegame::TEXT;
use crate::formats::pokegame::syntax::keywords::Key;
use crate::formats::pokegame::syntax::lines::{self, Line, NumberList, Numbers, Shape, TextEnd};
use crate::ir::layout::Pieces;
use crate::ir::{ReadRecord, Text, TextSyntax};
use crate::source::{Source, Span, TextPolicy};

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "record", rename_all = "snake_case")]
#[schemars(rename = "PokegameRecord")]
pub(crate) enum Record {
    Blank,
    Version {
        version: u32,
    },
    Setting {
        key: Key,
        /// The number that ends an `EVENTIMAGE` key.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        number: Option<u32>,
        value: Value,
    },
    Begin {
        block: Text,
    },
    End {
        block: Text,
    },
    StartText {
        name: Text,
    },
    Text {
        text: Text,
    },
    StartTeleport,
    Rest,
    Numbers {
        numbers: Vec<i32>,
    },
    Unknown {
        text: Text,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(crate) enum Value {
    Number(i32),
    Numbers(Vec<i32>),
    Text(Text),
}

impl Value {
    pub fn of_numbers(numbers: Vec<i32>) -> Self {
        if let [only] = numbers[..] { Self::Number(only) } else { Self::Numbers(numbers) }
    }

    /// As the line `key=written` is read.
    pub fn read(key: Key, written: &str) -> Self {
        match NumberList::read(written, Span::whole(written)) {
            Ok(numbers) if !key.takes_text() => Self::of_numbers(plain(&numbers)),
            _ => Self::Text(written.into()),
        }
    }
}

fn plain(numbers: &Numbers) -> Vec<i32> {
    numbers.values.iter().map(|number| number.node).collect()
}

impl Record {
    pub fn of(line: &Line, text: &str) -> Self {
        match &line.shape {
            Shape::Blank => Self::Blank,
            Shape::Version(version) => Self::Version { version: version.node },
            Shape::Begin(block) => Self::Begin { block: block.word().into() },
            Shape::End(Some(block)) => Self::End { block: block.word().into() },
            Shape::StartText(name) => {
                Self::StartText { name: name.of(text).to_ascii_uppercase().as_str().into() }
            }
            Shape::Text => Self::Text { text: line.span.of(text).into() },
            Shape::StartTeleport => Self::StartTeleport,
            Shape::Rest => Self::Rest,
            &Shape::Setting { key, number, value, .. } => {
                Self::Setting { key, number, value: Value::read(key, value.of(text)) }
            }
            Shape::Numbers(numbers) => Self::Numbers { numbers: plain(numbers) },
            Shape::End(None) | Shape::BadNumbers(_) | Shape::Unknown => {
                Self::Unknown { text: line.span.of(text).into() }
            }
        }
    }
}

pub(crate) struct LineSyntax;

impl TextSyntax for LineSyntax {
    type Record = Record;

    fn policy(&self) -> TextPolicy {
        TEXT
    }

    fn line_end(&self) -> &'static str {
        "\r\n"
    }

    fn read(&self, source: &Arc<Source>) -> Vec<ReadRecord<Record>> {
        let record = |line: &Line| ReadRecord { record: Record::of(line, &source.text), span: line.whole };
        lines::read(&source.text, TextEnd::AsWritten).iter().map(record).collect()
    }

    fn is_verbatim(&self, record: &Record) -> bool {
        matches!(record, Record::Text { .. } | Record::Unknown { .. })
    }

    fn print<'a>(&self, record: &'a Record, out: &mut Pieces<'a>) {
        let list = |numbers: &[i32], out: &mut Pieces| {
            out.separated(",", numbers, |&number, out| {
                out.number(number);
            });
        };
        match record {
            Record::Blank => {}
            Record::Version { version } => {
                out.mark("VERSION").mark("=").number(*version);
            }
            Record::Begin { block } => {
                out.mark("BEGIN ").keyword(block);
            }
            Record::End { block } => {
                out.mark("END ").keyword(block);
            }
            Record::StartText { name } if name.is_empty() => {
                out.mark("START ").mark("TEXT");
            }
            Record::StartText { name } => {
                out.mark("START ").mark("TEXT ").keyword(name);
            }
            Record::Text { text } | Record::Unknown { text } => {
                out.text(&**text);
            }
            Record::StartTeleport => {
                out.mark("START TELEPORT");
            }
            Record::Rest => {
                out.mark("REST");
            }
            Record::Numbers { numbers } => {
                list(numbers, out);
                out.mark(",");
            }
            Record::Setting { key, number, value } => {
                out.keyword(key.word()).number_after("", *number).mark("=");
                match value {
                    Value::Number(number) => {
                        out.number(*number);
                    }
                    Value::Numbers(numbers) => list(numbers, out),
                    Value::Text(text) => {
                        out.text(&**text);
                    }
                }
            }
        }
    }
}
