//! PCGen's part of the JSON documents.

use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ir::{self, File, Head};
use super::kind::FileKind;
use super::link::{LineRef, Object, World};
use super::record::{Field, FileSyntax, Record};
use crate::format::{ExportedEntity, ExportedFile, HistoryStep};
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
pub(super) fn normalized(
    worlds: &[World],
    asked: &[Arc<File>],
) -> serde_json::Result<(Vec<ExportedFile>, Vec<ExportedEntity>)> {
    let address = |line: &ir::Line| std::ptr::from_ref(line).addr();
    let (mut absorbed, mut origins, mut objects) = (HashSet::default(), HashSet::default(), Vec::new());
    let asked_files: HashSet<_> = asked.iter().map(Arc::as_ptr).collect();
    for object in worlds
        .iter()
        .flat_map(|world| &world.objects)
        .filter(|object| asked_files.contains(&Arc::as_ptr(object.origin.file)))
    {
        absorbed.extend(object.lines.iter().chain(&object.header).map(|at| address(at.line)));
        if object.is_alive && origins.insert(address(object.origin.line)) {
            objects.push(object);
        }
    }
    objects.sort_by_key(|object| (object.kind, &object.origin.file.source.path, object.origin.line.span));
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

fn export(object: &Object) -> serde_json::Result<ExportedEntity> {
    let (own, subordinate): (Vec<&LineRef>, Vec<_>) =
        object.lines.iter().partition(|at| !at.line.head.is_subordinate());
    let counting = fields_that_count(object.header.iter().chain(own.iter().copied()));
    let types =
        counting.iter().filter(|(_, field)| field.is("TYPE")).map(|(at, field)| at.file.text(field.value()));
    let entity = Entity {
        kind: object.kind,
        name: object.name.into(),
        key: object.key.into(),
        category: object.category.into(),
        types: types_after(types),
        fields: counting.iter().map(|(at, field)| at.file.typed_field(field, at.line.context)).collect(),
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

/// A tag with one value keeps its last, and `.CLEAR` drops the fields of its tag that came before it.
fn fields_that_count<'a>(
    lines: impl Iterator<Item = &'a LineRef<'a>>,
) -> Vec<(&'a LineRef<'a>, &'a ir::Field)> {
    let all: Vec<_> =
        lines.flat_map(|at| at.file.fields(at.line).iter().map(move |field| (at, field))).collect();
    let (mut closed, mut counting) = (HashSet::from_iter(["KEY", "CATEGORY"]), Vec::new());
    for (at, field) in all.into_iter().rev() {
        let Some(tag) = field
            .tag
            .filter(|tag| !(closed.contains(tag.name) || tag.is_prerequisite() && closed.contains("PRE")))
        else {
            continue;
        };
        let value = at.file.text(field.value());
        let clears = matches!(value.split(['|', ',']).next(), Some(".CLEAR" | ".CLEARALL"))
            || tag.name == "TYPE" && value.starts_with(".CLEAR.");
        if tag.is_single || clears {
            closed.insert(tag.name);
        }
        if !matches!(value, ".CLEAR" | ".CLEARALL") {
            counting.push((at, field));
        }
    }
    counting.reverse();
    counting
}

fn types_after<'a>(values: impl Iterator<Item = &'a str>) -> Vec<Text> {
    let mut types: Vec<&str> = Vec::new();
    let mut words = values.flat_map(|value| value.trim_start_matches(".CLEAR.").split('.'));
    let mut seen = HashSet::default();
    while let Some(word) = words.next() {
        match word {
            "ADD" => {}
            "REMOVE" => words
                .next()
                .filter(|word| seen.remove(&super::link::AnyCase(word)))
                .into_iter()
                .for_each(|removed| types.retain(|own| !own.eq_ignore_ascii_case(removed))),
            _ => types.extend(seen.insert(super::link::AnyCase(word)).then_some(word)),
        }
    }
    types.into_iter().map(Text::from).collect()
}
