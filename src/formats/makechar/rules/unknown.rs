//! A name that nothing defines. Often it is not a name at all, but a value in the wrong field or two
//! items run together, and then that is what gets reported.

use std::cell::OnceCell;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::examples::{data, genre};
use super::notation::{self, Advice, how_to_declare};
use crate::formats::makechar::ir::{Field, Kind};
use crate::formats::makechar::link::{Link, Meaning, Table};
use crate::formats::makechar::load::Unit;
use crate::formats::makechar::lower::{MISPLACED_VALUE, MISSING_COMMA, WRONG_SEPARATOR, entry_shape};
use crate::formats::makechar::syntax::lists::{List, name_with_amount};

use crate::diagnostic::suggest::{self, Difference, Speller, Suggestion};
use crate::diagnostic::{self, Caseless, Diagnostic, Findings, Place, Quoted, Rule, Severity};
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

/// Each of them is linked, and asked for every unknown name.
const MAX_NEIGHBOURS: usize = 8;

#[derive(Clone, Copy)]
enum Cause<'a> {
    /// It is a known name in the notation of the rule books.
    Notation,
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

struct UnknownNames<'a> {
    unit: &'a Unit,
    table: &'a Table,
    causes: HashMap<(&'a str, Field), Cause<'a>>,
    spellers: [OnceCell<Speller<'a>>; Kind::COUNT],
    pieces_of_names: OnceCell<HashMap<&'a str, &'a str>>,
    /// Names that would be defined, but for a slip that has been reported.
    spoilt_names: HashSet<&'a str>,
    neighbours: &'a [&'a Unit],
    tables_of_neighbours: OnceCell<Vec<Arc<Table>>>,
    /// How many links spell each name.
    use_counts: OnceCell<HashMap<&'a str, usize>>,
}

pub(super) fn check(unit: &Unit, neighbours: &[&Unit], table: &Table, findings: &mut Findings) {
    let mut unknown = UnknownNames {
        unit,
        table,
        causes: HashMap::default(),
        spellers: Default::default(),
        pieces_of_names: OnceCell::new(),
        neighbours,
        tables_of_neighbours: OnceCell::new(),
        use_counts: OnceCell::new(),
        spoilt_names: table
            .definitions()
            .filter_map(|(_, own)| own.entry.slips.0.as_ref()?.meant_name.as_deref())
            .collect(),
    };
    for (id, owner) in table.definitions() {
        if !owner.is_reloaded && !owner.entry.is_shifted.0 {
            unknown.check_entry(table.links_of(id), findings);
        }
    }
}

/// `at` is the offset of the blank or colon that stands for a separator.
fn report_run_together(link: &Link, at: usize, is_doubtful: bool, mut place: Place, findings: &mut Findings) {
    let name = &*link.name;
    let (before, after) = (Quoted(name[..at].trim_end()), Quoted(name[at + 1..].trim_start()));
    let is_on_one_line = place.span.len() as usize == name.len();
    if is_on_one_line {
        place.span = Span::from(at..at + 1).shifted(place.span.start);
    }
    let (diagnostic, replacement) = if name[at..].starts_with(':') {
        let message = format!(
            "a colon (`:`) is typed for a semicolon (`;`), which puts {after} in the {} field",
            link.field.label()
        );
        (findings.add(&WRONG_SEPARATOR, place, message).with_label("write `;` here"), ";")
    } else {
        let message = format!("a comma is missing between {before} and {after}");
        (findings.add(&MISSING_COMMA, place, message).with_label("write `,` here"), ", ")
    };
    if is_on_one_line {
        diagnostic.with_replacement(replacement).guessing_if(is_doubtful);
    }
}

