//! Reads a value by its shape, noting the names in it and whatever is wrong with it.

use super::tree::Tree;
use crate::diagnostic::{Quoted, Severity, Words, one_of, suggest};
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::name::{Name, Namespace, Role, Use};
use crate::formats::pcgen::ir::tags::shape::{Complaint, Deprecation, Shape, Subtag};
use crate::formats::pcgen::ir::tags::{self, Tag, checks};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::lower::modernise;
use crate::formats::pcgen::rules::values::{BAD_VALUE, UNKNOWN_TAG};
use crate::formats::pcgen::syntax::formula::Language;
use crate::ir::Decimal;
use crate::source::Span;

/// Real prerequisites nest four deep.
const MAX_NESTED_FIELDS: usize = 16;
const MAX_CHOICES_LISTED: usize = 12;

pub(crate) type Read<T> = Result<T, Box<Complaint>>;

/// Spans are those of the whole file.
pub(crate) struct Reader<'a> {
    pub text: &'a str,
    pub uses: Vec<Use>,
    pub warnings: Vec<Complaint>,
    /// Whether the last field has anything of the EQVAR proposal in it.
    pub has_eqvars: bool,
    pub(super) context: Context,
    /// The last category or kind of object that the value named.
    pub(super) within: Span,
    /// What a [`Shape::ScopedKey`] stands for. `None` for a kind that lorec does not know by key.
    scoped_kind: Option<FileKind>,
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

pub(super) fn refuse_missing<T>(whole: Span, part: &str, outline: &str) -> Read<T> {
    refuse(whole, format!("the part `{part}` is missing; expected `{outline}`"))
}

