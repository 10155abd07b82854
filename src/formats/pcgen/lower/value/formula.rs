//! Formulas, and what PCGen would make of them.

use super::read::{Read, Reader, found};
use crate::diagnostic::{Quoted, Rule, Severity, counted, suggest};
use crate::formats::pcgen::ir::formula::{Expression, Formula};
use crate::formats::pcgen::ir::name::{Name, Namespace, Role};
use crate::formats::pcgen::ir::tags::checks;
use crate::formats::pcgen::ir::tags::shape::Complaint;
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::rules::examples::gear;
use crate::formats::pcgen::rules::values::BAD_VALUE;
use crate::formats::pcgen::syntax::formula::{self as syntax, FormulaError, Language};
use crate::source::Span;

pub(crate) static FORMULA_SYNTAX: Rule = Rule {
    name: "formula-syntax",
    severity: Severity::Warning,
    summary: "A formula cannot be parsed.",
    why: "PCGen never checks these formulas. When one fails, it falls back to a reader that works from left to right, \
          has no functions, and takes anything that it does not know as 0.",
    bad: gear!("Oar\tBONUS:COMBAT|AC|TL/2+\n"),
    good: gear!("Oar\tBONUS:COMBAT|AC|TL/2+COUNT[CLASSES]\n"),
};

pub(crate) static UNKNOWN_FUNCTION: Rule = Rule {
    name: "unknown-function",
    severity: Severity::Warning,
    summary: "A formula calls a function that does not exist, or with the wrong number of arguments.",
    why: "The whole formula then goes to the fallback reader, and is usually 0. A bonus is put in capitals first, \
          so functions such as `abs` and `round`, which exist only in lower case, cannot work in one.",
    bad: gear!("Oar\tBONUS:COMBAT|AC|flor(TL/2)\n"),
    good: gear!("Oar\tBONUS:COMBAT|AC|Floor(TL/2)\n"),
};

/// PCGen's own functions, in all lower or all upper case, with the fewest and most arguments.
const FUNCTIONS: &[(&str, usize, usize)] = &[
    ("if", 3, 3),
    ("min", 0, usize::MAX),
    ("max", 0, usize::MAX),
    ("floor", 1, 1),
    ("ceil", 1, 1),
    ("classlevel", 0, 2),
    ("var", 1, 2),
    ("count", 1, usize::MAX),
    ("countdistinct", 1, usize::MAX),
    ("skillinfo", 2, 2),
    ("charbonusto", 1, 2),
    ("mastervar", 1, 1),
    ("roll", 1, 1),
    ("or", 0, usize::MAX),
];
/// Those that exist only in lower case: the formula library's own, and the deprecated `cl`.
const LOWER_CASE_FUNCTIONS: &[&str] = &[
    "cl", "abs", "round", "mod", "sqrt", "pow", "sum", "exp", "ln", "log", "rand", "str", "sin", "cos",
    "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "binom",
];

/// An old-style formula that is in no file, such as one that a user typed or a stand-in has changed.
pub(crate) fn lone_formula(text: &str) -> Formula {
    let parsed = syntax::parse(text, Span::whole(text), Language::Old);
    Formula {
        expression: parsed.unwrap_or_else(|_| Expression::Unparsed { unparsed: text.into() }),
        text: text.into(),
    }
}

/// `.IF.a.GT.b.THEN.c.ELSE.d`, which is written for the fallback reader on purpose.
fn is_conditional(text: &str) -> bool {
    let Some((test, branches)) = text.strip_prefix(".IF.").and_then(|rest| rest.split_once(".THEN.")) else {
        return false;
    };
    [".GT.", ".GTEQ.", ".EQ.", ".LT.", ".LTEQ."].iter().any(|word| test.contains(word))
        && branches.contains(".ELSE.")
        && checks::parentheses_nest(text).is_none()
}

