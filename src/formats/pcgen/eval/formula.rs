//! Old-style formulas. PCGen tries a plain number, then its formula library, then the fallback reader.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::fallback::java_float;
use crate::diagnostic::Quoted;
use crate::formats::pcgen::ir::formula::{Expression, Formula, Operator};
use crate::formats::pcgen::link::needs_character;
use crate::formats::pcgen::lower::value::formula::lone_formula;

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

impl Evaluation {
    /// Why the value may not be what the author meant.
    pub fn warnings(&self) -> Vec<String> {
        let reading = self.fallback.iter().map(|reason| {
            format!("PCGen reads this from left to right, with no precedence or functions, because {reason}")
        });
        reading.chain(self.unknown.iter().map(|name| format!("{} counts as 0", Quoted(name)))).collect()
    }
}

/// What a name, or a call of a function that looks at a character, stands for.
pub(crate) enum Term {
    Value(f32),
    /// The formula then goes to the fallback reader.
    Undefined,
    NeedsCharacter,
}

impl Term {
    pub(super) fn without_character(name: &str) -> Self {
        if needs_character(name) { Self::NeedsCharacter } else { Self::Undefined }
    }
}

pub(crate) trait Terms {
    fn term(&self, name: &str) -> Term;

    /// `function` is in lower case.
    fn call(&self, _function: &str, _arguments: &[String]) -> Term {
        Term::NeedsCharacter
    }
}

/// Plain variables, with no character behind them.
impl<F: Fn(&str) -> Option<f32>> Terms for F {
    fn term(&self, name: &str) -> Term {
        self(name).map_or_else(|| Term::without_character(name), Term::Value)
    }
}

/// PCGen puts a bonus in capitals before it reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Case {
    AsWritten,
    Capitals,
}

/// A formula that a user typed.
pub(crate) fn evaluate(text: &str, terms: &dyn Terms) -> Evaluation {
    evaluate_formula(&lone_formula(text), Case::AsWritten, terms)
}

pub(super) fn evaluate_formula(formula: &Formula, case: Case, terms: &dyn Terms) -> Evaluation {
    let mut evaluator = Evaluator { terms, case, outcome: Evaluation::default(), depth: 0 };
    let value = evaluator.value(formula);
    Evaluation { value, ..evaluator.outcome }
}

pub(super) struct Evaluator<'a> {
    terms: &'a dyn Terms,
    case: Case,
    pub outcome: Evaluation,
    depth: usize,
}

/// The error is why the library gives up.
type Attempt = Result<f64, String>;

