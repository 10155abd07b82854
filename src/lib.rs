//! A compiler and validator for legacy role-playing game data.
//!
//! A [`Project`] checks or converts files that it gets through the [`Files`] trait, and [`rebuild`] turns
//! the JSON back into files.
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

mod cli;
mod diagnostic;
pub mod dice;
mod driver;
mod export;
mod format;
mod formats;
mod ir;
mod lsp;
mod options;
mod report;
mod source;
mod syntax;
#[cfg(any(test, fuzzing))]
mod testing;

pub use cli::run_command_line;
pub use diagnostic::{Diagnostic, Severity};
pub use driver::{Conversion, Error, Project, RebuiltFile, Report, rebuild};
pub use ir::RebuildError;
pub use source::{Encoding, EntryKind, Files, FolderEntry, MemoryFiles, Position};
#[cfg(fuzzing)]
pub use testing::fuzzing::Target as FuzzTarget;
