//! PCGen files from JSON.

use super::export::{Entity, LosslessFile, Outline};
use super::kind::FileKind;
use super::record::{Field, FileSyntax, Opening, Record};
use crate::ir::layout::Pieces;
use crate::ir::{Fragment, RebuildError, TextFile, TextSyntax};
use crate::source::{Encoding, Storage};

pub(super) fn from_lossless(file: Fragment) -> Result<Vec<u8>, RebuildError> {
    let LosslessFile { syntax, text } = file.parse()?;
    text.write(&syntax).map_err(|error| file.record_error(error))
}

pub(super) fn from_normalized(
    outline: Option<Fragment>,
    entities: &[Fragment],
) -> Result<Vec<u8>, RebuildError> {
    let described: Option<Outline> = outline.map(Fragment::parse).transpose()?;
    let mut kind = described.as_ref().map(|outline| outline.kind);
    // Each record with the JSON that it came from.
    let mut records: Vec<(Record, Fragment)> = Vec::new();
    for &fragment in entities {
        let entity: Entity = fragment.parse()?;
        let file_kind = *kind.get_or_insert(entity.kind);
        if file_kind.of_objects() != entity.kind {
            return Err(
                fragment.error(format!("a file of kind `{}` cannot hold this entity", file_kind.word()))
            );
        }
        records.extend(lines_of(entity, file_kind).map(|record| (record, fragment)));
    }
    records.extend(
        described.into_iter().zip(outline).flat_map(|(outline, fragment)| {
            outline.records.into_iter().map(move |record| (record, fragment))
        }),
    );
    let (records, origins): (Vec<_>, Vec<_>) = records.into_iter().unzip();
    let syntax = FileSyntax { kind: kind.unwrap_or(FileKind::Unknown), multi_line: false };
    TextFile::canonical(Storage::plain(Encoding::Utf8), records)
        .write(&syntax)
        .map_err(|error| error.among(&origins))
}

fn lines_of(entity: Entity, file_kind: FileKind) -> impl Iterator<Item = Record> {
    let field = |tag: &str, value: &str| Field::Tagged { tag: tag.into(), value: value.into() };
    let key = (entity.key != entity.name).then(|| field("KEY", &entity.key));
    let category = (file_kind == FileKind::Ability).then(|| field("CATEGORY", &entity.category));
    let fields = key.into_iter().chain(category).chain(entity.fields).collect();
    [Record { opening: Opening::Definition { name: entity.name }, fields }].into_iter().chain(entity.lines)
}

pub(super) fn print_all(kind: FileKind, records: impl IntoIterator<Item = Record>) -> Vec<String> {
    let print = |record: Record| {
        let mut pieces = Pieces::default();
        FileSyntax { kind, multi_line: false }.print(&record, &mut pieces);
        pieces.canonical()
    };
    records.into_iter().map(print).collect()
}

pub(super) fn written_lines(entity: Entity) -> (FileKind, Vec<String>) {
    let kind = entity.kind;
    (kind, print_all(kind, lines_of(entity, kind)))
}

/// An entity as PCGen's authors write it, with a line for each field.
pub(super) fn describe(entity: Fragment) -> Result<Vec<String>, RebuildError> {
    let mut lines = written_lines(entity.parse()?).1.into_iter();
    let own = lines.next().unwrap_or_default();
    Ok(own
        .split('\t')
        .skip(1)
        .map(str::to_owned)
        .chain(lines.map(|line| line.replace('\t', "   ")))
        .collect())
}

/// A line for each field. Fields of different tags may come in any order, so they are sorted by tag.
pub(super) fn comparable(entity: Entity) -> Vec<String> {
    let mut all = vec![format!("name: {}", entity.name)];
    for (index, line) in written_lines(entity).1.iter().enumerate() {
        let (head, mut fields) = line
            .split_once('\t')
            .map_or((line.as_str(), Vec::new()), |(head, rest)| (head, rest.split('\t').collect()));
        fields.sort_by_key(|field| field.split(':').next());
        all.extend((index > 0 && fields.is_empty()).then(|| head.to_owned()));
        all.extend(
            fields
                .iter()
                .map(|field| if index == 0 { (*field).to_owned() } else { format!("{head}  {field}") }),
        );
    }
    all
}
