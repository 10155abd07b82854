//! PCGen's stable releases, as far as their tags differ.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Release {
    V5_16,
    V6_00,
    V6_02,
    V6_04,
    V6_06,
    V6_08,
    V6_09,
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::V5_16 => "5.16",
            Self::V6_00 => "6.00",
            Self::V6_02 => "6.02",
            Self::V6_04 => "6.04",
            Self::V6_06 => "6.06",
            Self::V6_08 => "6.08",
            Self::V6_09 => "6.09",
        })
    }
}

/// A release that data can be checked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[schemars(rename = "PcgenVersion")]
pub(crate) enum TargetRelease {
    #[serde(rename = "6.06", alias = "6.06.00", alias = "6.06.01")]
    #[value(name = "6.06", aliases = ["6.06.00", "6.06.01"])]
    V6_06,
    #[serde(rename = "6.08", alias = "6.08.00")]
    #[value(name = "6.08", alias = "6.08.00")]
    V6_08,
    #[default]
    #[serde(rename = "6.09")]
    #[value(name = "6.09")]
    V6_09,
}

impl From<TargetRelease> for Release {
    fn from(target: TargetRelease) -> Self {
        match target {
            TargetRelease::V6_06 => Self::V6_06,
            TargetRelease::V6_08 => Self::V6_08,
            TargetRelease::V6_09 => Self::V6_09,
        }
    }
}
