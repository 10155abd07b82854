//! Prints a value from its JSON. What does not fit the shape prints wrongly or not at all, and reading
//! the file back then refuses it.

use serde_json::Value;

use super::super::kind::Context;
use super::super::tags::shape::{Cut, Member, Shape, Subtag};
use super::super::tags::{self, Tag};
use crate::ir::Decimal;
use crate::ir::layout::Pieces;

/// `tag` is `None` for a field that is only text.
pub(crate) fn print_field<'a>(
    name: &'a str,
    tag: Option<&Tag>,
    value: &'a Value,
    context: Context,
    out: &mut Pieces<'a>,
) {
    out.text(name).mark(":");
    let shape = tag.map_or(&Shape::MaybeEmpty, |tag| &tag.shape);
    match value.get("unwaivable") {
        Some(test) => print(shape, test, context.into(), out.mark("Q:")),
        None => print(shape, value, context.into(), out),
    }
}

/// Where a value stands.
#[derive(Clone, Copy)]
struct Setting {
    context: Context,
    /// There `TYPE=` would be cut in two, and must be written `TYPE.`.
    is_cut_at_equals: bool,
}

impl From<Context> for Setting {
    fn from(context: Context) -> Self {
        Self { context, is_cut_at_equals: false }
    }
}

fn has_equals_in_prefix(shape: &Shape) -> bool {
    matches!(shape, Shape::Prefixed(prefix, ..) | Shape::PrefixedInAnyCase(prefix, ..) if prefix.contains('='))
}

fn print<'a>(shape: &Shape, value: &'a Value, setting: Setting, out: &mut Pieces<'a>) {
    let text = |key| value.get(key).and_then(Value::as_str).unwrap_or_default();
    match (shape, value) {
        (_, Value::String(text)) => _ = out.text(text),
        (_, Value::Number(number)) => {
            _ = out.number(Decimal::nearest_float(number.as_f64().unwrap_or_default()))
        }
        (_, Value::Bool(boolean)) => _ = out.keyword(if *boolean { "YES" } else { "NO" }),
        (_, Value::Null) => {}
        (Shape::Formula | Shape::Expression | Shape::ExpressionOrLiteral, _) => print_formula(value, out),
        (Shape::Prefixed(prefix, key, inner) | Shape::PrefixedInAnyCase(prefix, key, inner), _) => {
            print(inner, member(value, key), setting, out.mark(prefix))
        }
        (Shape::Suffixed(suffix, key, inner), _) => {
            print(inner, member(value, key), setting, out);
            out.mark(suffix);
        }
        (Shape::OneOf(alternatives), _) => alternatives
            .iter()
            .filter(|shape| fits(shape, value))
            .min_by_key(|shape| setting.is_cut_at_equals && has_equals_in_prefix(shape))
            .into_iter()
            .for_each(|shape| print(shape, value, setting, out)),
        (
            Shape::When(_, inner)
            | Shape::Checked(_, inner)
            | Shape::Deprecated(_, inner)
            | Shape::Alone(inner)
            | Shape::First(inner),
            _,
        ) => print(inner, value, setting, out),
        (Shape::List(cut, item), _) => {
            _ = out.separated(mark(*cut), elements(value), |value, out| print(item, value, setting, out))
        }
        (Shape::Parts(cut, members), _) => {
            let is_cut_at_equals =
                setting.is_cut_at_equals || matches!(cut, Cut::Plain(b'=') | Cut::Loose(b'='));
            let (mut parts, setting) = (Vec::new(), Setting { is_cut_at_equals, ..setting });
            gather(members, value, &mut parts);
            out.separated(mark(*cut), parts, |(shape, value), out| print(shape, value, setting, out));
        }
        (Shape::Subtags(table), _) => {
            out.text(text("kind"));
            if let Some((shape, rest)) = Subtag::find(table, text("kind"), setting.context)
                .and_then(|subtag| subtag.shape.as_ref())
                .zip(value.get("value"))
            {
                print(shape, rest, setting, out.mark("|"));
            }
        }
        (Shape::Field(inner), _) => {
            print_field(text("tag"), tags::find(text("tag"), *inner), member(value, "value"), *inner, out)
        }
        (Shape::Prerequisite, _) => print_field(
            text("tag"),
            tags::prerequisite(text("tag")),
            member(value, "value"),
            setting.context,
            out,
        ),
        (Shape::Combination, _) => {
            print(&Shape::Text, member(value, "count"), setting, out.text(text("unparsed")));
            for test in elements(member(value, "of")) {
                print(&Shape::Prerequisite, test, setting, out.mark(",").mark("["));
                out.mark("]");
            }
        }
        _ => {}
    }
}

