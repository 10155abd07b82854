//! What changed in meaning between two conversions.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use similar::{Algorithm, DiffTag};

use super::Conversion;
use crate::format::Format;
use crate::ir::{Fields, Fragment};
use crate::source::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Fate {
    Added,
    Removed,
    Changed,
}

#[derive(Debug, Serialize)]
pub(crate) struct Difference {
    pub change: Fate,
    pub format: &'static str,
    /// `file` for what a file holds beside its entities.
    pub kind: String,
    pub name: String,
    /// In the new version, unless it was removed.
    pub file: String,
    pub line: u32,
    pub fields: Vec<FieldChange>,
}

/// One line of an entity's description, in the format's own notation.
#[derive(Debug, Serialize)]
pub(crate) struct FieldChange {
    pub old: Option<String>,
    pub new: Option<String>,
}

struct Side<'a> {
    format: &'static dyn Format,
    fields: &'a Fields,
    file: &'a str,
    /// `None` for what a file holds beside its entities.
    line: Option<u32>,
}

/// The format, kind and name, and which of those that share them it is.
type Key = (&'static str, String, String, usize);

fn sides(conversion: &Conversion) -> BTreeMap<Key, Side<'_>> {
    let (mut all, root) = (BTreeMap::new(), conversion.run.common_folder());
    let mut namesakes: foldhash::HashMap<(&str, String, String), usize> = foldhash::HashMap::default();
    for (format, compiled) in &conversion.run.outputs {
        let mut add = |kind: String, name: String, side| {
            let index = *namesakes
                .entry((format.name(), kind.clone(), name.clone()))
                .and_modify(|index| *index += 1)
                .or_default();
            all.insert((format.name(), kind, name, index), side);
        };
        for entity in &compiled.entities {
            let json: Value =
                Fragment::whole(entity.fields.as_str()).and_then(Fragment::parse).unwrap_or_default();
            let side = Side {
                format: *format,
                fields: &entity.fields,
                file: &entity.source.name,
                line: Some(entity.line),
            };
            add(
                json.get("kind").and_then(Value::as_str).unwrap_or_default().to_owned(),
                format.identify(&json),
                side,
            );
        }
        for file in &compiled.files {
            let side = Side { format: *format, fields: &file.fields, file: &file.source.name, line: None };
            add("file".to_owned(), paths::relative(root, &file.source.path), side);
        }
    }
    all
}

impl Side<'_> {
    fn lines(&self) -> Vec<String> {
        let describe = |json| {
            if self.line.is_some() { self.format.comparable(json) } else { self.format.describe_source(json) }
        };
        Fragment::whole(self.fields.as_str()).and_then(describe).unwrap_or_default()
    }
}

/// What a line is about: the text before its value.
pub(crate) fn label(line: &str) -> &str {
    line.split_inclusive([':', '=']).next().filter(|label| label.len() < line.len()).unwrap_or_default()
}

fn field_changes(old: &[String], new: &[String]) -> Vec<FieldChange> {
    let mut changes = Vec::new();
    for (_, removed, added) in similar::capture_diff_slices(Algorithm::Myers, old, new)
        .iter()
        .map(|op| op.as_tag_tuple())
        .filter(|op| op.0 != DiffTag::Equal)
    {
        let mut added: std::collections::VecDeque<&String> =
            new.get(added).unwrap_or_default().iter().collect();
        for line in old.get(removed).unwrap_or_default() {
            let partner = added
                .iter()
                .take(64)
                .position(|other| label(other) == label(line))
                .and_then(|at| added.remove(at));
            changes.push(FieldChange { old: Some(line.clone()), new: partner.cloned() });
        }
        changes.extend(added.into_iter().map(|line| FieldChange { old: None, new: Some(line.clone()) }));
    }
    changes
}

/// In order of format, kind and name. Layout, comments and the place of an entity do not count.
pub(crate) fn compare(old: &Conversion, new: &Conversion) -> Vec<Difference> {
    let mut pairs: BTreeMap<Key, (Option<Side>, Option<Side>)> = BTreeMap::new();
    sides(old).into_iter().for_each(|(key, side)| pairs.entry(key).or_default().0 = Some(side));
    sides(new).into_iter().for_each(|(key, side)| pairs.entry(key).or_default().1 = Some(side));
    pair_renamed_file(&mut pairs);
    let difference = |((format, kind, name, _), (old, new)): (Key, (Option<Side>, Option<Side>))| {
        let change = match (&old, &new) {
            (Some(old), Some(new)) if old.fields.as_str() == new.fields.as_str() => return None,
            (Some(_), Some(_)) => Fate::Changed,
            (Some(_), None) => Fate::Removed,
            (None, _) => Fate::Added,
        };
        let [before, after] = [&old, &new].map(|side| side.as_ref().map(Side::lines).unwrap_or_default());
        let (fields, side) = (field_changes(&before, &after), new.or(old)?);
        let counts = !fields.is_empty() || (change != Fate::Changed && side.line.is_some());
        counts.then(|| Difference {
            change,
            format,
            kind,
            name,
            file: side.file.to_owned(),
            line: side.line.unwrap_or(1),
            fields,
        })
    };
    pairs.into_iter().filter_map(difference).collect()
}

/// Two versions of one genre or campaign often lie side by side under different names.
fn pair_renamed_file(pairs: &mut BTreeMap<Key, (Option<Side>, Option<Side>)>) {
    let lone = |is_old: bool| {
        let keys = pairs.iter().filter(|(key, (old, new))| {
            key.1 == "file" && old.is_some() == is_old && new.is_some() != is_old
        });
        <[Key; 1]>::try_from(Vec::from_iter(keys.map(|(key, _)| key.clone()))).ok()
    };
    if let (Some([old]), Some([new])) = (lone(true), lone(false))
        && old.0 == new.0
    {
        let side = pairs.remove(&old).and_then(|(side, _)| side);
        pairs.entry(new).or_default().0 = side;
    }
}
