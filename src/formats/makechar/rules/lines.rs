//! Rules about a file's bytes and lines.

use std::sync::Arc;

use foldhash::HashMap;

use super::examples::data;
use crate::diagnostic::{Diagnostic, Findings, Fix, Quoted, Reporter, Rule, Severity};
use crate::formats::makechar::ir::DataRecord;
use crate::formats::makechar::lower::respell::DASH_CAUSE;
use crate::formats::makechar::print::HEADER;
use crate::formats::makechar::syntax::data::{Content, Line};
use crate::ir::ReadRecord;
use crate::source::{Encoding, Source, Span};
use crate::syntax::Joined;

const MAX_LINE_CHARACTERS: usize = 1000;

pub(super) const RULES: &[&Rule] = &[&MISSING_HEADER, &FOREIGN_ENCODING, &LONG_LINE, &STRAY_CONTINUATION];

static MISSING_HEADER: Rule = Rule {
    name: "missing-header",
    severity: Severity::Warning,
    summary: "A data file does not begin with the header line, or has it elsewhere.",
    why: "The header itself says that it must be the first line. One stock file is reported to lack it, so \
          this is a warning. A header further down usually means that two files were joined.",
    bad: &[("GUILD.DTA", "type bonus\n Luck Bonus\n")],
    good: data!("type bonus\n Luck Bonus\n"),
};

pub(crate) fn check_header(records: &[ReadRecord<DataRecord>], reporter: &mut Reporter) {
    let source = reporter.source;
    let mut headers = records
        .iter()
        .filter(|read| read.record == DataRecord::Header)
        .map(|read| source.line_around(read.span.start))
        .peekable();
    if headers.peek().is_none() {
        reporter
            .add(
                &MISSING_HEADER,
                source.line_around(0),
                "the file does not begin with the `GURPS data file` header",
            )
            .with_help(format!("make this the first line: `{HEADER}`"))
            .fixed_by(header_fix(source, records));
    }
    for header in headers.filter(|header| header.start > 0) {
        reporter.add(&MISSING_HEADER, header, "the header counts only on the first line of a file");
    }
}

/// A first line that could not be read may be the header, garbled.
fn header_fix(source: &Source, records: &[ReadRecord<DataRecord>]) -> Fix {
    let first = source.line_around(0);
    let line_end =
        ["\r\n", "\n", "\r"].into_iter().find(|end| source.text[first.end as usize..].starts_with(end));
    match records.first().map(|read| &read.record) {
        Some(DataRecord::Unparsed { text }) if text.to_ascii_uppercase().contains("GURPS") => {
            Fix::guess([(first, HEADER.to_owned())])
        }
        Some(DataRecord::Unparsed { .. }) | None => {
            Fix::guess([(Span::at(0), [HEADER, line_end.unwrap_or("\r\n")].concat())])
        }
        Some(_) => Fix::safe([(Span::at(0), [HEADER, line_end.unwrap_or("\r\n")].concat())]),
    }
}

static FOREIGN_ENCODING: Rule = Rule {
    name: "foreign-encoding",
    severity: Severity::Warning,
    summary: "A file is saved as Unicode, which MakeChar does not know.",
    why: "MakeChar reads bytes as DOS code page 437. A byte-order mark spoils the first line, and UTF-16 spoils \
          every line. lorec reads the file as it was meant. UTF-8 without a mark only garbles accented \
          letters, and gets a note.",
    bad: &[("GUILD.DTA", concat!("\u{FEFF}", data!(@text "type bonus\n Luck Bonus\n")))],
    good: data!("type bonus\n Luck Bonus\n"),
};

pub(crate) fn check_encoding(reporter: &mut Reporter) {
    const ADVICE: &str = "save it as plain ASCII, or in code page 437";
    let source = reporter.source;
    if source.storage.encoding.is_utf16() {
        reporter
            .add(&FOREIGN_ENCODING, Span::at(0), "the file is saved as UTF-16, which MakeChar cannot read")
            .with_help(ADVICE)
            .fixed_by(Fix::saving_as(Encoding::Cp437));
    } else if source.storage.bom {
        let message = "the file begins with a UTF-8 byte-order mark (BOM), which MakeChar reads as text";
        reporter
            .add(&FOREIGN_ENCODING, Span::at(0), message)
            .with_help(ADVICE)
            .fixed_by(Fix::saving_as(Encoding::Cp437));
    } else if source.storage.encoding == Encoding::Utf8
        && let at = encoding_rs::Encoding::ascii_valid_up_to(source.text.as_bytes())
        && let Some(character) = source.text[at..].chars().next()
    {
        let span = Span::from(at..at + character.len_utf8());
        let message = format!(
            "the file is saved as UTF-8, so MakeChar shows {} garbled",
            Quoted(span.of(&source.text))
        );
        reporter
            .add(&FOREIGN_ENCODING, span, message)
            .with_severity(Severity::Note)
            .with_help(ADVICE)
            .fixed_by(Fix::saving_as(Encoding::Cp437));
    }
}

