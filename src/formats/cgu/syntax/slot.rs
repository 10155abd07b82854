//! One slot of a character file, from bytes and back.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Quoted;
use crate::formats::cgu::ir::character::{Character, MULTI_CLASS, Person};
use crate::formats::cgu::ir::ids::Sex;
use crate::formats::cgu::syntax::fields::{Content, LEVELS, Storage, fields, placed_fields};
use crate::formats::cgu::syntax::layout::Layout;
use crate::ir::{Bytes, Text};
use crate::source::Encoding;

/// By field, the bytes that its value does not give: what follows a text where that is not all blanks, and the
/// whole field where a value has several spellings and this is not the usual one.
pub(crate) type Padding = BTreeMap<Text, Bytes>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "record", rename_all = "snake_case")]
#[schemars(rename = "CguSlot")]
pub(crate) enum Slot {
    /// A slot that holds no character.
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
        for (offset, mut field) in placed_fields(&mut character, layout) {
            let bytes = &record[offset..offset + field.width()];
            field.content.read(bytes);
        }
        // The usual spelling of one field can depend on another, so this waits until all are read.
        for (offset, field) in placed_fields(&mut character, layout) {
            let bytes = &record[offset..offset + field.width()];
            if field.content.write(None).as_deref() != Ok(bytes) {
                let kept = if let Content::Text(..) = field.content { split_text(bytes).1 } else { bytes };
                padding.insert(field.name.into(), Bytes(kept.to_vec()));
            }
        }
        // Levels that have not been reached are left out, unless they hold something.
        let Character { person, career } = &mut character;
        for (position, list) in career.hit_points.iter_mut().enumerate() {
            // CGU can leave levels beside a class that is not there.
            let is_spare =
                layout == Layout::CGU && person.classes[position] == 0 && &*career.class_type != MULTI_CLASS;
            let level = if is_spare { 0 } else { person.levels[position] as usize };
            list.truncate(list.iter().rposition(|&points| points != 0).map_or(0, |last| last + 1).max(level));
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
    pub fn write(&self, mut layout: Layout) -> Result<Vec<u8>, String> {
        // lorec 0.1.0 did not know CGU's layout, and its JSON holds such records as partial ones.
        if layout == Layout::CGU && matches!(self, Self::Partial { .. }) {
            layout = Layout::unknown(layout.length(), false).unwrap_or(layout);
        }
        let bytes = match self {
            Self::Empty { bytes } => bytes.0.clone(),
            Self::Character { character, padding } => {
                check_family(character, layout)?;
                write_fields((**character).clone(), padding, layout)?
            }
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
        } else if self.person().is_some() && layout.is_empty_slot(&bytes)
            || self.person().is_none() && layout.has_name(&bytes)
        {
            Err("a character needs a name, and an empty slot has none".to_owned())
        } else {
            Ok(bytes)
        }
    }
}

/// The layouts give the same fields different meanings, so a character must be converted before it moves.
fn check_family(character: &Character, layout: Layout) -> Result<(), String> {
    const FIELDS: &str = "`armor_class`, `movement`, `current_hit_points` and `experience_percentages`";
    match (layout == Layout::CGU, character.career.play.is_some()) {
        (true, false) => Err(format!("a record of 300 bytes needs whole numbers for {FIELDS}")),
        (false, true) => Err(format!("a record of {} bytes has no place for {FIELDS}", layout.length())),
        _ => Ok(()),
    }
}

fn write_fields(mut character: Character, padding: &Padding, layout: Layout) -> Result<Vec<u8>, String> {
    let mut out = Vec::with_capacity(layout.length());
    for field in fields(&mut character, layout) {
        let bytes = field.content.write(padding.get(&field.name.into()));
        out.extend(bytes.map_err(|why| format!("`{}` {why}", field.name))?);
    }
    Ok(out)
}

impl Content<'_> {
    fn read(&mut self, bytes: &[u8]) {
        match self {
            Self::Text(text, _) => **text = decode(split_text(bytes).0),
            Self::Letter(text) => **text = decode(if bytes == [0] { &[] } else { bytes }),
            Self::Numbers(values, storage, _) => values.copy_from_slice(&read_numbers(bytes, *storage)),
            Self::Choices(values, _) => values.copy_from_slice(&read_numbers(bytes, Storage::Byte)),
            Self::Flags(values) => values.copy_from_slice(&read_flags(bytes)),
            Self::Sex(sex) => **sex = read_sex(bytes),
            Self::HitPoints(classes, _) => {
                for (list, bytes) in classes.iter_mut().zip(bytes.chunks(LEVELS)) {
                    *list = read_numbers(bytes, Storage::Byte);
                }
            }
        }
    }

