//! Old-style formulas. PCGen tries a plain number, then its formula library, then the fallback reader.

use std::collections::BTreeSet;

use super::super::rules::needs_character;
use super::super::syntax::formula::{self, Formula, Language};
use super::fallback::java_float;
use crate::diagnostic::Quoted;

/// `var("…")`, brackets and `.IF.` each start a formula inside another.
const MAX_DEPTH: usize = 8;
const CHARACTER_FUNCTIONS: [&str; 8] =
    ["classlevel", "cl", "count", "countdistinct", "skillinfo", "charbonusto", "mastervar", "roll"];

#[derive(Debug, Default)]
pub(crate) struct Evaluation {
    pub value: f32,
    /// Why the whole formula went to the fallback reader.
    pub fallback: Option<String>,
    /// Operands that the fallback reader took as 0.
    pub unknown: BTreeSet<String>,
    /// Terms that only a whole character can give. Each counted as 0.
    pub needs_character: BTreeSet<String>,
}

pub(crate) fn evaluate(text: &str, variable: &dyn Fn(&str) -> Option<f32>) -> Evaluation {
    let mut evaluator = Evaluator { variable, outcome: Evaluation::default(), depth: 0 };
    let value = evaluator.value(text);
    Evaluation { value, ..evaluator.outcome }
}

pub(super) struct Evaluator<'a> {
    variable: &'a dyn Fn(&str) -> Option<f32>,
    pub outcome: Evaluation,
    depth: usize,
}

/// The error is why the library gives up.
type Attempt = Result<f64, String>;

impl Evaluator<'_> {
    pub fn value(&mut self, text: &str) -> f32 {
        if let Some(number) = java_float(text).or((self.depth == MAX_DEPTH).then_some(0.0)) {
            return number;
        }
        self.depth += 1;
        let value = match self.by_library(text) {
            Ok(value) => value as f32,
            Err(reason) => {
                self.outcome.fallback = self.outcome.fallback.take().or((self.depth == 1).then_some(reason));
                self.left_to_right(text)
            }
        };
        self.depth -= 1;
        value
    }

    pub fn look_up(&mut self, name: &str) -> Option<f32> {
        (self.variable)(name).or_else(|| {
            needs_character(name).then(|| {
                self.outcome.needs_character.insert(name.to_owned());
                0.0
            })
        })
    }

    fn by_library(&mut self, text: &str) -> Attempt {
        let mut is_quoted = false;
        let is_end = |character| {
            is_quoted ^= character == '"';
            character == ';' && !is_quoted
        };
        let text = text.split(is_end).next().unwrap_or(text);
        let parsed =
            formula::parse(text, Language::Old).map_err(|_| "the formula cannot be parsed".to_owned())?;
        self.node(&parsed, text)
    }

    fn node(&mut self, node: &Formula, text: &str) -> Attempt {
        match node {
            Formula::Number(span) => {
                span.of(text).parse().map_err(|_| format!("{} is no number", Quoted(span.of(text))))
            }
            Formula::Name(span) => {
                let name = span.of(text);
                if !name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$' | '.')) {
                    return Err(format!("{} cannot stand bare as a name", Quoted(name)));
                }
                self.look_up(name).map(f64::from).ok_or_else(|| format!("{} is not defined", Quoted(name)))
            }
            Formula::String(span) | Formula::Index(span, _) => {
                Err(format!("{} is no number", Quoted(span.of(text))))
            }
            Formula::Group(inner) => self.node(inner, text),
            Formula::Signed(signs, operand) => {
                let apply = |value: f64, sign| match sign {
                    '-' => -value,
                    '!' => f64::from(value == 0.0),
                    _ => value,
                };
                Ok(signs.of(text).chars().rev().fold(self.node(operand, text)?, apply))
            }
            Formula::Call(name, arguments) => self.call(name.of(text), arguments, text),
            Formula::Chain(first, rest) => match (&**first, &rest[..]) {
                (Formula::String(a), [(operator, Formula::String(b))])
                    if matches!(operator.of(text), "==" | "!=") =>
                {
                    Ok(f64::from((a.of(text) == b.of(text)) == (operator.of(text) == "==")))
                }
                _ => rest.iter().try_fold(self.node(first, text)?, |left, (operator, right)| {
                    operate(left, operator.of(text), self.node(right, text)?)
                }),
            },
        }
    }

    fn call(&mut self, written: &str, arguments: &[Formula], text: &str) -> Attempt {
        let name = written.to_ascii_lowercase();
        // PCGen's own functions may be in either case, but the library's only in lower case.
        let (is_lower, is_upper) = (written == name, !written.contains(char::is_lowercase));
        let refusal = || format!("there is no function {} that takes these arguments", Quoted(written));
        if !is_lower && !is_upper {
            return Err(refusal());
        }
        if CHARACTER_FUNCTIONS.contains(&&*name) {
            self.outcome.needs_character.insert(format!("{name}(…)"));
            return Ok(0.0);
        }
        if let ("var", [Formula::String(inner), ..]) = (&*name, arguments) {
            return Ok(self.value(inner.of(text).trim_matches('"')).into());
        }
        let values =
            arguments.iter().map(|argument| self.node(argument, text)).collect::<Result<Vec<_>, _>>()?;
        Ok(match (&*name, &values[..]) {
            ("min", _) => values.iter().copied().reduce(f64::min).unwrap_or(0.0),
            ("max", _) => values.iter().copied().reduce(f64::max).unwrap_or(0.0),
            ("or", _) => values.iter().copied().find(|&value| value != 0.0).unwrap_or(0.0),
            ("floor", [x]) => x.floor(),
            ("ceil", [x]) => x.ceil(),
            ("if", &[condition, then, otherwise]) => {
                if condition != 0.0 {
                    then
                } else {
                    otherwise
                }
            }
            _ if !is_lower => return Err(refusal()),
            ("sum", _) => values.iter().sum(),
            ("mod", &[a, b]) => operate(a, "%", b)?,
            ("pow", &[a, b]) => operate(a, "^", b)?,
            ("atan2", &[a, b]) => a.atan2(b),
            (_, &[x]) => real(of_one_argument(&name).ok_or_else(refusal)?(x), x)?,
            _ => return Err(refusal()),
        })
    }
}

fn of_one_argument(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "abs" => f64::abs,
        "round" => f64::round_ties_even,
        "sqrt" => f64::sqrt,
        "exp" => f64::exp,
        "ln" => f64::ln,
        "log" => f64::log10,
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "asin" => f64::asin,
        "acos" => f64::acos,
        "atan" => f64::atan,
        "sinh" => f64::sinh,
        "cosh" => f64::cosh,
        "tanh" => f64::tanh,
        _ => return None,
    })
}

/// Where Rust gives NaN for an ordinary argument, the library gives a complex number, which PCGen refuses.
fn real(result: f64, argument: f64) -> Attempt {
    if result.is_nan() && !argument.is_nan() {
        Err("the result is not a real number".to_owned())
    } else {
        Ok(result)
    }
}

fn operate(a: f64, operator: &str, b: f64) -> Attempt {
    Ok(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => a % b,
        "^" => real(a.powf(b), a + b)?,
        "&&" => f64::from(a != 0.0 && b != 0.0),
        "||" => f64::from(a != 0.0 || b != 0.0),
        "==" => f64::from(a == b),
        "!=" => f64::from(a != b),
        "<" => f64::from(a < b),
        "<=" => f64::from(a <= b),
        ">" => f64::from(a > b),
        _ => f64::from(a >= b),
    })
}
