//! The commands that the formats register, under `lorec` and under `lorec eval`.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{ArgMatches, FromArgMatches, Subcommand};

use super::disk::Disk;
use super::host::CommandHost;
use super::reading::ReadingArgs;
use super::terminal::Terminal;
use crate::format::Format;
use crate::format::command::{Command, Outcome, Parent};
use crate::format::options::add_flags;
use crate::formats::FORMATS;

pub(super) type TopCommand = Chosen<false>;
pub(super) type EvalCommand = Chosen<true>;

/// The command that was given, with its arguments.
pub(super) struct Chosen<const IS_UNDER_EVAL: bool> {
    format: &'static dyn Format,
    command: Box<Command>,
    matches: ArgMatches,
}

impl<const IS_UNDER_EVAL: bool> Chosen<IS_UNDER_EVAL> {
    fn all() -> Vec<(&'static dyn Format, Command)> {
        let parent = if IS_UNDER_EVAL { Parent::Eval } else { Parent::Lorec };
        let mut all = Vec::new();
        for &format in FORMATS {
            let own = format.commands().into_iter().filter(|command| command.parent == parent);
            all.extend(own.map(|command| (format, command)));
        }
        all
    }

    fn named(name: &str) -> Vec<(&'static dyn Format, Command)> {
        Self::all().into_iter().filter(|(_, command)| command.definition.get_name() == name).collect()
    }

    pub fn run(&self, terminal: Terminal) -> anyhow::Result<Outcome> {
        let reading = if self.command.has_reading_flags {
            ReadingArgs::from_arg_matches(&self.matches)?
        } else {
            ReadingArgs::default()
        };
        let host = CommandHost { format: self.format, reading: &reading, disk: &Disk::new()?, terminal };
        (self.command.run)(&self.matches, &host)
    }
}

impl<const IS_UNDER_EVAL: bool> FromArgMatches for Chosen<IS_UNDER_EVAL> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (name, matches) =
            matches.subcommand().ok_or_else(|| clap::Error::new(ErrorKind::MissingSubcommand))?;
        let mut sharing = Self::named(name);
        if let Ok(Some(path)) = matches.try_get_one::<PathBuf>("path") {
            sharing.sort_by_key(|(format, _)| format.kind_by_name(path).is_none());
        }
        let (format, command) =
            sharing.into_iter().next().ok_or_else(|| clap::Error::new(ErrorKind::InvalidSubcommand))?;
        Ok(Self { format, command: Box::new(command), matches: matches.clone() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl<const IS_UNDER_EVAL: bool> Subcommand for Chosen<IS_UNDER_EVAL> {
    fn augment_subcommands(mut parent: clap::Command) -> clap::Command {
        for (_, Command { mut definition, has_reading_flags, .. }) in Self::all() {
            if parent.find_subcommand(definition.get_name()).is_some() {
                continue;
            }
            if has_reading_flags {
                definition = add_flags::<ReadingArgs>(definition.next_help_heading("Reading"));
            }
            parent = parent.subcommand(definition);
        }
        parent
    }

    fn augment_subcommands_for_update(parent: clap::Command) -> clap::Command {
        Self::augment_subcommands(parent)
    }

    fn has_subcommand(name: &str) -> bool {
        !Self::named(name).is_empty()
    }
}
