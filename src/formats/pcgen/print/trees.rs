//! Formulas, prerequisites, bonuses, choices and equipment modifiers.

use super::value::print_value;
use crate::formats::pcgen::ir::bonus::{Bonus, BonusAmount, BonusTarget, Trailer};
use crate::formats::pcgen::ir::choice::{Alternative, Chooser, Criterion, Options};
use crate::formats::pcgen::ir::eqmod::EqmodReference;
use crate::formats::pcgen::ir::formula::{Expression, Operand};
use crate::formats::pcgen::ir::kind::Context;
use crate::formats::pcgen::ir::name::Name;
use crate::formats::pcgen::ir::prerequisite::{Count, Item, Prerequisite, Subject, Test};
use crate::formats::pcgen::ir::tags::bonus::ITEM;
use crate::formats::pcgen::ir::tags::choose::{ChoiceKind, KINDS, Offer};
use crate::formats::pcgen::ir::tags::shape::Shape;
use crate::ir::layout::Pieces;

pub(super) fn print_expression<'a>(expression: &'a Expression, out: &mut Pieces<'a>) {
    match expression {
        Expression::Number(number) => _ = out.number(*number),
        Expression::Variable { variable } => _ = out.text(&**variable),
        Expression::Unparsed { unparsed } => _ = out.text(&**unparsed),
        Expression::String { string } => _ = out.mark("\"").text(&**string).mark("\""),
        Expression::Signed { unary, operand } => print_expression(operand, out.text(&**unary)),
        Expression::Call { call, arguments } => {
            out.text(&**call).mark("(").separated(",", arguments, print_expression).mark(")");
        }
        Expression::Group { group } => {
            print_expression(group, out.mark("("));
            out.mark(")");
        }
        Expression::Index { array, index } => {
            print_expression(index, out.text(&**array).mark("["));
            out.mark("]");
        }
        Expression::Chain { operators, operands } => {
            for (index, operand) in operands.iter().enumerate() {
                print_expression(operand, out);
                if let Some(operator) = operators.get(index) {
                    out.text(operator.sign());
                }
            }
        }
    }
}

fn print_operand<'a>(operand: &'a Operand, out: &mut Pieces<'a>) {
    match operand {
        Operand::Formula(formula) => print_expression(&formula.expression, out),
        Operand::Missing(text) => _ = out.text(&**text),
    }
}

fn print_types<'a, 'o>(
    prefix: &'static str,
    types: &'a [Name],
    out: &'o mut Pieces<'a>,
) -> &'o mut Pieces<'a> {
    out.mark(prefix).separated(".", types, |name, out| _ = out.text(&**name))
}

pub(super) fn print_prerequisite<'a>(prerequisite: &'a Prerequisite, out: &mut Pieces<'a>) {
    out.text(&*prerequisite.name).mark(":");
    if prerequisite.is_unwaivable {
        out.mark("Q:");
    }
    match &prerequisite.test {
        Test::Number(number) => _ = out.number(*number),
        Test::One(text) => _ = out.text(&**text),
        Test::Unparsed { unparsed } => _ = out.text(&**unparsed),
        Test::AnyOf(subjects) => {
            _ = out.separated(",", subjects, |subject, out| print_subject(subject, "TYPE=", out))
        }
        Test::Items(list) => {
            out.number(list.count);
            for item in &list.items {
                print_subject(item.subject(), "TYPE=", out.mark(","));
                if let Item::AtLeast { minimum, .. } = item {
                    out.mark("=").number(*minimum);
                }
            }
        }
        Test::Combination(combination) => {
            match &combination.count {
                Count::Number(count) => out.number(*count),
                Count::Text(text) => out.text(&**text),
            };
            for member in &combination.of {
                print_prerequisite(member, out.mark(",").mark("["));
                out.mark("]");
            }
        }
        Test::Comparisons(all) => {
            out.separated(",", &all.comparisons, |pair, out| {
                print_operand(&pair.left, out);
                print_operand(&pair.right, out.mark(","));
            });
        }
        Test::Eqvar(test) => print_expression(&test.formula.expression, out.text(&*test.variable).mark(",")),
        Test::Eqvars(list) => {
            out.number(list.count);
            for test in &list.comparisons {
                out.mark(",").text(&*test.text);
            }
        }
        Test::Facts(test) => {
            out.number(test.count).mark(",").text(&*test.on);
            for fact in &test.facts {
                out.mark(",").text(&*fact.fact).mark("=").text(&*fact.value);
            }
        }
        Test::Bounds(bounds) => {
            out.separated(",", bounds, |bound, out| {
                _ = out.text(&*bound.bound).mark("=").number(bound.value)
            });
        }
        Test::SkillTotal(terms) => {
            out.separated(",", terms, |term, out| {
                // PCGen cuts these at every `=`.
                print_subject(&term.item, "TYPE.", out);
                out.number_after("=", term.total);
                for ignored in &term.ignored {
                    out.mark("=").text(&**ignored);
                }
            });
        }
    }
}

