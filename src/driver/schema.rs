//! JSON Schemas for the documents that the driver writes.

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::config::{self, Config};
use super::show::{Match, ShownSymbol};
use crate::format::JsonPart;
use crate::format::options::ConfigKey;
use crate::formats::{FORMATS, options_types};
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

/// The members of what `show --json` writes.
pub(crate) fn shown(generator: &mut SchemaGenerator) -> Schema {
    let shared = vec![generator.subschema_for::<EntityHead>(), generator.subschema_for::<EntityLinks>()];
    let entity = array_of(shared, JsonPart::Entity, generator).get_mut("items").map(Value::take);
    let item = json!({
        "allOf": [generator.subschema_for::<Match>()],
        "properties": {"entity": entity},
        "required": ["entity"],
    });
    json_schema!({
        "properties": {
            "matches": {"type": "array", "items": item},
            "symbols": generator.subschema_for::<Vec<ShownSymbol>>(),
        },
        "required": ["matches", "symbols"],
    })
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
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    // Each key's schema, as for a field of `Config`.
    let mut added = serde_json::Map::new();
    for own in options_types() {
        let Some(key) = own.config_key else { continue };
        let mut schema = (own.config_schema)(&mut generator);
        if let ConfigKey::Value { help, .. } = key {
            schema.insert("description".to_owned(), help.into());
            schema.insert("default".to_owned(), Value::Null);
        }
        added.insert(key.name().to_owned(), schema.into());
    }
    let mut schema = generator.into_root_schema_for::<Config>();
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        added.append(properties);
        for key in config::keys() {
            properties.extend(added.remove_entry(key));
        }
    }
    schema.into()
}

pub(crate) fn baseline() -> Value {
    generator().into_root_schema_for::<super::baseline::Document>().into()
}