fn member<'a>(value: &'a Value, key: &str) -> &'a Value {
    value.get(key).unwrap_or(&Value::Null)
}

fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn mark(cut: Cut) -> &'static str {
    const SEPARATORS: &str = "|,.=:/-%[(";
    SEPARATORS.matches(char::from(cut.separator())).next().unwrap_or_default()
}

/// Each part that is present, in order.
fn gather<'a>(members: &'static [Member], record: &'a Value, parts: &mut Vec<(&'static Shape, &'a Value)>) {
    for own in members {
        match own {
            Member::One(key, shape)
            | Member::Maybe(key, shape)
            | Member::Spare(key, shape)
            | Member::Rest(key, shape)
            | Member::MaybeRest(key, shape) => {
                parts.extend(record.get(key).map(|value| (shape, value)));
            }
            Member::Many(key, shape) | Member::Some(key, shape) => {
                parts.extend(elements(member(record, key)).iter().map(|value| (shape, value)))
            }
            Member::Groups(key, group) => {
                elements(member(record, key)).iter().for_each(|value| gather(group, value, parts))
            }
            Member::Prerequisites => parts.extend(
                elements(member(record, "prerequisites")).iter().map(|value| (&Shape::Prerequisite, value)),
            ),
        }
    }
}

/// Whether an array or an object could have come from this alternative.
fn fits(shape: &Shape, value: &Value) -> bool {
    let has = |key| value.get(key).is_some();
    match shape {
        Shape::Prefixed(_, key, _) | Shape::PrefixedInAnyCase(_, key, _) | Shape::Suffixed(_, key, _) => {
            has(*key)
        }
        Shape::OneOf(alternatives) => alternatives.iter().any(|shape| fits(shape, value)),
        Shape::When(_, inner)
        | Shape::Checked(_, inner)
        | Shape::Deprecated(_, inner)
        | Shape::Alone(inner)
        | Shape::First(inner) => fits(inner, value),
        Shape::List(..) => value.is_array(),
        Shape::Parts(_, members) => members.iter().all(|own| match own {
            Member::One(key, _) | Member::Some(key, _) | Member::Groups(key, _) | Member::Rest(key, _) => {
                has(*key)
            }
            _ => true,
        }),
        Shape::Subtags(_) => has("kind"),
        Shape::Field(_) | Shape::Prerequisite => has("tag"),
        Shape::Formula | Shape::Expression | Shape::ExpressionOrLiteral | Shape::Combination => {
            value.is_object()
        }
        _ => false,
    }
}

fn print_formula<'a>(formula: &'a Value, out: &mut Pieces<'a>) {
    let text = |key| formula.get(key).and_then(Value::as_str);
    if !formula.is_object() {
        print(&Shape::Text, formula, Context::Unchecked.into(), out);
    } else if let Some(written) = text("variable").or(text("unparsed")) {
        out.text(written);
    } else if let Some(string) = text("string") {
        out.mark("\"").text(string).mark("\"");
    } else if let Some(function) = text("call") {
        out.text(function)
            .mark("(")
            .separated(",", elements(member(formula, "arguments")), print_formula)
            .mark(")");
    } else if let Some(signs) = text("unary") {
        print_formula(member(formula, "operand"), out.text(signs));
    } else if let Some(array) = text("array") {
        print_formula(member(formula, "index"), out.text(array).mark("["));
        out.mark("]");
    } else if let Some(inner) = formula.get("group") {
        print_formula(inner, out.mark("("));
        out.mark(")");
    } else {
        let mut operators = elements(member(formula, "operators")).iter();
        for operand in elements(member(formula, "operands")) {
            print_formula(operand, out);
            out.text(operators.next().and_then(Value::as_str).unwrap_or_default());
        }
    }
}