impl<'a> UnknownNames<'a> {
    /// Stops at a value in the wrong field, because the fields after it are likely to be shifted too.
    fn check_entry(&mut self, links: &'a [Link], findings: &mut Findings) {
        let mut reported_whole = None;
        if self.report_early_equipment(links, findings) {
            return;
        }
        for link in links.iter().filter(|link| link.to.is_none()) {
            let (name, field, place) = (&*link.name, link.field, self.table.place_of(link));
            let slips = self.table[link.from].entry.slips.0.as_ref();
            if self.spoilt_names.contains(name) || slips.is_some_and(|slips| slips.explains(link.span)) {
                continue;
            }
            if let Some(neighbour) = self.neighbour_with(name, field) {
                self.report_unlisted(link, neighbour, findings);
                continue;
            }
            let cause = self.cause(name, field);
            match cause {
                Cause::Notation => self.report_notation(name, field, place, findings),
                Cause::Misplaced(what) => {
                    let message =
                        format!("{} is {what}, but stands in the {} field", Quoted(name), field.label());
                    let shape = entry_shape(self.table[link.from].entry.kind());
                    findings.add(&MISPLACED_VALUE, place, message).with_help(shape);
                    return;
                }
                Cause::RunTogether(at) => {
                    report_run_together(
                        link,
                        at,
                        self.is_doubtful_colon(name, at, field, &place),
                        place,
                        findings,
                    );
                    if name[at..].starts_with(':') {
                        return;
                    }
                }
                Cause::PieceOf(whole) if reported_whole == Some(whole) => {}
                Cause::PieceOf(whole) => {
                    reported_whole = Some(whole);
                    self.report_name(name, field, cause, place, findings);
                }
                _ => self.report_name(name, field, cause, place, findings),
            }
        }
    }

    /// A package whose fourth field holds several items of equipment, and nothing else.
    fn report_early_equipment(&self, links: &[Link], findings: &mut Findings) -> bool {
        let mut gives = links.iter().filter(|link| matches!(link.field, Field::Gives | Field::Equipment));
        let is_early = |link: &Link| {
            link.field == Field::Gives && link.to.is_none() && self.is_known(&link.name, Field::Equipment)
        };
        if !gives.clone().all(is_early) {
            return false;
        }
        let (Some(first), Some(last)) = (gives.next(), gives.next_back()) else { return false };
        if self.table[first.from].entry.kind() != Kind::Package {
            return false;
        }
        let place = Place { span: first.span.to(last.span), ..self.table.place_of(first) };
        findings
            .add(&MISPLACED_VALUE, place, "these are equipment, but stand in the gives field")
            .with_help("put one more `;` before them")
            .with_guess(Span::at(first.span.start), "; ");
        true
    }

