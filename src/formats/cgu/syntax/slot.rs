//! One slot of a character file, from bytes and back.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Quoted;
use crate::formats::cgu::ir::character::{Character, Person};
use crate::formats::cgu::syntax::fields::{Content, LEVELS, Storage, fields, placed_fields};
use crate::formats::cgu::syntax::layout::Layout;
use crate::ir::{Bytes, Text};
use crate::source::Encoding;

/// What follows a text field's value, by field, where that is not all blanks.
pub(crate) type Padding = BTreeMap<Text, Bytes>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "record", rename_all = "snake_case")]
#[schemars(rename = "CguSlot")]
pub(crate) enum Slot {
    /// A slot without a name.
    Empty { bytes: Bytes },
    Character {
        #[serde(flatten)]
        character: Box<Character>,
        #[serde(default, skip_serializing_if = "Padding::is_empty")]
        padding: Padding,
    },
    /// A record of an unknown layout, read as far as all layouts agree.
    Partial {
        #[serde(flatten)]
        person: Box<Person>,
        #[serde(default, skip_serializing_if = "Padding::is_empty")]
        padding: Padding,
        rest: Bytes,
    },
}

impl Slot {
    pub fn blank(layout: Layout) -> Self {
        Self::Empty { bytes: Bytes(vec![0; layout.length()]) }
    }

    pub fn of(character: Character) -> Self {
        Self::Character { character: character.into(), padding: Padding::new() }
    }

    pub fn person(&self) -> Option<&Person> {
        match self {
            Self::Empty { .. } => None,
            Self::Character { character, .. } => Some(&character.person),
            Self::Partial { person, .. } => Some(person),
        }
    }

    /// `record` has the layout's length.
    pub fn read(record: &[u8], layout: Layout) -> Self {
        if layout.is_empty_slot(record) {
            return Self::Empty { bytes: Bytes(record.to_vec()) };
        }
        let (mut character, mut padding) = (Character::default(), Padding::new());
        for (offset, field) in placed_fields(&mut character, layout) {
            let bytes = &record[offset..offset + field.width()];
            let fill = |values: &mut [i32], storage: Storage| {
                for (value, bytes) in values.iter_mut().zip(bytes.chunks(storage.width())) {
                    *value = storage.read(bytes);
                }
            };
            match field.content {
                Content::Text(text, _) => {
                    let before_nul = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
                    let (value, rest) = bytes.split_at(
                        before_nul.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1),
                    );
                    *text = Encoding::Cp437.decode(value).unwrap_or_default().as_str().into();
                    if rest.iter().any(|&byte| byte != b' ') {
                        padding.insert(field.name.into(), Bytes(rest.to_vec()));
                    }
                }
                Content::Numbers(values, storage, _) => fill(values, storage),
                Content::Choices(values, _) => fill(values, Storage::Byte),
                Content::HitPoints(classes, _) => {
                    for (list, bytes) in classes.iter_mut().zip(bytes.chunks(LEVELS)) {
                        list.extend(bytes.iter().copied().map(i32::from));
                    }
                }
            }
        }
        // Levels that have not been reached are left out, unless they hold something.
        for (list, &level) in character.career.hit_points.iter_mut().zip(&character.person.levels) {
            list.truncate(
                list.iter().rposition(|&points| points != 0).map_or(0, |last| last + 1).max(level as usize),
            );
        }
        if layout.is_known() {
            return Self::Character { character: character.into(), padding };
        }
        Self::Partial {
            person: character.person.into(),
            padding,
            rest: Bytes(record[layout.person_length()..].to_vec()),
        }
    }

    /// Refuses whatever would not be read back as it is.
    pub fn write(&self, layout: Layout) -> Result<Vec<u8>, String> {
        let bytes = match self {
            Self::Empty { bytes } => bytes.0.clone(),
            Self::Character { character, padding } => write_fields((**character).clone(), padding, layout)?,
            Self::Partial { person, padding, rest } => {
                let character = Character { person: (**person).clone(), ..Character::default() };
                [write_fields(character, padding, layout)?, rest.0.clone()].concat()
            }
        };
        if bytes.len() != layout.length() {
            Err(format!(
                "the record has {} bytes, and the file's records have {}",
                bytes.len(),
                layout.length()
            ))
        } else if layout.is_empty_slot(&bytes) != self.person().is_none() {
            Err("a character needs a name, and an empty slot has none".to_owned())
        } else {
            Ok(bytes)
        }
    }
}

fn write_fields(mut character: Character, padding: &Padding, layout: Layout) -> Result<Vec<u8>, String> {
    let mut out = Vec::with_capacity(layout.length());
    for field in fields(&mut character, layout) {
        let name = field.name;
        let mut write = |values: &[i32], storage: Storage| {
            for &value in values {
                storage.write(value, &mut out).ok_or_else(|| format!("`{name}` cannot hold {value}"))?;
            }
            Ok::<(), String>(())
        };
        match field.content {
            Content::Numbers(values, storage, _) => write(values, storage)?,
            Content::Choices(values, _) => write(values, Storage::Byte)?,
            Content::HitPoints(classes, width) => {
                for (position, list) in classes.iter_mut().enumerate() {
                    let room = LEVELS.min(width - position * LEVELS);
                    if list.iter().skip(room).any(|&points| points != 0) {
                        return Err(format!("`{name}` has room for {room} levels of class {}", position + 1));
                    }
                    list.resize(room, 0);
                    write(list, Storage::Byte)?;
                }
            }
            Content::Text(text, width) => out.extend(
                padded(text, width, padding.get(&name.into()))
                    .map_err(|why| format!("`{name}` cannot hold {}: {why}", Quoted(text)))?,
            ),
        }
    }
    Ok(out)
}

/// Whether a name, a player, a god or a home can be stored.
pub(crate) fn check_text(text: &str) -> Result<(), String> {
    padded(text, 20, None).map(drop).map_err(|why| format!("A record cannot hold that: {why}."))
}

fn padded(text: &str, width: usize, padding: Option<&Bytes>) -> Result<Vec<u8>, String> {
    let mut bytes = Encoding::Cp437
        .encode(text)
        .filter(|bytes| !bytes.contains(&0))
        .ok_or("code page 437 lacks one of its characters")?;
    let room = width.checked_sub(bytes.len()).ok_or_else(|| format!("the limit is {width} characters"))?;
    match padding.map(|padding| padding.0.as_slice()) {
        Some(kept) if kept.len() == room => bytes.extend(kept),
        Some([0, ..]) => bytes.resize(width, 0),
        _ => bytes.resize(width, b' '),
    }
    Ok(bytes)
}