fn print_subject<'a>(subject: &'a Subject, type_prefix: &'static str, out: &mut Pieces<'a>) {
    match subject {
        Subject::Type(types) => print_types(type_prefix, types, out),
        Subject::Category(category) => out.mark("CATEGORY=").text(&**category),
        Subject::Eqmod(key) => out.mark("EQMOD=").text(&**key),
        Subject::Eqvar(test) => out.mark("EQVAR=").text(&*test.text),
        Subject::CheckMultiples => out.text("CHECKMULT"),
        Subject::Key(key) => out.text(&**key),
        Subject::Word(word) => out.text(&**word),
        Subject::Pattern(pattern) => out.text(&*pattern.text),
        Subject::Campaign(test) => out.text(&*test.text),
        Subject::Trait(test) => out.text(&*test.text),
        Subject::Without { item } => {
            print_subject(item, type_prefix, out.mark("["));
            out.mark("]")
        }
    };
}

pub(super) fn print_bonus<'a>(bonus: &'a Bonus, out: &mut Pieces<'a>) {
    if let Some(level) = bonus.ignored_level {
        out.number(level).mark("|");
    }
    out.text(&*bonus.written_kind).mark("|");
    out.separated(",", &bonus.targets, |target, out| print_target(target, bonus.kind.target(), out));
    if !bonus.items.is_empty() {
        out.mark("|").separated(",", &bonus.items, |item, out| print_target(item, &ITEM, out));
    }
    if let Some(amount) = &bonus.amount {
        print_operand(amount, out.mark("|"));
    }
    print_trailers(&bonus.trailers, out);
}

pub(super) fn print_amount<'a>(amount: &'a BonusAmount, out: &mut Pieces<'a>) {
    print_operand(&amount.formula, out);
    print_trailers(&amount.trailers, out);
}

fn print_target<'a>(target: &'a BonusTarget, shape: &Shape, out: &mut Pieces<'a>) {
    let prefix = |key| prefix_of(shape, key).unwrap_or_default();
    match target {
        BonusTarget::Name(name) => out.text(&**name),
        BonusTarget::ItemTypes(types) => out.text(&*types.text),
        BonusTarget::Type(types) => print_types(prefix("type"), types, out),
        BonusTarget::EqmodType(types) => print_types(prefix("eqmod_type"), types, out),
        BonusTarget::Stat(stat) => out.mark(prefix("stat")).text(&**stat),
        BonusTarget::Base(save) => out.mark(prefix("base")).text(&**save),
        BonusTarget::Class(class) => out.mark(prefix("class")).text(&**class),
        BonusTarget::Level(level) => out.mark(prefix("level")).text(&**level),
    };
}

