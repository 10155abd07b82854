//! PCGen's data: PCC campaigns, and the LST files that they list.

mod commands;
mod editing;
pub(crate) mod eval;
mod export;
pub(crate) mod ir;
mod json;
pub(crate) mod link;
mod load;
pub(crate) mod lower;
pub(crate) mod print;
mod rules;
mod starter;
mod syntax;
#[cfg(test)]
mod tests;

use std::path::Path;

use schemars::{Schema, SchemaGenerator};

use crate::diagnostic::Rule;
use crate::format::characters::CharacterChange;
use crate::format::command::{Command, Host};
use crate::format::model::Loaded;
use crate::format::options::OptionsType;
use crate::format::output::JsonOutput;
use crate::format::{Format, Job, JsonPart, Starter, Term};
use crate::ir::{Fragment, RebuildError};
use crate::source::paths;
use ir::kind::FileKind;
use ir::{saved, tags};
use json::rebuild;
pub(crate) use load::model::PcgenModel;
pub(crate) use load::options::Options;

pub(super) struct Pcgen;

impl Format for Pcgen {
    fn name(&self) -> &'static str {
        "pcgen"
    }

    fn title(&self) -> &'static str {
        "PCGen"
    }

    fn rules(&self) -> Vec<&'static Rule> {
        rules::all()
    }

    fn glossary(&self) -> Vec<Term> {
        tags::glossary()
    }

    fn kinds(&self) -> Vec<&'static str> {
        FileKind::ALL.iter().map(|kind| kind.name()).chain([saved::KIND]).collect()
    }

    fn kind_by_name(&self, path: &Path) -> Option<&'static str> {
        [FileKind::Campaign.name(), FileKind::Unknown.name(), saved::KIND]
            .into_iter()
            .find(|extension| paths::has_extension(path, extension))
    }

    fn comment_marks(&self) -> &'static [char] {
        &['#']
    }

    fn reserved(&self) -> &'static str {
        "\t|,:;=%*\\[].&"
    }

    fn ignores_letter_case(&self) -> bool {
        true
    }

    fn load(&self, job: &Job) -> Loaded {
        load::model::load(job)
    }

    fn options(&self) -> Option<OptionsType> {
        Some(OptionsType::of::<Options>())
    }

    fn starters(&self) -> Vec<Starter> {
        vec![Starter {
            name: "campaign",
            alias: "pcgen",
            help: "A PCGen campaign",
            game_modes: starter::GAME_MODES,
            files: |name, mode| Some(starter::files(name, mode)),
        }]
    }

    fn commands(&self) -> Vec<Command> {
        commands::all()
    }

    fn compare_characters(
        &self,
        versions: [&Path; 2],
        characters: &Path,
        host: &dyn Host,
    ) -> anyhow::Result<Vec<CharacterChange>> {
        commands::compare::compare(versions, characters, host)
    }

    fn json_outputs(&self) -> Vec<JsonOutput> {
        vec![
            JsonOutput::of::<commands::FormulaDocument>("pcgen-formula", "eval formula --json"),
            JsonOutput::of::<eval::ItemSheet>("pcgen-item", "eval item --json"),
            JsonOutput::of::<eval::character::sheet::CharacterSheet>(
                "pcgen-character",
                "eval character FILE.pcg --json",
            ),
            JsonOutput::of::<commands::character::ExplanationDocument>(
                "pcgen-explanation",
                "eval character FILE.pcg --explain NAME --json",
            ),
        ]
    }

    fn rebuild_lossless(&self, file: Fragment) -> Result<Vec<u8>, RebuildError> {
        if json::saved::is_character(file) {
            json::saved::from_lossless(file)
        } else {
            rebuild::from_lossless(file)
        }
    }

    fn rebuild_normalized(
        &self,
        outline: Option<Fragment>,
        entities: &[Fragment],
    ) -> Result<Vec<u8>, RebuildError> {
        match outline {
            Some(outline) if json::saved::is_character(outline) => json::saved::from_normalized(outline),
            _ => rebuild::from_normalized(outline, entities),
        }
    }

    fn schema(&self, part: JsonPart, generator: &mut SchemaGenerator) -> Schema {
        json::schema(part, generator)
    }
}
