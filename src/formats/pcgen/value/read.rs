//! Reads a value by its shape, noting the names in it and whatever is wrong with it.

use super::super::kind::{Context, Role, Target};
use super::super::rules::values::{BAD_VALUE, DEPRECATED_SYNTAX, SUSPECT_VALUE, UNKNOWN_TAG};
use super::super::syntax::formula::Language;
use super::super::syntax::{brackets, prerequisite};
use super::super::tags::shape::{Complaint, Shape, Subtag, starts_in_any_case};
use super::super::tags::{self, Tag, checks};
use super::Tree;
use crate::diagnostic::{Quoted, Severity, Words, one_of, suggest};
use crate::ir::Decimal;
use crate::source::Span;

/// Real prerequisites nest four deep.
const MAX_NESTED_FIELDS: usize = 16;
const MAX_CHOICES_LISTED: usize = 12;

/// A name in a value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub span: Span,
    /// For an ability or its type, the category named before it. Empty means FEAT.
    pub category: Span,
    pub target: Target,
    pub role: Role,
}

pub(super) type Read<T> = Result<T, Box<Complaint>>;

/// Spans are those of the whole file.
pub(crate) struct Reader<'a> {
    pub text: &'a str,
    pub uses: Vec<Use>,
    pub warnings: Vec<Complaint>,
    pub(super) context: Context,
    pub(super) category: Span,
    /// Of the item being read: its place in its list, and how many items that list adds.
    pub(super) siblings: (usize, usize),
    pub(super) is_in_prerequisite: bool,
    /// PCGen puts a bonus's formulas in capitals, which some functions do not survive.
    pub(super) is_in_bonus: bool,
    depth: usize,
}

pub(super) fn refuse<T>(span: Span, message: impl Into<Words>) -> Read<T> {
    Err(Box::new(Complaint::new(&BAD_VALUE, span, message)))
}

