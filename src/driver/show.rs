//! One entity for a person: what it is, where it comes from, and what refers to it.

use serde_json::Value;

use super::Run;
use crate::diagnostic::suggest;
use crate::format::{ExportedEntity, Format};
use crate::ir::Fragment;

pub(crate) struct Shown {
    /// Such as "skill `Rowing`".
    pub title: String,
    pub description: Vec<String>,
    /// Each action with its place.
    pub history: Vec<(&'static str, String)>,
    /// Each title with its place.
    pub users: Vec<(String, String)>,
}

struct Parsed<'a> {
    format: &'static dyn Format,
    entity: &'a ExportedEntity,
    json: Value,
}

impl Parsed<'_> {
    fn text(&self, key: &str) -> Option<&str> {
        self.json.get(key)?.as_str()
    }

    fn key(&self) -> &str {
        self.text("key").or(self.text("name")).unwrap_or_default()
    }

    fn title(&self) -> String {
        let category = self.text("category").map(|category| format!(" ({category})")).unwrap_or_default();
        format!(
            "{} {}{category}",
            self.text("kind").unwrap_or_default(),
            self.text("name").unwrap_or_default()
        )
    }

    fn place(&self) -> String {
        format!("{}:{}", self.entity.source.name, self.entity.line)
    }
}

impl Run {
    /// Every entity with this name or key. If there is none, the nearest name that there is.
    pub(super) fn show(&self, name: &str) -> Result<Vec<Shown>, Option<String>> {
        let entities = self
            .outputs
            .iter()
            .flat_map(|(format, compiled)| compiled.entities.iter().map(move |entity| (*format, entity)));
        let all: Vec<Parsed> = entities
            .map(|(format, entity)| Parsed {
                format,
                entity,
                json: serde_json::from_str(entity.fields.as_str()).unwrap_or_default(),
            })
            .collect();
        let is_named = |parsed: &&Parsed| {
            parsed.key().eq_ignore_ascii_case(name)
                || parsed.text("name").is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        let shown: Vec<Shown> = all.iter().filter(is_named).map(|found| describe(found, &all)).collect();
        if shown.is_empty() {
            Err(suggest::closest(name, all.iter().map(Parsed::key)).map(str::to_owned))
        } else {
            Ok(shown)
        }
    }
}

fn describe(found: &Parsed, all: &[Parsed]) -> Shown {
    let description = Fragment::whole(found.entity.fields.as_str())
        .and_then(|json| found.format.describe(json))
        .unwrap_or_default();
    let steps =
        found.entity.history.iter().map(|step| (step.action, format!("{}:{}", step.source.name, step.line)));
    let history =
        if found.entity.history.is_empty() { vec![("define", found.place())] } else { steps.collect() };
    let refers = |other: &&Parsed| {
        let members = other.json.as_object().into_iter().flatten();
        let mut values = members.filter(|(key, _)| {
            !["name", "key", "kind", "category", "types", "genres"].contains(&key.as_str())
        });
        !std::ptr::eq(*other, found)
            && other.format.name() == found.format.name()
            && values.any(|(_, value)| mentions(value, found.key()))
    };
    Shown {
        title: found.title(),
        description,
        history,
        users: all.iter().filter(refers).map(|user| (user.title(), user.place())).collect(),
    }
}

/// Whether some value is the key, alone or with a choice in parentheses.
fn mentions(value: &Value, key: &str) -> bool {
    match value {
        Value::String(text) => text.split_at_checked(key.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(key) && (rest.is_empty() || rest.trim_start().starts_with('('))
        }),
        Value::Array(items) => items.iter().any(|item| mentions(item, key)),
        Value::Object(members) => {
            members.iter().any(|(name, member)| name != "tag" && name != "kind" && mentions(member, key))
        }
        _ => false,
    }
}
