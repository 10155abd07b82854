//! CGU, a character generator for first-edition AD&D: its tables, its characters and its descriptions.

#![allow(
    clippy::indexing_slicing,
    reason = "everything here has a fixed size: tables are indexed by their own ids, and rows by their own shapes"
)]

mod checks;
pub(crate) mod data;
pub(crate) mod descriptions;
mod editing;
pub(crate) mod eval;
pub(crate) mod files;
pub(crate) mod ids;
mod json;
pub(crate) mod roster;
mod rules;
pub(crate) mod tables;
#[cfg(test)]
mod tests;

use std::path::Path;

use rayon::prelude::*;
use schemars::{Schema, SchemaGenerator};

pub(crate) use roster::layout::RECORD_LENGTHS;

use crate::diagnostic::Rule;
use crate::format::legacy::{self, Compiled, Goal, Legacy};
use crate::format::legacy::{Link, Row};
use crate::format::model::Loaded;
use crate::format::{Format, Found, Input, Job, JsonPart};
use crate::ir::{Fragment, RebuildError};
use crate::source::{Encoding, EndMark, TextPolicy, Workspace, paths};
use descriptions::Subject;

const TEXT: TextPolicy =
    TextPolicy { native: Encoding::Cp437, code_page: Encoding::Cp437, end_mark: EndMark::Stops };

pub(crate) const DATA_KIND: &str = "cgu:data";
const CHARACTERS_KIND: &str = "cgu:characters";
pub(crate) const ROSTER_FILE: &str = "CHRCTRS.CGU";

#[derive(Clone, Copy)]
enum Kind {
    Data,
    Characters,
    Descriptions(Subject),
}

/// Each kind with its name for `--as`, and the name that CGU gives its file.
const KINDS: [(Kind, &str, &str); 4] = [
    (Kind::Data, DATA_KIND, files::DATA_FILE),
    (Kind::Characters, CHARACTERS_KIND, ROSTER_FILE),
    (Kind::Descriptions(Subject::Races), "cgu:races", "RACE.PRN"),
    (Kind::Descriptions(Subject::Classes), "cgu:classes", "CLASS.PRN"),
];

pub(super) struct Cgu;

impl Format for Cgu {
    fn name(&self) -> &'static str {
        "cgu"
    }

    fn title(&self) -> &'static str {
        "CGU"
    }

    fn rules(&self) -> Vec<&'static Rule> {
        rules::RULES.to_vec()
    }

    fn kinds(&self) -> Vec<&'static str> {
        KINDS.iter().map(|(_, name, _)| *name).collect()
    }

    fn kind_by_name(&self, path: &Path) -> Option<&'static str> {
        let name = path.file_name()?;
        KINDS.iter().find(|(.., file)| name.eq_ignore_ascii_case(file)).map(|(_, kind, _)| *kind)
    }

    /// CGU imports characters from a file of any name, and people keep copies of their tables.
    fn kind_by_content(&self, path: &Path, found: Found, workspace: &Workspace) -> Option<&'static str> {
        let has_extension = paths::has_extension(path, "cgu");
        if found == Found::InFolder && !has_extension {
            return None;
        }
        if roster::layout::begins_with_record(&workspace.files.read(path, 64).ok()?) {
            return Some(CHARACTERS_KIND);
        }
        let head = workspace.head(path, TEXT);
        let counts: Vec<usize> =
            data::syntax::read_lines(&head).take(3).map(|line| line.items.len()).collect();
        let begins_with_number = head.trim_start().starts_with(|c: char| c.is_ascii_digit());
        match counts[..] {
            [4, 6, 6] if begins_with_number => Some(DATA_KIND),
            _ if found == Found::InFolder || !has_extension => None,
            _ => Some(if begins_with_number { DATA_KIND } else { CHARACTERS_KIND }),
        }
    }

    fn load(&self, job: &Job) -> Loaded {
        legacy::load(&Self, job)
    }

    fn legacy(&self) -> Option<&dyn Legacy> {
        Some(self)
    }

    fn rebuild_lossless(&self, file: Fragment) -> Result<Vec<u8>, RebuildError> {
        json::rebuild_lossless(file)
    }

    fn rebuild_normalized(
        &self,
        outline: Option<Fragment>,
        entities: &[Fragment],
    ) -> Result<Vec<u8>, RebuildError> {
        json::rebuild_normalized(outline, entities)
    }

    fn schema(&self, part: JsonPart, generator: &mut SchemaGenerator) -> Schema {
        match part {
            JsonPart::Entity => generator.subschema_for::<json::Entity>(),
            JsonPart::Outline => generator.subschema_for::<json::Outline>(),
            JsonPart::LosslessFile => generator.subschema_for::<json::LosslessFile>(),
        }
    }
}

impl Legacy for Cgu {
    fn compile(&self, job: &Job, goal: Goal) -> serde_json::Result<Compiled> {
        let compile = |input: &Input| {
            let kind =
                KINDS.iter().find(|(_, name, _)| *name == input.kind).map_or(Kind::Data, |(kind, ..)| *kind);
            json::compile(input, kind, job, goal)
        };
        Ok(job.inputs.par_iter().map(compile).collect::<Result<Vec<_>, _>>()?.into_iter().collect())
    }

    fn describe(&self, entity: Fragment) -> Result<Vec<String>, RebuildError> {
        json::describe(entity)
    }

    fn tabulate(&self, entity: Fragment) -> Result<Row, RebuildError> {
        let mut row = Row::of(&entity.parse()?);
        let link = |kind: &str| Some(Link::new(kind, kind, row.text(&format!("derived_{kind}"))?));
        row.links = ["race", "class", "alignment"].into_iter().filter_map(link).collect();
        Ok(row)
    }
}
