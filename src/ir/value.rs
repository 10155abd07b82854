use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use compact_str::CompactString;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, Serializer};

/// A name or free text. Most are short enough to need no allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, description = "")]
pub(crate) struct Text(#[schemars(with = "String")] CompactString);

impl Text {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(CompactString::new(text))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self)
    }
}

/// A finite number written in decimal. Up to 15 digits survive any round trip exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, description = "")]
pub(crate) struct Decimal(f64);

impl Decimal {
    /// Past this, whole numbers are no longer exact.
    const LIMIT: f64 = 1e15;

    /// `None` for text that is not a number, or is one beyond the limit.
    pub fn parse(text: &str) -> Option<Self> {
        // Nearly every number is a small whole one, which is much quicker to read.
        if let Ok(whole) = text.parse::<i32>() {
            return Some(whole.into());
        }
        let value: f64 = text.parse().ok()?;
        // Adding zero turns `-0` into `0`.
        (value.abs() < Self::LIMIT).then_some(Self(value + 0.0))
    }

    pub fn nearest(whole: i64) -> Self {
        Self(whole as f64)
    }

    pub fn nearest_float(value: f64) -> Self {
        Self(value)
    }

    pub fn value(self) -> f64 {
        self.0
    }

    pub fn negated(self) -> Self {
        Self(0.0 - self.0)
    }

    pub fn whole(self) -> Option<i32> {
        let whole = self.0 as i32;
        (f64::from(whole) == self.0).then_some(whole)
    }
}

impl From<i32> for Decimal {
    fn from(whole: i32) -> Self {
        Self(whole.into())
    }
}

impl From<u32> for Decimal {
    fn from(whole: u32) -> Self {
        Self(whole.into())
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0 + 0.0).fmt(formatter)
    }
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

/// A value, or the text that stood in its place and was reported as unreadable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a value of the wrong type or shape; see `lorec schema`")]
#[schemars(rename = "Parsed{T}")]
pub(crate) enum Parsed<T> {
    // First, because a `T` whose fields are all optional would match anything.
    Unparsed { unparsed: Text },
    Value(T),
}

impl<T> Parsed<T> {
    pub fn unparsed(text: &str) -> Self {
        Self::Unparsed { unparsed: text.into() }
    }

    pub fn value(&self) -> Option<&T> {
        match self {
            Self::Value(value) => Some(value),
            Self::Unparsed { .. } => None,
        }
    }

    pub fn value_mut(&mut self) -> Option<&mut T> {
        match self {
            Self::Value(value) => Some(value),
            Self::Unparsed { .. } => None,
        }
    }
}

/// Something worked out from what was written, such as a span or a resolved link. It takes no part in
/// equality, and `rebuild` does not read it.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(transparent)]
pub(crate) struct Derived<T>(pub T);

impl<T> Derived<Option<T>> {
    pub fn is_none(&self) -> bool {
        self.0.is_none()
    }
}

impl<T> PartialEq for Derived<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T: JsonSchema> JsonSchema for Derived<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}
