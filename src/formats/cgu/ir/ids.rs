//! Positions in CGU's fixed lists. Each type indexes the arrays of its own length, and cannot miss.

use std::ops::{Index, IndexMut};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident: $count:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u8);

        #[allow(dead_code, reason = "not every list needs every method")]
        impl $name {
            pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
                (0..$count).map(Self)
            }

            /// Files count from 1.
            pub fn from_number(number: i32) -> Option<Self> {
                (1..=$count).contains(&number).then(|| Self(number as u8 - 1))
            }

            pub fn number(self) -> i32 {
                i32::from(self.0) + 1
            }

            pub fn index(self) -> usize {
                self.0.into()
            }
        }

        impl<T> Index<$name> for [T; $count] {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.index()]
            }
        }

        impl<T> IndexMut<$name> for [T; $count] {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.index()]
            }
        }
    )*};
}

ids! {
    Ability: 7;
    /// A way of rolling abilities.
    Method: 5;
    RaceId: 7;
    /// A single class or a multi-class.
    ClassId: 26;
    /// One of the classes that have levels of their own.
    SingleClass: 13;
    AlignmentId: 9;
    Sex: 2;
    Level: 25;
    SkillId: 22;
    /// From young adult to venerable.
    AgeBracket: 5;
    MinorId: 22;
    MajorId: 18;
    /// A psionic attack or defence.
    ModeId: 5;
    CoinId: 5;
    StatusId: 6;
}

impl Ability {
    pub const STR: Self = Self(0);
    pub const INT: Self = Self(1);
    pub const WIS: Self = Self(2);
    pub const DEX: Self = Self(3);
    pub const CON: Self = Self(4);
    pub const CHA: Self = Self(5);
    pub const COM: Self = Self(6);

    pub fn short(self) -> &'static str {
        ["STR", "INT", "WIS", "DEX", "CON", "CHA", "COM"][self]
    }
}

impl RaceId {
    pub const HUMAN: Self = Self(0);

    /// What CGU ships in this position, whatever a file calls it.
    pub fn stock_name(self) -> &'static str {
        ["human", "half-elf", "elf", "halfling", "dwarf", "gnome", "half-orc"][self]
    }
}

impl SingleClass {
    pub const FIGHTER: Self = Self(0);
    pub const THIEF: Self = Self(9);
    pub const BARD: Self = Self(12);

    /// What CGU ships in this position, whatever a file calls it.
    pub fn stock_name(self) -> &'static str {
        #[rustfmt::skip]
        let names = [
            "fighter", "barbarian", "ranger", "cavalier", "paladin", "cleric", "druid", "magic-user",
            "illusionist", "thief", "assassin", "monk", "bard",
        ];
        names[self]
    }

    /// CGU ties the cavalier's training to these two positions.
    pub fn trains_abilities(self) -> bool {
        matches!(self.number(), 4 | 5)
    }
}

impl From<SingleClass> for ClassId {
    fn from(single: SingleClass) -> Self {
        Self(single.0)
    }
}

impl ClassId {
    pub fn single(self) -> Option<SingleClass> {
        SingleClass::from_number(self.number())
    }

    /// What CGU ships in this position, for a character file that has no tables beside it.
    pub fn stock_components(self) -> [i32; 3] {
        #[rustfmt::skip]
        let multi_classes = [
            [1, 8, 0], [1, 9, 0], [1, 10, 0], [1, 11, 0], [1, 6, 0], [1, 8, 10], [1, 8, 6],
            [6, 8, 0], [6, 10, 0], [6, 11, 0], [6, 3, 0], [8, 10, 0], [9, 10, 0],
        ];
        if self.single().is_some() { [self.number(), 0, 0] } else { multi_classes[self.index() - 13] }
    }
}

impl Sex {
    pub const MALE: Self = Self(0);
    pub const FEMALE: Self = Self(1);

    pub fn word(self) -> &'static str {
        ["male", "female"][self]
    }
}

impl Level {
    pub const FIRST: Self = Self(0);

    pub fn nearest(number: i32) -> Self {
        Self(number.clamp(1, 25) as u8 - 1)
    }
}

impl AgeBracket {
    pub fn word(self) -> &'static str {
        ["young adult", "mature", "middle-aged", "old", "venerable"][self]
    }
}

impl StatusId {
    pub const ALIVE: Self = Self(0);
    pub const DEAD: Self = Self(1);
}

/// An entry of one of the lists that records and descriptions name by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListEntry {
    Race(RaceId),
    Class(ClassId),
    Alignment(AlignmentId),
    Sex(Sex),
    Skill(SkillId),
    Attack(ModeId),
    Defence(ModeId),
    Minor(MinorId),
    Major(MajorId),
    Coin(CoinId),
    Status(StatusId),
}
