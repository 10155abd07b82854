//! Slips that spoil several fields or names at once. The entry stays as MakeChar would read it, and the one
//! diagnostic stands for all that follows from the slip.

use super::line::EntryLine;
use super::repair::{WRONG_SEPARATOR, is_sound};
use super::respell;
use crate::diagnostic::{Fix, Quoted, Reporter, Rule, Severity};
use crate::formats::makechar::ir::{Field, Kind};
use crate::formats::makechar::rules::examples::data;
use crate::source::Span;

pub(super) const RULES: &[&Rule] = &[&UNREAD_REMARK];

static UNREAD_REMARK: Rule = Rule {
    name: "unread-remark",
    severity: Severity::Error,
    summary: "A remark follows an entry or a directive on its line.",
    why: "`*` opens a comment only at the beginning of a line, so the remark spoils the value before it. After a \
          name that stands alone it becomes part of the name, which is a warning.",
    bad: data!("type skill\n Rowing; P/E; DX-4 * see the river rules\n"),
    good: data!("type skill\n* see the river rules\n Rowing; P/E; DX * 0.5\n"),
};

/// How many marks in one field are tried.
const MAX_MARKS: usize = 32;

/// Where a remark begins. A `*` before a number multiplies, and real names begin with `#`.
pub(super) fn remark_in(text: &str) -> Option<usize> {
    for at in memchr::memchr3_iter(b'*', b'#', b'/', text.as_bytes()).take(MAX_MARKS) {
        let (before, rest) = text.split_at(at);
        if !before.is_empty() && !before.ends_with([' ', '\t']) {
            continue;
        }
        let words = match rest.split_at_checked(2) {
            Some(("* " | "# " | "//" | "**", words)) => words,
            // At the start of an item it is more likely an effect without its number.
            _ if rest.starts_with('*')
                && !before.trim_end().is_empty()
                && !before.trim_end().ends_with(',') =>
            {
                &rest[1..]
            }
            _ => continue,
        };
        if words
            .trim_start_matches([' ', '*'])
            .starts_with(|first: char| first.is_alphabetic() || first == '(')
        {
            return Some(at);
        }
    }
    None
}

/// `remark` is in the file, and runs to the end of its line.
pub(super) fn report_remark(remark: Span, severity: Severity, reporter: &mut Reporter) {
    let (source, text) = (reporter.source, reporter.source.text.as_str());
    let line = source.line_around(remark.start);
    let message =
        format!("{} is read as data, because a comment needs a line of its own", Quoted(remark.of(text)));
    let diagnostic = reporter.add(&UNREAD_REMARK, remark, message);
    diagnostic.with_severity(severity).with_help("move it to a line that begins with `*`");
    let is_continued = text[..line.start as usize].trim_end().ends_with('\\') || remark.end > line.end;
    if !is_continued {
        let line_end = if text[..line.start as usize].ends_with("\r\n") { "\r\n" } else { "\n" };
        let comment = format!("* {}{line_end}", remark.of(text).trim_start_matches(['*', '#', '/', ' ']));
        let kept = Span::new(line.start, remark.start).trimmed(text);
        diagnostic.fixed_by(Fix::guess([
            (Span::at(line.start), comment),
            (Span::new(kept.end, remark.end), String::new()),
        ]));
    }
}

/// Gives the name that was meant, if a slip spoils the entry's own.
pub(super) fn explain<'a>(line: &mut EntryLine<'a, '_>, fields: &[Span]) -> Option<&'a str> {
    let last = fields.iter().rposition(|field| !field.is_empty())?;
    let fields = fields.get(..=last)?;
    let (name, whole) = (*fields.first()?, fields.first()?.to(*fields.last()?));
    if line.kind == Kind::Equipment && semicolon_in_description(line, fields).is_some() {
        line.explain(whole);
        return None;
    }
    for (index, &field) in fields.iter().enumerate() {
        let is_free_text = (index == 0 && last > 0) || (index == 1 && line.kind == Kind::Equipment);
        if !is_free_text && let Some(at) = remark_in(line.slice(field)) {
            let remark = Span::new(field.start + at as u32, whole.end);
            let severity = if index == 0 { Severity::Warning } else { Severity::Error };
            report_remark(line.joined.locate(remark), severity, line.reporter);
            line.explain(remark);
            return if index == 0 { Some(line.slice(name)[..at].trim_end()) } else { None };
        }
    }
    let has_cost = fields.get(1).is_some_and(|&field| is_sound(Field::Cost, line.slice(field)));
    if matches!(line.kind, Kind::Advantage | Kind::Disadvantage) && !has_cost {
        let meant = comma_before_cost(line, name)?;
        line.explain(whole);
        return Some(meant);
    }
    None
}

/// The price stands further right than the third field.
fn semicolon_in_description(line: &mut EntryLine, fields: &[Span]) -> Option<()> {
    let is_price = |&field: &Span| {
        let text = line.slice(field);
        is_sound(Field::Price, text) || respell::value(text, Field::Price, Kind::Equipment).is_some()
    };
    let (&description, &taken) = (fields.get(1)?, fields.get(2)?);
    if is_price(&taken) {
        return None;
    }
    let price = 3 + fields.get(3..)?.iter().position(is_price)?;
    let parts = fields.get(1..price)?;
    let whole = description.to(*parts.last()?);
    let texts: Vec<&str> =
        parts.iter().map(|&part| line.slice(part)).filter(|text| !text.is_empty()).collect();
    let message = match line.slice(taken) {
        "" => "one `;` too many after the description leaves the cost and weight field empty".to_owned(),
        text => format!("a `;` ends the description, so {} is read as the cost and weight", Quoted(text)),
    };
    let separator = Span::new(description.end, taken.start).trimmed(line.text);
    let place = line.joined.locate(whole);
    line.report(&WRONG_SEPARATOR, separator, message)
        .with_help("a description cannot hold a `;`, so use a comma")
        .with_guess(place, texts.join(", "));
    Some(())
}

/// `Ambidexterity, 10`.
fn comma_before_cost<'a>(line: &mut EntryLine<'a, '_>, name: Span) -> Option<&'a str> {
    let (meant, cost) = line.slice(name).rsplit_once(',')?;
    if !is_sound(Field::Cost, cost.trim()) {
        return None;
    }
    let comma = Span::from(meant.len()..meant.len() + 1).shifted(name.start);
    let message = format!(
        "a comma (`,`) is typed for a semicolon (`;`), which puts {} in the name field",
        Quoted(cost.trim())
    );
    let place = line.joined.locate(comma);
    line.report(&WRONG_SEPARATOR, comma, message).with_label("write `;` here").with_guess(place, ";");
    Some(meant.trim_end())
}
