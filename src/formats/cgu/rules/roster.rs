//! Checks a character file.
//!
//! Its diagnostics point into a picture of the file that has a line for each record and a character for
//! each byte. So a line number is a slot, and a column is an offset in the record, plus one.

use crate::diagnostic::{Diagnostic, Quoted, Reporter, Rule, Severity, counted};
use crate::formats::cgu::ir::character::{Character, DUAL_CLASS, MULTI_CLASS, SINGLE_CLASS};
use crate::formats::cgu::ir::ids::ClassId;
use crate::formats::cgu::ir::roster::{MAX_SLOTS, Roster};
use crate::formats::cgu::ir::tables::Tables;
use crate::formats::cgu::link::References;
use crate::formats::cgu::load::RosterFile;
use crate::formats::cgu::syntax::fields::{Content, MAX_HIT_POINTS, placed_fields};
use crate::formats::cgu::syntax::layout::{Layout, has_stamp};
use crate::source::Span;

pub(crate) static RECORD_LAYOUT: Rule = Rule {
    name: "record-layout",
    severity: Severity::Note,
    summary: "A character file has neither CGU's records of 300 bytes nor lorec 0.1.0's of 267.",
    why: "CGU's manual allows seven more layouts, and lorec says which one it chose. Any other records are a \
          warning. They are read up to the hit points, on the guess that they begin like the others, and are \
          never changed. A file without recognisable records is an error. No byte is lost in any case.",
    bad: &[("CHRCTRS.CGU", "Not a character file")],
    good: &[("CHRCTRS.CGU", "")],
};

pub(crate) static PARTIAL_RECORD: Rule = Rule {
    name: "partial-record",
    severity: Severity::Error,
    summary: "A character file ends in the middle of a record.",
    why: "The file was cut short, or something was appended to it. A final Ctrl-Z is fine.",
    bad: &[("corpus/cgu/CHRCTRS.CGU, from byte 1800", "Brann")],
    good: &[("corpus/cgu/CHRCTRS.CGU, from byte 1800", "\x1A")],
};

pub(crate) static TOO_MANY_RECORDS: Rule = Rule {
    name: "too-many-records",
    severity: Severity::Warning,
    summary: "A character file has more than 128 records.",
    why: "CGU and its companion programs never look at the rest.",
    bad: &[],
    good: &[],
};

pub(crate) static FIELD_OUT_OF_RANGE: Rule = Rule {
    name: "field-out-of-range",
    severity: Severity::Error,
    summary: "A field of a character holds a number that CGU's editor would not give it.",
    why: "A race, class or other choice that is past the end of its list is an error. A quantity is a \
          warning.",
    bad: &[("corpus/cgu/CHRCTRS.CGU, from byte 73", "\x08")],
    good: &[("corpus/cgu/CHRCTRS.CGU, from byte 73", "\x02")],
};

pub(crate) static MALFORMED_STAMP: Rule = Rule {
    name: "malformed-stamp",
    severity: Severity::Warning,
    summary: "A character's time or date of creation is not in DOS's form.",
    why: "CGU writes it for every character, so the record is damaged or is being read in the wrong layout.",
    bad: &[("corpus/cgu/CHRCTRS.CGU, from byte 40", "7.05 pm ")],
    good: &[("corpus/cgu/CHRCTRS.CGU, from byte 40", "19:05:00")],
};

pub(crate) static INCONSISTENT_CLASSES: Rule = Rule {
    name: "inconsistent-classes",
    severity: Severity::Warning,
    summary: "A character's classes, levels and type letter disagree.",
    why: "One class goes with `S`, and several go with `M` or `D`. Each class has a level. In CGU's \
          layout, `M` goes with the number of a multi-class, and a bard is `S`.",
    bad: &[("corpus/cgu/CHRCTRS.CGU, from byte 206", "M")],
    good: &[("corpus/cgu/CHRCTRS.CGU, from byte 206", "S")],
};

pub(crate) static IRREGULAR_CHARACTER: Rule = Rule {
    name: "irregular-character",
    severity: Severity::Note,
    summary: "A character's race, class, level and alignment break the tables beside it.",
    why: "CGU's editor allows this, so it may well be meant.",
    bad: &[("corpus/cgu/CHRCTRS.CGU, from byte 77", "\x05")],
    good: &[("corpus/cgu/CHRCTRS.CGU, from byte 77", "\x04")],
};

