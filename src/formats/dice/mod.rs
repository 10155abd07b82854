//! Files of dice specifiers, one on each line.

mod editing;
pub(crate) mod lines;

use std::path::Path;

use rayon::prelude::*;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use crate::diagnostic::Rule;
use crate::dice::{Dialect, Notation, rules};
use crate::format::reading::read_text;
use crate::format::{Compiled, Format, Input, Job, JsonPart};
use crate::ir::{Fields, Fragment, RebuildError, TextFile, tidy};
use crate::source::{Encoding, Storage, paths};
use lines::{DiceRecord, DiceSyntax, Specifier, TEXT};

const KIND: &str = "dice";

pub(super) struct DiceFiles;

/// The one kind of file, and of entity.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Kind {
    #[default]
    Dice,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiceEntity")]
struct Entity {
    kind: Kind,
    /// The specifier in canonical spelling.
    #[serde(skip_deserializing)]
    name: String,
    #[serde(skip_deserializing)]
    min: i64,
    #[serde(skip_deserializing)]
    max: i64,
    #[serde(flatten)]
    specifier: Specifier,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiceSource")]
struct Outline {
    kind: Kind,
    /// The dialect that the whole file was read in, if one was chosen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    dialect: Option<Dialect>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DiceFile")]
struct LosslessFile<R = DiceRecord> {
    #[serde(flatten)]
    outline: Outline,
    #[serde(flatten)]
    text: TextFile<R>,
}

impl Outline {
    fn syntax(&self) -> DiceSyntax {
        DiceSyntax(self.dialect.into_iter().fold(Notation::default(), Notation::dialect))
    }
}

impl Format for DiceFiles {
    fn name(&self) -> &'static str {
        KIND
    }

    fn title(&self) -> &'static str {
        "Dice"
    }

    fn rules(&self) -> Vec<&'static Rule> {
        rules::RULES.to_vec()
    }

    fn kinds(&self) -> Vec<&'static str> {
        vec![KIND]
    }

    fn kind_by_name(&self, path: &Path) -> Option<&'static str> {
        paths::has_extension(path, KIND).then_some(KIND)
    }

    fn comment_marks(&self) -> &'static [char] {
        &['#']
    }

    fn compile(&self, job: &Job) -> serde_json::Result<Compiled> {
        let files: Vec<Compiled> =
            job.inputs.par_iter().map(|input| compile_file(input, job)).collect::<Result<_, _>>()?;
        Ok(files.into_iter().collect())
    }

    fn rebuild_lossless(&self, file: Fragment) -> Result<Vec<u8>, RebuildError> {
        let LosslessFile { outline, text } = file.parse()?;
        text.write(&outline.syntax()).map_err(|error| file.record_error(error))
    }

    fn rebuild_normalized(
        &self,
        outline: Option<Fragment>,
        entities: &[Fragment],
    ) -> Result<Vec<u8>, RebuildError> {
        let syntax = outline.map(Fragment::parse::<Outline>).transpose()?.unwrap_or_default().syntax();
        let record = |fragment: &Fragment| Ok(DiceRecord::Specifier(fragment.parse::<Entity>()?.specifier));
        let records: Vec<_> = entities.iter().map(record).collect::<Result<_, RebuildError>>()?;
        TextFile::canonical(Storage::plain(Encoding::Utf8), records)
            .write(&syntax)
            .map_err(|error| error.among(entities))
    }

    fn describe(&self, entity: Fragment) -> Result<Vec<String>, RebuildError> {
        let Specifier { dialect, expression, .. } = entity.parse::<Entity>()?.specifier;
        let range = Notation::default()
            .dialect(dialect)
            .parse(&expression.canonical(dialect))
            .map(|dice| dice.range());
        Ok(range.iter().map(|range| format!("from {} to {}", range.start(), range.end())).collect())
    }

    fn schema(&self, part: JsonPart, generator: &mut SchemaGenerator) -> Schema {
        match part {
            JsonPart::Entity => generator.subschema_for::<Entity>(),
            JsonPart::Outline => generator.subschema_for::<Outline>(),
            JsonPart::LosslessFile => generator.subschema_for::<LosslessFile>(),
        }
    }
}

fn compile_file(input: &Input, job: &Job) -> serde_json::Result<Compiled> {
    let mut out = Compiled::default();
    let Some(source) = read_text(job.workspace, &input.path, TEXT, &mut out.findings) else { return Ok(out) };
    let outline = Outline { kind: Kind::Dice, dialect: job.options.dialect };
    let syntax = outline.syntax();
    let records = syntax.lower(&source, &mut out.findings);
    let lossless =
        || Fields::itemized(&LosslessFile { outline, text: TextFile::capture(&syntax, &source, &records) });
    let entities = records.iter().filter_map(|read| {
        let DiceRecord::Specifier(specifier) = &read.record else { return None };
        let (name, (min, max)) = (specifier.expression.canonical(specifier.dialect), specifier.range.0);
        Some((
            source.line_number(read.span.start),
            Entity { kind: Kind::Dice, name, min, max, specifier: specifier.clone() },
        ))
    });
    out.add_edits(&source, job.goal, || tidy(&syntax, &source, &records));
    out.add_file(&source, job.goal, lossless, &outline, entities)?;
    Ok(out)
}
