//! The fields that hold one value.

use super::super::ir::{Attribute, Code, Difficulty, Field, Flag, PackageCost, Price, TraitCost};
use super::super::rules::fields::MISSING_COMMA;
use super::super::rules::values::*;
use super::super::syntax::values::{self, Pair};
use super::line::EntryLine;
use super::lists::{first_item, shape_of};
use crate::diagnostic::{Quoted, Severity, one_of};
use crate::ir::{Decimal, Parsed};
use crate::source::Span;

impl EntryLine<'_, '_> {
    pub fn trait_cost(&mut self, span: Span) -> Option<Parsed<TraitCost>> {
        self.single(span, Field::Cost, |line, text| {
            let (first, per_level) = numbers(values::cost(text)?, text)?;
            if [Some(first), per_level].into_iter().flatten().any(|points| points.value().fract() != 0.0) {
                let message =
                    format!("the cost {} has a fraction, but traits cost whole points", Quoted(text));
                line.report(&MALFORMED_VALUE, span, message).with_severity(Severity::Warning);
            }
            Some(TraitCost { first, per_level })
        })
    }

    pub fn package_cost(&mut self, span: Span) -> Option<Parsed<PackageCost>> {
        self.single(span, Field::Cost, |_, text| {
            numbers(values::cost(text)?, text).map(|(points, dollars)| PackageCost { points, dollars })
        })
    }

    pub fn price(&mut self, span: Span) -> Option<Parsed<Price>> {
        self.single(span, Field::Price, |_, text| {
            // A `;` can only be here because it was typed for the comma, which has been reported.
            let pair =
                if text.contains(';') { values::price(&text.replace(';', ",")) } else { values::price(text) };
            numbers(pair?, text).map(|(cost, weight)| Price { cost, weight })
        })
    }

    pub fn levels(&mut self, span: Span) -> Option<Parsed<u32>> {
        self.single(span, Field::Levels, |line, text| {
            let levels = values::levels(text)?;
            let count = levels.count.of(text);
            let unit = levels.unit.map_or("levels", |unit| unit.of(text));
            // `+1 HT Bonus` has the shape of a count and a unit.
            if count.starts_with('+') && !unit.starts_with(['l', 'L']) {
                return None;
            }
            let count = count.parse().ok()?;
            if !unit.eq_ignore_ascii_case("levels") && !unit.eq_ignore_ascii_case("level") {
                let message = format!("expected `levels` after the number, found {}", Quoted(unit));
                line.report(&MISSPELT_UNIT, levels.unit?.shifted(span.start), message)
                    .with_label(format!("read as {count} levels"))
                    .with_replacement(if count == 1 { "level" } else { "levels" });
            }
            Some(count)
        })
    }

    pub fn difficulty(&mut self, span: Span) -> Option<Parsed<Difficulty>> {
        self.single(span, Field::Difficulty, |line, text| {
            let parsed = values::difficulty(text)?;
            let (class, rank) = parsed.code;
            let written = class.to(rank).of(text);
            let code = Code::in_any_case(written)
                .or_else(|| Code::in_any_case(&[class.of(text), rank.of(text)].join("/")))?;
            let attribute = match parsed.attribute {
                Some(name) => Some(Attribute::in_any_case(name.of(text))?),
                None => None,
            };
            let words = [class, rank].into_iter().chain(parsed.attribute);
            if words.flat_map(|word| word.of(text).bytes()).any(|byte| byte.is_ascii_lowercase()) {
                let message = format!("the difficulty {} should be in capitals", Quoted(first_item(text)));
                let code = line.joined.locate(Span::whole(first_item(text)).shifted(span.start));
                line.report(&BAD_DIFFICULTY, span, message)
                    .with_severity(Severity::Warning)
                    .with_fix(code, first_item(text).to_ascii_uppercase());
            }
            if let Some(flag) = parsed.unseparated.filter(|flag| Flag::in_any_case(flag.of(text)).is_some()) {
                let before = Span::new(span.start, span.start + flag.start).trimmed(line.text);
                let gap = Span::at(line.joined.locate(before).end);
                line.report(
                    &MISSING_COMMA,
                    flag.shifted(span.start),
                    format!("a comma is missing before the flag {}", Quoted(flag.of(text))),
                )
                .with_fix(gap, ",");
            }
            let spans =
                parsed.flags.iter().map(|(values::Flag::Word(flag) | values::Flag::Broken(flag))| *flag);
            let flags =
                parsed.unseparated.into_iter().chain(spans).map(|flag| line.flag(flag.shifted(span.start)));
            Some(Difficulty { code, attribute, flags: flags.collect() })
        })
    }

    fn flag(&mut self, span: Span) -> Parsed<Flag> {
        let text = self.slice(span);
        Flag::in_any_case(text).map(Parsed::Value).unwrap_or_else(|| {
            let choices = one_of(Flag::ALL.iter().map(|flag| flag.spelling()));
            self.report(&BAD_FLAG, span, format!("unknown flag {}; expected {choices}", Quoted(text)));
            Parsed::unparsed(text)
        })
    }

    /// `None` for an empty field. One that `read` cannot make sense of is reported and kept as text.
    fn single<T>(
        &mut self,
        span: Span,
        field: Field,
        read: impl FnOnce(&mut Self, &str) -> Option<T>,
    ) -> Option<Parsed<T>> {
        let text = Some(self.slice(span)).filter(|text| !text.is_empty())?;
        Some(read(self, text).map(Parsed::Value).unwrap_or_else(|| {
            self.report_unreadable(span, field);
            Parsed::unparsed(text)
        }))
    }

    fn report_unreadable(&mut self, span: Span, field: Field) {
        let text = self.slice(span);
        if let Some(what) = shape_of(text, field) {
            return self.report_misplaced(span, what, field);
        }
        let expected = match field {
            Field::Difficulty => return self.report_bad_difficulty(span),
            Field::Levels => "a whole number of levels, such as `3 levels`",
            Field::Price => "a cost and a weight, such as `50, 4.5`",
            _ => "a cost, such as `15/10` or `5/0`",
        };
        if !self.is_shifted {
            self.report(&MALFORMED_VALUE, span, format!("expected {expected}, found {}", Quoted(text)));
        }
    }

    fn report_bad_difficulty(&mut self, span: Span) {
        let text = self.slice(span);
        let attribute = values::difficulty(text).and_then(|parsed| parsed.attribute);
        if let Some(name) = attribute.filter(|name| Attribute::in_any_case(name.of(text)).is_none()) {
            let choices = one_of(Attribute::ALL.iter().map(|attribute| attribute.spelling()));
            let message =
                format!("unknown attribute {} in the difficulty; expected {choices}", Quoted(name.of(text)));
            self.report(&BAD_DIFFICULTY, name.shifted(span.start), message);
        } else {
            let choices = one_of(Code::ALL.iter().map(|code| code.spelling()));
            self.report(&BAD_DIFFICULTY, span, format!("{} is not a difficulty", Quoted(text)))
                .with_help(format!("use {choices}"));
        }
    }
}

fn numbers(pair: Pair, text: &str) -> Option<(Decimal, Option<Decimal>)> {
    let second = match pair.second {
        Some(span) => Some(Decimal::parse(span.of(text))?),
        None => None,
    };
    Some((Decimal::parse(pair.first.of(text))?, second))
}
