//! The places, fixes and verdicts of a report.

use std::path::Path;

use crate::diagnostic::{self, Diagnostic, LoadResult, Place, Safety, Verdict};
use crate::driver::{Change, Error, Project, Report};
use crate::source::{Encoding, Position, Source, Span};

/// A stretch of one file.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    source: &'a Source,
    span: Span,
}

impl<'a> Location<'a> {
    pub(super) fn of(place: &'a Place) -> Self {
        Self { source: &place.source, span: place.span }
    }

    /// The file's path, relative if the inputs were.
    pub fn file(self) -> &'a str {
        &self.source.name
    }

    /// Where it begins.
    pub fn start(self) -> Position {
        self.source.position(self.span.start)
    }

    /// Just past its end.
    pub fn end(self) -> Position {
        self.source.position(self.span.end)
    }

    /// What stands there.
    pub fn text(self) -> &'a str {
        self.span.of(&self.source.text)
    }
}

impl std::fmt::Debug for Location<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Position { line, column } = self.start();
        write!(out, "{}:{line}:{column}", self.file())
    }
}

/// Edits that mend a finding. They are made together or not at all.
#[derive(Clone, Copy)]
pub struct Fix<'a> {
    source: &'a Source,
    fix: &'a diagnostic::Fix,
}

impl<'a> Fix<'a> {
    /// Whether it is sure, or a guess.
    pub fn safety(self) -> Safety {
        self.fix.safety
    }

    /// Each stretch with the text that replaces it, in order.
    pub fn edits(self) -> impl Iterator<Item = (Location<'a>, &'a str)> {
        self.fix
            .edits
            .iter()
            .map(move |edit| (Location { source: self.source, span: edit.span }, &*edit.text))
    }

    /// The encoding that the file is to be saved in, if that is the fix.
    pub fn encoding(self) -> Option<Encoding> {
        self.fix.encoding
    }
}

impl Diagnostic {
    /// The faulty text.
    pub fn location(&self) -> Location<'_> {
        Location::of(&self.place)
    }

    /// A few words to show at the faulty text.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// More about the fault.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// Other places that the finding is about, each with what stands there, such as "defined here".
    pub fn related(&self) -> impl Iterator<Item = (Location<'_>, &str)> {
        self.related.iter().map(|(place, label)| (Location::of(place), &**label))
    }

    /// What [`Project::apply_fixes`] would do about it.
    pub fn fix(&self) -> Option<Fix<'_>> {
        Some(Fix { source: &self.place.source, fix: self.fix.as_deref()? })
    }
}

/// A PCGen campaign that was checked.
#[derive(Clone, Copy)]
pub struct Campaign<'a>(&'a Verdict);

impl<'a> Campaign<'a> {
    /// The name that players see.
    pub fn name(self) -> &'a str {
        &self.0.name
    }

    /// The path of its PCC.
    pub fn file(self) -> &'a str {
        &self.0.source.name
    }

    /// What PCGen would do with it.
    pub fn verdict(self) -> LoadResult {
        self.0.result
    }

    /// False if something that it builds on was not at hand, which may hide further errors.
    pub fn is_complete(self) -> bool {
        self.0.is_complete
    }
}

impl Report {
    /// In order of their files.
    pub fn campaigns(&self) -> impl Iterator<Item = Campaign<'_>> {
        self.verdicts().iter().map(Campaign)
    }
}

/// The result of [`Project::apply_fixes`].
pub struct Fixes {
    files: Vec<FixedFile>,
    count: usize,
    report: Report,
}

impl Fixes {
    /// The files that changed.
    pub fn files(&self) -> &[FixedFile] {
        &self.files
    }

    /// How many findings were mended.
    pub fn count(&self) -> usize {
        self.count
    }

    /// What is left to report in the mended files.
    pub fn report(&self) -> &Report {
        &self.report
    }
}

/// A file after its fixes.
pub struct FixedFile(Change);

impl FixedFile {
    /// The absolute path that it was read from.
    pub fn path(&self) -> &Path {
        &self.0.old.path
    }

    /// Its new content, in its own encoding and with its own line ends.
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl Project<'_> {
    /// Makes the fixes that are at least this safe, of the findings that `is_wanted` picks, until none is left. A fix
    /// that would add an error is taken back. Nothing is written.
    ///
    /// ```
    /// use lorec::{MemoryFiles, Project, Safety};
    ///
    /// let files = MemoryFiles::from_iter([("fen.pcc", "RACE:races.lst\r\n"), ("races.lst", "Otter\tSA:Sleek\r\n")]);
    /// let project = Project::new(&files, ["races.lst"]);
    ///
    /// let report = project.check()?;
    /// let (place, text) = report.diagnostics()[0].fix().unwrap().edits().next().unwrap();
    /// assert_eq!((place.text(), text), ("SA:Sleek", "SAB:Sleek"));
    ///
    /// let fixes = project.apply_fixes(Safety::Safe, |_| true)?;
    /// assert_eq!(fixes.files()[0].bytes(), b"Otter\tSAB:Sleek\r\n");
    /// # Ok::<(), lorec::Error>(())
    /// ```
    pub fn apply_fixes(&self, most: Safety, is_wanted: impl Fn(&Diagnostic) -> bool) -> Result<Fixes, Error> {
        let fixed =
            self.fix(most, |report| report.diagnostics().iter().filter(|found| is_wanted(found)).collect())?;
        let files = fixed.changes.into_iter().map(FixedFile).collect();
        Ok(Fixes { files, count: fixed.count, report: fixed.report })
    }
}
