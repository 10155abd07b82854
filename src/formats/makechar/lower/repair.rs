//! Finds a mistyped or missing separator. After reporting it, lowering continues with the corrected fields, so
//! that one typo gives one diagnostic.

use smallvec::SmallVec;

use super::entry::MISSING_FIELD;
use super::line::EntryLine;
use super::lists::{entry_shape, first_item};
use crate::diagnostic::{Cause, Quoted, Rule, Severity};
use crate::formats::makechar::ir::{Code, Field, Kind};
use crate::formats::makechar::rules::examples::data;
use crate::formats::makechar::syntax::lists::{self, List};
use crate::formats::makechar::syntax::values::{self, Flag};
use crate::source::Span;

pub(super) const RULES: &[&Rule] = &[&WRONG_SEPARATOR];

pub(crate) static WRONG_SEPARATOR: Rule = Rule {
    name: "wrong-separator",
    severity: Severity::Error,
    summary: "`:` or `,` is typed for `;`, or `;` for `,`.",
    why: "Two fields run together, or a weight lands in the skill field, and MakeChar loses the second value. \
          lorec reads the fields as they were meant.",
    bad: data!("type skill\n Rowing; P/E: DX-4\n"),
    good: data!("type skill\n Rowing: Barge; P/E; DX-4\n"),
};

pub(super) type Fields = SmallVec<[Span; 8]>;

/// Each candidate costs a parse of the field. Real names hold three at most.
const MAX_CANDIDATES: usize = 6;

pub(super) fn mend_separators(line: &mut EntryLine, fields: &mut Fields) {
    let layout = line.kind.fields();
    for (index, (&field, &next)) in layout.iter().zip(layout.iter().skip(1)).enumerate().take(3) {
        let Some(&span) = fields.get(index) else { break };
        let (text, following) =
            (line.slice(span), fields.get(index + 1).map_or("", |&span| line.slice(span)));
        let candidates = memchr::memchr2_iter(b':', b',', text.as_bytes());
        let is_typo = |&at: &usize| {
            stands_for_semicolon(
                text[at..].starts_with(':'),
                (field, text[..at].trim_end()),
                (next, text[at + 1..].trim_start()),
                following,
            )
        };
        if let Some(at) = candidates.take(MAX_CANDIDATES).find(is_typo) {
            split(line, fields, index, Span::from(at..at + 1).shifted(span.start), field);
        }
    }
    if line.kind == Kind::Equipment {
        mend_price(line, fields);
    }
}

/// `left` and `right` are the two halves, each with the field that it would be. `following` is what
/// stands in the right half's field as the line is written.
fn stands_for_semicolon(is_colon: bool, left: (Field, &str), right: (Field, &str), following: &str) -> bool {
    let first_item = first_item(right.1);
    match (left.0, right.0) {
        (Field::Name, Field::Cost | Field::Difficulty) => {
            // On a line without any `;`, later fields follow after more commas.
            let value = if following.is_empty() && !is_colon { first_item } else { right.1 };
            value.contains('/') && is_sound(right.0, value) && !is_sound(right.0, following)
        }
        (Field::Name, Field::Effects) => {
            following.is_empty()
                && (first_item.ends_with("Cost") || first_item.ends_with("Bonus"))
                && is_effect(first_item)
        }
        (Field::Description, _) => {
            is_colon
                && !left.1.ends_with("Covers")
                && !is_sound(Field::Price, following)
                && values::price(right.1).is_some_and(|price| price.second.is_some())
        }
        (Field::Cost | Field::Levels | Field::Difficulty | Field::Price, _) if is_colon => {
            // `5:0` is a mistyped cost, not two fields.
            (left.1.is_empty() || is_sound(left.0, left.1)) && !is_sound(Field::Price, right.1)
        }
        (Field::Cost, Field::Levels) => {
            is_sound(left.0, left.1) && values::levels(right.1).is_some_and(|levels| levels.unit.is_some())
        }
        (Field::Cost | Field::Levels, Field::Effects) => is_sound(left.0, left.1) && is_effect(first_item),
        (Field::Difficulty, _) => {
            lists::name_with_amount(List::Defaults, first_item).is_some() && is_sound(left.0, left.1)
        }
        _ => false,
    }
}

