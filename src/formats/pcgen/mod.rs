//! PCGen's data: PCC campaigns, and the LST files that they list.

mod commands;
mod editing;
pub(crate) mod eval;
mod export;
mod ir;
mod kind;
mod link;
mod load;
mod lower;
mod modernise;
mod rebuild;
mod record;
mod rules;
pub(crate) mod starter;
mod syntax;
mod table;
mod tags;
#[cfg(test)]
mod tests;
mod tidy;
mod value;

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;
use schemars::{Schema, SchemaGenerator};

use crate::diagnostic::{Findings, Rule};
use crate::format::command::Command;
use crate::format::legacy::Row;
use crate::format::legacy::{self, Compiled, Goal, Legacy};
use crate::format::model::Loaded;
use crate::format::options::OptionsType;
use crate::format::{Format, Job, JsonPart, Starter, Term};
use crate::ir::{Fragment, RebuildError};
use crate::source::paths;
use kind::FileKind;
use link::World;
pub(crate) use load::options::Options;
use load::{Library, Plan, Unit};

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
        FileKind::ALL.iter().map(|kind| kind.name()).collect()
    }

    fn kind_by_name(&self, path: &Path) -> Option<&'static str> {
        [FileKind::Campaign, FileKind::Unknown]
            .map(FileKind::name)
            .into_iter()
            .find(|extension| paths::has_extension(path, extension))
    }

    fn comment_marks(&self) -> &'static [char] {
        &['#']
    }

    fn reserved(&self) -> &'static str {
        "\t|,:;=%*\\[].&"
    }

    fn load(&self, job: &Job) -> Loaded {
        legacy::load(&Self, job)
    }

    fn legacy(&self) -> Option<&dyn Legacy> {
        Some(self)
    }

    fn options(&self) -> Option<OptionsType> {
        Some(OptionsType::of::<Options>())
    }

    fn starters(&self) -> Vec<Starter> {
        vec![Starter {
            name: "campaign",
            alias: "pcgen",
            help: "A PCGen campaign",
            files: |name| Some(starter::files(name)),
        }]
    }

    fn commands(&self) -> Vec<Command> {
        commands::all()
    }

    fn rebuild_lossless(&self, file: Fragment) -> Result<Vec<u8>, RebuildError> {
        rebuild::from_lossless(file)
    }

    fn rebuild_normalized(
        &self,
        outline: Option<Fragment>,
        entities: &[Fragment],
    ) -> Result<Vec<u8>, RebuildError> {
        rebuild::from_normalized(outline, entities)
    }

    fn schema(&self, part: JsonPart, generator: &mut SchemaGenerator) -> Schema {
        match part {
            JsonPart::Entity => generator.subschema_for::<export::Entity>(),
            JsonPart::Outline => generator.subschema_for::<export::Outline>(),
            JsonPart::LosslessFile => generator.subschema_for::<export::LosslessFile>(),
        }
    }
}

impl Legacy for Pcgen {
    fn compile(&self, job: &Job, goal: Goal) -> serde_json::Result<Compiled> {
        let mut library = Library::new(job);
        let Plan { units, asked, owners } = Plan::new(&mut library);
        let linked: Vec<_> =
            units.par_iter().map(|unit| rules::check_world(&World::new(unit, &library))).collect();
        let mut findings = Findings::default();
        for (unit, (mut found, unresolved)) in units.iter().zip(linked) {
            if !unresolved.is_empty() && !job.options.skip_slow_hints {
                let everything = whole_game_mode(unit, &mut library);
                rules::name_suppliers(&unresolved, &World::new(&everything, &library), &mut found);
            }
            findings.append(found);
        }
        findings.append(std::mem::take(&mut library.findings));
        let reported: HashSet<&Path> = asked
            .iter()
            .map(|file| file.source.path.as_path())
            .chain(job.inputs.iter().map(|input| input.path.as_path()))
            .collect();
        findings.retain(|found| {
            reported.contains(found.place.source.path.as_path())
                || rules::campaigns::is_about_the_run(found.rule)
        });

        rules::eqvars::weigh_uses(&mut findings, job.options.get::<Options>().stock);

        let (files, entities) = match goal {
            Goal::Diagnostics | Goal::Tidy | Goal::Editor => Default::default(),
            Goal::Lossless => (
                asked
                    .par_iter()
                    .map(|file| export::lossless_file(file, job.options.get::<Options>().multi_line))
                    .collect::<Result<_, _>>()?,
                Vec::new(),
            ),
            Goal::Normalized => {
                let units: Vec<Unit> =
                    units.into_iter().chain([Unit::of_lone_files(&asked, &library)]).collect();
                export::normalized(
                    &units.iter().map(|unit| World::new(unit, &library)).collect::<Vec<_>>(),
                    &asked,
                )?
            }
        };
        Ok(Compiled {
            findings,
            checked: asked.iter().map(|file| Arc::clone(&file.source)).collect(),
            context: owners,
            files,
            entities,
            tidied: asked
                .iter()
                .filter(|_| goal == Goal::Tidy)
                .map(|file| (Arc::clone(&file.source), tidy::edits(file)))
                .collect(),
        })
    }

    fn describe(&self, entity: Fragment) -> Result<Vec<String>, RebuildError> {
        rebuild::describe(entity)
    }

    fn identify(&self, entity: &serde_json::Value) -> String {
        let [key, category] =
            ["key", "category"].map(|key| entity.get(key).and_then(|text| text.as_str()).unwrap_or_default());
        if category.is_empty() { key.to_owned() } else { format!("{key} ({category})") }
    }

    fn comparable(&self, entity: Fragment) -> Result<Vec<String>, RebuildError> {
        Ok(rebuild::comparable(entity.parse()?))
    }

    fn describe_source(&self, outline: Fragment) -> Result<Vec<String>, RebuildError> {
        let export::Outline { kind, records } = outline.parse()?;
        Ok(rebuild::print_all(kind, records))
    }

    fn tabulate(&self, entity: Fragment) -> Result<Row, RebuildError> {
        table::row(entity)
    }
}

/// Loads the job's campaigns, and puts a question to the character that `file` describes.
pub(crate) fn ask_character<R>(
    job: &Job,
    file: &eval::CharacterFile,
    is_described: bool,
    question: impl FnOnce(&eval::Character) -> Result<R, eval::Refusal>,
) -> Result<R, eval::Refusal> {
    let mut library = Library::new(job);
    let Plan { mut units, asked, .. } = Plan::new(&mut library);
    units.push(Unit::of_lone_files(&asked, &library));
    let worlds: Vec<_> = units.par_iter().map(|unit| World::new(unit, &library)).collect();
    question(&eval::Character::new(&worlds, file, is_described)?)
}

/// Read only when a name is missing, to say which book has it.
fn whole_game_mode(unit: &Unit, library: &mut Library) -> Unit {
    let others = library.catalog();
    let everything = library.union(&[], unit.mode.clone(), &others);
    library.read(everything.files.iter().map(|listed| (listed.path.as_path(), listed.kind)));
    everything
}
