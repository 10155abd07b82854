//! Gives each finding its campaign, and its cause unless its check has given one.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::campaigns::UNLISTED_FILE;
use super::duplicates::{CLASHING_KEY, DUPLICATE_KEY};
use super::values::UNKNOWN_TAG;
use crate::diagnostic::{Cause, Diagnostic, Findings};
use crate::formats::pcgen::ir::kind::FileKind;
use crate::formats::pcgen::ir::tags::checks::UNMEETABLE_COUNT;
use crate::formats::pcgen::ir::tags::{self, TagId};
use crate::formats::pcgen::ir::{Field, File, Line};
use crate::formats::pcgen::link::World;
use crate::formats::pcgen::lower::characters::DAMAGED_TEXT;
use crate::formats::pcgen::lower::modernise::DEPRECATED_SYNTAX;
use crate::formats::pcgen::lower::{BAD_LINE, REPEATED_TAG, TAB_LED_LINE};

/// Fewer findings that are only alike are separate mistakes, and each is shown.
pub(super) const FEWEST_OF_A_HABIT: usize = 5;
const FEWEST_WORDS_OF_A_SENTENCE: usize = 6;
/// Shorter marked text, such as `(` or `%1`, does not tell one mistake from another.
const FEWEST_TELLING_LETTERS: usize = 3;
/// A line or a field can have any number of findings, so each looks at only so much of it.
const MAX_BYTES_READ: usize = 1024;

pub(crate) fn assign(worlds: &[World], files: &[Arc<File>], findings: &mut Findings) {
    let campaigns = campaigns_by_file(worlds);
    let files: HashMap<&Path, &File> =
        files.iter().map(|file| (file.source.path.as_path(), &**file)).collect();
    let mut sentences: HashMap<&Path, usize> = HashMap::default();
    let mut habits: HashMap<Cause, usize> = HashMap::default();
    for found in findings.iter() {
        let Some(&file) = files.get(found.place.source.path.as_path()) else { continue };
        if [&BAD_LINE, &UNKNOWN_TAG, &TAB_LED_LINE].contains(&found.rule)
            && untagged_line(found).is_some_and(is_sentence)
        {
            *sentences.entry(&file.source.path).or_default() += 1;
        }
        if let Some(habit) = habit(found, file) {
            *habits.entry(habit).or_default() += 1;
        }
    }
    let is_many = |count: Option<&usize>| count.is_some_and(|&count| count >= FEWEST_OF_A_HABIT);
    for found in findings.iter_mut() {
        let Some(&file) = files.get(found.place.source.path.as_path()) else { continue };
        let path = file.source.path.as_path();
        found.campaign = campaigns.get(path).cloned();
        if found.cause.is_some() {
            continue;
        }
        let cause = if is_many(sentences.get(path)) && untagged_line(found).is_some() {
            Some(Cause::Prose(path.to_owned()))
        } else {
            habit(found, file).filter(|habit| is_many(habits.get(habit))).or_else(|| repeat(found, file))
        };
        found.cause = cause.map(Box::new);
    }
}

/// A file that several campaigns list belongs to the first that loads it.
fn campaigns_by_file<'w>(worlds: &'w [World]) -> HashMap<&'w Path, Arc<str>> {
    let mut campaigns = HashMap::default();
    for world in worlds {
        for campaign in &world.unit.parts {
            let key: Arc<str> = campaign.key.as_str().into();
            campaigns.insert(campaign.path(), Arc::clone(&key));
            for entry in &campaign.entries {
                if let Some(path) = &entry.path {
                    campaigns.entry(path.as_path()).or_insert_with(|| Arc::clone(&key));
                }
            }
        }
    }
    campaigns
}

fn beginning(text: &str) -> &str {
    (0..=MAX_BYTES_READ.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// The finding's line, if no tag stands on it.
fn untagged_line(found: &Diagnostic) -> Option<&str> {
    let source = &found.place.source;
    let line = beginning(source.line_around(found.place.span.start).of(&source.text));
    let is_tagged = |field: &str| {
        field.split_once(':').is_some_and(|(name, _)| tags::spelling(name.trim_start()).is_some())
    };
    if line.split('\t').any(is_tagged) { None } else { Some(line) }
}

fn is_sentence(line: &str) -> bool {
    line.split_whitespace().count() >= FEWEST_WORDS_OF_A_SENTENCE
}

/// The cause of findings that differ in their text, if there prove to be many of them.
fn habit(found: &Diagnostic, file: &File) -> Option<Cause> {
    let path = &file.source.path;
    let lacks_category = || {
        let line = file.lines.get(file.lines.partition_point(|line| line.span.end <= found.place.span.start));
        line.is_some_and(|line: &Line| {
            line.head.address().is_none() && file.value_of(line, TagId::CATEGORY).is_none()
        })
    };
    if *found.rule == DUPLICATE_KEY || *found.rule == CLASHING_KEY {
        let (other, _) = found.related.first()?;
        Some(Cause::Overlap(path.clone(), other.source.path.clone()))
    } else if *found.rule == BAD_LINE && file.kind == FileKind::Ability && lacks_category() {
        Some(Cause::File(path.clone()))
    } else if *found.rule == UNMEETABLE_COUNT {
        let (_, field) = file.field_at(found.place.span.start)?;
        Some(Cause::Habit(path.clone(), beginning(file.text(field.name())).to_owned()))
    } else {
        None
    }
}

/// The cause of findings that are one mistake, made again.
fn repeat(found: &Diagnostic, file: &File) -> Option<Cause> {
    // Text is damaged when its whole file is saved in the wrong encoding.
    if *found.rule == TAB_LED_LINE || *found.rule == DAMAGED_TEXT {
        return Some(Cause::File(file.source.path.clone()));
    }
    if *found.rule == UNLISTED_FILE {
        return Some(Cause::Folder(file.source.folder().to_owned()));
    }
    if file.kind == FileKind::Campaign && *found.rule != DEPRECATED_SYNTAX && *found.rule != UNKNOWN_TAG {
        // The same path means another file in each PCC.
        return None;
    }
    let (_, field) = file.field_at(found.place.span.start)?;
    let (tag, marked) = (beginning(file.text(field.name())), beginning(file.text(found.place.span)));
    let text = if *found.rule == DEPRECATED_SYNTAX {
        subtoken(file, field)
    } else if *found.rule == REPEATED_TAG {
        ""
    } else if marked == tag || marked.chars().filter(|c| c.is_alphabetic()).count() >= FEWEST_TELLING_LETTERS
    {
        marked
    } else {
        beginning(file.text(field.span))
    };
    Some(Cause::Form { tag: tag.to_owned(), text: text.to_owned() })
}

/// The `FEAT` of `ADD:FEAT|Dodge`, for the tags whose first word chooses among several forms.
fn subtoken<'f>(file: &'f File, field: &Field) -> &'f str {
    if ![TagId::ADD, TagId::AUTO, TagId::BONUS, TagId::CHOOSE].iter().any(|&tag| field.is(tag)) {
        return "";
    }
    file.text(field.value()).split(['|', '=']).next().unwrap_or_default()
}
