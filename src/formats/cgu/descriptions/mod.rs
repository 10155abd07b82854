//! `RACE.PRN` and `CLASS.PRN`: the texts that are printed with a character sheet.

pub(crate) mod syntax;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ids::{RaceId, SingleClass};
use super::rules::{DESCRIPTION_NUMBER, MISSING_DESCRIPTION, SQUEEZED_FILE, TEXT_BEFORE_MARKER};
use super::tables::Tables;
use crate::diagnostic::{Reporter, Severity};
use crate::ir::Text;
use crate::source::Span;
use syntax::{DescriptionRecord, Document};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) enum Subject {
    #[serde(rename = "race_description")]
    Races,
    #[serde(rename = "class_description")]
    Classes,
}

impl Subject {
    pub fn file_name(self) -> &'static str {
        if self == Self::Races { "RACE.PRN" } else { "CLASS.PRN" }
    }

    fn noun_and_count(self) -> (&'static str, u32) {
        if self == Self::Races { ("race", 7) } else { ("class", 13) }
    }

    fn name(self, number: u32, tables: Option<&Tables>) -> Text {
        let named = tables.zip(i32::try_from(number).ok()).and_then(|(tables, number)| match self {
            Self::Races => Some(tables.race_name(RaceId::from_number(number)?)),
            Self::Classes => Some(tables.class_name(SingleClass::from_number(number)?)),
        });
        named.map_or_else(|| format!("{} {number}", self.noun_and_count().0).as_str().into(), Text::from)
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CguDescription")]
pub(crate) struct Description {
    pub kind: Subject,
    /// From the `DATA.CGU` beside the file, if there is one.
    #[serde(skip_deserializing)]
    pub name: Text,
    pub number: u32,
    /// What follows the number on the marker's line.
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    pub heading: Text,
    pub lines: Vec<Text>,
}

impl Description {
    pub fn into_records(self) -> impl Iterator<Item = DescriptionRecord> {
        let marker = DescriptionRecord::Marker { number: self.number, heading: self.heading };
        [marker].into_iter().chain(self.lines.into_iter().map(|text| DescriptionRecord::Text { text }))
    }
}

/// The ASCII form has no byte above 127, and nothing else is known about the squeezed one.
pub(super) fn is_squeezed(bytes: &[u8]) -> bool {
    let is_utf16 = bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF");
    !is_utf16 && !bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).is_ascii()
}

pub(super) fn report_squeezed(reporter: &mut Reporter) {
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

/// Each entry with its offset in the file.
pub(super) fn read(
    subject: Subject,
    tables: Option<&Tables>,
    reporter: &mut Reporter,
) -> Vec<(u32, Description)> {
    let (text, (noun, count)) = (reporter.source.text.as_str(), subject.noun_and_count());
    let (document, content) =
        (Document::parse(text), |line: Span| Span::whole(line.of(text).trim_end()).shifted(line.start));
    if let Some(stray) = document.preamble.iter().map(|&line| content(line)).find(|line| !line.is_empty()) {
        reporter.add(
            &TEXT_BEFORE_MARKER,
            stray,
            "this text stands before the first marker, so it is never printed",
        );
    }
    // Blank lines at the end of the file are no part of its last entry.
    let end = text.trim_end().len() as u32;
    let (mut seen, mut descriptions) = (BTreeMap::new(), Vec::new());
    for entry in &document.entries {
        let ((number, heading), span) = (entry.read_marker(text), content(entry.marker));
        if !(1..=count).contains(&number) {
            reporter.add(
                &DESCRIPTION_NUMBER,
                span,
                format!("there is no such {noun}: the numbers run from 1 to {count}"),
            );
        } else if let Some(&first) = seen.get(&number) {
            let first = reporter.place(first);
            reporter
                .add(&DESCRIPTION_NUMBER, span, format!("{noun} {number} has an entry already"))
                .with_severity(Severity::Warning)
                .with_related(first, "the first entry");
        }
        seen.entry(number).or_insert(span);
        let lines = entry
            .lines
            .iter()
            .filter(|line| line.start < end)
            .map(|&line| content(line).of(text).into())
            .collect();
        let name = subject.name(number, tables);
        descriptions
            .push((span.start, Description { kind: subject, name, number, heading: heading.into(), lines }));
    }
    // With enough entries, the missing one is the misnumbered one, which has been reported.
    let missing: Vec<String> =
        (1..=count).filter(|number| !seen.contains_key(number)).map(|number| number.to_string()).collect();
    if !missing.is_empty() && descriptions.len() < count as usize {
        reporter.add(
            &MISSING_DESCRIPTION,
            Span::at(end),
            format!("there is no entry for {noun} {}", missing.join(", ")),
        );
    }
    descriptions
}
