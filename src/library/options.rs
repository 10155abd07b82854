//! The public setters for the options of single formats.

use std::path::PathBuf;

use crate::Project;
use crate::dice::Dialect;
use crate::formats::{cgu, dice, pcgen};

impl Project<'_> {
    /// Reads every specifier in a dice file in this dialect.
    #[must_use]
    pub fn dice_dialect(mut self, dialect: Dialect) -> Self {
        self.options_mut().edit(|own: &mut dice::Options| own.dialect = Some(dialect));
        self
    }

    /// The folder that holds PCGen's `data` and `system`. By default it is looked for above the inputs.
    #[must_use]
    pub fn pcgen_root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options_mut().edit(|own: &mut pcgen::Options| own.root = Some(folder.into()));
        self
    }

    /// The folder of PCGen's `&/` paths. By default it is the root's `vendordata`.
    #[must_use]
    pub fn pcgen_vendor(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options_mut().edit(|own: &mut pcgen::Options| own.vendor = Some(folder.into()));
        self
    }

    /// The folder of PCGen's `$/` paths. By default it is the root's `homebrewdata`.
    #[must_use]
    pub fn pcgen_homebrew(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options_mut().edit(|own: &mut pcgen::Options| own.homebrew = Some(folder.into()));
        self
    }

    /// Loads this PCC for saved characters, in place of the campaigns that they name. It may be called for several.
    #[must_use]
    pub fn pcgen_campaign(mut self, path: impl Into<PathBuf>) -> Self {
        self.options_mut().edit(|own: &mut pcgen::Options| own.character_campaigns.push(path.into()));
        self
    }

    /// Reads a line that begins with a tab as part of the line before, as PCGen's multi-line option does.
    #[must_use]
    pub fn pcgen_multi_line(mut self, is_on: bool) -> Self {
        self.options_mut().edit(|own: &mut pcgen::Options| own.multi_line = is_on);
        self
    }

    /// Reports equipment variables as errors, as PCGen itself does.
    #[must_use]
    pub fn stock_pcgen(mut self, is_on: bool) -> Self {
        self.options_mut().edit(|own: &mut pcgen::Options| own.stock = is_on);
        self
    }

    /// Reads CGU character files as records of this many bytes, in place of detecting their layout.
    #[must_use]
    pub fn cgu_record_length(mut self, bytes: usize) -> Self {
        self.options_mut().edit(|own: &mut cgu::Options| own.record_length = Some(bytes));
        self
    }
}
