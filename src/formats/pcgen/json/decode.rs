//! From JSON to typed values. A value's tag says what it is, so serde cannot do this alone.

use serde::Deserialize;
use serde_json::Value as Json;

use super::trees::{AbilitySelection, SelectionJson, TitledRange};
use crate::diagnostic::Quoted;
use crate::formats::pcgen::ir::choice::{Chooser, Options};
use crate::formats::pcgen::ir::eqmod::EqmodReference;
use crate::formats::pcgen::ir::kind::{Context, FileKind};
use crate::formats::pcgen::ir::record::{Record, TypedField};
use crate::formats::pcgen::ir::tags::choose::{ChoiceKind, Offer};
use crate::formats::pcgen::ir::tags::shape::{Member, Shape, Subtag};
use crate::formats::pcgen::ir::tags::{self, Tag};
use crate::formats::pcgen::ir::value::Value;
use crate::formats::pcgen::lower::tag_in;
use crate::formats::pcgen::print::{Outline, alternative};
use crate::formats::pcgen::syntax::brackets;
use crate::ir::{Decimal, Text};

/// A field as it is read, before its line is known.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a field with a `tag` and a `value`")]
pub(super) enum JsonField {
    Tagged { tag: Text, value: Json },
    Unparsed { unparsed: Text },
    Text { text: Text },
}

impl Record<JsonField> {
    pub(super) fn decode(self, kind: FileKind) -> Result<Record, String> {
        let first_tag = match self.fields.first() {
            Some(JsonField::Tagged { tag: text, .. } | JsonField::Unparsed { unparsed: text }) => {
                text.split(':').next()
            }
            _ => None,
        };
        let context = self.opening.context(kind, first_tag.unwrap_or_default());
        let mut fields = Vec::with_capacity(self.fields.len());
        for field in self.fields {
            fields.push(match field {
                JsonField::Unparsed { unparsed } => TypedField::Unparsed { unparsed },
                JsonField::Text { text } => TypedField::Text { text },
                JsonField::Tagged { tag, value } => {
                    decode_field(&tag, tag_in(&tag, context, self.opening.is_first_level()), value, context)?
                }
            });
        }
        Ok(Record { opening: self.opening, fields })
    }
}

/// Refuses JSON of which the typed field would lose anything.
fn decode_field(name: &str, tag: Option<&Tag>, value: Json, context: Context) -> Result<TypedField, String> {
    let whole = Json::from_iter([("tag", Json::from(name)), ("value", value)]);
    let field = match decode_tagged(tag, &whole, context) {
        Some(Value::Prerequisite(prerequisite)) => Some(TypedField::Prerequisite(prerequisite)),
        Some(value) => Some(TypedField::Tagged { tag: name.into(), value }),
        None => None,
    };
    match field {
        Some(field) if serde_json::to_value(&field).is_ok_and(|json| is_same(&json, &whole)) => Ok(field),
        _ if tag.is_none() => Err(format!(
            "the format cannot hold it: {} is not a tag of {}",
            Quoted(name),
            context.description()
        )),
        _ => Err(format!(
            "the format cannot hold it: this is not a value of {}; see `lorec schema`",
            Quoted(name)
        )),
    }
}

/// `field` has a `tag` and a `value`. The result is that value, or else the whole prerequisite.
fn decode_tagged(tag: Option<&Tag>, field: &Json, context: Context) -> Option<Value> {
    match tag {
        Some(tag) if tag.id.is_prerequisite() => decode(&Shape::Prerequisite, field, context),
        Some(tag) => decode(&tag.shape, field.get("value")?, context),
        None => decode(&Shape::MaybeEmpty, field.get("value")?, context),
    }
}

fn typed<'j, T: Deserialize<'j>>(json: &'j Json) -> Option<T> {
    T::deserialize(json).ok()
}

fn decode(shape: &Shape, json: &Json, context: Context) -> Option<Value> {
    match json {
        Json::Null => return None,
        Json::String(text) => return Some(Value::plain(text)),
        Json::Number(number) => return Some(Value::Number(Decimal::nearest_float(number.as_f64()?))),
        Json::Bool(boolean) => return Some(Value::Boolean(*boolean)),
        Json::Array(_) | Json::Object(_) => {}
    }
    Some(match *shape.unwrapped() {
        Shape::Formula | Shape::Expression | Shape::ExpressionOrLiteral => Value::Formula(typed(json)?),
        Shape::Prerequisite => Value::Prerequisite(typed(json)?),
        Shape::Bonus => Value::Bonus(typed(json)?),
        Shape::BonusAmount => Value::BonusAmount(typed(json)?),
        Shape::Eqmods { .. } => Value::Eqmods(typed(json)?),
        Shape::Chooser(kinds) => Value::Chooser(Box::new(decode_chooser(kinds, json, context)?)),
        Shape::OneOf(alternatives) => decode(alternative(alternatives, json, false)?, json, context)?,
        Shape::List(_, item) => decode_list(json, |json| decode(item, json, context))?,
        Shape::Parts(_, members) => decode_members(members, json, context)?,
        Shape::Prefixed(_, key, inner)
        | Shape::PrefixedInAnyCase(_, key, inner)
        | Shape::Suffixed(_, key, inner) => {
            Value::Record(vec![(key, decode(inner, json.get(key)?, context)?)])
        }
        Shape::Subtags(table) => {
            let kind = json.get("kind")?.as_str()?;
            let value = decode(&Subtag::find(table, kind, context)?.shape, json.get("value")?, context)?;
            Value::Record(vec![("kind", Value::plain(kind)), ("value", value)])
        }
        Shape::Field(inner) => {
            let name = json.get("tag")?.as_str()?;
            match decode_tagged(tags::find(name, inner), json, inner)? {
                prerequisite @ Value::Prerequisite(_) => prerequisite,
                value => Value::Record(vec![("tag", Value::plain(name)), ("value", value)]),
            }
        }
        _ => return None,
    })
}

