//! The fuzz targets, which `fuzz/run` drives.
//!
//! An input's first byte picks one file of an example project, and its second an activity. The rest
//! replaces that file, so that it is linked and evaluated in a real context.

mod activities;
mod evaluation;
#[cfg(test)]
mod finds;
mod json;
mod parsers;

use super::{example, with_lines};
use crate::MemoryFiles;
use crate::formats::{FORMATS, makechar};

type Named = (String, Vec<u8>);

const CONFIGURATION: &str = "select = []\nignore = [\"replaced-entry\"]\nexclude = [\"old/\", \"*.bak\"]\n\
    encoding = \"cp437\"\ndialect = \"modern\"\n[severity]\nmissing-comma = \"note\"\n\
    [per-path-ignores]\n\"a/**\" = [\"unmatched-name\"]\n[pcgen]\nmulti-line = true\n";

/// One kind of input.
pub struct Target {
    project: Vec<Named>,
    /// The files of the project that an input may replace.
    replaceable: Vec<usize>,
    exercise: Exercise,
}

#[derive(Clone, Copy)]
enum Exercise {
    /// An input goes to one parser, and the project only gives the seeds.
    Alone(parsers::Parser),
    Files,
    /// An input is a line number and a few lines to put there. Widely damaged CGU tables are slow to read.
    Lines,
    /// The files are JSON documents.
    JsonText,
    /// The same, and an input is a list of edits to their values.
    JsonValues,
}

impl Target {
    /// What `named` takes.
    pub const NAMES: &[&str] = &[
        "makechar",
        "character",
        "pcgen",
        "pcg",
        "eqvar",
        "cgu-tables",
        "cgu-rows",
        "cgu-records",
        "pokegame",
        "bitmap",
        "dice",
        "settings",
        "json-text",
        "json-values",
        "pcgen-parser",
        "pcg-parser",
        "makechar-parser",
        "roster-parser",
        "dice-parser",
    ];

    /// Panics unless the name is in [`Self::NAMES`].
    pub fn named(name: &str) -> Self {
        let with = |mut project: Vec<Named>, name: &str, text: &str| {
            project.push((name.to_owned(), text.into()));
            project
        };
        let (project, endings): (_, &[&str]) = match name {
            "makechar" => (example("makechar/saltmere"), &[""]),
            "makechar-parser" => (example("makechar"), &[".DTA"]),
            "roster-parser" => (example("cgu"), &["CHRCTRS.CGU"]),
            "character" => (makechar::starter::files("Test").unwrap(), &[""]),
            "pcgen" | "pcgen-parser" => (example("pcgen"), &[""]),
            "pcg" | "pcg-parser" => (example("party"), &[".pcg"]),
            "eqvar" => {
                (with(example("eqvar"), evaluation::SPY, include_str!("../../../docs/spy.toml")), &[""])
            }
            "cgu-tables" | "cgu-rows" => (example("cgu"), &["DATA.CGU"]),
            "cgu-records" => (example("cgu"), &["CHRCTRS.CGU", ".PRN"]),
            "pokegame" => (example("pokegame"), &[".txt", ".map", ".arr", ".evt"]),
            "bitmap" => (example("pokegame"), &["chest.bmp", "tiles.bmp"]),
            "dice" | "dice-parser" => (example("dice"), &[""]),
            "settings" => (with(example("makechar/broken"), "lorec.toml", CONFIGURATION), &[".toml", ".DTA"]),
            "json-text" | "json-values" => (json::documents(), &[""]),
            _ => panic!("the targets are {:?}", Self::NAMES),
        };
        let exercise = match name {
            "cgu-rows" => Exercise::Lines,
            "json-text" => Exercise::JsonText,
            "json-values" => Exercise::JsonValues,
            "pcgen-parser" => Exercise::Alone(parsers::pcgen),
            "pcg-parser" => Exercise::Alone(parsers::saved_character),
            "makechar-parser" => Exercise::Alone(parsers::makechar),
            "roster-parser" => Exercise::Alone(parsers::roster),
            "dice-parser" => Exercise::Alone(parsers::dice),
            _ => Exercise::Files,
        };
        let is_replaceable = |&index: &usize| endings.iter().any(|ending| project[index].0.ends_with(ending));
        Self { replaceable: (0..project.len()).filter(is_replaceable).collect(), project, exercise }
    }

    /// Inputs to start from: the project's own files, and the examples of the rules.
    pub fn seeds(&self) -> Vec<Vec<u8>> {
        let examples = FORMATS.iter().flat_map(|format| format.rules()).flat_map(|rule| rule.bad);
        let examples: Vec<_> = examples.collect();
        let extension = |name: &str| name.rsplit('.').next().map(str::to_ascii_lowercase);
        let mut seeds = Vec::new();
        for (choice, &index) in (0..).zip(&self.replaceable) {
            let (name, content) = &self.project[index];
            if matches!(self.exercise, Exercise::Lines) {
                let lines = (0_u16..).zip(content.split(|&byte| byte == b'\n'));
                let seed = |(number, line): (u16, &[u8])| {
                    [&[choice, number as u8][..], &number.to_be_bytes(), line.trim_ascii_end()].concat()
                };
                seeds.extend(lines.map(seed));
                continue;
            }
            let content =
                if matches!(self.exercise, Exercise::JsonValues) { &b"\0\x09\0-1"[..] } else { content };
            seeds.extend(
                (0..activities::ALL.len() as u8).map(|activity| [&[choice, activity], content].concat()),
            );
            let alike = examples.iter().filter(|(own, _)| extension(own) == extension(name));
            let share = alike.skip(usize::from(choice) % 4).step_by(self.replaceable.len().min(4));
            seeds.extend(share.map(|(_, text)| [&[choice, 0], text.as_bytes()].concat()));
        }
        seeds
    }

    /// Words that help a fuzzer through the lexers.
    pub fn dictionary() -> Vec<String> {
        let terms = FORMATS.iter().flat_map(|format| format.glossary());
        terms.filter_map(|term| Some(term.syntax.split_inclusive([':', ' ']).next()?.to_owned())).collect()
    }

    /// Panics if a promise is broken.
    pub fn run(&self, input: &[u8]) {
        let [choice, activity, content @ ..] = input else { return };
        let (name, original) = &self.project[self.replaceable[usize::from(*choice) % self.replaceable.len()]];
        // Most inputs get the first, which is the quickest.
        let activity = activities::ALL.get(usize::from(*activity % 16)).unwrap_or(&activities::ALL[0]);
        match self.exercise {
            Exercise::Alone(parse) => parse(*choice, content),
            Exercise::Files => activity(&self.with(name, content), name),
            Exercise::Lines => {
                let Some((number, text)) = content.split_first_chunk() else { return };
                let lines = original.split(|&byte| byte == b'\n').count();
                let first = 1 + usize::from(u16::from_be_bytes(*number)) % (lines - 1);
                activity(
                    &self.with(name, &with_lines(original, first, &String::from_utf8_lossy(text))),
                    name,
                );
            }
            Exercise::JsonText => json::rebuild(&String::from_utf8_lossy(content)),
            Exercise::JsonValues => json::rebuild(&json::edited(original, content)),
        }
    }

    fn with(&self, name: &str, content: &[u8]) -> MemoryFiles {
        let mut files: MemoryFiles = self.project.iter().cloned().collect();
        files.insert(name, content);
        files
    }
}
