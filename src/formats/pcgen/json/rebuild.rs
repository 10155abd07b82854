//! PCGen files from JSON.

use super::decode::JsonField;
use super::{Entity, LosslessFile, Outline};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::record::{Opening, Record};
use crate::formats::pcgen::print::FileSyntax;
use crate::ir::{Fragment, RebuildError, TextFile};
use crate::source::{Encoding, Storage};

pub(crate) fn from_lossless(file: Fragment) -> Result<Vec<u8>, RebuildError> {
    let LosslessFile::<Record<JsonField>> { syntax, text } = file.parse()?;
    let written = text.try_map(|record| record.decode(syntax.kind)).and_then(|text| text.write(&syntax));
    written.map_err(|error| file.record_error(error))
}

pub(crate) fn from_normalized(
    outline: Option<Fragment>,
    entities: &[Fragment],
) -> Result<Vec<u8>, RebuildError> {
    let described: Option<Outline<JsonField>> = outline.map(Fragment::parse).transpose()?;
    let mut kind = described.as_ref().map(|outline| outline.kind);
    // For each record, the JSON that it came from.
    let (mut records, mut origins) = (Vec::new(), Vec::new());
    for &fragment in entities {
        let entity: Entity<JsonField> = fragment.parse()?;
        let file_kind = *kind.get_or_insert(entity.kind);
        if file_kind.of_objects() != entity.kind {
            return Err(
                fragment.error(format!("a file of kind `{}` cannot hold this entity", file_kind.word()))
            );
        }
        add_lines(entity, file_kind, &mut records);
        origins.resize(records.len(), fragment);
    }
    if let Some((described, fragment)) = described.zip(outline) {
        records.extend(described.records);
        origins.resize(records.len(), fragment);
    }
    let syntax = FileSyntax { kind: kind.unwrap_or(FileKind::Unknown), multi_line: false };
    let text = TextFile::canonical(Storage::plain(Encoding::Utf8), records);
    let written = text.try_map(|record| record.decode(syntax.kind)).and_then(|text| text.write(&syntax));
    written.map_err(|error| error.among(&origins))
}

fn add_lines(entity: Entity<JsonField>, file_kind: FileKind, records: &mut Vec<Record<JsonField>>) {
    let mut fields = Vec::new();
    if entity.key != entity.name {
        fields.push(JsonField::Tagged { tag: "KEY".into(), value: (*entity.key).into() });
    }
    if file_kind == FileKind::Ability {
        fields.push(JsonField::Tagged { tag: "CATEGORY".into(), value: (*entity.category).into() });
    }
    fields.extend(entity.fields);
    records.push(Record { opening: Opening::Definition { name: entity.name }, fields });
    records.extend(entity.lines);
}