/// A dash that has been reported as a mistyped minus needs no note about its encoding.
pub(crate) fn drop_explained_encoding_notes(findings: &mut Findings) {
    let is_note =
        |found: &Diagnostic| found.rule() == FOREIGN_ENCODING.name && found.severity == Severity::Note;
    let mut notes = HashMap::default();
    for note in findings.iter().filter(|found| is_note(found)) {
        notes.insert(Arc::as_ptr(&note.place.source), note.place.span);
    }
    for found in findings.iter().filter(|found| found.message().contains(DASH_CAUSE)) {
        let (source, span) = (Arc::as_ptr(&found.place.source), found.place.span);
        if notes.get(&source).is_some_and(|note| span.start <= note.start && note.end <= span.end) {
            notes.remove(&source);
        }
    }
    findings.retain(|found| !is_note(found) || notes.contains_key(&Arc::as_ptr(&found.place.source)));
}

macro_rules! ten_times {
    ($text:expr) => {
        concat!($text, $text, $text, $text, $text, $text, $text, $text, $text, $text)
    };
}

static LONG_LINE: Rule = Rule {
    name: "long-line",
    severity: Severity::Warning,
    summary: "A line is longer than 1,000 characters.",
    why: "The manual allows about 1,000 characters, counting the lines that continue a line. The longest in \
          known data has 989.",
    bad: data!("type equipment\n Saga; ", ten_times!(ten_times!("and then, ")), "; 5, 1\n"),
    good: data!("type equipment\n Saga; ", ten_times!(ten_times!("and so, ")), "; 5, 1\n"),
};

pub(crate) fn check_length(joined: &Joined, line: Span, reporter: &mut Reporter) {
    if line.len() as usize <= MAX_LINE_CHARACTERS {
        return;
    }
    let text = line.of(&joined.text).trim_end_matches(['\r', '\n']);
    if let Some((limit, _)) = text.char_indices().nth(MAX_LINE_CHARACTERS) {
        let message =
            format!("this line has {} characters, and MakeChar reads about 1,000", text.chars().count());
        let excess = Span::from(limit..text.len()).shifted(line.start);
        reporter.add(&LONG_LINE, joined.locate(excess), message).with_label("past the limit");
    }
}

static STRAY_CONTINUATION: Rule = Rule {
    name: "stray-continuation",
    severity: Severity::Warning,
    summary: "A `\\` may or may not continue its line.",
    why: "A `\\` at the very end of an entry's line joins the next line to it. What MakeChar does with one at \
          the end of a comment, with blanks after it, or on the last line is not known. lorec continues an \
          entry, and never a comment.",
    bad: data!("* Guild data, kept in C:\\GURPS\\\ntype bonus\n Luck Bonus\n"),
    good: data!("type advantage\n Lucky; \\\n   15/0\n"),
};

pub(crate) fn check_line_ends(line: &Line, marks: &[Span], reporter: &mut Reporter) {
    let text = reporter.source.text.as_str();
    if let Content::Comment(comment) = line.content
        && comment.of(text).ends_with('\\')
    {
        let backslash = Span::new(comment.end - 1, comment.end);
        reporter.add(
            &STRAY_CONTINUATION,
            backslash,
            "this comment ends in `\\`, so MakeChar may swallow the next line",
        );
    }
    for mark in marks {
        let backslash = Span::new(mark.start, mark.start + 1);
        if mark.end as usize == text.len() {
            reporter.add(
                &STRAY_CONTINUATION,
                backslash,
                "the file ends after this `\\`, so there is no line to continue with",
            );
        } else if mark.of(text).contains([' ', '\t']) {
            reporter
                .add(
                    &STRAY_CONTINUATION,
                    backslash,
                    "blanks follow this `\\`, so MakeChar may not continue the line",
                )
                .with_help("delete the trailing blanks")
                .with_fix(
                    Span::whole(mark.of(text).trim_end_matches(['\r', '\n'])).shifted(mark.start),
                    "\\",
                );
        }
    }
}
