//! Tests against real files and recorded results, which cannot be part of the repository.
//!
//! They are ignored by default. `LOREC_SHARED` names the folder that holds the data; see `docs/testing.md`.

mod adoption;
mod cgu;
mod makechar;
mod pcgen;
mod pcgen_characters;
mod pcgen_loading;
mod pcgen_model;
mod pokegame;

use std::path::{Path, PathBuf};

use crate::support::repository;

fn shared(path: &str) -> PathBuf {
    let root = std::env::var_os("LOREC_SHARED").map_or_else(|| repository().join("../shared"), PathBuf::from);
    let path = std::path::absolute(root.join(Path::new(path))).unwrap();
    path.canonicalize().unwrap_or_else(|_| panic!("{} is missing; set LOREC_SHARED", path.display()))
}
