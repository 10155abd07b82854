//! A name that nothing defines. Often it is not a name at all, but a value in the wrong field or two
//! items run together, and then that is what gets reported.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::super::ir::{Field, Kind, Reference, Use};
use super::super::link::{Definition, Meaning, Table};
use super::super::load::Unit;
use super::super::lower::entry_shape;
use super::super::syntax::lists::{List, name_with_amount};
use super::fields::{MISPLACED_VALUE, MISSING_COMMA, WRONG_SEPARATOR};
use crate::diagnostic::suggest::{Difference, Suggestion};
use crate::diagnostic::{Findings, Place, Quoted, Rule, Severity};
use crate::source::Span;

pub(super) const RULES: &[&Rule] = &[&UNKNOWN_NAME];

static UNKNOWN_NAME: Rule = Rule {
    name: "unknown-name",
    severity: Severity::Error,
    summary: "A name is still undefined after everything has loaded.",
    why: "MakeChar makes a placeholder for it, so the default, prerequisite or gift silently does nothing. Names \
          are case-sensitive, and may be defined later or in any file of the genre. In a data file that no genre \
          lists this is a warning, because the name may be in a file that lorec was not shown. While a genre \
          lacks one of its files, a name with no near match is only a note.",
    bad: &[
        ("GUILD.GEN", genre!("guild.dta")),
        ("GUILD.DTA", data!(@text "type skill\n Poling; P/E; rowing-2\n Rowing; P/E\n")),
    ],
    good: &[
        ("GUILD.GEN", genre!("guild.dta")),
        ("GUILD.DTA", data!(@text "type skill\n Poling; P/E; Rowing-2\n Rowing; P/E\n")),
    ],
};

/// Longer text is not searched for a place to split it, which costs a lookup for each blank.
const MAX_SPLIT_BYTES: usize = 200;

