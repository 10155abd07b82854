//! CGU, a character generator for first-edition AD&D: its tables, its characters and its descriptions.

#![allow(
    clippy::indexing_slicing,
    reason = "everything here has a fixed size: tables are indexed by their own ids, and rows by their own shapes"
)]

mod commands;
mod editing;
pub(crate) mod eval;
pub(crate) mod ir;
mod json;
pub(crate) mod link;
pub(crate) mod load;
mod lower;
pub(crate) mod print;
mod rules;
mod starter;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;

use std::path::Path;

use schemars::{Schema, SchemaGenerator};

use crate::diagnostic::Rule;
use crate::format::command::{Command, Generator, Parent};
use crate::format::model::Loaded;
use crate::format::options::OptionsType;
use crate::format::output::JsonOutput;
use crate::format::{Format, Found, Job, JsonPart, Starter};
use crate::formats::cgu::ir::descriptions::Subject;
use crate::ir::{Fragment, RebuildError};
use crate::source::{Encoding, EndMark, TextPolicy, Workspace, paths};

pub(crate) use load::options::Options;
pub(crate) use syntax::layout::RECORD_LENGTHS;

const TEXT: TextPolicy =
    TextPolicy { native: Encoding::Cp437, code_page: Encoding::Cp437, end_mark: EndMark::Stops };

pub(crate) const DATA_KIND: &str = "cgu:data";
const CHARACTERS_KIND: &str = "cgu:characters";
pub(crate) const DATA_FILE: &str = "DATA.CGU";
pub(crate) const ROSTER_FILE: &str = "CHRCTRS.CGU";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Data,
    Characters,
    Descriptions(Subject),
}

/// Each kind with its name for `--as`, and the name that CGU gives its file.
const KINDS: [(Kind, &str, &str); 4] = [
    (Kind::Data, DATA_KIND, DATA_FILE),
    (Kind::Characters, CHARACTERS_KIND, ROSTER_FILE),
    (Kind::Descriptions(Subject::Races), "cgu:races", "RACE.PRN"),
    (Kind::Descriptions(Subject::Classes), "cgu:classes", "CLASS.PRN"),
];

impl Kind {
    /// As `--as` takes it.
    pub fn name(self) -> &'static str {
        KINDS.iter().find(|(kind, ..)| *kind == self).map_or(DATA_KIND, |(_, name, _)| name)
    }

    fn named(name: &str) -> Self {
        KINDS.iter().find(|(_, own, _)| *own == name).map_or(Self::Data, |(kind, ..)| *kind)
    }
}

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
        if syntax::layout::begins_with_record(&workspace.files.read(path, 64).ok()?) {
            return Some(CHARACTERS_KIND);
        }
        let head = workspace.head(path, TEXT);
        let counts: Vec<usize> =
            syntax::items::read_lines(&head).take(3).map(|line| line.items.len()).collect();
        let begins_with_number = head.trim_start().starts_with(|c: char| c.is_ascii_digit());
        match counts[..] {
            [4, 6, 6] if begins_with_number => Some(DATA_KIND),
            _ if found == Found::InFolder || !has_extension => None,
            _ => Some(if begins_with_number { DATA_KIND } else { CHARACTERS_KIND }),
        }
    }

    fn load(&self, job: &Job) -> Loaded {
        let (collection, findings) = load::load(job);
        Loaded { model: Box::new(collection), findings }
    }

    fn options(&self) -> Option<OptionsType> {
        Some(OptionsType::of::<Options>())
    }

    fn starters(&self) -> Vec<Starter> {
        vec![Starter {
            name: "cgu",
            alias: "roster",
            help: "CGU's tables and texts, with an empty roster",
            game_modes: &[],
            files: |name, _| starter::files(name),
        }]
    }

    fn generator(&self) -> Option<Generator> {
        Some(Generator::new("a DATA.CGU", commands::generate::run))
    }

    fn commands(&self) -> Vec<Command> {
        vec![Command::new(Parent::Lorec, "roster", commands::roster::run).without_reading_flags()]
    }

    fn json_outputs(&self) -> Vec<JsonOutput> {
        vec![
            JsonOutput::generated::<print::sheet::Sheet>(
                "cgu-generate",
                "generate DATA.CGU --json",
                "characters",
            ),
            JsonOutput::of::<commands::generate::OddsDocument>("cgu-odds", "generate DATA.CGU --odds --json"),
            JsonOutput::of::<commands::roster::Document>("cgu-roster", "roster --json"),
        ]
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
