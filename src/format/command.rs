//! The commands that a format adds, and all that they can reach.

use std::any::Any;
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use serde::de::DeserializeOwned;

use super::model::Model;
use super::options::{Options, add_flags};
use super::{Input, Refusal};
use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::envelope::SCHEMA_VERSION;
use crate::ir::write_array;
use crate::source::{Files, Source, Workspace};

/// How a command that could run ended. One that fails with a [`Refusal`] also exits with 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Clean,
    FoundErrors,
}

impl Outcome {
    pub fn failing_if(found_errors: bool) -> Self {
        if found_errors { Self::FoundErrors } else { Self::Clean }
    }
}

pub(crate) type Writing<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// The driver, the terminal, the disk and the clock, as a format's command sees them.
pub(crate) trait Host {
    /// Loads and checks the inputs that are of the command's format, with the configuration and the flags for
    /// reading. If there are none, the model is empty.
    fn load(&self, request: Request) -> anyhow::Result<Checked<'_>>;

    fn files(&self) -> &dyn Files;

    /// A small file that the user named beside the data.
    fn read_text(&self, path: &Path) -> anyhow::Result<String>;

    /// Saves a new version of a file that the command has read, wholly or not at all, and refuses if another
    /// program has changed it since. A file that the command has not read must not exist.
    fn save_edit(&self, path: &Path, bytes: &[u8]) -> anyhow::Result<()>;

    /// Writes a file that must not exist yet.
    fn write_new(&self, path: &Path, bytes: &[u8]) -> anyhow::Result<()>;

    /// Writes to standard output. `print` is the same without the box.
    fn print_boxed(&self, write: Writing) -> anyhow::Result<()>;

    /// Tells the person something that is not part of the result.
    fn say(&self, line: &str);

    /// The worst few errors and warnings.
    fn say_problems(&self, diagnostics: &[&Diagnostic]) -> anyhow::Result<()>;

    /// Where a person's answers come from, and where the questions go.
    fn dialogue(&self) -> (Box<dyn BufRead>, Box<dyn Write>);

    fn now(&self) -> jiff::ZonedDateTime;

    fn seed_or_random(&self, seed: Option<u64>) -> u64;
}

impl dyn Host + '_ {
    /// Writes the command's result to standard output.
    pub fn print(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        self.print_boxed(Box::new(write))
    }

    pub fn read_toml<T: DeserializeOwned>(&self, path: &Path) -> anyhow::Result<T> {
        let source = Source::detached("", self.read_text(path)?);
        crate::syntax::toml(&source.text).map_err(|fault| {
            anyhow::anyhow!("{}:{}: {}", path.display(), source.line_number(fault.span.start), fault.node)
        })
    }
}

/// What a command wants loaded.
pub(crate) struct Request {
    pub inputs: Inputs,
    /// These replace the options that the configuration and the flags give their format.
    pub options: Options,
}

pub(crate) enum Inputs {
    /// Files and folders as the user named them, in which the format's files are looked for.
    Paths(Vec<PathBuf>),
    /// Files whose kinds the command knows. One that cannot be read is a finding.
    Files(Vec<(PathBuf, &'static str)>),
}

impl Request {
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            inputs: Inputs::Paths(paths.into_iter().map(Into::into).collect()),
            options: Options::default(),
        }
    }
}

/// One format's model, with the findings that `check` reports for it.
pub(crate) struct Checked<'a> {
    pub model: Box<dyn Model>,
    /// In order of file and position, after suppressions and configuration.
    pub diagnostics: Vec<Diagnostic>,
    pub workspace: Workspace<'a>,
    pub inputs: Vec<Input>,
    pub options: Options,
}

impl Checked<'_> {
    /// The model as the type that the format's `load` gave it.
    pub fn model<M: Model>(&self) -> Result<&M, Refusal> {
        let model: &dyn Any = &*self.model;
        model.downcast_ref().ok_or_else(|| Refusal("the data is of another format".to_owned()))
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|found| found.severity == Severity::Error)
    }
}

/// Where a command stands on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parent {
    Lorec,
    Eval,
}

type RunCommand = Box<dyn Fn(&ArgMatches, &dyn Host) -> anyhow::Result<Outcome>>;

/// Formats can share one, if its arguments are the same and include a `path`. The format that knows that file by its
/// name runs it, and otherwise the first.
pub(crate) struct Command {
    pub parent: Parent,
    pub definition: clap::Command,
    /// Whether it takes `--as`, `--config` and the other flags that say how files are read.
    pub has_reading_flags: bool,
    pub run: RunCommand,
}

