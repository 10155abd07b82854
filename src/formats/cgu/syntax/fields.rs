//! The fields of a character record, in order. Reading, writing, checking and editing all use this list.

use std::ops::RangeInclusive;
use std::slice::from_mut as one;

use crate::formats::cgu::ir::character::{Character, PlayState};
use crate::formats::cgu::ir::ids::SingleClass;
use crate::formats::cgu::ir::rows::SCORE;
use crate::formats::cgu::ir::tables::MAX_EXPERIENCE;
use crate::formats::cgu::syntax::layout::{Layout, Tail};
use crate::ir::Text;

pub(crate) const LEVELS: usize = 25;
pub(crate) const MAX_COINS: i32 = 999_999;
pub(crate) const MAX_HIT_POINTS: i32 = 99;
/// What the byte can hold.
pub(crate) const CURRENT_HIT_POINTS: RangeInclusive<i32> = -20..=235;

/// How a number is stored. The least significant byte is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Byte,
    /// One byte, with 128 added.
    Biased,
    /// One byte, with 20 added.
    Plus20,
    /// Like `Biased`, but 127 stands for no percentage and is read as 0. `none` is what 0 is written as.
    Percent {
        none: u8,
    },
    Signed16,
    Unsigned16,
    Signed32,
}

impl Storage {
    pub fn width(self) -> usize {
        match self {
            Self::Byte | Self::Biased | Self::Plus20 | Self::Percent { .. } => 1,
            Self::Signed16 | Self::Unsigned16 => 2,
            Self::Signed32 => 4,
        }
    }

    pub fn read(self, bytes: &[u8]) -> i32 {
        let raw = bytes.iter().rev().fold(0_u32, |value, &byte| value << 8 | u32::from(byte)) as i32;
        match self {
            Self::Percent { .. } if raw == 127 => 0,
            Self::Biased | Self::Percent { .. } => raw - 128,
            Self::Plus20 => raw - 20,
            Self::Signed16 => (raw as i16).into(),
            Self::Byte | Self::Unsigned16 | Self::Signed32 => raw,
        }
    }

    /// `None` if it does not fit.
    pub fn write(self, value: i32, out: &mut Vec<u8>) -> Option<()> {
        let raw = match self {
            Self::Percent { none } if value == 0 => none.into(),
            Self::Biased | Self::Percent { .. } => value.checked_add(128)?,
            Self::Plus20 => value.checked_add(20)?,
            Self::Byte | Self::Signed16 | Self::Unsigned16 | Self::Signed32 => value,
        };
        let bytes = &raw.to_le_bytes()[..self.width()];
        if self.read(bytes) != value {
            return None;
        }
        out.extend(bytes);
        Some(())
    }
}