#[derive(Clone, Copy)]
enum Cause<'a> {
    Misplaced(&'static str),
    /// The offset of the blank or colon that stands for a separator.
    RunTogether(usize),
    /// It is a piece of this name, which holds a comma.
    PieceOf(&'a str),
    Near(Suggestion<'a>),
    OtherType(Meaning),
    /// It is two known names, if split at this offset.
    TwoNames(usize),
    Absent,
}

pub(super) struct UnknownNames<'a> {
    unit: &'a Unit<'a>,
    table: &'a Table<'a>,
    causes: HashMap<(&'a str, Field), Cause<'a>>,
    pieces_of_names: OnceCell<HashMap<&'a str, &'a str>>,
    /// Within the current entry: whether its fields are known to be shifted, and the last name with a
    /// comma that was reported.
    is_shifted: bool,
    reported_whole: Option<&'a str>,
}

impl<'a> UnknownNames<'a> {
    pub fn new(unit: &'a Unit, table: &'a Table<'a>) -> Self {
        Self {
            unit,
            table,
            causes: HashMap::default(),
            pieces_of_names: OnceCell::new(),
            is_shifted: false,
            reported_whole: None,
        }
    }

    pub fn begin_entry(&mut self, owner: &Definition) {
        (self.is_shifted, self.reported_whole) = (owner.entry.is_shifted.0, None);
    }

    pub fn report(
        &mut self,
        owner: &Definition,
        used: Use,
        reference: &'a Reference,
        findings: &mut Findings,
    ) {
        if self.is_shifted {
            return;
        }
        let (name, field) = (&*reference.name, used.field);
        let cause = self.causes.get(&(name, field)).copied().unwrap_or_else(|| {
            let cause = self.diagnose(name, field);
            self.causes.insert((name, field), cause);
            cause
        });
        let place = Place::new(&owner.file.source, reference.span.0);
        match cause {
            Cause::Misplaced(what) => {
                self.is_shifted = true;
                let message =
                    format!("{} is {what}, but stands in the {} field", Quoted(name), field.label());
                findings.add(&MISPLACED_VALUE, place, message).with_help(entry_shape(owner.entry.kind()));
            }
            Cause::RunTogether(at) => {
                let (before, after) = (Quoted(name[..at].trim_end()), Quoted(name[at + 1..].trim_start()));
                let is_on_one_line = place.span.len() as usize == name.len();
                let span = if is_on_one_line {
                    Span::from(at..at + 1).shifted(place.span.start)
                } else {
                    place.span
                };
                if name[at..].starts_with(':') {
                    self.is_shifted = true;
                    let message = format!(
                        "a colon (`:`) is typed for a semicolon (`;`), which puts {after} in the {} field",
                        field.label()
                    );
                    let found = findings
                        .add(&WRONG_SEPARATOR, Place { span, ..place }, message)
                        .with_label("write `;` here");
                    is_on_one_line.then(|| found.with_replacement(";"));
                } else {
                    let message = format!("a comma is missing between {before} and {after}");
                    let found = findings
                        .add(&MISSING_COMMA, Place { span, ..place }, message)
                        .with_label("write `,` here");
                    is_on_one_line.then(|| found.with_replacement(", "));
                }
            }
            Cause::PieceOf(whole) if self.reported_whole.replace(whole) == Some(whole) => {}
            _ => self.report_name(name, field, cause, place, findings),
        }
    }

    fn report_name(&self, name: &str, field: Field, cause: Cause, place: Place, findings: &mut Findings) {
        let (noun, quoted, span) = (noun(field), Quoted(name), place.span);
        let message = match cause {
            Cause::Near(near) => format!("unknown {noun} {quoted}; did you mean {}?", Quoted(near.name)),
            Cause::OtherType(meaning) if field.scope(Kind::Skill).contains(&meaning.kind) => {
                format!("unknown {noun} {quoted}; only this entry has that name, and it cannot give itself")
            }
            Cause::OtherType(meaning) => {
                format!("unknown {noun} {quoted}; it exists, but as {}", meaning.kind.with_article())
            }
            Cause::PieceOf(whole) => {
                format!("unknown {noun} {quoted}; the comma splits the name {}", Quoted(whole))
            }
            Cause::TwoNames(at) => {
                format!("unknown {noun} {quoted}; is a comma missing after {}?", Quoted(&name[..at]))
            }
            Cause::Absent | Cause::Misplaced(_) | Cause::RunTogether(_) => format!("unknown {noun} {quoted}"),
        };
        let diagnostic = findings.add(&UNKNOWN_NAME, place, message);
        match cause {
            Cause::Near(Suggestion { difference: Difference::LetterCase, .. }) => {
                _ = diagnostic.with_label("names are case-sensitive")
            }
            Cause::OtherType(Meaning { definition: Some(id), .. }) => {
                _ = diagnostic.with_related(self.table[id].place(), "defined here")
            }
            _ => {}
        }
        match cause {
            // Without the whole genre, the name as it is written may be in another file.
            Cause::Near(near) if self.unit.genre.is_none() || self.unit.missing.is_some() => {
                _ = diagnostic.with_guess(span, near.name)
            }
            Cause::Near(near) => _ = diagnostic.with_meant(near.name),
            Cause::TwoNames(at) => {
                _ = diagnostic.with_guess(span, format!("{},{}", &name[..at], &name[at..]))
            }
            _ => {}
        }
        match (self.unit.genre, self.unit.missing) {
            (None, _) => diagnostic
                .with_severity(Severity::Warning)
                .with_note("no genre lists this file, so it was checked alone"),
            (_, Some(missing)) if matches!(cause, Cause::Absent | Cause::TwoNames(_)) => diagnostic
                .with_severity(Severity::Note)
                .with_note(format!("it may be in {}, which is missing", Quoted(&missing.name))),
            (Some((_, genre)), _) => diagnostic.with_note(format!("in the genre {}", Quoted(&genre.name))),
        };
    }

    fn diagnose(&self, name: &'a str, field: Field) -> Cause<'a> {
        let near = self.table.suggest(name, field.scope(Kind::Skill));
        let other_type = || {
            self.table.meanings(name).iter().min_by_key(|meaning| meaning.kind).copied().map(Cause::OtherType)
        };
        near.filter(|near| near.difference == Difference::LetterCase)
            .map(Cause::Near)
            .or_else(other_type)
            .or_else(|| {
                self.split_point(name, |at| self.runs_together(name, at, field)).map(Cause::RunTogether)
            })
            .or_else(|| self.misplaced(name, field).map(Cause::Misplaced))
            .or_else(|| self.whole_of(name).map(Cause::PieceOf))
            .or(near.map(Cause::Near))
            .or_else(|| {
                self.split_point(name, |at| {
                    self.is_known(&name[..at], field) && self.is_known(&name[at + 1..], field)
                })
                .map(Cause::TwoNames)
            })
            .unwrap_or(Cause::Absent)
    }

    fn is_known(&self, name: &str, field: Field) -> bool {
        self.table.meanings(name).iter().any(|meaning| field.scope(Kind::Skill).contains(&meaning.kind))
    }

    /// A lone file may use bonuses that it does not declare, and these words give them away.
    fn is_bonus(&self, name: &str) -> bool {
        name.ends_with(" Bonus") || name.ends_with(" Cost") || self.is_known(name, Field::Effects)
    }

    fn misplaced(&self, text: &str, field: Field) -> Option<&'static str> {
        let is = |list, accepts: &dyn Fn(&str) -> bool| name_with_amount(list, text).is_some_and(accepts);
        if matches!(field, Field::Effects | Field::Receives | Field::Feeds) {
            None
        } else if is(List::Effects, &|name| self.is_bonus(name)) {
            Some("an effect on a bonus")
        } else if is(List::Bonuses, &|name| self.is_bonus(name)) {
            Some("a bonus received")
        } else if matches!(field, Field::Gives | Field::Equipment | Field::Prerequisites) {
            is(List::Defaults, &|name| self.is_known(name, Field::Defaults)).then_some("a default")
        } else if is(List::Gives, &|_| true) {
            Some(if field == Field::ModifierGroups { "a give" } else { "a prerequisite" })
        } else {
            None
        }
    }

    fn split_point(&self, text: &str, is_split: impl Fn(usize) -> bool) -> Option<usize> {
        let candidates = text
            .bytes()
            .enumerate()
            .filter(|(_, byte)| text.len() <= MAX_SPLIT_BYTES && matches!(byte, b' ' | b':'));
        candidates.map(|(at, _)| at).find(|&at| is_split(at))
    }

    /// Only an amount in the middle of a name is evidence enough.
    fn runs_together(&self, text: &str, at: usize, field: Field) -> bool {
        let (before, after) = (text[..at].trim_end(), text[at + 1..].trim_start());
        let is_colon = text[at..].starts_with(':');
        let ends_in_digit = before.ends_with(|last: char| last.is_ascii_digit());
        match field {
            _ if is_colon && before.is_empty() => true,
            _ if after.starts_with(':') => false,
            Field::Effects | Field::Feeds | Field::Receives => {
                (is_colon || after.starts_with(['+', '-', '*', '/'])) && self.is_bonus(before)
            }
            Field::Defaults | Field::Skills => {
                ends_in_digit
                    && name_with_amount(List::Defaults, before).is_some_and(|name| self.is_known(name, field))
            }
            Field::Gives | Field::Equipment | Field::Prerequisites => {
                ends_in_digit && name_with_amount(List::Gives, before).is_some()
            }
            _ => false,
        }
    }

    fn whole_of(&self, piece: &str) -> Option<&'a str> {
        let index = || {
            let mut names: Vec<&str> = self.table.names().filter(|name| name.contains(',')).collect();
            names.sort_unstable();
            names
                .into_iter()
                .flat_map(|name| name.split(',').map(move |piece| (piece.trim(), name)))
                .collect()
        };
        self.pieces_of_names.get_or_init(index).get(piece).copied()
    }
}

fn noun(field: Field) -> &'static str {
    match field {
        Field::Defaults => "skill or attribute",
        Field::Skills => "skill",
        Field::Prerequisites => "prerequisite",
        Field::Effects | Field::Receives | Field::Feeds => "bonus",
        Field::Gives => "trait or skill",
        Field::Equipment => "equipment",
        Field::ModifierGroups => "modifier group",
        Field::Groups => "counter or modifier group",
        _ => "name",
    }
}
