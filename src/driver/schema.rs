//! JSON Schemas for the documents that `convert` writes.

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use crate::format::JsonPart;
use crate::formats::FORMATS;
use crate::ir::envelope::{EntityHead, EntityLinks, FileHead, ReferencedSymbol, SCHEMA_VERSION};

pub(crate) fn normalized() -> Value {
    let mut generator = generator();
    let shared = vec![generator.subschema_for::<EntityHead>(), generator.subschema_for::<EntityLinks>()];
    let entities = array_of(shared, JsonPart::Entity, &mut generator);
    let sources = array_of(vec![generator.subschema_for::<FileHead>()], JsonPart::Outline, &mut generator);
    let symbols = generator.subschema_for::<Vec<ReferencedSymbol>>().into();
    document(
        "lorec convert",
        &[("entities", entities), ("sources", sources), ("symbols", symbols)],
        generator,
    )
}

pub(crate) fn lossless() -> Value {
    let mut generator = generator();
    let files = array_of(vec![generator.subschema_for::<FileHead>()], JsonPart::LosslessFile, &mut generator);
    document("lorec convert --lossless", &[("files", files)], generator)
}

fn generator() -> SchemaGenerator {
    SchemaSettings::draft2020_12().for_serialize().into_generator()
}

/// Each element has the `shared` members, and those of its format.
fn array_of(mut shared: Vec<Schema>, part: JsonPart, generator: &mut SchemaGenerator) -> Value {
    let per_format: Vec<Value> = FORMATS
        .iter()
        .map(|format| {
            json!({
                "properties": {"format": {"const": format.name()}},
                "allOf": [format.schema(part, generator)],
            })
        })
        .collect();
    shared.push(json_schema!({"anyOf": per_format}));
    json!({"type": "array", "items": {"allOf": shared}})
}

/// The first of `arrays` is required.
fn document(title: &str, arrays: &[(&str, Value)], mut generator: SchemaGenerator) -> Value {
    let version = ("schema_version", json!({"const": SCHEMA_VERSION}));
    let properties = || [&version].into_iter().chain(arrays);
    json!({
        "$schema": generator.settings().meta_schema,
        "title": title,
        "type": "object",
        "required": properties().take(2).map(|(key, _)| key).collect::<Vec<_>>(),
        "properties": properties().cloned().collect::<Value>(),
        "$defs": generator.take_definitions(true),
    })
}

pub(crate) fn config() -> Value {
    SchemaSettings::draft2020_12().into_generator().into_root_schema_for::<super::config::Config>().into()
}

pub(crate) fn baseline() -> Value {
    generator().into_root_schema_for::<super::baseline::Document>().into()
}
