//! The `full` and `concise` output formats.

use std::io;
use std::ops::Range;

use codespan_reporting::diagnostic::{self as codespan, Label, LabelStyle};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::termcolor::Ansi;
use codespan_reporting::term::{self, Chars, Config, DisplayStyle};

use super::excerpt::Excerpt;
use crate::diagnostic::{Diagnostic, Severity, printable};

pub(super) fn render_full(diagnostic: &Diagnostic, color: bool, out: &mut Vec<u8>) -> io::Result<()> {
    let prefixed = |prefix: &str, text: Option<&str>| text.map(|text| [prefix, &printable(text)].concat());
    let notes = [prefixed("note: ", diagnostic.note.as_deref()), prefixed("help: ", diagnostic.help())];
    let body = headline(diagnostic).with_notes(notes.into_iter().flatten().collect());
    emit(body, Excerpt::all(diagnostic), DisplayStyle::Rich, color, out)
}

pub(super) fn render_concise(diagnostic: &Diagnostic, color: bool, out: &mut Vec<u8>) -> io::Result<()> {
    emit(
        headline(diagnostic),
        vec![Excerpt::without_text(&diagnostic.place)],
        DisplayStyle::Short,
        color,
        out,
    )
}

fn headline(diagnostic: &Diagnostic) -> codespan::Diagnostic<usize> {
    let severity = match diagnostic.severity {
        Severity::Error => codespan::Severity::Error,
        Severity::Warning => codespan::Severity::Warning,
        Severity::Note => codespan::Severity::Note,
    };
    codespan::Diagnostic::new(severity)
        .with_code(diagnostic.rule.name)
        .with_message(printable(&diagnostic.headline()))
}

fn emit(
    mut body: codespan::Diagnostic<usize>,
    excerpts: Vec<Excerpt>,
    display_style: DisplayStyle,
    color: bool,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    body.labels.extend(excerpts.iter().enumerate().map(|(id, excerpt)| {
        let style = if id == 0 { LabelStyle::Primary } else { LabelStyle::Secondary };
        Label::new(style, id, excerpt.marked.clone()).with_message(&excerpt.label)
    }));
    let config = Config { display_style, chars: Chars::ascii(), ..Config::default() };
    let files = OneLineFiles(excerpts);
    let written = if color {
        term::emit_to_write_style(&mut Ansi::new(out), &config, &files, &body)
    } else {
        term::emit_to_io_write(out, &config, &files, &body)
    };
    written.map_err(io::Error::other)
}

/// Presents each excerpt as a file of one line, which reports the true line and column.
struct OneLineFiles<'a>(Vec<Excerpt<'a>>);

impl OneLineFiles<'_> {
    fn get(&self, id: usize) -> Result<&Excerpt<'_>, Error> {
        self.0.get(id).ok_or(Error::FileMissing)
    }
}

impl<'a> Files<'a> for OneLineFiles<'_> {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.get(id)?.file)
    }

    fn source(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.get(id)?.text)
    }

    fn line_index(&'a self, _: usize, _: usize) -> Result<usize, Error> {
        Ok(0)
    }

    fn line_number(&'a self, id: usize, _: usize) -> Result<usize, Error> {
        Ok(self.get(id)?.position.line as usize)
    }

    fn column_number(&'a self, id: usize, _: usize, _: usize) -> Result<usize, Error> {
        Ok(self.get(id)?.position.column as usize)
    }

    fn line_range(&'a self, id: usize, line_index: usize) -> Result<Range<usize>, Error> {
        match line_index {
            0 => Ok(0..self.get(id)?.text.len()),
            given => Err(Error::LineTooLarge { given, max: 0 }),
        }
    }
}
