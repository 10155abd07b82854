//! PCGen's flags, and its table in `lorec.toml`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::format::options::{ConfigKey, FormatOptions};
use crate::formats::pcgen::ir::release::TargetRelease;
use crate::source::{EntryKind, Files, paths};

#[derive(clap::Args, Clone, Debug, Default)]
#[group(skip)]
pub(crate) struct Options {
    /// The folder that holds PCGen's `data` and `system` [default: found by walking up]
    #[arg(id = "pcgen_root", long = "pcgen-root", value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// The folder of PCGen's `&/` paths [default: the root's `vendordata`]
    #[arg(id = "pcgen_vendor", long = "pcgen-vendor", value_name = "DIR")]
    pub vendor: Option<PathBuf>,
    /// The folder of PCGen's `$/` paths [default: the root's `homebrewdata`]
    #[arg(id = "pcgen_homebrew", long = "pcgen-homebrew", value_name = "DIR")]
    pub homebrew: Option<PathBuf>,
    /// Absolute. They are always loaded, as context.
    #[arg(skip)]
    pub campaigns: Vec<PathBuf>,
    /// Load this PCC for saved characters, in place of the campaigns that they name
    #[arg(id = "pcgen_campaign", long = "campaign", value_name = "PCC")]
    pub character_campaigns: Vec<PathBuf>,
    /// The version of PCGen whose tags the data may use [default: 6.09]
    #[arg(id = "pcgen_version", long = "pcgen-version", value_name = "VERSION")]
    pub version: Option<TargetRelease>,
    /// Join a line that begins with a tab to the one before, as PCGen's multi-line option does
    #[arg(id = "pcgen_multi_line", long = "pcgen-multi-line", visible_alias = "multi-line")]
    pub multi_line: bool,
    /// Report equipment variables as errors, as PCGen itself does
    #[arg(id = "stock_pcgen", long = "stock-pcgen")]
    pub stock: bool,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "struct Pcgen", rename_all = "kebab-case")]
#[schemars(rename = "Pcgen")]
pub(crate) struct Config {
    /// The folder that holds PCGen's `data` and `system`.
    root: Option<PathBuf>,
    /// The folder of PCGen's `&/` paths, in place of the root's `vendordata`.
    vendor: Option<PathBuf>,
    /// The folder of PCGen's `$/` paths, in place of the root's `homebrewdata`.
    homebrew: Option<PathBuf>,
    /// PCC files that are always loaded beside what is checked.
    campaigns: Vec<PathBuf>,
    /// The version of PCGen whose tags the data may use.
    version: Option<TargetRelease>,
    /// Join a line that begins with a tab to the one before.
    multi_line: bool,
    /// Report equipment variables as errors.
    stock: bool,
}

impl FormatOptions for Options {
    const CONFIG_KEY: Option<ConfigKey> = Some(ConfigKey::Table("pcgen"));
    type Config = Config;

    fn from_config(config: Config, folder: &Path) -> Self {
        let locate = |path: &PathBuf| paths::absolute(folder, path);
        Self {
            root: config.root.as_ref().map(locate),
            vendor: config.vendor.as_ref().map(locate),
            homebrew: config.homebrew.as_ref().map(locate),
            campaigns: config.campaigns.iter().map(locate).collect(),
            character_campaigns: Vec::new(),
            version: config.version,
            multi_line: config.multi_line,
            stock: config.stock,
        }
    }

    fn override_with(&mut self, flags: Self) {
        self.root = flags.root.or(self.root.take());
        self.vendor = flags.vendor.or(self.vendor.take());
        self.homebrew = flags.homebrew.or(self.homebrew.take());
        self.character_campaigns.extend(flags.character_campaigns);
        self.version = flags.version.or(self.version);
        self.multi_line |= flags.multi_line;
        self.stock |= flags.stock;
    }

    fn validate(&self, files: &dyn Files) -> Result<(), String> {
        for path in self.campaigns.iter().chain(&self.character_campaigns) {
            files
                .kind(&paths::absolute(files.current_folder(), path))
                .map_err(|reason| format!("cannot open `{}`: {reason}", path.display()))?;
        }
        for folder in self.vendor.iter().chain(&self.homebrew) {
            match files.kind(&paths::absolute(files.current_folder(), folder)) {
                Ok(EntryKind::File) => return Err(format!("`{}` is not a folder", folder.display())),
                Ok(_) => {}
                Err(reason) => return Err(format!("cannot open `{}`: {reason}", folder.display())),
            }
        }
        if let Some(root) = &self.root {
            let folder = paths::absolute(files.current_folder(), root);
            if !["data", "system"].iter().any(|name| files.kind(&folder.join(name)).is_ok()) {
                return Err(format!("`{}` holds neither PCGen's `data` nor its `system`", root.display()));
            }
        }
        Ok(())
    }
}