pub(crate) enum Content<'c> {
    Text(&'c mut Text, usize),
    /// With the range that CGU's editor allows.
    Numbers(&'c mut [i32], Storage, RangeInclusive<i32>),
    /// Positions in one of the lists of `DATA.CGU`.
    Choices(&'c mut [i32], RangeInclusive<i32>),
    /// Positions in a list of five, stored as a flag for each position.
    Flags(&'c mut [i32]),
    /// 1 is male, and FRP shows any other byte as female.
    Sex(&'c mut i32),
    /// One character, or NUL for none.
    Letter(&'c mut Text),
    HitPoints(&'c mut [Vec<i32>; 3], usize),
}

pub(crate) struct Field<'c> {
    /// As in JSON.
    pub name: &'static str,
    pub content: Content<'c>,
}

impl Field<'_> {
    pub fn width(&self) -> usize {
        match &self.content {
            Content::Text(_, width) | Content::HitPoints(_, width) => *width,
            Content::Numbers(values, storage, _) => values.len() * storage.width(),
            Content::Choices(values, _) | Content::Flags(values) => values.len(),
            Content::Sex(_) | Content::Letter(_) => 1,
        }
    }
}

/// A layout with an unknown tail has only the person's fields.
pub(crate) fn fields(Character { person, career }: &mut Character, layout: Layout) -> Vec<Field<'_>> {
    use Content::{Choices, Flags, HitPoints, Letter, Numbers, Sex, Text};
    use Storage::{Biased, Byte, Percent, Plus20, Signed16, Signed32, Unsigned16};
    let is_cgu = layout == Layout::CGU;
    let percent = |value, none| Numbers(one(value), if is_cgu { Percent { none } } else { Byte }, 0..=100);
    // FRP shows a strength percentage of 128 as "( 0)", which is right only for a cavalier.
    let trains = SingleClass::from_number(person.classes[0]).is_some_and(SingleClass::trains_abilities);
    let modes = |values| if is_cgu { Flags(values) } else { Choices(values, 0..=5) };
    let mut all = vec![
        ("name", Text(&mut person.name, layout.name_width)),
        ("player", Text(&mut person.player, 20)),
        ("time", Text(&mut person.time, 8)),
        ("date", Text(&mut person.date, 10)),
        ("abilities", Numbers(&mut person.abilities, Biased, SCORE)),
        ("base_charisma", Numbers(one(&mut person.base_charisma), Biased, SCORE)),
        ("base_comeliness", Numbers(one(&mut person.base_comeliness), Biased, SCORE)),
        ("strength_percent", percent(&mut person.strength_percent, if trains { 128 } else { 127 })),
        ("dexterity_percent", percent(&mut person.dexterity_percent, 128)),
        ("constitution_percent", percent(&mut person.constitution_percent, 128)),
        ("classes", Choices(&mut person.classes, 0..=26)),
        ("race", Choices(one(&mut person.race), 1..=7)),
        ("levels", Numbers(&mut person.levels, Byte, 0..=25)),
        ("alignment", Choices(one(&mut person.alignment), 1..=9)),
        ("sex", if is_cgu { Sex(&mut person.sex) } else { Choices(one(&mut person.sex), 1..=2) }),
        ("age", Numbers(one(&mut person.age), Signed16, 0..=32_767)),
        ("true_age", Numbers(one(&mut person.true_age), Signed16, 0..=32_767)),
        ("lifespan", Numbers(one(&mut person.lifespan), Signed16, 0..=32_767)),
        ("height_feet", Numbers(one(&mut person.height_feet), Byte, 1..=9)),
        ("height_inches", Numbers(one(&mut person.height_inches), Byte, 0..=11)),
        ("weight", Numbers(one(&mut person.weight), Signed16, 1..=999)),
        ("skill", Choices(one(&mut person.skill), 1..=22)),
        ("attack_modes", modes(&mut person.attack_modes[..])),
        ("defence_modes", modes(&mut person.defence_modes[..])),
        ("psionic_strength", Numbers(one(&mut person.psionic_strength), Signed16, 0..=500)),
        ("major_disciplines", Choices(&mut person.major_disciplines, 0..=18)),
        ("minor_disciplines", Choices(&mut person.minor_disciplines, 0..=22)),
    ];
    if is_cgu {
        let PlayState { experience_percentages, current_hit_points, armor_class, movement, spare } =
            career.play.get_or_insert_default();
        all.extend([
            ("hit_points", HitPoints(&mut career.hit_points, 3 * LEVELS)),
            ("coins", Numbers(&mut career.coins, Signed32, 0..=MAX_COINS)),
            ("status", Choices(one(&mut career.status), 1..=6)),
            ("spellbook", Letter(&mut career.spellbook)),
            ("type", Text(&mut career.class_type, 1)),
            ("experience", Numbers(&mut career.experience, Signed32, 0..=MAX_EXPERIENCE)),
            ("unused", Numbers(one(&mut career.unused), Signed32, i32::MIN..=i32::MAX)),
            ("experience_percentages", Numbers(experience_percentages, Signed32, 0..=200)),
            ("current_hit_points", Numbers(one(current_hit_points), Plus20, CURRENT_HIT_POINTS)),
            ("new_experience", Numbers(one(&mut career.new_experience), Signed32, 0..=MAX_EXPERIENCE)),
            ("encumbrance", Numbers(one(&mut career.encumbrance), Signed16, 0..=32_767)),
            ("armor_class", Numbers(one(armor_class), Biased, -99..=99)),
            ("movement", Numbers(one(movement), Byte, 0..=99)),
            ("frp", Numbers(one(&mut career.frp), Byte, 0..=255)),
            ("god", Text(&mut career.god, 20)),
            ("home", Text(&mut career.home, 20)),
            ("spare", Text(spare, 15)),
        ]);
    } else if let Tail::Manual { hit_points, new_experience } = layout.tail {
        let most_new = if new_experience == Byte { 255 } else { MAX_EXPERIENCE };
        all.extend([
            ("hit_points", HitPoints(&mut career.hit_points, hit_points)),
            ("coins", Numbers(&mut career.coins, Signed32, 0..=MAX_COINS)),
            ("status", Choices(one(&mut career.status), 1..=6)),
            ("spellbook", Text(&mut career.spellbook, 1)),
            ("type", Text(&mut career.class_type, 1)),
            ("experience", Numbers(&mut career.experience, Signed32, 0..=MAX_EXPERIENCE)),
            ("unused", Numbers(one(&mut career.unused), Byte, 0..=255)),
            ("new_experience", Numbers(one(&mut career.new_experience), new_experience, 0..=most_new)),
            ("encumbrance", Numbers(one(&mut career.encumbrance), Unsigned16, 0..=32_767)),
            ("frp", Numbers(one(&mut career.frp), Byte, 0..=255)),
            ("god", Text(&mut career.god, 20)),
            ("home", Text(&mut career.home, 20)),
        ]);
    }
    all.into_iter().map(|(name, content)| Field { name, content }).collect()
}

/// Each field with its offset in the record.
pub(crate) fn placed_fields(
    character: &mut Character,
    layout: Layout,
) -> impl Iterator<Item = (usize, Field<'_>)> {
    fields(character, layout).into_iter().scan(0, |offset, field| {
        let start = *offset;
        *offset += field.width();
        Some((start, field))
    })
}