impl Command {
    /// The doc comment of `A` is the command's help.
    pub fn new<A: Args + 'static>(
        parent: Parent,
        name: &'static str,
        run: fn(&A, &dyn Host) -> anyhow::Result<Outcome>,
    ) -> Self {
        Self {
            parent,
            definition: A::augment_args(clap::Command::new(name)),
            has_reading_flags: true,
            run: Box::new(move |matches, host| run(&A::from_arg_matches(matches)?, host)),
        }
    }

    pub fn without_reading_flags(self) -> Self {
        Self { has_reading_flags: false, ..self }
    }
}

type RunGenerator = Box<dyn Fn(&GenerateArgs, &ArgMatches, &Checked, &dyn Host) -> anyhow::Result<Outcome>>;

/// A format's share of `generate`, which picks the format by its path.
pub(crate) struct Generator {
    /// What it generates from, such as "a genre".
    pub input: &'static str,
    pub add_flags: fn(clap::Command) -> clap::Command,
    pub run: RunGenerator,
}

impl Generator {
    /// `A` holds the flags that apply to this format alone.
    pub fn new<A: Args + 'static>(
        input: &'static str,
        run: fn(&GenerateArgs, &A, &Checked, &dyn Host) -> anyhow::Result<Outcome>,
    ) -> Self {
        Self {
            input,
            add_flags: add_flags::<A>,
            run: Box::new(move |args, matches, checked, host| {
                run(args, &A::from_arg_matches(matches)?, checked, host)
            }),
        }
    }
}

/// Work out a character's sheet
#[derive(Args)]
#[command(
    after_help = "Examples:\n  lorec eval character hero.toml --explain Move\n  lorec eval character hero.pcg --explain ac"
)]
pub(crate) struct CharacterArgs {
    /// A character that PCGen saved (.pcg), or a TOML file that names a MakeChar genre and lists what the character has
    #[arg(value_name = "FILE")]
    pub path: PathBuf,
    /// Show how a number came about, such as `Move`, `ac` or a skill's name; without a name, all of them
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "")]
    pub explain: Vec<String>,
    /// Write JSON
    #[arg(long)]
    pub json: bool,
}

// The flags of `generate` that the formats share.
#[derive(Args)]
pub(crate) struct GenerateArgs {
    /// A DATA.CGU, a genre or a Pokégame map, or its folder
    pub path: PathBuf,
    /// Equal seeds give equal results, on every platform and in every release
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many to generate
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub count: u32,
    /// The character's name
    #[arg(long)]
    pub name: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// For CGU, 1: 4d6, drop the lowest; 2: best six of twelve; 3: best of six each; 4: twelve sets; 5: dice
    /// by class. For a map: grass, surf, old-rod, good-rod, super-rod, rock-smash or headbutt [default: the first]
    #[arg(long)]
    pub method: Option<String>,
    /// Roll nothing, and give the exact odds: of passing CGU's minimums, or of each encounter
    #[arg(long)]
    pub odds: bool,
}

impl GenerateArgs {
    /// Prints results as they come, because there may be millions. A refusal ends the output cleanly. `key` names
    /// the array in JSON, and `gap` stands between results in text.
    pub fn stream<T>(
        &self,
        (key, gap, seed): (&str, &str, u64),
        host: &dyn Host,
        mut next: impl FnMut() -> Result<T, Refusal>,
        mut write: impl FnMut(&T, &mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<Outcome> {
        // If the first result is refused, nothing is printed.
        let first = if self.count > 0 { Some(next()?) } else { None };
        let mut refusal = None;
        let later = (1..self.count).map_while(|_| match next() {
            Ok(result) => Some(result),
            Err(error) => {
                refusal = Some(error);
                None
            }
        });
        let results = first.into_iter().chain(later);
        host.print(|out| {
            if self.json {
                write!(out, "{{\"schema_version\":{SCHEMA_VERSION},\"seed\":{seed},\"{key}\":")?;
                write_array(out, "", results, |result, out| write(&result, out))?;
                return out.write_all(b"}\n");
            }
            for (index, result) in results.enumerate() {
                if index > 0 {
                    out.write_all(gap.as_bytes())?;
                }
                write(&result, out)?;
            }
            Ok(())
        })?;
        match refusal {
            Some(refusal) => Err(refusal.into()),
            None => Ok(Outcome::Clean),
        }
    }
}
