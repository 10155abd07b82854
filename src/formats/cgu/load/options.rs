//! CGU's flag.

use std::path::Path;

use crate::format::options::{ConfigKey, FormatOptions};
use crate::formats::cgu::RECORD_LENGTHS;

#[derive(clap::Args, Clone, Debug, Default)]
#[group(skip)]
pub(crate) struct Options {
    /// The length of the records in a CGU character file [default: detected]
    #[arg(long, visible_alias = "layout", value_name = "BYTES", value_parser = record_length)]
    pub record_length: Option<usize>,
}

impl FormatOptions for Options {
    const CONFIG_KEY: Option<ConfigKey> = None;
    type Config = ();

    fn from_config((): (), _folder: &Path) -> Self {
        Self::default()
    }

    fn override_with(&mut self, flags: Self) {
        self.record_length = flags.record_length.or(self.record_length);
    }
}

pub(crate) fn record_length(text: &str) -> Result<usize, String> {
    let (least, most) = RECORD_LENGTHS.into_inner();
    let length = text.parse().ok().filter(|length| RECORD_LENGTHS.contains(length));
    length.ok_or_else(|| format!("expected a number from {least} to {most}, such as 300 or 267"))
}