/// Without its first `length` bytes.
pub(super) fn after(span: Span, length: usize) -> Span {
    Span::new(span.start + length as u32, span.end)
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            uses: Vec::new(),
            warnings: Vec::new(),
            has_eqvars: false,
            context: Context::Unchecked,
            within: Span::default(),
            scoped_kind: None,
            siblings: (0, 1),
            is_in_prerequisite: false,
            is_in_bonus: false,
            depth: 0,
        }
    }

    /// The value of a field. If it is refused, nothing that was noted on the way is kept.
    pub fn field<T: Tree>(&mut self, tag: &Tag, context: Context, name: Span, value: Span) -> Read<T> {
        if value.is_empty() && !matches!(tag.shape, Shape::MaybeEmpty) {
            return refuse(value, "the value is empty");
        }
        let (uses, warnings) = (self.uses.len(), self.warnings.len());
        self.context = context;
        self.within = Span::default();
        self.depth = 0;
        self.has_eqvars = false;
        self.is_in_prerequisite = false;
        self.is_in_bonus = false;
        let read = self.tag_value(tag, name, value);
        if read.is_err() {
            self.uses.truncate(uses);
            self.warnings.truncate(warnings);
        }
        read
    }

    fn tag_value<T: Tree>(&mut self, tag: &Tag, name: Span, value: Span) -> Read<T> {
        if !tag.id.is_prerequisite() {
            let first_use = self.uses.len();
            let tree = self.read(&tag.shape, value)?;
            self.note_labels(tag.id, value, first_use);
            return Ok(tree);
        }
        let prerequisite = self.prerequisite_named(name, value)?;
        Ok(T::leaf(|| Value::Prerequisite(Box::new(prerequisite))))
    }

    pub(super) fn read<T: Tree>(&mut self, shape: &Shape, span: Span) -> Read<T> {
        let text = span.of(self.text);
        match *shape {
            Shape::Text if text.is_empty() => refuse(span, "a part is empty"),
            Shape::Text | Shape::MaybeEmpty => Ok(T::text(span, self.text)),
            Shape::Integer(lowest, highest) => {
                let integer = self.integer_between(span, lowest, highest)?;
                Ok(T::leaf(|| Value::Number(integer.into())))
            }
            Shape::Number(lowest) => match Decimal::parse(text).filter(|value| value.value() >= lowest) {
                Some(value) => Ok(T::leaf(|| Value::Number(value))),
                None if lowest == f64::MIN_POSITIVE => self.expected("a number above 0", span),
                None if lowest >= 0.0 => self.expected(&format!("a number of {lowest} or more"), span),
                None => self.expected("a number", span),
            },
            Shape::Boolean => {
                match ["YES", "Y", "NO", "N"].iter().position(|word| word.eq_ignore_ascii_case(text)) {
                    Some(index) => Ok(T::leaf(|| Value::Boolean(index < 2))),
                    None => self.expected("`YES` or `NO`", span),
                }
            }
            Shape::Formula | Shape::Expression => {
                let language = if matches!(shape, Shape::Formula) { Language::Old } else { Language::Modify };
                let formula = self.formula(span, language)?;
                Ok(T::leaf(|| Value::Formula(Box::new(formula))))
            }
            Shape::ExpressionOrLiteral => {
                let value = self.expression_or_literal(span)?;
                Ok(T::leaf(|| value))
            }
            Shape::Words(_) | Shape::WordsInAnyCase(_) if shape.claims(text) => Ok(T::text(span, self.text)),
            Shape::Words(words) | Shape::WordsInAnyCase(words) => {
                self.expected(&one_of(words.iter().copied()), span)
            }
            Shape::Name(namespace, role) => {
                self.check_name(span, namespace, role)?;
                Ok(T::text(span, self.text))
            }
            Shape::Scope(inner) => {
                self.within = span;
                self.scoped_kind =
                    FileKind::ALL.iter().copied().find(|kind| kind.scope_word().eq_ignore_ascii_case(text));
                self.read(inner, span)
            }
            Shape::ScopedKey => {
                self.apply(checks::key_spelling(text), span)?;
                if let Some(kind) = self.scoped_kind {
                    self.note(span, Namespace::Object(kind), Role::Requires);
                }
                Ok(T::text(span, self.text))
            }
            Shape::Holding(find, inner) => {
                self.note_inside(span, find(text), Role::Mentions);
                self.read(inner, span)
            }
            Shape::Prefixed(prefix, key, inner) | Shape::PrefixedInAnyCase(prefix, key, inner)
                if shape.claims(text) =>
            {
                Ok(T::record().with(key, self.read(inner, after(span, prefix.len()))?))
            }
            Shape::Suffixed(suffix, key, inner) if shape.claims(text) => {
                let before = Span::new(span.start, span.end - suffix.len() as u32);
                Ok(T::record().with(key, self.read(inner, before)?))
            }
            Shape::Prefixed(..) | Shape::PrefixedInAnyCase(..) | Shape::Suffixed(..) => {
                self.expected(&Quoted(&shape.outline()).to_string(), span)
            }
            Shape::OneOf(alternatives) => self.one_of(alternatives, span),
            Shape::When(_, inner) => self.read(inner, span),
            Shape::Checked(check, inner) => {
                self.apply(check(text), span)?;
                self.read(inner, span)
            }
            Shape::Deprecated(deprecation, inner) => {
                self.deprecate(deprecation, span);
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
            Shape::Field(context) => self.nested_field(span, context),
            Shape::Prerequisite | Shape::Test(_) => {
                let prerequisite = self.prerequisite(span)?;
                Ok(T::leaf(|| Value::Prerequisite(Box::new(prerequisite))))
            }
            Shape::Bonus => {
                let bonus = self.bonus(span)?;
                Ok(T::leaf(|| Value::Bonus(Box::new(bonus))))
            }
            Shape::BonusAmount => {
                let amount = self.bonus_amount(span)?;
                Ok(T::leaf(|| Value::BonusAmount(Box::new(amount))))
            }
            Shape::Chooser(kinds) => {
                let chooser = self.chooser(kinds, span)?;
                Ok(T::leaf(|| Value::Chooser(Box::new(chooser))))
            }
            Shape::Eqmods { is_on_item } => {
                let eqmods = self.eqmods(span, is_on_item)?;
                Ok(T::leaf(|| Value::Eqmods(eqmods)))
            }
        }
    }

    pub(super) fn expected<T>(&self, what: &str, span: Span) -> Read<T> {
        refuse(span, format!("expected {what}, found {}", found(span.of(self.text))))
    }

    pub(super) fn integer(&self, span: Span) -> Read<i32> {
        self.integer_between(span, i32::MIN, i32::MAX)
    }

    fn integer_between(&self, span: Span, lowest: i32, highest: i32) -> Read<i32> {
        match span.of(self.text).parse() {
            Ok(value) if (lowest..=highest).contains(&value) => Ok(value),
            _ => self.expected(&describe_integer(lowest, highest), span),
        }
    }

    /// Any text but none.
    pub(super) fn word(&self, span: Span) -> Read<Name> {
        if span.is_empty() { refuse(span, "a part is empty") } else { Ok(Name::new(span, self.text)) }
    }

    /// Applies the verdict of a check on the text at `span`: an error refuses the value, and a warning is kept.
    pub(super) fn apply(&mut self, verdict: Option<Complaint>, span: Span) -> Read<()> {
        let Some(mut complaint) = verdict else { return Ok(()) };
        complaint.span = complaint.span.shifted(span.start);
        if complaint.rule.severity == Severity::Error {
            return Err(Box::new(complaint));
        }
        self.warnings.push(complaint);
        Ok(())
    }

    pub(super) fn deprecate(&mut self, deprecation: Deprecation, value: Span) {
        self.warnings.push(modernise::deprecated(deprecation, self.text, value));
    }

    fn one_of<T: Tree>(&mut self, alternatives: &[Shape], span: Span) -> Read<T> {
        let text = span.of(self.text);
        if let Some(claimant) = alternatives.iter().find(|shape| shape.claims(text)) {
            return self.read(claimant, span);
        }
        let mut forms = Vec::new();
        for shape in alternatives {
            match shape {
                Shape::When(..) | Shape::Deprecated(..) => {}
                Shape::Integer(lowest, highest) => forms.push(describe_integer(*lowest, *highest)),
                Shape::Words(words) | Shape::WordsInAnyCase(words) | Shape::Scope(Shape::Words(words)) => {
                    forms.push(one_of(words.iter().copied()))
                }
                _ => forms.push(Quoted(&shape.outline()).to_string()),
            }
        }
        self.expected(&forms.join(" or "), span)
    }

    pub(super) fn name(&mut self, span: Span, namespace: Namespace, role: Role) -> Read<Name> {
        self.check_name(span, namespace, role)?;
        Ok(Name::new(span, self.text))
    }

    fn check_name(&mut self, span: Span, namespace: Namespace, role: Role) -> Read<()> {
        let text = span.of(self.text);
        let verdict = match (role, namespace) {
            _ if text.is_empty() => return refuse(span, format!("the {} is missing", namespace.noun())),
            (Role::Requires, Namespace::Type(_)) => checks::one_type(text),
            (Role::Requires, Namespace::Wield | Namespace::DeclaredVariable) => checks::no_separator(text),
            (Role::Requires, _) | (Role::Declares, Namespace::Object(_)) => checks::key_spelling(text),
            _ => None,
        };
        self.apply(verdict, span)?;
        self.note(span, namespace, role);
        if namespace == Namespace::Category {
            self.within = span;
            self.scoped_kind = Some(FileKind::Ability);
        }
        Ok(())
    }

    pub(super) fn note(&mut self, span: Span, namespace: Namespace, role: Role) {
        self.has_eqvars |= namespace == Namespace::EquipmentVariable;
        self.uses.push(Use { span, within: self.within, namespace, role });
    }

    /// Notes a name that was found inside the text at `span`. No category before it applies to it.
    pub(super) fn note_inside(&mut self, span: Span, found: checks::Found, role: Role) {
        if let Some((name, namespace)) = found {
            let span = checks::place_of(name, span.of(self.text)).shifted(span.start);
            self.uses.push(Use { span, within: Span::default(), namespace, role });
        }
    }

    /// What stands before the first `|`, and what follows it if there is one.
    pub(super) fn split_at_bar(&self, span: Span) -> (Span, Option<Span>) {
        match span.of(self.text).bytes().position(|byte| byte == b'|') {
            Some(bar) => (Span::new(span.start, span.start + bar as u32), Some(after(span, bar + 1))),
            None => (span, None),
        }
    }

    fn subtag<T: Tree>(&mut self, table: &'static [Subtag], span: Span) -> Read<T> {
        let (kind, rest) = self.split_at_bar(span);
        let Some(subtag) = Subtag::find(table, kind.of(self.text), self.context) else {
            let legal = table.iter().filter(|subtag| subtag.is_legal_in(self.context));
            return self.refuse_kind(kind, legal.map(|subtag| subtag.name).collect());
        };
        let Some(rest) = rest.filter(|rest| !rest.is_empty()) else {
            return self.refuse_bare_kind(kind, span, &subtag.shape.outline());
        };
        Ok(T::record().with("kind", T::text(kind, self.text)).with("value", self.read(&subtag.shape, rest)?))
    }

    pub(super) fn refuse_kind<T>(&self, kind: Span, mut legal: Vec<&str>) -> Read<T> {
        let written = kind.of(self.text);
        legal.sort_unstable();
        legal.dedup();
        let advice = match suggest::closest(written, legal.iter().copied()) {
            Some(near) => format!("; did you mean `{near}`?"),
            None if legal.len() <= MAX_CHOICES_LISTED => format!("; expected {}", one_of(legal)),
            None => String::new(),
        };
        refuse(kind, format!("{} is not one of its kinds{advice}", found(written)))
    }

    pub(super) fn refuse_bare_kind<T>(&self, kind: Span, whole: Span, outline: &str) -> Read<T> {
        let message =
            format!("expected {} after {}", Quoted(&format!("|{outline}")), Quoted(kind.of(self.text)));
        refuse(Span::at(whole.end), message)
    }

    /// The tag and the value of a `TAG:value` inside another value. `what` is "tag" or "prerequisite".
    pub(super) fn split_at_colon(&self, span: Span, what: &str) -> Read<(Span, Span)> {
        match span.of(self.text).bytes().position(|byte| byte == b':') {
            Some(colon) => Ok((Span::new(span.start, span.start + colon as u32), after(span, colon + 1))),
            None => self.expected(&format!("a {what} with its colon"), span),
        }
    }

    pub(super) fn refuse_tag<T>(&self, name: Span, what: &str, context: Context) -> Read<T> {
        let written = name.of(self.text);
        let mut message = format!("unknown {what} {}", Quoted(written));
        if let Some(near) = suggest::closest(written, tags::names_in(context)) {
            message += &format!("; did you mean `{near}`?");
        }
        Err(Box::new(Complaint::new(&UNKNOWN_TAG, name, message)))
    }

    /// Reads a field inside the one that is being read.
    pub(super) fn deeper<T>(&mut self, span: Span, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth == MAX_NESTED_FIELDS {
            return refuse(span, format!("tags are nested deeper than the limit of {MAX_NESTED_FIELDS}"));
        }
        self.depth += 1;
        let value = read(self)?;
        self.depth -= 1;
        Ok(value)
    }

    fn nested_field<T: Tree>(&mut self, span: Span, context: Context) -> Read<T> {
        let (name, value) = self.split_at_colon(span, "tag")?;
        let Some(tag) = tags::find(name.of(self.text), context) else {
            return self.refuse_tag(name, "tag", context);
        };
        let outer = std::mem::replace(&mut self.context, context);
        let value = self.deeper(span, |reader| reader.tag_value(tag, name, value))?;
        self.context = outer;
        // A prerequisite holds its own tag.
        if tag.id.is_prerequisite() {
            return Ok(value);
        }
        Ok(T::record().with("tag", T::text(name, self.text)).with("value", value))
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
