//! Each format's own options. Shared code carries them without knowing their types.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use clap::ArgMatches;
use clap::builder::Resettable;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::de::ValueDeserializer;

use crate::source::Files;

/// A format's options. Its flags go on every command that reads data, so their ids must be the format's own, and
/// the struct needs `#[group(skip)]`.
pub(crate) trait FormatOptions: clap::Args + Clone + Default + Send + Sync + 'static {
    /// Its key in `lorec.toml`, if it has one.
    const CONFIG_KEY: Option<ConfigKey>;

    /// The value of that key.
    type Config: DeserializeOwned + JsonSchema;

    /// `folder` holds the configuration file, and its paths start there.
    fn from_config(config: Self::Config, folder: &Path) -> Self;

    /// Takes over the flags that were given.
    fn override_with(&mut self, flags: Self);

    /// Says why no run can start with these options.
    fn validate(&self, _files: &dyn Files) -> Result<(), String> {
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(crate) enum ConfigKey {
    /// One value, at the top of the file.
    Value { name: &'static str, help: &'static str },
    /// A table, whose type describes its own keys.
    Table(&'static str),
}

impl ConfigKey {
    pub fn name(self) -> &'static str {
        match self {
            Self::Value { name, .. } | Self::Table(name) => name,
        }
    }
}

/// The options of a run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    by_type: BTreeMap<TypeId, Arc<dyn Any + Send + Sync>>,
    /// Somebody is typing, so advice that needs much more data to be read can wait.
    pub skip_slow_hints: bool,
    /// With this width of a tab, formatting lines up the fields of a format that parts them with tabs.
    pub align: Option<u8>,
}

impl Options {
    /// One format's options, or their defaults.
    pub fn get<T: FormatOptions>(&self) -> T {
        self.by_type.get(&TypeId::of::<T>()).and_then(|own| own.downcast_ref()).cloned().unwrap_or_default()
    }

    pub fn edit<T: FormatOptions>(&mut self, edit: impl FnOnce(&mut T)) {
        let mut own = self.get();
        edit(&mut own);
        self.by_type.insert(TypeId::of::<T>(), Arc::new(own));
    }

    /// Takes over the options of each format that `other` has any for.
    pub fn replace_with(&mut self, other: &Self) {
        self.by_type.extend(other.by_type.clone());
    }
}

/// What shared code can do with one type of [`FormatOptions`].
pub(crate) struct OptionsType {
    pub config_key: Option<ConfigKey>,
    pub config_schema: fn(&mut SchemaGenerator) -> Schema,
    pub apply_config: fn(ValueDeserializer, &Path, &mut Options) -> Result<(), toml::de::Error>,
    pub add_flags: fn(clap::Command) -> clap::Command,
    pub apply_flags: fn(&ArgMatches, &mut Options) -> Result<(), clap::Error>,
    pub validate: fn(&Options, &dyn Files) -> Result<(), String>,
}

impl OptionsType {
    pub fn of<T: FormatOptions>() -> Self {
        Self {
            config_key: T::CONFIG_KEY,
            config_schema: SchemaGenerator::subschema_for::<T::Config>,
            apply_config: |value, folder, options| {
                let config = T::Config::deserialize(value)?;
                options.edit(|own| *own = T::from_config(config, folder));
                Ok(())
            },
            add_flags: add_flags::<T>,
            apply_flags: |matches, options| {
                let flags = T::from_arg_matches(matches)?;
                options.edit(|own: &mut T| own.override_with(flags));
                Ok(())
            },
            validate: |options, files| options.get::<T>().validate(files),
        }
    }
}

/// Adds the flags alone. Clap would also make their struct's doc comment the command's description.
pub(crate) fn add_flags<T: clap::Args>(command: clap::Command) -> clap::Command {
    let (about, long_about) = (command.get_about().cloned(), command.get_long_about().cloned());
    T::augment_args(command).about(Resettable::from(about)).long_about(Resettable::from(long_about))
}
