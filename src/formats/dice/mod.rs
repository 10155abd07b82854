//! Files of dice specifiers, one on each line.

mod editing;
mod ir;
mod json;
mod link;
mod load;
mod lower;
mod print;
pub(crate) mod syntax;

use std::path::Path;

use schemars::{Schema, SchemaGenerator};

use crate::diagnostic::Rule;
use crate::dice::rules;
use crate::format::model::Loaded;
use crate::format::options::OptionsType;
use crate::format::{Format, Job, JsonPart};
use crate::ir::{Fragment, RebuildError};
use crate::source::paths;
use ir::KIND;
pub(crate) use load::Options;

pub(super) struct DiceFiles;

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

    fn load(&self, job: &Job) -> Loaded {
        load::load(job)
    }

    fn options(&self) -> Option<OptionsType> {
        Some(OptionsType::of::<Options>())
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
        json::schema(part, generator)
    }
}
