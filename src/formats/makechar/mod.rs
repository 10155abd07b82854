//! MakeChar, Bill Seurer's character builder for GURPS Third Edition: `.DTA` data and `.GEN` genres.

mod catalog;
mod editing;
pub(crate) mod eval;
mod export;
mod gcs;
mod ir;
mod link;
mod load;
mod lower;
mod print;
mod rebuild;
mod rules;
pub(crate) mod starter;
mod syntax;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use schemars::{Schema, SchemaGenerator};

use crate::diagnostic::{Findings, Rule};
use crate::format::legacy::Row;
use crate::format::legacy::{self, Compiled, Goal, Legacy};
use crate::format::model::Loaded;
use crate::format::{Export, Format, Found, Job, JsonPart, Refusal, Tool};
use crate::ir::{Fragment, RebuildError, tidy};
use crate::source::{TextPolicy, Workspace, paths};

/// The kinds of file, which are also their extensions.
const DATA: &str = "dta";
const GENRE: &str = "gen";
pub(crate) const CHARACTER: &str = "makechar:character";

pub(crate) const NAME: &str = "makechar";

pub(super) struct MakeChar;

impl Format for MakeChar {
    fn name(&self) -> &'static str {
        NAME
    }

    fn title(&self) -> &'static str {
        "MakeChar"
    }

    fn rules(&self) -> Vec<&'static Rule> {
        rules::all()
    }

    fn kinds(&self) -> Vec<&'static str> {
        vec![DATA, GENRE, CHARACTER]
    }

    fn kind_by_name(&self, path: &Path) -> Option<&'static str> {
        [DATA, GENRE].into_iter().find(|extension| paths::has_extension(path, extension))
    }

    fn kind_by_content(&self, path: &Path, found: Found, workspace: &Workspace) -> Option<&'static str> {
        let head = workspace.head(path, print::DOS_TEXT);
        if paths::has_extension(path, "toml") {
            return names_a_genre(workspace, path).then_some(CHARACTER);
        }
        // In a folder, a data file under another extension is a backup.
        let is_data = found != Found::InFolder && head.starts_with("GURPS data file");
        is_data.then_some(DATA).or(genre_by_content(&head, found).then_some(GENRE))
    }

    fn comment_marks(&self) -> &'static [char] {
        &['*', '#']
    }

    fn reserved(&self) -> &'static str {
        ";,|@\\"
    }

    fn load(&self, job: &Job) -> Loaded {
        legacy::load(&Self, job)
    }

    fn legacy(&self) -> Option<&dyn Legacy> {
        Some(self)
    }

    fn export(&self, tool: Tool, job: &Job) -> Option<Result<Export, Refusal>> {
        let findings = (tool == Tool::Gcs)
            .then(|| self.compile(job, Goal::Diagnostics))?
            .map(|checked| checked.findings)
            .unwrap_or_default();
        Some(gcs::export(job).map(|export| Export { findings, ..export }))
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

impl Legacy for MakeChar {
    fn compile(&self, job: &Job, goal: Goal) -> serde_json::Result<Compiled> {
        let mut findings = Findings::default();
        let library = load::Library::read(job, &mut findings);
        let linked: Vec<Findings> = library.units_to_check().par_iter().map(rules::check_unit).collect();
        findings.append(linked.into_iter().collect());

        let genres = library.input_genres().map(|file| &file.source);
        let mut checked: Vec<_> =
            genres.chain(library.input_data().into_iter().map(|file| &file.source)).map(Arc::clone).collect();
        findings.drop_those_about(library.context());
        for input in job.inputs.iter().filter(|input| input.kind == CHARACTER && goal == Goal::Diagnostics) {
            checked.extend(eval::open_character(job, &input.path, &mut findings).map(|(source, _)| source));
        }
        let (files, entities) = match goal {
            Goal::Diagnostics | Goal::Tidy | Goal::Editor => Default::default(),
            Goal::Normalized => (export::outlines(&library)?, export::entities(&library)?),
            Goal::Lossless => (export::lossless_files(&library)?, Vec::new()),
        };
        let mut out = Compiled {
            findings,
            checked,
            context: library.context_genres(),
            files,
            entities,
            ..Compiled::default()
        };
        for file in library.input_data() {
            out.add_edits(&file.source, goal, || tidy(&print::DataSyntax, &file.source, &file.records));
        }
        Ok(out)
    }

    fn describe(&self, entity: Fragment) -> Result<Vec<String>, RebuildError> {
        rebuild::describe(entity)
    }

    /// A modifier's name is unique only within its category.
    fn identify(&self, entity: &serde_json::Value) -> String {
        let [name, kind, category] = ["name", "kind", "category"]
            .map(|key| entity.get(key).and_then(|text| text.as_str()).unwrap_or_default());
        if kind == "modifier" { format!("{category}: {name}") } else { name.to_owned() }
    }

    fn comparable(&self, entity: Fragment) -> Result<Vec<String>, RebuildError> {
        let category =
            entity.parse::<export::Entity>()?.category.map(|category| format!("category: {category}"));
        Ok(category.into_iter().chain(rebuild::describe(entity)?).collect())
    }

    fn describe_source(&self, outline: Fragment) -> Result<Vec<String>, RebuildError> {
        Ok(match outline.parse()? {
            export::Outline::Data { title, .. } => {
                Vec::from_iter(title.map(|title| format!("title: {title}")))
            }
            export::Outline::Genres { genres, .. } => {
                genres.iter().flat_map(|genre| Row::of(&serde_json::json!(genre)).lines()).collect()
            }
        })
    }

    fn tabulate(&self, entity: Fragment) -> Result<Row, RebuildError> {
        Ok(export::row(&entity.parse()?))
    }
}

/// A version 1 index has no extension of its own, so it is recognised even in a folder.
fn genre_by_content(head: &str, found: Found) -> bool {
    let mut words = head.split_whitespace();
    match (words.next(), words.next(), words.next()) {
        (Some("1"), Some("The"), Some("number")) => true,
        (Some("2"), Some("version"), _) => found != Found::InFolder,
        _ => false,
    }
}

/// Whether a TOML file has a `genre` before its first table.
fn names_a_genre(workspace: &Workspace, path: &Path) -> bool {
    let is_genre = |line: &str| {
        let value = line.strip_prefix("genre").and_then(|rest| rest.trim_start().strip_prefix('='));
        value.is_some_and(|value| value.contains(['.', '/']))
    };
    workspace.load(path, TextPolicy::UTF8).is_ok_and(|source| {
        source
            .text
            .split(['\r', '\n'])
            .map(str::trim_start)
            .take_while(|line| !line.starts_with('['))
            .any(is_genre)
    })
}

/// DOS and Windows cannot give a file such a name, whatever its extension.
fn is_dos_device(stem: &str) -> bool {
    let stem = stem.to_ascii_uppercase();
    let port = stem.strip_suffix(|last: char| last.is_ascii_digit());
    matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL") || matches!(port, Some("COM" | "LPT"))
}