fn is_effect(text: &str) -> bool {
    lists::name_with_amount(List::Effects, text).is_some()
}

/// Whether `text` has the shape of `field`, for the fields that hold one value.
pub(super) fn is_sound(field: Field, text: &str) -> bool {
    match field {
        Field::Cost => values::cost(text).is_some(),
        Field::Levels => values::levels(text)
            .is_some_and(|levels| levels.unit.is_none_or(|unit| unit.of(text).starts_with(['l', 'L']))),
        Field::Price => values::price(text).is_some(),
        Field::Difficulty => values::difficulty(text).is_some_and(|difficulty| {
            Code::in_any_case(difficulty.code.0.to(difficulty.code.1).of(text)).is_some()
                && difficulty.flags.iter().all(|flag| matches!(flag, Flag::Word(_)))
        }),
        _ => false,
    }
}

fn split(line: &mut EntryLine, fields: &mut Fields, index: usize, separator: Span, field: Field) {
    let Some(whole) = fields.get_mut(index) else { return };
    let right = Span::new(separator.end, whole.end).trimmed(line.text);
    *whole = Span::new(whole.start, separator.start).trimmed(line.text);
    fields.insert(index + 1, right);
    let (typed, name) = if line.slice(separator) == ":" { ("`:`", "colon") } else { ("`,`", "comma") };
    let message = match line.slice(right) {
        "" => {
            format!("a {name} ({typed}) is typed for the semicolon (`;`) after the {} field", field.label())
        }
        moved => format!(
            "a {name} ({typed}) is typed for a semicolon (`;`), which puts {} in the {} field",
            Quoted(moved),
            field.label()
        ),
    };
    // With nothing after it the mark may be a stray one, and a semicolon would shift the later fields.
    let may_be_stray = right.is_empty() && fields.iter().skip(index + 2).any(|later| !later.is_empty());
    let habit = Cause::Habit(line.reporter.source.path.clone(), format!("{typed} for `;`"));
    line.report(&WRONG_SEPARATOR, separator, message)
        .with_cause(habit)
        .with_label("write `;` here")
        .with_replacement(";")
        .guessing_if(may_be_stray);
}

fn mend_price(line: &mut EntryLine, fields: &mut Fields) {
    let text = |index: usize| fields.get(index).map_or("", |&span| line.slice(span));
    let starts_as_number =
        |text: &str| text.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    let is_lone_number =
        |text: &str| starts_as_number(text) && !text.contains(',') && is_sound(Field::Price, text);
    let (description, price, skill) = (text(1), text(2), text(3));
    if is_lone_number(skill) && is_lone_number(price) {
        let weight = fields.remove(3);
        let Some(cost) = fields.get_mut(2) else { return };
        let separator = Span::new(cost.end, weight.start).trimmed(line.text);
        *cost = cost.to(weight);
        let message = format!(
            "a semicolon (`;`) between cost and weight puts the weight {} in the skill field",
            Quoted(skill)
        );
        line.report(&WRONG_SEPARATOR, separator, message)
            .with_label("write a comma here")
            .with_replacement(",");
    } else if starts_as_number(description) && !starts_as_number(price) && is_sound(Field::Price, description)
    {
        let Some(&span) = fields.get(1) else { return };
        fields.insert(1, Span::at(span.start));
        let message = format!(
            "the description field is left out, so the cost and weight {} are read as the description",
            Quoted(description)
        );
        let help = format!("put a `;` before them: {}", entry_shape(Kind::Equipment));
        let start = Span::at(line.joined.locate(span).start);
        line.report(&MISSING_FIELD, span, message)
            .with_severity(Severity::Error)
            .with_help(help)
            .with_guess(start, "; ");
    }
}
