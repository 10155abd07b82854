//! Pokégame projects: the game index, project indexes, maps, map arrays and event files.

mod bitmap;
mod checks;
mod editing;
pub(crate) mod eval;
mod export;
pub(crate) mod ir;
mod json;
pub(crate) mod keywords;
pub(crate) mod load;
mod lower;
mod print;
mod recognise;
mod rules;
pub(crate) mod starter;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;

use std::path::Path;

use schemars::{Schema, SchemaGenerator};
use strum::VariantArray;

use crate::diagnostic::Rule;
use crate::format::legacy::Row;
use crate::format::legacy::{self, Compiled, Goal, Legacy};
use crate::format::model::Loaded;
use crate::format::{Export, Format, Found, Job, JsonPart, Refusal, Tool};
use crate::ir::{Fragment, RebuildError};
use crate::source::{Encoding, EndMark, TextPolicy, Workspace};
use keywords::Kind;
use load::World;
use recognise::Evidence;

pub(crate) const NAME: &str = "pokegame";
const INDEX_FILE: &str = "gameindex.txt";
const TEXT: TextPolicy =
    TextPolicy { native: Encoding::Windows1252, code_page: Encoding::Windows1252, end_mark: EndMark::Stops };

pub(super) struct Pokegame;

/// Loads and checks the inputs. The findings are those about any file that was read.
pub(crate) fn open(job: &Job) -> World {
    let mut world = load::load(job);
    world.games.iter().for_each(|game| checks::check(game, job.workspace, &mut world.findings));
    world
}

impl Format for Pokegame {
    fn name(&self) -> &'static str {
        NAME
    }

    fn title(&self) -> &'static str {
        "Pokégame"
    }

    fn rules(&self) -> Vec<&'static Rule> {
        rules::RULES.to_vec()
    }

    fn kinds(&self) -> Vec<&'static str> {
        Kind::VARIANTS.iter().map(|kind| kind.name()).collect()
    }

    fn kind_by_name(&self, path: &Path) -> Option<&'static str> {
        path.file_name()?.eq_ignore_ascii_case(INDEX_FILE).then(|| Kind::GameIndex.name())
    }

    fn kind_by_content(&self, path: &Path, found: Found, workspace: &Workspace) -> Option<&'static str> {
        let (kind, evidence) = recognise::kind_of(workspace, path)?;
        (evidence == Evidence::Strong || found != Found::InFolder).then(|| kind.name())
    }

    fn load(&self, job: &Job) -> Loaded {
        legacy::load(&Self, job)
    }

    fn legacy(&self) -> Option<&dyn Legacy> {
        Some(self)
    }

    fn export(&self, tool: Tool, job: &Job) -> Option<Result<Export, Refusal>> {
        matches!(tool, Tool::Tiled | Tool::Png).then(|| export::export(open(job), tool, job.workspace))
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

impl Legacy for Pokegame {
    fn compile(&self, job: &Job, goal: Goal) -> serde_json::Result<Compiled> {
        let World { reported, mut findings, games } = open(job);
        // A file that cannot be read is in no list, and is reported wherever it is.
        findings.retain(|found| {
            reported.contains_key(&found.place.source.path) || found.place.source.text.is_empty()
        });
        let projects = games.iter().filter_map(|game| Some(game.project_file.as_ref()?.source.path.clone()));
        let context = projects.filter(|path| !reported.contains_key(path)).collect();
        let mut out = Compiled { findings, context, ..Compiled::default() };
        reported.values().try_for_each(|file| json::add(file, goal, &mut out))?;
        Ok(out)
    }

    fn describe(&self, entity: Fragment) -> Result<Vec<String>, RebuildError> {
        json::describe(entity)
    }

    fn tabulate(&self, entity: Fragment) -> Result<Row, RebuildError> {
        json::tabulate(entity)
    }
}
