//! Tests of the `lorec` command and of the repository, in one binary so that it is linked once.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]

mod adoption;
mod causes;
mod cgu;
mod ci;
mod columns;
mod commands;
mod compatibility;
mod compendium;
mod conformance;
mod data;
mod dice;
mod docs;
mod eval;
mod grammars;
mod layers;
mod library;
mod limits;
mod links;
mod lsp;
mod makechar;
mod model;
mod overwriting;
mod packages;
mod patches;
mod paths;
mod pokegame;
mod rename;
mod saved_characters;
mod schemas;
mod since;
mod support;
mod variants;
mod writes;
