//! Prints a value by its shape. What does not fit the shape prints wrongly or not at all, and reading the
//! file back then refuses it.

use super::trees;
use crate::formats::pcgen::ir::kind::Context;
use crate::formats::pcgen::ir::tags::shape::{Cut, Member, Shape, Subtag};
use crate::formats::pcgen::ir::tags::{self, Tag};
use crate::formats::pcgen::ir::value::Value;
use crate::ir::layout::Pieces;

/// `tag` is `None` for a field that is only text.
pub(super) fn print_field<'a>(
    name: &'a str,
    tag: Option<&Tag>,
    value: &'a Value,
    context: Context,
    out: &mut Pieces<'a>,
) {
    out.text(name).mark(":");
    print_value(tag.map_or(&Shape::MaybeEmpty, |tag| &tag.shape), value, context, out);
}

pub(super) fn print_value<'a>(shape: &Shape, value: &'a Value, context: Context, out: &mut Pieces<'a>) {
    print(shape, value, Setting { context, is_cut_at_equals: false }, out);
}

/// Where a value stands.
#[derive(Clone, Copy)]
struct Setting {
    context: Context,
    /// There `TYPE=` would be cut in two, and must be written `TYPE.`.
    is_cut_at_equals: bool,
}

fn print<'a>(shape: &Shape, value: &'a Value, setting: Setting, out: &mut Pieces<'a>) {
    match value {
        Value::Text(text) => _ = out.text(&**text),
        Value::Number(number) => _ = out.number(*number),
        Value::Boolean(boolean) => _ = out.keyword(if *boolean { "YES" } else { "NO" }),
        Value::Formula(formula) => trees::print_expression(&formula.expression, out),
        Value::Prerequisite(prerequisite) => trees::print_prerequisite(prerequisite, out),
        Value::Bonus(bonus) => trees::print_bonus(bonus, out),
        Value::BonusAmount(amount) => trees::print_amount(amount, out),
        Value::Chooser(chooser) => trees::print_chooser(chooser, setting.context, out),
        Value::Eqmods(eqmods) => trees::print_eqmods(eqmods, out),
        Value::List(_) | Value::Record(_) => print_composite(shape.unwrapped(), value, setting, out),
    }
}

fn print_composite<'a>(shape: &Shape, value: &'a Value, setting: Setting, out: &mut Pieces<'a>) {
    let text = |key| value.member(key).and_then(Value::text).unwrap_or_default();
    match *shape {
        Shape::Prefixed(prefix, key, inner) | Shape::PrefixedInAnyCase(prefix, key, inner) => {
            if let Some(member) = value.member(key) {
                print(inner, member, setting, out.mark(prefix));
            }
        }
        Shape::Suffixed(suffix, key, inner) => {
            if let Some(member) = value.member(key) {
                print(inner, member, setting, out);
                out.mark(suffix);
            }
        }
        Shape::OneOf(alternatives) => {
            if let Some(shape) = alternative(alternatives, value, setting.is_cut_at_equals) {
                print(shape, value, setting, out);
            }
        }
        Shape::List(cut, item) => {
            out.separated(mark(cut), value.items(), |value, out| print(item, value, setting, out));
        }
        Shape::Parts(cut, members) => {
            let is_cut_at_equals =
                setting.is_cut_at_equals || matches!(cut, Cut::Plain(b'=') | Cut::Loose(b'='));
            let setting = Setting { is_cut_at_equals, ..setting };
            let mut parts = Vec::new();
            gather(members, value, &mut parts);
            out.separated(mark(cut), parts, |(shape, value), out| print(shape, value, setting, out));
        }
        Shape::Subtags(table) => {
            out.text(text("kind"));
            if let Some(subtag) = Subtag::find(table, text("kind"), setting.context)
                && let Some(rest) = value.member("value")
            {
                print(&subtag.shape, rest, setting, out.mark("|"));
            }
        }
        Shape::Field(context) => {
            if let Some(inner) = value.member("value") {
                print_field(text("tag"), tags::find(text("tag"), context), inner, context, out);
            }
        }
        _ => {}
    }
}

fn mark(cut: Cut) -> &'static str {
    const SEPARATORS: &str = "|,.=:/-%[(";
    SEPARATORS.matches(char::from(cut.separator())).next().unwrap_or_default()
}

/// Each part that is present, in order.
fn gather<'a>(members: &'static [Member], record: &'a Value, parts: &mut Vec<(&'static Shape, &'a Value)>) {
    for own in members {
        let value = record.member(own.key());
        let items = value.map_or(&[][..], Value::items);
        match own {
            Member::One(_, shape)
            | Member::Maybe(_, shape)
            | Member::Spare(_, shape)
            | Member::Rest(_, shape)
            | Member::MaybeRest(_, shape) => parts.extend(value.map(|value| (shape, value))),
            Member::Many(_, shape) | Member::Some(_, shape) => {
                parts.extend(items.iter().map(|item| (shape, item)))
            }
            Member::Prerequisites => parts.extend(items.iter().map(|item| (&Shape::Prerequisite, item))),
            Member::Groups(_, group) => {
                for item in items {
                    gather(group, item, parts);
                }
            }
        }
    }
}

/// As much of a list or a record as tells which alternative of a shape it came from.
pub(crate) trait Outline {
    fn is_list(&self) -> bool;
    fn has(&self, key: &str) -> bool;
}

impl Outline for Value {
    fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }

    fn has(&self, key: &str) -> bool {
        self.member(key).is_some()
    }
}

/// The first that fits. With `avoids_equals`, one whose prefix has an `=` comes last.
pub(crate) fn alternative<'s>(
    alternatives: &'s [Shape],
    value: &impl Outline,
    avoids_equals: bool,
) -> Option<&'s Shape> {
    let has_equals = |shape: &Shape| matches!(shape, Shape::Prefixed(prefix, ..) | Shape::PrefixedInAnyCase(prefix, ..) if prefix.contains('='));
    alternatives
        .iter()
        .filter(|shape| fits(shape, value))
        .min_by_key(|shape| avoids_equals && has_equals(shape))
}

fn fits(shape: &Shape, value: &impl Outline) -> bool {
    match *shape.unwrapped() {
        Shape::Prefixed(_, key, _) | Shape::PrefixedInAnyCase(_, key, _) | Shape::Suffixed(_, key, _) => {
            value.has(key)
        }
        Shape::OneOf(alternatives) => alternatives.iter().any(|shape| fits(shape, value)),
        Shape::List(..) | Shape::Eqmods { .. } => value.is_list(),
        Shape::Parts(_, members) => {
            members.iter().all(|member| !member.is_required() || value.has(member.key()))
        }
        Shape::Subtags(_) | Shape::Chooser(_) => value.has("kind"),
        Shape::Field(_) | Shape::Prerequisite => value.has("tag"),
        Shape::Formula | Shape::Expression | Shape::ExpressionOrLiteral => !value.is_list(),
        _ => false,
    }
}
