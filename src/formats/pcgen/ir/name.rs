//! Names in values, and what each can stand for.

use std::borrow::Cow;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use super::kind::FileKind;
use crate::ir::Text;
use crate::source::Span;

/// A name as it is written. Its span finds its [`Use`], and so what it resolved to. In JSON it is only text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Name {
    pub text: Text,
    #[serde(skip)]
    pub span: Span,
}

impl Name {
    pub fn new(span: Span, source: &str) -> Self {
        Self { text: span.of(source).into(), span }
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl JsonSchema for Name {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

/// One name in a file, as linking needs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub span: Span,
    /// The category of an ability, or the kind of object that has a fact, where the value names one before it.
    pub within: Span,
    pub namespace: Namespace,
    pub role: Role,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Namespace {
    Object(FileKind),
    /// A TYPE that objects of this kind have.
    Type(FileKind),
    Category,
    /// The spell list or skill list of a class or a subclass.
    ClassList,
    CompanionList,
    /// Equipment by its display name, as prerequisites match it.
    EquipmentName,
    Wield,
    /// One that DEFINE makes.
    Variable,
    /// One that `DEFINE:EQVAR` makes.
    EquipmentVariable,
    /// One that a VARIABLE file declares.
    DeclaredVariable,
    Fact,
    FactSet,
    /// A key that a FORWARDREF allows to be missing.
    Forward,
    Label(Label),
}

/// A kind of word that exists because some object has it, as a TYPE does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Label {
    BonusType,
    Descriptor,
    Movement,
    Pantheon,
    RaceSubtype,
    RaceType,
    Region,
    School,
    Sense,
    Subschool,
}

impl Label {
    pub fn noun(self) -> &'static str {
        match self {
            Self::BonusType => "bonus type",
            Self::Descriptor => "descriptor",
            Self::Movement => "movement",
            Self::Pantheon => "pantheon",
            Self::RaceSubtype => "race subtype",
            Self::RaceType => "race type",
            Self::Region => "region",
            Self::School => "school",
            Self::Sense => "sense",
            Self::Subschool => "subschool",
        }
    }
}

impl Namespace {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Object(kind) => kind.noun(),
            Self::Type(_) => "type",
            Self::Category => "ability category",
            Self::ClassList => "class",
            Self::CompanionList => "companion list",
            Self::EquipmentName => "equipment",
            Self::Wield => "wield category",
            Self::Variable | Self::DeclaredVariable => "variable",
            Self::EquipmentVariable => "equipment variable",
            Self::Fact => "fact",
            Self::FactSet => "fact set",
            Self::Forward => "forward reference",
            Self::Label(label) => label.noun(),
        }
    }

    /// As JSON and the tables spell it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Object(kind) => kind.word(),
            _ => self.noun(),
        }
    }
}

/// What a name does where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Declares,
    /// PCGen refuses to load if it is missing.
    Requires,
    /// PCGen never checks it.
    Mentions,
    /// In a prerequisite, which may name an optional book on purpose.
    Tests,
}