fn decode_list(json: &Json, decode_item: impl Fn(&Json) -> Option<Value>) -> Option<Value> {
    Some(Value::List(json.as_array()?.iter().map(decode_item).collect::<Option<_>>()?))
}

fn decode_members(members: &[Member], json: &Json, context: Context) -> Option<Value> {
    let mut record = Vec::new();
    for member in members {
        let Some(json) = json.get(member.key()) else { continue };
        let value = match member {
            Member::One(_, shape)
            | Member::Maybe(_, shape)
            | Member::Spare(_, shape)
            | Member::Rest(_, shape)
            | Member::MaybeRest(_, shape) => decode(shape, json, context),
            Member::Many(_, shape) | Member::Some(_, shape) => {
                decode_list(json, |item| decode(shape, item, context))
            }
            Member::Groups(_, group) => decode_list(json, |item| decode_members(group, item, context)),
            Member::Prerequisites => decode_list(json, |item| decode(&Shape::Prerequisite, item, context)),
        };
        record.push((member.key(), value?));
    }
    Some(Value::Record(record))
}

fn decode_chooser(kinds: &'static [ChoiceKind], json: &Json, context: Context) -> Option<Chooser> {
    if let Some(TitledRange { title, lowest, highest }) = typed(json) {
        return Some(Chooser {
            limit: None,
            kind: title,
            options: Options::TitledRange(lowest.min..=highest.max),
        });
    }
    let (limit, json) = match json.get("limit") {
        Some(limit) => (Some(typed(limit.get("choices")?)?), json.get("choice")?),
        None => (None, json),
    };
    let kind = json.get("kind")?.as_str()?;
    let objects = |of, value| {
        Some(Options::Objects { of, category: None, selection: typed::<SelectionJson>(value)?.into() })
    };
    let options = match (ChoiceKind::find(kinds, kind, context)?.offer, json.get("value")) {
        (_, None) | (Offer::Nothing, _) => Options::None,
        (Offer::Objects(of), Some(value)) => objects(Some(of), value)?,
        (Offer::Keys(of), Some(value)) => objects(of, value)?,
        (Offer::Listed(shape), Some(value)) => {
            Options::Listed { value: decode(&shape, value, context)?, range: None }
        }
        (Offer::Abilities, Some(value)) => {
            let AbilitySelection { category, abilities } = typed(value)?;
            Options::Objects {
                of: Some(FileKind::Ability),
                category: Some(category.into_owned()),
                selection: abilities.into(),
            }
        }
    };
    Some(Chooser { limit, kind: kind.into(), options })
}

impl Outline for Json {
    fn is_list(&self) -> bool {
        self.is_array()
    }

    fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }
}

/// A decoded field has no spans and no resolved names, so it equals the field that is read back from its
/// printed text if the two give the same JSON.
impl PartialEq for TypedField {
    fn eq(&self, other: &Self) -> bool {
        if let (Self::Unparsed { .. }, Self::Tagged { value, .. })
        | (Self::Tagged { value, .. }, Self::Unparsed { .. }) = (self, other)
        {
            return was_once_accepted(value);
        }
        if let (Self::Setting { tag, value, .. }, plain) | (plain, Self::Setting { tag, value, .. }) =
            (self, other)
        {
            return Self::Tagged { tag: tag.clone(), value: value.clone() } == *plain;
        }
        match (serde_json::to_value(self), serde_json::to_value(other)) {
            (Ok(own), Ok(other)) => is_same(&own, &other),
            _ => false,
        }
    }
}

/// Whether lorec 0.1.0 gave a tree to this value, which PCGen refuses. Its stored JSON must still rebuild.
fn was_once_accepted(value: &Value) -> bool {
    match value {
        Value::Bonus(bonus) => brackets::separators(&bonus.written_kind, b'|').is_err(),
        Value::Eqmods(eqmods) => eqmods.iter().any(|eqmod| match eqmod {
            EqmodReference::ExtraWeight { extra_weight, .. } => {
                extra_weight.replace(',', ".").parse::<f64>().is_err()
            }
            _ => false,
        }),
        Value::Record(members) => members.iter().any(|(_, member)| was_once_accepted(member)),
        _ => false,
    }
}

/// An edit may write `3.0` for `3`, or leave a list empty where reading leaves it out.
fn is_same(a: &Json, b: &Json) -> bool {
    let is_empty = |value: &Json| value.as_array().is_some_and(Vec::is_empty);
    match (a, b) {
        (Json::Number(a), Json::Number(b)) => a.as_f64() == b.as_f64(),
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Json::Object(a), Json::Object(b)) => {
            a.iter().all(|(key, value)| b.get(key).map_or(is_empty(value), |other| is_same(value, other)))
                && b.iter().all(|(key, value)| a.contains_key(key) || is_empty(value))
        }
        _ => a == b,
    }
}