impl Evaluator<'_> {
    pub fn value_of_text(&mut self, text: &str) -> f32 {
        self.value(&lone_formula(text))
    }

    fn value(&mut self, formula: &Formula) -> f32 {
        if let Some(number) = java_float(&formula.text) {
            return number;
        }
        if self.depth == MAX_DEPTH {
            return 0.0;
        }
        self.depth += 1;
        let value = match self.by_library(formula) {
            Ok(value) => value as f32,
            Err(reason) => {
                if self.depth == 1 {
                    self.outcome.fallback = Some(reason);
                }
                self.left_to_right(&formula.text)
            }
        };
        self.depth -= 1;
        value
    }

    pub fn look_up(&mut self, name: &str) -> Option<f32> {
        self.value_of_term(self.terms.term(name), || name.to_owned())
    }

    fn value_of_term(&mut self, term: Term, written: impl FnOnce() -> String) -> Option<f32> {
        match term {
            Term::Value(value) => Some(value),
            Term::Undefined => None,
            Term::NeedsCharacter => {
                self.outcome.needs_character.insert(written());
                Some(0.0)
            }
        }
    }

    fn in_case<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.case == Case::Capitals { text.to_uppercase().into() } else { text.into() }
    }

    /// The library stops at a `;` outside quotes.
    fn by_library(&mut self, formula: &Formula) -> Attempt {
        let mut is_quoted = false;
        let end = formula.text.find(|character| {
            is_quoted ^= character == '"';
            character == ';' && !is_quoted
        });
        match end {
            Some(end) => self.node(&lone_formula(&formula.text[..end]).expression),
            None => self.node(&formula.expression),
        }
    }

    fn node(&mut self, node: &Expression) -> Attempt {
        match node {
            Expression::Number(number) => Ok(number.value()),
            Expression::Unparsed { unparsed } => match java_float(unparsed) {
                Some(large) => Ok(unparsed.parse().unwrap_or(f64::from(large))),
                None => Err("the formula cannot be parsed".to_owned()),
            },
            Expression::Variable { variable } => {
                let name = self.in_case(variable);
                if !name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$' | '.')) {
                    return Err(format!("{} cannot stand bare as a name", Quoted(&name)));
                }
                self.look_up(&name).map(f64::from).ok_or_else(|| format!("{} is not defined", Quoted(&name)))
            }
            Expression::String { string } => {
                Err(format!("{} is no number", Quoted(&format!("\"{}\"", string.text))))
            }
            Expression::Index { array, .. } => Err(format!("{} is no number", Quoted(array))),
            Expression::Group { group } => self.node(group),
            Expression::Signed { unary, operand } => {
                let mut value = self.node(operand)?;
                for sign in unary.chars().rev() {
                    match sign {
                        '-' => value = -value,
                        '!' => value = f64::from(value == 0.0),
                        _ => {}
                    }
                }
                Ok(value)
            }
            Expression::Call { call, arguments } => self.call(&self.in_case(call), arguments),
            Expression::Chain { operators, operands } => self.chain(operators, operands),
        }
    }

    fn chain(&mut self, operators: &[Operator], operands: &[Expression]) -> Attempt {
        if let [Expression::String { string: a }, Expression::String { string: b }] = operands
            && let [operator @ (Operator::Equal | Operator::Unequal)] = operators
        {
            return Ok(f64::from((self.in_case(a) == self.in_case(b)) == (*operator == Operator::Equal)));
        }
        let Some((first, rest)) = operands.split_first() else { return Ok(0.0) };
        let mut value = self.node(first)?;
        for (&operator, operand) in operators.iter().zip(rest) {
            value = operate(value, operator, self.node(operand)?)?;
        }
        Ok(value)
    }

    fn call(&mut self, written: &str, arguments: &[Expression]) -> Attempt {
        let name = written.to_ascii_lowercase();
        // PCGen's own functions may be in either case, but the library's only in lower case.
        let (is_lower, is_upper) = (written == name, !written.contains(char::is_lowercase));
        let refusal = || format!("there is no function {} that takes these arguments", Quoted(written));
        if !is_lower && !is_upper {
            return Err(refusal());
        }
        if CHARACTER_FUNCTIONS.contains(&&*name) {
            let mut texts = Vec::new();
            for argument in arguments {
                texts.push(match argument {
                    Expression::String { string } => self.in_case(string).into_owned(),
                    _ => self.node(argument)?.to_string(),
                });
            }
            let value = self.value_of_term(self.terms.call(&name, &texts), || format!("{name}(…)"));
            return value.map(f64::from).ok_or_else(refusal);
        }
        if let ("var", [Expression::String { string }, ..]) = (&*name, arguments) {
            let text = self.in_case(string);
            // Whatever characters it has, it is first tried as one name.
            let value = match self.terms.term(&text) {
                Term::Value(value) => value,
                _ => self.value_of_text(&text),
            };
            return Ok(value.into());
        }
        let values = arguments.iter().map(|argument| self.node(argument)).collect::<Result<Vec<_>, _>>()?;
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
            ("mod", &[a, b]) => operate(a, Operator::Remainder, b)?,
            ("pow", &[a, b]) => operate(a, Operator::Power, b)?,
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

fn operate(a: f64, operator: Operator, b: f64) -> Attempt {
    Ok(match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        Operator::Remainder => a % b,
        Operator::Power => real(a.powf(b), a + b)?,
        Operator::And => f64::from(a != 0.0 && b != 0.0),
        Operator::Or => f64::from(a != 0.0 || b != 0.0),
        Operator::Equal => f64::from(a == b),
        Operator::Unequal => f64::from(a != b),
        Operator::Less => f64::from(a < b),
        Operator::AtMost => f64::from(a <= b),
        Operator::Greater => f64::from(a > b),
        Operator::AtLeast => f64::from(a >= b),
    })
}
