//! Pokégame projects: the game index, project indexes, maps, map arrays and event files.

mod commands;
mod editing;
pub(crate) mod eval;
#[cfg(feature = "images")]
mod export;
pub(crate) mod ir;
mod json;
pub(crate) mod link;
pub(crate) mod load;
mod lower;
pub(crate) mod print;
mod rules;
pub(crate) mod starter;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;

use std::path::Path;

use schemars::{Schema, SchemaGenerator};
use strum::VariantArray;

use crate::diagnostic::Rule;
use crate::format::command::{Command, Generator, Parent};
use crate::format::model::Loaded;
use crate::format::output::JsonOutput;
use crate::format::{Exporter, Format, Found, Job, JsonPart, Starter};
#[cfg(feature = "images")]
use crate::formats::pokegame::export::Tool;
use crate::formats::pokegame::load::recognise::Evidence;
use crate::formats::pokegame::syntax::keywords::Kind;
use crate::ir::{Fragment, RebuildError};
use crate::source::{Encoding, EndMark, TextPolicy, Workspace};

pub(crate) const NAME: &str = "pokegame";
const INDEX_FILE: &str = "gameindex.txt";
const PLAYER_FILE: &str = "sprites.bmp";
const TEXT: TextPolicy =
    TextPolicy { native: Encoding::Windows1252, code_page: Encoding::Windows1252, end_mark: EndMark::Stops };

pub(super) struct Pokegame;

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
        let (kind, evidence) = load::recognise::kind_of(workspace, path)?;
        (evidence == Evidence::Strong || found != Found::InFolder).then(|| kind.name())
    }

    fn load(&self, job: &Job) -> Loaded {
        let (world, findings) = load::load(job);
        Loaded { model: Box::new(world), findings }
    }

    #[cfg(feature = "images")]
    fn exporters(&self) -> Vec<Exporter> {
        vec![
            Exporter {
                name: "tiled",
                help: "Pokégame maps for the Tiled editor, with their images",
                input: "Pokégame map",
                export: |checked| export::export(checked.model()?, Tool::Tiled, &checked.workspace),
            },
            Exporter {
                name: "png",
                help: "A picture of each Pokégame map",
                input: "Pokégame map",
                export: |checked| export::export(checked.model()?, Tool::Png, &checked.workspace),
            },
        ]
    }

    fn starters(&self) -> Vec<Starter> {
        vec![Starter {
            name: "pokegame",
            alias: "project",
            help: "A Pokégame project, with its game index",
            game_modes: &[],
            files: |name, _| starter::files(name),
        }]
    }

    fn generator(&self) -> Option<Generator> {
        Some(Generator::new("a Pokégame map", commands::encounters::run))
    }

    fn commands(&self) -> Vec<Command> {
        vec![
            Command::new(Parent::Eval, "events", commands::events::run),
            Command::new(Parent::Eval, "walkthrough", commands::walkthrough::run),
        ]
    }

    fn json_outputs(&self) -> Vec<JsonOutput> {
        vec![
            JsonOutput::of::<commands::events::Document>("pokegame-events", "eval events --json"),
            JsonOutput::of::<commands::walkthrough::Document>(
                "pokegame-walkthrough",
                "eval walkthrough --json",
            ),
            JsonOutput::generated::<eval::encounters::Encounter>(
                "pokegame-generate",
                "generate MAP --json",
                "encounters",
            ),
            JsonOutput::of::<commands::encounters::OddsDocument>(
                "pokegame-odds",
                "generate MAP --odds --json",
            ),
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