pub(crate) fn picture(bytes: &[u8], roster: &Roster) -> String {
    let shown = |&byte: &u8| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '.' };
    let length = roster.shape.layout().unwrap_or(Layout::CGU).length();
    bytes.chunks(length).flat_map(|record| record.iter().map(shown).chain(['\n'])).collect()
}

pub(crate) fn check(file: &RosterFile, forced_length: Option<usize>, reporter: &mut Reporter) {
    let roster = &file.roster;
    let Some(layout) = roster.shape.layout() else {
        if let Some(length) = forced_length {
            let message =
                format!("the records are not {length} bytes long; their bytes are kept, but not read");
            reporter
                .add(&RECORD_LAYOUT, Span::at(0), message)
                .with_severity(Severity::Error)
                .with_help("leave out `--record-length`, and the length is detected");
            return;
        }
        reporter
            .add(
                &RECORD_LAYOUT,
                Span::at(0),
                "no record layout fits this file; its bytes are kept, but not read",
            )
            .with_severity(Severity::Error)
            .with_help("if you know the length of its records, give it with `--record-length`");
        return;
    };
    let (length, count) = (layout.length(), roster.records.len());
    let start_of = |index: usize| Span::at((index * (length + 1)) as u32);
    if !layout.is_known() {
        let message = format!(
            "records of {length} bytes fit no known layout; the fields before the hit points are a guess, and the \
             rest are not read"
        );
        reporter.add(&RECORD_LAYOUT, Span::at(0), message).with_severity(Severity::Warning);
    } else if layout != Layout::CGU && layout != Layout::MANUAL {
        reporter.add(
            &RECORD_LAYOUT,
            Span::at(0),
            format!("records are read in the {length}-byte layout, not in CGU's own of 300"),
        );
    }
    if roster.shape.has_stray_bytes() {
        let present = counted(roster.shape.tail.0.len(), "byte");
        let message =
            format!("record {}, at byte {}, has only {present} of {length}", count + 1, count * length);
        reporter.add(&PARTIAL_RECORD, start_of(count), message);
    }
    if count > MAX_SLOTS {
        let message = format!("the file has {count} records, and CGU holds {MAX_SLOTS}");
        reporter.add(&TOO_MANY_RECORDS, start_of(MAX_SLOTS), message);
    }
    // A finding about a record of an unknown layout would only be about the guess.
    for &(slot, ref references) in &file.characters {
        if let Some(character) = roster.character(slot).cloned() {
            Record { character, references, slot, layout, reporter }.check(file.tables());
        }
    }
}

struct Record<'a, 'r> {
    character: Character,
    references: &'a References,
    slot: usize,
    layout: Layout,
    reporter: &'a mut Reporter<'r>,
}

impl Record<'_, '_> {
    fn check(&mut self, tables: Option<&Tables>) {
        let person = &self.character.person;
        let stamp = format!("{}{}", person.time, person.date);
        if !has_stamp(stamp.as_bytes()) {
            let message =
                format!("{} {} is not `HH:MM:SS` `MM-DD-YYYY`", Quoted(&person.time), Quoted(&person.date));
            self.report(&MALFORMED_STAMP, "time", 0, &message);
        }
        if self.has_sound_numbers()
            && self.has_sound_classes()
            && let Some(tables) = tables
        {
            self.check_against(tables);
        }
    }

    fn has_sound_numbers(&mut self) -> bool {
        let mut faults = Vec::new();
        for (_, field) in placed_fields(&mut self.character, self.layout) {
            let (values, width, range, severity) = match field.content {
                Content::Text(..) | Content::Letter(_) | Content::Flags(_) | Content::Sex(_) => continue,
                Content::Numbers(values, storage, range) => {
                    (values.to_vec(), storage.width(), range, Severity::Warning)
                }
                Content::Choices(values, range) => (values.to_vec(), 1, range, Severity::Error),
                Content::HitPoints(classes, _) => {
                    let padded = classes.iter().flat_map(|list| list.iter().copied().chain([0; 25]).take(25));
                    (padded.collect(), 1, 0..=MAX_HIT_POINTS, Severity::Warning)
                }
            };
            if let Some((at, value)) = values.iter().enumerate().find(|(_, value)| !range.contains(value)) {
                faults.push((
                    field.name,
                    at * width,
                    severity,
                    format!("{value} is outside {} to {}", range.start(), range.end()),
                ));
            }
        }
        for (name, within, severity, message) in &faults {
            self.report(&FIELD_OUT_OF_RANGE, name, *within, message).with_severity(*severity);
        }
        faults.is_empty()
    }