    fn neighbour_with(&self, name: &str, field: Field) -> Option<&'a Unit> {
        let link = || self.neighbours.iter().take(MAX_NEIGHBOURS).map(|unit| unit.table()).collect();
        let has_it = |table: &Arc<Table>| {
            table.names.meanings(name).iter().any(|meaning| field.scope(Kind::Skill).contains(&meaning.kind))
        };
        self.neighbours.get(self.tables_of_neighbours.get_or_init(link).iter().position(has_it)?).copied()
    }

    /// The name would be known if the genre listed the data file. One of the two is this unit.
    fn report_unlisted(&self, link: &Link, neighbour: &Unit, findings: &mut Findings) {
        let (genre, file) =
            if self.unit.genre.is_some() { (self.unit, neighbour) } else { (neighbour, self.unit) };
        let file_name = file.source.file_name();
        // A name in the genre's list that is a slip for this one has been reported.
        if genre.missing.as_ref().is_some_and(|missing| suggest::is_near(&missing.name, file_name, 2)) {
            return;
        }
        let message = format!(
            "unknown {} {}, because {} does not list {}",
            noun(link.field),
            Quoted(&link.name),
            Quoted(genre.source.file_name()),
            Quoted(file_name)
        );
        let diagnostic = findings.add(&UNKNOWN_NAME, self.table.place_of(link), message);
        diagnostic.with_cause(self.shared_cause("data file", file_name));
        self.note_scope(diagnostic, true);
    }

    fn shared_cause(&self, kind: &'static str, name: &str) -> diagnostic::Cause {
        let folder = Caseless(self.unit.source.folder().to_string_lossy().into_owned());
        diagnostic::Cause::Name { kind, within: vec![folder], name: Caseless(name.to_owned()) }
    }

    /// The entry called `near`, if nothing names it and several places name `written`.
    fn misspelt_definition(&self, written: &str, near: Suggestion) -> Option<Place> {
        let counts = self.use_counts.get_or_init(|| {
            let mut counts = HashMap::default();
            for link in self.table.links() {
                *counts.entry(&*link.name).or_default() += 1;
            }
            counts
        });
        let is_outnumbered =
            counts.get(written).is_some_and(|&count| count > 1) && !counts.contains_key(near.name);
        if !is_outnumbered || near.difference == Difference::LetterCase || self.unit.genre.is_none() {
            return None;
        }
        let id = self.table.names.meanings(near.name).iter().find_map(|meaning| meaning.definition())?;
        Some(self.table[id].place())
    }

    fn cause(&mut self, name: &'a str, field: Field) -> Cause<'a> {
        if let Some(&cause) = self.causes.get(&(name, field)) {
            return cause;
        }
        let cause = self.diagnose(name, field);
        self.causes.insert((name, field), cause);
        cause
    }

    fn report_notation(&self, name: &str, field: Field, place: Place, findings: &mut Findings) {
        let Some(Advice { cause, help, meant }) = notation::advice(&self.table.names, name, field) else {
            return;
        };
        let (span, message) = (place.span, format!("unknown {} {}: {cause}", noun(field), Quoted(name)));
        let diagnostic = findings.add(&UNKNOWN_NAME, place, message);
        diagnostic.with_cause(self.shared_cause("name", name));
        if let Some(help) = help {
            diagnostic.with_help(help);
        }
        self.note_scope(diagnostic, meant.is_none());
        if let Some(meant) = meant {
            diagnostic.with_guess(span, meant);
        }
    }

    fn report_name(&self, name: &str, field: Field, cause: Cause, place: Place, findings: &mut Findings) {
        let (noun, quoted, span) = (noun(field), Quoted(name), place.span);
        let misspelt =
            if let Cause::Near(near) = cause { self.misspelt_definition(name, near) } else { None };
        let message = match cause {
            Cause::Near(near) if misspelt.is_some() => {
                format!(
                    "unknown {noun} {quoted}; is the entry {}, which nothing names, misspelt?",
                    Quoted(near.name)
                )
            }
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
            Cause::Absent | Cause::Notation | Cause::Misplaced(_) | Cause::RunTogether(_) => {
                format!("unknown {noun} {quoted}")
            }
        };
        let diagnostic = findings.add(&UNKNOWN_NAME, place, message);
        diagnostic.with_cause(self.shared_cause("name", name));
        match cause {
            Cause::Near(_) if misspelt.is_some() => {}
            Cause::Near(near) => {
                if near.difference == Difference::LetterCase {
                    diagnostic.with_label("names are case-sensitive");
                }
                // Without the whole genre, the name as it is written may be in another file.
                if self.unit.genre.is_none() || self.unit.missing.is_some() {
                    diagnostic.with_guess(span, near.name);
                } else {
                    let twin = self.suggest(near.name, field);
                    let has_twin = twin.is_some_and(|twin| twin.difference == Difference::LetterCase);
                    diagnostic.with_meant(near.name).guessing_if(has_twin);
                }
            }
            Cause::OtherType(meaning) => {
                if let Some(id) = meaning.definition() {
                    diagnostic.with_related(self.table[id].place(), "defined here");
                }
                if (field, meaning.kind) == (Field::Gives, Kind::Equipment) {
                    diagnostic.with_help("only a package gives equipment, in its fifth field");
                }
            }
            Cause::TwoNames(at) => {
                diagnostic.with_guess(span, format!("{},{}", &name[..at], &name[at..]));
            }
            Cause::Absent if matches!(field, Field::Effects | Field::Receives | Field::Feeds) => {
                diagnostic.with_help(how_to_declare(name, Kind::Bonus));
            }
            Cause::Absent
                if name.ends_with(" Count") && matches!(field, Field::Groups | Field::Prerequisites) =>
            {
                diagnostic.with_help(how_to_declare(name, Kind::Counter));
            }
            Cause::Absent if field == Field::ModifierGroups => {
                diagnostic.with_help("a modifier group is a `category` below `type modifier`");
            }
            _ => {}
        }
        if let Some(definition) = misspelt {
            diagnostic.with_related(definition, "defined here");
        }
        self.note_scope(diagnostic, matches!(cause, Cause::Absent | Cause::TwoNames(_)));
    }

    /// Says which files were searched, and lowers the severity if some were not.
    fn note_scope(&self, diagnostic: &mut Diagnostic, may_be_elsewhere: bool) {
        match (&self.unit.genre, &self.unit.missing) {
            (None, _) => diagnostic
                .with_severity(Severity::Warning)
                .with_note("no genre lists this file, so it was checked alone"),
            (_, Some(missing)) if may_be_elsewhere => diagnostic
                .with_severity(Severity::Note)
                .with_note(format!("it may be in {}, which is missing", Quoted(&missing.name))),
            (Some(genre), _) => diagnostic.with_note(format!("in the genre {}", Quoted(&genre.name))),
        };
    }

    /// The likeliest causes are tried first.
    fn diagnose(&self, name: &'a str, field: Field) -> Cause<'a> {
        let near = self.suggest(name, field);
        if let Some(near) = near
            && near.difference == Difference::LetterCase
        {
            return Cause::Near(near);
        }
        if name.len() <= MAX_SPLIT_BYTES && notation::advice(&self.table.names, name, field).is_some() {
            return Cause::Notation;
        }
        if let Some(&meaning) = self.table.names.meanings(name).iter().min_by_key(|meaning| meaning.kind) {
            return Cause::OtherType(meaning);
        }
        if let Some(at) = split_point(name, |at| self.runs_together(name, at, field)) {
            return Cause::RunTogether(at);
        }
        if let Some(what) = self.misplaced(name, field) {
            return Cause::Misplaced(what);
        }
        if let Some(whole) = self.whole_of(name) {
            return Cause::PieceOf(whole);
        }
        if let Some(near) = near {
            return Cause::Near(near);
        }
        let are_both_known = |at| self.is_known(&name[..at], field) && self.is_known(&name[at + 1..], field);
        match split_point(name, are_both_known) {
            Some(at) => Cause::TwoNames(at),
            None => Cause::Absent,
        }
    }

    fn suggest(&self, name: &str, field: Field) -> Option<Suggestion<'a>> {
        let suggest_among =
            |&kind: &Kind| self.spellers.get(kind as usize)?.get_or_init(|| self.speller(kind)).suggest(name);
        field.scope(Kind::Skill).iter().filter_map(suggest_among).min()
    }

    /// Its names are in a fixed order, because a speller looks at only so many names that share a part.
    fn speller(&self, kind: Kind) -> Speller<'a> {
        let mut without_entry = Vec::new();
        if matches!(kind, Kind::Attribute | Kind::Category | Kind::Bonus | Kind::Counter) {
            for (name, meanings) in self.table.names.iter() {
                if meanings.iter().any(|meaning| meaning.kind == kind && meaning.definition().is_none()) {
                    without_entry.push(name);
                }
            }
            without_entry.sort_unstable();
        }
        let entries = self.table.in_force().map(|(_, definition)| &definition.entry);
        let defined = entries.filter(|entry| entry.kind() == kind).map(|entry| &*entry.name);
        Speller::new(defined.chain(without_entry))
    }

    fn is_known(&self, name: &str, field: Field) -> bool {
        self.table.names.meanings(name).iter().any(|meaning| field.scope(Kind::Skill).contains(&meaning.kind))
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

    /// Whether the mark at `at` is a colon that may be stray, or typed for a comma, and not for a semicolon.
    fn is_doubtful_colon(&self, text: &str, at: usize, field: Field, place: &Place) -> bool {
        let Some(after) = text[at..].strip_prefix(':').map(str::trim_start) else { return false };
        let has_amount = place.source.text[place.span.end as usize..].starts_with(['+', '-', '@']);
        match field {
            _ if after.is_empty() => true,
            Field::Effects | Field::Feeds | Field::Receives => after.starts_with(['+', '-', '*', '/']),
            Field::Defaults | Field::Skills => has_amount && self.is_known(after, field),
            _ => self.is_known(after, field),
        }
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
            let mut names: Vec<&str> =
                self.table.names.iter().map(|(name, _)| name).filter(|name| name.contains(',')).collect();
            names.sort_unstable();
            let mut wholes = HashMap::default();
            for name in names {
                for piece in name.split(',') {
                    wholes.insert(piece.trim(), name);
                }
            }
            wholes
        };
        self.pieces_of_names.get_or_init(index).get(piece).copied()
    }
}

/// The first blank or colon at which `is_split` holds.
fn split_point(text: &str, is_split: impl Fn(usize) -> bool) -> Option<usize> {
    if text.len() > MAX_SPLIT_BYTES {
        return None;
    }
    text.match_indices([' ', ':']).map(|(at, _)| at).find(|&at| is_split(at))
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
