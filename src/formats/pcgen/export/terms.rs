//! A formula as a plain expression, with each variable replaced by what it stands for where that is known.

use super::book::{Book, name_of};
use super::tracing::Raise;
use crate::formats::pcgen::eval::evaluate;
use crate::formats::pcgen::ir::formula::{Expression, Formula, Operator};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::tags::checks::argument;
use crate::formats::pcgen::link::Object;
use crate::formats::pcgen::rules::words_in;

/// How many variables one formula may have replaced. It also ends a circle.
const MOST_REPLACEMENTS: usize = 24;
/// A longer expression tells a reader less than the variable's name does.
const LONGEST_REPLACEMENT: usize = 100;

const TERMS: &[(&str, &str)] = &[
    ("BAB", "base attack bonus"),
    ("BASESPELLSTAT", "spellcasting ability modifier"),
    ("CASTERLEVEL", "caster level"),
    ("ECL", "effective character level"),
    ("HD", "Hit Dice"),
    ("HP", "hit points"),
    ("MOVEBASE", "base speed"),
    ("SIZE", "size number"),
    ("SIZEMOD", "size modifier"),
    ("SPELLLEVEL", "spell level"),
    ("TL", "character level"),
    ("%CHOICE", "your choice"),
    ("%LIST", "your choice"),
];

/// How tightly an expression holds together, from the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Clause,
    Sum,
    Product,
    Word,
}

#[derive(Clone, Debug)]
pub(super) enum Term {
    Number(f32),
    Words(String, Binding),
}

impl Term {
    fn word(text: impl Into<String>) -> Self {
        Self::Words(text.into(), Binding::Word)
    }

    /// As the operand of something that binds this tightly.
    fn within(&self, outer: Binding) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Words(text, own) if *own < outer => format!("({text})"),
            Self::Words(text, _) => text.clone(),
        }
    }

    pub fn text(&self) -> String {
        self.within(Binding::Clause)
    }

    /// PCGen drops the fraction of whatever it prints or stores.
    pub fn whole(self) -> Self {
        match self {
            Self::Number(number) => Self::Number(number.trunc() + 0.0),
            words => words,
        }
    }
}

/// `SneakAttackLVL` as `Sneak Attack level`.
pub(super) fn spaced(name: &str) -> String {
    let word = |range| match &name[range] {
        "LVL" | "Lvl" => "level",
        word => word,
    };
    Vec::from_iter(words_in(name).into_iter().map(word)).join(" ")
}

/// `STR` as `Str`.
pub(super) fn abbreviation(stat: &str) -> String {
    let mut letters = stat.chars();
    letters
        .next()
        .map(|first| first.to_uppercase().chain(letters.flat_map(char::to_lowercase)).collect())
        .unwrap_or_default()
}

impl<'a> Book<'a> {
    /// `owner` is the object that the formula stands on.
    pub fn term(&self, formula: &Formula, owner: &Object<'a>) -> Term {
        Translator { book: self, replacements: 0 }.formula(formula, owner)
    }

    /// What PCGen itself means by a name.
    pub fn built_in_term(&self, name: &str, owner: &Object) -> Option<String> {
        if let Some((_, words)) = TERMS.iter().find(|(term, _)| term.eq_ignore_ascii_case(name)) {
            return Some((*words).to_owned());
        }
        if name.eq_ignore_ascii_case("CL") {
            return Some(class_level(owner));
        }
        if let Some(class) = argument(name, "CL") {
            return Some(format!("{} level", class.replace('{', "(").replace('}', ")")));
        }
        if let Some(target) = argument(name, "BONUS") {
            return Some(format!(
                "{} bonus",
                spaced(target.rsplit('.').next().unwrap_or(target)).to_lowercase()
            ));
        }
        if let Some(skill) = argument(name, "SKILLRANK") {
            return Some(format!("{skill} ranks"));
        }
        let capitals = name.to_ascii_uppercase();
        let (key, what) =
            capitals.strip_suffix("SCORE").map_or((&*capitals, "modifier"), |key| (key, "score"));
        Some(format!("{} {what}", abbreviation(self.object(FileKind::Stat, key)?.key)))
    }
}

