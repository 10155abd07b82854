//! The fields that hold one value.

use crate::formats::makechar::ir::{Attribute, Code, Difficulty, Field, Flag, PackageCost, Price, TraitCost};
use crate::formats::makechar::rules::examples::data;

use super::line::EntryLine;
use super::lists::{MISSING_COMMA, first_item, shape_of};
use super::respell;
use crate::diagnostic::{Quoted, Rule, Severity, one_of, suggest};
use crate::formats::makechar::syntax::values::{self, Pair};
use crate::ir::{Decimal, Parsed};
use crate::source::Span;

pub(super) const RULES: &[&Rule] = &[&MALFORMED_VALUE, &BAD_DIFFICULTY, &BAD_FLAG, &MISSPELT_UNIT];

pub(super) static MALFORMED_VALUE: Rule = Rule {
    name: "malformed-value",
    severity: Severity::Error,
    summary: "A value does not have the shape that its field needs.",
    why: "MakeChar cannot use it. The JSON keeps the text as `unparsed`. A trait's cost with a fraction is only \
          a warning, because no real file shows what MakeChar makes of one.",
    bad: data!("type skill\n Reaping; P/E; ; @12\n"),
    good: data!("type skill\n Reaping; P/E; ; ST@12\n"),
};

static BAD_DIFFICULTY: Rule = Rule {
    name: "bad-difficulty",
    severity: Severity::Error,
    summary: "A skill or spell has an unknown difficulty or attribute.",
    why: "The difficulty sets the cost table and the attribute, so MakeChar cannot price the skill. A known \
          difficulty in lower case is a warning.",
    bad: data!("type skill\n Rowing; P/M; DX-4\n"),
    good: data!("type skill\n Rowing; P/A(ST); DX-4\n"),
};

static BAD_FLAG: Rule = Rule {
    name: "bad-flag",
    severity: Severity::Error,
    summary: "A difficulty is followed by something other than `TL`, `Opt` or `Req`.",
    why: "Those are the only flags. Letter case does not matter, and empty slots are allowed.",
    bad: data!("type skill\n Milling; M/A, Tech; IQ-5\n"),
    good: data!("type skill\n Milling; M/A, , req; IQ-5\n"),
};

static MISSPELT_UNIT: Rule = Rule {
    name: "misspelt-unit",
    severity: Severity::Warning,
    summary: "A level limit is followed by something other than `levels`.",
    why: "Only the number is read, so a misspelling does no harm, but other text there is lost.",
    bad: data!("type advantage\n Long Arms; 4/4; 2 levles\n"),
    good: data!("type advantage\n Long Arms; 4/4; 2 Levels\n"),
};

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
                    .with_replacement(if count == 1 { "level" } else { "levels" })
                    // Any other word may be a value in the wrong field, which the fix would delete.
                    .guessing_if(!suggest::is_near(unit, "levels", 2));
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
        if let Some(flag) = Flag::in_any_case(text) {
            return Parsed::Value(flag);
        }
        let choices = one_of(Flag::ALL.iter().map(|flag| flag.spelling()));
        self.report(&BAD_FLAG, span, format!("unknown flag {}; expected {choices}", Quoted(text)));
        Parsed::unparsed(text)
    }

    /// `None` for an empty field. One that `read` cannot make sense of is reported and kept as text.
    fn single<T>(
        &mut self,
        span: Span,
        field: Field,
        read: impl FnOnce(&mut Self, &str) -> Option<T>,
    ) -> Option<Parsed<T>> {
        let text = self.slice(span);
        if text.is_empty() {
            return None;
        }
        if let Some(value) = read(self, text) {
            return Some(Parsed::Value(value));
        }
        self.report_unreadable(span, field);
        Some(Parsed::unparsed(text))
    }

    fn report_unreadable(&mut self, span: Span, field: Field) {
        let text = self.slice(span);
        if let Some(what) = shape_of(text, field) {
            return self.report_misplaced(span, what, field);
        }
        if !self.is_shifted
            && let Some(meant) = respell::value(text, field, self.kind)
        {
            let rule = if field == Field::Difficulty { &BAD_DIFFICULTY } else { &MALFORMED_VALUE };
            let diagnostic = self.report(rule, span, meant.message(text));
            return meant.offer(diagnostic);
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