    /// `kept` is the field's padding. Another spelling is used for as long as it gives the same value.
    fn write(&self, kept: Option<&Bytes>) -> Result<Vec<u8>, String> {
        let spelling = kept.map_or(&[][..], |kept| &kept.0);
        let text = |text: &str, width, padding| {
            padded(text, width, padding).map_err(|why| format!("cannot hold {}: {why}", Quoted(text)))
        };
        match self {
            Self::Text(value, width) => text(value, *width, kept),
            Self::Letter(value) if value.is_empty() => Ok(vec![0]),
            Self::Letter(value) => text(value, 1, None),
            Self::Numbers(values, storage, _) if read_numbers(spelling, *storage) == **values => {
                Ok(spelling.to_vec())
            }
            Self::Numbers(values, storage, _) => write_numbers(values, *storage),
            Self::Choices(values, _) => write_numbers(values, Storage::Byte),
            Self::Flags(values) if read_flags(spelling) == **values => Ok(spelling.to_vec()),
            Self::Flags(values) => write_flags(values),
            Self::Sex(sex) if spelling.len() == 1 && read_sex(spelling) == **sex => Ok(spelling.to_vec()),
            Self::Sex(sex) if Sex::from_number(**sex).is_none() => Err(format!("cannot hold {sex}")),
            Self::Sex(sex) => write_numbers(&[**sex], Storage::Byte),
            Self::HitPoints(classes, width) => write_hit_points(classes, *width),
        }
    }
}

/// A text's value, and what follows it.
fn split_text(bytes: &[u8]) -> (&[u8], &[u8]) {
    let before_nul = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    bytes.split_at(before_nul.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1))
}

fn decode(bytes: &[u8]) -> Text {
    Encoding::Cp437.decode(bytes).unwrap_or_default().as_str().into()
}

fn read_numbers(bytes: &[u8], storage: Storage) -> Vec<i32> {
    bytes.chunks(storage.width()).map(|bytes| storage.read(bytes)).collect()
}

fn write_numbers(values: &[i32], storage: Storage) -> Result<Vec<u8>, String> {
    let mut out = Vec::new();
    for &value in values {
        storage.write(value, &mut out).ok_or_else(|| format!("cannot hold {value}"))?;
    }
    Ok(out)
}

/// The positions that are set, from 1, padded with 0.
fn read_flags(bytes: &[u8]) -> Vec<i32> {
    let mut numbers: Vec<i32> =
        (1..).zip(bytes).filter(|(_, flag)| **flag != 0).map(|(number, _)| number).collect();
    numbers.resize(bytes.len(), 0);
    numbers
}

fn write_flags(numbers: &[i32]) -> Result<Vec<u8>, String> {
    let mut flags = vec![0; numbers.len()];
    for &number in numbers.iter().filter(|&&number| number != 0) {
        let flag = usize::try_from(number).ok().and_then(|number| flags.get_mut(number - 1));
        *flag.ok_or_else(|| format!("cannot hold {number}"))? = 1;
    }
    Ok(flags)
}

fn read_sex(bytes: &[u8]) -> i32 {
    if bytes == [1] { Sex::MALE } else { Sex::FEMALE }.number()
}

fn write_hit_points(classes: &[Vec<i32>; 3], width: usize) -> Result<Vec<u8>, String> {
    let mut out = Vec::new();
    for (position, list) in classes.iter().enumerate() {
        let room = LEVELS.min(width - position * LEVELS);
        if list.iter().skip(room).any(|&points| points != 0) {
            return Err(format!("has room for {room} levels of class {}", position + 1));
        }
        let mut row = list.clone();
        row.resize(room, 0);
        out.extend(write_numbers(&row, Storage::Byte)?);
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