    fn has_sound_classes(&mut self) -> bool {
        let Character { person, career } = &self.character;

        let fitting_types = self.fitting_types();
        let (field, within, message) = if person.classes[0] == 0 {
            ("classes", 0, "the character has no first class".to_owned())
        } else if let Some(at) = (1..3).find(|&at| self.references.has_multi_class_at(at)) {
            ("classes", at, format!("multi-class {} can stand only in the first place", person.classes[at]))
        } else if let Some(at) =
            self.references.singles().iter().map(|&(at, _)| at).find(|&at| person.levels[at] == 0)
        {
            ("levels", at, format!("class {} has level 0", at + 1))
        } else if !fitting_types.contains(&&*career.class_type) {
            let expected = crate::diagnostic::one_of(fitting_types.iter().copied());
            (
                "type",
                0,
                format!(
                    "{} does not fit the character's classes; expected {expected}",
                    Quoted(&career.class_type)
                ),
            )
        } else {
            return true;
        };
        self.report(&INCONSISTENT_CLASSES, field, within, &message);
        false
    }

    fn fitting_types(&self) -> &'static [&'static str] {
        let person = &self.character.person;
        let (has_second, is_combined) = (person.classes[1] != 0, self.references.has_multi_class_at(0));
        match self.layout {
            Layout::CGU if is_combined => &[MULTI_CLASS],
            Layout::CGU if has_second && person.is_bard() => &[SINGLE_CLASS, DUAL_CLASS],
            Layout::CGU if has_second => &[DUAL_CLASS],
            _ if has_second || is_combined => &[MULTI_CLASS, DUAL_CLASS],
            _ => &[SINGLE_CLASS],
        }
    }

    /// Reports the first thing that the tables forbid.
    fn check_against(&mut self, tables: &Tables) {
        let (Some(race), Some(alignment)) = (self.references.race(), self.references.alignment()) else {
            return;
        };
        let race_name = Quoted(tables.race_name(race));
        for (at, class) in self.references.singles() {
            let (name, limit) = (Quoted(tables.class_name(class)), tables.races[race].level_limits[class]);
            let is_current = at == 0 || !self.character.is_dual_class();
            let (field, within, fault) = if !tables.offers(race, class.into()) {
                let within = if self.references.has_multi_class_at(0) { 0 } else { at };
                ("classes", within, format!("{race_name} may not be {name}"))
            } else if limit > 0 && self.character.person.levels[at] > limit {
                ("levels", at, format!("{race_name} stops at level {limit} as {name}"))
            } else if is_current && !tables.classes[ClassId::from(class)].allowed_alignments[alignment] {
                ("alignment", 0, format!("{name} may not be {}", Quoted(&tables.alignments[alignment].name)))
            } else {
                continue;
            };
            self.report(&IRREGULAR_CHARACTER, field, within, &fault);
            return;
        }
    }

    /// `within` counts bytes from the start of the field.
    fn report(&mut self, rule: &'static Rule, field: &str, within: usize, fault: &str) -> &mut Diagnostic {
        let found = placed_fields(&mut self.character, self.layout).find(|(_, own)| own.name == field);
        let (offset, length) = (found.map_or(0, |(start, _)| start + within), self.layout.length());
        let (name, byte) = (Quoted(&self.character.person.name), (self.slot - 1) * length + offset);
        let shown_at = byte + self.slot - 1;
        let message = format!("record {} ({name}), `{field}` at byte {byte}: {fault}", self.slot);
        self.reporter.add(rule, Span::from(shown_at..shown_at + 1), message)
    }
}
