//! `DATA.CGU` line by line, for lossless JSON and for writing.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formats::cgu::TEXT;
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::syntax::division::Division;
use crate::formats::cgu::syntax::items::{Line, Value, read_lines};
use crate::ir::layout::Pieces;
use crate::ir::{Derived, ReadRecord, Text, TextSyntax};
use crate::source::{Source, TextPolicy};

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "record", rename_all = "snake_case")]
#[schemars(rename = "CguDataRecord")]
pub(crate) enum DataRecord {
    Blank,
    Values {
        /// The row in which the line begins. Position alone decides it.
        #[serde(skip_deserializing, skip_serializing_if = "Derived::is_none")]
        row: Derived<Option<String>>,
        values: Vec<Value>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        remark: Option<Text>,
    },
    /// A line of the print form.
    Form {
        text: Text,
    },
    /// A line that could not be read, and was reported.
    Unparsed {
        text: Text,
    },
}

pub(crate) struct DataSyntax;

impl Division {
    /// With `tables`, each record names its row.
    pub fn records(&self, text: &str, tables: Option<&Tables>) -> Vec<ReadRecord<DataRecord>> {
        let form = self.form_lines();
        let row_of = |index: usize| {
            let found = self.matches.get(self.matches.partition_point(|found| found.lines.end <= index))?;
            Some(self.rows[found.rows.clone()].first()?.label(tables?))
        };
        let record = |(index, line): (usize, Line)| {
            let written = line.place.content.of(text);
            let record = match line {
                _ if form.contains(&index) => DataRecord::Form { text: written.into() },
                Line { fault: Some(_), .. } => DataRecord::Unparsed { text: written.into() },
                Line { remark: None, .. } if line.is_blank() => DataRecord::Blank,
                Line { items, remark, .. } => DataRecord::Values {
                    row: Derived(row_of(index)),
                    values: items.into_iter().map(|item| item.value).collect(),
                    remark: remark.map(|remark| remark.node),
                },
            };
            ReadRecord { record, span: line.place.whole }
        };
        read_lines(text).enumerate().map(record).collect()
    }
}

impl TextSyntax for DataSyntax {
    type Record = DataRecord;

    fn policy(&self) -> TextPolicy {
        TEXT
    }

    fn line_end(&self) -> &'static str {
        "\r\n"
    }

    fn read(&self, source: &Arc<Source>) -> Vec<ReadRecord<DataRecord>> {
        Division::of(&source.text).records(&source.text, None)
    }

    fn print<'a>(&self, record: &'a DataRecord, out: &mut Pieces<'a>) {
        match record {
            DataRecord::Blank => {}
            DataRecord::Form { text } | DataRecord::Unparsed { text } => {
                out.text(&**text);
            }
            DataRecord::Values { values, remark, .. } => {
                out.separated(",", values, |value, out| match value {
                    Value::Number(number) => {
                        out.number(*number);
                    }
                    Value::Text(text) => {
                        out.mark("\"").text(&**text).mark("\"");
                    }
                    Value::Empty => {}
                });
                // A comma at the end of a line only continues it.
                if values.last() == Some(&Value::Empty) {
                    out.mark(",");
                }
                if let Some(remark) = remark {
                    out.mark("   '").text(&**remark);
                }
            }
        }
    }
}
