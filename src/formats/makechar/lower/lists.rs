//! The fields that list names.

use super::line::EntryLine;
use super::repair::is_sound;
use super::respell::{self, Respelling};
use super::values::MALFORMED_VALUE;
use crate::diagnostic::{Quoted, Rule, Severity};
use crate::formats::makechar::ir::*;
use crate::formats::makechar::rules::examples::data;
use crate::formats::makechar::rules::values::{check_halving, check_precedence};
use crate::formats::makechar::syntax::lists::{self, Amount, Item, List, Operator, Term};
use crate::formats::makechar::syntax::values;
use crate::ir::{Decimal, Derived, Parsed};
use crate::source::Span;
use crate::syntax::Spanned;

pub(super) const RULES: &[&Rule] = &[&MISSING_COMMA, &DANGLING_ALTERNATIVE];

pub(crate) static MISSING_COMMA: Rule = Rule {
    name: "missing-comma",
    severity: Severity::Error,
    summary: "Two items of a list have no comma between them.",
    why: "MakeChar reads them as one unknown name, so neither counts.",
    bad: data!("type skill\n Rowing; P/E; DX-4 ST-3\n"),
    good: data!("type skill\n Rowing; P/E; DX-4, ST-3\n"),
};

static DANGLING_ALTERNATIVE: Rule = Rule {
    name: "dangling-alternative",
    severity: Severity::Error,
    summary: "A `,|` has no prerequisites on one side.",
    why: "Either an alternative was lost, or the empty one lets anybody qualify.",
    bad: data!("type skill\n Rowing; P/E; ; ST@11,|\n"),
    good: data!("type skill\n Rowing; P/E; ; ST@11,| HT@12,\n"),
};

/// Each finding on a line is compared with all of its slips. Any further ones are reported as unknown names.
const MAX_SLIPS: usize = 32;

/// An item's amount, with the text that it was read from.
#[derive(Clone, Copy)]
struct Written<'a> {
    operator: Operator,
    text: &'a str,
    /// Where it ends in the file.
    end: u32,
}

impl Written<'_> {
    fn number(self) -> Option<Decimal> {
        let (operator, digits) = self.text.split_at_checked(1)?;
        let number = Decimal::parse(digits.trim_start())?;
        Some(if operator == "-" { number.negated() } else { number })
    }
}

/// `None` if the amount is not a whole number.
fn level(amount: Option<Written>) -> Option<Option<i32>> {
    match amount {
        Some(amount) => Some(Some(amount.number()?.whole()?)),
        None => Some(None),
    }
}

fn adjustment(amount: Option<Written>) -> Option<Adjustment> {
    Some(match amount {
        None => Adjustment::default(),
        Some(add) if add.operator == Operator::Add => {
            Adjustment { modifier: Some(add.number()?.whole()?), multiplier: None }
        }
        Some(factor) => Adjustment { modifier: None, multiplier: Some(factor.number()?) },
    })
}

/// How a name such as `Model-3` would be split if it were read as a default.
pub(crate) fn adjustment_of(name: &str) -> Option<(&str, Adjustment)> {
    let base = lists::name_with_amount(List::Defaults, name)?;
    let text = name.strip_prefix(base)?.trim_start();
    let operator = if text.starts_with('*') { Operator::Multiply } else { Operator::Add };
    Some((base, adjustment(Some(Written { operator, text, end: 0 }))?))
}

