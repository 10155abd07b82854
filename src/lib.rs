//! A compiler and validator for legacy role-playing game data.
//!
//! A [`Project`] gets its files through the [`Files`] trait: from the [`Disk`], or from [`MemoryFiles`].
//!
//! | To | Start with |
//! |---|---|
//! | Find mistakes, and mend them | [`Project::check`], [`Diagnostic`], [`Project::apply_fixes`] |
//! | Walk through entities and their references | [`Project::open`], [`Entity`] |
//! | Work out formulas, items and characters | [`Formula`], [`Data::item`], [`Data::character`] |
//! | Generate characters | [`Data::generate_makechar`], [`Data::generate_cgu`] |
//! | Play a game's events | [`Data::play`] |
//! | Roll dice | [`dice`] |
//! | Convert to JSON, and back | [`Project::convert`], [`rebuild`] |
//!
//! ```
//! let original = "GURPS data file (this MUST be the first line!)\r\ntype bonus\r\n  Luck Bonus ;\r\n";
//! let files = lorec::MemoryFiles::from_iter([("LUCK.DTA", original)]);
//!
//! let mut json = Vec::new();
//! lorec::Project::new(&files, ["LUCK.DTA"]).convert_lossless()?.write_json(&mut json)?;
//! let rebuilt = lorec::rebuild(&String::from_utf8(json)?)?;
//! assert_eq!(rebuilt[0].bytes(), original.as_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The core has parts that only the command line and the language server call. The default build checks for dead code.
#![cfg_attr(
    not(all(feature = "lsp", feature = "sqlite", feature = "images")),
    allow(dead_code, unused_imports)
)]

#[cfg(feature = "cli")]
mod cli;
mod diagnostic;
pub mod dice;
mod disk;
mod driver;
mod export;
mod format;
mod formats;
mod ir;
mod library;
#[cfg(feature = "lsp")]
mod lsp;
mod report;
mod source;
mod syntax;
#[cfg(any(test, fuzzing))]
mod testing;
#[cfg(feature = "web")]
mod web;

#[cfg(feature = "cli")]
pub use cli::run_command_line;
pub use diagnostic::{Diagnostic, LoadResult, Safety, Severity};
pub use disk::Disk;
pub use driver::{Conversion, Error, Project, RebuiltFile, Report, rebuild};
pub use ir::RebuildError;
pub use library::{
    Campaign, Data, Entity, Fix, FixedFile, Fixes, Formula, Location, Play, Reference, Sheet, Target, Turn,
};
pub use source::{Encoding, EntryKind, Files, FolderEntry, MemoryFiles, Position};
#[cfg(fuzzing)]
pub use testing::fuzzing::Target as FuzzTarget;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/library.md")]
struct ExamplesInTheManual;
