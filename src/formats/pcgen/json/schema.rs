//! The JSON Schema of fields, by tag, from the tag table.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value as Json, json};

use super::trees::{AbilitySelection, BonusJson, SelectionJson, TitledRange};
use crate::formats::pcgen::ir::bonus::BonusAmount;
use crate::formats::pcgen::ir::eqmod::EqmodReference;
use crate::formats::pcgen::ir::formula::Expression;
use crate::formats::pcgen::ir::kind::Context;
use crate::formats::pcgen::ir::prerequisite::{
    Bound, Combination, Comparisons, EqvarList, EqvarOperands, FactTest, ItemList, Prerequisite, SkillTerm,
    Subject,
};
use crate::formats::pcgen::ir::record::TypedField;
use crate::formats::pcgen::ir::tags::choose::{ChoiceKind, Offer};
use crate::formats::pcgen::ir::tags::prerequisites::{Form, WithoutBounds};
use crate::formats::pcgen::ir::tags::shape::{Member, Shape};
use crate::formats::pcgen::ir::tags::{self, Tag, TagId};

impl JsonSchema for TypedField {
    fn schema_name() -> Cow<'static, str> {
        "PcgenField".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut fields: Vec<Json> = ids().map(|id| field(id, generator)).collect();
        fields.push(described(
            "A field that PCGen drops, and that was reported.",
            object([("unparsed", string())]),
        ));
        any_of(fields).try_into().unwrap_or_default()
    }
}

/// A field whose value is kept as text: in a game mode, an installer, or a file of unknown kind.
pub(super) struct UncheckedField;

impl JsonSchema for UncheckedField {
    fn schema_name() -> Cow<'static, str> {
        "PcgenUncheckedField".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let typed =
            json!({"description": "The value in parts, if it is sound. `rebuild` reads only `value`."});
        let mut tagged = object([("tag", string()), ("value", string()), ("typed", typed)]);
        if let Some(required) = tagged.get_mut("required") {
            *required = json!(["tag", "value"]);
        }
        any_of(vec![of::<TypedField>(generator), tagged, object([("text", string())])])
            .try_into()
            .unwrap_or_default()
    }
}

impl JsonSchema for Prerequisite {
    fn schema_name() -> Cow<'static, str> {
        "PcgenPrerequisite".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut all: Vec<Json> =
            ids().filter(|id| id.is_prerequisite()).map(|id| field(id, generator)).collect();
        let other_case =
            object([("tag", json!({"type": "string", "pattern": "[a-z]"})), ("value", json!({}))]);
        all.push(described("Inside another value, the tag may be in any letter case.", other_case));
        any_of(all).try_into().unwrap_or_default()
    }
}

/// Every tag that can have a value, in alphabetical order.
fn ids() -> impl Iterator<Item = TagId> {
    let plain = tags::spellings().iter().filter(|(name, id)| *name == id.name());
    plain
        .map(|&(_, id)| id)
        .filter(|&id| tags::data_rows(id).any(|tag| !matches!(tag.shape, Shape::Refused(_))))
}

/// A reference to a definition, which `define` makes the first time.
fn named(
    name: String,
    generator: &mut SchemaGenerator,
    define: impl FnOnce(&mut SchemaGenerator) -> Json,
) -> Json {
    let reference = json!({"$ref": format!("#/$defs/{name}")});
    if !generator.definitions().contains_key(&name) {
        // A tag can hold itself, so its name is taken first.
        generator.definitions_mut().insert(name.clone(), Json::Bool(true));
        let definition = define(generator);
        generator.definitions_mut().insert(name, definition);
    }
    reference
}

/// The tag with every value that it can have, on any kind of object.
fn field(id: TagId, generator: &mut SchemaGenerator) -> Json {
    named(format!("PcgenTag{}", id.name()), generator, |generator| {
        let rows: Vec<&Tag> = tags::data_rows(id).collect();
        let names: Vec<&str> =
            tags::spellings().iter().filter(|(_, own)| *own == id).map(|&(name, _)| name).collect();
        let values = rows.iter().filter_map(|tag| value(tag, generator)).collect();
        let meanings: Vec<&str> = rows.iter().map(|tag| tag.description).collect();
        described(
            &meanings.join(". Or: "),
            object([("tag", json!({"enum": names})), ("value", any_of(values))]),
        )
    })
}

