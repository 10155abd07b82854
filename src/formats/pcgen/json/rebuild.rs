//! PCGen files from JSON.

use std::collections::VecDeque;
use std::sync::Arc;

use super::decode::JsonField;
use super::linked::{self, Written};
use super::{Entity, LosslessFile, Outline};
use crate::diagnostic::{Edit, edited};
use crate::formats::pcgen::ir::File;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::record::{Opening, Record};
use crate::formats::pcgen::print::{FileSyntax, run_together};
use crate::ir::{Fragment, RebuildError, TextFile};
use crate::source::{Encoding, Source, Storage};

type Parsed<'a> = (Fragment<'a>, Entity<JsonField>);

pub(crate) fn from_lossless(file: Fragment) -> Result<Vec<u8>, RebuildError> {
    let LosslessFile::<Record<JsonField>> { syntax, text } = file.parse()?;
    let text = text.try_map(|record| record.decode(syntax.kind)).map_err(|error| file.record_error(error))?;
    // lorec 0.1.0 stored a spreadsheet's quotes in the values, and not in the layout.
    let with_quotes = FileSyntax { keeps_quotes: true, ..syntax };
    text.write(&syntax).or_else(|_| text.write(&with_quotes)).map_err(|error| file.record_error(error))
}

pub(crate) fn from_normalized(
    outline: Option<Fragment>,
    fragments: &[Fragment],
) -> Result<Vec<u8>, RebuildError> {
    let described: Option<Outline<JsonField>> = outline.map(Fragment::parse).transpose()?;
    let entities = parse_entities(fragments, described.as_ref().map(|outline| outline.kind))?;
    let kind =
        described.as_ref().map(|outline| outline.kind).or(entities.first().map(|(_, first)| first.kind));
    let kind = kind.unwrap_or(FileKind::Unknown);
    let (mut others, other_pairs) = described.map(|own| (own.records, own.run_together)).unwrap_or_default();

    // Levels and steps that belong to no object would join the last one.
    let orphans = others.iter().take_while(|record| !opens_an_object(record)).count();
    let has_orphans = others.iter().take(orphans).any(|record| !is_source_line(record, kind));
    let mut records = Vec::from_iter(others.drain(..if has_orphans { orphans } else { 0 }));
    // For each record, the JSON that it came from.
    let mut origins = Vec::from_iter(records.iter().filter_map(|_| outline));
    let (mut written, mut pairs) = (Vec::new(), Vec::new());
    for (json, mut entity) in in_writable_order(entities, kind) {
        let (start, key, category) = (records.len(), entity.key.clone(), entity.category.clone());
        let own_pairs = std::mem::take(&mut entity.run_together);
        add_lines(entity, kind, &mut records);
        origins.resize(records.len(), json);
        pairs.push((start..records.len(), own_pairs));
        written.push(Written { json, key, category, lines: start..records.len() });
    }
    pairs.push((records.len()..records.len() + others.len(), other_pairs));
    origins.extend(others.iter().filter_map(|_| outline));
    records.extend(others);

    let syntax = FileSyntax { keeps_quotes: true, ..FileSyntax::of(kind) };
    let text = TextFile::canonical(Storage::plain(Encoding::Utf8), records);
    let bytes = text.try_map(|record| record.decode(kind)).and_then(|text| text.write(&syntax));
    let bytes = bytes.map_err(|error| error.among(&origins))?;
    let lower = |text: String| syntax.lower(&Arc::new(Source::detached("", text)));
    let mut file = lower(String::from_utf8_lossy(&bytes).into_owned());
    let mut spaces: Vec<Edit> = Vec::new();
    for (lines, pairs) in pairs {
        spaces.extend(run_together::restore(&file, file.lines.get(lines).unwrap_or_default(), &pairs));
    }
    if !spaces.is_empty() {
        let spaced = lower(edited(&file.source.text, &spaces));
        if let Some(origin) = first_difference(&file, &spaced).and_then(|index| origins.get(index)) {
            return Err(
                origin.error("the format cannot hold it: `run_together` would be read as something else")
            );
        }
        file = spaced;
    }
    let bytes = file.source.text.clone().into_bytes();
    if kind.holds_objects() {
        linked::check(file, &written)?;
    }
    Ok(bytes)
}

