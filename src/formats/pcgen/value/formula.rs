//! Formulas as trees, and what PCGen would make of them.

use super::super::kind::{Role, Target};
use super::super::rules::values::{BAD_VALUE, FORMULA_SYNTAX, UNKNOWN_FUNCTION};
use super::super::syntax::formula::{self, Formula, FormulaError, Language};
use super::super::tags::checks;
use super::super::tags::shape::Complaint;
use super::Tree;
use super::read::{Read, Reader, found};
use crate::diagnostic::{Quoted, counted, suggest};
use crate::ir::Decimal;
use crate::source::Span;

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

/// One formula while it is walked. Its nodes' spans count from `start`.
#[derive(Clone, Copy)]
struct Walk<'a> {
    text: &'a str,
    start: u32,
    language: Language,
    is_in_call: bool,
}

impl Reader<'_> {
    /// PCGen checks a MODIFY formula as it loads, and an old one never.
    pub(super) fn formula<T: Tree>(&mut self, span: Span, language: Language) -> Read<T> {
        let text = span.of(self.text);
        let (place, fault) = match formula::parse(text, language) {
            Ok(parsed) => {
                return Ok(self.walk(&parsed, Walk { text, start: span.start, language, is_in_call: false }));
            }
            Err(FormulaError::TooDeep) => (Span::whole(text), "it is nested too deeply to read".to_owned()),
            Err(FormulaError::Syntax(mismatch)) => match checks::parentheses_nest(text) {
                Some(unbalanced) => (unbalanced.span, unbalanced.message.into_owned()),
                None if mismatch.expects("a number") => {
                    (mismatch.span, format!("expected a value, found {}", found(mismatch.span.of(text))))
                }
                None => {
                    (mismatch.span, format!("expected an operator, found {}", found(mismatch.span.of(text))))
                }
            },
        };
        let rule = if language == Language::Old { &FORMULA_SYNTAX } else { &BAD_VALUE };
        self.heed(
            Some(Complaint::new(rule, place, format!("{} is not a formula: {fault}", Quoted(text)))),
            span,
        )?;
        Ok(T::record().with("unparsed", T::text(text)))
    }

    pub(super) fn expression_or_literal<T: Tree>(&mut self, span: Span) -> T {
        let text = span.of(self.text);
        let walk = Walk { text, start: span.start, language: Language::Modify, is_in_call: false };
        match formula::parse(text, Language::Modify) {
            Ok(parsed @ Formula::Number(_)) => self.walk(&parsed, walk),
            Ok(Formula::Name(_)) | Err(_) => T::text(text),
            Ok(parsed) => {
                // It may still be text, so its names prove nothing.
                let uses = self.uses.len();
                let tree = self.walk(&parsed, walk);
                self.uses.truncate(uses);
                tree
            }
        }
    }

    fn walk<T: Tree>(&mut self, formula: &Formula, walk: Walk) -> T {
        let text = |span: &Span| T::text(span.of(walk.text));
        match formula {
            Formula::Number(span) => Decimal::parse(span.of(walk.text))
                .map_or_else(|| T::record().with("unparsed", text(span)), T::number),
            Formula::String(span) => {
                T::record().with("string", text(&Span::new(span.start + 1, span.end - 1)))
            }
            Formula::Name(span) => {
                self.variable(*span, walk);
                T::record().with("variable", text(span))
            }
            Formula::Group(inner) => T::record().with("group", self.walk(inner, walk)),
            Formula::Signed(signs, operand) => {
                T::record().with("unary", text(signs)).with("operand", self.walk(operand, walk))
            }
            Formula::Index(name, index) => {
                T::record().with("array", text(name)).with("index", self.walk(index, walk))
            }
            Formula::Call(name, arguments) => {
                if walk.language == Language::Old {
                    self.warnings.extend(self.check_call(*name, arguments.len(), walk));
                }
                let arguments = arguments
                    .iter()
                    .map(|argument| self.walk(argument, Walk { is_in_call: true, ..walk }))
                    .collect();
                T::record().with("call", text(name)).with("arguments", T::list(arguments))
            }
            Formula::Chain(first, rest) => {
                let operands = [&**first]
                    .into_iter()
                    .chain(rest.iter().map(|(_, operand)| operand))
                    .map(|operand| self.walk(operand, walk))
                    .collect();
                T::record()
                    .with("operators", T::list(rest.iter().map(|(operator, _)| text(operator)).collect()))
                    .with("operands", T::list(operands))
            }
        }
    }

    fn variable(&mut self, span: Span, walk: Walk) {
        let (name, place) = (span.of(walk.text), span.shifted(walk.start));
        if walk.language == Language::Modify {
            return self.note(place, Target::DeclaredVariable, Role::Mentions);
        }
        if name.contains(['%', '<']) {
            return;
        }
        if walk.is_in_call && name.contains([' ', '=', '[', ':', ';', '~']) {
            let message = format!(
                "{} cannot stand bare inside a function, so PCGen falls back to a reader that has no functions",
                Quoted(name)
            );
            return self.warnings.push(
                Complaint::new(&FORMULA_SYNTAX, place, message)
                    .with_help(format!("write {}", Quoted(&format!("var(\"{name}\")")))),
            );
        }
        self.note(
            place,
            Target::Variable,
            if self.is_in_prerequisite { Role::Tests } else { Role::Mentions },
        );
    }

    fn check_call(&self, span: Span, given: usize, walk: Walk) -> Option<Complaint> {
        let name = span.of(walk.text);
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
        Some(Complaint::new(&UNKNOWN_FUNCTION, span.shifted(walk.start), message))
    }
}
