//! `lorec generate`, which runs the generator of the format that its path holds.

use anyhow::bail;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, FromArgMatches};

use super::disk::Disk;
use super::host::CommandHost;
use super::reading::ReadingArgs;
use super::terminal::Terminal;
use crate::diagnostic::alternatives;
use crate::format::Format;
use crate::format::command::{GenerateArgs, Generator, Host, Outcome, Request};
use crate::formats::FORMATS;

/// The shared flags, those of each generator and those for reading.
pub(super) struct GenerateCommand(ArgMatches);

impl FromArgMatches for GenerateCommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 = matches.clone();
        Ok(())
    }
}

impl Args for GenerateCommand {
    fn augment_args(command: clap::Command) -> clap::Command {
        let mut command = GenerateArgs::augment_args(command);
        for (format, generator) in generators() {
            command = (generator.add_flags)(command.next_help_heading(format.title()));
        }
        ReadingArgs::augment_args(command.next_help_heading("Reading"))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

fn generators() -> impl Iterator<Item = (&'static dyn Format, Generator)> {
    FORMATS.iter().filter_map(|&format| Some((format, format.generator()?)))
}

pub(super) fn run(GenerateCommand(matches): &GenerateCommand, terminal: Terminal) -> anyhow::Result<Outcome> {
    let (args, reading) = (GenerateArgs::from_arg_matches(matches)?, ReadingArgs::from_arg_matches(matches)?);
    let (disk, path) = (Disk::new()?, args.path.display());
    let formats = reading.project(&disk, std::slice::from_ref(&args.path))?.formats()?;
    let (&[format], Some(generator)) = (&formats[..], formats.first().and_then(|format| format.generator()))
    else {
        let inputs: Vec<&str> = generators().map(|(_, generator)| generator.input).collect();
        bail!("cannot generate from `{path}`; name {}", alternatives(&inputs));
    };
    for (other, generator) in generators() {
        if other.name() != format.name() && has_flags_of(&generator, matches) {
            bail!("the flags for {} do not apply to `{path}`; see `lorec generate --help`", other.title());
        }
    }
    let host = CommandHost { format, reading: &reading, disk: &disk, terminal };
    (generator.run)(&args, matches, &host.load(Request::new([&args.path]))?, &host)
}

fn has_flags_of(generator: &Generator, matches: &ArgMatches) -> bool {
    let flags = (generator.add_flags)(clap::Command::new("generate"));
    flags
        .get_arguments()
        .any(|flag| matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine))
}