impl Reader<'_> {
    /// PCGen checks a MODIFY formula as it loads, and an old one never.
    pub(super) fn formula(&mut self, span: Span, language: Language) -> Read<Formula> {
        if span.is_empty() {
            return self.expected("a formula", span);
        }
        let text = span.of(self.text);
        let expression = match syntax::parse(self.text, span, language) {
            Ok(expression) => {
                self.check_expression(&expression, language, false);
                expression
            }
            Err(_) if language == Language::Old && is_conditional(text) => {
                Expression::Unparsed { unparsed: text.into() }
            }
            Err(error) => {
                let (place, fault) = self.explain(&error, span);
                let rule = if language == Language::Old { &FORMULA_SYNTAX } else { &BAD_VALUE };
                let message = format!("{} is not a formula: {fault}", Quoted(text));
                self.apply(Some(Complaint::new(rule, place, message)), Span::at(0))?;
                Expression::Unparsed { unparsed: text.into() }
            }
        };
        Ok(Formula { expression, text: text.into() })
    }

    fn explain(&self, error: &FormulaError, span: Span) -> (Span, String) {
        let FormulaError::Syntax(mismatch) = error else {
            return (span, "it is nested too deeply to read".to_owned());
        };
        if let Some(unbalanced) = checks::parentheses_nest(span.of(self.text)) {
            return (unbalanced.span.shifted(span.start), unbalanced.message.into_owned());
        }
        let wanted = if mismatch.expects("a number") { "a value" } else { "an operator" };
        (mismatch.span, format!("expected {wanted}, found {}", found(mismatch.span.of(self.text))))
    }

    /// It may be only text, so its names prove nothing and are not noted.
    pub(super) fn expression_or_literal(&self, span: Span) -> Read<Value> {
        if span.is_empty() {
            return self.expected("a formula", span);
        }
        Ok(match syntax::parse(self.text, span, Language::Modify) {
            Ok(Expression::Variable { .. }) | Err(_) => Value::Text(Name::new(span, self.text)),
            Ok(expression) => {
                Value::Formula(Box::new(Formula { expression, text: span.of(self.text).into() }))
            }
        })
    }

    fn check_expression(&mut self, expression: &Expression, language: Language, is_in_call: bool) {
        match expression {
            Expression::Number(_) | Expression::String { .. } | Expression::Unparsed { .. } => {}
            Expression::Variable { variable } if language == Language::Modify => {
                self.note(variable.span, Namespace::DeclaredVariable, Role::Mentions);
            }
            Expression::Variable { variable } => self.check_variable(variable, is_in_call),
            Expression::Group { group: inner }
            | Expression::Signed { operand: inner, .. }
            | Expression::Index { index: inner, .. } => self.check_expression(inner, language, is_in_call),
            Expression::Chain { operands, .. } => {
                for operand in operands {
                    self.check_expression(operand, language, is_in_call);
                }
            }
            Expression::Call { call, arguments } => {
                if language == Language::Old {
                    self.warnings.extend(self.check_call(call, arguments.len()));
                }
                for (position, argument) in arguments.iter().enumerate() {
                    if let Expression::String { string } = argument {
                        let inside = checks::function_argument(call, position, string.span.of(self.text));
                        self.note_inside(string.span, inside, self.formula_role());
                    }
                    self.check_expression(argument, language, true);
                }
            }
        }
    }

    fn formula_role(&self) -> Role {
        if self.is_in_prerequisite { Role::Tests } else { Role::Mentions }
    }

    fn check_variable(&mut self, variable: &Name, is_in_call: bool) {
        let name = variable.span.of(self.text);
        if name.contains(['%', '<']) {
            return;
        }
        if is_in_call && name.contains([' ', '=', '[', ':', ';', '~']) {
            let message = format!(
                "{} cannot stand bare inside a function, so PCGen falls back to a reader that has no functions",
                Quoted(name)
            );
            let help = format!("write {}", Quoted(&format!("var(\"{name}\")")));
            return self
                .warnings
                .push(Complaint::new(&FORMULA_SYNTAX, variable.span, message).with_help(help));
        }
        self.note(variable.span, Namespace::Variable, self.formula_role());
        self.note_inside(variable.span, checks::term_argument(name), self.formula_role());
    }

    fn check_call(&self, call: &Name, given: usize) -> Option<Complaint> {
        let name = &**call;
        let is_one_case =
            self.is_in_bonus || !name.contains(char::is_lowercase) || !name.contains(char::is_uppercase);
        let is_lower_case_only = LOWER_CASE_FUNCTIONS.iter().any(|own| own.eq_ignore_ascii_case(name));
        let message = match FUNCTIONS.iter().find(|(own, ..)| own.eq_ignore_ascii_case(name)) {
            Some(&(_, fewest, most)) if is_one_case && (fewest..=most).contains(&given) => return None,
            Some(&(_, fewest, most)) if is_one_case => {
                let takes = if given < fewest {
                    counted(fewest, "argument")
                } else {
                    format!("at most {}", counted(most, "argument"))
                };
                format!("{} takes {takes}, but has {given}", Quoted(name))
            }
            None if is_lower_case_only && self.is_in_bonus => {
                format!("{} exists only in lower case, and PCGen puts a bonus in capitals", Quoted(name))
            }
            None if LOWER_CASE_FUNCTIONS.contains(&name) => return None,
            _ => {
                let known =
                    || FUNCTIONS.iter().map(|(own, ..)| *own).chain(LOWER_CASE_FUNCTIONS.iter().copied());
                let advice = suggest::closest(name, known())
                    .map(|near| format!("; did you mean `{near}`?"))
                    .unwrap_or_default();
                format!("unknown function {}{advice}", Quoted(name))
            }
        };
        Some(Complaint::new(&UNKNOWN_FUNCTION, call.span, message))
    }
}
