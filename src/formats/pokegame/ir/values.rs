//! Values that are written as numbers.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A value that is written as a fixed count of numbers.
pub(crate) trait Numeric: Sized {
    const COUNT: usize;

    /// On failure, which of the numbers is wrong and what it should be.
    fn from_numbers(numbers: &[i32]) -> Result<Self, (usize, String)>;

    fn numbers(&self) -> Vec<i32>;
}

impl Numeric for i32 {
    const COUNT: usize = 1;

    fn from_numbers(numbers: &[i32]) -> Result<Self, (usize, String)> {
        Ok(numbers.first().copied().unwrap_or_default())
    }

    fn numbers(&self) -> Vec<i32> {
        vec![*self]
    }
}

/// An enum whose variants the files number in order, from `$first`.
macro_rules! numbered {
    ($name:ident as $schema:literal from $first:literal: $($variant:ident),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[derive(strum::VariantArray, strum::IntoStaticStr)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        #[schemars(rename = $schema)]
        pub(crate) enum $name {
            $($variant),+
        }

        impl Numeric for $name {
            const COUNT: usize = 1;

            fn from_numbers(numbers: &[i32]) -> Result<Self, (usize, String)> {
                let all = <Self as strum::VariantArray>::VARIANTS;
                let found = all.iter().find(|variant| variant.numbers() == numbers);
                found.copied().ok_or_else(|| (0, format!("from {} to {}", $first, $first + all.len() - 1)))
            }

            fn numbers(&self) -> Vec<i32> {
                vec![$first + *self as i32]
            }
        }
    };
}

numbered!(Direction as "PokegameDirection" from 1: Up, Right, Down, Left);
numbered!(Engine as "PokegameEngine" from 1: RedBlueYellow, Stadium, GoldSilver, Crystal, Stadium2);
numbered!(Terrain as "PokegameTerrain" from 0: Normal, Water, Grass, Waterfall, Ledge);
numbered!(Obstacle as "PokegameObstacle" from 0: None, Headbutt, Cut, RockSmash, Strength, Whirlpool);
numbered!(Sprite as "PokegameSprite" from 0: Invisible, Picture, Directions);
numbered!(Trigger as "PokegameTrigger" from 1: Talk, Approach, Walk);
numbered!(Moving as "PokegameMoving" from 0: Still, Turns, Wanders);
numbered!(EventType as "PokegameEventType" from 1: Message, Teleport, Trainer, Item, Gift, Script);

impl Direction {
    pub fn step(self, (x, y): (i32, i32)) -> (i32, i32) {
        match self {
            Self::Up => (x, y.saturating_sub(1)),
            Self::Right => (x.saturating_add(1), y),
            Self::Down => (x, y.saturating_add(1)),
            Self::Left => (x.saturating_sub(1), y),
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Right => Self::Left,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PokegameMonster")]
pub(crate) struct Monster {
    pub species: i32,
    pub level: i32,
}

impl Monster {
    /// Those of the games that the engine imitates.
    pub const SPECIES: RangeInclusive<i32> = 1..=251;

    pub fn pairs(numbers: &[i32]) -> Vec<Self> {
        numbers.as_chunks().0.iter().map(|&[species, level]| Self { species, level }).collect()
    }
}

/// Up to six, without the zeros that fill out the line.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PokegameTeam")]
pub(crate) struct Team(pub Vec<Monster>);

impl Numeric for Team {
    const COUNT: usize = 12;

    fn from_numbers(numbers: &[i32]) -> Result<Self, (usize, String)> {
        let mut team = Monster::pairs(numbers);
        while team.pop_if(|last| *last == Monster::default()).is_some() {}
        Ok(Self(team))
    }

    fn numbers(&self) -> Vec<i32> {
        let mut numbers: Vec<i32> =
            self.0.iter().flat_map(|monster| [monster.species, monster.level]).collect();
        numbers.resize(numbers.len().max(Self::COUNT), 0);
        numbers
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PokegameItem")]
pub(crate) struct GameItem {
    pub category: i32,
    pub number: i32,
}

impl Numeric for GameItem {
    const COUNT: usize = 2;

    fn from_numbers(numbers: &[i32]) -> Result<Self, (usize, String)> {
        let [category, number] = numbers.try_into().unwrap_or_default();
        Ok(Self { category, number })
    }

    fn numbers(&self) -> Vec<i32> {
        vec![self.category, self.number]
    }
}
