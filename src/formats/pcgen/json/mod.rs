//! PCGen's part of the JSON documents.

mod decode;
mod linked;
pub(crate) mod rebuild;
pub(crate) mod row;
pub(crate) mod saved;
mod schema;
mod trees;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use crate::format::JsonPart;
use crate::formats::pcgen::eval::{Amount, Totals};
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::record::{Record, TypedField};
use crate::formats::pcgen::link::{Object, Resolved, World};
use crate::formats::pcgen::print::{FileSyntax, run_together};
use crate::ir::{Fields, Text, TextFile};
use schema::UncheckedField;

/// An object after loading, with its copies and mods applied.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenEntity")]
struct Entity<F = TypedField> {
    kind: FileKind,
    name: Text,
    key: Text,
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    category: Text,
    /// What its TYPE fields come to.
    #[serde(skip_deserializing)]
    types: Vec<Text>,
    /// Of equipment, with its modifiers. It is left out if a field that it depends on is faulty.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    total_cost: Option<Amount>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    total_weight: Option<Amount>,
    /// Terms and prerequisites that the totals leave out, because only a character can answer them.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    needs_character: Vec<String>,
    /// The fields that count, in order, without KEY and CATEGORY.
    #[serde(default = "Vec::<F>::new")]
    fields: Vec<F>,
    /// A class's levels and subclasses, or a kit's steps.
    #[serde(default = "Vec::<Record<F>>::new", skip_serializing_if = "Vec::is_empty")]
    lines: Vec<Record<F>>,
    /// Pairs of fields that have spaces between them in place of a tab, so that PCGen reads them as one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    run_together: Vec<String>,
}

/// What a file holds beside its entities.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{F}Source")]
struct Outline<F = TypedField> {
    kind: FileKind,
    /// Every line that did not become part of an entity, such as a PCC's, or an edit of an object that is
    /// not among the entities.
    #[serde(default = "Vec::<Record<F>>::new")]
    records: Vec<Record<F>>,
    /// Pairs of fields that have spaces between them in place of a tab, so that PCGen reads them as one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    run_together: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{R}File")]
struct LosslessFile<R = Record> {
    #[serde(flatten)]
    syntax: FileSyntax,
    #[serde(flatten)]
    text: TextFile<R>,
}

pub(crate) fn lossless_file(file: &File, multi_line: bool) -> serde_json::Result<Fields> {
    let (syntax, records) = (FileSyntax { multi_line, ..FileSyntax::of(file.kind) }, file.records());
    Fields::itemized(&LosslessFile { syntax, text: TextFile::capture(&syntax, &file.source, &records) })
}

pub(crate) fn outline(
    kind: FileKind,
    records: Vec<Record>,
    run_together: Vec<String>,
) -> serde_json::Result<Fields> {
    Fields::itemized(&Outline { kind, records, run_together })
}

pub(crate) fn entity<'a>(world: &'a World<'a>, object: &'a Object<'a>) -> serde_json::Result<Fields> {
    let resolved = Resolved::new(object);
    let totals = Totals::of(world, &resolved);
    Fields::compact(&Entity {
        kind: object.kind,
        name: object.name.into(),
        key: object.key.into(),
        category: object.category.into(),
        types: resolved.types.iter().map(|&name| name.into()).collect(),
        total_cost: totals.cost,
        total_weight: totals.weight,
        needs_character: totals.needs_character,
        fields: resolved.fields.iter().map(|at| at.file.typed_field(at.field)).collect(),
        lines: object.subordinate_records(),
        run_together: run_together::in_object(object),
    })
}

pub(crate) fn schema(part: JsonPart, generator: &mut SchemaGenerator) -> Schema {
    let (typed, unchecked, character) = match part {
        JsonPart::Entity => return generator.subschema_for::<Entity>(),
        JsonPart::Outline => (
            generator.subschema_for::<Outline>(),
            generator.subschema_for::<Outline<UncheckedField>>(),
            saved::outline_schema(generator),
        ),
        JsonPart::LosslessFile => (
            generator.subschema_for::<LosslessFile>(),
            generator.subschema_for::<LosslessFile<Record<UncheckedField>>>(),
            saved::lossless_schema(generator),
        ),
    };
    let kinds = [FileKind::GameMode, FileKind::Install, FileKind::Unknown];
    schemars::json_schema!({
        "anyOf": [typed, {"allOf": [{"type": "object", "properties": {"kind": {"enum": kinds}}}, unchecked]}, character],
    })
}