pub(super) fn found(text: &str) -> String {
    if text.is_empty() { "nothing".to_owned() } else { Quoted(text).to_string() }
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        let (uses, warnings, category) = (Vec::new(), Vec::new(), Span::default());
        Self {
            text,
            uses,
            warnings,
            context: Context::Unchecked,
            category,
            siblings: (0, 1),
            is_in_prerequisite: false,
            is_in_bonus: false,
            depth: 0,
        }
    }

    /// The value of a field. If it is refused, nothing that was noted on the way is kept.
    pub fn field<T: Tree>(&mut self, tag: &Tag, context: Context, value: Span) -> Read<T> {
        let (uses, warnings) = (self.uses.len(), self.warnings.len());
        (self.context, self.category, self.depth) = (context, Span::default(), 0);
        (self.is_in_prerequisite, self.is_in_bonus) = (false, tag.name.ends_with("BONUS"));
        let read = match value.is_empty() && !matches!(tag.shape, Shape::MaybeEmpty if !tag.is_prerequisite())
        {
            true => refuse(value, "the value is empty"),
            false => self.tag_value(tag, value),
        };
        if read.is_err() {
            self.uses.truncate(uses);
            self.warnings.truncate(warnings);
        }
        read
    }

    fn tag_value<T: Tree>(&mut self, tag: &Tag, value: Span) -> Read<T> {
        if !tag.is_prerequisite() {
            return self.read(&tag.shape, value);
        }
        let outer = (self.category, std::mem::replace(&mut self.is_in_prerequisite, true));
        self.category = Span::default();
        // `Q:` keeps a QUALIFY from waiving the test.
        let read = match value.of(self.text).starts_with("Q:") {
            true => self
                .read(&tag.shape, Span::new(value.start + 2, value.end))
                .map(|test| T::record().with("unwaivable", test)),
            false => self.read(&tag.shape, value),
        };
        (self.category, self.is_in_prerequisite) = outer;
        read
    }

    pub(super) fn read<T: Tree>(&mut self, shape: &Shape, span: Span) -> Read<T> {
        let text = span.of(self.text);
        let expected = |what: &str| refuse(span, format!("expected {what}, found {}", found(text)));
        match *shape {
            Shape::Text if text.is_empty() => refuse(span, "a part is empty"),
            Shape::Text | Shape::MaybeEmpty => Ok(T::text(text)),
            Shape::Integer(lowest, highest) => match text.parse::<i32>() {
                Ok(value) if (lowest..=highest).contains(&value) => Ok(T::number(value.into())),
                _ => expected(&describe_integer(lowest, highest)),
            },
            Shape::Number(lowest) => match Decimal::parse(text).filter(|value| value.value() >= lowest) {
                Some(value) => Ok(T::number(value)),
                None if lowest == f64::MIN_POSITIVE => expected("a number above 0"),
                None if lowest >= 0.0 => expected(&format!("a number of {lowest} or more")),
                None => expected("a number"),
            },
            Shape::Boolean => {
                match ["YES", "Y", "NO", "N"].iter().position(|word| word.eq_ignore_ascii_case(text)) {
                    Some(index) => Ok(T::boolean(index < 2)),
                    None => expected("`YES` or `NO`"),
                }
            }
            Shape::Formula | Shape::Expression | Shape::ExpressionOrLiteral if text.is_empty() => {
                expected("a formula")
            }
            Shape::Formula => self.formula(span, Language::Old),
            Shape::Expression => self.formula(span, Language::Modify),
            Shape::ExpressionOrLiteral => Ok(self.expression_or_literal(span)),
            Shape::Words(_) | Shape::WordsInAnyCase(_) if shape.claims(text) => Ok(T::text(text)),
            Shape::Words(words) | Shape::WordsInAnyCase(words) => expected(&one_of(words.iter().copied())),
            Shape::Name(target, role) => self.name(span, target, role).map(|()| T::text(text)),
            Shape::Prefixed(prefix, key, inner) | Shape::PrefixedInAnyCase(prefix, key, inner)
                if shape.claims(text) =>
            {
                Ok(T::record()
                    .with(key, self.read(inner, Span::new(span.start + prefix.len() as u32, span.end))?))
            }
            Shape::Suffixed(suffix, key, inner) if shape.claims(text) => Ok(T::record()
                .with(key, self.read(inner, Span::new(span.start, span.end - suffix.len() as u32))?)),
            Shape::Prefixed(..) | Shape::PrefixedInAnyCase(..) | Shape::Suffixed(..) => {
                expected(&Quoted(&shape.outline()).to_string())
            }
            Shape::OneOf(alternatives) => self.one_of(alternatives, span),
            Shape::When(_, inner) => self.read(inner, span),
            Shape::Checked(check, inner) => {
                self.heed(check(text), span)?;
                self.read(inner, span)
            }
            Shape::Deprecated(advice, inner) => {
                self.warnings.push(Complaint::new(
                    &DEPRECATED_SYNTAX,
                    span,
                    format!("this is deprecated: {advice}"),
                ));
                self.read(inner, span)
            }
            Shape::Refused(reason) => refuse(span, reason),
            Shape::Alone(_) if self.siblings.1 > 1 => {
                refuse(span, format!("{} cannot be combined with other items", Quoted(text)))
            }
            Shape::First(_) if self.siblings.0 > 0 => {
                refuse(span, format!("{} must come first", Quoted(text)))
            }
            Shape::Alone(inner) | Shape::First(inner) => self.read(inner, span),
            Shape::List(cut, item) => self.list(cut, item, span),
            Shape::Parts(cut, members) => self.parts(cut, members, span),
            Shape::Subtags(table) => self.subtag(table, span),
            Shape::Field(context) => self.nested(span, Some(context)),
            Shape::Prerequisite => self.nested(span, None),
            Shape::Combination => self.combination(span),
        }
    }

    /// Takes the verdict of a check on the text at `span`.
    pub(super) fn heed(&mut self, verdict: Option<Complaint>, span: Span) -> Read<()> {
        let Some(complaint) =
            verdict.map(|found| Complaint { span: found.span.shifted(span.start), ..found })
        else {
            return Ok(());
        };
        if complaint.rule.severity == Severity::Error {
            return Err(Box::new(complaint));
        }
        self.warnings.push(complaint);
        Ok(())
    }

    fn one_of<T: Tree>(&mut self, alternatives: &[Shape], span: Span) -> Read<T> {
        let text = span.of(self.text);
        if let Some(claimant) = alternatives.iter().find(|shape| shape.claims(text)) {
            return self.read(claimant, span);
        }
        let forms = alternatives
            .iter()
            .filter(|shape| !matches!(shape, Shape::When(..) | Shape::Deprecated(..)))
            .map(|shape| match shape {
                Shape::Integer(lowest, highest) => describe_integer(*lowest, *highest),
                Shape::Words(words) | Shape::WordsInAnyCase(words) => one_of(words.iter().copied()),
                _ => Quoted(&shape.outline()).to_string(),
            });
        refuse(span, format!("expected {}, found {}", forms.collect::<Vec<_>>().join(" or "), found(text)))
    }

    fn name(&mut self, span: Span, target: Target, role: Role) -> Read<()> {
        let text = span.of(self.text);
        match (role, target) {
            _ if text.is_empty() => return refuse(span, format!("the {} is missing", target.noun())),
            (Role::Requires, Target::Type(_)) => self.heed(checks::one_type(text), span)?,
            (Role::Requires, Target::Wield | Target::DeclaredVariable) => {
                self.heed(checks::no_separator(text), span)?
            }
            (Role::Requires, _) | (Role::Declares, Target::Object(_)) => {
                self.heed(checks::key_spelling(text), span)?
            }
            _ => {}
        }
        self.note(span, target, role);
        if target == Target::Category {
            self.category = span;
        }
        Ok(())
    }

    pub(super) fn note(&mut self, span: Span, target: Target, role: Role) {
        self.uses.push(Use { span, category: self.category, target, role });
    }

    fn subtag<T: Tree>(&mut self, table: &'static [Subtag], span: Span) -> Read<T> {
        let text = span.of(self.text);
        let name = &text[..text.bytes().position(|byte| byte == b'|').unwrap_or(text.len())];
        let (name_span, rest) =
            (Span::whole(name).shifted(span.start), Span::new(span.start + name.len() as u32 + 1, span.end));
        let Some(subtag) = Subtag::find(table, name, self.context) else {
            let mut names: Vec<&str> = table
                .iter()
                .filter(|subtag| Subtag::find(table, subtag.name, self.context).is_some())
                .map(|subtag| subtag.name)
                .collect();
            names.sort_unstable();
            names.dedup();
            let advice = match suggest::closest(name, names.iter().copied()) {
                Some(near) => format!("; did you mean `{near}`?"),
                None if names.len() <= MAX_CHOICES_LISTED => format!("; expected {}", one_of(names)),
                None => String::new(),
            };
            return refuse(name_span, format!("{} is not one of its kinds{advice}", found(name)));
        };
        let record = T::record().with("kind", T::text(name));
        match subtag.shape {
            _ if name.len() == text.len() && subtag.may_stand_alone => Ok(record),
            None => refuse(span, format!("nothing may follow {}", Quoted(name))),
            Some(shape) if rest.is_empty() => refuse(
                Span::at(span.end),
                format!("expected {} after {}", Quoted(&format!("|{}", shape.outline())), Quoted(name)),
            ),
            Some(shape) => Ok(record.with("value", self.read(&shape, rest)?)),
        }
    }

    /// A `TAG:value` inside another value: a prerequisite, unless there is a `context`.
    fn nested<T: Tree>(&mut self, span: Span, context: Option<Context>) -> Read<T> {
        let text = span.of(self.text);
        let what = if context.is_some() { "tag" } else { "prerequisite" };
        let Some((name, _)) = text.split_once(':') else {
            return refuse(span, format!("expected a {what} with its colon, found {}", found(text)));
        };
        let Some(tag) = context.map_or_else(|| tags::prerequisite(name), |context| tags::find(name, context))
        else {
            let names = tags::names_in(context.unwrap_or(Context::KitAlign));
            let advice = suggest::closest(name, names)
                .map(|near| format!("; did you mean `{near}`?"))
                .unwrap_or_default();
            return Err(Box::new(Complaint::new(
                &UNKNOWN_TAG,
                Span::whole(name).shifted(span.start),
                format!("unknown {what} {}{advice}", Quoted(name)),
            )));
        };
        if self.depth == MAX_NESTED_FIELDS {
            return refuse(span, format!("tags are nested deeper than the limit of {MAX_NESTED_FIELDS}"));
        }
        let outer = (self.context, self.depth);
        (self.context, self.depth) = (context.unwrap_or(self.context), self.depth + 1);
        let value = self.tag_value(tag, Span::new(span.start + name.len() as u32 + 1, span.end))?;
        (self.context, self.depth) = outer;
        Ok(T::record().with("tag", T::text(name)).with("value", value))
    }

    fn combination<T: Tree>(&mut self, span: Span) -> Read<T> {
        let text = span.of(self.text);
        let parsed = match prerequisite::combination(text) {
            Ok(parsed) => parsed,
            Err(mismatch) => {
                return self.irregular_combination(
                    span,
                    Complaint::new(&BAD_VALUE, mismatch.span, mismatch.describe(text)),
                );
            }
        };
        let read = |member: &Span| self.nested(member.shifted(span.start), None);
        let members = parsed.members.iter().map(read).collect::<Read<Vec<T>>>()?;
        let count = match parsed.count.of(text).parse::<i32>() {
            Ok(count) => {
                // These can each count more than once.
                let may_repeat = ["CHECKMULT", "PREABILITY:1", "PRESPELLTYPE", "PRELANG", "PREWEAPONPROF"]
                    .iter()
                    .any(|word| {
                        count > 2 && text.contains(word)
                            || count == 2 && members.len() == 1 && text.contains(word)
                    });
                self.heed(
                    checks::unmeetable(count.max(0) as usize, members.len(), parsed.count)
                        .filter(|_| !may_repeat),
                    span,
                )?;
                T::number(count.into())
            }
            Err(_) => {
                self.heed(checks::never_compared(parsed.count.of(text)), span)?;
                T::text(parsed.count.of(text))
            }
        };
        Ok(T::record().with("count", count).with("of", T::list(members)))
    }

    /// PCGen takes the text before the first comma for the count, whatever it is, and does not mind what
    /// follows a closing bracket.
    fn irregular_combination<T: Tree>(&mut self, span: Span, complaint: Complaint) -> Read<T> {
        let text = span.of(self.text);
        let members = text.split_once(',').map_or(text, |(_, members)| members);
        let squares: String = members.chars().map(|c| if matches!(c, '(' | ')') { '_' } else { c }).collect();
        let is_taken = brackets::separators(&squares, b',').is_ok()
            && checks::no_stray_comma(members).is_none()
            && starts_in_any_case(members.trim_start_matches(['[', '!']), "PRE");
        if text.matches('[').count() != text.matches(']').count() {
            self.heed(
                brackets::separators(text, b',').err().map(|bracket| checks::unbalanced(text, bracket)),
                span,
            )?;
        }
        self.heed(
            Some(Complaint { rule: if is_taken { &SUSPECT_VALUE } else { &BAD_VALUE }, ..complaint }),
            span,
        )?;
        Ok(T::record().with("unparsed", T::text(text)))
    }
}

fn describe_integer(lowest: i32, highest: i32) -> String {
    match (lowest, highest) {
        (i32::MIN, i32::MAX) => "a whole number".to_owned(),
        (i32::MIN, _) => format!("a whole number of {highest} or less"),
        (_, i32::MAX) => format!("a whole number of {lowest} or more"),
        _ => format!("a whole number from {lowest} to {highest}"),
    }
}