pub(super) fn class_level(owner: &Object) -> String {
    if owner.kind == FileKind::Class { format!("{} level", name_of(owner)) } else { "class level".to_owned() }
}

struct Translator<'b, 'a> {
    book: &'b Book<'a>,
    replacements: usize,
}

impl<'a> Translator<'_, 'a> {
    fn formula(&mut self, formula: &Formula, owner: &Object<'a>) -> Term {
        self.expression(&formula.expression, owner)
    }

    fn expression(&mut self, expression: &Expression, owner: &Object<'a>) -> Term {
        match expression {
            Expression::Number(number) => Term::Number(number.value() as f32),
            Expression::Variable { variable } => self.variable(variable, owner),
            Expression::Group { group } => self.expression(group, owner),
            Expression::String { string } => Term::word(&**string),
            Expression::Unparsed { unparsed } => {
                Term::Words(unparsed.replace("CASTERLEVEL", "caster level"), Binding::Clause)
            }
            Expression::Index { array, .. } => Term::word(spaced(array)),
            Expression::Signed { unary, operand } => match self.expression(operand, owner) {
                Term::Number(number) => computed(&format!("{unary}({number})")),
                words => Term::word(format!("{}{}", unary.replace('!', "not "), words.within(Binding::Word))),
            },
            Expression::Chain { operators, operands } => {
                let mut terms =
                    Vec::from_iter(operands.iter().map(|operand| self.expression(operand, owner)))
                        .into_iter();
                let mut result = terms.next().unwrap_or(Term::Number(0.0));
                for (&operator, term) in operators.iter().zip(terms) {
                    result = operation(result, operator, term);
                }
                result
            }
            Expression::Call { call, arguments } => self.call(&call.to_ascii_lowercase(), arguments, owner),
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expression], owner: &Object<'a>) -> Term {
        let mut strings = Vec::new();
        for argument in arguments {
            if let Expression::String { string } = argument {
                strings.push(if string.starts_with('%') { "chosen" } else { &**string });
            }
        }
        match (name, &strings[..]) {
            ("var", [variable, ..]) => return self.variable(variable, owner),
            ("mastervar", [variable]) => return Term::word(format!("master's {}", spaced(variable))),
            ("classlevel" | "cl", [class, ..]) if !class.contains('=') => {
                return Term::word(format!("{class} level"));
            }
            ("classlevel" | "cl", _) => return Term::word(class_level(owner)),
            ("skillinfo", [what, skill]) => {
                let what = if what.to_ascii_uppercase().contains("RANK") { "ranks" } else { "bonus" };
                return Term::word(format!("{skill} {what}"));
            }
            ("count" | "countdistinct", [what, tests @ ..]) => {
                let last = tests.last().and_then(|test| test.rsplit('=').next()).unwrap_or_default();
                return Term::word(
                    format!("number of {} {}", spaced(last), what.to_lowercase()).replace("  ", " "),
                );
            }
            ("charbonusto", [.., class]) => return Term::word(format!("bonus {class} levels")),
            ("roll", [dice]) => return Term::word(*dice),
            _ => {}
        }
        let terms = Vec::from_iter(arguments.iter().map(|argument| self.expression(argument, owner)));
        let written = format!("{name}({})", Vec::from_iter(terms.iter().map(Term::text)).join(", "));
        match (name, &terms[..]) {
            _ if terms.iter().all(|term| matches!(term, Term::Number(_))) => computed(&written),
            ("if", [Term::Number(test), then, otherwise]) => {
                (if *test != 0.0 { then } else { otherwise }).clone()
            }
            ("if", [test, then, otherwise]) => {
                let [then, otherwise] = [then, otherwise].map(|branch| branch.within(Binding::Sum));
                Term::Words(format!("{then} if {}, otherwise {otherwise}", test.text()), Binding::Clause)
            }
            _ => Term::word(written),
        }
    }

    fn variable(&mut self, name: &str, owner: &Object<'a>) -> Term {
        if let Some(words) = self.book.built_in_term(name, owner) {
            return Term::word(words);
        }
        let replacement =
            self.replacement(name, owner).filter(|term| term.text().len() <= LONGEST_REPLACEMENT);
        replacement.unwrap_or_else(|| Term::word(spaced(name)))
    }

    /// The sum of an object's own bonuses is what its book prints, whatever other things may add later. Any other
    /// variable is known only if one thing raises it.
    fn replacement(&mut self, name: &str, owner: &Object<'a>) -> Option<Term> {
        let (book, variable) = (self.book, self.book.variable_named(name)?);
        let raises = match book.origins.own_raises(owner, variable) {
            [] => Some(book.origins.raises(variable)).filter(|all| all.len() == 1)?,
            own => own,
        };
        if self.replacements + raises.len() > MOST_REPLACEMENTS || !adds_up(raises) {
            return None;
        }
        self.replacements += raises.len();
        let mut sum = Term::Number(0.0);
        for raise in raises {
            let term = self.formula(raise.formula, raise.holder.object).whole();
            // Another object's flag or number counts only for those who have that object.
            if raise.holder.object.id != owner.id && matches!(term, Term::Number(_)) {
                return None;
            }
            sum = operation(sum, Operator::Add, term);
        }
        Some(sum)
    }
}

