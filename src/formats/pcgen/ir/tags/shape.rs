//! The vocabulary in which the tables describe a tag's value. One reader and one printer interpret it.

use super::choose::ChoiceKind;
use super::prerequisites::Form;
use crate::diagnostic::{Rule, Words};
use crate::formats::pcgen::ir::kind::{Context, Contexts, FileKind};
use crate::formats::pcgen::ir::name::{Namespace, Role};
use crate::formats::pcgen::ir::release::Release;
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
    Name(Namespace, Role),
    /// Says whose the names after it are: a kind of object, or a category that nothing needs to declare.
    Scope(&'static Shape),
    /// A key of the kind that the scope or the category before it gave.
    ScopedKey,
    /// Text that may have a name somewhere in it, which the function finds.
    Holding(fn(&str) -> Option<(&str, Namespace)>, &'static Shape),
    Prefixed(&'static str, &'static str, &'static Shape),
    PrefixedInAnyCase(&'static str, &'static str, &'static Shape),
    Suffixed(&'static str, &'static str, &'static Shape),
    /// The first alternative that claims the text, else the last.
    OneOf(&'static [Shape]),
    /// Claims only text that passes the test.
    When(fn(&str) -> bool, &'static Shape),
    Checked(fn(&str) -> Option<Complaint>, &'static Shape),
    Deprecated(Deprecation, &'static Shape),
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
    /// What follows a prerequisite's colon.
    Test(Form),
    Bonus,
    /// A bonus from its amount on.
    BonusAmount,
    Chooser(&'static [ChoiceKind]),
    /// Equipment modifiers with their choices. Only an item's own list may have `_WEIGHTADD` and the like.
    Eqmods {
        is_on_item: bool,
    },
}

/// What takes the place of a deprecated form.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Deprecation {
    /// Only an author can rewrite it.
    Advice(Release, &'static str),
    /// What stood before the value, and what stands before the same value now.
    Renamed(&'static str, &'static str),
    /// What stood before the feats of an ADD, and the nature that they have as abilities.
    AddedFeats(&'static str, &'static str),
    /// `CHOOSE:LANGAUTO`.
    ChosenLanguages,
    /// `FEAT=key` among the options of a `CHOOSE`.
    FeatOption,
    /// `CLASS=` or `DOMAIN=` among the options of a `CHOOSE:SPELLS`.
    SpellListOption,
    /// A domain with its prerequisite in square brackets.
    BracketedTest,
    TrueOrFalse,
    FeatTest,
    LanguageTest,
}

impl Deprecation {
    /// The first that calls it deprecated.
    pub fn release(self) -> Release {
        match self {
            Self::Advice(release, _) => release,
            Self::LanguageTest | Self::SpellListOption => Release::V5_16,
            Self::TrueOrFalse => Release::V6_00,
            Self::BracketedTest => Release::V6_04,
            Self::Renamed(..)
            | Self::AddedFeats(..)
            | Self::ChosenLanguages
            | Self::FeatOption
            | Self::FeatTest => Release::V6_06,
        }
    }

    pub fn advice(self) -> String {
        match self {
            Self::Advice(_, advice) => advice.to_owned(),
            Self::ChosenLanguages => "use `CHOOSE:LANG|…` with `AUTO:LANG|%LIST`".to_owned(),
            Self::FeatOption => "use `ABILITY=FEAT[…]`".to_owned(),
            Self::SpellListOption => "use `CLASSLIST=` or `DOMAINLIST=`".to_owned(),
            Self::BracketedTest => {
                "write the prerequisite after a `|`, in a tag for that domain alone".to_owned()
            }
            Self::Renamed(_, new) => format!("use `{new}…`"),
            Self::AddedFeats(_, nature) => format!("use `ADD:ABILITY|FEAT|{nature}|…`"),
            Self::TrueOrFalse => "use `YES` or `NO`".to_owned(),
            Self::FeatTest => "use `PREABILITY` with `CATEGORY=FEAT` after the count".to_owned(),
            Self::LanguageTest => "use `PRELANG`; PCGen cannot test this spelling".to_owned(),
        }
    }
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

impl Member {
    pub fn key(&self) -> &'static str {
        match self {
            Self::One(key, _)
            | Self::Maybe(key, _)
            | Self::Spare(key, _)
            | Self::Many(key, _)
            | Self::Some(key, _)
            | Self::Groups(key, _)
            | Self::Rest(key, _)
            | Self::MaybeRest(key, _) => key,
            Self::Prerequisites => "prerequisites",
        }
    }

    pub fn is_required(&self) -> bool {
        matches!(self, Self::One(..) | Self::Some(..) | Self::Groups(..) | Self::Rest(..))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Subtag {
    pub name: &'static str,
    /// Only here, if it is not legal wherever its tag is.
    pub only: Option<Contexts>,
    pub shape: Shape,
}

pub(crate) const fn sub(name: &'static str, shape: Shape) -> Subtag {
    Subtag { name, only: None, shape }
}

impl Subtag {
    pub const fn only(self, contexts: Contexts) -> Self {
        Self { only: Some(contexts), ..self }
    }

    pub fn is_legal_in(&self, context: Context) -> bool {
        self.only.is_none_or(|only| only.contains(context))
    }

    pub fn find(table: &'static [Self], name: &str, context: Context) -> Option<&'static Self> {
        table.iter().find(|subtag| subtag.name.eq_ignore_ascii_case(name) && subtag.is_legal_in(context))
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
    /// An edit that keeps the meaning.
    pub fix: Option<(Span, String)>,
}

impl Complaint {
    pub fn new(rule: &'static Rule, span: Span, message: impl Into<Words>) -> Self {
        Self { rule, span, message: message.into(), help: None, fix: None }
    }

    pub fn with_help(self, help: impl Into<Words>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

pub(crate) const fn key(kind: FileKind) -> Shape {
    Shape::Name(Namespace::Object(kind), Role::Requires)
}

pub(crate) const fn mentioned(kind: FileKind) -> Shape {
    Shape::Name(Namespace::Object(kind), Role::Mentions)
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
    /// The shape inside one that only adds a condition, a check or a remark to it.
    pub fn unwrapped(&self) -> &Self {
        match self {
            Self::When(_, inner)
            | Self::Checked(_, inner)
            | Self::Deprecated(_, inner)
            | Self::Alone(inner)
            | Self::First(inner)
            | Self::Scope(inner)
            | Self::Holding(_, inner) => inner.unwrapped(),
            _ => self,
        }
    }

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
            | Self::First(shape)
            | Self::Scope(shape)
            | Self::Holding(_, shape) => shape.claims(text),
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
            | Self::First(shape)
            | Self::Scope(shape)
            | Self::Holding(_, shape) => shape.outline(),
            Self::ScopedKey => "key".to_owned(),
            Self::Refused(_) => "(refused)".to_owned(),
            Self::List(cut, item) => format!("{}{}…", item.outline(), char::from(cut.separator())),
            Self::Parts(cut, members) => outline_members(members, char::from(cut.separator())),
            Self::Subtags(_) | Self::Bonus | Self::Chooser(_) => "KIND|…".to_owned(),
            Self::Field(_) => "TAG:value".to_owned(),
            Self::Prerequisite => "PRE…".to_owned(),
            Self::Test(form) => form.outline(),
            Self::BonusAmount => "formula[|trailers]".to_owned(),
            Self::Eqmods { .. } => "equipment-modifier[|choices].…".to_owned(),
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
