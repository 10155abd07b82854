//! Checks a character file.
//!
//! Its diagnostics point into a picture of the file that has a line for each record and a character for
//! each byte. So a line number is a slot, and a column is an offset in the record, plus one.

use super::character::{Character, DUAL_CLASS, MULTI_CLASS, SINGLE_CLASS};
use super::fields::{Content, MAX_HIT_POINTS, placed_fields};
use super::layout::{Layout, has_stamp};
use super::{MAX_SLOTS, Roster};
use crate::diagnostic::{Diagnostic, Quoted, Reporter, Rule, Severity, counted};
use crate::formats::cgu::ids::{AlignmentId, ClassId, RaceId};
use crate::formats::cgu::rules::{
    FIELD_OUT_OF_RANGE, INCONSISTENT_CLASSES, IRREGULAR_CHARACTER, MALFORMED_STAMP, PARTIAL_RECORD,
    RECORD_LAYOUT, TOO_MANY_RECORDS,
};
use crate::formats::cgu::tables::Tables;
use crate::source::Span;

pub(crate) fn picture(bytes: &[u8], roster: &Roster) -> String {
    let shown = |&byte: &u8| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '.' };
    let length = roster.shape.layout().unwrap_or(Layout::USUAL).length();
    bytes.chunks(length).flat_map(|record| record.iter().map(shown).chain(['\n'])).collect()
}

pub(crate) fn check(roster: &Roster, tables: Option<&Tables>, reporter: &mut Reporter) {
    let Some(layout) = roster.shape.layout() else {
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
            "records are {length} bytes long, like no known layout; they are read up to the hit points"
        );
        reporter.add(&RECORD_LAYOUT, Span::at(0), message).with_severity(Severity::Warning);
    } else if layout != Layout::USUAL {
        reporter.add(
            &RECORD_LAYOUT,
            Span::at(0),
            format!("records are read in the {length}-byte layout, not the usual one of 267"),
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
    for (slot, character) in (1..=count).filter_map(|slot| Some((slot, roster.as_far_as_known(slot)?))) {
        Record { character, slot, layout, reporter }.check(tables);
    }
}

struct Record<'a, 'r> {
    character: Character,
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
        if self.has_sound_numbers() && self.has_sound_classes() {
            tables.into_iter().for_each(|tables| _ = self.follows_tables(tables));
        }
    }

    fn has_sound_numbers(&mut self) -> bool {
        let mut faults = Vec::new();
        for (_, field) in placed_fields(&mut self.character, self.layout) {
            let (values, width, range, severity) = match field.content {
                Content::Text(..) => continue,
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
        let is_multi =
            |number: i32| ClassId::from_number(number).is_some_and(|class| class.single().is_none());
        let has_several = person.classes[1] != 0 || is_multi(person.classes[0]);
        let fitting_types: &[&str] = if has_several { &[MULTI_CLASS, DUAL_CLASS] } else { &[SINGLE_CLASS] };
        let (field, within, message) = if person.classes[0] == 0 {
            ("classes", 0, "the character has no first class".to_owned())
        } else if let Some(at) = (1..3).find(|&at| is_multi(person.classes[at])) {
            ("classes", at, format!("multi-class {} can stand only in the first place", person.classes[at]))
        } else if let Some(at) = (0..3).find(|&at| person.classes[at] != 0 && person.levels[at] == 0) {
            ("levels", at, format!("class {} has level 0", at + 1))
        } else if self.layout.is_known() && !fitting_types.contains(&&*career.class_type) {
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

    fn follows_tables(&mut self, tables: &Tables) -> Option<()> {
        let person = &self.character.person;
        let (race, alignment) =
            (RaceId::from_number(person.race)?, AlignmentId::from_number(person.alignment)?);
        let (singles, race_name) = (person.singles(Some(tables)), Quoted(tables.race_name(race)));
        let fault = singles.iter().find_map(|&(at, class)| {
            let (name, limit) = (Quoted(tables.class_name(class)), tables.races[race].level_limits[class]);
            let is_current = at == 0 || &*self.character.career.class_type != DUAL_CLASS;
            if !tables.offers(race, class.into()) {
                Some(("classes", at, format!("{race_name} may not be {name}")))
            } else if limit > 0 && person.levels[at] > limit {
                Some(("levels", at, format!("{race_name} stops at level {limit} as {name}")))
            } else if is_current && !tables.classes[ClassId::from(class)].allowed_alignments[alignment] {
                Some((
                    "alignment",
                    0,
                    format!("{name} may not be {}", Quoted(&tables.alignments[alignment].name)),
                ))
            } else {
                None
            }
        })?;
        self.report(&IRREGULAR_CHARACTER, fault.0, fault.1, &fault.2);
        Some(())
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
