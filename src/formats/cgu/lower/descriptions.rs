//! The entries of `RACE.PRN` and `CLASS.PRN`.

use crate::diagnostic::{Reporter, Rule, Severity};
use crate::formats::cgu::ir::descriptions::{Description, Subject};
use crate::formats::cgu::syntax::descriptions::Document;
use crate::ir::Text;
use crate::source::Span;

pub(crate) static SQUEEZED_FILE: Rule = Rule {
    name: "squeezed-file",
    severity: Severity::Warning,
    summary: "`RACE.PRN` or `CLASS.PRN` seems to be in CGU's squeezed form.",
    why: "That form is undocumented, so the file is carried as bytes. The ASCII form may have no byte above \
          127, and any such byte is taken as the sign.",
    bad: &[("corpus/cgu/RACE.PRN, from line 2", "HUMAN\u{84}folk")],
    good: &[("corpus/cgu/RACE.PRN, from line 2", "HUMAN    folk")],
};

pub(crate) static TEXT_BEFORE_MARKER: Rule = Rule {
    name: "text-before-marker",
    severity: Severity::Warning,
    summary: "Text stands before the first `~` marker.",
    why: "It belongs to no entry.",
    bad: &[("corpus/cgu/RACE.PRN, from line 1", "Races\n~1")],
    good: &[("corpus/cgu/RACE.PRN, from line 1", "\n~1")],
};

/// The ASCII form has no byte above 127, and nothing else is known about the squeezed one.
pub(crate) fn is_squeezed(bytes: &[u8]) -> bool {
    let is_utf16 = bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF");
    !is_utf16 && !bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).is_ascii()
}

pub(crate) fn report_squeezed(reporter: &mut Reporter) {
    let first = reporter.source.text.char_indices().find(|(_, c)| !c.is_ascii());
    let span = first.map_or(Span::at(0), |(at, character)| Span::from(at..at + character.len_utf8()));
    reporter
        .add(
            &SQUEEZED_FILE,
            span,
            "the file has bytes above 127, so it is probably squeezed; it is kept, but not read",
        )
        .with_help("export it to ASCII from CGU's menu, or replace accented letters if it is ASCII already");
}

pub(crate) fn read(subject: Subject, reporter: &mut Reporter) -> Vec<Description> {
    let text = reporter.source.text.as_str();
    let document = Document::parse(text);
    let content = |line: Span| Span::whole(line.of(text).trim_end()).shifted(line.start);
    if let Some(stray) = document.preamble.iter().map(|&line| content(line)).find(|line| !line.is_empty()) {
        reporter.add(
            &TEXT_BEFORE_MARKER,
            stray,
            "this text stands before the first marker, so it is never printed",
        );
    }
    // Blank lines at the end of the file are no part of its last entry.
    let end = text.trim_end().len() as u32;
    let mut descriptions = Vec::new();
    for entry in &document.entries {
        let (number, heading) = entry.read_marker(text);
        let marker = content(entry.marker);
        let lines = entry.lines.iter().filter(|line| line.start < end);
        descriptions.push(Description {
            kind: subject,
            name: Text::default(),
            number,
            heading: heading.into(),
            lines: lines.map(|&line| content(line).of(text).into()).collect(),
            subject: None,
            marker,
            extent: marker.to(entry.lines.last().copied().unwrap_or(marker)),
        });
    }
    descriptions
}
