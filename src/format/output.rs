//! The forms in which commands write their results.

use std::io::{self, Write};

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;

use crate::diagnostic::printable;
use crate::ir::envelope::SCHEMA_VERSION;

/// One kind of JSON document that a command writes.
pub(crate) struct JsonOutput {
    /// As `lorec schema` takes it.
    pub name: &'static str,
    /// What writes it, such as `diff --json`.
    pub command: &'static str,
    /// Of the document without its `schema_version`.
    pub members: Box<dyn Fn(&mut SchemaGenerator) -> Schema>,
}

impl JsonOutput {
    /// For a `T` that is given to [`write_document`].
    pub fn of<T: JsonSchema + 'static>(name: &'static str, command: &'static str) -> Self {
        Self { name, command, members: Box::new(T::json_schema) }
    }

    /// For what `GenerateArgs::stream` writes under `key`.
    pub fn generated<T: JsonSchema + 'static>(
        name: &'static str,
        command: &'static str,
        key: &'static str,
    ) -> Self {
        let members = move |generator: &mut SchemaGenerator| {
            json_schema!({
                "type": "object",
                "properties": {"seed": generator.subschema_for::<u64>(), key: generator.subschema_for::<Vec<T>>()},
                "required": ["seed", key],
            })
        };
        Self { name, command, members: Box::new(members) }
    }

    pub fn schema(&self) -> Schema {
        let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
        let members = (self.members)(&mut generator);
        json_schema!({
            "$schema": generator.settings().meta_schema,
            "title": format!("lorec {}", self.command),
            "properties": {"schema_version": {"const": SCHEMA_VERSION}},
            "required": ["schema_version"],
            "allOf": [members],
            "$defs": generator.take_definitions(true),
        })
    }
}

/// A command's whole result: `schema_version`, and then the members of a struct.
pub(crate) fn write_document<T: Serialize>(members: &T, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a, T> {
        schema_version: u32,
        #[serde(flatten)]
        members: &'a T,
    }
    write_json(&Document { schema_version: SCHEMA_VERSION, members }, out)
}

pub(crate) fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// One element of an array that has a line for each.
pub(crate) fn write_element(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    // One write of the whole is much quicker than many small ones through `dyn`.
    out.write_all(&serde_json::to_vec(value)?)
}

/// Lines that may hold users' text.
pub(crate) fn write_lines(lines: impl IntoIterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    for line in lines {
        writeln!(out, "{}", printable(line.trim_end()))?;
    }
    Ok(())
}
