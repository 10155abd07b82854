//! Small files and values that a command is given beside its data.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use anyhow::Context;
use serde::de::DeserializeOwned;

use crate::source::{Storage, TextPolicy};

pub(super) fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot open `{}`", path.display()))?;
    Ok(Storage::decode(bytes, TextPolicy::UTF8).0)
}

pub(super) fn read_toml<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    let text = read_text(path)?.replace("\r\n", "\n").replace('\r', "\n");
    toml::from_str(&text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        anyhow::anyhow!("{}:{}: {}", path.display(), before.matches('\n').count() + 1, error.message())
    })
}

/// A new seed is short enough to be a JSON number in any language.
pub(super) fn seed_or_random(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 11)
}
