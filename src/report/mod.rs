//! Diagnostics and rules as text. Nothing here knows a format, and nothing here opens a stream.

pub(crate) mod causes;
mod ci;
mod codespan;
mod excerpt;
mod github;
mod json;
pub(crate) mod manual;
pub(crate) mod odds;
mod pretty;
mod sarif;
pub(crate) mod statistics;
#[cfg(test)]
mod tests;
pub(crate) mod verdicts;

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

pub(crate) use causes::one_for_each_cause;
pub(crate) use ci::full_text;
pub(crate) use json::schema as diagnostics_schema;

use crate::diagnostic::{Diagnostic, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum OutputFormat {
    /// Drawn snippets, the default on a terminal
    Pretty,
    /// Plain snippets, the default elsewhere
    Full,
    /// One line for each finding
    Concise,
    /// For scripts; see `lorec schema diagnostics`
    Json,
    /// SARIF 2.1.0, with rule help and fixes
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A GitLab Code Quality report
    Gitlab,
    /// JUnit XML
    Junit,
}

impl OutputFormat {
    /// For a program, which is given every note.
    pub fn is_document(self) -> bool {
        matches!(self, Self::Json | Self::Sarif | Self::Gitlab | Self::Junit)
    }

    /// For a person, who is shown one finding for each cause.
    pub fn has_snippets(self) -> bool {
        matches!(self, Self::Pretty | Self::Full)
    }
}

/// Small enough to keep memory flat and to share among cores, large enough to be worth a task.
const DIAGNOSTICS_PER_TASK: usize = 256;
const TASKS_PER_BATCH: usize = 32;

/// `root` is the repository, from which the formats for CI systems give their paths.
pub(crate) fn write(
    diagnostics: &[&Diagnostic],
    verdicts: &[Verdict],
    format: OutputFormat,
    color: bool,
    root: Option<&Path>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let render: fn(&Diagnostic, bool, &mut Vec<u8>) -> io::Result<()> = match format {
        OutputFormat::Json => return json::write(diagnostics, verdicts, out),
        OutputFormat::Sarif => return sarif::write(diagnostics, root, out),
        OutputFormat::Gitlab => return ci::write_gitlab(diagnostics, root, out),
        OutputFormat::Junit => return ci::write_junit(diagnostics, out),
        OutputFormat::Github => return github::write_annotations(diagnostics, root, out),
        OutputFormat::Pretty => pretty::render,
        OutputFormat::Full => codespan::render_full,
        OutputFormat::Concise => codespan::render_concise,
    };
    let render_all = |task: &[&Diagnostic]| {
        let mut text = Vec::new();
        for diagnostic in task {
            render(diagnostic, color, &mut text)?;
        }
        Ok(text)
    };
    for batch in diagnostics.chunks(DIAGNOSTICS_PER_TASK * TASKS_PER_BATCH) {
        let texts: Vec<_> =
            batch.par_chunks(DIAGNOSTICS_PER_TASK).map(render_all).collect::<io::Result<_>>()?;
        for text in texts {
            out.write_all(&text)?;
        }
    }
    Ok(())
}

/// What the person should know about findings that the format's reader will not get.
pub(crate) fn left_out(diagnostics: &[&Diagnostic], format: OutputFormat) -> Option<String> {
    if format == OutputFormat::Sarif { sarif::left_out(diagnostics) } else { None }
}

/// If there are more than `most`, keeps that many, with the gravest first.
pub(crate) fn keep_gravest(diagnostics: &mut Vec<&Diagnostic>, most: usize) {
    if diagnostics.len() > most {
        diagnostics.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
        diagnostics.truncate(most);
    }
}