fn value(tag: &Tag, generator: &mut SchemaGenerator) -> Option<Json> {
    let value = shape(&tag.shape, generator)?;
    if !tag.id.is_prerequisite() {
        return Some(value);
    }
    Some(any_of(vec![value.clone(), object([("unwaivable", value)])]))
}

/// `None` for a shape that no text has.
fn shape(own: &Shape, generator: &mut SchemaGenerator) -> Option<Json> {
    Some(match *own.unwrapped() {
        Shape::Words(words) => json!({"enum": words}),
        Shape::WordsInAnyCase(words) => in_any_case(words),
        Shape::Text | Shape::MaybeEmpty | Shape::Name(..) | Shape::ScopedKey => string(),
        Shape::Integer(lowest, highest) => integer(lowest, highest),
        Shape::Number(lowest) if lowest == f64::MIN => json!({"type": "number"}),
        Shape::Number(lowest) => json!({"type": "number", "minimum": lowest.floor()}),
        Shape::Boolean => json!({"type": "boolean"}),
        Shape::Formula | Shape::Expression => of::<Expression>(generator),
        Shape::ExpressionOrLiteral => any_of(vec![of::<Expression>(generator), string()]),
        Shape::Prefixed(_, key, inner)
        | Shape::PrefixedInAnyCase(_, key, inner)
        | Shape::Suffixed(_, key, inner) => object([(key, shape(inner, generator)?)]),
        Shape::OneOf(alternatives) => {
            any_of(alternatives.iter().filter_map(|inner| shape(inner, generator)).collect())
        }
        Shape::List(_, item) => array(shape(item, generator)?),
        Shape::Parts(_, members) => record(members, generator),
        Shape::Subtags(table) => {
            let mut kinds = Vec::new();
            for subtag in table {
                kinds.push(object([
                    ("kind", in_any_case(&[subtag.name])),
                    ("value", shape(&subtag.shape, generator)?),
                ]));
            }
            any_of(kinds)
        }
        Shape::Field(context) => nested_field(context, generator),
        Shape::Prerequisite => of::<Prerequisite>(generator),
        Shape::Test(form) => test(form, generator),
        Shape::Bonus => of::<BonusJson>(generator),
        Shape::BonusAmount => of::<BonusAmount>(generator),
        Shape::Chooser(kinds) => chooser(kinds, generator),
        Shape::Eqmods { .. } => array(of::<EqmodReference>(generator)),
        Shape::Refused(_)
        | Shape::When(..)
        | Shape::Checked(..)
        | Shape::Deprecated(..)
        | Shape::Alone(_)
        | Shape::First(_)
        | Shape::Scope(_)
        | Shape::Holding(..) => return None,
    })
}

fn nested_field(context: Context, generator: &mut SchemaGenerator) -> Json {
    named(format!("Pcgen{context:?}Field"), generator, |generator| {
        let legal = ids().filter(|&id| tags::row_in(id, context).is_some());
        any_of(legal.map(|id| field(id, generator)).collect())
    })
}

fn record(members: &[Member], generator: &mut SchemaGenerator) -> Json {
    let mut properties = serde_json::Map::new();
    for member in members {
        let value = match member {
            Member::One(_, inner)
            | Member::Maybe(_, inner)
            | Member::Spare(_, inner)
            | Member::Rest(_, inner)
            | Member::MaybeRest(_, inner) => shape(inner, generator),
            Member::Many(_, inner) | Member::Some(_, inner) => shape(inner, generator).map(array),
            Member::Groups(_, group) => Some(array(record(group, generator))),
            Member::Prerequisites => Some(array(of::<Prerequisite>(generator))),
        };
        if let Some(value) = value {
            properties.insert(member.key().to_owned(), value);
        }
    }
    let required: Vec<&str> = members.iter().filter(|member| member.is_required()).map(Member::key).collect();
    json!({"type": "object", "properties": properties, "required": required})
}