impl<'a> EntryLine<'a, '_> {
    pub fn names(&mut self, span: Span, field: Field) -> Items<Reference> {
        self.list(span, field, List::Names, |target, _| Some(target))
    }

    pub fn gives(&mut self, span: Span, field: Field) -> Items<Give> {
        self.list(span, field, List::Gives, |target, amount| Some(Give { target, level: level(amount)? }))
    }

    pub fn defaults(&mut self, span: Span, field: Field) -> Items<SkillDefault> {
        self.list(span, field, List::Defaults, |target, amount| {
            let name = target.span.0;
            let whole = Span::new(name.start, amount.map_or(name.end, |amount| amount.end));
            Some(SkillDefault { target, adjustment: adjustment(amount)?, span: Derived(whole) })
        })
    }

    pub fn effects(&mut self, span: Span) -> Items<Effect> {
        let effects = self.list(span, Field::Effects, List::Effects, |target, amount| {
            let (operation, amount) = match (amount?.operator, amount?.number()?) {
                (Operator::Divide, divisor) if divisor.value() == 0.0 => return None,
                (Operator::Divide, divisor) => (Operation::Divide, divisor),
                (Operator::Multiply, factor) => (Operation::Multiply, factor),
                (_, addend) => (Operation::Add, addend),
            };
            Some(Effect { operation, amount, target })
        });
        for (effect, item) in effects.iter().zip(self.items.iter()) {
            check_halving(effect, self.joined, item.span.shifted(span.start), self.reporter);
        }
        effects
    }

    /// A number here, as in `+1 Bonus`, changes nothing.
    pub fn receipts(&mut self, span: Span) -> Items<Receipt> {
        self.list(span, Field::Receives, List::Bonuses, |target, amount| {
            Some(Receipt {
                sign: if amount?.text.starts_with('-') { Sign::Minus } else { Sign::Plus },
                target,
            })
        })
    }

    pub fn feeds(&mut self, span: Span) -> Items<Feed> {
        self.list(span, Field::Feeds, List::Effects, |target, amount| {
            let divisor = amount.filter(|amount| amount.operator == Operator::Add)?.number()?;
            (divisor.value() != 0.0).then_some(Feed { divisor, target })
        })
    }

    pub fn prerequisites(&mut self, span: Span) -> Box<[Items<Need>]> {
        if span.is_empty() {
            return Box::default();
        }
        let items = self.parse(span, List::Prerequisites);
        let is_bar = |item: &Spanned<Item>| matches!(item.node, Item::Or);
        self.check_bars(span, &items);
        let need = |target, amount| Some(Need { target, minimum: level(amount)? });
        let groups = items.split(is_bar).filter(|group| !group.is_empty());
        let alternatives: Box<[_]> =
            groups.map(|group| self.items(span, group, Field::Prerequisites, need)).collect();
        check_precedence(&alternatives, self.joined.locate(span), self.reporter);
        *self.items = items;
        alternatives
    }

    fn check_bars(&mut self, field: Span, items: &[Spanned<Item>]) {
        for (index, bar) in items.iter().enumerate().filter(|(_, item)| matches!(item.node, Item::Or)) {
            let span = bar.span.shifted(field.start);
            let is_last = items.get(index + 1).is_none_or(|next| matches!(next.node, Item::Or));
            if index == 0 || is_last {
                let side = if is_last { "after" } else { "before" };
                self.report(
                    &DANGLING_ALTERNATIVE,
                    span,
                    format!("dangling `,|`: there is no alternative {side} this OR"),
                )
                .with_help("add the other prerequisites, or delete the `,|`");
            } else if !self.slice(Span::new(field.start, span.start)).trim_end().ends_with(',') {
                self.report(&MISSING_COMMA, span, "a comma is missing before `|`")
                    .with_help("write `,|` between alternatives")
                    .with_replacement(",|");
            }
        }
    }

    fn list<T>(
        &mut self,
        span: Span,
        field: Field,
        list: List,
        build: impl Fn(Reference, Option<Written<'a>>) -> Option<T>,
    ) -> Items<T> {
        if span.is_empty() {
            return Box::default();
        }
        let items = self.parse(span, list);
        let lowered = self.items(span, &items, field, build);
        *self.items = items;
        lowered
    }

    /// Takes the scratch buffer, which the caller puts back.
    fn parse(&mut self, span: Span, list: List) -> Vec<Spanned<Item>> {
        let mut items = std::mem::take(self.items);
        lists::parse(list, self.slice(span), &mut items);
        items
    }

    fn items<T>(
        &mut self,
        span: Span,
        items: &[Spanned<Item>],
        field: Field,
        build: impl Fn(Reference, Option<Written<'a>>) -> Option<T>,
    ) -> Items<T> {
        let text = self.slice(span);
        let mut lowered = Vec::with_capacity(items.len());
        for item in items {
            if let Item::Term(Term { name, amount }) = item.node {
                let name = name.trimmed(text);
                let target = Reference::new(name.of(text), self.joined.locate(name.shifted(span.start)));
                let written = amount.map(|Amount { operator, span: amount }| Written {
                    operator,
                    text: amount.of(text),
                    end: self.joined.locate(amount.shifted(span.start)).end,
                });
                if let Some(value) = build(target, written) {
                    if matches!(field, Field::Effects | Field::Feeds) && name.of(text).starts_with(['%', '/'])
                    {
                        self.check_run_on_amount(item.span.trimmed(text).shifted(span.start), field);
                    }
                    lowered.push(Parsed::Value(value));
                    continue;
                }
            }
            let broken = item.span.trimmed(text).shifted(span.start);
            self.report_broken_item(broken, field);
            lowered.push(Parsed::unparsed(self.slice(broken)));
        }
        lowered.into()
    }

    fn check_run_on_amount(&mut self, span: Span, field: Field) {
        if self.slips.spans.len() < MAX_SLIPS
            && let Some(meant) = respell::run_on_amount(self.slice(span), field)
        {
            self.report_respelt(span, meant);
            self.explain(span);
        }
    }

    fn report_respelt(&mut self, span: Span, meant: Respelling) {
        let message = meant.message(self.slice(span));
        meant.offer(self.report(&MALFORMED_VALUE, span, message));
    }

    fn report_broken_item(&mut self, span: Span, field: Field) {
        let text = self.slice(span);
        if field == Field::Effects
            && !self.is_shifted
            && let Some(meant) = respell::effect(text)
        {
            return self.report_respelt(span, meant);
        }
        if let Some(what) = shape_of(text, field) {
            return self.report_misplaced(span, what, field);
        }
        let starts_with_amount =
            text.starts_with(|first: char| first.is_ascii_digit() || "+-*/".contains(first));
        let expected = match field {
            _ if self.is_shifted => return,
            _ if text.starts_with('@') => {
                self.report(
                    &MALFORMED_VALUE,
                    span,
                    format!("the level {} has no name before it", Quoted(text)),
                );
                return;
            }
            Field::Effects | Field::Feeds
                if !starts_with_amount && !text.ends_with("Bonus") && !text.ends_with("Cost") =>
            {
                return self.report_misplaced(span, "a name with no amount", field);
            }
            Field::Receives if text.ends_with("Count") => {
                return self.report_misplaced(span, "a counter", field);
            }
            Field::Effects if text.starts_with('/') => {
                "a divisor other than 0 and a bonus, such as `/2 Move Bonus`"
            }
            Field::Effects => "an amount and a bonus, such as `+1 DR Bonus` or `*2 Point Cost`",
            Field::Feeds => "a divisor other than 0 and a bonus, such as `+5 Punching Damage Bonus`",
            Field::Receives => "a sign and a bonus, such as `+Vision Bonus`",
            _ if text.contains('|') => "a name; only prerequisites have `|` alternatives",
            Field::Defaults | Field::Skills => "a name and a whole number, such as `IQ-5`",
            _ => "a name, or a name and a level such as `Karate@12`",
        };
        let diagnostic =
            self.report(&MALFORMED_VALUE, span, format!("expected {expected}, found {}", Quoted(text)));
        if field == Field::Receives && text.starts_with(char::is_alphabetic) && text.ends_with("Bonus") {
            diagnostic.with_guess(Span::at(diagnostic.place.span.start), "+");
        }
    }
}

pub(super) fn first_item(text: &str) -> &str {
    text[..text.bytes().position(|byte| byte == b',').unwrap_or(text.len())].trim_end()
}

/// What `text` looks like, if that is the value of some field other than `field`.
pub(super) fn shape_of(text: &str, field: Field) -> Option<&'static str> {
    let first = first_item(text);
    let is =
        |list| lists::name_with_amount(list, first).is_some_and(|name| name.contains(char::is_alphabetic));
    let has_level_unit = |levels: values::Levels| {
        levels.unit.is_some_and(|unit| unit.of(text).to_ascii_lowercase().starts_with("level"))
    };
    let (home, what): (&[Field], _) = if values::levels(text).is_some_and(has_level_unit) {
        (&[Field::Levels], "a level limit")
    } else if is_sound(Field::Difficulty, text) {
        (&[Field::Difficulty], "a difficulty")
    } else if text.contains('/') && is_sound(Field::Cost, text) {
        (&[Field::Cost, Field::Price], "a point cost")
    } else if is(List::Effects) {
        (&[Field::Effects, Field::Feeds], "an effect on a bonus")
    } else if is(List::Bonuses) {
        (&[Field::Receives, Field::Effects, Field::Feeds], "a bonus received")
    } else if is(List::Gives) {
        (&[Field::Gives, Field::Equipment, Field::Prerequisites], "a give or a prerequisite")
    } else if is(List::Defaults) {
        (&[Field::Defaults, Field::Skills, Field::Effects], "a default")
    } else {
        return None;
    };
    (!home.contains(&field)).then_some(what)
}

/// The fields of a type in order, as advice.
pub(crate) fn entry_shape(kind: Kind) -> String {
    let labels: Vec<&str> = kind.fields().iter().map(|field| field.label()).collect();
    format!("{} is written `{}`", kind.with_article(), labels.join("; "))
}