fn parse_entities<'a>(
    fragments: &[Fragment<'a>],
    mut kind: Option<FileKind>,
) -> Result<Vec<Parsed<'a>>, RebuildError> {
    let mut entities = Vec::with_capacity(fragments.len());
    for &fragment in fragments {
        let entity: Entity<JsonField> = fragment.parse()?;
        let file_kind = *kind.get_or_insert(entity.kind);
        if file_kind.of_objects() != entity.kind {
            return Err(
                fragment.error(format!("a file of kind `{}` cannot hold this entity", file_kind.word()))
            );
        }
        entities.push((fragment, entity));
    }
    Ok(entities)
}

fn opens_an_object(record: &Record<JsonField>) -> bool {
    !matches!(record.opening, Opening::Fields | Opening::Level { .. })
}

fn is_source_line(record: &Record<JsonField>, kind: FileKind) -> bool {
    let Some(JsonField::Tagged { tag, .. }) = record.fields.first() else { return false };
    record.opening.context(kind, tag) == Context::Source
}

/// A `CLASS:` line whose name is the key of the open class continues that class, so such a class moves up by one,
/// or else waits for the next.
fn in_writable_order(entities: Vec<Parsed>, kind: FileKind) -> Vec<Parsed> {
    if kind != FileKind::Class {
        return entities;
    }
    let continues = |open: Option<&Parsed>, next: &Parsed| open.is_some_and(|open| open.1.key == next.1.name);
    let (mut ordered, mut waiting): (Vec<Parsed>, VecDeque<Parsed>) = Default::default();
    for next in entities {
        if !continues(ordered.last(), &next) {
            ordered.push(next);
        } else if let Some((open, earlier)) = ordered.split_last()
            && !continues(Some(&next), open)
            && !continues(earlier.last(), &next)
        {
            ordered.insert(ordered.len() - 1, next);
        } else {
            waiting.push_back(next);
        }
        while waiting.front().is_some_and(|first| !continues(ordered.last(), first)) {
            ordered.extend(waiting.pop_front());
        }
    }
    // The first line of a file continues nothing.
    for last in waiting {
        let fits_first = ordered.first().is_some_and(|first| !continues(Some(&last), first));
        ordered.insert(if fits_first { 0 } else { ordered.len() }, last);
    }
    ordered
}

fn add_lines(entity: Entity<JsonField>, file_kind: FileKind, records: &mut Vec<Record<JsonField>>) {
    let mut fields = Vec::new();
    // Without a `KEY`, these kinds take their `ABB` for one.
    let has_other_abbreviation = matches!(file_kind, FileKind::Stat | FileKind::Size | FileKind::Alignment)
        && entity.fields.iter().any(|field| {
            matches!(field, JsonField::Tagged { tag, value } if &**tag == "ABB" && value.as_str() != Some(&*entity.key))
        });
    if entity.key != entity.name || has_other_abbreviation {
        fields.push(JsonField::Tagged { tag: "KEY".into(), value: (*entity.key).into() });
    }
    if file_kind == FileKind::Ability {
        fields.push(JsonField::Tagged { tag: "CATEGORY".into(), value: (*entity.category).into() });
    }
    fields.extend(entity.fields);
    records.push(Record { opening: Opening::Definition { name: entity.name }, fields });
    records.extend(entity.lines);
}

/// The first line that the two files read differently.
fn first_difference(old: &File, new: &File) -> Option<usize> {
    old.lines.iter().zip(&new.lines).position(|(before, after)| {
        old.text(before.span) != new.text(after.span) && old.record(before) != new.record(after)
    })
}