/// Kinds of bonus differ in how they spell one sort of target, as in `TYPE.` and `TYPE=`.
fn prefix_of(shape: &Shape, wanted: &str) -> Option<&'static str> {
    match *shape.unwrapped() {
        Shape::Prefixed(prefix, key, _) | Shape::PrefixedInAnyCase(prefix, key, _) if key == wanted => {
            Some(prefix)
        }
        Shape::OneOf(alternatives) => alternatives.iter().find_map(|shape| prefix_of(shape, wanted)),
        _ => None,
    }
}

fn print_trailers<'a>(trailers: &'a [Trailer], out: &mut Pieces<'a>) {
    for trailer in trailers {
        out.mark("|");
        match trailer {
            Trailer::Type { name } => _ = out.mark("TYPE=").text(&**name),
            Trailer::Prerequisite(prerequisite) => print_prerequisite(prerequisite, out),
            Trailer::Dropped(text) => _ = out.text(&**text),
        }
    }
}

pub(super) fn print_chooser<'a>(chooser: &'a Chooser, context: Context, out: &mut Pieces<'a>) {
    if let Some(limit) = &chooser.limit {
        print_expression(&limit.expression, out.mark("NUMCHOICES="));
        out.mark("|");
    }
    out.text(&*chooser.kind);
    match &chooser.options {
        Options::None => {}
        Options::TitledRange(range) => {
            out.mark("|").mark("MIN=").number(*range.start()).mark("|").mark("MAX=").number(*range.end());
        }
        Options::Listed { value, .. } => {
            if let Some(ChoiceKind { offer: Offer::Listed(shape), .. }) =
                ChoiceKind::find(KINDS, &chooser.kind, context)
            {
                print_value(shape, value, context, out.mark("|"));
            }
        }
        Options::Objects { category, selection, .. } => {
            if let Some(category) = category {
                out.mark("|").text(&**category);
            }
            print_alternatives(&selection.any_of, out.mark("|"));
            if let Some(title) = &selection.title {
                out.mark("|").mark("TITLE=").text(&**title);
            }
        }
    }
}

fn print_alternatives<'a>(any_of: &'a [Alternative], out: &mut Pieces<'a>) {
    out.separated("|", any_of, |alternative, out| match alternative {
        Alternative::AllOf(criteria) => _ = out.separated(",", criteria, print_criterion),
        Alternative::One(criterion) => print_criterion(criterion, out),
    });
}

fn print_criterion<'a>(criterion: &'a Criterion, out: &mut Pieces<'a>) {
    match criterion {
        Criterion::Key(key) => out.text(&**key),
        Criterion::Type(types) => print_types("TYPE=", types, out),
        Criterion::NotType(types) => print_types("!TYPE=", types, out),
        Criterion::Prefix(prefix) => out.text(&**prefix).mark("%"),
        Criterion::Test { test, value } => out.text(&**test).mark("=").text(&**value),
        Criterion::Limited { test, within } => out.text(&**test).mark("[").text(&*within.text).mark("]"),
        Criterion::ForEquipment(among) => {
            print_alternatives(&among.items, out.mark("EQUIPMENT["));
            out.mark("]")
        }
        Criterion::Qualified { qualifier, among } => {
            print_alternatives(&among.items, out.text(&**qualifier).mark("["));
            out.mark("]")
        }
    };
}

pub(super) fn print_eqmods<'a>(eqmods: &'a [EqmodReference], out: &mut Pieces<'a>) {
    out.separated(".", eqmods, |eqmod, out| match eqmod {
        EqmodReference::Eqmod { key, choices } => {
            out.text(&**key);
            for choice in choices {
                out.mark("|").text(&*choice.text);
            }
        }
        EqmodReference::ExtraWeight { extra_weight, .. } => _ = out.mark("_WEIGHTADD|").text(&**extra_weight),
        EqmodReference::Damage { damage } => _ = out.mark("_DAMAGE|").text(&**damage),
        EqmodReference::None(text) => _ = out.text(&**text),
    });
}
