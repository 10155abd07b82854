//! PCGen's part of the JSON documents.

use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::eval::{Amount, Appraisal, Item, Surroundings};
use super::ir::{self, File, Head};
use super::kind::FileKind;
use super::link::{LineRef, Object, Resolved, World};
use super::record::{Field, FileSyntax, Record};
use crate::format::HistoryStep;
use crate::format::legacy::{ExportedEntity, ExportedFile};
use crate::ir::{Fields, Text, TextFile};

/// An object after loading, with its copies and mods applied.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenEntity")]
pub(super) struct Entity {
    pub kind: FileKind,
    pub name: Text,
    pub key: Text,
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    pub category: Text,
    /// What its TYPE fields come to.
    #[serde(skip_deserializing)]
    pub types: Vec<Text>,
    /// Of equipment, with its modifiers.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<serde_json::Value>")]
    pub total_cost: Option<Amount>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<serde_json::Value>")]
    pub total_weight: Option<Amount>,
    /// Terms and prerequisites that the totals leave out, because only a character can answer them.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub needs_character: Vec<String>,
    /// The fields that count, in order, without KEY and CATEGORY.
    #[serde(default)]
    pub fields: Vec<Field>,
    /// A class's levels and subclasses, or a kit's steps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Record>,
}

/// What a file holds beside its entities.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenSource")]
pub(super) struct Outline {
    pub kind: FileKind,
    /// Every line that did not become part of an entity, such as a PCC's, or an edit of an object that is
    /// not among the entities.
    #[serde(default)]
    pub records: Vec<Record>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PcgenFile")]
pub(super) struct LosslessFile<R = Record> {
    #[serde(flatten)]
    pub syntax: FileSyntax,
    #[serde(flatten)]
    pub text: TextFile<R>,
}

pub(super) fn lossless_file(file: &Arc<File>, multi_line: bool) -> serde_json::Result<ExportedFile> {
    let (syntax, records) = (FileSyntax { kind: file.kind, multi_line }, file.records());
    let fields =
        Fields::itemized(&LosslessFile { syntax, text: TextFile::capture(&syntax, &file.source, &records) })?;
    Ok(ExportedFile { source: Arc::clone(&file.source), fields })
}

/// The objects defined in `asked`, and what is left of those files.
pub(super) fn normalized<'a>(
    worlds: &'a [World<'a>],
    asked: &[Arc<File>],
) -> serde_json::Result<(Vec<ExportedFile>, Vec<ExportedEntity>)> {
    let address = |line: &ir::Line| std::ptr::from_ref(line).addr();
    let (mut absorbed, mut origins, mut objects) = (HashSet::default(), HashSet::default(), Vec::new());
    let asked_files: HashSet<_> = asked.iter().map(Arc::as_ptr).collect();
    for (world, object) in worlds
        .iter()
        .flat_map(|world| world.objects.iter().map(move |object| (world, object)))
        .filter(|(_, object)| asked_files.contains(&Arc::as_ptr(object.origin.file)))
    {
        absorbed.extend(object.lines.iter().chain(&object.header).map(|at| address(at.line)));
        if object.is_alive && origins.insert(address(object.origin.line)) {
            objects.push((world, object));
        }
    }
    objects
        .sort_by_key(|(_, object)| (object.kind, &object.origin.file.source.path, object.origin.line.span));
    let outline = |file: &Arc<File>| {
        let is_left = |line: &&ir::Line| {
            !matches!(line.head, Head::Blank | Head::Comment(_) | Head::Unparsed(_))
                && !absorbed.contains(&address(line))
        };
        let records = file
            .lines
            .iter()
            .filter(is_left)
            .filter_map(|line| without_dropped_fields(file.record(line)))
            .collect();
        Ok(ExportedFile {
            source: Arc::clone(&file.source),
            fields: Fields::itemized(&Outline { kind: file.kind, records })?,
        })
    };
    Ok((
        asked.par_iter().map(outline).collect::<serde_json::Result<_>>()?,
        objects.into_par_iter().map(export).collect::<serde_json::Result<_>>()?,
    ))
}

/// `None` if PCGen drops the tag that opens the line.
fn without_dropped_fields(mut record: Record) -> Option<Record> {
    let is_dropped = |field: &Field| matches!(field, Field::Unparsed { .. });
    let opens_with_dropped =
        record.opening == super::record::Opening::Fields && record.fields.first().is_none_or(is_dropped);
    record.fields.retain(|field| !is_dropped(field));
    (!opens_with_dropped).then_some(record)
}

fn export<'a>((world, object): (&'a World<'a>, &'a Object<'a>)) -> serde_json::Result<ExportedEntity> {
    let (own, subordinate): (Vec<&LineRef>, Vec<_>) =
        object.lines.iter().partition(|at| !at.line.head.is_subordinate());
    let resolved = Resolved::new(object);
    let item = (object.kind == FileKind::Equipment).then(|| Item::new(world, &resolved).ok()).flatten();
    let alone = Surroundings::default();
    let appraisal = item.as_ref().map(|item| Appraisal::new(item, &alone));
    let entity = Entity {
        kind: object.kind,
        name: object.name.into(),
        key: object.key.into(),
        category: object.category.into(),
        types: resolved.types.iter().map(|&name| name.into()).collect(),
        total_cost: appraisal.as_ref().map(|item| item.cost().into()),
        total_weight: appraisal.as_ref().map(|item| item.weight().into()),
        needs_character: appraisal.map(Appraisal::into_needs).unwrap_or_default(),
        fields: resolved
            .fields
            .iter()
            .map(|(at, field)| at.file.typed_field(field, at.line.context))
            .collect(),
        lines: subordinate.iter().filter_map(|at| without_dropped_fields(at.file.record(at.line))).collect(),
    };
    let step = |at: &&LineRef| {
        let action = match at.line.head {
            Head::Copy(..) => "copy",
            Head::Mod(_) => "mod",
            _ => "define",
        };
        HistoryStep {
            action,
            source: Arc::clone(&at.file.source),
            line: at.file.source.line_number(at.line.span.start),
        }
    };
    let source = Arc::clone(&object.origin.file.source);
    Ok(ExportedEntity {
        line: source.line_number(object.origin.line.span.start),
        source,
        history: own.iter().map(step).collect(),
        fields: Fields::compact(&entity)?,
    })
}
