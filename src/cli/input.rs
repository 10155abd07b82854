//! Small files and values that a command is given beside its data.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use anyhow::Context;
use serde::de::DeserializeOwned;

use crate::source::{Source, Storage, TextPolicy};

pub(super) fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot open `{}`", path.display()))?;
    Ok(Storage::decode(bytes, TextPolicy::UTF8).0)
}

pub(super) fn read_toml<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    let source = Source::detached("", read_text(path)?);
    crate::syntax::toml(&source.text).map_err(|fault| {
        anyhow::anyhow!("{}:{}: {}", path.display(), source.line_number(fault.span.start), fault.node)
    })
}

/// A new seed is short enough to be a JSON number in any language.
pub(super) fn seed_or_random(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 11)
}
