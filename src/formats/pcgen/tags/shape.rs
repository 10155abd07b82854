//! The vocabulary in which the tables describe a tag's value. One reader and one printer interpret it.

use super::super::kind::{Context, Contexts, FileKind, Role, Target};
use crate::diagnostic::{Rule, Words};
use crate::source::Span;

/// A `&'static str` after a shape's text is the key that its value gets in JSON.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    /// Anything but nothing.
    Text,
    MaybeEmpty,
    Integer(i32, i32),
    /// At least this much.
    Number(f64),
    Boolean,
    Formula,
    /// In the MODIFY language.
    Expression,
    /// That, or a literal of a format that only the variable's declaration tells.
    ExpressionOrLiteral,
    Words(&'static [&'static str]),
    WordsInAnyCase(&'static [&'static str]),
    Name(Target, Role),
    Prefixed(&'static str, &'static str, &'static Shape),
    PrefixedInAnyCase(&'static str, &'static str, &'static Shape),
    Suffixed(&'static str, &'static str, &'static Shape),
    /// The first alternative that claims the text, else the last.
    OneOf(&'static [Shape]),
    /// Claims only text that passes the test.
    When(fn(&str) -> bool, &'static Shape),
    Checked(fn(&str) -> Option<Complaint>, &'static Shape),
    /// With what to write instead.
    Deprecated(&'static str, &'static Shape),
    /// Always an error, for this reason.
    Refused(&'static str),
    /// An item that may not share its list with other additions.
    Alone(&'static Shape),
    /// An item that may only open its list.
    First(&'static Shape),
    List(Cut, &'static Shape),
    Parts(Cut, &'static [Member]),
    /// `KIND|rest`, where the kind picks the shape of the rest.
    Subtags(&'static [Subtag]),
    /// A whole `TAG:value`, as it would be read there.
    Field(Context),
    Prerequisite,
    /// The body of a PREMULT.
    Combination,
}

/// How text is cut into parts. PCGen has several ways, and they disagree about stray separators.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cut {
    /// A separator at either end, or a doubled one, is an error.
    Strict(u8),
    /// Empty parts are dropped.
    Loose(u8),
    /// Empty parts are kept.
    Plain(u8),
    /// As `Plain`, but not inside brackets, which must nest.
    Balanced(u8),
    /// In two, at the last separator.
    Last(u8),
}

impl Cut {
    pub fn separator(self) -> u8 {
        let (Self::Strict(byte)
        | Self::Loose(byte)
        | Self::Plain(byte)
        | Self::Balanced(byte)
        | Self::Last(byte)) = self;
        byte
    }
}

/// Takes some of the parts, under a key in JSON.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Member {
    One(&'static str, Shape),
    /// If the shape claims the next part.
    Maybe(&'static str, Shape),
    /// If there are more parts than the members after it need.
    Spare(&'static str, Shape),
    /// As many as the shape claims, stopping at trailing prerequisites.
    Many(&'static str, Shape),
    /// The same, but at least one.
    Some(&'static str, Shape),
    /// One or more runs of these members.
    Groups(&'static str, &'static [Member]),
    /// All the remaining text, separators and all.
    Rest(&'static str, Shape),
    MaybeRest(&'static str, Shape),
    Prerequisites,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Subtag {
    /// One that ends in `=` takes an argument before the `|`.
    pub name: &'static str,
    /// Only here, if it is not legal wherever its tag is.
    pub only: Option<Contexts>,
    /// `None` if nothing may follow the name.
    pub shape: Option<Shape>,
    pub may_stand_alone: bool,
}

pub(crate) const fn sub(name: &'static str, shape: Shape) -> Subtag {
    Subtag { name, only: None, shape: Some(shape), may_stand_alone: false }
}

impl Subtag {
    pub const fn optional(self) -> Self {
        Self { may_stand_alone: true, ..self }
    }

    pub const fn only(self, contexts: Contexts) -> Self {
        Self { only: Some(contexts), ..self }
    }

    pub fn find(table: &'static [Self], written: &str, context: Context) -> Option<&'static Self> {
        let name = written.split_inclusive('=').next().unwrap_or(written);
        table.iter().find(|subtag| {
            subtag.name.eq_ignore_ascii_case(name) && subtag.only.is_none_or(|only| only.contains(context))
        })
    }
}

/// A fault in a value. If its rule's severity is error, PCGen drops the field.
#[derive(Debug)]
pub(crate) struct Complaint {
    pub rule: &'static Rule,
    /// Within the text that was checked.
    pub span: Span,
    pub message: Words,
    pub help: Option<Words>,
}

impl Complaint {
    pub fn new(rule: &'static Rule, span: Span, message: impl Into<Words>) -> Self {
        Self { rule, span, message: message.into(), help: None }
    }

    pub fn with_help(self, help: impl Into<Words>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

pub(crate) const fn key(kind: FileKind) -> Shape {
    Shape::Name(Target::Object(kind), Role::Requires)
}

pub(crate) const fn tested(kind: FileKind) -> Shape {
    Shape::Name(Target::Object(kind), Role::Tests)
}

pub(crate) const fn at_least(lowest: i32) -> Shape {
    Shape::Integer(lowest, i32::MAX)
}

pub(crate) const INTEGER: Shape = at_least(i32::MIN);
pub(crate) const NUMBER: Shape = Shape::Number(f64::MIN);
pub(crate) const BARS: Cut = Cut::Strict(b'|');
pub(crate) const COMMAS: Cut = Cut::Strict(b',');
pub(crate) const DOTS: Cut = Cut::Strict(b'.');
pub(crate) const BALANCED_BARS: Cut = Cut::Balanced(b'|');
pub(crate) const BALANCED_COMMAS: Cut = Cut::Balanced(b',');
pub(crate) const EQUALS: Cut = Cut::Plain(b'=');

/// It starts with `PRE` or `!PRE` and has a colon, which is all that PCGen asks before parsing it as one.
pub(crate) fn looks_like_prerequisite(text: &str) -> bool {
    text.strip_prefix('!').unwrap_or(text).starts_with("PRE") && text.contains(':')
}

pub(crate) fn starts_in_any_case(text: &str, prefix: &str) -> bool {
    text.as_bytes().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

impl Shape {
    /// Whether `text` is meant as this shape, as opposed to another alternative. It may still be wrong.
    pub fn claims(&self, text: &str) -> bool {
        match self {
            Self::Words(words) => words.contains(&text),
            Self::WordsInAnyCase(words) => words.iter().any(|word| word.eq_ignore_ascii_case(text)),
            Self::Integer(..) => text.parse::<i32>().is_ok(),
            Self::Prefixed(prefix, ..) => text.starts_with(prefix),
            Self::PrefixedInAnyCase(prefix, ..) => starts_in_any_case(text, prefix),
            Self::Suffixed(suffix, ..) => text.ends_with(suffix),
            Self::When(test, _) => test(text),
            Self::Prerequisite => looks_like_prerequisite(text),
            Self::OneOf(alternatives) => alternatives.iter().any(|shape| shape.claims(text)),
            Self::Checked(_, shape)
            | Self::Deprecated(_, shape)
            | Self::Alone(shape)
            | Self::First(shape) => shape.claims(text),
            _ => true,
        }
    }

    /// The syntax in brief, for messages and the tag reference.
    pub fn outline(&self) -> String {
        match self {
            Self::Text | Self::MaybeEmpty => "text".to_owned(),
            Self::Integer(..) => "integer".to_owned(),
            Self::Number(_) => "number".to_owned(),
            Self::Boolean => "{YES NO}".to_owned(),
            Self::Formula | Self::Expression | Self::ExpressionOrLiteral => "formula".to_owned(),
            Self::Words([word]) | Self::WordsInAnyCase([word]) => (*word).to_owned(),
            Self::Words(words) | Self::WordsInAnyCase(words) => format!("{{{}}}", words.join(" ")),
            Self::Name(target, _) => target.noun().replace(' ', "-"),
            Self::Prefixed(prefix, _, shape) | Self::PrefixedInAnyCase(prefix, _, shape) => {
                format!("{prefix}{}", shape.outline())
            }
            Self::Suffixed(suffix, _, shape) => format!("{}{suffix}", shape.outline()),
            Self::OneOf(alternatives) => alternatives.last().map(Self::outline).unwrap_or_default(),
            Self::When(_, shape)
            | Self::Checked(_, shape)
            | Self::Deprecated(_, shape)
            | Self::Alone(shape)
            | Self::First(shape) => shape.outline(),
            Self::Refused(_) => "(refused)".to_owned(),
            Self::List(cut, item) => format!("{}{}…", item.outline(), char::from(cut.separator())),
            Self::Parts(cut, members) => outline_members(members, char::from(cut.separator())),
            Self::Subtags(_) => "KIND|…".to_owned(),
            Self::Field(_) => "TAG:value".to_owned(),
            Self::Prerequisite => "PRE…".to_owned(),
            Self::Combination => "count,[PRE…],[PRE…]".to_owned(),
        }
    }
}

pub(crate) fn outline_members(members: &[Member], separator: char) -> String {
    let mut text = String::new();
    for member in members {
        let before = if text.is_empty() || text.ends_with(&format!("{separator}]")) {
            String::new()
        } else {
            separator.to_string()
        };
        let named = |label: &str, shape: &Shape| match shape {
            Shape::Text
            | Shape::MaybeEmpty
            | Shape::Integer(..)
            | Shape::Formula
            | Shape::Checked(_, Shape::Text | Shape::Formula) => label.replace('_', "-"),
            _ => shape.outline(),
        };
        text += &match member {
            Member::One(label, shape) | Member::Rest(label, shape) => {
                format!("{before}{}", named(label, shape))
            }
            Member::Spare(label, shape) | Member::Maybe(label, shape) if text.is_empty() => {
                format!("[{}{separator}]", named(label, shape))
            }
            Member::Spare(label, shape) | Member::Maybe(label, shape) | Member::MaybeRest(label, shape) => {
                format!("[{before}{}]", named(label, shape))
            }
            Member::Many(label, _) => format!("[{before}{label}]"),
            Member::Some(label, shape) => format!("{before}{}{separator}…", named(label, shape)),
            Member::Groups(_, members) => {
                format!("{before}{}{separator}…", outline_members(members, separator))
            }
            Member::Prerequisites => format!("[{before}PRE…]"),
        };
    }
    text
}
