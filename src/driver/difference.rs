//! What changed in meaning between two conversions.

use std::collections::{BTreeMap, VecDeque};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use similar::{Algorithm, DiffTag};

use super::{Conversion, Run};
use crate::format::model::{Entity, Model};
use crate::source::{Source, paths};

const FILE_KIND: &str = "file";
/// For the new line with a removed line's label. It keeps the time linear.
const MAX_LINES_SEARCHED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Fate {
    Added,
    Removed,
    Changed,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Difference {
    pub change: Fate,
    pub format: &'static str,
    /// `file` for what a file holds beside its entities.
    pub kind: &'static str,
    pub name: String,
    /// In the new version, unless it was removed.
    pub file: String,
    pub line: u32,
    pub fields: Vec<FieldChange>,
}

/// One line of an entity's description, in the format's own notation.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct FieldChange {
    pub old: Option<String>,
    pub new: Option<String>,
}

/// An entity or a file in one of the two versions.
struct Side<'a> {
    model: &'a dyn Model,
    subject: Subject<'a>,
    source: &'a Source,
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    Entity(&'a Entity),
    /// What the checked file at this position holds beside its entities.
    File(usize),
}

impl Side<'_> {
    fn lines(&self) -> Vec<String> {
        match self.subject {
            Subject::Entity(entity) => self.model.comparable(entity.symbol),
            Subject::File(file) => self.model.comparable_outline(file),
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    format: &'static str,
    kind: &'static str,
    name: String,
    /// Which of those that share the rest it is.
    index: usize,
}

#[derive(Default)]
struct Pair<'a> {
    old: Option<Side<'a>>,
    new: Option<Side<'a>>,
}

fn sides(run: &Run) -> Vec<(Key, Side<'_>)> {
    let (mut all, root) = (Vec::new(), run.common_folder());
    for part in &run.parts {
        let model = &*part.model;
        let mut counts: foldhash::HashMap<(&str, String), usize> = foldhash::HashMap::default();
        let mut add = |kind, name: String, subject, source| {
            let count = counts.entry((kind, name.clone())).or_default();
            all.push((
                Key { format: part.format.name(), kind, name, index: *count },
                Side { model, subject, source },
            ));
            *count += 1;
        };
        for entity in part.entities() {
            let kind = model.links()[entity.symbol].kind;
            add(kind, model.identity(entity.symbol), Subject::Entity(entity), &entity.source);
        }
        for (file, source) in model.checked().iter().enumerate() {
            let is_left_out = matches!(model.outline_json(file), Ok(None));
            if !is_left_out {
                add(FILE_KIND, paths::relative(root, &source.path), Subject::File(file), source);
            }
        }
    }
    all
}

/// What a line is about: the text before its value.
pub(crate) fn label(line: &str) -> &str {
    line.split_inclusive([':', '=']).next().filter(|label| label.len() < line.len()).unwrap_or_default()
}

fn field_changes(old: &[String], new: &[String]) -> Vec<FieldChange> {
    let mut changes = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        let (tag, removed, added) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        let mut added: VecDeque<&String> = new.get(added).unwrap_or_default().iter().collect();
        for line in old.get(removed).unwrap_or_default() {
            let position =
                added.iter().take(MAX_LINES_SEARCHED).position(|other| label(other) == label(line));
            let partner = position.and_then(|position| added.remove(position));
            changes.push(FieldChange { old: Some(line.clone()), new: partner.cloned() });
        }
        changes.extend(added.into_iter().map(|line| FieldChange { old: None, new: Some(line.clone()) }));
    }
    changes
}

/// In order of format, kind and name. Layout, comments and the place of an entity do not count.
pub(crate) fn compare(old: &Conversion, new: &Conversion) -> Vec<Difference> {
    let mut pairs: BTreeMap<Key, Pair> = BTreeMap::new();
    for (key, side) in sides(&old.run) {
        pairs.entry(key).or_default().old = Some(side);
    }
    for (key, side) in sides(&new.run) {
        pairs.entry(key).or_default().new = Some(side);
    }
    pair_renamed_file(&mut pairs);
    pairs.into_par_iter().filter_map(|(key, pair)| difference(key, pair)).collect()
}

fn difference(Key { format, kind, name, .. }: Key, Pair { old, new }: Pair) -> Option<Difference> {
    let change = match (&old, &new) {
        (Some(_), Some(_)) => Fate::Changed,
        (Some(_), None) => Fate::Removed,
        (None, _) => Fate::Added,
    };
    let [before, after] = [&old, &new].map(|side| side.as_ref().map(Side::lines).unwrap_or_default());
    let (fields, side) = (field_changes(&before, &after), new.or(old)?);
    let (is_entity, line) = match side.subject {
        Subject::Entity(entity) => (true, entity.line),
        Subject::File(_) => (false, 1),
    };
    if fields.is_empty() && (change == Fate::Changed || !is_entity) {
        return None;
    }
    Some(Difference { change, format, kind, name, file: side.source.name.clone(), line, fields })
}

/// Two versions of one genre or campaign often lie side by side under different names.
fn pair_renamed_file(pairs: &mut BTreeMap<Key, Pair>) {
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for (key, pair) in pairs.iter().filter(|(key, _)| key.kind == FILE_KIND) {
        if pair.new.is_none() {
            removed.push(key.clone());
        } else if pair.old.is_none() {
            added.push(key.clone());
        }
    }
    if let ([old], [new]) = (&removed[..], &added[..])
        && old.format == new.format
    {
        let side = pairs.remove(old).and_then(|pair| pair.old);
        pairs.entry(new.clone()).or_default().old = side;
    }
}
