//! MakeChar, Bill Seurer's character builder for GURPS Third Edition: `.DTA` data and `.GEN` genres.

mod commands;
mod editing;
pub(crate) mod eval;
mod export;
mod ir;
mod json;
mod link;
pub(crate) mod load;
pub(crate) mod lower;
mod print;
mod rules;
pub(crate) mod starter;
mod syntax;
#[cfg(test)]
mod tests;

use std::path::Path;

use schemars::{Schema, SchemaGenerator, json_schema};

use crate::diagnostic::{Findings, Rule};
use crate::format::command::{Command, Generator, Parent};
use crate::format::model::Loaded;
use crate::format::output::JsonOutput;
use crate::format::{Exporter, Format, Found, Job, JsonPart, Starter};
use crate::ir::{Fragment, RebuildError};
use crate::source::{TextPolicy, Workspace, paths};
use json::rebuild;
use load::MakeCharModel;

/// The kinds of file, which are also their extensions.
const DATA: &str = "dta";
const GENRE: &str = "gen";
const CHARACTER: &str = "makechar:character";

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
        if paths::has_extension(path, "toml") {
            return if names_a_genre(workspace, path) { Some(CHARACTER) } else { None };
        }
        let head = workspace.head(path, print::DOS_TEXT);
        // In a folder, a data file under another extension is a backup.
        if found != Found::InFolder && head.starts_with("GURPS data file") {
            return Some(DATA);
        }
        if genre_by_content(&head, found) { Some(GENRE) } else { None }
    }

    fn holds_data(&self, kind: &str) -> bool {
        kind != CHARACTER
    }

    fn comment_marks(&self) -> &'static [char] {
        &['*', '#']
    }

    fn reserved(&self) -> &'static str {
        ";,|@\\"
    }

    fn load(&self, job: &Job) -> Loaded {
        let mut findings = Findings::default();
        let model = MakeCharModel::load(job, &mut findings);
        Loaded { model: Box::new(model), findings }
    }

    fn exporters(&self) -> Vec<Exporter> {
        vec![Exporter {
            name: "gcs",
            help: "MakeChar data as libraries, templates and sheets for GURPS Character Sheet",
            input: "MakeChar data",
            export: |checked| export::export(checked.model()?),
        }]
    }

    fn starters(&self) -> Vec<Starter> {
        vec![Starter {
            name: "genre",
            alias: "makechar",
            help: "A MakeChar genre, with data files and a character",
            game_modes: &[],
            files: |name, _| starter::files(name),
        }]
    }

    fn generator(&self) -> Option<Generator> {
        Some(Generator::new("a genre", commands::generate))
    }

    fn commands(&self) -> Vec<Command> {
        vec![Command::new(Parent::Eval, "character", commands::evaluate)]
    }

    fn json_outputs(&self) -> Vec<JsonOutput> {
        vec![
            JsonOutput::of::<eval::sheet::Sheet>("makechar-character", "eval character FILE.toml --json"),
            JsonOutput::generated::<eval::sheet::Sheet>(
                "makechar-generate",
                "generate GENRE --json",
                "characters",
            ),
        ]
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
            JsonPart::Entity => {
                let kinds = [
                    generator.subschema_for::<json::Entity>(),
                    generator.subschema_for::<json::CharacterEntity>(),
                ];
                json_schema!({"anyOf": kinds})
            }
            JsonPart::Outline => generator.subschema_for::<json::Outline>(),
            JsonPart::LosslessFile => generator.subschema_for::<json::LosslessFile>(),
        }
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