/// Whether they always apply, and all of them count.
fn adds_up(raises: &[Raise]) -> bool {
    let types = raises.iter().filter_map(|raise| raise.bonus?.stacking_type());
    raises
        .iter()
        .all(|raise| raise.conditions().is_empty() && (raise.holder.level.is_none() || raises.len() == 1))
        && types.filter(|name| !name.to_ascii_uppercase().ends_with(".STACK")).count() <= 1
}

/// For a formula that has only numbers.
fn computed(formula: &str) -> Term {
    let result = evaluate(formula, &|_: &str| None);
    if result.fallback.is_none() && result.needs_character.is_empty() && result.value.is_finite() {
        Term::Number(result.value)
    } else {
        Term::word(formula)
    }
}

fn operation(left: Term, operator: Operator, right: Term) -> Term {
    use Operator::{Add, And, Divide, Equal, Multiply, Or, Power, Remainder, Subtract};
    match (&left, operator, &right) {
        (Term::Number(a), _, Term::Number(b)) => return computed(&format!("({a}){}({b})", operator.sign())),
        (Term::Number(0.0), Add, _) | (Term::Number(1.0), Multiply, _) => return right,
        (_, Add | Subtract, Term::Number(0.0)) | (_, Multiply | Divide, Term::Number(1.0)) => return left,
        _ => {}
    }
    let (sign, binding, on_the_right) = match operator {
        Add => (" + ".to_owned(), Binding::Sum, Binding::Sum),
        Subtract => (" - ".to_owned(), Binding::Sum, Binding::Product),
        Multiply => (" × ".to_owned(), Binding::Product, Binding::Word),
        Divide => ("/".to_owned(), Binding::Product, Binding::Word),
        Remainder => (" mod ".to_owned(), Binding::Product, Binding::Word),
        Power => {
            return Term::word(format!("{}^{}", left.within(Binding::Word), right.within(Binding::Word)));
        }
        And => (" and ".to_owned(), Binding::Clause, Binding::Sum),
        Or => (" or ".to_owned(), Binding::Clause, Binding::Sum),
        Equal => (" = ".to_owned(), Binding::Clause, Binding::Sum),
        other => (format!(" {} ", other.sign()), Binding::Clause, Binding::Sum),
    };
    Term::Words(
        format!("{}{sign}{}", left.within(binding.max(Binding::Sum)), right.within(on_the_right)),
        binding,
    )
}