fn test(form: Form, generator: &mut SchemaGenerator) -> Json {
    let integer = || integer(i32::MIN, i32::MAX);
    match form {
        Form::List(..) | Form::ItemTraits | Form::Reductions => of::<ItemList>(generator),
        Form::Stats => any_of(vec![of::<ItemList>(generator), string()]),
        Form::Combination => any_of(vec![of::<Combination>(generator), object([("unparsed", string())])]),
        Form::Comparisons => of::<Comparisons>(generator),
        Form::Eqvar => any_of(vec![of::<EqvarList>(generator), of::<EqvarOperands>(generator)]),
        Form::Facts => of::<FactTest>(generator),
        Form::SkillTotal => array(of::<SkillTerm>(generator)),
        Form::Alignments | Form::Spellcasting => array(of::<Subject>(generator)),
        Form::Bounds(WithoutBounds::Read | WithoutBounds::Refused) => array(of::<Bound>(generator)),
        Form::Bounds(_) => any_of(vec![array(of::<Bound>(generator)), string()]),
        Form::Integer => integer(),
        Form::LenientInteger => any_of(vec![integer(), string()]),
        Form::Size | Form::Text | Form::Single | Form::Region | Form::Gender => string(),
    }
}

fn chooser(kinds: &[ChoiceKind], generator: &mut SchemaGenerator) -> Json {
    let mut choices = Vec::new();
    for kind in kinds {
        let name = ("kind", in_any_case(&[kind.name]));
        let options = match &kind.offer {
            Offer::Nothing => None,
            Offer::Objects(_) | Offer::Keys(_) => Some(of::<SelectionJson>(generator)),
            Offer::Abilities => Some(of::<AbilitySelection>(generator)),
            Offer::Listed(inner) => shape(inner, generator),
        };
        let mut choice = object([name].into_iter().chain(options.map(|options| ("value", options))));
        if kind.may_stand_alone
            && let Some(required) = choice.get_mut("required")
        {
            *required = json!(["kind"]);
        }
        choices.push(choice);
    }
    if kinds.len() == 1 {
        return any_of(choices);
    }
    let choice = named("PcgenChoice".to_owned(), generator, |_| any_of(choices));
    let limit = object([("choices", of::<Expression>(generator))]);
    any_of(vec![choice.clone(), object([("limit", limit), ("choice", choice)]), of::<TitledRange>(generator)])
}

fn of<T: JsonSchema>(generator: &mut SchemaGenerator) -> Json {
    generator.subschema_for::<T>().into()
}

fn string() -> Json {
    json!({"type": "string"})
}

fn integer(lowest: i32, highest: i32) -> Json {
    let mut members = vec![("type", json!("integer"))];
    if lowest > i32::MIN {
        members.push(("minimum", lowest.into()));
    }
    if highest < i32::MAX {
        members.push(("maximum", highest.into()));
    }
    members.into_iter().collect()
}

/// JSON Schema's patterns have no flag for letter case.
fn in_any_case(words: &[&str]) -> Json {
    let mut pattern = String::from("^(");
    for character in words.join("|").chars() {
        match character {
            '.' => pattern += "\\.",
            _ if character.is_ascii_alphabetic() => {
                pattern.extend(['[', character.to_ascii_uppercase(), character.to_ascii_lowercase(), ']']);
            }
            _ => pattern.push(character),
        }
    }
    let description = format!("`{}`, in any letter case.", words.join("` or `"));
    json!({"type": "string", "pattern": pattern + ")$", "description": description})
}

fn array(item: Json) -> Json {
    json!({"type": "array", "items": item})
}

/// All of its members are required.
fn object<'k>(members: impl IntoIterator<Item = (&'k str, Json)>) -> Json {
    let properties: serde_json::Map<_, _> =
        members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    let required: Vec<&String> = properties.keys().collect();
    json!({"type": "object", "properties": properties, "required": required})
}

fn any_of(alternatives: Vec<Json>) -> Json {
    let mut distinct = Vec::new();
    for alternative in alternatives {
        if !distinct.contains(&alternative) {
            distinct.push(alternative);
        }
    }
    match <[Json; 1]>::try_from(distinct) {
        Ok([only]) => only,
        Err(several) => json!({"anyOf": several}),
    }
}

fn described(description: &str, mut schema: Json) -> Json {
    if let Some(members) = schema.as_object_mut() {
        members.insert("description".to_owned(), description.into());
    }
    schema
}
